#!/usr/bin/env bash
# An input is a note where all the callers are seen, and pass trusted values.
# shellcheck disable=SC2016 source=tests/e2e/workflows.sh
source "$(dirname "$0")/workflows.sh"

ACTION=.github/actions/a/action.yml
REUSED=.github/workflows/reused.yml

action() {
  put "$1" <<'YAML'
inputs: {v: {}}
runs:
  using: composite
  steps:
    - {shell: bash, run: 'echo ${{ inputs.v }}'}
YAML
}

# calls USES VALUE
calls() { workflow "$WORKFLOW" "- uses: $1" "  with: {v: \"$2\"}"; }

# reused TRIGGERS: it passes its input to the action.
reused() {
  put "$REUSED" <<YAML
on: {$1 workflow_call: {inputs: {v: {type: string}}}}
jobs:
  j:
    steps:
      - {uses: ./.github/actions/a, with: {v: '\${{ inputs.v }}'}}
YAML
}

calls_reused() {
  printf 'on: issues\njobs: {j: {uses: ./%s, with: {v: "%s"}}}\n' "$REUSED" "$1" >"$WORKFLOW"
}

severities() { query '.findings[].severity' --min-severity note "$@"; }

# gives WHOLE ALONE: the severities in a check of the repository, and of the action.
gives() {
  same "$(severities)" "$1"
  same "$(severities "$ACTION")" "$2"
}

test_trusted_callers() {
  action "$ACTION"
  gives warning warning
  calls ./.github/actions/a/ fixed
  gives note note
  execvet check
}

test_one_untrusted_caller_is_enough() {
  action "$ACTION"
  calls ./.github/actions/a fixed
  cp "$WORKFLOW" .github/workflows/other.yml
  calls ./.github/actions/a '${{ github.event.issue.title }}'
  gives error warning
  printf 'exclude: [ci.yml]\n' >.execvet.yaml
  gives warning warning
}

test_each_input_is_judged_by_itself() {
  put "$ACTION" <<'YAML'
inputs: {V: {}, w: {}}
runs:
  using: composite
  steps:
    - {shell: bash, run: 'echo ${{ inputs.v }}'}
    - {shell: bash, run: 'echo ${{ inputs.w }}'}
YAML
  calls ./.github/actions/a '${{ github.event.issue.title }}'
  gives "error note" "warning note"
}

test_through_a_reusable_workflow() {
  action "$ACTION"
  reused ''
  gives warning warning
  calls_reused fixed
  gives note note
  calls_reused '${{ github.event.issue.title }}'
  gives error warning
  calls_reused fixed
  reused 'workflow_dispatch: {inputs: {v: {}}},'
  gives warning warning
}

# gives_output VALUE
gives_output() {
  put "$REUSED" <<YAML
on: {workflow_call: {outputs: {v: {value: '\${{ jobs.j.outputs.v }}'}}}}
jobs: {j: {outputs: {v: '$1'}, steps: []}}
YAML
}

test_a_value_that_comes_through_the_jobs_that_a_caller_needs() {
  action "$ACTION"
  put "$WORKFLOW" <<'YAML'
on: issues
jobs:
  first: {uses: ./.github/workflows/reused.yml}
  second: {needs: first, outputs: {v: '${{ needs.first.outputs.v }}'}, steps: []}
  other: {steps: [run: date]}
  third:
    needs: second
    steps: [parallel: [{uses: ./.github/actions/a, with: {v: '${{ needs.second.outputs.v }}'}}]]
YAML
  gives_output fixed
  gives note note
  gives_output '${{ github.event.issue.title }}'
  gives error warning
}

test_an_input_of_a_manual_run_that_is_passed_as_data() {
  action "$ACTION"
  printf '    - {shell: bash, env: {V: "${{ inputs.v }}"}, run: git log "$V"}\n' >>"$ACTION"
  reused 'workflow_dispatch: {inputs: {v: {}}},'
  gives "warning note" "warning note"
  reused ''
  gives "warning warning" "warning warning"
}

test_a_called_action_is_fixed() {
  action "$ACTION"
  calls ./.github/actions/a '${{ github.event.issue.title }}'
  execvet check --fix >out
  has out "1 fixed"
}

test_a_caller_that_is_not_followed() {
  action "$ACTION"
  calls ./.github/actions/a fixed
  cp "$WORKFLOW" .github/workflows/other.yml
  for uses in o/r/.github/actions/a@main ./base/.github/actions/a; do
    calls "$uses" fixed
    gives warning warning
  done
}

test_a_caller_that_checks_the_repository_out_to_a_folder() {
  action "$ACTION"
  local call=('- uses: ./base/.github/actions/a' '  with: {v: fixed}')
  workflow "$WORKFLOW" '- {uses: actions/checkout@v4, with: {path: base}}' "${call[@]}"
  gives note note
  workflow "$WORKFLOW" '- {uses: actions/checkout@v4, with: {path: base, repository: o/r}}' "${call[@]}"
  gives warning warning
}

test_a_pull_requests_action_is_not_counted_as_unread() {
  action "$ACTION"
  workflow "$WORKFLOW" '- run: gh pr checkout 1' '- uses: ./.github/actions/a'
  sed -i 's/^on:.*/on: issue_comment/' "$WORKFLOW"
  same "$(query '.findings[0].rule, (.not_checked | length)' "$WORKFLOW")" "S10 0"
}

test_a_workflow_that_is_called_and_also_started_by_hand() {
  mkdir -p .github/workflows
  printf '%s\n' 'on: push' 'jobs: {a: {uses: ./.github/workflows/r.yml, with: {a: fixed, b: fixed}}}' >"$WORKFLOW"
  printf '%s\n' 'on:' '  workflow_dispatch: {inputs: {a: {type: choice}, b: {type: string}}}' \
    '  workflow_call: {inputs: {a: {type: string}, b: {type: string}}}' \
    'jobs: {a: {steps: [{run: "echo ${{ inputs.a }} ${{ inputs.b }}"}]}}' >.github/workflows/r.yml
  same "$(severities)" "warning warning"
  sed -i '/dispatch/s/string/boolean/' .github/workflows/r.yml
  same "$(severities)" "note note"
}

test_an_action_that_may_be_published() {
  action action.yml
  action tools/action.yml
  workflow "$WORKFLOW" '- uses: ./' '- uses: ./tools'
  same "$(severities)" "warning warning"
}

run_tests
