// Variables that tell how a check went: a saved `$?`, or a flag such as `ok=true`. As with a
// status, success is `0`, and also `true`.
#include "lint/languages/shell/shell.h"

#define SUCCESSES "0 true yes"
#define FAILURES "1 false no"

bool shell_tells_of_checks(const Value *value) {
  return heap_outcome(value).success.count || heap_outcome(value).failure.count;
}

// In a loop, a flag that may be an earlier round's says nothing of a value that changes with them.
static Facts recent_checks(Shell *shell, Slot *flag) {
  enum { FARTHEST = 64 };
  uint32_t start = shell->interp->loop_start;
  size_t now = path_mark(shell->heap);
  Facts all = checks_since(shell->heap, now > FARTHEST ? now - FARTHEST : 0);
  bool is_carried = start && all.count && flags_is_carried(shell->interp, flag);
  // The loop goes round again, by when a `shift` later in it has been seen.
  if (is_carried)
    slot_read(shell->heap, flag);
  for (size_t i = 0; is_carried && i < all.count; i++)
    if (all.items[i].check->born > start || shell->shifting_loop == start)
      return (Facts){0};
  return all;
}

const Value *shell_as_flag(Shell *shell, Slot *slot, const Value *value) {
  if (shell->interp->code->setting->running || value->kind != VALUE_TEXT || value->outcome ||
      value->alternatives.count || word_has_holes(value->text) ||
      !str_in(value->text.prefix, SUCCESSES " " FAILURES))
    return value;
  Outcome set = {recent_checks(shell, slot), {.impossible = true}};
  return heap_with_outcome(shell->heap, value,
                           str_in(value->text.prefix, SUCCESSES) ? set : outcome_not(set));
}

// Whether it is of the other kind than `text` wherever it is not that very text.
static bool is_otherwise_opposite(Words texts, Str text) {
  VEC_EACH (const Word, each, texts)
    if (each->open ? !str_is(text, "0")
                   : !str_equals(each->prefix, text) &&
                         str_in(each->prefix, SUCCESSES) == str_in(text, SUCCESSES))
      return false;
  return true;
}

Outcome shell_compare_status(const Value *status, Str sign, Str text) {
  if (!str_in(text, SUCCESSES " " FAILURES " 2 3 4 5 6 7 8 9"))
    return (Outcome){0};
  Words texts = heap_alternatives(status);
  // In arithmetic, `true` and `false` are both zero.
  VEC_EACH (const Word, each, texts)
    if (str_is_digits(text) && char_is_letter(str_at(each->prefix, 0)))
      return (Outcome){0};
  Outcome same = str_in(text, SUCCESSES) ? heap_outcome(status) : outcome_not(heap_outcome(status));
  same.success.impossible = same.failure.impossible = false;
  same.failure = is_otherwise_opposite(texts, text) ? same.failure : (Facts){0};
  return str_in(sign, "= == -eq") ? same
         : str_in(sign, "!= -ne") || (str_is(text, "0") && str_in(sign, "> -gt"))
             ? outcome_not(same)
             : (Outcome){0};
}

const Value *shell_status_in(Shell *shell, const Node *word) {
  const Node *part = shell_sole_part(word);
  const Value *value =
      node_is(part, NODE_EXPANSION) && !part->flags && !part->subscript && !part->operation
          ? shell_variable(shell, part->text, shell_span(shell, part))
          : NULL;
  return value && shell_tells_of_checks(value) ? value : NULL;
}

Outcome shell_test_arithmetic(Shell *shell, const Node *parts) {
  Buffer text = {.arena = shell->heap->scratch};
  NODE_EACH (part, parts) {
    if (part->kind != NODE_TEXT && (part->kind != NODE_EXPANSION || text.len || part->flags ||
                                    part->subscript || part->operation))
      return (Outcome){0};
    for (size_t i = 0; i < part->text.len; i++)
      buffer_add(&text, str_trim(str_slice(part->text, i, i + 1)));
  }
  Str test = buffer_str(&text);
  size_t end = str_starts_with(test, "?");
  end += str_name_at(test, end).len;
  Str name = str_copy(shell->arena, str_slice(test, 0, end));
  test = end < test.len ? str_skip(test, end) : STR("!=0");
  return (str_is_name(name) || str_is(name, "?")) && str_in(test, "==0 !=0 >0")
             ? shell_compare_status(shell_variable(shell, name, shell_span(shell, parts)),
                                    str_slice(test, 0, test.len - 1), STR("0"))
             : (Outcome){0};
}
