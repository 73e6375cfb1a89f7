#!/usr/bin/env bash
# Proves what execvet says that programs print. Each command runs for real with a marked value in $V,
# and execvet must call its output an outsider's exactly if the mark is in it.
# shellcheck disable=SC2016 source=tests/e2e/workflows.sh
source "$(dirname "$0")/workflows.sh"

# The name of a file that holds the mark too, beside a folder and a link that are named after it.
readonly MARK='zq;zq'

commands() { grep -v '^#' "$SOURCE_DIR/tests/e2e/outputs.txt"; }

# reported: for each command on standard input, `yes` if its output is an outsider's, or else `no`.
reported() {
  local count
  sed 's/.*/      - run: |\n          x=$(&); eval "$x"/' >steps
  count=$(($(wc -l <steps) / 2))
  { printf 'on: issues\nenv:\n  V: ${{ github.event.issue.title }}\njobs:\n  j:\n    steps:\n' && cat steps; } | put "$WORKFLOW"
  execvet check --format json --fail-on never --select shell-injection "$WORKFLOW" |
    jq -r --argjson count "$count" '[.findings[].line] as $lines | range($count) | if 8 + 2 * . | IN($lines[]) then "yes" else "no" end'
}

# agree [may-overstate]: runs the commands on standard input in ./samples.
agree() {
  local command said printed wrong='' ran=0
  cat >asked
  reported <asked >answers
  while IFS=$'\t' read -r said command; do
    local status=0
    (cd samples && V=$MARK bash -o pipefail -c "$command") </dev/null >out 2>/dev/null || status=$?
    [ "$status" != 127 ] || { echo "not installed: $command" && continue; }
    ran=$((ran + 1)) printed=no
    ! grep -qaF "$MARK" out || printed=yes
    [ "$said" = "$printed" ] || [ "$said ${1:-}" = 'yes may-overstate' ] ||
      wrong+=$'\n'"reported: $said, printed: $printed: $command"
  done < <(paste answers asked)
  [ -z "$wrong" ] || fail "$wrong"
  [ "$ran" -gt 0 ] || fail "no command ran"
}

make_files() {
  put "samples/$MARK" <<<"$MARK"
  put "samples/$MARK.d/f" <<<plain
  put samples/f <<<plain
  ln -s f "samples/$MARK.link"
}

# Every name and text that a contributor chooses holds the mark.
make_history() {
  make_files
  local git=(git -C samples -c "user.name=$MARK" -c "user.email=$MARK@example.com")
  "${git[@]}" init -q -b main
  "${git[@]}" commit -q --allow-empty -m "$MARK"
  put "samples/$MARK.d/blank" <<<"$MARK "
  "${git[@]}" add .
  "${git[@]}" commit -q -m "$MARK" -m "$MARK" --trailer "Key: $MARK"
}

test_tools() {
  make_files
  commands | grep -v '^git ' | agree
}

test_git() {
  make_history
  commands | grep '^git ' | agree
}

test_no_listed_option_makes_git_print_more_than_it_is_said_to() {
  make_history
  local option
  for option in $(sed -n '/^group diff-options/,/^group transport/s/^ *\(flags\|optional\) //p' \
    "$SOURCE_DIR/catalog/programs/git.txt" | tr '| ' '\n' | grep '^-'); do
    printf "git %s $option HEAD~ HEAD\\n" 'log --format=%h' 'show -s --format=%h' rev-list 'diff --shortstat'
  done | agree may-overstate
}

test_no_placeholder_of_git_prints_more_than_it_is_said_to() {
  make_history
  printf "git log -1 '--format=%%%s'\\n" {a..z} {A..Z} {a,c,g,G}{{a..z},{A..Z}} '(trailers)' '(describe)' |
    agree may-overstate
}

test_echo_in_sh_turns_an_escape_into_a_line() {
  command -v dash || skip "dash is not installed"
  same "$(V='a\nb' dash -c 'echo "$V"' | wc -l) $(V='a\nb' bash -c 'echo "$V"' | wc -l)" '2 1'
  local step='  run: echo "A=$V" >> "$GITHUB_ENV"' variable='  env: {V: "${{ github.event.issue.title }}"}'
  workflow "$WORKFLOW" '- shell: sh' "$variable" "$step" '- shell: bash' "$variable" "$step" \
    '- shell: bash' "$variable" "  run: sh -c '${step#*: }'" \
    '- shell: sh' "$variable" '  run: printf "A=%s\n" "$V" >> "$GITHUB_ENV"'
  same "$(found "$WORKFLOW")" 'env-injection/001:8 env-injection/001:14'
}

test_every_row_of_the_table_has_a_command() {
  local program
  commands | tr ' ' '\n' >words
  # vercel prints nothing without its service.
  for program in $(grep -v '^#\|^vercel' "$SOURCE_DIR/catalog/tables/outputs.tsv" | tail -n +2 | cut -f 1); do
    grep -qxF -- "$program" words || fail "tests/e2e/outputs.txt has no command for $program"
  done
}

run_tests
