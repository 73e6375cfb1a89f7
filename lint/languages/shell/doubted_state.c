// A profile's verdict must hold for every state that the shell can be in. The interpreter takes
// short cuts: few rounds of a loop, one scope for a name, and commands that always take effect.
// Under a profile, a value that rests on one of them may also be unknown.
#include "lint/languages/shell/shell.h"

void shell_doubt_name(Shell *shell, Str name) {
  if (shell->policy)
    map_add(shell->arena, &shell->doubted, name);
}

// It may fail, leave a gap in an array, or uncover what a local variable has hidden.
void shell_doubt_unset(Shell *shell, Word name) {
  Str variable = str_slice(name.prefix, 0, str_find_char(name.prefix, '['));
  const Slot *slot = shell_slot(shell, variable, name.span);
  if (slot->attributes & VARIABLE_READ_ONLY ||
      slot != map_get(&frame_of_file(shell->interp)->variables->members, name.prefix))
    shell_doubt_name(shell, variable);
}

bool shell_is_doubted(const Shell *shell, Str name, const Slot *slot) {
  return slot->attributes & VARIABLE_DOUBTED || shell->doubts_all || map_get(&shell->doubted, name);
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
