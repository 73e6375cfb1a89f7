// What functions make of paths.
#include "base/path.h"
#include "lint/interp/library/library.h"
#include "lint/model/disk.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/launches/transfers.h"
#include "lint/programs/output/filters.h"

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
  const Value *folder = heap_text(&interp->heap, filter_folder_of(interp->arena, file, span));
  return word_is(path->text, ".") ? folder : string_concat(interp, folder, STR("/"), path, span);
}

static const Value *folders_above(Interp *interp, Word path, Span span) {
  enum { MOST_FOLDERS = 8 };
  Words folders = {0};
  while (folders.count < MOST_FOLDERS)
    VEC_PUSH(interp->arena, folders, path = filter_folder_of(interp->arena, path, span));
  return heap_words(&interp->heap, folders);
}

// Only the disk sees the command, whose `0` is `source`. With no target it is the working folder.
static void transfer(Interp *interp, const LibraryRow *row, const Call *call, Word source) {
  Arena *arena = interp->arena;
  Command command = files_as_command(interp);
  command.span = call->span;
  const Value *given = call_argument(interp, call, 1, row->detail[0] == 'c' ? "dst" : "path");
  given = given ? given : call_argument(interp, call, SIZE_MAX, "extract_dir");
  Word target = given && given->kind != VALUE_NONE ? heap_text_of(&interp->heap, given)
                                                   : word_literal(arena, STR("."), call->span);
  for (Str rest = str_from(row->detail), part; str_next(&rest, ' ', &part);) {
    WordBuilder word = {.arena = arena};
    if (str_consume(&part, "0"))
      word_add_word(&word, source);
    else if (str_consume(&part, "1"))
      word_add_word(&word, target);
    word_add_literal(&word, part, call->span);
    VEC_PUSH(arena, command.words, word_finish(&word, call->span));
  }
  interp->file_uses++;
  transfers_update_disk(interp->lint, walk_command(arena, command_copy(arena, &command)));
}

static void transfer_each(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *sources = call_argument(interp, call, 0, "src");
  if (!sources || !disk_top(interp->code->setting))
    return;
  Words paths =
      heap_item_words(heap, heap_is_list(sources) ? sources : heap_pair(heap, sources, NULL));
  VEC_EACH (const Word, path, paths)
    transfer(interp, row, call, *path);
}

const Value *library_listing(Interp *interp, const char *program, const Call *call) {
  const Value *folder = call_at(interp, call, 0);
  Span span = call->span;
  Arena *arena = interp->arena;
  Command command = files_as_command(interp);
  if (!command.layers)
    return NULL;
  command.span = span;
  VEC_PUSH(arena, command.words, word_literal(arena, str_from(program), span));
  Word path = folder->kind == VALUE_NONE
                  ? word_literal(arena, STR("."), span)
                  : word_at(arena, heap_text_of(&interp->heap, folder), span);
  // The pattern is the second argument, or the end of the first. Code may choose among the rest.
  Str pattern = path_basename(call_text(interp, call, 1, NULL).prefix);
  if (word_is_known(path) && str_contains(path_basename(path.prefix), "*")) {
    pattern = path_basename(path.prefix);
    path = word_literal(arena, path_dirname(path.prefix), span);
  }
  VEC_PUSH(arena, command.words, path);
  if (strcmp(program, "find") == 0) {
    VEC_PUSH(arena, command.words, word_literal(arena, STR("-name"), span));
    VEC_PUSH(
        arena, command.words,
        word_literal(arena, disk_is_narrow_pattern(pattern) ? pattern : STR(SOME_NAMES), span));
  }
  const Hole *names =
      untrusted_file_names(arena, walk_command(arena, command_copy(arena, &command)));
  return names ? heap_many(&interp->heap, heap_hole(&interp->heap, names, span)) : NULL;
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
    Word path = call->arguments.count ? heap_text_of(heap, join_path(interp, call))
                                      : word_literal(interp->arena, STR("."), call->span);
    return heap_text(heap, filter_absolute_path(interp->arena, &script, path, call->span));
  }
  case LIBRARY_EFFECT_FOLDER:
    return heap_text(heap, filter_folder_of(interp->arena, heap_text_of(heap, first), call->span));
  case LIBRARY_EFFECT_BELOW: {
    if (has_detail(row, "suffix"))
      return first->check ? string_concat(interp, heap_empty(), STR("."),
                                          heap_part(heap, first, call->span), call->span)
                          : heap_opaque();
    const Value *listed = has_detail(row, "many") ? library_listing(interp, "find", call) : NULL;
    if (listed)
      return listed;
    const Value *name = call_at(interp, call, 1);
    if (has_detail(row, "sibling") && !first->check)
      return string_concat(
          interp,
          heap_text(heap, filter_folder_of(interp->arena, heap_text_of(heap, first), call->span)),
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
    transfer_each(interp, row, call);
    return call_unknown(interp, call);
  case LIBRARY_EFFECT_FRESH:
    return heap_hole(
        heap,
        hole_mark(interp->arena,
                  hole_new(interp->arena, TRUST_TRUSTED, 0, "a temporary folder", call->span, NULL),
                  MARK_FRESH_FOLDER, 0),
        call->span);
  default:
    return NULL;
  }
}
