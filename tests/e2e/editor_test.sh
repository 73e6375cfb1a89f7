#!/usr/bin/env bash
# shellcheck disable=SC2016 source=tests/e2e/workflows.sh
source "$(dirname "$0")/workflows.sh"

message() { printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"; }

# Neovim starts the server from the set-up that the manual gives.
test_neovim() {
  command -v nvim >/dev/null || skip "Neovim is not installed"
  git init -q 'my repo'
  cd 'my repo' || return
  workflow "$WORKFLOW" '- run: echo "🌱 ${{ github.event.issue.title }}"' \
    '- env: {T: "${{ github.event.issue.body }}"}' '  run: sh tool.sh "$T"'
  echo date >tool.sh
  sed -n '/^```lua$/,/^```$/{/```/!p}' "$SOURCE_DIR/docs/editors.md" >../init.lua
  timeout 200 nvim --headless -n -i NONE -u ../init.lua -S "$SOURCE_DIR/tests/e2e/editor/session.lua"
  execvet check "$WORKFLOW"
}

test_the_exit_status_tells_whether_it_was_shut_down() {
  { message '{"id":1,"method":"initialize"}' && echo noise && message '{'; } >start
  exits 1 execvet lsp <start >out
  has out '"code":-32700'
  { cat start && message '{"id":2,"method":"shutdown"}' && message '{"method":"exit"}'; } | execvet lsp --stdio
}

# opened NAME...: what the server says when workflows of these names are opened.
opened() {
  local name text='on: issues\njobs: {j: {steps: [{run: \"echo ${{ github.event.issue.title }}\"}]}}'
  {
    message '{"id":1,"method":"initialize"}'
    for name; do
      message '{"method":"textDocument/didOpen","params":{"textDocument":{"text":"'"$text"'","uri":"file://'"$PWD/.github/workflows/$name"'"}}}'
    done
    message '{"id":2,"method":"textDocument/hover","params":{}}'
    message '{"id":3,"method":"shutdown"}'
  } | execvet lsp
}

test_a_broken_configuration_is_told_once_and_hides_nothing() {
  mkdir -p .git .github/workflows
  printf 'rules: {shell-injection/001: "off"}\nexclude: 3\n' >.execvet.yaml
  opened a.yml b.yml >out
  same "$(grep -o window/showMessage out | wc -l)" 1
  has out '.execvet.yaml:2'
  has out shell-injection/001
  echo 'baseline: gone.json' >.execvet.yaml
  opened a.yml >out
  has out 'cannot use the baseline'
  has out shell-injection/001
}

test_an_oversized_message_is_dropped() {
  {
    message '{"id":1,"method":"initialize"}'
    printf 'Content-Length: 40000000\r\n\r\n' && head -c 40000000 /dev/zero
    message '{"id":2,"method":"shutdown"}'
  } | execvet lsp >out
  has out "limit of 32 MiB"
}

test_the_server_ends_with_its_client() {
  sleep 600 &
  local client=$! server
  mkfifo input
  exec 3<>input
  timeout 60 execvet lsp --clientProcessId "$client" <input >out &
  server=$!
  message '{"id":1,"method":"initialize"}' >&3
  until [ -s out ] || ! kill -0 "$server"; do sleep 0.05; done
  kill "$client"
  wait "$client" || true
  exits 1 wait "$server"
}

run_tests
