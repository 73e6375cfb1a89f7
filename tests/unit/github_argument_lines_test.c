#include "tests/support/cases.h"

#include <stdio.h>

#define WORKFLOW ".github/workflows/w.yml"
#define JOB "on: issues\njobs:\n  j:\n    runs-on: ubuntu-latest\n"
#define STEP JOB "    steps:\n    - "
#define TITLE "${{ github.event.issue.title }}"
#define BRANCH "${{ github.head_ref }}"
#define CONTAINER(image, with) "uses: docker://" image "\n      with:\n        " with

TEST(an_unlisted_action_is_taken_at_the_names_of_its_inputs) {
  static const Case cases[] = {
      {"script: echo " TITLE, "shell-injection/001 note ${{"},
      {"command: cd a && echo " BRANCH, "shell-injection/001 note ${{"},
      {"message: echo " TITLE, ""},
      {"run: echo ${{ github.event.issue.user.login }}", ""},
  };
  assert_cases(WORKFLOW, STEP "uses: example/remote@v1\n      with:\n        ", cases);
}

TEST(a_container_step_is_a_command) {
  static const Case cases[] = {
      {CONTAINER("alpine:3", "entrypoint: sh\n        args: -c \"echo " TITLE "\""),
       "shell-injection/001 error ${{"},
      {CONTAINER("alpine:3", "args: sh -c \"echo \\\"a b\\\" " TITLE "\""),
       "shell-injection/001 error ${{"},
      {CONTAINER("example/tools@sha256:00", "args: /bin/bash -c 'echo " TITLE "'"),
       "shell-injection/001 error ${{"},
      {CONTAINER("alpine/git:2", "args: log " TITLE), "arg-injection/001 error ${{"},
      {CONTAINER("alpine/git:2", "args: log \"--grep=" TITLE "\""), "arg-injection/001 error ${{"},
      {CONTAINER("alpine/git:2", "args: log --grep=" BRANCH), ""},
      {CONTAINER("alpine/git:2", "args: log -n ${{ github.event.issue.number }}"), ""},
      {CONTAINER("alpine:3", "entrypoint: " TITLE), "arg-injection/003 error ${{"},
      {CONTAINER("example/notify", "args: " TITLE), ""},
      {CONTAINER("alpine:3", "args: sh -c \"echo $T\"\n      env:\n        T: " TITLE), ""},
      {CONTAINER("alpine:3", "args: sh -c \"eval $T\"\n      env:\n        T: " TITLE),
       "shell-injection/001 error $T"},
      {"uses: docker://alpine:3", ""},
      {CONTAINER("alpine:3", "args: [a]"), ""},
  };
  assert_cases(WORKFLOW, STEP, cases);
}

TEST(inputs_become_options) {
#define DOCKER_RUN "uses: addnab/docker-run-action@v3\n      with:\n        image: a\n        "
  static const Case cases[] = {
      {DOCKER_RUN "options: -e TITLE=" TITLE, "arg-injection/001 error ${{"},
      {DOCKER_RUN "options: -e BRANCH=" BRANCH " -v ${{ github.workspace }}:/w", ""},
      {DOCKER_RUN "options: " BRANCH, "arg-injection/001 error ${{"},
      {"uses: stefanzweifel/git-auto-commit-action@v5\n      with:\n        push_options: " TITLE,
       "arg-injection/001 error ${{"},
      {"uses: stefanzweifel/git-auto-commit-action@v5\n      with:\n        commit_message: " TITLE,
       ""},
  };
  assert_cases(WORKFLOW, STEP, cases);
}

TEST(the_options_of_a_jobs_containers_are_dockers) {
  static const Case cases[] = {
      {"container:\n      image: a\n      options: --name " TITLE, "arg-injection/001 error ${{"},
      {"services:\n      db:\n        options: --name " TITLE, "arg-injection/001 error ${{"},
      {"container:\n      image: a\n      options: --name ${{ github.run_id }}", ""},
      {"container: {image: a, ports: ['" TITLE ":80']}", "arg-injection/001 error ${{"},
      {"container: {image: a, ports: ['${{ github.run_id }}:80']}", ""},
      {"container: " TITLE, "arg-injection/003 error ${{"},
      {"container: ${{ fromJSON(github.event.issue.body) }}", "arg-injection/003 error ${{"},
      {"container: {image: 'o/r:${{ github.head_ref }}'}", ""},
      {"container: ${{ github.event.client_payload.image }}", ""},
      {"services: {s: {image: alpine, entrypoint: sh, command: '-c \"echo " TITLE "\"'}}",
       "shell-injection/001 error ${{"},
      {"services: {s: {image: alpine, env: {T: '" TITLE "'}, command: 'sh -c \"eval $T\"'}}",
       "shell-injection/001 error $T"},
      {"services: {s: {image: alpine, command: 'echo " TITLE "'}}", ""},
  };
  assert_cases(WORKFLOW, JOB "    ", cases);
}

TEST(each_argument_of_a_container_action_is_one_word) {
  static const Case cases[] = {
      {"entrypoint: sh\n  args: [-c, 'echo ${{ inputs.a }}']", "shell-injection/001 warning ${{"},
      {"entrypoint: git\n  args: [log, '--grep=${{ inputs.a }}']", ""},
      {"args: ['${{ inputs.a }}']", ""},
      {"pre-entrypoint: git\n  args: [log, '${{ inputs.a }}']", "arg-injection/001 warning ${{"},
      {"post-entrypoint: sh\n  entrypoint: echo\n  args: [-c, 'eval $INPUT_A']",
       "shell-injection/001 warning $INPUT_A"},
  };
  assert_cases("action.yml", "inputs:\n  a: {}\nruns:\n  using: docker\n  image: Dockerfile\n  ",
               cases);
}

TEST(a_container_has_the_workspace) {
  static const Case cases[] = {
      {STEP CONTAINER("alpine:3", "entrypoint: /github/workspace/a.sh"),
       "shell-injection/001 error $T"},
      {STEP CONTAINER("alpine:3", "args: sh -c \"sh /github/workspace/a.sh\""),
       "shell-injection/001 error $T"},
      {STEP CONTAINER("alpine:3", "entrypoint: /a.sh"), ""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char workflow[512];
    snprintf(workflow, sizeof workflow, "%s\n      env:\n        T: " TITLE "\n", cases[i].text);
    assert_files((Example[]){{WORKFLOW, workflow}, {"a.sh", "eval $T\n"}}, 2, cases[i].expected);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_container_step_is_a_command),
      cmocka_unit_test(inputs_become_options),
      cmocka_unit_test(an_unlisted_action_is_taken_at_the_names_of_its_inputs),
      cmocka_unit_test(the_options_of_a_jobs_containers_are_dockers),
      cmocka_unit_test(each_argument_of_a_container_action_is_one_word),
      cmocka_unit_test(a_container_has_the_workspace),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
