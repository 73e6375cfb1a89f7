// Files that an outsider chooses without a pull request: by naming their source, or by text that a
// job writes to them.
#include "tests/support/workflows.h"

#define GIVEN(trigger) JOB_ON(trigger) "  env: {T: '" TITLE "', B: '" BODY "'}\n  steps:\n"
#define SCRIPT GIVEN("issues") "  - run: |\n      "

TEST(a_download_is_of_whoever_names_its_source) {
  static const Case cases[] = {
      {"curl -o a.sh -- \"$T\"; bash a.sh", "S10 error bash"},
      {"curl \"https://$T/a\" >a; chmod +x a; ./a", "S10 error ./a"},
      {"wget -O a.zip -- \"$T\"; unzip a.zip -d a; cd a; make", "S10 error make"},
      {"curl -L \"https://github.com/$T/archive/a.tgz\" | tar xz -C a; make -C a",
       "S10 error make"},
      {"curl -- \"$T\" | sh", "shell-injection/001 error curl"},
      {"curl -o a.sh \"https://example.com/$T\"; bash a.sh", ""},
      {"curl -o a.sh \"https://github.com/own/$T\"; bash a.sh", ""},
      {"[[ $T =~ ^[a-z]+$ ]] || exit; curl -o a.sh \"https://$T.example.com\"; bash a.sh", ""},
      {"curl -o a.json -- \"$T\"; jq . a.json; make", ""},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT, cases);
}

TEST(so_is_a_package) {
  static const Case cases[] = {
      {"npm install -- \"$T\"", "S10 error npm"},
      {"[[ $T =~ ^[a-z]+$ ]] || exit; python -m pip install \"$T==1\"", "S10 error pip"},
      {"pip install \"git+https://github.com/$T\"", "S10 error pip"},
      {"npm install \"$T\"", "arg-injection/001 error \"$T"},
      {"npm install --ignore-scripts -- \"$T\"", ""},
      {"npm install \"@own/$T\"", ""},
      {"[[ $T =~ ^@own/[a-z-]+$ ]] || exit; npm install \"$T\"", ""},
      {"case $T in a | b) npm install \"$T\" ;; esac", ""},
      {"[[ $T =~ ^[0-9]+$ ]] || exit; npm install \"$T\"", ""},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT, cases);
}

TEST(so_is_a_checkout) {
#define TAKES(name) "  - {uses: actions/checkout@v6, with: {repository: '" name "'}}\n  - run: make"
  static const Case cases[] = {{TAKES(TITLE), "S10 error make"}, {TAKES("own/" TITLE), ""}};
  assert_cases(WORKFLOW_PATH, GIVEN("issues"), cases);
}

TEST(a_tool_loads_the_text_that_was_written_for_it) {
  static const Case cases[] = {
      {"echo \"$B\" >.npmrc; npm ci", "S10 error npm"},
      {"echo \"$B\" >>requirements.txt; pip install -r requirements.txt", "S10 error pip"},
      {"echo \"RUN echo $T\" >>Dockerfile; docker build .", "S10 note docker"},
      {"echo \"$B\" | git apply; make", "S10 error make"},
      {"echo \"$B\" >a.diff; patch -p1 -i a.diff; make", "S10 error make"},
      {"echo \"$B\" >a.diff; git apply --check a.diff; make", ""},
      {"echo \"$B\" >body.md; npx prettier -c body.md; npm ci", ""},
      {"echo \"${#B}\" >>Makefile; make", ""},
      {"echo \"$B\" >a/Makefile; make -C b", ""},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT, cases);
}

TEST(a_line_that_is_added_leaves_a_file_an_outsiders) {
  static const Case cases[] = {
      {"curl -o Makefile -- \"$T\"; echo \"# $T\" >>Makefile; make", "S10 error make"},
      {"curl -o a.sh -- \"$T\"; echo \"$B\" >>a.txt; echo : >>a.sh; sh a.sh", "S10 error sh"},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT, cases);
}

TEST(a_job_without_secrets_has_nothing_to_lose) {
  static const Case cases[] = {
      {"  - run: echo \"$B\" >.npmrc; npm install -- \"$T\"; curl -o a -- \"$T\"; sh a", ""},
      {"  - {id: a, run: 'echo n=1 >>$GITHUB_OUTPUT; echo \"b=$B\" >>$GITHUB_OUTPUT'}\n"
       "  - run: echo ${{ steps.a.outputs.n }}",
       ""},
  };
  assert_cases(WORKFLOW_PATH, GIVEN("pull_request"), cases);
}

TEST(bash_starts_with_the_file_in_its_variable) {
#define THEN(name) "; echo BASH_ENV=" name " >>$GITHUB_ENV\n  - run: id"
  static const Case cases[] = {
      {"echo \"export A=$T\" >/tmp/a" THEN("/tmp/a"), "shell-injection/001 error id"},
      {"echo \"export A=$T\" >/tmp/a" THEN("/tmp/b"), ""},
      {"printf 'export A=%q\\n' \"$T\" >/tmp/a" THEN("/tmp/a"), ""},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT, cases);
}

TEST(a_line_in_one_output_forges_those_before_it) {
  static const Case cases[] = {
      {"echo n=1; echo \"b=$B\"", SPLICE_ERROR},
      {"echo n=1; printf 'b<<END\\n%s\\nEND\\n' \"$B\"", SPLICE_ERROR},
      {"echo \"b=$B\"; echo n=1", ""},
      {"echo n=1; echo \"b=$T\"", ""},
      {"e=$(openssl rand -hex 16); echo n=1; printf 'b<<%s\\n%s\\n%s\\n' $e \"$B\" $e", ""},
  };
  assert_cases_between(WORKFLOW_PATH, GIVEN("issues") "  - id: a\n    run: |\n      { ",
                       "; } >>$GITHUB_OUTPUT\n  - run: echo ${{ steps.a.outputs.n }}\n", cases,
                       COUNT_OF(cases));
}

TEST(a_written_file_goes_with_its_artifact) {
#define UPLOAD(with)                                                                               \
  "  - {uses: actions/upload-artifact@v4, with: {" with "}}\n k:\n  needs: j\n  steps:\n"
#define DOWNLOAD(with, file)                                                                       \
  "  - {uses: actions/download-artifact@v4, with: {" with "}}\n  - run: eval $(cat " file ")"
#define FOUND "shell-injection/001 error $(cat"
  static const Case cases[] = {
      {UPLOAD("name: a, path: x/y/z.txt") DOWNLOAD("name: a", "z.txt"), FOUND},
      {UPLOAD("name: a, path: x") DOWNLOAD("name: a, path: /tmp/d", "/tmp/d/y/z.txt"), FOUND},
      {UPLOAD("name: a, path: 'x/**/*.txt'") DOWNLOAD("", "a/y/z.txt"), FOUND},
      {UPLOAD("name: a, path: \"x/y\\nw\"") DOWNLOAD("merge-multiple: true", "x/y/z.txt"), FOUND},
      {UPLOAD("name: a, path: x/y/z.txt") DOWNLOAD("name: b", "z.txt"), ""},
      {UPLOAD("name: 'a${{ github.run_id }}', path: x/y")
           DOWNLOAD("name: 'a${{ github.run_id }}'", "z.txt"),
       FOUND},
      {UPLOAD("name: 'a${{ github.run_id }}', path: x/y") DOWNLOAD("name: b", "z.txt"), ""},
      {UPLOAD("name: a, path: \"x/y\\n!x/y/z.txt\"") DOWNLOAD("name: a", "z.txt"), ""},
      {UPLOAD("name: a, path: x/w") DOWNLOAD("name: a", "z.txt"), ""},
  };
  assert_cases(WORKFLOW_PATH, SCRIPT "echo \"$B\" >x/y/z.txt\n", cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_download_is_of_whoever_names_its_source),
      cmocka_unit_test(so_is_a_package),
      cmocka_unit_test(so_is_a_checkout),
      cmocka_unit_test(a_tool_loads_the_text_that_was_written_for_it),
      cmocka_unit_test(a_line_that_is_added_leaves_a_file_an_outsiders),
      cmocka_unit_test(a_job_without_secrets_has_nothing_to_lose),
      cmocka_unit_test(bash_starts_with_the_file_in_its_variable),
      cmocka_unit_test(a_line_in_one_output_forges_those_before_it),
      cmocka_unit_test(a_written_file_goes_with_its_artifact),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
