#include "runner/prepare.h"

#include "base/printable.h"
#include "lint/policy/profile.h"
#include "runner/checkout.h"
#include "runner/outcome.h"
#include "runner/search_path.h"

static void add_grants(Arena *arena, Strs *list, Grants grants) {
  VEC_EACH (const Grant, grant, grants)
    VEC_PUSH(arena, *list, grant->text);
}

void prepare_confinement(Arena *arena, Confinement *confinement, const Policy *policy) {
  static const NetworkReach reaches[] = {[POSTURE_RESTRICTED] = NETWORK_LISTED,
                                         [POSTURE_BASELINE] = NETWORK_PUBLIC,
                                         [POSTURE_PRIVILEGED] = NETWORK_ANY};
  add_grants(arena, &confinement->reads, policy->reads);
  add_grants(arena, &confinement->writes, policy->writes);
  add_grants(arena, &confinement->hosts, policy->hosts);
  confinement->reach = reaches[policy->posture];
  const ProfileTerms *terms = policy->profile;
  if (!terms)
    return;
  add_grants(arena, &confinement->endpoints, terms->endpoints);
  add_grants(arena, &confinement->denied_reads, terms->denied_reads);
  add_grants(arena, &confinement->denied_writes, terms->denied_writes);
  confinement->grants_repository = confinement->grants_repository || terms->allow_repository;
  confinement->private_reach = profile_host_grants(arena, policy).private_reach;
  if (confinement->reach == NETWORK_ANY && !profile_has_open_network(policy))
    confinement->reach = NETWORK_LISTED;
}

typedef VEC(const Walk *) Walks;

// The command and those that it starts on this machine.
static Walks started_here(Arena *arena, const Walk *walk) {
  Walks walks = {0};
  VEC_PUSH(arena, walks, walk);
  for (size_t i = 0; i < walks.count; i++) {
    const Walk *each = walks.items[i];
    for (size_t n = 0; n < each->nested.count && !walk_has_tag(each, "elsewhere"); n++)
      if (each->nested.items[n].words.count)
        VEC_PUSH(arena, walks, walk_command(arena, &each->nested.items[n]));
  }
  return walks;
}

// Without `-q` as its first argument curl reads a .curlrc, whose options were never judged.
static Strs build_argv(Arena *arena, Walks walks) {
  const Command *command = walks.items[0]->command;
  Map curls = {0};
  const ProfileTerms *terms = command->setting->policy->profile;
  for (size_t i = 0; i < walks.count && terms && !terms->trusts_sandbox; i++) {
    const Word *program = &walks.items[i]->command->words.items[0];
    if (str_is(walks.items[i]->program, "curl"))
      map_add(arena, &curls, (Str){(const char *)&program->span.start, sizeof program->span.start});
  }
  Strs argv = {0};
  VEC_EACH (const Word, word, command->words) {
    VEC_PUSH(arena, argv, word->prefix);
    if (map_get(&curls, (Str){(const char *)&word->span.start, sizeof word->span.start}))
      VEC_PUSH(arena, argv, STR("-q"));
  }
  return argv;
}

static bool refuse(Arena *arena, LaunchResult *refusal, LaunchOutcome outcome, Word program,
                   const char *reason) {
  const char *shown = word_excerpt(arena, program);
  *refusal = (LaunchResult){
      .outcome = outcome,
      .message = printable(arena, str_from(arena_format(arena, "`%s` %s", shown, reason)))};
  return false;
}

static bool holds_nul(Strs list) {
  VEC_EACH (const Str, text, list)
    if (str_find_char(*text, '\0') != STR_NOT_FOUND)
      return true;
  return false;
}

// A wrapper looks its program up for itself, and cannot be told to pass over a link.
static const Word *find_shadowed(Arena *arena, const SearchPath *search, Walks walks) {
  for (size_t i = 1; i < walks.count; i++) {
    const Word *program = &walks.items[i]->command->words.items[0];
    if (!str_contains(program->prefix, "/") &&
        search_path_find(arena, search, program->prefix).shadowed)
      return program;
  }
  return NULL;
}

bool prepare_stage(Arena *arena, Launch *launch, const Walk *walk, EnvironmentPolicy variables,
                   LaunchResult *refusal) {
  // Only the runner's own VIRTUAL_ENV counts, never one that the command sets.
  Environment inherited = environment_build(arena, variables, (Assignments){0});
  Environment environment = environment_build(arena, variables, walk->command->environment);
  SearchPath search = search_path_new(arena, environment_get(&environment, "PATH"),
                                      checkout_untrusted_folders(arena, launch->folder),
                                      environment_get(&inherited, "VIRTUAL_ENV"));
  if (!variables.is_free)
    environment_set(arena, &environment, STR("PATH"), search_path_text(arena, &search));
  VEC_EACH (const Str, name, environment.removed)
    launch_notify(launch, "`%.*s` is never passed on to a command", STR_ARG(*name));

  Walks walks = started_here(arena, walk);
  Word program = walk->command->words.items[0];
  LaunchStage stage = {.argv = build_argv(arena, walks),
                       .environment = environment_list(arena, &environment)};
  if (holds_nul(stage.argv) || holds_nul(stage.environment))
    return refuse(arena, refusal, LAUNCH_BLOCKED, program,
                  "is given a NUL byte, which would cut a value short of what was judged");
  stage.executable = str_contains(program.prefix, "/")
                         ? str_terminated(arena, program.prefix)
                         : search_path_find(arena, &search, program.prefix).path;
  if (!stage.executable)
    return refuse(
        arena, refusal, LAUNCH_NOT_FOUND, program,
        "was not found on PATH (entries that are relative or in the checkout are skipped)");
  const Word *shadowed = variables.is_free ? NULL : find_shadowed(arena, &search, walks);
  if (shadowed)
    return refuse(arena, refusal, LAUNCH_BLOCKED, *shadowed, "on PATH is a link into the checkout");
  VEC_PUSH(arena, launch->stages, stage);
  return true;
}
