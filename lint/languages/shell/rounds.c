// Finding injection takes a few rounds of a loop. A verdict must hold for any number, so under a
// policy a loop goes round until a round changes nothing, and is refused if that takes too long.
// Traps are such a loop between any two commands.
#include "lint/languages/shell/shell.h"

enum { MOST_ROUNDS = 8 };

static bool is_same(const Value *a, const Value *b) {
  if (!a || !b || a == b || a->kind != b->kind)
    return a == b;
  // A join only adds alternatives.
  if (a->kind == VALUE_TEXT)
    return a->is_number == b->is_number && a->alternatives.count == b->alternatives.count &&
           value_equals(a->text, b->text);
  bool same =
      (a->kind == VALUE_LIST || a->kind == VALUE_CHOICE) && a->items.count == b->items.count;
  for (size_t i = 0; same && i < a->items.count; i++)
    same = is_same(a->items.items[i], b->items.items[i]);
  return same;
}

// A loop that declares a table makes a new one in each round. No verdict rests on which key holds
// which value, so it is enough to compare what any key and any value may be.
static const Value *as_compared(Shell *shell, const Value *value, Span span) {
  if (!value || !hidden_may_be_table(value) || heap_is_list(value))
    return value;
  return heap_pair(shell->heap, heap_element(shell->heap, value),
                   index_read(shell->interp, value, heap_opaque()->text, span));
}

// What it may become in any number of rounds. A list keeps the start that they all share.
static const Value *widened(Shell *shell, const Value *value, Span span) {
  Heap *heap = shell->heap;
  const Value *any = hidden_is_number(shell, value) ? hidden_number()
                                                    : heap_join(heap, heap_part(heap, value, span),
                                                                shell_unknown(shell, span));
  if (!heap_is_list(value))
    return value->kind == VALUE_TEXT ? any : value;
  Values start = heap_items(heap, value);
  size_t count = 0;
  while (count < start.count && !start.items[count]->text.repeats)
    count++;
  return heap_concat(heap, heap_list(heap, (Values){start.items, count, 0}), heap_many(heap, any));
}

// Widens what has changed since `mark`. False if nothing has. Of the slots that are made after the
// time `start`, only variables and functions outlast the round.
static bool widen_changes(Shell *shell, size_t mark, uint32_t start, Span span) {
  bool has_changed = false;
  for (size_t i = mark, count = path_mark(shell->heap); i < count; i++) {
    SlotEvent before = shell->heap->journal.items[i];
    Slot *slot = before.slot;
    if (slot->is_check || (slot->born > start && !slot->is_empty_when_unset) ||
        is_same(before.value, slot->value))
      continue;
    slot_write(shell->heap, slot, widened(shell, slot->value, span));
    has_changed = has_changed || !is_same(as_compared(shell, before.value, span),
                                          as_compared(shell, slot->value, span));
  }
  return has_changed;
}

// Grows with all the state that is not kept for each path, with that of the variables in `frame`.
static size_t shared_state(Shell *shell, const Frame *frame) {
  size_t sum = shell->doubted.entries.count + shell->traps.count + shell->written->count +
               shell->exports_all + (shell->exported_functions.count > 0);
  for (; frame; frame = frame->enclosing)
    VEC_EACH (const MapEntry, entry, frame->variables->members.entries) {
      sum += ((const Slot *)entry->value)->attributes;
      shell->heap->visits++;
    }
  return sum;
}

static void run_round(Shell *shell, const Node *loop, const Value *list, bool is_first) {
  Interp *interp = shell->interp;
  // Only the first round of `for ((...))` runs its start.
  interp->repeating = !is_first;
  Outcome outcome = list ? (Outcome){0} : interp_condition(interp, loop->condition);
  interp->repeating = false;
  join_arrive(shell->heap, interp->breakable->exit);
  checks_assume(shell->heap, outcome.success);
  if (list)
    interp_assign(interp, loop->target, interp_element(interp, list, shell_span(shell, loop)), 0);
  interp_evaluate(interp, loop->body);
}

static void run_any_traps(Shell *shell) {
  for (size_t i = 0; i < shell->traps.count; i++) {
    Join skipped;
    shell_begin_optional(shell, &skipped, true);
    interp_run(shell->interp, shell->traps.items[i]);
    shell_end_optional(shell, &skipped);
  }
  join_arrive(shell->heap, shell->interp->breakable->exit);
}

void shell_run_until_settled(Shell *shell, const Node *loop) {
  Interp *interp = shell->interp;
  Heap *heap = shell->heap;
  Span span = loop ? shell_span(shell, loop) : shell->traps.items[0]->script.word.span;
  const Value *list = node_is(loop, NODE_FOR) ? interp_evaluate(interp, loop->iterable) : NULL;
  // It may also assign nothing.
  if (list && str_is(loop->text, "select") && loop->target)
    shell_doubt_name(shell, loop->target->text);
  Join exit;
  Join next;
  Breakable breakable = {.outer = interp->breakable, .exit = &exit, .next = &next};
  join_begin(heap, &exit);
  interp->breakable = &breakable;
  interp->loops++;
  bool has_changed = true;
  for (size_t round = 0; has_changed && round < MOST_ROUNDS && interp_has_time(interp); round++) {
    size_t state = shared_state(shell, interp->frame);
    uint32_t start = heap->clock;
    join_begin(heap, &next);
    // Each later round stands for those before it too.
    if (round)
      join_arrive(heap, &next);
    if (loop)
      run_round(shell, loop, list, !round);
    else
      run_any_traps(shell);
    join_arrive(heap, &next);
    join_end(heap, &next);
    has_changed =
        round ? widen_changes(shell, next.mark, start, span) : path_mark(heap) > next.mark;
    has_changed = !heap->ended && (has_changed || state != shared_state(shell, interp->frame));
  }
  if (has_changed && interp_has_time(interp))
    hidden_report(shell, span, "this may do something new each time that it is repeated",
                  "split it into simpler commands");
  interp->loops--;
  interp->breakable = breakable.outer;
  join_end(heap, &exit);
}

void shell_may_trap(Shell *shell) {
  if (!shell->policy || !shell->traps.count || shell->trapped_in || shell->heap->ended ||
      shell->trapped_state == shared_state(shell, NULL))
    return;
  shell->trapped_in = shell->interp->frame;
  shell_run_until_settled(shell, NULL);
  shell->trapped_in = NULL;
  shell->trapped_state = shared_state(shell, NULL);
}
