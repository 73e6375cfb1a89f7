#include "lint/programs/launches/awk.h"

#include "base/map.h"
#include "lint/model/disk.h"
#include "lint/model/value.h"

static const Hole *fields(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  const Hole *hole =
      command->input && walk->operands.count == 1 ? value_summary(arena, *command->input) : NULL;
  for (size_t i = 1; i < walk->operands.count; i++) {
    Word contents = {0};
    if (command_read_file(command, walk->operands.items[i], &contents) ||
        disk_read(arena, command, walk->operands.items[i], &contents))
      hole = hole_join(arena, hole, value_summary(arena, contents));
  }
  return hole_part(arena, hole);
}

// `code` is one statement, without its strings.
static const Hole *used_by(Arena *arena, const Walk *walk, Str code) {
  const Hole *hole = str_contains(code, "$") ? fields(arena, walk) : NULL;
  VEC_EACH (const OptionUse, use, walk->options) {
    Assignment variable = {0};
    if (str_is(use->name, "-v") && use->values.count &&
        word_cut(arena, use->values.items[0], STR("="), &variable.name, &variable.value) &&
        variable.name.prefix.len && str_has_word(code, variable.name.prefix))
      hole = hole_join(arena, hole, value_summary(arena, variable.value));
  }
  return hole;
}

static Str without_strings(Arena *arena, Str program) {
  Buffer code = {.arena = arena};
  bool in_string = false;
  for (size_t i = 0; i < program.len; i++) {
    in_string ^= program.data[i] == '"';
    if (!in_string)
      buffer_add_char(&code, (char)(char_in(program.data[i], "{}\n") ? ';' : program.data[i]));
    i += program.data[i] == '\\';
  }
  return buffer_str(&code);
}

static void add_names(Arena *arena, Map *names, Str code) {
  for (size_t at = 0; at < code.len; at += str_name_at(code, at).len + 1)
    map_add(arena, names, str_name_at(code, at));
}

// Adds to `code` what `statements` assign to its variables, and to theirs.
static void add_assigned(Buffer *code, Strs statements) {
  Map names = {0};
  add_names(code->arena, &names, str_copy(code->arena, buffer_str(code)));
  for (size_t i = statements.count; i--;) {
    Str statement = statements.items[i];
    size_t sign = str_find_last_char(statement, '=');
    Str before = str_trim(str_slice(statement, 0, sign));
    size_t start = before.len;
    while (start && char_is_name(before.data[start - 1]))
      start--;
    if (sign == STR_NOT_FOUND || start == before.len || !map_get(&names, str_skip(before, start)))
      continue;
    add_names(code->arena, &names, str_skip(statement, sign));
    buffer_add(code, str_skip(statement, sign));
  }
}

const Hole *awk_shell_input(Arena *arena, const Walk *walk) {
  if (!str_is(walk->program, "awk") || !walk->operands.count ||
      walk_tagged_option(walk, "confines-code"))
    return NULL;
  Buffer commands = {.arena = arena};
  Strs statements = {0};
  Str rest = without_strings(arena, word_outline(arena, walk->operands.items[0]));
  for (Str statement; str_next(&rest, ';', &statement);) {
    VEC_PUSH(arena, statements, statement);
    size_t pipe = str_find_char(statement, '|');
    if (str_starts_with(str_trim(str_skip(statement, pipe + (pipe != STR_NOT_FOUND))), "getline"))
      buffer_add(&commands, str_slice(statement, 0, pipe));
    buffer_add(&commands, str_skip(statement, str_find(statement, STR("system("), 0)));
    buffer_add_char(&commands, ';');
  }
  add_assigned(&commands, statements);
  const Hole *hole = used_by(arena, walk, buffer_str(&commands));
  return hole && hole->trust > TRUST_UNKNOWN ? hole : NULL;
}
