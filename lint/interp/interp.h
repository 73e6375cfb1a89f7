// One abstract interpreter for every language. It runs a typed tree on abstract values: it takes
// every branch and joins them, follows the script's own functions, and hands each command that it
// meets to the rules. A language gives it a tree and a Dialect.
#pragma once

#include "lint/interp/heap.h"
#include "lint/interp/script_summaries.h"
#include "lint/model/forks.h"
#include "lint/syntax/masked.h"
#include "lint/syntax/syntax_cache.h"

typedef struct Interp Interp;
struct Call;
typedef const Value *FunctionBody(Interp *interp, const Value *callee, const struct Call *call);

typedef enum {
  SCOPING_FUNCTION, // an assignment makes a variable of the function's own
  SCOPING_BLOCK,    // only a declaration does
  SCOPING_DYNAMIC,  // a function sees its caller's variables
} Scoping;

// Where languages differ in what the same node means.
enum {
  TRAIT_BLOCK_VALUES = 1 << 0,   // a block has the value of its last statement
  TRAIT_YIELDS_RESULT = 1 << 1,  // what a function yields is its result, so branches are kept apart
  TRAIT_DOLLAR_NAMES = 1 << 2,   // only `$name` is a variable
  TRAIT_IGNORES_CASE = 1 << 3,   // in names, which are kept in lower case
  TRAIT_PARSED_FIRST = 1 << 4,   // a file with a syntax error does not start
  TRAIT_EARLY_DEFAULTS = 1 << 5, // a parameter's default is worked out where it is defined
  TRAIT_LIST_OPERATORS = 1 << 6, // `+` joins two lists, `*` repeats, and `+=` changes in place
  TRAIT_NULL_IS_NEUTRAL = 1 << 7,     // what is added to nothing is the result
  TRAIT_NAMES_BIND_FIRST = 1 << 8,    // a parameter that is given by name takes no position
  TRAIT_OPTION_RECORDS = 1 << 9,      // a record stands for arguments that are given by name
  TRAIT_CHAINED_CALLS = 1 << 10,      // a call gives a promise, with `.catch` and further methods
  TRAIT_ITERATES_ENTRIES = 1 << 11,   // a loop over a table gives pairs
  TRAIT_EVAL_AT_CALL = 1 << 12,       // baselines name a finding in `eval` by the call's first line
  TRAIT_MISSING_KEYS_RAISE = 1 << 13, // so a look-up in a table is a check of the key
  TRAIT_EXIT_IS_THROWN = 1 << 14,     // so what nothing catches may be a success
  TRAIT_SHARES_INPUT = 1 << 15,       // a process has the script's standard input by default
  TRAIT_CHECKED_PARAMETERS =
      1 << 16,                       // a call fails unless each argument is of its parameter's type
  TRAIT_MEMBERS_OF_ITEMS = 1 << 17,  // a member that a list lacks is read from each of its items
  TRAIT_ESCAPES_ANY = 1 << 18,       // a backslash before any sign is dropped
  TRAIT_UNICODE_FLAG = 1 << 19,      // a pattern has `\p{L}` only with the flag `u`
  TRAIT_KEYS_ARE_MEMBERS = 1 << 20,  // a plain object's keys name its members and methods
  TRAIT_INDEXED_CALLBACKS = 1 << 21, // `map` and its kin also pass the index and the list
  TRAIT_FILTERS_LISTS = 1 << 22,     // a comparison of a list gives those of its items that pass
  TRAIT_CASTS_OPERANDS = 1 << 23,    // a comparison casts its right side to the type of its left
  TRAIT_MATCH_IS_TRUTH = 1 << 24,    // a search of one text gives a truth value, and never null
};

typedef struct {
  const Language *language;
  const char *filler; // what covers a hole in the text that is parsed
  TreeParser *parse;
  Scoping scoping;
  unsigned traits;
  const char *constructor; // the name of that method
  const char *to_text;     // that of the one which makes text of an object; may be null
  const char *receiver;    // the name that a method's object has; null: its first parameter's
  const char *exports;     // the variable through which a module gives its members, if any
  const char *sources;     // words through which a script takes its caller's values; may be null
  const char *check_help;  // how to find a syntax error
  const char *shell_help;  // how to start a program without a shell
  // Rewrites a call that gives `text` to a shell as one with a list of words. May be null.
  const Fix *(*argv_fix)(Interp *interp, const struct Call *call, Word text);
  const char *eval_help;
  // Each may be null.
  // Runs the kinds of node that are the language's own.
  const Value *(*evaluate)(Interp *interp, const Node *node);
  // In place of the plain assignment to a name.
  void (*assign)(Interp *interp, Str name, const Value *value, Span span);
  // What it says that `subject` matches a case's pattern, or does not.
  Outcome (*match)(Interp *interp, const Value *subject, const Node *pattern);
  // Brackets `run`, which runs a function's body, and returns the call's result.
  const Value *(*run_call)(Interp *interp, FunctionBody *run, const Value *callee,
                           const struct Call *call);
  // Whether the script goes on with its next statement after one that has failed.
  bool (*survives_errors)(Interp *interp);
  // Takes what a script returns outside any function.
  void (*take_result)(Interp *interp, const Value *value);
  // The paths, from the importing file's folder, where a module of the repository's own may be.
  Strs (*module_paths)(Arena *arena, Str name);
} Dialect;

// A file, or a text that is run as code.
typedef struct {
  Masked script;
  SyntaxTree tree;
  bool is_imported;
} Unit;

typedef struct Frame {
  Object *variables;
  struct Frame *enclosing;
  struct Frame *call; // the frame of the function, or the file, that this is or is a block of
  struct Function *function;
  const Value *receiver;
  Slot *arguments;
  Map outer_names; // that the function has declared global or nonlocal
  Object *class;   // whose body this is
  bool is_captured;
} Frame;

// Who calls a function from outside the script. An untyped command line ignores annotations.
// With ENTRY_OPTIONS it gets one object of all the options.
typedef enum { ENTRY_NONE, ENTRY_COMMAND_LINE, ENTRY_UNTYPED, ENTRY_OPTIONS, ENTRY_MODEL } Entry;

typedef struct Function {
  const Node *definition;
  const Unit *unit;
  Frame *enclosing;
  const Object *owner;
  Values defaults;        // one for each parameter, where the language works them out in advance
  const Value *prototype; // made when it is first used
  const Value *wraps;     // what a decorator has put it in place of; may be null
  Entry entry;
  bool is_conditional; // a branch has defined it
  const Value *closed; // the types of those parameters of a tool that are confined; may be null
  struct FunctionRuns *runs; // shared by all the functions that one definition makes
} Function;

typedef struct {
  Str name;
  const Value *value;
} Keyword;

typedef struct Call {
  Span span;
  Values arguments;
  VEC(Span) places; // where each is written
  VEC(Keyword) keywords;
  const Value *spread;  // an object whose members are further keywords; may be null
  const Value *missing; // for parameters that get no argument; may be null
  Str name;             // of the library function that is called
  bool is_tagged;       // its arguments are a template's texts and values, in turn
  bool defers;          // a function among its arguments may be called at any later time
  bool constructs;      // `new`
  bool has_spread;      // so some of its arguments may not be there
  bool is_dropped;      // nothing takes its result, so nothing waits for a promise
  Str context;          // what else the callee's behaviour depends on
} Call;

struct LaterCall {
  const Value *callee;
  Call call;
};

// Where `break` and `continue` go.
typedef struct Breakable {
  struct Breakable *outer;
  Join *exit;
  Join *next; // null for a switch
  bool is_left_early;
} Breakable;

// The call that is being run.
typedef struct {
  Join returns;
  Values arguments;
  const Value *returned;
  uint32_t start;    // when it began
  unsigned branches; // around the call
  Slot *yielded;     // a list; null until something is yielded
} Activation;

// The choices that one command is being read with. See interp_pick.
typedef struct {
  VEC(struct Pick) picks;
  size_t rounds;
} Picks;

struct Interp {
  Lint *lint;
  Arena *arena;
  const Dialect *dialect;
  const Code *code;
  unsigned depth; // of the script among those being read
  void *state;    // the language's own
  Heap heap;

  const Unit *unit;
  Frame *frame;
  Activation *activation;
  Breakable *breakable;
  Join *raised;         // the handlers of the innermost `try`; may be null
  Join *exits;          // may be null
  const Value *thrown;  // what those handlers may catch; may be null
  unsigned conditions;  // that are being evaluated
  unsigned branches;    // around the statement, through all calls
  unsigned loops;       // around the statement, within its function
  uint32_t round_start; // when the innermost loop's round began; zero outside loops
  uint32_t loop_start;  // when the outermost loop began; zero outside loops
  bool repeating;       // in a later round of a loop
  Picks *picks;
  Slot *endings; // null if no one asks how the script ends
  unsigned endings_seen;

  Exports exports;
  Slot *folder;
  const Word *input;
  bool has_read_input;
  WordBuilder printed;
  Slot *has_printed; // null if nothing uses what it prints
  bool starts_processes;
  Map files;     // what the script has written, by path
  Map inherited; // variables from outside, as first read
  Map not_inherited;
  Map tainted; // names that have held a caller's or an outsider's value, to one such hole
  Map shared;  // those of them, and of members and lists, that more than one function can see
  Map modules;
  Map patterns; // what has been read of each regular expression
  size_t imported_bytes;
  Map deferred; // imports that have not been run, by the name of the value that stands for each
  Strs module_folders;
  Strs star_imports;
  Map library; // what its functions keep
  Map options; // that the script has declared, by destination
  const Value *environment;

  Values functions; // one for each definition
  size_t functions_judged;
  VEC(struct LaterCall) later;
  struct Recent *recent; // see interp_recent
  Map loaded;
  Map runs;
  Map summaries;
  Map commands;   // the calls of helpers that were looked at once time was short
  size_t effects; // commands
  size_t file_uses;
  size_t steps;
  size_t steps_allowed;
};

static inline Span interp_span(const Interp *interp, const Node *node) {
  return masked_span(&interp->unit->script, node->start, node->end);
}
static inline bool interp_has_trait(const Interp *interp, unsigned trait) {
  return interp->dialect->traits & trait;
}
static inline size_t interp_cost(const Interp *interp) {
  enum { VISITS_A_STEP = 16 };
  return interp->steps + interp->heap.visits / VISITS_A_STEP;
}
// Work that only adds precision is done until a script has cost a fixed multiple of its size.
// Values take most of the memory, so they count too once there are many.
static inline bool interp_has_time(const Interp *interp) {
  enum { FREE_VALUES = 24 * 1024, STEPS_A_VALUE = 4 };
  size_t values = interp->heap.values > FREE_VALUES ? interp->heap.values - FREE_VALUES : 0;
  return interp_cost(interp) + values * STEPS_A_VALUE < interp->steps_allowed;
}
// Work without which a finding may be lost goes on for longer.
static inline bool interp_has_overtime(const Interp *interp) {
  enum { OVERTIME = 8 };
  return interp_cost(interp) < OVERTIME * interp->steps_allowed;
}

// interp.c
Interp *interp_new(Lint *lint, const Dialect *dialect, const Code *code);
// Words and holes outlast it; values do not.
void interp_delete(Interp *interp);
// Past its time a script is summarised, which is not enough to let it run.
void interp_refuse_if_summarised(Interp *interp);
// Null once a limit is exceeded.
Unit *interp_load(Interp *interp, Word text);
// Runs it in the current frame, and reports the regions that could not be parsed.
const Value *interp_run(Interp *interp, const Unit *unit);
// All of that, and then the functions that nothing has called.
Word interp_read(Lint *lint, const Dialect *dialect, const Code *code);
// See Language.
const bool *interp_expression_holes(Lint *lint, const Dialect *dialect, Word script);
Strs interp_imports(Lint *lint, const Dialect *dialect, Word script);
// Reads or writes outside the script. See script_access.
bool interp_access(Interp *interp, struct ScriptAccess *access);
// A place to keep the value that `what` gives at `offset` of the current unit, which holds null
// unless it was kept there lately.
const Value **interp_recent(Interp *interp, const void *what, uint32_t offset);
// A value of unknown trust, named by the text at `span`.
const Value *interp_unknown(Interp *interp, Span span, const char *why);
// A command is judged once for each way to choose among its values' alternatives:
//   for (Picks picks = {0}; interp_next_picks(interp, &picks);) ... interp_pick(...) ...
bool interp_next_picks(Interp *interp, Picks *picks);
// This round's alternative of `value`; `value` itself outside such a loop, or if there are too
// many. The same `key` gets the same one.
const Value *interp_pick(Interp *interp, const void *key, const Value *value);
// What an earlier round gave to interp_pick for `key`, or null.
const Value *interp_picked_from(const Interp *interp, const void *key);

// variables.c
Frame *frame_new(Interp *interp, Frame *enclosing);
// Its variables last beyond its end.
void frame_capture(Frame *frame);
// Goes back to `outer`.
void frame_leave(Interp *interp, Frame *outer);
Frame *frame_of_file(const Interp *interp);
// Null if no frame has the name.
Slot *variable_find(Interp *interp, Str name);
void variable_store(Interp *interp, Slot *slot, Str name, const Value *value, Span span);
const Value *variable_read(Interp *interp, Str name, Span span);
// To a name, a member, an index or a pattern. `flags` are those of an assignment.
void interp_assign(Interp *interp, const Node *target, const Value *value, unsigned flags);
// A variable of the environment as the script was started with it. Null if nothing says.
const Value *variable_inherited(Interp *interp, Str name, Span span);
// The same, but of unknown trust if nothing says.
const Value *variable_ambient(Interp *interp, Str name, Span span);
// Shows the rules that later commands get this variable.
void variable_export(Interp *interp, Word name, Word value, Span span);

// files.c
bool files_read(Interp *interp, Word path, Word *contents);
// The same, with standard input, and a stand-in for a file that is not known.
Word files_contents(Interp *interp, Word path);
void files_write(Interp *interp, Word path, Word contents, bool appends, Span span);
// A path from which `contents` can be read, as `<(...)` gives.
Word files_pipe(Interp *interp, Word contents, Span span);
// Null while it is the one that the enclosing file starts in.
// Back to the folder in which the script began.
void files_leave_folder(Interp *interp);
// The script itself, as the disk sees a command.
Command files_as_command(Interp *interp);
const Word *files_folder(Interp *interp);
// A script that is written in a workflow loads the file as code.
void files_load(Interp *interp, Word path, Span span);
void files_change_folder(Interp *interp, Word target, Span span);

// statements.c
const Value *interp_evaluate(Interp *interp, const Node *node);
// The same for code that only some paths run.
const Value *interp_evaluate_branch(Interp *interp, const Node *node);
// What it says that the value is true, or false.
Outcome interp_truth(Interp *interp, const Value *value);
Outcome interp_condition(Interp *interp, const Node *node);
void interp_throw(Interp *interp, const Value *value);
// A call inside a `try` may fail with an error that quotes its arguments.
void interp_may_fail(Interp *interp, const Call *call);
// Evaluates `node`, and has `*raised` meet every state in which it may have raised. Returns its
// value, and sets `*error` to what it may have thrown, or null.
const Value *interp_try(Interp *interp, const Node *node, Join *raised, const Value **error);

// flags.c
// It goes with a Join: begin both together, arrive here first, and end this last.
typedef struct {
  size_t mark;
  uint32_t since;
  Facts checked; // on each path so far
  VEC(struct Flag) known;
} Flags;

// Whether it may hold what an earlier round of a loop has left in it.
bool flags_is_carried(const Interp *interp, const Slot *slot);
Flags flags_begin(Interp *interp);
void flags_arrive(Interp *interp, Flags *flags);
void flags_end(Interp *interp, const Flags *flags);

// loops.c
void loop_run_while(Interp *interp, const Node *node);
void loop_run_for(Interp *interp, const Node *node);
// A `break` or a `continue`.
void loop_run_break(Interp *interp, const Node *node);
// Runs `body` once for each of `count` rounds, after `enter`.
void interp_run_rounds(Interp *interp, const Node *body, size_t count,
                       void (*enter)(Interp *interp, size_t round, const void *data),
                       const void *data);
// Runs rounds of the `while` loop one by one, for as long as `goes_on`, and then the loop as a
// whole. Only that reads the branches which no round takes.
void interp_run_peeled(Interp *interp, const Node *node,
                       bool (*goes_on)(Interp *interp, void *data), void *data);
// `break`, or `continue`, out of so many loops.
void interp_break(Interp *interp, size_t levels, bool continues);
// What a loop over `value` gives.
const Value *interp_element(Interp *interp, const Value *value, Span span);
// The list without its first items. In a loop, any number of them may have gone.
const Value *interp_shift(Interp *interp, const Value *list, size_t count);

// endings.c
// What a test says, given its result in a run for a fork.
Outcome endings_outcome(Interp *interp, Truth for_fork);
// The script goes on, but will have failed.
void endings_fail(Interp *interp);
bool endings_may_succeed(Word status);
// The current path leaves the script.
void endings_arrive(Interp *interp, bool may_succeed);
// `true` or `name=true`, written where no fork's run comes, is false or empty for a fork; and
// so for `false`.
Word endings_flag(Interp *interp, Word text);
void endings_tell(Interp *interp, const Unit *unit);

// expressions.c
const Value *expression_evaluate(Interp *interp, const Node *node);
// Starts the list of what `activation` yields, where the language follows it along each path.
void yields_begin(Interp *interp, Activation *activation);
// Null if nothing is yielded.
const Value *yields_end(Activation *activation);

// operators.c
const Value *evaluate_chain(Interp *interp, const Node *node);
const Value *interp_operate(Interp *interp, const Value *left, Operator op, const Node *right,
                            Span span);
// What it says that `value` is one of `allowed`, or is not.
Outcome interp_is_among(Interp *interp, const Value *value, const Value *allowed);
// What it says that `whole` holds `part`.
Outcome interp_contains(Interp *interp, const Value *whole, const Value *part);

// strings.c
const Value *evaluate_string(Interp *interp, const Node *node);
const Value *string_concat(Interp *interp, const Value *left, Str between, const Value *right,
                           Span span);
// Fills the format that is the call's first argument: its `%s` with `values`, or if that is null,
// its `{}`, `{0}` and `{name}` with the other arguments.
const Value *string_fill(Interp *interp, const Call *call, const Value *values);
// Whether it is one of several names of scripts, which a longer text must keep apart.
bool string_chooses_script(const Value *value);
// What an object's own method makes of it as text. Any other value is returned as it is.
const Value *string_of(Interp *interp, const Value *value, Span span);

// members.c
const Value *member_read(Interp *interp, const Value *object, Str name, Span span);
// A method or a member of the script's own; null if the object has none.
const Value *member_find(Interp *interp, const Value *object, Str name);
// An instance's method that the language calls by itself, such as `__getitem__`; or null.
const Value *member_special(Interp *interp, const Value *object, const char *name);
// A member that the object does not hold: what `__getattr__` gives, or a global. Else null.
const Value *member_computed(Interp *interp, const Value *object, Word name, Span span);
// Any member whose name may be `name`.
const Value *member_any(Interp *interp, const Value *object, Word name, Span span);
const Value *index_read(Interp *interp, const Value *container, Word key, Span span);
// The same, and that a fixed table has an item says that the key is one of its own.
// With `raises`, the script goes on only if the table has the key.
const Value *index_look_up(Interp *interp, const Value *container, const Value *key, bool raises,
                           Span span);
void index_write(Interp *interp, const Value *container, Word key, const Value *value, Span span);
// From `start` on; a null start is not known.
// The place that an index names, from either end. SIZE_MAX if it is not known.
size_t list_position(Values items, Word index);
// Where `--` is, or else the end. An untrusted item of unknown place is taken to stand before it.
size_t list_marker(Values items);
// `end` may be null.
const Value *slice_read(Interp *interp, const Value *container, const Value *start,
                        const Value *end, Span span);
// Gives each list that `container` may be the items that `change` makes of it.
void list_change(Interp *interp, const Value *container,
                 const Value *(*change)(Interp *interp, const Value *list, const Value *argument),
                 const Value *argument);
const Value *list_extended(Interp *interp, const Value *list, const Value *more);

// calls.c
const Value *evaluate_call(Interp *interp, const Node *node);
const Value *interp_call(Interp *interp, const Value *callee, const Call *call);
// With one or two arguments. `second` may be null.
const Value *interp_call_with(Interp *interp, const Value *callee, const Value *first,
                              const Value *second, Span span);
void call_add(Interp *interp, Call *call, const Value *value, Span place);
void call_add_items(Interp *interp, Call *call, const Value *list, Span place);
Call call_with_partial(Interp *interp, const Call *partial, const Call *call);
// Calls it, or not.
const Value *call_optionally(Interp *interp, const Value *callee, const Call *call);
// The same, and tells the dangers that `check` has `left` on the path where it is called.
const Value *call_as_check(Interp *interp, const Value *callee, const Call *call, Slot *check,
                           unsigned *left);
// Calls it, or not, and again once the script has ended, when its variables may hold something
// else.
const Value *call_later(Interp *interp, const Value *callee, const Call *call);
void calls_run_later(Interp *interp);
// By position or by keyword, which may be null. Null if it is not given.
const Value *call_argument(Interp *interp, const Call *call, size_t position, const char *keyword);
Word call_text(Interp *interp, const Call *call, size_t position, const char *keyword);
// The result of a function that is not known: any part of what it is given.
const Value *call_derived(Interp *interp, const Call *call);
// The same, after calling any function that it is handed.
const Value *call_unknown(Interp *interp, const Call *call);

// functions.c
const Value *function_define(Interp *interp, const Node *node);
const Value *function_call(Interp *interp, const Value *callee, const Call *call);
void function_return(Interp *interp, const Value *value);
// Runs it, or not, as a caller outside the script would.
void function_run_unseen(Interp *interp, const Value *callee);
// Runs those that nothing has called on arguments of unknown trust, and those that a command line
// or a model calls on theirs.
void functions_run_uncalled(Interp *interp);

// classes.c
const Value *class_define(Interp *interp, const Node *node);
// `call` is null for an object that is made elsewhere.
const Value *class_construct(Interp *interp, const Value *class, const Call *call);
// Gives an object, or what a function makes, a further prototype. Returns `heir`.
const Value *class_inherit(Interp *interp, const Value *heir, const Value *base);
// The class that a plain function stands for after `new`, and such a call of it.
const Value *function_prototype(Interp *interp, const Value *function);
const Value *function_construct(Interp *interp, const Value *function, const Call *call);

// modules.c
// The module of a name that the script has worked out. Null if it is not known.
const Value *module_at(Interp *interp, Word path, Span span);
// Modules are also looked for there, if it is a folder of the repository.
void module_add_folder(Interp *interp, Word path, Span span);
// The same as module_at for a whole file name, which starts in the working folder if it is
// relative.
const Value *module_in_file(Interp *interp, Word path, Span span);
const Value *module_import(Interp *interp, const Node *node);

// deferred_imports.c
// What stands for the value of `node` until it is used, if that is an import to put off; or null.
const Value *import_defer(Interp *interp, const Node *node);
// Runs the imports that `value` may stand for.
const Value *import_resolve(Interp *interp, const Value *value);

// printing.c
void printing_begin(Interp *interp);
void printing_add(Interp *interp, Word text);
// Empty if nothing was seen to be printed. `result` is the script's value, and `unit` may be null.
Word printing_end(Interp *interp, const Unit *unit, const Value *result);
