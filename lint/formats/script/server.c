#include "lint/formats/script/server.h"

#include "base/path.h"
#include "catalog/tables/server_imports.h"
#include "lint/formats/script/script.h"

static bool mentions_server(Str name) {
  for (size_t i = 0; i < name.len; i++)
    if (str_equals_nocase(str_slice(name, i, i + strlen("mcp")), STR("mcp")) ||
        str_equals_nocase(str_slice(name, i, i + strlen("server")), STR("server")))
      return true;
  return false;
}

bool server_may_be_at(Str folder, Str name) {
  if (!(path_has_extension(name, language_python.extensions) ||
        path_has_extension(name, language_javascript.extensions)) ||
      str_starts_with(name, "test_") || str_contains(name, "_test.") ||
      str_contains(name, ".test.") || str_contains(name, ".spec."))
    return false;
  bool is_likely = str_in(folder, "/src") || !folder.len || mentions_server(name);
  for (Str each; str_next(&folder, '/', &each);) {
    if (str_in(each, "test tests __tests__ node_modules site-packages"))
      return false;
    is_likely = is_likely || mentions_server(each);
  }
  return is_likely;
}

static bool imports_server(Str path, Str text) {
  (void)path;
  for (size_t i = 0; i < CATALOG_SERVER_IMPORTS_COUNT; i++)
    if (str_contains(text, catalog_server_imports[i].text))
      return true;
  return false;
}

static void read_server(Lint *lint, const Source *source) {
  script_read_file(lint, source, false);
}

const Format format_server = {.id = "script", .matches = imports_server, .read = read_server};
