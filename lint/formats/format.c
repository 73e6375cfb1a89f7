#include "lint/formats/format.h"

#include "base/glob.h"
#include "lint/syntax/syntax_cache.h"

static bool is_yaml(Str path, Str text) {
  (void)text;
  return path_has_extension(path, "yml yaml");
}

static bool is_never_picked(Str name, Place place) {
  (void)name;
  (void)place;
  return false;
}

const Format format_yaml = {.id = "yaml", .matches = is_yaml, .is_picked = is_never_picked};

const Format *format_of_file(Str path, Str text) {
  const Format *const *each = formats;
  while (*each && !(*each)->matches(path, text))
    each++;
  return *each;
}

bool format_is_read(const Format *format) {
  return format && (format->read || format->read_document || format == &format_yaml);
}

bool format_may_be_script(const Format *format) {
  return format && (format == &format_script || !format_is_read(format));
}

// Every file of a walk comes here for every pattern, and nearly all differ in their last byte.
bool path_ends_in(Str path, const char *glob) {
  Str pattern = str_from(glob);
  for (size_t i = 1; i <= pattern.len && pattern.data[pattern.len - i] != '*'; i++)
    if (pattern.data[pattern.len - i] != str_at(path, path.len - i))
      return false;
  bool any_depth = str_contains(pattern, "**");
  size_t depth = 0;
  for (size_t i = 0; i < pattern.len; i++)
    depth += glob[i] == '/';
  for (size_t start = path.len, names = 0; start-- && (any_depth || names <= depth);)
    if ((!start || path.data[start - 1] == '/') && (names++ == depth || any_depth) &&
        glob_match_path(pattern, str_skip(path, start)))
      return true;
  return false;
}

Yaml lint_yaml(Lint *lint, const Source *source) {
  // An action or a reusable workflow is read on its own and again for each file that calls it.
  const Format *format = format_of_file(str_from(source->path), source->text);
  bool may_be_called = (format && format->is_called) || str_contains(source->text, "workflow_call");
  const Yaml *shared = may_be_called ? syntax_cache_yaml(lint, source) : NULL;
  Yaml yaml = shared ? *shared : yaml_parse_source(lint->arena, source);
  if (yaml.error)
    lint_syntax(lint, SEVERITY_ERROR, yaml.error_span, yaml.error,
                yaml.past_limit ? "nothing in this file was checked; split it or simplify it"
                                : "nothing in this file was checked; correct it and check again");
  return yaml;
}

static const Format *format_of_document(const YamlNode *root) {
  const Format *const *each = formats;
  while (*each && !((*each)->matches_document && (*each)->matches_document(root)))
    each++;
  return *each;
}

static bool read_document(Lint *lint, const YamlNode *root, const Format *format) {
  if (format == &format_yaml)
    format = format_of_document(root);
  if (!format)
    return false;
  if (root->kind != YAML_MAPPING)
    lint_syntax(lint, SEVERITY_ERROR, root->span, "the top level of this file must be a mapping",
                "nothing in this file was checked; write it as `key: value` lines");
  else
    format->read_document(lint, root);
  return true;
}

static bool read_yaml(Lint *lint, const Source *source, const Format *format) {
  Yaml yaml = lint_yaml(lint, source);
  bool understood = format != &format_yaml || yaml.error;
  for (size_t i = 0; i < yaml.documents.count; i++)
    understood = read_document(lint, yaml.documents.items[i], format) || understood;
  return understood;
}

typedef struct {
  Lint *lint;
  const Source *source;
  const Format *format;
  bool understood;
} FileReading;

static void read_and_finish(void *data) {
  FileReading *reading = data;
  if (reading->format->read)
    reading->format->read(reading->lint, reading->source);
  else
    reading->understood = read_yaml(reading->lint, reading->source, reading->format);
  lint_finish(reading->lint);
}

// To a shell, make and front matter the file is one line. The others take such line ends.
static bool has_unusable_line_ends(const Source *source, const Format *format) {
  Str text = str_trim(source->text);
  if (!format->read || str_contains(text, "\n") || !str_contains(text, "\r"))
    return false;
  const Language *language = language_of_file(str_from(source->path), text);
  return !language || language->is_shell || language->whole_files;
}

bool lint_source(Lint *lint, const Source *source, const Format *format) {
  if (!format_is_read(format))
    return false;
  Span start = {source, 0, 0};
  FileReading reading = {lint, source, format, true};
  if (lint_leave_if_generated(lint, source, false))
    return true;
  if (source->text.len > LIMIT_FILE_BYTES)
    lint_exhaust(lint, start, "%d MiB for a file", LIMIT_FILE_BYTES >> 20);
  else if (lint_refuse_utf16(lint, source))
    return reading.understood;
  else if (has_unusable_line_ends(source, format))
    lint_syntax(lint, SEVERITY_ERROR, start, "the file's lines end in a carriage return alone",
                "nothing in this file was checked; save it with LF line ends");
  else
    lint_within_memory(lint, start, read_and_finish, &reading);
  return reading.understood;
}
