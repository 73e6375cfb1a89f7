#include "lint/engine/folder.h"

#include "base/file.h"
#include "base/path.h"
#include "catalog/tables/agent_files.h"
#include "catalog/tables/agent_folders.h"
#include "catalog/tables/platform_paths.h"
#include "lint/engine/workspace.h"
#include "lint/formats/agent/agent.h"

#include <limits.h>

const Folder *folder_root(Arena *arena, Ignoring ignoring) {
  Folder root = {.path = STR("/"), .ignoring = ignoring};
  return ARENA_CLONE(arena, root);
}

Strs folder_entry(Arena *arena, const Folder *folder, Str name) {
  size_t count = folder->segments.count;
  Strs entry = {ARENA_ARRAY(arena, Str, count + 1), count + 1, count + 1};
  for (size_t i = 0; i < count; i++)
    entry.items[i] = folder->segments.items[i];
  entry.items[count] = str_copy(arena, name);
  return entry;
}

static bool is_ignored(const Folder *folder, Strs entry, bool is_folder) {
  if (folder->ignored_from)
    return true;
  for (const Ignores *ignores = folder->ignores; ignores; ignores = ignores->outer) {
    PatternsAnswer answer = patterns_match(&ignores->patterns, entry, is_folder);
    if (answer != PATTERNS_SILENT)
      return answer == PATTERNS_MATCH;
  }
  return false;
}

// A .gitignore that cannot be read ignores nothing, so more is checked, never less.
static void read_ignores(Arena *arena, Folder *folder) {
  Str text = {0};
  const char *path = arena_format(arena, "%s/.gitignore", folder->path.data);
  if (file_read(arena, path, LIMIT_FILE_BYTES, &text))
    return;
  Ignores ignores = {.outer = folder->ignores, .patterns = {.folder = folder->segments}};
  str_consume(&text, "\xEF\xBB\xBF");
  for (Str line; str_next(&text, '\n', &line);)
    patterns_add(arena, &ignores.patterns, line);
  folder->ignores = ARENA_CLONE(arena, ignores);
}

// A repository with the layout of `~/.claude`, to which it is copied.
static bool is_agent_kit(Str folder) {
  return folder_holds(folder, ".git") && folder_holds(folder, "commands") &&
         (folder_holds(folder, "agents") || folder_holds(folder, "skills"));
}

// The manifest is optional: a marketplace may describe the folders under its plugins/ itself.
static bool is_plugin(Str folder) {
  return str_is(path_basename(path_dirname(folder)), "plugins") ||
         folder_holds(folder, ".claude-plugin") || folder_holds(folder, ".cursor-plugin") ||
         folder_holds(folder, ".codex-plugin") || folder_holds(folder, ".plugin") ||
         folder_holds(folder, ".github/plugin") || folder_holds(folder, "gemini-extension.json") ||
         is_agent_kit(folder);
}

static bool is_agent_folder(Str path) {
  for (size_t i = 0; i < CATALOG_AGENT_FOLDERS_COUNT; i++)
    if (path_ends_in(path, catalog_agent_folders[i].path))
      return true;
  return str_is(path_basename(path), "agents") && is_plugin(path_dirname(path));
}

static void read_manifests(ManifestPages *named) {
  Arena *arena = named->arena;
  named->arena = NULL;
  NamedPages pages = {0};
  for (size_t i = 0; i < CATALOG_AGENT_FILES_COUNT; i++) {
    const AgentFilesRow *row = &catalog_agent_files[i];
    Str layouts = str_from(row->layouts);
    if (!(str_contains(layouts, "pages") || str_is(layouts, "marketplace")) ||
        !folder_holds(named->folder, row->pattern))
      continue;
    const char *path = arena_format(arena, "%s/%s", named->folder.data, row->pattern);
    Str bytes = {0};
    if (!file_read(arena, path, LIMIT_FILE_BYTES, &bytes))
      agent_named_pages(arena, source_new(arena, path, bytes), &pages);
  }
  // A command is read for more than an agent file is, so it wins.
  VEC_EACH (NamedPage, page, pages)
    if (!page->is_agent || !map_get(&named->pages, page->path))
      map_put(arena, &named->pages, page->path, page);
}

// Adds what the manifests say of `path`, and of the folders that it is in.
static void note_named(ManifestPages *named, Str path, Place *place) {
  for (; named; named = named->outer) {
    if (named->arena)
      read_manifests(named);
    for (Str at = path; named->pages.entries.count && at.len >= named->folder.len;
         at = path_dirname(at)) {
      const NamedPage *page = map_get(&named->pages, at);
      if (page)
        *(page->is_agent ? &place->in_agents : &place->in_commands) = true;
    }
  }
}

// The path must start in a folder that is not ignored itself: nothing runs the workflows of a
// package in node_modules.
static bool is_on_platform_path(const Folder *folder, Strs entry, bool is_folder) {
  Str start = folder->path;
  for (size_t depth = folder->segments.count; depth; depth--, start = path_dirname(start)) {
    if (folder->ignored_from && depth >= folder->ignored_from)
      continue;
    for (size_t i = 0; i < CATALOG_PLATFORM_PATHS_COUNT; i++) {
      const PlatformPathsRow *row = &catalog_platform_paths[i];
      if (pattern_leads_through(row->pattern, entry.items + depth, entry.count - depth,
                                is_folder) &&
          (row->start == PLATFORM_PATHS_START_ANYWHERE || is_plugin(start)))
        return true;
    }
  }
  return false;
}

bool folder_hides(const Folder *folder, Strs entry, bool is_folder) {
  if (!is_ignored(folder, entry, is_folder) || is_on_platform_path(folder, entry, is_folder))
    return false;
  return !folder->index || !tracked_files_hold(folder->index, folder->path, VEC_LAST(entry));
}

enum { MARKER_SKILL, MARKER_GIT, MARKER_IGNORES };
static const char *const markers[] = {
    [MARKER_SKILL] = "SKILL.md", [MARKER_GIT] = ".git", [MARKER_IGNORES] = ".gitignore"};

// A file system may ignore letter case.
unsigned folder_marker(Str name) {
  for (unsigned i = 0; i < COUNT_OF(markers); i++)
    if (str_equals_nocase(name, str_from(markers[i])))
      return 1U << i;
  return 0;
}

static bool has_marker(Str path, unsigned listed, unsigned marker) {
  return listed & 1U << marker && folder_holds(path, markers[marker]);
}

const Folder *folder_child(Arena *arena, const Folder *parent, Str name, bool walked,
                           unsigned listed) {
  Folder folder = *parent;
  folder.segments = folder_entry(arena, parent, name);
  folder.path = str_from(arena_format(
      arena, "%s/%.*s", parent->segments.count ? parent->path.data : "", STR_ARG(name)));
  // All of a skill that an agent loads is checked, but for what a pattern names inside it.
  bool has_skill = has_marker(folder.path, listed, MARKER_SKILL);
  if (has_skill && is_on_platform_path(parent, folder.segments, true))
    folder.ignored_from = 0;
  else if (!parent->ignored_from && is_ignored(parent, folder.segments, true))
    folder.ignored_from = folder.segments.count;
  folder.in_claude |= str_is(name, ".claude");
  folder.in_commands |= str_is(name, "commands") && (parent->in_claude || is_plugin(parent->path));
  folder.in_plugin_scripts |=
      (str_is(name, "hooks") && str_is(path_basename(parent->path), ".claude")) ||
      (str_in(name, "scripts bin hooks") && is_plugin(parent->path));
  folder.in_agents |= is_agent_folder(folder.path);
  ManifestPages named = {parent->named, arena, .folder = folder.path};
  folder.named = ARENA_CLONE(arena, named);
  if (str_is(name, ".github"))
    folder.repository = parent->path;
  if (has_marker(folder.path, listed, MARKER_GIT)) {
    folder.repository = folder.path;
    folder.index = tracked_files_new(arena, folder.path);
    folder.in_claude = str_is(name, ".claude");
    folder.ignores = NULL;
    folder.ignored_from = 0;
  }
  if (!folder.skill.len && has_skill)
    folder.skill = folder.path;
  bool counts = folder.ignoring == IGNORING_EVERYWHERE ||
                (folder.ignoring == IGNORING_OUTSIDE_SKILLS && !folder.skill.len);
  if (counts && listed & 1U << MARKER_IGNORES && (walked || folder.index))
    read_ignores(arena, &folder);
  return ARENA_CLONE(arena, folder);
}

// Empty if it is too long to be opened.
static Str entry_path(char path[static PATH_MAX], const Folder *folder, Str name) {
  size_t length = folder->path.len + 1 + name.len;
  if (length >= PATH_MAX)
    return STR("");
  memcpy(path, folder->path.data, folder->path.len);
  path[folder->path.len] = '/';
  memcpy(path + length - name.len, name.data, name.len);
  return (Str){path, length};
}

bool folder_may_pick(const Folder *folder, Str name) {
  char buffer[PATH_MAX];
  Str path = entry_path(buffer, folder, name);
  return folder->skill.len ||
         folder_picks(folder, name, format_of_file(path.len ? path : name, STR("")));
}

Place folder_place(const Folder *folder, Str name) {
  Place place = {.in_skill = folder->skill.len > 0,
                 .in_commands = folder->in_commands,
                 .in_agents = folder->in_agents};
  if (!path_has_extension(name, "md"))
    return place;
  // VS Code's settings can name any folder for these.
  Str kind = str_skip(name, str_find_last_char(str_slice(name, 0, name.len - strlen(".md")), '.'));
  place.in_agents |= !place.in_skill && str_in(kind, ".agent.md .prompt.md .chatmode.md");
  char path[PATH_MAX];
  note_named(folder->named, entry_path(path, folder, name), &place);
  return place;
}

bool folder_picks(const Folder *folder, Str name, const Format *format) {
  return format && (!format->is_picked || format->is_picked(name, folder_place(folder, name)));
}
