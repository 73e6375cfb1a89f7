// Values on their way into and out of other files of the repository.
#include "tests/support/workflows.h"

TEST(an_action_gets_its_callers_values) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs:\n"
                      " j:\n"
                      "  steps:\n"
                      "  - uses: ./a\n"
                      "    with: {Who: \"" TITLE "\", where: here}\n"
                      "    env: {E: \"" TITLE "\"}\n"},
      {"a/action.yaml",
       "inputs: {who: {}, where: {}, ref: {default: \"${{ github.head_ref }}\"}}\n"
       "runs:\n"
       "  using: composite\n"
       "  steps:\n"
       "  - {shell: bash, run: \"echo ${{ inputs.where }} ${{ inputs.who }} ${{ inputs.ref }}\"}\n"
       "  - {shell: bash, run: 'git log \"$E\"'}\n"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 error ${{ inputs.who\n"
               "shell-injection/001 error ${{ inputs.ref\n"
               "arg-injection/001 error \"$E\"");
}

TEST(calls_are_followed_into_a_checkout_of_the_same_repository) {
  static const Example files[] = {
      {WORKFLOW_PATH,
       "on: issues\n"
       "env: {E: \"" TITLE "\"}\n"
       "jobs:\n"
       " j:\n"
       "  steps:\n"
       "  - {uses: actions/checkout@v4, with: {path: src/own}}\n"
       "  - {uses: actions/checkout@v4, with: {path: other, repository: o/r}}\n"
       "  - uses: ./src/own/a\n"
       "  - {run: sh b.sh, working-directory: src/own}\n"
       "  - run: sh other/c.sh\n"
       "  - {uses: actions/github-script@v7, with: {script: require('./src/own/d')}}\n"},
      {"a/action.yml", "runs: {steps: [{shell: sh, run: 'git log \"$E\"'}]}\n"},
      {"b.sh", "git log \"${E}\"\n"},
      {"c.sh", "git log \"$E\"\n"},
      {"d.js", "eval(process.env.E)\n"},
  };
  assert_files(files, COUNT_OF(files),
               "arg-injection/001 error \"$E\"\n"
               "arg-injection/001 error \"${E}\"\n"
               "shell-injection/001 error process.env.E");
}

TEST(an_input_that_an_action_does_not_declare_is_still_the_callers) {
  static const Example action = {"a/action.yml",
                                 "inputs: {a: {}}\n"
                                 "runs: {steps: [{shell: sh, run: 'echo ${{ inputs.b }}'}]}\n"};
  assert_files(&action, 1, "shell-injection/001 warning ${{ inputs.b");
}

TEST(an_action_gives_outputs_and_variables_back) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs:\n"
                      " j:\n"
                      "  steps:\n"
                      "  - {id: a, uses: $/a, with: {in: \"" TITLE "\"}}\n"
                      "  - {id: b, uses: ./a/, with: {in: fixed}}\n"
                      "  - run: echo ${{ steps.b.outputs.out }} ${{ steps.a.outputs.out }}\n"
                      "  - run: git log \"$REF\"\n"},
      {"a/action.yml", "outputs: {out: {value: \"${{ inputs.in }}\"}}\n"
                       "runs:\n"
                       "  using: composite\n"
                       "  steps:\n"
                       "  - {shell: bash, run: 'echo \"REF=$GITHUB_HEAD_REF\" >> $GITHUB_ENV'}\n"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 error ${{ steps.a\n"
               "arg-injection/001 error \"$REF\"");
}

TEST(a_reusable_workflow_is_followed_both_ways) {
  static const Example files[] = {
      {WORKFLOW_PATH,
       "on: issues\n"
       "env: {E: \"" TITLE "\"}\n"
       "jobs:\n"
       "  call:\n"
       "    uses: ./.github/workflows/r.yml\n"
       "    with: {s: \"" TITLE "\", n: \"${{ fromJSON(github.event.issue.body) }}\"}\n"
       "  use: {needs: call, steps: [run: \"echo ${{ needs.call.outputs.o }}\"]}\n"},
      {".github/workflows/r.yml",
       "on:\n"
       "  workflow_call:\n"
       "    inputs: {s: {type: string}, n: {type: number}}\n"
       "    outputs: {o: {value: \"${{ jobs.j.outputs.o }}\"}}\n"
       "jobs:\n"
       "  j:\n"
       "    outputs: {o: \"${{ inputs.s }}\"}\n"
       "    steps: [run: 'git log \"$E\" ${{ inputs.n }}; echo ${{ inputs.s }}']\n"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 error ${{ needs\n"
               "shell-injection/001 error ${{ inputs.s");
}

TEST(any_value_can_be_passed_as_a_secret) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs: {j: {uses: ./.github/workflows/a.yml, secrets: {Text: '" TITLE
                      "', key: '${{ secrets.K }}'}}}"},
      {".github/workflows/a.yml",
       "on: workflow_call\njobs: {j: {uses: ./.github/workflows/b.yml, secrets: inherit}}"},
      {".github/workflows/b.yml",
       "on: workflow_call\n"
       "jobs: {j: {steps: [run: 'echo ${{ secrets.key }} ${{ secrets.text }} ${{ secrets.c }}']}}"},
  };
  assert_files(files, COUNT_OF(files), "shell-injection/001 error ${{ secrets.text");
}

TEST(scripts_are_found_from_the_working_folder) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs:\n"
                      " j:\n"
                      "  steps:\n"
                      "  - {working-directory: ci, env: {T: \"" TITLE "\"}, run: sh one.sh}\n"
                      "  - {working-directory: ci, env: {T: \"" TITLE
                      "\"}, run: '\"$GITHUB_WORKSPACE/two.sh\" \"$T\"'}\n"
                      "  - {uses: ./a, with: {in: \"" TITLE "\"}}\n"},
      {"ci/one.sh", "git log \"$T\"\n"},
      {"two.sh", "git log \"$1\"\n"},
      {"a/action.yml", "runs:\n"
                       "  using: composite\n"
                       "  steps:\n"
                       "  - shell: bash\n"
                       "    env: {IN: \"${{ inputs.in }}\"}\n"
                       "    run: ${{ github.action_path }}/three.sh\n"},
      {"a/three.sh", "git log \"$IN\"\n"},
  };
  assert_files(files, COUNT_OF(files),
               "arg-injection/001 error \"$IN\"\n"
               "arg-injection/001 error \"$T\"\n"
               "arg-injection/001 error \"$1\"");
}

TEST(a_cycle_of_actions_ends) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs:\n"
                      " j:\n"
                      "  steps:\n"
                      "  - {uses: ./a, with: {in: \"" TITLE "\"}}\n"},
      {"a/action.yml", "runs:\n"
                       "  using: composite\n"
                       "  steps:\n"
                       "  - {uses: ./a, with: {in: \"x${{ inputs.in }}\"}}\n"
                       "  - {shell: bash, run: \"echo ${{ inputs.in }}\"}\n"},
  };
  assert_files(files, COUNT_OF(files), SPLICE_ERROR);
}

TEST(a_broken_callee_is_reported_and_a_missing_one_is_unknown) {
  static const Example files[] = {
      {WORKFLOW_PATH, "on: issues\n"
                      "jobs:\n"
                      " j:\n"
                      "  steps:\n"
                      "  - {id: a, uses: ./missing}\n"
                      "  - {uses: ./broken}\n"
                      "  - run: echo ${{ steps.a.outputs.x }}\n"},
      {"broken/action.yml", "runs: ]\n"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 note ${{\n"
               "syntax/001 error ]");
}

TEST(a_tree_of_calls_is_not_read_for_each_path) {
  enum { LEVELS = 28 };
  Example files[LEVELS + 2] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {uses: ./1, with: {a: \"" TITLE "\", b: x}}\n"}};
  for (int level = 1; level <= LEVELS + 1; level++) {
    const char *call = arena_format(
        test_arena(), "  - {uses: ./%d, with: {a: \"${{ inputs.a }}\", b: \"${{ inputs.b }}",
        level + 1);
    files[level].path = arena_format(test_arena(), "%d/action.yml", level);
    files[level].text =
        level <= LEVELS
            ? arena_format(test_arena(), "runs:\n  steps:\n%s0\"}}\n%s1\"}}\n", call, call)
            : "runs: {steps: [{shell: sh, run: 'echo ${{ inputs.b }} ${{ inputs.a }}'}]}\n";
  }
  assert_files(files, COUNT_OF(files), "shell-injection/001 error ${{ inputs.a");
}

TEST(a_late_call_with_a_new_threat_is_still_read) {
  Buffer workflow = {.arena = test_arena()};
  buffer_add_text(&workflow, STEPS_ON("issues"));
  for (int i = 0; i < 100; i++)
    buffer_format(&workflow, "  - {uses: ./a, with: {in: v%d}}\n", i);
  buffer_add_text(&workflow, "  - {uses: ./a, with: {in: \"" TITLE "\"}}\n");
  const Example files[] = {
      {WORKFLOW_PATH, workflow.data},
      {"a/action.yml", "runs: {steps: [{shell: sh, run: 'echo ${{ inputs.in }}'}]}\n"}};
  assert_files(files, COUNT_OF(files), SPLICE_ERROR);
}

TEST(a_script_is_found_as_its_launcher_finds_it) {
#define PYTHON "import os\neval(os.environ['T'])\n"
#define NODE "eval(process.env.T)\n"
#define PACKAGE(scripts) "package.json", "{\"scripts\": {" scripts "}}"
  static const struct {
    const char *command;
    Example file;
    const char *at; // null: no finding
  } cases[] = {
      {"python -m tools.a", {"tools/a.py", PYTHON}, "os.environ"},
      {"python -m a", {"src/a/__main__.py", PYTHON}, "os.environ"},
      {"PYTHONPATH=lib uv run -m a", {"lib/a.py", PYTHON}, "os.environ"},
      {"uv --directory s run a.py", {"s/a.py", PYTHON}, "os.environ"},
      {"fastmcp run a.py", {"a.py", PYTHON}, "os.environ"},
      {"python \"${GITHUB_WORKSPACE:-.}/a.py\"", {"a.py", PYTHON}, "os.environ"},
      {"python \"$(git rev-parse --show-toplevel)/a.py\"", {"a.py", PYTHON}, "os.environ"},
      {"a.py", {"a.py", PYTHON}, NULL},
      {"./a.py -- make test", {"a.py", PYTHON}, "os.environ"},
      {"./a.sh -- install \"$T\"", {"a.sh", "echo \"$@\"\n"}, NULL},
      {"node a", {"a/index.js", NODE}, "process.env"},
      {"npm run a", {PACKAGE("\"prea\": \"eval $T\", \"a\": \"true\"")}, "$T"},
      {"npm test", {PACKAGE("\"test\": \"true\", \"posttest\": \"eval $T\"")}, "$T"},
      {"npm run a", {PACKAGE("\"a\": \"npm test\", \"test\": \"eval $T\"")}, "$T"},
      {"yarn a \"$T\"", {PACKAGE("\"a\": \"eval\"")}, "\"eval"},
      {"npm run a -- \"$T\"", {PACKAGE("\"a\": \"echo\"")}, NULL},
      {"npm run a -w b", {PACKAGE("\"a\": \"eval $T\"")}, NULL},
      {"npm run a", {PACKAGE("\"a\": \"npm run a; npm run a\"")}, NULL},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *workflow =
        arena_format(test_arena(), STEPS_ON("issues") "  - env: {T: '" TITLE "'}\n    run: %s\n",
                     cases[i].command);
    const Example files[] = {{WORKFLOW_PATH, workflow}, cases[i].file};
    assert_files(
        files, COUNT_OF(files),
        cases[i].at ? arena_format(test_arena(), "shell-injection/001 error %s", cases[i].at) : "");
  }
}

TEST(replies_of_the_api_are_followed_in_python) {
#define REPLY "requests.get('https://api.github.com/repos/a/b/issues/1').json()"
  static const Case cases[] = {
      {"import requests; eval(" REPLY "['title'])", "shell-injection/001 error requests"},
      {"import requests; eval(" REPLY "['number'])", ""},
      {"import github; eval(github.Github().get_repo(r).get_pull(1).title)",
       "shell-injection/001 error github"},
      {"import github; eval(github.Github().get_repo(r).get_pull(1).head.sha)", ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues") "  - shell: python\n    run: ", cases);
}

TEST(a_container_action_is_followed_into_its_entry_point) {
  static const Example first[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {uses: ./a, with: {t: \"" TITLE "\", u: fixed}}\n"},
      {"a/action.yml", "inputs: {t: {}, u: {}}\nruns: {using: docker, image: Dockerfile, args: "
                       "['${{ inputs.u }}', '${{ inputs.t }}']}\n"},
      {"a/Dockerfile", "FROM a\nCOPY go.sh /bin/\nENTRYPOINT [\"/bin/go.sh\"]\n"},
      {"a/go.sh", "eval \"$1\"\neval \"$2\"\n"},
  };
  assert_files(first, COUNT_OF(first), "shell-injection/001 error \"$2\"");
  static const Example second[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {uses: ./a, with: {t: \"" TITLE "\", u: fixed}}\n"},
      {"a/action.yml",
       "inputs: {t: {}, u: {}}\nruns: {using: docker, image: Dockerfile, env: {A: b}}\n"},
      {"a/Dockerfile", "FROM a\r\nentrypoint [\"python\", \"/app/src/go.py\"]"},
      {"a/src/go.py",
       "import os\nos.system(os.environ['INPUT_U'])\nos.system(os.environ['INPUT_T'])\n"},
  };
  assert_files(second, COUNT_OF(second), "shell-injection/001 error os.environ['INPUT_T");
}

// `with` and `dockerfile` are those of an action with no keys of its own, beside `go.sh`.
static void assert_container(const char *with, const char *dockerfile, const char *expected) {
  const Example files[] = {
      {WORKFLOW_PATH,
       arena_format(test_arena(), STEPS_ON("issues") "  - {uses: ./a, with: {%s}}", with)},
      {"a/action.yml", "runs: {using: docker, image: Dockerfile}"},
      {"a/Dockerfile", dockerfile},
      {"a/go.sh", "eval \"$1\"\neval \"$INPUT_T\"\n"},
  };
  assert_files(files, COUNT_OF(files), expected);
}

TEST(a_container_action_takes_what_it_does_not_declare) {
  const char *given = "t: '" TITLE "'";
  const char *in_variable = "shell-injection/001 error \"$INPUT_T";
  assert_container(given, "ENTRYPOINT [\"/go.sh\"]", in_variable);
  assert_container(given, "ENTRYPOINT /go.sh a", in_variable);
  assert_container(given, "ENTRYPOINT\t[\"sh\", \\\r\n# a\r\n \"/go.sh\"]", in_variable);
  assert_container("", "CMD eval $(jq -r .issue.title /github/workflow/event.json)",
                   "shell-injection/001 error Dockerfile");
  assert_container(given, "CMD [\"/go.sh\"]", in_variable);
  assert_container(given, "ENTRYPOINT [\"sh\"]\nCMD [\"/go.sh\"]", in_variable);
  assert_container("args: id, t: '" TITLE "'", "CMD [\"/go.sh\"]", "");
  assert_container("entrypoint: /go.sh, t: '" TITLE "'", "ENTRYPOINT [\"id\"]", in_variable);
  assert_container("args: '" TITLE "'", "ENTRYPOINT [\"/go.sh\"]",
                   "shell-injection/001 error \"$1");
  assert_container("args: '" TITLE "'", "ENTRYPOINT /go.sh", "");
}

TEST(a_script_is_found_in_a_folder_that_the_job_puts_on_the_path) {
  static const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {run: two, env: {T: '" TITLE "'}}\n"
                                         "  - run: echo \"$PWD/bin\" >> $GITHUB_PATH\n"
                                         "  - {uses: .\\a, env: {T: '" TITLE "'}}"},
      {"a/action.yml", "runs:\n steps:\n"
                       " - {shell: sh, run: 'echo \"$GITHUB_ACTION_PATH\" >> $GITHUB_PATH'}\n"
                       " - {shell: sh, run: 'own.sh; one; git status'}"},
      {"a/own.sh", "eval $T # own"},
      {"bin/one", "#!/bin/sh\neval $T # one"},
      {"bin/two", "#!/bin/sh\neval $T # too early"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 error $T # own\nshell-injection/001 error $T # one");
}

TEST(a_script_is_read_again_once_the_path_has_grown) {
  static const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {run: sh go.sh, env: {T: '" TITLE "'}}\n"
                                         "  - run: echo \"$PWD/bin\" >> $GITHUB_PATH\n"
                                         "  - {run: sh go.sh, env: {T: '" TITLE "'}}"},
      {"go.sh", "one"},
      {"bin/one", "#!/bin/sh\neval $T"},
  };
  assert_files(files, COUNT_OF(files), "shell-injection/001 error $T");
}

TEST(a_package_script_is_found_through_two_folders) {
  static const Example files[] = {
      {WORKFLOW_PATH,
       STEPS_ON("issues") "  - {run: npm --prefix b test, working-directory: a, env: {T: '" TITLE
                          "'}}"},
      {"a/b/package.json", "{\"scripts\": {\"test\": \"eval $T\"}}"},
  };
  assert_files(files, COUNT_OF(files), "shell-injection/001 error $T");
}

TEST(the_last_program_of_an_action_gets_what_the_first_left) {
  static const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {uses: ./a, with: {t: '" TITLE "'}}"},
      {"a/action.yml", "runs: {using: node20, main: main.js, post: post.js}"},
      {"a/main.js", "const core = require('@actions/core')\n"
                    "core.saveState('kept', core.getInput('t')); core.saveState('fixed', 'a')\n"
                    "core.exportVariable('T', core.getInput('t'))\n"},
      {"a/post.js", "const core = require('@actions/core')\n"
                    "eval(core.getState('kept')); eval(core.getState('fixed'))\n"
                    "eval(process.env.T)\n"},
  };
  assert_files(files, COUNT_OF(files),
               "shell-injection/001 error core.getState('kept\n"
               "shell-injection/001 error process.env.T");
}

TEST(option_loops_are_told_apart_in_any_number_of_calls) {
  static const char *const ends[][2] = {
      {"true", ""},
      {"sh s.sh --cmd \"$T\" -v", "shell-injection/001 error \"$c"},
      {"sh s.sh --name $T -v", "shell-injection/001 error \"$c"}};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    Buffer text = {.arena = test_arena()};
    buffer_add_text(&text, STEPS_ON("issues") "  - env: {T: '" TITLE "'}\n    run: |\n");
    for (int call = 0; call < 20; call++)
      buffer_format(&text, "      sh s.sh --name \"$T\" -%d\n", call);
    buffer_format(&text, "      %s\n", ends[i][0]);
    Example files[] = {{WORKFLOW_PATH, buffer_str(&text).data},
                       {"s.sh", "while [ $# -gt 0 ]; do case $1 in --name) shift;; --cmd) c=$2; "
                                "shift;; esac; shift; done\neval \"$c\"\n"}};
    assert_files(files, COUNT_OF(files), ends[i][1]);
  }
}

TEST(a_container_action_has_outputs) {
  static const Example files[] = {
      {WORKFLOW_PATH,
       STEPS_ON(
           "issues") "  - {id: a, uses: ./a, with: {t: \"" TITLE
                     "\"}}\n  - run: echo ${{ steps.a.outputs.o }} ${{ steps.a.outputs.p }}\n"},
      {"a/action.yml",
       "inputs: {t: {}}\nruns: {using: docker, image: Dockerfile, entrypoint: /go.sh}\n"},
      {"a/go.sh", "echo \"o=$INPUT_T\" >> \"$GITHUB_OUTPUT\"\n"}};
  assert_files(files, COUNT_OF(files), SPLICE_ERROR "\n" SPLICE_NOTE);
}

TEST(a_privileged_workflow_may_name_its_own_repository) {
#define CALLER(event)                                                                              \
  {WORKFLOW_PATH, "on: " event "\njobs: {j: {uses: a/b/.github/workflows/r.yml@main}}\n"}
#define CALLEE(event)                                                                              \
  { ".github/workflows/r.yml", STEPS_ON(event) "  - run: gh pr checkout 1; make\n" }
  assert_files((Example[]){CALLER("pull_request_target"), CALLEE("workflow_call")}, 2,
               "S10 error make");
  assert_files((Example[]){CALLER("pull_request_target"), CALLEE("push")}, 2, "");
  assert_files((Example[]){CALLER("push"), CALLEE("workflow_call")}, 2, "");
}

TEST(an_action_that_is_not_built_is_read_from_its_source) {
  const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - {uses: ./a, with: {text: \"" BODY "\"}}\n"},
      {"a/action.yml", "inputs: {text: {}}\nruns: {using: node20, main: dist/index.js}\n"},
      {"a/src/index.ts", "eval(process.env.INPUT_TEXT)\n"},
      {"a/dist/index.js", "console.log(1)\n"}};
  assert_files(files, 3, "shell-injection/001 error process");
  assert_files(files, 4, "");
}

TEST(a_copy_may_rename_the_entry_point) {
  const char *given = "t: '" TITLE "'";
  const char *found = "shell-injection/001 error \"$INPUT_T";
  assert_container(given, "COPY --chmod=755 go.sh /bin/start\nENTRYPOINT [\"start\"]", found);
  assert_container(given, "ADD [\"go.sh\", \"/start\"]\nENTRYPOINT /start", found);
  assert_container(given, "COPY go.sh /\nCOPY b/go.sh /b/\nENTRYPOINT /go.sh", found);
  assert_container(given, "COPY --from=a go.sh /start\nENTRYPOINT /start", "");
}

TEST(a_caller_without_inputs_gives_the_event_none) {
  Example files[] = {
      {WORKFLOW_PATH, "on: push\njobs: {j: {uses: ./.github/workflows/b.yml}}"},
      {".github/workflows/b.yml",
       STEPS_ON("workflow_call") "  - run: echo ${{ github.event.inputs.a }}"},
  };
  assert_files(files, COUNT_OF(files), "");
  files[0].text =
      "on: {workflow_dispatch: {inputs: {a: {}}}}\njobs: {j: {uses: ./.github/workflows/b.yml}}";
  assert_files(files, COUNT_OF(files), SPLICE_WARNING);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_action_gets_its_callers_values),
      cmocka_unit_test(calls_are_followed_into_a_checkout_of_the_same_repository),
      cmocka_unit_test(an_input_that_an_action_does_not_declare_is_still_the_callers),
      cmocka_unit_test(an_action_gives_outputs_and_variables_back),
      cmocka_unit_test(a_reusable_workflow_is_followed_both_ways),
      cmocka_unit_test(any_value_can_be_passed_as_a_secret),
      cmocka_unit_test(scripts_are_found_from_the_working_folder),
      cmocka_unit_test(a_cycle_of_actions_ends),
      cmocka_unit_test(a_broken_callee_is_reported_and_a_missing_one_is_unknown),
      cmocka_unit_test(a_tree_of_calls_is_not_read_for_each_path),
      cmocka_unit_test(a_late_call_with_a_new_threat_is_still_read),
      cmocka_unit_test(a_script_is_found_as_its_launcher_finds_it),
      cmocka_unit_test(replies_of_the_api_are_followed_in_python),
      cmocka_unit_test(a_container_action_is_followed_into_its_entry_point),
      cmocka_unit_test(a_container_action_takes_what_it_does_not_declare),
      cmocka_unit_test(a_script_is_found_in_a_folder_that_the_job_puts_on_the_path),
      cmocka_unit_test(a_script_is_read_again_once_the_path_has_grown),
      cmocka_unit_test(a_package_script_is_found_through_two_folders),
      cmocka_unit_test(the_last_program_of_an_action_gets_what_the_first_left),
      cmocka_unit_test(option_loops_are_told_apart_in_any_number_of_calls),
      cmocka_unit_test(a_container_action_has_outputs),
      cmocka_unit_test(a_privileged_workflow_may_name_its_own_repository),
      cmocka_unit_test(an_action_that_is_not_built_is_read_from_its_source),
      cmocka_unit_test(a_copy_may_rename_the_entry_point),
      cmocka_unit_test(a_caller_without_inputs_gives_the_event_none),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
