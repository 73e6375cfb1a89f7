// The option grammars of catalog/programs/, compiled into the executable. docs/catalog.md gives the
// format, and the meaning of each kind, syntax word and tag.
#pragma once

#include "base/str.h"

typedef enum {
  KIND_DATA,
  KIND_CODE,
  KIND_RUNS,
  KIND_PACKAGE,
  KIND_CONFIG,
  KIND_PREFIX,
  KIND_FIELD,
  KIND_SETTING,
  KIND_MATCHES,
  KIND_OPTIONS,
  KIND_SHELL,
  KIND_FOLDER,
  KIND_VARIABLE,
  KIND_COMMAND_UNTIL,
  KIND_COMMAND_TEXT,
  KIND_PLACEHOLDER,
  KIND_VARIABLES,
  KIND_TARGET,
  // From here on, a kind takes all the words that are left.
  KIND_COMMAND,
  KIND_INPUT_COMMAND,
  KIND_SHELL_WORDS,
  KIND_JOB,
  KIND_SCRIPT,
  KIND_INPUT_SCRIPT,
  KIND_ARGUMENTS,
  KIND_COUNT
} ValueKind;

static inline bool kind_takes_the_rest(ValueKind kind) {
  return kind >= KIND_COMMAND;
}

typedef struct {
  ValueKind kind;
  const char *detail; // the characters of a prefix or a field; the patterns of a `keys` list
} ValueSpec;

typedef enum {
  TAKES_NEXT,          // attached, or else the next word
  TAKES_ATTACHED,      // attached or absent
  TAKES_NEXT_IF_PLAIN, // attached, or the next word unless that begins with a dash
} Takes;

// Lists (`spellings`, `tags`, `ends`...) are separated by spaces, for str_in. No text is null: what
// is absent is empty.
typedef struct {
  const char *name;
  const char *spellings;
  const char *tags;
  const char *why; // not empty for a dangerous option
  const char *instead;
  const ValueSpec *values;
  uint8_t value_count;
  Takes takes;
  bool last; // no option is read after it
} OptionSpec;

typedef struct {
  const char *text;
  const OptionSpec *option;
} Spelling;

typedef struct {
  const ValueSpec *values;
  uint8_t count;
  bool repeats;          // the last kind
  const char *condition; // the names of options, one of which must be in use
  const char *why;
  const char *instead;
} OperandSpec;

enum {
  SYNTAX_OPTIONS_FIRST = 1 << 0,
  SYNTAX_ABBREVIATIONS = 1 << 1,
  SYNTAX_NO_CLUSTERS = 1 << 2,
  SYNTAX_EITHER_DASH = 1 << 3,
  SYNTAX_SHORT_EQUALS = 1 << 4,
  SYNTAX_NEGATIONS = 1 << 5,
  SYNTAX_IGNORE_CASE = 1 << 6,
  SYNTAX_OLD_STYLE = 1 << 7,
  SYNTAX_INHERIT = 1 << 8,
  SYNTAX_PARTIAL = 1 << 9,
  SYNTAX_SEPARATE_VALUES = 1 << 10,
  SYNTAX_ENDS_FOR_ONE = 1 << 11,
  SYNTAX_LISTED_ONLY = 1 << 12,
};

// A program, or one of its subcommands.
typedef struct Grammar {
  const char *name;
  const char *aliases;
  const char *path; // the subcommands that lead here, joined by spaces; empty for a program
  const char *about;
  const char *tags;
  const char *ends;
  const char *insert;
  const char *fix;
  const char *language; // the id of one that execvet reads, or "other"
  const char *parser;
  const char *leaders; // the characters that can begin an option
  unsigned syntax;
  size_t longest_prefix; // of the spellings that end in `*`, with it
  const struct Grammar *parent;
  size_t first_subcommand; // for grammar_subcommand_at
  size_t subcommand_count;
  const Spelling *spellings; // sorted
  size_t spelling_count;
  const OptionSpec *const *dangers; // as written: the most telling first
  size_t danger_count;
  const OperandSpec *operands;
  size_t operands_count;
} Grammar;

// One row for each name and alias, sorted. A name that ends in `*` also matches a version.
typedef struct {
  const char *name;
  const Grammar *program;
} ProgramName;

ProgramName catalog_program_name(size_t index);
extern const size_t catalog_program_name_count;

// By file name, without its folder. These all return null for what is not listed.
const Grammar *catalog_program(Str name);
const Grammar *grammar_subcommand(const Grammar *grammar, Str name);
const Grammar *grammar_subcommand_at(const Grammar *grammar, size_t index);
// The grammar whose options also hold in `grammar`.
const Grammar *grammar_inherited(const Grammar *grammar);
// By an exact spelling, here or inherited.
const OptionSpec *grammar_option(const Grammar *grammar, Str spelling);
// By a whole name as the program would take it: abbreviated, negated, with either dash.
const OptionSpec *grammar_match_option(const Grammar *grammar, Str name);
// By the longest `-name*` spelling that begins `word`; `*length` is that of `-name`.
const OptionSpec *grammar_match_prefix(const Grammar *grammar, Str word, size_t *length);
// The most telling dangerous option, here or inherited, with a spelling that begins with `start`
// and is at most `longest` bytes long.
const OptionSpec *grammar_danger(const Grammar *grammar, Str start, size_t longest, Str *spelling);
// The same, among the options that can make up a word with the text `fixed` in it.
const OptionSpec *grammar_danger_holding(const Grammar *grammar, Str start, size_t longest,
                                         Str fixed, Str *spelling);

const Grammar *grammar_program(const Grammar *grammar);
// How to keep a value from being read as an option. `grammar` may be null.
const char *grammar_fix(Arena *arena, const Grammar *grammar);
// The program and the subcommand in backquotes, as messages name them.
const char *grammar_display_name(Arena *arena, const Grammar *grammar);
// Whether the grammar or a parent has the tag. False for null.
bool grammar_has_tag(const Grammar *grammar, const char *tag);
bool option_has_tag(const OptionSpec *option, const char *tag);
// Whether the value's `keys` list holds `key`; with `partial`, whether it may hold a key that
// begins so.
bool value_spec_lists(const ValueSpec *spec, Str key, bool partial);
// Whether the list may hold a key that begins with `start` and, after unknown text, ends with
// `end`.
bool value_spec_may_list(const ValueSpec *spec, Str start, Str end);
