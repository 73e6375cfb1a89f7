// Bash evaluates the value of each variable in an arithmetic expression as an expression too, and
// runs the substitutions in any subscript that it meets: `a[$(cmd)]`.
#include "lint/languages/shell/shell.h"

void shell_arithmetic_value(Shell *shell, Word value, Span span) {
  if (!hole_threat(value_summary(shell->arena, value), MAY_SYNTAX))
    return;
  value = value_mark(shell->arena, word_at(shell->arena, value, span), 0, MARK_SHELL_QUOTED);
  lint_code_text(shell->interp->lint,
                 &(Code){.setting = shell->interp->code->setting,
                         .text = value_confine(shell->arena, value, MAY_SYNTAX),
                         .is_arithmetic = true,
                         .parser = "bash arithmetic",
                         .help = "check first that it is a number: "
                                 "`[[ $value =~ ^[0-9]+$ ]] || exit 1`"});
}

// Whether the name from `start` to `end` is that of `((i = 0` or `for ((i = 0`, where nothing can
// fail first. A loop's later rounds skip that part.
static bool is_sure_start(const Shell *shell, const Node *node, size_t start, size_t end) {
  Str text = node->text;
  if (node != shell->arithmetic || shell->interp->repeating ||
      str_trim(str_slice(text, 0, start)).len)
    return false;
  size_t sign = str_find(text, STR("="), end);
  Str number = str_slice(text, sign + 1, str_find(text, STR(";"), end));
  number = str_trim(str_slice(number, 0, str_find_char(number, ',')));
  return str_is_digits(number) && (number.len == 1 || number.data[0] != '0');
}

// Reads the bare names in the text. One that is assigned to is not read, and is a number
// afterwards.
static void read_names(Shell *shell, const Node *node) {
  Str text = node->text;
  bool may_change = shell->policy && hidden_may_assign(text);
  for (size_t at = 0; at < text.len; at++) {
    size_t start = at;
    Str name = str_name_at(text, start);
    at += name.len;
    if (!str_is_name(name))
      continue;
    Span span = masked_span(&shell->interp->unit->script, node->start + (uint32_t)start,
                            node->start + (uint32_t)at);
    Str after = str_trim(str_slice(text, at, at + 8));
    bool assigns = str_at(after, 0) == '=' && str_at(after, 1) != '=';
    const Value *value = shell_variable(shell, name, span);
    // A table's key is plain text, unless it has been expanded before the expression is read.
    if (value->kind == VALUE_OBJECT && str_at(text, at) == '[')
      at += str_slice(text, at, str_find(text, STR("]"), at)).len;
    if (!assigns)
      hidden_judge_variable(shell, name, span);
    if (!assigns)
      shell_arithmetic_value(shell,
                             heap_text_of(shell->heap, value->kind == VALUE_OBJECT
                                                           ? index_read(shell->interp, value,
                                                                        heap_opaque()->text, span)
                                                           : value),
                             span);
    bool changes = assigns || value->outcome || may_change ||
                   (value->kind == VALUE_TEXT && !value->check && char_in(str_at(after, 0), "+-") &&
                    char_in(str_at(after, 1), "+-="));
    if (changes && shell->policy)
      hidden_set_number(shell, name, assigns && is_sure_start(shell, node, start, at), span);
    else if (changes)
      shell_set(shell, name, heap_opaque(), span);
  }
}

// Parts that meet inside a name spell another variable than any that was judged. Returns whether
// this one ends in a name.
static bool judge_joint(Shell *shell, const Node *part, const Value *value, bool follows_name) {
  Str text = value ? value->text.prefix : part->text;
  bool is_known = !value || word_is_known(value->text);
  if ((follows_name && (!is_known || char_is_name(str_at(text, 0)))) ||
      (value ? hidden_may_assign(text) : str_contains_any(text, "$`\\")))
    hidden_report_arithmetic(shell, shell_span(shell, part));
  size_t start = text.len;
  while (start && char_is_name(text.data[start - 1]))
    start--;
  return !is_known  ? !hidden_is_number(shell, value)
         : text.len ? str_is_name(str_skip(text, start))
                    : follows_name;
}

// Returns null for text.
static const Value *read_part(Shell *shell, const Node *part) {
  if (part->kind == NODE_TEXT) {
    read_names(shell, part);
    return NULL;
  }
  if (part->kind == NODE_ARITHMETIC) {
    shell_arithmetic(shell, part->children);
    return hidden_number();
  }
  const Value *value = shell_expand_part(shell, part, QUOTING_DOUBLE);
  shell_arithmetic_value(shell, value->text, shell_span(shell, part));
  hidden_judge_arithmetic(shell, value, shell_span(shell, part));
  return value;
}

void shell_arithmetic(Shell *shell, const Node *parts) {
  Picks *picks = shell->interp->picks;
  shell->interp->picks = NULL;
  bool follows_name = false;
  shell_may_abort(shell);
  for (const Node *part = parts; part && lint_descend(shell->interp->lint, shell_span(shell, part));
       part = part->next) {
    const Value *value = read_part(shell, part);
    follows_name = shell->policy && judge_joint(shell, part, value, follows_name);
    lint_ascend(shell->interp->lint);
  }
  shell_may_abort(shell);
  shell->interp->picks = picks;
}
