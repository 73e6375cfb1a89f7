// What Python and JavaScript print, and scripts that one step writes for another.
#include "tests/support/workflows.h"

#define RUN(script) "  - id: a\n    env: {B: \"" BODY "\"}\n    run: |\n      " script "\n"
#define PYTHON(before, code, after)                                                                \
  RUN(before "python3 - <<'END'" after                                                             \
             "\n      import os, sys\n      b = os.environ['B']\n      " code "\n      END")
#define USE(name) "  - run: echo ${{ steps.a.outputs." name " }}\n"
#define PASTED "shell-injection/001 error ${{ steps"

TEST(each_line_keeps_its_own_trust) {
  static const Case cases[] = {
      {PYTHON("", "print('x=' + b); print('y=1')", " >>$GITHUB_OUTPUT") USE("x"), PASTED},
      {PYTHON("", "print('x=' + b); print('y=1')", " >>$GITHUB_OUTPUT") USE("y"), ""},
      {PYTHON("", "print('x=1'); print(b, file=sys.stderr)", " >>$GITHUB_ENV"), ""},
      {PYTHON("", "print('x=' + b)", " >>$GITHUB_ENV"), "env-injection/001 error print"},
      {PYTHON("", "def out(k, v): print(k + '=' + v)\n      out('x', b); out('y', b)",
              " >>$GITHUB_OUTPUT") USE("y"),
       PASTED},
      {RUN("node -e 'console.error(process.env.B); console.log(`x=1`)' >>$GITHUB_ENV"), ""},
      {RUN("node -e 'process.stdout.write(`x=`); console.log(process.env.B)' >>$GITHUB_OUTPUT")
           USE("x"),
       PASTED},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(any_branch_may_print_first) {
  static const Case cases[] = {
      {RUN("echo \"x=$(python3 -c 'import os\n      if os.name: print(1)\n      else: print(\"a\", "
           "os.environ[\"B\"])')\" >>$GITHUB_OUTPUT") USE("x"),
       PASTED},
      {RUN("git log \"$(python3 -c 'import os\n      if os.name: print(1)\n      else: "
           "print(os.environ[\"B\"])')\""),
       "arg-injection/001 error \"$(python3"},
      {RUN("git log \"$(python3 -c 'import os; print(1); print(os.environ[\"B\"])')\""), ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(what_is_not_followed_may_print_the_arguments) {
  static const Case cases[] = {
      {RUN("eval \"$(python3 -c 'print(1)' \"$B\")\""), ""},
      {RUN("eval \"$(python3 -c 'import os; print(1); os.write(1, os.getenv(\"B\"))')\""),
       "shell-injection/001 error \"$(python3"},
      {RUN("eval \"$(python3 -c 'import os; print(1); os.system(\"a\")' \"$B\")\""),
       "shell-injection/001 error \"$(python3"},
      {RUN("eval \"$(python3 -c 'import a, sys; print(1); a.b(sys.stdout)' \"$B\")\""),
       "shell-injection/001 error \"$(python3"},
      {RUN("eval \"$(python3 -c 'import a; a.b()' \"$B\")\""),
       "shell-injection/001 error \"$(python3"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(a_file_of_the_repository_prints_too) {
  static const char *const starts[] = {"node a.js", "./a.js", "npx zx a.js",
                                       "cross-env A=1 node a.js"};
  for (size_t i = 0; i < COUNT_OF(starts); i++) {
    const Example files[] = {
        {WORKFLOW_PATH,
         arena_format(test_arena(), STEPS_ON("issues") RUN("%s >>$GITHUB_OUTPUT") USE("x"),
                      starts[i])},
        {"a.js", "console.log(`x=${process.env.B}`)\n"}};
    assert_files(files, COUNT_OF(files), PASTED);
  }
}

TEST(a_later_step_runs_a_written_script) {
  static const Case cases[] = {
      {"  - run: echo 'eval \"$B\"' >a.sh\n" RUN("bash a.sh"), "shell-injection/001 error a.sh\n"},
      {"  - run: echo 'echo \"$B\"' >a.sh\n" RUN("./a.sh"), ""},
      {RUN("echo \"echo $B\" >a; ./a"), "shell-injection/001 error ./a"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(json_keeps_its_members_and_errors_may_be_merged) {
  static const Case cases[] = {
      {PYTHON("", "import json; print(json.dumps({'a': 1, 'b': [b]}))",
              " >a.json") "      eval \"$(jq -r .a a.json)\"",
       ""},
      {PYTHON("", "import json; json.dump({'a': 1, 'b': [b]}, open('a.json', 'w'))",
              "") "      eval \"$(jq -r '.b[0]' a.json)\"",
       "shell-injection/001 error \"$(jq"},
      {RUN("echo \"x=$(python3 -c 'import json, os, sys; json.dump([os.getenv(\"B\")], "
           "sys.stdout)')\" >>$GITHUB_OUTPUT") USE("x"),
       PASTED},
      {RUN("eval \"$(node -e 'console.error(process.env.B); console.log(1)' 2>&1)\""),
       "shell-injection/001 error \"$(node"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(a_group_holds_what_its_pattern_allows) {
  static const Case cases[] = {
      {PYTHON("", "import re; print('x=' + re.search('a(.*)', b).group(1))", " >>$GITHUB_ENV"), ""},
      {PYTHON("", "import re; print('x=' + re.search('a(.*)', b, re.S).group(1))",
              " >>$GITHUB_ENV"),
       "env-injection/001 error print"},
      {PYTHON("", "import re; print('x=' + re.search('a(.*)', b, re.I | re.S).group(1))",
              " >>$GITHUB_ENV"),
       "env-injection/001 error print"},
      {RUN("node -e 'console.log(`x=` + process.env.B.match(/a(.*)/s)[1])' >>$GITHUB_ENV"),
       "env-injection/001 error console"},
      {PYTHON("", "import re; os.system(re.match('(?P<a>x|y)(?P<b>.+)', b).group('a'))", ""), ""},
      {PYTHON("", "import re; os.system(re.match('(?P<a>x|y)(?P<b>.+)', b).group('b'))", ""),
       "shell-injection/001 error re.match"},
      {RUN("node -e 'eval(process.env.B.match(/(?<a>x|y)(?<b>.+)/).groups.a)'"), ""},
      {RUN("[[ $B =~ ^(x|y)(.+) ]] && eval \"${BASH_REMATCH[1]}\""), ""},
      {RUN("[[ $B =~ ^(x|y)(.+) ]] && eval \"${BASH_REMATCH[2]}\""),
       "shell-injection/001 error \"${"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_line_keeps_its_own_trust),
      cmocka_unit_test(any_branch_may_print_first),
      cmocka_unit_test(what_is_not_followed_may_print_the_arguments),
      cmocka_unit_test(a_file_of_the_repository_prints_too),
      cmocka_unit_test(a_later_step_runs_a_written_script),
      cmocka_unit_test(json_keeps_its_members_and_errors_may_be_merged),
      cmocka_unit_test(a_group_holds_what_its_pattern_allows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
