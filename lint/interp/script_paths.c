#include "lint/interp/script_paths.h"

#include "base/path.h"
#include "lint/model/disk.h"

enum { MOST_NAMES_TRIED = 8 };

// `word` as a path that can be opened, if a relative one starts from `folder`. Otherwise empty.
static Str resolve(Arena *arena, const Setting *setting, Word word, Str folder) {
  word = word_with_slashes(arena, word);
  if (word_is_known(word))
    return word.prefix.len && !char_in(word.prefix.data[0], "/~") && folder.len
               ? path_join(arena, folder, word.prefix)
               : STR("");
  const Hole *start = word.pieces[0].hole;
  if (start && origin_is(start->origin, ORIGIN_VARIABLE, "PWD"))
    return setting->script_folder ? disk_path_from(arena, setting->script_folder, word) : STR("");
  return disk_repository_path(arena, word);
}

// Empty if where the path leads is not known.
static Str resolved_path(Lint *lint, const Command *command, Word path) {
  const Setting *setting = command->setting;
  Str folder = str_from(setting->script_folder);
  folder = command->folder ? resolve(lint->arena, setting, *command->folder, folder) : folder;
  Str resolved = resolve(lint->arena, setting, path, folder);
  return resolved.len ? disk_original(lint->arena, setting->disk, setting->script_folder, resolved)
                      : resolved;
}

// The first file that is `stem` with one of the `endings`.
static const Source *open_with_ending(Lint *lint, Str stem, const char *endings, Span use) {
  const Source *source = NULL;
  for (Str rest = str_from(endings), ending; stem.len && !source && str_next(&rest, ' ', &ending);)
    source = lint_open(lint, str_concat(lint->arena, stem, ending), use);
  return source;
}

// What follows the last part that is not known, if that is the whole name of a script.
static Str written_end(Arena *arena, Word path) {
  path = word_with_slashes(arena, path);
  size_t first = path.count;
  while (first && !path.pieces[first - 1].hole)
    first--;
  Buffer text = {.arena = arena};
  for (size_t i = first; i < path.count; i++)
    buffer_add(&text, path.pieces[i].text);
  Str end = buffer_str(&text);
  end = first ? str_skip(end, str_find_char(end, '/')) : end;
  return language_of_file(end, STR("")) ? end : STR("");
}

// `src/a.ts` for `dist/a.js`, which is often not committed, or is a bundle.
static const Source *source_of_build(Lint *lint, Str path, Span use) {
  Str name = path_basename(path);
  Str folder = path_dirname(path);
  if (!path_has_extension(name, "js mjs cjs") || !str_in(path_basename(folder), "dist build out"))
    return NULL;
  Str stem = str_slice(name, 0, str_find_last_char(name, '.'));
  return open_with_ending(
      lint, path_join(lint->arena, folder, str_concat(lint->arena, STR("../src/"), stem)),
      ".ts .mts .js", use);
}

const Source *script_find_by_end(Lint *lint, Strs folders, Str path, bool by_name_alone, Span use) {
  for (size_t tried = 0; path.len && tried < MOST_NAMES_TRIED; tried++) {
    str_consume(&path, "/");
    if (tried && !by_name_alone && !str_contains(path, "/"))
      break;
    VEC_EACH (const Str, folder, folders) {
      Str whole = path_join(lint->arena, *folder, path);
      const Source *source = lint_open(lint, whole, use);
      source = source ? source : source_of_build(lint, whole, use);
      if (source && source != use.source)
        return source;
    }
    path = str_skip(path, str_find_char(path, '/'));
  }
  return NULL;
}

// Not one that an untrusted value chooses, a package's, or one of the system's.
static bool may_be_installed_copy(Word path, Str end) {
  bool is_absolute = str_at(path.prefix, 0) == '/' && !str_starts_with(path.prefix, "/home/") &&
                     !str_starts_with(path.prefix, "/Users/");
  return word_trust(path) <= TRUST_UNKNOWN && !is_absolute && !str_contains(end, "node_modules/");
}

// Such a path begins where the files are installed: `~/.claude/`, or a folder that the script has
// searched for.
const Source *script_guess(Lint *lint, const Setting *setting, Word path, Span use) {
  Str end = setting->runs_own_scripts && use.source ? written_end(lint->arena, path) : STR("");
  if (!end.len || !may_be_installed_copy(path, end))
    return NULL;
  Str folders[] = {str_from(setting->script_folder), path_dirname(str_from(use.source->path)),
                   str_from(lint_root(lint, use.source))};
  // A name alone says too little, unless it is all that is written, or follows `.claude`.
  const char *installed = arena_format(lint->arena, "claude/%.*s", STR_ARG(path_basename(end)));
  return script_find_by_end(lint, (Strs){folders, COUNT_OF(folders), 0}, end,
                            word_contains(lint->arena, path, installed), use);
}

static void count_as_not_found(Lint *lint, Word path, Str resolved) {
  Str end = written_end(lint->arena, path);
  Str name = resolved.len ? resolved : path.open ? str_concat(lint->arena, STR("..."), end) : end;
  // A bundle has been counted as one.
  if (end.len && !map_get(&lint->unread, name))
    map_put(lint->arena, &lint->unread, name, (void *)"not-found");
}

const Source *script_at(Lint *lint, const Command *command, Word path) {
  Str resolved = command->setting->script_folder ? resolved_path(lint, command, path) : STR("");
  return resolved.len ? lint_open(lint, resolved, command->span) : NULL;
}

const Source *script_find(Lint *lint, const Command *command, Word path, const char *endings) {
  const Setting *setting = command->setting;
  bool is_sourced = command->words.count && str_in(command->words.items[0].prefix, "source .");
  // A script that nothing here calls still finds the files that it sources beside itself.
  if (!setting->script_folder && !is_sourced)
    return NULL;
  Str resolved = resolved_path(lint, command, path);
  const Source *source = resolved.len ? lint_open(lint, resolved, command->span) : NULL;
  source = source ? source : open_with_ending(lint, resolved, endings, command->span);
  source = source ? source : script_guess(lint, setting, path, command->span);
  if (!source && setting->runs_own_scripts && !is_sourced)
    count_as_not_found(lint, path, resolved);
  return source;
}

// An installed package's source is often kept in `src`.
const Source *script_find_module(Lint *lint, const Command *command, Str name) {
  const char *path = str_translated(lint->arena, name, '.', '/');
  Word added = {0};
  command_variable(command, STR("PYTHONPATH"), command->span, &added);
  const Source *source = NULL;
  Str folders = str_concat(lint->arena, STR(".:src:"), added.prefix);
  for (Str folder; !source && str_next(&folders, ':', &folder);) {
    Str stem = path_join(lint->arena, folder.len ? folder : STR("."), str_from(path));
    source = open_with_ending(
        lint, resolved_path(lint, command, word_literal(lint->arena, stem, command->span)),
        ".py /__main__.py", command->span);
  }
  return source;
}

const Source *script_on_path(Lint *lint, const Command *command, Word name) {
  const Disk *disk = command->setting->disk;
  const Source *source = NULL;
  for (size_t i = disk ? disk->program_folders.count : 0; i > 0 && !source; i--) {
    Command inside = {.setting = command->setting,
                      .span = command->span,
                      .folder = &disk->program_folders.items[i - 1]};
    source = script_at(lint, &inside, name);
  }
  return source;
}
