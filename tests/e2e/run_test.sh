#!/usr/bin/env bash
# vet, run, profiles and safe-exec. What the sandbox adds is tested apart.
# shellcheck source=tests/e2e/harness.sh disable=SC2016,SC2030,SC2031
. "$(dirname "$0")/harness.sh"

profiles() {
  put "$HOME/.config/execvet/profiles.yaml" <<'YAML'
profiles:
  t:
    allow: [echo, cat, printenv, env, tr, touch, sleep, "false", pwd, ls, tool, claude, codex, curl, head]
    allowed_path_heads: [./local]
    allow_pipelines: true
    keep_env: [KEPT, LD_AUDIT, GOFLAGS, VIRTUAL_ENV]
  some: {allow: [printenv, env], allow_pipelines: true, keep_env: [KEPT], keep_env_heads: [printenv]}
  small: {allow: [sleep, cp], limits: {timeout_seconds: 1, file_bytes: 10}}
YAML
}
run() { profiles && execvet run --sandbox "${TIER:-auto}" --profile t "$@"; }

# program PATH TEXT: a script that prints TEXT and its arguments.
program() { printf '#!/bin/sh\necho %s "$@"\n' "$2" | put "$1" && chmod +x "$1"; }

test_profiles_lists_what_each_one_allows() {
  put p.yaml <<'YAML'
profiles:
  mine:
    description: "builds \e[2J"
    allow: [make]
    allow_pipelines: true
    deny: [make clean]
    fs: {write: [out], deny_read: [.env]}
    limits: {timeout_seconds: 7}
YAML
  execvet profiles --profiles p.yaml >../out
  has ../out 'agent'
  lacks ../out $'\e'
  sed -n '/^mine/,/^$/p' ../out >../mine
  local part
  for part in builds ' make' 'make clean' pipelines ' out' ' .env' ' 7'; do has ../mine "$part"; done
  echo 'profiles: {mine: {allow: [a/b]}}' >p.yaml
  exits 2 execvet profiles --profiles p.yaml 2>../err
  has ../err 'p.yaml:1'
}

test_words_reach_the_program_untouched() {
  same "$(run -- echo '$(touch a)' '*' '' '{x}')" '$(touch a) *  {x}'
  same "$(run --string $'echo \'a\r\nb\' | tr -d b')" $'a\r'
  same "$(run --string $'echo a\\\n#b \\\n#c')" 'a#b'
  same "$(run --bind 'a={b} | c' --bind b=no --string 'echo x{a}')" 'x{b} | c'
  same "$(ls)" ''
}

test_every_stage_is_judged_and_found_before_any_starts() {
  exits 126 run --string 'touch a | id' 2>../err
  has ../err '[safe_exec blocked: permits_fit: the profile `t` does not grant `id`]'
  exits 127 run --string 'touch a | tool'
  same "$(ls)" ''
}

test_a_pipeline_has_the_status_of_its_last_stage() {
  run --string 'false | cat' 2>../err
  has ../err false
  exits 1 run --string 'echo | false'
}

test_out_of_memory_is_a_failure_of_the_runner() {
  [ -z "${EXECVET_SANITIZE:-}" ] || skip 'a sanitizer cannot start under a limit on address space'
  put w.nika.yaml <<'YAML'
nika: w
permits: {exec: [head]}
tasks:
  fill: {exec: {command: [head, -c, "60000000", /dev/zero]}}
YAML
  (ulimit -v 60000 && exits 125 execvet run w.nika.yaml 2>../err)
  has ../err 'out of memory'
}

test_bad_usage_has_its_own_status() {
  profiles
  local words
  for words in '-- echo' '--profile none -- echo' '--profile t' '--profile t echo' \
    '--profile t --string echo -- echo' '--profile t --bind a -- echo' \
    '--profile t --bind a-b=c -- echo' '--profile t --bind a=1 --bind a=2 -- echo' \
    '--profile t --profile some -- echo' '--profile t --cwd missing -- echo' \
    '--profile t --cwd . --scratch -- echo' '--profile t --profiles missing -- echo' \
    '--profile t --allow-host a*.example -- echo' '--profile t --timeout soon -- echo'; do
    read -ra words <<<"$words"
    exits 2 execvet vet "${words[@]}"
    exits 125 execvet run "${words[@]}"
  done
  exits 2 execvet safe-exec
}

test_a_name_is_looked_up_in_order() {
  allows() { execvet vet --profile go-scan "${@:2}" -- "$1"; }
  allows govulncheck
  echo 'profiles: {go-scan: {allow: [user]}}' | put "$HOME/.config/execvet/profiles.yaml"
  allows user
  exits 1 allows govulncheck
  export TRAUST_CONFIG_HOME=$HOME/traust
  echo 'profiles: {go-scan: {allow: [traust-file]}}' | put "$HOME/traust/safe-exec-profiles.yaml"
  allows traust-file
  echo 'profiles: {go-scan: {allow: [flag]}}' >p.yaml
  allows flag --profiles p.yaml
  execvet safe-exec check --profiles p.yaml --profile generic-build -- make
  execvet safe-exec list-profiles >../list
  has ../list traust-file
  has ../list rust-fuzz
  lacks ../list govulncheck
  echo 'profiles: {go-scan: {alow: []}}' >"$HOME/traust/safe-exec-profiles.yaml"
  exits 2 allows user 2>../err
  has ../err 'safe-exec-profiles.yaml:1:22: unknown key `alow`'
}

test_the_working_folder_supplies_no_profile() {
  echo 'profiles: {t: {allow: [id]}}' | put execvet/profiles.yaml
  XDG_CONFIG_HOME=. exits 2 execvet vet --profile t -- id
}

test_the_environment_is_built_from_nothing() {
  KEPT=k GOFLAGS=-mod=mod LD_AUDIT='' OPENAI_API_KEY=s TERM=dumb SAFE_EXEC_MODE=enforce \
    run --string 'OWN=1 printenv' >../env 2>../err
  local name
  for name in KEPT=k GOFLAGS=-mod=mod OWN=1 TERM=dumb SAFE_EXEC_DEPTH=1; do has ../env "$name"; done
  for name in LD_AUDIT OPENAI_API_KEY SAFE_EXEC_MODE; do lacks ../env "$name"; done
  has ../err LD_AUDIT
  same "$(KEPT=k execvet run --profile some --string 'env | printenv KEPT')" k
  KEPT=k exits 1 execvet run --profile some -- env printenv KEPT
}

test_a_name_never_leads_into_the_checkout() {
  export TIER=off
  mkdir .git sub
  program bin/tool planted
  program ../outside/tool real
  mkdir ../links && ln -s "$PWD/bin/tool" ../links/tool && ln -s "$PWD/bin" ../folder-link
  local entry
  for entry in bin ./bin '' "$PWD/bin" "$PWD/../folder-link"; do
    same "$(PATH=$entry:$PWD/../outside:$PATH run -- tool)" real
    same "$(PATH=$entry:$PWD/../outside:$PATH run --cwd sub -- env tool)" real
  done
  same "$(PATH=$PWD/bin:$PWD/../outside:$PATH run --scratch -- tool)" real
  same "$(PATH=$PWD/../links:$PWD/../outside:$PATH run -- tool)" real
  PATH=$PWD/../links:$PWD/../outside:$PATH exits 126 run -- env tool
  PATH=$PWD/bin:$PATH exits 127 run -- tool
}

test_a_kept_virtual_environment_and_a_granted_path_are_the_exceptions() {
  program .venv/bin/tool venv
  program local mine
  same "$(VIRTUAL_ENV=$PWD/.venv PATH=$PWD/.venv/bin:$PATH run -- tool)" venv
  PATH=$PWD/.venv/bin:$PATH exits 127 run --string "VIRTUAL_ENV=$PWD/.venv tool"
  same "$(run -- ./local a)" 'mine a'
}

test_curl_reads_no_configuration() {
  program ../bin/curl curl
  same "$(TIER=off run --allow-host a.example -- curl -s a.example)" 'curl -q -s a.example'
  same "$(TIER=off run --allow-host curl --string 'env A=1 curl curl')" 'curl -q curl'
}

test_an_agent_starts_only_outside_a_checkout() {
  export TIER=off
  program ../bin/claude agent
  program ../bin/codex agent
  same "$(run -- claude -p hi)" 'agent -p hi'
  touch AGENTS.md
  exits 126 run -- claude -p hi 2>../err
  has ../err 'blocked: S9: '
  rm AGENTS.md && mkdir -p .git deep/er
  exits 126 run --cwd deep/er -- env claude -p hi
  same "$(run -- claude --version)" 'agent --version'
  same "$(run --scratch -- claude -p hi)" 'agent -p hi'
  exits 126 run --scratch -- codex exec --cd "$PWD" hi
  same "$(run --scratch -- ls -A)" ''
}

test_warn_mode_says_what_it_lets_through() {
  SECRET=s SAFE_EXEC_MODE=warn run -- sh -c 'echo "ran$SECRET"' >../out 2>../err
  same "$(cat ../out)" ran
  has ../err 'would block'
  SAFE_EXEC_MODE=warn exits 126 run --string 'echo a > f'
  SAFE_EXEC_MODE=warn exits 1 execvet vet --profile t -- id 2>../err
  has ../err 'this verdict stands'
  SAFE_EXEC_MODE=wran exits 126 run -- id
}

test_a_skipped_verdict_is_logged_or_refused() {
  SAFE_EXEC_DISABLED=$'why\e[2J\nnot' run -- id 2>../err
  has ../err 'why\x1b[2J\nnot'
  local folder=$HOME/.local/state/execvet
  same "$(stat -c %a "$folder") $(wc -l <"$folder/bypass.log")" '700 1'
  has "$folder/bypass.log" '"command": "id"'
  touch ../file
  XDG_STATE_HOME=$PWD/../file SAFE_EXEC_DISABLED=why exits 125 run -- touch a
  [ ! -e a ]
}

test_nesting_is_bounded_in_every_mode() {
  same "$(SAFE_EXEC_DEPTH=2 run -- printenv SAFE_EXEC_DEPTH)" 3
  SAFE_EXEC_DEPTH=3 SAFE_EXEC_DISABLED=why exits 126 run -- echo
  SAFE_EXEC_DEPTH=-1 exits 126 run -- echo
}

test_a_profile_sets_limits() {
  profiles
  exits 124 execvet run --profile small -- sleep 20
  exits 124 run --timeout 0.05 -- sleep 20
  seq 100 >big
  exits 153 execvet run --profile small -- cp big copy
}

run_tests
