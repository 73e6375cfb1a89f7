// Faults that fuzzing, and files as people really save them, have turned up.
#include "lint/formats/format.h"
#include "rules/registry.h"
#include "tests/support/workflows.h"

static Findings check_bytes(const char *path, Str bytes) {
  Lint lint = {.arena = test_arena(), .rules = rules_all()};
  assert_true(lint_source(&lint, source_new(lint.arena, path, bytes),
                          format_of_file(str_from(path), bytes)));
  return lint.findings;
}

static void assert_refused(const char *path, Str bytes, const char *cause) {
  Findings findings = check_bytes(path, bytes);
  assert_int_equal(findings.count, 1);
  assert_string_equal(findings.items[0].rule, "syntax/001");
  assert_int_equal(findings.items[0].severity, SEVERITY_ERROR);
  if (!strstr(findings.items[0].message, cause))
    fail_msg("`%s` does not name `%s`", findings.items[0].message, cause);
}

TEST(backticks_after_a_number_are_inline_code) {
  static const Case cases[] = {
      {"1 ```sh\n2 ```", ""},
      {"1 ```sh\n2 ```\n\n```!\necho $1\n```", "shell-injection/001 warning $1"},
  };
  assert_cases("s/SKILL.md", "", cases);
}

TEST(a_carriage_return_ends_a_python_comment) {
  static const Case cases[] = {
      {"# harmless\ros.system(sys.argv[1])", "shell-injection/001 warning sys.argv"},
      {"if a:\r  b()\r  os.system(sys.argv[1])", "shell-injection/001 warning sys.argv"},
  };
  assert_cases("s/x.py", "import os, sys\n", cases);
}

TEST(lines_that_only_look_like_python_comments_keep_their_meaning) {
  static const Case cases[] = {
      {"a = '''\n# one\n# two'''\nos.system(v)", "shell-injection/001 warning v)"},
      {"os.system(f'''\n# one\n\n# two\nls {v}''')", "shell-injection/001 warning {v}"},
      {"if a:\n  v = 'x'\n# one\n  # two\n\n# three\n  os.system(v)", ""},
  };
  assert_cases("s/x.py", "import os, sys\nv = sys.argv[1]\n", cases);
}

TEST(carriage_returns_alone_are_named) {
  assert_refused("s/x.sh", STR("#!/bin/sh\reval \"$1\"\r"), "carriage return");
  assert_refused("Makefile", STR("# build\rall:\r\tclaude -p x\r"), "carriage return");
  assert_refused("s/SKILL.md", STR("---\rallowed-tools: Bash\r---\r"), "carriage return");
  assert_int_equal(check_bytes("s/x.sh", STR("echo\r")).count, 0);
}

TEST(utf16_is_named_without_its_mark_too) {
  assert_refused("s/SKILL.md", STR("-\0-\0-\0\n\0"), "UTF-16");
  assert_refused("s/x.sh", STR("\0#\0!\0/"), "UTF-16");
}

TEST(a_nul_byte_in_shell_is_reported_and_hides_nothing) {
  Findings findings = check_bytes("s/x.sh", STR("ev\0al \"$1\"\neval \"$2\"\n"));
  assert_int_equal(findings.count, 2);
  assert_non_null(strstr(findings.items[0].message, "NUL"));
  assert_int_equal(findings.items[0].span.start, 2);
  assert_string_equal(findings.items[1].rule, "shell-injection/001");
}

TEST(invalid_yaml_names_what_the_editor_left) {
  assert_refused(WORKFLOW_PATH, STR("jobs:\n\tj: {}\n"), "not tabs");
  assert_refused(WORKFLOW_PATH, STR("```yaml\njobs: {}\n```\n"), "Markdown fence");
  assert_refused(WORKFLOW_PATH, STR("on:\xC2\xA0push\njobs: {}\n"), "no-break space");
  assert_refused(WORKFLOW_PATH, STR("# caf\xE9\njobs: {}\n"), "save the file as UTF-8");
}

TEST(extensions_may_be_in_capitals) {
  assert_string_equal(format_of_file(STR(".github/workflows/CI.YML"), STR(""))->id, "github");
  assert_ptr_equal(language_of_file(STR("RUN.PY"), STR("")), &language_python);
  assert_null(format_of_file(STR("a.pythonic_notes"), STR("")));
}

TEST(a_block_of_outputs_may_hold_an_empty_line) {
  static const Case cases[] = {{"printf 'y<<%s\\n\\n' \"$(uuidgen)\" >> $GITHUB_OUTPUT", ""}};
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues") "  - run: ", cases);
}

TEST(a_file_whose_path_has_no_name_is_called_as_it_is_written) {
  Findings findings = check_bytes(
      "s/x.py", STR("import os, pathlib, time\n"
                    "os.system(pathlib.Path(str(time.time()) + '.cfg').read_text())\n"));
  assert_int_equal(findings.count, 1);
  assert_non_null(strstr(findings.items[0].message, "`pathlib.Path(str(time.time())"));
}

TEST(a_table_of_integers_has_its_finding_at_its_assignment) {
  static const Case cases[] = {
      {"declare -Ai m=([a]=$1)", "shell-injection/001 warning m=("},
  };
  assert_cases("s/x.sh", "#!/bin/bash\n", cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(backticks_after_a_number_are_inline_code),
      cmocka_unit_test(a_carriage_return_ends_a_python_comment),
      cmocka_unit_test(lines_that_only_look_like_python_comments_keep_their_meaning),
      cmocka_unit_test(carriage_returns_alone_are_named),
      cmocka_unit_test(utf16_is_named_without_its_mark_too),
      cmocka_unit_test(a_nul_byte_in_shell_is_reported_and_hides_nothing),
      cmocka_unit_test(invalid_yaml_names_what_the_editor_left),
      cmocka_unit_test(extensions_may_be_in_capitals),
      cmocka_unit_test(a_block_of_outputs_may_hold_an_empty_line),
      cmocka_unit_test(a_file_whose_path_has_no_name_is_called_as_it_is_written),
      cmocka_unit_test(a_table_of_integers_has_its_finding_at_its_assignment),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
