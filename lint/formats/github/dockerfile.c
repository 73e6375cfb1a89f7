#include "lint/formats/github/dockerfile.h"

#include "base/path.h"
#include "lint/interp/script_paths.h"
#include "lint/syntax/json/jsonc.h"

static Str dockerfile_path(Arena *arena, const YamlNode *image) {
  return path_join(arena, path_dirname(str_from(image->span.source->path)), yaml_string(image));
}

// `COPY` seldom renames a file, so the end of its path tells which it is.
Word dockerfile_original(Reader *reader, const YamlNode *image, Word path) {
  Arena *arena = reader->arena;
  Str folder = path_dirname(dockerfile_path(arena, image));
  bool is_file = word_is_known(path) && str_contains_any(path.prefix, "./") &&
                 !str_contains(yaml_string(image), "://");
  const Source *source = is_file ? script_find_by_end(reader->lint, (Strs){&folder, 1, 0},
                                                      path.prefix, true, image->span)
                                 : NULL;
  return source ? word_from_hole(arena, hole_for_path(arena, source->path, source->path), path.span)
                : path;
}

// With its continuation lines.
static Str next_instruction(Arena *arena, Str *rest) {
  Buffer whole = {.arena = arena};
  for (Str line; str_next(rest, '\n', &line);) {
    line = str_trim(line);
    bool goes_on = str_ends_with(line, "\\");
    if (str_at(line, 0) == '#')
      continue;
    buffer_add(&whole, str_slice(line, 0, line.len - goes_on));
    if (!goes_on)
      break;
  }
  return buffer_str(&whole);
}

// Text that is no list is given to a shell.
static Words shell_form(Reader *reader, const YamlNode *image, Str text) {
  Arena *arena = reader->arena;
  WordBuilder script = {.arena = arena};
  for (Str word; str_next(&text, ' ', &word);) {
    word_add_word(&script,
                  dockerfile_original(reader, image, word_literal(arena, word, image->span)));
    word_add_literal(&script, STR(" "), image->span);
  }
  Words words = {0};
  VEC_PUSH(arena, words, word_literal(arena, STR("sh"), image->span));
  VEC_PUSH(arena, words, word_literal(arena, STR("-c"), image->span));
  VEC_PUSH(arena, words, word_finish(&script, image->span));
  return words;
}

Words dockerfile_command(Reader *reader, const YamlNode *image, const char *instruction) {
  Arena *arena = reader->arena;
  const Source *file = str_contains(yaml_string(image), "://")
                           ? NULL
                           : lint_open(reader->lint, dockerfile_path(arena, image), image->span);
  Str list = {0};
  for (Str rest = file ? file->text : STR(""); rest.len;) {
    Str line = next_instruction(arena, &rest);
    Str name = str_name_at(line, 0);
    // Each stage starts afresh.
    list = str_equals_nocase(name, str_from(instruction)) ? str_trim(str_skip(line, name.len))
           : str_equals_nocase(name, STR("FROM"))         ? STR("")
                                                          : list;
  }
  if (list.len && list.data[0] != '[')
    return shell_form(reader, image, list);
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
