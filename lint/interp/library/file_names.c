// What functions make of paths.
#include "lint/interp/library/library.h"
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

static const Value *folders_above(Interp *interp, Word path, Span span) {
  enum { MOST_FOLDERS = 8 };
  Words folders = {0};
  while (folders.count < MOST_FOLDERS)
    VEC_PUSH(interp->arena, folders, path = filter_folder_of(interp->arena, path, span));
  return heap_words(&interp->heap, folders);
}

const Value *path_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  switch (row->effect) {
  case LIBRARY_EFFECT_PATH:
    return has_detail(row, "tidies") ? library_tidied_path(interp, join_path(interp, call))
                                     : join_path(interp, call);
  case LIBRARY_EFFECT_ABSOLUTE:
    // The working folder is the repository's for a script that is written in a workflow.
    if (word_is_known(first->text) && first->text.prefix.len && first->text.prefix.data[0] != '/' &&
        call->arguments.count == 1 && interp->code->setting->step && !files_folder(interp) &&
        interp->code->setting->script_folder)
      return string_concat(
          interp,
          heap_hole(heap, hole_for_path(interp->arena, "PWD", interp->code->setting->script_folder),
                    call->span),
          STR("/"), first, call->span);
    return heap_text(heap,
                     filter_absolute_path(interp->arena,
                                          heap_text_of(heap, join_path(interp, call)), call->span));
  case LIBRARY_EFFECT_FOLDER:
    return heap_text(heap, filter_folder_of(interp->arena, heap_text_of(heap, first), call->span));
  case LIBRARY_EFFECT_BELOW: {
    if (has_detail(row, "suffix"))
      return first->check ? string_concat(interp, heap_empty(), STR("."),
                                          heap_part(heap, first, call->span), call->span)
                          : heap_opaque();
    const Value *name = call_at(interp, call, 1);
    const Value *below =
        string_concat(interp, first, STR(""), name->check ? name : heap_opaque(), call->span);
    return has_detail(row, "many") ? heap_many(heap, below) : below;
  }
  case LIBRARY_EFFECT_START:
    if (first->text.count == 1 && first->text.open && first->text.pieces[0].hole->repository_path)
      return folders_above(interp, first->text, call->span);
    return heap_hole(heap, value_summary(interp->arena, heap_text_of(heap, first)), call->span);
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
