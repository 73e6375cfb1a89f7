// An outsider's text on its way into an agent's prompt.
#include "tests/support/workflows.h"

#define RUN(script) "  - env: {ISSUE_BODY: \"" BODY "\"}\n    run: |\n      " script
#define ERROR "prompt-injection/001 error "
#define WARNING "prompt-injection/001 warning "
#define SKIP "claude --dangerously-skip-permissions -p"
#define ASK " \"Sort $ISSUE_BODY\""

TEST(the_agent_is_sent_to_a_pull_requests_files) {
  static const Case cases[] = {
      {SKIP " 'Read theirs/a.py'", ERROR "theirs/a.py"},
      {SKIP " go --add-dir theirs", ERROR "theirs"},
      {SKIP " 'Read ours/a.py'", ""},
      {"claude -p go --add-dir theirs", ""},
  };
  assert_cases(
      WORKFLOW_PATH,
      STEPS_ON("issue_comment") "  - run: git worktree add theirs pull/1/head\n  - run: ", cases);
}

TEST(a_command_of_geminis_is_read) {
  const Example files[] = {{WORKFLOW_PATH, STEPS_ON("issues") RUN("gemini -y /a:b")},
                           {".gemini/commands/a/b.toml", "prompt = 'Sort !{echo $ISSUE_BODY}'\n"}};
  assert_files(files, COUNT_OF(files), ERROR "/a:b");
}

TEST(the_text_is_followed_into_the_prompt) {
  static const Case cases[] = {
      {RUN(SKIP ASK), ERROR "$ISSUE"},
      {RUN("echo \"a $ISSUE_BODY\" | " SKIP), ERROR "$ISSUE"},
      {RUN("echo \"$ISSUE_BODY\" > a.md\n  - run: " SKIP " < a.md"), ERROR "a.md"},
      {RUN("echo \"$ISSUE_BODY\" > a.md; " SKIP " 'Read a.md.'"), ERROR "a.md."},
      {RUN("echo \"$ISSUE_BODY\" > a.md; aider --yes-always -f a.md"), ERROR "a.md"},
      {RUN("echo \"$ISSUE_BODY\" > a.md; droid exec --auto medium -f a.md"), ERROR "a.md"},
      {RUN("echo \"$ISSUE_BODY\" > a.md; droid exec --auto low -f a.md"), ""},
      {RUN(SKIP " 'The text is in $ISSUE_BODY'"), ERROR "ISSUE_BODY'"},
      {RUN(SKIP " \"Sort $(gh issue view 1)\""), ERROR "$(gh"},
      {RUN("echo \"$ISSUE_BODY\" >> CLAUDE.md; " SKIP " go"), ERROR "claude"},
      {RUN("echo \"$ISSUE_BODY\" >> CLAUDE.md; " SKIP " go --bare"), ""},
      {RUN("echo \"$ISSUE_BODY\" >> CLAUDE.md; " SKIP " go --safe-mode"), ""},
      {RUN("echo \"$ISSUE_BODY\" >> CRUSH.md; crush run go"), ERROR "crush"},
      {RUN("echo \"$ISSUE_BODY\" >> QWEN.md; crush run go"), ""},
      {RUN("echo \"$ISSUE_BODY\" >> GEMINI.md\n  - run: gemini -y go"), ERROR "gemini"},
      {RUN("echo \"$ISSUE_BODY\" >> GEMINI.md; " SKIP " go"), ""},
      {RUN("unbuffer " SKIP ASK), ERROR "$ISSUE"},
      {RUN("script -qc '" SKIP ASK "' /dev/null"), ERROR "$ISSUE"},
      {RUN("COPILOT_ALLOW_ALL=true copilot -p" ASK), ERROR "$ISSUE"},
      {"  - uses: openai/codex-action@v1\n    with:\n      prompt: " BODY
       "\n      codex-args: '[\"-s\",\"danger-full-access\"]'",
       WARNING "${{"},
      {RUN(SKIP " 'Update README.md'"), ""},
      {RUN("echo \"$ISSUE_BODY\" > body; " SKIP " 'Read the file body.'"), ERROR "body."},
      {RUN("echo \"$ISSUE_BODY\" > body; " SKIP " 'Read `body`'"), ERROR "body`"},
      {RUN("u=$(gh issue create --title \"$ISSUE_BODY\"); " SKIP " \"Fix $u\""),
       "prompt-injection/001 note $u"},
      {RUN(SKIP " 'Sort what gh issue list shows'"), "prompt-injection/001 note gh"},
      {RUN(SKIP " 'Read $GITHUB_EVENT_PATH'"), ERROR "GITHUB_EVENT_PATH"},
      {RUN(SKIP " \"Read $GITHUB_EVENT_PATH\""), ERROR "$GITHUB_EVENT_PATH"},
      {RUN("claude -p" ASK " --allowedTools 'Edit,Bash(npm test)'"),
       "prompt-injection/001 note $ISSUE"},
      {RUN(SKIP " 'Greet ${{ github.actor }}'"), ""},
      {RUN(SKIP " 'Sort ${{ github.event.issue.number }}'"), "prompt-injection/001 note ${{"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(only_wide_grants_count) {
  static const Case cases[] = {
      {RUN("claude -p" ASK), ""},
      {RUN("claude --allowedTools 'Read,Bash(gh issue view:*)' -p" ASK), ""},
      {RUN("claude --allowedTools Read 'Bash(curl *)' -p" ASK), ERROR "$ISSUE"},
      {RUN("claude --permission-mode bypassPermissions" ASK), ERROR "$ISSUE"},
      {RUN("claude --settings '{\"permissions\": {\"allow\": [\"Bash\"]}}' -p" ASK),
       ERROR "$ISSUE"},
      {RUN(SKIP ASK " --disallowedTools Bash,WebFetch"), ""},
      {RUN(SKIP ASK " --disallowedTools Bash"), "prompt-injection/001 note $ISSUE"},
      {RUN(SKIP ASK " --tools Read,WebFetch"), "prompt-injection/001 note $ISSUE"},
      {RUN("claude -p" ASK " --allowedTools Read,WebFetch"), "prompt-injection/001 note $ISSUE"},
      {RUN("claude -p" ASK " --allowedTools 'WebFetch(domain:*)'"),
       "prompt-injection/001 note $ISSUE"},
      {RUN("claude -p" ASK " --allowedTools 'WebFetch(domain:example.com)'"), ""},
      {RUN("claude -p" ASK " --allowedTools WebFetch --tools Read"), ""},
      {RUN("gemini --allowed-tools web_fetch -p" ASK), "prompt-injection/001 note $ISSUE"},
      {RUN(SKIP ASK " --tools Read"), ""},
      {RUN("gemini -y" ASK), ERROR "$ISSUE"},
      {RUN("gemini --allowed-tools 'run_shell_command(python3)'" ASK), ERROR "$ISSUE"},
      {RUN("gemini" ASK), ""},
      {RUN("codex exec --full-auto" ASK), ERROR "$ISSUE"},
      {RUN("codex exec -s danger-full-access --" ASK), ERROR "$ISSUE"},
      {RUN("codex exec --" ASK), "prompt-injection/001 note $ISSUE"},
      {RUN("codex exec -c sandbox_mode=danger-full-access -c model=a --" ASK), ERROR "$ISSUE"},
      {RUN("codex --config 'sandbox_mode = \"danger-full-access\"' exec --" ASK), ERROR "$ISSUE"},
      {RUN("codex exec -c sandbox_workspace_write.network_access=true --" ASK), ERROR "$ISSUE"},
      {RUN("codex exec -c sandbox_mode=danger-full-access -c sandbox_mode=read-only --" ASK), ""},
      {RUN("copilot --allow-all-tools -p" ASK), ERROR "$ISSUE"},
      {RUN("gh copilot --allow-all-tools -p" ASK), ERROR "$ISSUE"},
      {RUN("gh copilot -- --yolo -p" ASK), ERROR "$ISSUE"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

#define CLAUDE "  - uses: anthropics/claude-code-action@v1\n    with:\n"
#define OPEN "      allowed_non_write_users: '*'\n"
#define PROMPT "      prompt: |\n        Sort this:\n        " BODY "\n"
#define GEMINI "  - uses: google-github-actions/run-gemini-cli@v0\n    with:\n" PROMPT

TEST(actions_are_launches) {
  static const Case cases[] = {
      {CLAUDE OPEN PROMPT "      claude_args: --allowedTools Bash", ERROR "${{"},
      {CLAUDE PROMPT "      claude_args: --allowedTools Bash", WARNING "${{"},
      {CLAUDE OPEN
       "      claude_args: |\n        --model a\n        --allowedTools \"Bash(npm:*)\"",
       ERROR "anthropics/"},
      {CLAUDE OPEN PROMPT "      claude_args: |\n        # --allowedTools Bash\n        --model a",
       ""},
      {CLAUDE OPEN "      prompt: Tidy up\n      claude_args: --allowedTools Bash", ""},
      {CLAUDE OPEN PROMPT "      claude_args: ${{ vars.A && '--allowedTools Bash' || '' }}",
       ERROR "${{ github"},
      {CLAUDE OPEN PROMPT, ""},
      {GEMINI, ERROR "${{"},
      {"  - uses: google-gemini/gemini-cli-action@main\n    with:\n" PROMPT, ERROR "${{"},
      {"  - uses: google-gemini/gemini-cli-action@main\n    with:\n" PROMPT
       "      settings_json: '{\"coreTools\": []}'",
       ""},
      {GEMINI "      settings: '{\"tools\": {\"core\": [\"run_shell_command(echo)\"]}}'", ""},
      {GEMINI "      settings: '{\"coreTools\": [\"run_shell_command\"]}'", ERROR "${{"},
      {"  - uses: openai/codex-action@v1\n    with:\n" PROMPT "      sandbox: danger-full-access",
       WARNING "${{"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

#define JOB(on, condition) "on: " on "\njobs:\n j:\n  if: " condition "\n  steps:\n" RUN(SKIP ASK)

TEST(a_run_that_needs_write_access_is_a_warning) {
  static const Case cases[] = {
      {JOB("workflow_dispatch", "true"), WARNING "$ISSUE"},
      {JOB("{issues: {types: [labeled]}}", "true"), WARNING "$ISSUE"},
      {JOB("issues", "contains(fromJSON(vars.ADMINS), github.actor)"), WARNING "$ISSUE"},
      {JOB("issues", "contains(vars.ADMINS, github.actor)"), ERROR "$ISSUE"},
      {JOB("{issues: {types: [labeled, opened]}}", "true"), ERROR "$ISSUE"},
      {JOB("issue_comment", "github.event.comment.author_association == 'OWNER'"),
       WARNING "$ISSUE"},
      {JOB("issue_comment", "github.event.issue.author_association == 'MEMBER'"), ERROR "$ISSUE"},
      {JOB("issue_comment", "github.event.issue.user.login == 'alice'"), ERROR "$ISSUE"},
      {JOB("pull_request_review",
           "github.event.pull_request.user.login == github.repository_owner"),
       ERROR "$ISSUE"},
      {JOB("issues", "github.event.issue.author_association == 'MEMBER'"), WARNING "$ISSUE"},
      {JOB("[issues, issue_comment]",
           "github.event_name == 'issues' && github.event.issue.user.login == 'alice' || "
           "github.event.comment.user.login == 'alice'"),
       WARNING "$ISSUE"},
      {JOB("issue_comment", "github.event.comment.author_association != 'OWNER'"), ERROR "$ISSUE"},
      {JOB("issue_comment", "contains(fromJSON('[\"OWNER\", \"CONTRIBUTOR\"]'), "
                            "github.event.comment.author_association)"),
       ERROR "$ISSUE"},
  };
  assert_cases(WORKFLOW_PATH, "", cases);
}

TEST(every_headless_form_is_a_launch) {
  static const Case cases[] = {
      {"gemini 'review'", "S9 error gemini"},
      {"cat a | gemini", "S9 error gemini"},
      {"gemini mcp list", ""},
      {"codex review", "S9 error codex"},
      {"claude --bg review", "S9 error claude"},
      {"cd \"$(mktemp -d)\"; gemini -p a", ""},
      {"cd \"$(mktemp -d)\"; GEMINI_CLI_TRUST_WORKSPACE=true gemini -p a", "S9 error gemini"},
  };
  assert_cases("tool/scripts/a.sh", "", cases);
}

TEST(other_agents_are_launches) {
  static const Case cases[] = {
      {RUN("cline --yolo" ASK), ERROR "$ISSUE"},
      {RUN("cline" ASK), ERROR "$ISSUE"},
      {RUN("cline --auto-approve false" ASK), ""},
      {RUN("cline auth" ASK), ""},
      {RUN("goose run -t" ASK), ERROR "$ISSUE"},
      {RUN("GOOSE_MODE=chat goose run -t" ASK), ""},
      {RUN("goose create" ASK), ""},
      {RUN("amp --dangerously-allow-all -x" ASK), ERROR "$ISSUE"},
      {RUN("amp -x" ASK), ""},
      {RUN("kiro-cli chat --no-interactive --trust-all-tools" ASK), ERROR "$ISSUE"},
      {RUN("q chat --no-interactive --trust-tools=fs_read,execute_bash" ASK), ERROR "$ISSUE"},
      {RUN("q chat --no-interactive --trust-tools=fs_read" ASK), ""},
      {RUN("agent -p --force" ASK), ERROR "$ISSUE"},
      {RUN("agent -p" ASK), ""},
      {RUN("cn -p --auto" ASK), ERROR "$ISSUE"},
      {RUN("cn -p --allow Bash" ASK), ERROR "$ISSUE"},
      {RUN("cn -p --allow Write" ASK), ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

#define ALLOW "{\"permissions\": {\"allow\": [\"Bash\"]}}"

TEST(files_of_settings_and_templates_count) {
  static const Case cases[] = {
      {STEPS_ON("issues") RUN("claude -p" ASK), "prompt-injection/001 note $ISSUE"},
      {STEPS_ON("issues") RUN("echo '" ALLOW "' > ~/.claude/settings.json; claude -p" ASK),
       ERROR "$ISSUE"},
      {STEPS_ON("issues") RUN("echo '" ALLOW "' > $HOME/.claude/settings.json\n")
           RUN("claude -p" ASK),
       ERROR "$ISSUE"},
      {STEPS_ON("issues") RUN("echo '" ALLOW "' > ~/.claude/settings.json\n")
           RUN("claude --setting-sources local -p" ASK),
       ""},
      {STEPS_ON("issues") RUN("envsubst < t.md | " SKIP), ERROR "envsubst"},
      {STEPS_ON("issues") RUN("cat \"$GITHUB_WORKSPACE/t.md\" | envsubst '$ISSUE_BODY' | " SKIP),
       ERROR "envsubst"},
      {STEPS_ON("issues") RUN("envsubst '$A' < t.md | ISSUE_BODY= " SKIP), ""},
      {STEPS_ON("issues") RUN("envsubst < plain.md | " SKIP), ""},
      {STEPS_ON("issues") RUN("echo \"$ISSUE_BODY\" > a.md; " SKIP " < read.md"), ERROR "read.md"},
      {STEPS_ON("issues") RUN("echo \"$ISSUE_BODY\" > b.md; " SKIP " < read.md"), ""},
      {STEPS_ON("issues") RUN(
           "echo \"$ISSUE_BODY\" > a.md\n") "  - uses: anthropics/claude-code-base-action@beta\n"
                                            "    with: {prompt_file: read.md, allowed_tools: Bash}",
       ERROR "read.md"},
      {STEPS_ON("issues") RUN(SKIP " '/sort now'"), ERROR "/sort"},
      {STEPS_ON("issues") RUN(SKIP " /other"), ""},
      {STEPS_ON("issues") RUN("echo \"$ISSUE_BODY\" > a.md; " SKIP " 'Follow read.md'"),
       ERROR "read.md"},
      {STEPS_ON("issues")
           RUN("echo \"$ISSUE_BODY\" > $RUNNER_TEMP/a; " SKIP " 'Read $RUNNER_TEMP/a'"),
       ERROR "RUNNER_TEMP/a'"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const Example files[] = {{WORKFLOW_PATH, cases[i].text},
                             {".claude/settings.json", ALLOW},
                             {"t.md", "For $5, sort ${ISSUE_BODY}\n"},
                             {"plain.md", "BODY is not $HERE\n"},
                             {"read.md", "Read a.md.\n"},
                             {".claude/commands/sort.md", "Sort $ISSUE_BODY\n"}};
    assert_files(files, COUNT_OF(files), cases[i].expected);
  }
}

TEST(a_stored_answer_is_a_models) {
  static const Case cases[] = {
      {"  - run: codex exec -o a.md hi; eval \"$(cat a.md)\"", "shell-injection/001 error \"$("},
      {"  - run: codex exec -o a.md hi; eval \"$(cat b.md)\"", ""},
      {"  - {uses: openai/codex-action@v1, with: {prompt: hi, output-file: a.md}}\n  - run: eval "
       "\"$(cat a.md)\"",
       "shell-injection/001 error \"$("},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("push"), cases);
}

TEST(a_call_of_the_sdk_is_a_launch) {
  static const Case cases[] = {
      {"  - env: {B: \"${{ github.event.issue.body }}\"}\n    shell: node {0}\n    run: |\n      "
       "const {query} = require('@anthropic-ai/claude-agent-sdk');\n      query({prompt: "
       "process.env.B, options: {permissionMode: 'bypassPermissions'}})",
       ERROR "query("},
      {"  - env: {B: \"${{ github.event.issue.body }}\"}\n    shell: node {0}\n    run: |\n      "
       "const {query} = require('@anthropic-ai/claude-agent-sdk');\n      query({prompt: "
       "process.env.B, options: {allowedTools: ['Read', 'Bash']}})",
       ERROR "query("},
      {"  - env: {B: \"${{ github.event.issue.body }}\"}\n    shell: node {0}\n    run: |\n      "
       "const {query} = require('@anthropic-ai/claude-agent-sdk');\n      query({prompt: "
       "process.env.B, options: {allowedTools: ['Read']}})",
       ""},
      {"  - env: {B: \"${{ github.event.issue.body }}\"}\n    shell: python\n    run: |\n      "
       "import os\n      from claude_agent_sdk import query, ClaudeAgentOptions as O\n      "
       "query(prompt=os.environ['B'], options=O(permission_mode='bypassPermissions'))",
       ERROR "query("},
      {"  - env: {B: \"${{ github.event.issue.body }}\"}\n    shell: python\n    run: |\n      "
       "import os\n      from claude_agent_sdk import query, ClaudeAgentOptions as O\n      "
       "query(prompt=os.environ['B'], options=O(permission_mode='bypassPermissions', "
       "tools=['Read']))",
       ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(the_number_of_the_issue_may_be_one_of_several) {
  static const Case cases[] = {
      {"  - run: claude --dangerously-skip-permissions -p \"Sort ${{ github.event.issue.number || "
       "github.run_id }}\"",
       "prompt-injection/001 note ${{"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(further_settings_and_conditions_count) {
  static const Case cases[] = {
      {RUN("claude --allowedTools 'Bash(npm install *)' -p" ASK),
       "prompt-injection/001 note $ISSUE"},
      {RUN("echo '{\"tools\": {\"allowed\": [\"run_shell_command\"]}}' > ~/.gemini/settings.json; "
           "gemini -p" ASK),
       ERROR "$ISSUE"},
      {RUN(SKIP ASK) "\n    if: contains('OWNER, MEMBER', github.event.issue.author_association)",
       WARNING "$ISSUE"},
      {RUN(SKIP ASK) "\n    if: contains('OWNER,NONE', github.event.issue.author_association)",
       ERROR "$ISSUE"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(the_prompt_names_the_folder_of_the_text) {
#define WRITE "echo \"$ISSUE_BODY\" > /tmp/a/b.md"
  static const Case cases[] = {
      {RUN(WRITE "; " SKIP " 'Read /tmp/a.'"), ERROR "/tmp/a."},
      {RUN(WRITE "\n  - run: " SKIP " go --add-dir /tmp/a/"), ERROR "/tmp/a/"},
      {RUN(WRITE "; cat /tmp/a/* | " SKIP), ERROR "/tmp/a/*"},
      {RUN(WRITE "; " SKIP " 'Read /tmp/ab and / or ./'"), ""},
      {RUN("date > a/b.md; " SKIP " 'Read a/'"), ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issues"), cases);
}

TEST(the_message_names_what_gh_prints) {
  static const Case cases[] = {
      {STEPS_ON("issues") RUN("gh issue view 1 | " SKIP), "the issue's text, "},
      {STEPS_ON("issues") RUN("gh run view 1 --log-failed | " SKIP), "the run's log, "},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Findings findings = check_files(&(Example){WORKFLOW_PATH, cases[i].text}, 1);
    assert_true(findings.count &&
                str_starts_with(str_from(findings.items[0].message), cases[i].expected));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_agent_is_sent_to_a_pull_requests_files),
      cmocka_unit_test(a_command_of_geminis_is_read),
      cmocka_unit_test(the_text_is_followed_into_the_prompt),
      cmocka_unit_test(only_wide_grants_count),
      cmocka_unit_test(actions_are_launches),
      cmocka_unit_test(a_run_that_needs_write_access_is_a_warning),
      cmocka_unit_test(every_headless_form_is_a_launch),
      cmocka_unit_test(other_agents_are_launches),
      cmocka_unit_test(files_of_settings_and_templates_count),
      cmocka_unit_test(a_stored_answer_is_a_models),
      cmocka_unit_test(a_call_of_the_sdk_is_a_launch),
      cmocka_unit_test(the_number_of_the_issue_may_be_one_of_several),
      cmocka_unit_test(further_settings_and_conditions_count),
      cmocka_unit_test(the_prompt_names_the_folder_of_the_text),
      cmocka_unit_test(the_message_names_what_gh_prints),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
