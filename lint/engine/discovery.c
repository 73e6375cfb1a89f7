// A walk goes through real folders first, and only then through the links that it met. So a file
// goes by its own name where that is picked, and a link adds only what the walk has not seen.
#include "lint/engine/discovery.h"

#include "base/path.h"
#include "catalog/tables/agent_files.h"
#include "lint/formats/script/server.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_LINE_BYTES = 256, IMPORTS_BYTES = 8 * 1024 };

typedef struct {
  const Folder *folder;
  Str name;
  Str real; // its path with links resolved; for a link, the link's own
  unsigned char type;
} Entry;

typedef VEC(Entry) Entries;

// What a folder holds. Few of its entries are kept, so it has an arena of its own.
typedef struct {
  Arena *arena;
  Entries entries; // without their folder
  int error;
  unsigned markers; // for folder_child
} Listing;

typedef struct {
  Discovery *discovery;
  Arena *arena;

  bool is_walk;
  Str root; // for files that are in no repository
  Entries links;
  Map listed; // real path and role of each folder
} Search;

static Str entry_path(Arena *arena, const Folder *folder, Str name) {
  return path_join(arena, folder->path, name);
}

static const char *show(const Search *search, Str absolute) {
  return workspace_show(search->discovery->workspace, search->arena, absolute).data;
}

static Str root_of(const Search *search, const Folder *folder) {
  if (folder->repository.len)
    return folder->repository;
  bool skill_is_above = folder->skill.len && path_is_within(search->root, folder->skill);
  return skill_is_above ? folder->skill : search->root;
}

// Empty if it is no regular file, or cannot be read.
static Str start_of_file(const Search *search, Str path, char *buffer, size_t size) {
  const Str *unsaved = map_get(&search->discovery->workspace->unsaved, path);
  if (unsaved)
    return str_slice(*unsaved, 0, size);
  struct stat status;
  if (stat(path.data, &status) || !S_ISREG(status.st_mode))
    return STR("");
  int descriptor = open(path.data, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (descriptor < 0)
    return STR("");
  ssize_t count = read(descriptor, buffer, size);
  close(descriptor);
  return (Str){buffer, count < 0 ? 0 : (size_t)count};
}

static const Format *format_of(const Search *search, Str path, bool may_be_script) {
  const Format *format = format_of_file(path, STR(""));
  char start[FIRST_LINE_BYTES];
  return !format && may_be_script
             ? format_of_file(path, start_of_file(search, path, start, sizeof start))
             : format;
}

// The format of a file that a walk picks, else null.
static const Format *picked_format(const Search *search, const Folder *folder, Str name) {
  const Discovery *discovery = search->discovery;
  if (!discovery->include->list.count && !folder_may_pick(folder, name))
    return NULL;
  Arena *scratch = arena_new();
  Strs entry = folder_entry(scratch, folder, name);
  bool included = patterns_cover(discovery->include, entry, false);
  const Format *format =
      format_of(search, entry_path(scratch, folder, name), included || folder->skill.len);
  bool picked = (included || folder_picks(folder, name, format)) &&
                !folder_hides(folder, entry, false) &&
                !patterns_cover(discovery->exclude, entry, false);
  arena_delete(scratch);
  return picked ? format : NULL;
}

static void skip(const Search *search, const Entry *entry, const char *kind) {
  Discovery *discovery = search->discovery;
  const char *path = show(search, entry_path(search->arena, entry->folder, entry->name));
  if (map_add(search->arena, &discovery->seen, str_concat(search->arena, STR("!"), entry->real)))
    VEC_PUSH(search->arena, discovery->skipped, (Skip){path, kind});
}

static void add_target(const Search *search, const Entry *entry, Target target) {
  Discovery *discovery = search->discovery;
  const size_t *index = map_get(&discovery->seen, entry->real);
  if (index) {
    discovery->targets.items[*index].named |= target.named;
    return;
  }
  map_put(search->arena, &discovery->seen, str_copy(search->arena, entry->real),
          ARENA_CLONE(search->arena, discovery->targets.count));
  const Format *placed =
      target.format && target.format->in_place
          ? target.format->in_place(entry->name, folder_place(entry->folder, entry->name))
          : NULL;
  target.format = placed ? placed : target.format;
  target.path = show(search, entry_path(search->arena, entry->folder, entry->name));
  target.root = show(search, root_of(search, entry->folder));
  VEC_PUSH(search->arena, discovery->targets, target);
}

static bool is_left_out(const Search *search, Arena *arena, const Entry *entry) {
  Strs segments = folder_entry(arena, entry->folder, entry->name);
  bool is_folder = entry->type != DT_REG;
  return folder_hides(entry->folder, segments, is_folder) ||
         patterns_cover(search->discovery->exclude, segments, is_folder);
}

// A plugin's script is read where a page or a hook calls it. Until then it counts as left out.
static void note_if_script(const Search *search, const Entry *entry) {
  const Format *format =
      format_of(search, entry_path(search->arena, entry->folder, entry->name), true);
  if (format_may_be_script(format) && !is_left_out(search, search->arena, entry))
    skip(search, entry, SKIP_UNCALLED);
}

static bool is_server(const Search *search, const Entry *entry) {
  Str root = root_of(search, entry->folder);
  if (!server_may_be_at(str_skip(entry->folder->path, root.len), entry->name))
    return false;
  Arena *scratch = arena_new();
  Str path = entry_path(scratch, entry->folder, entry->name);
  char start[IMPORTS_BYTES];
  bool is_picked = !is_left_out(search, scratch, entry) &&
                   format_server.matches(path, start_of_file(search, path, start, sizeof start));
  arena_delete(scratch);
  return is_picked;
}

static void visit_file(const Search *search, const Entry *entry) {
  const Format *format = picked_format(search, entry->folder, entry->name);
  if (!format && is_server(search, entry))
    format = &format_server;
  if (!format && entry->folder->in_plugin_scripts && search->is_walk)
    note_if_script(search, entry);
  if (!format)
    return;
  if (entry->type != DT_REG)
    skip(search, entry, "special-file");
  else if (!format_is_read(format))
    skip(search, entry, unread_kind(entry_path(search->arena, entry->folder, entry->name)));
  else
    add_target(search, entry, (Target){.format = format});
}

static int compare_entries(const void *a, const void *b) {
  return str_compare(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static Listing list_folder(Str path, Str real) {
  Listing listing = {.arena = arena_new()};
  DIR *stream = opendir(path.data);
  if (!stream) {
    listing.error = errno;
    return listing;
  }
  Str start = real.len > 1 ? str_concat(listing.arena, real, STR("/")) : real;
  for (const struct dirent *found; (errno = 0, found = readdir(stream));) {
    Entry entry = {.name = str_from(found->d_name), .type = found->d_type};
    listing.markers |= folder_marker(entry.name);
    if (str_in(entry.name, ". .. .git"))
      continue;
    struct stat status;
    if (entry.type == DT_UNKNOWN &&
        fstatat(dirfd(stream), found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      entry.type = (unsigned char)IFTODT(status.st_mode);
    entry.real = str_concat(listing.arena, start, entry.name);
    entry.name = str_skip(entry.real, start.len);
    VEC_PUSH(listing.arena, listing.entries, entry);
  }
  listing.error = errno;
  closedir(stream);
  if (listing.entries.count)
    qsort(listing.entries.items, listing.entries.count, sizeof(Entry), compare_entries);
  return listing;
}

// All that decides which files are picked in a folder, as a number.
static int role_of(const Folder *folder) {
  Str name = path_basename(folder->path);
  bool workflows = str_ends_with(folder->path, "/.github/workflows");
  bool configures = str_in(name, ".gemini .codex .cursor .vscode .claude-plugin hooks");
  return (folder->skill.len > 0) | folder->in_claude << 1 | folder->in_commands << 2 |
         str_is(name, ".github") << 3 | workflows << 4 | folder->in_agents << 5 | configures << 6 |
         folder->in_plugin_scripts << 7;
}

static bool is_first_visit(Search *search, const Folder *folder, Str real) {
  Str key = str_from(arena_format(search->arena, "%d%s", role_of(folder), real.data));
  return map_add(search->arena, &search->listed, key);
}

static void visit_subfolder(Search *search, Arena *scratch, const Entry *entry);

// The depth is bounded by the longest path that the system opens.
static void visit_listing(Search *search, const Folder *folder, Str real, const Listing *listing) {
  if (listing->error)
    add_target(search, &(Entry){folder, STR("."), real, DT_DIR}, (Target){.error = listing->error});
  VEC_EACH (Entry, entry, listing->entries) {
    entry->folder = folder;
    if (entry->type == DT_LNK) {
      entry->real = str_copy(search->arena, entry->real);
      entry->name = path_basename(entry->real);
      VEC_PUSH(search->arena, search->links, *entry);
    } else if (entry->type == DT_DIR) {
      visit_subfolder(search, listing->arena, entry);
    } else {
      visit_file(search, entry);
    }
  }
}

// It is listed first, which spares most folders a look for each name that matters.
static void visit_subfolder(Search *search, Arena *scratch, const Entry *entry) {
  if (is_left_out(search, scratch, entry))
    return;
  Listing listing = list_folder(entry_path(scratch, entry->folder, entry->name), entry->real);
  const Folder *folder = folder_child(search->arena, entry->folder, entry->name, true,
                                      listing.error ? FOLDER_NOT_LISTED : listing.markers);
  if (is_first_visit(search, folder, entry->real))
    visit_listing(search, folder, entry->real, &listing);
  arena_delete(listing.arena);
}

// Any number of links may lead to one folder, which is listed only once.
static void visit_folder(Search *search, const Folder *folder, Str real) {
  if (!folder || !is_first_visit(search, folder, real))
    return;
  Listing listing = list_folder(folder->path, real);
  visit_listing(search, folder, real, &listing);
  arena_delete(listing.arena);
}

static void visit_link(Search *search, Entry link) {
  Entry target = link;
  target.real = path_real(search->arena, link.real);
  struct stat status;
  if (!target.real.len || stat(target.real.data, &status)) {
    visit_file(search, &link);
    return;
  }
  Str root = path_real(search->arena, root_of(search, link.folder));
  bool inside = root.len && path_is_within(target.real, root);
  target.type = (unsigned char)IFTODT(status.st_mode);
  const Folder *folder =
      target.type == DT_DIR && !is_left_out(search, search->arena, &link)
          ? folder_child(search->arena, link.folder, link.name, true, FOLDER_NOT_LISTED)
          : NULL;
  if (inside && target.type == DT_DIR)
    visit_folder(search, folder, target.real);
  else if (inside)
    visit_file(search, &target);
  else if (folder ? role_of(folder) != 0 : picked_format(search, link.folder, link.name) != NULL)
    skip(search, &link, "outside-link");
}

static const Folder *folder_at(Discovery *discovery, Str path) {
  if (path.len <= 1)
    return folder_root(discovery->arena, discovery->ignoring);
  const Folder *folder = map_get(&discovery->folders, path);
  if (!folder) {
    folder = folder_child(discovery->arena, folder_at(discovery, path_dirname(path)),
                          path_basename(path), path_is_within(path, discovery->workspace->folder),
                          FOLDER_NOT_LISTED);
    map_put(discovery->arena, &discovery->folders, path, (void *)folder);
  }
  return folder;
}

static void add_folder(Search *search, Str path) {
  Discovery *discovery = search->discovery;
  const Folder *folder = folder_at(discovery, path);
  if (path.len > 1) {
    Folder parent = *folder_at(discovery, path_dirname(path));
    // A folder that is named is walked even if git ignores it.
    if (folder->ignored_from) {
      parent.ignores = NULL;
      parent.ignored_from = 0;
    }
    folder = folder_child(search->arena, &parent, path_basename(path), true, FOLDER_NOT_LISTED);
  }
  search->is_walk = true;
  search->root = path;
  VEC_PUSH(search->arena, discovery->walked, path);
  visit_folder(search, folder, path_real(search->arena, path));
  for (size_t i = 0; i < search->links.count; i++)
    visit_link(search, search->links.items[i]);
}

// A hook's script gets its input from the file that declares the hook, so that is checked instead:
// `hooks/hooks.json` beside it, or the settings above `.claude/hooks` and its like.
static void visit_declaring_files(Search *search, Str script) {
  Str hooks = path_dirname(script);
  while (hooks.len > 1 && !str_is(path_basename(hooks), "hooks"))
    hooks = path_dirname(hooks);
  for (size_t i = 0; hooks.len > 1 && i < CATALOG_AGENT_FILES_COUNT; i++) {
    const AgentFilesRow *row = &catalog_agent_files[i];
    Str pattern = str_from(row->pattern);
    Str folder = str_starts_with(pattern, "hooks/") ? hooks : path_dirname(hooks);
    Str path = path_join(search->arena, folder, path_basename(pattern));
    if (!str_in(STR("hooks"), row->layouts) ||
        !str_equals(path_basename(folder), path_dirname(pattern)))
      continue;
    Entry entry = {folder_at(search->discovery, folder), path_basename(path),
                   path_real(search->arena, path), DT_REG};
    if (entry.real.len)
      visit_file(search, &entry);
  }
}

// Named files mostly share their folder, so that is resolved once.
static Str real_file(Search *search, Str path) {
  Str folder = path_dirname(path);
  const Str *real = map_get(&search->discovery->real_folders, folder);
  if (!real) {
    Str resolved = path_real(search->arena, folder);
    real = ARENA_CLONE(search->arena, resolved);
    map_put(search->arena, &search->discovery->real_folders, folder, (void *)real);
  }
  return real->len ? path_join(search->arena, *real, path_basename(path)) : path;
}

static void add_file(Search *search, Str path, bool is_link) {
  Discovery *discovery = search->discovery;
  Str here = discovery->workspace->folder;
  Entry entry = {folder_at(discovery, path_dirname(path)), path_basename(path),
                 is_link ? path_real(search->arena, path) : real_file(search, path), DT_REG};
  entry.real = entry.real.len ? entry.real : path;
  search->root = path_is_within(path, here) ? here : entry.folder->path;
  if (!discovery->only_known)
    add_target(search, &entry, (Target){.format = format_of(search, path, true), .named = true});
  else
    visit_file(search, &entry);
  const Format *format = discovery->only_known ? format_of(search, path, true) : NULL;
  if (format && format->is_called)
    visit_declaring_files(search, path);
}

int discovery_add(Discovery *discovery, const char *path) {
  Search search = {.discovery = discovery, .arena = discovery->arena};
  Str operand = str_from(path);
  Str absolute = workspace_absolute(discovery->workspace, search.arena, operand);
  struct stat status = {0};
  bool is_link = true; // or may be
  if (!map_get(&discovery->workspace->unsaved, absolute)) {
    if (lstat(path, &status))
      return errno;
    is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status))
      return errno;
    // After a link, `..` leads elsewhere than its text says.
    if (str_contains(operand, "/.."))
      absolute = path_real(search.arena, operand);
    if (!absolute.len)
      return errno;
  }
  if (S_ISDIR(status.st_mode))
    add_folder(&search, absolute);
  else
    add_file(&search, absolute, is_link);
  return 0;
}

bool discovery_covers(const Discovery *discovery, Str folder) {
  VEC_EACH (const Str, walked, discovery->walked)
    if (path_is_within(folder, *walked))
      return true;
  return false;
}
