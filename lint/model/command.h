// What every reader lowers its input to, and what the runner builds from an argv.
#pragma once

#include "lint/model/language.h"

typedef struct Disk Disk;
typedef struct Layer Layer;
typedef struct Policy Policy;
typedef struct Setting Setting;
typedef struct Walk Walk;
typedef struct WorkflowStep WorkflowStep;

typedef enum {
  TRIPWIRE_OFF,
  TRIPWIRE_DOWNLOADS, // only a download piped to a shell, as a warning: skills
  TRIPWIRE_FULL,      // Nika tasks and run commands
} Tripwire;

// What a page's prose says around a fence. Few commands ask, and searching is costly.
typedef struct Description {
  const Layer *(*find)(const struct Description *description); // the working folder's author
  bool (*is_set_up)(const struct Description *description);    // its heading says that it installs
} Description;

// What surrounds a command: all that rules and shared readers may know about the kind of file. The
// reader of that file supplies it. Every callback may be null, and gets `data` through `setting`.
struct Setting {
  const Policy *policy;  // null where nothing declares one
  Tripwire tripwire;     // for blocklist/001
  bool hostile_checkout; // the working folder is a stranger's, unless the disk says otherwise
  bool is_instruction;   // the text tells a model what to run, most often in its user's own project
  bool strict_names;     // a dangerous or non-POSIX variable name is an error, whatever its value
  bool running;          // the command is about to run, and its holes have values
  // Where a relative path to a script of this repository starts. Null: scripts are not followed.
  const char *script_folder;
  bool runs_own_scripts; // a hook or a server: a script that it names is likely the repository's
  bool is_example;       // on a reference page, which often shows what not to write
  Disk *disk;            // who wrote which files; null where that is not followed
  const Description *description; // may be null
  const WorkflowStep *step;       // null outside a workflow

  // The value of a variable that the script has not set. False makes it ambient, of unknown trust.
  bool (*variable)(const Setting *setting, Str name, Span use, Word *value);
  // What the file at `path` holds, if the enclosing file knows.
  bool (*read_file)(const Setting *setting, Word path, Word *contents);
  // A script sends `contents` to the file at `path`.
  void (*write_file)(const Setting *setting, Word path, Word contents, Span span);
  void *data;
};

// Null unless the prose says that the code is someone else's.
const Layer *setting_described(const Setting *setting);
// Whether the rules say the same of a command under either.
bool setting_judges_alike(const Setting *a, const Setting *b);

typedef struct {
  Word name;
  Word value;
} Assignment;

typedef VEC(Assignment) Assignments;

// What a child process inherits from the script that starts it. Either callback may be null.
typedef struct Exports {
  bool (*variable)(const struct Exports *exports, Str name, Span use, Word *value);
  bool (*read_file)(const struct Exports *exports, Word path, Word *contents);
  unsigned version; // changes when the script stores an untrusted value
  void *data;
} Exports;

typedef struct Command {
  const Setting *setting;
  Span span;
  Words words;             // the program first; none when the command only sets variables
  Assignments environment; // set for this command
  const Exports *exports;  // null: those of the setting. Valid only while the command is judged
  const Word *folder;      // the working folder, where something has changed it
  const Word *input;       // what a pipe, a here-document or a redirection feeds it
  bool inherits_input;     // `input` is the enclosing script's or loop's, and may never be read
  bool is_conditional;     // it stands in a branch of a shell script
  bool piped;              // a later stage of a pipeline
  bool merges_errors;      // its standard error goes with its output
  bool in_shell;           // written in shell text, not as an argv
  bool in_dash;            // the shell's `echo` decodes backslash escapes
  Words redirections;      // the files that the shell opens for it
  const Walk *wrapper;     // the command that starts this one: `timeout` for `timeout 5 git log`
  const Layer *layers;     // the disk as the command finds it; lint_command sets it
} Command;

// With its own copies of `folder` and `input`, which may lie in a script's values.
Command *command_copy(Arena *arena, const Command *command);
// A variable as the command sees it. False if it is ambient.
bool command_variable(const Command *command, Str name, Span use, Word *value);
// What the file at `path` holds, if the script or the enclosing file knows.
bool command_read_file(const Command *command, Word path, Word *contents);
// As `cd` would: a relative path starts from the folder that it had.
void command_enter_folder(Arena *arena, Command *command, Word folder);

// Text that a shell or an interpreter parses.
struct Code {
  const Setting *setting;
  // Findings start at a spliced piece, else at the word, else (if it has no span) at the piece.
  Word text;
  const Language *language; // null: it is only checked for values that land in it
  bool is_arithmetic; // an expression of the shell's arithmetic, where quoting protects nothing
  const char *parser; // as messages name it: "bash", "PowerShell", "`eval`", "bash arithmetic"
  const char *help;   // what to write instead, where the reader knows better than the rule
  bool has_argv_form; // the dialect could have given a list of words instead
  const struct Fix *argv_fix; // writes that list; may be null
  // The command that parses the text, with its environment, folder and input. May be null.
  const Command *command;
  Words arguments;  // $1 on, or sys.argv[1:]
  const Word *name; // $0, where the command gives it
  // Nothing here calls the script: its arguments and standard input are an unseen caller's.
  bool standalone;
  bool is_sample;      // a fence, which may show code and start nothing
  bool is_captured;    // what it prints is used, though no words start it
  bool is_inline;      // it is a word of its command, and no file
  bool stops_on_error; // the shell is started with -e, so a failed check ends the script
  // Told what is left of a variable from outside whenever the script has succeeded. May be null.
  void (*confined)(const struct Code *code, Str name, unsigned allowed);
  // Told how the script may end: ENDS_FOR_OWN and so on. May be null.
  void (*ended)(const struct Code *code, unsigned endings);
  // Where the shell is kept for later scripts, which start with its variables and folder. May be
  // null.
  struct Shell **session;
};

static inline bool code_is_shell(const Code *code) {
  return code->language && code->language->is_shell;
}

// A text file of NAME=value lines that later commands get as their environment: GITHUB_ENV.
typedef struct {
  const Setting *setting;
  const char *name;
  Word contents;
  Span span;
} EnvironmentFile;
