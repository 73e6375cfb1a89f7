#include "lint/syntax/pattern.h"

#include "base/buffer.h"

enum { DEEPEST_GROUP = 16, NON_ASCII = 127 };

// ASCII characters. DEL stands in for all the others.
typedef struct {
  uint64_t bits[2];
} CharSet;

// What a part of a pattern can match.
typedef struct {
  CharSet anywhere;
  CharSet first;
  CharSet single; // characters that it surely matches, whatever is around them
  CharSet lead;   // the same, at the start of the text
  CharSet barred; // characters that a lookahead keeps from its start
  bool nullable;
  bool skips; // it surely matches nothing too
  bool skips_at_start;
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
  bool looks_around;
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

static CharSet set_without(CharSet set, CharSet others) {
  return set_complement(set_union(set_complement(set), others));
}

static CharSet set_if(bool condition, CharSet set) {
  return condition ? set : (CharSet){0};
}

static int set_size(CharSet set) {
  return __builtin_popcountll(set.bits[0]) + __builtin_popcountll(set.bits[1]);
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
      {"alnum", "09AZaz"},  {"alpha", "AZaz"},     {"blank", "\t\t  "}, {"cntrl", "\x01\x1F"},
      {"digit", "09"},      {"graph", "!~"},       {"lower", "az"},     {"print", " ~"},
      {"upper", "AZ"},      {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"xdigit", "09AFaf"},
      {"d", "09"},          {"s", "\t\r  "},       {"w", "09AZ__az"},   {"word", "09AZ__az"},
      {"n", "\n\n"},        {"r", "\r\r"},         {"t", "\t\t"},       {"{L}", "AZaz"},
      {"{Letter}", "AZaz"}, {"{Lu}", "AZ"},        {"{Ll}", "az"},      {"{N}", "09"},
      {"{Nd}", "09"},       {"{Number}", "09"},    {"{M}", "\x7F\x7F"},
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
  Str name = {&lower, 1};
  if (lower == 'p' && parser->style.perl_syntax) {
    name = str_slice(parser->rest, 0, str_find_char(str_slice(parser->rest, 0, 12), '}') + 1);
    parser->rest = str_skip(parser->rest, name.len);
  }
  if (!char_is_letter(c) && !char_is_digit(c))
    set_add(&set, (unsigned char)c, (unsigned char)c);
  else
    set = named_class(parser, name);
  return c == lower ? set : set_complement(set);
}

static CharSet read_member(Parser *parser) {
  if (parser->style.perl_syntax && str_consume(&parser->rest, "\\"))
    return read_escape(parser);
  CharSet set = {0};
  unsigned c = take(parser);
  set_add(&set, c, c);
  return set;
}

static unsigned only_member(CharSet set) {
  return (unsigned)(set.bits[0] ? __builtin_ctzll(set.bits[0]) : 64 + __builtin_ctzll(set.bits[1]));
}

// The members of a bracket expression, up to `closer`.
static CharSet read_members(Parser *parser, char closer) {
  CharSet set = {0};
  do {
    size_t class_end = str_find(str_slice(parser->rest, 0, 12), STR(":]"), 2);
    if (str_starts_with(parser->rest, "[:") && class_end != STR_NOT_FOUND) {
      set = set_union(set, named_class(parser, str_slice(parser->rest, 2, class_end)));
      parser->rest = str_skip(parser->rest, class_end + 2);
    } else {
      CharSet low = read_member(parser);
      bool is_range = set_size(low) == 1 && parser->rest.len > 1 &&
                      parser->rest.data[1] != closer && str_consume(&parser->rest, "-");
      CharSet high = is_range ? read_member(parser) : low;
      set = set_union(set, set_union(low, high));
      // Before a class, the dash is itself.
      if (is_range && set_size(high) == 1)
        set_add(&set, only_member(low), only_member(high));
      else if (is_range)
        set_add(&set, '-', '-');
    }
  } while (parser->rest.len && parser->rest.data[0] != closer);
  return set;
}

static Shape shape_of_set(CharSet set) {
  return (Shape){
      .anywhere = set, .first = set, .single = set, .lead = set, .free = set_size(set) > 1};
}

// Consumes one of ( ) | + ? {, spelled as the syntax wants.
static bool take_operator(Parser *parser, char operator) {
  char spelling[] = {'\\', operator, 0 };
  return str_consume(&parser->rest, parser->style.basic_syntax ? spelling : spelling + 1);
}

static Shape read_alternatives(Parser *parser);

static Shape read_group(Parser *parser) {
  bool bars = parser->style.perl_syntax && str_consume(&parser->rest, "?!");
  bool looks = bars || (parser->style.perl_syntax &&
                        (str_consume(&parser->rest, "?=") || str_consume(&parser->rest, "?<=") ||
                         str_consume(&parser->rest, "?<!")));
  unsigned number = looks || str_consume(&parser->rest, "?:") ? 0 : ++parser->captures;
  bool counts = number && (!parser->wanted || number == parser->wanted);
  if (str_starts_with(parser->rest, "?P<") ||
      (str_starts_with(parser->rest, "?<") && char_is_letter(str_at(parser->rest, 2)))) {
    size_t end = str_find_char(parser->rest, '>');
    if (str_equals(str_slice(parser->rest, str_find_char(parser->rest, '<') + 1, end),
                   parser->name))
      parser->named = number;
    parser->rest = str_skip(parser->rest, end + 1);
  } else if (str_starts_with(parser->rest, "?")) {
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
  parser->looks_around = parser->looks_around || looks;
  // A lookaround takes no text, and can only narrow a match.
  return looks ? (Shape){.nullable = true, .barred = set_if(bars, shape.single)} : shape;
}

static Shape read_atom(Parser *parser) {
  if (take_operator(parser, '('))
    return read_group(parser);
  if (str_consume(&parser->rest, "^") || str_consume(&parser->rest, "\\A"))
    return (Shape){.nullable = true, .skips_at_start = true, .starts_anchored = true};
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
    bool is_optional = str_consume(&parser->rest, "*") || take_operator(parser, '?');
    if (is_optional) {
      shape.skips = shape.skips_at_start = true;
    } else if (take_operator(parser, '{')) {
      is_optional = char_in(str_at(parser->rest, 0), "0,");
      shape.single = shape.lead = (CharSet){0};
      while (char_in(str_at(parser->rest, 0), "0123456789,\\"))
        take(parser);
      parser->understood = parser->understood && take(parser) == '}';
    } else if (!take_operator(parser, '+')) {
      return shape;
    }
    if (is_optional) {
      shape.nullable = true;
      shape.starts_anchored = shape.ends_anchored = false;
      shape.barred = (CharSet){0};
    }
    // A lazy one takes as little as it can, and a possessive one gives nothing back.
    if (parser->style.perl_syntax && str_consume(&parser->rest, "?")) {
      shape.single = set_if(!shape.nullable, shape.single);
      shape.lead = set_if(!shape.nullable, shape.lead);
    } else if (parser->style.perl_syntax && str_consume(&parser->rest, "+")) {
      shape.skips = shape.skips_at_start = false;
    }
  }
}

static bool at_end_of_branch(const Parser *parser) {
  Parser ahead = *parser;
  return !parser->understood || !parser->rest.len || take_operator(&ahead, '|') ||
         (parser->depth && take_operator(&ahead, ')'));
}

static Shape read_branch(Parser *parser) {
  Shape branch = {.nullable = true, .skips = true, .skips_at_start = true};
  for (bool first = true; !at_end_of_branch(parser); first = false) {
    Shape next = read_repeated(parser);
    CharSet barred = set_union(branch.barred, set_if(!set_size(branch.anywhere), next.barred));
    branch = (Shape){
        .anywhere = set_union(branch.anywhere, next.anywhere),
        .first = set_union(branch.first, set_if(branch.nullable, set_without(next.first, barred))),
        .single = set_union(set_if(next.skips, branch.single), set_if(branch.skips, next.single)),
        .lead =
            set_union(set_if(next.skips, branch.lead), set_if(branch.skips_at_start, next.lead)),
        .barred = barred,
        .nullable = branch.nullable && next.nullable,
        .skips = branch.skips && next.skips,
        .skips_at_start = branch.skips_at_start && next.skips_at_start,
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
        // An empty match of an earlier branch wins.
        .single = set_union(shape.single, set_if(!shape.nullable, next.single)),
        .lead = set_union(shape.lead, set_if(!shape.nullable, next.lead)),
        .barred = set_without(shape.barred, set_complement(next.barred)),
        .nullable = shape.nullable || next.nullable,
        .skips = shape.skips || next.skips,
        .skips_at_start = shape.skips_at_start || next.skips_at_start,
        .free = shape.free || next.free,
        .starts_anchored = shape.starts_anchored && next.starts_anchored,
        .ends_anchored = shape.ends_anchored && next.ends_anchored,
    };
  }
  return shape;
}

static unsigned left_without(CharSet set) {
  return dangers_of_set(set_complement(set)) | MAY_BE_EMPTY;
}

static unsigned left_without_first(CharSet set) {
  return left_without(set) | (MAY_ANYTHING & ~(unsigned)MAY_LEAD);
}

static unsigned left_when_matched(Shape shape) {
  if (!shape.starts_anchored)
    return MAY_ANYTHING;
  if (shape.nullable && !shape.ends_anchored)
    return left_without_first(shape.barred);
  if (shape.ends_anchored && !shape.free)
    return 0;
  unsigned inside = shape.ends_anchored ? dangers_of_set(shape.anywhere) : MAY_ANYTHING;
  return (inside & ~(unsigned)(MAY_LEAD | MAY_BE_EMPTY)) |
         (dangers_of_set(shape.first) & MAY_LEAD) | (shape.nullable ? MAY_BE_EMPTY : 0);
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
    if (at_end_of_branch(&parser) && !to_end) {
      nowhere = set_union(nowhere, set_if(!from_start, shape.single));
      not_first = set_union(not_first, shape.lead);
    }
    read_branch(&parser);
  } while (parser.understood && take_operator(&parser, '|'));
  return left_without(nowhere) & left_without_first(not_first);
}

// `^-+` takes all of a set off the front. A branch for the end may follow: `^-+|-+$`.
static unsigned left_when_trimmed(Str regex, RegexStyle style) {
  Parser parser = {.rest = regex, .style = style, .understood = true};
  if (!str_consume(&parser.rest, "^") || take_operator(&parser, '('))
    return MAY_ANYTHING;
  Shape run = read_atom(&parser);
  bool trims =
      (str_consume(&parser.rest, "*") || take_operator(&parser, '+')) &&
      (take_operator(&parser, '|') ? read_alternatives(&parser).ends_anchored : !parser.rest.len);
  return trims ? left_without_first(run.single) : MAY_ANYTHING;
}

PatternFacts pattern_read_regex(Str regex, RegexStyle style) {
  Parser parser = {.rest = regex, .style = style, .understood = regex.len <= LONGEST_PATTERN};
  Shape shape = read_alternatives(&parser);
  if (!parser.understood || parser.rest.len)
    return (PatternFacts){MAY_ANYTHING, MAY_ANYTHING, MAY_ANYTHING};
  unsigned deleted = (set_is_every(shape.single) ? MAY_ANYTHING : left_without(shape.single)) &
                     left_when_trimmed(regex, style);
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

unsigned pattern_group_count(Str regex, RegexStyle style) {
  Parser parser = {.rest = regex,
                   .style = style,
                   .understood = regex.len <= LONGEST_PATTERN,
                   .reads_groups = true};
  read_alternatives(&parser);
  return parser.understood ? parser.captures : 0;
}

bool pattern_may_be_multiline(Arena *arena, Str options) {
  return str_contains(str_lower(arena, options), "multiline") ||
         str_contains_any(options, "123456789");
}

Str pattern_without_layout(Arena *arena, Str regex) {
  Buffer plain = {.arena = arena};
  char closer = 0; // of the brackets or the comment that is open
  bool in_count = false;
  for (size_t length = 0; regex.len; regex = str_skip(regex, length)) {
    char c = regex.data[0];
    length = c == '\\' ? 2 : 1;
    if (!closer && c == '[') {
      length += str_at(regex, length) == '^';
      length += str_at(regex, length) == ']';
    }
    if (!closer && char_in(c, "[#"))
      closer = c == '[' ? ']' : '\n';
    if (closer ? closer == ']' : !char_in(c, " \t\n\r\v\f"))
      buffer_add(&plain, str_slice(regex, 0, length));
    else if (in_count)
      return STR("(?"); // `{1, 2}` is text, and must not become a count
    in_count = !closer && (c == '{' || (in_count && char_in(c, "0123456789,")));
    closer = (char)(c == closer ? 0 : closer);
  }
  return buffer_str(&plain);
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
  // Whoever looks around is often after the whole match.
  bool keeps_whole = !number && parser.looks_around;
  if (parser.has_group)
    shape = (Shape){.anywhere = set_union(parser.in_groups, set_if(keeps_whole, shape.anywhere)),
                    .first = set_union(parser.first_in_groups, set_if(keeps_whole, shape.first)),
                    .free = true};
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
