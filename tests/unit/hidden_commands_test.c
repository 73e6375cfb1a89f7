// Shell text that runs a command without spelling it out. Only verdicts are asked for.
#include "runner/verdict.h"
#include "tests/support/requests.h"

static const char *profiles;

static int write_the_profiles(void **state) {
  (void)state;
  profiles = write_profiles(
      "profiles:\n"
      "  list:\n"
      "    allow: [ls, cat, wc, date, seq, grep, git, sort, timeout, find]\n"
      "    allow_shell: true\n"
      "    keep_env: [GOFLAGS]\n"
      "  rules:\n"
      "    extends: agent\n"
      "    deny: [git reset --hard, git push --force, git push --delete, git branch -D, rm -rf,\n"
      "           git branch --move --force, git stash drop, docker compose down, cat .env]\n");
  return 0;
}

static size_t count_wrong(const char *profile, const char *expected, const char *text) {
  CommandResponse response =
      request_vet(test_arena(),
                  &(CommandRequest){.profile = profile, .profiles_file = profiles, .string = text});
  const char *found =
      response.problem ? response.problem : verdict_name(verdict_of(response.blocks));
  // A mistake in a case must not pass for a refusal.
  VEC_EACH (const Finding, block, response.blocks)
    if (strcmp(block->rule, "syntax/001") == 0)
      found = block->rule;
  if (!expected || strcmp(found, expected) == 0)
    return 0;
  print_error("%s: expected %s under `%s`, found %s (%s)\n", text, expected, profile, found,
              response.blocks.count ? response.blocks.items[0].message : "");
  return 1;
}

// An expected verdict may be null, for any.
static void assert_verdicts(const char *listed, const char *ruled, const char *const *texts) {
  size_t wrong = 0;
  for (; *texts; texts++)
    wrong += count_wrong("list", listed, *texts) + count_wrong("rules", ruled, *texts) +
             count_wrong("agent", "allow", *texts);
  assert_int_equal(wrong, 0);
}

#define assert_each(listed, ruled, ...)                                                            \
  assert_verdicts(listed, ruled, (const char *[]){__VA_ARGS__, NULL})
#define assert_hidden(...) assert_each("deny", "ask", __VA_ARGS__)
#define assert_ordinary(...) assert_each("allow", "allow", __VA_ARGS__)

#define CODE "'a[$(id)]'"
#define X "x=" CODE "; "

TEST(arithmetic_evaluates_values) {
  assert_hidden(X "echo $((x))", X "echo $(($x))", X "echo $[x]", X "((x))", X "let x", "let " CODE,
                X "y=x; z=y; ((z))", X "[[ x -eq 1 ]]", "[[ " CODE " -eq 1 ]]",
                "[[ $'a[\\x24(id)]' -eq 1 ]]", X "echo ${s:x}", X "echo ${s:0:x}", X "echo ${s[x]}",
                X "b[x]=1", X "b=([x]=1)", X "b=(1); echo ${b[x]}", X "declare -i n=x",
                X "declare -i n=1; n+=x", X "OPTIND=x", X "RANDOM=$x",
                X "for ((i = x; i < 1; i++)); do :; done", "xy=" CODE "; p=x; q=y; echo $(($p$q))",
                "x1=" CODE "; n=$((1)); echo $((x$n))", "b=(1 " CODE "); echo $((b[1]))",
                "declare -A t=([k]=" CODE "); echo $((t[k]))", "x=x; ((x))",
                "f() { (($1)); }; f 1; f " CODE, X "((0 && (x = 1))); ((x))",
                "x=" CODE " bash -c '((x))'", "f() { ((x)); }; x=" CODE " f");
}

TEST(arithmetic_on_what_is_not_known) {
  assert_hidden("n=$(cat f); echo $((n + 1))", "read n; ((n))", "for f in *; do ((f)); done",
                "x='A[$(ID)]'; y=${x,,}; ((y))", "x=" CODE "$((1)); y=${x%1}; ((y))",
                ": " CODE "; echo $((_))", "echo $((BASH_COMMAND))", "echo $((LANG))",
                "for n in {1..2} $(pwd) $(date) 1 2 3 4 5 6 7 8; do ((n)); done",
                "n=$((1)); ls && n=$(date); ((n))", "echo $(($(wc -l *)))",
                "echo $(($(cat f; date +%s)))", "date() { cat f; }; echo $(($(date +%s)))",
                "n=$((1)); m=${n/1/" CODE "}; ((m))",
                "n=$((1)); while ls; do ((n)); n=" CODE "; done",
                "for n in 1 2 3 4 5 6 7 8 " CODE "; do ((n)); done");
}

TEST(ordinary_arithmetic_is_allowed) {
  assert_ordinary(
      "echo $((1 + 2)) $((0x1f)) $((RANDOM % 6)) $(($? + $#))", "((count++)); ((N += 2))",
      "n=0; for f in *; do n=$((n + 1)); done; echo $((n * 2))",
      "for f in *; do n=$((n + ${#f})); done; echo $(($n * 2)) $((${m:-5}))",
      "for ((i = 0; i < 3; i++)); do echo $((10#$i)); done", "let i=i+1 'j = i * 2'",
      "for i in {1..5} $(seq 3) 1 2 3 4 5 6 7 8; do echo $((i * i)); done",
      "s=$(date +%s); ls; echo $(($(date +%s) - s))", "n=$(cat f | wc -l); [[ $n -gt 1 ]]",
      "n=$(cat f); n=$(printf %d \"$n\"); echo $((n + 1))",
      "n=$(cat f); [[ $n =~ ^[0-9]+$ ]] && echo $((n + 1))", "n=$(cat f); [ \"$n\" -gt 1 ]",
      "b=(p q); for ((i = 0; i < ${#b[@]}; i++)); do echo \"${b[i]}\" \"${b[$i]}\"; done",
      "f() { local n=$1; echo $((n + $2)); }; f 1 2", "declare -i n=1; n+=2; echo $((n))",
      "declare -A t; k=$(cat f); t[$k]=1; echo \"${t[$k]}\"", "s=$(cat f); echo \"${s:0:7}\"",
      "for i in *; do :; done; for ((i = 0; i < 2; i++)); do :; done",
      "[ $(wc -l <f) -gt 1 ]; [ $? -eq 0 ]", "ls | cat; echo $((PIPESTATUS[0]))");
}

TEST(a_name_may_have_a_subscript) {
  assert_hidden("printf -v " CODE " 1", "read " CODE, "unset " CODE, "[[ -v " CODE " ]]",
                "[ -v " CODE " ]", "test -v " CODE, "o=-v; [ \"$o\" " CODE " ]", X "echo ${!x}",
                "declare " CODE "=1", X "declare \"$x=1\"", "wait -p " CODE, X "read 'b[x]'",
                "read \"$(cat f)\"", X "command test -v \"$x\"", "command -p read " CODE,
                "declare -a b='($(id))'", "b=(1); y='($(id))'; declare b=$y", "declare -n r=" CODE);
  assert_each("deny", "allow", "[ -e $(cat f) ]", "[ * ]", "printf \"$(cat f)\" 1",
              "export $(cat f)");
  assert_ordinary("printf -v n %s 1; read -r p q; unset p 'b[0]' b[1]; [[ -v p ]]",
                  "for v in p q; do echo \"${!v}\"; done", "declare -a b=(1 2); local c=1 d",
                  "mapfile -t lines <f; echo \"${lines[0]}\"", "[ -e \"$(cat f)\" ]");
}

TEST(prompts_are_expanded) {
  assert_hidden("x='$(id)'; echo ${x@P}", "x='`id`'; echo \"${x@P}\"", "x=$(cat f); echo ${x@P}",
                "b=('$(id)'); echo ${b[@]@P}", "x='$(id)'; y=x; echo ${!y@P}",
                "PS4='$(id)'; set -x; ls", "read PS4", "printf -v PS4 %s '$(id)'", "PS4[0]='$(id)'",
                "PS4=('$(id)')", "for PS4 in '$(id)'; do :; done",
                "f() { set -x; ls; }; PS4='$(id)' f", "BASH_ENV='$(id)' bash -c ls");
  assert_each(NULL, "allow", "PS4='+ ${LINENO}: '; set -x; ls", "ENV=production ls");
  assert_ordinary("x=plain; echo ${x@P} ${x@Q}", "set -eux -o pipefail; ls");
}

TEST(a_name_can_be_made_to_stand_for_another_command) {
  assert_hidden("BASH_CMDS[ls]=/usr/bin/id; ls", "BASH_ALIASES[ls]=id", "BASH_CMDS=([ls]=./x)",
                "read 'BASH_CMDS[ls]'", "hash -p ./x ls", "alias ls=id", "enable -f ./x.so x",
                "mapfile -C id b", "o=$(cat f); mapfile $o b", "jobs -x id", "compgen -W '$(id)'",
                "set -k", "set -o keyword", "bash -o keyword -c ls", "declare -l c=LS",
                "command_not_found_handle() { \"$@\"; }; command_not_found_handle ls",
                "ls() { \"$@\"; }; ls cat; export -f ls; bash -c 'ls id'", "IFS=s; c=ls; $c",
                "c=ls; for i in 1 2; do $c; c=$(cat f); done");
  assert_ordinary("f() { ls \"$1\"; }; export -f f", "jobs -l; wait", "set -- a -k",
                  "IFS=,; c=ls; $c");
}

TEST(a_protected_variable_is_protected_by_any_name) {
  assert_hidden("declare -n r=PATH; r=.; ls", "declare -n r; r=PS4", "r=PATH; declare -n r",
                "declare -n r=v; for r in PATH; do r=.; done", "f() { local -n r=$1; }; f HOME",
                "builtin export PATH=.", "d=declare; $d PATH=.", "declare {PATH,p}=.");
  assert_each("deny", "allow", "HOME=.; git status", "unset PATH; ls", "PATH=(.); ls", "GOFLAGS=x",
              "f() { local PATH; ls; }; f", "((PATH = 1))", "let PATH=1", "read PATH",
              "ls {PATH}>f", "export -p PATH=.", "v='a=1 PATH=.'; declare $v");
  assert_ordinary("f() { local -n r=$1; r=1; }; f result", "GIT_SHA=$(git rev-parse HEAD)");
}

TEST(a_pattern_or_a_range_may_be_the_word_of_a_rule) {
  assert_each(NULL, "ask", "git rese? --hard", "git [r]eset --hard", "git [\"r\"]eset --hard",
              "git * --hard", "git reset --har?", "git reset *", "git push origin --forc[e]",
              "git rese{t..t} --hard", "git reset -{-,}{h..h}ard", "git stash dro?", "rm -r -? a",
              "v='rese?'; git $v --hard", "f() { git \"$@\"; }; f rese? --hard", "cat .en?",
              "for v in rese?; do git \"$v\" --hard; done", "eval git rese? --hard",
              "timeout 5 gi? reset --hard", "shopt -s nocaseglob; git RESE? --hard",
              "HOME=reset; git ~ --hard", "IFS=,; c=git,reset,--hard; $c");
  assert_each(NULL, "deny", "git {reset,--hard}", "git re{set,} --hard", "rm -rf *");
  assert_each(NULL, "allow", "git 'rese?' --hard", "git add *", "git reset *.c", "rm -r *",
              "git reset src/*", "git stat?s", "cat *.c", "git push origin v1.*");
}

TEST(a_pattern_may_not_choose_what_a_listed_program_does) {
  assert_each("deny", NULL, "git fetc?", "git -c core.page?=id log", "git config core.page? id",
              "sort *", "timeout * ls", "timeout $(cat f) ls", "find . -name *.c", "eval ls *",
              "for f in *; do bash -c \"ls $f\"; done", "git log --outpu?=x");
  assert_ordinary("ls *", "cat *.c src/*", "sort ./*", "git add *.c", "git log -- *.c",
                  "grep -r --include=*.c a .", "find . -name '*.c'", "timeout 5 ls *");
}

TEST(a_rule_matches_an_option_that_stands_for_others) {
  assert_each(NULL, "deny", "git branch -D a", "git branch --delete --force a", "git branch -df a",
              "git branch -M a b", "git branch -m -f a b", "git push origin +main",
              "git push --mirror", "git push origin :main", "/usr/lib/git-core/git-push -f",
              "git-reset --hard", "docker-compose down");
  assert_each(NULL, "allow", "git branch -d a", "git branch -f a", "git branch -m a b",
              "git push origin a:b", "git-push origin", "git-cliff --force");
}

TEST(a_pattern_does_not_hide_a_wiped_root) {
  assert_int_equal(count_wrong("rules", "deny", "f() { rm -r \"$@\"; }; f /*"), 0);
}

TEST(a_verdict_does_not_rest_on_what_a_script_prints) {
  assert_each(NULL, "ask", "git \"$(python3 -c 'print(\"status\")')\" --hard",
              "git \"$(node -e 'console.log(`status`)')\" --hard");
  assert_each(NULL, "deny", "echo 'git reset --hard' >a; ./a", "script -qc 'git reset --hard'");
}

// In bash each of these runs `git reset --hard`.
TEST(text_that_is_not_known_to_the_letter_may_be_any) {
  assert_each(NULL, "ask", "git $'\\u0072eset' --hard", "git \"$(echo -nn reset)\" --hard",
              "git $'res\\0a'et --hard", "git $(echo -e 'reset\\ca') --hard",
              "git $(printf %.5s resets) --hard", "printf -v a %.5s resets; git $a --hard",
              "shopt -s xpg_echo; git $(echo '\\0162eset') --hard",
              "git $(sh -c 'echo \"$1\"' _ '\\0162eset') --hard",
              "read a <<<'re\\set'; git $a --hard", "read -n5 a <<<resets; git $a --hard",
              "git $({ head -c1 >/dev/null; cat; } <<<preset) --hard",
              "$(printf gi; for i in t ' reset'; do printf \"$i\"; done) --hard",
              "a=(r s t); IFS=e; git \"${a[*]}\" --hard", "declare a={log,reset}; git $a --hard",
              "a=(git); a[7]=a; a[5]=reset; a[6]=--hard; \"${a[@]}\"",
              "a=(git reset --hard -h); \"${a[@]:0:3}\"");
  assert_each(NULL, "deny", "set -- reset; shift 2; git $1 --hard", "a=; git ${a-log} reset --hard",
              "a=reset; git ${a%/*} --hard", "a=git; [ -f f ] && a=ls; \"${a:=ls}\" reset --hard",
              "eval \"git -C $(printf %q '') reset --hard\"", "git $(echo -e 'rese\\x74') --hard");
  assert_ordinary("git $(echo status)", "git \"$(printf '%s\\n' status)\"", "IFS=$'\\n\\t'; ls",
                  "git $(cat <<<status)", "a=(git status); \"${a[@]}\"", "echo $'\\u2713'");
}

TEST(a_gap_in_shell_text_may_hold_a_command) {
  assert_hidden("eval \"ls $(cat f)\"", "bash -c \"ls $X\"", "echo \"ls $X\" | bash",
                "eval \"ls $(printf %.2q 'a;') #; git reset --hard\"",
                "sh -c \"ls $(printf %q \"$(cat f)\")\"",
                "sh -c \"ls $(printf %q $'\\n\\'; git reset --hard; #')\"");
  assert_each(NULL, "allow", "bash -c \"ls $HOME\"", "sleep 9 & trap \"kill $!\" EXIT",
              "bash -c \"ls $(printf %q \"$(cat f)\")\"", "bash -c 'ls \"$1\"' _ \"$X\"");
}

// In each, bash runs `git reset --hard`.
#define assert_seen(...) assert_each_refused((const char *[]){__VA_ARGS__, NULL})
#define RUN "git $x --hard"

static void assert_each_refused(const char *const *texts) {
  for (; *texts; texts++) {
    CommandResponse response = request_vet(
        test_arena(),
        &(CommandRequest){.profile = "rules", .profiles_file = profiles, .string = *texts});
    VEC_EACH (const Finding, block, response.blocks)
      assert_string_not_equal(block->rule, "syntax/001");
    if (response.problem || !response.blocks.count)
      fail_msg("not refused: %s", *texts);
  }
}

TEST(a_command_may_fail_to_take_effect) {
  assert_seen(
      "x=reset; { x=log; } <missing; " RUN, "x=reset; unset -z x; " RUN,
      "x=reset; local x=log; " RUN, "x=reset; : $((1/0)); x=log\n" RUN,
      "x=reset; : ${1a}; x=log # a; b\n" RUN, "x=reset; : $((1/0)); f() {\n:\n}; x=log\n" RUN,
      "x=reset; shopt -s failglob; : m*; x=log\n" RUN, "x=reset; readonly x; x=log\n" RUN,
      "x=reset; env eval x=log; " RUN, "x=log; [ -d . ] && { x=reset; exit <missing; }; " RUN,
      "sh -c 'x=reset; declare x=log; " RUN "'", "sh -c '((git reset --hard))'",
      "x=reset; FUNCNEST=1; g() { :; }; f() { g; x=log; }; f\n" RUN,
      "set -- log reset; [ -d . ] && set -- reset; shift 2; git $1 --hard");
}

TEST(a_loop_carries_values_through_any_number_of_rounds) {
  assert_seen("x=log b=log c=log d=log; for i in 1 2 3 4 5; do " RUN
              "; x=$b b=$c c=$d d=reset; done",
              "x=log; [ -e missing ] && x=diff; for i in 1 2; do " RUN "; x=reset; done",
              "git() { :; }; for i in 1 2; do git reset --hard; unset -f git; done",
              "x=log; while x=reset; break; x=log; do :; done; " RUN,
              "x=log; f() { " RUN "; x=$y y=reset; ((n++ > 2)) || f; }; y=log; f",
              "echo : >f; for i in 1 2; do . ./f; echo git reset --hard >f; done");
  assert_hidden("for ((i = 0; i < 2; i++)); do i=" CODE "; done", X "((x = 1/0)); ((x))");
}

TEST(a_loop_settles_or_is_refused) {
  assert_hidden(
      "f() { f() { f() { f() { f() { f() { f() { f() { f() { :; }; }; }; }; }; }; }; }; };"
      "while ls; do f; done");
  assert_ordinary("c=(ls -l); for f in *.c; do c+=(\"$f\"); done; \"${c[@]}\"",
                  "g() { f() { ls; }; f; }; for i in 1 2; do g; done",
                  "while ls && break; do :; done", "grep 'select n' f; n=1; echo $((n + 1))");
  assert_ordinary("for i in 1 2; do declare -A c=([a]=1); ((c[a]++)); done",
                  "declare -A c; for i in *; do c=(); for j in *; do c[$j]=1; done; done");
  assert_hidden("for i in 1 2 3 4 5; do ((c[a])); declare -A c=([a]=$x); x=$y y=$z z=" CODE
                "; done");
  assert_seen("x=log; coproc x { :; }; git ${x#log} reset --hard");
}

TEST(an_array_may_lack_the_words_of_one_branch) {
  assert_each(NULL, "deny", "a=(git); [ -e f ] && a+=(log); \"${a[@]}\" reset --hard",
              "a=(-q); [ -e f ] && a+=(-- b); git reset \"${a[@]}\" --hard",
              "a=(); [ -e f ] && a+=('a b'); \"${a[@]}\" git reset --hard",
              "a=(git); [ -e f ] && a[1]=log; a+=(reset --hard); \"${a[@]}\"");
  assert_ordinary("a=(ls -l); ls && a+=(-p); ls && a+=(-n 1); ls && a+=(--all); "
                  "ls && a+=(--stat); ls && a+=(main); \"${a[@]}\"");
}

TEST(a_variable_may_be_in_another_scope) {
  assert_seen(
      "x=log; f() { false && local x; x=reset; }; f; " RUN,
      "x=reset; g() { unset x; }; f() { local x=log; g; " RUN "; }; f",
      "x=log; x=reset y=$x eval 'git $y --hard'", "y=reset; declare y=log x=$y; " RUN,
      "x=log y=log; declare -n r=x; [ -e missing ] && declare -n r=y; r=reset; " RUN,
      "x=log; (export x); bash -c 'git ${x:-reset} --hard'", "sh -c 'x=log; x=reset :; " RUN "'",
      "ls() { x=reset; }; export -f ls; bash -c 'x=log; ls; " RUN "'",
      "_=log; : reset; git $_ --hard", "select x in log; do git $x reset --hard; break; done <<<9");
}

TEST(a_trap_may_run_after_any_command) {
  assert_seen("x=log; trap '" RUN "' ERR; x=reset; false; x=log",
              "trap x=reset ERR; x=log; false; " RUN,
              "set -E; x=log; f() { x=reset; false; x=log; }; f; f; trap '" RUN "' ERR; f",
              "x=log; trap '" RUN "' EXIT; f() { local x=reset; exit; }; f",
              "trap 'set -- reset' ERR; set -- log; false; git $1 --hard",
              "trap break ERR; for i in 1; do x=reset; false; x=log; done; " RUN,
              "shopt -s extdebug; x=reset; trap '[[ $BASH_COMMAND != x=* ]]' DEBUG; x=log; " RUN);
  assert_ordinary("d=src; done_() { local s=$?; ls \"$d\"; exit $s; }; trap done_ EXIT; ls; done_");
}

TEST(words_and_output_may_be_other_than_they_seem) {
  const char *many_lists =
      "case 9 in 1) a=(ls a b);; 2) a=(ls b c);; 3) a=(ls c d);; 4) a=(ls d e);; 5) a=(ls e f);; "
      "6) a=(ls f g);; 7) a=(ls g h);; 8) a=(ls h i);; 9) a=(git);; esac; \"${a[@]}\" reset --hard";
  assert_seen(many_lists);
  assert_seen("set -- {1..2} reset log; git $3 --hard", "bash -c 'git $2 --hard' {1..2} reset log",
              "a=(command); [ -e missing ] && a+=(ls); \"${a[@]}\" git reset --hard",
              "x=ls; unset -v x; \"${x[@]}\" git reset --hard",
              "n=1; set -- log reset; ((++n)); git ${!n} --hard",
              "git $(echo reset >/dev/fd/1) --hard", "echo git reset --hard | { :; bash; }",
              "git $(set -e; printf reset; [ -e missing ]; printf x) --hard");
}

#define WRITE "echo git reset --hard >f; "

TEST(a_written_script_may_be_run_by_another_path) {
  assert_hidden(WRITE ". \"$PWD/f\"", WRITE "cp f g; bash g", WRITE "cd ..; sh -e d/f",
                WRITE "\"$PWD/f\"", WRITE "PATH=.; f",
                WRITE "BASH_ENV=f bash -c :", WRITE "for s in *; do bash \"$s\"; done",
                WRITE "head f >g; bash ~/g", "bash -c '" WRITE "'; bash f",
                "echo ls >f; sed -i s/ls/id/ f; bash f", "echo \"ls $X\" >f; bash f",
                "echo \"$X\" >f; for s in f*; do bash \"$s\"; done", "bash /dev/fd/3 3<<<id",
                "{ ls && printf '#'; echo git reset --hard; } >f; bash f",
                "ls && printf '#' >>f; echo git reset --hard >>f; bash f");
  assert_each(NULL, "deny", WRITE "bash f", "echo '#!/usr/bin/env -S git reset --hard' >f; ./f");
  assert_each(NULL, "allow", "cat >t.sh <<E\n#!/bin/sh -e\nls\nE\nchmod +x t.sh; ./t.sh",
              "echo A=1 >.env; . ./.env; ./run.sh", "for s in *; do bash \"$s\" >log 2>&1; done",
              "t=$(mktemp); echo a >\"$t\"; ./run.sh \"$t\"", "cp a.sh b.sh; bash b.sh");
}

TEST(a_plain_temporary_name_holds_no_command) {
  assert_each(NULL, "allow", "t=$(mktemp); trap \"rm $t\" EXIT", "t=$(mktemp -d); eval \"ls $t\"");
  assert_hidden("t=$(mktemp 'XXX;id'); eval \"ls $t\"", "t=$(TMPDIR=';id' mktemp); eval \"ls $t\"",
                "TMPDIR=';id'; bash -c 't=$(mktemp); eval \"ls $t\"'", "eval ls *");
}

TEST(a_replacement_is_not_trusted_as_its_variable_is) {
  assert_each(NULL, "ask", "t=$(mktemp); eval \"ls ${t/m/;id;}\"", "eval \"ls ${HOME/m/;id;}\"",
              "t=$(mktemp); echo git reset --hard >${t/*/f}; bash f",
              "${RANDOM/*/git reset --hard a}/x", "${0/bash/git reset --hard a}/x");
  assert_ordinary("cat \"${HOME/a/b}/f\"");
}

TEST(only_the_first_shell_has_a_harmless_name) {
  assert_each(NULL, "allow", "$(dirname \"$0\")/x");
  assert_each(NULL, "ask", "BASH_ARGV0='git reset --hard a'; $0/x",
              "exec -a 'git reset --hard a' bash -c '$0/x'");
}

TEST(another_separator_may_split_out_any_word) {
  assert_seen("x=reset,--hard; for i in 1 2; do git $x; IFS=,; done",
              "x=\"a,--force,$X\"; IFS=,; git push origin $x",
              "x=main,--force; IFS=,; git push origin $x");
}

TEST(fixed_text_that_is_summed_up_may_be_an_option) {
  assert_seen("x=a--hard; git reset HEAD \"${x#a}\"",
              "for x in a b c d e f g h i --hard; do git reset HEAD \"$x\"; done",
              "x=./$X; ls && x=--hard; y=$x eval 'git reset HEAD \"$y\"'",
              "a=($(git reset --hard)) ls", "a=([0]=$(git reset --hard)) ls");
  assert_each(NULL, "allow", "git push origin \"$(git rev-parse HEAD)\"");
}

TEST(later_text_earns_no_time_for_a_loop_that_was_left_out) {
  Buffer text = {.arena = test_arena()};
  buffer_format(&text, "f() { :; }; g() { f;f;f;f;f;f;f;f; }; h() { g;g;g;g;g;g;g;g; }\n");
  for (int i = 0; i < 400; i++)
    buffer_format(&text, "h\n");
  buffer_format(&text, "(for i in 1; do git reset --hard; done)\neval ': ");
  for (int i = 0; i < 30000; i++)
    buffer_format(&text, "\"\"");
  buffer_format(&text, "'");
  assert_seen(str_terminated(test_arena(), buffer_str(&text)));
}

TEST(a_command_that_had_to_be_summarised_is_refused) {
  Buffer text = {.arena = test_arena()};
  buffer_format(&text, "f() {\n");
  for (int i = 0; i < 200; i++)
    buffer_format(&text, "ls \"$1\" %d\n", i);
  buffer_format(&text, "}\nf a\n");
  assert_int_equal(count_wrong("agent", "allow", str_terminated(test_arena(), buffer_str(&text))),
                   0);
  for (int i = 0; i < 200; i++)
    buffer_format(&text, "f a%d\n", i);
  buffer_format(&text, "{sudo,ls}");
  assert_int_equal(
      count_wrong("agent", "syntax/001", str_terminated(test_arena(), buffer_str(&text))), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_evaluates_values),
      cmocka_unit_test(arithmetic_on_what_is_not_known),
      cmocka_unit_test(ordinary_arithmetic_is_allowed),
      cmocka_unit_test(a_name_may_have_a_subscript),
      cmocka_unit_test(prompts_are_expanded),
      cmocka_unit_test(a_name_can_be_made_to_stand_for_another_command),
      cmocka_unit_test(a_protected_variable_is_protected_by_any_name),
      cmocka_unit_test(a_pattern_or_a_range_may_be_the_word_of_a_rule),
      cmocka_unit_test(a_pattern_may_not_choose_what_a_listed_program_does),
      cmocka_unit_test(a_rule_matches_an_option_that_stands_for_others),
      cmocka_unit_test(a_pattern_does_not_hide_a_wiped_root),
      cmocka_unit_test(a_verdict_does_not_rest_on_what_a_script_prints),
      cmocka_unit_test(text_that_is_not_known_to_the_letter_may_be_any),
      cmocka_unit_test(a_gap_in_shell_text_may_hold_a_command),
      cmocka_unit_test(a_command_may_fail_to_take_effect),
      cmocka_unit_test(a_loop_carries_values_through_any_number_of_rounds),
      cmocka_unit_test(a_loop_settles_or_is_refused),
      cmocka_unit_test(an_array_may_lack_the_words_of_one_branch),
      cmocka_unit_test(a_variable_may_be_in_another_scope),
      cmocka_unit_test(a_trap_may_run_after_any_command),
      cmocka_unit_test(words_and_output_may_be_other_than_they_seem),
      cmocka_unit_test(a_written_script_may_be_run_by_another_path),
      cmocka_unit_test(a_plain_temporary_name_holds_no_command),
      cmocka_unit_test(a_replacement_is_not_trusted_as_its_variable_is),
      cmocka_unit_test(only_the_first_shell_has_a_harmless_name),
      cmocka_unit_test(another_separator_may_split_out_any_word),
      cmocka_unit_test(fixed_text_that_is_summed_up_may_be_an_option),
      cmocka_unit_test(later_text_earns_no_time_for_a_loop_that_was_left_out),
      cmocka_unit_test(a_command_that_had_to_be_summarised_is_refused),
  };
  return cmocka_run_group_tests(tests, write_the_profiles, NULL);
}
