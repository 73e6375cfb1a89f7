// Only programs of this form are read, in which each rule has an action:
//     PATTERN { total += $1; count++ } END { print total, $2 }
#include "lint/programs/output/awk_output.h"

#include "base/map.h"
#include "lint/model/columns.h"

typedef struct {
  Arena *arena;
  Word input;
  Separators separators;
  const Hole *printed;
  Map texts; // the variables that `-v` sets
} Awk;

static size_t name_length(Str text) {
  size_t length = 0;
  while (char_is_name(str_at(text, length)) || str_at(text, length) == '.')
    length++;
  return length;
}

// No statement stores text, so a variable holds a number unless it is one of awk's own, or `-v`
// sets it.
static bool is_number(Str name) {
  return !str_in(name, "FILENAME FS OFS RS ORS RT SUBSEP CONVFMT OFMT FPAT FIELDWIDTHS ERRNO");
}

// Takes one value off the front of what `print` is given.
static bool take_value(Awk *awk, Str *rest, bool *is_text) {
  size_t end = name_length(*rest);
  if (str_consume(rest, "length($0)"))
    return true;
  if (str_consume(rest, "\"")) {
    end = str_find_char(*rest, '"');
    *rest = str_skip(*rest, end + 1);
    return end != STR_NOT_FOUND && (!end || rest->data[-2] != '\\');
  }
  if (str_consume(rest, "$")) {
    uint64_t number = 0;
    end = name_length(*rest);
    const Hole *column = str_to_number(str_slice(*rest, 0, end), UINT8_MAX, &number) && number
                             ? columns_trusted(awk->arena, awk->input, awk->separators, number - 1)
                             : NULL;
    awk->printed = hole_join(awk->arena, awk->printed, column);
    *is_text = !column;
  } else if (!end || !is_number(str_slice(*rest, 0, end)) || char_in(str_at(*rest, end), "([")) {
    return false;
  } else {
    *is_text = map_get(&awk->texts, str_slice(*rest, 0, end)) != NULL;
  }
  *rest = str_skip(*rest, end);
  return end > 0;
}

// The length of the comparison that `text` begins with, or zero. Outside brackets `>` redirects.
static size_t comparison_length(Str text, size_t depth) {
  return !depth                                         ? 0
         : str_in(str_slice(text, 0, 2), "== != <= >=") ? 2
                                                        : char_in(str_at(text, 0), "<>");
}

// Whether a format in quotes comes first, and turns each value into a number.
static bool formats_numbers(Str rest) {
  str_consume(&rest, "(");
  rest = str_trim(rest);
  size_t end = str_consume(&rest, "\"") ? str_find_char(rest, '"') : STR_NOT_FOUND;
  if (end == STR_NOT_FOUND || !end || rest.data[end - 1] == '\\' ||
      !str_starts_with(str_trim(str_skip(rest, end + 1)), ","))
    return false;
  for (size_t at = 0; at < end; at++) {
    // An escape can spell a `%`.
    if (rest.data[at] == '\\' && !char_in(str_at(rest, at + 1), "nt"))
      return false;
    if (rest.data[at] != '%')
      continue;
    while (char_in(str_at(rest, ++at), "-+ .0123456789"))
      continue;
    if (!char_in(str_at(rest, at), "%difegxo"))
      return false;
  }
  return true;
}

static bool prints_trusted_text(Awk *awk, Str rest, bool as_numbers) {
  bool is_operand = false;
  size_t depth = 0;
  if (str_contains(rest, "++") || str_contains(rest, "--"))
    return false;
  for (rest = str_trim(rest); rest.len; rest = str_trim(rest)) {
    bool is_text = false;
    size_t compares = comparison_length(rest, depth);
    bool is_operator = compares || char_in(rest.data[0], "+-*/") || str_starts_with(rest, "int(");
    depth += rest.data[0] == '(' || str_starts_with(rest, "int(");
    depth -= depth && rest.data[0] == ')';
    if (is_operator || char_in(rest.data[0], ",()?:"))
      rest = str_skip(rest, compares ? compares : name_length(rest) + 1);
    else if (!take_value(awk, &rest, &is_text))
      return false;
    // Arithmetic and comparisons make a number of any text.
    Str next = str_trim(rest);
    if (is_text && !as_numbers && !is_operand && !char_in(str_at(next, 0), "+-*/") &&
        !comparison_length(next, depth))
      return false;
    is_operand = is_operator;
  }
  return true;
}

static bool has_side_effect(Str text) {
  for (size_t at = 0; (at = str_find(text, STR("="), at)) != STR_NOT_FOUND; at += 2)
    if (str_at(text, at + 1) != '=' && !(at && char_in(text.data[at - 1], "!<>+-*/")))
      return true;
  return str_contains(text, "getline") || str_contains(text, "sub(") ||
         str_contains(text, "split(") || str_contains(text, "match(") ||
         str_contains(text, "system");
}

// Takes `if (...)` off the front. False if the condition changes something.
static bool take_condition(Str *statement) {
  Str rest = *statement;
  if (!str_consume(&rest, "if (") && !str_consume(&rest, "if("))
    return true;
  size_t end = 0;
  for (size_t open = 1; open && end < rest.len; end++)
    open = open + (rest.data[end] == '(') - (rest.data[end] == ')');
  *statement = str_trim(str_skip(rest, end));
  return statement->len && !has_side_effect(str_slice(rest, 0, end)) &&
         !str_contains(str_slice(rest, 0, end), "print");
}

static bool is_harmless(Awk *awk, Str statement) {
  statement = str_trim(statement);
  if (!take_condition(&statement))
    return false;
  Str first = str_slice(statement, 0, name_length(statement));
  Str rest = str_trim(str_skip(statement, first.len));
  if (str_in(first, "print printf") || (first.len && is_number(first) && str_consume(&rest, "=")))
    return rest.len &&
           prints_trusted_text(awk, rest, str_is(first, "printf") && formats_numbers(rest));
  return !statement.len || str_in(statement, "exit next") ||
         (first.len && is_number(first) && str_in(str_slice(rest, 0, 2), "+= -= ++ --") &&
          !has_side_effect(rest) && !str_contains(rest, "print"));
}

static bool are_harmless(Awk *awk, Str action) {
  for (Str line; str_next(&action, '\n', &line);)
    for (Str statement; str_next(&line, ';', &statement);)
      if (!is_harmless(awk, statement))
        return false;
  return true;
}

const Hole *awk_trusted_output(Arena *arena, const Walk *walk, Word input) {
  const Word *separator = walk_option_value(walk, "-F");
  if (!walk->operands.count)
    return NULL;
  VEC_EACH (const Word, operand, walk->operands)
    if (operand == walk->operands.items ? operand->open : word_contains(arena, *operand, "="))
      return NULL;
  Awk awk = {.arena = arena,
             .input = columns_start(arena, input),
             .separators = BLANKS,
             .printed = hole_opaque()};
  VEC_EACH (const OptionUse, use, walk->options) {
    Str setting = use->values.count ? use->values.items[0].prefix : STR("");
    Str name = str_slice(setting, 0, str_find_char(setting, '='));
    if (str_is(use->name, "-v") && name.len < setting.len && is_number(name))
      map_add(arena, &awk.texts, name);
    else if (!str_is(use->name, "-F"))
      return NULL;
  }
  // A longer one is a regular expression.
  if (separator && !word_is(*separator, " "))
    awk.separators =
        (Separators){word_is(*separator, "\\t")                       ? STR("\t")
                     : separator->prefix.len == 1 && !separator->open ? separator->prefix
                                                                      : STR(""),
                     false};
  for (Str rest = walk->operands.items[0].prefix; (rest = str_trim(rest)).len;) {
    size_t open = str_find_char(rest, '{');
    size_t close = str_find_char(rest, '}');
    Str pattern = str_slice(rest, 0, open);
    // A pattern by itself prints the line.
    if (close == STR_NOT_FOUND || open > close || str_contains_any(pattern, ";\n#") ||
        has_side_effect(pattern) || !are_harmless(&awk, str_slice(rest, open + 1, close)))
      return NULL;
    rest = str_trim(str_skip(rest, close + 1));
    str_consume(&rest, ";");
  }
  return awk.printed;
}

bool awk_reads_input(Arena *arena, const Walk *walk) {
  Word program =
      walk->operands.count && !walk_option(walk, "-f") ? walk->operands.items[0] : (Word){0};
  Str text = str_trim(word_outline(arena, program));
  // A brace in a pattern or a comment is not told from others.
  if (!str_consume(&text, "BEGIN") || str_contains(text, "getline") ||
      str_contains(text, "system") || str_contains(text, "ARGV") || str_contains_any(text, "|#~") ||
      str_contains(text, "/{") || str_contains(text, "\\{"))
    return true;
  size_t at = str_find_char(text, '{');
  size_t open = 0;
  for (bool in_string = false; at < text.len; at++) {
    char c = text.data[at];
    at += c == '\\';
    in_string ^= c == '"';
    open += !in_string && c == '{';
    if (!in_string && c == '}' && !--open)
      break;
  }
  return at != text.len - 1;
}
