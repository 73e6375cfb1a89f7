#include "lint/formats/skill/plugin_scripts.h"

#include "base/path.h"
#include "lint/formats/format.h"
#include "lint/programs/walk/walk.h"

static Str path_at(Str text) {
  size_t length = 0;
  while (char_is_name(str_at(text, length)) || char_in(str_at(text, length), "./-"))
    length++;
  // A sentence may end after it.
  while (length && text.data[length - 1] == '.')
    length--;
  return str_slice(text, 0, length);
}

// A skill's scripts are picked by the walk, and a hook's are read with the hook's input.
static bool is_read_elsewhere(Str path) {
  for (Str name; str_next(&path, '/', &name);)
    if (str_in(name, "skills hooks"))
      return true;
  return false;
}

static bool may_be_script(Str path) {
  const Format *format = format_of_file(path, STR(""));
  return format ? format_may_be_script(format) : !str_contains(path_basename(path), ".");
}

void plugin_scripts_find(Lint *lint, const char *plugin, Span text) {
  // The agent puts the plugin's `bin` on its shell's PATH.
  for (size_t i = 0; plugin && i < lint->walks.count; i++) {
    Str path = str_concat(lint->arena, STR("bin/"), lint->walks.items[i]->program);
    if (may_be_script(path))
      map_add(lint->arena, &lint->named_scripts, path_join(lint->arena, str_from(plugin), path));
  }
  Str rest = plugin ? span_text(text) : STR("");
  Str name = STR("PLUGIN_ROOT");
  for (size_t at = 0; (at = str_find(rest, name, 0)) != STR_NOT_FOUND;) {
    rest = str_skip(rest, at + name.len);
    str_consume(&rest, "}");
    str_consume(&rest, "\"");
    Str path = str_consume(&rest, "/") ? path_at(rest) : STR("");
    rest = str_skip(rest, path.len);
    if (path.len && !is_read_elsewhere(path) && may_be_script(path))
      map_add(lint->arena, &lint->named_scripts, path_join(lint->arena, str_from(plugin), path));
  }
}
