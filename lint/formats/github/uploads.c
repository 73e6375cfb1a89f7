// Artifacts between the jobs of one run. One job builds a pull request or asks a model without
// secrets, and what it uploads is still the outsider's in the job that has them.
#include "base/glob.h"
#include "base/path.h"
#include "lint/formats/github/reader.h"

enum { MOST_WRITTEN_FILES = 256 };

// `*` for a name that is not written out.
static Str artifact_name(const Scope *scope, const YamlNode *with) {
  Word name = github_text(scope, github_input(with, STR("name")));
  return name.count && word_is_known(name) ? name.prefix : STR("*");
}

// Those that it takes, or else those that it leaves out.
static Strs uploaded_paths(const Scope *scope, const YamlNode *with, bool are_taken) {
  enum { MOST_PATHS = 64 };
  Arena *arena = scope->reader->arena;
  Strs found = {0};
  Word paths = github_text(scope, github_input(with, STR("path")));
  for (size_t i = 0; paths.count && i < MOST_PATHS; i++) {
    Word path = paths;
    Word rest = {0};
    word_cut(arena, paths, STR("\n"), &path, &rest);
    paths = rest;
    bool is_taken = str_at(path.prefix, 0) != '!';
    path = word_skip(arena, path, !is_taken);
    if (path.count && is_taken == are_taken)
      VEC_PUSH(arena, found, disk_path(arena, STR("."), &path));
  }
  return found;
}

static bool is_among(Str file, Strs paths) {
  VEC_EACH (const Str, path, paths)
    if (path_is_within(file, *path) || glob_match_path(*path, file))
      return true;
  return false;
}

// An artifact's root is the folder that all its paths have in common.
static void upload_written_files(const Scope *scope, const YamlNode *with, Strs paths) {
  Reader *reader = scope->reader;
  const Map *files = &scope->machine->files;
  Strs left_out = uploaded_paths(scope, with, false);
  Str name = word_key(reader->arena, github_text(scope, github_input(with, STR("name"))));
  Str root = STR("");
  VEC_EACH (const Str, path, paths) {
    size_t star = str_find_char(*path, '*');
    Str folder = star != STR_NOT_FOUND   ? path_dirname(str_slice(*path, 0, star + 1))
                 : map_get(files, *path) ? path_dirname(*path)
                                         : *path;
    root = root.len ? root : folder;
    while (!path_is_within(folder, root) && !str_in(root, ". /"))
      root = path_dirname(root);
  }
  for (size_t i = 0; i < files->entries.count && i < MOST_WRITTEN_FILES; i++) {
    MapEntry file = files->entries.items[i];
    Str inside = str_skip(file.key, str_is(root, ".") ? 0 : root.len);
    str_consume(&inside, "/");
    if (is_among(file.key, paths) && !is_among(file.key, left_out) &&
        reader->uploaded_files.count < MOST_WRITTEN_FILES)
      VEC_PUSH(reader->arena, reader->uploaded_files,
               (struct UploadedFile){name.len ? name : STR("artifact"), inside, file.value});
  }
}

// With no name, each artifact gets a folder of its own, unless they are merged.
static void download_written_files(const Scope *scope, const YamlNode *step, Str folder) {
  Arena *arena = scope->reader->arena;
  const YamlNode *with = yaml_get(step, "with");
  Str name = word_key(arena, github_text(scope, github_input(with, STR("name"))));
  bool has_folders = !name.len && !github_input_is_on(scope, step, STR("merge-multiple"));
  VEC_EACH (const struct UploadedFile, file, scope->reader->uploaded_files) {
    if (name.len && !str_equals(name, file->artifact))
      continue;
    Str place = has_folders ? path_join(arena, folder, file->artifact) : folder;
    map_put(arena, &scope->machine->files, path_join(arena, place, file->path), file->contents);
  }
}

static void note_upload(const Scope *scope, const Setting *setting, const YamlNode *step) {
  Arena *arena = scope->reader->arena;
  const YamlNode *with = yaml_get(step, "with");
  Command command = {.setting = setting, .layers = disk_top(setting)};
  Strs paths = uploaded_paths(scope, with, true);
  upload_written_files(scope, with, paths);
  VEC_EACH (const Str, path, paths) {
    const Layer *layer = disk_find_around(&command, *path);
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
  Word folder = github_text(scope, github_input(with, STR("path")));
  Str place = disk_path(reader->arena, STR("."), &folder);
  download_written_files(scope, step, place);
  if (!reader->uploads.entries.count)
    return;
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
  disk_add(reader->lint, &(Setting){.disk = &scope->machine->disk, .step = &forks}, place, layer);
}

void github_note_own_artifacts(const Scope *scope, const YamlNode *step, Str action) {
  if (str_is(action, "actions/upload-artifact")) {
    WorkflowStep any = github_workflow_step(scope, ~0U);
    note_upload(scope, &(Setting){.disk = &scope->machine->disk, .step = &any}, step);
  } else if (str_is(action, "actions/download-artifact")) {
    note_download(scope, step);
  }
}
