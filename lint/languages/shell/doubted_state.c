// A profile's verdict must hold for every state that the shell can be in. The interpreter takes
// short cuts: few rounds of a loop, one scope for a name, and commands that always take effect.
// Under a profile, a value that rests on one of them may also be unknown.
#include "lint/languages/shell/shell.h"
#include "lint/programs/walk/walk.h"

bool shell_is_in_loop(const Shell *shell) {
  return shell->heap->carried != UINT32_MAX;
}

void shell_go_round(Shell *shell) {
  if (shell->policy && shell_is_in_loop(shell))
    shell->heap->carried = shell->heap->clock + 1;
}

void shell_note_change(Shell *shell) {
  shell->traps_are_stale = true;
  if (!shell->interp->repeating)
    shell_go_round(shell);
}

void shell_doubt_name(Shell *shell, Str name) {
  if (shell->policy && map_add(shell->arena, &shell->doubted, name))
    shell_go_round(shell);
}

// It may fail, leave a gap in an array, or uncover what a local variable has hidden.
void shell_doubt_unset(Shell *shell, Word name) {
  Str variable = str_slice(name.prefix, 0, str_find_char(name.prefix, '['));
  const Slot *slot = shell_slot(shell, variable, name.span);
  if (slot->attributes & VARIABLE_READ_ONLY ||
      slot != map_get(&frame_of_file(shell->interp)->variables->members, name.prefix))
    shell_doubt_name(shell, variable);
}

// What it may become in any number of rounds.
static const Value *widened(Shell *shell, const Value *value, Span span) {
  if (!hidden_is_number(shell, value) || value->kind == VALUE_OBJECT)
    return shell_doubted(shell, value, span);
  return heap_is_list(value) ? heap_many(shell->heap, hidden_number())
                             : heap_join(shell->heap, value, hidden_number());
}

const Value *shell_doubt_read(Shell *shell, Str name, const Slot *slot, const Value *value,
                              Span use) {
  if (!shell->policy)
    return value;
  if (slot->attributes & VARIABLE_DOUBTED || shell->doubts_all || map_get(&shell->doubted, name))
    return shell_doubted(shell, value, use);
  // Another branch has set it, which this one may see a round later.
  return shell_is_in_loop(shell) && slot->last && slot->last != slot->value
             ? widened(shell, value, use)
             : value;
}

static bool is_same_text(const Value *a, const Value *b) {
  return a->kind == VALUE_TEXT && b->kind == VALUE_TEXT &&
         a->alternatives.count == b->alternatives.count && value_equals(a->text, b->text);
}

bool shell_is_crowded(const Value *value) {
  enum { MOST_LISTS_KEPT_APART = 7 };
  return value->kind == VALUE_CHOICE && value->items.count > MOST_LISTS_KEPT_APART;
}

const Value *shell_any_list(Shell *shell, Span span) {
  return heap_many(shell->heap, interp_unknown(shell->interp, span, "is one of many lists"));
}

bool shell_is_resized(Shell *shell, const Value *before, const Value *after) {
  if (!shell->policy || !before || !heap_is_list(before) || !heap_is_list(after))
    return false;
  Values a = heap_items(shell->heap, before);
  Values b = heap_items(shell->heap, after);
  return a.count && b.count && a.count != b.count &&
         value_equals(a.items[0]->text, b.items[0]->text);
}

// Whether words after these could be the program.
static bool lacks_program(Shell *shell, const Value *list) {
  Command command = files_as_command(shell->interp);
  command.words = heap_item_words(shell->heap, list);
  const Walk *walk = walk_command(shell->arena, command_copy(shell->arena, &command));
  walk = shell_innermost(shell, walk);
  return walk_has_tag(walk, "wrapper") || walk_has_tag(walk, "shell") ||
         walk_has_tag(walk, "builtin");
}

const Value *shell_doubt_store(Shell *shell, Str name, Slot *slot, const Value *value, Span span) {
  if (!shell->policy)
    return value;
  shell->traps_are_stale |= shell->is_in_trap && slot->born < shell->before_loop;
  bool fails = slot->attributes & VARIABLE_READ_ONLY ||
               str_in(name, "BASHOPTS BASH_VERSINFO EUID PPID SHELLOPTS UID");
  if (fails)
    shell_may_abort(shell);
  const Value *last = slot->last ? slot->last : value;
  if (str_is(name, "FUNCNEST"))
    hidden_report(shell, span, "this may make any call fail", "leave it out");
  if (fails || shell->doubts_all ||
      (!slot->value && hidden_begins_as_text(shell, name) && !str_is(name, "BASH_REMATCH")) ||
      (!map_get(&shell->doubted, name) && shell_is_resized(shell, last, value) &&
       (lacks_program(shell, last) || lacks_program(shell, value))) ||
      (last->kind != value->kind && (last->text.open || value->text.open)))
    shell_doubt_name(shell, name);
  // Rounds are few, so what one hands to the next is not known from the first on.
  const Value *before = slot->value;
  bool ends_with_round = slot->call_depth && slot->call_depth == shell->heap->call_depth &&
                         slot->born > shell->before_loop && !shell->interp->loops;
  if (ends_with_round || slot->read_at <= shell->before_loop ||
      !(shell_is_in_loop(shell) || shell->is_in_trap) ||
      (shell->interp->repeating && before &&
       is_same_text(before, heap_join(shell->heap, before, value))))
    return value;
  if (!shell->interp->repeating || (before && before->kind == VALUE_TEXT && !before->text.open))
    shell_go_round(shell);
  return widened(shell, value, span);
}

bool shell_reads_assigned(Shell *shell, const Node *first, const Node *last, uint32_t since) {
  for (; shell->policy && first != last && interp_has_time(shell->interp);
       first = first->next, shell->interp->steps++)
    if (first->kind == NODE_ASSIGN &&
        shell_slot(shell, first->target->text, shell_span(shell, first))->read_at > since)
      return true;
  return false;
}

void shell_may_abort(Shell *shell) {
  if (shell->aborted)
    join_arrive(shell->heap, shell->aborted);
}

void shell_begin_optional(Shell *shell, Join *join, bool may_skip) {
  *join = (Join){0};
  if (!shell->policy || !may_skip)
    return;
  join_begin(shell->heap, join);
  join_arrive(shell->heap, join);
}

void shell_end_optional(Shell *shell, Join *join) {
  if (!join->is_open)
    return;
  join_arrive(shell->heap, join);
  join_end(shell->heap, join);
}
