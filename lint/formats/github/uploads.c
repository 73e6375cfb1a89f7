// Artifacts between the jobs of one run. One job builds a pull request without secrets, and what
// it uploads is still the outsider's in the job that has them.
#include "lint/formats/github/reader.h"

// `*` for a name that is not written out.
static Str artifact_name(const Scope *scope, const YamlNode *with) {
  Word name = github_text(scope, github_input(with, STR("name")));
  return name.count && word_is_known(name) ? name.prefix : STR("*");
}

static void note_upload(const Scope *scope, const Setting *setting, const YamlNode *step) {
  enum { MOST_PATHS = 64 };
  Arena *arena = scope->reader->arena;
  const YamlNode *with = yaml_get(step, "with");
  Command command = {.setting = setting, .layers = disk_top(setting)};
  Word paths = github_text(scope, github_input(with, STR("path")));
  for (size_t i = 0; command.layers && paths.count && i < MOST_PATHS; i++) {
    Word path = paths;
    Word rest = {0};
    word_cut(arena, paths, STR("\n"), &path, &rest);
    paths = rest;
    const Layer *layer = path.count && str_at(path.prefix, 0) != '!'
                             ? disk_find_around(&command, disk_path(arena, STR("."), &path))
                             : NULL;
    if (!layer || layer->is_doubtful)
      continue;
    Layer uploaded = layer_moved(arena, layer, yaml_get(step, "uses")->span, "uploaded here");
    uploaded.triggers &= setting->step->triggers;
    map_put(arena, &scope->reader->uploads, artifact_name(scope, with),
            ARENA_CLONE(arena, uploaded));
    return;
  }
}

static void note_download(const Scope *scope, const YamlNode *step) {
  Reader *reader = scope->reader;
  const YamlNode *with = yaml_get(step, "with");
  Str name = artifact_name(scope, with);
  const Layer *uploaded = map_get(&reader->uploads, name);
  // Where one of the two names is not written out, they may or may not be the same.
  bool is_certain =
      uploaded || (!github_input(with, STR("name")) && !github_input(with, STR("pattern")) &&
                   !github_input(with, STR("artifact-ids")));
  if (!uploaded)
    uploaded = str_is(name, "*") ? reader->uploads.entries.items[0].value
                                 : map_get(&reader->uploads, STR("*"));
  if (!uploaded)
    return;
  WorkflowStep forks = github_workflow_step(scope, uploaded->triggers);
  Layer layer =
      layer_moved(reader->arena, uploaded, yaml_get(step, "uses")->span, "downloaded here");
  layer.is_doubtful = !is_certain;
  layer.is_copy = false;
  Word folder = github_text(scope, github_input(with, STR("path")));
  disk_add(reader->lint, &(Setting){.disk = &scope->machine->disk, .step = &forks},
           disk_path(reader->arena, STR("."), &folder), layer);
}

void github_note_own_artifacts(const Scope *scope, const YamlNode *step, Str action) {
  if (scope->machine->disk.top && str_is(action, "actions/upload-artifact")) {
    WorkflowStep any = github_workflow_step(scope, ~0U);
    note_upload(scope, &(Setting){.disk = &scope->machine->disk, .step = &any}, step);
  } else if (scope->reader->uploads.entries.count && str_is(action, "actions/download-artifact")) {
    note_download(scope, step);
  }
}
