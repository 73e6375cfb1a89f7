// What a makefile and its recipes take from the command that runs it. Each read is noted, for the
// summary of this reading.
#include "lint/interp/script_summaries.h"
#include "lint/languages/make/expand.h"

bool make_inherits(Make *make, Str name, Span use, Word *value) {
  if (!make->call.command)
    return command_variable(&make->surroundings, name, use, value);
  struct ScriptAccess read = {OUTSIDE_VARIABLE, make->lint_depth, .name = {.prefix = name},
                              .span = use};
  bool found = script_access(make->lint, &make->call, &read);
  *value = found ? read.value : *value;
  return found;
}

static bool recipe_variable(const Exports *exports, Str name, Span use, Word *value) {
  return make_exports(exports->data, name, use, value) ||
         make_inherits(exports->data, name, use, value);
}

static bool caller_file(const Exports *exports, Word path, Word *contents) {
  const Make *make = exports->data;
  struct ScriptAccess read = {OUTSIDE_FILE, make->lint_depth, .name = path};
  bool found = script_access(make->lint, &make->call, &read);
  *contents = found ? read.value : *contents;
  return found;
}

void make_enter_call(Make *make, const Code *code) {
  make->call = *code;
  make->lint_depth = make->lint->depth;
  make->exports = (Exports){.variable = recipe_variable, .read_file = caller_file, .data = make};
  make->surroundings.exports = &make->exports;
  make->surroundings.span = code->command->span;
  make->surroundings.folder = code->command->folder;
  VEC_EACH (const Word, operand, code->arguments)
    make_override(make, *operand);
}
