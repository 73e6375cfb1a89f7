#include "lint/policy/profile.h"
#include "lint/policy/profile_file.h"
#include "runner/verdict.h"
#include "tests/fuzz/support/fuzz.h"

// The verdict only.
static void judge(Arena *arena, const Policy *policy) {
  Setting setting = {.policy = policy, .tripwire = TRIPWIRE_FULL, .running = true};
  Lint lint = verdict_begin(arena);
  Split split =
      shell_split(arena, word_literal(arena, STR("curl https://example.com/"), (Span){0}));
  profile_lint_stages(&lint, (Command){.setting = &setting}, split.stages.items, 1, &(Map){0});
  Findings blocks = verdict_finish(&lint, NULL);
  REQUIRE(blocks.count || policy->any_program ||
          profile_grants_have(policy->programs, STR("curl")));
}

void fuzz_one(Arena *arena, Str input) {
  Profiles profiles = {0};
  const char *problem =
      profile_file_parse(arena, source_new(arena, "p.yaml", input), NULL, &profiles);
  if (problem) {
    REQUIRE(str_starts_with(str_from(problem), "p.yaml:"));
    return;
  }
  for (size_t i = 0; i < profiles.count; i++) {
    const Policy *policy = profiles.items[i];
    REQUIRE(profiles_find(profiles, policy->profile->name) == policy);
    REQUIRE(policy->profile->limits.timeout_seconds <= PROFILE_LONGEST_TIMEOUT_SECONDS);
    REQUIRE(!profile_grants_have(policy->programs, STR("sh")));
    judge(arena, policy);
  }
}
