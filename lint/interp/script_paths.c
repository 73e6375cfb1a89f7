#include "lint/interp/script_paths.h"

#include "base/path.h"
#include "lint/model/disk.h"

enum { MOST_NAMES_TRIED = 8 };

// `word` as a path that can be opened, given the folder that a relative one starts from.
static bool resolve(Arena *arena, const Setting *setting, Word word, Str *path) {
  word = word_with_slashes(arena, word);
  if (word_is_known(word)) {
    if (!word.prefix.len || char_in(word.prefix.data[0], "/~") || !path->len)
      return false;
    *path = path_join(arena, *path, word.prefix);
    return true;
  }
  const Hole *start = word.pieces[0].hole;
  const char *root = !start                                             ? NULL
                     : origin_is(start->origin, ORIGIN_VARIABLE, "PWD") ? setting->script_folder
                                                                        : start->repository_path;
  if (!root)
    return false;
  Buffer text = {.arena = arena};
  buffer_add_text(&text, root);
  for (size_t i = 1; i < word.count; i++) {
    if (word.pieces[i].hole)
      return false;
    buffer_add(&text, word.pieces[i].text);
  }
  *path = path_normalise(arena, buffer_str(&text));
  return true;
}

// Empty if where the path leads is not known.
static Str resolved_path(Lint *lint, const Command *command, Word path) {
  const Setting *setting = command->setting;
  Str resolved = str_from(setting->script_folder);
  if (command->folder && !resolve(lint->arena, setting, *command->folder, &resolved))
    resolved = STR("");
  return resolve(lint->arena, setting, path, &resolved)
             ? disk_original(lint->arena, setting->disk, setting->script_folder, resolved)
             : STR("");
}

static const Source *open_script(Lint *lint, const Command *command, Word path,
                                 const char *endings) {
  Str resolved = resolved_path(lint, command, path);
  const Source *source = resolved.len ? lint_open(lint, resolved, command->span) : NULL;
  for (Str rest = str_from(endings), ending;
       resolved.len && !source && str_next(&rest, ' ', &ending);)
    source = lint_open(lint, str_concat(lint->arena, resolved, ending), command->span);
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
  Str stem = path_join(
      lint->arena, folder,
      str_concat(lint->arena, STR("../src/"), str_slice(name, 0, str_find_last_char(name, '.'))));
  const Source *source = NULL;
  for (Str rest = STR(".ts .mts .js"), ending; !source && str_next(&rest, ' ', &ending);)
    source = lint_open(lint, str_concat(lint->arena, stem, ending), use);
  return source;
}

// Not one that an untrusted value chooses, a package's, or one of the system's.
static bool may_be_installed_copy(Word path, Str end) {
  bool is_absolute = str_at(path.prefix, 0) == '/' && !str_starts_with(path.prefix, "/home/") &&
                     !str_starts_with(path.prefix, "/Users/");
  return word_trust(path) <= TRUST_UNKNOWN && !is_absolute && !str_contains(end, "node_modules/");
}

// Such a path begins where the files are installed: `~/.claude/`, or a folder that the script has
// searched for. So its end is looked for, the longest first.
const Source *script_guess(Lint *lint, const Setting *setting, Word path, Span use) {
  Str end = setting->runs_own_scripts && use.source ? written_end(lint->arena, path) : STR("");
  if (!end.len || !may_be_installed_copy(path, end))
    return NULL;
  Str folders[] = {str_from(setting->script_folder), path_dirname(str_from(use.source->path)),
                   str_from(lint_root(lint, use.source))};
  for (size_t tried = 0; end.len && tried < MOST_NAMES_TRIED; tried++) {
    str_consume(&end, "/");
    // A name alone says too little, unless it is all that is written, or follows `.claude`.
    if (tried && !str_contains(end, "/") &&
        !word_contains(lint->arena, path, arena_format(lint->arena, "claude/%.*s", STR_ARG(end))))
      break;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
      Str whole = path_join(lint->arena, folders[i], end);
      const Source *source = lint_open(lint, whole, use);
      source = source ? source : source_of_build(lint, whole, use);
      if (source && source != use.source)
        return source;
    }
    end = str_skip(end, str_find_char(end, '/'));
  }
  return NULL;
}

const Source *script_find(Lint *lint, const Command *command, Word path, const char *endings) {
  const Setting *setting = command->setting;
  bool is_sourced = command->words.count && str_in(command->words.items[0].prefix, "source .");
  // A script that nothing here calls still finds the files that it sources beside itself.
  if (!setting->script_folder && !is_sourced)
    return NULL;
  const Source *source = open_script(lint, command, path, endings);
  if (source || !setting->runs_own_scripts)
    return source;
  source = script_guess(lint, setting, path, command->span);
  Str end = source || is_sourced ? STR("") : written_end(lint->arena, path);
  Str name = end.len ? resolved_path(lint, command, path) : end;
  name = name.len || !end.len || !path.open ? name : str_concat(lint->arena, STR("..."), end);
  // A bundle has been counted as one.
  if (end.len && !map_get(&lint->unread, name))
    map_put(lint->arena, &lint->unread, name.len ? name : end, (void *)"not-found");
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
    for (Str rest = STR(".py /__main__.py"), ending; !source && str_next(&rest, ' ', &ending);)
      source = open_script(
          lint, command,
          word_literal(lint->arena, str_concat(lint->arena, stem, ending), command->span), NULL);
  }
  return source;
}
