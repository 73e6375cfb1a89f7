#include "base/path.h"

static Str without_final_slashes(Str path) {
  while (path.len > 1 && path.data[path.len - 1] == '/')
    path.len--;
  return path;
}

Str path_basename(Str path) {
  path = without_final_slashes(path);
  size_t slash = str_find_last_char(path, '/');
  return slash == STR_NOT_FOUND || path.len == 1 ? path : str_skip(path, slash + 1);
}

Str path_dirname(Str path) {
  path = without_final_slashes(path);
  size_t slash = str_find_last_char(path, '/');
  return slash == STR_NOT_FOUND ? STR(".") : str_slice(path, 0, slash ? slash : 1);
}

// In place, since the result is never longer. `path` has room for one byte more.
static Str normalised(char *path, size_t len) {
  size_t root = path[0] == '/';
  size_t floor = root; // no `..` takes away what is before this
  size_t kept = root;
  for (size_t start = 0, end = 0; start < len; start = ++end) {
    while (end < len && path[end] != '/')
      end++;
    Str segment = {path + start, end - start};
    bool up = str_is(segment, "..");
    if (up && kept > floor) {
      while (kept > floor && path[--kept] != '/') {
      }
    } else if (segment.len && !str_is(segment, ".") && !(up && root)) {
      if (kept > root)
        path[kept++] = '/';
      if (kept != start)
        memmove(path + kept, segment.data, segment.len);
      kept += segment.len;
      floor = up ? kept : floor;
    }
  }
  path[kept] = '\0';
  return kept ? (Str){path, kept} : STR(".");
}

Str path_normalise(Arena *arena, Str path) {
  return normalised(str_terminated(arena, path), path.len);
}

Str path_join(Arena *arena, Str folder, Str path) {
  if (str_at(path, 0) == '/' || !folder.len)
    return path_normalise(arena, path);
  size_t len = folder.len + 1 + path.len;
  char *joined = memcpy(arena_take(arena, len + 1), folder.data, folder.len);
  joined[folder.len] = '/';
  if (path.len)
    memcpy(joined + folder.len + 1, path.data, path.len);
  return normalised(joined, len);
}

static bool climbs(Str path) {
  return str_is(path, "..") || str_starts_with(path, "../");
}

bool path_is_within(Str path, Str folder) {
  if (str_is(folder, "."))
    return str_at(path, 0) != '/' && !climbs(path);
  if (str_is(folder, "/"))
    return str_at(path, 0) == '/';
  if (!str_equals(str_slice(path, 0, folder.len), folder))
    return false;
  return path.len == folder.len ||
         (path.data[folder.len] == '/' && !climbs(str_skip(path, folder.len + 1)));
}
