// For whom a workflow's script can succeed. One that fails for a fork keeps it out of later steps.
// The ways in which a path may still end are kept as a check, so that branches narrow and join
// them.
#include "lint/interp/interp.h"

Outcome endings_outcome(Interp *interp, Truth for_fork) {
  if (!interp->endings || for_fork == TRUTH_EITHER)
    return (Outcome){0};
  Fact own = {interp->endings, ENDS_FOR_OWN | ENDS_FAILED, NULL};
  Outcome outcome = {.success = {ARENA_CLONE(interp->heap.scratch, own), 1, false}};
  return for_fork == TRUTH_FALSE ? outcome : outcome_not(outcome);
}

void endings_fail(Interp *interp) {
  checks_confine(&interp->heap, interp->endings, ENDS_FAILED);
}

bool endings_may_succeed(Word status) {
  uint64_t number = 0;
  return !word_is_known(status) || !str_to_number(status.prefix, UINT8_MAX, &number) || !number;
}

void endings_arrive(Interp *interp, bool may_succeed) {
  if (interp->endings && !interp->heap.ended)
    interp->endings_seen |=
        may_succeed ? checks_allowed(&interp->heap, interp->endings) : ENDS_FAILED;
}

Word endings_flag(Interp *interp, Word text) {
  if (checks_allowed(&interp->heap, interp->endings) != (ENDS_FOR_OWN | ENDS_FAILED) || text.open)
    return text;
  size_t equals = str_find_char(text.prefix, '=');
  size_t start = equals == STR_NOT_FOUND ? 0 : equals + 1;
  Str value = str_trim(str_skip(text.prefix, start));
  if (!str_in(value, "true false"))
    return text;
  WordBuilder flag = {.arena = interp->arena};
  word_add_literal(&flag, str_slice(text.prefix, 0, start), text.span);
  word_add_hole(
      &flag, hole_widen(interp->arena, fork_flag(truth_of(str_is(value, "false"))), MAY_BE_EMPTY),
      text.span);
  word_add_literal(&flag, str_ends_with(text.prefix, "\n") ? STR("\n") : STR(""), text.span);
  return word_finish(&flag, text.span);
}

void endings_tell(Interp *interp, const Unit *unit) {
  if (interp->endings_seen && !(interp->endings_seen & ENDS_FOR_FORK) && !unit->tree.unparsed)
    interp_access(interp, &(struct ScriptAccess){OUTSIDE_ENDINGS, .allowed = interp->endings_seen});
}
