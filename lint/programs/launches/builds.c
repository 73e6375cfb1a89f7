#include "lint/programs/launches/builds.h"

#include "base/path.h"
#include "lint/programs/launches/invocation.h"

// As a package manager tells a folder from a package's name, an archive or a URL.
static bool is_local_folder(Arena *arena, Word word) {
  Str text = word_outline(arena, word);
  if (str_ends_with(text, ".whl") || str_ends_with(text, ".txt") || str_contains(text, "://") ||
      str_at(text, 0) == '@')
    return false;
  return str_at(text, 0) == '.' || str_contains(text, "/");
}

static bool has_local_folder(Arena *arena, Words words) {
  VEC_EACH (const Word, word, words)
    if (is_local_folder(arena, *word))
      return true;
  return false;
}

static Words files_ending_in(Arena *arena, Words words, const char *extensions) {
  Words paths = {0};
  VEC_EACH (const Word, word, words) {
    Str name = word_outline(arena, *word);
    if (str_in(str_skip(name, str_find_last_char(name, '.')), extensions) &&
        !str_contains(name, "://"))
      VEC_PUSH(arena, paths, *word);
  }
  return paths;
}

static bool names_only_remote_flakes(Words words) {
  bool has_remote = false;
  VEC_EACH (const Word, word, words) {
    if (char_in(str_at(word->prefix, 0), "./") || str_starts_with(word->prefix, "path:") ||
        str_contains(word->prefix, "file:"))
      return false;
    has_remote = has_remote || str_contains_any(word->prefix, "#:<");
  }
  return has_remote;
}

static bool is_editable_folder(const OptionUse *use) {
  return use && !(use->values.count && str_contains(use->values.items[0].prefix, "://"));
}

static size_t count_options_on(Arena *arena, const Walk *walk, const char *spellings, size_t *all) {
  size_t count = 0;
  Str rest = str_from(spellings);
  for (Str spelling; str_next(&rest, ' ', &spelling); ++*all) {
    const OptionUse *use = invocation_option(arena, walk, str_terminated(arena, spelling));
    bool is_negated =
        use && str_starts_with(use->written, "--no-") && !str_starts_with(spelling, "--no-");
    count += use && !is_negated && !(use->values.count && word_is(use->values.items[0], "false"));
  }
  return count;
}

static bool options_hold(Arena *arena, const BuildsRow *build, const Walk *walk, Words rest) {
  size_t all = 0;
  size_t on = count_options_on(arena, walk, build->detail, &all);
  if (build->when == BUILDS_WHEN_BARE)
    return on && !rest.count;
  return build->when == BUILDS_WHEN_ALL ? on == all : (build->when == BUILDS_WHEN_WITHOUT) == !on;
}

// The words after a script or a package are its own arguments. `go run a.go b.go` names two files.
static size_t count_loaded(Arena *arena, const BuildsRow *build, Words operands) {
  if (build->loads == BUILDS_LOADS_FOLDER)
    return 0;
  size_t count = 0;
  while (build->when == BUILDS_WHEN_UNPINNED && count < operands.count &&
         str_ends_with(word_outline(arena, operands.items[count]), ".go"))
    count++;
  bool loads_one = build->when == BUILDS_WHEN_SCRIPT || build->when == BUILDS_WHEN_UNPINNED;
  return count ? count : loads_one ? operands.count > 0 : operands.count;
}

// `rest` becomes what the command may load besides its folder.
static void keep_paths(Arena *arena, const BuildsRow *build, const Walk *walk, Words *rest) {
  if (build->when == BUILDS_WHEN_FILE)
    *rest = files_ending_in(arena, *rest, build->detail);
  rest->count = count_loaded(arena, build, *rest);
  Words paths = {0};
  bool is_selective = build->when == BUILDS_WHEN_LOCAL || build->when == BUILDS_WHEN_OPTION ||
                      build->when == BUILDS_WHEN_PATH;
  VEC_EACH (const Word, operand, *rest)
    if (!is_selective || (build->when == BUILDS_WHEN_LOCAL && is_local_folder(arena, *operand)))
      VEC_PUSH(arena, paths, *operand);
  VEC_EACH (const OptionUse, use, walk->options)
    if ((is_selective || build->when == BUILDS_WHEN_ALWAYS) && use->values.count &&
        (str_in(use->name, build->detail) || str_in(use->written, build->detail)))
      VEC_PUSH(arena, paths, use->values.items[0]);
  // A program that has no grammar keeps no values with its options.
  bool is_lost =
      build->when == BUILDS_WHEN_ALWAYS
          ? !walk->grammar
          : !paths.count && (build->when == BUILDS_WHEN_OPTION || build->when == BUILDS_WHEN_PATH);
  const Word *named = is_lost ? invocation_value(arena, walk, build->detail) : NULL;
  if (named)
    VEC_PUSH(arena, paths, *named);
  *rest = paths.count ? paths : *rest;
}

static bool condition_holds(Arena *arena, const BuildsRow *build, const Walk *walk, Words rest) {
  switch (build->when) {
  case BUILDS_WHEN_BUT:
    return !invocation_has_verb(arena, walk, build->detail, &rest);
  case BUILDS_WHEN_LOCAL:
    return has_local_folder(arena, rest) ||
           is_editable_folder(invocation_option(arena, walk, build->detail));
  case BUILDS_WHEN_PATH: {
    const Word *value = invocation_value(arena, walk, build->detail);
    return value && is_local_folder(arena, *value);
  }
  case BUILDS_WHEN_SCRIPT:
    rest.count = rest.count > 0;
    return files_ending_in(arena, rest, build->detail).count;
  case BUILDS_WHEN_FILE:
    return files_ending_in(arena, rest, build->detail).count;
  case BUILDS_WHEN_PROJECT:
    return !invocation_option(arena, walk, build->detail) || !rest.count ||
           has_local_folder(arena, rest);
  case BUILDS_WHEN_UNPINNED:
    return !rest.count || !str_contains(rest.items[0].prefix, "@");
  case BUILDS_WHEN_FLAKE:
    return !names_only_remote_flakes(rest);
  case BUILDS_WHEN_ALWAYS:
    return true;
  default:
    return options_hold(arena, build, walk, rest);
  }
}

static const BuildsRow *row_of_path(Word path) {
  return path.count ? catalog_builds_find(path_basename(path.pieces[path.count - 1].text)) : NULL;
}

const Walk *build_behind_shell(Arena *arena, const Walk *walk) {
  const Script *script = walk->scripts.items;
  if (!walk->scripts.count || script->place != SCRIPT_FILE || !row_of_path(script->word))
    return walk;
  Command command = *walk->command;
  command.words = (Words){0};
  VEC_PUSH(arena, command.words, script->word);
  VEC_EACH (const Word, argument, script->arguments)
    VEC_PUSH(arena, command.words, *argument);
  return walk_command(arena, ARENA_CLONE(arena, command));
}

// A wrapper script shares its tool's grammar and name in the catalog, so the path comes first.
static const BuildsRow *first_row(const Walk *walk) {
  Words words = walk->command->words;
  const BuildsRow *row = words.count ? row_of_path(words.items[0]) : NULL;
  return row ? row : catalog_builds_find(invocation_program(walk));
}

Build build_launched(Arena *arena, const Walk *walk) {
  const BuildsRow *first = first_row(walk);
  if (!first)
    return (Build){0};
  bool only_prints = invocation_option(arena, walk, "--help --version");
  const BuildsRow *end = catalog_builds + CATALOG_BUILDS_COUNT;
  for (const BuildsRow *row = first; row < end && strcmp(row->program, first->program) == 0;
       row++) {
    Words rest = {0};
    if ((!only_prints || str_is(STR("none"), row->probes)) &&
        (invocation_has_verb(arena, walk, row->verbs, &rest) || !*row->verbs) &&
        !invocation_option(arena, walk, row->probes) && condition_holds(arena, row, walk, rest)) {
      keep_paths(arena, row, walk, &rest);
      return (Build){row, rest};
    }
  }
  return (Build){0};
}

const BuildsRow *build_tool(Str program) {
  const BuildsRow *end = catalog_builds + CATALOG_BUILDS_COUNT;
  for (const BuildsRow *row = catalog_builds_find(program);
       row && row < end && str_is(program, row->program); row++)
    if (row->counts == BUILDS_COUNTS_ALWAYS && row->when != BUILDS_WHEN_WITH &&
        row->when != BUILDS_WHEN_BARE)
      return row;
  return NULL;
}
