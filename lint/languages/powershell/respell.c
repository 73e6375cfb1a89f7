// The grammar rejects much that people write: `--a=b`, `./x.ps1`, `$a/b`, `??`, a `switch` on one
// line. This pass follows the text far enough to tell a command's words from an expression, and
// gives each such form a spelling of the same length that the grammar takes.
#include "lint/languages/powershell/syntax.h"

typedef enum { AT_STATEMENT, IN_EXPRESSION, IN_COMMAND } Mode;

typedef struct {
  Mode mode;
  bool has_keys; // a bare word that begins a statement is a key or a name, not a command
  bool is_table;
  bool is_type;
  bool is_parameters;
} Level;

typedef struct {
  Str script;
  char *text;
  size_t at;
  Level levels[LIMIT_NESTING + 1];
  size_t depth;
  bool opens_keys; // the next brace
  bool opens_parameters;
} Respeller;

size_t powershell_skip_variable(Str text, size_t at) {
  if (str_at(text, at + 1) == '{') {
    size_t close = str_find_char(str_slice(text, at, at + 256), '}');
    return close == STR_NOT_FOUND ? at + 1 : at + close + 1;
  }
  size_t end = at + 1;
  while (char_is_name(str_at(text, end)) ||
         (end > at + 1 && str_at(text, end) == ':' && char_is_name(str_at(text, end + 1))))
    end++;
  return end;
}

static size_t skip_string(Str text, size_t at, unsigned depth);

static size_t skip_parentheses(Str text, size_t at, unsigned depth) {
  for (size_t open = 0; at < text.len;) {
    char c = text.data[at];
    open += c == '(';
    at = char_in(c, "'\"") && depth < LIMIT_NESTING ? skip_string(text, at, depth + 1)
                                                    : at + 1 + (c == '`');
    if (c == ')' && !--open)
      return at;
  }
  return text.len;
}

size_t powershell_skip_subexpression(Str text, size_t at) {
  return skip_parentheses(text, at + 1, 0);
}

// Past the end of the text if the string is never closed.
static size_t skip_string(Str text, size_t at, unsigned depth) {
  char quote = text.data[at];
  if (str_at(text, at - 1) == '@' && char_in(str_at(text, at + 1), "\r\n")) {
    size_t end = str_find(text, (Str){(char[]){'\n', quote, '@'}, 3}, at);
    return end == STR_NOT_FOUND ? text.len + 1 : end + 3;
  }
  for (at++; at < text.len;) {
    char c = text.data[at];
    if (c == quote && str_at(text, at + 1) != quote)
      return at + 1;
    at = quote == '"' && c == '$' && str_at(text, at + 1) == '('
             ? skip_parentheses(text, at + 1, depth)
             : at + 1 + (c == quote || (quote == '"' && c == '`'));
  }
  return text.len + 1;
}

static void overwrite(Respeller *respeller, size_t end, char filler) {
  end = end < respeller->script.len ? end : respeller->script.len;
  memset(respeller->text + respeller->at, filler, end - respeller->at);
  respeller->at = end;
}

// One that is never closed stays so, and is a mistake to the grammar too.
static void write_string(Respeller *respeller, size_t end) {
  size_t start = respeller->at;
  overwrite(respeller, end, end - start > 1 ? 'x' : '1');
  if (end - start > 1)
    respeller->text[start] = '\'';
  if (end - start > 1 && end <= respeller->script.len)
    respeller->text[end - 1] = '\'';
}

static bool ends_word(char c) {
  return !c || char_is_space(c) || char_in(c, ";|,)}&(");
}

static size_t skip_word(Str text, size_t at) {
  while (at < text.len && !ends_word(text.data[at])) {
    char c = text.data[at];
    at = char_in(c, "'\"")                         ? skip_string(text, at, 0)
         : c == '$' && str_at(text, at + 1) == '(' ? powershell_skip_subexpression(text, at)
         : c == '$'                                ? powershell_skip_variable(text, at)
                                                   : at + 1 + (c == '`');
  }
  return at;
}

static size_t skip_name(Str text, size_t at) {
  return at + str_name_at(text, at).len;
}

// Past each `.name` that follows.
static size_t skip_members(Str text, size_t at) {
  while (str_at(text, at) == '.' && char_is_name(str_at(text, at + 1)))
    at = skip_name(text, at + 1);
  return at;
}

// Whether `text` stands before `at`, but for blanks.
static bool follows(Str script, size_t at, const char *text) {
  enum { LONGEST_GAP = 80 };
  return str_ends_with(str_trim(str_slice(script, at > LONGEST_GAP ? at - LONGEST_GAP : 0, at)),
                       text);
}

bool powershell_is_method_call(Str word, size_t *length) {
  enum { LONGEST_RECEIVER = 512 };
  size_t end = str_at(word, 0) == '$' ? powershell_skip_variable(word, 0)
               : str_at(word, 0) == '('
                   ? skip_parentheses(str_slice(word, 0, LONGEST_RECEIVER), 0, 0)
                   : 0;
  bool calls = false;
  while (end > 1) {
    if (str_at(word, end) == '.' && char_is_name(str_at(word, end + 1))) {
      end = skip_name(word, end + 1);
      calls = calls || str_at(word, end) == '(';
      end = str_at(word, end) == '(' ? skip_parentheses(word, end, 0) : end;
    } else if (str_at(word, end) == '[' && str_contains(str_slice(word, end, end + 64), "]")) {
      end += str_find_char(str_skip(word, end), ']') + 1;
    } else {
      break;
    }
  }
  *length = end;
  return calls;
}

Str powershell_block_method(Str text) {
  Str name = str_slice(text, 0, skip_name(text, 0));
  bool is_loop = str_equals_nocase(name, STR("where")) || str_equals_nocase(name, STR("foreach"));
  return is_loop && str_at(text, name.len) == '{' ? name : STR("");
}

// False if the argument is an expression.
static bool respell_argument(Respeller *respeller) {
  Str script = respeller->script;
  size_t at = respeller->at;
  char c = script.data[at];
  char next = str_at(script, at + 1);
  size_t sign = at + (char_is_digit(c) || c == '*');
  if (str_at(script, sign) == '>') {
    // The grammar needs blanks around the sign, so the lowering finds it in the script itself.
    overwrite(respeller,
              sign + 1 + (str_at(script, sign + 1) == '&' ? 2 : str_at(script, sign + 1) == '>'),
              ' ');
    return true;
  }
  size_t length = 0;
  if (char_is_space(str_at(script, at - 1)) &&
      powershell_is_method_call(str_skip(script, at), &length)) {
    write_string(respeller, at + length);
    return true;
  }
  size_t end = c == '$' ? skip_members(script, powershell_skip_variable(script, at)) : at;
  bool is_expression =
      c == '$' ? next == '(' ? ends_word(str_at(script, powershell_skip_subexpression(script, at)))
                             : ends_word(str_at(script, end)) || str_at(script, end) == '['
               : c == '{' || ends_word(c) || (c == '@' && char_in(next, "({"));
  // What follows a string or a bracket directly takes a member of it.
  if (is_expression || char_in(str_at(script, at - 1), ")]'\"") ||
      char_is_name(str_at(script, at - 1)) ||
      (char_in(c, "'\"") && char_in(str_at(script, skip_string(script, at, 0)), ".[")) ||
      str_at(script, at - 1) == '.')
    return false;
  // A redirection may touch a string, but is a part of a bare word.
  end = char_in(c, "'\"") ? skip_string(script, at, 0) : at;
  write_string(respeller, str_at(script, end) == '>' ? end : skip_word(script, at));
  return true;
}

// Of the `[Name(...)]` that stands here, outside a list of parameters; zero if there is none.
static size_t attribute_length(const Respeller *respeller, const Level *level) {
  Str script = respeller->script;
  size_t open = skip_members(script, skip_name(script, respeller->at + 1));
  if (level->is_parameters || open == respeller->at + 1 || str_at(script, open) != '(')
    return 0;
  enum { LONGEST_ATTRIBUTE = 2048 };
  size_t end = skip_parentheses(str_slice(script, 0, open + LONGEST_ATTRIBUTE), open, 0);
  return str_at(script, end) == ']' ? end + 1 - respeller->at : 0;
}

static void respell_statement(Respeller *respeller, Level *level) {
  Str script = respeller->script;
  size_t end = skip_word(script, respeller->at);
  char c = script.data[respeller->at];
  size_t name_end = skip_name(script, respeller->at);
  bool touches_value = char_is_letter(c) && char_in(str_at(script, name_end), "{\"'$@");
  Str word = str_slice(script, respeller->at, touches_value ? name_end : end);
  char lower[16] = {0};
  for (size_t i = 0; i < word.len && word.len < sizeof lower; i++)
    lower[i] = char_lower(word.data[i]);
  Str keyword = str_from(lower);

  level->mode = IN_EXPRESSION;
  if (c == '&' || str_is(word, ".")) {
    level->mode = IN_COMMAND;
    respeller->at++;
  } else if (c == ':') {
    overwrite(respeller, end, ' '); // a loop's label
    level->mode = AT_STATEMENT;
  } else if (str_is(keyword, "using") || (c == '[' && attribute_length(respeller, level))) {
    end = c == '[' ? attribute_length(respeller, level)
                   : strcspn(respeller->text + respeller->at, ";\n");
    overwrite(respeller, respeller->at + end, ' ');
    level->mode = AT_STATEMENT;
  } else if (str_in(keyword, "function filter")) {
    respeller->at = skip_word(script, end + 1);
    for (end = respeller->at; char_in(str_at(script, end), " \t");)
      end++;
    respeller->opens_parameters = str_at(script, end) == '(';
  } else if (!follows(script, respeller->at, "|") &&
             str_in(keyword,
                    "if elseif else for foreach while do until switch try catch finally "
                    "trap param begin process end class enum return throw exit break continue")) {
    respeller->opens_keys = str_in(keyword, "switch class enum");
    respeller->opens_parameters = str_is(keyword, "param");
    level->mode = str_in(keyword, "return throw exit") ? AT_STATEMENT : IN_EXPRESSION;
    respeller->at += word.len;
    // The grammar takes a number where a label stands.
    if (str_in(keyword, "break continue") && str_at(script, respeller->at) == ' ' &&
        char_is_letter(str_at(script, respeller->at + 1)))
      overwrite(respeller, skip_name(script, ++respeller->at), '1');
  } else if (char_is_letter(c) || char_in(c, "._\\/%?~")) {
    // A script block may follow the name directly: `%{`.
    size_t brace = str_find_char(str_slice(script, respeller->at, end), '{');
    bool has_block = brace != STR_NOT_FOUND && str_at(script, respeller->at + brace - 1) != '$';
    overwrite(respeller, has_block ? respeller->at + brace : end, 'x');
    level->mode = IN_COMMAND;
  }
}

// The grammar wants a statement in a script block.
static void fill_empty_block(Respeller *respeller) {
  size_t end = respeller->at;
  while (char_is_space(str_at(respeller->script, end)))
    end++;
  if (str_at(respeller->script, end) == '}' && end > respeller->at)
    respeller->text[end - 1] = ';';
}

// Whether the brace that has just been passed is an argument, or what is assigned.
static bool is_at_value(const Respeller *respeller, const Level *level) {
  return level->mode == IN_COMMAND ? str_at(respeller->script, respeller->at - 2) == ' '
                                   : follows(respeller->script, respeller->at - 1, "=");
}

static void respell_bracket(Respeller *respeller, Level *level) {
  char c = respeller->script.data[respeller->at++];
  // There is no room for a statement in this one.
  if (c == '{' && str_at(respeller->script, respeller->at) == '}' &&
      is_at_value(respeller, level)) {
    memset(respeller->text + respeller->at++ - 1, '\'', 2);
  } else if (char_in(c, "({[") && respeller->depth < LIMIT_NESTING) {
    bool is_table = c == '{' && str_at(respeller->script, respeller->at - 2) == '@';
    level[1] = (Level){.is_table = is_table,
                       .has_keys = is_table || (c == '{' && respeller->opens_keys),
                       .is_type = c == '[' || (c == '(' && level->is_type),
                       .is_parameters = c == '(' && respeller->opens_parameters};
    respeller->opens_keys = respeller->opens_keys && c != '{';
    if (c == '{' && !level[1].has_keys)
      fill_empty_block(respeller);
    respeller->opens_parameters = false;
    respeller->depth++;
  } else if (char_in(c, ")}]") && respeller->depth) {
    respeller->depth--;
    // The grammar wants a line end after a case of a `switch`, and after `param(...)`.
    bool ends_statement =
        level->is_parameters || (c == '}' && level[-1].has_keys && !level[-1].is_table);
    if (ends_statement && respeller->text[respeller->at] == ' ')
      respeller->text[respeller->at] = '\n';
    if (ends_statement || (c == '}' && level[-1].mode == IN_EXPRESSION &&
                           str_at(respeller->script, respeller->at) != '.'))
      level[-1].mode = AT_STATEMENT;
  }
}

static void respell_expression(Respeller *respeller, Level *level) {
  Str script = respeller->script;
  Str rest = str_skip(script, respeller->at);
  char c = rest.data[0];
  char before = str_at(script, respeller->at - 1);
  bool has_case = str_equals_nocase(str_slice(rest, 0, 5), STR("-cin ")) ||
                  str_equals_nocase(str_slice(rest, 0, 8), STR("-cnotin "));
  // For `??=`, adding the new value keeps both.
  const char *spelling = has_case                        ? " -"
                         : str_starts_with(rest, "?\?=") ? " +"
                         : str_starts_with(rest, "?.")   ? "._"
                                                         : NULL;
  if (char_in(c, "'\"") || (c == '@' && char_in(str_at(rest, 1), "'\""))) {
    write_string(respeller, skip_string(script, respeller->at + (c == '@'), 0));
  } else if (c == '$') {
    respeller->at = powershell_skip_variable(script, respeller->at);
  } else if (before == ' ' && (str_starts_with(rest, "? ") || str_starts_with(rest, ": ") ||
                               str_starts_with(rest, "?? "))) {
    // A choice between values may be any of them.
    memcpy(respeller->text + respeller->at - 1, "-or", 3);
    respeller->at += 2;
  } else if (spelling) {
    memcpy(respeller->text + respeller->at, spelling, 2);
    respeller->at += 2;
  } else if (str_starts_with(rest, "?[") && !char_is_space(before)) {
    memcpy(respeller->text + respeller->at, "[ ", 2);
    respeller->at++;
  } else if (before == '.' && str_equals_nocase(str_slice(rest, 0, 8), STR("foreach("))) {
    // The grammar has a form of its own for this method, which fails on most uses.
    respeller->text[respeller->at] = '_';
    respeller->at += strlen("foreach");
  } else if (before == '.' && powershell_block_method(rest).len) {
    // The block stands as the member's name, and begins where the method's did.
    size_t start = respeller->at;
    overwrite(respeller, start + powershell_block_method(rest).len, ' ');
    respeller->text[respeller->at] = ' ';
    respeller->text[start] = '{';
    respell_bracket(respeller, level);
  } else if (c == '+' && level->is_type && char_is_letter(before) &&
             char_is_letter(str_at(rest, 1))) {
    respeller->text[respeller->at++] = '.'; // a type inside another
  } else if (level->is_type && before == ']' && str_starts_with(rest, "[]")) {
    overwrite(respeller, respeller->at + 2, ' '); // an array of arrays
  } else if (char_is_digit(c) && !char_is_name(before)) {
    // A number's unit, as in `1MB`, must be in lower case.
    for (size_t end = skip_name(script, respeller->at); respeller->at < end; respeller->at++)
      respeller->text[respeller->at] = char_lower(script.data[respeller->at]);
  } else if (str_starts_with(rest, POWERSHELL_FILLER) && before != '.') {
    write_string(respeller, skip_name(script, respeller->at));
  } else if (char_is_name(c)) {
    size_t end = skip_name(script, respeller->at);
    if (before == ' ' && str_equals_nocase(str_slice(script, respeller->at, end), STR("in")))
      level->mode = AT_STATEMENT;
    respeller->at = end;
  } else if (char_in(c, "()[]{}")) {
    respell_bracket(respeller, level);
  } else {
    if (c == '=' && !level->is_type && level->mode == IN_EXPRESSION)
      level->mode = AT_STATEMENT;
    // A redirection's file is written as an argument is.
    level->mode = c == '>' ? IN_COMMAND : level->mode;
    respeller->at++;
  }
}

// False if no blank, comment or separator stands here.
static bool respell_gap(Respeller *respeller, Level *level) {
  Str rest = str_skip(respeller->script, respeller->at);
  size_t length = 0;
  if (str_starts_with(rest, "<#") || rest.data[0] == '#') {
    length = rest.data[0] == '#' ? str_find_char(rest, '\n') : str_find(rest, STR("#>"), 0);
    overwrite(respeller,
              length == STR_NOT_FOUND ? SIZE_MAX
                                      : respeller->at + length + (rest.data[0] == '<' ? 2 : 0),
              ' ');
  } else if (str_starts_with(rest, "`\n")) {
    overwrite(respeller, respeller->at + 2, ' ');
  } else if (char_in(rest.data[0], "\n;|") || str_starts_with(rest, "&&")) {
    respeller->at += char_in(rest.data[0], "|&") && str_at(rest, 1) == rest.data[0] ? 2 : 1;
    while (char_in(rest.data[0], "|&\n") &&
           char_is_space(str_at(respeller->script, respeller->at + length)))
      length++;
    // A pipeline goes on in the next line.
    bool goes_on = rest.data[0] != '\n' ||
                   str_at(respeller->script, respeller->at + length) == '|' ||
                   (level->mode == IN_COMMAND && follows(respeller->script, respeller->at, ","));
    if (goes_on && rest.data[0] == '\n')
      respeller->text[respeller->at - 1] = ' ';
    else
      level->mode = AT_STATEMENT;
    if (goes_on)
      overwrite(respeller, respeller->at + length, ' ');
    else
      respeller->at += length;
  } else if (char_is_space(rest.data[0])) {
    respeller->at++;
  } else {
    return false;
  }
  return true;
}

Str powershell_plain_punctuation(Arena *arena, Str script) {
  char *text = NULL;
  for (size_t at = 0; (at = str_find(script, STR("\xe2\x80"), at)) != STR_NOT_FOUND; at++) {
    unsigned char last = (unsigned char)str_at(script, at + 2);
    bool begins = char_is_space(str_at(script, at - 1)) || char_in(str_at(script, at - 1), "(=,");
    bool is_dash = last >= 0x93 && last <= 0x95 && begins && char_is_letter(str_at(script, at + 3));
    if (!is_dash && (last < 0x98 || last > 0x9e))
      continue;
    text = text ? text : str_terminated(arena, script);
    memset(text + at, ' ', 3);
    text[at + (begins ? 2 : 0)] = (char)(is_dash ? '-' : last < 0x9c ? '\'' : '"');
  }
  return text ? (Str){text, script.len} : script;
}

Str powershell_respell(Arena *arena, Str script) {
  Respeller *respeller = ARENA_NEW(arena, Respeller);
  respeller->script = script;
  // The grammar wants the last statement ended.
  respeller->text = (char *)str_concat(arena, script, STR("\n")).data;
  while (respeller->at < script.len) {
    Level *level = &respeller->levels[respeller->depth];
    if (respell_gap(respeller, level))
      continue;
    size_t start = respeller->at;

    if (level->mode == AT_STATEMENT && !level->is_type &&
        (!level->has_keys || follows(script, start, "=")))
      respell_statement(respeller, level);
    else if (level->mode == AT_STATEMENT)
      level->mode = IN_EXPRESSION;
    if (respeller->at == start && !(level->mode == IN_COMMAND && respell_argument(respeller)))
      respell_expression(respeller, level);
  }
  // It also wants a statement.
  if (!str_trim((Str){respeller->text, script.len}).len)
    respeller->text[script.len] = ';';
  return (Str){respeller->text, script.len + 1};
}
