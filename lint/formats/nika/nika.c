// A workflow is read twice. The first reading leaves its inputs open and shows its commands to the
// rules. The second gives the inputs their defaults, as Nika's own check does, and holds what the
// tasks touch against `permits`. Each reading goes on into the workflows that it calls, with the
// values that it passes them.
#include "lint/formats/nika/nika.h"

#include "base/path.h"
#include "lint/formats/format.h"
#include "lint/formats/nika/accesses.h"
#include "lint/formats/nika/argv_fix.h"
#include "lint/formats/nika/evaluate.h"
#include "lint/formats/nika/exec.h"
#include "lint/formats/nika/graph.h"
#include "lint/formats/nika/lifts.h"
#include "lint/model/value.h"

typedef struct {
  const NikaWorkflow *workflow; // null for a file that is not one
  Map data;
  Map readings; // the values it was called with, to the Accesses that this gave
  bool active;
} Callee;

typedef struct {
  Lint *lint;
  NikaEffort effort;
  Map callees; // by path
} Checker;

static Accesses read_workflow(Checker *checker, Callee *callee, const Map *arguments, bool defaults,
                              Span call);

static void judge_structure(Lint *lint, const NikaWorkflow *workflow) {
  VEC_EACH (const NikaProblem, problem, workflow->problems)
    lint_syntax(lint, SEVERITY_ERROR, problem->span, problem->message,
                "this part was not checked; correct it and check again");
  lint_policy(lint, workflow->policy);
  if (workflow->secrets.entries.count > LIMIT_SECRETS)
    lint_exhaust(lint, yaml_get(workflow->root, "secrets")->span, "%d secrets in one workflow",
                 LIMIT_SECRETS);
  else
    lint_task_graph(lint, nika_task_graph(workflow));
}

static Callee *add_callee(Checker *checker, const Source *source, const NikaWorkflow *workflow) {
  Arena *arena = checker->lint->arena;
  Callee *callee = ARENA_NEW(arena, Callee);
  callee->workflow = workflow;
  map_put(arena, &checker->callees, str_from(source->path), callee);
  if (workflow)
    judge_structure(checker->lint, workflow);
  return callee;
}

// Null, with the reason in `*gap`, for a workflow that cannot be followed.
static Callee *find_callee(Checker *checker, const YamlNode *target, const char **gap) {
  Lint *lint = checker->lint;
  Str written = target->value;
  *gap = "is not a literal path, so it was not read";
  if (str_starts_with(written, "registry:") || str_contains(written, "${{"))
    return NULL;
  Str path = path_join(lint->arena, path_dirname(str_from(target->span.source->path)), written);
  const Source *source = lint_open(lint, path, target->span);
  *gap = "is missing, or outside the repository";
  if (!source)
    return NULL;
  Callee *callee = map_get(&checker->callees, str_from(source->path));
  if (!callee) {
    const YamlNode *root = lint_yaml(lint, source).root;
    callee = add_callee(checker, source,
                        yaml_get(root, "tasks") ? nika_workflow_load(lint->arena, root) : NULL);
  }
  *gap = callee->active ? "is part of a cycle of calls, which Nika refuses" : "is not a workflow";
  return callee->workflow && !callee->active ? callee : NULL;
}

// Once further readings cost too much, calls are told apart only by the trust of their values.
static Map passed_values(NikaScenario *scenario, const Callee *callee, Buffer *signature) {
  Arena *arena = signature->arena;
  const NikaTask *task = scenario->task;
  const NikaWorkflow *child = callee->workflow;
  bool exact = !callee->readings.entries.count ||
               nika_effort_allows(scenario->reading->effort, child->root->span);
  Map passed = {0};
  const NikaValue *all = task->arguments ? nika_evaluate(scenario, task->arguments) : NULL;
  bool is_record = !all || all->kind != NIKA_VALUE_TEXT;
  const Map *names = !all ? &passed : is_record ? &all->fields : &child->inputs;
  for (size_t i = 0; i < names->entries.count; i++) {
    const MapEntry *entry = &names->entries.items[i];
    Str name = is_record ? entry->key : ((const NikaDeclaration *)entry->value)->name;
    const NikaValue *value = nika_value_member(scenario, all, name);
    value = nika_value_stored(arena, exact ? value : nika_value_blurred(arena, value),
                              task->arguments->span, "passed to a workflow as", name);
    map_put(arena, &passed, name, ARENA_CLONE(arena, value));
    buffer_format(signature, " %.*s %p ", STR_ARG(name), (const void *)value->items.items);
    value_add_signature(signature, value->text);
    buffer_add(signature, exact ? word_key(arena, value->text) : STR(""));
  }
  return passed;
}

static Accesses call_child(Checker *checker, NikaScenario *scenario, Callee *callee) {
  Arena *arena = checker->lint->arena;
  Span call = scenario->task->child->span;
  Buffer signature = {.arena = arena};
  buffer_add_text(&signature, scenario->reading->defaults ? "defaults" : "open");
  Map passed = passed_values(scenario, callee, &signature);
  Accesses *accesses = map_get(&callee->readings, buffer_str(&signature));
  if (accesses)
    return *accesses;
  accesses = ARENA_NEW(arena, Accesses);
  map_put(arena, &callee->readings, buffer_str(&signature), accesses);
  if (lint_enter(checker->lint, call)) {
    *accesses = read_workflow(checker, callee, &passed, scenario->reading->defaults, call);
    lint_leave(checker->lint);
  }
  return *accesses;
}

// What the called workflow asks of this one's `permits`.
static Effect follow_call(Checker *checker, NikaReading *reading, const NikaTask *task) {
  Arena *arena = checker->lint->arena;
  AccessSet set = {.arena = arena};
  const char *gap = NULL;
  Callee *callee = find_callee(checker, task->child, &gap);
  if (!callee) {
    Word target = word_literal(arena, task->child->value, task->child->span);
    VEC_PUSH(arena, set.list, (Access){ACCESS_UNSEEN, target, .gap = gap});
  }
  for (NikaScenario scenario = {.reading = reading, .task = task};
       callee && nika_scenario_next(&scenario);) {
    Accesses accesses = call_child(checker, &scenario, callee);
    access_set_add_all(&set, accesses, scenario.uncertain);
  }
  return (Effect){reading->workflow->policy, set.list, .call = task->child->span};
}

static void attach_argv_fix(NikaReading *reading, const NikaTask *task, size_t first) {
  Findings *findings = &reading->lint->findings;
  for (size_t i = first; i < findings->count; i++) {
    Span span = findings->items[i].span;
    if (strcmp(findings->items[i].rule, "one-obvious-way/008") != 0 ||
        span.source != task->script->span.source)
      continue;
    const Fix *fix = nika_argv_fix(reading, task);
    findings->items[i].fix = fix;
    return;
  }
}

static void lint_commands(NikaReading *reading, const NikaTask *task) {
  size_t first = reading->lint->findings.count;
  for (NikaScenario scenario = {.reading = reading, .task = task}; nika_scenario_next(&scenario);) {
    NikaFiller filler = nika_filler(&scenario);
    const NikaExec *exec = nika_exec_lower(reading->workflow, task, &filler, false);
    if (lint_can_go_on(reading->lint, task->span))
      nika_exec_lint(reading->lint, exec);
  }
  if (task->script)
    attach_argv_fix(reading, task, first);
}

static void judge_effect(Lint *lint, const Effect *effect, AccessSet *all) {
  if (lint->exhausted)
    return;
  lint_effect(lint, effect);
  access_set_add_all(all, effect->accesses, false);
}

// Whether a lift is idle depends on the values that could come, not on those of one call.
static void judge_task(Checker *checker, NikaReading *reading, const NikaTask *task, Span call,
                       AccessSet *all) {
  Effect effect = nika_task_effect(reading, task);
  effect.call = call;
  if (!call.source) {
    effect.idle_lifts = nika_idle_lifts(reading->workflow, task);
    effect.code_waiver = task->code_waiver;
  }
  judge_effect(checker->lint, &effect, all);
  if (task->child) {
    Effect called = follow_call(checker, reading, task);
    judge_effect(checker->lint, &called, all);
  }
}

static Accesses read_workflow(Checker *checker, Callee *callee, const Map *arguments, bool defaults,
                              Span call) {
  const NikaWorkflow *workflow = callee->workflow;
  NikaReading reading = {checker->lint, workflow, &checker->effort,
                         arguments,     defaults, &callee->data};
  AccessSet all = {.arena = checker->lint->arena};
  callee->active = true;
  for (size_t i = 0; i < workflow->tasks.count; i++) {
    const NikaTask *task = workflow->tasks.items[i];
    if (!lint_can_go_on(checker->lint, task->span))
      break;
    if (defaults)
      judge_task(checker, &reading, task, call, &all);
    else if (task->verb == NIKA_EXEC)
      lint_commands(&reading, task);
    else if (task->child)
      follow_call(checker, &reading, task);
  }
  callee->active = false;
  return all.list;
}

Accesses nika_check(Lint *lint, const NikaWorkflow *workflow) {
  Checker checker = {.lint = lint};
  Callee *top = add_callee(&checker, workflow->root->span.source, workflow);
  read_workflow(&checker, top, NULL, false, (Span){0});
  checker.effort = (NikaEffort){0};
  return read_workflow(&checker, top, NULL, true, (Span){0});
}

static void read_nika(Lint *lint, const YamlNode *root) {
  nika_check(lint, nika_workflow_load(lint->arena, root));
}

static bool is_nika_file(Str path, Str text) {
  return format_yaml.matches(path, text) &&
         str_ends_with(str_slice(path, 0, str_find_last_char(path, '.')), ".nika");
}

static bool is_nika_document(const YamlNode *root) {
  return yaml_get(root, "nika") ||
         str_starts_with(yaml_string(yaml_get(root, "apiVersion")), "nika.sh/") ||
         str_starts_with(yaml_string(yaml_get(root, "schema")), "nika/");
}

const Format format_nika = {.id = "nika",
                            .matches = is_nika_file,
                            .matches_document = is_nika_document,
                            .read_document = read_nika};
