// Tests that keep a fork's pull request out of a job, and those that only seem to.
#include "tests/support/workflows.h"

#define PULL "github.event.pull_request."
#define IS_FORK PULL "head.repo.full_name != github.repository"
#define BUILD "  - run: gh pr checkout 1; make\n"
#define BUILD_IF(condition) "  - if: " condition "\n    run: gh pr checkout 1; make\n"
#define RUN(script) "  - id: a\n    run: |\n      " script "\n"
#define SCRIPT(code)                                                                               \
  "  - id: a\n    uses: actions/github-script@v7\n    with:\n      script: |\n        "            \
  "const {data: pr} = await github.rest.pulls.get({pull_number: 1})\n        " code "\n"
#define ASK "fork=$(gh pr view 1 --json isCrossRepository -q .isCrossRepository); "
#define RUNS "S10 error make"
#define GUARDED "S10 note make"

TEST(a_condition_excludes_forks) {
  static const Case cases[] = {
      {BUILD_IF(PULL "head.repo.fork == false"), ""},
      {BUILD_IF(PULL "head.repo.html_url == " PULL "base.repo.html_url"), ""},
      {BUILD_IF(PULL "head.repo.fork != true"), ""},
      {BUILD_IF(PULL "head.repo.fork != 'true'"), RUNS},
      {BUILD_IF("github.event.pull_request == null"), ""},
      {BUILD_IF("github.event.pull_request != null"), RUNS},
      {BUILD_IF(PULL "merged_at != null"), ""},
      {BUILD_IF(PULL "user.login == 'dependabot[bot]'"), ""},
      {BUILD_IF("github.actor == 'dependabot[bot]'"), RUNS},
      {BUILD_IF("startsWith(" PULL "head.label, 'a:')"), ""},
      {BUILD_IF("startsWith(" PULL "head.label, 'a')"), RUNS},
      {BUILD_IF("startsWith(" PULL "head.repo.full_name, 'a/')"), ""},
      {BUILD_IF("startsWith(" PULL "head.repo.full_name, 'a')"), RUNS},
      {BUILD_IF("endsWith(" PULL "head.repo.full_name, '/b')"), RUNS},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(the_answer_is_stored_first) {
#define STORE RUN("echo \"fork=${{ " IS_FORK " }}\" >> $GITHUB_OUTPUT")
  static const Case cases[] = {
      {STORE BUILD_IF("steps.a.outputs.fork == 'false'"), GUARDED},
      {STORE BUILD_IF("steps.a.outputs.fork == 'true'"), RUNS},
      {STORE BUILD_IF("steps.a.outputs.fork != true"), RUNS},
      {STORE BUILD_IF("steps.a.outputs.fork"), RUNS},
      {STORE BUILD_IF("${{ !fromJSON(steps.a.outputs.fork) }}"), GUARDED},
      {RUN(ASK "echo \"fork=$fork\" >> $GITHUB_OUTPUT") BUILD_IF("steps.a.outputs.fork != 'true'"),
       GUARDED},
      {RUN(ASK "test -f a && fork=false; echo \"fork=$fork\" >> $GITHUB_OUTPUT")
           BUILD_IF("steps.a.outputs.fork != 'true'"),
       RUNS},
      {RUN(ASK "[ $fork = false ] || { echo ok=false >> $GITHUB_OUTPUT; exit; }; echo ok=true >> "
               "$GITHUB_OUTPUT") BUILD_IF("steps.a.outputs.ok == 'true'"),
       GUARDED},
      {RUN(ASK
           "[ $fork = false ] || echo ok=false >> $GITHUB_OUTPUT; echo ok=true >> $GITHUB_OUTPUT")
           BUILD_IF("steps.a.outputs.ok == 'true'"),
       RUNS},
      {SCRIPT("if (!pr.head.repo.fork) core.setOutput('ok', 'true')")
           BUILD_IF("steps.a.outputs.ok == 'true'"),
       GUARDED},
      {SCRIPT("if (!pr.head.repo.fork) core.setOutput('ok', 'true')")
           BUILD_IF("steps.a.outputs.ok != 'false'"),
       RUNS},
      {SCRIPT("core.setOutput('own', pr.head.repo.full_name === 'a/b')")
           BUILD_IF("steps.a.outputs.own == 'true'"),
       GUARDED},
      {SCRIPT("core.setOutput('own', pr.base.repo.full_name === 'a/b')")
           BUILD_IF("steps.a.outputs.own == 'true'"),
       RUNS},
      {"  - run: a\n  outputs: {fork: \"${{ " IS_FORK " }}\"}\n k:\n  needs: j\n  if: "
       "needs.j.outputs.fork == 'false'\n  steps:\n" BUILD,
       GUARDED},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
  // The field is empty under the second trigger.
  static const Case mixed[] = {{RUN("echo \"fork=${{ " PULL "head.repo.fork }}\" >> $GITHUB_OUTPUT")
                                    BUILD_IF("steps.a.outputs.fork != 'true'"),
                                RUNS}};
  assert_cases(WORKFLOW_PATH, STEPS_ON("[pull_request_target, issue_comment]"), mixed);
}

TEST(a_step_fails_for_forks) {
  static const Case cases[] = {
      {"  - {if: " IS_FORK ", run: exit 1}\n" BUILD, GUARDED},
      {RUN(ASK "[ $fork = false ] || exit 1") "    if: success()\n" BUILD, GUARDED},
      {"  - {if: " IS_FORK ", run: exit 1}\n k:\n  needs: j\n  steps:\n" BUILD, GUARDED},
      {"  - {if: " IS_FORK ", run: exit 0}\n" BUILD, RUNS},
      {"  - {if: " IS_FORK ", run: exit 1, continue-on-error: true}\n" BUILD, RUNS},
      {"  - {if: " IS_FORK ", run: exit 1}\n" BUILD_IF("always()"), RUNS},
      {"  - {if: " IS_FORK " && vars.A, run: exit 1}\n" BUILD, RUNS},
      {"  - {if: failure(), run: exit 1}\n" BUILD, RUNS},
      {RUN(ASK "if [ \"$fork\" = true ]; then exit 1; fi") BUILD, GUARDED},
      {RUN(ASK "[ $fork = false ] || (echo no; exit 1); true") BUILD, GUARDED},
      {RUN(ASK "[ $fork != True ]") BUILD, RUNS},
      {RUN("[ \"$(gh pr view 1 --json isCrossRepository)\" != true ]") BUILD, RUNS},
      {RUN(ASK "[[ $fork == false ]]") BUILD, GUARDED},
      {RUN(ASK "if [ \"$fork\" = false ]; then exit 0; fi; exit 1") BUILD, GUARDED},
      {RUN(ASK "if [ \"$fork\" = true ]; then exit 0; fi") BUILD, RUNS},
      {RUN(ASK "if [ \"$fork\" = false ]; then exit 1; fi") BUILD, RUNS},
      {RUN(ASK "(if [ \"$fork\" = true ]; then exit 1; fi) || true") BUILD, RUNS},
      {RUN(ASK "test -f a && exit; [ \"$fork\" = false ]") BUILD, RUNS},
      {RUN("test -f a && exec b; exit 1") BUILD, RUNS},
      {RUN("trap 'exit 0' EXIT; exit 1") BUILD, RUNS},
      {SCRIPT("if (pr.head.repo.fork) { core.setFailed('no'); return }") BUILD, GUARDED},
      {SCRIPT("if (pr.head.repo.full_name !== 'a/b') throw new Error('no')") BUILD, GUARDED},
      {SCRIPT("if (pr.head.repo.fork) return") BUILD, RUNS},
      {SCRIPT("if (pr.head.repo.fork) process.exit(0)") BUILD, RUNS},
      {SCRIPT("if (pr.head.repo.fork === 'true') core.setFailed('no')") BUILD, RUNS},
      {SCRIPT("try { if (pr.head.repo.fork) throw 1 } catch {}") BUILD, RUNS},
      {SCRIPT("async function f() { throw 1 }; await f().catch(() => {})") BUILD, RUNS},
      {SCRIPT("function f() { process.exit(0) }; if (a) f(); if (b) f(); throw 1") BUILD, RUNS},
      {RUN("source a.sh; maybe_done; exit 1") BUILD, RUNS},
      {SCRIPT("let code; if (a()) code = 1; if (pr.head.repo.fork) process.exit(code)") BUILD,
       RUNS},
      {SCRIPT("if (pr.head.repo.fork) process.exit(1)") BUILD, GUARDED},
      {"  - {shell: python, run: raise SystemExit(0)}\n" BUILD, RUNS},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(anyone_can_comment_on_a_members_pull_request) {
  static const Case cases[] = {
      {RUN(ASK "[ $fork = false ]") "  - {uses: anthropics/claude-code-action@v1, with: "
                                    "{allowed_non_write_users: '*', allowed_tools: Bash}}",
       "prompt-injection/001 error anthropics"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issue_comment"), cases);
}

TEST(without_forks_a_maintainer_names_the_branch) {
  static const Case cases[] = {
      {"  - if: github.event.pull_request.head.repo.full_name == github.repository\n    run: echo "
       "\"${{ github.head_ref }}\"",
       SPLICE_NOTE},
      {"  - if: github.event_name == 'push'\n    run: echo \"${{ "
       "github.event.pull_request.head.ref }}\"",
       SPLICE_NOTE},
      {"  - if: github.event.pull_request.head.repo.full_name == github.repository\n    run: git "
       "fetch origin \"$GITHUB_HEAD_REF\"",
       ""},
      {"  - if: github.event.pull_request.head.repo.full_name == github.repository\n    run: echo "
       "\"${{ github.event.pull_request.title }}\"",
       SPLICE_ERROR},
      {"  - if: github.event.pull_request.merged\n    run: echo \"${{ github.head_ref }}\"",
       SPLICE_ERROR},
      {"  - if: github.event.pull_request.head.repo.full_name == github.repository || "
       "github.event.action == 'opened'\n    run: echo \"${{ github.head_ref }}\"",
       SPLICE_ERROR},
      {"  - if: github.event.workflow_run.event == 'pull_request'\n    run: echo \"${{ "
       "github.event.workflow_run.head_branch }}\"",
       SPLICE_ERROR},
      {"  - if: github.event.workflow_run.event == 'push'\n    run: echo \"${{ "
       "github.event.workflow_run.head_branch }}\"",
       SPLICE_NOTE},
      {"  - if: github.event.pull_request.user.login == 'renovate[bot]'\n    run: gh pr checkout "
       "1; make",
       ""},
      {"  - if: github.event.pull_request.head.user.login == github.repository_owner\n    run: gh "
       "pr checkout 1; make",
       ""},
      {"  - run: git checkout \"origin/$GITHUB_HEAD_REF\"; make", GUARDED},
      {"  - if: github.event.pull_request.head.user.login == github.actor\n    run: gh pr checkout "
       "1; make",
       RUNS},
      {"  - run: git remote set-url origin \"$U\"; git fetch; git checkout "
       "\"origin/$GITHUB_HEAD_REF\"; make",
       RUNS},
      {"  - run: git checkout \"fork/$GITHUB_HEAD_REF\"; make", RUNS},
      {"  - run: git fetch origin \"pull/1/head:refs/remotes/origin/$GITHUB_HEAD_REF\"; git "
       "checkout \"origin/$GITHUB_HEAD_REF\"; make",
       RUNS},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("[push, pull_request_target]"), cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_condition_excludes_forks),
      cmocka_unit_test(the_answer_is_stored_first),
      cmocka_unit_test(a_step_fails_for_forks),
      cmocka_unit_test(anyone_can_comment_on_a_members_pull_request),
      cmocka_unit_test(without_forks_a_maintainer_names_the_branch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
