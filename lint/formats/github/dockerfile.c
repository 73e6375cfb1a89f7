#include "lint/formats/github/dockerfile.h"

#include "base/path.h"
#include "lint/interp/script_paths.h"
#include "lint/syntax/json/jsonc.h"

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

// An instruction's arguments are a JSON list, or else words between spaces.
static Strs arguments_of(const Dockerfile *file, Str text) {
  Arena *arena = file->reader->arena;
  Strs arguments = {0};
  const YamlNode *list =
      str_at(text, 0) == '['
          ? jsonc_parse(file->reader->lint, source_new(arena, file->image->span.source->path, text))
                .root
          : NULL;
  for (size_t i = 0; list && i < list->items.count; i++)
    VEC_PUSH(arena, arguments, yaml_string(list->items.items[i]));
  for (Str word; !list && str_next(&text, ' ', &word);)
    if (word.len)
      VEC_PUSH(arena, arguments, word);
  return arguments;
}

static void note_copy(Dockerfile *file, Str text) {
  Arena *arena = file->reader->arena;
  while (str_starts_with(text, "--"))
    text = str_trim(str_skip(text, str_find_char(text, ' ')));
  Strs paths = arguments_of(file, text);
  for (size_t i = 0; i + 1 < paths.count; i++) {
    map_put(arena, &file->originals, path_basename(paths.items[i]), &paths.items[i]);
    if (paths.count == 2 && !str_ends_with(paths.items[1], "/"))
      map_put(arena, &file->originals, path_basename(paths.items[1]), &paths.items[i]);
  }
}

Dockerfile dockerfile_read(Reader *reader, const YamlNode *image) {
  Arena *arena = reader->arena;
  Dockerfile file = {.reader = reader, .image = image};
  if (str_contains(yaml_string(image), "://"))
    return file;
  Str path = path_join(arena, path_dirname(str_from(image->span.source->path)), yaml_string(image));
  const Source *source = lint_open(reader->lint, path, image->span);
  file.folder = path_dirname(path);
  for (Str rest = source ? source->text : STR(""); rest.len;) {
    Str line = next_instruction(arena, &rest);
    Str name = str_lower(arena, str_name_at(line, 0));
    Str text = str_trim(str_skip(line, name.len));
    if (str_is(name, "from"))
      file.entry_point = file.command = STR("");
    else if (str_is(name, "entrypoint"))
      file.entry_point = text;
    else if (str_is(name, "cmd"))
      file.command = text;
    else if (str_in(name, "copy add") && !str_contains(text, "--from="))
      note_copy(&file, text);
  }
  return file;
}

// `COPY` seldom renames a file, so the end of its path most often tells which it is.
Word dockerfile_original(const Dockerfile *file, Word path) {
  Lint *lint = file->reader->lint;
  Str folder = file->folder;
  if (!word_is_known(path) || !folder.len)
    return path;
  Span span = file->image->span;
  const Source *source =
      str_contains_any(path.prefix, "./")
          ? script_find_by_end(lint, (Strs){&folder, 1, 0}, path.prefix, true, span)
          : NULL;
  const Str *copied = source ? NULL : map_get(&file->originals, path_basename(path.prefix));
  source = copied ? lint_open(lint, path_join(lint->arena, folder, *copied), span) : source;
  return source ? word_from_hole(lint->arena,
                                 hole_for_path(lint->arena, source->path, source->path), path.span)
                : path;
}

Words dockerfile_words(const Dockerfile *file, Str instruction) {
  Arena *arena = file->reader->arena;
  Span span = file->image->span;
  Strs arguments = arguments_of(file, instruction);
  Words words = {0};
  VEC_EACH (const Str, argument, arguments)
    VEC_PUSH(arena, words, dockerfile_original(file, word_literal(arena, *argument, span)));
  if (!words.count || instruction.data[0] == '[')
    return words;
  // Text that is no list is given to a shell.
  WordBuilder script = {.arena = arena};
  VEC_EACH (const Word, word, words) {
    word_add_word(&script, *word);
    word_add_literal(&script, STR(" "), span);
  }
  words = (Words){0};
  VEC_PUSH(arena, words, word_literal(arena, STR("sh"), span));
  VEC_PUSH(arena, words, word_literal(arena, STR("-c"), span));
  VEC_PUSH(arena, words, word_finish(&script, span));
  return words;
}
