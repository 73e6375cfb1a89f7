#include "lint/programs/launches/invocation.h"

#include "lint/model/disk.h"
#include "lint/model/list.h"

Str invocation_program(const Walk *walk) {
  return str_slice(walk->program, 0, str_find_char(walk->program, '@'));
}

static Words subcommands_and_operands(Arena *arena, const Walk *walk) {
  Words verbs = {0};
  Str rest = walk->subcommand;
  for (Str name; str_next(&rest, ' ', &name);)
    VEC_PUSH(arena, verbs, word_literal(arena, name, walk->command->span));
  VEC_EACH (const Word, operand, walk->operands)
    VEC_PUSH(arena, verbs, *operand);
  return verbs;
}

static bool take_verb(Words *words, Str verb) {
  for (Str name; str_next(&verb, '.', &name); words->items++, words->count--)
    if (!words->count || !word_is_known(words->items[0]) ||
        !str_equals(words->items[0].prefix, name))
      return false;
  return true;
}

// Without a grammar, each operand that comes right after an option may be that option's value.
static size_t count_leading_values(const Walk *walk) {
  size_t count = 0;
  for (size_t i = 1; !walk->grammar && i < walk->command->words.count; i++) {
    if (walk->arguments[i].role != ROLE_OPERAND)
      continue;
    if (walk->arguments[i - 1].role != ROLE_OPTION ||
        str_contains(walk->command->words.items[i - 1].prefix, "="))
      break;
    count++;
  }
  return count;
}

bool invocation_has_verb(Arena *arena, const Walk *walk, const char *verbs, Words *rest) {
  Words words = subcommands_and_operands(arena, walk);
  for (size_t skip = 0, most = count_leading_values(walk); skip <= most; skip++)
    for (Str choices = str_from(verbs), verb; str_next(&choices, ' ', &verb);) {
      *rest = list_skip(words, skip);
      if (take_verb(rest, verb))
        return true;
    }
  *rest = words;
  return false;
}

const OptionUse *invocation_option(Arena *arena, const Walk *walk, const char *spellings) {
  Str rest = str_from(spellings);
  for (Str spelling; str_next(&rest, ' ', &spelling);) {
    const OptionUse *use = walk_option(walk, str_terminated(arena, spelling));
    if (use)
      return use;
  }
  return NULL;
}

const Word *invocation_value(Arena *arena, const Walk *walk, const char *spellings) {
  Str rest = str_from(spellings);
  const Word *value = NULL;
  for (Str spelling; !value && str_next(&rest, ' ', &spelling);)
    value = walk_option_value(walk, str_terminated(arena, spelling));
  return value;
}

const Word *invocation_named_folder(const Walk *walk) {
  for (size_t i = walk->values.count; i > 0; i--)
    if (walk->values.items[i - 1].spec->kind == KIND_FOLDER)
      return &walk->values.items[i - 1].value;
  return NULL;
}

Str invocation_folder(Arena *arena, const Walk *walk) {
  return disk_path_for(arena, walk->command, invocation_named_folder(walk));
}

bool invocation_runs_elsewhere(const Walk *walk) {
  for (const Walk *outer = walk->command->wrapper; outer; outer = outer->command->wrapper)
    if (walk_has_tag(outer, "elsewhere"))
      return true;
  return false;
}

Span invocation_span(const Walk *walk) {
  const Command *command = walk->command;
  return !command->words.count || (command->setting->step && command->setting->step->action)
             ? command->span
             : span_through(command->words.items[0].span, VEC_LAST(command->words).span);
}
