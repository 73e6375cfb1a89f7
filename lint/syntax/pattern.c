#include "lint/syntax/pattern.h"

#include "base/buffer.h"

enum { DEEPEST_GROUP = 16, LONGEST_PATTERN = 4096, NON_ASCII = 127 };

// ASCII characters. DEL stands in for all the others.
typedef struct {
  uint64_t bits[2];
} CharSet;

// What a part of a pattern can match.
typedef struct {
  CharSet anywhere;
  CharSet first;
  CharSet single; // characters that it matches when they stand alone
  bool nullable;
  bool free; // its chooser has more than a few spelled-out texts to pick from
  bool starts_anchored;
  bool ends_anchored;
} Shape;

typedef struct {
  Str rest;
  RegexStyle style;
  unsigned depth;
  bool understood;
  bool reads_groups; // so a word boundary, which only rules matches out, can be passed over
  bool has_group;
  unsigned captures; // so far
  unsigned wanted;   // the one capture that counts as a group; zero for all groups
  Str name;          // of a group that is looked for
  unsigned named;    // its number
  CharSet in_groups;
  CharSet first_in_groups;
} Parser;

static const CharSet EVERY = {{~0ULL, ~0ULL}};

static void set_add(CharSet *set, unsigned low, unsigned high) {
  low = low < NON_ASCII ? low : NON_ASCII;
  for (unsigned half = 0; half < 2; half++) {
    unsigned first = half * 64;
    if (low <= first + 63 && high >= first && low <= high)
      set->bits[half] |= (low > first ? ~0ULL << (low - first) : ~0ULL) &
                         (high < first + 63 ? ~0ULL >> (first + 63 - high) : ~0ULL);
  }
}

static CharSet set_union(CharSet a, CharSet b) {
  return (CharSet){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static CharSet set_complement(CharSet set) {
  return (CharSet){{~set.bits[0], ~set.bits[1]}};
}

static bool set_is_every(CharSet set) {
  return !~(set.bits[0] & set.bits[1]);
}

// `ranges` is pairs of first and last characters.
static CharSet set_of(const char *ranges) {
  CharSet set = {0};
  for (; *ranges; ranges += 2)
    set_add(&set, (unsigned char)ranges[0], (unsigned char)ranges[1]);
  return set;
}

// The digits of a hash, a to f, do not count as letters.
static unsigned dangers_of_set(CharSet set) {
  static const struct {
    const char *ranges;
    unsigned may;
  } classes[] = {
      {"--", MAY_DASH | MAY_LEAD_DASH},
      {"\t\t  ", MAY_SPACE},
      {"\n\n", MAY_NEWLINE},
      {"==", MAY_EQUALS},
      {"//::", MAY_SLASH},
      {"GZ__gz", MAY_LETTERS},
      {"@@", MAY_LEAD_SIGIL},
      {"!$&*;<>?[^``{~", MAY_SYNTAX | MAY_LEAD_SIGIL},
  };
  unsigned may = 0;
  for (size_t i = 0; i < COUNT_OF(classes); i++) {
    CharSet members = set_of(classes[i].ranges);
    may |= (members.bits[0] & set.bits[0]) | (members.bits[1] & set.bits[1]) ? classes[i].may : 0;
  }
  return may;
}

static CharSet named_class(Parser *parser, Str name) {
  static const char *const classes[][2] = {
      {"alnum", "09AZaz"}, {"alpha", "AZaz"},     {"blank", "\t\t  "}, {"cntrl", "\x01\x1F"},
      {"digit", "09"},     {"graph", "!~"},       {"lower", "az"},     {"print", " ~"},
      {"upper", "AZ"},     {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"xdigit", "09AFaf"},
      {"d", "09"},         {"s", "\t\r  "},       {"w", "09AZ__az"},   {"word", "09AZ__az"},
      {"n", "\n\n"},       {"r", "\r\r"},         {"t", "\t\t"},
  };
  for (size_t i = 0; i < COUNT_OF(classes); i++)
    if (str_is(name, classes[i][0]))
      return set_of(classes[i][1]);
  parser->understood = false;
  return EVERY;
}

static unsigned char take(Parser *parser) {
  unsigned char c = (unsigned char)str_at(parser->rest, 0);
  parser->rest = str_skip(parser->rest, 1);
  return c;
}

static CharSet read_escape(Parser *parser) {
  char c = (char)take(parser);
  char lower = char_lower(c);
  CharSet set = {0};
  if (!char_is_letter(c) && !char_is_digit(c))
    set_add(&set, (unsigned char)c, (unsigned char)c);
  else
    set = named_class(parser, (Str){&lower, 1});
  return c == lower ? set : set_complement(set);
}

// The members of a bracket expression, up to `closer`.
static CharSet read_members(Parser *parser, char closer) {
  CharSet set = {0};
  do {
    size_t class_end = str_find(str_slice(parser->rest, 0, 12), STR(":]"), 2);
    if (str_starts_with(parser->rest, "[:") && class_end != STR_NOT_FOUND) {
      set = set_union(set, named_class(parser, str_slice(parser->rest, 2, class_end)));
      parser->rest = str_skip(parser->rest, class_end + 2);
    } else if (parser->style.perl_syntax && str_consume(&parser->rest, "\\")) {
      set = set_union(set, read_escape(parser));
    } else {
      unsigned low = take(parser);
      bool is_range =
          str_at(parser->rest, 0) == '-' && parser->rest.len > 1 && parser->rest.data[1] != closer;
      set_add(&set, low, is_range && take(parser) ? take(parser) : low);
    }
  } while (parser->rest.len && parser->rest.data[0] != closer);
  return set;
}

static Shape shape_of_set(CharSet set) {
  int members = __builtin_popcountll(set.bits[0]) + __builtin_popcountll(set.bits[1]);
  return (Shape){.anywhere = set, .first = set, .single = set, .free = members > 1};
}

// Consumes one of ( ) | + ? {, spelled as the syntax wants.
static bool take_operator(Parser *parser, char operator) {
  char spelling[] = {'\\', operator, 0 };
  return str_consume(&parser->rest, parser->style.basic_syntax ? spelling : spelling + 1);
}

static Shape read_alternatives(Parser *parser);

static Shape read_group(Parser *parser) {
  unsigned number = str_starts_with(parser->rest, "?:") ? 0 : ++parser->captures;
  bool counts = !parser->wanted || number == parser->wanted;
  if (str_starts_with(parser->rest, "?P<") ||
      (str_starts_with(parser->rest, "?<") && char_is_letter(str_at(parser->rest, 2)))) {
    size_t end = str_find_char(parser->rest, '>');
    if (str_equals(str_slice(parser->rest, str_find_char(parser->rest, '<') + 1, end),
                   parser->name))
      parser->named = number;
    parser->rest = str_skip(parser->rest, end + 1);
  } else if (!str_consume(&parser->rest, "?:") && str_starts_with(parser->rest, "?")) {
    parser->understood = false;
  }
  parser->understood = parser->understood && ++parser->depth <= DEEPEST_GROUP;
  Shape shape = read_alternatives(parser);
  parser->depth--;
  parser->has_group = parser->has_group || counts;
  if (counts && shape.free) {
    parser->in_groups = set_union(parser->in_groups, shape.anywhere);
    parser->first_in_groups = set_union(parser->first_in_groups, shape.first);
  }
  parser->understood = parser->understood && take_operator(parser, ')');
  return shape;
}

static Shape read_atom(Parser *parser) {
  if (take_operator(parser, '('))
    return read_group(parser);
  if (str_consume(&parser->rest, "^") || str_consume(&parser->rest, "\\A"))
    return (Shape){.nullable = true, .starts_anchored = true};
  if (str_consume(&parser->rest, "$") || str_consume(&parser->rest, "\\Z"))
    return (Shape){.nullable = true, .ends_anchored = true};
  if (parser->reads_groups && str_consume(&parser->rest, "\\b"))
    return (Shape){.nullable = true};
  if (str_consume(&parser->rest, "."))
    return shape_of_set(parser->style.one_line_dot ? set_complement(set_of("\n\n")) : EVERY);
  if (str_consume(&parser->rest, "\\"))
    return shape_of_set(read_escape(parser));
  CharSet set = {0};
  if (str_consume(&parser->rest, "[")) {
    bool negated = str_consume(&parser->rest, "^");
    set = read_members(parser, ']');
    parser->understood = parser->understood && take(parser) == ']';
    return shape_of_set(negated ? set_complement(set) : set);
  }
  unsigned c = take(parser);
  set_add(&set, c, c);
  return shape_of_set(set);
}

static Shape read_repeated(Parser *parser) {
  Shape shape = read_atom(parser);
  for (;;) {
    if (str_consume(&parser->rest, "*") || take_operator(parser, '?')) {
      shape.nullable = true;
      shape.starts_anchored = shape.ends_anchored = false;
    } else if (take_operator(parser, '{')) {
      shape.nullable = shape.nullable || char_in(str_at(parser->rest, 0), "0,");
      shape.single = (CharSet){0};
      parser->understood = parser->understood && str_find_char(parser->rest, '}') != STR_NOT_FOUND;
      parser->rest = str_skip(parser->rest, str_find_char(parser->rest, '}') + 1);
    } else if (!take_operator(parser, '+')) {
      return shape;
    }
  }
}

static bool at_end_of_branch(const Parser *parser) {
  Parser ahead = *parser;
  return !parser->understood || !parser->rest.len || take_operator(&ahead, '|') ||
         (parser->depth && take_operator(&ahead, ')'));
}

static Shape read_branch(Parser *parser) {
  Shape branch = {.nullable = true};
  for (bool first = true; !at_end_of_branch(parser); first = false) {
    Shape next = read_repeated(parser);
    CharSet none = {0};
    branch = (Shape){
        .anywhere = set_union(branch.anywhere, next.anywhere),
        .first = branch.nullable ? set_union(branch.first, next.first) : branch.first,
        .single =
            set_union(next.nullable ? branch.single : none, branch.nullable ? next.single : none),
        .nullable = branch.nullable && next.nullable,
        .free = branch.free || next.free,
        .starts_anchored = first ? next.starts_anchored : branch.starts_anchored,
        .ends_anchored = next.ends_anchored,
    };
  }
  return branch;
}

static Shape read_alternatives(Parser *parser) {
  Shape shape = read_branch(parser);
  while (parser->understood && take_operator(parser, '|')) {
    Shape next = read_branch(parser);
    shape = (Shape){
        .anywhere = set_union(shape.anywhere, next.anywhere),
        .first = set_union(shape.first, next.first),
        .single = set_union(shape.single, next.single),
        .nullable = shape.nullable || next.nullable,
        .free = shape.free || next.free,
        .starts_anchored = shape.starts_anchored && next.starts_anchored,
        .ends_anchored = shape.ends_anchored && next.ends_anchored,
    };
  }
  return shape;
}

static unsigned left_when_matched(Shape shape) {
  if (!shape.starts_anchored || (shape.nullable && !shape.ends_anchored))
    return MAY_ANYTHING;
  if (shape.ends_anchored && !shape.free)
    return 0;
  unsigned inside = shape.ends_anchored ? dangers_of_set(shape.anywhere) : MAY_ANYTHING;
  return (inside & ~(unsigned)(MAY_LEAD | MAY_BE_EMPTY)) |
         (dangers_of_set(shape.first) & MAY_LEAD) | (shape.nullable ? MAY_BE_EMPTY : 0);
}

static unsigned left_without(CharSet set) {
  return dangers_of_set(set_complement(set)) | MAY_BE_EMPTY;
}

// A failed match says something when each branch looks for one character, anywhere or in front.
static unsigned left_when_unmatched(Str regex, RegexStyle style) {
  Parser parser = {.rest = regex, .style = style, .understood = true};
  CharSet nowhere = {0};
  CharSet not_first = {0};
  do {
    bool from_start = str_consume(&parser.rest, "^") || style.anchored_start;
    from_start = !str_consume(&parser.rest, ".*") && from_start;
    Shape shape = at_end_of_branch(&parser) ? (Shape){0} : read_repeated(&parser);
    bool to_end = !str_consume(&parser.rest, ".*") && style.anchored_end;
    if (at_end_of_branch(&parser) && !to_end && !shape.ends_anchored) {
      CharSet *ruled_out = from_start || shape.starts_anchored ? &not_first : &nowhere;
      *ruled_out = set_union(*ruled_out, shape.single);
    }
    read_branch(&parser);
  } while (parser.understood && take_operator(&parser, '|'));
  return left_without(nowhere) &
         (left_without(set_union(nowhere, not_first)) | ~(unsigned)MAY_LEAD);
}

PatternFacts pattern_read_regex(Str regex, RegexStyle style) {
  Parser parser = {.rest = regex, .style = style, .understood = regex.len <= LONGEST_PATTERN};
  Shape shape = read_alternatives(&parser);
  if (!parser.understood || parser.rest.len)
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  bool floats = !shape.starts_anchored && !shape.ends_anchored && !set_is_every(shape.single);
  unsigned deleted = floats ? left_without(shape.single) : MAY_ANYTHING;
  shape.starts_anchored = shape.starts_anchored || style.anchored_start;
  shape.ends_anchored = shape.ends_anchored || style.anchored_end;
  return (PatternFacts){left_when_matched(shape), left_when_unmatched(regex, style), deleted};
}

bool pattern_has_characters(Str regex, RegexStyle style, const char *characters) {
  regex = str_ends_with(regex, ")") && str_consume(&regex, "(") ? str_slice(regex, 0, regex.len - 1)
                                                                : regex;
  Parser parser = {.rest = regex, .style = style, .understood = regex.len <= LONGEST_PATTERN};
  if (!str_starts_with(regex, "[") || !str_ends_with(regex, "]"))
    return false;
  Shape shape = read_repeated(&parser);
  CharSet missing = set_complement(shape.single);
  for (; *characters; characters++)
    set_add(&shape.single, (unsigned char)*characters, (unsigned char)*characters);
  bool adds_none =
      !(missing.bits[0] & shape.single.bits[0]) && !(missing.bits[1] & shape.single.bits[1]);
  return adds_none && parser.understood && !parser.rest.len;
}

PatternFacts pattern_read_literal(Arena *arena, Str text, bool at_start) {
  Buffer regex = {.arena = arena};
  for (size_t i = 0; i < text.len && i <= LONGEST_PATTERN; i++) {
    buffer_add_text(&regex, char_is_name(text.data[i]) ? "" : "\\");
    buffer_add_char(&regex, text.data[i]);
  }
  return pattern_read_regex(buffer_str(&regex), (RegexStyle){.anchored_start = at_start});
}

unsigned pattern_group_number(Str regex, RegexStyle style, Str name) {
  Parser parser = {.rest = regex,
                   .style = style,
                   .understood = regex.len <= LONGEST_PATTERN,
                   .reads_groups = true,
                   .name = name};
  read_alternatives(&parser);
  return parser.understood ? parser.named : 0;
}

unsigned pattern_read_groups(Str regex, RegexStyle style) {
  return pattern_read_group(regex, style, 0);
}

unsigned pattern_read_group(Str regex, RegexStyle style, unsigned number) {
  Parser parser = {.rest = regex,
                   .style = style,
                   .understood = regex.len <= LONGEST_PATTERN,
                   .reads_groups = true,
                   .wanted = number};
  Shape shape = read_alternatives(&parser);
  if (!parser.understood || parser.rest.len || !regex.len)
    return MAY_ANYTHING;
  if (parser.has_group)
    shape = (Shape){.anywhere = parser.in_groups, .first = parser.first_in_groups, .free = true};
  shape.starts_anchored = shape.ends_anchored = true;
  return left_when_matched(shape) | MAY_BE_EMPTY;
}

// The length of the bracket expression that `glob` starts with, or 0.
static size_t bracket_length(Str glob) {
  size_t at = char_in(str_at(glob, 1), "!^") ? 3 : 2;
  for (size_t classes = str_at(glob, at - 1) == '['; at < glob.len && at < 256; at++) {
    classes += glob.data[at] == '[' && str_at(glob, at + 1) == ':';
    if (glob.data[at] == ']' && classes && glob.data[at - 1] == ':')
      classes--;
    else if (glob.data[at] == ']' && glob.data[at - 1] != '\\')
      return at + 1;
  }
  return 0;
}

Str pattern_glob_to_regex(Arena *arena, Str glob) {
  Buffer regex = {.arena = arena};
  Buffer closers = {.arena = arena}; // the quantifier of each open extglob group
  for (size_t length = 1; glob.len; glob = str_skip(glob, length)) {
    char c = glob.data[0];
    length = c == '[' ? bracket_length(glob) : 0;
    if (length) {
      bool negated = char_in(glob.data[1], "!^");
      buffer_add_text(&regex, negated ? "[^" : "[");
      buffer_add(&regex, str_slice(glob, 1 + negated, length));
      continue;
    }
    length = c == '\\' || (char_in(c, "@+*?!") && str_at(glob, 1) == '(') ? 2 : 1;
    if (length == 2 && c != '\\') {
      buffer_add_text(&regex, c == '!' ? "(?!" : "(");
      buffer_add_char(&closers, c);
    } else if (closers.len && char_in(c, ")|")) {
      buffer_add_char(&regex, c);
      if (c == ')' && char_in(closers.data[--closers.len], "+*?"))
        buffer_add_char(&regex, closers.data[closers.len]);
    } else if (char_in(c, "*?")) {
      buffer_add_text(&regex, c == '*' ? ".*" : ".");
    } else {
      char literal = str_at(glob, length - 1);
      buffer_add_text(&regex, char_is_name(literal) ? "" : "\\");
      buffer_add_char(&regex, literal);
    }
  }
  return buffer_str(&regex);
}

PatternFacts pattern_read_tr_set(Str set) {
  Parser parser = {.rest = set, .style = {.perl_syntax = true}, .understood = set.len > 0};
  CharSet members = read_members(&parser, 0);
  if (!parser.understood)
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  return (PatternFacts){dangers_of_set(members) | MAY_BE_EMPTY, MAY_ANYTHING,
                        left_without(members)};
}
