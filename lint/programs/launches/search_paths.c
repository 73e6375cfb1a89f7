#include "lint/programs/launches/search_paths.h"

#include "catalog/tables/search_paths.h"
#include "lint/model/lint.h"
#include "lint/model/value.h"
#include "lint/programs/launches/invocation.h"

// Each cut copies the rest of the list.
enum { MOST_FOLDERS = 64 };

static Word next_entry(Arena *arena, Word *list, Str separator) {
  Word entry = *list;
  Word rest = {0};
  word_cut(arena, *list, separator, &entry, &rest);
  *list = rest;
  return entry;
}

// The value of the next word, if that is one of `options`.
static Word next_option_value(Arena *arena, Word *words, const char *options) {
  Word word = next_entry(arena, words, STR(" "));
  for (Str rest = str_from(options), option; str_next(&rest, ' ', &option);) {
    if (!str_equals(str_slice(word.prefix, 0, option.len), option))
      continue;
    if (word_is_known(word) && word.prefix.len == option.len)
      return next_entry(arena, words, STR(" "));
    return word_skip(arena, word, option.len + (str_at(word.prefix, option.len) == '='));
  }
  return (Word){0};
}

static Word next_path(Arena *arena, Word *list, const SearchPathsRow *row) {
  if (row->form == SEARCH_PATHS_FORM_OPTIONS)
    return next_option_value(arena, list, row->options);
  // A word that holds an address is no list.
  if (word_contains(arena, *list, "://")) {
    Word word = next_entry(arena, list, STR(" "));
    return word_contains(arena, word, "://") ? (Word){0} : word;
  }
  // On Windows a semicolon parts the entries, and a colon follows a drive's letter.
  bool has_drive = char_is_name(str_at(list->prefix, 0)) && str_at(list->prefix, 1) == ':' &&
                   char_in(str_at(list->prefix, 2), "\\/");
  Str separator = word_contains(arena, *list, ";") ? STR(";") : STR(":");
  if (has_drive)
    *list = word_skip(arena, *list, strlen("C:"));
  Word entry = next_entry(arena, list, separator);
  // A program's options may follow it.
  Word options = {0};
  if (row->form == SEARCH_PATHS_FORM_PATHS && strcmp(row->program, "*") != 0)
    word_cut(arena, entry, STR(" "), &entry, &options);
  bool is_name = row->form == SEARCH_PATHS_FORM_PATHS && !word_contains(arena, entry, "/");
  // A key `env` leaves `$HOME` as it is, and its author means no folder of that name.
  return is_name || has_drive || char_in(str_at(entry.prefix, 0), "$%") ? (Word){0} : entry;
}

static SearchedFolder find_folder(Arena *arena, const Command *command, const SearchPathsRow *row,
                                  Word list) {
  bool follows_system = false;
  for (size_t i = 0; list.count && i < MOST_FOLDERS; i++) {
    Word folder = next_path(arena, &list, row);
    if (!folder.count)
      continue;
    Str path = disk_path_for(arena, command, &folder);
    const Layer *layer = disk_find(command, path);
    if (layer_is_untrusted(layer) && !disk_is_guess(layer, path))
      return (SearchedFolder){layer, row->variable, path, .is_last_resort = follows_system};
    follows_system = follows_system || str_in(path, "{PATH} {$PATH} {env.PATH} /usr/bin");
  }
  return (SearchedFolder){0};
}

// No checkout fills `.git`, so a place in the working folder counts only for what was put in it.
static SearchedFolder find_in_place(Arena *arena, const Command *command, const char *place) {
  Word name = word_literal(arena, str_from(place), command->span);
  Str path = disk_path_for(arena, command, &name);
  const Layer *layer =
      *place == '~' ? disk_find_around(command, path) : disk_find_in(command, path);
  return (SearchedFolder){layer, .path = str_from(place)};
}

static SearchedFolder find_module(Arena *arena, const Command *command, const SearchPathsRow *row,
                                  Str module) {
  Str top = str_slice(module, 0, str_find_char(module, '.'));
  // One that is not known may have any name.
  top = str_contains(top, "{") ? STR("module") : top;
  Str files[] = {str_concat(arena, top, STR(".py")), top};
  for (size_t i = 0; i < COUNT_OF(files) && top.len && !str_in(top, row->options); i++) {
    Word file = word_literal(arena, files[i], command->span);
    Str path = disk_path_for(arena, command, &file);
    const Layer *layer = disk_find(command, path);
    if (layer_is_untrusted(layer) && !disk_is_guess(layer, path))
      return (SearchedFolder){layer, .path = layer->path, .module = module};
  }
  return (SearchedFolder){0};
}

static SearchedFolder find_in_working_folder(Lint *lint, const Walk *walk,
                                             const SearchPathsRow *row) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  const Script *script = walk->scripts.items;
  const OptionUse *module = walk_tagged_option(walk, "module");
  Word value = {0};
  if (command_variable(command, str_from(row->variable), command->span, &value) &&
      !word_is(value, "") && !walk_option(walk, "-E"))
    return (SearchedFolder){0};
  if (module && module->values.count)
    return find_module(arena, command, row, str_from(word_excerpt(arena, module->values.items[0])));
  const Word *text = !script || script->place == SCRIPT_FILE ? NULL
                     : script->place == SCRIPT_INLINE        ? &script->word
                                                             : command->input;
  Strs modules = text && text->count ? language_python.imports(lint, *text) : (Strs){0};
  SearchedFolder found = {0};
  for (size_t i = 0; !found.layer && i < modules.count; i++)
    found = find_module(arena, command, row, modules.items[i]);
  return found;
}

static const SearchPathsRow *row_for_all_programs(Word name) {
  for (const SearchPathsRow *row = catalog_search_paths_find(STR("*")); *row->program == '*'; row++)
    if (word_is(name, row->variable))
      return row;
  return NULL;
}

static SearchedFolder find_for_program(Lint *lint, const Walk *walk, const SearchPathsRow *row) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  SearchedFolder found = {0};
  Word list = {0};
  if (invocation_option(arena, walk, row->unless))
    return found;
  if (row->form == SEARCH_PATHS_FORM_PLACE)
    return find_in_place(arena, command, row->variable);
  if (row->form == SEARCH_PATHS_FORM_IMPORTS)
    return find_in_working_folder(lint, walk, row);
  if (command_variable(command, str_from(row->variable), command->span, &list))
    return find_folder(arena, command, row, list);
  VEC_EACH (const OptionUse, use, walk->options)
    if (!found.layer && use->values.count && str_is(use->name, row->variable))
      found = find_folder(arena, command, row, use->values.items[0]);
  return found;
}

const char *search_path_variable(size_t index) {
  const SearchPathsRow *row = catalog_search_paths_find(STR("*")) + index;
  return *row->program == '*' ? row->variable : NULL;
}

static Str key_of(Arena *arena, SearchedFolder found) {
  return str_from(arena_format(arena, "searched %s %p %.*s", found.variable,
                               (const void *)found.layer, STR_ARG(found.path)));
}

SearchedFolder search_path_load(Lint *lint, const Walk *walk) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  SearchedFolder found = {0};
  VEC_EACH (const Assignment, assignment, command->environment) {
    const SearchPathsRow *row = row_for_all_programs(assignment->name);
    found = row ? find_folder(arena, command, row, assignment->value) : found;
    if (found.layer && !command->words.count)
      map_add(arena, &lint->called, key_of(arena, found));
    if (found.layer)
      return found;
  }
  const SearchPathsRow *end = catalog_search_paths + CATALOG_SEARCH_PATHS_COUNT;
  for (const SearchPathsRow *row = catalog_search_paths_find(walk->program);
       row && row < end && !found.layer && str_is(walk->program, row->program); row++)
    found = find_for_program(lint, walk, row);
  return found.variable && map_get(&lint->called, key_of(arena, found)) ? (SearchedFolder){0}
                                                                        : found;
}
