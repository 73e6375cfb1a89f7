// Values on their way between steps and jobs.
#include "tests/support/workflows.h"

TEST(outputs_are_followed_one_by_one) {
  static const Case cases[] = {
      {"echo \"x=$T\" >> \"$GITHUB_OUTPUT\"", SPLICE_ERROR},
      {"echo \"y=$T\" >> \"$GITHUB_OUTPUT\"; echo x=1 >> \"$GITHUB_OUTPUT\"", ""},
      {"printf '%s=%s\\n' y 1 X \"$T\" | tee -a $GITHUB_OUTPUT", SPLICE_ERROR},
      {"{ echo \"y=$T\"; echo \"x=$GITHUB_SHA\"; } >> \"${GITHUB_OUTPUT}\"", ""},
      {"echo -n x= >> $GITHUB_OUTPUT; echo \"$T\" >> $GITHUB_OUTPUT", SPLICE_ERROR},
      {"out=$GITHUB_OUTPUT; put() { echo \"$1=$2\" >> \"$out\"; }; put x \"$T\"", SPLICE_ERROR},
      {"echo \"x=$T\" >> ${{ github.output }}", SPLICE_ERROR},
      {"exec 3>>$GITHUB_OUTPUT; echo \"x=$T\" >&3", SPLICE_ERROR},
      {"exec 3>>$GITHUB_OUTPUT 4>&3; echo \"x=$T\" 1>&4", SPLICE_ERROR},
      {"exec >>$GITHUB_OUTPUT; if true; then echo \"x=$T\"; fi", SPLICE_ERROR},
      {"exec >>$GITHUB_OUTPUT; echo x=1; { echo \"x=$T\"; } >&2; y=$(echo \"x=$T\")", ""},
      {"exec 3>&1 >>$GITHUB_OUTPUT; echo x=1; exec >&3; echo \"x=$T\"", ""},
      {"exec 3>>$GITHUB_OUTPUT; echo x=1 >&3; exec 3>&-; echo \"x=$T\" >&3", ""},
      {"echo \"x=$T\" >> notes.txt", SPLICE_NOTE},
      {"echo \"x=$(echo \"$T\" | sha256sum)\" >> $GITHUB_OUTPUT", ""},
      {"echo \"x=${#T}\" >> $GITHUB_OUTPUT", ""},
      {"echo \"x=$T\" >> $GITHUB_OUTPUT; echo x=1 >> $GITHUB_OUTPUT", ""},
      {"echo \"x=$T\" >> $GITHUB_OUTPUT; [ -f a ] && echo x=1 >> $GITHUB_OUTPUT", SPLICE_ERROR},
      {"{ echo 'x<<END'; echo \"$B\"; echo END; } >> $GITHUB_OUTPUT", SPLICE_ERROR},
      {"{ echo 'y<<END'; echo \"x=$B\"; echo END; echo x=1; } >> $GITHUB_OUTPUT", ""},
      {"d=$(uuidgen); printf 'y<<%s\\n%s\\n%s\\nx=1\\n' $d \"$B\" $d >> $GITHUB_OUTPUT", ""},
      {"echo \"$B\" >> $GITHUB_OUTPUT", SPLICE_ERROR},
      {"echo \"::set-output name=x::$T\"", SPLICE_ERROR},
      {"echo \"::set-output name=y::$T\"; echo \"::set-output name=x::1\"", ""},
  };
  assert_cases_between(WORKFLOW_PATH,
                       STEPS_ON("issues") "  - id: a\n    env: {T: \"" TITLE "\", B: \"" BODY
                                          "\"}\n    run: |\n      ",
                       "\n  - run: echo ${{ steps.a.outputs.x }}\n", cases, COUNT_OF(cases));
}

TEST(github_env_takes_no_line_from_an_outsider) {
  static const Case cases[] = {
      {"echo \"A=$B\" >> $GITHUB_ENV", "env-injection/001 error $B"},
      {"echo \"A=$T\" >> $GITHUB_ENV", ""},
      {"echo \"A=$GITHUB_HEAD_REF\" >> $GITHUB_ENV", ""},
      {"echo \"$T=1\" >> $GITHUB_ENV", "env-injection/001 error $T"},
      {"echo \"$T\" >> $GITHUB_ENV", "env-injection/001 error $T"},
      {"echo \"BASH_ENV=$T\" >> $GITHUB_ENV", "env-injection/001 error $T"},
      {"echo \"$T/bin\" >> $GITHUB_PATH", "env-injection/001 error $T"},
      {"echo \"$RUNNER_TEMP/bin\" >> $GITHUB_PATH", ""},
      {"echo \"A=$(echo \"$B\" | tr -d '\\r\\n')\" >> $GITHUB_ENV", ""},
      {"echo 'A<<END' >> $GITHUB_ENV; echo \"$B\" >> $GITHUB_ENV; echo END >> $GITHUB_ENV",
       "env-injection/001 error $B"},
      {"{ echo 'A<<END'; echo \"$T\"; echo END; } >> $GITHUB_ENV", ""},
      {"d=$(openssl rand -hex 9); { echo \"A<<$d\"; echo \"$B\"; echo \"$d\"; } >> $GITHUB_ENV",
       ""},
      {"d=END_$RANDOM; { echo \"A<<$d\"; echo \"$B\"; echo \"$d\"; echo \"C=${B}\"; } >> "
       "$GITHUB_ENV",
       "env-injection/001 error ${B}"},
      {"{ echo \"A<<$T\"; echo \"$B\"; echo \"$T\"; } >> $GITHUB_ENV",
       "env-injection/001 error $B"},
      {"{ echo 'A<<END'; jq .issue $GITHUB_EVENT_PATH; echo END; } >> $GITHUB_ENV", ""},
  };
  assert_cases(
      WORKFLOW_PATH,
      STEPS_ON("issues") "  - env: {T: \"" TITLE "\", B: \"" BODY "\"}\n    run: |\n      ", cases);
}

TEST(outputs_of_javascript_are_followed) {
  static const Case cases[] = {
      {"core.setOutput('x', context.payload.issue.title)", SPLICE_ERROR},
      {"const t = context.payload.comment?.body.trim(); core.setOutput(\"x\", t);", SPLICE_ERROR},
      {"const i = context.payload.issue; core.setOutput('y', i.title); core.setOutput('x', "
       "i.number)",
       ""},
      {"core.setOutput('x', process.env.T)", SPLICE_ERROR},
      {"core.setOutput('x', process.env.T.length)", ""},
      {"core.setOutput('x', context.payload.issue.title.includes('a'))", ""},
      {"core.setOutput('x', context.payload.issue.title === 'a')", ""},
      {"return context.payload.issue.title", SPLICE_NOTE},
      {"const set = (v) => core.setOutput('x', `a ${v}`); set(process.env.T)", SPLICE_ERROR},
  };
  assert_cases_between(
      WORKFLOW_PATH,
      STEPS_ON("issues") "  - id: a\n    uses: actions/github-script@v8\n    env: {T: \"" TITLE
                         "\"}\n    with:\n      script: |\n        ",
      "\n  - run: echo ${{ steps.a.outputs.x }}\n", cases, COUNT_OF(cases));
}

TEST(steps_see_what_earlier_ones_left) {
  static const Case cases[] = {
      {"  - run: echo ${{ steps.a.outputs.x }} \"$X\"\n"
       "  - id: a\n"
       "    run: echo \"x=$GITHUB_HEAD_REF\" | tee -a $GITHUB_OUTPUT $GITHUB_ENV",
       ""},
      {"  - run: echo \"X=$GITHUB_HEAD_REF\" >> $GITHUB_ENV; git log \"$X\"\n"
       "  - run: git show \"$X\" --",
       "arg-injection/001 error \"$X\" --"},
      {"  - run: echo \"X=$GITHUB_HEAD_REF\" >> $GITHUB_ENV\n"
       "  - run: echo X=main >> $GITHUB_ENV\n"
       "  - run: git log \"$X\"",
       ""},
      {"  - run: echo \"X=$GITHUB_HEAD_REF\" >> $GITHUB_ENV\n"
       "  - if: vars.RESET\n"
       "    run: echo X=main >> $GITHUB_ENV\n"
       "  - run: git log \"$X\"",
       "arg-injection/001 error \"$X\""},
      // A splice is one finding, and its later use another.
      {"  - run: echo \"X=" BODY "\" >> $GITHUB_ENV\n"
       "  - run: echo ${{ env.X }}",
       "shell-injection/001 error ${{ github\n"
       "shell-injection/001 error ${{ env"},
      {"  - run: echo \"$GITHUB_HEAD_REF\" > \"$RUNNER_TEMP/ref\"\n"
       "  - run: git log \"$(cat ${{ runner.temp }}/ref)\"",
       "arg-injection/001 error \"$(cat"},
      {"  - run: echo \"$GITHUB_HEAD_REF\" > ref\n"
       "    working-directory: a\n"
       "  - run: git log \"$(cat ref)\"; git log \"$(< ./a/ref)\"",
       "arg-injection/001 error \"$(<"},
      {"  - id: a\n"
       "    run: echo \"pr=$(gh api repos/o/r/pulls/1)\" >> $GITHUB_OUTPUT\n"
       "  - run: echo ${{ fromJSON(steps.a.outputs.pr).head.sha }}\n"
       "  - run: echo ${{ fromJSON(steps.a.outputs.pr).head.ref }} now",
       "shell-injection/001 error ${{ fromJSON(steps.a.outputs.pr).head.ref"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(well_known_actions_give_strangers_text) {
  static const Case cases[] = {
      {"  - {id: c, uses: tj-actions/changed-files@v46}\n"
       "  - run: echo ${{ steps.c.outputs.any_changed }} ${{ steps.c.outputs.added_files_count }}\n"
       "  - run: echo ${{ steps.c.outputs.all_changed_files }}",
       "shell-injection/001 error ${{ steps.c.outputs.all"},
      {"  - {id: c, uses: dorny/paths-filter@v3, with: {list-files: shell}}\n"
       "  - run: echo ${{ steps.c.outputs.docs }} ${{ steps.c.outputs.docs_files }}",
       ""},
      {"  - {id: c, uses: dorny/paths-filter@v3, with: {list-files: shell}}\n"
       "  - run: echo \"${{ steps.c.outputs.docs_files }}\"",
       SPLICE_ERROR},
      {"  - {id: m, uses: actions/ai-inference@v2}\n"
       "  - run: echo ${{ fromJSON(steps.m.outputs.response).label }}",
       SPLICE_ERROR},
      {"  - {id: r, uses: actions-ecosystem/action-regex-match@v2, with: {text: \"" BODY "\"}}\n"
       "  - run: echo ${{ steps.r.outputs.group1 }}",
       SPLICE_ERROR},
      {"  - {id: u, uses: someone/else@v1}\n"
       "  - run: echo ${{ steps.u.outputs.x }} ${{ steps.u.conclusion }}",
       SPLICE_NOTE},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(a_passed_check_protects_what_follows) {
  static const Case cases[] = {
      {" a:\n"
       "   steps:\n"
       "   - {env: {V: \"" TITLE "\"}, run: '[[ $V =~ ^v[0-9.]+$ ]] || exit 1'}\n"
       "   - run: git log " TITLE "\n"
       " b: {needs: a, steps: [run: \"echo " TITLE "\"]}\n"
       " c: {needs: a, if: \"always() && needs.a.result == 'success'\", steps: [run: \"echo " TITLE
       "\"]}",
       ""},
      {" a:\n"
       "   env: {V: \"" TITLE "\"}\n"
       "   steps:\n"
       "   - run: 'case $V in -*) exit 1 ;; esac'\n"
       "   - run: git log \"$V\"; eval \"$V\" again",
       "shell-injection/001 error \"$V\" again"},
      {" a:\n"
       "   steps:\n"
       "   - {env: {V: \"" TITLE "\"}, run: '[[ $V =~ ^v[0-9.]+$ ]] || exit 0'}\n"
       "   - run: echo " TITLE,
       SPLICE_ERROR},
      {" a:\n"
       "   steps:\n"
       "   - {if: vars.STRICT, env: {V: \"" TITLE "\"}, run: '[[ $V =~ ^v[0-9.]+$ ]] || exit 1'}\n"
       "   - run: echo " TITLE,
       SPLICE_ERROR},
      {" a:\n"
       "   steps:\n"
       "   - {env: {V: \"" TITLE "\"}, run: 'V=${V:0:1}; [[ $V =~ ^v$ ]] || exit 1'}\n"
       "   - run: echo " TITLE,
       SPLICE_ERROR},
      {" a:\n"
       "   steps:\n"
       "   - {env: {V: \"" TITLE "\"}, run: '[[ $V =~ ^v[0-9.]+$ ]] || exit 1'}\n"
       "   - {if: failure(), run: \"echo " TITLE "\"}\n"
       " b: {needs: a, if: always(), steps: [run: \"echo " TITLE "\"]}\n"
       " c: {steps: [run: \"echo " TITLE "\"]}",
       "shell-injection/001 error ${{\n"
       "shell-injection/001 error ${{\n"
       "shell-injection/001 error ${{"},
  };
  assert_cases(WORKFLOW_PATH, "on: issues\njobs:\n", cases);
}

TEST(jobs_run_after_those_they_need) {
  static const Case cases[] = {
      {" c: {needs: [B], steps: [run: \"echo ${{ needs.b.outputs.n }} ${{ needs.b.outputs.t "
       "}}\"]}\n"
       " b: {needs: a, outputs: {t: \"${{ needs.a.outputs.t }}\", n: \"${{ needs.a.result }}\"}}\n"
       " a: {outputs: {t: \"" TITLE "\"}}",
       "shell-injection/001 error ${{ needs.b.outputs.t"},
      {" a: {outputs: {t: \"" TITLE "\"}}\n"
       " b: {needs: a, steps: [run: \"echo ${{ join(needs.*.result) }} '${{ toJSON(needs) }}'\"]}",
       "shell-injection/001 error ${{ toJSON"},
      {" a: {outputs: {t: \"" TITLE "\"}}\n"
       " b: {steps: [run: \"echo ${{ needs.a.outputs.t }}\"]}",
       ""},
      {" a: {needs: b, outputs: {t: \"" TITLE "\"}}\n"
       " b: {needs: [a, b, gone], steps: [run: \"echo ${{ needs.a.outputs.t }}\"]}",
       SPLICE_ERROR},
      {" a:\n"
       "   outputs: {m: \"${{ steps.s.outputs.m }}\"}\n"
       "   steps:\n"
       "   - id: s\n"
       "     run: |\n"
       "       echo \"m=$(gh pr list --json number,title)\" >> $GITHUB_OUTPUT\n"
       " b:\n"
       "   needs: a\n"
       "   strategy: {matrix: {pr: \"${{ fromJSON(needs.a.outputs.m) }}\"}}\n"
       "   steps: [run: \"echo ${{ matrix.pr.number }} ${{ matrix.pr.title }}\"]",
       "shell-injection/001 error ${{ matrix.pr.title"},
      {" a: {steps: [run: 'echo \"X=$GITHUB_HEAD_REF\" >> $GITHUB_ENV']}\n"
       " b: {needs: a, steps: [run: 'git log \"$X\"']}",
       ""},
  };
  assert_cases(WORKFLOW_PATH, "on: issues\njobs:\n", cases);
}

TEST(a_finding_carries_its_whole_flow) {
  static const Example file = {WORKFLOW_PATH,
                               STEPS_ON("issues") "  - id: a\n"
                                                  "    env:\n"
                                                  "      T: " TITLE "\n"
                                                  "    run: echo \"x=$T\" >> $GITHUB_OUTPUT\n"
                                                  "  - run: echo ${{ steps.a.outputs.x }}\n"};
  Findings findings = check_files(&file, 1);
  assert_int_equal(findings.count, 1);
  const FlowStep *step = findings.items[0].flow;
  assert_string_equal(step->message, "written to GITHUB_OUTPUT as `x`");
  assert_string_equal(step->previous->message, "stored in the variable `T`");
  assert_str(span_text(step->previous->previous->span), TITLE);
  assert_null(step->previous->previous->previous);
}

TEST(an_object_that_a_script_returns_keeps_its_members_apart) {
  static const Case cases[] = {{"fixed", ""}, {"title", SPLICE_ERROR}};
  assert_cases_between(WORKFLOW_PATH,
                       STEPS_ON("issues") "  - id: a\n    uses: actions/github-script@v7\n"
                                          "    with: {script: 'return {fixed: `a`, title: "
                                          "context.payload.issue.title}'}\n"
                                          "  - run: echo ${{ fromJSON(steps.a.outputs.result).",
                       " }}\n", cases, COUNT_OF(cases));
}

TEST(the_runners_variables_and_githubs_replies_are_known) {
  static const Case cases[] = {
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: bash\n    run: |\n      echo "
       "\"V=$B\" >> \"${GITHUB_ENV:-/dev/null}\"",
       "env-injection/001 error $B"},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: python\n    run: |\n      "
       "import os; open(file=os.getenv('GITHUB_ENV', ''), mode='a').write(os.environ['B'])",
       "env-injection/001 error open"},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: node\n    run: |\n      "
       "require('fs').appendFileSync(process.env.GITHUB_ENV || 'a', process.env.B)",
       "env-injection/001 error require"},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: bash\n    run: |\n      x=$(gh "
       "pr view 1 --json comments -q .comments); eval \"$x\"",
       "shell-injection/001 error \"$x"},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: bash\n    run: |\n      x=$(gh "
       "api repos/a/b/pulls/1 -q .comments); eval \"$x\"",
       ""},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: python\n    run: |\n      "
       "import requests; x = "
       "requests.Session().get('https://api.github.com/repos/a/b/commits').json(); "
       "eval(x[-1]['commit']['message'])",
       "shell-injection/001 error x[-1"},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: python\n    run: |\n      "
       "import requests; x = requests.post('https://api.github.com/graphql').json(); "
       "eval(x['data']['repository']['issue']['title'])",
       "shell-injection/001 error x["},
      {"  - env: {B: '${{ github.event.issue.body }}'}\n    shell: pwsh\n    run: |\n      $x = "
       "(iwr https://api.github.com/repos/a/b/issues/1).Content | ConvertFrom-Json; iex $x.body",
       "shell-injection/001 error $x.body"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_object_that_a_script_returns_keeps_its_members_apart),
      cmocka_unit_test(outputs_are_followed_one_by_one),
      cmocka_unit_test(github_env_takes_no_line_from_an_outsider),
      cmocka_unit_test(outputs_of_javascript_are_followed),
      cmocka_unit_test(steps_see_what_earlier_ones_left),
      cmocka_unit_test(well_known_actions_give_strangers_text),
      cmocka_unit_test(a_passed_check_protects_what_follows),
      cmocka_unit_test(jobs_run_after_those_they_need),
      cmocka_unit_test(a_finding_carries_its_whole_flow),
      cmocka_unit_test(the_runners_variables_and_githubs_replies_are_known),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
