// What the interpreter does not do for the shell: words and their expansion, commands and their
// streams, builtins and tests. This header is what those files share.
#pragma once

#include "lint/interp/interp.h"

// Of a variable's slot.
enum {
  VARIABLE_EXPORTED = 1,
  VARIABLE_INTEGER = 2,
  VARIABLE_ARRAY = 4,
  VARIABLE_ASSOCIATIVE = 8,
  VARIABLE_REFERENCE = 16,
  VARIABLE_HELD_TEXT = 32, // on some path it has held more than a number
  VARIABLE_READ_ONLY = 64,
  VARIABLE_DOUBTED = 128, // it may have changed unseen
  DECLARATION_MAY_BE_SKIPPED = 256
};

// Where standard output is being collected. For a substitution, what each branch prints is an
// alternative value, and it goes in `slot`. A file or a pipe takes every branch's lines instead.
typedef struct Capture {
  Slot *slot;
  WordBuilder text;
  struct Capture *outer; // of the caller, while a function prints
  bool is_pipe;
} Capture;

typedef struct {
  Str end; // of its name
  Word text;
  bool is_own; // the shell has made the text, and no other program
} WrittenFile;

typedef VEC(WrittenFile) WrittenFiles;

typedef struct Shell {
  Interp *interp;
  Heap *heap;
  Arena *arena;
  const Policy *policy; // the profile that must know of every command; most often null
  Object *functions;
  Strs exported_functions;
  Assignments computed;      // untrusted values that were stored under names with a known start
  Object *descriptors;       // `3` is the path that it writes to, `<3` what can be read from it
  Capture *capture;          // null: nobody reads the output
  const Value *fed;          // the one value that the input consists of, if it is one
  const Value *printed;      // the same for what the last command printed
  const Word *record;        // the input, while it is one record of a longer one
  VEC(const Node *) readers; // the `>(...)` of the command being run
  VEC(const Unit *) traps;
  struct OptionLoop *option_loop; // that is being run; may be null
  size_t outer_traps;             // those of the shells around this subshell
  bool is_at_program;             // the word being expanded may be a command's first
  bool inherits_errexit;
  uint32_t shifting_loop; // the start of one in which `$1` may be another value in each round
  // For a policy.
  Map doubted;             // names whose variables may change unseen
  WrittenFiles *written;   // by this shell, and by those around it and in it
  Join *aborted;           // where bash goes on after an error in an expansion
  size_t commands;         // run so far
  const Frame *trapped_in; // what the running trap has interrupted; null outside one
  Map trap_names;          // of the variables that traps use, and `@`
  size_t trapped_state;    // when they last ran; zero once something that they use may have changed
  const Node *arithmetic;  // the parts of the latest `((...))` that is a command
  bool doubts_all;
  Slot *errexit;       // holds `e` where `set -e` is on, whichever path has led here
  Facts substituted;   // what it says that the latest substitution has succeeded
  Outcome status;      // what it says that `$?` is zero, in the command that is being expanded
  Outcome next_status; // the same for `next_command`, which nothing can run before
  const Node *next_command;
  bool printed_numbers; // the last command did, and nothing else
  bool is_dash;         // or may be: `sh` is dash on Debian and Ubuntu
  bool quotes_for_bash; // it has used `%q` or `@Q`
  bool misreads_quotes; // it is `sh`, and has its text from a shell that has
  bool can_return;      // outside a function too, or in the subshell of one
  bool exports_all;
  bool changes_case;      // some variable does, as it is assigned
  bool reads_last_word;   // `$_`
  bool runs_last_stage;   // of a pipeline, itself
  bool may_succeed_early; // by an `exit` or a `return` before the end
} Shell;

static inline Span shell_span(const Shell *shell, const Node *node) {
  return interp_span(shell->interp, node);
}

// shell.c
// Shows the rules text that bash expands again, as `parser`.
void shell_judge_text(Shell *shell, Word text, const char *parser, const char *help);
// Runs `start` and `text` as `eval` would. Under a policy, the builtins that do so are refused.
void shell_run_text(Shell *shell, Str start, Word text, const char *parser, const char *help);
// Runs the traps that this shell or subshell has set, and forgets them.
void shell_run_traps(Shell *shell);

// rounds.c
// Runs the loop, or the traps if it is null, any number of times.
void shell_run_until_settled(Shell *shell, const Node *loop);
// Under a policy, any trap may run here.
void shell_may_trap(Shell *shell);

// variables.c
// With what checks have ruled out. A variable that nothing has set is of unknown trust.
const Value *shell_variable(Shell *shell, Str name, Span use);
// Null if neither the script nor anything around it has set it.
const Value *shell_variable_if_set(Shell *shell, Str name, Span use);
// An array's first item, or else the value.
const Value *shell_scalar(Shell *shell, const Value *value, Span use);
// Through any name reference.
Slot *shell_slot(Shell *shell, Str name, Span use);
void shell_set(Shell *shell, Str name, const Value *value, Span span);
// The same for a name that has been expanded, and may have a subscript.
void shell_set_named(Shell *shell, Word name, const Value *value, Span span);
Slot *shell_arguments(Shell *shell);

// option_loops.c
// Any loop that does not read lines.
void shell_run_option_loop(Shell *shell, const Node *node);
// Certain if `subject` is the option that this round of such a loop is for.
Outcome shell_option_matches(const Shell *shell, const Value *subject, Str glob);
// The letter that `getopts` gives, as far as it is known. `*arguments` is narrowed to those that
// its value may come from.
const Value *shell_next_option(Shell *shell, Word letters, const Value **arguments);

// assignments.c
void shell_assign(Shell *shell, const Node *assignment, unsigned attributes, bool local);
// `declare`, `export` and their kin. `words` come after the builtin's name.
void shell_declare(Shell *shell, Str builtin, const Node *words);

// words.c
// The words that a shell word expands to, as they are being built.
typedef struct {
  Shell *shell;
  Values words;
  WordBuilder current;
  const Value *whole; // the value that `current` began with
  size_t whole_pieces;
  Span span;
  bool splits; // false where the result is always one word
  bool started;
  bool repeats;
  bool has_text; // `current` may be more than a number
} Fields;

void fields_add_parts(Fields *fields, const Node *parts, Quoting quoting);
void fields_add_value(Fields *fields, const Value *value, Span span, Quoting quoting);
// Each item as a word of its own, as "$@" gives.
void fields_add_list(Fields *fields, const Value *list, Span span, Quoting quoting);
// What a word has become once it is split, as value_fields gives it.
const Value *shell_split_word(Shell *shell, const Value *word);
Values shell_expand(Shell *shell, const Node *words, const Node *end);
// Without splitting, as an assignment does. `word` may be null.
const Value *shell_expand_one(Shell *shell, const Node *word);
// The same, keeping the alternatives that its variables have.
const Value *shell_expand_value(Shell *shell, const Node *word);
// A subscript as a key. For anything but a table, bash evaluates it as arithmetic.
Word shell_expand_subscript(Shell *shell, const Node *word, bool is_table);
const Value *shell_expand_part(Shell *shell, const Node *part, Quoting quoting);
// Whether bash may expand braces in it.
bool shell_has_brace(const Node *word);
// The only part of a word, within any double quotes; else null.
const Node *shell_sole_part(const Node *word);
// The text of a word that is one piece of fixed text, quoted or not; else as it is written.
Str shell_fixed_text(const Node *word);

// parameters.c
void fields_add_parameter(Fields *fields, const Node *node, Quoting quoting);

// arithmetic.c
void shell_arithmetic(Shell *shell, const Node *parts);
void shell_arithmetic_value(Shell *shell, Word value, Span span);

// hidden.c. Without a `policy` nothing is judged or reported.
// `what` is a clause that says why a command may run here.
void hidden_report(Shell *shell, Span span, const char *what, const char *help);
// For what ordinary commands do too, and so is not worth a question under `deny` and `ask` rules.
void hidden_report_under_list(Shell *shell, Span span, const char *what, const char *help);
void hidden_report_arithmetic(Shell *shell, Span span);
void hidden_report_trap(Shell *shell, Span span);
bool hidden_may_be_table(const Value *value);
// A number that is not known. Here a number is any arithmetic that names no variable.
const Value *hidden_number(void);
bool hidden_is_numeric_text(Str text);
bool hidden_is_number(Shell *shell, const Value *value);
// Whether bash or the environment may have given the variable text.
bool hidden_begins_as_text(const Shell *shell, Str name);
// Whether the variable has never held anything else.
bool hidden_holds_numbers(Shell *shell, Str name, Span span);
bool hidden_may_assign(Str arithmetic);
bool hidden_prints_numbers(Words words);
// An assignment in arithmetic, which evaluation may not reach unless `is_certain`.
void hidden_set_number(Shell *shell, Str name, bool is_certain, Span span);
void hidden_judge_arithmetic(Shell *shell, const Value *value, Span span);
// The same for a variable's value.
void hidden_judge_variable(Shell *shell, Str name, Span span);
// A variable's name that has been expanded, and may have a subscript.
void hidden_judge_name(Shell *shell, Word name, Span span);
void hidden_judge_prompt(Shell *shell, const Value *value, Span span);
void hidden_judge_reference(Shell *shell, Word target, Span span);
// The variable is set, unset or hidden by a local one.
void hidden_judge_change(Shell *shell, Str name, const Value *value, Span span);
void hidden_judge_store(Shell *shell, Slot *slot, Str name, const Value *value, Span span);
void hidden_judge_unset(Shell *shell, Word name);
// A function that bash, or another shell, calls with arguments of its own.
void hidden_judge_function(Shell *shell, Str name, Span span);
// A command whose words have been expanded, and that may be a builtin.
void hidden_judge_builtin(Shell *shell, Values words, Span span);
// Syntax of bash that dash reads as commands.
void hidden_judge_extension(Shell *shell, const Node *node);
// A word of `[` or `test`.
void hidden_judge_test_word(Shell *shell, const Node *word);
// Whether the script's IFS splits the text elsewhere than at its blanks.
bool hidden_splits_otherwise(Shell *shell, Str text, Span span);
// Adds text of one word, and marks the part of it that is a pattern for files.
void hidden_add_unquoted(Fields *fields, Piece piece);

// doubts.c
const Value *shell_unknown(Shell *shell, Span span);
// Under a policy, the value or else unknown text.
const Value *shell_doubted(Shell *shell, const Value *value, Span span);
// For the text of `$'...'`.
bool shell_escapes_are_exact(Str text);
// For what `%q` or `@Q` makes of it. Bash writes other characters in a form that dash misreads.
bool shell_quoting_is_exact(Arena *arena, Word word);
// `words` come after the builtin's name.
bool shell_printf_is_exact(Arena *arena, Words words);
bool shell_output_is_exact(Shell *shell, const Command *command);

// From here on, no variable of that name is known to the letter.
void shell_doubt_name(Shell *shell, Str name);
bool shell_is_doubted(const Shell *shell, Str name, const Slot *slot);
// Whether an assignment before `last` is to a variable that has been read after the time `since`.
bool shell_reads_assigned(Shell *shell, const Node *first, const Node *last, uint32_t since);
// An error here would make bash drop the rest of the line.
void shell_may_abort(Shell *shell);
// Under a policy, what is run between these two may also be skipped, if `may_skip`.
void shell_begin_optional(Shell *shell, Join *join, bool may_skip);
void shell_end_optional(Shell *shell, Join *join);

// written_scripts.c
void shell_note_written(Shell *shell, Word path, Word text, bool is_own);
// Those that the command runs, copies or edits.
void shell_judge_files(Shell *shell, const Walk *walk);

// statuses.c
// `value` as it goes in `slot`. One such as `true` then tells what has been checked on this path.
const Value *shell_as_flag(Shell *shell, Slot *slot, const Value *value);
bool shell_tells_of_checks(const Value *value);
// The status or the flag that the word is, or null.
const Value *shell_status_in(Shell *shell, const Node *word);
// What it says that a status or a flag compares so with `text`.
Outcome shell_compare_status(const Value *status, Str sign, Str text);
// What `(( $? != 0 ))` or `(( status ))` says.
Outcome shell_test_arithmetic(Shell *shell, const Node *parts);

// conditions.c
// The words from `words` up to `end`.
Outcome shell_test(Shell *shell, const Node *words, const Node *end, bool double_brackets);
Outcome shell_match(Interp *interp, const Value *subject, const Node *pattern);
// Makes the tested values part of what the running function's status says, as its arguments are.
void shell_note_tested(Shell *shell, Outcome outcome);
// What `declare -F "command_$name"` says. `words` come after the builtin's name.
Outcome shell_names_function(Shell *shell, const Node *words);
// `words` are those of the command, or of a wrapper around it.
Outcome shell_grep(Shell *shell, const Walk *grep, Values words);
// With a backslash before each character that was quoted. False if it is not known.
bool shell_read_pattern(Shell *shell, const Node *word, Str *pattern, const Value **holes);

// commands.c
Outcome shell_run_command(Shell *shell, const Node *node, bool is_piped);
Outcome shell_run_redirected(Shell *shell, const Node *node);
// The command behind all wrappers.
const Walk *shell_innermost(Shell *shell, const Walk *walk);
// What can be read from the descriptor, or null.
const Word *shell_descriptor_input(Shell *shell, Word number);

// builtins.c
void shell_set_errexit(Shell *shell, bool is_on);
// Whether a command that fails here ends the shell.
bool shell_stops_on_error(Shell *shell);
// Applies what a builtin does to the shell itself. False if `words` is no such builtin.
bool shell_run_builtin(Shell *shell, Values words, const Command *command, Outcome *outcome);
// What `read` takes from `input` in turn. None if that is not known.
Values shell_records(Shell *shell, Word input, char delimiter);

// functions.c
// False if `words` calls no function of the script.
bool shell_call(Shell *shell, Values words, Outcome *outcome);
const Value *shell_run_function(Interp *interp, FunctionBody *run, const Value *callee,
                                const Call *call);

// statements.c
const Value *shell_evaluate(Interp *interp, const Node *node);
void shell_print(Shell *shell, const Value *text);
void shell_exit(Shell *shell, bool may_succeed);
Capture shell_capture(Shell *shell, bool by_branch);
const Value *shell_captured(Shell *shell, Capture *capture, Span span);
typedef enum { SUBSHELL_PLAIN, SUBSHELL_PIPED, SUBSHELL_CAPTURED } Subshell;
// Runs `statements` so that nothing that they change, check or end is seen outside.
Outcome shell_run_subshell(Shell *shell, const Node *statements, const Node *end, Subshell kind);
// The same, and returns what they print.
const Value *shell_run_captured(Shell *shell, const Node *node);
