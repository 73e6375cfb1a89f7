#include "lint/model/command.h"

#include "lint/model/disk.h"

Command *command_copy(Arena *arena, const Command *command) {
  Command *copy = ARENA_CLONE(arena, *command);
  copy->folder = command->folder ? ARENA_CLONE(arena, *command->folder) : NULL;
  copy->input = command->input ? ARENA_CLONE(arena, *command->input) : NULL;
  return copy;
}

bool command_variable(const Command *command, Str name, Span use, Word *value) {
  for (size_t i = command->environment.count; i > 0; i--) {
    const Assignment *assignment = &command->environment.items[i - 1];
    if (word_is_known(assignment->name) && str_equals(assignment->name.prefix, name)) {
      *value = assignment->value;
      return true;
    }
  }
  if (command->exports && command->exports->variable)
    return command->exports->variable(command->exports, name, use, value);
  const Setting *setting = command->setting;
  return setting->variable && setting->variable(setting, name, use, value);
}

bool command_read_file(const Command *command, Word path, Word *contents) {
  if (command->exports && command->exports->read_file)
    return command->exports->read_file(command->exports, path, contents);
  const Setting *setting = command->setting;
  return setting->read_file && setting->read_file(setting, path, contents);
}

void command_enter_folder(Arena *arena, Command *command, Word folder) {
  if (command->folder && folder.prefix.len && folder.prefix.data[0] != '/') {
    WordBuilder builder = {.arena = arena};
    word_add_word(&builder, *command->folder);
    word_add_literal(&builder, STR("/"), folder.span);
    word_add_word(&builder, folder);
    folder = word_finish(&builder, folder.span);
  }
  command->folder = ARENA_CLONE(arena, folder);
}

static bool steps_are_alike(const WorkflowStep *a, const WorkflowStep *b) {
  return a && b ? a->triggers == b->triggers && a->is_open == b->is_open &&
                      (!a->triggers || a->is_conditional == b->is_conditional)
                : a == b;
}

const Layer *setting_described(const Setting *setting) {
  return setting->description ? setting->description->find(setting->description) : NULL;
}

bool setting_judges_alike(const Setting *a, const Setting *b) {
  return a->policy == b->policy && a->tripwire == b->tripwire &&
         a->is_instruction == b->is_instruction && a->is_example == b->is_example &&
         (a->description == b->description || setting_described(a) == setting_described(b)) &&
         steps_are_alike(a->step, b->step) && a->hostile_checkout == b->hostile_checkout &&
         a->strict_names == b->strict_names && a->runs_own_scripts == b->runs_own_scripts &&
         !a->running && !b->running && str_is(str_from(a->script_folder), b->script_folder);
}
