// What a folder's place says about the files in it: whose repository they are in, which of them git
// ignores, and which of them are workflows, slash commands or parts of a skill.
#pragma once

#include "lint/engine/patterns.h"
#include "lint/engine/tracked_files.h"
#include "lint/formats/format.h"

// Where .gitignore files count.
typedef enum { IGNORING_EVERYWHERE, IGNORING_OUTSIDE_SKILLS, IGNORING_NOWHERE } Ignoring;

typedef struct Ignores {
  const struct Ignores *outer;
  Patterns patterns;
} Ignores;

// The Markdown that the manifests in one folder name. They are read when a page below is met.
typedef struct ManifestPages {
  struct ManifestPages *outer;
  Arena *arena; // null once they have been read
  Str folder;
  Map pages; // absolute path, to its NamedPage
} ManifestPages;

typedef struct {
  Str path; // absolute
  Strs segments;
  Str repository;         // the folder that holds .git, or the .github that this is in; or empty
  Str skill;              // the outermost folder at or above this one with a SKILL.md; or empty
  const Ignores *ignores; // the innermost .gitignore file that applies
  Ignoring ignoring;
  TrackedFiles *index; // null outside a git repository
  size_t ignored_from; // the index in `segments` of the outermost ignored folder, plus one; or zero
  bool in_claude;      // at or below a .claude folder
  bool in_commands;    // at or below a folder of slash commands
  bool in_agents;      // at or below a folder of agents' instructions
  bool in_plugin_scripts; // at or below a plugin's folder of programs
  ManifestPages *named;   // by the manifests at or above this folder
} Folder;

const Folder *folder_root(Arena *arena, Ignoring ignoring);
// Looks at the file system. Outside a git repository, a .gitignore file counts only if `walked`.
// `listed` joins the folder_marker of each of its entries, and spares it the look for the others.
const Folder *folder_child(Arena *arena, const Folder *parent, Str name, bool walked,
                           unsigned listed);
// A bit for each name that changes what kind of folder holds it; zero for any other.
unsigned folder_marker(Str name);
#define FOLDER_NOT_LISTED (~0U)

// The segments of the absolute path of `name`.
Strs folder_entry(Arena *arena, const Folder *folder, Str name);
// Whether the .gitignore files keep an entry from a walk. They do not hide what git tracks, or what
// a platform runs by its path.
bool folder_hides(const Folder *folder, Strs entry, bool is_folder);
// A quick test by the path alone, which most files of a large tree fail.
bool folder_may_pick(const Folder *folder, Str name);
Place folder_place(const Folder *folder, Str name);
// Whether a walk picks a file of this name and format.
bool folder_picks(const Folder *folder, Str name, const Format *format);
