// Calls to composite actions and reusable workflows of the same repository.
//
// A file is read again for each call, with the caller's values. After the first few calls only
// what is untrusted in those values is passed on, and calls that agree in that share one reading,
// so a tree of calls does not cost a reading for each of its paths.
#include "base/path.h"
#include "lint/formats/github/reader.h"
#include "lint/model/value.h"

enum { EXACT_READINGS = 16, MOST_READINGS = 512 };

typedef struct {
  const Data *outputs;
  const Data *written; // to GITHUB_ENV
  const Layer *layers;
} Reading;

typedef struct {
  const YamlNode *root; // null if it is missing or invalid
  bool is_being_read;
  unsigned readings;
  Map by_threats;
} Callee;

static Callee *open_callee(Reader *reader, Str path, Span use) {
  Callee *callee = map_get(&reader->callees, path);
  if (callee)
    return callee;
  callee = ARENA_NEW(reader->arena, Callee);
  map_put(reader->arena, &reader->callees, path, callee);
  const Source *source = lint_open(reader->lint, path, use);
  const YamlNode *root = source ? lint_yaml(reader->lint, source).root : NULL;
  if (yaml_is(root, YAML_MAPPING)) {
    github_check_templates(reader, root);
    callee->root = root;
  }
  return callee;
}

// `o/r/.github/workflows/a.yml@main` and `./base/.github/actions/a` may be this repository's.
static Str path_under_github(Reader *reader, Str uses) {
  Str tail = str_skip(uses, str_find(uses, STR(".github/"), 0));
  return tail.len
             ? path_join(reader->arena, reader->root, str_slice(tail, 0, str_find_char(tail, '@')))
             : tail;
}

static bool is_local(Str uses) {
  return str_starts_with(uses, "./") || str_starts_with(uses, ".\\") ||
         str_starts_with(uses, "$/") || str_is(uses, ".");
}

// A privileged workflow often names its own repository, so that no pull request can change the
// callee. A reusable workflow here of the same path is taken to be the one.
static Callee *find_namesake(const Scope *scope, const YamlNode *uses) {
  Str path = github_workflow_step(scope, ~0U).has_pull_request
                 ? path_under_github(scope->reader, yaml_string(uses))
                 : STR("");
  Callee *callee = path.len ? open_callee(scope->reader, path, uses->span) : NULL;
  return callee && !callee->is_being_read && github_is_reusable(callee->root) ? callee : NULL;
}

static Callee *find_callee(const Scope *scope, const YamlNode *uses, bool is_job) {
  Reader *reader = scope->reader;
  if (!is_local(yaml_string(uses)))
    return is_job ? find_namesake(scope, uses) : NULL;
  Arena *arena = reader->arena;
  Str relative =
      str_from(str_translated(arena, str_skip(yaml_string(uses), strlen("./")), '\\', '/'));
  Str path = path_join(arena, reader->root, str_concat(arena, STR("./"), relative));
  if (!is_job)
    path = disk_original(arena, &scope->machine->disk, reader->root.data, path);
  Callee *callee =
      open_callee(reader, is_job ? path : path_join(arena, path, STR("action.yml")), uses->span);
  if (!callee->root && !is_job)
    callee = open_callee(reader, path_join(arena, path, STR("action.yaml")), uses->span);
  const YamlNode *runs = yaml_get(callee->root, "runs");
  bool can_be_read = callee->root && (is_job || yaml_get(runs, "steps") || yaml_get(runs, "main") ||
                                      yaml_get(runs, "image"));
  return can_be_read && !callee->is_being_read ? callee : NULL;
}

static const Data *input_value(const Scope *scope, const YamlPair *pair, const YamlNode *value,
                               bool exact) {
  Arena *arena = scope->reader->arena;
  const Data *data = data_store(arena, github_value(scope, value), pair->key->span,
                                "passed as the input", yaml_string(pair->key));
  return exact ? data : data_opaque(arena, data_summary(arena, data, pair->key->span));
}

static Data *passed_inputs(const Scope *scope, const YamlNode *declared, const YamlNode *with,
                           bool is_typed, bool exact) {
  Arena *arena = scope->reader->arena;
  Data *inputs = data_record(arena, NULL);
  for (size_t i = 0; with && i < with->pairs.count; i++) {
    const YamlPair *pair = &with->pairs.items[i];
    data_put(arena, inputs, str_lower(arena, yaml_string(pair->key)),
             input_value(scope, pair, pair->value, exact), pair->key->span);
  }
  for (size_t i = 0; declared && i < declared->pairs.count; i++) {
    const YamlPair *pair = &declared->pairs.items[i];
    Str name = str_lower(arena, yaml_string(pair->key));
    if (is_typed && str_in(yaml_string(yaml_get(pair->value, "type")), "boolean number"))
      data_put(arena, inputs, name, data_trusted(), pair->key->span);
    else if (!data_get(inputs, name))
      data_put(arena, inputs, name,
               input_value(scope, pair, yaml_get(pair->value, "default"), exact), pair->key->span);
  }
  return inputs;
}

// Any expression may be passed as a secret.
static const Data *passed_secrets(const Scope *scope, const YamlNode *secrets) {
  if (!yaml_is(secrets, YAML_MAPPING))
    return secrets ? scope->secrets : NULL;
  Arena *arena = scope->reader->arena;
  Data *passed = data_record(arena, data_trusted());
  VEC_EACH (const YamlPair, pair, secrets->pairs) {
    Str name = yaml_string(pair->key);
    Span span = pair->key->span;
    data_put(
        arena, passed, name,
        data_store(arena, github_value(scope, pair->value), span, "passed as the secret", name),
        span);
  }
  return passed;
}

static void add_threats(Buffer *key, const Data *record, Span span) {
  Map seen = {0};
  for (; record && record->kind == DATA_RECORD; record = record->rest)
    VEC_EACH (const MapEntry, entry, record->members->entries) {
      const Hole *hole = data_summary(key->arena, entry->value, span);
      if (map_add(key->arena, &seen, entry->key) && (hole->trust != TRUST_TRUSTED || hole->marks))
        buffer_format(key, "%.*s=%d %x %x %s\n", STR_ARG(entry->key), (int)hole->trust, hole->may,
                      hole->marks, hole->trust == TRUST_OUTSIDER ? hole->origin.name : "");
    }
  buffer_add_char(key, '\n');
}

static Str threats_of(const Scope *inner, Span span) {
  Buffer key = {.arena = inner->reader->arena};
  buffer_format(
      &key, "%p %x %x %x %d\n", inner->machine ? (const void *)inner->machine->disk.top : NULL,
      inner->triggers.forks, inner->triggers.open, inner->triggers.unguarded, inner->only_calls);
  buffer_format(&key, "%zu\n", inner->machine ? inner->machine->files.entries.count : 0);
  add_threats(&key, inner->inputs, span);
  add_threats(&key, inner->secrets, span);
  add_threats(&key, inner->env, span);
  return buffer_str(&key);
}

static Reading read_callee(Scope inner, Callee *callee) {
  Machine *machine = inner.machine;
  Reading reading = {0};
  callee->readings++;
  callee->is_being_read = true;
  if (machine) {
    Data *outer_written = machine->written;
    reading.written = machine->written = data_record(inner.reader->arena, NULL);
    reading.outputs = github_run_action(inner, callee->root);
    reading.layers = machine->disk.top;
    machine->written = outer_written;
  } else {
    reading.outputs = github_run_workflow(inner, callee->root);
  }
  callee->is_being_read = false;
  return reading;
}

// Leaves the machine as the reading did.
static void repeat_effects(const Scope *scope, const Reading *reading, Span span) {
  if (!scope->machine || !reading->written)
    return;
  scope->machine->disk.top = reading->layers;
  VEC_EACH (const MapEntry, entry, reading->written->members->entries)
    github_export(scope, entry->key, entry->value, span);
}

static const YamlNode *declared_inputs(const Callee *callee, bool is_job) {
  const YamlNode *root = callee->root;
  return yaml_get(is_job ? yaml_get(yaml_get(root, "on"), "workflow_call") : root, "inputs");
}

static Scope callee_scope(const Scope *scope, const Callee *callee, const YamlNode *caller,
                          bool is_job) {
  Reader *reader = scope->reader;
  Scope inner = {.reader = reader,
                 .machine = is_job ? NULL : scope->machine,
                 .triggers = scope->triggers,
                 .skippable = scope->skippable,
                 .checked = is_job ? NULL : scope->checked,
                 .github = scope->github,
                 .conditional = scope->conditional,
                 .only_calls = is_job && scope->only_calls,
                 .secrets = is_job ? passed_secrets(scope, yaml_get(caller, "secrets")) : NULL,
                 .env = is_job ? github_ambient_env(reader) : scope->env,
                 .matrix = is_job ? NULL : scope->matrix};
  github_enter(&inner,
               passed_inputs(scope, declared_inputs(callee, is_job), yaml_get(caller, "with"),
                             is_job, callee->readings < EXACT_READINGS),
               is_job ? NULL : callee->root->span.source);
  return inner;
}

static void note_unfollowed_call(Reader *reader, Str uses) {
  Str path = path_under_github(reader, uses);
  if (path.len)
    VEC_PUSH(reader->arena, reader->lint->local_calls, (LocalCall){.path = path});
}

bool github_may_call_sought(Reader *reader, const YamlNode *caller) {
  Str uses = yaml_string(yaml_get(caller, "uses"));
  Str path = path_under_github(reader, uses);
  return path.len ? map_get(reader->lint->sought, path) != NULL : char_in(str_at(uses, 0), ".$");
}

static void note_call(const Scope *inner, const Callee *callee, bool is_job, Span span) {
  Arena *arena = inner->reader->arena;
  Str path = str_from(callee->root->span.source->path);
  LocalCall call = {.path = is_job ? path : path_dirname(path), .is_followed = true};
  const YamlNode *declared = declared_inputs(callee, is_job);
  for (size_t i = 0; declared && i < declared->pairs.count; i++) {
    const YamlNode *key = declared->pairs.items[i].key;
    const Data *input = data_get(inner->inputs, str_lower(arena, yaml_string(key)));
    Trust trust = data_summary(arena, input, span)->trust;
    if (trust >= TRUST_CALLER)
      VEC_PUSH(arena, call.untrusted, (PassedInput){key->span.start, trust});
  }
  VEC_PUSH(arena, inner->reader->lint->local_calls, call);
}

const Data *github_call(const Scope *scope, const YamlNode *caller, bool is_job) {
  Reader *reader = scope->reader;
  const YamlNode *uses = yaml_get(caller, "uses");
  Callee *callee = find_callee(scope, uses, is_job);
  if (!callee || !is_local(yaml_string(uses)))
    note_unfollowed_call(reader, yaml_string(uses));
  if (!callee || !lint_enter(reader->lint, uses->span))
    return NULL;
  if (!is_job && yaml_get(yaml_get(callee->root, "runs"), "post"))
    VEC_PUSH(reader->arena, scope->machine->posts, (struct Post){*scope, uses});
  Scope inner = callee_scope(scope, callee, caller, is_job);
  note_call(&inner, callee, is_job, uses->span);
  Str key = callee->readings < EXACT_READINGS ? STR("") : threats_of(&inner, uses->span);
  Reading *reading = key.len ? map_get(&callee->by_threats, key) : NULL;
  if (!reading) {
    if (callee->readings == MOST_READINGS)
      lint_exhaust(reader->lint, uses->span, "%d calls of one file with different untrusted values",
                   MOST_READINGS);
    reading = ARENA_NEW(reader->arena, Reading);
    *reading = read_callee(inner, callee);
    map_put(reader->arena, &callee->by_threats, key, reading);
  }
  repeat_effects(scope, reading, uses->span);
  lint_leave(reader->lint);
  return reading->outputs;
}
