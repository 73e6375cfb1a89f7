#!/usr/bin/env bash
# The installed man page in man, and the installed completions in the real shells.
# shellcheck disable=SC2016,SC2031 source=tests/e2e/installs.sh
source "$(dirname "$0")/installs.sh"

subcommands() { execvet --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'; }
flags_of() { execvet "$1" --help | sed -n 's/^  \(--[A-Za-z-]*\).*/\1/p'; }
rule_ids() { execvet explain | sed -n '/^Rules/,/^$/s/^  \([^ ]\+\) .*/\1/p'; }

test_the_man_page_has_every_command_flag_and_rule() {
  needs man groff
  install_build
  same "$(groff -man -ww -z "$PREFIX/share/man/man1/execvet.1" 2>&1)" ''
  # The man page must be found from PATH alone.
  env -u MANPATH PATH="$PREFIX/bin:$PATH" MANWIDTH=200 LC_ALL=C man execvet >page
  has page "$(execvet --version)"
  local name flag
  for name in $(subcommands); do
    sed -n "/^   $name\$/,/^ \{0,3\}[^ ]/p" page >section
    has section "execvet $name"
    for flag in $(flags_of "$name"); do grep -E -- "^ +$flag( |\$)" section; done
  done
  for name in $(rule_ids); do grep -E "^ +$name( |\$)" page; done
  has page --write-baseline
  has page shell-injection/001
}

# Pairs of lines: what is typed, with ^ for the Tab key, and the arguments that execvet then gets.
cases() {
  printf '%s\n' \
    'doc^' 'doctor' \
    '--vers^' '--version' \
    'check --format sa^' 'check --format sarif' \
    'check --format=gi^' 'check --format=github' \
    'check --fix --baseline sample-f^' 'check --fix --baseline sample-file.json' \
    'check --config=sample-f^' 'check --config=sample-file.json' \
    'check --jobs sample-f^' 'check --jobs sample-f' \
    'check --fix with^' 'check --fix with space.yml' \
    'check --select over^' 'check --select over-grant/001' \
    'check --ignore=S9,shell-i^' 'check --ignore=S9,shell-injection/001' \
    'check -- --only-k^' 'check -- --only-k' \
    'doctor sample-f^' 'doctor sample-f' \
    'explain permits^' 'explain permits_fit' \
    'explain kubec^' 'explain kubectl' \
    'explain git kubec^' 'explain git kubec' \
    'safe-exec list^' 'safe-exec list-profiles' \
    'doctor --sandb^' 'doctor --sandb' \
    'run --profile gen^' 'run --profile generic-build' \
    'run --cwd sample^' 'run --cwd sample-directory' \
    'run sample-f^' 'run sample-file.json' \
    'run --scratch -- sample-p^' 'run --scratch -- sample-program' \
    'run -- cat sample-f^' 'run -- cat sample-file.json' \
    'run -- cat --sandb^' 'run -- cat --sandb'
  local name flag
  for name in $(subcommands); do
    # All but the last letter, where that leaves only one flag.
    for flag in $(flags_of "$name") --help; do
      [ "$(flags_of "$name" | grep -c -- "^${flag%?}")" -le 1 ] || continue
      printf '%s\n' "$name ${flag%?}^" "$name $flag"
    done
  done
}

# completes_in SHELL_COMMAND: types the cases at a terminal.
completes_in() {
  needs script
  mkdir sample-directory && touch sample-file.json 'with space.yml'
  cases >../cases
  has ../cases --write-baseline
  rm ../bin/execvet
  printf '#!/bin/sh\necho "$*" >>../received\n' | tee ../bin/sample-program >../bin/execvet
  chmod +x ../bin/*
  { sed -n 's/\^/\t/; 1~2s/^/execvet /p' ../cases && echo exit; } >../keys
  # Keys that arrive before the shell reads them must fit the terminal's buffer.
  [ "$(wc -c <../keys)" -lt 4000 ]
  TERM=xterm timeout 200 script -qec "$1" /dev/null <../keys >../screen
  # Shells differ in what they put after a flag that takes a value, and after a folder.
  diff <(sed -n 2~2p ../cases) <(sed 's![=/,]$!!' ../received)
}

test_bash() {
  install_build
  completes_in "bash --rcfile '$PREFIX/share/bash-completion/completions/execvet' -i"
}

test_zsh() {
  needs zsh
  install_build
  echo "fpath=('$PREFIX/share/zsh/site-functions' \$fpath); autoload compinit; compinit -u -D" >~/.zshrc
  completes_in "zsh --no-global-rcs -i"
}

test_fish() {
  needs fish
  install_build
  # Without this folder, fish starts to read every man page in the background.
  mkdir -p ~/.local/share/fish/generated_completions ~/.cache/fish/generated_completions
  XDG_DATA_DIRS=$PREFIX/share completes_in "fish -i"
}

test_a_template_with_an_unknown_section_fails_the_build() {
  echo 'text @@man_rulez@@' >template
  exits 1 execvet --make-manual template output 2>err
  has err 'unknown section `man_rulez`'
  [ ! -e output ]
}

run_tests
