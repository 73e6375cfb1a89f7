// What is true, and still not worth a warning.
#include "tests/support/workflows.h"

TEST(a_callers_value_that_must_exist_is_a_note) {
  static const Case shell[] = {
      {"[ -d \"$1\" ] || exit 1; find \"$1\"", "arg-injection/001 note \"$1\"\n"},
      {"need() { [[ -f $1 ]] || exit 1; }; need \"$1\"; find \"$1\"", ""},
      {"git rev-parse --verify \"$1\" || exit; git log \"$1\"", ""},
      {"set -e; cd \"$1\"; find \"$1\"", ""},
      {"cd \"$1\"; find \"$1\" #", "arg-injection/001 warning \"$1\" #"},
      {"[ -d \"$1\" ] || find \"$1\"", "arg-injection/001 warning \"$1\""},
      {"[ -d \"$1\" ] || [ -n \"$1\" ] || exit; find \"$1\"", "arg-injection/001 warning \"$1\""},
      {"[ -n \"$1\" ] || exit; find \"$1\"", "arg-injection/001 warning \"$1\""},
  };
  assert_cases("tool/scripts/a.sh", "", shell);
  static const Case python[] = {
      {"if os.path.isdir(a): run(['find', a])", ""},
      {"p = Path(a)\nif not p.exists(): sys.exit(1)\nrun(['find', str(p)])", ""},
      {"import click\n@click.command()\n@click.argument('p', type=click.Path(exists=True))\ndef "
       "f(p): run(['find', p])",
       ""},
      {"import click\n@click.command()\n@click.argument('p', type=click.Path())\ndef f(p): "
       "run(['find', p])",
       "arg-injection/001 warning p]"},
      {"import typer\ndef f(p: Annotated[Path, typer.Argument(exists=True)]): run(['find', "
       "p])\ntyper.run(f)",
       ""},
      {"if not os.path.isdir(a): run(['find', a])", "arg-injection/001 warning a]"},
  };
  assert_cases("tool/scripts/a.py",
               "import os, sys\nfrom pathlib import Path\nfrom subprocess import run\n"
               "a = sys.argv[1]\n",
               python);
  static const Case powershell[] = {
      {"param([ValidateScript({ Test-Path $_ })]$P); git log $P", ""},
      {"param([Parameter(HelpMessage = '[int]')]$P); git log $P", "arg-injection/001 warning $P"},
      {"param([System.Int32[]]$P, [ValidatePattern( '^\\w+$' )]$Q); git log $P $Q", ""},
      {"param([ValidateScript({ $_ })]$P); git log $P", "arg-injection/001 warning $P"},
  };
  assert_cases("tool/scripts/a.ps1", "", powershell);
}

TEST(an_outsider_can_make_the_file) {
  static const Case cases[] = {
      {"  - env: {T: \"" TITLE "\"}\n    run: '[ -f \"$T\" ] && find \"$T\"'",
       "arg-injection/001 error \"$T\"'"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(names_keep_the_start_of_their_pathspec) {
  static const Case cases[] = {
      {"git diff --name-only -z -- spec | xargs -0 pytest", ""},
      {"git diff --name-only -z HEAD~ HEAD spec/ | xargs -0 pytest", ""},
      {"git diff --name-only -z HEAD~ . spec/ | xargs -0 pytest", "arg-injection/001 error xargs"},
      {"git diff --name-only -- a/ ':!a/b' | while read -r f; do pytest \"$f\"; done", ""},
      {"git diff --name-only -- spec | xargs pytest", "arg-injection/001 error xargs"},
      {"git diff --name-only -z -- '*.py' | xargs -0 pytest", "arg-injection/001 error xargs"},
      {"git diff --name-only -z -- a . | xargs -0 pytest", "arg-injection/001 error xargs"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request") "  - run: |\n      ", cases);
}

TEST(read_only_commands_are_no_warning) {
  static const Case cases[] = {
      {"!`git status` !`git branch --show-current` !`ls | head -5` !`cat a 2>/dev/null`", ""},
      {"!`git branch new`", "permits_fit warning git"},
      {"!`git diff --output=a`", "permits_fit warning git"},
      {"!`echo a > b`", "permits_fit warning echo"},
      {"!`find . -delete`", "permits_fit warning find"},
  };
  assert_cases("tool/SKILL.md", "---\nallowed-tools: Read\n---\n", cases);
}

TEST(jq_keeps_numbers_apart) {
  static const Case cases[] = {
      {"f=$(gh api repos/o/r/pulls/1/files | jq -s add); eval \"$(jq '[.[].additions] | add' "
       "<<<\"$f\")\"",
       ""},
      {"eval \"$(gh api repos/o/r/pulls/1/files | jq -r '[.[].filename] | add')\"",
       "shell-injection/001 error \"$(gh"},
      {"eval \"$(gh api repos/o/r/pulls --jq '.[] | select(.title == $ENV.A) | .number')\"", ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues") "  - run: |\n      ", cases);
}

TEST(a_wrapper_may_run_its_callers_command) {
  static const Case shell[] = {
      {"timeout 5 \"$@\"", "arg-injection/003 note \"$@\"\n"},
      {"c=$1; bash -c \"$c\"", "shell-injection/001 note \"$c\"\n"},
      {"bash -c \"ls $1\"", "shell-injection/001 warning \"ls"},
      {"read -r c; eval \"$c\"", "shell-injection/001 warning \"$c\""},
      {"echo $(($1))", "shell-injection/001 warning $1"},
  };
  assert_cases("tool/scripts/a.sh", "# Usage: a.sh <command>\n", shell);
  static const Case python[] = {
      {"p.add_argument('rest', nargs=argparse.REMAINDER)\nrun(p.parse_args().rest)", ""},
      {"p.add_argument('name')\nrun([p.parse_args().name])", "arg-injection/003 warning p.parse"},
  };
  assert_cases("tool/scripts/a.py",
               "import argparse\nfrom subprocess import run\np = argparse.ArgumentParser()\n",
               python);
  const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issues") "  - env: {T: \"" TITLE "\"}\n    run: ./a.sh \"$T\"\n"},
      {"a.sh", "#!/bin/sh\n# Usage: a.sh <command>\neval \"$1\"\n"}};
  assert_files(files, COUNT_OF(files), "shell-injection/001 error \"$1\"");
}

TEST(a_callers_value_in_a_generated_workflow_is_a_note) {
#define DISPATCHED STEPS_ON("{issues: {}, workflow_dispatch: {inputs: {v: {}}}}") "  - run: echo "
  static const Case cases[] = {
      {"# This file was autogenerated by dist\n" DISPATCHED "${{ inputs.v }}", SPLICE_NOTE},
      {"#\n# Code generated by a tool. DO NOT EDIT.\n" DISPATCHED "${{ inputs.v }}", SPLICE_NOTE},
      {"# @generated\n" DISPATCHED TITLE, SPLICE_ERROR},
      {"# Publishes the generated files\n" DISPATCHED "${{ inputs.v }}", SPLICE_WARNING},
      {DISPATCHED "${{ inputs.v }}\n# @generated", SPLICE_WARNING},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

TEST(a_live_command_in_a_fence_is_said_to_run) {
  Findings findings =
      check_files(&(Example){"tool/SKILL.md", "!`ls $1`\n```md\n!`ls $2`\n```\n!`ls $3`\n"}, 1);
  size_t count = 0;
  VEC_EACH (const Finding, finding, findings)
    if (finding->severity == SEVERITY_WARNING)
      assert_int_equal(strstr(finding->help, "stands in a fence") != NULL, ++count == 2);
  assert_int_equal(count, 3);
}

TEST(a_message_names_the_value) {
  Findings findings = check_files(
      &(Example){WORKFLOW_PATH, STEPS_ON("push") "  - run: eval \"$(git log -1 --format=%s)\"\n"},
      1);
  assert_int_equal(findings.count, 1);
  assert_true(str_starts_with(str_from(findings.items[0].message), "a commit's text, which"));
}

TEST(a_step_that_always_runs_keeps_the_checks_of_needed_jobs) {
  static const Case cases[] = {
      {" k: {needs: j, steps: [{if: always(), run: 'echo " TITLE "'}]}", ""},
      {" k: {needs: j, if: always(), steps: [run: 'echo " TITLE "']}", SPLICE_ERROR},
      {"  - {if: always(), run: 'echo " TITLE "'}", SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH,
               STEPS_ON("issues") "  - env: {T: \"" TITLE "\"}\n"
                                  "    run: '[[ $T =~ ^[0-9]+$ ]] || exit 1'\n",
               cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_callers_value_that_must_exist_is_a_note),
      cmocka_unit_test(an_outsider_can_make_the_file),
      cmocka_unit_test(names_keep_the_start_of_their_pathspec),
      cmocka_unit_test(read_only_commands_are_no_warning),
      cmocka_unit_test(jq_keeps_numbers_apart),
      cmocka_unit_test(a_wrapper_may_run_its_callers_command),
      cmocka_unit_test(a_callers_value_in_a_generated_workflow_is_a_note),
      cmocka_unit_test(a_live_command_in_a_fence_is_said_to_run),
      cmocka_unit_test(a_message_names_the_value),
      cmocka_unit_test(a_step_that_always_runs_keeps_the_checks_of_needed_jobs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
