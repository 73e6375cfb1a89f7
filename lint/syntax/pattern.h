// What matching a pattern, or failing to, says about a text. The patterns are never run: they are
// read for the characters that they let through. Each function returns the MAY_ bits that remain.
#pragma once

#include "lint/model/hole.h"

enum { LONGEST_PATTERN = 4096 }; // a longer one is not understood

typedef struct {
  bool anchored_start; // whatever the pattern says: re.match, grep -x
  bool anchored_end;
  bool perl_syntax;  // \d, \w, (?:...), and backslashes inside brackets
  bool basic_syntax; // ( ) | + ? { } need a backslash to be special
  bool one_line_dot; // `.` matches no line end
} RegexStyle;

typedef struct {
  unsigned matched;
  unsigned unmatched;
  // For a pattern that is one set of characters, perhaps repeated: what is left of a text once they
  // are all deleted, everywhere or after `^`. Anything, for other patterns.
  unsigned deleted;
} PatternFacts;

PatternFacts pattern_read_regex(Str regex, RegexStyle style);
// Whether the pattern is one set of characters, which has all of these.
bool pattern_has_characters(Str regex, RegexStyle style, const char *characters);
// For looking for plain text, anywhere or at the start.
PatternFacts pattern_read_literal(Arena *arena, Str text, bool at_start);
// What a captured group can hold; what the whole match can, if there is no group.
unsigned pattern_read_groups(Str regex, RegexStyle style);
// The same for one group, counted from 1, or for the whole match.
enum { PATTERN_WHOLE_MATCH = 1 << 16 };
unsigned pattern_read_group(Str regex, RegexStyle style, unsigned number);
// The number of the group that has this name, or zero.
unsigned pattern_group_number(Str regex, RegexStyle style, Str name);
// Zero if the pattern is not understood.
unsigned pattern_group_count(Str regex, RegexStyle style);
// What is left of a pattern for Python's `re.VERBOSE` without its white space and comments.
Str pattern_without_layout(Arena *arena, Str regex);
// The regular expression, without anchors, for a shell pattern in which a backslash quotes.
Str pattern_glob_to_regex(Arena *arena, Str glob);
// For the characters that tr's `set` names: `matched` is a text of those alone.
PatternFacts pattern_read_tr_set(Str set);
// Whether .NET's options, by name or as a number, may let an anchor match at each line.
bool pattern_may_be_multiline(Arena *arena, Str options);
