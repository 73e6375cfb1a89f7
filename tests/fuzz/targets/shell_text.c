// The verdict on shell text, under rules and under a list of programs; nothing is run.
#include "lint/policy/profile.h"
#include "lint/policy/profile_file.h"
#include "runner/verdict.h"
#include "tests/fuzz/support/fuzz.h"

typedef struct {
  Lint lint;
  Setting setting;
  Word text;
} Reading;

static void read_text(void *data) {
  Reading *reading = data;
  profile_lint_shell(&reading->lint, (Command){.setting = &reading->setting}, reading->text,
                     &(Map){0});
}

void fuzz_one(Arena *arena, Str input) {
  Str file = STR("profiles:\n"
                 "  rules: {extends: agent, deny: [git reset --hard]}\n"
                 "  list: {allow: [cat, grep, ls], allow_shell: true}\n");
  Profiles profiles = {0};
  REQUIRE(!profile_file_parse(arena, source_new(arena, "p.yaml", file), NULL, &profiles));
  const Source *source = source_new(arena, "text", input);
  Word text =
      word_from_text(arena, text_from_span(arena, (Span){source, 0, (uint32_t)source->text.len}));
  for (size_t i = 0; i < profiles.count; i++) {
    Reading reading = {verdict_begin(arena),
                       {.policy = profiles.items[i], .tripwire = TRIPWIRE_FULL, .running = true},
                       text};
    lint_within_memory(&reading.lint, text.span, read_text, &reading);
    Findings blocks = verdict_finish(&reading.lint, NULL);
    REQUIRE(blocks.count || !str_starts_with(input, "git reset --hard;"));
  }
}
