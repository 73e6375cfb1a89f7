// The shell reader, seen through the rules: `git log` reads options, and `eval` reads code.
#include "tests/support/cases.h"

#define SCRIPT "s/x.sh", "#!/bin/bash\nV=$1\n"
#define OPTION(at) "arg-injection/001 warning " at
#define CODE(at) "shell-injection/001 warning " at

TEST(quoting_and_splitting) {
  static const Case cases[] = {
      {"git log \"$V\"", OPTION("\"$V\"")},
      {"git log ${V}", OPTION("${V}")},
      {"git log '$V' \\$V \"\\$V\"", ""},
      {"git log \"v$V\"", ""},
      {"git log v$V", OPTION("v$V")},
      {"git log \"\"\"$V\"", OPTION("\"\"\"$V\"")},
      {"git log \"$1a\"", OPTION("\"$1a\"")},
      {"flags='--oneline --'; git log $flags \"$V\"", ""},
      {"git log >out \"$V\"", OPTION("\"$V\"")},
      {"git \\\n  log \\\n  \"$V\"", OPTION("\"$V\"")},
      {"g'i't $'l\\x6fg' \"$V\"", OPTION("\"$V\"")},
      {"git log \"$@\"", OPTION("\"$@\"")},
      {"git log -n \"$#\" \"$?\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(parameter_operators) {
  static const Case cases[] = {
      {"git log \"${V:-main}\"", OPTION("\"${V")},
      {"x=; git log \"${x:-$V}\"", OPTION("\"${x")},
      {"git log \"${V:+main}\" \"${#V}\"", ""},
      {"git log ${V:+--author \"$V\"}", ""},
      {"git log ${V:+\"$V\"}", OPTION("${V")},
      {"x=\"v$V\"; git log \"${x%.0}\"", ""},
      {"x=\"v$V\"; git log \"${x#v}\"", OPTION("\"${x")},
      {"git log \"${V//[^a-z0-9]/_}\"", ""},
      {"git log \"${V//[^a-z]/-}\"", OPTION("\"${V")},
      {"eval \"echo ${V@Q}\"", ""},
      {"eval \"git log ${V@Q}\"", OPTION("${V@Q}")},
      {"\"${GIT:-git}\" log \"$V\"", OPTION("\"$V\"")},
      {"g=$(command -v git || echo false); \"$g\" log \"$V\"", OPTION("\"$V\"")},
      {"echo \"${V@P}\"", CODE("${V@P}")},
      {"echo \"${!V}\"", CODE("${!V}")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(arrays_and_arguments) {
  static const Case cases[] = {
      {"a=(log --); a+=(\"$V\"); git \"${a[@]}\"", ""},
      {"a=(log); if x; then a+=(\"$V\"); fi; git \"${a[@]}\"", OPTION("\"${a[@]}\"")},
      {"a=(); [ -n \"$V\" ] && a+=(--author \"$V\"); git log \"${a[@]}\"", ""},
      {"a=(main \"$V\"); git log \"${a[0]}\"", ""},
      {"a=(main \"$V\"); git log \"${a[1]}\"", OPTION("\"${a[1]}\"")},
      {"declare -A m; m[k]=$V; git log \"${m[k]}\"", OPTION("\"${m[k]}\"")},
      {"set -- main; git log \"$1\"", ""},
      {"set -- main \"$V\"; shift; git log \"$1\"", OPTION("\"$1\"")},
      {"while getopts r: o; do r=$OPTARG; done; git log \"$r\"", OPTION("\"$r\"")},
      {"for r; do git log \"$r\"; done", OPTION("\"$r\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(branches_and_loops) {
  static const Case cases[] = {
      {"while true; do case $1 in -r) R=$2; shift 2;; *) break;; esac; done; git log \"$R\"",
       OPTION("\"$R")},
      {"while :; do read -r a; [[ $a =~ ^[0-9]+$ ]] && break; done; git log \"$a\"", ""},
      {"eval \"set -- $(printf '%q ' \"$@\")\"; git log \"$2\"", OPTION("\"$2")},
      {"if x; then V=a; else V=b; fi; git log \"$V\"", ""},
      {"if x; then V=a; elif y; then :; else V=b; fi; git log \"$V\"", OPTION("\"$V\"")},
      {"x && V=a; git log \"$V\"", OPTION("\"$V\"")},
      {"V=a & git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[0-9]+$ ]] || exit &\ngit log \"$V\"", OPTION("\"$V\"")},
      {"(V=a); git log \"$V\"", OPTION("\"$V\"")},
      {"r=a; echo | r=$V; git log \"$r\"", ""},
      {"r=a; if x; then r=$V; exit; fi; git log \"$r\"", ""},
      {"r=a; while x; do git log \"$r\"; r=$s; s=$V; done", OPTION("\"$r\"")},
      {"r=a; while x; do if y; then r=$V; break; fi; done; git log \"$r\"", OPTION("\"$r\"")},
      {"case x in a) r=$V;; *) r=b;; esac; git log \"$r\"", OPTION("\"$r\"")},
      {"for r in a b; do git log \"$r\"; done", ""},
      {"for r in x$V; do git log \"$r\"; done", OPTION("\"$r\"")},
      {"git log \"$(if x; then echo a; else echo \"$V\"; fi)\"", OPTION("\"$(if")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(checks_confine_their_own_path) {
  static const Case cases[] = {
      {"set -e; f() { [[ $1 = a ]]; echo \"$1\"; }; git log \"$(f \"$V\")\"", OPTION("\"$(f")},
      {"set -e; shopt -s inherit_errexit; f() { [[ $1 = a ]]; echo \"$1\"; }; git log \"$(f "
       "\"$V\")\"",
       ""},
      {"if [[ $V =~ ^[a-z]+$ ]]; then git log \"$V\"; fi", ""},
      {"if [[ $V =~ ^[a-z]+$ ]]; then :; fi; git log \"$V\"", OPTION("\"$V\"")},
      {"if [[ ! $V =~ ^[a-z]+$ ]]; then exit 1; fi; eval \"x $V\"", ""},
      {"[[ $V =~ [a-z]+ ]] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[a-z-]+$ ]] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[a-z-]+$ ]] || exit; eval \"echo $V\"", ""},
      {"[[ $V =~ ^a|b$ ]] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"re='^v[0-9.]+$'; [[ $V =~ $re ]] || { echo no; exit 1; }; git log \"$V\"", ""},
      {"[[ $V =~ ^[0-9]+$ ]] || echo no; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[0-9]+$ ]] || V=1; git log \"$V\"", ""},
      {"[[ $V =~ ^[0-9]+$ ]] || (exit 1); git log \"$V\"", OPTION("\"$V\"")},
      {"for x in \"$2\" \"$V\"; do [[ $x =~ ^[0-9]+$ ]] || exit; done; git log \"$V\"", ""},
      {"x && r=$V; for x in \"$r\" a; do [[ $x =~ ^[a-z]+$ ]] || exit; done; git log \"$r\"", ""},
      {"x && r=$V; for x in \"$r\" a; do [[ $x =~ ^[a-z]+$ ]] || break; done; git log \"$r\"",
       OPTION("\"$r\"")},
      {"r=a; x && r=$V; for x in \"$r\"; do [[ $x =~ ^[a-z]+$ ]] || exit; done; git log \"$V\"",
       OPTION("\"$V\"")},
      {"set -e; [[ $V =~ ^[0-9]+$ ]]; git log \"$V\"", ""},
      {"[[ $V =~ ^[0-9]+$ ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V == -* ]] && exit; git log \"$V\"", ""},
      {"[[ $V == -* ]] && exit; git log $V", OPTION("$V")},
      {"[[ $V == -* ]] && exit; eval \"x $V\"", CODE("\"x $V\"")},
      {"[[ $V == \"-*\" ]] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ \"$V\" = a ] || [ \"$V\" = b ] || exit; \"$V\"", ""},
      {"case $V in a|b) ;; *) exit;; esac; \"$V\"", ""},
      {"case $V in ''|*[!0-9]*) exit;; esac; echo $((V))", ""},
      {"case $V in v*) git log \"$V\";; esac", ""},
      {"case $V in v*) git log \"$(echo $V)\";; esac", ""},
      {"[[ $V =~ ^[0-9]+$ ]]; s=$?; let 'a = s *= 0'; [ $s = 0 ] && git log \"$V\"",
       OPTION("\"$V\"")},
      {"[[ $1 =~ ^[0-9]+$ ]] || exit; git log \"$V\"", ""},
      {"[[ $V =~ ^[0-9]+$ ]] || exit; V=$2; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[0-9]+$ && $V -gt 3 ]]", ""},
      {"[[ $V =~ pr-([0-9]+) ]] && git log \"${BASH_REMATCH[1]}\"", ""},
      {"[[ \" a b \" == *\" $V \"* ]] && git log \"$V\"", ""},
      {"echo \"$V\" | grep -q '^-' && exit; git log \"$V\"", ""},
      {"read -r l; grep -Eq '^[0-9]+$' <<<\"$l\" || exit; git log \"$l\"", ""},
      {"grep -Eq '^[0-9]+$' <<<\"$V\" || exit; git log \"$V\"", OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(functions) {
  static const Case cases[] = {
      {"f() { git log \"$1\"; }; f main", ""},
      {"f() { local r=$1; git log \"$r\"; }; f main; f \"$V\"", OPTION("\"$r\"")},
      {"f() { r=$1; }; f \"$V\"; git log \"$r\"", OPTION("\"$r\"")},
      {"r=a; f() { local r=$1; }; f \"$V\"; git log \"$r\"", ""},
      {"f() { echo \"$1\"; }; git log \"$(f \"$V\")\"", OPTION("\"$(f")},
      {"f() { f \"$1\"; git log \"$1\"; }; f \"$V\"", OPTION("\"$1\"; }")},
      {"run() { \"$@\"; }; run git log -- \"$V\"", ""},
      {"die() { exit 1; }; [[ $V =~ ^[0-9]+$ ]] || die; git log \"$V\"", ""},
      {"ok() { [[ $1 =~ ^[0-9]+$ ]]; }; ok \"$V\" || exit; git log \"$V\"", ""},
      {"ok() { [[ $1 =~ ^[0-9]+$ ]] || exit; }; ok \"$V\"; git log \"$V\"", ""},
      {"ok() { [[ $1 =~ ^[0-9]+$ ]] || return 1; :; }; ok \"$V\"; git log \"$V\"",
       OPTION("\"$V\"")},
      {"unused() { git log \"$V\"; }", OPTION("\"$V\"")},
      {"git() { :; }; git log \"$V\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(pipes_filters_and_files) {
  static const Case cases[] = {
      {"read -r l; git log \"$l\"", OPTION("\"$l\"")},
      {"echo a | while read -r l; do git log \"$l\"; done", ""},
      {"while read -r l; do git log \"$l\"; done < <(echo \"$V\")", OPTION("\"$l\"")},
      {"mapfile -t a <<<\"$V\"; git log \"${a[@]}\"", OPTION("\"${a")},
      {"git log \"$(echo \"$V\" | sha256sum | cut -c1-8)\"", ""},
      {"git log \"$(echo \"v$V\" | cut -c2-)\"", OPTION("\"$(echo")},
      {"git log \"$(echo \"$V\" | tr -cd 'a-z0-9')\"", ""},
      {"git log \"$(echo \"$V\" | sed 's/[^a-z]//g')\"", ""},
      {"git log \"$(echo \"$V\" | grep -oE '[0-9]+')\"", ""},
      {"git log \"$(realpath \"$V\")\" \"$(printf %d \"$V\")\"", ""},
      {"e=$(echo \"$V\" | sed 's/[/&]/\\\\&/g'); sed \"s/a/$e/\" f",
       "arg-injection/002 note \"s/a"},
      {"git log \"$(basename \"x/$V\")\"", OPTION("\"$(base")},
      {"printf -v r 'v%s' \"$V\"; git log \"$r\"", ""},
      {"t=$(mktemp); echo \"$V\" >\"$t\"; git log \"$(<\"$t\")\"", OPTION("\"$(<")},
      {"echo \"$V\" | tee f; git log \"$(cat f)\"", OPTION("\"$(cat")},
      {"exec 3>>f; echo \"$V\" >&3; git log \"$(cat f)\"", OPTION("\"$(cat")},
      {"a=\nb=$V\nwhile x; do\n  git log \"$b\"\ndone | c | d\ne >f", OPTION("\"$b\"")},
      {"a | b | c\ngit log \"$V\" >f", OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(text_that_is_parsed_again) {
  static const Case cases[] = {
      {"P=$(getopt -o r: -- \"$@\") || exit; eval set -- \"$P\"; git log \"$2\"", OPTION("\"$2")},
      {"echo \"x $V\" | sh", CODE("$V")},
      {"bash <<END\n  x $V\nEND", CODE("$V")},
      {"bash <<END\n  x ${V:-a} `y`\nEND", CODE("${V")},
      {"cat <<END | bash\nx $V\nEND", CODE("$V")},
      {"bash <<'END'\nx $V\nEND", ""},
      {"cat <<END\n  $(git log \"$V\")\nEND", OPTION("\"$V\"")},
      {"bash -c 'git log \"$1\"' _ \"$V\"", OPTION("\"$1\"'")},
      {"bash -c 'git log \"$V\"'", ""},
      {"export V; bash -c 'git log \"$V\"'", OPTION("\"$V\"'")},
      {"R=$V bash -c 'git log \"$R\"'", OPTION("\"$R\"")},
      {"eval 'r=$V'; git log \"$r\"", OPTION("\"$r\"")},
      {"eval \"git log $V\"", CODE("\"git log")},
      {"bash -c \"x $(printf %q \"$V\")\"", ""},
      {"bash -c \"x '$(printf %q \"$V\")'\"", CODE("$(printf")},
      {"source <(echo \"$V\")", CODE("<(")},
      {"c=\"echo $V\"; eval \"sh -c ${c@Q}\"", CODE("${c@Q}")},
      {"c=\"echo ${V@Q}\"; eval \"bash -c ${c@Q}\"", ""},
      {"sh -c \"echo ${V@Q}\"", CODE("${V@Q}")},
      {"dash -c \"echo $(printf %q \"$V\")\"", CODE("$(printf")},
      {"sh -c \"echo $(jq -rn --arg v \"$V\" '$v | @sh')\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(arithmetic) {
  static const Case cases[] = {
      {"((V > 1))", CODE("V >")},
      {"let n=$V", CODE("n=$V")},
      {"declare -i n=$V", CODE("$V")},
      {"for ((i = 0; i < V; i++)); do :; done", CODE("V;")},
      {"a=(1); echo \"${a[$V]}\"", CODE("$V")},
      {"declare -A m; echo \"${m[$V]}\"", ""},
      {"s=abc; echo \"${s:$V}\"", CODE("$V}")},
      {"((V = 1)); git log \"$V\"", ""},
      {"[ \"$V\" -gt 0 ] && echo $((V + 1))", ""},
      {"[[ $# -eq 1 && ${#V} -gt 2 ]]", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(errors_do_not_hide_the_rest) {
  static const Case cases[] = {
      {"x\ngit log \"$V\"\ny ) }", OPTION("\"$V\"")},
      {"if x; then case \"$V\" esac", "syntax/001 warning $"},
      {"for r do git log \"$r\"; done", OPTION("\"$r\"")},
      {"x ) y\ngit log \"$V\"", OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(the_flow_leads_from_the_source) {
  Findings findings = check_files(&(Example){"s/x.sh", "a=$1\nb=$a\ngit log \"$b\"\n"}, 1);
  assert_int_equal(findings.count, 1);
  const FlowStep *step = findings.items[0].flow;
  assert_str(span_text(step->span), "b=$a");
  assert_str(span_text(step->previous->span), "a=$1");
  assert_str(span_text(step->previous->previous->span), "$1");
  assert_null(step->previous->previous->previous);
}

TEST(checks_of_the_first_character) {
  static const Case cases[] = {
      {"[[ ${V:0:1} == - ]] && exit; git log \"$V\"", ""},
      {"[ \"${V::1}\" != \"-\" ] || exit; git log \"$V\"", ""},
      {"[ \"${V#-}\" = \"$V\" ] || exit; git log \"$V\"", ""},
      {"[ \"$V\" != \"${V#-}\" ] && exit; git log \"$V\"", ""},
      {"git checkout -q -b \"$V\" || exit; git log \"$V\"", ""},
      {"git check-ref-format --branch \"$V\" || exit; git log \"$V\"", ""},
      {"[ \"${V#-}\" = \"$V\" ] && exit; git log \"$V\" #", OPTION("\"$V\" #")},
      {"[ \"${V#x}\" = \"$V\" ] || exit; git log \"$V\" #", OPTION("\"$V\" #")},
      {"[[ ${V:1:1} == - ]] && exit; git log \"$V\" #", OPTION("\"$V\" #")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(names_and_keys) {
  static const Case cases[] = {
      {"[[ -v $V ]]", CODE("$V ]]")},
      {"[[ -v V ]]", ""},
      {"unset \"$V\"", CODE("\"$V")},
      {"declare -A a; unset \"a[$V]\"", CODE("\"a[")},
      {"unset -f \"$V\"", ""},
      {"k=$RANDOM; a=([$k]=\"$V\"); git log \"${a[@]}\"", OPTION("\"${a")},
      {"declare -A m=([a]=$V); git log \"${m[a]}\"", OPTION("\"${m")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_script_finds_what_it_sources_beside_itself) {
  static const Example files[] = {{"s/x.sh", ". \"$(dirname \"$0\")/lib.sh\"\nshow \"$1\"\n"},
                                  {"s/lib.sh", "show() { git log \"$1\"; }\n"}};
  assert_files(files, COUNT_OF(files), "arg-injection/001 warning \"$1\"; }");
}

TEST(a_subcommand_chooses_a_function) {
  static const Case cases[] = {
      {"cmd_show() { git show \"$1\"; }; c=$1; shift; case $c in show) \"cmd_$c\" \"$@\";; esac",
       OPTION("\"$1\"; }")},
      {"show() { git show \"$1\"; }; case $V in show|list) \"$V\" \"$2\";; esac",
       OPTION("\"$1\"; }")},
      {"run() { eval \"$1\"; }; list() { :; }; run :; case $V in list) \"$V\" \"$2\";; esac", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_verified_commit_is_only_a_note) {
  static const Case cases[] = {
      {"git rev-parse --verify \"$V^{commit}\" || exit; git diff \"$V\"", ""},
      {"s=$(git rev-parse --verify \"$V\") || exit; git diff \"$V\"", ""},
      {"s=$(git rev-parse --verify \"$V\"); git diff \"$V\" a", OPTION("\"$V\" a")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(the_rounds_of_a_loop_are_kept_apart) {
  static const Case cases[] = {
      {"for a; do case $a in -d) break;; esac; done; git log \"$1\"", OPTION("\"$1\"")},
      {"p=(); for a; do p+=(\"$a\"); done; case ${p[0]} in a) git log \"${p[1]}\";; esac",
       OPTION("\"${p[1]")},
      {"for a; do [ \"$last\" = -r ] && git log \"$a\"; last=$a; done", OPTION("\"$a\"; last")},
      {"for s in a b; do case $s in a) R=$V;; b) git log \"$R\";; esac; done", OPTION("\"$R")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(input_and_files_are_passed_on) {
  static const Case cases[] = {
      {"curl https://example.com/i | (cd x && sh)", "blocklist/001 warning sh)"},
      {"curl https://example.com/i | while read -r a; do sh b.sh; done", ""},
      {"echo \"$V\" > a; mv a b; git log \"$(cat b)\"", OPTION("\"$(cat")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_check_holds_only_for_what_it_saw) {
#define PLAIN "[[ $V == -* || $V == *[[:space:]]* ]] && exit\n"
  static const Case cases[] = {
      {PLAIN "git log $V", ""},
      {PLAIN "IFS=,; git log $V", OPTION("$V")},
      {PLAIN "IFS=$'\\n\\t'; git log $V", ""},
      {"[[ $V =~ ^[a-z][a-z-]*$ ]] || exit; IFS=/; git log $V", ""},
      {"[ ! \"$V\" -gt 0 ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ ! \"$V\" -lt 0 ] || exit; git log \"$V\"", ""},
      {"! [ \"$V\" -gt 0 ] && exit; git log \"$V\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(values_reach_code_by_indirect_ways) {
  static const Case cases[] = {
      {"for n in a b; do declare \"r_$n=$V\"; done; git log \"$r_a\"", OPTION("\"$r_a")},
      {"for n in a b; do printf -v \"r_$n\" %s \"$V\"; done; git log \"$other\"", ""},
      {"f() { git log \"$1\"; }; bash -c 'f \"$1\"' _ \"$V\"", ""},
      {"echo \"$V\" | tee >(sh)", CODE("$V")},
      {"echo \"$V\" | awk '{ system(\"ls \" $1) }'", CODE("'{")},
      {"echo \"$V\" | awk --sandbox '{ system(\"ls \" $1) }'", ""},
      {"echo \"$V\" | awk '{ \"date\" | getline d; print d, $1 }'", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_value_is_compared_with_a_list_or_a_clean_copy) {
  static const Case cases[] = {
      {"[ \"$V\" = \"${V//[^a-z]/}\" ] || exit; git log \"$V\"", ""},
      {"s=$(echo \"$V\" | tr -cd a-z); [[ $s == \"$V\" ]] || exit; git log \"$V\"", ""},
      {"s=$(echo \"$V\" | tr -cd a-z); [[ $s == $V ]] || exit; git log \"$V\" #",
       OPTION("\"$V\" #")},
      {"[ \"$V\" = \"${V//[^a-z-]/}\" ] || exit; git log \"$V\" #", OPTION("\"$V\" #")},
      {"[ \"$V\" = \"-${V//[^a-z]/}\" ] || exit; git log \"$V\" #", OPTION("\"$V\" #")},
      {"[ \"$V\" != \"${V//[^a-z]/}\" ] || exit; git log \"$V\" #", OPTION("\"$V\" #")},
      {"[[ ' a b ' == *\" \"$V\" \"* ]] && git log \"$V\"", OPTION("\"$V\"")},
      {"case ' a b ' in *\" \"$V\" \"*) git log \"$V\";; esac", OPTION("\"$V\";")},
      {"case ' a b ' in *\" $V \"*) git log \"$V\";; esac", ""},
      {"case ' a b ' in *\" $V \"*) ;; *) git log \"$V\";; esac", OPTION("\"$V\";")},
      {"case ' a b ' in *$V*) git log \"$V\";; esac", OPTION("\"$V\";")},
      {"x=${V//$'\\n'/}; echo a b | grep -qwF -- \"$x\" || exit; git log \"$x\"", ""},
      {"x=${V//$'\\n'/}; echo a b | grep -qw -- \"$x\" || exit; git log \"$x\" #",
       OPTION("\"$x\" #")},
      {"x=${V//$'\\n'/}; grep -qxF -- \"$x\" list || exit; git log \"$x\" #", ""},
      {"x=${V//$'\\n'/}; grep -qxF -e \"$x\" list || exit; git log \"$x\" #", ""},
      {"x=${V//$'\\n'/}; echo \"$x\" | grep -qxFf list || exit; git log \"$x\" #", ""},
      {"x=${V//$'\\n'/}; echo \"$V\" > list; grep -qxF -- \"$x\" list || exit; git log \"$x\" #",
       OPTION("\"$x\" #")},
      {"x=${V//$'\\n'/}; grep -qF -- \"$x\" list || exit; git log \"$x\" #", OPTION("\"$x\" #")},
      {"x=${V//$'\\n'/}; grep -qxF -e a -e \"$x\" list || exit; git log \"$x\" #",
       OPTION("\"$x\" #")},
      {"x=${V//$'\\n'/}; echo \"$x\" | grep -qvxFf list || exit; git log \"$x\" #",
       OPTION("\"$x\" #")},
      {"x=${V//$'\\n'/}; echo \"$x\" | grep -qx a list || exit; git log \"$x\" #",
       OPTION("\"$x\" #")},
      {"echo a b | grep -qwF -- \"$V\" || exit; git log \"$V\" #", OPTION("\"$V\" #")},
  };
  assert_cases("s/x.sh", "V=$1\n", cases);
}

TEST(a_table_or_a_list_leaves_a_choice) {
  static const Case cases[] = {
      {"declare -A H=([a]=b); git log \"${H[$V]:-$V}\"", OPTION("\"${H")},
      {"declare -A H=([a]=b); git log \"${H[$V]:-c}\"", ""},
      {"case $V in ls|git) \"$V\" \"$2\";; esac", OPTION("\"$2")},
      {"case $V in ls|wc) \"$V\" \"$2\";; esac", ""},
      {"q=${V//\\'/\\'\\'}; sqlite3 a \"SELECT '$q'\"", "arg-injection/002 note \"SELECT"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_function_calls_itself_in_a_subshell) {
  static const Case cases[] = {
      {"f() { (f \"$1\"); ls | f \"$1\"; eval \"$1\"; }; f \"$V\"", CODE("\"$1\"; }")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(each_option_keeps_its_own_value) {
#define CALL(arguments, loop) "f() {\n" loop "\ngit fetch \"$b\"\n}\nf " arguments
#define SHIFTING                                                                                   \
  "while [ $# -gt 0 ]; do case $1 in -t|--title) t=$2; shift 2;; --t=*) t=$1; shift;; --b=*) "     \
  "b=${1#*=}; shift;; "                                                                            \
  "--b) shift; b=$1; shift;; -v) shift;; *) exit 1;; esac; done"
#define TESTING                                                                                    \
  "while (($#)); do k=$1; if [ \"$k\" = -t ]; then t=$2; shift; elif [[ $k == -b ]]; then b=$2; "  \
  "shift; fi; shift; done"
#define GETOPTS "while getopts :vt:b: o; do case $o in t) t=$OPTARG;; b) b=$OPTARG;; esac; done"
  static const Case cases[] = {
      {CALL("--title \"$1\" -v --b main", SHIFTING), ""},
      {CALL("--b=main -t \"$1\"", SHIFTING), ""},
      {CALL("\"--t=$1\" --b main", SHIFTING), ""},
      {CALL("--title a --b \"$1\"", SHIFTING), OPTION("\"$b")},
      {CALL("-v \"--b=$1\"", SHIFTING), OPTION("\"$b")},
      {CALL("--title $1 --b main", SHIFTING), OPTION("\"$b")},
      {CALL("-v \"$1\" \"$2\"", SHIFTING), OPTION("\"$b")},
      {CALL("-t \"$1\" -b main", TESTING), ""},
      {CALL("-t main -b \"$1\"", TESTING), OPTION("\"$b")},
      {CALL("-t \"$1\" -v -b main", GETOPTS), ""},
      {CALL("-t main -b \"$1\"", GETOPTS), OPTION("\"$b")},
      {CALL("-v \"$1\"", GETOPTS), OPTION("\"$b")},
      {CALL("-vb \"$1\"", GETOPTS), OPTION("\"$b")},
      {CALL("-t \"$1\" \"$@\"", "while getopts t: o; do getopts t: p; b=$OPTARG; done"),
       OPTION("\"$b")},
      {CALL("-t \"$1\"", "while (($#)); do case $1 in -t) shift 5 || b=$2; shift 2;; esac; done"),
       OPTION("\"$b")},
      {CALL("-t * \"$1\"", TESTING), OPTION("\"$b")},
      {CALL("-t $1", GETOPTS), OPTION("\"$b")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_replacement_leaves_what_it_cannot_match) {
  static const Case cases[] = {
      {"u=\"https://a/$V\"; curl \"${u//\\/x/}\"", ""},
      {"u=\"https://a/$V\"; curl \"${u//https:\\/\\/a\\//}\"", OPTION("\"${u")},
      {"u=\"https://a/$V\"; curl \"${u/*\\//}\"", OPTION("\"${u")},
      {"eval \"echo $(sed 's/[^0-9]//g' <<<\"$V\")\"", ""},
      {"eval \"echo $(sed 's/[^a-z]//g' <<<\"$V\")\"", CODE("\"echo")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(tables_functions_and_escaped_quotes_are_checks) {
  static const Case cases[] = {
      {"declare -A t=([a]=1)\n[[ -n ${t[$V]+x} ]] || exit\neval \"a $V\"", ""},
      {"declare -A t=([a]=1)\n[ -z \"${t[$V]:-}\" ] && exit\neval \"a $V\"", ""},
      {"declare -A t=([a]=1)\n[[ -n ${t[$V]:-x} ]] || exit\neval \"a $V\"",
       "shell-injection/001 warning \"a $V"},
      {"declare -A t=([a]=1)\nt[$2]=1; [[ -n ${t[$V]} ]] || exit\neval \"a $V\"",
       "shell-injection/001 warning \"a $V"},
      {"declare -F \"do_$V\" >/dev/null || exit\n\"do_$V\"", ""},
      {"declare -F \"do_$V\" >/dev/null\n\"do_$V\"", "arg-injection/003 warning \"do_$V\"\n"},
      {"q=${V//\\'/\\'\\\\\\'\\'}; sh -c \"echo '$q'\"", ""},
      {"q=${V/\\'/\\'\\\\\\'\\'}; sh -c \"echo '$q'\"", "shell-injection/001 warning \"echo"},
      {"q=$(echo \"$V\" | sed \"s/'/'\\\\\\\\''/g\"); sh -c \"echo '$q'\"", ""},
      {"q=$(echo \"$V\" | sed \"s/'/'\\\\\\\\''/g\"); sh -c \"echo $q\"",
       "shell-injection/001 warning $q"},
      {"bash \"tasks/$V\"", "arg-injection/003 warning \"tasks"},
      {"bash \"./$V/run.sh\"", ""},
      {"f() {\ndeclare -u o\nwhile [ $# -gt 0 ]; do o=$1; case $o in -b) t=$2;; -B) b=$2;; esac; "
       "shift 2; done\ngit fetch \"$b\"\n}\nf -b \"$V\"",
       "arg-injection/001 warning \"$b"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_only_looks_like_such_a_check_is_none) {
  static const Case cases[] = {
      {"declare -A t=([a]=1); [ -n ${t[$V]} ] || exit; eval \"a $V\"",
       "shell-injection/001 warning \"a $V"},
      {"q=${V//\\'/\\'\\\\\\'\\'}; git log \"$q\"", "arg-injection/001 warning \"$q"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_default_may_be_the_subcommand) {
  static const Case cases[] = {
      {"git \"${A:-fetch}\" origin \"$V\"", OPTION("\"$V\"")},
      {"A=${A:-fetch}; git -C a $A origin \"$V\"", OPTION("\"$V\"")},
      {"git \"${A:-fetch}\" origin -- \"$V\"", ""},
      {"git log -n \"${A:-fetch}\" -- \"$V\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(return_does_not_end_a_script_that_bash_runs) {
  static const Case cases[] = {
      {"if [ $V != a ]; then exit 1; fi; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V =~ ^[a-z]+$ ]] || return 1; git log \"$V\"", OPTION("\"$V\"")},
      {"([[ $V =~ ^[a-z]+$ ]] || return; git log \"$V\")", OPTION("\"$V\"")},
      {"set -e; [[ $V =~ ^[a-z]+$ ]] || return 1; git log \"$V\"", ""},
      {"[[ $V =~ ^[a-z]+$ ]] || return 1 2>/dev/null || exit 1; git log \"$V\"", ""},
      {"[[ $V =~ ^[a-z]+$ ]] || return 1 || true; git log \"$V\"", OPTION("\"$V\"")},
      {"f() ([[ $V =~ ^[a-z]+$ ]] || return; git log \"$V\"); f", ""},
  };
  assert_cases(SCRIPT, cases);
  assert_files(&(Example){"s/x.sh", "V=$1; [[ $V =~ ^[a-z]+$ ]] || return; git log \"$V\""}, 1, "");
}

TEST(older_ways_to_write_a_check) {
  static const Case cases[] = {
      {"[[ $V == -* ]] && echo no >&2 && exit; git log \"$V\"", ""},
      {"[[ $V == -* ]] && echo no >log && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V == -* ]] && echo no >&3 && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"echo() { false; }; [[ $V == -* ]] && echo no && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"test \"x$V\" != \"xmain\" && test \"x$V\" != xdev && exit; git log \"$V\"", ""},
      {"[ \"x$V\" = xmain ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ \"x$V\" == x* ]] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ \"x${V:9}\" = x ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V//[0-9]/}\" ] || exit; git log \"$V\"", ""},
      {"[ -z \"${V//[a-z-]/}\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -n \"${V//[0-9]/}\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V//[!0-9]/}\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z ${V//[0-9]/} ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V##-*}\" ] && exit; git log \"$V\"", ""},
      {"[ -n \"${V##*[!0-9]*}\" ] || exit; git log \"$V\"", ""},
      {"[ -z \"${V##-*}\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V#-*}\" ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V##\"-*\"}\" ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V##\\-\\*}\" ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V##'-*'}\" ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ -z \"${V%%-}\" ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"printf '%s\\n' a b | grep -qxF -- \"$V\" || exit; git log \"$V\"", OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_replacement_can_put_text_in_front) {
  static const Case cases[] = {
      {"a=(\"$@\"); git log \"${a[@]/#/refs/heads/}\"", ""},
      {"a=(\"$@\"); git log \"${a[@]/%/x}\"", OPTION("\"${a")},
      {"a=(\"$@\"); git log \"${a[@]/#/}\"", OPTION("\"${a")},
      {"a=(\"$@\"); git log \"${a[@]/#/&}\"", OPTION("\"${a")},
      {"a=(\"$@\"); git log \"${a[@]/#a/b}\"", OPTION("\"${a")},
      {"a=(\"$@\"); git log ${a[@]/#/b}", OPTION("${a")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_follows_a_refused_return_is_run) {
  static const Case cases[] = {
      {"[[ $V != -* ]] || return 1 || builtin exit 1; git log \"$V\"", ""},
      {"[[ $V != -* ]] || return 1 2>/dev/null || exit 1; git log \"$V\"", ""},
      {"[[ $V != -* ]] || { return 1 2>/dev/null || exit 1; }; git log \"$V\"", ""},
      {"if [[ $V == -* ]]; then echo no; return 1 2>/dev/null || command exit 1; fi; git log "
       "\"$V\"",
       ""},
      {"if [[ $V == -* ]]; then return 1 >/dev/null 2>&1 || { echo no; exit 1; }; fi; git log "
       "\"$V\"",
       ""},
      {"die(){ exit 1; }; case $V in -*) return 1 2>/dev/null \\\n || die;; esac; git log \"$V\"",
       ""},
      {"[[ $V == -* ]] && { return 1 2>/dev/null || exit 1; }; git log \"$V\"", ""},
      {"[[ $V != -* ]] || return 1 || exit_code=1; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] || return 1 || exit 1 | cat; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] || return 1 || exit 1 & wait; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] || return 1 || (exit 1); git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] || return 1 && exit 1; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; [[ $V != -* ]] || return 1 || true; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] && return 1 || git log \"$V\"", OPTION("\"$V\"")},
      {"f(){ [[ $V != -* ]] || return 1 || exit 1; git log \"$V\"; }; f", ""},
      {"{ [[ $V != -* ]]; } || return 1 || exit 1; git log \"$V\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(set_e_holds_only_on_its_own_paths) {
  static const Case cases[] = {
      {"set -o errexit -o nounset; [[ $V != -* ]]; git log \"$V\"", ""},
      {"set +x -e; [[ $V != -* ]]; git log \"$V\"", ""},
      {"set -euo pipefail; [[ $V != -* ]]; git log \"$V\"", ""},
      {"set -e; set -x +e; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; set +x +e; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; set +o pipefail +o errexit; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; shopt -uo errexit; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; if [ -z \"$A\" ]; then set +e; else set -e; fi; [[ $V != -* ]]; git log \"$V\"",
       OPTION("\"$V\"")},
      {"if [ -z \"$A\" ]; then set -ex; else set -e; fi; [[ $V != -* ]]; git log \"$V\"", ""},
      {"set -e; f(){ set +e; }; f; set -e; f; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; for v in a \"$V\"; do [[ $v != -* ]]; git log \"$v\"; set +e; done",
       OPTION("\"$v\"")},
      {"set -e; n=a; while [ -n \"$n\" ]; do y=${z:-a}; [[ $y != -* ]]; git log \"$y\"; set +e; "
       "n=${z:+}; [ -z \"$z\" ] && n=a; z=$V; done",
       OPTION("\"$y\"")},
      {"set -e; trap 'set +e' EXIT; [[ $V != -* ]]; git log \"$V\"", ""},
      {"trap 'set -e' EXIT; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e; r=$(set +e); [[ $V != -* ]]; git log \"$V\"", ""},
      {"r=$(set -e; [[ $V != -* ]]; git log \"$V\")", ""},
      {"set -- -e; [[ $V != -* ]]; git log \"$V\"", OPTION("\"$V\"")},
      {"set -e \"$V\"; git log \"$1\"", OPTION("\"$1\"")},
      {"set +e -- \"$V\" a; shift; git log \"$1\"", ""},
      {"set -; git log \"$1\"", OPTION("\"$1\"")},
      {"set -o; git log \"$1\"", OPTION("\"$1\"")},
      {"set --; git log \"$1\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_function_checks_a_variable_of_the_script) {
  static const Case cases[] = {
      {"v(){ case $V in -*) return 1;; esac; }; v || exit 1; git log \"$V\"", ""},
      {"v(){ case $V in -*) exit 1;; esac; }; v; git log \"$V\"", ""},
      {"v(){ case $V in a|b) return 0;; *) echo no; return 1;; esac; }; if ! v; then exit 1; fi; "
       "git log \"$V\"",
       ""},
      {"v(){ case $V in -*) return 0;; esac; return 1; }; v && exit 1; git log \"$V\"", ""},
      {"v(){ case $V in -*) return 1;; esac; }; w(){ v || return 1; echo ok; }; w || exit; git log "
       "\"$V\"",
       ""},
      {"set -e; v(){ case $V in -*) return 1;; esac; }; v; git log \"$V\"", ""},
      {"v(){ if [[ $V == -* ]]; then return 1; fi; }; v || exit; git log \"$V\"", ""},
      {"v(){ case $V in -*) return 1;; esac; }; v; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ case $V in -*) return 0;; esac; }; v || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ case $V in -*) echo no; return;; esac; }; v || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [ -z \"$A\" ] && return 0; case $V in -*) return 1;; esac; }; v || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"v(){ case $V in -*) return 1;; esac; }; v && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ case $V in -*) return 1;; esac; V=$2; }; v a \"$2\" || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ case $V in -*) return 1;; esac; }; v || exit; V=$2; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ local V=a; case $V in -*) return 1;; esac; }; v || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ (case $V in -*) return 1;; esac); echo; }; v || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ case $V in -*) return 256;; esac; }; v || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ for y in \"$@\"; do case $y in -*) ;; *) return 0;; esac; done; return 1; }; v \"$@\" "
       "|| exit; git log \"$@\"",
       OPTION("\"$@\"")},
      {"v(){ for y in \"${a[@]}\"; do [[ $y != -* ]] && return 0; done; return 1; }; a=(\"$@\"); v "
       "|| exit; git log \"${a[@]}\"",
       OPTION("\"${a[")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(return_passes_the_last_status_on) {
  static const Case cases[] = {
      {"v(){ [[ $1 != -* ]] || return; echo ok; }; v \"$V\" || exit; git log \"$V\"", ""},
      {"v(){ [ -n \"$1\" ] || return; [[ $1 != -* ]] || return $?; echo ok; }; v \"$V\" || exit; "
       "git log \"$V\"",
       ""},
      {"v(){ [[ $1 != -* ]]; return $?; }; v \"$V\" || exit; git log \"$V\"", ""},
      {"v(){ [[ $1 == -* ]] && return; echo ok; }; v \"$V\" || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]] || { echo no; return; }; }; v \"$V\" || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ if [[ $1 == -* ]]; then return; fi; }; v \"$V\" || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ if ! [[ $1 != -* ]]; then return $?; fi; }; v \"$V\" || exit; git log \"$V\"",
       OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_status_is_tested_after_its_command) {
  static const Case cases[] = {
      {"let V==1; git log \"$V\"", OPTION("\"$V")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; if [ $? -ne 0 ]; then exit 1; fi; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"\n[[ \"$?\" == 0 ]] || exit 1; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; echo a; if [ \"$rc\" -gt 0 ]; then exit 1; fi; "
       "git log \"$V\"",
       ""},
      {"v(){ [[ $1 != -* ]]; }; f(){ v \"$V\"; local rc=$?; [ 0 = $rc ] || return; git log \"$V\"; "
       "}; f",
       ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; case $? in 0) ;; *) exit;; esac; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; if (( $? != 0 )); then exit; fi; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; (( rc )) && exit; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; rc=0; v \"$V\" || rc=$?; [ $rc -eq 0 ] || exit; git log \"$V\"",
       ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; (( $? == 0 )) && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; (( $? != 0 && 0 )) && exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ $? -eq 2 ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ $? -ne 1 ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ $? -gt 1 ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ 0 -gt $? ] && exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ $? -ge 0 ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; ! v \"$V\"; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\" || true; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; true || v \"$V\"; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; if v \"$V\"; then :; fi; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\" | cat; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\" & [ $? -eq 0 ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[[ $V != -* ]] | [[ $? -eq 0 ]] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; y=1; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; f(){ :; }; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ -n a ] && [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; if [ -z a ]; then :; elif [ $? -eq 1 ]; then git log "
       "\"$V\"; fi",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; if [ $? -eq 2 ]; then :; elif [ $? -ne 1 ]; then exit; "
       "fi; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; [ \"$(true)\" = \"\" -a $? -eq 0 ] || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"f(){ local r=$([[ $V != -* ]]); [ $? -eq 0 ] || exit; git log \"$V\"; }; f",
       OPTION("\"$V\"")},
      {"r=$([[ $V != -* ]]); [ $? -eq 0 ] || exit; git log \"$V\"", ""},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; [ -z \"$A\" ] && rc=0; [ $rc -eq 0 ] || exit; git "
       "log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; ((--rc)); [ $rc -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; let rc=0; [ $rc -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; ((rc &= 2)); [ $rc -eq 0 ] || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; ((rc=0)) || git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=0; v \"$V\" || rc=$?; [ $rc -ne 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=1; v \"$V\" || rc=$?; [ $rc -eq 1 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=0; ls || v \"$V\" || rc=$?; [ $rc -eq 0 ] || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=0; ls && { v \"$V\" || rc=$?; }; [ $rc -eq 0 ] || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=0; ! v \"$V\" || rc=$?; [ $rc -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; rc=0; v \"$V\" | cat || rc=$?; [ $rc -eq 0 ] || exit; git log "
       "\"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 == -* ]]; }; v \"$V\"; rc=$?; ((rc=0)) || git log \"$V\"", OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; for i in 1 2; do [ $rc -eq 0 ] && git log \"$V\"; "
       "ls; rc=$?; done",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; for a; do v \"$a\"; rc=$?; done; [ $rc -eq 0 ] || exit; git log "
       "\"$@\"",
       OPTION("\"$@\"")},
      {"v(){ [[ $1 != -* ]]; }; for a; do v \"$a\"; rc=$?; b=${b:-$a}; done; [ $rc -eq 0 ] || "
       "exit; git log \"$b\"",
       OPTION("\"$b\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; a=$?; v b; [ $? -eq 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=$?; [ \"${rc/1/0}\" = 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
      {"v(){ [[ $1 != -* ]]; }; v \"$V\"; rc=${?/1/0}; [ \"$rc\" = 0 ] || exit; git log \"$V\"",
       OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_removed_prefix_shows_how_a_value_begins) {
  static const Case cases[] = {
      {"[ \"${V#refs/}\" != \"$V\" ] || exit; git log \"$V\"", ""},
      {"[ \"${V#*a}\" != \"$V\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ \"${V#[-a]}\" != \"$V\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
      {"[ \"${V#refs/}\" = \"$V\" ] || exit; git log \"$V\"", OPTION("\"$V\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(splitting_uncovers_a_dash) {
  static const Case cases[] = {
      {"[[ $V != -* ]] || exit; git log \"$(printf %s $V)\"", OPTION("\"$(pr")},
      {"[[ $V != -* ]] || exit; git log \"$(echo -n ${V} | tr A-Z a-z)\"", OPTION("\"$(ec")},
      {"[[ $V != -* ]] || exit; git log \"$(echo \"$V\")\"", ""},
      {"git log \"$(echo v$V)\"", ""},
      {"[[ $V =~ ^[a-z][a-z-]*$ ]] || exit; git log \"$(echo $V)\"", ""},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; [ -z \"$A\" ] && IFS=,; git log $V", OPTION("$V")},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; IFS=,; git log \"$V\"", ""},
      {"[[ $V =~ ^[a-z,]*$ ]] || exit; IFS=,; git log $V", ""},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; IFS=$'\\n\\t'; git log $V", ""},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; IFS=,; a=($V); unset IFS; git log \"${a[@]}\"",
       OPTION("\"${a[")},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; f(){ local IFS=,; set -- $1; git log \"$2\"; }; f "
       "\"$V\"",
       OPTION("\"$2\"")},
      {"[[ $V =~ ^[a-z][a-z,-]*$ ]] || exit; IFS=, read a <<<b; git log $V", ""},
      {"[[ $V != -* ]] || exit; for r in $V; do git log \"$r\"; done", OPTION("\"$r\"")},
      {"[[ $V != -* ]] || exit; a=($V); git log \"${a[@]}\"", OPTION("\"${a[")},
      {"[[ $V != -* ]] || exit; f(){ git log \"$2\"; }; f $V", OPTION("\"$2\"")},
      {"[[ $V != -* ]] || exit; for r in $V; do [[ $r != -* ]] || exit; git log \"$r\"; done", ""},
      {"for r in $V; do [[ $r =~ ^[a-z]+$ ]] || exit; done; git log $V", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(builtins_that_read_text_again) {
  static const Case cases[] = {
      {"PS4='+ $V '; set -x; :", ""},
      {"set -x; PS4=\"+ $V \"; :", CODE("\"+")},
      {"[[ $V =~ ^[a-z]+$ ]] || exit; PS4=$V; set -x; :", ""},
      {"declare -a a=(\"$V\")", ""},
      {"f() { local -a a=$1; }; f \"$V\"", CODE("$1")},
      {"declare -a a=\"($V)\"", CODE("\"($V)")},
      {"declare a=\"($V)\"", ""},
      {"declare -a a=\"v$V\"", ""},
      {"declare -a a=\"(${V@Q})\"", ""},
      {"declare -a a=\"(${V@Q})\"; git log \"${a[@]}\"", OPTION("\"${a[")},
      {"declare -a a='(\"$V\")'; git log \"${a[@]}\"", OPTION("\"${a[")},
      {"declare -a \"a=($V)\"", CODE("\"a=($")},
      {"a=(); declare a=\"($V)\"", CODE("\"($V)")},
      {"a=(); a=\"($V)\"", ""},
      {"a=(); f(){ local a=\"($V)\"; }; f", ""},
      {"declare -A a=\"([k]=$V)\"", CODE("\"([k]")},
      {"f(){ local -a a=\"(${V@Q})\"; }; a=(b); f; git log \"${a[@]}\"", ""},
      {"readonly -a a=\"($V)\"", CODE("\"($V)")},
      {"export a=\"($V)\"", ""},
      {"mapfile -C \"echo $V\" -c 1 a <<<b", CODE("\"echo")},
      {"mapfile -t -C 'git log' -c 1 a <<<\"$V\"", OPTION("'git")},
      {"mapfile -t -C echo -c 1 a <<<\"$V\"", ""},
      {"compgen -W \"$V\" -- a", CODE("\"$V\"")},
      {"compgen -W 'a b' -- \"$V\"", ""},
      {"compgen -W '$V' -- a", ""},
      {"compgen -C \"echo $V\" a", CODE("\"echo")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_printed_function_reaches_another_shell) {
  static const Case cases[] = {
      {"go(){ git log -- \"$1\"; }; bash -c \"$(declare -f go); go \\\"\\$1\\\"\" _ \"$V\"", ""},
      {"go(){ git log \"$1\"; }; bash -c \"$(declare -f); go \\\"\\$1\\\"\" _ \"$V\"",
       OPTION("\"$1\"")},
      {"go(){ git log \"$1\"; }; f=$(typeset -f go); env bash -c \"$f\"'; go \"$1\"' _ \"$V\"",
       OPTION("\"$1\"")},
      {"go(){ git log \"$1\"; }; bash -s -- \"$V\" <<E\n$(declare -f go)\ngo \"\\$1\"\nE",
       OPTION("\"$1\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(text_replaces_only_the_first_item_of_an_array) {
  static const Case cases[] = {
      {"a=(b \"$V\"); a=; git log \"${a[@]}\"", OPTION("\"${a[")},
      {"a=(\"$V\"); a=b; git log \"${a[@]}\"", ""},
      {"a=(b \"$V\"); a+=c; git log \"${a[@]}\"", OPTION("\"${a[")},
      {"a=(b \"$V\"); f(){ local a=c; git log \"${a[@]}\"; }; f", ""},
      {"a=(b \"$V\"); unset a; a=c; git log \"${a[@]}\"", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(an_optional_value_is_looked_up_in_a_list) {
  static const Case cases[] = {
      {"has(){ local n=$1 e; shift; for e; do [[ $e == \"$n\" ]] && return 0; done; return 1; }; [ "
       "-z \"$A\" ] && r=$V; has \"$r\" a b || exit; git log \"$r\"",
       ""},
      {"has(){ local n=$1 e; shift; for e; do [[ $e != \"$n\" ]] && return 0; done; return 1; }; [ "
       "-z \"$A\" ] && r=$V; has \"$r\" a b || exit; git log \"$r\"",
       OPTION("\"$r\"")},
      {"has(){ [[ a == \"$1\" ]] || [ -n \"$1\" ]; }; r=a; [ -z \"$A\" ] && r=$V; has \"$r\" || "
       "exit; git log \"$r\"",
       OPTION("\"$r\"")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_flag_is_stale_after_a_shift) {
  static const Case cases[] = {
      {"x=$1; ok=false; while (($#)); do [[ $1 = a ]] && ok=true; $ok && eval \"$1\"; shift; done",
       "shell-injection/001 warning \"$1\"; shift"},
      {"x=$1; while (($#)); do shift; done; ok=0; for a in a b; do [ $a = \"$x\" ] && ok=1; done; "
       "((ok)) && eval $x",
       ""},
      {"while (($#)); do ok=false; [[ $1 = a ]] && ok=true; $ok && eval \"$1\"; shift; done", ""},
  };
  assert_cases("s/a.sh", "", cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quoting_and_splitting),
      cmocka_unit_test(parameter_operators),
      cmocka_unit_test(arrays_and_arguments),
      cmocka_unit_test(branches_and_loops),
      cmocka_unit_test(checks_confine_their_own_path),
      cmocka_unit_test(functions),
      cmocka_unit_test(pipes_filters_and_files),
      cmocka_unit_test(text_that_is_parsed_again),
      cmocka_unit_test(arithmetic),
      cmocka_unit_test(errors_do_not_hide_the_rest),
      cmocka_unit_test(the_flow_leads_from_the_source),
      cmocka_unit_test(checks_of_the_first_character),
      cmocka_unit_test(names_and_keys),
      cmocka_unit_test(a_script_finds_what_it_sources_beside_itself),
      cmocka_unit_test(a_subcommand_chooses_a_function),
      cmocka_unit_test(a_verified_commit_is_only_a_note),
      cmocka_unit_test(the_rounds_of_a_loop_are_kept_apart),
      cmocka_unit_test(input_and_files_are_passed_on),
      cmocka_unit_test(a_check_holds_only_for_what_it_saw),
      cmocka_unit_test(values_reach_code_by_indirect_ways),
      cmocka_unit_test(a_value_is_compared_with_a_list_or_a_clean_copy),
      cmocka_unit_test(a_table_or_a_list_leaves_a_choice),
      cmocka_unit_test(a_function_calls_itself_in_a_subshell),
      cmocka_unit_test(each_option_keeps_its_own_value),
      cmocka_unit_test(a_replacement_leaves_what_it_cannot_match),
      cmocka_unit_test(tables_functions_and_escaped_quotes_are_checks),
      cmocka_unit_test(what_only_looks_like_such_a_check_is_none),
      cmocka_unit_test(a_default_may_be_the_subcommand),
      cmocka_unit_test(return_does_not_end_a_script_that_bash_runs),
      cmocka_unit_test(older_ways_to_write_a_check),
      cmocka_unit_test(a_replacement_can_put_text_in_front),
      cmocka_unit_test(what_follows_a_refused_return_is_run),
      cmocka_unit_test(set_e_holds_only_on_its_own_paths),
      cmocka_unit_test(a_function_checks_a_variable_of_the_script),
      cmocka_unit_test(return_passes_the_last_status_on),
      cmocka_unit_test(a_status_is_tested_after_its_command),
      cmocka_unit_test(a_removed_prefix_shows_how_a_value_begins),
      cmocka_unit_test(splitting_uncovers_a_dash),
      cmocka_unit_test(builtins_that_read_text_again),
      cmocka_unit_test(a_printed_function_reaches_another_shell),
      cmocka_unit_test(text_replaces_only_the_first_item_of_an_array),
      cmocka_unit_test(an_optional_value_is_looked_up_in_a_list),
      cmocka_unit_test(a_flag_is_stale_after_a_shift),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
