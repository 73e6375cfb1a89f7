// A local action that is a program: the variables for its inputs, and the files that Node starts.
#include "base/path.h"
#include "lint/formats/github/script.h"
#include "lint/interp/script_paths.h"
#include "lint/model/github_fields.h"

Scope github_with_input_variables(Scope scope, const Data *inputs, Span span) {
  Arena *arena = scope.reader->arena;
  Data *env = data_record(arena, scope.env);
  for (const Data *part = inputs; part && part->kind == DATA_RECORD; part = part->rest)
    VEC_EACH (const MapEntry, input, part->members->entries)
      data_put(arena, env, github_input_variable(arena, input->key),
               data_member(arena, inputs, input->key, span), span);
  scope.env = env;
  return scope;
}

// A built file is often committed only with a release. Its source is then read in its place.
static Str entry_path(Lint *lint, Str folder, const YamlNode *file) {
  Str path = path_join(lint->arena, folder, file->value);
  // A bundle has been counted as one.
  if (lint_open(lint, path, file->span) || map_get(&lint->unread, path))
    return path;
  const Source *source =
      script_find_by_end(lint, (Strs){&folder, 1, 0}, file->value, false, file->span);
  if (!source)
    map_put(lint->arena, &lint->unread, path, (void *)"not-found");
  return source ? str_from(source->path) : path;
}

const Data *github_run_node_action(const Scope *outer, const YamlNode *root, const Data *outputs) {
  static const char *const phases[] = {"pre", "main", "post"};
  Arena *arena = outer->reader->arena;
  Scope scope = github_with_input_variables(*outer, outer->inputs, root->span);
  for (size_t i = 0; i < COUNT_OF(phases); i++) {
    const YamlNode *file = yaml_get(yaml_get(root, "runs"), phases[i]);
    if (!yaml_is(file, YAML_SCALAR))
      continue;
    Str path =
        entry_path(outer->reader->lint, path_dirname(str_from(root->span.source->path)), file);
    Words words = {0};
    VEC_PUSH(arena, words, word_literal(arena, STR("node"), file->span));
    VEC_PUSH(arena, words,
             word_from_hole(arena, hole_for_path(arena, phases[i], str_terminated(arena, path)),
                            file->span));
    const Data *own = github_run_program(&scope, file, words, outputs);
    outputs = str_is(STR("main"), phases[i]) ? own : outputs;
  }
  return outputs;
}
