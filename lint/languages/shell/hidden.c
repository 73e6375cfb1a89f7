// Where bash runs text that is no command of the script: it evaluates a variable's value as
// arithmetic, expands the subscripts in that and in names, and expands prompts. A profile that
// lists programs, or has rules on them, must be told wherever such text is not known to be
// harmless.
#include "catalog/tables/number_commands.h"
#include "lint/languages/shell/shell.h"
#include "lint/policy/profile.h"
#include "lint/policy/variables.h"

// Of variables that name one another.
enum { MOST_EVALUATED_TEXTS = 64 };

void hidden_report(Shell *shell, Span span, const char *what, const char *help) {
  if (shell->policy)
    profile_report_hidden(shell->interp->lint, shell->policy, span, what, help);
}

void hidden_report_under_list(Shell *shell, Span span, const char *what, const char *help) {
  if (shell->policy && !shell->policy->any_program)
    hidden_report(shell, span, what, help);
}

void hidden_report_arithmetic(Shell *shell, Span span) {
  hidden_report(shell, span, "bash evaluates as arithmetic a value that may not be a number",
                "make a number of it first, with `n=$(printf %d \"$n\")`");
}

void hidden_report_trap(Shell *shell, Span span) {
  hidden_report(shell, span, "this trap may decide which commands run", "leave it out");
}

static bool is_fixed(Word word) {
  return word_is_known(word) && !word_is_pattern(word);
}

const Value *hidden_number(void) {
  static const Piece piece = {.hole = &opaque_hole};
  static const Value number = {
      .kind = VALUE_TEXT, .is_number = true, .text = {.pieces = &piece, .count = 1, .open = true}};
  return &number;
}

bool hidden_is_numeric_text(Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (!char_is_digit(text.data[i]) && !char_in(text.data[i], " \t\n+-*/%()"))
      return false;
  return true;
}

static bool is_numeric_word(Word word) {
  for (size_t i = 0; i < word.count; i++) {
    const Hole *hole = word.pieces[i].hole;
    bool is_open = hole && !hole->has_value;
    // Only what is not trusted has had its dangers worked out.
    if (is_open ? hole->trust == TRUST_TRUSTED || hole_threat(hole, MAY_SYNTAX | MAY_LETTERS)
                : !hidden_is_numeric_text(word.pieces[i].text))
      return false;
  }
  return !word_is_pattern(word);
}

bool hidden_may_be_table(const Value *value) {
  Values choices = heap_choices(&value);
  VEC_EACH (const Value *, choice, choices)
    if ((*choice)->kind == VALUE_OBJECT)
      return true;
  return false;
}

static Values texts_in(Shell *shell, const Value *value) {
  if (hidden_may_be_table(value))
    value = index_read(shell->interp, value, heap_opaque()->text, (Span){0});
  if (value->kind == VALUE_NONE)
    return (Values){0};
  if (value->kind != VALUE_TEXT)
    return heap_items(shell->heap, value);
  Values one = {0};
  VEC_PUSH(shell->arena, one, value);
  return one;
}

static bool is_number(const Value *text) {
  Words choices = text->kind == VALUE_TEXT ? heap_alternatives(text) : (Words){0};
  for (size_t i = 0; i < choices.count && !text->is_number; i++)
    if (!is_numeric_word(choices.items[i]))
      return false;
  return choices.count;
}

bool hidden_is_number(Shell *shell, const Value *value) {
  Values texts = texts_in(shell, value);
  for (size_t i = 0; i < texts.count; i++)
    if (!is_number(texts.items[i]))
      return false;
  return true;
}

bool hidden_begins_as_text(const Shell *shell, Str name) {
  return (str_starts_with(name, "BASH") && !str_is(name, "BASHPID")) ||
         str_in(name,
                "_ COMP_WORDBREAKS DIRSTACK FUNCNAME HOSTNAME HOSTTYPE MACHTYPE OLDPWD OSTYPE "
                "PS4 PWD REPLY SHELL SHELLOPTS") ||
         (shell->policy && profile_may_pass_variable(shell->policy, name));
}

bool hidden_holds_numbers(Shell *shell, Str name, Span span) {
  if (!str_is_name(name))
    return str_in(name, "? # $ !");
  const Slot *slot = shell_slot(shell, name, span);
  return !(slot->attributes & VARIABLE_HELD_TEXT) && !shell_is_doubted(shell, name, slot) &&
         !hidden_begins_as_text(shell, name);
}

static bool is_output_of(const NumberCommandsRow *row, Words words) {
  size_t at = 0;
  for (Str rest = str_from(row->command), word; str_next(&rest, ' ', &word); at++)
    if (at == words.count || !is_fixed(words.items[at]) ||
        !str_equals(words.items[at].prefix, word))
      return false;
  if (words.count - at > (size_t)(row->operands[0] - '0'))
    return false;
  for (; at < words.count; at++)
    if (str_starts_with(words.items[at].prefix, "-") || word_may_be_several(words.items[at]))
      return false;
  return true;
}

bool hidden_prints_numbers(Words words) {
  for (size_t i = 0; i < CATALOG_NUMBER_COMMANDS_COUNT; i++)
    if (is_output_of(&catalog_number_commands[i], words))
      return true;
  return false;
}

static bool is_harmless_value(Shell *shell, const Value *value, Span span, size_t *left);

static bool is_harmless_variable(Shell *shell, Str name, Span span, size_t *left) {
  return hidden_holds_numbers(shell, name, span) ||
         is_harmless_value(shell, shell_variable(shell, name, span), span, left);
}

bool hidden_may_assign(Str arithmetic) {
  return str_contains(arithmetic, "=") || str_contains(arithmetic, "++") ||
         str_contains(arithmetic, "--");
}

static bool is_harmless_text(Shell *shell, Str text, Span span, size_t *left) {
  if (!*left || str_contains_any(text, "$`\\"))
    return false;
  --*left;
  bool may_assign = hidden_may_assign(text);
  for (size_t at = 0; at < text.len; at++) {
    Str name = str_name_at(text, at);
    at += name.len;
    Str after = str_trim(str_slice(text, at, at + 8));
    if (!str_is_name(name))
      continue;
    if ((str_at(after, 0) != '=' || str_at(after, 1) == '=') &&
        !is_harmless_variable(shell, name, span, left))
      return false;
    if (may_assign)
      hidden_set_number(shell, name, false, span);
  }
  return true;
}

static bool is_harmless_value(Shell *shell, const Value *value, Span span, size_t *left) {
  Values texts = texts_in(shell, value);
  for (size_t i = 0; i < texts.count; i++) {
    if (is_number(texts.items[i]))
      continue;
    if (texts.items[i]->kind != VALUE_TEXT)
      return false;
    Words choices = heap_alternatives(texts.items[i]);
    VEC_EACH (const Word, choice, choices)
      if (!is_numeric_word(*choice) &&
          !(is_fixed(*choice) && is_harmless_text(shell, choice->prefix, span, left)))
        return false;
  }
  return true;
}

void hidden_judge_arithmetic(Shell *shell, const Value *value, Span span) {
  shell_may_abort(shell);
  if (shell->policy && !is_harmless_value(shell, value, span, &(size_t){MOST_EVALUATED_TEXTS}))
    hidden_report_arithmetic(shell, span);
}

void hidden_judge_variable(Shell *shell, Str name, Span span) {
  if (shell->policy && !is_harmless_variable(shell, name, span, &(size_t){MOST_EVALUATED_TEXTS}))
    hidden_report_arithmetic(shell, span);
}

void hidden_set_number(Shell *shell, Str name, bool is_certain, Span span) {
  const Value *before = is_certain ? NULL : shell_variable_if_set(shell, name, span);
  // To assign to an integer would evaluate the old value.
  if (!(shell_slot(shell, name, span)->attributes & VARIABLE_INTEGER))
    shell_set(shell, name, heap_join(shell->heap, before, hidden_number()), span);
}

void hidden_judge_name(Shell *shell, Word name, Span span) {
  if (!shell->policy)
    return;
  size_t bracket = str_find_char(name.prefix, '[');
  Str variable = str_slice(name.prefix, 0, bracket);
  Str subscript = str_skip(name.prefix, variable.len);
  if (subscript.len)
    shell_may_abort(shell);
  if (!word_is_known(name) || (word_is_pattern(name) && str_contains_any(name.prefix, "*?(~"))) {
    hidden_report(shell, span, "bash expands the subscript in a variable's name that is not known",
                  "write the name out");
    return;
  }
  const Value *array = subscript.len ? shell_variable_if_set(shell, variable, span) : NULL;
  if (array && array->kind == VALUE_OBJECT
          ? str_contains_any(subscript, "$`")
          : !is_harmless_text(shell, subscript, span, &(size_t){MOST_EVALUATED_TEXTS}))
    hidden_report_arithmetic(shell, span);
}

void hidden_judge_prompt(Shell *shell, const Value *value, Span span) {
  Words choices = heap_alternatives(value);
  VEC_EACH (const Word, choice, choices)
    if (word_may_expand_to_code(*choice))
      hidden_report(shell, span, "bash expands this value as a prompt", "leave out `@P`");
}

static bool is_protected(const Shell *shell, Str name) {
  return variable_danger(name) || variable_reservation(name) || hidden_begins_as_text(shell, name);
}

static bool is_integer_of_bash(Str name) {
  return str_in(name, "HISTCMD LINENO MAILCHECK OPTIND RANDOM SECONDS SRANDOM");
}

void hidden_judge_reference(Shell *shell, Word target, Span span) {
  if (!is_fixed(target) || !str_is_name(target.prefix) || is_protected(shell, target.prefix) ||
      is_integer_of_bash(target.prefix))
    hidden_report(shell, span, "this name reference may lead to a variable that bash acts on",
                  "use the variable by its own name");
}

void hidden_judge_change(Shell *shell, Str name, const Value *value, Span span) {
  // What is not exported matters only if bash reads it, or had it from its own environment.
  if (shell->policy &&
      (variable_is_run_by_bash(name) || profile_may_pass_variable(shell->policy, name)))
    variable_export(shell->interp, word_literal(shell->arena, name, span),
                    heap_text_of(shell->heap, value), span);
}

void hidden_judge_store(Shell *shell, Slot *slot, Str name, const Value *value, Span span) {
  if (!shell->policy)
    return;
  hidden_judge_change(shell, name, value, span);
  if (slot->attributes & VARIABLE_INTEGER || is_integer_of_bash(name))
    hidden_judge_arithmetic(shell, value, span);
  else if (value->kind == VALUE_OBJECT || !hidden_is_number(shell, value))
    slot->attributes |= VARIABLE_HELD_TEXT;
  if (str_is(name, "FUNCNEST"))
    hidden_report(shell, span, "this may make any call fail", "leave it out");
  bool fails = slot->attributes & VARIABLE_READ_ONLY ||
               str_in(name, "BASHOPTS BASH_VERSINFO EUID PPID SHELLOPTS UID");
  if (fails)
    shell_may_abort(shell);
  // A join would drop unknown text beside a list.
  const Value *last = slot->last ? slot->last : value;
  if (fails || shell->doubts_all ||
      (!slot->value && hidden_begins_as_text(shell, name) && !str_is(name, "BASH_REMATCH")) ||
      ((last->kind == VALUE_TEXT) != (value->kind == VALUE_TEXT) &&
       (last->text.open || value->text.open)))
    shell_doubt_name(shell, name);
}

void hidden_judge_unset(Shell *shell, Word name) {
  hidden_judge_name(shell, name, name.span);
  hidden_judge_change(shell, name.prefix, heap_empty(), name.span);
  // It may fail, leave a gap in an array, or uncover what a local variable has hidden.
  Str variable = str_slice(name.prefix, 0, str_find_char(name.prefix, '['));
  const Slot *slot = shell_slot(shell, variable, name.span);
  if (slot->attributes & VARIABLE_READ_ONLY ||
      slot != map_get(&frame_of_file(shell->interp)->variables->members, name.prefix))
    shell_doubt_name(shell, variable);
}

void hidden_judge_function(Shell *shell, Str name, Span span) {
  Slot *slot = shell->policy ? object_slot(shell->heap, shell->functions, name, false) : NULL;
  const Value *defined = slot ? slot_read(shell->heap, slot) : NULL;
  Values choices = defined ? heap_choices(&defined) : (Values){0};
  if (!defined || !lint_enter(shell->interp->lint, span))
    return;
  bool doubted_all = shell->doubts_all;
  shell->doubts_all = true;
  for (size_t i = 0; i < choices.count; i++)
    if (choices.items[i]->kind == VALUE_FUNCTION)
      function_run_unseen(shell->interp, choices.items[i]);
  shell->doubts_all = doubted_all;
  lint_leave(shell->interp->lint);
}

void hidden_judge_builtin(Shell *shell, Values words, Span span) {
  Str name = words.items[0]->text.prefix;
  Word first = words.count > 1 ? words.items[1]->text : (Word){0};
  if (str_in(name, "declare typeset local export readonly [ test"))
    hidden_report(shell, span, "this builtin is called indirectly, and its words are not judged",
                  "call it by its plain name");
  else if (str_is(name, "printf") && str_contains(first.prefix, "%n"))
    hidden_report(shell, first.span, "this format assigns to a variable", "leave out `%n`");
  else if (str_is(name, "printf") && !is_fixed(first) && !first.prefix.len)
    hidden_report_under_list(shell, first.span, "this format may be the option `-v`",
                             "give `printf` a fixed format");
}

void hidden_judge_extension(Shell *shell, const Node *node) {
  if (shell->is_dash)
    hidden_report(shell, shell_span(shell, node),
                  "`sh` may read this as other commands than bash does", "use `bash -c`");
}

void hidden_judge_test_word(Shell *shell, const Node *word) {
  NODE_EACH (part, word->children) {
    bool splits = part->kind == NODE_SUBSTITUTION || part->kind == NODE_EXPANSION ||
                  (part->kind == NODE_TEXT && part->quoting == QUOTING_NONE &&
                   str_contains_any(part->text, "*?{"));
    // The part is expanded a second time, and tests can nest.
    if (!splits || !shell->policy || !interp_has_time(shell->interp))
      continue;
    const Value *value = shell_expand_part(shell, part, QUOTING_DOUBLE);
    bool is_one_word = is_fixed(value->text) && !str_contains_any(value->text.prefix, "*?[{ \t\n");
    if (!is_one_word && (part->kind == NODE_TEXT || !value->is_number))
      hidden_report_under_list(shell, shell_span(shell, part),
                               "this may split into the test `-v` and a name with a subscript",
                               "put it in double quotes");
  }
}

static Str separators_set(Shell *shell, Span span) {
  const Value *set = shell_variable_if_set(shell, STR("IFS"), span);
  return !set                                             ? STR(" \t\n")
         : set->kind == VALUE_TEXT && is_fixed(set->text) ? set->text.prefix
                                                          : STR("?");
}

bool hidden_splits_otherwise(Shell *shell, Str text, Span span) {
  Str separators = separators_set(shell, span);
  for (size_t i = 0; i < text.len; i++)
    if (str_is(separators, "?") || char_in(text.data[i], " \t\n") !=
                                       (str_find_char(separators, text.data[i]) != STR_NOT_FOUND))
      return true;
  return false;
}

void hidden_add_unquoted(Fields *fields, Piece piece) {
  Shell *shell = fields->shell;
  Str text = piece.text;
  bool has_moved_tilde = str_starts_with(text, "~") && !fields->current.pieces.count &&
                         (variable_find(shell->interp, STR("HOME")) || str_in(text, "~- ~+"));
  size_t start = 0;
  size_t end = text.len;
  if (!str_contains(text, "(") && !(has_moved_tilde && !str_contains(text, "/"))) {
    while (start < end && !char_in(text.data[start], "*?[]"))
      start++;
    while (start < end && !char_in(text.data[end - 1], "*?[]"))
      end--;
  }
  if (start == end || !shell->policy) {
    word_add_piece(&fields->current, piece);
    return;
  }
  shell_may_abort(shell); // under `failglob`
  fields->has_text = true;
  word_add_literal(&fields->current, str_slice(text, 0, start), piece.span);
  word_add_hole(&fields->current, hole_for_pattern(shell->arena, str_slice(text, start, end)),
                piece.span);
  word_add_literal(&fields->current, str_skip(text, end), piece.span);
}
