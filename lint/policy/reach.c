#include "lint/policy/reach.h"

#include "catalog/tables/cmdlets.h"
#include "catalog/tables/raw_network.h"
#include "lint/model/limits.h"
#include "lint/policy/allowed_tools.h"
#include "lint/policy/grant_commands.h"
#include "lint/programs/launches/builds.h"
#include "lint/programs/launches/invocation.h"

static bool is_free(Word word) {
  return word.open && !word.prefix.len;
}

static bool kind_runs_code(ValueKind kind) {
  return kind == KIND_CODE || kind == KIND_RUNS || kind == KIND_SHELL || kind == KIND_SETTING ||
         kind == KIND_TARGET || kind == KIND_COMMAND_TEXT || kind == KIND_COMMAND_UNTIL ||
         (kind_takes_the_rest(kind) && kind != KIND_ARGUMENTS);
}

static bool values_run_code(const ValueSpec *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (kind_runs_code(values[i].kind))
      return true;
  return false;
}

static const char *command_name(Arena *arena, Str program, const char *subcommand) {
  return arena_format(arena, "%s%s%s", str_excerpt(arena, program), *subcommand ? " " : "",
                      subcommand);
}

static const char *command_in_operands(Arena *arena, Str program, const Grammar *grammar) {
  for (size_t i = 0; !grammar_has_tag(grammar, "checker") && i < grammar->operands_count; i++) {
    const OperandSpec *operands = &grammar->operands[i];
    if (operands->count && kind_takes_the_rest(operands->values[operands->count - 1].kind) &&
        values_run_code(operands->values, operands->count))
      return arena_format(arena, "`%s` runs what it is given",
                          command_name(arena, program, grammar->path));
  }
  return NULL;
}

// A way to run code that the grammar or one of its subcommands has, or null. A reader knows
// `npm exec` better than any option, so such a subcommand comes first.
static const char *way_to_run_code(Arena *arena, Str program, const Grammar *grammar) {
  // A checker only runs a plugin that is on the disk already, which is a note.
  if (grammar_has_tag(grammar, "checker"))
    return NULL;
  const char *way = NULL;
  for (size_t i = 0; !way && i < grammar->subcommand_count; i++)
    way = command_in_operands(arena, program, grammar_subcommand_at(grammar, i));
  for (size_t i = 0; !way && i < grammar->danger_count; i++) {
    const OptionSpec *option = grammar->dangers[i];
    if (values_run_code(option->values, option->value_count) &&
        !allowed_tools_needs_exact_grant(program, str_from(option->name)))
      way = arena_format(arena, "`%s %s` %s", command_name(arena, program, grammar->path),
                         option->name, option->why);
  }
  way = way ? way : command_in_operands(arena, program, grammar);
  for (size_t i = 0; !way && i < grammar->subcommand_count; i++)
    way = way_to_run_code(arena, program, grammar_subcommand_at(grammar, i));
  return way;
}

// Nothing but options comes before the first free word.
static bool grants_whole_program(const Walk *walk) {
  for (size_t i = 1; i < walk->command->words.count; i++) {
    Word word = walk->command->words.items[i];
    if (is_free(word))
      return i == 1 || (walk->grammar && walk->grammar->subcommand_count);
    if (walk->arguments[i].role != ROLE_OPTION && walk->arguments[i].role != ROLE_OPTION_VALUE)
      return false;
  }
  return false;
}

static bool has_free_script(const Walk *walk) {
  VEC_EACH (const Script, script, walk->scripts)
    if (script->place == SCRIPT_INLINE ? script->word.open : is_free(script->word))
      return true;
  VEC_EACH (const ValueUse, use, walk->values)
    if ((use->spec->kind == KIND_RUNS && is_free(use->value)) ||
        (use->spec->kind == KIND_CODE && use->value.open && walk_has_tag(walk, "interpreter")))
      return true;
  return false;
}

static const char *free_code(Arena *arena, const Walk *walk) {
  const char *name = command_name(arena, walk->program, str_terminated(arena, walk->subcommand));
  bool is_whole = grants_whole_program(walk);
  // In `git * status` the free words come before the subcommand, so its grammar does not bind them.
  const Grammar *grammar = is_whole ? walk->arguments[1].grammar : NULL;
  const char *way = grammar ? way_to_run_code(arena, walk->program, grammar) : NULL;
  if (has_free_script(walk) ||
      (is_whole && (walk_has_tag(walk, "shell") || walk_has_tag(walk, "interpreter"))))
    return arena_format(arena, "`%s` runs any code that it is given", name);
  const BuildsRow *build = is_whole ? build_tool(walk->program) : NULL;
  return !way && build ? arena_format(arena, "`%s` runs %s", name, build->runs) : way;
}

// A grant that names the host or the endpoint is a narrower one.
static bool leaves_target_free(Words operands) {
  if (!operands.count || !operands.items[0].open)
    return false;
  Str target = operands.items[0].prefix;
  size_t scheme = str_find(target, STR("://"), 0);
  return !target.len || str_in(target, "/ http https") ||
         (scheme != STR_NOT_FOUND && !str_contains(str_skip(target, scheme + 3), "."));
}

static const char *free_network(Arena *arena, const Walk *walk) {
  const RawNetworkRow *row = catalog_raw_network_find(walk->program);
  Words operands = {0};
  if (!row)
    return NULL;
  bool in_use = invocation_has_verb(arena, walk, row->verbs, &operands) || !*row->verbs;
  if (!grants_whole_program(walk) && !(in_use && leaves_target_free(operands)))
    return NULL;
  return arena_format(arena, "`%s` sends any request that it is given",
                      command_name(arena, walk->program, row->verbs));
}

static const char *free_option(Arena *arena, const Walk *walk) {
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->why && *use->why && is_free(use->value) && kind_runs_code(use->spec->kind))
      return arena_format(arena, "an argument %s", use->why);
  for (size_t i = 1; i < walk->command->words.count; i++) {
    const Argument *argument = &walk->arguments[i];
    if (!walk->command->words.items[i].open ||
        !(argument->reads_options || argument->reads_options_after))
      continue;
    for (const Grammar *grammar = argument->grammar; grammar; grammar = grammar_inherited(grammar))
      for (size_t j = 0; j < grammar->danger_count; j++) {
        const OptionSpec *option = grammar->dangers[j];
        if (!allowed_tools_needs_exact_grant(walk->program, str_from(option->name)))
          return arena_format(arena, "`%s` %s", option->name, option->why);
      }
  }
  return NULL;
}

// PowerShell's own commands have no entry in the catalog.
static Reach cmdlet_reach(Arena *arena, const Walk *walk) {
  const CmdletsRow *row = catalog_cmdlets_find(str_lower(arena, walk->program));
  Str function = row && grants_whole_program(walk) ? str_from(row->function) : STR("");
  const char *name = str_excerpt(arena, walk->program);
  if (str_in(function, "Invoke-Expression -invoke -start"))
    return (Reach){REACH_CODE, arena_format(arena, "`%s` runs what it is given", name)};
  if (str_is(function, "-download"))
    return (Reach){REACH_NETWORK,
                   arena_format(arena, "`%s` sends any request that it is given", name)};
  return (Reach){REACH_NARROW, NULL};
}

static Reach command_reach(Arena *arena, const Command *command, unsigned depth) {
  if (!command->words.count)
    return (Reach){REACH_NARROW, NULL};
  if (is_free(command->words.items[0]) || depth > LIMIT_CALL_DEPTH)
    return (Reach){REACH_CODE, command->wrapper
                                   ? arena_format(arena, "`%s` starts any program that it is given",
                                                  str_excerpt(arena, command->wrapper->program))
                                   : "it matches any program"};
  const Walk *walk = walk_command(arena, command);
  Reach inner = walk->nested.count ? command_reach(arena, walk->nested.items, depth + 1)
                                   : cmdlet_reach(arena, walk);
  if (inner.kind > REACH_OPTION)
    return inner;
  const char *how = free_network(arena, walk);
  if (how)
    return (Reach){REACH_NETWORK, how};
  how = free_code(arena, walk);
  if (how)
    return (Reach){REACH_CODE, how};
  how = free_option(arena, walk);
  return how ? (Reach){REACH_OPTION, how} : inner;
}

Reach grant_reach(Lint *lint, const Grant *grant) {
  Reach widest = {REACH_NARROW, NULL};
  GrantCommands commands =
      str_contains(grant->text, "*") ? grant_commands(lint, grant) : (GrantCommands){0};
  VEC_EACH (const Command, command, commands) {
    Reach reach = command_reach(lint->arena, command, 0);
    widest = reach.kind > widest.kind ? reach : widest;
  }
  return widest;
}
