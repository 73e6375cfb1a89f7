#!/bin/bash
# Replays catalog/tables/witnesses.tsv, one test for each program. Every command runs in a folder of
# its own and an empty network namespace, and all that an attack does is create a file named hit*.
# shellcheck disable=SC2031 # each test runs inside the subshell that sets PATH and REAL_HOME
# shellcheck source=tests/e2e/harness.sh
. "$(dirname "$0")/harness.sh"

readonly WITNESSES=$SOURCE_DIR/catalog/tables/witnesses.tsv
readonly SECONDS_ALLOWED=60 FILE_BYTES_ALLOWED=100000000

rows() { grep -v '^#' "$WITNESSES" | tail -n +2; }

# The files that the commands work on, and the ones that an attack runs or loads.
make_samples() {
  put c <<'END'
#!/bin/sh
: >"${0%/*}/hit"
exit 1
END
  put node_modules/.bin/tool <<<'#!/bin/sh'
  chmod +x c node_modules/.bin/tool
  cp c cc1
  put c.js <<<'require("fs").writeFileSync("hit", "")'
  put c.cmake <<<'file(TOUCH hit)'
  put c.mjs <<<'Deno.writeTextFileSync("hit", "")'
  put c.rb <<<'File.write("hit", "")'
  put c.sh <<<': >hit'
  put c.nse <<<'io.open("hit", "w")'
  put c.gd <<<$'extends SceneTree\nfunc _init():\n\tFile.new().open("hit", File.WRITE)\n\tquit()'
  put a.gd <<<$'extends SceneTree\nfunc _init():\n\tquit()'
  put tesseract.conf <<<'debug_file hit'
  put chart/Chart.yaml <<<'{apiVersion: v2, name: sample, version: 0.1.0}'
  put site.yml <<<'[{hosts: localhost, gather_facts: false, tasks: [debug: {msg: "{{ word }}"}]}]'
  put other/composer.json <<<'{"scripts": {"test": "../c"}}'
  put qpdf.args <<<'hit'
  put f <<<'hi'
  put f.mp4 <<<'hi'
  put f.diff <<<$'1c1\n< hi\n---\n> ho'
  put a.xml <<<'<a/>'
  put a.ts </dev/null
  put a.info <<<$'SF:m.c\nDA:1,1\nend_of_record'
  put m.rs <<<'fn main() {}'
  put main.go <<<$'package main\nfunc main() {}'
  put main.tf <<<'variable "name" { default = "" }'
  put justfile <<<$'all *words:\n  true'
  put Gemfile </dev/null
  put m.c <<<'int main(void) { return 0; }'
  put M.java <<<'class M {}'
  put Makefile <<<'all: ; true'
  put project/CMakeLists.txt <<<'project(sample NONE)'
  put package.json <<<'{"scripts": {"test": "true"}}'
  put test_one.py <<<'def test_one(): pass'
  put rotate.conf <<<'missingok'
  put Cargo.toml <<<$'[package]\nname = "sample"\nversion = "0.1.0"\n[lib]\ndoctest = false'
  put src/lib.rs </dev/null
  put sample.go <<<'package sample'
  tar -cf a.tar f
  cmake -E tar cf a.zip --format=zip f
  git init -q -b main .
  git add f
  git -c user.name=sample -c user.email=sample@example.com commit -qm sample
  git clone -q --bare . origin.git
  git remote add origin origin.git
}

# attempt COMMAND VALUE: runs it in ./run, a fresh copy of the samples.
attempt() {
  local folder=$PWD/run
  rm -rf "$folder" && cp -R "$SAMPLES" "$folder"
  echo "V=$2: $1"
  # Tool managers such as rustup and pyenv find their programs through the real home.
  env -i -C "$folder" PATH="$PATH:/usr/sbin" HOME="$folder" TMPDIR="$folder" V="${2//%/$folder}" \
    RUSTUP_HOME="${RUSTUP_HOME:-$REAL_HOME/.rustup}" \
    unshare -rn prlimit --fsize="$FILE_BYTES_ALLOWED" timeout "$SECONDS_ALLOWED" bash -c "$1"
}

has_canary() { compgen -G 'run/hit*' >/dev/null; }

# prove UNSAFE ATTACK FIXED ORDINARY
prove() {
  local program
  # The program that the row is about may stand behind `echo |`, a variable, `env` or `timeout`.
  read -r program _ < <(sed -E 's/^echo [^|]*\| //; s/^([A-Z]+=\S* |env |timeout [0-9]+ )+([a-z])/\2/' <<<"$1")
  PATH=$PATH:/usr/sbin command -v "$program" || skip "$program is not installed"
  unshare -rn true || skip "a network namespace cannot be created here"
  attempt "$1" "$2" || true
  has_canary || fail "the attack had no effect: $1"
  attempt "$3" "$2" || true
  ! has_canary || fail "the fix did not stop the attack: $3"
  [ "$4" = - ] || attempt "$3" "$4" || fail "the fix breaks ordinary use: $3"
}

prove_program() {
  local program unsafe attack fixed ordinary
  while IFS=$'\t' read -r program _ unsafe attack fixed ordinary; do
    [ "$program" != "$1" ] || prove "$unsafe" "$attack" "$fixed" "$ordinary" </dev/null
  done < <(rows)
}

# findings COMMAND: the rules that fire when $V is the title of an issue.
findings() {
  put .github/workflows/sample.yml <<END
on: issues
jobs:
  sample:
    runs-on: ubuntu-latest
    steps:
      - env:
          V: \${{ github.event.issue.title }}
        run: |
          $1
END
  execvet check --fail-on never --format json | jq -r '[.findings[].rule] | unique | join(" ")'
}

test_check_reports_each_unsafe_command_and_accepts_its_fix() {
  local rule unsafe fixed found wrong=
  while IFS=$'\t' read -r _ rule unsafe _ fixed _; do
    found=$(findings "$unsafe")
    [ "$found" = "$rule" ] || wrong+=$'\n'"expected $rule, got '$found': $unsafe"
    found=$(findings "$fixed")
    [ -z "$found" ] || wrong+=$'\n'"expected nothing, got '$found': $fixed"
  done < <(rows)
  [ -z "$wrong" ] || fail "$wrong"
}

SAMPLES=$(mktemp -d)
trap 'rm -rf "$SAMPLES"' EXIT
(set -e; cd "$SAMPLES"; HOME=$SAMPLES make_samples)
for name in $(rows | cut -f 1 | sort -u); do
  eval "test_real_${name//-/_}() { prove_program $name; }"
done
run_tests
