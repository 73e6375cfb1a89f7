// What functions make of paths.
#include "base/path.h"
#include "lint/interp/library/library.h"
#include "lint/model/disk.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/launches/transfers.h"
#include "lint/programs/output/filters.h"

static Word path_or_here(Interp *interp, const Value *path, Span span) {
  return path && path->kind != VALUE_NONE ? heap_text_of(&interp->heap, path)
                                          : word_literal(interp->arena, STR("."), span);
}

static const Value *folder_of(Interp *interp, Word path, Span span) {
  return heap_text(&interp->heap, filter_folder_of(interp->arena, path, span));
}

static const Value *join_path(Interp *interp, const Call *call) {
  const Value *path = NULL;
  for (size_t i = 0; i < call->arguments.count; i++) {
    const Value *part = call->arguments.items[i];
    path = path                 ? string_concat(interp, path, STR("/"), part, call->span)
           : part->text.repeats ? heap_part(&interp->heap, part, call->span)
                                : part;
  }
  return path ? path : heap_opaque();
}

const Value *library_tidied_path(Interp *interp, const Value *path) {
  Str start = path->text.prefix;
  while (str_consume(&start, "./"))
    continue;
  return path->text.prefix.len && !start.len && path->check
             ? heap_text(&interp->heap, word_skip(interp->arena, path->text, path->text.prefix.len))
             : path;
}

// Null unless `file` is one of the repository's, and `path` leads on from there.
static const Value *path_beside(Interp *interp, const Value *path, Word file, Span span) {
  if (file.count != 1 || !file.open || !file.pieces[0].hole->repository_path ||
      !path->text.prefix.len || path->text.prefix.data[0] == '/' ||
      str_contains(path->text.prefix, ":"))
    return NULL;
  const Value *folder = folder_of(interp, file, span);
  return word_is(path->text, ".") ? folder : string_concat(interp, folder, STR("/"), path, span);
}

static const Value *folders_above(Interp *interp, Word path, Span span) {
  enum { MOST_FOLDERS = 8 };
  Words folders = {0};
  while (folders.count < MOST_FOLDERS)
    VEC_PUSH(interp->arena, folders, path = filter_folder_of(interp->arena, path, span));
  return heap_words(&interp->heap, folders);
}

// Only the disk sees the command, once for each source. With no target it is the working folder.
static void transfer(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *sources = call_argument(interp, call, 0, "src");
  if (!sources || !disk_top(interp->code->setting))
    return;
  const Value *given = call_argument(interp, call, 1, row->detail[0] == 'c' ? "dst" : "path");
  given = given ? given : call_argument(interp, call, SIZE_MAX, "extract_dir");
  Word target = path_or_here(interp, given, call->span);
  Words paths = heap_item_words(&interp->heap, library_listed(interp, sources));
  interp->file_uses++;
  VEC_EACH (const Word, path, paths)
    transfers_update_disk(interp->lint, library_walk(interp, files_as_command(interp), row->detail,
                                                     (Word[]){*path, target}, call->span));
}

const Value *library_listing(Interp *interp, bool is_deep, const Call *call) {
  Span span = call->span;
  Arena *arena = interp->arena;
  Command command = files_as_command(interp);
  if (!command.layers)
    return NULL;
  Word path = word_at(arena, path_or_here(interp, call_at(interp, call, 0), span), span);
  // The pattern is the second argument, or the end of the first. Code may choose among the rest.
  Str pattern = path_basename(call_text(interp, call, 1, NULL).prefix);
  if (word_is_known(path) && str_contains(path_basename(path.prefix), "*")) {
    pattern = path_basename(path.prefix);
    path = word_literal(arena, path_dirname(path.prefix), span);
  }
  Word given[] = {
      path, word_literal(arena, disk_is_narrow_pattern(pattern) ? pattern : STR(SOME_NAMES), span)};
  const Hole *names = untrusted_file_names(
      arena, library_walk(interp, command, is_deep ? "find 0 -name 1" : "ls 0", given, span));
  return names ? heap_many(&interp->heap, heap_hole(&interp->heap, names, span)) : NULL;
}

// Its name may hold a prefix or a suffix that the call gives.
static const Value *temporary(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  bool is_file = *row->detail;
  const Hole *name =
      hole_new(interp->arena, TRUST_TRUSTED, 0, is_file ? "a temporary file" : "a temporary folder",
               call->span, NULL);
  const Value *path = heap_hole(
      heap, hole_mark(interp->arena, name, is_file ? 0 : MARK_FRESH_FOLDER, 0), call->span);
  const Value *given = call_derived(interp, call);
  if (word_trust(given->text) > TRUST_UNKNOWN)
    path = string_concat(interp, path, STR(""), given, call->span);
  return has_detail(row, "pair") ? heap_pair(heap, path, path)
         : is_file               ? library_handle(interp, "<file>", path)
                                 : path;
}

const Value *path_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  switch (row->effect) {
  case LIBRARY_EFFECT_PATH:
    // Without a base, an address must begin with its scheme.
    if (has_detail(row, "beside") && call->arguments.count == 1 && first->check) {
      checks_confine(heap, first->check, UNCHECKED & ~(unsigned)MAY_LEAD);
      return checks_apply(heap, first);
    }
    if (has_detail(row, "beside"))
      return path_beside(interp, first, call_text(interp, call, 1, NULL), call->span);
    return has_detail(row, "tidies") ? library_tidied_path(interp, join_path(interp, call))
                                     : join_path(interp, call);
  case LIBRARY_EFFECT_ABSOLUTE: {
    Command script = files_as_command(interp);
    Word path =
        path_or_here(interp, call->arguments.count ? join_path(interp, call) : NULL, call->span);
    return heap_text(heap, filter_absolute_path(interp->arena, &script, path, call->span));
  }
  case LIBRARY_EFFECT_FOLDER:
    return folder_of(interp, heap_text_of(heap, first), call->span);
  case LIBRARY_EFFECT_BELOW: {
    if (has_detail(row, "suffix"))
      return first->check ? string_concat(interp, heap_empty(), STR("."),
                                          heap_part(heap, first, call->span), call->span)
                          : heap_opaque();
    const Value *listed = has_detail(row, "many") ? library_listing(interp, true, call) : NULL;
    if (listed)
      return listed;
    const Value *name = call_at(interp, call, 1);
    if (has_detail(row, "sibling") && !first->check)
      return string_concat(interp, folder_of(interp, heap_text_of(heap, first), call->span),
                           STR("/"), name, call->span);
    const Value *below =
        string_concat(interp, first, STR(""), name->check ? name : heap_opaque(), call->span);
    return has_detail(row, "many") ? heap_many(heap, below) : below;
  }
  case LIBRARY_EFFECT_START:
    if (first->text.count == 1 && first->text.open && first->text.pieces[0].hole->repository_path)
      return folders_above(interp, first->text, call->span);
    return heap_hole(heap, value_summary(interp->arena, heap_text_of(heap, first)), call->span);
  case LIBRARY_EFFECT_TRANSFER:
    transfer(interp, row, call);
    return call_unknown(interp, call);
  case LIBRARY_EFFECT_FRESH:
    return temporary(interp, row, call);
  default:
    return NULL;
  }
}
