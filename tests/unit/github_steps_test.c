// What runs a step, and what its inputs, matrix and variables hold.
#include "tests/support/workflows.h"

TEST(inputs_are_trusted_by_type) {
  static const Case cases[] = {
      {"on: {workflow_dispatch: {inputs: {n: {type: number}, e: {type: environment}}}}\n"
       "jobs: {j: {steps: [run: \"echo ${{ inputs.n }} ${{ github.event.inputs.E }}\"]}}",
       ""},
      {"on: {workflow_dispatch: {inputs: {Tag: {}}}}\n"
       "jobs: {j: {steps: [run: \"echo ${{ github.event.inputs.tag }}\"]}}",
       SPLICE_WARNING},
      {"on:\n"
       "  workflow_call: {inputs: {a: {type: string}}}\n"
       "  workflow_dispatch: {inputs: {a: {type: boolean}}}\n"
       "jobs: {j: {steps: [run: \"echo ${{ inputs.a }}\"]}}",
       SPLICE_WARNING},
      {"on: {workflow_call: {inputs: {a: {type: string}}}}\n"
       "jobs: {j: {steps: [run: \"echo '${{ toJSON(inputs) }}'\"]}}",
       SPLICE_WARNING},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

TEST(an_actions_inputs_are_strings) {
  static const Case cases[] = {
      {"inputs: {dry: {type: boolean, description: \"as in ${{ an example\"}}\n"
       "runs: {using: composite, steps: [{shell: sh, run: \"echo ${{ inputs.dry }}\"}]}",
       SPLICE_WARNING},
      {"inputs: {s: {default: pwsh}}\nruns: {steps: [{shell: \"${{ inputs.s }}\", env: {A: \"${{ "
       "github.head_ref }}\"}, run: \"iex $env:A\"}]}",
       "shell-injection/001 error $env:A"},
      {"inputs: {s: {}}\nruns: {steps: [{shell: \"${{ inputs.s }}\", run: date}]}",
       "arg-injection/003 warning \"${{ inputs.s"},
      {"runs: {using: node20, main: index.js}", ""},
  };
  assert_cases("action.yml", "", cases);
}

TEST(matrices_keep_their_keys_apart) {
  static const Case cases[] = {
      {" j:\n"
       "   strategy: {matrix: {a: [x, y], b: [x, \"" TITLE "\"]}}\n"
       "   steps:\n"
       "   - run: echo ${{ matrix.a }} ${{ matrix.b }}",
       "shell-injection/001 error ${{ matrix.b"},
      {" j:\n"
       "   strategy:\n"
       "     matrix:\n"
       "       a: [1]\n"
       "       include: [{a: 2, t: {u: \"" TITLE "\", v: x}}]\n"
       "       exclude: [{a: \"" TITLE "\"}]\n"
       "   steps:\n"
       "   - run: echo ${{ matrix.a }} ${{ matrix.t.v }} ${{ matrix.t.u }}",
       "shell-injection/001 error ${{ matrix.t.u"},
      {" j:\n"
       "   strategy: {matrix: \"${{ fromJSON(github.event.issue.body) }}\"}\n"
       "   steps: [run: \"echo ${{ matrix.any }}\"]",
       SPLICE_ERROR},
      {" j:\n"
       "   strategy: {matrix: {include: \"${{ fromJSON(github.event.issue.body) }}\"}}\n"
       "   steps: [run: \"echo ${{ matrix.any }}\"]",
       SPLICE_ERROR},
      {" j:\n"
       "   strategy:\n"
       "     matrix: ${{ fromJSON('{\"a\":[\"x\",\"y\"]}') }}\n"
       "   steps: [run: \"echo ${{ matrix.a }}\"]",
       ""},
      // The one value of a key is read as part of the script.
      {" j:\n"
       "   strategy: {matrix: {tool: [git log]}}\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps: [run: '${{ matrix.tool }} \"$T\"']",
       "arg-injection/001 error \"$T\""},
  };
  assert_cases(WORKFLOW_PATH, "on: issues\njobs:\n", cases);
}

TEST(the_nearest_env_wins) {
  static const Case cases[] = {
      {"env: {T: \"" TITLE "\"}\n"
       "jobs: {j: {steps: [run: 'git log \"$T\"']}}",
       "arg-injection/001 error \"$T\""},
      {"env: {T: \"" TITLE "\"}\n"
       "jobs: {j: {env: {T: main}, steps: [run: 'git log \"$T\" ${{ env.T }}']}}",
       ""},
      {"env: {T: \"" TITLE "\"}\n"
       "jobs: {j: {steps: [{env: {U: \"${{ env.T }}\", T: x}, run: 'git log \"$T\" \"$U\"'}]}}",
       "arg-injection/001 error \"$U\""},
      {"env: {T: \"" TITLE "\"}\n"
       "jobs: {j: {steps: [{env: {U: \"refs/heads/${{ env.T }}\"}, run: 'git log \"$U\" "
       "\"$t\"'}]}}",
       ""},
      {"jobs: {j: {steps: [{env: {T: \"" TITLE "\"}, run: date}, run: 'git log \"$T\"']}}", ""},
      {"jobs: {j: {container: {env: {T: \"" TITLE "\"}}, steps: [run: 'eval \"$T\"']}}",
       "shell-injection/001 error \"$T\""},
      {"env: {NODE_OPTIONS: \"" TITLE "\"}\n"
       "jobs: {}",
       "env-injection/001 error \"${{"},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

#define FROM_BODY "'${{ fromJSON(github.event.issue.body) }}'"
#define EACH_OF(mappings) "strategy: {matrix: {m: [" mappings "]}}\n  "

TEST(an_expression_may_give_an_env) {
  static const Case cases[] = {
      {"env: " FROM_BODY, "env-injection/001 error '${{"},
      {"env:\n   ${{ insert }}: " FROM_BODY, "env-injection/001 error '${{"},
      {"env:\n   " TITLE ": a", "env-injection/001 error ${{"},
      {"env:\n   A_${{ github.run_id }}: " TITLE, ""},
      {"env: ${{ secrets }}", ""},
      {EACH_OF("{B: a}, {BASH_ENV: '" TITLE "'}") "env: ${{ matrix.m }}",
       "env-injection/001 error ${{ matrix"},
      {EACH_OF("{B: a}, {T: '" TITLE "'}") "env: ${{ matrix.m }}\n  steps: [run: eval $T]",
       "shell-injection/001 error $T"},
      {EACH_OF("{B: a}, {T: a}") "env: {T: '" TITLE "'}\n"
                                 "  steps: [{env: '${{ matrix.m }}', run: eval $T}]",
       "shell-injection/001 error $T"},
      {EACH_OF("{T: a}") "env: {T: '" TITLE "'}\n"
                         "  steps: [{env: '${{ matrix.m }}', run: eval $T}]",
       ""},
  };
  assert_cases(WORKFLOW_PATH, JOB_ON("issues") "  ", cases);
}

TEST(other_mappings_that_an_expression_gives_are_reported) {
  static const Case cases[] = {
      {"steps: [{uses: a/b@v1, with: " FROM_BODY "}]", "syntax/001 warning '${{"},
      {"steps: [{uses: a/b@v1, with: '${{ fromJSON(vars.W) }}'}]", "syntax/001 note '${{"},
      {"steps: [{uses: a/b@v1, with: {'${{ insert }}': " FROM_BODY "}}]",
       "syntax/001 warning '${{ insert"},
      {"services: " FROM_BODY, "syntax/001 warning '${{"},
      {"defaults: {run: " FROM_BODY "}", "syntax/001 warning '${{"},
      {"strategy: {matrix: {'${{ insert }}': " FROM_BODY "}}", "syntax/001 warning '${{ insert"},
      {"strategy: {matrix: " FROM_BODY "}", ""},
  };
  assert_cases(WORKFLOW_PATH, JOB_ON("issues") "  ", cases);
}

TEST(a_published_action_is_judged_with_its_defaults) {
  static const char text[] =
      "inputs: {ref: {default: '${{ github.head_ref }}'}, sha: {default: '${{ github.sha }}'}}\n"
      "runs: {steps: [{shell: sh, run: 'echo ${{ inputs.ref }} ${{ inputs.sha }}'}]}";
  assert_files(&(Example){"action.yml", text}, 1, SPLICE_ERROR "\n" SPLICE_WARNING);
  assert_files(&(Example){".github/actions/a/action.yml", text}, 1,
               SPLICE_WARNING "\n" SPLICE_WARNING);
}

TEST(a_shell_with_arguments_is_a_command) {
  static const Case cases[] = {
      {"bash " TITLE " {0}", "arg-injection/001 error ${{"},
      {"bash -c \"echo " TITLE "; . {0}\"", SPLICE_ERROR},
      {"env T=${{ github.head_ref }} bash {0}", ""},
  };
  assert_cases(WORKFLOW_PATH,
               STEPS_ON("issues") "  - run: id\n  defaults:\n   run:\n    shell: ", cases);
}

TEST(each_input_is_a_variable_of_the_code_that_an_action_runs) {
  static const Case cases[] = {
      {"actions/github-script@v7\n    with: {t: '" TITLE "', script: eval(core.getInput('t'))}",
       "shell-injection/001 error core"},
      {"actions//github-script/@v7\n    with: {t: '" TITLE "', script: eval(process.env.INPUT_T)}",
       "shell-injection/001 error process"},
      {"actions/github-script@v7\n    with: {t: '" TITLE
       "', u: a, script: eval(core.getInput('u'))}",
       ""},
      {"docker://alpine\n    with: {t: '" TITLE "', args: 'sh -c \"eval $INPUT_T\"'}",
       "shell-injection/001 error $INPUT_T"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues") "  - uses: ", cases);
}

#define OLD_COMMANDS "ACTIONS_ALLOW_UNSECURE_COMMANDS: true, "

TEST(a_step_may_print_commands_to_the_runner) {
  static const Case cases[] = {
      {OLD_COMMANDS "T: '" TITLE "'}, run: 'echo a \"$T\"'}", "env-injection/001 error $T"},
      {"ACTIONS_ALLOW_UNSECURE_COMMANDS: false, T: '" TITLE "'}, run: 'echo \"$T\"'}", ""},
      {OLD_COMMANDS "T: '" TITLE "'}, run: 'echo \"$T\" >a'}", ""},
      {OLD_COMMANDS "T: '${{ github.head_ref }}'}, run: 'echo \"$T\"'}", ""},
      {OLD_COMMANDS "T: '${{ github.head_ref }}'}, run: 'echo \"::set-env name=A::$T\"'}\n"
                    "  - run: echo ${{ env.A }}",
       SPLICE_ERROR},
      {"T: '" TITLE "'}, id: a, shell: python,\n"
       "     run: 'import os; print(\"::set-output name=x::\" + os.environ[\"T\"])'}\n"
       "  - run: echo ${{ steps.a.outputs.x }}",
       SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues") "  - {env: {", cases);
}

TEST(windows_finds_a_variable_in_any_letter_case) {
  static const Case cases[] = {
      {"windows-latest", "shell-injection/001 error $env"},
      {"ubuntu-latest", ""},
  };
  assert_cases(WORKFLOW_PATH,
               "jobs:\n j:\n  steps: [{shell: pwsh, env: {Title: '" TITLE
               "'}, run: 'iex $env:TITLE'}]\n  runs-on: ",
               cases);
}

TEST(the_shell_decides_how_a_script_is_read) {
  static const Case cases[] = {
      {" j: {runs-on: windows-2022, env: {T: \"" TITLE "\"}, steps: [run: 'git log \"$T\"']}", ""},
      {" j: {runs-on: [self-hosted, Windows], steps: [run: 'echo \"" TITLE "\"']}", SPLICE_ERROR},
      {" j:\n"
       "   runs-on: ${{ matrix.os }}\n"
       "   strategy: {matrix: {include: [os: windows-2022, os: windows-11-arm]}}\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps: [run: 'git log \"$T\"']",
       ""},
      {" j:\n"
       "   runs-on: ${{ matrix.os }}\n"
       "   strategy: {matrix: {os: [windows-2022, macos-15]}}\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps: [run: 'git log \"$T\"']",
       "arg-injection/001 error \"$T\""},
      {" j:\n"
       "   runs-on: windows-2022\n"
       "   defaults: {run: {shell: 'C:\\tools\\bash.exe -l {0}'}}\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps: [run: 'git log \"$T\"', {shell: cmd, run: 'git show \"$T\"'}]",
       "arg-injection/001 error \"$T\"',"},
      {" j:\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps:\n"
       "   - shell: python\n"
       "     run: |\n"
       "       import os\n"
       "       os.system(\"echo \" + os.environ[\"T\"])",
       "shell-injection/001 error os.environ"},
      {" j: {steps: [{shell: \"Rscript {0}\", run: 'print(\"" TITLE "\")'}]}", SPLICE_ERROR},
      {" j: {steps: [{shell: \"" TITLE " {0}\", run: date}]}", "arg-injection/003 error \"${{"},
      // Only a shell that stops on errors makes a bare test a check.
      {" j:\n"
       "   env: {T: \"" TITLE "\"}\n"
       "   steps:\n"
       "   - shell: bash {0}\n"
       "     run: '[[ $T =~ ^[a-z]+$ ]]; git show \"$T\" --; date'\n"
       "   - run: '[[ $T =~ ^[a-z]+$ ]]; git log \"$T\"'",
       "arg-injection/001 error \"$T\" --"},
  };
  assert_cases(WORKFLOW_PATH, "on: issues\njobs:\n", cases);
}

TEST(actions_that_run_an_input) {
  static const Case cases[] = {
      {"  - uses: Actions/GitHub-Script@v8\n"
       "    with: {Script: \"core.info(`" TITLE "`)\"}",
       SPLICE_ERROR},
      {"  - uses: actions/github-script@v8\n"
       "    with: {github-token: \"" TITLE "\", script: core.info(process.env.T)}",
       ""},
      {"  - uses: nick-fields/retry@v3\n"
       "    env: {T: \"" TITLE "\"}\n"
       "    with: {command: 'git log \"$T\"'}",
       "arg-injection/001 error \"$T\""},
      {"  - uses: someone/else@v1\n"
       "    with: {script: \"" TITLE "\"}",
       ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(json_is_a_literal_of_javascript) {
  static const Case cases[] = {
      {"const t = ${{ toJSON(github.event.issue.title) }};", ""},
      {"f(\"it's\", ${{ toJSON(github.event) }}) // done", ""},
      {"const t = '${{ toJSON(github.event.issue.title) }}';", SPLICE_ERROR},
      {"const t = `\\`${{ toJSON(github.event.issue.title) }}`;", SPLICE_ERROR},
      {"/* ${{ toJSON(github.event.issue.title) }} */", SPLICE_ERROR},
      {"s.split(/${{ toJSON(github.event.issue.title) }}/)", SPLICE_ERROR},
      {"const t = ${{ github.head_ref }};", SPLICE_ERROR},
  };
  assert_cases(
      WORKFLOW_PATH,
      STEPS_ON("issues") "  - uses: actions/github-script@v8\n    with:\n      script: |\n        ",
      cases);
}

TEST(json_cannot_leave_a_quoted_here_document) {
  static const Case cases[] = {
      {"  - run: |\n"
       "      cat <<'END' > event.json\n"
       "      ${{ toJSON(github.event) }}\n"
       "      END\n"
       "      git log \"$(jq -r .issue.title event.json)\"",
       "arg-injection/001 error \"$(jq"},
      {"  - run: |\n"
       "      cat <<END > event.json\n"
       "      ${{ toJSON(github.event) }}\n"
       "      END",
       SPLICE_ERROR},
      {"  - run: |\n"
       "      cat <<'END' | sh\n"
       "      ${{ toJSON(github.event) }}\n"
       "      END",
       SPLICE_ERROR},
      {"  - run: |\n"
       "      cat <<'END' > body\n"
       "      " BODY "\n"
       "      END",
       SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(a_condition_can_fix_a_value) {
  static const Case cases[] = {
      {"  - if: github.run_id && (github.head_ref == 'a' || 'b' == github.head_ref)\n"
       "    run: echo ${{ github.head_ref }}",
       ""},
      {"  - if: ${{ contains(fromJSON('[\"a\", \"b\"]'), github.head_ref) }}\n"
       "    run: echo ${{ github.head_ref }}",
       ""},
      {"  - if: github.head_ref == 'a' || github.run_id\n"
       "    run: echo ${{ github.head_ref }}",
       SPLICE_ERROR},
      {"  - if: startsWith(github.head_ref, 'release/')\n"
       "    run: echo ${{ github.head_ref }}",
       SPLICE_ERROR},
      // With text beside the template, the condition is a string and always holds.
      {"  - if: |\n"
       "      ${{ github.head_ref == 'a' }}\n"
       "    run: echo ${{ github.head_ref }}",
       SPLICE_ERROR},
      {"  - if: github.head_ref == 'a'\n"
       "    run: date\n"
       "  - run: echo ${{ github.head_ref }}",
       SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(what_cannot_be_read_is_reported) {
  static const Case cases[] = {
      {"jobs: [a]", "syntax/001 error [a]"},
      {"jobs: {j: {steps: {run: date}}}", "syntax/001 error {run"},
      {"jobs: {j: {steps: [run: [date], run: \"echo " TITLE "\"]}}",
       "syntax/001 error [date]\n"
       "shell-injection/001 error ${{"},
      {"jobs: {j: {steps: [{uses: a/b@v1, with: {c: \"${{ d\"}}]}}", "syntax/001 error ${{ d"},
      {"jobs: {j: null, k: 1, l: {new-key: 1, needs: {}, env: 2, steps: [3, {run: null}, {uses: "
       "[]}]}}",
       ""},
      {"jobs: {j: {steps: [parallel: [run: \"echo " TITLE "\"]]}}", SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

#define EXPORT_TITLE "  steps:\n  - env: {V: \"" TITLE "\"}\n    run: echo \"T=$V\" >> $GITHUB_ENV"

TEST(the_default_shell_of_a_container_is_sh) {
  static const Case cases[] = {
      {"  container: debian:12\n" EXPORT_TITLE, "env-injection/001 error $V"},
      {"  container: {image: debian}\n" EXPORT_TITLE, "env-injection/001 error $V"},
      {"  container: debian:12\n" EXPORT_TITLE "\n    shell: bash", ""},
      {EXPORT_TITLE, ""},
  };
  assert_cases(WORKFLOW_PATH, JOB_ON("issues"), cases);
}

TEST(cmd_pastes_variables_into_its_lines) {
  static const Case cases[] = {
      {"echo %T%", "shell-injection/001 error %T%"},
      {"echo \"%t:a=b%\"", "shell-injection/001 error %t:"},
      {"echo 5% %N% %PATH% !T!", ""},
  };
  assert_cases(WORKFLOW_PATH,
               STEPS_ON("issues") "  - shell: cmd\n    env:\n      N: 1\n      T: " TITLE
                                  "\n    run: |\n      ",
               cases);
}

TEST(outputs_that_hold_replies_files_and_groups) {
  static const Case cases[] = {
      {"  - id: a\n    uses: octokit/request-action@v1\n    with: {route: a}\n  - run: |\n      "
       "echo \"${{ fromJSON(steps.a.outputs.data).head.ref }}\"",
       SPLICE_ERROR},
      {"  - id: a\n    uses: octokit/request-action@v1\n    with: {route: a}\n  - run: |\n      "
       "echo \"${{ fromJSON(steps.a.outputs.data).number }}\"",
       ""},
      {"  - id: a\n    uses: octokit/graphql-action@v1\n    with: {query: a}\n  - run: |\n      "
       "echo \"${{ fromJSON(steps.a.outputs.data).repository.issue.title }}\"",
       SPLICE_ERROR},
      {"  - id: a\n    uses: dorny/paths-filter@v1\n    with: {filters: a}\n  - run: |\n      echo "
       "'${{ toJSON(steps.a.outputs) }}'",
       ""},
      {"  - id: a\n    uses: dorny/paths-filter@v1\n    with: {list-files: json}\n  - run: |\n     "
       " echo '${{ toJSON(steps.a.outputs) }}'",
       SPLICE_ERROR},
      {"  - id: a\n    uses: actions/ai-inference@v1\n    with: {prompt: a}\n  - run: |\n      "
       "eval \"$(cat ${{ steps.a.outputs.response-file }})\"",
       "shell-injection/001 error \"$(cat"},
      {"  - id: a\n    uses: anthropics/claude-code-action@v1\n    with: {prompt: a}\n  - run: |\n "
       "     eval \"$(jq -r '.[-1].result' ${{ steps.a.outputs.execution_file }})\"",
       "shell-injection/001 error \"$(jq"},
      {"  - id: a\n    uses: anthropics/claude-code-action@v1\n    with: {prompt: a}\n  - run: |\n "
       "     eval \"$(jq -r '.[-1].num_turns' ${{ steps.a.outputs.execution_file }})\"",
       ""},
      {"  - id: a\n    uses: actions-ecosystem/action-regex-match@v1\n    with: {text: '${{ "
       "github.event.issue.body }}', regex: '(\\d+) (.*)'}\n  - run: |\n      echo ${{ "
       "steps.a.outputs.group1 }}",
       ""},
      {"  - id: a\n    uses: actions-ecosystem/action-regex-match@v1\n    with: {text: '${{ "
       "github.event.issue.body }}', regex: '(\\d+) (.*)'}\n  - run: |\n      echo ${{ "
       "steps.a.outputs.group2 }}",
       SPLICE_ERROR},
      {"  - run: eval \"$(gh api ${{ github.event.workflow_run.artifacts_url }} -q "
       "'.artifacts[0].name')\"",
       "shell-injection/001 error \"$(gh"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inputs_are_trusted_by_type),
      cmocka_unit_test(an_actions_inputs_are_strings),
      cmocka_unit_test(matrices_keep_their_keys_apart),
      cmocka_unit_test(the_nearest_env_wins),
      cmocka_unit_test(an_expression_may_give_an_env),
      cmocka_unit_test(other_mappings_that_an_expression_gives_are_reported),
      cmocka_unit_test(a_published_action_is_judged_with_its_defaults),
      cmocka_unit_test(a_shell_with_arguments_is_a_command),
      cmocka_unit_test(each_input_is_a_variable_of_the_code_that_an_action_runs),
      cmocka_unit_test(a_step_may_print_commands_to_the_runner),
      cmocka_unit_test(windows_finds_a_variable_in_any_letter_case),
      cmocka_unit_test(the_shell_decides_how_a_script_is_read),
      cmocka_unit_test(actions_that_run_an_input),
      cmocka_unit_test(json_is_a_literal_of_javascript),
      cmocka_unit_test(json_cannot_leave_a_quoted_here_document),
      cmocka_unit_test(a_condition_can_fix_a_value),
      cmocka_unit_test(what_cannot_be_read_is_reported),
      cmocka_unit_test(the_default_shell_of_a_container_is_sh),
      cmocka_unit_test(cmd_pastes_variables_into_its_lines),
      cmocka_unit_test(outputs_that_hold_replies_files_and_groups),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
