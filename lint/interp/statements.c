// Branches, loops and exceptions. Every path is run, with what its condition has ruled out.
#include "lint/interp/library/library.h"
#include "lint/model/disk.h"

enum { MOST_ROUNDS = 4, LONGEST_UNROLLED_LOOP = 16, MOST_VISITS = 200000000 };

Outcome interp_truth(Interp *interp, const Value *value) {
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
  for (; node_is(node, NODE_IF) && !path_is_pruned(heap); node = node->otherwise) {
    Outcome outcome = interp_condition(interp, node->condition);
    size_t mark = path_mark(heap);
    checks_assume(heap, outcome.success);
    bool is_skipped = node->flags & NODE_IF_MAIN && interp->unit->is_imported;
    const Value *value = interp_evaluate(interp, is_skipped ? NULL : node->body);
    result = heap->ended ? result : heap_join(heap, result, value);
    join_branch(heap, &join, mark);
    checks_assume(heap, outcome.failure);
  }
  const Value *value = node ? interp_evaluate(interp, node) : heap_opaque();
  result = heap->ended && result ? result : heap_join(heap, result, value);
  join_arrive(heap, &join);
  join_end(heap, &join);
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

static Outcome match_case(Interp *interp, const Value *subject, const Node *arm) {
  Outcome outcome = outcome_certain(!arm->patterns && !arm->next);
  NODE_EACH (pattern, arm->patterns) {
    Outcome next = interp->dialect->match ? interp->dialect->match(interp, subject, pattern)
                   : arm->flags & NODE_CAPTURES
                       ? match_capturing(interp, subject, pattern)
                       : interp_is_among(interp, subject, interp_evaluate(interp, pattern));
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
  Outcome fallen = outcome_certain(false);
  bool is_exhaustive = false;
  NODE_EACH (arm, node->cases) {
    Outcome outcome = arm->kind == NODE_CASE ? match_case(interp, subject, arm) : (Outcome){0};
    outcome.success = outcome_either(interp->arena, outcome, fallen).success;
    bool goes_on = arm->next && arm->flags & (NODE_FALLS | NODE_TESTS_ON);
    Join next;
    join_begin(heap, &next);
    checks_assume(heap, outcome.success);
    interp_evaluate(interp, arm->kind == NODE_CASE ? arm->body : arm);
    fallen = goes_on && !heap->ended && arm->flags & NODE_FALLS ? outcome : outcome_certain(false);
    join_branch(heap, goes_on ? &next : &join, next.mark);
    checks_assume(heap, outcome.failure);
    join_arrive(heap, &next);
    join_end(heap, &next);
    is_exhaustive = !arm->next && outcome.failure.impossible;
  }
  if (!is_exhaustive)
    join_arrive(heap, &join);
  interp->breakable = breakable.outer;
  join_end(heap, &join);
}

void interp_break(Interp *interp, size_t levels, bool continues) {
  Breakable *target = NULL;
  for (Breakable *each = interp->breakable; each && levels; each = each->outer) {
    each->is_left_early = each->is_left_early || !continues || levels > 1;
    if (each->next || !continues) {
      target = each;
      levels--;
    }
  }
  if (target)
    join_jump(&interp->heap, continues ? target->next : target->exit);
}

// A label may name any of the loops around it.
static void run_labelled_break(Interp *interp, const Node *node) {
  for (Breakable *each = interp->breakable; node->text.len && each; each = each->outer) {
    each->is_left_early = true;
    join_arrive(&interp->heap, node->kind == NODE_CONTINUE && each->next ? each->next : each->exit);
  }
  interp_break(interp, 1, node->kind == NODE_CONTINUE);
}

static void run_round(Interp *interp, Breakable *loop, const Node *body) {
  Join next;
  join_begin(&interp->heap, &next);
  loop->next = &next;
  interp->breakable = loop;
  interp_evaluate(interp, body);
  interp->breakable = loop->outer;
  loop->next = NULL;
  join_arrive(&interp->heap, &next);
  join_end(&interp->heap, &next);
}

void interp_run_rounds(Interp *interp, const Node *body, size_t count,
                       void (*enter)(Interp *interp, size_t round, const void *data),
                       const void *data) {
  Join exit;
  join_begin(&interp->heap, &exit);
  Breakable loop = {.outer = interp->breakable, .exit = &exit};
  for (size_t round = 0; round < count; round++) {
    // After a round that always leaves, the next is read as if an earlier one had been skipped.
    size_t mark = path_mark(&interp->heap);
    interp->breakable = &loop;
    enter(interp, round, data);
    run_round(interp, &loop, body);
    if (interp->heap.ended)
      path_undo(&interp->heap, mark);
  }
  join_arrive(&interp->heap, &exit);
  join_end(&interp->heap, &exit);
}

// Runs the head of a loop. The path that leaves arrives at `exit`, and the other goes on. False if
// none can leave here.
static bool enter_loop(Interp *interp, const Node *node, const Value *element, Join *exit) {
  Heap *heap = &interp->heap;
  if (element) {
    join_arrive(heap, exit);
    interp_assign(interp, node->target, element, node->flags);
    return true;
  }
  Outcome outcome = interp_condition(interp, node->condition);
  // A variable that is true here may be changed where no path is seen to lead.
  bool is_endless = outcome.failure.impossible && !node_is(node->condition, NODE_NAME) &&
                    !node_is(node->condition, NODE_NOT) && !node_is(node->condition, NODE_MEMBER) &&
                    !node_is(node->condition, NODE_CHAIN);
  size_t mark = path_mark(heap);
  checks_assume(heap, outcome.failure);
  if (!is_endless)
    join_arrive(heap, exit);
  path_undo(heap, mark);
  checks_assume(heap, outcome.success);
  return !is_endless;
}

// It goes round again while a round changes what it has read, to carry values into the next.
// Returns what is left of `element` once every round has run to its end. Values that are made after
// the time `first` belong to one round.
static unsigned run_loop(Interp *interp, const Node *node, const Value *element, uint32_t first) {
  Heap *heap = &interp->heap;
  Join exit;
  join_begin(heap, &exit);
  Breakable loop = {.outer = interp->breakable, .exit = &exit};
  bool was_repeating = interp->repeating;
  uint32_t carried = heap->carried;
  unsigned allowed = 0;
  Pruning pruning = heap->pruning;
  heap->pruning.is_on = false;
  interp->loops++;
  for (unsigned round = 0; round < MOST_ROUNDS; round++) {
    uint32_t start = heap->clock;
    size_t mark = path_mark(heap);
    // The outer loop must learn of reads that this one is too late for.
    heap->carried = carried < start ? carried : start;
    enter_loop(interp, node, element, &exit);
    run_round(interp, &loop, node->body);
    checks_end_round(heap, mark, first);
    allowed |= round || !element ? 0 : checks_allowed(heap, element->check);
    carried = carried == UINT32_MAX || heap->carried < carried ? carried : heap->carried;
    if (heap->ended || heap->carried <= start || (was_repeating && !interp_has_time(interp)))
      break;
    interp->repeating = true;
  }
  if (element || heap->ended || !interp_has_time(interp)) {
    join_arrive(heap, &exit);
  } else if (!enter_loop(interp, node, NULL, &exit) && loop.is_left_early) {
    // Only a `break` in a further round takes out what the last one has set.
    interp->repeating = true;
    run_round(interp, &loop, node->body);
  }
  heap->carried = carried;
  heap->pruning = pruning;
  interp->loops--;
  interp->repeating = was_repeating;
  // Code after a loop that seems never to end is still read, with what the loop has set.
  if (!exit.paths)
    join_arrive(heap, &exit);
  join_end(heap, &exit);
  return loop.is_left_early ? UNCHECKED : allowed;
}

void interp_run_peeled(Interp *interp, const Node *node,
                       bool (*goes_on)(Interp *interp, void *data), void *data) {
  Heap *heap = &interp->heap;
  Join exit;
  join_begin(heap, &exit);
  Breakable loop = {.outer = interp->breakable, .exit = &exit};
  Pruning outer = heap->pruning;
  heap->pruning = (Pruning){true, heap->call_depth, heap->dead_level};
  while (goes_on(interp, data) && !heap->ended) {
    enter_loop(interp, node, NULL, &exit);
    run_round(interp, &loop, node->body);
  }
  heap->pruning = outer;
  interp_evaluate(interp, node);
  join_arrive(heap, &exit);
  join_end(heap, &exit);
}

const Value *interp_element(Interp *interp, const Value *value, Span span) {
  const Value *any = NULL;
  for (size_t i = 0; value->kind == VALUE_CHOICE && i < value->items.count; i++)
    any = heap_join(&interp->heap, any, interp_element(interp, value->items.items[i], span));
  if (any)
    return any;
  const Value *contents = library_contents(interp, value, span);
  if (contents)
    return heap_text(&interp->heap, value_line(interp->arena, contents->text, span));
  if (value->kind == VALUE_TEXT && value_summary(interp->arena, value->text)->structure)
    return index_read(interp, value, heap_opaque()->text, span);
  const Value *items = member_find(interp, value, STR("__iter__"));
  if (items && items->kind == VALUE_FUNCTION)
    value = interp_call(interp, items, &(Call){.span = span});
  if (interp_has_trait(interp, TRAIT_ITERATES_ENTRIES) && value->kind == VALUE_OBJECT &&
      !value->object->bases.count)
    return heap_pair(&interp->heap, heap_element(&interp->heap, value),
                     index_read(interp, value, heap_opaque()->text, span));
  // An instance has no keys to go through.
  return value->kind == VALUE_OBJECT && value->object->bases.count
             ? heap_part(&interp->heap, value, span)
             : heap_element(&interp->heap, value);
}

const Value *interp_shift(Interp *interp, const Value *list, size_t count) {
  Heap *heap = &interp->heap;
  if (interp->loops) {
    Values items = heap_items(heap, list);
    heap->carried = items.count > 1 ? heap->clock : heap->carried;
    list = heap_blur(heap, list, 0);
  }
  return heap_skip(heap, list, count);
}

typedef struct {
  const Node *node;
  Values items;
} Unrolled;

static void enter_item(Interp *interp, size_t round, const void *data) {
  const Unrolled *loop = data;
  interp_assign(interp, loop->node->target, checks_apply(&interp->heap, loop->items.items[round]),
                loop->node->flags);
}

static void run_over(Interp *interp, const Node *node, const Value *over) {
  Heap *heap = &interp->heap;
  if (node->flags & NODE_BY_NAME && over->kind == VALUE_LIST)
    over = heap_opaque();
  else if (node->flags & NODE_BY_NAME && over->kind == VALUE_OBJECT && !over->object->bases.count)
    over = heap_many(heap, heap_element(heap, over));
  Unrolled loop = {node, over->kind == VALUE_LIST ? over->items : (Values){0}};
  // No one item could stand for several commands, or for words that a loop puts together as one.
  bool unrolls = loop.items.count <= LONGEST_UNROLLED_LOOP && interp_has_time(interp);
  bool has_reason = disk_top(interp->code->setting); // the items may name files
  for (size_t i = 0; unrolls && i < loop.items.count; i++) {
    const Value *item = loop.items.items[i];
    unrolls = !item->text.repeats;
    has_reason =
        has_reason || item->kind != VALUE_TEXT || word_trust(item->text) > TRUST_UNKNOWN ||
        (interp->code->setting->script_folder && language_of_file(item->text.prefix, STR("")));
  }
  if (unrolls && has_reason) {
    interp_run_rounds(interp, node->body, loop.items.count, enter_item, &loop);
    return;
  }
  uint32_t first = heap->clock;
  unsigned allowed = run_loop(
      interp, node,
      interp_element(interp, over, interp_span(interp, node->iterable ? node->iterable : node)),
      first);
  for (size_t i = 0; i < loop.items.count; i++)
    checks_confine(heap, loop.items.items[i]->check, allowed);
}

static void run_for(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *iterable = interp_evaluate(interp, node->iterable);
  const Value *before = heap_contents(heap, iterable);
  run_over(interp, node, before);
  // A work list: the loop also comes to the items that it has added.
  const Value *after = iterable->kind == VALUE_CELL ? heap_contents(heap, iterable) : before;
  if (after != before && interp_has_time(interp) &&
      threat_exceeds(heap_threat(heap, after), heap_threat(heap, before)))
    run_over(interp, node, after);
}

// A handler sees the state at every point where the body may have raised.
static void run_protected(Interp *interp, const Node *node, bool suppresses) {
  Heap *heap = &interp->heap;
  Join *outer = interp->raised;
  const Value *outer_thrown = interp->thrown;
  Join join;
  Join raised;
  join_begin(heap, &join);
  join_begin(heap, &raised);
  interp->raised = &raised;
  interp->thrown = NULL;
  join_arrive(heap, &raised);
  interp_evaluate(interp, node->body);
  const Value *thrown = interp->thrown;
  interp->raised = outer;
  interp->thrown = heap_join(heap, outer_thrown, thrown);
  join_arrive(heap, &join);
  join_end(heap, &raised);
  size_t mark = path_mark(heap);
  if (outer)
    join_arrive(heap, outer);
  if (suppresses)
    join_arrive(heap, &join);
  NODE_EACH (handler, suppresses ? NULL : node->handlers) {
    if (handler->patterns)
      interp_assign(interp, handler->patterns,
                    thrown ? thrown
                           : interp_unknown(interp, interp_span(interp, handler->patterns),
                                            "is an error that was caught"),
                    interp->dialect->scoping == SCOPING_BLOCK ? NODE_DECLARES : 0);
    interp_evaluate(interp, handler->body);
    join_branch(heap, &join, mark);
  }
  if (interp_has_time(interp))
    interp_evaluate(interp, node->finalizer);
  join_end(heap, &join);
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
    run_loop(interp, node, NULL, interp->heap.clock);
    break;
  case NODE_FOR:
    run_for(interp, node);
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
    run_labelled_break(interp, node);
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
  return value;
}
