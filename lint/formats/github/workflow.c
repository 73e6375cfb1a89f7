// A workflow's jobs, each after those that it needs.
#include "lint/formats/github/argument_lines.h"
#include "lint/formats/github/reader.h"

typedef struct Job {
  const YamlPair *pair;
  VEC(struct Job *) needs;
  VEC(struct Job *) followers;
  size_t waiting_for;
  bool is_needed; // by a job that is run
  bool is_run;
  Map checked; // by the time that it has passed
  Triggers triggers;
  const Data *result; // its entry in `needs`; null until it has run
} Job;

typedef VEC(Job *) Jobs;

// One job's values, given a matrix whose members are lists of them.
static const Data *combination(Arena *arena, const Data *matrix, Span span) {
  const Data *included = data_item(arena, data_member(arena, matrix, STR("include"), span), span);
  if (matrix->kind != DATA_RECORD)
    return matrix;
  Data *base = data_record(arena, NULL);
  VEC_EACH (const MapEntry, entry, matrix->members->entries)
    if (!str_in(entry->key, "include exclude"))
      data_put(arena, base, entry->key,
               data_item(arena, data_member(arena, matrix, entry->key, span), span), span);
  if (!base->members->entries.count || included->kind == DATA_NOTHING)
    return included->kind == DATA_NOTHING ? base : included;
  return data_either(arena, base, included, span);
}

static const Data *read_matrix(const Scope *scope, const YamlNode *job) {
  Arena *arena = scope->reader->arena;
  const YamlNode *strategy = yaml_get(job, "strategy");
  if (!strategy)
    return data_nothing();
  Span span = strategy->span;
  if (yaml_is(yaml_get(strategy, "matrix"), YAML_MAPPING))
    github_report_computed(scope, yaml_get(strategy, "matrix"));
  DataList matrices =
      data_choices(arena, data_member(arena, github_value(scope, strategy), STR("matrix"), span));
  DataList combinations = {0};
  VEC_EACH (const Data *, matrix, matrices)
    VEC_PUSH(arena, combinations, combination(arena, *matrix, span));
  return data_any_of(arena, combinations, span);
}

static bool names_windows(Arena *arena, const Data *labels, Span span) {
  if (labels->kind == DATA_TEXT)
    return str_contains(str_lower(arena, word_key(arena, labels->text)), "windows");
  if (labels->kind != DATA_LIST && labels->kind != DATA_RECORD)
    return false;
  DataList each = data_choices(arena, data_item(arena, labels, span));
  VEC_EACH (const Data *, label, each)
    if (names_windows(arena, *label, span))
      return true;
  return false;
}

static void read_runner(const Scope *scope, const YamlNode *runs_on, Machine *machine) {
  if (!runs_on)
    return;
  Arena *arena = scope->reader->arena;
  DataList runners =
      data_choices(arena, data_present(arena, github_value(scope, runs_on), runs_on->span));
  size_t windows = 0;
  VEC_EACH (const Data *, runner, runners)
    windows += names_windows(arena, *runner, runs_on->span);
  machine->windows = windows == runners.count;
  machine->may_be_windows = windows > 0;
}

static void read_defaults(Scope *scope, const YamlNode *owner) {
  const YamlNode *run = yaml_get(yaml_get(owner, "defaults"), "run");
  github_report_computed(scope, run);
  if (yaml_get(run, "shell"))
    scope->shell = yaml_get(run, "shell");
  if (yaml_get(run, "working-directory"))
    scope->folder = yaml_get(run, "working-directory");
}

static const Data *run_job(Scope scope, const YamlPair *pair) {
  const YamlNode *job = pair->value;

  scope.matrix = read_matrix(&scope, job);
  if (yaml_get(job, "uses")) {
    const Data *outputs = github_call(&scope, job, true);
    if (!outputs)
      github_note_unseen_workflow(&scope, job);
    return outputs ? outputs
                   : github_unknown_outputs(scope.reader, "needs", yaml_string(pair->key),
                                            pair->key->span);
  }
  read_runner(&scope, yaml_get(job, "runs-on"), scope.machine);
  const YamlNode *container = yaml_get(job, "container");
  scope.machine->has_container = yaml_string(container).len || yaml_get(container, "image");
  github_create_containers(&scope, job);
  const YamlNode *container_env = yaml_get(container, "env");
  if (container_env)
    scope.env = github_add_env(&scope, container_env, scope.env);
  scope.env = scope.machine->env = github_add_env(&scope, yaml_get(job, "env"), scope.env);
  scope.steps = data_record(scope.reader->arena, NULL);
  scope.shared = scope.shared || job->anchored;
  read_defaults(&scope, job);
  github_run_steps(scope, yaml_get(job, "steps"));
  VEC_EACH (const struct Post, post, scope.machine->posts)
    github_launch_local_action(&post->scope, post->uses);
  return github_outputs(&scope, yaml_get(job, "outputs"), NULL);
}

static void finish_job(Scope scope, Job *job, Data *finished) {
  Arena *arena = scope.reader->arena;
  Span span = job->pair->key->span;
  Data *needs = data_record(arena, NULL);
  scope.machine = ARENA_NEW(arena, Machine);
  bool needs_success = github_needs_success(yaml_get(job->pair->value, "if"));
  VEC_EACH (Job *, needed, job->needs)
    if ((*needed)->result)
      data_put(arena, needs, yaml_string((*needed)->pair->key), (*needed)->result, span);
  scope.needs = needs;
  github_add_guard(&scope, yaml_get(job->pair->value, "if"));
  scope.skippable = (Triggers){0};
  VEC_EACH (Job *, needed, job->needs) {
    if (!needs_success && !github_guard_needs_job(&scope, yaml_string((*needed)->pair->key)))
      continue;
    github_inherit_checks(arena, &scope.machine->checked, &(*needed)->checked);
    github_inherit_checks(arena, &scope.machine->inherited, &(*needed)->checked);
    // A job is skipped with one that it needs.
    scope.triggers.forks &= (*needed)->result ? (*needed)->triggers.forks : ~0U;
    scope.triggers.unguarded &= (*needed)->result ? (*needed)->triggers.unguarded : ~0U;
    scope.triggers.open &= (*needed)->result ? (*needed)->triggers.open : ~0U;
  }
  job->triggers = scope.triggers;
  scope.only_calls = scope.only_calls && !job->is_needed;
  scope.checked = &scope.machine->checked;
  Data *result = data_record(arena, data_trusted());
  data_put(arena, result, STR("outputs"), run_job(scope, job->pair), span);
  job->result = result;
  if (!yaml_get(job->pair->value, "continue-on-error")) {
    job->checked = scope.machine->checked;
    job->triggers = triggers_without(job->triggers, scope.machine->failed);
  }
  data_put(arena, finished, yaml_string(job->pair->key), result, span);
}

static void link_need(Arena *arena, const Map *by_name, Job *job, const YamlNode *name) {
  Job *needed = map_get(by_name, str_lower(arena, yaml_string(name)));
  if (!needed)
    return;
  VEC_PUSH(arena, job->needs, needed);
  VEC_PUSH(arena, needed->followers, job);
  job->waiting_for++;
}

// Jobs in a cycle, which GitHub refuses, come last in the order of the file.
static Jobs in_order(Arena *arena, const YamlNode *mapping) {
  size_t count = mapping->pairs.count;
  Job *jobs = ARENA_ARRAY(arena, Job, count);
  Map by_name = {0};
  for (size_t i = 0; i < count; i++) {
    jobs[i].pair = &mapping->pairs.items[i];
    map_put(arena, &by_name, str_lower(arena, yaml_string(jobs[i].pair->key)), &jobs[i]);
  }
  Jobs order = {0};
  for (Job *job = jobs; job < jobs + count; job++) {
    const YamlNode *needs = yaml_get(job->pair->value, "needs");
    link_need(arena, &by_name, job, needs);
    for (size_t i = 0; needs && i < needs->items.count; i++)
      link_need(arena, &by_name, job, needs->items.items[i]);
    if (!job->waiting_for)
      VEC_PUSH(arena, order, job);
  }
  for (size_t i = 0; i < order.count; i++) {
    const Job *done = order.items[i];
    VEC_EACH (Job *, follower, done->followers)
      if (!--(*follower)->waiting_for)
        VEC_PUSH(arena, order, *follower);
  }
  for (Job *job = jobs; job < jobs + count; job++)
    if (job->waiting_for)
      VEC_PUSH(arena, order, job);
  return order;
}

static bool may_call_sought(Reader *reader, const YamlNode *owner, const char *key) {
  const YamlNode *steps = yaml_get(owner, key);
  for (size_t i = 0; steps && i < steps->items.count; i++)
    if (may_call_sought(reader, steps->items.items[i], "parallel"))
      return true;
  return github_may_call_sought(reader, owner);
}

static void choose_jobs(const Scope *scope, Jobs jobs) {
  for (size_t i = jobs.count; i--;) {
    Job *job = jobs.items[i];
    job->is_run = !scope->only_calls || job->is_needed ||
                  may_call_sought(scope->reader, job->pair->value, "steps");
    VEC_EACH (Job *, needed, job->needs)
      (*needed)->is_needed |= job->is_run;
  }
}

const Data *github_run_workflow(Scope scope, const YamlNode *root) {
  Reader *reader = scope.reader;
  const YamlNode *mapping = yaml_get(root, "jobs");
  if (!yaml_is(mapping, YAML_MAPPING)) {
    if (mapping && !yaml_is_null(mapping))
      lint_syntax(reader->lint, SEVERITY_ERROR, mapping->span, "`jobs` must be a mapping",
                  "no job was checked; write each as `name:` with its keys under it");
    return data_nothing();
  }
  scope.env = github_add_env(&scope, yaml_get(root, "env"), scope.env);
  scope.shared = mapping->anchored;
  read_defaults(&scope, root);
  Data *finished = data_record(reader->arena, NULL);
  Jobs jobs = in_order(reader->arena, mapping);
  choose_jobs(&scope, jobs);
  VEC_EACH (Job *, job, jobs)
    if ((*job)->is_run && lint_can_go_on(reader->lint, (*job)->pair->key->span))
      finish_job(scope, *job, finished);
  scope.jobs = finished;
  const YamlNode *call = yaml_get(yaml_get(root, "on"), "workflow_call");
  return github_outputs(&scope, yaml_get(call, "outputs"), "value");
}
