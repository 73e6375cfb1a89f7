#!/usr/bin/env bash
# shellcheck source=tests/e2e/workflows.sh
source "$(dirname "$0")/workflows.sh"

# A walk that picks this file reports it, whatever its name says it is.
unreadable() { for file; do printf '\xff\xfea\0' | put "$file"; done; }

test_a_walk_picks_only_known_files() {
  local picked=(.claude/commands/git/log.md .github/workflows/a.yaml deep/action.yml flow.nika.yaml
    own/commands/b.md plugins/p/commands/a.md s/Makefile s/SKILL.md s/lib/a.py s/notes.md s/scripts/a.sh)
  unreadable "${picked[@]}" README.md a.sh ci.yml src/commands/a.md .github/workflows/old/a.yml .git/action.yml
  mkdir own/.claude-plugin
  same "$(found_in)" "${picked[*]}"
}

test_a_repository_with_an_agents_layout_is_a_plugin() {
  git init -q .
  unreadable commands/a.md
  same "$(found_in)" ""
  unreadable agents/b.md
  same "$(found_in)" "agents/b.md commands/a.md"
}

test_a_script_is_known_by_its_first_line() {
  skill s
  unsafe_script s/bin/tool
  head -c 9000000 /dev/zero >s/font.ttf
  same "$(found_in)" s/bin/tool
}

test_gitignore_files_mean_what_they_do_to_git() {
  git init -q .
  for folder in a a/b a/keep b b/a c/d/e 'sp ace' d/x d/y e e/f; do unreadable "$folder/action.yml"; done
  printf '/b\r\na/*\n!a/keep/\n**/d/e/\nsp\\ ace\nd/**\n!d/y/\n' >.gitignore
  printf '!action.yml\n' | tee d/y/.gitignore >b/.gitignore
  printf '/action.yml\n' >e/.gitignore
  same "$(found_in)" "$(git ls-files -o --exclude-standard '*.yml' | paste -sd ' ')"
  same "$(cd a && found_in)" keep/action.yml
  same "$(found_in b)" "b/a/action.yml b/action.yml"
}

test_each_repository_under_a_folder_has_its_own_ignores() {
  mkdir -p all/one/.git all/two/.git
  unreadable all/one/x/action.yml all/two/x/action.yml
  echo x | tee all/.gitignore >all/one/.gitignore
  same "$(found_in all)" all/two/x/action.yml
  same "$(found_in --no-ignore all)" "all/one/x/action.yml all/two/x/action.yml"
}

test_named_files_are_read_unless_only_known() {
  unsafe_script tool.sh
  workflow "$WORKFLOW" "$UNSAFE"
  echo a >notes.txt
  same "$(found_in tool.sh ./tool.sh "$WORKFLOW" .)" "$WORKFLOW tool.sh"
  same "$(found notes.txt)" syntax/001:1
  same "$(found_in --only-known tool.sh notes.txt "$WORKFLOW")" "$WORKFLOW"
  same "$(cd .github/workflows && found_in)" ci.yml
  exits 2 execvet check missing.yml "$WORKFLOW" 2>error
  has error missing.yml
}

test_standard_input_stands_in_for_a_file() {
  workflow unsafe "$UNSAFE"
  workflow "$WORKFLOW" '- run: date'
  same "$(found_in --stdin-filename "$WORKFLOW" - <unsafe)" "$WORKFLOW"
  same "$(found - <unsafe)" shell-injection/001:6
  same "$(head -c 9000000 /dev/zero | query '.findings[].message' -)" "this exceeds the limit of 8 MiB for a file"
  exits 2 execvet check --stdin-filename a.yml "$WORKFLOW"
}

test_what_is_not_checked_is_said() {
  execvet check >out
  has out "Nothing to check"
  execvet check --format json 2>error >out
  has error "Nothing to check"
  skill s
  touch s/a.pl s/b.rb s/c.js s/d.ts s/e.ps1
  execvet check >out
  has out "Not checked: 2 scripts"
}

test_pipes_devices_and_loops_do_not_stop_a_walk() {
  workflow "$WORKFLOW" "$UNSAFE"
  skill s
  mkfifo .github/workflows/pipe.yml s/tool .gitignore
  ln -s /dev/zero .github/workflows/zero.yml
  ln -s ../.. .github/workflows/up
  ln -s self.yml .github/workflows/self.yml
  exits 1 timeout 60 execvet check >out
  has out "Checked 2 files: 1 error."
  for name in pipe zero self; do has out "Not checked: .github/workflows/$name.yml"; done
  same "$(found .github/workflows/pipe.yml)" syntax/001:1
}

test_links_count_inside_the_repository_only() {
  unreadable repo/prompts/a.md outside/SKILL.md
  mkdir repo/.claude
  ln -s ../prompts repo/.claude/commands
  ln -s ../outside repo/skill
  same "$(found_in repo 2>error)" repo/.claude/commands/a.md
  has error "repo/skill (a link that leads out"
}

test_calls_are_followed_inside_the_repository_only() {
  unsafe_script repo/in.sh
  unsafe_script out.sh
  ln -s ../out.sh repo/link.sh
  # shellcheck disable=SC2016
  workflow "repo/$WORKFLOW" '- env: {T: "${{ github.event.issue.title }}"}' \
    '  run: sh in.sh "$T"; sh ../out.sh "$T"; sh link.sh "$T"'
  same "$(found_in)" repo/in.sh
  same "$(cd repo/.github && found_in)" ../in.sh
}

test_one_place_gives_one_finding_at_its_worst() {
  skill s
  unsafe_script s/a.sh
  # shellcheck disable=SC2016
  workflow "$WORKFLOW" '- env: {T: "${{ github.event.issue.title }}"}' '  run: sh s/a.sh "$T"'
  same "$(query '.findings[].severity' s)" warning
  same "$(query '.findings[].severity')" error
  same "$(found_in "$PWD/s" .github)" s/a.sh
}

test_an_oversized_file_hides_no_other() {
  workflow "$WORKFLOW" "$UNSAFE"
  head -c 8388609 /dev/zero >.github/workflows/big.yml
  same "$(found)" "syntax/001:1 shell-injection/001:6"
}

test_any_number_of_jobs_gives_the_same_report() {
  unsafe_script shared.sh
  for i in $(seq 40); do
    # shellcheck disable=SC2016
    workflow ".github/workflows/$i.yml" "$UNSAFE" '- env: {T: "${{ github.event.issue.body }}"}' '  run: sh shared.sh "$T"'
  done
  exits 1 execvet check --jobs 1 >one
  has one "41 errors"
  exits 1 execvet check --jobs 16 >many
  cmp one many
  # The sanitizers map terabytes.
  [ -z "${EXECVET_SANITIZE:-}" ] || return 0
  (ulimit -v 2097152 && exits 1 execvet check --jobs 64 >many)
  cmp one many
}

test_a_small_stack_serves_for_deep_calls() {
  local i
  for i in $(seq 3000); do echo "f$i() { f$((i + 1)); }"; done >deep.sh
  echo f1 >>deep.sh
  (ulimit -s 512 && exits 1 execvet check --jobs 1 deep.sh >out)
  has out 'levels of nesting'
}

test_what_a_platform_runs_cannot_be_ignored() {
  local pattern run=(.claude/commands/git/a.md .claude/skills/s/SKILL.md .github/actions/a/action.yml
    .github/workflows/a.yml commands/a.md skills/t/SKILL.md)
  mkdir .claude-plugin
  unreadable "${run[@]}" node_modules/x/.github/workflows/a.yml .claude/worktrees/w/.claude/commands/a.md
  for pattern in '*' '.*/\ncommands/\nskills/' '*.yml\n*.md\nworktrees' 'workflows/\n.claude/**'; do
    printf 'node_modules\n%b\n' "$pattern" >.gitignore
    same "$(found_in)" "${run[*]}"
    same "$(found_in --only-known "${run[@]}" node_modules/x/.github/workflows/a.yml)" "${run[*]}"
  done
}

test_an_ignored_skill_that_agents_load_is_checked_with_its_scripts() {
  skill .claude/skills/s
  unreadable .claude/skills/s/a.sh .claude/skills/s/.venv/b.py
  printf '.claude/\n.venv\n' >.gitignore
  same "$(found_in)" .claude/skills/s/a.sh
}

test_a_tracked_file_cannot_be_ignored() {
  local hash version tracked=(a/b/action.yml a/c.nika.yaml "x$(printf '%0200d' 0)/action.yml" y/action.yml)
  for hash in sha1 sha256; do
    git init -q --object-format="$hash" "$hash"
    cd "$hash" || return
    unreadable "${tracked[@]}" a/action.yml a/b.c/action.yml a/b/d/action.yml
    echo '*' >.gitignore
    git add -f "${tracked[@]::3}"
    same "$(found_in)" "${tracked[*]::3}"
    git add -f --intent-to-add "${tracked[3]}"
    for version in 3 4; do
      git update-index --index-version "$version"
      same "$(found_in)" "${tracked[*]}"
    done
    cd ..
  done
  git -C sha1 -c user.name=test -c user.email=test@example.com commit -q -m Files
  git -C sha1 worktree add -q ../linked
  echo '*' >linked/.gitignore
  same "$(cd linked && found_in)" "${tracked[*]::3}"
  truncate -s 100 sha1/.git/index
  same "$(found_in sha1)" ""
}

run_tests
