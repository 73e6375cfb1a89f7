// Whose code a command runs: its program, its script, or what a tool loads from its folder.
#pragma once

#include "lint/model/disk.h"
#include "lint/programs/launches/builds.h"

typedef struct {
  const Layer *layer;     // null if it loads nothing that is known to be someone else's
  const BuildsRow *build; // the tool that loads it; or else
  const Word *file;       // the file that is run; with neither, the program is not known
  const char *named_in;   // the tool's own file that mentions those files, if only that does
  bool is_package;        // `file` is the name of one that is installed
  bool is_doubtful;
  bool is_shipped; // the files come with the skill or the plugin
} Load;

static inline Load load_worse(Load first, Load second) {
  return first.layer && (!first.is_doubtful || !second.layer) ? first : second;
}

// The layer that holds a folder of the command: by the disk, a placeholder in `written`, or the
// prose. May be null, and so may `written`.
const Layer *layer_of_folder(Arena *arena, const Command *command, Str path, const Word *written);
Load load_of_file(Lint *lint, const Command *command, const Word *file);
// Whether the build is of files that come with the skill or the plugin.
bool load_is_shipped(Arena *arena, const Walk *walk, Build build);
Load load_of(Lint *lint, const Walk *walk);
// Whether a command that starts this one, or that it starts, surely loads someone else's code.
bool load_is_certain_nearby(Lint *lint, const Walk *walk);
// `load_of`, only as a build.
Load load_of_build(Lint *lint, const Walk *walk);
