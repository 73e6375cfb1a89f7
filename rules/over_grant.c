// A grant is judged by the worst command that matches it, not by the one its author had in mind.
#include "lint/model/lint.h"
#include "lint/policy/reach.h"

static const char *advise(const Policy *policy, bool is_narrower) {
  if (!str_contains(span_text(policy->span), "allowed-tools"))
    return is_narrower ? "approve only the exact command lines"
                       : "approve only the subcommands or scripts that the work needs, such as "
                         "`git status`, and let the agent ask for the rest";
  return is_narrower ? "`allowed-tools` pre-approves and never restricts; grant the exact command "
                       "lines, without `*`"
                     : "`allowed-tools` pre-approves and never restricts; grant only the "
                       "subcommands or scripts that the skill needs, such as "
                       "`Bash(git status *)`, and let the agent ask for the rest";
}

static void check_grant(const Policy *policy, const Grant *grant, Sink *sink) {
  static const char *const reaches[] = {
      [REACH_OPTION] = "a dangerous option",
      [REACH_NETWORK] = "raw network access",
      [REACH_CODE] = "running any code",
  };
  Reach reach = grant_reach(sink->lint, grant);
  if (reach.kind == REACH_NARROW)
    return;
  bool is_narrower = reach.kind == REACH_OPTION;
  sink_report(sink, (Finding){
                        .severity = is_narrower ? SEVERITY_NOTE : SEVERITY_WARNING,
                        .span = grant->span,
                        .message = arena_format(sink->arena, "`%s` pre-approves %s: %s",
                                                str_excerpt(sink->arena, span_text(grant->span)),
                                                reaches[reach.kind], reach.how),
                        .label = "runs without asking",
                        .help = advise(policy, is_narrower),
                    });
}

static void check_policy(const Policy *policy, Sink *sink) {
  if (policy->kind != POLICY_ALLOWED_TOOLS)
    return;
  VEC_EACH (const Grant, grant, policy->programs)
    if (lint_can_go_on(sink->lint, grant->span))
      check_grant(policy, grant, sink);
}

const Rule rule_over_grant = {
    .id = "over-grant/001",
    .default_severity = SEVERITY_WARNING,
    .cwe = 250,
    .summary = "a skill or an agent's settings pre-approve arbitrary code or raw network access",
    .what =
        "A warning for a grant that amounts to running anything: bare `Bash`, `Bash(*)`, a shell, "
        "an interpreter or a wrapper with free arguments, or a whole program that the catalog "
        "knows can run code, such as `git`. Also for raw network access: `curl`, `wget`, `gh api`. "
        "A narrower grant that still reaches a dangerous option is a note, which names the option. "
        "The grants in an agent's settings are judged the same way, and so is a setting that turns "
        "approval off.",
    .why = "`allowed-tools` does not restrict a skill. It lists what the agent may do without "
           "asking, so text that the model reads in a hostile checkout can use all of it, with the "
           "user's credentials.",
    .false_alarms = "A skill that only ever runs in a disposable sandbox may need a wide grant. "
                    "Suppress the finding there, with that reason.",
    .bad = {"review/SKILL.md", "---\n"
                               "name: review\n"
                               "allowed-tools: Read Bash(git *)\n"
                               "---\n"
                               "Summarise the uncommitted changes.\n"},
    .good = {"review/SKILL.md", "---\n"
                                "name: review\n"
                                "allowed-tools: Read Bash(git status *) Bash(git diff)\n"
                                "---\n"
                                "Summarise the uncommitted changes.\n"},
    .check_policy = check_policy,
};
