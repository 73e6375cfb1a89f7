#include "lint/formats/github/dockerfile.h"

#include "base/path.h"
#include "lint/syntax/json/jsonc.h"

static Str dockerfile_path(Arena *arena, const YamlNode *image) {
  return path_join(arena, path_dirname(str_from(image->span.source->path)), yaml_string(image));
}

// `COPY` seldom renames a file, so the end of its path tells which it is.
Word dockerfile_original(Reader *reader, const YamlNode *image, Word path) {
  enum { MOST_NAMES_TRIED = 8 };
  Arena *arena = reader->arena;
  Str folder = path_dirname(dockerfile_path(arena, image));
  bool is_file = word_is_known(path) && str_contains_any(path.prefix, "./") &&
                 !str_contains(yaml_string(image), "://");
  Str end = is_file ? path.prefix : STR("");
  for (size_t tried = 0; end.len && tried < MOST_NAMES_TRIED; tried++) {
    str_consume(&end, "/");
    const Source *source = lint_open(reader->lint, path_join(arena, folder, end), image->span);
    if (source)
      return word_from_hole(arena, hole_for_path(arena, source->path, source->path), path.span);
    end = str_skip(end, str_find_char(end, '/'));
  }
  return path;
}

Words dockerfile_entry_point(Reader *reader, const YamlNode *image) {
  Arena *arena = reader->arena;
  const Source *file = str_contains(yaml_string(image), "://")
                           ? NULL
                           : lint_open(reader->lint, dockerfile_path(arena, image), image->span);
  Str list = {0};
  for (Str rest = file ? file->text : STR(""), line, name; str_next(&rest, '\n', &line);) {
    line = str_trim(line);
    if (!str_next(&line, ' ', &name))
      continue;
    // Each stage starts afresh.
    list = str_equals_nocase(name, STR("ENTRYPOINT")) ? line
           : str_equals_nocase(name, STR("FROM"))     ? STR("")
                                                      : list;
  }
  const YamlNode *items =
      file && list.len ? jsonc_parse(reader->lint, source_new(arena, file->path, list)).root : NULL;
  Words words = {0};
  for (size_t i = 0; items && i < items->items.count; i++)
    VEC_PUSH(
        arena, words,
        dockerfile_original(reader, image,
                            word_literal(arena, yaml_string(items->items.items[i]), image->span)));
  return words;
}
