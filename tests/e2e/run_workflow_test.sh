#!/usr/bin/env bash
# shellcheck source=tests/e2e/harness.sh disable=SC2016
. "$(dirname "$0")/harness.sh"

# Writes w.nika.yaml from standard input, with permits to run anything and to write under out/.
workflow() {
  mkdir -p out
  { echo 'nika: w' && echo 'permits: {exec: true, env: [SHARED], fs: {read: [out/**], write: [out/**]}}' && cat; } >w.nika.yaml
}
run() { execvet run w.nika.yaml "$@"; }

# refused STATUS TEXT [ARGUMENT...]: with the tasks on standard input, after one that leaves a mark.
refused() {
  { printf 'tasks:\n  first: {exec: {command: [touch, out/started]}}\n' && cat; } | workflow
  exits "$1" run "${@:3}" 2>../err
  has ../err "$2"
  [ ! -e out/started ]
}

test_capture_and_decode() {
  workflow <<'YAML'
tasks:
  text: {exec: {command: [cat], stdin: "a\n\n"}}
  none: {exec: {command: [cat]}}
  err: {exec: {shell: "echo o; echo e >&2", capture: stderr}}
  both: {exec: {shell: "echo o; echo e >&2", capture: combined}}
  parts: {exec: {shell: "echo o; exit 3", capture: structured}}
  json: {exec: {command: [echo, '{"a": [0.1]}'], decode: json}}
  lines: {exec: {command: [printf, '1\r\n\n"b"'], decode: jsonl}}
  bytes: {exec: {command: [printf, '\377abc'], decode: bytes}}
outputs:
  all: ${{ [tasks.text.output, tasks.none.output, tasks.err.output, tasks.both.output, tasks.parts.output, tasks.json.output, tasks.lines.output, tasks.bytes.output] }}
YAML
  same "$(echo unread | run)" \
    '{"all":["a\n","","e","o\ne",{"exit_code":3,"stderr":"","stdout":"o\n"},{"a":[0.1]},[1,"b"],"/2FiYw=="]}'
}

test_folder_and_environment() {
  workflow <<'YAML'
tasks:
  t: {exec: {shell: 'echo "${PWD##*/} $SHARED $OWN ${OTHER:-none}"', cwd: out, env: {OWN: 2}}}
outputs: {o: "${{ tasks.t.output }}"}
YAML
  same "$(SHARED=1 OTHER=x run)" '{"o":"out 1 2 none"}'
}

test_edges_decide_what_follows_a_failure() {
  workflow <<'YAML'
tasks:
  reader: {with: {v: "${{ tasks.bad.output }}"}, exec: {command: ["true"]}}
  handler: {after: {bad: failure}, group: g, exec: {command: [echo, h]}}
  last: {after: {reader: terminal}, with: {g: "${{ group.g }}"}, exec: {command: [echo, "x${{ with.g[0].output }}${{ with.g[1].status }}"]}}
  bad: {group: g, exec: {command: ["false"]}}
  off: {when: "${{ 1 > 2 }}", exec: {command: ["false"]}}
  strict: {after: {off: success}, exec: {command: ["true"]}}
outputs:
  o: ${{ [tasks.reader.status, tasks.last.output, tasks.bad.error.code, tasks.off.status, tasks.strict.status] }}
YAML
  exits 1 run >../out
  same "$(cat ../out)" '{"o":["cancelled","xhfailure","NIKA-EXEC-001","skipped","cancelled"]}'
}

test_for_each_keeps_positions() {
  workflow <<'YAML'
inputs: {list: {type: {array: string}, required: true}}
tasks:
  t:
    for_each: {items: "${{ inputs.list }}", max_parallel: 2}
    with: {line: "${{ index }}:${{ item }}"}
    when: ${{ item != 'skip' }}
    on_error: {recover: none}
    exec: {command: [grep, -v, bad], stdin: "${{ with.line }}"}
outputs: {o: "${{ tasks.t.output }}", s: "${{ tasks.t.status }}"}
YAML
  same "$(run --input 'list=["a","skip","bad","b"]')" '{"o":["0:a",null,"none","3:b"],"s":"success"}'
  same "$(run --input 'list=[]')" '{"o":null,"s":"skipped"}'
  exits 125 run --input 'list=[1]'
  exits 125 run
}

test_fail_fast_stops_at_the_first_failure() {
  workflow <<'YAML'
tasks:
  fast: {for_each: {items: [no/a, b]}, exec: {command: [touch, "out/${{ item }}"]}}
  all: {for_each: {items: [no/a, c], fail_fast: false}, exec: {command: [touch, "out/${{ item }}"]}}
YAML
  exits 1 run
  same "$(ls out)" c
}

test_retry_timeout_and_recovery() {
  workflow <<'YAML'
tasks:
  flaky:
    retry: {max_attempts: 5, backoff_ms: 1, on_codes: [NIKA-EXEC-001]}
    exec: {shell: 'echo >> out/tries; test "$(wc -l < out/tries)" = 3'}
  once:
    retry: {max_attempts: 5}
    on_error: {skip: true}
    exec: {command: [no-such-program]}
  slow:
    timeout: 50ms
    on_error: {on_codes: [NIKA-TIMEOUT-001], recover: "${{ tasks.spare.output }}"}
    exec: {command: [sleep, "20"]}
  spare: {exec: {command: [echo, spare]}}
  typed: {returns: integer, on_error: {skip: true}, exec: {command: [echo, a]}}
outputs:
  o: ${{ [tasks.flaky.status, tasks.once.error.code, tasks.once.error.attempt, tasks.slow.output, tasks.typed.error.code] }}
YAML
  same "$(run)" '{"o":["success","NIKA-EXEC-002",1,"spare","NIKA-TYPE-101"]}'
}

test_cleanup_runs_for_what_started() {
  workflow <<'YAML'
tasks:
  report: {after: {work: failure}, exec: {shell: "echo report >> out/log"}}
  work: {exec: {command: ["false"]}}
  tidy: {after: {work: unwind}, exec: {shell: "echo ${{ tasks.work.status }} >> out/log; false"}}
  then: {after: {tidy: unwind}, exec: {shell: "echo then >> out/log"}}
  off: {when: false, exec: {command: ["true"]}}
  never: {after: {off: unwind}, exec: {shell: "echo never >> out/log"}}
YAML
  exits 1 run
  same "$(xargs <out/log)" 'failure then report'
}

test_a_signal_stops_the_run_after_its_cleanup() {
  workflow <<'YAML'
tasks:
  work: {exec: {shell: "touch out/started; sleep 20"}}
  tidy: {after: {work: unwind}, exec: {command: [touch, out/tidied]}}
  later: {exec: {command: [touch, out/later]}}
YAML
  execvet run w.nika.yaml &
  for _ in $(seq 200); do [ -e out/started ] || sleep 0.05; done
  kill -TERM $!
  exits 143 wait $!
  same "$(cd out && echo *)" 'started tidied'
}

test_a_signal_ends_the_wait_between_attempts() {
  workflow <<'YAML'
tasks:
  work:
    exec: {shell: "echo >>out/tried; false"}
    retry: {max_attempts: 2, backoff_ms: 60000, on_codes: [NIKA-EXEC-001]}
  tidy: {after: {work: unwind}, exec: {command: [touch, out/tidied]}}
YAML
  execvet run w.nika.yaml &
  for _ in $(seq 200); do [ -e out/tried ] || sleep 0.05; done
  sleep 0.2
  kill -TERM $!
  exits 143 wait $!
  same "$(cd out && echo *) $(wc -l <out/tried)" 'tidied tried 1'
}

test_extract_is_jq() {
  command -v jq >/dev/null || skip 'jq is not installed'
  workflow <<'YAML'
tasks:
  t:
    exec: {command: [echo, '[{"n": 1}, {"n": 2}]'], decode: json}
    extract: {sum: "map(.n) | add", leak: env.SHARED}
  many: {exec: {command: [echo, "[1, 2]"], decode: json}, extract: {each: ".[]"}}
outputs: {o: "${{ [tasks.t.sum, tasks.t.leak, tasks.many.error.code] }}"}
YAML
  SHARED=s exits 1 run >../out
  same "$(cat ../out)" '{"o":[3,null,"NIKA-VAR-002"]}'
}

test_a_value_is_judged_again_once_it_is_known() {
  workflow <<'YAML'
inputs: {v: {type: string}}
tasks:
  pass: {exec: {command: [cat], stdin: "${{ inputs.v }}"}}
  use:
    with: {name: "${{ tasks.pass.output }}"}
    on_error: {skip: true}
    exec: {command: [sort, "${{ with.name }}", /dev/null]}
YAML
  same "$(run --input v=/dev/null)" '{}'
  exits 126 run --input v=-oout/hit 2>../err
  has ../err '[safe_exec blocked: arg-injection/001: w.nika.yaml:9:'
  [ ! -e out/hit ]
}

test_a_result_reaches_a_shell_only_as_a_variable() {
  refused 126 shell-injection/001 <<'YAML'
  t: {with: {v: "${{ tasks.first.output }}"}, exec: {shell: "echo ${{ with.v }} | cat"}}
YAML
  workflow <<'YAML'
tasks:
  first: {exec: {command: [echo, "a; b"]}}
  t: {with: {v: "${{ tasks.first.output }}"}, exec: {shell: 'echo "$V" | cat', env: {V: "${{ with.v }}"}}}
outputs: {o: "${{ tasks.t.output }}"}
YAML
  same "$(run)" '{"o":"a; b"}'
}

test_a_shell_takes_only_plain_values() {
  workflow <<'YAML'
inputs: {v: {type: string}}
tasks:
  t: {exec: {shell: "echo ${{ inputs.v }}"}}
outputs: {o: "${{ tasks.t.output }}"}
YAML
  same "$(run --input v=release/1.10)" '{"o":"release/1.10"}'
  local value
  for value in 'a;touch out/hit' '$(touch out/hit)' 'a b' '*' '~' '#' $'a\nb' "'"; do
    exits 126 run --input "v=$value"
  done
  [ ! -e out/hit ]
}

test_an_unquoted_variable_cannot_split_into_an_option() {
  workflow <<'YAML'
inputs: {v: {type: string}}
tasks: {t: {exec: {shell: "sort $V", env: {V: "${{ inputs.v }}"}}}}
YAML
  run --input 'v=/dev/null /dev/null'
  exits 126 run --input 'v=/dev/null -oout/hit' 2>../err
  has ../err arg-injection/001
  exits 126 run --input 'v=*'
  [ ! -e out/hit ]
}

test_a_script_that_cannot_be_parsed_is_not_run() {
  workflow <<<'tasks: {t: {exec: {shell: "touch out/hit\nif ((("}}}'
  exits 126 run 2>../err
  has ../err syntax/001
  [ ! -e out/hit ]
}

test_secrets_are_masked() {
  echo file-secret >../key
  workflow <<'YAML'
secrets:
  a: {source: env, key: TOKEN, egress: [{to: exec}, {to: outputs}]}
  b: {source: file, path: ../key, egress: [{to: exec}, {to: outputs}]}
tasks:
  t:
    exec:
      shell: 'echo "$A $B" | tee out/seen; echo "<$A>" >&2'
      env: {A: "${{ secrets.a }}", B: "${{ secrets.b }}"}
outputs: {o: "${{ tasks.t.output }}"}
YAML
  same "$(TOKEN=env-secret run 2>../err)" '{"o":"*** ***"}'
  same "$(cat out/seen)" 'env-secret file-secret'
  has ../err '<***>'
  exits 125 run
}

test_secrets_are_masked_in_keys_numbers_and_single_lines() {
  printf 'first line\n  second line\n' >../key
  workflow <<'YAML'
secrets:
  pin: {source: env, key: PIN, egress: [{to: exec}, {to: outputs}]}
  lines: {source: file, path: ../key, egress: [{to: exec}, {to: outputs}]}
tasks:
  json:
    exec:
      shell: 'printf ''{"k%s": [%s, 1, "%s", null]}'' "$P" "$P" "$P"'
      env: {P: "${{ secrets.pin }}"}
      decode: json
  last: {exec: {command: [tail, -n1], stdin: "${{ secrets.lines }}"}}
outputs: {json: "${{ tasks.json.output }}", last: "${{ tasks.last.output }}"}
YAML
  same "$(PIN=90210 run)" '{"json":{"k***":["***",1,"***",null]},"last":"  ***"}'
  PIN=$'\xff' exits 125 run 2>../err
  has ../err 'not valid UTF-8'
  rm ../key
  PIN=90210 exits 125 run 2>../err
  has ../err 'cannot read the secret `lines`'
}

test_constants_mappings_and_extracts_of_each_item() {
  workflow <<'YAML'
const: {rows: ['{"n": 1}', '{"n": 2}'], names: {a: first}}
tasks:
  t:
    for_each: {items: "${{ const.rows }}"}
    with: {row: "${{ item }}", again: "${{ with.row }}"}
    exec: {command: [cat], stdin: "${{ with.again }}", decode: json}
    extract: {n: .n}
outputs:
  o: {name: "${{ const.names['a'] }}", all: "${{ tasks.t.n }}"}
YAML
  command -v jq >/dev/null || skip 'jq is not installed'
  same "$(run)" '{"o":{"all":[1,2],"name":"first"}}'
  same "$(run --result 't=[{"n": 5}, null]')" '{"o":{"all":[5,null],"name":"first"}}'
}

# fails CODE TEXT: as the task `t` on standard input does.
fails() {
  { printf 'inputs: {absent: {type: string}}\nconst: {word: a}\ntasks:\n' && cat; } | workflow
  exits 1 run 2>../err
  has ../err "$1"
  has ../err "$2"
}

test_a_value_of_the_wrong_kind_fails_its_task() {
  fails NIKA-VAR-006 'not true or false' <<<'  t: {when: "${{ const.word }}", exec: {command: [id]}}'
  fails NIKA-VAR-006 'needs a list' <<<'  t: {for_each: {items: "${{ const.word }}"}, exec: {command: [id]}}'
  fails NIKA-VAR-006 'needs two strings' <<<'  t: {when: "${{ const.word.contains(1) }}", exec: {command: [id]}}'
  fails NIKA-VAR-006 'needs a list, or' <<<'  t: {when: "${{ 1 in const.word }}", exec: {command: [id]}}'
  fails NIKA-VAR-001 'was not given' <<<'  t: {exec: {command: [cat], stdin: "a${{ inputs.absent }}"}}'
  fails NIKA-EXEC 'names no folder' <<<'  t: {exec: {command: [id], cwd: out/gone}}'
  fails NIKA- 'line 2' <<<'  t: {exec: {command: [printf, ''"1\n{"''], decode: jsonl}}'
}

test_an_output_must_fit_its_type() {
  workflow <<'YAML'
tasks: {t: {exec: {command: [echo, a]}}}
outputs: {o: {value: "${{ tasks.t.output }}", type: integer}}
YAML
  exits 1 run 2>../err
  has ../err NIKA-VAR-009
}

test_vet_judges_a_workflow_and_runs_nothing() {
  workflow <<<'tasks: {t: {exec: {command: [touch, out/started]}}}'
  execvet vet w.nika.yaml
  [ ! -e out/started ]
  workflow <<<'tasks: {t: {exec: {command: [sudo, --version]}}}'
  exits 1 execvet vet --format json w.nika.yaml >../out
  has ../out '"deny"'
  has ../out blocklist/001
}

test_another_engine_gives_results_and_picks_a_task() {
  workflow <<'YAML'
tasks:
  ask: {infer: {prompt: a name}}
  use: {with: {n: "${{ tasks.ask.output.name }}"}, exec: {command: [basename, "${{ with.n }}"]}}
  other: {invoke: {tool: "nika:log", args: {message: hi}}}
outputs: {used: "${{ tasks.use.output }}", logged: "${{ tasks.other.output }}"}
YAML
  same "$(run --task use --result 'ask={"name": "a/b"}')" '{"used":"b"}'
  exits 126 run --task use --result 'ask={"name": "--help"}'
  exits 126 run --task use
  exits 125 run --task use --result 'ask={'
  exits 125 run --task none
}

test_what_cannot_be_run_is_refused_before_anything_starts() {
  refused 126 '`infer`' <<<'  t: {infer: {prompt: hi}}'
  refused 126 '`cache`' <<<'  t: {cache: true, exec: {command: [id]}}'
  refused 126 'capture: all' <<<'  t: {exec: {command: [id], capture: all}}'
  refused 126 '`timeout`' <<<'  t: {timeout: 30, exec: {command: [id]}}'
  refused 126 'cycle' <<<'  t: {after: {t: success}, exec: {command: [id]}}'
  refused 126 '`gone`' <<<'  t: {after: {gone: success}, exec: {command: [id]}}'
  refused 126 'inputs.gone' <<<'  t: {exec: {command: [echo, "${{ inputs.gone }}"]}}'
  refused 126 'blocklist/001' <<<'  t: {exec: {command: [sudo, --version]}}'
  refused 126 'clock: virtual' <<<'run: {clock: virtual}'
  refused 126 'must be a mapping' <<<'  t: {retry: 3, exec: {command: [id]}}'
  refused 126 'true or false' <<<'  t: {retry: {jitter: 1}, exec: {command: [id]}}'
  refused 126 'at least 1' <<<'  t: {retry: {max_attempts: 0}, exec: {command: [id]}}'
  refused 126 'must be a string' <<<'  t: {exec: {command: [id], env: {A: [b]}}}'
  refused 126 "Nika's types" <<<'  t: {returns: text, exec: {command: [id]}}'
  refused 126 'not both' <<<'  t: {exec: {command: [id], shell: id}}'
  refused 126 'not both' <<<'  t: {on_error: {skip: true, recover: a}, exec: {command: [id]}}'
  refused 126 'no `decode`' <<<'  t: {exec: {command: [id], capture: structured, decode: json}}'
  refused 126 '`when`' <<<'  t: {when: "a ${{ true }}", exec: {command: [id]}}'
  refused 126 '`status`' <<<'  t: {extract: {status: .a}, exec: {command: [id]}}'
  refused 126 'needs `items`' <<<'  t: {for_each: {fail_fast: true}, exec: {command: [id]}}'
  refused 126 'source: vault' <<<$'  t: {exec: {command: [cat], stdin: "${{ secrets.s }}"}}\nsecrets: {s: {key: k, egress: [{to: exec}]}}'
  refused 125 '`v`' --input v=1 </dev/null
  refused 125 '--allow-program' --allow-program id </dev/null
  printf 'nika: v1\ntasks: {t: {exec: {command: [touch, out/started]}}}\n' >w.nika.yaml
  SAFE_EXEC_MODE=warn exits 126 run 2>../err
  has ../err 'this verdict stands'
  [ ! -e out/started ]
}

run_tests
