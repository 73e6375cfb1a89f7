#include "lint/policy/agent_grants.h"

#include "base/path.h"
#include "catalog/tables/agent_grants.h"
#include "lint/policy/allowed_tools.h"
#include "lint/policy/grant_commands.h"
#include "lint/programs/launches/builds.h"
#include "lint/programs/launches/invocation.h"
#include "lint/syntax/json/jsonc.h"

typedef struct {
  Lint *lint;
  const Walk *walk;
  Policy approved;
  Policy approved_if_trusted;
  Policy denied;
  Policy only;
  bool has_only;
  const char *approves_all; // how; null if nothing does
  const char *fetch_grants;
  bool is_sandboxed;
  bool edits;
} Launch;

// A value that is filled in stands as a number, which is valid JSON in or out of a string.
static Str fixed_text(Arena *arena, Word word) {
  Buffer text = {.arena = arena};
  for (size_t i = 0; i < word.count; i++)
    buffer_add(&text, word.pieces[i].hole ? STR("0") : word.pieces[i].text);
  return buffer_str(&text);
}

static void add_entries(Arena *arena, Policy *policy, Word entries) {
  const Source *source = source_new(arena, "", fixed_text(arena, entries));
  allowed_tools_add(arena, policy,
                    text_from_span(arena, (Span){source, 0, (uint32_t)source->text.len}));
}

// The option may be repeated, and takes the words that follow it, too.
static void add_option_lists(const Launch *launch, const AgentGrantsRow *row, Policy *policy) {
  Arena *arena = launch->lint->arena;
  const Walk *walk = launch->walk;
  Words words = walk->command->words;
  VEC_EACH (const OptionUse, use, walk->options) {
    if (!str_in(use->name, row->options))
      continue;
    if (use->values.count)
      add_entries(arena, policy, use->values.items[0]);
    for (size_t i = use->word + 1;
         i < words.count &&
         (walk->arguments[i].role == ROLE_OPTION_VALUE || walk->arguments[i].role == ROLE_OPERAND);
         i++)
      if (walk->arguments[i].role == ROLE_OPERAND &&
          (!str_contains(words.items[i].prefix, " ") || str_ends_with(words.items[i].prefix, ")")))
        add_entries(arena, policy, words.items[i]);
  }
}

// The text is in no file as it stands, so it gets a lint of its own, whose findings are dropped.
static const YamlNode *parse_settings(const Launch *launch, Word text) {
  Arena *arena = launch->lint->arena;
  return jsonc_parse(&(Lint){.arena = arena}, source_new(arena, "", fixed_text(arena, text))).root;
}

// What a script or the action has written there, or else the repository's own file.
static const YamlNode *read_settings(const Launch *launch, Word path) {
  Lint *lint = launch->lint;
  const Command *command = launch->walk->command;
  Word contents = {0};
  if (command_read_file(command, path, &contents))
    return parse_settings(launch, contents);
  const char *root = command->setting->script_folder;
  const Source *source =
      root && word_is_known(path) && !command->folder
          ? lint_open(lint, path_join(lint->arena, str_from(root), path.prefix), command->span)
          : NULL;
  return source ? jsonc_parse(lint, source).root : NULL;
}

static void add_list(Arena *arena, Policy *policy, const YamlNode *list) {
  for (size_t i = 0; list && i < list->items.count; i++)
    allowed_tools_add_entry(arena, policy, yaml_string(list->items.items[i]),
                            list->items.items[i]->span);
}

static void add_settings(Launch *launch, Word value) {
  const YamlNode *permissions =
      yaml_get(str_starts_with(str_trim(value.prefix), "{") ? parse_settings(launch, value)
                                                            : read_settings(launch, value),
               "permissions");
  add_list(launch->lint->arena, &launch->approved, yaml_get(permissions, "allow"));
  add_list(launch->lint->arena, &launch->denied, yaml_get(permissions, "deny"));
  if (str_is(yaml_string(yaml_get(permissions, "defaultMode")), "bypassPermissions"))
    launch->approves_all = "its settings skip every approval";
}

static bool loads_source(const Launch *launch, const char *name) {
  const Word *sources = walk_option_value(launch->walk, "--setting-sources");
  return !sources || !word_is_known(*sources) || str_contains(sources->prefix, name);
}

static void add_project_settings(Launch *launch, Word path) {
  Arena *arena = launch->lint->arena;
  const YamlNode *permissions = yaml_get(read_settings(launch, path), "permissions");
  add_list(arena, &launch->approved_if_trusted, yaml_get(permissions, "allow"));
  add_list(arena, &launch->denied, yaml_get(permissions, "deny"));
}

// Older releases have `coreTools` and `excludeTools` at the top.
static void add_limits(Launch *launch, Word path) {
  Arena *arena = launch->lint->arena;
  const YamlNode *root = read_settings(launch, path);
  const YamlNode *tools = yaml_get(root, "tools");
  const YamlNode *core = yaml_get(tools, "core");
  core = core ? core : yaml_get(root, "coreTools");
  launch->has_only = launch->has_only || core;
  add_list(arena, &launch->only, core);
  add_list(arena, &launch->approved, yaml_get(tools, "allowed"));
  add_list(arena, &launch->denied, yaml_get(tools, "exclude"));
  add_list(arena, &launch->denied, yaml_get(root, "excludeTools"));
}

// The last `key=value` for the key decides. It may have TOML's quotes and spaces.
static bool has_setting(const Launch *launch, const AgentGrantsRow *row) {
  Str wanted = str_from(row->value);
  size_t key_end = str_find_char(wanted, '=') + 1;
  bool is_set = false;
  VEC_EACH (const OptionUse, use, launch->walk->options) {
    if (!use->values.count || !str_in(use->name, row->options))
      continue;
    Str written = fixed_text(launch->lint->arena, use->values.items[0]);
    Buffer bare = {.arena = launch->lint->arena};
    for (size_t i = 0; i < written.len; i++)
      if (!char_in(written.data[i], "\"' "))
        buffer_add_char(&bare, written.data[i]);
    if (str_equals(str_slice(buffer_str(&bare), 0, key_end), str_slice(wanted, 0, key_end)))
      is_set = str_equals(buffer_str(&bare), wanted);
  }
  return is_set;
}

static bool applies(const Launch *launch, const AgentGrantsRow *row, const OptionUse *use,
                    const Word *value) {
  const Command *command = launch->walk->command;
  Str name = str_from(row->options);
  Word variable = {0};
  if (str_consume(&name, "$"))
    return command_variable(command, name, command->span, &variable) &&
           word_is(variable, row->value);
  if (!use || !*row->value)
    return use || !name.len;
  return strchr(row->value, '=') ? has_setting(launch, row) : value && word_is(*value, row->value);
}

static void add_row(Launch *launch, const AgentGrantsRow *row) {
  Arena *arena = launch->lint->arena;
  const OptionUse *use = invocation_option(arena, launch->walk, row->options);
  const Word *value = invocation_value(arena, launch->walk, row->options);
  if (!applies(launch, row, use, value))
    return;
  Word file = word_literal(arena, str_from(row->value), launch->walk->command->span);
  switch (row->gives) {
  case AGENT_GRANTS_GIVES_ALL:
    launch->approves_all =
        use             ? arena_format(arena, "`%.*s%s%s` skips approval", STR_ARG(use->written),
                           *row->value ? " " : "", row->value)
        : *row->options ? arena_format(arena, "`%s` skips approval", row->options + 1)
                        : "it approves commands by default";
    break;
  case AGENT_GRANTS_GIVES_ASKING:
    launch->approves_all = NULL;
    break;
  case AGENT_GRANTS_GIVES_NETWORK:
    launch->approves_all = arena_format(arena, "`%s` opens its sandbox to the network", row->value);
    break;
  case AGENT_GRANTS_GIVES_SANDBOXED:
    launch->is_sandboxed = true;
    break;
  case AGENT_GRANTS_GIVES_EDITS:
    launch->edits = true;
    break;
  case AGENT_GRANTS_GIVES_TOOLS:
    add_option_lists(launch, row, &launch->approved);
    break;
  case AGENT_GRANTS_GIVES_DENIAL:
    add_option_lists(launch, row, &launch->denied);
    break;
  case AGENT_GRANTS_GIVES_ONLY:
    launch->has_only = value && word_is_known(*value) && !word_is(*value, "default");
    add_option_lists(launch, row, &launch->only);
    break;
  case AGENT_GRANTS_GIVES_SETTINGS:
    add_settings(launch, value ? *value : (Word){0});
    break;
  case AGENT_GRANTS_GIVES_USER:
    if (loads_source(launch, "user"))
      add_settings(launch, file);
    break;
  case AGENT_GRANTS_GIVES_PROJECT:
    if (loads_source(launch, "project"))
      add_project_settings(launch, file);
    break;
  case AGENT_GRANTS_GIVES_FETCHES:
    launch->fetch_grants = row->value;
    break;
  case AGENT_GRANTS_GIVES_LIMITS:
    add_limits(launch, file);
    break;
  }
}

static Reach widest(Lint *lint, const Policy *policy) {
  Arena *arena = lint->arena;
  Reach worst = {REACH_NARROW, NULL};
  for (size_t i = 0; i < policy->programs.count && i < LIMIT_BASH_GRANTS; i++) {
    const Grant *grant = &policy->programs.items[i];
    Reach reach = grant->text.len <= LIMIT_BASH_GRANT_BYTES ? grant_reach(lint, grant) : worst;
    if (reach.kind > worst.kind)
      worst = (Reach){reach.kind, str_is(grant->text, "*")
                                      ? "it is granted every command"
                                      : arena_format(arena, "it is granted `%s`, and %s",
                                                     str_excerpt(arena, grant->text), reach.how)};
  }
  return worst;
}

static bool has_tool(const Policy *policy, const char *grants) {
  VEC_EACH (const Grant, tool, policy->tools)
    if (str_in(tool->text, grants))
      return true;
  return false;
}

// A narrow grant of a build runs whatever the agent has written for it.
static Reach edited_build(const Launch *launch) {
  Arena *arena = launch->lint->arena;
  bool edits = launch->edits || has_tool(&launch->approved, "Edit Write MultiEdit");
  for (size_t i = 0; edits && i < launch->approved.programs.count && i < LIMIT_BASH_GRANTS; i++) {
    const Grant *grant = &launch->approved.programs.items[i];
    GrantCommands commands = grant->text.len <= LIMIT_BASH_GRANT_BYTES
                                 ? grant_commands(launch->lint, grant)
                                 : (GrantCommands){0};
    const BuildsRow *build =
        commands.count ? build_launched(arena, walk_command(arena, commands.items)).row : NULL;
    if (build)
      return (Reach){REACH_OPTION, arena_format(arena, "it may edit files, and `%s` runs %s",
                                                str_excerpt(arena, grant->text), build->runs)};
  }
  return (Reach){REACH_NARROW, NULL};
}

static Reach shell_reach(const Launch *launch) {
  Lint *lint = launch->lint;
  if (launch->denied.any_program || (launch->has_only && !launch->only.programs.count))
    return (Reach){REACH_NARROW, NULL};
  if (launch->approves_all)
    return launch->has_only && !launch->only.any_program
               ? widest(lint, &launch->only)
               : (Reach){REACH_CODE, launch->approves_all};
  if (launch->is_sandboxed)
    return (Reach){REACH_OPTION, "it runs commands in its own sandbox"};
  Reach reach = widest(lint, &launch->approved);
  if (reach.kind > REACH_OPTION)
    return reach;
  Reach trusting = widest(lint, &launch->approved_if_trusted);
  if (trusting.kind > REACH_OPTION)
    return (Reach){
        REACH_OPTION,
        arena_format(lint->arena, "if it trusts the project's settings, %s", trusting.how)};
  Reach edited = edited_build(launch);
  return edited.kind == REACH_NARROW ? reach : edited;
}

Reach launch_reach(Lint *lint, const Walk *walk) {
  Launch launch = {.lint = lint, .walk = walk};
  Str program = invocation_program(walk);
  const Grammar *grammar = catalog_program(program);
  program = grammar ? str_from(grammar->name) : program;
  const AgentGrantsRow *end = catalog_agent_grants + CATALOG_AGENT_GRANTS_COUNT;
  for (const AgentGrantsRow *row = catalog_agent_grants_find(program);
       row && row < end && str_is(program, row->program); row++)
    add_row(&launch, row);
  Reach reach = shell_reach(&launch);
  const char *grants = launch.fetch_grants;
  // An address can carry whatever the agent has read.
  if (reach.kind != REACH_NARROW || !grants || has_tool(&launch.denied, grants) ||
      (launch.has_only && !has_tool(&launch.only, grants)) ||
      !(launch.approves_all || has_tool(&launch.approved, grants)))
    return reach;
  return (Reach){REACH_FETCH, arena_format(lint->arena, "it may use `%.*s` on any address",
                                           (int)strcspn(grants, " "), grants)};
}
