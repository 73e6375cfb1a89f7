// Answers compare.py with the option walker's own reading.
//
// usage: ask_catalog commands   prints each program and subcommand
//        ask_catalog options    for each `COMMAND... OPTION` on standard input, prints `value` if
//        the
//                               option takes the next word, `flag` if not, or `unlisted`
#include "base/file.h"
#include "lint/programs/walk/walk.h"

#include <stdio.h>
#include <unistd.h>

static void print_commands(const Grammar *grammar) {
  printf("%s%s%s\n", grammar_program(grammar)->name, grammar->parent ? " " : "", grammar->path);
  for (size_t i = 0; i < grammar->subcommand_count; i++)
    print_commands(grammar_subcommand_at(grammar, i));
}

static const char *reading(Arena *arena, Str line) {
  Command command = {.setting = &(Setting){0}};
  for (Str word; str_next(&line, ' ', &word);)
    VEC_PUSH(arena, command.words, word_literal(arena, word, (Span){0}));
  size_t next = command.words.count;
  VEC_PUSH(arena, command.words, word_literal(arena, STR("x"), (Span){0}));
  const Walk *walk = walk_command(arena, &command);
  const OptionSpec *spec = walk->options.count ? VEC_LAST(walk->options).spec : NULL;
  if (walk->arguments[next].role == ROLE_OPTION_VALUE ||
      (spec && spec->value_count && spec->values[0].kind == KIND_COMMAND_UNTIL))
    return "value";
  return spec ? "flag" : "unlisted";
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "commands") == 0) {
    for (size_t i = 0; i < catalog_program_name_count; i++)
      if (strcmp(catalog_program_name(i).name, catalog_program_name(i).program->name) == 0)
        print_commands(catalog_program_name(i).program);
    return 0;
  }
  Arena *arena = arena_new();
  Str lines = {0};
  bool is_asked = argc == 2 && strcmp(argv[1], "options") == 0 &&
                  !file_read_descriptor(arena, STDIN_FILENO, SIZE_MAX, &lines);
  for (Str line; str_next(&lines, '\n', &line);)
    puts(reading(arena, line));
  arena_delete(arena);
  if (!is_asked)
    fputs("usage: ask_catalog commands|options\n", stderr);
  return is_asked ? 0 : 2;
}
