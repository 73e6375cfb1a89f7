#include "lint/model/disk.h"

#include "base/glob.h"
#include "base/path.h"
#include "catalog/tables/project_files.h"
#include "lint/model/lint.h"
#include "lint/model/value.h"

#include <limits.h>

enum { LONGEST_FLOW = 12 };

const Layer *disk_top(const Setting *setting) {
  return setting->disk ? setting->disk->top : NULL;
}

static bool is_variable(const Hole *hole, const char *names) {
  return hole->origin.kind == ORIGIN_VARIABLE && str_in(str_from(hole->origin.name), names);
}

// Each new temporary folder differs from the others.
static void add_root(Buffer *key, const Hole *hole) {
  if (hole->marks & MARK_FRESH_FOLDER)
    buffer_format(key, "/{%p}", (const void *)hole);
  else if (hole->origin.kind == ORIGIN_PATH &&
           (hole->trust == TRUST_TRUSTED || hole->may & MAY_SLASH))
    buffer_add_text(key, hole->origin.name);
  else if (origin_is(hole->origin, ORIGIN_OTHER, "<(...)"))
    buffer_add_text(key, "/dev/fd");
  else if (is_variable(hole, "GITHUB_WORKSPACE PWD"))
    buffer_add_char(key, '.');
  else if (hole->repository_path || is_variable(hole, "HOME TMPDIR RUNNER_TEMP RUNNER_TOOL_CACHE"))
    buffer_format(key, "/{%s}", hole->origin.name);
  else
    hole_add_key(key, hole);
}

// GitHub's runners keep the workspace in two folders that are named after the repository.
static Str from_workspace(Str path) {
  Str rest = path;
  Str outer = {0};
  Str inner = {0};
  if (str_at(path, 0) != '/' ||
      !(str_consume(&rest, "/home/runner/work/") || str_consume(&rest, "/Users/runner/work/") ||
        str_consume(&rest, "/__w/")) ||
      !str_next(&rest, '/', &outer) || !str_next(&rest, '/', &inner) || !str_equals(outer, inner))
    return path;
  return rest.len ? rest : STR(".");
}

Str disk_path(Arena *arena, Str folder, const Word *path) {
  if (!path || !path->count)
    return folder;
  Buffer key = {.arena = arena};
  for (size_t i = 0; i < path->count; i++) {
    Piece piece = path->pieces[i];
    if (!i && piece.hole)
      add_root(&key, piece.hole);
    else if (piece.hole)
      hole_add_key(&key, piece.hole);
    else if (!i && str_consume(&piece.text, "~"))
      buffer_format(&key, "/{HOME}%.*s", STR_ARG(piece.text));
    else
      buffer_add(&key, piece.text);
  }
  bool has_root = path->pieces[0].hole || str_at(buffer_str(&key), 0) == '{';
  // Windows takes either slash.
  Str text = buffer_str(&key);
  text.data = str_contains(text, "\\") ? str_translated(arena, text, '\\', '/') : text.data;
  return from_workspace(path_join(arena, has_root ? STR("") : folder, text));
}

Str disk_path_for(Arena *arena, const Command *command, const Word *path) {
  return disk_path(arena, disk_path(arena, STR("."), command->folder), path);
}

Str disk_path_from(Arena *arena, const char *start, Word word) {
  Buffer text = {.arena = arena};
  buffer_add_text(&text, start);
  for (size_t i = 1; i < word.count; i++) {
    if (word.pieces[i].hole)
      return STR("");
    buffer_add(&text, word.pieces[i].text);
  }
  return path_normalise(arena, buffer_str(&text));
}

Str disk_repository_path(Arena *arena, Word path) {
  const Hole *start = path.count ? path.pieces[0].hole : NULL;
  return start && start->repository_path ? disk_path_from(arena, start->repository_path, path)
                                         : STR("");
}

const Hole *disk_hole(Arena *arena, const Setting *setting, Str path) {
  bool is_known = !str_contains(path, "{");
  Hole hole = {.origin = {ORIGIN_PATH, str_terminated(arena, path),
                          is_known ? str_excerpt(arena, path) : "a path"}};
  if (setting->script_folder && is_known && str_at(path, 0) != '/')
    hole.repository_path =
        str_terminated(arena, path_join(arena, str_from(setting->script_folder), path));
  return ARENA_CLONE(arena, hole);
}

static unsigned triggers_of(const Setting *setting) {
  return setting->step ? setting->step->triggers : ~0U;
}

bool disk_is_narrow_pattern(Str path) {
  Str name = path_basename(path);
  size_t dot = str_find_last_char(name, '.');
  return str_contains(name, "*") && !str_contains_any(name, "[{") && dot != STR_NOT_FOUND &&
         str_is_name(str_skip(name, dot + 1));
}

static bool covers(const Layer *layer, Str path) {
  if (!layer->is_pattern)
    return path_is_within(path, layer->path);
  // What matches may be a folder.
  Str folder = path_dirname(layer->path);
  size_t start = str_is(folder, ".") ? 0 : folder.len + 1;
  return path_is_within(path, folder) &&
         glob_match_path(layer->path, str_slice(path, 0, str_find(path, STR("/"), start)));
}

static const Layer *find(const Layer *layer, const Setting *setting, Str path) {
  for (unsigned triggers = triggers_of(setting); layer && triggers; layer = layer->below) {
    if (layer->kind == LAYER_MIXED || !(layer->triggers & triggers) || !covers(layer, path))
      continue;
    // The author's files hide what is below only under the triggers that put them there.
    triggers &= ~layer->triggers;
    if (layer_is_untrusted(layer) || !triggers)
      return layer;
  }
  return NULL;
}

const Layer *disk_find(const Command *command, Str path) {
  return find(command->layers, command->setting, path);
}

const Layer *disk_find_in(const Command *command, Str path) {
  for (const Layer *layer = command->layers; layer; layer = layer->below)
    if (layer_is_untrusted(layer) && path_is_within(layer->path, path) &&
        layer->triggers & triggers_of(command->setting))
      return layer;
  return NULL;
}

const Layer *disk_find_around(const Command *command, Str path) {
  const Layer *layer = disk_find(command, path);
  if (layer_is_untrusted(layer))
    return disk_is_guess(layer, path) ? NULL : layer;
  return disk_find_in(command, path);
}

const Layer *disk_find_mixed(const Command *command, const Layer *layer, Str path) {
  for (const Layer *above = command->layers; above && above != layer; above = above->below)
    if (above->kind == LAYER_MIXED && path_is_within(path, above->path))
      return above;
  return NULL;
}

bool disk_is_guess(const Layer *layer, Str path) {
  return str_at(path, 0) == '{' && str_at(layer->path, 0) != '{';
}

void disk_add(Lint *lint, const Setting *setting, Str path, Layer layer) {
  Disk *disk = setting->disk;
  layer.triggers = triggers_of(setting);
  layer.is_doubtful = layer.is_doubtful || (setting->step && setting->step->is_guarded &&
                                            layer.kind >= LAYER_PULL_REQUEST);
  // What the author's pattern matches is not known, so it hides nothing.
  if (!disk || !layer.triggers || (!layer_is_untrusted(&layer) && disk_is_narrow_pattern(path)))
    return;
  // A disk that does not change keeps the summaries of scripts and functions valid.
  const Layer *present = layer.kind == LAYER_MIXED ? disk->top : find(disk->top, setting, path);
  bool is_repeat = present && present == disk->top && str_equals(present->path, path) &&
                   present->kind == layer.kind && present->triggers == layer.triggers &&
                   present->refusing == layer.refusing && present->is_doubtful == layer.is_doubtful;
  if (is_repeat || (layer.kind == LAYER_OWN && (!present || present->kind == LAYER_OWN)))
    return;
  layer.below = disk->top;
  layer.path = path;
  layer.is_pattern = disk_is_narrow_pattern(path);
  layer.count = disk->top ? disk->top->count + 1 : 1;
  // Leaving out the author's own files can only add findings.
  if (layer.count <= (layer_is_untrusted(&layer) ? LIMIT_LAYERS : LIMIT_LAYERS / 2))
    disk->top = ARENA_CLONE(lint->arena, layer);
  else if (layer_is_untrusted(&layer))
    lint_exhaust(lint, layer.flow->span, "%d checkouts, downloads and copies of them",
                 LIMIT_LAYERS);
}

static bool is_project_file(Str path) {
  for (size_t i = 0; i < CATALOG_PROJECT_FILES_COUNT; i++)
    if (glob_match_path(str_from(catalog_project_files[i].name), path_basename(path)))
      return true;
  return false;
}

void disk_write(Lint *lint, const Command *command, Word path, Word contents, bool appends,
                Span span) {
  Layer layer = {.kind = LAYER_OWN};
  if (!layer_of_text(lint->arena, command->setting, contents, &layer) && !command->layers)
    return;
  Str key = disk_path_for(lint->arena, command, &path);
  // A script is read with the text in it, and most other files are data.
  if (layer.kind == LAYER_WRITTEN && !is_project_file(key))
    layer = (Layer){.kind = LAYER_OWN};
  // What is added to an outsider's file leaves it theirs.
  if (layer.kind == LAYER_OWN ? appends
                              : layer.is_doubtful && layer_is_untrusted(disk_find(command, key)))
    return;
  if (layer.kind != LAYER_OWN)
    layer = layer_moved(lint->arena, &layer, span, "written to a file here");
  layer.is_copy = true;
  // Opaque text is one hole for every use, so it names no file in particular.
  if (path.count && !str_in(key, "{} .") && !str_starts_with(key, "/dev/"))
    disk_add(lint, command->setting, key, layer);
  // Whoever uploads an artifact names it, and so `${name}.zip` may be any such file.
  Str name = path_basename(key);
  Str pattern =
      str_concat(lint->arena, STR("*"), str_skip(name, str_find_last_char(name, '}') + 1));
  if (layer.kind == LAYER_ARTIFACT && str_at(name, 0) == '{' && disk_is_narrow_pattern(pattern))
    disk_add(lint, command->setting, path_join(lint->arena, path_dirname(key), pattern), layer);
}

Str disk_original(Arena *arena, const Disk *disk, const char *root, Str path) {
  if (!disk || !disk->copies.entries.count || path.len >= PATH_MAX)
    return path;
  for (Str folder = path; !str_in(folder, ". /"); folder = path_dirname(folder))
    if (map_get(&disk->copies, folder))
      return path_join(arena, str_from(root), str_skip(path, folder.len + 1));
  return path;
}

const Source *disk_open(Lint *lint, const Command *command, Str path) {
  const char *root = command->setting->script_folder;
  if (!root || char_in(str_at(path, 0), "/{"))
    return NULL;
  const Source *source =
      lint_open(lint, path_join(lint->arena, str_from(root), path), command->span);
  lint->prompt_bytes += source ? source->text.len : 0;
  if (lint->prompt_bytes >> 20 < LIMIT_PROMPT_MEBIBYTES)
    return source;
  lint_exhaust(lint, command->span, "%d MiB of prompts and templates that its commands read",
               LIMIT_PROMPT_MEBIBYTES);
  return NULL;
}

bool disk_read(Arena *arena, const Command *command, Word path, Word *contents) {
  if (!command->layers)
    return false;
  Str key = disk_path_for(arena, command, &path);
  const Layer *layer = disk_find(command, key);
  if (!layer || layer->kind < LAYER_CLONE || layer->is_doubtful || disk_is_guess(layer, key))
    return false;
  Layer read = layer_moved(arena, layer, path.span, "one of these files is read here");
  Hole hole = *layer_contents(arena, &read, word_excerpt(arena, path));
  if (layer_refuses_forks(layer, command->setting))
    hole.trust = TRUST_CALLER;
  *contents = word_from_hole(arena, ARENA_CLONE(arena, hole), path.span);
  return true;
}

static const FlowStep *extended(Arena *arena, const FlowStep *flow, Span span, const char *how) {
  if (flow && flow->length >= LONGEST_FLOW)
    flow = flow->previous;
  FlowStep step = {
      .previous = flow, .span = span, .message = how, .length = flow ? flow->length + 1 : 1};
  return ARENA_CLONE(arena, step);
}

Layer layer_new(Arena *arena, const Setting *setting, LayerKind kind, Span span, const char *how) {
  const FlowStep *trigger = setting->step ? setting->step->trigger : NULL;
  return (Layer){.kind = kind, .flow = extended(arena, trigger, span, how)};
}

Layer layer_artifact(Arena *arena, const Setting *setting, Span span) {
  return layer_new(arena, setting, LAYER_ARTIFACT, span,
                   "an artifact that a pull request's run can upload is downloaded here");
}

Layer layer_chosen(Arena *arena, Word address, Span span, const char *how) {
  return (Layer){.kind = LAYER_CLONE,
                 .flow = extended(arena, value_summary(arena, address)->flow, span, how)};
}

Layer layer_moved(Arena *arena, const Layer *layer, Span span, const char *how) {
  Layer moved = *layer;
  moved.flow = extended(arena, layer->flow, span, how);
  return moved;
}

const Hole *layer_contents(Arena *arena, const Layer *layer, const char *name) {
  Hole hole = {.trust = TRUST_OUTSIDER,
               .may = MAY_ANYTHING,
               .marks = layer->kind == LAYER_ARTIFACT       ? MARK_ARTIFACT
                        : layer->kind == LAYER_PULL_REQUEST ? MARK_CHECKED_OUT
                                                            : MARK_CHOSEN_SOURCE,
               .origin = {ORIGIN_OTHER, name, name},
               .flow = layer->flow};
  if (!name)
    hole.origin = (Origin){ORIGIN_OUTPUT, "",
                           layer->kind == LAYER_ARTIFACT ? "an artifact"
                           : layer->kind == LAYER_CLONE  ? "a download"
                                                         : "a pull request's code"};
  return ARENA_CLONE(arena, hole);
}

bool layer_of_contents(Arena *arena, Word contents, Layer *layer) {
  unsigned marks = word_marks(contents) & MARK_FOREIGN_FILE;
  const Hole *hole = marks ? hole_threat(value_summary(arena, contents), MAY_SYNTAX) : NULL;
  if (hole)
    *layer = (Layer){.kind = marks & MARK_ARTIFACT      ? LAYER_ARTIFACT
                             : marks & MARK_CHECKED_OUT ? LAYER_PULL_REQUEST
                                                        : LAYER_CLONE,
                     .flow = hole->flow,
                     .has_top_folder = word_marks(contents) & MARK_TOP_FOLDER,
                     .refusing = hole->trust == TRUST_OUTSIDER ? 0 : ~0U};
  return hole;
}

// Within one line, it depends on the file's format whether text can become code.
bool layer_of_text(Arena *arena, const Setting *setting, Word text, Layer *layer) {
  if (layer_of_contents(arena, text, layer))
    return true;
  if (!setting->step || !setting->step->triggers || word_trust(text) != TRUST_OUTSIDER)
    return false;
  const Hole *worst = NULL;
  for (size_t i = 0; i < text.count; i++) {
    const Hole *hole = hole_threat(text.pieces[i].hole, MAY_SYNTAX);
    if (hole && hole->trust == TRUST_OUTSIDER && !(worst && worst->may & MAY_NEWLINE))
      worst = hole;
  }
  if (worst)
    *layer = (Layer){
        .kind = LAYER_WRITTEN, .flow = worst->flow, .is_doubtful = !(worst->may & MAY_NEWLINE)};
  return worst;
}

bool disk_is_chosen_address(Word address) {
  const Hole *hole = NULL;
  for (size_t i = 0; !hole && i < address.count; i++)
    hole = address.pieces[i].hole;
  if (!hole || hole->trust != TRUST_OUTSIDER || hole->origin.kind == ORIGIN_PATH ||
      !(hole->may & MAY_LETTERS) || hole->marks & MARK_PULL_REQUEST)
    return false;
  // A check of how it begins may have required a server, an account or a scope.
  if (hole->may & MAY_SLASH && !(hole->may & MAY_LEAD_DASH) && !address.prefix.len)
    return false;
  Str before = address.prefix;
  Str host = str_skip(before, str_find(before, STR("://"), 0));
  return !before.len || (str_is(host, "://") && hole->may & MAY_SLASH) ||
         str_in(host, "://github.com/ ://codeload.github.com/ ://raw.githubusercontent.com/");
}

bool layer_refuses_forks(const Layer *layer, const Setting *setting) {
  return layer->refusing && !(layer->triggers & triggers_of(setting) & ~layer->refusing);
}
