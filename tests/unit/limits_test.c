// Past a limit there is an error that names it. Below them, shapes that could be quadratic or
// exponential are read to their end: the finding on the last line shows it, and no clock is needed.
#include "lint/engine/fixer.h"
#include "lint/formats/format.h"
#include "rules/registry.h"
#include "tests/support/workflows.h"

#define NIKA_SHELL "nika: w\npermits: {exec: true}\ntasks:\n t:\n  exec:\n   shell: echo "
#define PYTHON "import os, sys\nv = sys.argv[1]\n"

// `before`, `open` `count` times, `middle`, `close` `count` times, `after`. In `open`, `@` stands
// for the number of the round and `^` for the next.
typedef struct {
  const char *path;
  size_t count;
  const char *before, *open, *middle, *close, *after;
} Shape;

static const char *text_of(Shape shape) {
  Buffer text = {.arena = test_arena()};
  buffer_add_text(&text, shape.before);
  for (size_t i = 0; i < shape.count; i++)
    for (const char *c = shape.open; *c; c++)
      if (char_in(*c, "@^"))
        buffer_format(&text, "%zu", i + (*c == '^'));
      else
        buffer_add_char(&text, *c);
  buffer_add_text(&text, shape.middle);
  for (size_t i = 0; i < shape.count; i++)
    buffer_add_text(&text, shape.close);
  buffer_add_text(&text, shape.after);
  return buffer_str(&text).data;
}

static const char *syntax_error_in(Findings findings) {
  VEC_EACH (const Finding, finding, findings)
    if (finding->severity == SEVERITY_ERROR && strcmp(finding->rule, "syntax/001") == 0)
      return finding->message;
  return "";
}

static const char *syntax_error_of(Shape shape) {
  return syntax_error_in(check_files(&(Example){shape.path, text_of(shape)}, 1));
}

static void assert_names(const char *message, const char *limit) {
  if (!strstr(message, "limit") || !strstr(message, limit))
    fail_msg("`%s` does not name the limit of %s", message, limit);
}

static void assert_read_to_the_end(const Example *files, size_t count) {
  Findings findings = check_files(files, count);
  assert_string_equal(syntax_error_in(findings), "");
  VEC_EACH (const Finding, finding, findings)
    if (finding->severity > SEVERITY_NOTE && strcmp(finding->rule, "shell-injection/001") == 0)
      return;
  fail_msg("no injection is found in `%.200s`", files[0].text);
}

TEST(nesting_is_limited_in_every_language) {
  static const Shape shapes[] = {
      {WORKFLOW_PATH, 0, "jobs: {}\nx: ", "[", "1", "]", ""},
      {WORKFLOW_PATH, 0, "jobs: {}\nx:\n", "- ", "1", "", ""},
      {WORKFLOW_PATH, 0, STEPS_ON("push") "  - run: echo ${{ ", "(", "1", ")", " }}"},
      {"w.nika.yaml", 0, NIKA_SHELL "${{ ", "(", "1", ")", " }}"},
      {"s/x.sh", 0, "", "( ", "a", " )", ""},
      {"s/x.sh", 0, "echo ", "\"$(a ", "b", ")\"", ""},
      {"s/x.sh", 0, "echo ", "${a:-", "b", "}", ""},
      {"s/x.sh", 0, "", "if a; then ", "b", "; fi", ""},
      {"s/x.py", 0, "a = ", "[", "1", "]", ""},
      {"s/x.py", 0, "", "f(", "1", ")", ""},
      {"s/x.js", 0, "a = ", "[", "1", "]", ""},
      {"s/x.ts", 0, "", "f(", "1", ")", ""},
      {"s/x.js", 0, "", "`${", "1", "}`", ""},
      {"s/x.js", 0, "", "if (a) {", "b", "}", ""},
      {"s/x.ps1", 0, "$a = ", "(", "1", ")", ""},
      {"s/x.ps1", 0, "", "if ($a) {", "b", "}", ""},
      {"s/SKILL.md", 0, "", "> ", "a", "", ""},
      {"Makefile", 0, "a:\n\techo ", "$(strip ", "b", ")", ""},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    Shape shape = shapes[i];
    shape.count = LIMIT_NESTING - 6;
    assert_string_equal(syntax_error_of(shape), "");
    shape.count = LIMIT_NESTING + 2;
    assert_names(syntax_error_of(shape), "256");
    shape.count = 5000;
    assert_names(syntax_error_of(shape), "256");
  }
}

TEST(a_file_may_have_8_mebibytes) {
  Shape shape = {"s/SKILL.md", LIMIT_FILE_BYTES / 8, "", "", "", "a word\n\n", ""};
  assert_string_equal(syntax_error_of(shape), "");
  shape.after = "a";
  assert_names(syntax_error_of(shape), "8 MiB");
}

TEST(aliases_count_in_full) {
  Shape bomb = {WORKFLOW_PATH, 40, "a0: &a0 [1, 1]\n", "a^: &a^ [*a@, *a@]\n", "", "", ""};
  assert_names(syntax_error_of(bomb), "1000000 YAML nodes");
}

TEST(tag_directives_are_limited) {
  Shape shape = {WORKFLOW_PATH, 64, "", "%TAG !a@! b\n", "---\njobs: {}", "", ""};
  assert_string_equal(syntax_error_of(shape), "");
  shape.count++;
  assert_names(syntax_error_of(shape), "64 `%TAG`");
}

TEST(wrappers_are_limited) {
  assert_names(syntax_error_of((Shape){"s/x.sh", 40, "", "env ", "ls", "", ""}), "32 wrappers");
}

TEST(findings_are_limited) {
  Shape shape = {"s/x.sh", LIMIT_FINDINGS + 1, "git log", " $1", "", "", ""};
  assert_names(syntax_error_of(shape), "100000 findings");
}

static const char *syntax_error_from(Lint lint, const char *script) {
  lint.rules = rules_all();
  lint_source(&lint, source_new(lint.arena, "s/x.sh", str_from(script)),
              format_of_file(STR("x.sh"), STR("")));
  return str_terminated(test_arena(), str_from(syntax_error_in(lint.findings)));
}

TEST(parsing_stops_when_its_time_is_spent) {
  Lint lint = {.arena = test_arena(), .parse_time = LIMIT_PARSE_SECONDS};
  assert_names(syntax_error_from(lint, "{ ls; }"), "5 seconds");
}

// With all but `left` MiB taken, by pages that are never touched.
static const char *syntax_error_with_room(size_t left, Shape shape) {
  Arena *arena = arena_new();
  arena_take(arena, (LIMIT_ANALYSIS_MEBIBYTES - left) << 20);
  const char *error = syntax_error_from((Lint){.arena = arena}, text_of(shape));
  arena_delete(arena);
  return error;
}

TEST(memory_is_limited_inside_the_parser_and_inside_one_word) {
  assert_string_equal(syntax_error_with_room(4, (Shape){"", 10, "", "ls\n", "", "", ""}), "");
  assert_names(syntax_error_with_room(4, (Shape){"", 100000, "", "a\n", "", "", ""}), "768 MiB");
  const char *store = text_of((Shape){"", 2000, "a=", "x", "\necho \"", "", ""});
  assert_names(syntax_error_with_room(64, (Shape){"", 50000, store, "$a", "\"", "", ""}),
               "768 MiB");
}

TEST(long_and_doubling_shapes_are_read_to_the_end) {
  static const Shape shapes[] = {
      {"s/x.sh", 200, "v=$1\n", "v=$v$v\n", "", "", "eval \"$v\""},
      {"s/x.sh", 2000, "v0=$1\n", "v^=$v@\n", "", "", "eval \"$v2000\""},
      {"s/x.sh", 2000, "", "a@ && ", "", "", "eval \"$1\""},
      {"s/x.sh", 2000, "if a; then b\n", "elif a@; then v@=$1\n", "", "", "fi; eval \"$v7\""},
      {"s/x.sh", 2000, "case $2 in\n", "a@) v=@;;\n", "", "", "*) v=$1;; esac; eval \"$v\""},
      {"s/x.sh", 20000, "a=()\n", "a+=(x@)\n", "a+=(\"$1\")\n", "", "eval \"${a[*]}\""},
      {"s/x.sh", 60, "f0() { eval \"$1\"; }\n", "f^() { f@ \"a$1\"; f@ \"b$1\"; }\n", "", "",
       "f60 \"$1\""},
      {"s/x.sh", 25, "v=$1; a0='eval \"$v\"'\n", "a^='eval \"$a@\"; eval \"$a@\"'\n", "", "",
       "eval \"$a25\""},
      {"s/x.sh", 2, "v=$1; set --", " -n", "", "", "; eval \"$(echo \"${@: -1}\")$v\""},
      {"s/x.py", 200, PYTHON, "v = v + v\n", "", "", "os.system(v)"},
      {"s/x.py", 2000, PYTHON "os.system(", "'a' + ", "", "", "v)"},
      {"s/x.py", 20000, PYTHON "a = []\n", "a.append('x@')\n", "a.append(v)\n", "",
       "os.system(' '.join(a))"},
      {"s/x.py", 8, PYTHON "t = 'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA'\nos.system(", "t.replace('A', ",
       "v", ")", ")"},
      {"s/x.py", 5000, PYTHON "import re\na = b = v\n",
       "a = re.match('a', a); b = re.match('b', b); c = a or b\n", "", "", "os.system(v)"},
      {"s/x.js", 10000, "const _ = require('lodash'), v = process.argv[2], o = {}\n",
       "_.merge(o, {k@: v})\n", "", "", "require('child_process').exec(o.k7)"},
      {"s/x.py", 50000, PYTHON, "# a comment\n", "", "", "os.system(v)"},
      {WORKFLOW_PATH, 2000, STEPS_ON("issues") "  - run: echo", " " TITLE, "", "", ""},
      {"s/SKILL.md", 2000, "", "```sh\nls @\n```\n", "", "", "!`echo $ARGUMENTS`"},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); i++)
    assert_read_to_the_end(&(Example){shapes[i].path, text_of(shapes[i])}, 1);
}

TEST(a_pattern_is_not_copied_for_each_group) {
  const char *start =
      text_of((Shape){"", 20000, PYTHON "import re\nm = re.match('", "(a)", "', v)\n", "", ""});
  Shape shape = {"s/x.py", 10000, start, "m['g@']\n", "", "", "os.system(v)"};
  assert_read_to_the_end(&(Example){shape.path, text_of(shape)}, 1);
}

TEST(a_tree_of_scripts_is_read_to_the_end) {
  enum { LEVELS = 25 };
  Example files[LEVELS + 2] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - env: {T: \"" TITLE "\"}\n    run: sh 0.sh \"$T\""}};
  for (int level = 0; level <= LEVELS; level++) {
    const char *call = arena_format(test_arena(), "echo @; sh %d.sh \"@$1\"\n", level + 1);
    files[level + 1] =
        (Example){arena_format(test_arena(), "%d.sh", level),
                  level < LEVELS ? text_of((Shape){"", 5, "", call, "", "", ""}) : "eval \"$1\""};
  }
  assert_read_to_the_end(files, COUNT_OF(files));
}

TEST(a_large_script_is_read_again_for_a_threat_or_a_file_that_holds_one) {
  const char *padded =
      arena_format(test_arena(), "#%020000d\ngit log \"$2\"\ngit show \"$(cat \"$1\")\"\n", 0);
  Example files[] = {{WORKFLOW_PATH,
                      STEPS_ON("issues") "  - env: {T: \"" TITLE
                                         "\"}\n    run: sh b.sh one; sh b.sh two; sh b.sh three "
                                         "\"$T\"; echo \"$T\" >four; sh b.sh four"},
                     {"b.sh", padded}};
  assert_files(files, COUNT_OF(files),
               "arg-injection/001 error \"$2\"\narg-injection/001 error \"$(cat");
}

TEST(a_threat_in_the_last_of_many_calls_is_followed) {
  const char *workflow =
      text_of((Shape){"", 100, STEPS_ON("issues") "  - env: {T: \"" TITLE "\"}\n    run: |\n",
                      "      sh a.sh @\n", "      sh a.sh \"$T\"\n", "", ""});
  assert_read_to_the_end((Example[]){{WORKFLOW_PATH, workflow}, {"a.sh", "eval \"$1\""}}, 2);
}

// More than the fixer has rounds.
TEST(every_command_gets_its_separator) {
  Arena *arena = test_arena();
  Shape shape = {"x.sh", 1200, "", "sort \"$1\" \"$2\"\n", "", "", ""};
  Workspace workspace = {.folder = STR("/repository")};
  workspace_set(&workspace, arena, STR("x.sh"), str_from(text_of(shape)));
  Discovery discovery = {.arena = arena, .workspace = &workspace};
  VEC_PUSH(arena, discovery.targets,
           (Target){.path = "x.sh", .root = ".", .format = format_of_file(STR("a.sh"), STR(""))});
  Check check = {.rules = rules_all(),
                 .discovery = &discovery,
                 .config = &(Config){0},
                 .least = SEVERITY_WARNING};
  Report report;
  FixedFiles fixed;
  assert_int_equal(check_run(&check, arena, &report), 0);
  assert_int_equal(fixer_run(&check, &report, &fixed), 0);
  assert_int_equal(fixed.count, 1);
  shape.open = "sort -- \"$1\" \"$2\"\n";
  assert_true(str_is(fixed.items[0].revision.bytes, text_of(shape)));
}

TEST(utf16_offsets_hold_along_a_long_line) {
  Shape shape = {"", 1000, "", "a\xC3\xA9\xF0\x9F\x98\x80", "", "", ""};
  const Source *source = source_new(test_arena(), "", str_from(text_of(shape)));
  for (uint32_t i = 0; i <= shape.count; i++)
    assert_int_equal(source_utf16_offset(source, 7 * i), 4 * i);
}

TEST(searches_of_prompts_are_limited) {
  const Example files[] = {
      {WORKFLOW_PATH, text_of((Shape){"", LIMIT_PROMPT_MEBIBYTES + 1, STEPS_ON("issues"),
                                      "  - run: envsubst <p.md | a\n", "", "", ""})},
      {"p.md", arena_format(test_arena(), "%*s", 1 << 20, "")}};
  assert_names(syntax_error_in(check_files(files, COUNT_OF(files))), "64 MiB of prompts");
}

TEST(a_costly_script_still_judges_each_choice) {
  Buffer costly = {.arena = test_arena()};
  buffer_add_text(&costly, "f0() { a=$a$1; }\n");
  for (int i = 1; i < 20; i++)
    buffer_format(&costly, "f%d() { f%d a$1; f%d b$1; }\n", i, i - 1, i - 1);
  buffer_add_text(&costly, "f19\n");
  static const Case cases[] = {
      {"if [ -e a ]; then run=echo; else run=git; fi; $run fetch origin \"$1\"",
       "arg-injection/001 warning \"$1"},
  };
  assert_cases("s/x.sh", buffer_str(&costly).data, cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nesting_is_limited_in_every_language),
      cmocka_unit_test(a_file_may_have_8_mebibytes),
      cmocka_unit_test(aliases_count_in_full),
      cmocka_unit_test(tag_directives_are_limited),
      cmocka_unit_test(wrappers_are_limited),
      cmocka_unit_test(findings_are_limited),
      cmocka_unit_test(parsing_stops_when_its_time_is_spent),
      cmocka_unit_test(memory_is_limited_inside_the_parser_and_inside_one_word),
      cmocka_unit_test(long_and_doubling_shapes_are_read_to_the_end),
      cmocka_unit_test(a_pattern_is_not_copied_for_each_group),
      cmocka_unit_test(a_tree_of_scripts_is_read_to_the_end),
      cmocka_unit_test(a_large_script_is_read_again_for_a_threat_or_a_file_that_holds_one),
      cmocka_unit_test(a_threat_in_the_last_of_many_calls_is_followed),
      cmocka_unit_test(every_command_gets_its_separator),
      cmocka_unit_test(utf16_offsets_hold_along_a_long_line),
      cmocka_unit_test(searches_of_prompts_are_limited),
      cmocka_unit_test(a_costly_script_still_judges_each_choice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
