// What `[[ ]]`, `[ ]`, `case` patterns and grep say about the values that they test.
#include "lint/languages/shell/shell.h"
#include "lint/model/list.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/output/filters.h"
#include "lint/syntax/pattern.h"

typedef struct {
  Shell *shell;
  const Node *word;
  const Node *end;
  bool double_brackets;
  unsigned depth;
  Outcome are_numbers; // of the operands that `[` compares as such
} Test;

// False if a part that is not known could change what the pattern means.
static bool add_pattern_parts(Shell *shell, Buffer *pattern, const Node *parts, bool quoted,
                              const Value **holes) {
  bool is_known = true;
  NODE_EACH (part, parts) {
    if (part->kind == NODE_STRING) {
      is_known = add_pattern_parts(shell, pattern, part->children, true, holes) && is_known;
      continue;
    }
    const Value *value = shell_expand_part(shell, part, QUOTING_DOUBLE);
    bool is_quoted = quoted || (part->kind == NODE_TEXT && part->quoting != QUOTING_NONE);
    // Trusted text that is not known stands for some fixed text.
    Str text = word_is_known(value->text) ? value->text.prefix : STR("fixed.text");
    for (size_t i = 0; i < text.len; i++) {
      if (is_quoted && !char_is_name(text.data[i]))
        buffer_add_char(pattern, '\\');
      buffer_add_char(pattern, text.data[i]);
    }
    if ((value->text.open || value->check) &&
        (!*holes || word_trust(value->text) > word_trust((*holes)->text)))
      *holes = value;
    is_known =
        is_known && (!value->text.open || (is_quoted && word_trust(value->text) <= TRUST_UNKNOWN));
  }
  return is_known;
}

bool shell_read_pattern(Shell *shell, const Node *word, Str *pattern, const Value **holes) {
  Buffer text = {.arena = shell->arena};
  bool is_known = add_pattern_parts(shell, &text, word->children, false, holes);
  *pattern = buffer_str(&text);
  return is_known;
}

// An expansion outside quotes is a pattern, and `*` matches anything.
static bool quotes_its_expansions(const Node *word) {
  NODE_EACH (part, word->children)
    if (part->kind != NODE_TEXT && part->kind != NODE_STRING)
      return false;
  return true;
}

static void note_facts(Shell *shell, Values *tested, Facts facts) {
  enum { MOST_TESTED = 8 };
  for (size_t i = 0; i < facts.count && tested->count < MOST_TESTED; i++) {
    size_t at = 0;
    while (at < tested->count && tested->items[at]->check != facts.items[i].check)
      at++;
    if (at < tested->count)
      continue;
    VEC_PUSH(shell->heap->scratch, *tested,
             heap_add(shell->heap, (Value){.check = facts.items[i].check}));
  }
}

void shell_note_tested(Shell *shell, Outcome outcome) {
  Activation *activation = shell->interp->activation;
  if (activation) {
    note_facts(shell, &activation->arguments, outcome.success);
    note_facts(shell, &activation->arguments, outcome.failure);
  }
}

static Outcome match_glob(Shell *shell, const Value *subject, Str glob) {
  Outcome certain = shell_option_matches(shell, subject, glob);
  if (!subject->check || certain.success.impossible || certain.failure.impossible)
    return certain;
  if (str_is_name(glob))
    return interp_is_among(
        shell->interp, subject,
        heap_text(shell->heap, word_literal(shell->arena, glob, subject->text.span)));
  PatternFacts facts =
      pattern_read_regex(pattern_glob_to_regex(shell->arena, glob),
                         (RegexStyle){.anchored_start = true, .anchored_end = true});
  return outcome_new(shell->heap, subject, facts.matched, facts.unmatched);
}

// The variable that the word takes a part of, if `sign` is its operator.
static const Node *operated(const Node *word, const char *sign) {
  const Node *part = shell_sole_part(word);
  return node_is(part, NODE_EXPANSION) && !part->flags && !part->subscript && part->operation &&
                 str_is(part->operation->text, sign)
             ? part
             : NULL;
}

// `${x:0:1}` is the first character of `x`.
static const Value *first_character_of(Shell *shell, const Node *word) {
  const Node *part = operated(word, ":");
  const Node *length = part ? part->operation->replacement : NULL;
  Str offset = length ? part->operation->children->text : STR("");
  return length && str_is(length->text, "1") && (!offset.len || str_is(offset, "0"))
             ? shell_scalar(shell, shell_variable(shell, part->text, shell_span(shell, part)),
                            shell_span(shell, part))
             : NULL;
}

static Outcome begins_with(Shell *shell, const Value *value, Str start) {
  str_consume(&start, "\\");
  if (!start.len || str_contains_any(start, "*?[(~\\"))
    return (Outcome){0};
  PatternFacts facts = pattern_read_literal(shell->arena, start, true);
  return outcome_new(shell->heap, value, facts.matched, facts.unmatched);
}

Outcome shell_match(Interp *interp, const Value *subject, const Node *pattern) {
  Str glob = {0};
  const Value *holes = NULL;
  Shell *shell = interp->state;
  Outcome outcome = shell_read_pattern(shell, pattern, &glob, &holes)
                        ? match_glob(shell, subject, glob)
                        : (Outcome){0};
  // `case " a b " in *" $x "*)` looks the value up in a list.
  if (word_trust(subject->text) <= TRUST_UNKNOWN && holes &&
      word_trust(holes->text) > TRUST_UNKNOWN && quotes_its_expansions(pattern))
    outcome = outcome_new(shell->heap, holes, 0, MAY_ANYTHING);
  if (shell_tells_of_checks(subject))
    outcome = shell_compare_status(subject, STR("="), pattern->text);
  outcome.failure.impossible |= str_is(pattern->text, "*");
  shell_note_tested(shell, outcome);
  return outcome;
}

// `"${x:0:1}" = -` and `"${x#-}" = "$x"` ask how a value begins. False for any other comparison.
static bool compare_start(Shell *shell, const Node *part, const Node *other, Outcome *outcome) {
  const Value *whole = first_character_of(shell, part);
  const Node *stripped = operated(part, "#");
  const Node *plain = shell_sole_part(other);
  if (whole && node_is(plain, NODE_TEXT) &&
      plain->text.len - str_starts_with(plain->text, "\\") == 1)
    *outcome = begins_with(shell, whole, plain->text);
  else if (stripped && node_is(plain, NODE_EXPANSION) && !plain->operation &&
           str_equals(plain->text, stripped->text) &&
           node_is(shell_sole_part(stripped->operation->children), NODE_TEXT))
    *outcome = outcome_not(begins_with(shell, shell_expand_one(shell, other),
                                       shell_fixed_text(stripped->operation->children)));
  else
    return false;
  return true;
}

// `"x$name" = xmain`, as scripts for old shells write it. False for any other comparison.
static bool compare_padded(Shell *shell, const Node *padded, const Node *other, Outcome *outcome) {
  const Node *string = padded->children;
  const Node *pad = node_is(string, NODE_STRING) && !string->next ? string->children : NULL;
  const Node *part = node_is(pad, NODE_TEXT) ? pad->next : NULL;
  if (!node_is(part, NODE_EXPANSION) || part->next || part->operation || part->subscript ||
      part->flags || str_in(part->text, "@ *") || !node_is(shell_sole_part(other), NODE_TEXT))
    return false;
  Word text = shell_expand_one(shell, other)->text;
  if (!word_is_known(text) || !str_is_name(text.prefix))
    return false;
  *outcome = outcome_new(shell->heap, shell_expand_part(shell, part, QUOTING_DOUBLE), MAY_BE_EMPTY,
                         MAY_ANYTHING);
  return true;
}

static Outcome match_regex(Shell *shell, const Value *subject, Str regex, Span span) {
  PatternFacts facts = pattern_read_regex(regex, (RegexStyle){0});
  const Value *group =
      heap_part(shell->heap, heap_confine(shell->heap, subject, facts.matched), span);
  enum { GROUPS_KEPT_APART = 5 };
  const Value *any = heap_confine(shell->heap, group, pattern_read_groups(regex, (RegexStyle){0}));
  Values groups = {0};
  for (unsigned i = 0; i < GROUPS_KEPT_APART; i++)
    VEC_PUSH(shell->heap->scratch, groups,
             heap_confine(shell->heap, any, pattern_read_group(regex, (RegexStyle){0}, i)));
  VEC_PUSH(shell->heap->scratch, groups, heap_many(shell->heap, any)->items.items[0]);
  shell_set(shell, STR("BASH_REMATCH"), heap_list(shell->heap, groups), span);
  return outcome_new(shell->heap, subject, facts.matched, facts.unmatched);
}

// `holes` is what stands on the right, if that is not a known `pattern`.
static Outcome compare_values(Test *test, const Value *subject, Str sign, const Node *right,
                              const Value *holes, const Str *pattern) {
  Shell *shell = test->shell;
  bool left_is_safe = word_trust(subject->text) <= TRUST_UNKNOWN;
  bool is_literal = !test->double_brackets || quotes_its_expansions(right);
  // `[[ " a b " == *" $x "* ]]` looks the value up in a list, if it is quoted.
  // A fixed text that has a check is this round's alternative of an untrusted value.
  if (left_is_safe && holes &&
      (word_trust(holes->text) > TRUST_UNKNOWN || (holes->check && !holes->text.open)))
    return is_literal ? outcome_new(shell->heap, holes, 0, MAY_ANYTHING) : (Outcome){0};
  bool is_copy = holes && holes->check && !str_is(sign, "=~") && is_literal &&
                 (!test->double_brackets || shell_sole_part(right));
  if (is_copy && word_trust(holes->text) > TRUST_UNKNOWN)
    return outcome_equal(shell->heap, subject, holes);
  if (!test->double_brackets && !subject->check && holes && word_is_known(holes->text) &&
      !str_contains_any(holes->text.prefix, "*?\\"))
    return shell_option_matches(shell, subject, holes->text.prefix);
  if (!test->double_brackets)
    return interp_is_among(shell->interp, subject, holes);
  if (str_is(sign, "=~"))
    return match_regex(shell, subject, pattern ? *pattern : STR("(?"), shell_span(shell, right));
  return pattern ? match_glob(shell, subject, *pattern) : (Outcome){0};
}

static Outcome compare_text(Test *test, const Node *left, Str sign, const Node *right) {
  Shell *shell = test->shell;
  Outcome start = {0};
  if (!str_is(sign, "=~") &&
      (compare_start(shell, left, right, &start) || compare_start(shell, right, left, &start) ||
       compare_padded(shell, left, right, &start)))
    return start;
  const Value *subject = shell_expand_one(shell, left);
  Str pattern = {0};
  const Value *holes = test->double_brackets ? NULL : shell_expand_one(shell, right);
  bool is_known = test->double_brackets && shell_read_pattern(shell, right, &pattern, &holes);
  // Further words make `[` fail, or add `-o` to it.
  bool may_split = !test->double_brackets && !quotes_its_expansions(left) &&
                   word_trust(subject->text) > TRUST_UNKNOWN &&
                   hole_threat(value_summary(shell->arena, subject->text), MAY_SPACE | MAY_NEWLINE);
  Outcome outcome =
      may_split ? (Outcome){0}
                : compare_values(test, subject, sign, right, holes, is_known ? &pattern : NULL);
  if (!shell->interp->endings || str_is(sign, "=~") || str_contains_any(pattern, "*?["))
    return outcome;
  Word other = holes ? holes->text : word_literal(shell->arena, pattern, subject->text.span);
  return outcome_together(shell->arena, outcome,
                          endings_outcome(shell->interp, fork_equality(subject->text, other)));
}

// `[[ ]]` evaluates it as arithmetic. On anything but an integer all of `[ ]` fails, whatever `!`
// or `-o` stands in it.
static void read_number(Test *test, const Node *word) {
  Shell *shell = test->shell;
  if (test->double_brackets)
    shell_arithmetic(shell, word->children);
  else
    test->are_numbers =
        outcome_and(shell->arena, test->are_numbers,
                    outcome_new(shell->heap, shell_expand_one(shell, word), 0, MAY_ANYTHING));
}

static const Node *peek(const Test *test, size_t ahead) {
  const Node *word = test->word;
  for (; ahead && word != test->end; ahead--)
    word = word->next;
  return word == test->end ? NULL : word;
}

static Str sign_at(const Test *test, size_t ahead) {
  const Node *word = peek(test, ahead);
  return word && test->double_brackets ? word->text : shell_fixed_text(word);
}

static bool is_at_comparison(const Test *test) {
  return peek(test, 2) &&
         str_in(sign_at(test, 1), "= == != =~ < > -eq -ne -lt -le -gt -ge -nt -ot -ef");
}

static bool take(Test *test, const char *spellings) {
  bool found = peek(test, 0) && str_in(sign_at(test, 0), spellings);
  test->word = found ? test->word->next : test->word;
  return found;
}

// What it says that the table has the key, if that is one variable. `${table[$key]+x}` asks that.
static Outcome has_key(Shell *shell, Str name, const Node *subscript, Span span) {
  const Value *table = subscript ? shell_variable_if_set(shell, name, span) : NULL;
  const Node *key = table && table->kind == VALUE_OBJECT ? shell_sole_part(subscript) : NULL;
  return node_is(key, NODE_EXPANSION) && !key->operation
             ? interp_contains(shell->interp, table, shell_expand_one(shell, subscript))
             : (Outcome){0};
}

// What it says that the word, which may be null, is not empty.
static Outcome is_filled(Shell *shell, const Node *word, const Value *value) {
  const Node *part = word ? shell_sole_part(word) : NULL;
  const Node *operation = node_is(part, NODE_EXPANSION) ? part->operation : NULL;
  Outcome outcome = outcome_new(shell->heap, value, MAY_ANYTHING & ~MAY_BE_EMPTY, MAY_BE_EMPTY);
  if (!node_is(part, NODE_EXPANSION) || part->flags ||
      (operation && !str_in(operation->text, "+ :+") &&
       !(str_in(operation->text, "- :-") && !shell_fixed_text(operation->children).len)))
    return outcome;
  return outcome_together(shell->arena, outcome,
                          has_key(shell, part->text, part->subscript, value->text.span));
}

// What it says of `x` that nothing is left of `${x##pattern}`, or of `${x//[set]}`.
static Outcome is_all_removed(Shell *shell, const Node *word) {
  const Node *part = operated(word, "##");
  part = part ? part : operated(word, "%%");
  bool repeats = !part;
  part = part ? part : operated(word, "//");
  const Node *pattern = part ? part->operation->children : NULL;
  Str glob = {0};
  const Value *holes = NULL;
  if (!pattern || str_in(part->text, "@ *") || str_contains_any(pattern->text, "$`(~") ||
      !shell_read_pattern(shell, pattern, &glob, &holes) || holes ||
      (repeats && !str_starts_with(glob, "[")))
    return (Outcome){0};
  Str regex = pattern_glob_to_regex(shell->arena, glob);
  PatternFacts facts = pattern_read_regex(
      repeats ? str_from(arena_format(shell->arena, "(%.*s)*", STR_ARG(regex))) : regex,
      (RegexStyle){.anchored_start = true, .anchored_end = true});
  Span span = shell_span(shell, part);
  return outcome_new(shell->heap,
                     shell_scalar(shell, shell_variable(shell, part->text, span), span),
                     facts.matched | MAY_BE_EMPTY, repeats ? MAY_ANYTHING : facts.unmatched);
}

static Outcome read_primary(Test *test) {
  Shell *shell = test->shell;
  const Node *first = test->word;
  Str sign = sign_at(test, 1);
  if (is_at_comparison(test)) {
    const Node *right = peek(test, 2);
    test->word = right->next;
    const Value *status = shell_status_in(shell, first);
    const Node *number = status ? right : first;
    status = status || !str_in(sign, "= == != -eq -ne") ? status : shell_status_in(shell, right);
    if (status && (str_is_digits(shell_fixed_text(number)) ||
                   (sign.data[0] != '-' && str_in(shell_fixed_text(number), "true false yes no"))))
      return shell_compare_status(status, sign, shell_fixed_text(number));
    if (str_in(sign, "-eq -ne -lt -le -gt -ge")) {
      read_number(test, first);
      read_number(test, right);
      return (Outcome){0};
    }
    Outcome outcome = compare_text(test, first, sign, right);
    return str_is(sign, "!=") ? outcome_not(outcome) : sign.data[0] == '=' ? outcome : (Outcome){0};
  }
  Str unary = sign_at(test, 0);
  bool has_operand = unary.len == 2 && unary.data[0] == '-' && peek(test, 1);
  const Node *operand = has_operand ? first->next : first;
  test->word = operand->next;
  const Value *value = shell_expand_one(shell, operand);
  if (has_operand && str_is(unary, "-v"))
    hidden_judge_name(shell, value->text, value->text.span);
  // The operand of `-v` is a variable's name, and its subscript is arithmetic.
  if (has_operand && str_is(unary, "-v") && !value->text.prefix.len)
    shell_arithmetic_value(shell, value->text, value->text.span);
  // `[ -n ]` is true.
  bool may_vanish = has_operand && !test->double_brackets && !quotes_its_expansions(operand);
  Outcome removed = test->double_brackets || quotes_its_expansions(operand)
                        ? is_all_removed(shell, operand)
                        : (Outcome){0};
  if (!has_operand || str_is(unary, "-n"))
    return outcome_together(shell->arena, is_filled(shell, may_vanish ? NULL : operand, value),
                            outcome_not(removed));
  if (str_in(unary, "-e -f -d -r -s -w -x -L -h"))
    return outcome_exists(shell->heap, value);
  return str_is(unary, "-z")
             ? outcome_together(shell->arena, outcome_not(is_filled(shell, operand, value)),
                                removed)
             : (Outcome){0};
}

static Outcome read_joined(Test *test, bool is_or);

static Outcome read_not(Test *test) {
  bool negates = false;
  while (!is_at_comparison(test) && take(test, "!"))
    negates = !negates;
  Outcome outcome = {0};
  if (test->depth < LIMIT_NESTING && !is_at_comparison(test) && take(test, "(")) {
    test->depth++;
    outcome = read_joined(test, true);
    test->depth--;
    take(test, ")");
  } else if (peek(test, 0)) {
    outcome = read_primary(test);
  }
  return negates ? outcome_not(outcome) : outcome;
}

// Reads operands joined by `and`; `or` is the same with every outcome negated.
static Outcome read_joined(Test *test, bool is_or) {
  Heap *heap = test->shell->heap;
  Outcome all = is_or ? outcome_not(read_joined(test, false)) : read_not(test);
  while (take(test, is_or ? "|| -o" : "&& -a")) {
    // In `[[ ]]` a later operand is only evaluated after the earlier ones, which may be its check.
    Join join;
    join_begin(heap, &join);
    join_arrive(heap, &join);
    checks_assume(heap, test->double_brackets ? all.success : (Facts){0});
    Outcome next = is_or ? outcome_not(read_joined(test, false)) : read_not(test);
    join_arrive(heap, &join);
    join_end(heap, &join);
    all = outcome_and(heap->arena, all, next);
  }
  return is_or ? outcome_not(all) : all;
}

Outcome shell_test(Shell *shell, const Node *words, const Node *end, bool double_brackets) {
  Test test = {shell, words, end, double_brackets, .depth = 0};
  Picks *picks = shell->interp->picks;
  shell->interp->picks = NULL;
  for (const Node *word = words; !double_brackets && word != end; word = word->next)
    hidden_judge_test_word(shell, word);
  Outcome outcome = read_joined(&test, true);
  if (test.are_numbers.success.count)
    outcome = outcome_and(shell->arena, outcome, test.are_numbers);
  for (; peek(&test, 0); test.word = test.word->next) {
    Word text = shell_expand_one(shell, test.word)->text;
    // The word before it may have been `-v`, by way of a variable.
    hidden_judge_name(shell, text, text.span);
    outcome = (Outcome){0};
  }
  shell->interp->picks = picks;
  return outcome;
}

// Only the script's own functions have names that begin so.
Outcome shell_names_function(Shell *shell, const Node *words) {
  const Node *name = words && str_in(words->text, "-F -f") ? words->next : NULL;
  Str pattern = {0};
  const Value *holes = NULL;
  const Node *parts =
      name && !name->next && node_is(name->children, NODE_STRING) && !name->children->next
          ? name->children->children
          : NULL;
  if (!node_is(parts, NODE_TEXT) || !node_is(parts->next, NODE_EXPANSION) || parts->next->next)
    return (Outcome){0};
  shell_read_pattern(shell, name, &pattern, &holes);
  return outcome_new(shell->heap, holes, 0, MAY_ANYTHING);
}

static bool is_authors_file(const Command *command, Word path) {
  Word contents = {0};
  return word_trust(path) <= TRUST_UNKNOWN && !word_names_standard_input(path) &&
         !(command_read_file(command, path, &contents) && word_trust(contents) > TRUST_UNKNOWN);
}

// grep takes each line of a pattern for a pattern, and succeeds if any one line matches.
static bool is_one_line(Arena *arena, Word text) {
  return !hole_threat(value_summary(arena, text), MAY_NEWLINE);
}

// The value that `grep -qxF -- "$x" list` or `echo "a b" | grep -qwF "$x"` looks up, or null.
static const Value *looked_up(Arena *arena, const Walk *grep, Values words) {
  const Command *command = grep->command;
  const Word *pattern = filter_grep_only_pattern(grep);
  if (!pattern || !walk_option(grep, "-F") || !invocation_option(arena, grep, "-x -w") ||
      invocation_option(arena, grep, "-v -f -L") || value_fields(arena, *pattern).repeats ||
      !is_one_line(arena, *pattern))
    return NULL;
  Words files = list_skip(grep->operands, pattern == grep->operands.items);
  VEC_EACH (const Word, file, files)
    if (!is_authors_file(command, *file))
      return NULL;
  if (!files.count &&
      (!command->input || command->inherits_input || word_trust(*command->input) > TRUST_UNKNOWN))
    return NULL;
  VEC_EACH (const Value *, word, words)
    if ((*word)->text.pieces == pattern->pieces)
      return *word;
  return NULL;
}

// `grep -qxFf list`
static bool selects_listed_lines(const Walk *grep) {
  const Word *list = walk_option_value(grep, "-f");
  VEC_EACH (const OptionUse, use, grep->options)
    if (!str_in(use->name, "-q -x -F -f -s") || (use->values.count && use->values.items != list))
      return false;
  return list && is_authors_file(grep->command, *list) && walk_option(grep, "-x") &&
         walk_option(grep, "-F");
}

Outcome shell_grep(Shell *shell, const Walk *grep, Values words) {
  const Command *command = grep->command;
  const Value *sought = looked_up(shell->arena, grep, words);
  if (sought && sought->check)
    return outcome_new(shell->heap, sought, 0, MAY_ANYTHING);
  // With a file to search, its input is not read.
  if (!command->input || command->inherits_input ||
      grep->operands.count > !invocation_option(shell->arena, grep, "-e -f"))
    return (Outcome){0};
  PatternFacts facts = filter_grep_facts(grep);
  facts.matched = !is_one_line(shell->arena, *command->input) ? MAY_ANYTHING
                  : selects_listed_lines(grep)                ? 0
                                                              : facts.matched;
  return outcome_new(shell->heap, shell->fed, facts.matched, facts.unmatched | MAY_NEWLINE);
}
