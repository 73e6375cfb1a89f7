// Blocks, branches and exceptions. Every path is run, with what its condition has ruled out.
#include "lint/interp/library/library.h"

enum { MOST_VISITS = 200000000 };

Outcome interp_truth(Interp *interp, const Value *value) {
  if (value->is_pending)
    return (Outcome){0};
  if (value->kind > VALUE_TEXT && heap_is_list(value) && !interp->dialect->language->is_shell)
    return (Outcome){heap_outcome(value).success,
                     heap_has_items(&interp->heap, value, false).failure};
  if (interp->endings && !value->outcome && fork_flag_truth(value->text) == TRUTH_TRUE)
    return endings_outcome(interp, TRUTH_TRUE);
  // Text that is false is empty. A shell tests statuses instead.
  return value->outcome || interp->dialect->language->is_shell
             ? heap_outcome(value)
             : outcome_new(&interp->heap, value, MAY_ANYTHING, MAY_BE_EMPTY);
}

Outcome interp_condition(Interp *interp, const Node *node) {
  interp->conditions++;
  Outcome outcome = node ? interp_truth(interp, interp_evaluate(interp, node)) : (Outcome){0};
  interp->conditions--;
  return outcome;
}

static const Value *run_block(Interp *interp, const Node *node) {
  Frame *outer = interp->frame;
  if (node->flags & NODE_DECLARES) {
    interp->frame = frame_new(interp, outer);
    interp->frame->call = outer->call;
  }
  const Value *value = heap_opaque();
  NODE_EACH (statement, node->children) {
    if (interp->raised)
      join_arrive(&interp->heap, interp->raised);
    value = interp_evaluate(interp, statement);
  }
  if (node->flags & NODE_DECLARES)
    frame_leave(interp, outer);
  return interp_has_trait(interp, TRAIT_BLOCK_VALUES) || node == interp->unit->tree.root
             ? value
             : heap_none();
}

static const Value *run_if(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *result = NULL;
  Join join;
  join_begin(heap, &join);
  Flags flags = flags_begin(interp);
  for (; node_is(node, NODE_IF) && !path_is_pruned(heap); node = node->otherwise) {
    Outcome outcome = interp_condition(interp, node->condition);
    size_t mark = path_mark(heap);
    checks_assume(heap, outcome.success);
    bool is_skipped = node->flags & NODE_IF_MAIN && interp->unit->is_imported;
    const Value *value = interp_evaluate_branch(interp, is_skipped ? NULL : node->body);
    result = heap->ended ? result : heap_join(heap, result, value);
    flags_arrive(interp, &flags);
    join_branch(heap, &join, mark);
    checks_assume(heap, outcome.failure);
  }
  const Value *value = node ? interp_evaluate_branch(interp, node) : heap_opaque();
  result = heap->ended && result ? result : heap_join(heap, result, value);
  flags_arrive(interp, &flags);
  join_arrive(heap, &join);
  join_end(heap, &join);
  flags_end(interp, &flags);
  return result;
}

static Outcome match_capturing(Interp *interp, const Value *subject, const Node *pattern) {
  if (pattern->kind == NODE_STRING || pattern->kind == NODE_CONSTANT ||
      pattern->kind == NODE_MEMBER)
    return interp_is_among(interp, subject, interp_evaluate(interp, pattern));
  if (pattern->kind != NODE_OTHER || !pattern->children)
    return (Outcome){.failure.impossible = pattern->kind == NODE_NAME};
  // `a | b`, or else `a as name`.
  Outcome outcome = match_capturing(interp, subject, pattern->children);
  NODE_EACH (other, pattern->flags & NODE_CAPTURES ? pattern->children->next : NULL)
    outcome = outcome_or(interp->arena, outcome, match_capturing(interp, subject, other));
  return outcome;
}

// The cases of `switch (true)` are conditions.
static Outcome match_value(Interp *interp, const Value *subject, const Value *value) {
  return is_certainly_true(subject) && word_is(subject->text, "true") && heap_is_truth(value->text)
             ? interp_truth(interp, value)
             : interp_is_among(interp, subject, value);
}

static Outcome match_case(Interp *interp, const Value *subject, const Node *arm) {
  Outcome outcome = outcome_certain(!arm->patterns && !arm->next);
  NODE_EACH (pattern, arm->patterns) {
    Outcome next = interp->dialect->match ? interp->dialect->match(interp, subject, pattern)
                   : arm->flags & NODE_CAPTURES
                       ? match_capturing(interp, subject, pattern)
                       : match_value(interp, subject, interp_evaluate(interp, pattern));
    if (arm->flags & NODE_CAPTURES && pattern->kind != NODE_MEMBER)
      interp_assign(interp, pattern, subject, 0);
    outcome = outcome_or(interp->arena, outcome, next);
  }
  if (!arm->patterns && arm->next)
    outcome = (Outcome){0};
  return arm->guard ? outcome_and(interp->arena, outcome, interp_condition(interp, arm->guard))
                    : outcome;
}

static void run_switch(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *subject = interp_evaluate(interp, node->subject);
  Join join;
  join_begin(heap, &join);
  Breakable breakable = {.outer = interp->breakable, .exit = &join};
  interp->breakable = node->flags & NODE_FALLS ? &breakable : breakable.outer;
  Flags flags = flags_begin(interp);
  Outcome fallen = outcome_certain(false);
  bool is_exhaustive = false;
  NODE_EACH (arm, node->cases) {
    Outcome outcome = arm->kind == NODE_CASE ? match_case(interp, subject, arm) : (Outcome){0};
    outcome.success = outcome_either(interp->arena, outcome, fallen).success;
    bool goes_on = arm->next && arm->flags & (NODE_FALLS | NODE_TESTS_ON);
    Join next;
    join_begin(heap, &next);
    checks_assume(heap, outcome.success);
    interp_evaluate_branch(interp, arm->kind == NODE_CASE ? arm->body : arm);
    fallen = goes_on && !heap->ended && arm->flags & NODE_FALLS ? outcome : outcome_certain(false);
    if (!goes_on)
      flags_arrive(interp, &flags);
    join_branch(heap, goes_on ? &next : &join, next.mark);
    checks_assume(heap, outcome.failure);
    join_arrive(heap, &next);
    join_end(heap, &next);
    is_exhaustive = !arm->next && outcome.failure.impossible;
  }
  if (!is_exhaustive) {
    flags_arrive(interp, &flags);
    join_arrive(heap, &join);
  }
  interp->breakable = breakable.outer;
  join_end(heap, &join);
  // The paths that `break` has taken have not been seen.
  if (!(node->flags & NODE_FALLS))
    flags_end(interp, &flags);
}

const Value *interp_try(Interp *interp, const Node *node, Join *raised, const Value **error) {
  Join *outer = interp->raised;
  const Value *outer_thrown = interp->thrown;
  interp->raised = raised;
  interp->thrown = NULL;
  const Value *value = interp_evaluate(interp, node);
  *error = interp->thrown;
  interp->raised = outer;
  // The handlers may not take every kind of error.
  interp->thrown = outer ? heap_join(&interp->heap, outer_thrown, *error) : NULL;
  return value;
}

// A handler sees the state at every point where the body may have raised.
static void run_protected(Interp *interp, const Node *node, bool suppresses) {
  Heap *heap = &interp->heap;
  Join *outer = interp->raised;
  const Value *thrown = NULL;
  Join join;
  Join raised;
  join_begin(heap, &join);
  join_begin(heap, &raised);
  join_arrive(heap, &raised);
  Flags flags = flags_begin(interp);
  interp_try(interp, node->body, &raised, &thrown);
  flags_arrive(interp, &flags);
  join_arrive(heap, &join);
  join_end(heap, &raised);
  size_t mark = path_mark(heap);
  if (outer)
    join_arrive(heap, outer);
  if (suppresses) {
    flags_arrive(interp, &flags);
    join_arrive(heap, &join);
  }
  NODE_EACH (handler, suppresses ? NULL : node->handlers) {
    if (handler->patterns)
      interp_assign(interp, handler->patterns,
                    thrown ? thrown
                           : interp_unknown(interp, interp_span(interp, handler->patterns),
                                            "is an error that was caught"),
                    interp->dialect->scoping == SCOPING_BLOCK ? NODE_DECLARES : 0);
    interp_evaluate(interp, handler->body);
    flags_arrive(interp, &flags);
    join_branch(heap, &join, mark);
  }
  if (interp_has_overtime(interp))
    interp_evaluate(interp, node->finalizer);
  join_end(heap, &join);
  flags_end(interp, &flags);
  interp_evaluate(interp, node->finalizer);
}

static void run_with(Interp *interp, const Node *node) {
  bool suppresses = false;
  const Value *exits = NULL;
  NODE_EACH (item, node->children) {
    bool assigns = item->kind == NODE_ASSIGN;
    const Value *value = interp_evaluate(interp, assigns ? item->value : item);
    exits = heap_join(&interp->heap, exits, member_find(interp, value, STR("__exit__")));
    suppresses = suppresses || exits || library_is_handle(value, "<suppressor>");
    const Value *enter = member_find(interp, value, STR("__enter__"));
    if (enter)
      value = interp_call(interp, enter, &(Call){.span = interp_span(interp, item)});
    else if (heap_is_list(value)) // what a generator yields
      value = heap_element(&interp->heap, value);
    if (assigns)
      interp_assign(interp, item->target, value, 0);
  }
  if (suppresses)
    run_protected(interp, node, true);
  else
    interp_evaluate(interp, node->body);
  if (exits)
    call_optionally(interp, exits,
                    &(Call){.span = interp_span(interp, node->children), .missing = heap_opaque()});
}

void interp_throw(Interp *interp, const Value *value) {
  interp->thrown = interp->raised ? heap_join(&interp->heap, interp->thrown, value) : NULL;
  if (!interp->raised)
    endings_arrive(interp, interp_has_trait(interp, TRAIT_EXIT_IS_THROWN));
  join_jump(&interp->heap, interp->raised);
}

// Its status, its code and its line say nothing of the text that it quotes.
static const Value *error_that_quotes(Interp *interp, const Value *given, Span span) {
  Heap *heap = &interp->heap;
  const Value *quoted = heap_store(heap, heap_part(heap, given, span), span,
                                   "quoted in an error of", span_text(span));
  const Value *error = heap_object(heap, (Object){0});
  object_put(heap, error->object, heap_opaque()->text, interp_unknown(interp, span, "raises it"));
  for (Str rest = library_detail(interp, "<error>"), name; str_next(&rest, ' ', &name);)
    object_put(heap, error->object, (Word){.prefix = name}, quoted);
  // Its members are set on this path, which the handlers must see.
  join_arrive(heap, interp->raised);
  return error;
}

void interp_may_fail(Interp *interp, const Call *call) {
  Heap *heap = &interp->heap;
  for (size_t i = 0; i < call->arguments.count; i++) {
    const Value *given = call->arguments.items[i];
    ValueThreat threat = given->kind <= VALUE_CELL ? heap_threat(heap, given) : (ValueThreat){0};
    if (threat.trust > TRUST_UNKNOWN &&
        (!interp->thrown || threat_exceeds(threat, heap_threat(heap, interp->thrown))))
      interp->thrown =
          heap_join(heap, interp->thrown, error_that_quotes(interp, given, call->span));
  }
}

// A message that is written out is true, which tells it from the other results of a check.
static void run_return(Interp *interp, const Node *node) {
  const Value *value = interp_evaluate(interp, node->children);
  if (node_is(node->children, NODE_STRING) && value->text.prefix.len)
    value = heap_with_outcome(&interp->heap, value, outcome_certain(true));
  function_return(interp, value);
}

static void run_outer_names(Interp *interp, const Node *node) {
  NODE_EACH (name, node->children)
    map_add(interp->arena, &interp->frame->call->outer_names, name->text);
}

static const Value *evaluate_by_kind(Interp *interp, const Node *node) {
  switch (node->kind) {
  case NODE_BLOCK:
    return run_block(interp, node);
  case NODE_IF:
    return run_if(interp, node);
  case NODE_LOOP:
    loop_run_while(interp, node);
    break;
  case NODE_FOR:
    loop_run_for(interp, node);
    break;
  case NODE_SWITCH:
    run_switch(interp, node);
    break;
  case NODE_TRY:
    run_protected(interp, node, false);
    break;
  case NODE_WITH:
    run_with(interp, node);
    break;
  case NODE_RETURN:
    run_return(interp, node);
    break;
  case NODE_THROW:
    interp_throw(interp, interp_evaluate(interp, node->children));
    break;
  case NODE_BREAK:
  case NODE_CONTINUE:
    loop_run_break(interp, node);
    break;
  case NODE_OUTER:
    run_outer_names(interp, node);
    break;
  default:
    return node->kind >= NODE_COMMAND ? interp->dialect->evaluate(interp, node)
                                      : expression_evaluate(interp, node);
  }
  return heap_opaque();
}

const Value *interp_evaluate(Interp *interp, const Node *node) {
  if (!node || path_is_pruned(&interp->heap) ||
      !lint_descend(interp->lint, interp->unit->script.word.span))
    return heap_none();
  interp->steps++;
  if (interp->heap.visits > MOST_VISITS)
    lint_exhaust(interp->lint, interp->code->text.span, "%d million reads of lists and objects",
                 MOST_VISITS / 1000000);
  const Value *value = evaluate_by_kind(interp, node);
  lint_ascend(interp->lint);
  return node->flags & NODE_AWAITED ? heap_awaited(&interp->heap, value) : value;
}

const Value *interp_evaluate_branch(Interp *interp, const Node *node) {
  interp->branches++;
  const Value *value = interp_evaluate(interp, node);
  interp->branches--;
  return value;
}
