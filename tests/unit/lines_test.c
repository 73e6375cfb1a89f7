// What filters do to lines: how many there are, and how each begins.
#include "tests/support/workflows.h"

#define STEP STEPS_ON("issues") "  - env: {T: '" TITLE "'}\n    run: |\n      "
#define FILES "git diff --name-only | "
#define MANY_LINES "env-injection/001 error $x"
#define AN_OPTION "arg-injection/001 error \"$f"

TEST(a_filter_can_leave_one_line_or_make_several) {
  static const Case cases[] = {
      {FILES "sort", MANY_LINES},
      {FILES "paste -sd, -", ""},
      {FILES "paste --serial -d '\\n'", MANY_LINES},
      {FILES "paste - -", MANY_LINES},
      {FILES "sed -n 1p", ""},
      {FILES "sed 1p", MANY_LINES},
      {FILES "sed 1q", ""},
      {FILES "sed -z 's/\\n/,/g'", ""},
      {FILES "sed 's/\\n/,/g'", MANY_LINES},
      {FILES "sed ':a;N;$!ba;s/\\n/ /g'", ""},
      {FILES "grep -m1 a", ""},
      {FILES "grep -m1 -A1 a", MANY_LINES},
      {FILES "awk 'NR==1'", ""},
      {FILES "cat >a; grep -m1 b a", ""},
      {FILES "cat >a; grep -m1 b a *.txt", MANY_LINES},
      {"echo \"$T\" | perl -pe 's/\\n/ /g'", ""},
      {"echo \"$T\" | awk '{for (i = 2; i <= NF; i++) printf \"%s \", $i; print \"\"}'", ""},
      {"y=$(git diff --name-only); echo \"${y%%$'\\n'*}\"", ""},
      {"echo \"$T\" | sed 's/,/ /g'", ""},
      {"echo \"$T\" | sed 's/,/\\n/g'", MANY_LINES},
      {"echo \"$T\" | tr , '\\n'", MANY_LINES},
      {"echo \"$T\" | grep -o '[^ ]*'", MANY_LINES},
      {"echo \"$T\" | grep -o '^[^ ]*'", ""},
      {"echo \"$T\" | grep -oE '[A-Z]+-[0-9]+'", ""},
      {"echo \"$T\" | xargs", ""},
      {"echo \"$T\" | xargs -n1", MANY_LINES},
      {"echo \"$T\" | fold -w 20", MANY_LINES},
      {"echo \"$T\" | awk '{print $2}'", ""},
      {"echo \"$T\" | awk '{for (i = 1; i <= NF; i++) print $i}'", MANY_LINES},
      {"echo \"$T\" | awk '{gsub(/,/, \"\\n\"); print}'", MANY_LINES},
      {"echo \"$T\" | awk -v RS=, 1", MANY_LINES},
      {"echo \"$T\" | awk 1 RS=,", MANY_LINES},
      {"echo \"$T\" | jq -Rr 'gsub(\",\"; \"\\n\")'", MANY_LINES},
      {"echo \"$T\" | ruby -pe 'gsub(\",\", \"\\n\")'", MANY_LINES},
      {"echo \"$T\" | perl -pe 's/,/\\n/g'", MANY_LINES},
      {"echo \"$T\" | yq .a", MANY_LINES},
      {"printf '%s\\n' \"$T\"", ""},
      {"printf '%s\\n' $T", MANY_LINES},
      {"echo \"${T@E}\"", MANY_LINES},
  };
  assert_cases_between(WORKFLOW_PATH, STEP "x=$(", ")\n      echo \"X=$x\" >> $GITHUB_ENV\n", cases,
                       COUNT_OF(cases));
}

TEST(a_filter_can_fix_how_each_line_begins) {
  static const Case cases[] = {
      {FILES "sort", AN_OPTION},
      {FILES "grep '^src/'", ""},
      {FILES "grep -E '^(src|lib)/.*\\.js$' | sort -u | head -9", ""},
      {FILES "grep src/", AN_OPTION},
      {FILES "grep -v '^src/'", AN_OPTION},
      {FILES "grep -E '^src/|\\.js$'", AN_OPTION},
      {FILES "grep '^ '", AN_OPTION},
      {FILES "sed -n '/^src\\//p'", ""},
      {FILES "sed '/^src\\//p'", AN_OPTION},
      {FILES "awk '/^src\\//'", ""},
      {FILES "sed 's|^|./|'", ""},
      {FILES "sed 's/^/ /'", AN_OPTION},
      {FILES "grep '^src/' | cut -d/ -f1-2", ""},
      {FILES "grep '^src/' | cut -d/ -f2", AN_OPTION},
      {FILES "grep '^src/' | sed 's|^src/||'", AN_OPTION},
      {FILES "grep '^src/' | tr / '\\n'", AN_OPTION},
      {FILES "grep '^src/' | xargs -d '\\n' -n1 dirname", ""},
      {"echo \"$T\" | sed -e 's/[^a-z]/_/g' -e 's/_/-/'", AN_OPTION},
      {FILES "grep -oE '^packages/[^/]+'", ""},
      {FILES "grep -oP '^packages/\\K[^/]+'", AN_OPTION},
      {FILES "grep '^src/' >a; sort a", ""},
      {FILES "grep '^src/' >a; sed -i 's|^src/||' a; sort a", AN_OPTION},
      {"git diff --stat", AN_OPTION},
      {"git diff --name-only -z | grep -a '^src/' | tr '\\0' '\\n'", AN_OPTION},
      {"git diff --name-only -z | tr '\\0' '\\n' | grep '^src/'", ""},
      {"awk '{print t}' t=\"$T\" a", AN_OPTION},
      {"n=1; [ -f a ] && n=2; echo \"$n $T\" | awk '{print $1}'", ""},
      {"n=; [ -f a ] && n=2; echo \"$n $T\" | awk '{print $1}'", AN_OPTION},
      {"gh api repos/o/r/pulls -q '.[] | \"\\(.merged_at // \"\") \\(.title)\"' | awk '{print $1}'",
       AN_OPTION},
      {"gh pr list | cut -f1", ""},
      {"git log --oneline | sed 's/ .*//'", ""},
      {"git log --format='%s %h' | sed 's/ .*//'", AN_OPTION},
      {"{ git log --oneline; echo \"$T\"; } | cut -d' ' -f1", AN_OPTION},
  };
  assert_cases_between(WORKFLOW_PATH, STEP, " | while read -r f; do eslint \"$f\"; done\n", cases,
                       COUNT_OF(cases));
}

TEST(a_line_that_begins_with_the_authors_text_ends_no_block) {
#define ENDS "env-injection/001 error $x"
  static const Case cases[] = {
      {"git log --format=%s", ENDS},
      {"git log --format='- %s'", ""},
      {"git log --format='E%s'", ENDS},
      {"git log --format='- %B'", ENDS},
      {"git log --format='- %s' --name-only", ENDS},
      {"git log --format='- %s' | cut -c3-", ENDS},
      {"git log --oneline | grep -v Merge", ""},
      {"git log --format=%s | sed 's/^/- /'", ""},
      {"git diff --stat", ""},
      {"gh pr list --json title -q '.[] | \"- \\(.title)\"'", ""},
      {"gh pr list --json body -q '.[] | \"- \\(.body)\"'", ENDS},
  };
  assert_cases_between(WORKFLOW_PATH, STEP "x=$(",
                       ")\n      { echo 'X<<EOF'; echo \"$x\"; echo EOF; } >> $GITHUB_ENV\n", cases,
                       COUNT_OF(cases));
}

TEST(a_script_takes_the_first_column_of_a_line) {
#define LINES(format) "for l in check_output(['git', 'log', '--format=" format "']).splitlines(): "
  static const Case cases[] = {
      {LINES("%H %s") "eval(l.split(' ', 1)[0])", ""},
      {LINES("%H %s") "eval(l.split(' ', 1)[1])", "shell-injection/001 error l.split"},
      {LINES("%H %s") "eval(l.split(' ', 0)[0])", "shell-injection/001 error l.split"},
      {LINES("%H|%s") "eval(l.split()[0])", "shell-injection/001 error l.split"},
      {LINES("%H %s") "eval(list(filter(f, l.split(' ')))[0])",
       "shell-injection/001 error l.split"},
      {LINES(" %s") "run(['eslint', l.strip()])", "arg-injection/001 error l.strip"},
  };
  assert_cases("s/x.py", "from subprocess import check_output, run\n", cases);
}

TEST(a_nul_ended_list_is_one_line_to_a_filter) {
  static const Case cases[] = {
      {"git diff --name-only -z | sed 's|^|./|'", "arg-injection/001 error xargs"},
      {"git diff --name-only -z -- src/", ""},
  };
  assert_cases_between(WORKFLOW_PATH, STEP, " | xargs -0 eslint\n", cases, COUNT_OF(cases));
}

TEST(a_column_moves_when_one_before_it_is_removed) {
#define PARTS                                                                                      \
  "for (const l of execSync('git log --oneline').toString().split('\\n')) { const p = l.split(' "  \
  "'); "
  static const Case cases[] = {
      {PARTS "p.splice(1, 1); eval(p[0]) }", ""},
      {PARTS "p.splice(0, 1); eval(p[0]) }", "shell-injection/001 error p[0]"},
  };
  assert_cases("s/x.js", "const { execSync } = require('child_process');\n", cases);
}

TEST(numbers_that_awk_and_date_print) {
  static const Case cases[] = {
      {"echo \"$T\" | { eval \"$(awk 'BEGIN { s = \"a\"; print s }')\"; }", ""},
      {"echo \"$T\" | { eval \"$(awk 'BEGIN { getline s; print s }')\"; }",
       "shell-injection/001 error \"$(awk"},
      {"echo \"$T\" | { eval \"$(awk 'BEGIN { a = \"b\" } { print }')\"; }",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {print (a >= 0.8)}')\"", ""},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {printf \"%.0f %d\", a * 3, a}')\"", ""},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {printf \"%d %s\", a, a}')\"",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {printf \"%d\" a, 1}')\"",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {print a > \"/dev/stdout\"}')\"",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {print (a > 1 ? a : 0)}')\"",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {b = a; print b}')\"", "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v OFS=\"$T\" 'BEGIN {print 1, 2}')\"", "shell-injection/001 error \"$(awk"},
      {"echo \"$T\" | { eval \"$(awk 'BEGIN{print \"{\"} {print $0} END{print \"}\"}')\"; }",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(awk -v a=\"$T\" 'BEGIN {printf \"\\045s\", a}')\"",
       "shell-injection/001 error \"$(awk"},
      {"eval \"$(date -j -f %F \"$T\" +%s)\"", ""},
      {"eval \"$(date \"+$T\")\"", "shell-injection/001 error \"$(date"},
  };
  assert_cases(WORKFLOW_PATH, STEP, cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_filter_can_leave_one_line_or_make_several),
      cmocka_unit_test(a_filter_can_fix_how_each_line_begins),
      cmocka_unit_test(a_line_that_begins_with_the_authors_text_ends_no_block),
      cmocka_unit_test(a_script_takes_the_first_column_of_a_line),
      cmocka_unit_test(a_nul_ended_list_is_one_line_to_a_filter),
      cmocka_unit_test(a_column_moves_when_one_before_it_is_removed),
      cmocka_unit_test(numbers_that_awk_and_date_print),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
