#include "cli/manual/manual.h"

#include "base/file.h"
#include "cli/manual/sections.h"

#include <errno.h>
#include <stdio.h>

enum { TEMPLATE_LIMIT = 1 << 20 };

static void version(Buffer *out) {
  buffer_add_text(out, EXECVET_VERSION);
}

static const struct {
  const char *name;
  void (*add)(Buffer *out);
} sections[] = {
    {"version", version},
    {"man_commands", man_commands},
    {"man_rules", man_rules},
    {"man_profiles", man_profiles},
    {"bash_commands", bash_commands},
    {"bash_words", bash_words},
    {"bash_values", bash_values},
    {"zsh_commands", zsh_commands},
    {"zsh_arguments", zsh_arguments},
    {"fish_completions", fish_completions},
};

static bool add_section(Buffer *out, Str name) {
  for (size_t i = 0; i < COUNT_OF(sections); i++)
    if (str_is(name, sections[i].name)) {
      sections[i].add(out);
      return true;
    }
  return false;
}

// Returns what is wrong, or null.
static const char *fill(Buffer *out, Str rest) {
  const Str mark = STR("@@");
  for (size_t start; (start = str_find(rest, mark, 0)) != STR_NOT_FOUND;) {
    buffer_add(out, str_slice(rest, 0, start));
    size_t end = str_find(rest, mark, start + mark.len);
    Str name = str_slice(rest, start + mark.len, end);
    if (end == STR_NOT_FOUND || !add_section(out, name))
      return arena_format(out->arena, "unknown section `%s`", str_excerpt(out->arena, name));
    rest = str_skip(rest, end + mark.len);
    if (str_ends_with(buffer_str(out), "\n"))
      str_consume(&rest, "\n");
  }
  buffer_add(out, rest);
  return NULL;
}

static const char *save(const char *path, Str text) {
  FILE *file = fopen(path, "w");
  if (!file)
    return file_error_text(errno);
  bool written = fwrite(text.data, 1, text.len, file) == text.len;
  return fclose(file) || !written ? file_error_text(errno) : NULL;
}

static const char *generate(Arena *arena, const char *template_path, const char *output_path) {
  Str text;
  int error = file_read(arena, template_path, TEMPLATE_LIMIT, &text);
  if (error)
    return file_error_text(error);
  Buffer out = {.arena = arena};
  const char *problem = fill(&out, text);
  return problem ? problem : save(output_path, buffer_str(&out));
}

int manual_make(const char *template_path, const char *output_path) {
  Arena *arena = arena_new();
  const char *problem = generate(arena, template_path, output_path);
  if (problem)
    fprintf(stderr, "cannot make %s from %s: %s\n", output_path, template_path, problem);
  arena_delete(arena);
  return problem ? 1 : 0;
}
