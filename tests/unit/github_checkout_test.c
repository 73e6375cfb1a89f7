// When a workflow works on a stranger's files.
#include "tests/support/workflows.h"

TEST(building_a_pull_request_is_a_finding) {
  static const Case cases[] = {
      {"  - uses: actions/checkout@v5.0.0\n"
       "    with: {ref: \"${{ github.event.pull_request.head.sha }}\"}\n"
       "  - run: make test",
       "S10 error make"},
      {"  - uses: actions/checkout@v5.0.0\n"
       "    with: {ref: \"refs/pull/${{ github.event.number }}/merge\"}\n"
       "  - run: npm ci",
       "S10 error npm"},
      {"  - uses: actions/checkout@v5.0.0\n"
       "    with:\n"
       "      ref: ${{ github.event.number && format('refs/pull/{0}/head', github.event.number) || "
       "github.sha }}\n"
       "  - run: make",
       "S10 error make"},
      {"  - uses: actions/checkout@v5.0.0\n"
       "    with: {repository: \"${{ github.event.pull_request.head.repo.full_name }}\"}\n"
       "  - run: claude -p \"review this\"",
       "S9 error claude"},
      {"  - run: gh pr checkout 1\n"
       "  - run: claude -p \"review this\" # repo-config isolation holds",
       "S9 error claude"},
      {"  - id: pr\n"
       "    run: echo \"sha=$(gh pr view 1 --json headRefOid -q .headRefOid)\" >> $GITHUB_OUTPUT\n"
       "  - uses: actions/checkout@v5.0.0\n"
       "    with: {ref: \"${{ steps.pr.outputs.sha }}\"}\n"
       "  - run: make",
       "S10 error make"},
      {"  - {id: pr, uses: someone/pr-info@v1}\n"
       "  - uses: actions/checkout@v5.0.0\n"
       "    with: {ref: \"${{ steps.pr.outputs.head_sha }}\"}\n"
       "  - run: make",
       "S10 error make"},
      {"  - run: make first && gh pr checkout 1 && make second\n"
       "  - run: make third",
       "S10 error make second\n"
       "S10 error make third"},
      {"  - run: git fetch origin pull/1/head:theirs\n"
       "  - run: make first\n"
       "  - run: git switch theirs; make second",
       "S10 error make second"},
      {"  - run: git fetch origin ${{ github.event.pull_request.head.sha }} && git merge "
       "FETCH_HEAD\n"
       "  - run: make",
       "S10 error make"},
      {"  - uses: actions/checkout@v5.0.0\n"
       "    with: {ref: \"${{ github.event.pull_request.head.sha }}\", path: theirs}\n"
       "  - run: make first\n"
       "  - {run: make second, working-directory: theirs/src}\n"
       "  - run: cd theirs && make third",
       "S10 error make second\n"
       "S10 error make third"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(building_the_project_itself_is_not) {
  static const Case cases[] = {
      {"  - uses: actions/checkout@v5\n"
       "  - run: make",
       ""},
      {"  - uses: actions/checkout@v5\n"
       "    with: {ref: \"${{ github.event.pull_request.base.sha }}\"}\n"
       "  - run: make",
       ""},
      {"  - run: make\n"
       "  - uses: actions/checkout@v5\n"
       "    with: {ref: \"${{ github.event.pull_request.head.sha }}\"}\n"
       "  - uses: actions/checkout@v5\n"
       "  - run: make",
       ""},
      {"  - run: git fetch origin pull/1/head && git diff FETCH_HEAD && git checkout main && make",
       ""},
      {"  - run: git checkout ${{ github.event.pull_request.head.sha }} -- docs && make", ""},
      {"  - run: gh pr checkout 1 && execvet run --profile go-fuzz -- go vet ./...", ""},
      {"  - if: github.event.pull_request.head.repo.full_name == github.repository\n"
       "    run: gh pr checkout 1\n"
       "  - run: make",
       ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("[issue_comment, pull_request_target]"), cases);
}

TEST(only_a_privileged_trigger_counts) {
  static const Case cases[] = {
      {"on: pull_request\n"
       "jobs: {j: {steps: [run: gh pr checkout 1 && make]}}",
       ""},
      {"on: {workflow_run: {workflows: [ci]}}\n"
       "jobs: {j: {steps: [run: \"git checkout ${{ github.event.workflow_run.head_sha }} && "
       "make\"]}}",
       "S10 error make"},
      {"on: issue_comment\n"
       "jobs: {a: {steps: [run: gh pr checkout 1]}, b: {needs: a, steps: [run: make]}}",
       ""},
      {"on: pull_request_target\n"
       "jobs: {j: {if: github.event.pull_request.merged, steps: [run: gh pr checkout 1 && make]}}",
       ""},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

TEST(the_gate_follows_calls) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issue_comment\n"
                      "jobs: {j: {uses: ./.github/workflows/r.yml}}\n"},
      {".github/workflows/r.yml", "on: workflow_call\n"
                                  "jobs: {j: {steps: [uses: ./get, run: make]}}\n"},
      {"get/action.yml", "runs: {steps: [{shell: sh, run: gh pr checkout 1}]}\n"},
  };
  assert_files(files, COUNT_OF(files), "S10 error make");
}

TEST(another_runs_artifact_is_a_strangers) {
  static const Case cases[] = {
      {"  - uses: actions/download-artifact@v5\n"
       "    with: {run-id: \"${{ github.event.workflow_run.id }}\"}\n"
       "  - run: echo \"PR=$(cat number)\" >> $GITHUB_ENV",
       "env-injection/001 error $(cat"},
      {"  - uses: actions/checkout@v5\n"
       "  - {uses: dawidd6/action-download-artifact@v9, with: {path: got}}\n"
       "  - run: git log \"$(cat VERSION)\" \"$(cat got/ref)\"",
       "arg-injection/001 error \"$(cat got"},
      {"  - uses: actions/download-artifact@v5\n"
       "  - run: echo \"PR=$(cat number)\" >> $GITHUB_ENV",
       ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("workflow_run"), cases);
}

#define HEAD "github.event.pull_request.head.sha"
#define BUILD(ref)                                                                                 \
  "  steps:\n  - uses: actions/checkout@v5.0.0\n    with:\n      ref: ${{ " ref                    \
  " }}\n  - run: npm ci"

TEST(a_ref_may_depend_on_the_event) {
  static const Case cases[] = {
      {BUILD("github.event_name == 'pull_request' && " HEAD " || github.sha"), ""},
      {BUILD("github.event_name != 'pull_request_target' && " HEAD " || github.sha"), ""},
      {BUILD("github.event_name == 'pull_request_target' && github.sha || " HEAD), ""},
      {BUILD("case(github.event_name == 'pull_request', " HEAD ", github.sha)"), ""},
      {BUILD("case(github.event_name == 'pull_request', github.sha, " HEAD ")"), "S10 error npm"},
      {BUILD("github.event_name == 'pull_request_target' && " HEAD " || github.sha"),
       "S10 error npm"},
      {BUILD("github.event_name == 'pull_request_target' && '' || " HEAD), "S10 error npm"},
      {BUILD("github.event_name == 'pull_request_target' && vars.REF || " HEAD), "S10 error npm"},
      {"  if: \"!endsWith(github.event_name, '_target')\"\n" BUILD(HEAD), ""},
      {"  if: endsWith(github.event_name, '_target')\n" BUILD(HEAD), "S10 error npm"},
  };
  assert_cases(WORKFLOW_PATH, JOB_ON("[pull_request, pull_request_target]"), cases);
}

TEST(an_object_keeps_the_heads_commit) {
#define RETURN(value)                                                                              \
  "  - id: p\n"                                                                                    \
  "    uses: actions/github-script@v7\n"                                                           \
  "    with:\n"                                                                                    \
  "      script: |\n"                                                                              \
  "        const {data: pr} = await github.rest.pulls.get({pull_number: 1})\n"                     \
  "        return " value "\n"
  static const Case cases[] = {
      {RETURN("{a: pr.head.sha, b: pr.base.sha}"), "S10 error make"},
      {RETURN("JSON.stringify({a: pr.head.sha})"), "S10 error make"},
      {RETURN("{a: `refs/pull/${pr.number}/head`}"), "S10 error make"},
      {RETURN("{a: pr.base.sha, b: pr.head.sha}"), ""},
  };
  assert_cases_between(WORKFLOW_PATH, STEPS_ON("issue_comment"),
                       "  - uses: actions/checkout@v4.1.1\n"
                       "    with: {ref: \"${{ fromJSON(steps.p.outputs.result).a }}\"}\n"
                       "  - run: make\n",
                       cases, COUNT_OF(cases));
}

TEST(each_command_of_a_matrix_is_read) {
  static const Case cases[] = {
      {"[ls, make]\n"
       "  steps:\n"
       "  - run: gh pr checkout 1\n"
       "  - run: ${{ matrix.c }}",
       "S10 error ${{"},
      {"[ls, pwd]\n"
       "  steps:\n"
       "  - run: gh pr checkout 1\n"
       "  - run: ${{ matrix.c }}",
       ""},
      {"[view, ci]\n"
       "  steps:\n"
       "  - run: gh pr checkout 1\n"
       "  - run: npm ${{ matrix.c }}",
       "S10 error npm"},
      {"[gh pr checkout 1, make]\n"
       "  steps:\n"
       "  - run: ${{ matrix.c }}\n"
       "  - run: npm ci",
       "S10 error npm"},
  };
  assert_cases(WORKFLOW_PATH, JOB_ON("issue_comment") "  strategy:\n   matrix:\n    c: ", cases);
}

TEST(a_field_of_another_event_is_empty) {
  static const Case cases[] = {
      {"  - uses: actions/checkout@v4.1.1\n"
       "    with: {ref: \"${{ github.event.pull_request.head.sha }}\"}\n"
       "  - run: make",
       ""},
      {"  - uses: actions/checkout@v4.1.1\n"
       "    with: {ref: \"${{ github.event.pull_request.head.sha || github.event.comment.body "
       "}}\"}\n"
       "  - run: make",
       "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issue_comment"), cases);
}

TEST(a_branch_of_a_named_repository_is_a_note) {
  static const Case cases[] = {
      {"  - uses: actions/checkout@v4.1.1\n"
       "    with: {repository: a/b, ref: \"${{ github.head_ref }}\"}\n"
       "  - run: make",
       "S10 note make"},
      {"  - uses: actions/checkout@v4.1.1\n"
       "    with: {repository: a/b, ref: \"${{ github.event.pull_request.head.sha }}\"}\n"
       "  - run: make",
       "S10 error make"},
      {"  - uses: actions/checkout@v4.1.1\n"
       "    with: {repository: \"${{ github.actor }}/b\", ref: \"${{ github.head_ref }}\"}\n"
       "  - run: make",
       "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(a_dispatched_pull_request_is_a_warning) {
#define SENT(field) "${{ github.event.client_payload." field " }}"
#define TAKES(inputs) "  - uses: actions/checkout@v6\n    with: {" inputs "}\n  - run: make"
  static const Case cases[] = {
      {TAKES("ref: \"" SENT("pull_request.head.sha") "\""), "S10 warning make"},
      {TAKES("ref: \"refs/pull/" SENT("number") "/merge\""), "S10 warning make"},
      {TAKES("repository: \"" SENT("pull_request.head.repo.full_name") "\""), "S10 warning make"},
      {"  - run: gh pr checkout 1; make", "S10 warning make"},
      {"  - env: {A: \"" SENT(
           "pull_request.head.sha") "\"}\n    run: git switch -d -- \"$A\"; make",
       "S10 warning make"},
      {TAKES("ref: \"" SENT("pull_request['head']['sha']") "\""), "S10 warning make"},
      {TAKES("ref: \"" SENT("pull_request.base.sha") "\""), ""},
      {TAKES("ref: \"" SENT("pull_request.head.ref") "\""), ""},
      {TAKES("ref: \"" SENT("sha") "\""), ""},
      {TAKES("ref: \"${{ github.event.pull_request.head.sha }}\""), ""},
      {"  - run: gh run download 1; make", ""},
      {TAKES(
           "ref: \"" SENT("pull_request.head.sha") "\"") "\n    if: "
                                                         "github.event.client_payload.pull_request."
                                                         "head.repo.full_name == github.repository",
       ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("repository_dispatch"), cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(building_a_pull_request_is_a_finding),
      cmocka_unit_test(building_the_project_itself_is_not),
      cmocka_unit_test(only_a_privileged_trigger_counts),
      cmocka_unit_test(the_gate_follows_calls),
      cmocka_unit_test(another_runs_artifact_is_a_strangers),
      cmocka_unit_test(a_ref_may_depend_on_the_event),
      cmocka_unit_test(an_object_keeps_the_heads_commit),
      cmocka_unit_test(each_command_of_a_matrix_is_read),
      cmocka_unit_test(a_field_of_another_event_is_empty),
      cmocka_unit_test(a_branch_of_a_named_repository_is_a_note),
      cmocka_unit_test(a_dispatched_pull_request_is_a_warning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
