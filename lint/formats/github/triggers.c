// The events that start a workflow, as sets, and what each gives an outsider.
#include "catalog/tables/github_triggers.h"
#include "lint/formats/github/reader.h"
#include "lint/programs/launches/checkouts.h"

unsigned github_trigger(Str event) {
  const GithubTriggersRow *row = catalog_github_triggers_find(event);
  return row ? 1U << (row - catalog_github_triggers) : 0;
}

// Only someone with access can label or assign.
static bool needs_maintainer(const YamlNode *filter) {
  const YamlNode *types = yaml_get(filter, "types");
  const char *acts = "labeled unlabeled assigned unassigned milestoned";
  if (!types || !types->items.count)
    return str_in(yaml_string(types), acts);
  VEC_EACH (const YamlNode *const, type, types->items)
    if (!str_in(yaml_string(*type), acts))
      return false;
  return true;
}

static void add_trigger(Scope *scope, const YamlNode *name, const YamlNode *filter) {
  unsigned trigger = github_trigger(yaml_string(name));
  if (!trigger)
    return;
  scope->reader->written_triggers |= trigger;
  scope->triggers.forks |= trigger;
  scope->triggers.unguarded |= trigger;
  bool is_sent = trigger & triggers_that_give(GITHUB_TRIGGERS_GIVES_DISPATCH);
  scope->triggers.open |= needs_maintainer(filter) || is_sent ? 0 : trigger;
  Arena *arena = scope->reader->arena;
  FlowStep step = {.span = name->span,
                   .message =
                       arena_format(arena, "`%s` gives secrets to a run for %s", name->value.data,
                                    is_sent ? "its sender" : "an outsider"),
                   .length = 1};
  map_put(arena, &scope->reader->triggers, name->value, ARENA_CLONE(arena, step));
}

void github_read_triggers(Scope *scope, const YamlNode *on) {
  if (!on)
    return;
  add_trigger(scope, on, NULL);
  VEC_EACH (const YamlNode *const, item, on->items)
    add_trigger(scope, *item, NULL);
  VEC_EACH (const YamlPair, pair, on->pairs)
    add_trigger(scope, pair->key, pair->value);
}

bool github_is_reusable(const YamlNode *root) {
  const YamlNode *on = yaml_get(root, "on");
  for (size_t i = 0; on && i < on->items.count; i++)
    if (str_is(yaml_string(on->items.items[i]), "workflow_call"))
      return true;
  return yaml_get(on, "workflow_call") || str_is(yaml_string(on), "workflow_call");
}

unsigned github_triggers_with_pull_request(void) {
  return triggers_that_give(GITHUB_TRIGGERS_GIVES_PULL_REQUEST);
}

WorkflowStep github_workflow_step(const Scope *scope, unsigned among) {
  WorkflowStep step = {.is_open = scope->triggers.open, .is_conditional = scope->conditional};
  for (size_t i = 0; i < CATALOG_GITHUB_TRIGGERS_COUNT; i++) {
    const GithubTriggersRow *row = &catalog_github_triggers[i];
    step.is_privileged |= scope->reader->written_triggers & 1U << i &&
                          row->gives == GITHUB_TRIGGERS_GIVES_PULL_REQUEST;
    if (!(scope->triggers.forks & among & 1U << i) || row->gives == GITHUB_TRIGGERS_GIVES_NOTHING)
      continue;
    if (!step.triggers)
      step.trigger = map_get(&scope->reader->triggers, str_from(row->event));
    step.triggers |= 1U << i;
    step.has_pull_request |= row->gives == GITHUB_TRIGGERS_GIVES_PULL_REQUEST;
  }
  step.is_guarded = step.has_pull_request && !(step.triggers & scope->triggers.unguarded);
  return step;
}

bool github_event_has_text(const Scope *scope) {
  for (size_t i = 0; i < CATALOG_GITHUB_TRIGGERS_COUNT; i++)
    if (scope->triggers.forks & 1U << i &&
        catalog_github_triggers[i].has_text == GITHUB_TRIGGERS_HAS_TEXT_YES)
      return true;
  return false;
}
