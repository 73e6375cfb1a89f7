#include "catalog/program.h"

#include "catalog/packed.h"

enum { LONGEST_NAME = 80 };

// A name put together on the stack. No spelling is as long as one that does not fit.
typedef struct {
  char data[LONGEST_NAME];
  size_t len;
} Name;

static Str name_join(Name *name, Str first, Str second, bool lower) {
  name->len = 0;
  if (first.len + second.len > sizeof name->data)
    return STR("");
  for (size_t i = 0; i < first.len + second.len; i++) {
    const char *c = i < first.len ? &first.data[i] : &second.data[i - first.len];
    name->data[name->len++] = (char)(lower ? char_lower(*c) : *c);
  }
  return (Str){name->data, name->len};
}

const Grammar *catalog_program(Str name) {
  const Grammar *program = packed_program(name);
  if (program || name.len >= LONGEST_NAME)
    return program;
  // macOS and Windows find a program in any letter case.
  char text[LONGEST_NAME];
  bool differs = false;
  for (size_t i = 0; i < name.len; i++) {
    text[i] = char_lower(name.data[i]);
    differs |= text[i] != name.data[i];
  }
  size_t len = name.len;
  if (len && text[len - 1] == 'e' && str_ends_with((Str){text, len}, ".exe"))
    len -= strlen(".exe");
  program = differs || len < name.len ? packed_program((Str){text, len}) : NULL;
  if (program)
    return program;
  while (len && (char_is_digit(text[len - 1]) || text[len - 1] == '.' || text[len - 1] == '-'))
    len--;
  text[len++] = '*';
  return packed_program((Str){text, len});
}

const Grammar *grammar_inherited(const Grammar *grammar) {
  return grammar->syntax & SYNTAX_INHERIT ? grammar->parent : NULL;
}

static bool is_before(const char *text, Str key) {
  size_t i = 0;
  while (i < key.len && text[i] && text[i] == key.data[i])
    i++;
  return i < key.len && (!text[i] || (unsigned char)text[i] < (unsigned char)key.data[i]);
}

// The first that is not before `start`.
static size_t first_spelling(const Grammar *grammar, Str start) {
  size_t low = 0;
  for (size_t high = grammar->spelling_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (is_before(grammar->spellings[middle].text, start))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const OptionSpec *grammar_option(const Grammar *grammar, Str spelling) {
  for (; grammar; grammar = grammar_inherited(grammar)) {
    size_t at = first_spelling(grammar, spelling);
    if (at < grammar->spelling_count && str_is(spelling, grammar->spellings[at].text))
      return grammar->spellings[at].option;
  }
  return NULL;
}

static bool begins_with(Str text, Str start) {
  return str_equals(str_slice(text, 0, start.len), start);
}

static const OptionSpec *match_abbreviation(const Grammar *grammar, Str start) {
  const OptionSpec *found = NULL;
  for (; grammar && start.len > 2; grammar = grammar_inherited(grammar)) {
    for (size_t at = first_spelling(grammar, start); at < grammar->spelling_count; at++) {
      const Spelling *spelling = &grammar->spellings[at];
      if (!begins_with(str_from(spelling->text), start))
        break;
      if (found && found != spelling->option)
        return NULL;
      found = spelling->option;
    }
  }
  return found;
}

static const OptionSpec *match_spelling(const Grammar *grammar, Str name) {
  const OptionSpec *option = grammar_option(grammar, name);
  bool is_long = str_starts_with(name, "--") || grammar->syntax & SYNTAX_NO_CLUSTERS;
  if (!option && is_long && grammar->syntax & SYNTAX_ABBREVIATIONS)
    return match_abbreviation(grammar, name);
  return option;
}

const OptionSpec *grammar_match_option(const Grammar *grammar, Str name) {
  static const OptionSpec negation = {
      .name = "", .spellings = "", .tags = "", .why = "", .instead = ""};
  Name lowered;
  Name other;
  bool two_dashes = str_starts_with(name, "--");
  const OptionSpec *option = match_spelling(grammar, name);
  if (!option && grammar->syntax & SYNTAX_IGNORE_CASE && name.len > 2) {
    name = name_join(&lowered, name, STR(""), true);
    option = match_spelling(grammar, name);
  }
  if (!option && grammar->syntax & SYNTAX_EITHER_DASH && str_at(name, 0) == '-')
    option = match_spelling(grammar, two_dashes ? str_skip(name, 1)
                                                : name_join(&other, STR("-"), name, false));
  if (!option && grammar->syntax & SYNTAX_NEGATIONS && str_consume(&name, "--no-") &&
      grammar_option(grammar, name_join(&other, STR("--"), name, false)))
    option = &negation;
  return option;
}

const OptionSpec *grammar_match_prefix(const Grammar *grammar, Str word, size_t *length) {
  Name starred;
  size_t longest = 0;
  for (const Grammar *owner = grammar; owner; owner = grammar_inherited(owner))
    longest = owner->longest_prefix > longest ? owner->longest_prefix : longest;
  for (size_t len = word.len < longest ? word.len : longest; len > 0; len--) {
    const OptionSpec *option =
        grammar_option(grammar, name_join(&starred, str_slice(word, 0, len), STR("*"), false));
    if (option) {
      *length = len;
      return option;
    }
  }
  return NULL;
}

static bool has_letter_with_value(const Grammar *grammar) {
  for (; grammar; grammar = grammar_inherited(grammar))
    for (size_t i = 0; i < grammar->spelling_count; i++)
      if (grammar->spellings[i].option->value_count && strlen(grammar->spellings[i].text) == 2)
        return true;
  return false;
}

// The text can be a part of the name, of a value in the same word, or of the rest of a cluster.
static bool can_hold(const Grammar *grammar, const OptionSpec *option, Str spelling, Str fixed) {
  bool attaches = !(grammar->syntax & SYNTAX_SEPARATE_VALUES);
  if (!fixed.len || str_ends_with(spelling, "*") || str_find(spelling, fixed, 0) != STR_NOT_FOUND ||
      (attaches && (option->value_count || str_contains(fixed, "="))))
    return true;
  if (spelling.len != strlen("-x") || grammar->syntax & SYNTAX_NO_CLUSTERS)
    return false;
  size_t letters = 0;
  while (char_is_name(str_at(fixed, letters)))
    letters++;
  return letters == fixed.len || (attaches && has_letter_with_value(grammar));
}

const OptionSpec *grammar_danger(const Grammar *grammar, Str start, size_t longest, Str *spelling) {
  return grammar_danger_holding(grammar, start, longest, STR(""), spelling);
}

const OptionSpec *grammar_danger_holding(const Grammar *grammar, Str start, size_t longest,
                                         Str fixed, Str *spelling) {
  for (const Grammar *owner = grammar; owner; owner = grammar_inherited(owner)) {
    for (size_t i = 0; i < owner->danger_count; i++) {
      const OptionSpec *option = owner->dangers[i];
      *spelling = STR("");
      // The longest spelling says the most.
      for (Str rest = str_from(option->spellings), next; str_next(&rest, ' ', &next);)
        if (begins_with(next, start) && next.len <= longest && next.len > spelling->len &&
            grammar_option(grammar, next) == option && can_hold(grammar, option, next, fixed))
          *spelling = next;
      if (str_ends_with(*spelling, "*"))
        spelling->len--;
      if (spelling->len)
        return option;
    }
  }
  return NULL;
}

const Grammar *grammar_program(const Grammar *grammar) {
  while (grammar->parent)
    grammar = grammar->parent;
  return grammar;
}

const char *grammar_fix(Arena *arena, const Grammar *grammar) {
  if (grammar && *grammar->fix)
    return grammar->fix;
  if (grammar && *grammar->insert)
    return arena_format(arena, "put `%s` before the value, after all options", grammar->insert);
  return "check that the value does not begin with a dash, or write `./` before a path";
}

const char *grammar_display_name(Arena *arena, const Grammar *grammar) {
  return arena_format(arena, "`%s%s%s`", grammar_program(grammar)->name, grammar->parent ? " " : "",
                      grammar->path);
}

bool grammar_has_tag(const Grammar *grammar, const char *tag) {
  for (; grammar; grammar = grammar->parent)
    if (str_in(str_from(tag), grammar->tags))
      return true;
  return false;
}

bool option_has_tag(const OptionSpec *option, const char *tag) {
  return option && str_in(str_from(tag), option->tags);
}

// On a mismatch only the latest `*` needs to take more, so the time is bounded by the product of
// the two lengths, and patterns are short.
static bool pattern_matches(Str pattern, Str text, bool partial) {
  size_t at = 0;
  size_t star = STR_NOT_FOUND;
  size_t resume = 0;
  for (size_t i = 0; i < text.len;) {
    if (str_at(pattern, at) == '*') {
      star = at++;
      resume = i;
    } else if (at < pattern.len && char_lower(pattern.data[at]) == char_lower(text.data[i])) {
      at++;
      i++;
    } else if (star != STR_NOT_FOUND) {
      at = star + 1;
      i = ++resume;
    } else {
      return false;
    }
  }
  while (str_at(pattern, at) == '*')
    at++;
  return partial || at == pattern.len;
}

// Whether `end` agrees with what follows the pattern's last `*`, as far as both go.
static bool pattern_may_end_with(Str pattern, Str end) {
  for (; pattern.len && end.len && pattern.data[pattern.len - 1] != '*'; pattern.len--, end.len--)
    if (char_lower(pattern.data[pattern.len - 1]) != char_lower(end.data[end.len - 1]))
      return false;
  return true;
}

static bool list_holds(const ValueSpec *spec, Str key, bool partial, Str end) {
  char first = char_lower(str_at(key, 0));
  for (const char *at = spec->detail; *at; at += *at == ' ') {
    Str pattern = {at, 0};
    while (*at && *at != ' ')
      at++;
    if (first && char_lower(*pattern.data) != first && *pattern.data != '*' && *pattern.data != '!')
      continue;
    pattern.len = (size_t)(at - pattern.data);
    bool excludes = str_consume(&pattern, "!");
    if (pattern_matches(pattern, key, partial && !excludes) && pattern_may_end_with(pattern, end))
      return !excludes;
  }
  return false;
}

bool value_spec_lists(const ValueSpec *spec, Str key, bool partial) {
  return list_holds(spec, key, partial, STR(""));
}

bool value_spec_may_list(const ValueSpec *spec, Str start, Str end) {
  return list_holds(spec, start, true, end);
}
