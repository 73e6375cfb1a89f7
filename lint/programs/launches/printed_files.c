#include "lint/programs/launches/printed_files.h"

#include "base/path.h"
#include "lint/model/disk.h"
#include "lint/model/github_fields.h"
#include "lint/programs/launches/checkouts.h"
#include "lint/programs/launches/invocation.h"

bool can_get_artifacts(const Setting *setting) {
  return setting->step && setting->step->has_pull_request;
}

// The API lists each artifact's address, so a script often fetches one that it does not spell out.
static bool stores_unseen_archive(Arena *arena, const Walk *walk) {
  if (!str_is(walk->subcommand, "api") || !walk->operands.count ||
      walk->operands.items[0].prefix.len)
    return false;
  VEC_EACH (const Word, file, walk->command->redirections)
    if (str_ends_with(word_outline(arena, *file), ".zip"))
      return true;
  return false;
}

static bool requests_artifact(Arena *arena, const Walk *walk) {
  if (!str_in(walk->program, "gh curl wget"))
    return false;
  VEC_EACH (const Word, operand, walk->operands) {
    Str address = word_outline(arena, *operand);
    if ((str_contains(address, "/artifacts/") && str_ends_with(address, "/zip")) ||
        github_field_ends(*operand, "archive_download_url"))
      return true;
  }
  return stores_unseen_archive(arena, walk);
}

static bool is_address_of_archive(Str address) {
  return str_contains(address, "/tarball/") || str_contains(address, "/zipball/") ||
         str_contains(address, "/archive/") || str_contains(address, "//codeload.github.com/");
}

// Whether it is GitHub's address for a pull request's patch, or for files of its commit.
static bool is_address_of_pull_request(Arena *arena, Word word) {
  Str address = word_outline(arena, word);
  if (github_field_ends(word, "pull_request.patch_url") ||
      github_field_ends(word, "pull_request.diff_url") ||
      str_ends_with(address, "/pull/" OUTLINED_HOLE ".patch") ||
      str_ends_with(address, "/pull/" OUTLINED_HOLE ".diff"))
    return true;
  return (is_address_of_archive(address) || str_contains(address, "/raw/") ||
          str_contains(address, "//raw.githubusercontent.com/")) &&
         (word_names_pull_request(arena, word) || str_contains(address, "/refs/pull/"));
}

// The API's answer holds a file, or the names in a folder, beside hashes and sizes.
static bool requests_contents(Arena *arena, const Walk *walk, Word address) {
  const Word *filter = walk_option_value(walk, "--jq");
  Str path = word_outline(arena, address);
  if ((!str_contains(path, "/contents/") && !str_contains(path, "/git/trees/")) ||
      (filter && !filter->open && str_in(filter->prefix, ".sha .size .type")))
    return false;
  VEC_EACH (const Word, word, walk->command->words)
    if ((word->pieces == address.pieces || str_starts_with(word->prefix, "ref=")) &&
        (word_names_pull_request(arena, *word) || word_contains(arena, *word, "ref=refs/pull/")))
      return true;
  return false;
}

static bool requests_pull_request(Arena *arena, const Walk *walk) {
  if (!(str_in(walk->program, "curl wget") ||
        (str_is(walk->program, "gh") && str_is(walk->subcommand, "api"))) ||
      invocation_option(arena, walk, "--write-out --head --spider"))
    return false;
  VEC_EACH (const Word, operand, walk->operands)
    if (is_address_of_pull_request(arena, *operand) || requests_contents(arena, walk, *operand))
      return true;
  return false;
}

// `tar -c` writes its archive to standard output unless it is given a file.
static bool packs_outsiders_files(Arena *arena, const Walk *walk, Word *archive) {
  if (!walk->command->layers || !str_in(walk->program, "tar bsdtar") ||
      !invocation_option(arena, walk, "-c --create"))
    return false;
  const Word *file = invocation_value(arena, walk, "-f --file");
  const Word *folder = invocation_value(arena, walk, "-C --directory");
  Str start = disk_path_for(arena, walk->command, folder);
  for (size_t i = 0; (!file || word_is(*file, "-")) && i < walk->operands.count; i++) {
    const Hole *path =
        disk_hole(arena, walk->command->setting, disk_path(arena, start, &walk->operands.items[i]));
    if (disk_read(arena, walk->command, word_from_hole(arena, path, walk->command->span), archive))
      return true;
  }
  return false;
}

static bool requests_chosen_address(Arena *arena, const Walk *walk, Word *output) {
  const Command *command = walk->command;
  if (!command->setting->step || !str_in(walk->program, "curl wget") ||
      invocation_option(arena, walk, "--write-out --head --spider"))
    return false;
  VEC_EACH (const Word, operand, walk->operands) {
    if (!disk_is_chosen_address(*operand))
      continue;
    Layer layer = layer_chosen(arena, *operand, command->span, "what it names is downloaded here");
    *output = word_from_hole(arena, layer_contents(arena, &layer, NULL), command->span);
    return true;
  }
  return false;
}

bool transfer_output(Arena *arena, const Walk *walk, Word *output) {
  const Command *command = walk->command;
  if (packs_outsiders_files(arena, walk, output))
    return true;
  if (!can_get_artifacts(command->setting))
    return requests_chosen_address(arena, walk, output);
  bool is_artifact = requests_artifact(arena, walk);
  if (!is_artifact && !checkout_is_printed(arena, walk) && !requests_pull_request(arena, walk))
    return requests_chosen_address(arena, walk, output);
  Layer layer = is_artifact ? layer_artifact(arena, command->setting, command->span)
                            : layer_new(arena, command->setting, LAYER_PULL_REQUEST, command->span,
                                        "the pull request's code is printed here");
  const Hole *contents = layer_contents(arena, &layer, NULL);
  VEC_EACH (const Word, operand, walk->operands)
    if (!is_artifact && is_address_of_archive(word_outline(arena, *operand)))
      contents = hole_mark(arena, contents, MARK_TOP_FOLDER, 0);
  *output = word_from_hole(arena, contents, command->span);
  return true;
}

// The words before the expression of `find`, or the operands of `ls`.
static Words listed_folders(Arena *arena, const Walk *walk, bool is_find) {
  Words words = walk->command->words;
  Words folders = is_find ? (Words){0} : walk->operands;
  for (size_t i = 1; is_find && i < words.count; i++) {
    if (str_in(words.items[i].prefix, "-H -L -P"))
      continue;
    if (char_in(str_at(words.items[i].prefix, 0), "-!("))
      break;
    VEC_PUSH(arena, folders, words.items[i]);
  }
  if (!folders.count)
    VEC_PUSH(arena, folders, word_literal(arena, STR("."), walk->command->span));
  return folders;
}

// A pattern that all the names which `find` lists match.
static Str listed_name(const Walk *walk) {
  const Word *name = walk_option_value(walk, "-name");
  bool is_plain = name && word_is_known(*name) &&
                  (disk_is_narrow_pattern(name->prefix) || !str_contains_any(name->prefix, "*?[{"));
  VEC_EACH (const Word, word, walk->command->words) {
    if (str_in(word->prefix, "! -not"))
      return STR("*");
    is_plain = is_plain && !str_in(word->prefix, "-o -or ,");
  }
  return is_plain ? name->prefix : name ? STR(SOME_NAMES) : STR("*");
}

// The folder itself, or the outsider's folder that `find` comes to on its way down from there.
static Word searched_folder(Arena *arena, const Walk *walk, Word folder) {
  const Command *command = walk->command;
  Str path = disk_path_for(arena, command, &folder);
  VEC_EACH (const Word, word, command->words)
    if (str_in(word->prefix, "-maxdepth -prune -path -wholename -regex"))
      return folder;
  const Layer *below = layer_is_untrusted(disk_find(command, path)) ? NULL : command->layers;
  while (below && !(layer_is_untrusted(below) && !below->is_pattern && !below->is_copy &&
                    !char_in(str_at(below->path, 0), "/{") && path_is_within(below->path, path)))
    below = below->below;
  return below ? word_from_hole(arena, disk_hole(arena, command->setting, below->path), folder.span)
               : folder;
}

static Hole names_among(Word contents, const char *lister) {
  Hole names = *contents.pieces[0].hole;
  names.marks = 0;
  names.origin = (Origin){ORIGIN_OUTPUT, lister, "a file's name"};
  return names;
}

// `pattern` is their path on the disk.
static void put_folder_in_front(Arena *arena, Hole *names, Str pattern) {
  names->may &= ~(unsigned)MAY_LEAD;
  names->marks = MARK_FIXED_LINE_STARTS;
  names->origin.kind = ORIGIN_PATH;
  names->origin.name = str_terminated(arena, pattern);
}

const Hole *untrusted_file_names(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  if (!command->layers || !command->setting->step || !str_in(walk->program, "find ls"))
    return NULL;
  bool is_find = str_is(walk->program, "find");
  Words folders = listed_folders(arena, walk, is_find);
  VEC_EACH (Word, folder, folders) {
    Word contents = {0};
    if (is_find)
      *folder = searched_folder(arena, walk, *folder);
    if (!disk_read(arena, command, *folder, &contents))
      continue;
    Hole names = names_among(contents, is_find ? "find" : "ls");
    if (is_find && !invocation_option(arena, walk, "-printf"))
      put_folder_in_front(
          arena, &names,
          path_join(arena, disk_path_for(arena, command, folder), listed_name(walk)));
    return ARENA_CLONE(arena, names);
  }
  return NULL;
}

const Hole *untrusted_matches(Arena *arena, const Command *command, Word pattern) {
  Word contents = {0};
  if (!command->setting->step || word_trust(pattern) > TRUST_UNKNOWN ||
      !word_contains(arena, pattern, "*") || !disk_read(arena, command, pattern, &contents))
    return NULL;
  Hole names = names_among(contents, "*");
  put_folder_in_front(arena, &names, disk_path_for(arena, command, &pattern));
  if (str_at(pattern.prefix, 0) == '*') {
    names.may |= MAY_LEAD;
    names.marks = 0;
  }
  return ARENA_CLONE(arena, names);
}
