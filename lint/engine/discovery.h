// Turns the paths that the user names into the files to check.
#pragma once

#include "lint/engine/folder.h"
#include "lint/engine/workspace.h"

typedef struct {
  const char *path; // as it is shown
  const char *root; // of its repository, as it is shown
  const Format *format;
  bool named; // the user asked for this very file
  int error;  // set for a folder that could not be listed
} Target;

// Something that a walk would have checked, and could not.
typedef struct {
  const char *path;
  const char *kind; // an id of skip_kinds.tsv
} Skip;

// The kind of a file that is left out only if no other has it read.
#define SKIP_UNCALLED "uncalled"

typedef VEC(Skip) Skips;

typedef struct {
  // Set by the caller.
  Arena *arena;
  const Workspace *workspace;
  const Patterns *include; // picked as well
  const Patterns *exclude;
  bool only_known; // a named file counts only if a walk would pick it
  Ignoring ignoring;

  VEC(Target) targets; // each file once, in an order that the file system has no say in
  Skips skipped;
  Strs walked; // the absolute folders that were named

  Map real_folders; // a folder of named files, to its path with links resolved
  Map folders;      // absolute path, to its Folder
  Map seen;         // real path of a file, to its index in `targets`
} Discovery;

// Adds a file, or all that a walk of a folder picks. Returns 0, or an errno value if there is
// nothing at `path`.
int discovery_add(Discovery *discovery, const char *path);
// Whether some walk took in the whole of the absolute `folder`.
bool discovery_covers(const Discovery *discovery, Str folder);
