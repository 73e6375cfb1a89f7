#!/usr/bin/env bash
# The fix that moves a template into a variable. Scripts are run before and after it.
# shellcheck disable=SC2016
# shellcheck source=tests/e2e/harness.sh
. "$(dirname "$0")/harness.sh"

readonly FILE=.github/workflows/ci.yml
readonly TITLE='${{ github.event.issue.title }}'

# Writes a workflow whose steps are standard input, with @T for the issue's title.
steps() {
  {
    printf 'on:\n  issues:\n  workflow_dispatch: {inputs: {args: {}}}\njobs:\n  j:\n    steps:\n'
    sed "s/@T/$TITLE/g; s/^./      &/"
  } | put "$FILE"
}

# run_step TITLE: runs the first step as GitHub would, with TITLE for every template.
run_step() {
  /usr/bin/python3 -c 'import yaml' 2>/dev/null || skip "PyYAML is not installed"
  /usr/bin/python3 - "$FILE" "$1" <<'PYTHON'
import os, re, subprocess, sys, yaml
def fill(text):
    return re.sub(r"\$\{\{.*?\}\}", lambda _: sys.argv[2], text, flags=re.S)
step = yaml.safe_load(open(sys.argv[1], encoding="utf-8-sig"))["jobs"]["j"]["steps"][0]
variables = {name: fill(value) for name, value in step.get("env", {}).items()}
shell = ["pwsh", "-NoProfile", "-Command"] if step.get("shell") == "pwsh" else ["bash", "-ec"]
sys.exit(subprocess.call([*shell, fill(step["run"])], env={**os.environ, **variables}))
PYTHON
}

# The fixed step prints what it did for a plain title, and treats a hostile one in the same way.
is_fixed() {
  local hostile="a  *'\"; \$(touch hit) \`touch hit\` \\" before
  before=$(run_step PLAIN)
  [[ $before == *PLAIN* ]] || fail "the step does not print its title: $before"
  exits 1 execvet check
  execvet check --fix
  same "$(run_step PLAIN)" "$before"
  same "$(run_step "$hostile")" "${before//PLAIN/"$hostile"}"
  [ ! -e hit ] || fail "the title ran a command"
  cp "$FILE" once
  execvet check --fix
  cmp "$FILE" once
}

is_left_alone() {
  cp "$FILE" before
  exits 1 execvet check --fix
  cmp "$FILE" before
}

test_every_kind_of_quoting() {
  steps <<'YAML'
- run: |
    printf '[%s]\n' "in @T quotes" 'in @T quotes' "$(printf %s "@T")"
    echo @T x@Ty
    kept=@T
    words=("@T")
    set -- "@T"
    cat <<END
    $kept and @T
    END
YAML
  is_fixed
  same "$(grep -c 'issue.title' "$FILE")" 1
}

test_every_scalar_style() {
  local style
  for style in "printf %s \"@T\" 'a@T'" "'printf %s \"@T\" ''a@T'''" \
    "\"printf %s \\\"@T\\\" 'a@T'\"" $'>-\n    printf %s "@T"\n    \'a@T\'' \
    $'|2\n    printf %s "@T"' $'printf %s\n    "${{ github.event.issue.title\n    || \'none\' }}"'; do
    steps <<<"- run: $style"
    is_fixed
  done
}

test_every_layout_of_env() {
  local layout
  for layout in $'env:\n    # first\n    A: a' 'env: {A: a}' 'env: { A: a }' 'env: {}' 'name: n'; do
    steps <<<"- $layout"$'\n''  run: printf %s "$A-@T"'
    is_fixed
  done
}

test_a_step_in_braces() {
  local step
  for step in "{run: 'printf %s \"@T\"'}" "{ name: n, run: \"printf %s '@T'\" }" \
    "{env: {A: a}, run: 'printf %s \"\$A @T\"'}"; do
    steps <<<"- $step"
    is_fixed
  done
}

test_a_diff_on_a_terminal_holds_no_control_character() {
  script --version >/dev/null 2>&1 || skip "util-linux's script is not installed"
  printf 'on: issues\njobs:\n  j:\n    steps:\n      - run: echo "\342\200\256 ${{ github.event.issue.title }}"\n' |
    put .github/workflows/w.yml
  script -qc 'execvet check --diff' /dev/null >shown
  has shown ISSUE_TITLE
  lacks shown $'\342\200\256'
  execvet check --diff >plain || :
  has plain $'\342\200\256'
}

test_single_quotes_leave_no_empty_string() {
  steps <<'YAML'
- run: printf '[%s]' '@T' 'a @T' '@T b' '@T@T' 'a@T@Tb'
YAML
  is_fixed
  has "$FILE" "'[%s]' \"\${ISSUE_TITLE}\" 'a '\"\${ISSUE_TITLE}\" \"\${ISSUE_TITLE}\"' b' "
  lacks "$FILE" "''"
}

powershell_steps() {
  steps <<'YAML'
- shell: pwsh
  run: |
    # it's a comment
    Write-Output "in @T quotes" '@T' 'about @T' @T "$(1 + 1) `"@T"
    Write-Output @"
    @T
    "@
YAML
}

test_powershell() {
  powershell_steps
  execvet check --fix
  has "$FILE" '"in ${env:ISSUE_TITLE} quotes" "${env:ISSUE_TITLE}" "about ${env:ISSUE_TITLE}" "${env:ISSUE_TITLE}"'
}

test_powershell_prints_the_same() {
  command -v pwsh || skip "pwsh is not installed"
  powershell_steps
  is_fixed
}

test_a_patch_shows_no_line_that_stays() {
  steps <<'YAML'
- name: n
  run: |
    date
    echo "@T"
YAML
  exits 1 execvet check --diff >changes
  same "$(grep -c '^-[^-]' changes)" 1
}

test_all_templates_of_a_long_step_move_at_once() {
  { echo '- run: |' && seq -f '    echo %g "@T"' 5000; } | steps
  execvet check --fix >out
  has out "5000 fixed"
  same "$(grep -c issue.title "$FILE")" 1
}

test_comments_and_line_ends_stay() {
  steps <<'YAML'
# above
-   run: printf %s "@T" # beside
    name: n
YAML
  sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$FILE"
  is_fixed
  has "$FILE" '# above'
  has "$FILE" '"${ISSUE_TITLE}" # beside'
  same "$(grep -cv $'\r$' "$FILE")" 0
}

test_the_name_is_not_in_use() {
  steps <<'YAML'
- env:
    ISSUE_TITLE: mine
  run: |
    ISSUE_TITLE_2=also
    printf %s "$ISSUE_TITLE $ISSUE_TITLE_2 @T ${{ github.event.issue.title || 'a: #b' }}"
YAML
  is_fixed
}

test_a_variable_that_is_already_there_is_used() {
  steps <<'YAML'
- env:
    T: @T
  run: printf %s "${{ env.T }}"
YAML
  is_fixed
  has "$FILE" 'printf %s "${T}"'
}

test_a_variable_that_holds_the_same_template_is_used() {
  steps <<'YAML'
- env:
    T: @T
  run: printf %s "@T"
YAML
  is_fixed
  has "$FILE" 'printf %s "${T}"'
}

test_no_fix_where_the_meaning_could_change() {
  local step
  for step in '- run: make ${{ inputs.args }}' \
    '- run: ${{ github.event.issue.body }}' \
    '- run: date; ${{ github.event.issue.body }}' \
    $'- run: |\n    cat <<"END"\n    @T\n    END' \
    $'- run: |\n    # @T\n    date' \
    '- run: echo ${{ toJSON(github.event.issue.title) }}' \
    $'- run: echo "${{ github.head_ref || \'$HOME\' }}"' \
    '- run: echo "\@T"' \
    $'- run: |\n    [[ a =~ @T ]]' \
    $'- run: |\n    [[ a == @T ]]' \
    '- run: for word in @T; do echo "$word"; done' \
    '- run: words=(@T)' \
    '- run: declare -a words=(a @T)' \
    '- run: set -- @T' \
    '- run: printf "[%s]" @T' \
    '- run: case a in @T) date;; esac' \
    '- run: echo "$HOME@T"' \
    $'- shell: cmd\n  run: echo "@T"' \
    $'- shell: pwsh\n  run: iex "echo @T"' \
    $'- shell: pwsh\n  run: echo "$name@T"' \
    $'- shell: pwsh\n  run: echo "$(date; @T)"' \
    $'- shell: pwsh\n  run: $a = @T' \
    $'- shell: pwsh\n  run: echo \'$a @T\'' \
    $'- shell: pwsh\n  run: |\n    echo @\'\n    @T\n    \'@' \
    $'- shell: docker run image pwsh {0}\n  run: echo "@T"' \
    $'- shell: wsl-bash {0}\n  run: echo "@T"' \
    '- run: &script echo "@T"' \
    $'- &step\n  run: echo "@T"' \
    $'- env: &shared {A: a}\n  run: echo "@T"' \
    $'- env:\n    T: @T\n  run: T=other; echo "${{ env.T }}"'; do
    echo "$step"
    steps <<<"$step"
    is_left_alone
  done
}

test_steps_that_are_fixed_at_different_times_use_one_name() {
  steps <<'END'
- env:
    ISSUE_TITLE: @T
  run: echo "$ISSUE_TITLE"
- run: echo "@T"
END
  execvet check --fix
  same "$(tail -n 1 "$FILE")" '        run: echo "${ISSUE_TITLE}"'
}

run_tests
