#include "lint/programs/launches/checkouts.h"

#include "base/path.h"
#include "catalog/tables/clones.h"
#include "lint/model/lint.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/statements.h"

unsigned triggers_that_give(GithubTriggersGives gives) {
  unsigned triggers = 0;
  for (size_t i = 0; i < CATALOG_GITHUB_TRIGGERS_COUNT; i++)
    triggers |= catalog_github_triggers[i].gives == gives ? 1U << i : 0;
  return triggers;
}

bool step_may_check_out_fork(const WorkflowStep *step) {
  return step->has_pull_request ||
         step->triggers & triggers_that_give(GITHUB_TRIGGERS_GIVES_DISPATCH);
}

// An output that cannot be seen is taken at its name: `steps.pr.outputs.head_sha`.
static bool is_named_as_a_head(Arena *arena, const Hole *hole) {
  if (hole->trust != TRUST_UNKNOWN)
    return false;
  Str name = str_lower(arena, str_from(hole->origin.name));
  Str rest = str_skip(name, str_find(name, STR("head"), 0));
  return (str_contains(name, "merge") && str_ends_with(name, "sha")) || str_contains(rest, "sha") ||
         str_contains(rest, "ref") || str_contains(rest, "branch");
}

// A payload may hold a pull request as GitHub describes it. A branch name alone is the base's.
static bool is_dispatched_head(const Hole *hole) {
  Str path = str_from(hole->origin.name);
  return str_consume(&path, "github.event.client_payload.pull_request.") &&
         (str_in(path, "head.sha merge_commit_sha") || str_starts_with(path, "head.repo."));
}

bool word_names_pull_request(Arena *arena, Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].hole &&
        (is_named_as_a_head(arena, word.pieces[i].hole) || is_dispatched_head(word.pieces[i].hole)))
      return true;
  Str start = word.prefix;
  str_consume(&start, "+");
  str_consume(&start, "refs/");
  str_consume(&start, "remotes/");
  str_consume(&start, "origin/");
  // Whoever uploads an artifact chooses the commit that it names.
  return word_marks(word) & (MARK_PULL_REQUEST | MARK_ARTIFACT) || str_starts_with(start, "pull/");
}

static bool setting_has_pull_request(const Setting *setting) {
  return !setting->step || step_may_check_out_fork(setting->step);
}

// A field, an output or a variable is taken at its name, unless an outsider chooses it.
static bool names_base_branch(Arena *arena, Word word) {
  if (word_is_known(word))
    return str_in(path_basename(str_lower(arena, word.prefix)), "main master");
  for (size_t i = 0; i < word.count && word_trust(word) != TRUST_OUTSIDER; i++) {
    const Hole *hole = word.pieces[i].hole;
    Str name = str_lower(arena, str_from(hole ? hole->origin.name : ""));
    if (str_contains(name, "base") || str_contains(name, "default_branch"))
      return true;
  }
  return false;
}

bool word_may_name_any_commit(Arena *arena, Word word) {
  const Hole *hole = word.count == 1 ? word.pieces[0].hole : NULL;
  return hole && hole->trust == TRUST_UNKNOWN && hole->origin.kind != ORIGIN_EVENT &&
         !names_base_branch(arena, word);
}

// `pr/*` for `origin/pr/1`.
static Str family_of(Arena *arena, Str name) {
  return str_concat(arena, path_basename(path_dirname(name)), STR("/*"));
}

static bool is_pull_request(Arena *arena, const Walk *walk, Word word) {
  const Setting *setting = walk->command->setting;
  if (!setting_has_pull_request(setting))
    return false;
  if (word_names_pull_request(arena, word))
    return true;
  if (!setting->disk || !setting->disk->fetched.entries.count)
    return false;
  Str name = word_key(arena, word);
  name = str_slice(name, 0, str_find_char(name, ':'));
  // A range, `main..pr`, is of the commits that its end adds.
  for (size_t dots;
       (dots = str_find(name, STR(".."), 0)) != STR_NOT_FOUND && str_at(name, dots + 2) != '/';)
    name = str_skip(name, dots + 2 + (str_at(name, dots + 2) == '.'));
  return map_get(&setting->disk->fetched, path_basename(name)) ||
         (map_get(&setting->disk->fetched, family_of(arena, name)) &&
          !names_base_branch(arena, word));
}

static bool has_pull_request(Arena *arena, const Walk *walk, size_t before) {
  for (size_t i = 1; i < before && i < walk->command->words.count; i++)
    if (is_pull_request(arena, walk, walk->command->words.items[i]))
      return true;
  return false;
}

static Layer pull_request_layer(Arena *arena, const Walk *walk) {
  return layer_new(arena, walk->command->setting, LAYER_PULL_REQUEST, walk->command->span,
                   "the pull request's code is checked out here");
}

// The folder that a clone gets its name from: `a` for https://host/a.git.
static Word default_folder(Arena *arena, Word origin) {
  Str name = word_key(arena, origin);
  while (str_ends_with(name, "/"))
    name.len--;
  name = path_basename(str_skip(name, str_find_last_char(name, ':') + 1));
  name.len -= str_ends_with(name, ".git") ? strlen(".git") : 0;
  return word_literal(arena, name, origin.span);
}

// A workflow's author vouches for a repository that the workflow names.
static Layer cloned_layer(Arena *arena, const Walk *walk, const ClonesRow *row, Word origin) {
  const Command *command = walk->command;
  const Setting *setting = command->setting;
  if (row->contents >= CLONES_CONTENTS_NEW)
    return (Layer){.kind = LAYER_NEW_PROJECT};
  if (has_pull_request(arena, walk, SIZE_MAX))
    return pull_request_layer(arena, walk);
  const Layer *source = disk_find(command, invocation_folder(arena, walk));
  if (row->contents == CLONES_CONTENTS_WORKTREE && layer_is_untrusted(source) && !setting->step)
    return layer_moved(arena, source, command->span, "checked out again here");
  if (setting->step && word_trust(origin) != TRUST_OUTSIDER)
    return (Layer){.kind = LAYER_OWN};
  return layer_new(arena, setting,
                   row->contents == CLONES_CONTENTS_WORKTREE ? LAYER_WORKTREE : LAYER_CLONE,
                   command->span, "the folder is cloned here");
}

void checkouts_await_folder(Arena *arena, const Setting *setting, Layer layer) {
  if (!setting->is_instruction)
    return;
  setting->disk->unnamed = ARENA_CLONE(arena, layer);
  setting->disk->unnamed_in = setting;
}

static void enter_folder(Lint *lint, const Walk *walk) {
  const Command *command = walk->command;
  Disk *disk = command->setting->disk;
  const Layer *layer = disk->unnamed;
  disk->unnamed = NULL;
  const Word *folder = walk->operands.items;
  if (!layer || disk->unnamed_in != command->setting || walk->operands.count != 1 ||
      char_in(str_at(folder->prefix, 0), "./~-"))
    return;
  Str path = disk_path_for(lint->arena, command, folder);
  if (!disk_find(command, path) && !str_is(path, ".") && !str_starts_with(path, "/{") &&
      (layer->kind != LAYER_CLONE ||
       !placeholder_names_own_folder(lint->arena, word_key(lint->arena, *folder))))
    disk_add(lint, command->setting, path, *layer);
}

// A heading such as "Installation" shows it. On a reference page, so does a written-out address.
static bool is_dependency(const Setting *setting, const Layer *layer) {
  const Description *description = setting->description;
  if (layer->kind != LAYER_CLONE || !(layer->has_fixed_source || setting->is_example))
    return false;
  return (layer->has_fixed_source && setting->is_example) ||
         (description && description->is_set_up(description) && !setting_described(setting));
}

static void add_clone(Lint *lint, const Walk *walk, const ClonesRow *row, Words operands) {
  Arena *arena = lint->arena;
  size_t named = (size_t)(row->folder[0] - '0');
  Word folder =
      named < operands.count ? operands.items[named] : default_folder(arena, operands.items[0]);
  // A project that is started in the current folder shares it with whatever was there.
  if (!folder.count || (row->contents == CLONES_CONTENTS_NEW &&
                        (named >= operands.count || str_at(folder.prefix, 0) == '.')))
    return;
  Str path = disk_path(arena, invocation_folder(arena, walk), &folder);
  Layer layer = cloned_layer(arena, walk, row, operands.items[0]);
  layer.has_fixed_source = layer.kind == LAYER_CLONE && word_is_known(operands.items[0]) &&
                           !str_contains(operands.items[0].prefix, "{");
  layer.is_dependency = is_dependency(walk->command->setting, &layer);
  if (layer.kind == LAYER_CLONE && named >= operands.count &&
      str_contains_any(folder.prefix, "{}") &&
      !placeholder_names_own_folder(arena, word_key(arena, operands.items[0])))
    checkouts_await_folder(arena, walk->command->setting, layer);
  // A new folder among an outsider's files is no project of the author's.
  if (row->contents >= CLONES_CONTENTS_NEW && walk->command->setting->step)
    return;
  if (row->contents == CLONES_CONTENTS_EMPTY &&
      (!folder.pieces[0].hole || folder.pieces[0].hole->origin.kind != ORIGIN_PLACEHOLDER ||
       disk_find(walk->command, path)))
    return;
  if (layer.kind != LAYER_OWN || !str_is(path, "{}"))
    disk_add(lint, walk->command->setting, path, layer);
}

static void note_fetch(Arena *arena, const Walk *walk) {
  Map *fetched = &walk->command->setting->disk->fetched;
  VEC_EACH (const Word, operand, walk->operands) {
    Word source = {0};
    Word local = {0};
    if (!word_names_pull_request(arena, *operand))
      continue;
    map_add(arena, fetched, STR("FETCH_HEAD"));
    if (!word_cut(arena, *operand, STR(":"), &source, &local))
      continue;
    Str name = word_key(arena, local);
    map_add(arena, fetched,
            str_ends_with(name, "/*") ? family_of(arena, name) : path_basename(name));
  }
}

// By giving it another address, or by fetching to one of its names.
static bool changes_origin(Arena *arena, const Walk *walk) {
  bool fetches = str_in(walk->subcommand, "fetch pull");
  if (!fetches && !str_starts_with(walk->subcommand, "remote") &&
      !str_starts_with(walk->subcommand, "config"))
    return false;
  VEC_EACH (const Word, operand, walk->operands) {
    Str text = word_outline(arena, *operand);
    if (str_contains(fetches ? str_skip(text, str_find_char(text, ':')) : text, "origin"))
      return true;
  }
  return false;
}

// The index of the first word that limits a checkout to some paths, or the number of words.
static size_t first_path(const Walk *walk) {
  Words words = walk->command->words;
  bool is_checkout = str_is(walk->subcommand, "checkout");
  size_t commits = is_checkout ? 1 : 0;
  for (size_t i = 1; (is_checkout || str_is(walk->subcommand, "restore")) && i < words.count; i++)
    if (word_is(words.items[i], "--") || (walk->arguments[i].role == ROLE_OPERAND && !commits--))
      return i + word_is(words.items[i], "--");
  return words.count;
}

// A fork's branch is not on `origin`, unless the job has changed what that is.
static bool names_only_own_branches(Arena *arena, const Walk *walk, size_t before) {
  const Map *fetched = &walk->command->setting->disk->fetched;
  for (size_t i = 1; i < before; i++) {
    Word word = walk->command->words.items[i];
    bool is_own = str_is(word.prefix, "origin/") && word.count == 2 &&
                  word_trust(word) == TRUST_OUTSIDER && !map_get(fetched, STR("origin/"));
    if (!is_own && is_pull_request(arena, walk, word) &&
        !word_is(walk->command->words.items[i - 1], "-B") &&
        !word_is(walk->command->words.items[i - 1], "-b"))
      return false;
  }
  return !layer_is_untrusted(disk_find(walk->command, invocation_folder(arena, walk)));
}

static void add_checkout(Lint *lint, const Walk *walk) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  const WorkflowStep *step = command->setting->step;
  size_t first = first_path(walk);
  Str folder = invocation_folder(arena, walk);
  bool is_theirs = has_pull_request(arena, walk, first);
  bool is_base = false;
  for (size_t i = 1; command->layers && !is_base && i < first; i++)
    is_base = names_base_branch(arena, command->words.items[i]);
  if (!is_theirs && !is_base)
    return;
  Layer layer = is_theirs ? pull_request_layer(arena, walk) : (Layer){.kind = LAYER_OWN};
  layer.is_doubtful = is_theirs && step && names_only_own_branches(arena, walk, first);
  bool is_whole = first == command->words.count;
  layer.is_copy = !is_whole;
  for (size_t i = first; i < command->words.count; i++) {
    Str path = disk_path(arena, folder, &command->words.items[i]);
    is_whole = is_whole || str_equals(path, folder);
    if (!str_equals(path, folder))
      disk_add(lint, command->setting, path, layer);
  }
  const Layer *present = disk_find(command, folder);
  // Going back leaves what git does not track.
  if (!is_theirs && present && present->kind == LAYER_PULL_REQUEST && step &&
      !step->is_conditional && !command->is_conditional &&
      str_in(walk->subcommand, "checkout switch")) {
    layer = layer_moved(arena, present, command->span, "the base branch is checked out again here");
    layer.is_doubtful = true;
  }
  if (is_whole && layer.kind != LAYER_OWN)
    disk_add(lint, command->setting, folder, layer);
}

void checkouts_update_disk(Lint *lint, const Walk *walk) {
  Arena *arena = lint->arena;
  const Setting *setting = walk->command->setting;
  for (size_t i = 0; i < CATALOG_CLONES_COUNT; i++) {
    const ClonesRow *row = &catalog_clones[i];
    Words operands = {0};
    if (str_is(invocation_program(walk), row->program) &&
        (invocation_has_verb(arena, walk, row->verbs, &operands) || !*row->verbs) && operands.count)
      add_clone(lint, walk, row, operands);
  }
  Words rest = {0};
  if (str_in(walk->program, "gh hub glab") && setting_has_pull_request(setting) &&
      invocation_has_verb(arena, walk, "pr.checkout mr.checkout co", &rest))
    disk_add(lint, setting, invocation_folder(arena, walk), pull_request_layer(arena, walk));
  if (str_in(walk->program, "cd pushd"))
    enter_folder(lint, walk);
  if (!str_is(walk->program, "git"))
    return;
  if (setting->step && changes_origin(arena, walk))
    map_add(arena, &setting->disk->fetched, STR("origin/"));
  if (str_is(walk->subcommand, "fetch"))
    note_fetch(arena, walk);
  else if (str_in(walk->subcommand, "checkout restore switch reset merge rebase pull cherry-pick"))
    add_checkout(lint, walk);
}

bool checkout_commits_are_printed(Arena *arena, const Walk *walk) {
  return walk->command->setting->step && str_in(walk->subcommand, "rev-list rev-parse ls-remote") &&
         !walk_option(walk, "--count") && has_pull_request(arena, walk, SIZE_MAX);
}

bool checkout_is_printed(Arena *arena, const Walk *walk) {
  if (str_is(walk->program, "gh"))
    return str_is(walk->subcommand, "pr diff") && !walk_option(walk, "--name-only");
  if (!str_is(walk->program, "git"))
    return false;
  bool is_patch = str_in(walk->subcommand, "diff format-patch") &&
                  !walk_tagged_option(walk, "prints-files") &&
                  !invocation_option(arena, walk, "--shortstat --quiet") &&
                  (str_is(walk->subcommand, "diff") || walk_option(walk, "--stdout"));
  VEC_EACH (const Word, operand, walk->operands)
    if ((is_patch || str_is(walk->subcommand, "archive") ||
         (str_in(walk->subcommand, "show cat-file") && word_contains(arena, *operand, ":"))) &&
        is_pull_request(arena, walk, *operand))
      return true;
  return false;
}
