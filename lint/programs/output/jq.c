// Parses a filter and works out its result in the same pass: each function takes the input of the
// construct that it reads, and returns that construct's result.
#include "lint/programs/output/jq.h"

#include "catalog/tables/jq_functions.h"
#include "lint/model/github_fields.h"
#include "lint/model/limits.h"
#include "lint/model/value.h"
#include "lint/programs/output/filters.h"
#include "lint/syntax/pattern.h"

typedef struct {
  Arena *arena;
  Str rest;
  Data *variables;
  Span span;
  unsigned depth;
  bool many;
  size_t iterations;
  DataList results;  // of the latest filter, if it is `a, b, c`: all but the last, in order
  const Data *tuple; // the list that has just been written as `[a, b, c]`
  DataList its_items;
  const Data *test, *tested,
      *passed; // the latest `test`: its result, its input, and that if it matches
  bool lost;   // the filter has something that is not followed
} Jq;

static const Data *pipeline(Jq *jq, const Data *input, bool with_commas);
static const Data *postfix(Jq *jq, const Data *input);

static char peek(Jq *jq) {
  for (bool comment = false; jq->rest.len; jq->rest = str_skip(jq->rest, 1)) {
    char c = jq->rest.data[0];
    comment = c == '#' || (comment && c != '\n');
    if (!comment && !char_is_space(c))
      return c;
  }
  return 0;
}

static bool take(Jq *jq, const char *token) {
  if (peek(jq) != token[0] ||
      (char_is_name(token[0]) && char_is_name(str_at(jq->rest, strlen(token)))))
    return false;
  return str_consume(&jq->rest, token);
}

static const Data *lose(Jq *jq) {
  jq->lost = true;
  jq->rest = STR("");
  return data_nothing();
}

static void expect(Jq *jq, const char *token) {
  if (!take(jq, token))
    lose(jq);
}

static Str name(Jq *jq) {
  size_t length = char_in(str_at(jq->rest, 0), "@$") ? 1 : 0;
  length += str_name_at(jq->rest, length).len;
  Str found = str_slice(jq->rest, 0, length);
  jq->rest = str_skip(jq->rest, length);
  return found;
}

static const Data *enclosed(Jq *jq, const Data *input, const char *end) {
  const Data *inner = pipeline(jq, input, true);
  expect(jq, end);
  return inner;
}

static const Data *either(Jq *jq, const Data *a, const Data *b) {
  return data_either(jq->arena, a, b, jq->span);
}

static const Data *text_with(Jq *jq, const Hole *hole) {
  return data_from_word(jq->arena, word_from_hole(jq->arena, hole, jq->span));
}

static const Hole *part_of(Jq *jq, const Data *data) {
  return hole_part(jq->arena, data_summary(jq->arena, data, jq->span));
}

static Word as_text(Jq *jq, const Data *data) {
  return data_is_compound(jq->arena, data) ? data_to_json(jq->arena, data, jq->span)
                                           : data_text(jq->arena, data, jq->span);
}

static const Data *finish_text(Jq *jq, WordBuilder *text) {
  Word word = word_finish(text, jq->span);
  return data_from_word(jq->arena,
                        value_store(jq->arena, word, jq->span, "put together by jq", STR("")));
}

static const Data *apply_function(Jq *jq, JqFunctionsGives gives, const Data *input,
                                  const Data *argument);

// After the opening quote. `format` is what a name such as `@sh` before it does to each value.
static const Data *formatted(Jq *jq, const Data *input, JqFunctionsGives format) {
  WordBuilder text = {.arena = jq->arena};
  while (jq->rest.len && !str_consume(&jq->rest, "\"")) {
    if (str_consume(&jq->rest, "\\(")) {
      const Data *part = apply_function(jq, format, enclosed(jq, input, ")"), NULL);
      Word filled = as_text(jq, part);
      // `.a // ""`
      if (part->kind == DATA_EITHER && filled.open && word_trust(filled) == TRUST_TRUSTED)
        filled = word_from_hole(
            jq->arena, hole_widen(jq->arena, value_summary(jq->arena, filled), MAY_BE_EMPTY),
            jq->span);
      word_add_word(&text, filled);
    } else if (str_consume(&jq->rest, "\\n")) {
      word_add_literal(&text, STR("\n"), jq->span);
    } else if (str_consume(&jq->rest, "\\t")) {
      word_add_literal(&text, STR("\t"), jq->span);
    } else {
      str_consume(&jq->rest, "\\");
      size_t length = 1;
      while (length < jq->rest.len && !char_in(jq->rest.data[length], "\\\""))
        length++;
      word_add_literal(&text, str_slice(jq->rest, 0, length), jq->span);
      jq->rest = str_skip(jq->rest, length);
    }
  }
  return finish_text(jq, &text);
}

static const Data *string(Jq *jq, const Data *input) {
  return formatted(jq, input, JQ_FUNCTIONS_GIVES_SAME);
}

static const Data *member_by(Jq *jq, const Data *data, const Data *key) {
  if (key->kind == DATA_TEXT && word_is_known(key->text))
    return data_member(jq->arena, data, key->text.prefix, jq->span);
  return data_item(jq->arena, data, jq->span);
}

// After the opening brace.
static const Data *object(Jq *jq, const Data *input) {
  Data *record = data_record(jq->arena, NULL);
  while (!jq->lost && !take(jq, "}")) {
    Str key = take(jq, "\"") ? as_text(jq, string(jq, input)).prefix : name(jq);
    if (!key.len)
      return lose(jq);
    const Data *holder = str_consume(&key, "$") ? jq->variables : input;
    data_put(jq->arena, record, key,
             take(jq, ":") ? pipeline(jq, input, false)
                           : data_member(jq->arena, holder, key, jq->span),
             jq->span);
    take(jq, ",");
  }
  return record;
}

// After `if`.
static const Data *conditional(Jq *jq, const Data *input) {
  const Data *result = data_nothing();
  do {
    enclosed(jq, input, "then");
    result = either(jq, result, pipeline(jq, input, true));
  } while (take(jq, "elif"));
  result = either(jq, result, take(jq, "else") ? pipeline(jq, input, true) : input);
  expect(jq, "end");
  return result;
}

// Null is printed as nothing, and `read` takes two tabs in a row for one.
static bool is_never_null(const Data *data) {
  return data->kind == DATA_FIELD ? github_field_is_never_null(data->name)
                                  : data->kind != DATA_NOTHING && data->kind != DATA_EITHER;
}

// `all` sums up the items of `list`, which stand in a row with `separator` between them.
static const Data *in_a_row(Jq *jq, const Data *list, Word separator, const Hole *all) {
  WordBuilder row = {.arena = jq->arena};
  for (size_t i = 0; list == jq->tuple && !separator.open && i < jq->its_items.count; i++) {
    const Hole *item = data_summary(jq->arena, jq->its_items.items[i], jq->span);
    if (item->trust != TRUST_TRUSTED)
      break;
    word_add_hole(&row,
                  is_never_null(jq->its_items.items[i]) ? item
                                                        : hole_widen(jq->arena, item, MAY_BE_EMPTY),
                  jq->span);
    word_add_word(&row, separator);
  }
  word_add_hole(&row, all, jq->span);
  return data_from_word(jq->arena, word_finish(&row, jq->span));
}

static const Data *joined(Jq *jq, const Data *list, const Data *separator) {
  Word between = as_text(jq, separator);
  const Hole *items = data_summary(jq->arena, list, jq->span);
  unsigned added = word_is_known(between) ? dangers_of_text(between.prefix) : MAY_ANYTHING;
  return in_a_row(jq, list, between,
                  hole_widen(jq->arena, items, added & (MAY_SPACE | MAY_NEWLINE)));
}

// Lists that are added keep the shape of their items. Strings run together.
static const Data *summed(Jq *jq, const Data *list) {
  const Data *item = data_item(jq->arena, list, jq->span);
  bool keeps_shape =
      item->kind == DATA_LIST || (item->kind == DATA_FIELD && github_field_is_object(item->name));
  return keeps_shape ? item : data_opaque(jq->arena, part_of(jq, item));
}

static const Data *apply_function(Jq *jq, JqFunctionsGives gives, const Data *input,
                                  const Data *argument) {
  Arena *arena = jq->arena;
  switch (gives) {
  case JQ_FUNCTIONS_GIVES_SAME:
    return input;
  case JQ_FUNCTIONS_GIVES_TRUSTED:
    return data_trusted();
  case JQ_FUNCTIONS_GIVES_ITEM:
    return data_item(arena, input, jq->span);
  case JQ_FUNCTIONS_GIVES_SUM:
    return summed(jq, input);
  case JQ_FUNCTIONS_GIVES_ARGUMENT:
    return argument;
  case JQ_FUNCTIONS_GIVES_EACH:
    return data_list(arena, argument, jq->span);
  case JQ_FUNCTIONS_GIVES_RECASED:
    return text_with(jq, value_summary(arena, as_text(jq, input)));
  case JQ_FUNCTIONS_GIVES_JOINED:
    return joined(jq, input, argument);
  case JQ_FUNCTIONS_GIVES_JSON:
    return data_from_word(arena, data_to_json(arena, input, jq->span));
  case JQ_FUNCTIONS_GIVES_PARSED:
    return data_from_json(arena, as_text(jq, input), jq->span);
  case JQ_FUNCTIONS_GIVES_ENCODED:
    return text_with(jq, hole_confine(arena,
                                      data_is_compound(arena, input)
                                          ? data_to_json(arena, input, jq->span).pieces->hole
                                          : part_of(jq, input),
                                      MAY_LETTERS | MAY_DASH));
  case JQ_FUNCTIONS_GIVES_QUOTED:
    return text_with(jq, hole_mark(arena,
                                   input->kind == DATA_OPAQUE && !input->hole->structure
                                       ? input->hole
                                       : part_of(jq, input),
                                   MARK_SHELL_QUOTED, 0));
  case JQ_FUNCTIONS_GIVES_ROW:
    return in_a_row(jq, input, word_literal(arena, STR("\t"), jq->span),
                    hole_confine(arena, part_of(jq, input), MAY_ONE_LINE));
  default:
    return data_nothing();
  }
}

// The first argument is the pattern. Flags would change what it means, so a call that has them
// gives null.
static const Data *apply_pattern(Jq *jq, Str function, const Data *input, DataList arguments) {
  Arena *arena = jq->arena;
  bool replaces = str_is(function, "gsub");
  if (!(replaces || str_in(function, "test scan capture")) || arguments.count != 1U + replaces ||
      arguments.items[0]->kind != DATA_TEXT || arguments.items[0]->text.open ||
      data_is_compound(arena, input))
    return NULL;
  Str regex = arguments.items[0]->text.prefix;
  RegexStyle style = {.perl_syntax = true};
  Word text = as_text(jq, input);
  PatternFacts facts = pattern_read_regex(regex, style);
  if (replaces)
    return data_from_word(arena, filter_replace(arena, text, facts.deleted,
                                                as_text(jq, arguments.items[1]), jq->span));
  if (!str_is(function, "test")) {
    jq->many = jq->many || str_is(function, "scan");
    return data_opaque(arena,
                       hole_confine(arena, part_of(jq, input), pattern_read_groups(regex, style)));
  }
  jq->tested = input;
  jq->passed = data_from_word(arena, value_confine(arena, text, facts.matched));
  return jq->test = text_with(jq, hole_opaque());
}

static const Data *call(Jq *jq, const Data *input) {
  Str function = name(jq);
  const JqFunctionsRow *row = catalog_jq_functions_find(function);
  if (row && str_in(function, "@sh @uri @base64") && take(jq, "\""))
    return formatted(jq, input, row->gives);
  if (!function.len || str_in(function, "def foreach label import include input inputs") ||
      peek(jq) == '"')
    return lose(jq);
  bool on_items = row && row->gives == JQ_FUNCTIONS_GIVES_EACH;
  const Data *subject = on_items ? data_item(jq->arena, input, jq->span) : input;
  const Data *last = NULL;
  const Data *all = input;
  DataList arguments = {0};
  bool was_many = jq->many;
  if (take(jq, "(")) {
    do {
      last = pipeline(jq, subject, true);
      all = either(jq, all, last);
      VEC_PUSH(jq->arena, arguments, last);
    } while (take(jq, ";"));
    expect(jq, ")");
  }
  jq->iterations += str_in(function, "empty select values");
  // It may give the same list, in another order.
  if (!row || (row->gives != JQ_FUNCTIONS_GIVES_ROW && row->gives != JQ_FUNCTIONS_GIVES_JOINED))
    jq->tuple = NULL;
  if (str_is(function, "select") && last && last == jq->test && input == jq->tested) {
    jq->many = was_many;
    return jq->passed;
  }
  const Data *matched = apply_pattern(jq, function, input, arguments);
  if (matched)
    return matched;
  // `sub(","; "\n")`
  bool adds_lines = last && last->kind == DATA_TEXT && str_contains(last->text.prefix, "\n") &&
                    str_in(function, "sub gsub");
  if (!row)
    return data_opaque(jq->arena,
                       hole_widen(jq->arena, part_of(jq, all), adds_lines ? MAY_NEWLINE : 0));
  jq->many = was_many || row->gives == JQ_FUNCTIONS_GIVES_ARGUMENT;
  if (last && str_in(function, "first last"))
    return last;
  return apply_function(jq, row->gives, input, last ? last : data_nothing());
}

static const Data *variable(Jq *jq, Str called) {
  const Data *value = data_get(jq->variables, called);
  return value ? value : lose(jq);
}

// Scopes are not kept apart, so a name that is bound twice may be either.
static void bind(Jq *jq, const Data *data) {
  if (peek(jq) != '$') {
    lose(jq);
    return;
  }
  Str called = str_skip(name(jq), 1);
  const Data *earlier = data_get(jq->variables, called);
  data_put(jq->arena, jq->variables, called, earlier ? either(jq, earlier, data) : data, jq->span);
}

// After `reduce`. Only one that stays trusted, such as a sum, is followed.
static const Data *reduction(Jq *jq, const Data *input) {
  if (jq->depth == LIMIT_NESTING)
    return lose(jq);
  bool was_many = jq->many;
  jq->depth++;
  const Data *items = postfix(jq, input);
  jq->depth--;
  expect(jq, "as");
  bind(jq, items);
  expect(jq, "(");
  const Data *start = enclosed(jq, input, ";");
  const Data *result = either(jq, start, enclosed(jq, start, ")"));
  jq->many = was_many;
  const Hole *hole = part_of(jq, result);
  return hole->trust == TRUST_TRUSTED ? data_opaque(jq->arena, hole) : lose(jq);
}

static const Data *term(Jq *jq, const Data *input) {
  char c = peek(jq);
  if (c == '.' && str_at(jq->rest, 1) == '.')
    return lose(jq);
  if (c == '.')
    return input;
  if (c == '$')
    return variable(jq, str_skip(name(jq), 1));
  if (take(jq, "env"))
    return variable(jq, STR("ENV"));
  if (char_is_digit(c) || c == '-') {
    do
      jq->rest = str_skip(jq->rest, 1);
    while (char_is_digit(str_at(jq->rest, 0)) || str_at(jq->rest, 0) == '.');
    return data_trusted();
  }
  if (take(jq, "\""))
    return string(jq, input);
  if (take(jq, "("))
    return enclosed(jq, input, ")");
  if (take(jq, "{"))
    return object(jq, input);
  if (take(jq, "if"))
    return conditional(jq, input);
  if (take(jq, "reduce"))
    return reduction(jq, input);
  if (!take(jq, "["))
    return call(jq, input);
  bool was_many = jq->many;
  const Data *item = take(jq, "]") ? data_nothing() : enclosed(jq, input, "]");
  jq->many = was_many;
  jq->its_items = item == data_nothing() ? (DataList){0} : jq->results;
  return jq->tuple = data_list(jq->arena, item, jq->span);
}

// After the opening bracket of `data[...]`.
static const Data *subscript(Jq *jq, const Data *data, const Data *input) {
  if (take(jq, "]")) {
    jq->many = true;
    jq->iterations++;
    return data_item(jq->arena, data, jq->span);
  }
  jq->tuple = NULL;
  const Data *key = peek(jq) == ':' ? data_trusted() : pipeline(jq, input, true);
  bool is_slice = take(jq, ":");
  if (is_slice && peek(jq) != ']')
    pipeline(jq, input, true);
  expect(jq, "]");
  if (!is_slice)
    return member_by(jq, data, key);
  return data->kind == DATA_TEXT ? text_with(jq, part_of(jq, data)) : data;
}

static const Data *postfix(Jq *jq, const Data *input) {
  bool tried = take(jq, "try");
  const Data *data = term(jq, input);
  for (;;) {
    if (take(jq, "[")) {
      data = subscript(jq, data, input);
    } else if (take(jq, ".\"")) {
      data = member_by(jq, data, string(jq, input));
    } else if (take(jq, ".")) {
      Str member = name(jq);
      data = member.len ? data_member(jq->arena, data, member, jq->span) : data;
    } else if (!take(jq, "?")) {
      break;
    }
  }
  return tried && take(jq, "catch") ? either(jq, data, term(jq, input)) : data;
}

static const Data *added(Jq *jq, const Data *left, const Data *right) {
  if (data_is_compound(jq->arena, left) || data_is_compound(jq->arena, right))
    return either(jq, left, right);
  WordBuilder text = {.arena = jq->arena};
  word_add_word(&text, as_text(jq, left));
  word_add_word(&text, as_text(jq, right));
  return finish_text(jq, &text);
}

static const Data *arithmetic(Jq *jq, const Data *input) {
  const Data *data = postfix(jq, input);
  for (char sign; char_in(sign = peek(jq), "+-*/%") && !str_starts_with(jq->rest, "//");) {
    jq->rest = str_skip(jq->rest, 1);
    const Data *right = postfix(jq, input);
    data = sign == '+'   ? added(jq, data, right)
           : sign == '-' ? data
                         : data_opaque(jq->arena, part_of(jq, either(jq, data, right)));
  }
  return data;
}

static bool take_comparison(Jq *jq) {
  static const char *const operators[] = {"==", "!=", "<=", ">=", "<", ">", "and", "or"};
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (take(jq, operators[i]))
      return true;
  return false;
}

static const Data *comparison(Jq *jq, const Data *input) {
  const Data *data = arithmetic(jq, input);
  for (; take_comparison(jq); data = data_trusted())
    arithmetic(jq, input);
  return data;
}

static const Data *alternatives(Jq *jq, const Data *input, bool with_commas) {
  size_t iterations = jq->iterations;
  const Data *data = comparison(jq, input);
  const Data *last = data;
  DataList results = {0};
  for (;;) {
    bool is_next = with_commas && take(jq, ",");
    if (!is_next && !take(jq, "//"))
      break;
    // An iteration gives any number of results, so the places of those after it are not known.
    if (is_next && iterations == jq->iterations)
      VEC_PUSH(jq->arena, results, last);
    jq->many = jq->many || is_next;
    const Data *next = comparison(jq, input);
    last = is_next ? next : either(jq, last, next);
    data = either(jq, data, next);
  }
  jq->results = results;
  return data;
}

static const Data *pipeline(Jq *jq, const Data *input, bool with_commas) {
  if (jq->depth == LIMIT_NESTING)
    return lose(jq);
  jq->depth++;
  do {
    const Data *data = alternatives(jq, input, with_commas);
    if (take(jq, "as"))
      bind(jq, data);
    else
      input = data;
  } while (take(jq, "|"));
  jq->depth--;
  return input;
}

// The lines of `"a=\(.a)", "b=\(.b)"`. Empty for any other filter.
static Word written_lines(const Jq *jq, const Data *result) {
  DataList choices = data_choices(jq->arena, result);
  WordBuilder lines = {.arena = jq->arena};
  if (jq->iterations || !jq->results.count || choices.count != jq->results.count + 1)
    return (Word){0};
  VEC_EACH (const Data *, choice, choices) {
    if ((*choice)->kind != DATA_TEXT || !(*choice)->text.prefix.len)
      return (Word){0};
    // A value that can add a line can add any.
    const Hole *hole = value_summary(jq->arena, (*choice)->text);
    if (hole_threat(hole, MAY_NEWLINE) && !(hole->marks & MARK_SHELL_QUOTED))
      return (Word){0};
    word_add_literal(&lines, lines.pieces.count ? STR("\n") : STR(""), jq->span);
    word_add_word(&lines, data_text(jq->arena, *choice, jq->span));
  }
  return word_finish(&lines, jq->span);
}

JqResult jq_apply(Arena *arena, Str filter, const Data *input, Data *variables, Span span) {
  Jq jq = {.arena = arena, .rest = filter, .variables = variables, .span = span};
  const Data *result = peek(&jq) ? pipeline(&jq, input, true) : input;
  if (!jq.lost && !peek(&jq))
    return (JqResult){result, jq.many, written_lines(&jq, result)};
  return (JqResult){.data = data_opaque(arena, part_of(&jq, either(&jq, input, variables)))};
}
