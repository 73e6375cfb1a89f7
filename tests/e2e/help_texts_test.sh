#!/usr/bin/env bash
# What a help text suggests is taken out of it and tried. Nothing that a build tool would do is run.
# shellcheck source=tests/e2e/harness.sh disable=SC2016
. "$(dirname "$0")/harness.sh"

rows() { grep -v '^#' "$SOURCE_DIR/catalog/tables/$1.tsv" | tail -n +2; }
# help_of VET_ARGUMENT...
help_of() { { execvet vet --format json "$@" || :; } | jq -er '.findings[0].help'; }
# quoted START: each `...` on standard input that begins so.
quoted() { grep -o "\`$1[^\`]*\`" | tr -d '`'; }

test_each_route_that_s10_suggests_is_allowed() {
  local program verbs when help route own words
  printf -- '---\nname: s\ndescription: d\n---\n' | put s/SKILL.md
  rows builds | while IFS=$'\t' read -r program verbs when _; do
    verbs=${verbs%% *}
    case $when/$verbs in
      but/-) verbs=build ;;
      but/*) verbs="$verbs run" ;;
      local/* | unpinned/*) verbs="${verbs/./ } ." ;;
      */-) verbs= ;;
    esac
    echo "$program $verbs"
  done | put s/scripts/build.sh
  exits 1 execvet check --select S10 --format json >../found
  jq -r '.findings[] | select(.help | contains("execvet run")) | .help' ../found >../helps
  has ../helps 'python3 -m pip install .'
  (($(wc -l <../helps) >= 20))
  while read -r help; do
    route=$(quoted 'execvet run' <<<"$help")
    own=$(sed -n 's/.*of your own that allows `\([^`]*\)`.*/\1/p' <<<"$help")
    echo "profiles: {build: {allow: [$own]}}" >../p.yaml
    read -ra words <<<"${route#execvet run }"
    execvet vet --profiles ../p.yaml "${words[@]}"
  done <../helps
}

test_each_key_that_is_suggested_for_a_variable_passes_it_on() {
  local name help tried=0
  for name in $({ rows dangerous_variables && rows reserved_variables; } | cut -f1 | tr '*' X); do
    help=$(help_of --profile generic-build --string "$name=1 make")
    case $help in
      *keep_env*) echo "profiles: {p: {allow: [printenv], keep_env: [$name]}}" >../p.yaml ;;
      *'`env`'*) echo "profiles: {p: {allow: [printenv], env: {$name: '1'}}}" >../p.yaml ;;
      *) continue ;;
    esac
    [[ $help != *keep_env* ]] || export "$name=1"
    same "$(execvet run --profiles ../p.yaml --profile p --sandbox off -- printenv "$name")" 1
    unset "$name"
    tried=$((tried + 1))
  done
  ((tried > 50))
}

test_each_flag_that_is_suggested_lifts_the_block() {
  local text flags flag tried=0
  for text in 'cmake .' 'meson setup' './x' 'pip list' 'curl https://a.example/' 'curl localhost:8080' \
    'curl http://[::1]:8080/' 'curl http://10.0.0.1/'; do
    mapfile -t flags < <(help_of --profile validation-step --string "$text" | quoted --)
    for flag in "${flags[@]}"; do
      case $flag in
        --profile*) execvet vet --profile "${flag#* }" --string "${text/#pip/python3 -m pip}" ;;
        *) execvet vet --profile validation-step "${flag% *}" "${flag#* }" --string "$text" ;;
      esac
      tried=$((tried + 1))
    done
  done
  same $tried 9
}

test_the_help_stays_in_the_virtualenv() {
  local text
  for text in '.venv/bin/pip list' "$PWD/.venv/bin/python -V"; do
    text=$(help_of --profile python-test --string "$text" | quoted .venv)
    execvet vet --profile python-test --string "$text"
  done
  execvet vet --profile python-test -- ./.venv/bin/python -V
  exits 1 execvet vet --profile python-test -- ../.venv/bin/python -V
}

test_a_model_is_not_told_to_pass_a_flag() {
  touch CLAUDE.md
  help_of --profile agent --string 'claude -p x' >../help
  has ../help 'ask the user'
  help_of --profile agent -- claude -p x >../help
  has ../help 'pass `--scratch`'
}

test_a_pattern_that_nothing_expands_gets_a_notice() {
  local text
  for text in 'cat *.c' 'cat ~/a'; do
    execvet vet --profile validation-step --string "$text" 2>../err
    has ../err 'not expanded'
  done
  execvet vet --profile validation-step --string "cat '*' a~ \\* {a}" 2>../err
  [ ! -s ../err ]
}

test_safe_exec_check_answers_as_safe_exec_does() {
  same "$(execvet safe-exec check --profile generic-build --timeout 5 make -j 2)" OK
  exits 1 execvet safe-exec check --profile generic-build id >../out
  grep -q '^BLOCK: ' ../out
  same "$(execvet safe-exec list-profiles | cut -d: -f1)" "$(rows profiles | cut -f1)"
}

test_the_example_for_agents_gives_the_verdicts_of_its_table() {
  sed -n '/^```yaml/,/^```$/{/^```/d;p}' "$SOURCE_DIR/docs/agents.md" >../p.yaml
  local commands verdict text tried=0
  while IFS='|' read -r _ commands verdict _; do
    while read -r text; do
      same "$(execvet vet --profiles ../p.yaml --profile dev --format json --string "$text" |
        jq -r .verdict)" "$(grep -oE '^ [a-z]+' <<<"$verdict" | tr -d ' ')"
      tried=$((tried + 1))
    done < <(quoted '' <<<"$commands")
  done < <(grep -E '^\| `.* \| (deny|ask|allow)' "$SOURCE_DIR/docs/agents.md")
  same $tried 17
}

run_tests
