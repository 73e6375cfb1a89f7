// The contexts that expressions name, and the variables that a step's process sees.
#include "base/path.h"
#include "catalog/tables/runner_variables.h"
#include "lint/formats/github/reader.h"
#include "lint/model/github_fields.h"
#include "lint/model/value.h"

// A path that the runner also gives in a context is named after its variable, so that a file is
// recognised under either spelling.
static const Hole *runner_path(Arena *arena, const char *variable) {
  Hole hole = {.origin = {ORIGIN_VARIABLE, variable, variable}};
  return ARENA_CLONE(arena, hole);
}

static void put_path(Arena *arena, Data *record, const char *name, const Hole *hole) {
  data_put(arena, record, str_from(name),
           data_from_word(arena, word_from_hole(arena, hole, (Span){0})), (Span){0});
}

void github_enter(Scope *scope, const Data *inputs, const Source *action) {
  Arena *arena = scope->reader->arena;
  Data *github = NULL;
  if (scope->github) {
    github = data_record(arena, scope->github);
    if (scope->reader->has_no_inputs) {
      Data *event = data_record(arena, data_get(github, STR("event")));
      map_put(arena, event->members, STR("inputs"), (void *)data_nothing());
      map_put(arena, github->members, STR("event"), event);
    }
  } else {
    // The event's inputs are those of the workflow that was started, whatever it goes on to call.
    Data *event = data_record(arena, data_field(arena, STR("github.event"), (Span){0}));
    if (!action)
      map_put(arena, event->members, STR("inputs"), (void *)inputs);
    github = data_record(arena, data_field(arena, STR("github"), (Span){0}));
    map_put(arena, github->members, STR("event"), event);
    for (size_t i = 0; i < CATALOG_RUNNER_VARIABLES_COUNT; i++) {
      const RunnerVariablesRow *row = &catalog_runner_variables[i];
      if (*row->member)
        put_path(arena, github, row->member, runner_path(arena, row->name));
    }
    put_path(arena, github, "workspace",
             hole_for_path(arena, "GITHUB_WORKSPACE", scope->reader->root.data));
  }
  if (action)
    put_path(arena, github, "action_path",
             hole_for_path(arena, "GITHUB_ACTION_PATH",
                           str_terminated(arena, path_dirname(str_from(action->path)))));
  scope->github = github;
  scope->inputs = inputs;
}

const Data *github_context(const Scope *scope, Str name, Span span) {
  Arena *arena = scope->reader->arena;
  name = str_lower(arena, name);
  if (str_is(name, "secrets") && scope->secrets)
    return scope->secrets;
  if (str_in(name, "secrets vars strategy job"))
    return data_trusted();
  if (str_is(name, "runner")) {
    Data *runner = data_record(arena, data_trusted());
    put_path(arena, runner, "temp", runner_path(arena, "RUNNER_TEMP"));
    return runner;
  }
  const Data *context = str_is(name, "github")   ? scope->github
                        : str_is(name, "inputs") ? scope->inputs
                        : str_is(name, "env")    ? scope->env
                        : str_is(name, "steps")  ? scope->steps
                        : str_is(name, "matrix") ? scope->matrix
                        : str_is(name, "needs")  ? scope->needs
                        : str_is(name, "jobs")   ? scope->jobs
                                                 : NULL;
  return context ? context : data_unknown(arena, name, span, "is not set in this file");
}

static bool default_variable(const Scope *scope, Str name, Span use, Word *value) {
  Arena *arena = scope->reader->arena;
  Str member = name;
  const Hole *hole = NULL;
  if (str_is(name, "GITHUB_HEAD_REF") && github_guard_owns_branch(scope, STR("github.head_ref"))) {
    hole = github_own_branch(arena, "GITHUB_HEAD_REF", use);
  } else if (str_consume(&member, "GITHUB_")) {
    member = str_lower(arena, member);
    const Data *path = data_get(scope->github, member);
    hole = path && path->kind == DATA_TEXT
               ? path->text.pieces[0].hole
               : github_field(arena, str_concat(arena, STR("github."), member),
                              str_terminated(arena, name), use);
  } else if (str_is(name, "RUNNER_TEMP")) {
    hole = runner_path(arena, "RUNNER_TEMP");
  } else if (str_starts_with(name, "RUNNER_") || str_is(name, "CI")) {
    hole = hole_new(arena, TRUST_TRUSTED, 0, str_terminated(arena, name), use, NULL);
  }
  if (hole)
    *value = word_from_hole(arena, hole, use);
  return hole;
}

bool github_variable(const Scope *scope, Str name, Span use, Word *value) {
  Arena *arena = scope->reader->arena;
  const Data *data = data_get(scope->env, name);
  // Windows finds a variable in any letter case.
  if (!data && scope->machine && scope->machine->may_be_windows) {
    const Data *alike = data_member(arena, scope->env, name, use);
    data = data_summary(arena, alike, use)->trust > TRUST_UNKNOWN ? alike : NULL;
  }
  if (!data)
    return default_variable(scope, name, use, value);
  *value = data_text(arena, github_checked(scope, NULL, data, use), use);
  return true;
}

bool github_is_runner_file(Word path, const char *variable) {
  return word_has_origin(path, ORIGIN_VARIABLE, variable) && word_trust(path) == TRUST_TRUSTED;
}

static const Hole *caller_input(Arena *arena, const char *origin, Span span) {
  return hole_new(arena, TRUST_CALLER, MAY_ANYTHING, origin, span,
                  "is text that the caller chooses");
}

static bool is_closed_type(Str type) {
  return str_in(type, "boolean number choice environment");
}

bool github_takes_any_text(const YamlNode *inputs) {
  for (size_t i = 0; inputs && i < inputs->pairs.count; i++)
    if (!is_closed_type(yaml_string(yaml_get(inputs->pairs.items[i].value, "type"))))
      return true;
  return false;
}

const Data *github_declared_inputs(Reader *reader, const YamlNode *const *declarations,
                                   size_t count) {
  Arena *arena = reader->arena;
  Data *inputs = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!yaml_is(declarations[i], YAML_MAPPING))
      continue;
    // The runner also passes an action the inputs that it does not declare; it only warns.
    inputs =
        inputs ? inputs
               : data_record(arena, count > 1 ? NULL : data_field(arena, STR("inputs"), (Span){0}));
    VEC_EACH (const YamlPair, pair, declarations[i]->pairs) {
      Str name = yaml_string(pair->key);
      Span span = pair->key->span;
      // An action's inputs are strings, whatever `type` it writes beside them.
      Str type = count > 1 ? yaml_string(yaml_get(pair->value, "type")) : STR("");
      const char *origin = arena_format(arena, "inputs.%s", str_excerpt(arena, name));
      Word text =
          value_usually(arena, word_from_hole(arena, caller_input(arena, origin, span), span),
                        yaml_string(yaml_get(pair->value, "default")));
      if (!is_closed_type(type))
        data_put(arena, inputs, name, data_from_word(arena, text), span);
      else if (!data_get(inputs, name))
        data_put(arena, inputs, name, data_trusted(), span);
    }
  }
  return inputs ? inputs : data_field(arena, STR("inputs"), (Span){0});
}

void github_judge_command(Reader *reader, Command command) {
  static const Setting setting = {0};
  command.setting = &setting;
  lint_command(reader->lint, &command, NULL);
}

void github_judge_variable(Reader *reader, Word name, Word value, Span span) {
  Trust lowest = reader->lint->skip_notes ? TRUST_CALLER : TRUST_UNKNOWN;
  if (word_trust(value) < lowest && word_trust(name) < lowest)
    return;
  Command command = {.span = span};
  VEC_PUSH(reader->arena, command.environment, (Assignment){name, value});
  github_judge_command(reader, command);
}

// Shows the rules the variable, unless it is written out.
static void add_variable(const Scope *scope, Data *layer, Word name, const Data *value,
                         const YamlNode *written) {
  Arena *arena = scope->reader->arena;
  Span span = written->span;
  if (github_has_template(written) || name.open)
    github_judge_variable(scope->reader, name, word_at(arena, data_text(arena, value, span), span),
                          span_through(name.span, span));
  if (!name.open)
    data_put(arena, layer, name.prefix,
             data_store(arena, value, name.span, "stored in the variable", name.prefix), span);
}

// An `env` that one expression gives. Whoever writes JSON for it also chooses the names.
static void add_computed_env(const Scope *scope, Data *layer, const YamlNode *env) {
  Arena *arena = scope->reader->arena;
  Span span = env->span;
  const Data *whole = github_value(scope, env);
  DataList choices = data_choices(arena, whole);
  VEC_EACH (const Data *, choice, choices) {
    const Data *rest = *choice;
    for (; rest && rest->kind == DATA_RECORD; rest = rest->rest)
      VEC_EACH (const MapEntry, entry, rest->members->entries) {
        if (map_get(layer->members, entry->key))
          continue;
        const Data *value = data_member(arena, whole, entry->key, span);
        // Another choice may leave the variable as it was.
        const Data *outer = choices.count > 1 ? data_get(layer, entry->key) : NULL;
        add_variable(scope, layer, word_literal(arena, entry->key, span),
                     outer ? data_either(arena, value, outer, span) : value, env);
      }
    if (rest && rest->kind != DATA_TEXT) {
      Word any = word_from_hole(arena, hole_part(arena, data_summary(arena, rest, span)), span);
      github_judge_variable(scope->reader, any, any, span);
    }
  }
}

// The key under which GitHub takes in the entries of another mapping.
static bool is_insertion(const YamlNode *key) {
  Str text = yaml_string(key);
  return str_consume(&text, "${{") && str_ends_with(text, "}}") &&
         str_is(str_trim(str_slice(text, 0, text.len - 2)), "insert");
}

Data *github_add_env(const Scope *scope, const YamlNode *env, const Data *outer) {
  Arena *arena = scope->reader->arena;
  Data *layer = data_record(arena, outer);
  if (yaml_is(env, YAML_SCALAR))
    add_computed_env(scope, layer, env);
  for (size_t i = 0; env && i < env->pairs.count; i++) {
    const YamlPair *pair = &env->pairs.items[i];
    const YamlNode *key = pair->key;
    if (is_insertion(key))
      add_computed_env(scope, layer, pair->value);
    else
      add_variable(scope, layer,
                   github_has_template(key) ? github_text(scope, key)
                                            : word_literal(arena, yaml_string(key), key->span),
                   github_value(scope, pair->value), pair->value);
  }
  return layer;
}

const Data *github_ambient_env(Reader *reader) {
  return data_unknown(reader->arena, STR("env"), (Span){0}, "is not set in this file");
}

void github_export(const Scope *scope, Str name, const Data *value, Span span) {
  Machine *machine = scope->machine;
  data_put(scope->reader->arena, machine->env, name, value, span);
  if (machine->written)
    data_put(scope->reader->arena, machine->written, name, value, span);
}
