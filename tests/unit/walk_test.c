#include "lint/programs/walk/walk.h"
#include "tests/support/cases.h"
#include "tests/support/commands.h"

static const Setting setting = {0};

static const Walk *walk_line(const char *line) {
  return walk_command(test_arena(), command_from_line(&setting, line, NULL));
}

static void add_words(Buffer *out, Words words) {
  VEC_EACH (const Word, word, words)
    buffer_format(out, " %s", word->count ? word_excerpt(out->arena, *word) : "''");
}

// One letter for each word.
static void show_roles(Buffer *out, const Walk *walk) {
  static const char letters[] = {
      [ROLE_PROGRAM] = 'P',      [ROLE_SUBCOMMAND] = 'S',     [ROLE_OPTION] = 'O',
      [ROLE_OPTION_VALUE] = 'v', [ROLE_END_OF_OPTIONS] = '|', [ROLE_OPERAND] = 'a',
      [ROLE_NESTED] = 'n'};
  for (size_t i = 0; i < walk->command->words.count; i++)
    buffer_add_char(out, letters[walk->arguments[i].role]);
}

static void show_options(Buffer *out, const Walk *walk) {
  VEC_EACH (const OptionUse, use, walk->options) {
    buffer_format(out, "[%s%.*s", use->known ? "" : "?", STR_ARG(use->name));
    add_words(out, use->values);
    buffer_add_char(out, ']');
  }
}

static void show_started(Buffer *out, const Walk *walk) {
  static const char *const places[] = {"inline", "file", "input"};
  VEC_EACH (const Command, nested, walk->nested) {
    buffer_add_text(out, "[run");
    VEC_EACH (const Assignment, assignment, nested->environment)
      buffer_format(out, " %.*s:=%.*s", STR_ARG(assignment->name.prefix),
                    STR_ARG(assignment->value.prefix));
    if (nested->folder)
      buffer_format(out, " in(%.*s)", STR_ARG(nested->folder->prefix));
    add_words(out, nested->words);
    buffer_add_char(out, ']');
  }
  VEC_EACH (const Script, script, walk->scripts) {
    buffer_format(out, "[%s(%.*s)", places[script->place], STR_ARG(script->word.prefix));
    add_words(out, script->arguments);
    buffer_add_char(out, ']');
  }
}

static void show_names(Buffer *out, const Walk *walk) {
  buffer_format(out, "%.*s/%.*s", STR_ARG(walk->program), STR_ARG(walk->subcommand));
}

static void show_activity(Buffer *out, const Walk *walk) {
  bool active = false;
  VEC_EACH (const ValueUse, use, walk->values)
    active = active || value_is_active(use);
  buffer_add_text(out, active ? "active" : "data");
}

static void assert_shown(void (*show)(Buffer *, const Walk *), const Case *cases, size_t count) {
  size_t failed = 0;
  for (size_t i = 0; i < count; i++) {
    Buffer out = {.arena = test_arena()};
    show(&out, walk_line(cases[i].text));
    if (str_is(buffer_str(&out), cases[i].expected))
      continue;
    print_error("%s\n  expected %s\n  found    %s\n", cases[i].text, cases[i].expected,
                buffer_str(&out).data);
    failed++;
  }
  assert_int_equal(failed, 0);
}

TEST(each_word_gets_its_role) {
  static const Case cases[] = {
      {"git -C dir log -n 1 main -- -f", "POvSOva|a"},
      {"git log --end-of-options --output=x", "PS|a"},
      {"git commit -m -- file", "PSOva"},
      {"git ls-remote origin --upload-pack=x", "PSaa"},
      {"git pull origin -- --upload-pack=x", "PSaOO"},
      {"git remote add -t main origin url", "PSSOvaa"},
      {"git unheard-of -x y", "PSOa"},
      {"tar czf out.tgz dir --exclude x", "POvaOv"},
      {"tar cfC out.tar dir file", "POvva"},
      {"tar -xf", "PO"},
      {"find -- . -name -delete -fprintf a b", "POaOvOvv"},
      {"find . -exec rm -f {} + -print", "PaOnnnvO"},
      {"find . -exec echo + x ';' -print", "PaOnnnvO"},
      {"python3 -u run.py -c x", "POaaa"},
      {"python3 -c pass -m x", "POvaa"},
      {"node -e 1 --require x", "POvOv"},
      {"bash +o posix -eo pipefail run.sh -c", "POvOvaa"},
      {"env -i A=b git -c x", "POannn"},
      {"timeout -k 1 5 git -v", "POvann"},
      {"kubectl -n a exec pod -c b -- ls -l", "POvSaOv|nn"},
      {"kubectl exec pod ls --as admin", "PSaaOv"},
      {"kubectl logs -f pod", "PSOa"},
      {"kubectl logs --prefix --as admin", "PSOOv"},
      {"curl - -s", "PaO"},
      {"unlisted -a b -- -c", "POa|a"},
      {"git {V} log {V}", "PSSa"},
  };
  assert_shown(show_roles, cases, COUNT_OF(cases));
}

TEST(options_are_known_by_every_spelling) {
  static const Case cases[] = {
      {"curl -sSTfile", "[-s][-S][-T file]"},
      {"curl -sT file", "[-s][-T file]"},
      {"curl --upload-fi file", "[-T file]"},
      {"curl -o=x", "[-o =x]"},
      {"curl -d a=b", "[-d a=b]"},
      {"curl -da=b", "[-d a=b]"},
      {"curl --pro x", "[?--pro]"},
      {"curl --no-silent", "[--no-silent]"},
      {"curl --expand-url x", "[--expand-* url x]"},
      {"curl -sW", "[-s][?-W]"},
      {"kubectl get -s=host --as= -nteam", "[-s host][--as ''][-n team]"},
      {"git log --format={V} -n{V}", "[--format {V}][-n {V}]"},
      {"git log --color x", "[--color]"},
      {"sed -i.bak -ne p", "[-i .bak][-n][-e p]"},
      {"tar --to-c=x", "[--to-command x]"},
      {"tar xzf a.tgz", "[-x][-z][-f a.tgz]"},
      {"pwsh --ExecutionPolicy Bypass", "[-executionpolicy Bypass]"},
      {"unlisted --name=value -abc", "[?--name value][?-abc]"},
  };
  assert_shown(show_options, cases, COUNT_OF(cases));
}

TEST(programs_are_known_by_every_name) {
  static const Case cases[] = {
      {"/usr/bin/python3.12 x", "python/"},
      {"gawk 1", "awk/"},
      {"GIT.exe status", "git/status"},
      {"{V}/bin/git annotate", "git/blame"},
      {"git remote rm x", "git/remote remove"},
      {"git frobnicate", "git/frobnicate"},
      {"./pythonic", "pythonic/"},
      {"{V} status", "/"},
  };
  assert_shown(show_names, cases, COUNT_OF(cases));
}

TEST(what_a_command_starts_is_found) {
  static const Case cases[] = {
      {"nice -n 5 make all", "[run make all]"},
      {"env -C sub A=1 B=2 make C=3", "[run A:=1 B:=2 in(sub) make C=3]"},
      {"env -S 'A=1 git log' -n1", "[run A:=1 env git log -n1]"},
      {"env -S 'git\\_fetch'", "[run {a command string}]"},
      {"env", ""},
      {"sudo -u me A=1 id", "[run A:=1 id]"},
      {"command -v git", ""},
      {"xargs -n1 git log", "[run git log {standard input}]"},
      {"xargs -I % cp a/% b", "[run cp a/{standard input} b]"},
      {"xargs -i cp {} b", "[run cp {standard input} b]"},
      {"find . -exec a {} ';' -execdir b {} +", "[run a {}][run b {}]"},
      {"python3 -um pip install x", "[run pip install x]"},
      {"python3 -mpip list", "[run pip list]"},
      {"python3 -c pass a", "[inline(pass) a]"},
      {"python3 - a", "[input() a]"},
      {"python3 --version", ""},
      {"sh -ec 'echo hi' name a b", "[inline(echo hi) a b]"},
      {"bash -s -- a", "[input() a]"},
      {"bash", "[input()]"},
      {"bash -n run.sh", ""},
      {"bash -x run.sh a", "[file(run.sh) a]"},
      {". ./lib.sh a", "[file(./lib.sh) a]"},
      {"eval echo a", "[inline(echo a)]"},
      {"trap 'rm x' EXIT", "[inline(rm x)]"},
      {"su me -c id", "[inline(id)]"},
      {"watch -n 1 ls -l", "[inline(ls -l)]"},
      {"watch -x ls -l", "[run ls -l]"},
      {"flock lock -c id", "[inline(id)]"},
  };
  assert_shown(show_started, cases, COUNT_OF(cases));
}

TEST(values_are_active_by_their_form) {
  static const Case cases[] = {
      {"curl -d @file", "active"},
      {"curl -d a=@b", "data"},
      {"curl -F 'a=<file'", "active"},
      {"curl --data-urlencode name@file", "active"},
      {"curl --data-urlencode to=a@b", "data"},
      {"curl -b jar", "active"},
      {"curl -b a=b", "data"},
      {"curl -w 'x %output{f}'", "active"},
      {"curl -w '%{http_code}'", "data"},
      {"git -c Core.PAGER=x log", "active"},
      {"git -c 'diff.a b.command=x' log", "active"},
      {"git --config-env diff.a=b.command=X log", "active"},
      {"git -c user.name=core.pager log", "data"},
      {"git -c core.{V} log", "active"},
      {"git -c user.{V} log", "data"},
  };
  assert_shown(show_activity, cases, COUNT_OF(cases));
}

TEST(queries_find_options_with_and_without_a_grammar) {
  assert_str(walk_option_value(walk_line("curl -o a --output b"), "-o")->prefix, "b");
  assert_str(walk_option_value(walk_line("unlisted --mode fast"), "--mode")->prefix, "fast");
  assert_non_null(walk_option(walk_line("unlisted -ab"), "-b"));
  assert_null(walk_option(walk_line("curl -d -o"), "-o"));
  assert_true(walk_has_tag(walk_line("git -C . remote add a b"), "network"));
  assert_false(walk_has_tag(walk_line("git commit -m fetch"), "network"));
  assert_str(walk_tagged_option(walk_line("oc get --as=x"), "identity")->written, "--as");
}

static void assert_spellings_resolve(const Grammar *grammar) {
  for (size_t i = 0; i < grammar->spelling_count; i++)
    assert_ptr_equal(grammar_option(grammar, str_from(grammar->spellings[i].text)),
                     grammar->spellings[i].option);
  for (size_t i = 0; i < grammar->subcommand_count; i++) {
    const Grammar *subcommand = grammar_subcommand_at(grammar, i);
    assert_ptr_equal(grammar_subcommand(grammar, str_from(subcommand->name)), subcommand);
    assert_spellings_resolve(subcommand);
  }
}

TEST(everything_in_the_catalog_can_be_looked_up) {
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    ProgramName row = catalog_program_name(i);
    assert_ptr_equal(catalog_program(str_from(row.name)), row.program);
    assert_spellings_resolve(row.program);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_word_gets_its_role),
      cmocka_unit_test(options_are_known_by_every_spelling),
      cmocka_unit_test(programs_are_known_by_every_name),
      cmocka_unit_test(what_a_command_starts_is_found),
      cmocka_unit_test(values_are_active_by_their_form),
      cmocka_unit_test(queries_find_options_with_and_without_a_grammar),
      cmocka_unit_test(everything_in_the_catalog_can_be_looked_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
