// Who wrote the files that commands work on. Each checkout, download or copy lays its files over
// those that were there, so a disk is a stack of layers, and the topmost that covers a path
// decides. Layers are immutable: a command keeps the stack as it found it.
#pragma once

#include "base/map.h"
#include "lint/model/command.h"

typedef enum {
  LAYER_OWN,         // written by the file that is being checked, or taken from its repository
  LAYER_MIXED,       // the author's downloads lie among the files below, and hide none of them
  LAYER_NEW_PROJECT, // `cargo new`
  LAYER_WORKTREE,    // a second checkout of whatever repository the command is in
  // From here on the files are someone else's.
  LAYER_DESCRIBED, // the prose says so
  LAYER_NAMED,     // a placeholder names the folder
  LAYER_UNPACKED,
  LAYER_WRITTEN, // the job has put an outsider's text in them
  LAYER_CLONE,   // in a workflow, also a download whose address an outsider names
  LAYER_PULL_REQUEST,
  LAYER_ARTIFACT,
} LayerKind;

struct Layer {
  LayerKind kind;
  const FlowStep *flow;  // ends where the files were put there
  unsigned refusing;     // the triggers under which the checkout refuses a fork's code
  bool is_doubtful;      // the files may well be the author's own
  bool has_fixed_source; // a clone of a repository whose address is written out
  bool is_dependency;    // a page has chosen them, as it would choose a package
  bool is_copy;          // single files or folders, put among others
  bool has_top_folder;   // an archive, as MARK_TOP_FOLDER says
  Str member; // of an archive that the job has packed: the part that is theirs, if not all
  // disk_add sets these.
  const Layer *below;
  Str path;
  bool is_pattern; // its path ends in one, such as `*.xml`
  unsigned triggers;
  unsigned count;
};

// A zeroed one is empty. The steps of a job share one, and so do the fences of a skill.
struct Disk {
  const Layer *top;
  Map fetched; // a set: local names for a pull request's commit
  Map copies;  // a set: the folders that a job checks its own repository out to, as they are opened
  Words program_folders; // that a job has put on PATH, and that may be the repository's
  // A clone or an archive whose folder has no known name, until the fence that made it enters one.
  const Layer *unnamed;
  const Setting *unnamed_in;
};

// What a workflow's triggers and conditions say about one step. A set of triggers has a bit for
// each row of github_triggers.tsv.
struct WorkflowStep {
  unsigned triggers;       // those that give it secrets in a run for an outsider
  const FlowStep *trigger; // the first of them, where it is written
  bool has_pull_request;   // one of them can be about a fork's pull request
  bool is_open;            // it runs without an act of someone who has write access
  bool is_guarded;         // an earlier test seems to keep forks out
  bool is_conditional;
  bool is_privileged; // the workflow has a trigger with secrets and a pull request, whatever its
                      // `if`
  const char *action; // the command is what this action amounts to; null in a script
};

// The layers as they are now.
const Layer *disk_top(const Setting *setting);

// One spelling for all the words that name a file. A hole stands for itself, and one in front makes
// the path begin with `{`, or with `/` if it is known to lie outside the working folder. `path` is
// relative to `folder`, and null for that folder itself.
Str disk_path(Arena *arena, Str folder, const Word *path);
// The same, from the command's working folder.
Str disk_path_for(Arena *arena, const Command *command, const Word *path);
// `start`, then the text of `word` after its first piece. Empty if some of that is not known.
Str disk_path_from(Arena *arena, const char *start, Word word);
// Empty unless the word is a path in the repository that starts at a known place.
Str disk_repository_path(Arena *arena, Word path);
// The absolute name of the file that has this spelling, as `realpath` prints it.
const Hole *disk_hole(Arena *arena, const Setting *setting, Str path);

// The layer that holds `path` for this command, or null. What begins with a hole is looked for in
// the folder where the script began, too.
const Layer *disk_find(const Command *command, Str path);
// The outsider's files that were put at `path` itself, or below it; or null.
const Layer *disk_find_in(const Command *command, Str path);
// The same, or those of a folder that `path` lies in.
const Layer *disk_find_around(const Command *command, Str path);
// Whether `layer`, which was found for `path`, holds it only if a hole in front is a relative path.
bool disk_is_guess(const Layer *layer, Str path);
// The layer of the author's downloads that may have replaced `path` of `layer`, or null.
const Layer *disk_find_mixed(const Command *command, const Layer *layer, Str path);
void disk_add(Lint *lint, const Setting *setting, Str path, Layer layer);
// A command stores `contents` in the file at `path`.
void disk_write(Lint *lint, const Command *command, Word path, Word contents, bool appends,
                Span span);
// Where the repository at `root` itself has `path`, if that lies in a copy of it. Otherwise `path`.
// `disk` may be null.
Str disk_original(Arena *arena, const Disk *disk, const char *root, Str path);
// The repository's own file of that spelling, for a search of all its text; or null.
const Source *disk_open(Lint *lint, const Command *command, Str path);
// What the file at `path` holds, if it is an outsider's.
bool disk_read(Arena *arena, const Command *command, Word path, Word *contents);

// Files that arrive at `span`. The flow starts at the trigger, if the setting has one.
Layer layer_new(Arena *arena, const Setting *setting, LayerKind kind, Span span, const char *how);
Layer layer_artifact(Arena *arena, const Setting *setting, Span span);
// Files whose source an outsider chooses in `address`. The flow starts at their value.
Layer layer_chosen(Arena *arena, Word address, Span span, const char *how);
// The same files, after a further step.
Layer layer_moved(Arena *arena, const Layer *layer, Span span, const char *how);
// The bytes of such files, on their way through a pipe or a variable: a downloaded archive.
// `name` is that of the file, and may be null.
const Hole *layer_contents(Arena *arena, const Layer *layer, const char *name);
// The reverse. False if `contents` are not those of such files.
bool layer_of_contents(Arena *arena, Word contents, Layer *layer);
// The same for a file that a tool will load, where any text of an outsider's counts.
bool layer_of_text(Arena *arena, const Setting *setting, Word text, Layer *layer);
// Whether an outsider chooses whom an address or a package's name leads to: its start, its server,
// or its account on GitHub. A pull request's own fields do not count.
bool disk_is_chosen_address(Word address);
// Whether the last part of `path` is a pattern for files of one kind: `*.xml`, `package*.json`.
bool disk_is_narrow_pattern(Str path);
// False for null.
static inline bool layer_is_untrusted(const Layer *layer) {
  return layer && layer->kind >= LAYER_DESCRIBED;
}
// Whether the checkout refuses a fork under every trigger that the command runs under.
bool layer_refuses_forks(const Layer *layer, const Setting *setting);
