// Actions that put files in the workspace. A project that builds itself is no finding; one that
// builds a pull request's code or an artifact while it holds secrets is.
#include "base/path.h"
#include "catalog/tables/action_artifacts.h"
#include "lint/formats/github/script.h"
#include "lint/model/value.h"
#include "lint/programs/launches/checkouts.h"

// For each major version of actions/checkout, the first minor one that refuses a fork's code.
static const unsigned first_refusing[] = {[2] = 8, [3] = 7, [4] = 4, [5] = 1, [6] = 1};

// Only a pull request's own events have its fields. Under another trigger they are empty, which
// takes the default branch. A stored value may be one of several, and has the name of only one.
static unsigned triggers_that_fill(const Scope *scope, Str written, Word word) {
  if (!(scope->triggers.forks & github_trigger(STR("pull_request"))) &&
      !str_contains(written, "github.event.pull_request.") &&
      !str_contains(written, "github.head_ref"))
    return ~0U;
  bool has_field = false;
  for (size_t i = 0; i < word.count; i++) {
    const Hole *hole = word.pieces[i].hole;
    Str name = str_from(hole ? hole->origin.name : "");
    bool is_field =
        str_starts_with(name, "github.event.pull_request.") || str_is(name, "github.head_ref");
    if (hole && !is_field)
      return ~0U;
    has_field = has_field || is_field;
  }
  return has_field ? github_trigger(STR("pull_request_target")) : ~0U;
}

static unsigned may_name_pull_request(const Scope *scope, const YamlNode *node) {
  Arena *arena = scope->reader->arena;
  DataList choices = data_choices(arena, github_value(scope, node));
  unsigned triggers = 0;
  for (size_t i = 0; node && i < choices.count; i++) {
    Word word = data_text(arena, choices.items[i], node->span);
    if (word_names_pull_request(arena, word))
      triggers |= triggers_that_fill(scope, yaml_string(node), word);
    // Any commit of a fork can be named in a comment.
    else if (word.count == 1 && word_trust(word) == TRUST_OUTSIDER)
      triggers |= github_trigger(STR("issue_comment"));
    // A push has this field too, and there it is the repository's own commit.
    else if (word_has_origin(word, ORIGIN_EVENT, "github.event.after"))
      triggers |= github_trigger(STR("pull_request_target"));
  }
  return triggers;
}

// The triggers under which the input names a pull request's code. It may choose by the event.
static unsigned names_pull_request(const Scope *scope, const YamlNode *node) {
  unsigned triggers = may_name_pull_request(scope, node);
  Scope one = *scope;
  for (one.assumed_trigger = 1; one.assumed_trigger; one.assumed_trigger <<= 1)
    if (one.assumed_trigger & triggers & scope->triggers.forks &&
        !may_name_pull_request(&one, node))
      triggers &= ~one.assumed_trigger;
  return triggers;
}

static bool is_branch_name(const Scope *scope, const YamlNode *ref) {
  Arena *arena = scope->reader->arena;
  DataList choices = data_choices(arena, github_value(scope, ref));
  VEC_EACH (const Data *, choice, choices) {
    Word word = data_text(arena, *choice, ref->span);
    if (word_names_pull_request(arena, word) &&
        (word.prefix.len || word_trust(word) != TRUST_OUTSIDER || word_marks(word) & MARK_ARTIFACT))
      return false;
  }
  return true;
}

// Another project's branch of the same name, as for a change that spans two repositories.
static bool is_branch_elsewhere(const Scope *scope, const YamlNode *ref,
                                const YamlNode *repository) {
  Word name = github_text(scope, repository);
  Word branch = github_text(scope, ref);
  return name.count && word_is_known(name) && word_marks(branch) & MARK_PULL_REQUEST &&
         !hole_threat(value_summary(scope->reader->arena, branch), MAY_SPACE) &&
         is_branch_name(scope, ref);
}

// A floating major tag follows the latest release. A commit hash is not known to refuse.
static bool refuses_forks(const Scope *scope, const YamlNode *step) {
  Str uses = str_trim(yaml_string(yaml_get(step, "uses")));
  size_t at = str_find_char(uses, '@');
  if (!str_equals_nocase(str_slice(uses, 0, at), STR("actions/checkout")))
    return false;
  Str version = str_skip(uses, at);
  Str part = {0};
  uint64_t major = 0;
  uint64_t minor = UINT32_MAX;
  if (github_input_is_on(scope, step, STR("allow-unsafe-pr-checkout")) ||
      !str_consume(&version, "@v") || !str_next(&version, '.', &part) ||
      !str_to_number(part, UINT32_MAX, &major) ||
      (str_next(&version, '.', &part) && !str_to_number(part, UINT32_MAX, &minor)))
    return false;
  return major >= COUNT_OF(first_refusing) || (major >= 2 && minor >= first_refusing[major]);
}

// The folder that the first of these inputs names, or else the workspace.
static Str folder_of(const Scope *scope, const YamlNode *with, const char *inputs) {
  const YamlNode *input = NULL;
  Str rest = str_from(inputs);
  for (Str name; !input && str_next(&rest, ' ', &name);)
    input = github_input(with, name);
  Word folder = github_text(scope, input);
  return disk_path(scope->reader->arena, STR("."), &folder);
}

// A pull request's fork has the repository's files too, as far as they can be known.
static void note_copy(const Scope *scope, const YamlNode *with, Str folder) {
  Arena *arena = scope->reader->arena;
  if (char_in(str_at(folder, 0), "/{") || str_is(folder, "."))
    return;
  const YamlNode *repository = github_input(with, STR("repository"));
  Word name = github_text(scope, repository);
  bool is_own = !repository || word_has_origin(name, ORIGIN_EVENT, "github.repository") ||
                word_marks(name) & MARK_PULL_REQUEST;
  map_put(arena, &scope->machine->disk.copies, path_join(arena, scope->reader->root, folder),
          is_own ? arena : NULL);
}

bool github_is_presumed_checkout(const Scope *scope, const YamlNode *step, Str action) {
  const YamlNode *with = yaml_get(step, "with");
  return str_contains(str_skip(action, str_find_char(action, '/')), "checkout") &&
         scope->triggers.forks &&
         (names_pull_request(scope, github_input(with, STR("ref"))) ||
          names_pull_request(scope, github_input(with, STR("repository"))));
}

void github_note_checkout(const Scope *scope, const YamlNode *step) {
  Reader *reader = scope->reader;
  const YamlNode *with = yaml_get(step, "with");
  Str folder = folder_of(scope, with, "path");
  note_copy(scope, with, folder);
  WorkflowStep any = github_workflow_step(scope, ~0U);
  if (!any.triggers)
    return;
  Setting setting = {.disk = &scope->machine->disk, .step = &any};
  const Layer *present =
      disk_find(&(Command){.setting = &setting, .layers = disk_top(&setting)}, folder);
  // A step that may be skipped does not replace a checkout.
  if (present && !str_is(folder, "{}") &&
      !(scope->conditional && str_equals(present->path, folder)))
    disk_add(reader->lint, &setting, folder, (Layer){.kind = LAYER_OWN});

  const YamlNode *ref = github_input(with, STR("ref"));
  const YamlNode *repository = github_input(with, STR("repository"));
  unsigned certain = names_pull_request(scope, ref) | names_pull_request(scope, repository);
  Word source = github_text(scope, repository);
  if (disk_is_chosen_address(source))
    disk_add(reader->lint, &setting, folder,
             layer_chosen(reader->arena, source, yaml_get(step, "uses")->span,
                          "what it names is checked out here"));
  bool is_unseen = !certain && !repository && !layer_is_untrusted(present) &&
                   word_may_name_any_commit(reader->arena, github_text(scope, ref));
  WorkflowStep forks = github_workflow_step(scope, is_unseen ? ~0U : certain);
  if (is_unseen ? !forks.has_pull_request : !step_may_check_out_fork(&forks))
    return;
  setting.step = &forks;
  Layer layer =
      layer_new(reader->arena, &setting, LAYER_PULL_REQUEST, yaml_get(step, "uses")->span,
                is_unseen ? "what is checked out here cannot be seen, and may be a pull request"
                          : "the pull request's code is checked out here");
  // A branch name alone is looked up in this repository. Where anyone can start the run, an
  // outsider still chooses which of its branches runs.
  layer.is_doubtful =
      is_unseen || is_branch_elsewhere(scope, ref, repository) ||
      (!(scope->triggers.open & forks.triggers) && !repository && is_branch_name(scope, ref));
  if (refuses_forks(scope, step))
    layer.refusing =
        github_trigger(STR("pull_request_target")) | github_trigger(STR("workflow_run"));
  disk_add(reader->lint, &setting, folder, layer);
}

void github_note_unseen_workflow(const Scope *scope, const YamlNode *job) {
  const YamlNode *with = yaml_get(job, "with");
  const YamlNode *uses = yaml_get(job, "uses");
  unsigned triggers = 0;
  for (size_t i = 0; with && scope->triggers.forks && i < with->pairs.count; i++)
    triggers |= names_pull_request(scope, with->pairs.items[i].value);
  WorkflowStep forks = github_workflow_step(scope, triggers);
  if (!forks.has_pull_request)
    return;
  Setting setting = {.disk = &scope->machine->disk, .step = &forks};
  Layer layer = layer_new(scope->reader->arena, &setting, LAYER_PULL_REQUEST, uses->span,
                          "the workflow is told which code the pull request has");
  layer.is_doubtful = true;
  disk_add(scope->reader->lint, &setting, STR("."), layer);
  github_run_unseen(scope, yaml_string(uses), (Word){0}, NULL, uses->span);
}

// The triggers under which the step downloads what another run has uploaded.
static unsigned takes_another_run(const Scope *scope, const YamlNode *step,
                                  const ActionArtifactsRow *row) {
  const YamlNode *with = yaml_get(step, "with");
  Str rest = str_from(row->run);
  for (Str name; str_next(&rest, ' ', &name);)
    if (github_input_is_on(scope, step, name) &&
        !str_contains(yaml_string(github_input(with, name)), "github.run_id"))
      return ~0U;
  bool is_own = *row->own && github_input(with, str_from(row->own)) &&
                !names_pull_request(scope, github_input(with, str_from(row->own)));
  return str_in(STR("*"), row->run) && !is_own ? github_trigger(STR("workflow_run")) : 0;
}

// An action that is not listed is taken at its name, if it is given the run that started this one.
static const ActionArtifactsRow *presumed_download(const Scope *scope, const YamlNode *with,
                                                   Str action) {
  static const ActionArtifactsRow row = {
      .run = "*", .own = "", .folder = "path dir directory destination"};
  bool downloads = str_contains(action, "artifact") && !str_contains(action, "upload") &&
                   !str_contains(action, "delete");
  for (size_t i = 0; downloads && with && i < with->pairs.count; i++)
    if (word_has_origin(github_text(scope, with->pairs.items[i].value), ORIGIN_EVENT,
                        "github.event.workflow_run.id"))
      return &row;
  return NULL;
}

const Data *github_note_artifacts(const Scope *scope, const YamlNode *step, Str action) {
  Arena *arena = scope->reader->arena;
  const ActionArtifactsRow *row = catalog_action_artifacts_find(action);
  row = row ? row : presumed_download(scope, yaml_get(step, "with"), action);
  if (!row)
    return NULL;
  WorkflowStep forks = github_workflow_step(scope, takes_another_run(scope, step, row));
  if (!forks.has_pull_request)
    return NULL;
  Setting setting = {.disk = &scope->machine->disk, .step = &forks};
  Layer layer = layer_artifact(arena, &setting, yaml_get(step, "uses")->span);
  Str folder = folder_of(scope, yaml_get(step, "with"), row->folder);
  disk_add(scope->reader->lint, &setting, folder, layer);
  if (row->outputs == ACTION_ARTIFACTS_OUTPUTS_FOLDER)
    return data_opaque(arena, disk_hole(arena, &setting, folder));
  return row->outputs == ACTION_ARTIFACTS_OUTPUTS_FILES
             ? data_opaque(arena, layer_contents(arena, &layer, NULL))
             : NULL;
}
