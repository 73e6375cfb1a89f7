#include "base/buffer.h"
#include "lint/engine/patterns.h"
#include "tests/support/cases.h"

static bool covers(const char *lines, const char *path) {
  Arena *arena = test_arena();
  Patterns patterns = {.folder = path_segments(arena, STR("/repo"))};
  for (Str rest = str_from(lines), line; str_next(&rest, '\n', &line);)
    patterns_add(arena, &patterns, line);
  return patterns_cover(&patterns, path_segments(arena, str_from(path)), false);
}

TEST(patterns_mean_what_they_do_in_gitignore) {
  static const struct {
    const char *lines;
    const char *path;
    bool covered;
  } cases[] = {
      {"*.sh", "/repo/a/b.sh", true},
      {"*.sh", "/repo/.hidden.sh", true},
      {"*.sh", "/other/b.sh", false},
      {"/b.sh", "/repo/a/b.sh", false},
      {"a/b.sh", "/repo/x/a/b.sh", false},
      {"a/*", "/repo/a/b/c", true},
      {"a/*.sh", "/repo/a/b/c.sh", false},
      {"a/", "/repo/a", false},
      {"a/", "/repo/x/a/b", true},
      {"a/**", "/repo/a", false},
      {"a/**", "/repo/a/b/c", true},
      {"**/b", "/repo/b", true},
      {"a/**/b", "/repo/a/b", true},
      {"a/**/b/c", "/repo/a/b/x/b/c", true},
      {"a**b", "/repo/a/b", false},
      {"[!a]?", "/repo/bc", true},
      {"*.sh\n!b.sh", "/repo/b.sh", false},
      {"!b.sh\n*.sh", "/repo/b.sh", true},
      {"#a", "/repo/#a", false},
      {"\\#a", "/repo/#a", true},
      {"a  \r", "/repo/a", true},
      {"a\\ ", "/repo/a ", true},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    if (covers(cases[i].lines, cases[i].path) != cases[i].covered)
      fail_msg("`%s` against %s", cases[i].lines, cases[i].path);
}

TEST(many_stars_do_not_backtrack_without_end) {
  Buffer pattern = {.arena = test_arena()};
  Buffer path = {.arena = test_arena()};
  buffer_add_text(&path, "/repo");
  for (int i = 0; i < 40; i++) {
    buffer_add_text(&pattern, "**/*a*a*a*a*a*a*a*a*a*a*a*a*/");
    buffer_add_text(&path, "/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/aaaaaaaaaaa");
  }
  buffer_add_text(&pattern, "b");
  assert_false(covers(pattern.data, path.data));
}

#define PYTHON "s/x.py", "import os, re, subprocess, sys\nv = sys.argv[1]\n"
#define JAVASCRIPT "s/x.js", "const cp = require('child_process');\nlet v = process.argv[2];\n"
#define GIT_LOG "subprocess.run(['git', 'log', v])"
#define WHEN(test) "if " test ": " GIT_LOG
#define OPTION "arg-injection/001 warning v]"
#define CODE "shell-injection/001 warning "

TEST(a_lookaround_only_narrows_a_match) {
  static const Case cases[] = {
      {WHEN("re.fullmatch(r'(?!-)[\\w.-]+', v)"), ""},
      {WHEN("re.match(r'(?![-.])', v)"), ""},
      {WHEN("re.match(r'(?=.{1,9}$)(?!.*\\.\\.)\\w[\\w-]*(?<!-)$', v)"), ""},
      {WHEN("re.search(r'(?!-)[\\w.-]+$', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?!--)[\\w.-]+', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?!-$)[\\w.-]+', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?!-)?[\\w.-]+', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?<!-)[\\w.-]+', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?!a+?-)[\\w.-]+', v)"), OPTION},
      {WHEN("re.fullmatch(r'(?!-)\\w+|[\\w-]+', v)"), OPTION},
      {WHEN("not re.search(r'(-(?!-))', v)"), OPTION},
  };
  assert_cases(PYTHON, cases);
}

TEST(a_whole_match_holds_more_than_its_groups) {
  static const Case cases[] = {
      {"v = re.search(r'-\\w+(\\d)', v).group(1); " GIT_LOG, ""},
      {"v = re.search(r'-\\w+(\\d)', v).group(0); " GIT_LOG, OPTION},
      {"v = re.search(r'v(\\d+)', v).group(0); " GIT_LOG, ""},
      {"v = re.search(r'(?=.(\\d)).*', v).group(); " GIT_LOG, OPTION},
      {"v = re.search(r'-\\w+(\\d)', v).group(); " GIT_LOG, OPTION},
      {"v, w = re.match(r'(\\w+)/(.+)', v).groups(); " GIT_LOG, ""},
      {"w, v = re.match(r'(\\w+)/(.+)', v).groups(); " GIT_LOG, OPTION},
      {"w, v = re.match(r'(\\w+)(x)?', v).groups(v); " GIT_LOG, OPTION},
      {"v = re.findall(r'(?:-|b)\\w+', v)[0]; " GIT_LOG, OPTION},
  };
  assert_cases(PYTHON, cases);
}

TEST(a_verbose_pattern_is_read_without_its_layout) {
  static const Case cases[] = {
      {WHEN("re.match(r'^ \\d+ # or |.*', v, re.X)"), ""},
      {WHEN("re.match(r'^ \\d+ # or |.*', v)"), OPTION},
      {WHEN("re.match(r' -? \\w+$', v, re.VERBOSE)"), OPTION},
      {WHEN("re.match(r'^ \\d+ $', v, re.X | re.I)"), ""},
      {WHEN("re.search(r'^ \\d+ $', v, re.X | re.M)"), OPTION},
      {WHEN("re.match(r'[#]|.*', v, re.X)"), OPTION},
      {WHEN("re.match(r'\\#|.*', v, re.X)"), OPTION},
      {"if re.match(r'\\w+#$', v, re.X): os.system(f'ls {v}')", CODE "{v}"},
  };
  assert_cases(PYTHON, cases);
}

TEST(an_anchored_replacement_cleans_only_its_end) {
  static const Case cases[] = {
      {"v = re.sub(r'^-+', '', v); " GIT_LOG, ""},
      {"v = re.sub(r'^-+|-+$', '', v); " GIT_LOG, ""},
      {"v = re.sub(r'^-', '', v); " GIT_LOG, OPTION},
      {"v = re.sub(r'^-+?', '', v); " GIT_LOG, OPTION},
      {"v = re.sub(r'^-+|x', '', v); " GIT_LOG, OPTION},
      {"v = re.sub(r'^-+', '-', v); " GIT_LOG, OPTION},
      {"v = re.sub(r'^\\W|\\W$', '', v); os.system(f'ls {v}')", CODE "{v}"},
  };
  assert_cases(PYTHON, cases);
}

TEST(classes_hold_what_the_engine_takes_them_for) {
  static const Case cases[] = {
      {"if (/^[\\p{L}\\p{N}_]+$/u.test(v)) cp.exec(`ls ${v}`)", ""},
      {"if (/^[\\p{L}\\p{P}]+$/u.test(v)) cp.exec(`ls ${v}`)", CODE "${v}"},
      {"if (/^\\P{L}+$/u.test(v)) cp.exec(`ls ${v}`)", CODE "${v}"},
      {"if (!/\\P{L}/u.test(v)) cp.exec(`ls ${v}`)", ""},
      {"if (!/\\P{L}/.test(v)) cp.exec(`ls ${v}`)", CODE "${v}"},
      {"if (/^[a-z\\._-]+$/.test(v)) cp.exec(`ls ${v}`)", ""},
      {"if (/^[a-z\\.-_]+$/.test(v)) cp.exec(`ls ${v}`)", CODE "${v}"},
      {"v = v.replace(/^-+/, ''); cp.spawn('git', ['log', v])", ""},
      {"v = v.replace(/-+/, ''); cp.spawn('git', ['log', v])", OPTION},
  };
  assert_cases(JAVASCRIPT, cases);
}

TEST(a_match_keeps_the_text_that_was_searched) {
  static const Case cases[] = {
      {"v = re.fullmatch(r'(\\d+)\\.(\\d+)', v).string; " GIT_LOG, ""},
      {"v = re.search(r'(\\d+)', v).string; " GIT_LOG, OPTION},
      {"v = (re.search(r'-\\w+(\\d)', v) or re.search(r'-\\w(\\d)', v)).group(0); " GIT_LOG,
       OPTION},
      {"v = re.match(r'(?P<a>\\w+)-(?P<b>.+)', v).groupdict()['a']; " GIT_LOG, ""},
      {"v = re.match(r'(?P<a>\\w+)-(?P<b>.+)', v).groupdict()['b']; " GIT_LOG, OPTION},
  };
  assert_cases(PYTHON, cases);
  static const Case sliced[] = {
      {"[v] = v.match(/(\\w+)-(.+)/).slice(1); cp.spawn('git', ['log', v])", ""},
      {"[, v] = v.match(/(\\w+)-(.+)/).slice(1); cp.spawn('git', ['log', v])", OPTION},
      {"v = v.match(/-\\w+(\\d)/g)[1]; cp.spawn('git', ['log', v])", OPTION},
  };
  assert_cases(JAVASCRIPT, sliced);
}

TEST(a_plain_pattern_is_replaced_as_text_is) {
  static const Case cases[] = {
      {"cp.exec('ls a'.replace(/b/g, 'c').replace(/a/, v))", CODE "'ls a'"},
      {"cp.exec('ls a'.replace(/A/gi, v))", CODE "'ls a'"},
      {"cp.spawn('git', ['log', 'a/REF'.replace(/REF/, v)])", ""},
      {"cp.spawn('git', 'log a/R R'.replaceAll('R', v).split(' '))",
       "arg-injection/001 warning 'log"},
  };
  assert_cases(JAVASCRIPT, cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(patterns_mean_what_they_do_in_gitignore),
      cmocka_unit_test(many_stars_do_not_backtrack_without_end),
      cmocka_unit_test(a_lookaround_only_narrows_a_match),
      cmocka_unit_test(a_whole_match_holds_more_than_its_groups),
      cmocka_unit_test(a_verbose_pattern_is_read_without_its_layout),
      cmocka_unit_test(an_anchored_replacement_cleans_only_its_end),
      cmocka_unit_test(classes_hold_what_the_engine_takes_them_for),
      cmocka_unit_test(a_match_keeps_the_text_that_was_searched),
      cmocka_unit_test(a_plain_pattern_is_replaced_as_text_is),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
