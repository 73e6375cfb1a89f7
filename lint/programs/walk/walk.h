// The option walker: what each word of a command is to its program, by the program's grammar in the
// catalog. Rules and readers ask it; none of them parses options.
#pragma once

#include "catalog/program.h"
#include "lint/model/command.h"

typedef enum {
  ROLE_PROGRAM,
  ROLE_SUBCOMMAND,
  ROLE_OPTION, // with any value that is attached to it
  ROLE_OPTION_VALUE,
  ROLE_END_OF_OPTIONS,
  ROLE_OPERAND,
  ROLE_NESTED, // a word of a command that this one starts
} Role;

// For an option whose name runs on into a hole.
typedef enum {
  OPEN_NAME_NONE,
  OPEN_NAME_REST,    // the hole completes the name: `--$V`
  OPEN_NAME_LETTERS, // the hole adds letters to a cluster: `-v$V`
} OpenName;

typedef struct {
  Role role;
  const Grammar *grammar;   // in force at this word; null where the catalog does not say
  bool reads_options;       // a word that began with a dash here would be an option
  bool reads_options_after; // and so would a further word that this one split into
  // How many of its first bytes decide its role: an option's name, a whole subcommand, `NAME=`.
  size_t name_length;
  OpenName open_name;
} Argument;

// One option as it is used. A cluster gives one for each letter.
typedef struct {
  Str name;    // the catalog's first spelling for a known option; otherwise as written, to any `=`
  bool known;  // the catalog lists it
  size_t word; // the index of the word that holds it
  Words values;
  const OptionSpec *spec; // null unless it is known
  Str written;            // the spelling in use: "-T" in `-sT`, "--upload" for `--upload-file`
} OptionUse;

// An operand or an option's value that the program acts on.
typedef struct {
  const ValueSpec *spec;
  Word value;
  size_t word;
  Str option; // as written; empty for an operand
  const char *why;
  const char *instead;
  bool confined; // an earlier option keeps program text from running commands
} ValueUse;

// A script that the command hands to a shell or an interpreter.
typedef enum { SCRIPT_INLINE, SCRIPT_FILE, SCRIPT_INPUT } ScriptPlace;

typedef struct {
  ScriptPlace place;
  const Language *language;
  const char *parser; // as messages name it
  Word word;          // its text or its path; nothing for standard input
  Words arguments;    // $1 on, or sys.argv[1:]
  const Word *name;   // $0, where the command gives it
  // The variables and folder of a script that runs elsewhere. Null: those of the command.
  const Command *surroundings;
} Script;

struct Walk {
  const Command *command;
  // The program's file name, or the catalog's name for it ("python" for python3.12). Empty when it
  // is not known.
  Str program;
  Str subcommand;         // the catalog's names, joined by spaces: "pr view"
  const Grammar *grammar; // of the innermost subcommand that the catalog lists; may be null
  Argument *arguments;    // one for each word
  VEC(OptionUse) options;
  Words operands;
  VEC(ValueUse) values;
  VEC(Command) nested; // what it starts: behind a wrapper, after find's -exec, `python -m pytest`
  VEC(Script) scripts;
};

// The walk borrows `command`.
const Walk *walk_command(Arena *arena, const Command *command);

// A program that the catalog does not know is taken to start a shell that it is given with `-c`, or
// a listed program after `--`. Null if there is none.
const Command *walk_presumed_command(Arena *arena, const Walk *walk);

// The last use of an option, under any of its spellings, or null.
const OptionUse *walk_option(const Walk *walk, const char *spelling);
// Its first value, or null.
const Word *walk_option_value(const Walk *walk, const char *spelling);

// Whether the program or its subcommand has the tag.
bool walk_has_tag(const Walk *walk, const char *tag);
// The first option in use that has the tag, or null.
const OptionUse *walk_tagged_option(const Walk *walk, const char *tag);
// Whether a value has, or may have, the form that makes the program act on it: the `@` of `curl
// -d`, a listed key of `git -c`. Always true for code and for what is run or loaded.
bool value_is_active(const ValueUse *use);
// The program and its subcommand as messages name them, in backquotes.
const char *walk_name(Arena *arena, const Walk *walk);

// The word before which an end-of-options marker must go to cover the operand at `index`. A BSD
// tool reads no marker after its first operand.
size_t walk_marker_place(const Walk *walk, size_t index);

// The last literal text that follows a hole, which the word holds whatever its values. May be
// empty.
Str word_fixed_text(Word word);
// The file name that a path ends in. False if a hole has a part in it.
bool word_file_name(Word word, Str *name);
bool word_names_standard_input(Word word);
// `$CFLAGS`, `inputs.options`: by its name, it is meant to hold options.
bool hole_is_named_for_options(const Hole *hole);
// Where the key ends in `key=value` or `key value`.
size_t setting_key_length(Str text);
