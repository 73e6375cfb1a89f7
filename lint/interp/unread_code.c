#include "lint/interp/unread_code.h"

#include "catalog/tables/unread_starters.h"
#include "lint/model/value.h"
#include "lint/programs/output/output.h"

// Patterns and messages hold such words too, but not before an argument.
static bool is_called(Str code, Str word) {
  for (size_t at = 0; (at = str_find(code, word, at)) != STR_NOT_FOUND; at += word.len) {
    size_t next = at + word.len + (str_at(code, at + word.len) == ' ');
    if (!char_is_name(str_at(code, at - 1)) &&
        char_in(str_at(code, next), str_in(word, "qx %x") ? "({[/" : "(\"'$@"))
      return true;
  }
  return false;
}

// Text between backquotes can only be given a value through a variable.
static bool fills_backquotes(Str code) {
  Str outside = {0};
  for (Str inside;
       str_next(&code, '`', &outside) && str_contains(code, "`") && str_next(&code, '`', &inside);)
    if (!str_contains(inside, ";") && (str_contains(inside, "$") || str_contains(inside, "#{")))
      return true;
  return false;
}

static bool has_starter(Str code, const char *words) {
  for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
    if (str_is(word, "`") ? fills_backquotes(code) : is_called(code, word))
      return true;
  return false;
}

// A value in the code itself is arg-injection/002's to report.
static const Hole *given_values(Arena *arena, const Walk *walk, Word code) {
  const Command *command = walk->command;
  const Hole *given =
      data_summary(arena, mentioned_variables(arena, command, code, NULL), command->span);
  for (size_t i = 1; i < command->words.count && !word_has_holes(code); i++)
    given = hole_join(arena, given, value_summary(arena, command->words.items[i]));
  return command->input && !command->inherits_input
             ? hole_join(arena, given, value_summary(arena, *command->input))
             : given;
}

static void report(Lint *lint, const Walk *walk, Word code) {
  const Hole *given = hole_threat(given_values(lint->arena, walk, code), MAY_SYNTAX);
  if (!given || given->trust <= TRUST_UNKNOWN)
    return;
  const char *message = arena_format(
      lint->arena,
      "this %s is not read, but it can start a process and is given an untrusted value",
      walk->grammar->parser);
  lint_report(
      lint, (Finding){.rule = "syntax/001",
                      .severity = given->trust == TRUST_OUTSIDER ? SEVERITY_WARNING : SEVERITY_NOTE,
                      .span = code.span,
                      .message = message,
                      .flow = given->flow,
                      .help = "start the process from the shell, where it can be checked"});
}

void unread_code_report(Lint *lint, const Walk *walk) {
  const UnreadStartersRow *row =
      walk->values.count ? catalog_unread_starters_find(walk->program) : NULL;
  if (!row || walk->command->setting->running)
    return;
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->spec->kind == KIND_CODE &&
        has_starter(word_outline(lint->arena, use->value), row->words)) {
      report(lint, walk, use->value);
      return;
    }
}
