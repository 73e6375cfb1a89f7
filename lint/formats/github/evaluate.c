// What an expression can yield. Text that only decides, in a comparison or a condition, never
// reaches the result.
#include "lint/formats/github/reader.h"
#include "lint/model/github_fields.h"
#include "lint/model/value.h"

// Longer results are cut down, so that nested calls cannot double them forever.
enum { LONGEST_RESULT = 16, LONGEST_TEXT = 1024 };

typedef struct {
  const Scope *scope;
  Arena *arena;
  Span span;
} Evaluation;

static const Data *evaluate(const Evaluation *at, const Expression *expression);

static const Data *operand(const Evaluation *at, const Expression *expression, size_t index) {
  return index < expression->operands.count ? evaluate(at, expression->operands.items[index])
                                            : data_nothing();
}

static Word text_of(const Evaluation *at, const Data *data) {
  return data_text(at->arena, data, at->span);
}

static const Data *from_hole(const Evaluation *at, const Hole *hole) {
  return data_from_word(at->arena, word_from_hole(at->arena, hole, at->span));
}

static Word kept_short(const Evaluation *at, Word word) {
  size_t bytes = 0;
  for (size_t i = 0; i < word.count; i++)
    bytes += word.pieces[i].text.len;
  if (word.count <= LONGEST_RESULT && bytes <= LONGEST_TEXT)
    return word;
  return word_from_hole(at->arena, value_summary(at->arena, word), at->span);
}

static const Data *indexed(const Evaluation *at, const Data *data, const Expression *index) {
  if (index->kind == EXPRESSION_STRING)
    return data_member(at->arena, data, index->text, at->span);
  if (index->kind == EXPRESSION_STAR)
    return data_list(at->arena, data_item(at->arena, data, at->span), at->span);
  DataList keys = data_choices(at->arena, evaluate(at, index));
  DataList members = {0};
  VEC_EACH (const Data *, key, keys) {
    Word name = text_of(at, *key);
    if (!word_is_known(name) || str_is_digits(name.prefix))
      return data_item(at->arena, data, at->span);
    VEC_PUSH(at->arena, members, data_member(at->arena, data, name.prefix, at->span));
  }
  return data_any_of(at->arena, members, at->span);
}

static const Data *member_access(const Evaluation *at, const Expression *expression) {
  if (github_guard_fixes(at->scope, expression))
    return data_trusted();
  const Data *data = operand(at, expression, 0);
  bool is_filtered = false;
  for (size_t i = 1; i < expression->operands.count; i++) {
    const Expression *index = expression->operands.items[i];
    // A second filter applies to each item of the first one's result.
    if (is_filtered && index->kind == EXPRESSION_STAR)
      data = data_item(at->arena, data, at->span);
    is_filtered = is_filtered || index->kind == EXPRESSION_STAR;
    data = indexed(at, data, index);
  }
  if (data->kind == DATA_FIELD && github_guard_owns_branch(at->scope, data->name))
    data = from_hole(at,
                     github_own_branch(at->arena, str_terminated(at->arena, data->name), at->span));
  return github_checked(at->scope, expression, data, at->span);
}

// `a && b` gives `a` only when that is false, zero or empty.
static const Data *conjunction(const Evaluation *at, const Expression *expression) {
  if (github_is_certainly(at->scope, expression, false))
    return data_nothing();
  return data_either(at->arena, data_nothing(),
                     operand(at, expression, expression->operands.count - 1), at->span);
}

// `a || b` gives `a` only when that is something.
static const Data *disjunction(const Evaluation *at, const Expression *expression) {
  DataList choices = {0};
  size_t last = expression->operands.count - 1;
  for (size_t i = 0; i < last; i++) {
    const Data *choice = data_present(at->arena, operand(at, expression, i), at->span);
    if (choice->kind != DATA_NOTHING)
      VEC_PUSH(at->arena, choices, choice);
    if (github_is_certainly(at->scope, expression->operands.items[i], true))
      return data_any_of(at->arena, choices, at->span);
  }
  VEC_PUSH(at->arena, choices, operand(at, expression, last));
  return data_any_of(at->arena, choices, at->span);
}

// case(condition, value, condition, value, ..., default)
static const Data *call_case(const Evaluation *at, const Expression *call) {
  DataList choices = {0};
  for (size_t i = 0; i < call->operands.count; i += 2) {
    bool is_default = i + 1 == call->operands.count;
    if (is_default || !github_is_certainly(at->scope, call->operands.items[i], false))
      VEC_PUSH(at->arena, choices, operand(at, call, is_default ? i : i + 1));
    if (github_is_certainly(at->scope, call->operands.items[i], true))
      break;
  }
  return data_any_of(at->arena, choices, at->span);
}

static const Hole *all_operands(const Evaluation *at, const Expression *call) {
  const Hole *hole = hole_opaque();
  for (size_t i = 0; i < call->operands.count; i++)
    hole = hole_join(at->arena, hole, data_summary(at->arena, operand(at, call, i), at->span));
  return hole;
}

// Adds the start of `format` to the text, and returns the rest.
static Str format_next(const Evaluation *at, WordBuilder *text, Str format, Words arguments) {
  size_t length = 1;
  while (length < format.len && (format.data[0] == '{' ? char_is_digit(format.data[length])
                                                       : !char_in(format.data[length], "{}")))
    length++;
  uint64_t index = 0;
  if (str_starts_with(format, "{{") || str_starts_with(format, "}}")) {
    word_add_literal(text, str_slice(format, 0, 1), at->span);
    return str_skip(format, 2);
  }
  // GitHub accepts an empty list of specifiers: `{0:}`.
  size_t close = length + (str_at(format, length) == ':');
  if (format.data[0] == '{' && str_at(format, close) == '}' &&
      str_to_number(str_slice(format, 1, length), UINT32_MAX, &index) && index < arguments.count) {
    word_add_word(text, arguments.items[index]);
    return str_skip(format, close + 1);
  }
  word_add_literal(text, str_slice(format, 0, length), at->span);
  return str_skip(format, length);
}

static const Data *call_format(const Evaluation *at, const Expression *call) {
  Word format = text_of(at, operand(at, call, 0));
  Words arguments = {0};
  const Hole *any = value_summary(at->arena, format);
  for (size_t i = 1; i < call->operands.count; i++) {
    VEC_PUSH(at->arena, arguments, kept_short(at, text_of(at, operand(at, call, i))));
    any = hole_join(at->arena, any, value_summary(at->arena, VEC_LAST(arguments)));
  }
  if (!word_is_known(format))
    return from_hole(at, any);
  WordBuilder text = {.arena = at->arena};
  for (Str rest = format.prefix; rest.len;)
    rest = format_next(at, &text, rest, arguments);
  return data_from_word(at->arena, kept_short(at, word_finish(&text, at->span)));
}

static const Data *call_join(const Evaluation *at, const Expression *call) {
  const Data *list = operand(at, call, 0);
  if (list->kind == DATA_TEXT)
    return list;
  Word separator = text_of(at, operand(at, call, 1));
  const Hole *items = data_summary(at->arena, list, at->span);
  unsigned spacing = dangers_of_text(separator.prefix) & (MAY_SPACE | MAY_NEWLINE);
  return from_hole(at, hole_join(at->arena, hole_widen(at->arena, items, spacing),
                                 value_summary(at->arena, separator)));
}

static const Data *call_from_json(const Evaluation *at, const Expression *call) {
  DataList texts = data_choices(at->arena, operand(at, call, 0));
  DataList parsed = {0};
  VEC_EACH (const Data *, text, texts)
    // What cannot be seen keeps its name, and its members get theirs.
    VEC_PUSH(at->arena, parsed,
             ((*text)->kind == DATA_NAMED && !(*text)->marks) ||
                     fork_flag_truth((*text)->text) != TRUTH_EITHER
                 ? *text
                 : data_from_json(at->arena, text_of(at, *text), at->span));
  return data_any_of(at->arena, parsed, at->span);
}

static const Hole *unknown(const Evaluation *at, const char *why) {
  return hole_new(at->arena, TRUST_UNKNOWN, MAY_ANYTHING,
                  str_excerpt(at->arena, span_text(at->span)), at->span, why);
}

static const Data *call(const Evaluation *at, const Expression *expression) {
  Str function = str_lower(at->arena, expression->text);
  if (str_in(function, "contains startswith endswith hashfiles success failure always cancelled"))
    return data_trusted();
  if (str_is(function, "format"))
    return call_format(at, expression);
  if (str_is(function, "join"))
    return call_join(at, expression);
  if (str_is(function, "case"))
    return call_case(at, expression);
  if (str_is(function, "fromjson"))
    return call_from_json(at, expression);
  if (str_is(function, "tojson"))
    return data_from_word(at->arena, data_to_json(at->arena, operand(at, expression, 0), at->span));
  const Hole *result = unknown(at, "calls a function that execvet does not know");
  return data_opaque(at->arena, hole_join(at->arena, result, all_operands(at, expression)));
}

static const Data *evaluate(const Evaluation *at, const Expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_NULL:
    return data_nothing();
  case EXPRESSION_CONSTANT:
  case EXPRESSION_STRING:
    return data_from_word(at->arena, word_literal(at->arena, expression->text, at->span));
  case EXPRESSION_CONTEXT:
    return github_context(at->scope, expression->text, at->span);
  case EXPRESSION_CALL:
    return call(at, expression);
  case EXPRESSION_ACCESS:
    return member_access(at, expression);
  case EXPRESSION_AND:
    return conjunction(at, expression);
  case EXPRESSION_OR:
    return disjunction(at, expression);
  default:
    return data_trusted();
  }
}

static bool is_test(const Expression *expression) {
  bool joins = expression->kind == EXPRESSION_AND || expression->kind == EXPRESSION_OR;
  for (size_t i = 0; joins && i < expression->operands.count; i++)
    if (!is_test(expression->operands.items[i]))
      return false;
  return joins || expression->kind == EXPRESSION_NOT || expression->kind == EXPRESSION_EQUALS ||
         expression->kind == EXPRESSION_DIFFERS || expression->kind == EXPRESSION_COMPARISON;
}

const Data *github_evaluate(const Scope *scope, const Expression *expression, Span span) {
  Evaluation at = {scope, scope->reader->arena, span};
  if (!expression)
    return data_opaque(at.arena, unknown(&at, "is malformed"));
  const Data *value = evaluate(&at, expression);
  // A field of one event is empty under another.
  bool is_flag = value->kind == DATA_FIELD && str_starts_with(value->name, "github.") &&
                 github_field_marks(value->name) & MARK_TRUE_FOR_FORK;
  Truth truth =
      is_flag || is_test(expression) ? github_truth_for_fork(scope, expression) : TRUTH_EITHER;
  return is_flag || truth != TRUTH_EITHER ? from_hole(&at, fork_flag(truth)) : value;
}
