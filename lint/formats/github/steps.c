// The steps of a job or of a composite action, in order.
#include "lint/formats/github/argument_lines.h"
#include "lint/formats/github/reader.h"
#include "lint/formats/github/script.h"

const Data *github_unknown_outputs(Reader *reader, const char *context, Str id, Span span) {
  const char *name =
      arena_format(reader->arena, "%s.%s.outputs", context, str_excerpt(reader->arena, id));
  return data_unknown(reader->arena, str_from(name), span,
                      "is set by code that execvet cannot see");
}

const Data *github_outputs(const Scope *scope, const YamlNode *outputs, const char *key) {
  Arena *arena = scope->reader->arena;
  if (!outputs)
    return data_nothing();
  Data *record = data_record(arena, NULL);
  VEC_EACH (const YamlPair, pair, outputs->pairs) {
    Str name = yaml_string(pair->key);
    Span span = pair->key->span;
    const Data *value = github_value(scope, key ? yaml_get(pair->value, key) : pair->value);
    data_put(arena, record, name, data_store(arena, value, span, "given as the output", name),
             span);
  }
  return record;
}

// Null also where it only spells out the default.
static const YamlNode *condition_of(const YamlNode *step) {
  const YamlNode *condition = yaml_get(step, "if");
  Str text = yaml_string(condition);
  return str_is(text, "success()") || str_is(text, "${{ success() }}") ? NULL : condition;
}

static void run_step(Scope scope, const YamlNode *step) {
  Arena *arena = scope.reader->arena;
  const YamlNode *condition = condition_of(step);
  scope.shared = scope.shared || step->anchored;
  scope.conditional = scope.conditional || condition || yaml_get(step, "continue-on-error");
  if (yaml_get(step, "continue-on-error") || yaml_get(step, "background"))
    scope.skippable = ALL_TRIGGERS;
  github_add_guard(&scope, condition);
  if (github_needs_success(condition) && scope.checked != &scope.machine->inherited)
    scope.triggers = triggers_without(scope.triggers, scope.machine->failed);
  else
    scope.checked = &scope.machine->inherited;
  if (yaml_get(step, "env"))
    scope.env = github_add_env(&scope, yaml_get(step, "env"), scope.env);
  github_judge_search_paths(&scope, step);

  const YamlNode *id = yaml_get(step, "id");
  const Data *outputs =
      id ? github_unknown_outputs(scope.reader, "steps", yaml_string(id), id->span)
         : data_nothing();
  if (yaml_get(step, "run"))
    outputs = github_run_step(&scope, step, outputs);
  else if (yaml_get(step, "uses"))
    outputs = github_use_action(&scope, step, outputs);
  if (!id)
    return;
  Data *result = data_record(arena, data_trusted());
  data_put(arena, result, STR("outputs"), outputs, id->span);
  data_put(arena, scope.steps, yaml_string(id), result, id->span);
}

void github_run_steps(Scope scope, const YamlNode *steps) {
  Lint *lint = scope.reader->lint;
  if (!steps || yaml_is_null(steps))
    return;
  if (steps->kind != YAML_SEQUENCE)
    lint_syntax(lint, SEVERITY_ERROR, steps->span, "`steps` must be a list",
                "these steps were not checked; begin each with `- `");
  scope.shared = scope.shared || steps->anchored;
  VEC_EACH (const YamlNode *const, step, steps->items) {
    if (!lint_can_go_on(lint, (*step)->span))
      return;
    // A `parallel` group's steps are read in order, as the steps after it see them.
    if (yaml_is(yaml_get(*step, "parallel"), YAML_SEQUENCE))
      github_run_steps(scope, yaml_get(*step, "parallel"));
    else
      run_step(scope, *step);
  }
}

const Data *github_run_action(Scope scope, const YamlNode *root) {
  const YamlNode *runs = yaml_get(root, "runs");
  if (!yaml_get(runs, "steps") || yaml_get(runs, "main")) {
    const Data *unknown = data_unknown(scope.reader->arena, STR("outputs"), root->span,
                                       "is set by code that execvet cannot see");
    return yaml_get(runs, "main") ? github_run_node_action(&scope, root, unknown)
                                  : github_run_container_action(&scope, root, unknown);
  }
  scope.steps = data_record(scope.reader->arena, NULL);
  scope.shared = runs && runs->anchored;
  github_run_steps(scope, yaml_get(runs, "steps"));
  return github_outputs(&scope, yaml_get(root, "outputs"), "value");
}
