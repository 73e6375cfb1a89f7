// Whose files a build loads: those of its folder, its operands, or what was copied among them.
#include "base/glob.h"
#include "base/path.h"
#include "catalog/tables/agent_variables.h"
#include "catalog/tables/code_extensions.h"
#include "catalog/tables/project_files.h"
#include "lint/model/lint.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/loads.h"
#include "lint/programs/launches/printed_files.h"

// The path of the outsider's files that `find` starts the command for, or nothing.
static Str found_files(Arena *arena, const Command *command) {
  const Hole *names = command->wrapper ? untrusted_file_names(arena, command->wrapper) : NULL;
  return names && names->origin.kind == ORIGIN_PATH ? str_from(names->origin.name) : STR("");
}

typedef enum { LOADED_NEVER, LOADED_PERHAPS, LOADED_SURELY } Loaded;

static bool is_one_of(Arena *arena, const Walk *walk, const BuildsRow *build, Str programs) {
  Words rest = {0};
  for (Str verb, program; str_next(&programs, ' ', &verb) && str_next(&verb, '.', &program);)
    if (str_is(program, "*") ||
        (str_is(program, build->program) &&
         (!verb.len || invocation_has_verb(arena, walk, str_terminated(arena, verb), &rest))))
      return true;
  return false;
}

// Whether a build of `folder` loads the files of `layer`, which lie below it, by their name.
static Loaded project_loads(Arena *arena, const Walk *walk, const BuildsRow *build, Str folder,
                            const Layer *layer) {
  Str inside = str_is(folder, ".") ? layer->path : str_skip(layer->path, folder.len + 1);
  Str name = str_slice(inside, 0, str_find_char(inside, '/'));
  bool is_whole = layer->is_copy && name.len == inside.len;
  bool is_pattern = is_whole && layer->is_pattern;
  if (is_pattern && catalog_code_extensions_find(str_skip(name, str_find_last_char(name, '.') + 1)))
    return LOADED_SURELY;
  Loaded loaded = LOADED_NEVER;
  for (size_t i = 0; i < CATALOG_PROJECT_FILES_COUNT; i++) {
    const ProjectFilesRow *row = &catalog_project_files[i];
    if (!glob_match_path(str_from(row->name), name) &&
        !(is_pattern && glob_match_path(name, str_from(row->name))))
      continue;
    if (is_whole && is_one_of(arena, walk, build, str_from(row->programs)))
      return LOADED_SURELY;
    loaded = LOADED_PERHAPS;
  }
  return loaded;
}

// An outsider's files that were put into the project at `folder`. A tool that `searches` it may
// find a checkout of any name.
static Load load_from_below(Arena *arena, const Walk *walk, const BuildsRow *build, Str folder,
                            bool searches) {
  // Past this many that were overwritten again, the next is taken to be there still.
  enum { MOST_OVERWRITTEN = 8 };
  size_t overwritten = 0;
  const Command *command = walk->command;
  Load load = {0};
  for (const Layer *layer = command->layers; layer; layer = layer->below) {
    if (!layer_is_untrusted(layer) || !path_is_within(layer->path, folder) ||
        str_equals(layer->path, folder))
      continue;
    Loaded loaded = project_loads(arena, walk, build, folder, layer);
    bool may_load =
        !load.layer && command->setting->step && (loaded || (searches && !layer->is_copy));
    if ((loaded != LOADED_SURELY && !may_load) ||
        (disk_find(command, layer->path) != layer && ++overwritten <= MOST_OVERWRITTEN))
      continue;
    load = (Load){.layer = layer, .is_doubtful = loaded != LOADED_SURELY};
    if (!load.is_doubtful)
      break;
  }
  return load;
}

static bool mentions_path(Str text, Str path) {
  for (size_t at = 0; (at = str_find(text, path, at)) != STR_NOT_FOUND; at += path.len)
    if (!char_is_name(str_at(text, at - 1)) && !char_is_name(str_at(text, at + path.len)) &&
        !char_in(str_at(text, at - 1), ".-") && !char_in(str_at(text, at + path.len), ".-:"))
      return true;
  return false;
}

// The repository's own makefile, or the like, may enter the latest checkout below its folder.
static Load load_through_own_file(Lint *lint, const Walk *walk, const BuildsRow *build,
                                  Str folder) {
  enum { MOST_SEARCHED = 64 * 1024 };
  const Command *command = walk->command;
  const char *root = command->setting->script_folder;
  const Layer *layer = command->setting->step && root ? disk_find_in(command, folder) : NULL;
  if (!layer || layer->is_copy || str_equals(layer->path, folder))
    return (Load){0};
  for (size_t i = 0; i < CATALOG_PROJECT_FILES_COUNT; i++) {
    const ProjectFilesRow *row = &catalog_project_files[i];
    if (strchr(row->name, '*') || !str_in(str_from(build->program), row->programs))
      continue;
    Str path = path_join(lint->arena, folder, str_from(row->name));
    const Source *own =
        lint_open(lint, path_join(lint->arena, str_from(root), path), command->span);
    if (own && mentions_path(str_slice(own->text, 0, MOST_SEARCHED),
                             str_skip(layer->path, str_is(folder, ".") ? 0 : folder.len + 1)))
      return (Load){.layer = layer, .named_in = row->name, .is_doubtful = true};
  }
  return (Load){0};
}

static bool is_address(Word word) {
  return (str_contains(word.prefix, "://") && !str_contains(word.prefix, "file://")) ||
         str_starts_with(word.prefix, "git@");
}

static Load load_of_operand(Arena *arena, const Walk *walk, const BuildsRow *build, Str folder,
                            Word operand) {
  const Command *command = walk->command;
  if (is_address(operand))
    return (Load){0};
  Layer piped = {0};
  if (word_is(operand, "-") && command->input && layer_of_contents(arena, *command->input, &piped))
    return (Load){.layer = ARENA_CLONE(arena, piped)};
  // `./a[dev]` is the folder with some of its optional dependencies.
  Word extras = {0};
  if (operand.prefix.len > 1 && str_ends_with(operand.prefix, "]"))
    word_cut(arena, operand, STR("["), &operand, &extras);
  if (build->when == BUILDS_WHEN_FLAKE) {
    word_cut(arena, operand, STR("#"), &operand, &extras);
    word_cut(arena, operand, STR(":"), &extras, &operand);
  }
  Str path = disk_path(arena, folder, &operand);
  const Layer *layer =
      operand.prefix.len ? layer_of_folder(arena, command, path, NULL) : disk_find(command, path);
  if (layer_is_untrusted(layer))
    return (Load){.layer = layer};
  // Go's `a/...` and the pattern `a/**/*.md` reach every folder below `a`.
  size_t deep = str_is(path_basename(path), "...") ? path.len - 1 : str_find(path, STR("**"), 0);
  bool is_deep = deep != STR_NOT_FOUND;
  return load_from_below(arena, walk, build,
                         is_deep ? path_dirname(str_slice(path, 0, deep + 1)) : path,
                         is_deep || build->loads == BUILDS_LOADS_TREE);
}

Load load_of_build(Lint *lint, const Walk *walk) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  Build build = build_launched(arena, walk);
  if (!build.row)
    return (Load){0};
  const Word *moved = invocation_value(arena, walk, build.row->folder);
  Str folder = moved ? disk_path_for(arena, command, moved) : invocation_folder(arena, walk);
  Str found = found_files(arena, command);
  if (found.len && invocation_option(arena, command->wrapper, "-execdir -okdir"))
    folder = found;
  Load load = {0};
  if (build.row->loads != BUILDS_LOADS_OPERANDS || !build.paths.count) {
    load.layer =
        layer_of_folder(arena, command, folder, moved ? moved : invocation_named_folder(walk));
    if (!layer_is_untrusted(load.layer))
      load = load_from_below(arena, walk, build.row, folder,
                             build.row->loads == BUILDS_LOADS_TREE && !build.paths.count);
  } else if (build.row->when == BUILDS_WHEN_ALWAYS && is_address(build.paths.items[0])) {
    folder = STR("/"); // the Dockerfile of a remote context is a file of that context
  }
  for (size_t i = 0; i < build.paths.count && (!load.layer || load.is_doubtful); i++)
    load = load_worse(load, load_of_operand(arena, walk, build.row, folder, build.paths.items[i]));
  load = load.layer ? load : load_through_own_file(lint, walk, build.row, folder);
  if (!load.layer)
    return (Load){0};
  load.build = build.row;
  load.is_doubtful = load.is_doubtful || build.row->counts == BUILDS_COUNTS_NOTE;
  return load;
}

// The folder of the skill or the plugin that the file comes with, as far as its path shows.
static Str shipped_folder(const Source *file) {
  Str folder = path_dirname(str_from(file->path));
  return str_in(path_basename(folder), "scripts hooks bin tools") ? path_dirname(folder) : folder;
}

static bool is_shipped_path(Arena *arena, const Word *word, const Source *file) {
  const Hole *start = word && word->count && file ? word->pieces[0].hole : NULL;
  if (!start || word_trust(*word) != TRUST_TRUSTED)
    return false;
  const AgentVariablesRow *row = catalog_agent_variables_find(str_from(start->origin.name));
  if (row)
    return row->value != AGENT_VARIABLES_VALUE_PROJECT &&
           row->value < AGENT_VARIABLES_VALUE_SEPARATOR && !word_contains(arena, *word, "..");
  Str path = disk_repository_path(arena, *word);
  return path.len && path_is_within(path, shipped_folder(file));
}

bool load_is_shipped(Arena *arena, const Walk *walk, Build build) {
  const Command *command = walk->command;
  const Source *file = command->span.source;
  VEC_EACH (const Word, word, command->words) {
    bool stays_inside = word_is_known(*word) && !char_in(str_at(word->prefix, 0), "/~") &&
                        !str_contains(word->prefix, "../") &&
                        !str_is(path_basename(word->prefix), "..");
    if (word != command->words.items && !stays_inside && !is_shipped_path(arena, word, file))
      return false;
  }
  const Word *folder = invocation_value(arena, walk, build.row->folder);
  folder = folder ? folder : invocation_named_folder(walk);
  bool names_only_its_own = build.row->loads == BUILDS_LOADS_OPERANDS && build.paths.count;
  VEC_EACH (const Word, path, build.paths)
    names_only_its_own = names_only_its_own && is_shipped_path(arena, path, file);
  return names_only_its_own || is_shipped_path(arena, folder ? folder : command->folder, file);
}
