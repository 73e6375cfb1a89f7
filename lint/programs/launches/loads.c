#include "lint/programs/launches/loads.h"

#include "base/path.h"
#include "catalog/tables/code_extensions.h"
#include "catalog/tables/open_registries.h"
#include "catalog/tables/program_folders.h"
#include "catalog/tables/project_files.h"
#include "catalog/tables/readers.h"
#include "catalog/tables/shell_builtins.h"
#include "lint/model/lint.h"
#include "lint/programs/launches/agents.h"
#include "lint/programs/launches/checkouts.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/statements.h"

// The name in `{repo}`, `{{repo}}`, `[repo]` or `/path/to/target`, which the shell leaves as it
// is; or nothing. Most paths of the last form are the user's own.
static Str written_placeholder(Arena *arena, Str text) {
  if (str_consume(&text, "/path/to/") || str_consume(&text, "path/to/")) {
    Str folder = str_slice(text, 0, str_find_char(text, '/'));
    if (placeholder_names_foreign_folder(arena, folder))
      return folder;
  }
  if (str_at(text, 0) == '[' && str_ends_with(text, "]"))
    return text;
  Str name = str_slice(text, 0, str_find_char(text, '}'));
  size_t open = str_find_last_char(name, '{');
  return name.len < text.len && open != STR_NOT_FOUND ? str_skip(name, open + 1) : STR("");
}

// Where a placeholder in the word is written, or null.
static const FlowStep *placeholder_in(Arena *arena, const Word *word) {
  // `packages/<name>` is a part of the project.
  Str start = word ? str_slice(word->prefix, 0, str_find_char(word->prefix, '/')) : STR("");
  if (word && start.len < word->prefix.len && str_is_name(start) &&
      placeholder_names_own_folder(arena, start))
    return NULL;
  for (size_t i = 0; word && i < word->count; i++) {
    const Hole *hole = word->pieces[i].hole;
    if (hole && hole->origin.kind == ORIGIN_PLACEHOLDER &&
        !placeholder_names_own_folder(arena, str_from(hole->origin.name)))
      return hole->flow;
  }
  Str name = word ? written_placeholder(arena, word->prefix) : STR("");
  if (!name.len || placeholder_names_own_folder(arena, name))
    return NULL;
  return layer_new(arena, &(Setting){0}, LAYER_NAMED, word->span, "a placeholder names the folder")
      .flow;
}

const Layer *layer_of_folder(Arena *arena, const Command *command, Str path, const Word *written) {
  const Layer *layer = disk_find(command, path);
  if (layer || !command->setting->is_instruction)
    return layer;
  const FlowStep *placeholder = placeholder_in(arena, written);
  if (!placeholder && !(written && written->count && char_in(str_at(written->prefix, 0), "/~")))
    placeholder = placeholder_in(arena, command->folder);
  if (!placeholder)
    return setting_described(command->setting);
  Layer named = {.kind = LAYER_NAMED, .flow = placeholder};
  return ARENA_CLONE(arena, named);
}

// A skill names its own scripts by relative paths, whatever folder its commands work in.
static bool is_skills_own(Lint *lint, const Command *command, Word file) {
  const char *folder = command->setting->script_folder;
  return !command->setting->step && folder && word_is_known(file) &&
         lint_open(lint, path_join(lint->arena, str_from(folder), file.prefix), command->span);
}

// Where the author's downloads lie among an outsider's files, the repository shows which are not.
static bool may_be_a_download(Lint *lint, const Command *command, const Layer *layer, Str path) {
  const char *root = command->setting->script_folder;
  if (!root || !disk_find_mixed(command, layer, path))
    return false;
  Str inside = str_is(layer->path, ".") ? path : str_skip(path, layer->path.len + 1);
  return !lint_open(lint, path_join(lint->arena, str_from(root), path), command->span) &&
         !(inside.len &&
           lint_open(lint, path_join(lint->arena, str_from(root), inside), command->span));
}

Load load_of_file(Lint *lint, const Command *command, const Word *file) {
  Arena *arena = lint->arena;
  Str path = disk_path_for(arena, command, file);
  const Layer *layer = disk_find(command, path);
  // Where only a folder is someone else's, a file is so if it is written as one of that folder.
  if (!layer && (str_starts_with(file->prefix, "./") ||
                 (file->prefix.len && !char_in(file->prefix.data[0], "/~{") &&
                  placeholder_in(arena, command->folder))))
    layer = layer_of_folder(arena, command, path, NULL);
  if (!layer_is_untrusted(layer) || is_skills_own(lint, command, *file))
    return (Load){0};
  bool has_root = file->count && (file->pieces[0].hole || str_at(file->prefix, 0) == '{');
  return (Load){.layer = layer,
                .file = ARENA_CLONE(arena, *file),
                .is_doubtful = (has_root && disk_is_guess(layer, path)) ||
                               may_be_a_download(lint, command, layer, path)};
}

// Under prose that says whose the project is, a relative script is that project's, unless it comes
// with the skill or its plugin. A bare name may be of a file that the agent was told to write.
static Load load_of_script(Lint *lint, const Command *command, const Word *file) {
  enum { FOLDERS_TO_THE_ROOT = 4 }; // .claude/skills/NAME
  enum { FARTHEST_WRITE = 8 * 1024 };
  Load load = load_of_file(lint, command, file);
  const Setting *setting = command->setting;
  Str name = file->prefix;
  if (load.layer || !setting->is_instruction || !setting->script_folder || !word_is_known(*file) ||
      char_in(str_at(name, 0), "/~.") || str_contains_any(name, "{[") ||
      str_contains(name, "path/to/") || str_contains(name, "skills/") ||
      !str_contains(path_basename(name), "."))
    return load;
  const Layer *layer =
      layer_of_folder(lint->arena, command, disk_path_for(lint->arena, command, file), NULL);
  uint32_t start = command->span.start;
  Str earlier = str_slice(command->span.source->text,
                          start > FARTHEST_WRITE ? start - FARTHEST_WRITE : 0, start);
  // The disk keeps no record of what a page writes before anyone else's files arrive.
  if (!layer || layer->kind != LAYER_DESCRIBED ||
      str_find(earlier, str_concat(lint->arena, STR("> "), name), 0) != STR_NOT_FOUND)
    return load;
  Str folder = str_from(setting->script_folder);
  for (size_t i = 0; i < FOLDERS_TO_THE_ROOT; i++, folder = path_dirname(folder))
    if (lint_open(lint, path_join(lint->arena, folder, name), command->span))
      return load;
  return (Load){.layer = layer,
                .file = file,
                .is_doubtful = !str_contains(name, "/") && !catalog_project_files_find(name)};
}

static bool looks_like_a_file(Arena *arena, Word word) {
  Str text = word_outline(arena, word);
  return !str_contains_any(text, " =@:") &&
         (str_contains(text, "/") || (str_at(text, 0) == '.' && char_is_letter(str_at(text, 1))) ||
          catalog_code_extensions_find(str_skip(text, str_find_last_char(text, '.') + 1)));
}

static const ReadersRow *reader_row(Arena *arena, const Walk *walk) {
  const ReadersRow *row = catalog_readers_find(walk->program);
  Words rest = {0};
  return row && (!*row->verbs || invocation_has_verb(arena, walk, row->verbs, &rest)) ? row : NULL;
}

// A listed file that a script loads. As a command's program it is arg-injection/003's to report.
static bool is_loaded_path(const Hole *hole) {
  return hole && hole->origin.kind == ORIGIN_PATH && hole->marks & MARK_REPORTED;
}

static bool has_written_slash(Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (str_contains(word.pieces[i].text, "/") || hole_is_exact_path(word.pieces[i].hole) ||
        is_loaded_path(word.pieces[i].hole))
      return true;
  return false;
}

// A program that was copied to a folder on PATH. Where a whole folder was, any name may be theirs,
// and one that the catalog does not know is taken to be.
static Load load_of_installed(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  const Word *program = command->words.items;
  if (!command->setting->step || !word_is_known(*program) ||
      catalog_shell_builtins_find(program->prefix))
    return (Load){0};
  for (size_t i = 0; i < CATALOG_PROGRAM_FOLDERS_COUNT; i++) {
    Str path = path_join(arena, str_from(catalog_program_folders[i].folder), program->prefix);
    const Layer *layer = disk_find(command, path);
    if (layer_is_untrusted(layer) && str_at(layer->path, 0) == '/' &&
        (str_equals(layer->path, path) || !(walk->grammar || reader_row(arena, walk))))
      return (Load){.layer = layer, .file = program};
  }
  return (Load){0};
}

static Load load_of_named_files(Lint *lint, const Walk *walk) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  const Word *program = command->words.items;
  bool is_path =
      has_written_slash(*program) || (command->wrapper && word_is_known(*program) &&
                                      !walk->grammar && looks_like_a_file(arena, *program));
  Load load = is_path ? load_of_file(lint, command, program) : load_of_installed(arena, walk);
  VEC_EACH (const Script, script, walk->scripts)
    if (script->place == SCRIPT_FILE && !script->surroundings)
      load = load_worse(load, load_of_script(lint, command, &script->word));
  const ReadersRow *reader = reader_row(arena, walk);
  const Word *script = reader ? invocation_value(arena, walk, reader->scripts) : NULL;
  if (script)
    load = load_worse(load, load_of_file(lint, command, script));
  VEC_EACH (const ValueUse, use, walk->values)
    if (((use->spec->kind == KIND_CONFIG && !reader) || use->spec->kind == KIND_RUNS) &&
        looks_like_a_file(arena, use->value))
      load = load_worse(load, load_of_file(lint, command, &use->value));
  return load;
}

static bool is_repository_address(Arena *arena, const Walk *walk, const Word *word) {
  Str address = word_outline(arena, *word);
  if (str_starts_with(address, "git+") || str_contains(address, "@ git+") ||
      str_contains(address, "@git+") || str_starts_with(address, "github:"))
    return true;
  Words rest = {0};
  if (walk->arguments[word - walk->command->words.items].role != ROLE_OPERAND ||
      !invocation_has_verb(arena, walk, "install i add get build buildx.build pip.install", &rest))
    return false;
  // npm takes `owner/name#commit` for a repository on GitHub.
  return str_starts_with(address, "github.com/") || str_contains(address, "//github.com/") ||
         (str_contains(address, "#") && str_in(walk->program, "npm pnpm yarn bun"));
}

static bool may_be_option(const Walk *walk, Word operand) {
  Words words = walk->command->words;
  for (size_t i = 0; i < words.count; i++)
    if (words.items[i].pieces == operand.pieces)
      return walk->arguments[i].reads_options && hole_threat(operand.pieces->hole, MAY_LEAD_DASH);
  return false;
}

// Whoever writes the start of a package's name chooses its code.
static Load load_of_chosen_package(Arena *arena, const Walk *walk) {
  Words packages = {0};
  const OpenRegistriesRow *row = catalog_open_registries_find(invocation_program(walk));
  if (!row || !invocation_has_verb(arena, walk, row->verbs, &packages) ||
      invocation_option(arena, walk, row->unless))
    return (Load){0};
  VEC_EACH (const Word, package, packages) {
    // One that can be an option is reported as that.
    if (disk_is_chosen_address(*package) && !may_be_option(walk, *package)) {
      Layer layer = layer_chosen(arena, *package, package->span, "what it names is installed here");
      return (Load){.layer = ARENA_CLONE(arena, layer), .file = package, .is_package = true};
    }
  }
  return (Load){0};
}

// A package manager builds what it fetches from a repository.
static Load load_of_address(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  const WorkflowStep *step = command->setting->step;
  if (!step || !step->triggers || !catalog_builds_find(invocation_program(walk)))
    return (Load){0};
  VEC_EACH (const Word, word, command->words) {
    if (step->has_pull_request &&
        (word_names_pull_request(arena, *word) || word_contains(arena, *word, "refs/pull/")) &&
        is_repository_address(arena, walk, word)) {
      Layer layer = layer_new(arena, command->setting, LAYER_PULL_REQUEST, word->span,
                              "the pull request's code is fetched here");
      return (Load){.layer = ARENA_CLONE(arena, layer), .file = word};
    }
  }
  return load_of_chosen_package(arena, walk);
}

// What a container does with a folder that it is given is not followed.
static Load load_of_volumes(Arena *arena, const Walk *walk) {
  VEC_EACH (const OptionUse, use, walk->options) {
    Word folder = {0};
    Word inside = {0};
    if (!str_in(use->name, "-v --volume") || !use->values.count ||
        !word_cut(arena, use->values.items[0], STR(":"), &folder, &inside) ||
        char_is_name(str_at(folder.prefix, 0)))
      continue;
    Str path = disk_path_for(arena, walk->command, &folder);
    const Layer *layer = disk_find(walk->command, path);
    if (layer_is_untrusted(layer) && !disk_is_guess(layer, path))
      return (Load){.layer = layer, .is_doubtful = true};
  }
  return (Load){0};
}

static bool is_understood(Arena *arena, const Walk *walk) {
  if (walk->nested.count || catalog_shell_builtins_find(walk->program) || reader_row(arena, walk) ||
      agent_launched(arena, walk) || invocation_option(arena, walk, "--help --version"))
    return true;
  VEC_EACH (const Script, script, walk->scripts)
    if (script->place == SCRIPT_FILE || script->language == &language_shell)
      return true;
  return false;
}

static Load load_of_unknown_program(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  if (command->setting->step && walk_has_tag(walk, "entry-point") && walk->nested.count)
    return load_of_volumes(arena, walk);
  if (!command->setting->step || is_understood(arena, walk))
    return (Load){0};
  const Layer *layer = disk_find(command, invocation_folder(arena, walk));
  for (size_t i = 0; i < walk->operands.count && !layer_is_untrusted(layer); i++)
    layer = disk_find(command, disk_path_for(arena, command, &walk->operands.items[i]));
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->values.count && !layer_is_untrusted(layer))
      layer = disk_find(command, disk_path_for(arena, command, use->values.items));
  return (Load){.layer = layer_is_untrusted(layer) ? layer : NULL, .is_doubtful = true};
}

static Load load_of_own_words(Lint *lint, const Walk *walk) {
  return load_worse(load_worse(load_of_build(lint, walk), load_of_named_files(lint, walk)),
                    load_of_address(lint->arena, walk));
}

// `npx eslint` is one finding, which stands at the inner command.
static bool inner_command_loads(Lint *lint, const Walk *walk) {
  for (size_t depth = 0; walk->nested.count == 1 && depth < LIMIT_CALL_DEPTH; depth++) {
    if (walk_has_tag(walk, "elsewhere"))
      return false;
    walk = walk_command(lint->arena, walk->nested.items);
    Load load = load_of_own_words(lint, walk);
    if (load.layer && !load.is_doubtful)
      return true;
  }
  return false;
}

bool load_is_certain_nearby(Lint *lint, const Walk *walk) {
  for (const Walk *outer = walk->command->wrapper; outer; outer = outer->command->wrapper) {
    Load load = load_of_build(lint, outer);
    if (load.layer && !load.is_doubtful)
      return true;
  }
  return inner_command_loads(lint, walk);
}

Load load_of(Lint *lint, const Walk *walk) {
  const Command *command = walk->command;
  if (!command->words.count)
    return (Load){0};
  if (!command->layers && !command->setting->is_instruction)
    return load_of_address(lint->arena, walk);
  Load load = load_of_own_words(lint, walk);
  if (load.build && inner_command_loads(lint, walk))
    return (Load){0};
  return load.layer ? load : load_of_unknown_program(lint->arena, walk);
}
