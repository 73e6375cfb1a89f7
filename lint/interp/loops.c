// Loops. One is run until its values settle, or round by round where its items are known.
#include "lint/interp/library/library.h"
#include "lint/model/disk.h"

enum { USUAL_ROUNDS = 4, LONGEST_UNROLLED_LOOP = 16 };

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
void loop_run_break(Interp *interp, const Node *node) {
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

// Notes in `seen` what the slot holds. False if that is harmless, or has been noted.
static bool is_new_threat(Heap *heap, Map *seen, const Slot *slot, const Value *value) {
  ValueThreat threat = heap_threat(heap, value);
  uintptr_t key[] = {(uintptr_t)slot, threat.trust, threat.may};
  return threat.trust > TRUST_UNKNOWN &&
         map_add(heap->scratch, seen, str_copy(heap->scratch, (Str){(char *)key, sizeof key}));
}

// Whether the round that began at `mark` has taken a threat to a place, made before the time
// `first`, where it has not been. That can happen only so often, whereas fixed text may never
// settle.
static bool spreads_threat(Interp *interp, const Node *node, Map *seen, size_t mark,
                           uint32_t first) {
  Heap *heap = &interp->heap;
  bool spreads = false;
  for (size_t i = mark; heap->worst > TRUST_UNKNOWN && i < heap->journal.count; i++) {
    SlotEvent change = heap->journal.items[i];
    if (change.slot->is_check || change.slot->born > first)
      continue;
    is_new_threat(heap, seen, change.slot, change.value);
    spreads |= is_new_threat(heap, seen, change.slot, change.slot->value);
  }
  if (spreads && !interp_has_overtime(interp))
    lint_syntax(interp->lint, SEVERITY_NOTE, interp_span(interp, node),
                "the script is too large to follow a value through every round of this loop",
                "split the loop or the script");
  return spreads && interp_has_overtime(interp);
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
  Map seen = {0};
  uint32_t outer_start = interp->round_start;
  uint32_t outer_loop = interp->loop_start;
  interp->loop_start = outer_loop ? outer_loop : first;
  for (unsigned round = 0;; round++) {
    uint32_t start = interp->round_start = heap->clock;
    size_t mark = path_mark(heap);
    // The outer loop must learn of reads that this one is too late for.
    heap->carried = carried < start ? carried : start;
    enter_loop(interp, node, element, &exit);
    run_round(interp, &loop, node->body);
    checks_end_round(heap, mark, first);
    allowed |= round || !element ? 0 : checks_allowed(heap, element->check);
    carried = carried == UINT32_MAX || heap->carried < carried ? carried : heap->carried;
    if (heap->ended || heap->carried <= start || (was_repeating && !interp_has_time(interp)) ||
        (round + 1 >= USUAL_ROUNDS && !spreads_threat(interp, node, &seen, mark, first)))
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
  interp->round_start = outer_start;
  interp->loop_start = outer_loop;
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

void loop_run_while(Interp *interp, const Node *node) {
  run_loop(interp, node, NULL, interp->heap.clock);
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
  const Value *items = member_special(interp, value, "__iter__");
  if (items)
    value = interp_call(interp, items, &(Call){.span = span});
  if (interp_has_trait(interp, TRAIT_ITERATES_ENTRIES) && value->kind == VALUE_OBJECT &&
      !value->object->bases.count)
    return heap_pair(&interp->heap, heap_element(&interp->heap, value),
                     index_read(interp, value, heap_opaque()->text, span));
  if (checks_has(value, CHECK_OF_STRING))
    return checks_note(heap_part(&interp->heap, value, value->text.span), CHECK_OF_CHARACTER);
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
  // No one item could stand for several commands, for words that a loop puts together as one, or
  // for a template among plain words.
  bool unrolls =
      loop.items.count && loop.items.count <= LONGEST_UNROLLED_LOOP && interp_has_time(interp);
  bool has_reason = disk_top(interp->code->setting); // the items may name files
  for (size_t i = 0; unrolls && i < loop.items.count; i++) {
    const Value *item = loop.items.items[i];
    // PowerShell makes a list of one from a value that is not known, and that may be many.
    bool may_be_many = loop.items.count == 1 && item->kind == VALUE_TEXT &&
                       !word_is_known(item->text) && word_trust(item->text) <= TRUST_UNKNOWN &&
                       interp_has_trait(interp, TRAIT_YIELDS_RESULT);
    unrolls = !item->text.repeats && !may_be_many;
    has_reason =
        has_reason || item->kind != VALUE_TEXT || word_trust(item->text) > TRUST_UNKNOWN ||
        (str_contains(item->text.prefix, "{") && str_contains(item->text.prefix, "}")) ||
        (interp->code->setting->script_folder && language_of_file(item->text.prefix, STR("")));
  }
  if (unrolls && has_reason) {
    interp_run_rounds(interp, node->body, loop.items.count, enter_item, &loop);
    return;
  }
  uint32_t first = heap->clock;
  const Value *element =
      interp_element(interp, over, interp_span(interp, node->iterable ? node->iterable : node));
  unsigned allowed = run_loop(interp, node, element, first);
  if (checks_has(over, CHECK_OF_STRING) && !(node->flags & NODE_BY_NAME))
    checks_assume(
        heap, checks_of_all_characters(heap->scratch,
                                       (Facts){&(Fact){element->check, allowed, NULL}, 1, false},
                                       element, over));
  for (size_t i = 0; i < loop.items.count; i++)
    checks_confine(heap, loop.items.items[i]->check, allowed);
}

void loop_run_for(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *iterable = interp_evaluate(interp, node->iterable);
  const Value *before = heap_contents(heap, iterable);
  const Value *entries = heap_origin(heap, iterable);
  run_over(interp, node, entries && entries->kind == VALUE_LIST ? entries : before);
  // A work list: the loop also comes to the items that it has added.
  const Value *after = iterable->kind == VALUE_CELL ? heap_contents(heap, iterable) : before;
  if (after != before && interp_has_overtime(interp) && heap_is_worse(heap, before, after))
    run_over(interp, node, after);
}
