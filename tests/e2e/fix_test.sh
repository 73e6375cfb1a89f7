#!/usr/bin/env bash
# shellcheck disable=SC2016 source=tests/e2e/workflows.sh
source "$(dirname "$0")/workflows.sh"

test_a_fix_keeps_the_file_as_it_was_saved() {
  workflow plain "$UNSAFE # a comment" '- run: echo "${{ github.event.issue.title }} ${{ github.event.issue.body }}"'
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' plain; } | put "$WORKFLOW"
  chmod 640 "$WORKFLOW"
  execvet check --fix >out
  has out "no findings; 3 fixed"
  has "$WORKFLOW" "# a comment"
  same "$(head -c 3 "$WORKFLOW")" $'\xef\xbb\xbf'
  exits 1 grep -v $'\r$' "$WORKFLOW"
  same "$(find .github -type f -printf '%m %f')" "640 ci.yml"
  local inode
  inode=$(stat -c %i "$WORKFLOW")
  execvet check --fix
  same "$(stat -c %i "$WORKFLOW")" "$inode"
}

test_a_patch_gives_what_a_fix_gives() {
  git init -q .
  local odd='a "b" é/'$WORKFLOW
  workflow "$WORKFLOW" "$UNSAFE" '- run: |' '    '{a,b,c,d,e,f,g,h} "$UNSAFE"
  printf '\xef\xbb\xbf%s' "$(sed '$!s/$/\r/' "$WORKFLOW")" | put "$odd"
  cp -r . ../fixed
  exits 1 execvet check --diff >../patch
  diff -r . ../fixed
  (cd ../fixed && execvet check --fix)
  git apply ../patch
  diff -r . ../fixed
  same "$(execvet check --diff)" ""
}

test_a_fixed_script_does_the_same_on_honest_input() {
  skill s
  printf '#!/bin/sh\ntar -cf out.tar "$1" "$2"\n' >s/pack.sh
  touch a 'b c'
  sh s/pack.sh a 'b c'
  tar -tf out.tar >before
  execvet check --fix
  same "$(grep -o -- ' -- ' s/pack.sh)" ' -- '
  sh s/pack.sh a 'b c'
  tar -tf out.tar | cmp - before
  sh s/pack.sh a --version >out || true
  lacks out "GNU tar"
}

test_more_commands_than_rounds_each_get_one_separator() {
  skill s
  { echo '#!/bin/sh' && seq -f 'tar -cf %g.tar "$1" "$2"' 1200; } >s/pack.sh
  execvet check --fix >out
  has out "1200 fixed"
  same "$(grep -c 'tar -- "$1" "$2"$' s/pack.sh)" 1200
}

test_no_separator_where_it_could_do_harm_or_would_not_help() {
  skill s
  local script
  for script in 'git log --no-such-option "$1"' 'git log -Y "$1"' 'cargo test "$1"' 'cargo test -- "$1"' \
    'git log "${1:---all}"' 'a=--all; range=${1:-$a}; git log "$range"' 'git log "$1" "${2:--p}"' \
    'range=--all; if [ $# = 1 ]; then range=$1; fi; git log "$range"' 'for a in --all "$1"; do git log "$a"; done' \
    'show() { git log "$1"; }; show "$1"; show --all' 'show() { git log "$1" "$2"; }; show -n 5; show "$1" main' \
    'show() { git log "$1" "$2"; }; show -- a; show main "$1"' 'show() { "$1" log "$2"; }; show git "$1"; show hg a' \
    'show() { git "$1" "$2"; }; show log "$1"; show checkout a' \
    'show() { git log "$1" "$2"; }; show --no-such-option a; show main "$1"' \
    'tar -xf a --exclude "${@:2}" "$1"' 'zip -r "$1" x' 'tar "$1" a.tar'; do
    printf '#!/bin/bash\n%s\n' "$script" | tee before >s/a.sh
    exits 1 execvet check --fix
    cmp s/a.sh before
  done
}

test_zip_gets_its_separator_after_the_archive() {
  skill s
  printf '#!/bin/sh\nzip -r a.zip "$1"\n' >s/a.sh
  execvet check --fix
  has s/a.sh 'zip -r a.zip -- "$1"'
}

test_no_separator_where_another_file_passes_an_option() {
  skill s
  printf '```sh\nbash b.sh --all\n```\n' >>s/SKILL.md
  printf '#!/bin/sh\ngit log "$1"\n' | tee before s/a.sh s/b.sh >s/c.sh
  workflow "$WORKFLOW" '- run: sh s/a.sh --all' '- run: sh s/c.sh main'
  exits 1 execvet check --fix >out
  has out "2 warnings; 1 fixed"
  cmp s/a.sh before
  cmp s/b.sh before
  has s/c.sh 'git log --end-of-options "$1"'
}

# node_script LINE
node_script() {
  skill s
  printf '%s\n%b\n' 'const { execFileSync: run } = require("child_process"), { $ } = require("zx");
const git = require("simple-git")(), ref = process.argv[2];' "$1" | tee before >s/a.js
}

test_a_separator_in_a_list_is_written_like_its_neighbours() {
  local call fixed
  while IFS=$'\t' read -r call fixed; do
    node_script "$call"
    execvet check --fix
    same "$(tail -n +3 s/a.js)" "$(printf %b "$fixed")"
  done <<'END'
run("git", ["log", ref])	run("git", ["log", "--end-of-options", ref])
run('git', ['log', ref])	run('git', ['log', '--end-of-options', ref])
run('git', [\n  'log',\n  ref,\n])	run('git', [\n  'log',\n  '--end-of-options',\n  ref,\n])
git.raw(["log", ref])	git.raw(["log", "--end-of-options", ref])
$`git log ${ref}`	$`git log --end-of-options ${ref}`
END
}

test_no_separator_in_a_list_that_the_program_does_not_get_as_written() {
  local line
  while read -r line; do
    node_script "$line"
    exits 1 execvet check --fix
    cmp s/a.js before
  done <<'END'
(async () => run("git", ["log", await ref]))()
run("git", ["log", ref, "a"].slice(0, 2))
const words = ["--stat", ref]; $`git log ${words}`
const words = process.argv.slice(2); $`git log ${words}`
git.clone("url", "folder", [ref])
END
}

test_a_file_that_cannot_be_replaced_whole_is_left_alone() {
  workflow "$WORKFLOW" "$UNSAFE"
  chmod a-w "$WORKFLOW"
  exits 2 execvet check --fix 2>error
  has error "read-only"
  chmod u+w "$WORKFLOW"
  ln "$WORKFLOW" other
  exits 2 execvet check --fix 2>error
  has error "hard links"
  has "$WORKFLOW" "$UNSAFE"
}

# python_script LINE...
python_script() {
  skill s
  printf '%s\n' 'import os, shlex, subprocess, sys' 'name = sys.argv[1]' "$@" | tee before >s/a.py
}

test_shell_true_becomes_a_list() {
  local call list
  while IFS=$'\t' read -r call list; do
    python_script "subprocess.run($call)"
    execvet check --fix
    same "$(tail -n 1 s/a.py)" "subprocess.run($list)"
  done <<'END'
f"wc -l {name}", shell=True	["wc", "-l", str(name)]
"wc -l " + name, shell=True, check=True	["wc", "-l", name], check=True
f"wc 'a b' \"x/{sys.argv[1]}\"", check=True, shell=True	["wc", "a b", f"x/{sys.argv[1]}"], check=True
"wc %s %s" % (name, sys.argv[2]), shell=True	["wc", str(name), sys.argv[2]]
"wc {}.txt".format(name), shell=True	["wc", f"{name}.txt"]
f"git log {name}", shell=True	["git", "log", "--end-of-options", str(name)]
END
}

test_shell_true_stays_where_the_shell_has_work_to_do() {
  local line
  while read -r line; do
    python_script "$line"
    exits 1 execvet check --fix
    cmp s/a.py before
  done <<'END'
subprocess.run(f"wc {name} | cat", shell=True)
subprocess.run("wc " + await name, shell=True)
subprocess.run(f"wc {name}/*.txt", shell=True)
subprocess.run(f"wc $HOME/{name}", shell=True)
subprocess.run(f"A=1 wc {name}", shell=True)
subprocess.run(f"cd {name}", shell=True)
subprocess.run(f"{name} a", shell=True)
subprocess.run(f"wc {name!r}", shell=True)
subprocess.run(f"wc {name}", shell=True, executable="bash")
subprocess.run(f"wc {os.environ['MORE']} {name}", shell=True)
more = "-l -c"; subprocess.run(f"wc {more} {name}", shell=True)
more = "'a'"; subprocess.run(f"wc {more} {name}", shell=True)
more = shlex.quote(name); subprocess.run(f"wc {more} {name}", shell=True)
extra_args = name; subprocess.run(f"wc {extra_args}", shell=True)
rest = " ".join(sys.argv[1:]); subprocess.run(f"wc {rest}", shell=True)
count = lambda what: subprocess.run(f"wc {what}", shell=True); count(name); count("-l a")
END
}

test_only_what_is_reported_is_fixed_and_what_remains_counts() {
  workflow "$WORKFLOW" "$UNSAFE # execvet: ignore[shell-injection/001] members only" '- run: echo "${{ github.event.issue.body }}"'
  skill s
  unsafe_script s/a.sh
  exits 1 execvet check --fix >out
  has out "1 warning; 1 fixed; 1 suppressed"
  has "$WORKFLOW" "$UNSAFE"
}

test_a_link_is_written_through_inside_the_repository_only() {
  workflow outside.yml "$UNSAFE"
  workflow repo/inside.yml "$UNSAFE"
  mkdir -p repo/.github/workflows
  cd repo || return
  ln -s ../../inside.yml "$WORKFLOW"
  ln -s ../../../outside.yml .github/workflows/out.yml
  exits 2 execvet check --fix . .github/workflows/out.yml 2>error
  has error "leads out of the repository"
  has ../outside.yml "$UNSAFE"
  lacks inside.yml "$UNSAFE"
  [ -L "$WORKFLOW" ]
}

test_standard_input_can_be_diffed_but_not_fixed() {
  workflow unsafe "$UNSAFE"
  exits 2 execvet check --fix --stdin-filename "$WORKFLOW" - <unsafe
  exits 1 execvet check --diff --stdin-filename "$WORKFLOW" - <unsafe >out
  has out "+++ b/$WORKFLOW"
  [ ! -e .github ]
}

test_generated_scripts_give_programs_the_same_arguments_after_a_fix() {
  /usr/bin/python3 -c 'import yaml' 2>/dev/null || skip "PyYAML is not installed"
  [ -x /usr/bin/node ] || skip "Node.js is not installed"
  /usr/bin/python3 "$SOURCE_DIR/tests/fixes/same_arguments.py" "$EXECVET"
}

run_tests
