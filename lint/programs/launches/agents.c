#include "lint/programs/launches/agents.h"

#include "catalog/tables/agent_counts.h"
#include "lint/model/data.h"
#include "lint/programs/launches/invocation.h"

static bool is_unattended(const AgentsRow *agent, const Walk *walk) {
  const Command *command = walk->command;
  if (agent->unattended == AGENTS_UNATTENDED_NO || walk->subcommand.len)
    return false;
  return (command->input && !command->inherits_input) ||
         (walk->operands.count &&
          (agent->unattended == AGENTS_UNATTENDED_PROMPT || command->setting->step));
}

const AgentsRow *agent_launched(Arena *arena, const Walk *walk) {
  const AgentsRow *agent = catalog_agents_find(invocation_program(walk));
  if (!agent || invocation_option(arena, walk, "--help -h --version"))
    return NULL;
  Words rest = {0};
  bool is_headless = invocation_has_verb(arena, walk, agent->subcommands, &rest) ||
                     invocation_option(arena, walk, agent->options) || is_unattended(agent, walk);
  return is_headless ? agent : NULL;
}

static bool names_only_user_settings(const Word *sources) {
  if (!sources || !word_is_known(*sources))
    return false;
  Str rest = sources->prefix;
  for (Str source; str_next(&rest, ',', &source);)
    if (!str_is(str_trim(source), "user"))
      return false;
  return true;
}

// Launches are judged once the file is read, when a command's `exports` can no longer be asked.
static bool variable_is_on(Command command, Str name, const Map *exported) {
  command.exports = NULL;
  const Word *earlier = map_get(exported, name);
  Word value = earlier ? *earlier : (Word){0};
  if (!command_variable(&command, name, command.span, &value) && !earlier)
    return false;
  return word_is(value, "1") ||
         (word_is_known(value) && str_equals_nocase(value.prefix, STR("true")));
}

bool agent_switch_is_set(Arena *arena, const AgentsRow *agent, const Walk *walk,
                         const Map *exported) {
  switch (agent->isolation) {
  case AGENTS_ISOLATION_SOURCES:
    return names_only_user_settings(walk_option_value(walk, agent->name));
  case AGENTS_ISOLATION_VARIABLE:
    return variable_is_on(*walk->command, str_from(agent->name), exported);
  default:
    return !invocation_option(arena, walk, agent->name) &&
           !(*agent->trusts && variable_is_on(*walk->command, str_from(agent->trusts), exported));
  }
}

const char *agent_switch_advice(Arena *arena, const AgentsRow *agent, const Walk *walk) {
  switch (agent->isolation) {
  case AGENTS_ISOLATION_SOURCES:
    return arena_format(arena, "with `%s user`", agent->name);
  case AGENTS_ISOLATION_VARIABLE:
    return arena_format(arena, "with `%s=1`", agent->name);
  default:
    if (invocation_option(arena, walk, agent->name))
      return arena_format(arena, "without `%s`", agent->name);
    return *agent->trusts ? arena_format(arena, "without `%s`", agent->trusts) : NULL;
  }
}

const Word *agent_folder(Arena *arena, const AgentsRow *agent, const Walk *walk) {
  const Word *named = invocation_value(arena, walk, agent->folder_options);
  return named ? named : walk->command->folder;
}

Word agent_answer(Arena *arena, Str source, Span span) {
  Origin origin = {ORIGIN_OUTPUT, str_excerpt(arena, source), "a model's answer"};
  return word_from_hole(
      arena, hole_from(arena, TRUST_OUTSIDER, MAY_ANYTHING, origin, span, "gives a model's answer"),
      span);
}

Word agent_messages(Arena *arena, Str name, Span span) {
  Data *message = data_record(
      arena, data_named(arena, name, span, TRUST_OUTSIDER, 0, "is in a model's answer"));
  for (size_t i = 0; i < CATALOG_AGENT_COUNTS_COUNT; i++)
    data_put(arena, message, str_from(catalog_agent_counts[i].member), data_trusted(), span);
  return data_to_json(arena, data_list(arena, message, span), span);
}
