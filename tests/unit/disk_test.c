// Whose code runs: files and folders carry trust, in workflows and in skills.
#include "tests/support/workflows.h"

#define HEAD "${{ github.event.pull_request.head.sha }}"
#define CHECKOUT(version, more)                                                                    \
  "  - uses: actions/checkout@" version "\n    with: {ref: \"" HEAD "\"" more "}\n"
#define FORKED STEPS_ON("pull_request_target") CHECKOUT("v4.1.1", "")
#define BESIDE STEPS_ON("pull_request_target") CHECKOUT("v4.1.1", ", path: theirs")
#define SCRIPT(code)                                                                               \
  "  - uses: actions/github-script@v7\n    with:\n      script: |\n        " code "\n"
#define IN(shell, code) "  - shell: " shell "\n    run: |\n      " code "\n"
#define RUN_ID "${{ github.event.workflow_run.id }}"

// Each line is a `run` step after `before`. With a `finding`, it gives that where it starts.
static void assert_steps(const char *before, const char *finding, const char *lines) {
  VEC(Case) cases = {0};
  Str rest = str_from(lines);
  for (Str line; str_next(&rest, '\n', &line);)
    VEC_PUSH(test_arena(), cases,
             (Case){arena_format(test_arena(), "  - run: |\n      %.*s", STR_ARG(line)),
                    finding ? arena_format(test_arena(), "%s %.*s", finding, STR_ARG(line)) : ""});
  assert_cases_between(WORKFLOW_PATH, before, "\n", cases.items, cases.count);
}

static Findings check_workflow(const char *text) {
  return check_files(&(Example){WORKFLOW_PATH, text}, 1);
}

TEST(a_pull_requests_files_are_run) {
  assert_steps(FORKED, "S10 error",
               "./a.sh\nbash ci/a.sh\n. env.sh\nnode a.js\nruby a.rb\nphp a.php\npython3 a.py\n"
               "\"$GITHUB_WORKSPACE/a\"\nawk -f a.awk x\njava -jar a.jar\nnpx some-tool\n"
               "pip install -r requirements.txt\nuv sync\npoetry install\nbundle install\nrake\n"
               "composer install\ncargo clippy\ndotnet build\nsbt test\neslint .\nprettier -c .\n"
               "mkdocs build\nsphinx-build docs out\npre-commit run\njust\ndocker build .\n"
               "docker compose up\nterraform plan\nyarn install --ignore-scripts\n"
               "npm ci --ignore-scripts=false\nnpm run a --ignore-scripts\n"
               "npm stop --ignore-scripts\nuv export\ncoverage report\nrollup -c\ngo tool a\n"
               "apt-get install -y a ./a.deb\nrg --pre ./a b\ntar -I ./a -cf b c\n"
               "openssl req -config a.cnf\ngit config core.hooksPath .githooks");
}

TEST(a_search_path_leads_to_them) {
  static const Case cases[] = {
      {"PYTHONPATH=lib:theirs/src python3 a.py", "S10 error python3"},
      {"export PYTHONPATH=\"$GITHUB_WORKSPACE/theirs\"; python3 a.py", "S10 error python3"},
      {"RUBYLIB=theirs/lib ruby a.rb", "S10 error ruby"},
      {"export PATH=\"$PWD/theirs/bin:$PATH\"", "S10 error PATH="},
      {"echo \"$GITHUB_WORKSPACE/theirs/bin\" >>\"$GITHUB_PATH\"", "S10 error echo"},
      {"export PATH=\"$PATH:theirs/bin\"", ""},
      {"export PATH=\"$HOME/bin:$PATH\"; echo /opt/bin >>\"$GITHUB_PATH\"", ""},
      {"PYTHONPATH=theirs python3 -I a.py; PYTHONPATH=ours python3 a.py", ""},
      {"PYTHONPATH=theirs grep a b", ""},
      {"NODE_OPTIONS='--no-warnings -r ./theirs/a' npm -v", "S10 error npm"},
      {"export JAVA_TOOL_OPTIONS=-javaagent:theirs/a.jar", "S10 error JAVA"},
      {"export NODE_OPTIONS='--title theirs/a --import=./ours/a.js'", ""},
      {"LD_PRELOAD=theirs/a.so ls", "S10 error ls"},
      {"LD_PRELOAD=theirs ls", ""},
      {"export BASH_ENV=a.sh; cp theirs/a.sh .; bash b.sh", "S10 error bash b"},
      {"export BASH_ENV=theirs/a.sh; bash b.sh", "S10 error BASH_ENV"},
      {"export BASH_ENV=theirs/a.sh; bash b.sh; cp theirs/b.sh .; BASH_ENV=b.sh bash c.sh",
       "S10 error BASH_ENV=theirs\nS10 error bash c"},
      {"export BASH_ENV=a.sh; cd theirs; bash /b.sh", "S10 error bash /b"},
      {"java -classpath lib:theirs/classes Main", "S10 error java"},
      {"CLASSPATH=theirs java -jar ours.jar", ""},
      {"perl -Ilib -Itheirs a.pl", "S10 error perl"},
      {"pip install --find-links theirs a", "S10 error pip"},
      {"GOFLAGS='-mod=mod -toolexec=theirs/a' go build", "S10 error go"},
      {"sudo mv theirs/tool /usr/local/bin/; other; tool", "S10 error tool"},
      {"cp theirs/git /usr/local/bin; git status", "S10 error git status"},
      {"tar -xf theirs/a.tgz -C ~/.local/bin; echo a; git status; tool", "S10 error tool"},
      {"cp theirs/hooks/* .git/hooks/; git commit -m a", "S10 error git commit"},
      {"cp theirs/.npmrc ~/; ls; npm publish", "S10 error npm"},
      {"cp -r theirs/repository ~/.m2/; mvn verify", "S10 error mvn"},
      {"cp theirs/.npmrc ~/notes/; npm publish; git -C theirs log", ""},
      {"COMPOSE_FILE=a.yml:theirs/b.yml docker compose up", "S10 error docker"},
      {"CC=theirs/cc make; CC=clang make", "S10 error make;"},
      {"xcodebuild -project theirs/a.xcodeproj", "S10 error xcodebuild"},
      {"echo BASH_ENV=theirs/a >>\"$GITHUB_ENV\"\n  - run: ls\n  - run: ls", "S10 error theirs/a"},
      {"true\n  - env: {LD_LIBRARY_PATH: 'a:theirs/b'}\n    run: ls", "S10 error 'a:theirs"},
      {"true\n  - env: {PYTHONPATH: theirs}\n    run: python3 a.py", "S10 error python3"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE "  - run: |\n      ", cases);
}

TEST(a_search_path_that_only_looks_relative_is_not_theirs) {
  static const Case cases[] = {
      {"PATH: 'C:\\a;d:/b'", ""},
      {"BASH_ENV: $HOME/.profile", ""},
      {"NODE_OPTIONS: --max-old-space-size=4096", ""},
      {"LD_PRELOAD: libasan.so.8", ""},
      {"GIT_SSH_COMMAND: ssh -i a/key\n  - {run: git push, env: {GIT_SSH_COMMAND: ssh -i a/key}}",
       ""},
      {"PATH: bin:/usr/bin", "S10 error bin:"},
      {"PATH: a:/usr/bin:bin", "S10 error a:"},
  };
  assert_cases(WORKFLOW_PATH, FORKED "  - run: ls\n    env:\n      ", cases);
}

TEST(an_unlisted_checkout_is_taken_at_its_name) {
  static const Case cases[] = {
      {"a/checkout@v7\n    with: {ref: '${{ github.event.pull_request.head.sha }}'}",
       "S10 error make"},
      {"a/checkout@v7\n    with: {ref: main}", ""},
      {"checkout/status@v7\n    with: {ref: '${{ github.event.pull_request.head.sha }}'}", ""},
  };
  assert_cases_between(WORKFLOW_PATH, "on: pull_request_target\njobs:\n a:\n  steps:\n  - uses: ",
                       "\n  - run: make\n", cases, COUNT_OF(cases));
}

TEST(their_names_are_an_outsiders_too) {
  static const Case cases[] = {
      {"echo \"n=$(find theirs -name '*.whl' -print -quit | head -1)\" >>\"$GITHUB_OUTPUT\"\n"
       "  - run: echo ${{ steps.a.outputs.n }}",
       SPLICE_ERROR},
      {"git log \"$(ls theirs)\"", "arg-injection/001 error \"$(ls"},
      {"while read -r -d '' f; do tar cf a \"$f\"; done < <(find theirs -print0)", ""},
      {"find theirs -print0 | xargs -0 tar cf a.tar", ""},
      {"eval \"$(find ours -name theirs)\"; eval \"$(ls theirs | wc -l)\"", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE "  - id: a\n    run: |\n      ", cases);
}

#define UPLOAD(with) "  - uses: actions/upload-artifact@v4\n    with: {" with "}\n"
#define DOWNLOAD(with)                                                                             \
  " k:\n  needs: j\n  steps:\n  - uses: actions/download-artifact@v4\n    with: {" with "}\n"

TEST(an_artifact_carries_them_to_another_job) {
  static const Case cases[] = {
      {UPLOAD("name: a, path: theirs/dist") DOWNLOAD("name: a") "  - run: ./tool",
       "S10 error ./tool"},
      {UPLOAD("name: a, path: \"x\\n.\"") DOWNLOAD("path: in") "  - run: make; in/a/tool",
       "S10 error in/a"},
      {UPLOAD("name: a, path: theirs") DOWNLOAD("name: a") "  - run: eval \"$(cat n)\"",
       "shell-injection/001 error \"$(cat"},
      {UPLOAD("name: a, path: theirs") DOWNLOAD("pattern: b*") "  - run: make", "S10 note make"},
      {UPLOAD("name: a, path: theirs") DOWNLOAD("name: b") "  - run: make", ""},
      {UPLOAD("name: a, path: ours") DOWNLOAD("name: a") "  - run: make", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(a_schedule_does_not_open_a_comments_checkout) {
  static const Case cases[] = {
      {"  if: github.event_name == 'schedule' || github.actor == 'a'", "S10 note make"},
      {"", "S10 error make"},
  };
  assert_cases_between(WORKFLOW_PATH, JOB_ON("[schedule, issue_comment]"),
                       "\n  steps:\n  - {id: a, uses: xt0rted/pull-request-comment-branch@v2}\n"
                       "  - uses: actions/checkout@v4.1.1\n"
                       "    with: {ref: \"${{ steps.a.outputs.head_ref }}\"}\n  - run: make\n",
                       cases, COUNT_OF(cases));
}

TEST(reading_them_is_quiet) {
  assert_steps(FORKED, NULL,
               "git diff --stat\ngrep a b\njq . a.json\ngh pr view 1\nruff check .\n"
               "pip install requests\nterraform fmt\n/usr/bin/true\nbash /opt/a.sh\n"
               "\"$RUNNER_TEMP/a\"\ncd /srv && make\ndocker build /srv\nnpm install -g a\n"
               "apt-get install a b/stable $MORE\ngo tool cover -func=a\ntar -I zstd -cf b c\nruff "
               "check --config ./a.toml");
  assert_int_equal(check_workflow(FORKED "  - run: git diff | grep a | sort; echo b\n").count, 0);
}

TEST(what_may_run_them_is_a_note) {
  assert_steps(FORKED, "S10 note",
               "some-tool --all\nnpm ci --ignore-scripts\n\"$TOOLS/a.sh\"\n"
               "composer install --no-scripts --no-plugins");
  Findings findings = check_workflow(FORKED "  - run: npm ci --ignore-scripts\n");
  assert_null(strstr(findings.items[0].message, "install scripts"));
}

TEST(only_the_pull_requests_folder_counts) {
  assert_steps(BESIDE, NULL, "make\npython3 a.py theirs/a\n./a.sh theirs\ncd theirs-not && make");
  assert_steps(
      BESIDE, "S10 error",
      "make -C theirs\nmake -f theirs/Makefile\nnpm --prefix theirs ci\ntheirs/a.sh\n"
      "cargo test --manifest-path theirs/Cargo.toml\npytest theirs/tests\n"
      "$(pwd)/theirs/a\nnpm install ./theirs/a.tgz\npip install ./theirs\ndocker build theirs");
}

TEST(copies_keep_their_author) {
  static const Case beside[] = {
      {"  - run: cp theirs/a.sh /tmp; bash /tmp/b.sh; bash /tmp/a.sh", "S10 error bash /tmp/a"},
      {"  - run: cp -r theirs/. .\n  - run: make", "S10 error make"},
      {"  - run: mv theirs/docs site; make; make -C site", "S10 error make -C"},
      {"  - run: tar xf theirs/a.tar -C /opt/a; /opt/a/run", "S10 error /opt/a/run"},
      {"  - run: cp theirs/package.json .; npm ci", "S10 error npm"},
      {"  - run: cp theirs/a.md .; npm ci", ""},
      {"  - run: git apply theirs/a.patch; make", "S10 error make"},
      {"  - run: 'b() { make; }; b; cd theirs; b'", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, beside);
  static const Case ordered[] = {
      {"  - run: cp a.sh /tmp/a.sh; gh pr checkout 1; bash /tmp/a.sh", ""},
      {"  - run: cp a.sh /tmp; gh pr checkout 1; cp /tmp/a.sh .; ./a.sh; ./b.sh", "S10 error ./b"},
      {"  - run: gh pr checkout 1; echo true > a.sh\n  - run: sh a.sh", ""},
      {"  - run: gh pr checkout 1; git checkout origin/main -- ci; ci/a; make", "S10 error make"},
      {"  - run: git checkout " HEAD " -- ci; make; ci/a", "S10 error ci/a"},
      {"  - run: git worktree add /tmp/p " HEAD "; make; make -C /tmp/p", "S10 error make -C"},
      {"  - run: git show " HEAD ":a.js > /tmp/a.js\n  - run: /tmp/a.js", "S10 error /tmp/a.js"},
      {"  - run: gh pr diff 1 | git apply; make", "S10 error make"},
      {"  - run: git clone https://example.com/tool; make -C tool", ""},
      {"  - run: 'b() { make; }; b; gh pr checkout 1; b'", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), ordered);
}

TEST(a_script_is_judged_again_after_a_checkout) {
  static const Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("issue_comment") "  - run: sh a.sh\n  - run: sh get.sh\n"
                                                "  - run: sh a.sh\n"},
      {"a.sh", "make -C theirs\n"},
      {"get.sh", "git fetch origin pull/1/head:pr; git worktree add theirs pr\n"},
  };
  assert_files(files, COUNT_OF(files), "S10 error make");
}

TEST(an_inline_script_imports_from_the_working_folder) {
  const Example files[] = {{WORKFLOW_PATH, FORKED IN("python", "import json, own")},
                           {"own.py", "\n"}};
  assert_files(files, COUNT_OF(files), "S10 error own");
}

TEST(their_files_hold_an_outsiders_text) {
  static const Case cases[] = {
      {"  - run: echo \"V=$(cat VERSION)\" >> $GITHUB_ENV", "env-injection/001 error $(cat"},
      {"  - run: eval \"$(jq -r .a package.json)\"", "shell-injection/001 error \"$(jq"},
      {"  - {id: a, uses: juliangruber/read-file-action@v1, with: {path: n}}\n"
       "  - run: echo ${{ steps.a.outputs.content }}",
       SPLICE_ERROR},
      {"  - run: date > n\n  - run: eval \"$(cat n)\"", ""},
      {"  - run: eval \"$(cat /etc/a)\"", ""},
  };
  assert_cases(WORKFLOW_PATH, FORKED, cases);
}

TEST(actions_run_them_too) {
  static const Case cases[] = {
      {"  - uses: ./.github/actions/a", "S10 error ./.github"},
      {SCRIPT("require('./ci/a.js')"), "S10 error require"},
      {SCRIPT("await import(`${process.env.GITHUB_WORKSPACE}/a.js`)"), "S10 error import"},
      {SCRIPT("require('fs')"), ""},
      {"  - {shell: pwsh, run: Invoke-Pester -Path tests}", "S10 error Invoke"},
      {"  - {shell: pwsh, run: Invoke-Other}", "S10 note Invoke"},
      {"  - run: pixi run test", "S10 error pixi"},
      {"  - {shell: pwsh, run: ./a.ps1}", "S10 error ./a"},
      {"  - run: node --run build", "S10 error node"},
      {"  - {id: a, uses: o/read@v1, with: {file: a.yml}}\n  - run: echo ${{ steps.a.outputs.b }}",
       SPLICE_ERROR},
      {"  - {id: a, uses: o/read@v1, with: {file: /tmp/a.yml}}\n  - run: echo ${{ "
       "steps.a.outputs.b }}",
       ""},
      {"  - uses: pre-commit/action@v3", "S10 error pre-commit"},
      {"  - {uses: ruby/setup-ruby@v1, with: {bundler-cache: true}}", "S10 error ruby/"},
      {"  - {uses: ruby/setup-ruby@v1, with: {bundler-cache: false}}", ""},
      {"  - {uses: docker/build-push-action@v6, with: {context: .}}", "S10 error docker/"},
      {"  - uses: docker/build-push-action@v6", ""},
      {"  - uses: oxsecurity/megalinter/flavors/python@v8", "S10 error oxsecurity"},
      {"  - {uses: gradle/actions/setup-gradle@v3, with: {arguments: test}}", "S10 error gradle/"},
      {"  - uses: gradle/actions/setup-gradle@v3", ""},
      {"  - {uses: coactions/setup-xvfb@v1, with: {run: npm test}}", "S10 error npm"},
      {"  - {uses: \"docker://node:20\", with: {args: npm ci}}", "S10 error \"docker"},
      {"  - {uses: \"docker://alpine\", with: {args: cat a}}", ""},
      {"  - uses: some/action@v1", "S10 note some/"},
      {"  - uses: actions/setup-node@v4", "S10 note actions/"},
      {"  - run: yarn --version; npm --version", "S10 error yarn"},
      {"  - uses: actions/cache/restore@v4", ""},
      {"  - uses: aws-actions/configure-aws-credentials@v4", ""},
      {"  - {shell: cmd, run: build.bat}", "S10 note build"},
      {"  - {shell: cmd, run: build.bat, working-directory: /srv}", ""},
      {"  - {uses: anthropics/claude-code-base-action@v1, with: {prompt: a}}", "S9 error anth"},
      {"  - {uses: openai/codex-action@v1, with: {working-directory: /srv}}", ""},
  };
  assert_cases(WORKFLOW_PATH, FORKED, cases);
}

TEST(artifacts_are_an_outsiders_however_they_come) {
  static const Case cases[] = {
      {"  - run: gh run download " RUN_ID "; make", "S10 error make"},
      {"  - run: gh run download " RUN_ID " -D /tmp/a; make; sh /tmp/a/b", "S10 error sh"},
      {SCRIPT("const a = await github.rest.actions.downloadArtifact({artifact_id: 1});"
              "require('fs').writeFileSync(`${process.env.GITHUB_WORKSPACE}/a.zip`, "
              "Buffer.from(a.data))") "  - run: make a; unzip a.zip; echo \"N=$(cat n)\" >> "
                                      "$GITHUB_ENV",
       "env-injection/001 error $(cat"},
      {"  - run: gh run download ${{ github.run_id }}; make", ""},
      {"  - run: u=$(gh api ${{ github.event.workflow_run.artifacts_url }} -q "
       ".artifacts[0].archive_download_url)\n      && curl -L \"$u\" -o a.zip; make a; unzip "
       "a.zip; make b",
       "S10 error make b"},
      {"  - run: gh run download 1 -D /tmp/a; python3 -m zipfile -e /tmp/a/a.zip b; make a; make "
       "-C b",
       "S10 error make -C"},
      {"  - run: gh run download 1 -D /tmp/a; jar xf /tmp/a/a.zip; make", "S10 error make"},
      {"  - run: gh api repos/o/r/actions/artifacts/1/zip > /tmp/a.zip; make a\n"
       "  - run: unzip /tmp/a.zip; make b",
       "S10 error make b"},
      {"  - run: n=$(gh api repos/o/r/actions/artifacts -q '.artifacts[0].name');"
       " gh api \"$URL\" > a.zip; unzip -d \"$n\" a.zip; . a/env",
       "S10 error . a"},
      {"  - run: gh api \"$URL\" > a.zip; unzip -d a a.zip; . a/env", "S10 error . a"},
      {"  - run: curl -Lo a.zip https://api.github.com/repos/o/r/actions/artifacts/1/zip\n"
       "  - run: unzip a.zip -d out; make; out/a",
       "S10 error out/a"},
      {"  - {uses: dawidd6/action-download-artifact@v9, with: {branch: main}}\n  - run: make", ""},
      {"  - uses: dawidd6/action-download-artifact@v9\n"
       "  - uses: actions/checkout@v4\n  - run: make",
       ""},
      {"  - {id: a, uses: redhat-plumbers-in-action/download-artifact@v1, with: {name: n}}\n"
       "  - run: echo ${{ steps.a.outputs.n }}",
       SPLICE_ERROR},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("workflow_run"), cases);
}

TEST(the_authors_downloads_are_not_theirs) {
  static const Case cases[] = {
      {"curl -L https://example.com/a.tgz | tar xz; ./tool", "S10 note ./tool"},
      {"curl -L https://example.com/a.tgz | tar xz; npm ci", "S10 error npm"},
      {"curl -L https://example.com/a.tgz | tar xz; mv tool /tmp/tool; /tmp/tool",
       "S10 note /tmp/tool"},
      {"git checkout main -- ci; curl -L https://example.com/a.tgz | tar xz; make -C ci", ""},
      {"curl -LO https://example.com/a.sh; bash a.sh; bash b.sh", "S10 error bash b"},
      {"curl -LO https://example.com/a.zip; unzip a.zip -d /tmp/a; sh /tmp/a/b; unzip b.zip -d "
       "/tmp/b; sh /tmp/b/b",
       "S10 error sh /tmp/b"},
      {"wget https://example.com/a.tgz; tar xf a.tgz; make -C a; make b", "S10 error make b"},
      {"gh release download -R a/b -p a.sh; sh a.sh; sh b.sh", "S10 error sh b"},
      {"gh release download -R a/b -p '*.tgz'; tar xf a.tgz -C /opt/a; /opt/a/b",
       "S10 note /opt/a/b"},
  };
  assert_cases(WORKFLOW_PATH, FORKED "  - run: |\n      ", cases);
}

TEST(options_and_operands_name_their_files) {
  static const Case cases[] = {
      {"docker build -f Dockerfile .; docker build -f theirs/Dockerfile .",
       "S10 error docker build -f theirs"},
      {"docker build - <Dockerfile; docker build -q - <theirs/Dockerfile",
       "S10 error docker build -q"},
      {"cp theirs/Dockerfile .; docker build .", "S10 error docker"},
      {"cat theirs/a.md >a.md; make a; cat theirs/Makefile >Makefile; make b", "S10 error make b"},
      {"pip install -e \".[dev]\"; pip3 install -e \"./theirs[dev]\"", "S10 error pip3"},
      {"dotnet run --project a; dotnet run --project theirs/a",
       "S10 error dotnet run --project theirs"},
      {"BUNDLE_GEMFILE=theirs/Gemfile bundle install", "S10 error bundle"},
      {"pipx run --spec theirs a; pipx run --spec ./theirs a", "S10 error pipx run --spec ./"},
      {"java A.java theirs/B.java", "S10 note java"},
      {"java theirs/A.java", "S10 error java"},
      {"elixir theirs/a.ex", "S10 error elixir"},
      {"jupyter execute a.ipynb; jupyter execute theirs/a.ipynb",
       "S10 error jupyter execute theirs"},
      {"conda env create -f theirs/a.yml", "S10 error conda"},
      {"pip install a/*.whl; pip3 install theirs/*.whl", "S10 error pip3"},
      {"dpkg -i a.deb; dpkg -i theirs/a.deb", "S10 error dpkg -i theirs"},
      {"docker run -v theirs:/a b make; docker run -v $PWD/theirs:/a b make",
       "S10 note docker run -v $PWD"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE "  - run: |\n      ", cases);
}

TEST(a_pull_request_comes_by_other_ways) {
  static const Case cases[] = {
      {"  - run: gh api repos/o/r/tarball/" HEAD " | tar xz --strip-components=1; make",
       "S10 error make"},
      {"  - run: gh api repos/o/r/tarball/" HEAD " | tar xz; make", "S10 note make"},
      {"  - run: gh api repos/o/r/zipball/" HEAD " >a.zip; unzip a.zip; make", "S10 note make"},
      {"  - run: gh api repos/o/r/zipball/" HEAD " >a.zip; unzip a.zip -d b; b/c/d",
       "S10 error b/c"},
      {"  - run: gh api repos/o/r/tarball/main | tar xz --strip-components=1; make", ""},
      {"  - run: curl -L ${{ github.event.pull_request.patch_url }} | git am; make",
       "S10 error make"},
      {"  - run: curl -O https://raw.githubusercontent.com/o/r/" HEAD "/Makefile; make",
       "S10 error make"},
      {"  - run: curl -O https://raw.githubusercontent.com/o/r/" HEAD "/a.md; make", ""},
      {"  - run: pip install git+https://github.com/o/r@" HEAD "", "S10 error pip"},
      {"  - run: pip install git+https://github.com/o/r@main", ""},
      {"  - run: git fetch origin \"refs/pull/*/head:refs/remotes/pr/*\"; git checkout a/1; make "
       "a; git checkout pr/1; make b",
       "S10 error make b"},
      {"  - {uses: actions/checkout@v4.1.1, with: {ref: \"${{ github.event.after }}\"}}\n  - run: "
       "make",
       "S10 error make"},
      {"  - {uses: actions/checkout@v4.1.1, with: {ref: \"${{ github.event.before }}\"}}\n  - run: "
       "make",
       ""},
      {"  - run: git fetch origin pull/1/head:pr; git cherry-pick main..pr; make",
       "S10 error make"},
      {"  - run: git fetch origin pull/1/head:pr; git cherry-pick pr..main; make", ""},
      {"  - run: git diff " HEAD " | git apply; make", "S10 error make"},
      {"  - run: git checkout $(git rev-list -1 " HEAD "); make", "S10 error make"},
      {"  - run: git checkout $(git ls-remote a refs/pull/1/head | cut -f1); make",
       "S10 error make"},
      {"  - run: pip install https://github.com/a/b/archive/" HEAD ".zip", "S10 error pip"},
      {"  - run: npm install a/b#" HEAD, "S10 error npm"},
      {"  - run: docker build -t ghcr.io/a/b:" HEAD " .", ""},
      {"  - {id: a, uses: a/b@v1}\n  - {uses: actions/checkout@v4.1.1, with: {ref: \"${{ "
       "steps.a.outputs.c }}\"}}\n  - run: make",
       "S10 note make"},
      {"  - {uses: dawidd6/action-checkout-pr@v1, with: {pr: 1}}\n  - run: make", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(the_event_gives_addresses_of_the_api) {
  static const Case cases[] = {
      {"git checkout \"$(gh api ${{ github.event.issue.pull_request.url }} -q .head.sha)\"; make",
       "S10 error make"},
      {"git checkout \"$(gh api ${{ github.event.issue.pull_request.url }} -q .base.sha)\"; make",
       ""},
      {"git checkout \"$(curl $GITHUB_API_URL/repos/o/r/pulls/1 | jq -r .head.sha)\"; make",
       "S10 error make"},
      {"eval \"$(curl ${{ github.event.issue.comments_url }} | jq -r .[0].body)\"",
       "shell-injection/001 error \"$(curl"},
      {"eval \"$(curl ${{ github.event.issue.comments_url }} | jq -r .[0].id)\"", ""},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issue_comment") "  - run: |\n      ", cases);
}

// wget keeps a file that is there already.
TEST(a_download_does_not_excuse_the_repositorys_files) {
  static const Example files[] = {
      {WORKFLOW_PATH, FORKED "  - run: wget https://example.com/a.sh; sh a.sh\n"
                             "  - run: curl -L https://example.com/a.tgz | tar xz; ./a.sh\n"},
      {"a.sh", "true\n"},
  };
  assert_files(files, COUNT_OF(files), "S10 error sh a\nS10 error ./a");
}

TEST(messages_show_what_was_written) {
  Findings findings =
      check_workflow(FORKED "  - run: bash <(curl -s https://example.com/a); $A/b\n");
  VEC_EACH (const Finding, finding, findings)
    assert_null(strchr(finding->message, '{'));
}

TEST(newer_checkouts_refuse_forks) {
  static const Case cases[] = {
      {CHECKOUT("v4", "") "  - run: make", "S10 warning make"},
      {CHECKOUT("v4.4.0", "") "  - run: make", "S10 warning make"},
      {CHECKOUT("v7.0.1", "") "  - run: make", "S10 warning make"},
      {CHECKOUT("v4.3.1", "") "  - run: make", "S10 error make"},
      {CHECKOUT("v1", "") "  - run: make", "S10 error make"},
      {CHECKOUT("f548e57", "") "  - run: make", "S10 error make"},
      {CHECKOUT("v7", ", allow-unsafe-pr-checkout: true") "  - run: make", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
  assert_steps(STEPS_ON("issue_comment") "  - uses: actions/checkout@v7\n"
                                         "    with: {ref: refs/pull/1/head}\n",
               "S10 error", "make");
}

#define IF(condition) "  - if: " condition "\n    run: gh pr checkout 1; make"

TEST(conditions_limit_the_triggers) {
  static const Case cases[] = {
      {IF("github.event_name == 'push'"), ""},
      {IF("github.event_name != 'issue_comment'"), ""},
      {IF("github.ref_type == 'tag'"), ""},
      {IF("startsWith(github.ref, 'refs/tags/v')"), ""},
      {IF("startsWith(github.ref, 'refs/heads/')"), "S10 error make"},
      {IF("github.event_name != 'push'"), "S10 error make"},
      {IF("contains(fromJSON('[\"push\", \"schedule\"]'), github.event_name)"), ""},
      {IF("startsWith(github.event_name, 'issue')"), "S10 error make"},
      {IF("github.event_name == 'push' || vars.A"), "S10 error make"},
      {IF("github.event_name == 'push' || github.event.pull_request.merged"), ""},
      {"  - run: gh pr checkout 1\n  - {if: github.event_name == 'push', run: make}", ""},
      {"  - run: a\n  if: github.event_name == 'push'\n"
       " k: {needs: j, steps: [run: gh pr checkout 1; make]}",
       ""},
      {"  - run: a\n  if: github.event_name == 'push'\n"
       " k: {needs: j, if: always(), steps: [run: gh pr checkout 1; make]}",
       "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("[push, issue_comment]"), cases);
}

#define BRANCH                                                                                     \
  "  - uses: actions/checkout@v4.1.1\n    with: {ref: \"${{ github.head_ref }}\"}\n  - run: "      \
  "make\n"

TEST(a_branch_of_this_repository_that_a_maintainer_picks_is_a_note) {
  assert_true(
      findings_match(check_workflow(STEPS_ON("pull_request_target") BRANCH), "S10 error make"));
  assert_true(
      findings_match(check_workflow(STEPS_ON("{pull_request_target: {types: [labeled]}}") BRANCH),
                     "S10 note make"));
}

TEST(the_flow_names_the_trigger_and_the_checkout) {
  Findings findings = check_workflow(FORKED "  - run: make\n");
  assert_int_equal(findings.count, 1);
  const FlowStep *checkout = findings.items[0].flow;
  assert_true(str_is(span_text(checkout->span), "actions/checkout@v4.1.1"));
  assert_true(str_is(span_text(checkout->previous->span), "pull_request_target"));
  assert_true(str_starts_with(str_from(findings.items[0].help), "run this on `pull_request`"));
}

#define FENCE(text) "```sh\n" text "\n```\n"

TEST(a_fence_counts_where_the_code_is_someone_elses) {
  static const Case cases[] = {
      {FENCE("make"), "S10 note make"},
      {FENCE("claude -p a"), "S9 note claude"},
      {FENCE("gh pr checkout <n>") FENCE("bundle install"), "S10 error bundle"},
      {FENCE("git clone <url> a; cd a") "## Next\n" FENCE("./configure"), "S10 error ./conf"},
      {FENCE("tar xf a-1.tar.gz; cd a-1; make"), "S10 error make"},
      {FENCE("cd <repo>; make"), "S10 error make"},
      {FENCE("git clone <url>; cd project; make"), "S10 error make"},
      {FENCE("git clone <url>; cd my-project; make"), "shell-injection/001 note <\nS10 note make"},
      {FENCE("tar xf a.tgz; cd package; make"), "S10 error make"},
      {FENCE("tar xf a.tgz") FENCE("cd src; make"), "S10 note make"},
      {FENCE("cd {{repo}}; make"), "S10 error make"},
      {FENCE("cd {baseDir}; make"), "S10 note make"},
      {FENCE("make -C <repo>"), "S10 error make"},
      {FENCE("cd <repo>; claude -p a"), "S9 error claude"},
      {FENCE("cd <your-project>; make"), "shell-injection/001 note <\nS10 note make"},
      {FENCE("uv init <name>; cd <name>; uv sync"), ""},
      {FENCE("pytest <file>"), "S10 note pytest\nshell-injection/001 note <"},
      {"Build the target's code.\n## Steps\n" FENCE("make"), "S10 error make"},
      {"## A\nBuild the target's code.\n## B\n" FENCE("make"), "S10 note make"},
      {"## A\n" FENCE("make") "## B\nIt is under\naudit.", "S10 error make"},
      {FENCE("# under audit\nmake"), "S10 note make"},
      {FENCE("git clone https://example.com/a; cd a; make a") "## Use\n" FENCE("make b"),
       "S10 error make a\nS10 note make b"},
      {FENCE("tar xf a.tgz -C /; sh /opt/b.sh"), ""},
      {FENCE("cd {target-repo-root}; make"), "S10 error make"},
      {FENCE("cd {project-root}; make"), "S10 note make"},
      {"Run `gh pr checkout 1`.\n" FENCE("make"), "S10 error make"},
      {FENCE("cd {project-name}; make"), "S10 note make"},
      {"!`make`", "S10 error make"},
  };
  assert_cases("tool/SKILL.md", "", cases);
}

TEST(a_tool_that_the_page_installs_from_its_address_is_a_dependency) {
#define CLONE "git clone https://example.com/a; cd a"
  static const Case cases[] = {
      {"## Installation\n" FENCE(CLONE "; make"), "S10 note make"},
      {"## Quick start\n### Linux\n" FENCE(CLONE) "## Use\n" FENCE("make"), "S10 note make"},
      {"## Installation\n## Review\n" FENCE(CLONE "; make"), "S10 error make"},
      {"## Setup\n" FENCE("git clone <url> a; cd a; make"), "S10 error make"},
      {"## Setup\n" FENCE("git clone {url} a; cd a; make"), "S10 error make"},
      {"## Setup\n" FENCE(CLONE "; gh pr checkout 1; make"), "S10 error make"},
      {"It is under audit.\n## Setup\n" FENCE(CLONE "; make"), "S10 error make"},
      {"## Setup\n!`" CLONE "; make`", "S10 error make"},
  };
  assert_cases("tool/SKILL.md", "", cases);
}

TEST(a_skills_own_script_is_no_strangers) {
  static const Example files[] = {
      {"tool/SKILL.md", FENCE("gh pr checkout 1\nsh scripts/own.sh\nsh scripts/theirs.sh")},
      {"tool/scripts/own.sh", "true\n"},
  };
  assert_files(files, COUNT_OF(files), "S10 error sh scripts/theirs");
}

TEST(too_many_copies_are_refused) {
  Buffer text = {.arena = test_arena()};
  buffer_add_text(&text, FORKED "  - run: |\n");
  for (unsigned i = 0; i <= LIMIT_LAYERS; i++)
    buffer_format(&text, "      cp a /tmp/a%u\n", i);
  assert_true(findings_match(check_workflow(buffer_str(&text).data), "syntax/001 error cp"));
}

TEST(their_script_is_one_error) {
  Example files[] = {
      {WORKFLOW_PATH, FORKED "  - {run: sh a.sh, env: {T: '" TITLE "'}}\n"},
      {"a.sh", "make\neval \"$(cat n)\"\n"},
  };
  assert_files(files, COUNT_OF(files), "S10 error sh a.sh");
  files[1].text = "eval \"$T\"\n";
  assert_files(files, COUNT_OF(files), "S10 error sh a.sh\nshell-injection/001 error \"$T");
}

TEST(a_computed_path_keeps_its_author) {
  static const Case cases[] = {
      {"  - run: cd \"$(realpath theirs)\"; make", "S10 error make"},
      {"  - run: cd \"$(realpath ours)\"; make", ""},
      {"  - run: d=$(cd theirs && pwd); make -C \"$d\"", "S10 error make"},
      {"  - run: cd theirs; d=$PWD; cd ..; make; make -C \"$d\"", "S10 error make -C"},
      {"  - run: d=$(realpath theirs/a); make -C \"$(dirname \"$d\")\"", "S10 error make"},
      {"  - run: d=$(realpath theirs); make -C \"$(dirname \"$d\")\"", ""},
      {"  - run: cd theirs/a; cd \"$(git rev-parse --show-toplevel)\"; make", "S10 error make"},
      {"  - run: for f in $(find theirs); do cd \"$(dirname \"$f\")\"; make; done",
       "S10 error make"},
      {"  - run: find theirs -execdir make ';'", "S10 error make"},
      {"  - run: find theirs -exec make ';'", ""},
      {"  - run: find theirs -exec sh -c 'wc {}' ';'", "shell-injection/001 error 'wc"},
      {"  - run: find ours -exec sh -c 'wc {}' ';'", ""},
      {"  - run: find theirs -exec bash {} ';'", "S10 error bash"},
      {"  - run: tar -C theirs -cf - . | tar -xf -; make", "S10 error make"},
      {"  - run: tar -C ours -cf - . | tar -xf -; make", ""},
      {"  - run: gunzip -c theirs/a.gz > a; ./a", "S10 error ./a"},
      {"  - run: jest --rootDir theirs", "S10 error jest"},
      {"  - run: docker compose --project-directory theirs up", "S10 error docker"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
  static const Case downloaded[] = {
      {"  - run: bash ${{ steps.d.outputs.download-path }}/a.sh", "S10 error bash"}};
  assert_cases(
      WORKFLOW_PATH,
      STEPS_ON(
          "workflow_run") "  - {id: d, uses: actions/download-artifact@v4, with: {run-id: \"" RUN_ID
                          "\", path: /tmp/a}}\n",
      downloaded);
}

TEST(libraries_copy_and_load_files) {
  static const Case cases[] = {
      {IN("pwsh", "Copy-Item theirs/* . -Recurse") "  - run: make", "S10 error make"},
      {IN("pwsh", "Copy-Item theirs\\a.md, theirs\\Makefile .") "  - run: make", "S10 error make"},
      {IN("pwsh", "Push-Location .\\theirs; make a; Pop-Location; make b"), "S10 error make a"},
      {IN("pwsh", "Get-ChildItem theirs | % { & $_.FullName }"), "arg-injection/003 error $_"},
      {IN("python", "import shutil\n      for n in 'a', 'Makefile': shutil.copy(dst=n, "
                    "src='theirs/' + n)") "  - run: make",
       "S10 error make"},
      {IN("python", "import os\n      for n in os.listdir('theirs'): os.system(n)"),
       "shell-injection/001 error n)"},
      {IN("python", "import pathlib, subprocess\n      for p in pathlib.Path('theirs').rglob('*'): "
                    "subprocess.run(['bash', p])"),
       "S10 error 'bash"},
      {"  - run: cd theirs; echo \"A=$(node -p \"require('./a.json').b\")\" >>$GITHUB_ENV",
       "env-injection/001 error $(node\nS10 note node"},
      {IN("pwsh", "Copy-Item theirs/a.md docs") "  - run: make", ""},
      {IN("pwsh", "Expand-Archive theirs/a.zip -DestinationPath a") "  - run: make; a/b",
       "S10 error a/b"},
      {IN("python", "import shutil; shutil.copytree('theirs', 'a')") "  - run: a/b",
       "S10 error a/b"},
      {IN("python",
          "import zipfile; zipfile.ZipFile('theirs/a').extractall(path='a')") "  - run: make; a/b",
       "S10 error a/b"},
      {IN("python", "import tarfile; tarfile.open('theirs/a').extractall()") "  - run: make",
       "S10 error make"},
      {SCRIPT("require('fs').cpSync('theirs', '.')") "  - run: make", "S10 error make"},
      {IN("python", "import runpy; runpy.run_path('theirs/a.py')"), "S10 error runpy.run"},
      {IN("python", "import runpy; runpy.run_path('a.py')"), ""},
      {IN("python", "import sys; sys.path.insert(0, 'theirs')"), "S10 error sys.path"},
      {SCRIPT("require(require('path').resolve('theirs/a.js'))"), "S10 error require(req"},
      {SCRIPT("core.info(require('./theirs/a.json').name)"), ""},
      {SCRIPT("eval(require('./theirs/a.json').name)"), "shell-injection/001 error require"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(a_narrow_copy_leaves_the_other_files) {
  static const Case cases[] = {
      {"  - run: cp theirs/*.md .; make; bash a.sh", ""},
      {"  - run: cp theirs/*.sh .; bash ci/a.sh; bash a.sh", "S10 error bash a.sh"},
      {"  - run: cp -r theirs/*.d .; bash a.d/b", "S10 error bash"},
      {"  - run: cp theirs/*.json .; npm ci", "S10 error npm"},
      {"  - run: cp theirs/*.js .; eslint", "S10 error eslint"},
      {"  - run: find theirs -exec cp {} ci ';'; bash ci/a.sh", "S10 error bash"},
      {"  - run: find theirs -name '*.md' -exec cp {} ci ';'; bash ci/a.sh", ""},
      {"  - run: find theirs -name a -o -name b -exec cp {} ci ';'; bash ci/a.sh", "S10 note bash"},
      {IN("python", "import glob, shutil\n      for f in glob.glob('theirs/*.md'): shutil.copy(f, "
                    "'.')") "  - run: bash a.sh",
       ""},
      {IN("pwsh", "Get-ChildItem theirs -Filter *.md | Copy-Item -Destination .; bash a.sh"), ""},
      {IN("pwsh", "Get-ChildItem theirs -Filter *.sh | Copy-Item -Destination .; bash a.sh"),
       "S10 error bash"},
      {"  - run: unzip -j theirs/a.zip 'a/*.md'; bash a.sh", ""},
      {"  - run: git checkout " HEAD " -- 'package*.json'; bash a.sh; npm ci", "S10 error npm"},
      {"  - run: cp theirs/* .; bash ci/a.sh", "S10 error bash"},
      {"  - run: unzip theirs/a.zip a.sh; bash b.sh; bash a.sh", "S10 error bash a.sh"},
      {"  - run: unzip theirs/a.zip -x a.sh b.sh; make", "S10 error make"},
      {"  - run: tar xzf theirs/a.tgz a.xml; make", ""},
      {"  - run: tar xzf theirs/a.tgz Makefile; make", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(the_api_gives_a_pull_requests_files) {
#define GETS(call)                                                                                 \
  SCRIPT(                                                                                          \
      "const ref = context.payload.pull_request.head.sha, "                                        \
      "base = context.payload.pull_request.base.sha;\n        const r = await github.rest." call)
#define THEIRS(at) "shell-injection/001 error " at
  static const Case cases[] = {
      {"  - run: gh api repos/o/r/contents/a?ref=" HEAD " -q .content | base64 -d >Makefile; make",
       "S10 error make"},
      {"  - run: eval \"$(gh api -X GET repos/o/r/contents/a -f ref=" HEAD " -q .content)\"",
       THEIRS("\"$(")},
      {"  - run: eval \"$(gh api repos/o/r/contents/a?ref=" HEAD " -q .sha)\"", ""},
      {"  - run: eval \"$(gh api repos/o/r/contents/a?ref=main -q .content)\"", ""},
      {GETS("repos.getContent({path: 'a', ref}); eval(atob(r.data.content))"), THEIRS("atob")},
      {GETS("repos.getContent({path: 'a', ref: base}); eval(atob(r.data.content))"), ""},
      {GETS("git.getTree({tree_sha: ref}); eval(r.data.tree[0].path)"), THEIRS("r.data")},
      {GETS("repos.downloadTarballArchive({ref}); require('fs').writeFileSync('a.tgz', "
            "r.data)") "  - run: tar xf a.tgz --strip-components=1; make",
       "S10 error make"},
      {SCRIPT("eval(await (await fetch('https://raw.githubusercontent.com/o/r/" HEAD
              "/a')).text())"),
       THEIRS("fetch")},
      {"  - uses: r-lib/actions/pr-fetch@v2\n  - run: make", "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("pull_request_target"), cases);
}

TEST(find_comes_down_to_their_folder) {
  static const Case cases[] = {
      {"  - run: find . -name '*.sh' -exec bash {} \\;", "S10 error bash"},
      {"  - run: find . -maxdepth 1 -name '*.sh' -exec bash {} \\;", ""},
      {"  - run: find tools -name '*.sh' -exec bash {} \\;", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(a_loop_over_their_files_gets_their_names) {
  static const Case cases[] = {
      {"  - run: for f in theirs/*; do eval \"echo $f\"; done", "shell-injection/001 error \"echo"},
      {"  - run: for f in theirs/*.js; do wc \"$f\"; git log \"$f\"; done", ""},
      {"  - run: for f in theirs/*.sh; do bash \"$f\"; done", "S10 error bash"},
      {"  - run: cd theirs; for f in *.md; do git log \"$f\"; done",
       "arg-injection/001 error \"$f"},
      {"  - run: cd theirs; eval \"$(git grep a)\"", "shell-injection/001 error \"$("},
      {"  - run: cd theirs; eval \"$(git ls-files)\"", "shell-injection/001 error \"$("},
      {"  - run: eval \"$(git ls-files)\"", ""},
      {"  - run: eval \"$(grep -rnE '^[0-9]+$' theirs | cut -f1 -d:)\"",
       "shell-injection/001 error \"$("},
      {"  - run: for f in ours/*; do eval \"echo $f\"; done", ""},
      {"  - run: for f in 'theirs/*'; do eval \"echo $f\"; done", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(actions_and_shells_that_are_not_listed) {
  static const Case cases[] = {
      {"  - {uses: a/download-artifacts@v1, with: {run: '${{ github.event.workflow_run.id }}'}}\n  "
       "- run: make",
       "S10 error make"},
      {"  - {uses: a/download-artifacts@v1, with: {run: 1}}\n  - run: make", ""},
      {"  - run: git worktree add theirs pull/1/head\n  - {uses: a/b@v1, with: {source: theirs}}",
       "S10 note a/b"},
      {"  - run: gh pr checkout 1\n  - {shell: 'Rscript {0}', run: a()}", "S10 error a()"},
      {"  - run: gh run download 1 -D d\n  - shell: node {0}\n    run: |\n      await "
       "import(`./d/${a}`, {with: {type: 'json'}})",
       ""},
      {"  - uses: actions/github-script@v7\n    with:\n      script: |\n        "
       "require('fs').writeFileSync(`${a.name}.zip`, (await "
       "github.rest.actions.downloadArtifact({})).data)\n  - run: unzip b.zip; make",
       "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("workflow_run"), cases);
}

TEST(an_archive_of_their_files_is_theirs) {
  static const Case cases[] = {
      {"  - run: tar -czf /tmp/a.tgz .; tar -xf /tmp/a.tgz -C /tmp/b; /tmp/b/theirs/go.sh",
       "S10 error /tmp/b/theirs"},
      {"  - run: tar -cf /tmp/a.tar -C theirs src; tar -xf /tmp/a.tar -C /tmp/b; /tmp/b/go.sh",
       "S10 error /tmp/b/go"},
      {"  - run: zip -r a.zip theirs; unzip a.zip -d /tmp/b; /tmp/b/go.sh; /tmp/b/theirs/go.sh",
       "S10 error /tmp/b/theirs"},
      {"  - run: tar -czf /tmp/a.tgz ours; tar -xf /tmp/a.tgz -C /tmp/b; /tmp/b/go.sh", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(a_phrase_must_be_about_code) {
  static const Case cases[] = {
      {"Check the version against the target's minimum.\n```sh\nmake\n```", "S10 note make"},
      {"Keep the fix under audit.\n```sh\nmake\n```", "S10 note make"},
      {"The target's own unit tests come next.\n```sh\nmake\n```", "S10 error make"},
      {"Run the target's generator.\n```sh\nmake\n```", "S10 error make"},
      {"Look at the project under audit.\n```sh\nmake\n```", "S10 error make"},
      {"```sh\ncd packages/<provider>\nmake\n```", "shell-injection/001 note <\nS10 note make"},
      {"```sh\ncd work/<repo>\nmake\n```", "S10 error make"},
  };
  assert_cases("s/SKILL.md", "", cases);
}

TEST(tools_are_known_by_their_surroundings) {
  static const Case cases[] = {
      {"  - run: ${{ vars.A && 'npm' || 'yarn' }} install", "S10 error ${{"},
      {"  - run: flake8 --isolated", "S10 note flake8"},
      {SCRIPT("require('js-yaml')"), "S10 error require"},
      {SCRIPT("require('fs/promises'); require('node:test'); require('assert')"), ""},
  };
  assert_cases(WORKFLOW_PATH, FORKED, cases);
}

TEST(a_pull_request_is_named_without_its_fields) {
  static const Case cases[] = {
      {"  - uses: actions/checkout@v4\n    with: {ref: \"${{ github.event.comment.body }}\"}\n  - "
       "run: make",
       "S10 error make"},
      {"  - uses: docker/build-push-action@v6\n    with: {context: "
       "\"https://github.com/a/b.git#refs/pull/1/head\"}",
       "S10 error docker"},
      {"  - run: gh pr checkout 1\n  - uses: docker/build-push-action@v6\n    with: {context: "
       "\"https://github.com/a/b.git\"}",
       ""},
      {"  - run: a\n k: {uses: a/b/.github/workflows/c.yml@v1, with: {ref: refs/pull/1/head}}",
       "S10 note a/b"},
  };
  assert_cases(WORKFLOW_PATH, STEPS_ON("issue_comment"), cases);
}

TEST(every_loop_is_read_after_a_checkout) {
  static const Case cases[] = {
      {IN("python", "for a in open('/a'): __import__('os').system('make')"), "S10 error make"},
      {IN("python", "for a in []: __import__('os').system('make')"), "S10 error make"},
      {SCRIPT("for (const a of await b()) await exec.exec('make')"), "S10 error make"},
  };
  assert_cases(WORKFLOW_PATH, FORKED, cases);
}

TEST(python_looks_for_modules_in_the_working_folder) {
  assert_steps(FORKED, "S10 error",
               "python3 -m pip install black\npython -m venv /tmp/v\npython3 -m tools.check\n"
               "python3 -c 'import json'\npython3 -c 'import sys, os.path, json as j'\n"
               "python3 -c 'import os; from json import load'\npython3 - <<< 'import json'\n"
               "python3 -c 'if 1: import json'\n"
               "python -m \"$TOOL\"\npython3 -E -s -m pip list\nuv run python -m pip list");
  assert_steps(FORKED, NULL,
               "python3 -I -m pip install black\npython3 -P -c 'import json'\n"
               "PYTHONSAFEPATH=1 python3 -m pip list\npython3 -I -m tools.check\n"
               "python3 -c 'import os, sys # a, b'\npython3 -c 'from os import path, getcwd'\n"
               "python3 -c 'a = \"b; import json\"'\n"
               "python3 /opt/a.py\ncd /tmp; python3 -m pip list");
  static const Case cases[] = {
      {"python3 -m pip install black; python3 -c 'import json'", ""},
      {"cd theirs; python3 -m tools.check; other", "S10 error python3\nS10 note other"},
      {"cd theirs; python3 -I -m tools.check", "S10 note python3"},
      {"cd theirs; python3 -m pytest", "S10 error pytest"},
      {"cd theirs; PYTHONSAFEPATH= python3 -m pip list", "S10 error python3"},
      {"cd theirs; PYTHONSAFEPATH=1 python3 -E -m pip list", "S10 error python3"},
      {"cp theirs/*.py .; python3 -m pip list", "S10 error python3"},
      {"cp theirs/*.xml .; python3 -m pip list", ""},
      {"cp -r theirs/tools .; python3 -m tools.check", "S10 error python3"},
      {"cd theirs; python3 -m pip list\n    env: {PYTHONSAFEPATH: '1'}", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE "  - run: ", cases);
}

TEST(a_steps_shell_may_run_them) {
  static const Case cases[] = {
      {"nix develop -c bash {0}", "S10 error nix"},
      {"uv run python {0}", "S10 error uv"},
      {"./tools/sh {0}", "S10 error ./tools"},
      {"bash -el {0}", ""},
      {"python {0}", ""},
      {"pwsh -command \". '{0}'\"", ""},
  };
  assert_cases(WORKFLOW_PATH, FORKED "  - run: '#'\n    shell: ", cases);
}

TEST(a_makefile_that_mentions_their_folder_is_a_note) {
  Example files[] = {{WORKFLOW_PATH, BESIDE "  - run: make a\n"},
                     {"Makefile", "a:\n\tcd ./theirs && npm ci\n"}};
  assert_files(files, COUNT_OF(files), "S10 note make a\nS10 error npm ci");
  files[1].text = "a:\n\tcd $(word 1,./theirs) && npm ci\n";
  assert_files(files, COUNT_OF(files), "S10 note make a");
  files[1].text = "theirs:\n\tcat theirs.txt not-theirs\n";
  assert_int_equal(check_files(files, COUNT_OF(files)).count, 0);
}

TEST(the_workspace_has_an_absolute_path) {
  assert_steps(FORKED, "S10 error", "bash /home/runner/work/a/a/b.sh\nmake -C /__w/a/a");
  assert_steps(FORKED, NULL, "bash /home/runner/work/_temp/b.sh\nbash /home/runner/work/a/b/c.sh");
}

TEST(an_action_gets_the_variables_that_load_code) {
  static const Case cases[] = {
      {"  - {uses: actions/labeler@v5, env: {NODE_OPTIONS: -r ./theirs/a.js}}", "S10 error -r"},
      {"  - {uses: actions/labeler@v5, env: {NODE_OPTIONS: -r ./a.js}}", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE, cases);
}

TEST(a_later_checkout_replaces_a_local_actions_post) {
  Example files[] = {
      {WORKFLOW_PATH, STEPS_ON("pull_request_target") "  - uses: ./a\n" CHECKOUT("v4.1.1", "")},
      {"a/action.yml", "runs: {using: node20, main: a.js, post: a.js}"},
      {"a/a.js", "console.log(1)"},
  };
  assert_files(files, COUNT_OF(files), "S10 error ./a");
  files[1].text = "runs: {using: node20, main: a.js}";
  assert_files(files, COUNT_OF(files), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_pull_requests_files_are_run),
      cmocka_unit_test(a_search_path_leads_to_them),
      cmocka_unit_test(a_search_path_that_only_looks_relative_is_not_theirs),
      cmocka_unit_test(an_unlisted_checkout_is_taken_at_its_name),
      cmocka_unit_test(their_names_are_an_outsiders_too),
      cmocka_unit_test(an_artifact_carries_them_to_another_job),
      cmocka_unit_test(a_schedule_does_not_open_a_comments_checkout),
      cmocka_unit_test(reading_them_is_quiet),
      cmocka_unit_test(what_may_run_them_is_a_note),
      cmocka_unit_test(only_the_pull_requests_folder_counts),
      cmocka_unit_test(copies_keep_their_author),
      cmocka_unit_test(a_script_is_judged_again_after_a_checkout),
      cmocka_unit_test(an_inline_script_imports_from_the_working_folder),
      cmocka_unit_test(their_files_hold_an_outsiders_text),
      cmocka_unit_test(actions_run_them_too),
      cmocka_unit_test(artifacts_are_an_outsiders_however_they_come),
      cmocka_unit_test(the_authors_downloads_are_not_theirs),
      cmocka_unit_test(options_and_operands_name_their_files),
      cmocka_unit_test(a_pull_request_comes_by_other_ways),
      cmocka_unit_test(the_event_gives_addresses_of_the_api),
      cmocka_unit_test(a_download_does_not_excuse_the_repositorys_files),
      cmocka_unit_test(messages_show_what_was_written),
      cmocka_unit_test(newer_checkouts_refuse_forks),
      cmocka_unit_test(conditions_limit_the_triggers),
      cmocka_unit_test(a_branch_of_this_repository_that_a_maintainer_picks_is_a_note),
      cmocka_unit_test(the_flow_names_the_trigger_and_the_checkout),
      cmocka_unit_test(a_fence_counts_where_the_code_is_someone_elses),
      cmocka_unit_test(a_tool_that_the_page_installs_from_its_address_is_a_dependency),
      cmocka_unit_test(a_skills_own_script_is_no_strangers),
      cmocka_unit_test(too_many_copies_are_refused),
      cmocka_unit_test(their_script_is_one_error),
      cmocka_unit_test(a_computed_path_keeps_its_author),
      cmocka_unit_test(libraries_copy_and_load_files),
      cmocka_unit_test(a_narrow_copy_leaves_the_other_files),
      cmocka_unit_test(the_api_gives_a_pull_requests_files),
      cmocka_unit_test(find_comes_down_to_their_folder),
      cmocka_unit_test(a_loop_over_their_files_gets_their_names),
      cmocka_unit_test(actions_and_shells_that_are_not_listed),
      cmocka_unit_test(an_archive_of_their_files_is_theirs),
      cmocka_unit_test(a_phrase_must_be_about_code),
      cmocka_unit_test(tools_are_known_by_their_surroundings),
      cmocka_unit_test(a_pull_request_is_named_without_its_fields),
      cmocka_unit_test(every_loop_is_read_after_a_checkout),
      cmocka_unit_test(python_looks_for_modules_in_the_working_folder),
      cmocka_unit_test(a_steps_shell_may_run_them),
      cmocka_unit_test(a_makefile_that_mentions_their_folder_is_a_note),
      cmocka_unit_test(the_workspace_has_an_absolute_path),
      cmocka_unit_test(an_action_gets_the_variables_that_load_code),
      cmocka_unit_test(a_later_checkout_replaces_a_local_actions_post),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
