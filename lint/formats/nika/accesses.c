#include "lint/formats/nika/accesses.h"

#include "base/glob.h"
#include "base/path.h"
#include "catalog/tables/nika_builtins.h"
#include "lint/formats/nika/evaluate.h"
#include "lint/formats/nika/exec.h"
#include "lint/policy/permits.h"

typedef struct {
  Arena *arena;
  NikaScenario *scenario;
  const NikaTask *task;
  Accesses found; // in this scenario
} Finder;

static void add_once(AccessSet *set, Access access) {
  Word target = access.target;
  Buffer key = {.arena = set->arena};
  buffer_format(&key, "%d %p %u %d ", (int)access.kind, (const void *)target.span.source,
                target.span.start, (int)word_trust(target));
  buffer_add(&key, word_key(set->arena, target));
  const size_t *index = map_get(&set->indices, buffer_str(&key));
  if (index && set->list.items) {
    set->list.items[*index].uncertain &= access.uncertain;
    return;
  }
  map_put(set->arena, &set->indices, buffer_str(&key), ARENA_CLONE(set->arena, set->list.count));
  VEC_PUSH(set->arena, set->list, access);
}

void access_set_add_all(AccessSet *set, Accesses accesses, bool uncertain) {
  for (size_t i = 0; i < accesses.count; i++) {
    Access access = accesses.items[i];
    access.uncertain |= uncertain;
    add_once(set, access);
  }
}

static void add_literal(Finder *finder, AccessKind kind, Str text, Span span) {
  VEC_PUSH(finder->arena, finder->found,
           (Access){kind, .target = word_literal(finder->arena, text, span)});
}

// An argument is evaluated alone where it can be, so that the others' choices make no scenarios.
static const NikaValue *argument(Finder *finder, Str name, Span *span) {
  const YamlNode *arguments = finder->task->arguments;
  const YamlPair *pair = yaml_pair(arguments, name);
  *span = pair ? pair->value->span : arguments ? arguments->span : finder->task->tool_span;
  if (pair)
    return nika_evaluate(finder->scenario, pair->value);
  if (!yaml_is(arguments, YAML_SCALAR))
    return nika_value_null(finder->arena, *span);
  return nika_value_member(finder->scenario, nika_evaluate(finder->scenario, arguments), name);
}

// `text` in place of a known word, still chosen by whoever chose the word.
static Word with_text(Arena *arena, Word word, Str text) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].hole && word.pieces[i].hole->trust != TRUST_TRUSTED)
      return word_from_hole(arena, hole_with_value(arena, word.pieces[i].hole, text), word.span);
  return word_literal(arena, text, word.span);
}

// The folder that a search for the pattern starts in.
static Word fixed_root(Arena *arena, Word pattern) {
  Str text = pattern.prefix;
  size_t wildcard = 0;
  while (wildcard < text.len && !char_in(text.data[wildcard], "*?[{"))
    wildcard++;
  if (wildcard == text.len)
    return pattern;
  Str glob = path_normalise(arena, str_concat(arena, str_slice(text, 0, wildcard), STR("*")));
  return with_text(arena, pattern, glob_root(glob));
}

static Word vega_sibling(Arena *arena, Word chart) {
  Str path = chart.prefix;
  if (!word_is_known(chart))
    return chart;
  if (str_ends_with(path, ".svg"))
    path.len -= strlen(".svg");
  return with_text(arena, chart, str_concat(arena, path, STR(".vl.json")));
}

// Other channels take an address or a number, unless they too are given a URL.
static bool is_webhook(Finder *finder, Word target) {
  Span span = {0};
  const NikaValue *channel = argument(finder, STR("channel"), &span);
  return channel->kind == NIKA_VALUE_NULL || !word_is_known(channel->text) ||
         word_is(channel->text, "webhook") || str_contains(target.prefix, "://");
}

// False if this use of the argument touches nothing.
static bool shape_access(Finder *finder, NikaBuiltinsUse use, Access *access) {
  Span span = {0};
  Word written = access->target;
  switch (use) {
  case NIKA_BUILTINS_USE_SEARCH:
    access->is_folder = !str_contains(str_skip(path_basename(written.prefix), 1), ".");
    return true;
  case NIKA_BUILTINS_USE_PATTERN:
    access->target = fixed_root(finder->arena, written);
    access->is_folder = !str_equals(access->target.prefix, written.prefix);
    return true;
  case NIKA_BUILTINS_USE_WRITE:
  case NIKA_BUILTINS_USE_FILL:
    access->kind = ACCESS_WRITE;
    access->is_folder = use == NIKA_BUILTINS_USE_FILL;
    return true;
  case NIKA_BUILTINS_USE_CHART:
    *access = (Access){ACCESS_WRITE, .target = vega_sibling(finder->arena, written)};
    return argument(finder, STR("compile_to"), &span)->kind != NIKA_VALUE_NULL;
  case NIKA_BUILTINS_USE_FETCH:
    access->kind = ACCESS_URL;
    access->inert_only = !finder->task->code_waiver.source;
    return true;
  case NIKA_BUILTINS_USE_WEBHOOK:
    access->kind = ACCESS_URL;
    return is_webhook(finder, written);
  default:
    return true;
  }
}

static Span span_within(Span inner, Span outer) {
  return span_is_inside(inner, outer) && inner.start > outer.start + 1 ? inner : outer;
}

// Follows the rest of a row's argument path into the value.
static void add_uses(Finder *finder, NikaBuiltinsUse use, const NikaValue *value, Str steps,
                     Span span) {
  Str step = {0};
  if (!str_next(&steps, '.', &step)) {
    Access access = {ACCESS_READ, .target = word_at(finder->arena, value->text, span)};
    if (value->kind == NIKA_VALUE_TEXT && value->text.count && shape_access(finder, use, &access))
      VEC_PUSH(finder->arena, finder->found, access);
    return;
  }
  bool each = str_is(step, "[]");
  size_t count = each && value->kind != NIKA_VALUE_TEXT ? value->items.count : 1;
  for (size_t i = 0; i < count; i++) {
    const NikaValue *part = each ? nika_value_at(finder->scenario, value, i)
                                 : nika_value_member(finder->scenario, value, step);
    add_uses(finder, use, part, steps, span_within(part->text.span, span));
  }
}

static bool needs_grant(Str tool) {
  const NikaBuiltinsRow *builtin = catalog_nika_builtins_find(tool);
  return !builtin || builtin->grant == NIKA_BUILTINS_GRANT_YES;
}

static void find_in_invoke(Finder *finder) {
  const NikaTask *task = finder->task;
  Word tool = word_literal(finder->arena, task->tool, task->tool_span);
  if (str_contains(task->tool, "${{") && yaml_get(task->body, "tool"))
    tool =
        word_at(finder->arena, nika_evaluate(finder->scenario, yaml_get(task->body, "tool"))->text,
                task->tool_span);
  if (tool.count && needs_grant(tool.prefix))
    VEC_PUSH(finder->arena, finder->found, (Access){ACCESS_TOOL, .target = tool});
  for (size_t i = 0; i < CATALOG_NIKA_BUILTINS_COUNT; i++) {
    const NikaBuiltinsRow *row = &catalog_nika_builtins[i];
    Str steps = str_from(row->argument);
    Str name = {0};
    Span span = {0};
    if (!word_is(tool, row->tool) || !str_next(&steps, '.', &name))
      continue;
    const NikaValue *value = argument(finder, name, &span);
    if (value->kind == NIKA_VALUE_NULL && row->use == NIKA_BUILTINS_USE_SEARCH)
      value = nika_value_of_text(finder->arena, word_literal(finder->arena, STR("."), span));
    add_uses(finder, row->use, value, steps, span);
  }
}

static Grants strings_of(Arena *arena, const YamlNode *list) {
  Grants strings = {0};
  for (size_t i = 0; list && i < list->items.count; i++)
    if (yaml_string(list->items.items[i]).len)
      VEC_PUSH(arena, strings, (Grant){list->items.items[i]->value, list->items.items[i]->span});
  return strings;
}

// A glob stands for the builtins that it matches, and for itself among other tools.
static void find_in_agent(Finder *finder) {
  const Policy *policy = finder->scenario->reading->workflow->policy;
  Grants tools = strings_of(finder->arena, yaml_get(finder->task->body, "tools"));
  VEC_EACH (const Grant, entry, tools) {
    bool is_glob = str_contains(entry->text, "*");
    if (str_at(entry->text, 0) == '!')
      continue;
    for (size_t i = 0; is_glob && i < CATALOG_NIKA_BUILTINS_COUNT; i++) {
      Str builtin = str_from(catalog_nika_builtins[i].tool);
      if (needs_grant(builtin) && glob_match_tool(entry->text, builtin) &&
          permits_tools_allow(policy, tools, builtin))
        add_literal(finder, ACCESS_TOOL, builtin, entry->span);
    }
    if (!(is_glob && str_starts_with(entry->text, "nika:")) && needs_grant(entry->text) &&
        (permits_tools_allow(policy, tools, entry->text) || permits_exhausted(policy)))
      add_literal(finder, ACCESS_TOOL, entry->text, entry->span);
  }
  Grants skills = strings_of(finder->arena, yaml_get(finder->task->body, "skills"));
  VEC_EACH (const Grant, skill, skills)
    add_literal(finder, ACCESS_READ, skill->text, skill->span);
}

static Accesses find_accesses(NikaScenario *scenario, Effect *effect) {
  Finder finder = {scenario->reading->lint->arena, scenario, scenario->task, {0}};
  if (finder.task->verb == NIKA_EXEC) {
    NikaFiller filler = nika_filler(scenario);
    const NikaExec *exec =
        nika_exec_lower(scenario->reading->workflow, finder.task, &filler, false);
    effect->policy = exec->effect.policy;
    return exec->effect.accesses;
  }
  if (finder.task->verb == NIKA_INVOKE)
    find_in_invoke(&finder);
  else if (finder.task->verb == NIKA_AGENT)
    find_in_agent(&finder);
  return finder.found;
}

Effect nika_task_effect(NikaReading *reading, const NikaTask *task) {
  Effect effect = {.policy = reading->workflow->policy};
  AccessSet set = {.arena = reading->lint->arena};
  for (NikaScenario scenario = {.reading = reading, .task = task}; nika_scenario_next(&scenario);) {
    Accesses found = find_accesses(&scenario, &effect);
    access_set_add_all(&set, found, scenario.uncertain);
  }
  effect.accesses = set.list;
  return effect;
}

const char *nika_url_argument(const NikaTask *task) {
  for (size_t i = 0; i < CATALOG_NIKA_BUILTINS_COUNT; i++) {
    const NikaBuiltinsRow *row = &catalog_nika_builtins[i];
    if (str_is(task->tool, row->tool) &&
        (row->use == NIKA_BUILTINS_USE_FETCH || row->use == NIKA_BUILTINS_USE_WEBHOOK))
      return row->argument;
  }
  return NULL;
}
