// Whose text gh, git and jq print.
#include "catalog/tables/jq_functions.h"
#include "lint/programs/output/jq.h"
#include "tests/support/workflows.h"

#define CAPTURE STEPS_ON("issues") "  - run: |\n      x=$("
#define assert_printed(cases)                                                                      \
  assert_cases_between(WORKFLOW_PATH, CAPTURE, ")\n      eval \"echo $x\"\n", cases,               \
                       COUNT_OF(cases))
#define OUTSIDERS "shell-injection/001 error \"echo"
#define CALLERS "shell-injection/001 warning \"echo"
#define UNKNOWN "shell-injection/001 note \"echo"

#define assert_lines(cases)                                                                        \
  assert_cases_between(WORKFLOW_PATH, CAPTURE, ")\n      echo \"X=$x\" >> $GITHUB_ENV\n", cases,   \
                       COUNT_OF(cases))
#define MANY_LINES "env-injection/001 error $x"

TEST(gh_is_judged_by_its_fields) {
  static const Case cases[] = {
      {"gh pr view 1", OUTSIDERS},
      {"gh pr view 1 --json title --jq .title", OUTSIDERS},
      {"gh pr view 1 --json=number,title -q .number", ""},
      {"gh pr view 1 --json number,state,headRefOid", ""},
      {"gh pr view 1 --json number,headRefName", OUTSIDERS},
      {"gh pr view 1 --json files -q '.files[].path'", OUTSIDERS},
      {"gh pr view 1 --json author -q .author.login", ""},
      {"gh pr view 1 --json labels -q '.labels[].name'", UNKNOWN},
      {"gh pr view 1 --json title,number --template '{{.number}}'", ""},
      {"gh pr view 1 --json title,number -t '{{.title}}'", OUTSIDERS},
      {"gh issue list --json number,title --jq '.[0].number'", ""},
      {"gh pr diff 1 --name-only", OUTSIDERS},
      {"gh pr create --title \"$GITHUB_HEAD_REF\"", ""},
      {"gh release view --json body -q .body", UNKNOWN},
      {"gh api repos/o/r/pulls/1 --jq .head.ref", OUTSIDERS},
      {"gh api repos/o/r/pulls/1 --jq .head.sha", ""},
      {"gh api \"repos/o/r/pulls/$N/files?per_page=9\" --jq '.[].filename'", OUTSIDERS},
      {"gh api repos/o/r/issues/1/labels --jq '.[].name'", UNKNOWN},
      {"gh api repos/o/r/releases/latest --jq .body", UNKNOWN},
      {"gh api \"users/$GITHUB_HEAD_REF\"", UNKNOWN},
      {"gh api graphql -f query=q --jq .data.repository.issue.body", OUTSIDERS},
      {"p=$(gh api repos/o/r/pulls/1); echo \"$p\" | jq .head | jq -r .sha", ""},
      {"p=$(gh api repos/o/r/pulls/1); echo \"$p\" | jq .head | jq -r .ref", OUTSIDERS},
      {"gh pr view 1 --json title,number > p.json; jq .number p.json", ""},
      {"gh pr view 1 --json body -q .body | jq .number", OUTSIDERS},
  };
  assert_printed(cases);
}

TEST(git_is_judged_by_its_format) {
  static const Case cases[] = {
      {"git log -1", OUTSIDERS},
      {"git log --oneline", OUTSIDERS},
      {"git log -1 --pretty=%B", OUTSIDERS},
      {"git log --format='%h %an'", OUTSIDERS},
      {"git log --pretty=format:'%H %cI %%s'", ""},
      {"git log --format=%D", UNKNOWN},
      {"git show -s --format=%ct", ""},
      {"git show --format=%ct", OUTSIDERS},
      {"git show HEAD:VERSION", UNKNOWN},
      {"git diff --name-only HEAD~1", OUTSIDERS},
      {"git diff --shortstat", ""},
      {"git diff --name-only HEAD~1 | wc -l", ""},
      {"git -C a rev-parse --short HEAD", ""},
      {"git rev-list --count HEAD", ""},
      {"git rev-parse --abbrev-ref HEAD", UNKNOWN},
  };
  assert_printed(cases);
}

TEST(jq_is_judged_by_its_filter) {
  static const Case cases[] = {
      {"jq -r .comment.body \"$GITHUB_EVENT_PATH\"", OUTSIDERS},
      {"jq -r .issue.number < $GITHUB_EVENT_PATH", ""},
      {"cat $GITHUB_EVENT_PATH | jq -r '.issue | .\"title\"'", OUTSIDERS},
      {"jq -r '.[\"issue\"].user.login' ${{ github.event_path }}", ""},
      {"jq -r .client_payload.number $GITHUB_EVENT_PATH", CALLERS},
      {"jq . $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq '.issue.body | length' $GITHUB_EVENT_PATH", ""},
      {"jq '.issue.title == \"a\" or (.issue.body | test(\"b\"; \"i\"))' $GITHUB_EVENT_PATH", ""},
      {"jq '.commits[] | select(.message | contains(\"a\")) | .id' $GITHUB_EVENT_PATH", ""},
      {"jq -r '.commits | map(.message) | join(\",\")' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -r '[.commits[].id] | first' $GITHUB_EVENT_PATH", ""},
      {"jq -r '.issue.number // .issue.title' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -r '\"#\\(.issue.number)\"' $GITHUB_EVENT_PATH", ""},
      {"jq -r '\"#\\(.issue.number) \" + .issue.title' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -r 'if .issue.body then \"a\" elif .x then 1 else \"b\" end' $GITHUB_EVENT_PATH", ""},
      {"jq -r '.issue as $i | $i.title' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq '.issue | {n: .number, title}' $GITHUB_EVENT_PATH | jq .n", ""},
      {"jq '.issue | {number: .title}' $GITHUB_EVENT_PATH | jq .number", OUTSIDERS},
      {"jq -r '.issue.title | sub(\"a\"; \"b\")' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -r '.issue.title | @base64' $GITHUB_EVENT_PATH", ""},
      {"jq -r '.issue.title | @sh' $GITHUB_EVENT_PATH", ""},
      {"jq -r '@sh \"T=\\(.issue.title)\"' $GITHUB_EVENT_PATH", ""},
      {"jq -r 'def f: .title; .issue | f' $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -r \"$FILTER\" $GITHUB_EVENT_PATH", OUTSIDERS},
      {"jq -n --arg a \"$GITHUB_HEAD_REF\" '{a: $a}'", OUTSIDERS},
      {"jq -n --arg a \"$GITHUB_HEAD_REF\" '$a == \"b\"'", ""},
      {"jq -r .title package.json", UNKNOWN},
  };
  assert_printed(cases);
}

TEST(only_some_output_has_many_lines) {
  static const Case cases[] = {
      {"gh pr view 1 --json title -q .title", ""},
      {"gh pr view 1 --json body -q .body", MANY_LINES},
      {"gh pr view 1 --json body", ""},
      {"gh pr list --json title -q '.[].title'", MANY_LINES},
      {"gh pr list --json title -q '.[0].title'", ""},
      {"gh pr list --json title -q 'map(.title) | join(\"\\n\")'", MANY_LINES},
      {"jq .issue.body $GITHUB_EVENT_PATH", ""},
      {"jq -r .issue.body $GITHUB_EVENT_PATH", MANY_LINES},
      {"git log -1 --format=%s", ""},
      {"git log -n 1 --format=%B", MANY_LINES},
      {"git log --format=%s", MANY_LINES},
      {"git diff --name-only HEAD~1", MANY_LINES},
  };
  assert_lines(cases);
}

TEST(any_filter_gives_a_result) {
  static const char *const tokens[] = {".",    ".a",     "[",  "]",   "(", ")",  "{",    "}",
                                       "\"",   "\\(",    "\\", "|",   ",", ":",  "if ",  " then ",
                                       " end", " as $v", "$v", "map", "+", "//", "try ", "#"};
  Random random = {11};
  const Data *input = data_field(test_arena(), STR("issue"), (Span){0});
  for (int round = 0; round < 5000; round++) {
    Buffer filter = {.arena = test_arena()};
    for (size_t i = random_below(&random, 10); i > 0; i--)
      buffer_add_text(&filter, RANDOM_PICK(&random, tokens));
    JqResult result = jq_apply(test_arena(), buffer_str(&filter), input,
                               data_record(test_arena(), NULL), (Span){0});
    assert_non_null(data_summary(test_arena(), result.data, (Span){0}));
  }
}

TEST(other_programs_print_outsiders_text_too) {
  static const Case cases[] = {
      {"curl -s https://api.github.com/repos/o/r/pulls/1 | jq -r .head.ref", OUTSIDERS},
      {"curl -s https://api.github.com/repos/o/r/pulls/1 | jq -r .head.sha", ""},
      {"curl -s https://api.github.com/repos/o/r/releases/latest | jq -r .body", UNKNOWN},
      {"curl -so out -w '%{http_code}' https://api.github.com/repos/o/r/pulls/1", UNKNOWN},
      {"curl -s https://example.com/pulls/1 | jq -r .title", UNKNOWN},
      {"wget -qO- https://api.github.com/repos/o/r/pulls/1 | jq -r .title", OUTSIDERS},
      {"wget https://api.github.com/repos/o/r/pulls/1 | jq -r .title", UNKNOWN},
      {"curl -so a https://api.github.com/repos/o/r/pulls/1; jq -r .title a", OUTSIDERS},
      {"curl -so a https://api.github.com/repos/o/r/pulls/1; jq -r .number a", ""},
      {"curl -w '%{http_code}' https://api.github.com/repos/o/r/pulls/1 | jq -r .title", OUTSIDERS},
      {"curl -d @a https://api.openai.com/v1/responses | jq -r .output", OUTSIDERS},
      {"curl -d @a https://api.openai.com/v1/models | jq -r .output", UNKNOWN},
      {"claude -p 'Name a file'", OUTSIDERS},
      {"claude --version", UNKNOWN},
      {"printenv GITHUB_HEAD_REF", OUTSIDERS},
      {"printenv GITHUB_SHA", ""},
      {"gh pr view | openssl dgst -sha256", ""},
      {"gh pr view | openssl sha1", ""},
      {"gh pr view | openssl enc -d", OUTSIDERS},
      {"gh pr view | awk 'END { print NR }'", ""},
      {"gh pr view | awk '{print length}'", ""},
      {"gh pr view | awk '{print $NF}'", OUTSIDERS},
      {"gh api repos/o/r/pulls -q '.[] | [.number, .title] | @tsv' | { read -r a b; echo $a; }",
       ""},
      {"gh api repos/o/r/pulls -q '.[] | [.merged_at, .title] | @tsv' | { read -r a b; echo $a; }",
       OUTSIDERS},
      {"gh api repos/o/r/pulls -q '.[] | [.merged_at, .title] | @tsv' | cut -f1", ""},
      {"gh pr list --json number,title -q '.[]' | { read -r a; jq .number <<<\"$a\"; }", ""},
      {"gh pr list --json number,title -q '.[]' | { read a; jq .number <<<\"$a\"; }", OUTSIDERS},
  };
  assert_printed(cases);
}

TEST(any_function_takes_any_input) {
  Arena *arena = test_arena();
  const Data *field = data_field(arena, STR("issue"), (Span){0});
  const Data *inputs[] = {data_trusted(),
                          data_nothing(),
                          data_record(arena, NULL),
                          data_list(arena, data_trusted(), (Span){0}),
                          data_from_word(arena, (Word){0}),
                          field};
  for (size_t i = 0; i < CATALOG_JQ_FUNCTIONS_COUNT; i++)
    for (size_t j = 0; j < COUNT_OF(inputs); j++) {
      JqResult result = jq_apply(arena, str_from(catalog_jq_functions[i].function), inputs[j],
                                 data_record(arena, NULL), (Span){0});
      assert_true(inputs[j] == field ||
                  data_summary(arena, result.data, (Span){0})->trust == TRUST_TRUSTED);
    }
}

TEST(a_value_comes_out_of_a_programs_variables_and_errors) {
  static const Case cases[] = {
      {"eval \"$(jq -rn env.T)\"", "shell-injection/001 error \"$("},
      {"eval \"$(jq -n '{a: $ENV.T, b: 1}' | jq -r .a)\"", "shell-injection/001 error \"$("},
      {"eval \"$(jq -n '{a: $ENV.T, b: 1}' | jq -r .b)\"", ""},
      {"eval \"$(gh api user --jq 'env[\"T\"]')\"", "shell-injection/001 error \"$("},
      {"eval \"$(jq -rn 'def a: env.T; a')\"", "shell-injection/001 error \"$("},
      {"eval \"$(awk 'BEGIN { print ENVIRON[\"T\"] }')\"", "shell-injection/001 error \"$("},
      {"eval \"$(yq -n 'strenv(T)')\"", "shell-injection/001 error \"$("},
      {"eval \"$(jq -rn 'env.T | length')\"", ""},
      {"eval \"$(git rev-parse --verify \"a/$T\" 2>&1)\"", "shell-injection/001 error \"$("},
      {"eval \"$(git rev-parse --verify \"a/$T\")\"", ""},
      {"eval \"$(git rev-parse --verify \"a/$T\" 2>&1 2>/dev/null)\"", ""},
      {"docker run -e T alpine sh -c 'eval \"$T\"'", "shell-injection/001 error \"$T"},
      {"docker run alpine sh -c 'eval \"$T\"'", ""},
      {"echo \"$T\" | awk '{ a = $1; c = \"echo \" a; system(c) }'",
       "shell-injection/001 error '{"},
      {"echo \"$T\" | awk '{ a = $1; c = \"date\"; c | getline d; print a d }'", ""},
  };
  assert_cases(WORKFLOW_PATH,
               JOB_ON("issues") "  env: {T: '" TITLE "'}\n  steps:\n  - run: |\n      ", cases);
}

TEST(code_that_is_not_read_says_so) {
  static const Case cases[] = {
      {"perl -e 'system(\"echo $ENV{T}\")'", "syntax/001 warning 'system"},
      {"echo \"$T\" | perl -ne 'print `echo $_`'", "syntax/001 warning 'print"},
      {"ruby -e 'system(ARGV[0])' -- \"$T\"", "syntax/001 warning 'system"},
      {"php -r 'shell_exec(getenv(\"T\"));'", "syntax/001 warning 'shell_exec"},
      {"lua -e 'os.execute(os.getenv(\"T\"))'", "syntax/001 warning 'os"},
      {"echo \"$T\" | perl -pe 's/a/b/'; perl -e 'system(\"date\")'", ""},
      {"echo \"$T\" | perl -ne 'print $1 if /```a(.*)```|system: (.*)/; s/`//g; eval { 1 }'", ""},
      {"perl -e 'alarm 5; exec @ARGV' \"${#T}\"", ""},
  };
  assert_cases(WORKFLOW_PATH,
               JOB_ON("issues") "  env: {T: '" TITLE "'}\n  steps:\n  - run: |\n      ", cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gh_is_judged_by_its_fields),
      cmocka_unit_test(git_is_judged_by_its_format),
      cmocka_unit_test(jq_is_judged_by_its_filter),
      cmocka_unit_test(only_some_output_has_many_lines),
      cmocka_unit_test(any_filter_gives_a_result),
      cmocka_unit_test(other_programs_print_outsiders_text_too),
      cmocka_unit_test(any_function_takes_any_input),
      cmocka_unit_test(a_value_comes_out_of_a_programs_variables_and_errors),
      cmocka_unit_test(code_that_is_not_read_says_so),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
