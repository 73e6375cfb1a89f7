#include "runner/verdict.h"

#include "base/path.h"
#include "base/printable.h"
#include "lint/engine/workspace.h"
#include "lint/policy/profile.h"
#include "lint/programs/launches/agents.h"
#include "rules/registry.h"
#include "runner/checkout.h"
#include "runner/environment.h"

Verdict verdict_of(Findings blocks) {
  VEC_EACH (const Finding, block, blocks)
    if (!finding_asks(block))
      return VERDICT_DENY;
  return blocks.count ? VERDICT_ASK : VERDICT_ALLOW;
}

const char *verdict_name(Verdict verdict) {
  static const char *const names[] = {
      [VERDICT_ALLOW] = "allow", [VERDICT_ASK] = "ask", [VERDICT_DENY] = "deny"};
  return names[verdict];
}

Lint verdict_begin(Arena *arena) {
  return (Lint){.arena = arena, .rules = rules_all(), .skip_notes = true};
}

static bool would_configure_an_agent(Arena *arena, const char *folder) {
  for (size_t i = 0; i < CATALOG_AGENT_CONFIGURATION_COUNT; i++)
    if (folder_holds(str_from(folder), catalog_agent_configuration[i].name))
      return true;
  return checkout_around(arena, folder);
}

// `moved` is where an option or a wrapper sends the agent from `folder`, and may be null.
static bool runs_in_untrusted_checkout(Arena *arena, const char *folder, const Word *moved) {
  Str way = moved ? moved->prefix : STR(".");
  bool absolute = str_starts_with(way, "/");
  if (moved && !word_is_known(*moved))
    return true;
  if (!folder && !absolute)
    return str_starts_with(path_normalise(arena, way), "..");
  const char *target =
      real_path(arena, arena_format(arena, "%s/%.*s", absolute ? "" : folder, STR_ARG(way)));
  return would_configure_an_agent(arena, target ? target : folder ? folder : "/");
}

// S9 cannot look at a folder. An agent that would start in an untrusted one is shown to it as such.
static void judge_agent(Lint *lint, const Walk *walk, const char *folder) {
  Arena *arena = lint->arena;
  const AgentsRow *agent = agent_launched(arena, walk);
  if (!agent || !runs_in_untrusted_checkout(arena, folder, agent_folder(arena, agent, walk)))
    return;
  Setting *setting = ARENA_CLONE(arena, *walk->command->setting);
  Command *command = ARENA_CLONE(arena, *walk->command);
  setting->hostile_checkout = true;
  command->setting = setting;
  lint_walk(lint, walk_command(arena, command));
}

// What could not be parsed was not judged. That a list would be the better spelling is only advice
// for the author.
static bool is_a_block(const Finding *finding) {
  Str rule = str_from(finding->rule);
  return str_is(rule, "syntax/001") ||
         (finding->severity >= SEVERITY_WARNING && !str_is(rule, "one-obvious-way/008"));
}

Findings verdict_finish(Lint *lint, const char *folder) {
  for (size_t i = 0, count = lint->walks.count; i < count; i++)
    judge_agent(lint, lint->walks.items[i], folder);
  lint_finish(lint);
  Findings blocks = {0};
  VEC_EACH (const Finding, finding, lint->findings)
    if (is_a_block(finding))
      VEC_PUSH(lint->arena, blocks, *finding);
  return blocks;
}

// A finding that does not say where its value comes from may be about a bound one.
Findings verdict_for_bound_values(Arena *arena, Findings blocks, const Source *text,
                                  bool has_values) {
  Findings kept = {0};
  VEC_EACH (const Finding, block, blocks) {
    const FlowStep *source = flow_source(block->flow);
    bool is_bound = has_values && !(source && source->span.source == text);
    if (is_bound || !str_contains(str_from(block->rule), "-injection/"))
      VEC_PUSH(arena, kept, *block);
  }
  return kept;
}

bool verdict_on_nesting(Arena *arena, Finding *finding) {
  *finding = (Finding){
      .rule = "permits_fit",
      .severity = SEVERITY_ERROR,
      .message = arena_format(arena, "by SAFE_EXEC_DEPTH, runs would be nested more than %d deep",
                              DEEPEST_NESTING),
      .help = "run the command directly: it is inside the runner already"};
  return environment_depth() >= DEEPEST_NESTING;
}

Finding verdict_from_launch(const LaunchResult *result) {
  return (Finding){.rule = "permits_fit", .severity = SEVERITY_ERROR, .message = result->message};
}

const char *verdict_reason(Arena *arena, const Finding *finding) {
  const char *code = finding->code ? arena_format(arena, " (%s)", finding->code) : "";
  return printable(
      arena, str_from(arena_format(arena, "%s: %s%s", finding->rule, finding->message, code)));
}
