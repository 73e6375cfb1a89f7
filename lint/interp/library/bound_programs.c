// Programs as objects, as Python's sh and plumbum have them: `git.bake("log")`, `git["log"]`. Each
// is a handle that is made from the first words of a command.
#include "catalog/program.h"
#include "lint/interp/library/library.h"

// Python has no dash in a name, so a program is looked for both ways.
static Str program_named(Arena *arena, Str name) {
  return catalog_program(name) ? name : str_from(str_translated(arena, name, '_', '-'));
}

const Value *library_bound_program(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *words = heap_list(heap, (Values){0});
  VEC_EACH (const Value *, given, call->arguments)
    words = heap_concat(heap, words, library_listed(interp, *given));
  if (row->use == LIBRARY_USE_READ) {
    Str name = str_skip(call->name, str_find_last_char(call->name, '.') + 1);
    name = call->arguments.count ? name : program_named(interp->arena, name);
    words =
        heap_concat(heap, words, heap_pair(heap, library_literal(interp, name, call->span), NULL));
  }
  return library_handle(interp, row->detail, words);
}

const Value *library_run_operands(Interp *interp, const Value *left, const Value *right,
                                  Span span) {
  const Value *output = library_is_handle(left, "<plumbum>")
                            ? interp_call(interp, left, &(Call){.span = span})
                            : NULL;
  if (!library_is_handle(right, "<plumbum>"))
    return output;
  Call piped = {.span = span};
  VEC_PUSH(interp->arena, piped.keywords, (Keyword){STR("input"), output ? output : left});
  return interp_call(interp, right, &piped);
}
