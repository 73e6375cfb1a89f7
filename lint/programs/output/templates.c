#include "lint/programs/output/templates.h"

#include "lint/model/disk.h"
#include "lint/model/value.h"

// The next `$NAME` or `${NAME}` in `*text`. Empty at its end.
static Str next_variable(Str *text) {
  size_t length = 0;
  for (Str before; !length && str_next(text, '$', &before);) {
    str_consume(text, "{");
    while (char_is_name(str_at(*text, length)))
      length++;
  }
  return str_slice(*text, 0, length);
}

// An operand lists the only variables that are filled in.
static bool is_filled(const Walk *envsubst, Str name) {
  if (!envsubst->operands.count || !word_is_known(envsubst->operands.items[0]))
    return true;
  Str list = envsubst->operands.items[0].prefix;
  for (Str listed = next_variable(&list); listed.len; listed = next_variable(&list))
    if (str_equals(listed, name))
      return true;
  return false;
}

static const Source *open_template(Lint *lint, const Command *command, const Hole *hole) {
  return hole && hole->origin.kind == ORIGIN_FILE
             ? disk_open(lint, command, str_from(hole->origin.name))
             : NULL;
}

Word template_filled(Lint *lint, const Walk *envsubst, Word output) {
  Arena *arena = lint->arena;
  const Command *command = envsubst->command;
  const Hole *filled = NULL;
  for (size_t i = 0; command->input && i < command->input->count; i++) {
    const Source *source = open_template(lint, command, command->input->pieces[i].hole);
    Str text = source ? source->text : STR("");
    for (Str name = next_variable(&text); name.len; name = next_variable(&text)) {
      Word value = {0};
      if (is_filled(envsubst, name) && command_variable(command, name, command->span, &value) &&
          word_trust(value) > TRUST_UNKNOWN)
        filled = hole_join(arena, filled,
                           hole_step(arena, value_summary(arena, value), command->span,
                                     "filled into", str_from(source->path)));
    }
  }
  return filled ? word_from_hole(arena, hole_join(arena, filled, value_summary(arena, output)),
                                 command->span)
                : output;
}
