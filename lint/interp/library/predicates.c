// What the functions that test a string say about it.
#include "lint/interp/library/library.h"
#include "lint/syntax/pattern.h"

// Python raises unless the text is a number, so that is a check of it too. JavaScript gives NaN.
static const Value *to_number(Interp *interp, const LibraryRow *row, const Value *text,
                              const Value *format) {
  Heap *heap = &interp->heap;
  Value number = *heap_opaque();
  number.is_number = true;
  bool goes_on = interp->dialect->survives_errors && interp->dialect->survives_errors(interp);
  if (goes_on && has_detail(row, "keeps") && text->check)
    return text;
  if (has_detail(row, "raises") && !goes_on && word_trust(format->text) <= TRUST_UNKNOWN)
    checks_confine(heap, text->check, 0);
  return heap_with_outcome(
      heap, heap_add(heap, number),
      has_detail(row, "whole") ? outcome_new(heap, text, MAY_SPACE, MAY_ANYTHING) : (Outcome){0});
}

static Outcome is_made_of(Interp *interp, const Value *text, unsigned allowed) {
  Outcome outcome = outcome_new(&interp->heap, text, allowed, MAY_ANYTHING);
  const Value *original = text->receiver;
  return original && original->kind == VALUE_CHECK
             ? outcome_and(
                   interp->arena, outcome,
                   outcome_new(&interp->heap, original, allowed | original->allowed, MAY_ANYTHING))
             : outcome;
}

static Outcome starts_with(Interp *interp, const Value *text, const Value *prefixes) {
  Words choices = heap_is_list(prefixes) ? heap_item_words(&interp->heap, prefixes)
                                         : (Words){(Word *)&prefixes->text, 1, 0};
  unsigned matched = 0;
  unsigned unmatched = MAY_ANYTHING;
  VEC_EACH (const Word, choice, choices) {
    if (word_is(text->text, "--") && word_is(*choice, "--"))
      return outcome_certain(true);
    PatternFacts facts = pattern_read_literal(interp->arena, choice->prefix, true);
    matched |= facts.matched;
    unmatched &= word_is_known(*choice) ? facts.unmatched : MAY_ANYTHING;
  }
  return outcome_of_search(&interp->heap, text, matched, unmatched);
}

static bool are_closed_types(Interp *interp, const Value *types) {
  Values items = heap_is_list(types) ? heap_items(&interp->heap, types) : (Values){&types, 1, 0};
  VEC_EACH (const Value *, type, items)
    if ((*type)->kind != VALUE_LIBRARY || !library_is_closed_type(interp, (*type)->name))
      return false;
  return true;
}

// An element's `find` takes a name or a path, and no position.
static bool may_find_element(const Call *call) {
  Word sought = call->arguments.count > 1 ? call->arguments.items[1]->text : heap_opaque()->text;
  char first = str_at(sought.prefix, 0);
  bool is_path = char_in(first, "./{*") && (sought.open || sought.prefix.len > 1 || first == '*');
  bool is_name =
      char_is_name(first) && !str_contains_any(sought.prefix, "\n(,") &&
      !char_in(str_at(sought.prefix, sought.open ? SIZE_MAX : sought.prefix.len - 1), " :=");
  return (call->arguments.count < 3 || !call->arguments.items[2]->is_number) &&
         (!first || is_path || is_name);
}

const Value *predicate_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  const Value *second = call_at(interp, call, 1);
  if (row->effect == LIBRARY_EFFECT_CONTAINS && has_detail(row, "tag") &&
      !checks_has(first, CHECK_OF_STRING) && may_find_element(call))
    return heap_hole(heap, value_summary(interp->arena, heap_text_of(heap, first)), call->span);
  // A search from some position on says nothing of the text before it.
  Str start = call_at(interp, call, 2)->text.prefix;
  if ((row->effect == LIBRARY_EFFECT_STARTS_WITH || row->effect == LIBRARY_EFFECT_CONTAINS) &&
      str_is_digits(start) && !str_is(start, "0"))
    return heap_opaque();
  switch (row->effect) {
  case LIBRARY_EFFECT_NUMBER:
    if (has_detail(row, "end") && heap_is_list(first))
      return library_literal(interp, STR("4294967295"), call->span);
    if (has_detail(row, "size") && heap_is_list(first))
      return heap_with_outcome(heap, to_number(interp, row, first, second),
                               heap_has_items(heap, first, false));
    // `sum` also adds lists.
    return heap_is_list(second) && has_detail(row, "adds") ? NULL
                                                           : to_number(interp, row, first, second);
  case LIBRARY_EFFECT_IS:
    if (has_detail(row, "file"))
      return heap_truth(heap, outcome_exists(heap, first));
    // Without a base, an address begins with its scheme.
    if (has_detail(row, "url"))
      return heap_truth(heap, outcome_new(heap, second->kind == VALUE_NONE ? first : NULL,
                                          ~(unsigned)MAY_LEAD, MAY_ANYTHING));
    if (has_detail(row, "type") && !are_closed_types(interp, second))
      return heap_opaque();
    if (first->is_number && !first->check)
      return heap_truth(heap, heap_outcome(first));
    return heap_truth(heap,
                      is_made_of(interp, first, has_detail(row, "letters") ? MAY_LETTERS : 0));
  case LIBRARY_EFFECT_IS_NOT_NUMBER:
    if (has_detail(row, "strict") && !first->is_number)
      return heap_opaque();
    return heap_truth(heap, outcome_not(first->is_number
                                            ? heap_outcome(first)
                                            : outcome_new(heap, first, MAY_SPACE, MAY_ANYTHING)));
  case LIBRARY_EFFECT_STARTS_WITH:
    return heap_truth(heap, starts_with(interp, first, second));
  case LIBRARY_EFFECT_CONTAINS: {
    if (has_detail(row, "items") && first->kind == VALUE_TEXT)
      return heap_truth(heap, interp_is_among(interp, second, first));
    const Value *found = heap_truth(heap, interp_contains(interp, first, second));
    // An index is false only at the start, so it says something only in a comparison.
    return has_detail(row, "index") ? heap_add(heap, (Value){.kind = VALUE_TEXT,
                                                             .is_number = true,
                                                             .text = heap_opaque()->text,
                                                             .receiver = found})
                                    : found;
  }
  default:
    return NULL;
  }
}
