// Rows of the tables of programs and actions that run a checkout's code.
#include "tests/support/workflows.h"

#define HEAD "${{ github.event.pull_request.head.sha }}"
#define PRIVILEGED STEPS_ON("pull_request_target")
#define CHECKOUT "  - uses: actions/checkout@v5.0.0\n"
#define IN_THE_ROOT PRIVILEGED CHECKOUT "    with: {ref: \"" HEAD "\"}\n"
#define BESIDE_THE_BASE PRIVILEGED CHECKOUT CHECKOUT "    with: {ref: \"" HEAD "\", path: pr}\n"

#define RUNS(command)                                                                              \
  { command, "S10 error " command }
#define MAY_RUN(command)                                                                           \
  { command, "S10 note " command }
#define ACTION(name, inputs) name "@v1\n    with: {" inputs "}"
#define ACTION_RUNS(name, inputs)                                                                  \
  { ACTION(name, inputs), "S10 error " name }

TEST(programs_in_the_checkout) {
  static const Case cases[] = {
      RUNS("alembic upgrade head"),
      RUNS("ava"),
      RUNS("buf generate"),
      RUNS("cargo tauri build"),
      RUNS("changeset version"),
      RUNS("checkov -d ."),
      RUNS("conan create ."),
      RUNS("cross build"),
      RUNS("dbt build"),
      RUNS("devcontainer up"),
      RUNS("electron-builder"),
      RUNS("firebase hosting:channel:deploy preview"),
      RUNS("forge test"),
      RUNS("gotestsum"),
      RUNS("helmfile diff"),
      RUNS("julia --project -e 'using Pkg; Pkg.test()'"),
      RUNS("jlpm build"),
      RUNS("karma start"),
      RUNS("lhci autorun"),
      RUNS("micromamba create -f environment.yml"),
      RUNS("netlify deploy --build"),
      RUNS("pelican content"),
      RUNS("pest"),
      RUNS("phpcs src"),
      RUNS("pio run"),
      RUNS("poe lint"),
      RUNS("quarto render --to html"),
      RUNS("R CMD check ."),
      RUNS("Rscript -e 'print(1)'"),
      RUNS("release-it"),
      RUNS("sqlfluff lint models"),
      RUNS("standardrb"),
      RUNS("tauri build"),
      RUNS("tsup"),
      RUNS("typedoc"),
      RUNS("wasm-pack build"),
      {"buf format", ""},
      {"firebase --version", ""},
      {"forge fmt", ""},
      {"micromamba create -n tools python", ""},
      {"netlify deploy --no-build", ""},
      {"quarto publish gh-pages --no-render", ""},
      {"Rscript --vanilla -e 'print(1)'", ""},
      {"sqlfluff lint models --library-path none", ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", cases);
}

TEST(programs_beside_the_checkout) {
  static const Case cases[] = {
      RUNS("buf generate --template pr/buf.gen.yaml"),
      RUNS("checkov -d pr"),
      RUNS("dbt build --project-dir pr"),
      RUNS("forge test --root pr"),
      RUNS("julia --project=pr -e 'using Pkg; Pkg.test()'"),
      RUNS("pio run -d pr"),
      RUNS("quarto render pr"),
      RUNS("R CMD INSTALL pr"),
      RUNS("sqlfluff lint pr/models"),
      {"buf generate pr", ""},
      {"checkov -f pr/main.tf", ""},
      {"firebase deploy", ""},
      {"netlify deploy --dir pr/site", ""},
      {"Rscript report.R pr/data.csv", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", cases);
}

TEST(a_linter_with_its_configuration_pinned) {
  static const Case beside[] = {
      {"cspell --no-config-search -c cspell.json pr/docs", ""},
      {"eslint --no-eslintrc -c .eslintrc.json pr/src", ""},
      {"eslint --no-config-lookup pr/src", ""},
      {"eslint -c eslint.config.js pr/src", ""},
      {"prettier --config .prettierrc.json --check pr/docs", ""},
      {"prettier --no-config --check pr/docs", ""},
      {"rubocop --config=.rubocop.yml pr/lib", ""},
      {"stylelint --config=.stylelintrc.json pr/a.css", ""},
      RUNS("cspell -c cspell.json pr/docs"),
      RUNS("cspell --no-config-search -c pr/cspell.json docs"),
      RUNS("eslint pr/src"),
      RUNS("eslint --no-eslintrc -c pr/.eslintrc.json src"),
      RUNS("prettier --check pr/docs"),
      RUNS("prettier --config pr/.prettierrc --check docs"),
      RUNS("prettier --no-config --plugin pr/plugin.js docs"),
      RUNS("rubocop pr/lib"),
      RUNS("rubocop --config pr/.rubocop.yml lib"),
      RUNS("rubocop --config=pr/.rubocop.yml lib"),
      RUNS("stylelint -c pr/.stylelintrc.json a.css"),
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", beside);
  static const Case inside[] = {
      RUNS("eslint -c eslint.config.js ."),
      RUNS("prettier --config .prettierrc ."),
      // It takes more options from a file of the working folder.
      RUNS("rubocop --config=/etc/rubocop.yml"),
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", inside);
}

TEST(actions_in_the_checkout) {
  static const Case cases[] = {
      ACTION_RUNS("ansible/ansible-lint", ""),
      ACTION_RUNS("Azure/static-web-apps-deploy", "app_location: /"),
      ACTION_RUNS("bridgecrewio/checkov-action", ""),
      ACTION_RUNS("cloudflare/wrangler-action", ""),
      ACTION_RUNS("cloudflare/wrangler-action", "command: versions upload"),
      ACTION_RUNS("cloudflare/wrangler-action", "command: pages deploy dist"),
      ACTION_RUNS("conda-incubator/setup-miniconda", "environment-file: environment.yml"),
      ACTION_RUNS("danger/danger-js", ""),
      ACTION_RUNS("DavidAnson/markdownlint-cli2-action", ""),
      ACTION_RUNS("devcontainers/ci", ""),
      ACTION_RUNS("FirebaseExtended/action-hosting-deploy", ""),
      ACTION_RUNS("gradle/actions/dependency-submission", ""),
      ACTION_RUNS("gruntwork-io/terragrunt-action", "tg_command: plan"),
      ACTION_RUNS("hynek/build-and-inspect-python-package", ""),
      ACTION_RUNS("julia-actions/julia-buildpkg", ""),
      ACTION_RUNS("julia-actions/julia-docdeploy", ""),
      ACTION_RUNS("julia-actions/julia-runtest", "project: '@.'"),
      ACTION_RUNS("mamba-org/setup-micromamba", "environment-file: environment.yml"),
      ACTION_RUNS("quarto-dev/quarto-actions/publish", ""),
      ACTION_RUNS("quarto-dev/quarto-actions/render", ""),
      ACTION_RUNS("r-lib/actions/check-r-package", ""),
      ACTION_RUNS("r-lib/actions/setup-r-dependencies", ""),
      ACTION_RUNS("r-lib/actions/setup-renv", ""),
      ACTION_RUNS("reviewdog/action-golangci-lint", ""),
      ACTION_RUNS("reviewdog/action-stylelint", ""),
      ACTION_RUNS("streetsidesoftware/cspell-action", ""),
      ACTION_RUNS("tauri-apps/tauri-action", ""),
      ACTION_RUNS("treosh/lighthouse-ci-action", ""),
      {ACTION("Azure/static-web-apps-deploy", "app_location: dist, skip_app_build: true"), ""},
      {ACTION("conda-incubator/setup-miniconda", "python-version: '3.12'"), ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - uses: ", cases);
}

TEST(actions_beside_the_checkout) {
  static const Case cases[] = {
      ACTION_RUNS("Azure/static-web-apps-deploy", "app_location: pr"),
      ACTION_RUNS("bridgecrewio/checkov-action", "directory: pr"),
      ACTION_RUNS("cloudflare/wrangler-action", "workingDirectory: pr, command: deploy"),
      ACTION_RUNS("DavidAnson/markdownlint-cli2-action", "globs: 'pr/**/*.md'"),
      ACTION_RUNS("FirebaseExtended/action-hosting-deploy", "entryPoint: pr"),
      ACTION_RUNS("mamba-org/setup-micromamba", "environment-file: pr/environment.yml"),
      ACTION_RUNS("quarto-dev/quarto-actions/render", "path: pr"),
      ACTION_RUNS("treosh/lighthouse-ci-action", "configPath: pr/lighthouserc.js"),
      {ACTION("cloudflare/wrangler-action", "command: pages deploy pr/dist"), ""},
      {ACTION("FirebaseExtended/action-hosting-deploy", ""), ""},
      {ACTION("mamba-org/setup-micromamba", "environment-file: environment.yml"), ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - uses: ", cases);
}

TEST(actions_that_check_out) {
  static const Case cases[] = {
      {ACTION("check-spelling/checkout-merge", ""), "S10 error make"},
      {ACTION("namespacelabs/nscloud-checkout-action", "ref: \"" HEAD "\""), "S10 error make"},
      {ACTION("nschloe/action-cached-lfs-checkout", "ref: \"" HEAD "\""), "S10 error make"},
      {ACTION("useblacksmith/checkout",
              "ref: main, repository: \"${{ github.event.pull_request.head.repo.full_name }}\""),
       "S10 error make"},
      {ACTION("useblacksmith/checkout", "ref: \"refs/pull/${{ github.event.number }}/merge\""),
       "S10 error make"},
      {ACTION("useblacksmith/checkout", "ref: \"${{ github.head_ref }}\""), "S10 error make"},
      {ACTION("nschloe/action-cached-lfs-checkout", ""), ""},
      {ACTION("useblacksmith/checkout", "ref: main"), ""},
      {ACTION("useblacksmith/checkout", "ref: \"" HEAD "\", path: pr"), ""},
  };
  assert_cases_between(WORKFLOW_PATH, PRIVILEGED "  - uses: ", "\n  - run: make\n", cases,
                       COUNT_OF(cases));
}

#define OUTPUT(name, inputs, output)                                                               \
  ACTION(name, inputs) "\n  - run: echo \"${{ steps.a.outputs." output " }}\""

TEST(actions_that_read_a_file) {
  static const Case cases[] = {
      {OUTPUT("andstor/file-reader-action", "path: pr/VERSION", "contents"), SPLICE_ERROR},
      {OUTPUT("martinbeentjes/npm-get-version-action", "path: pr", "current-version"),
       SPLICE_ERROR},
      {OUTPUT("andstor/file-reader-action", "path: VERSION", "contents"), ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - id: a\n    uses: ", cases);
}

TEST(the_arguments_of_a_trusted_program_are_data) {
  static const Case beside[] = {
      {"go run ./tools/sum pr/times.json", ""},
      {"go run sum.go pr/times.json", ""},
      {"bun tools/sum.ts pr/times.json", ""},
      {"bun run tools/sum.ts pr/times.json", ""},
      RUNS("bun run tsx pr/sum.ts"),
      {"ts-node tools/sum.cjs pr/main.ts", ""},
      RUNS("rake -r pr/x.rb"),
      RUNS("ts-node pr/sum.jsx"),
      RUNS("ts-node -P pr/tsconfig.json sum.ts"),
      RUNS("ts-node --cwd pr -e 1"),
      RUNS("rake -f pr/Rakefile check"),
      RUNS("rake --rakefile=pr/Rakefile"),
      RUNS("rake -C pr check"),
      RUNS("invoke -r pr check"),
      RUNS("goreleaser build -f pr/release.yml"),
      RUNS("doxygen pr/Doxyfile"),
      RUNS("packer build pr"),
      {"ts-node tools/sum.ts pr/times.json", ""},
      {"dotnet run --project tools/Sum -- pr/times", ""},
      RUNS("dotnet tool run fake pr/build.fsx"),
      {"nox -s lint -- pr", ""},
      RUNS("go run ./pr/tools/sum times.json"),
      RUNS("go run sum.go pr/more.go"),
      RUNS("bun pr/sum.ts"),
      RUNS("bun run pr/sum.ts"),
      RUNS("bun test unit pr/unit"),
      RUNS("dotnet run --project pr/Sum"),
      RUNS("dotnet run pr/sum.cs"),
      RUNS("nox -f pr/noxfile.py"),
      RUNS("sphinx-build -W -b html pr/manual site"),
      RUNS("sphinx-build -nb html pr/manual site"),
      RUNS("sphinx-build $FLAGS pr/manual site"),
      RUNS("sphinx-build -c pr manual site"),
      RUNS("cmake --install pr/out"),
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", beside);
  static const Case inside[] = {
      {"cmake -E touch stamp", ""},
      {"docker build -f ci/Dockerfile https://example.com/tool.git", ""},
      {"pip install -r https://example.com/tools.txt", ""},
      MAY_RUN("prettier --no-config --check ."),
      RUNS("prettier --no-config --plugin sorter ."),
      RUNS("prettier --no-config --plugin-search-dir . a.md"),
      RUNS("cmake -B out"),
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", inside);
}

TEST(an_option_points_a_tool_at_the_checkout) {
  static const Case cases[] = {
      RUNS("node --test pr/unit"),
      RUNS("npx --prefix pr sum"),
      RUNS("phpunit --configuration pr/ci.xml"),
      RUNS("pulumi --cwd pr up"),
      RUNS("rollup -c pr/bundle.mjs"),
      RUNS("vercel --cwd pr build"),
      RUNS("webpack -c pr/bundle.js"),
      {"python3 -m unittest discover -s pr/unit", "S10 error unittest"},
      {"webpack -c bundle.js", ""},
      {"rollup -c ./bundle.mjs pr/main.js", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", cases);
  static const Case actions[] = {
      ACTION_RUNS("pre-commit/action", "extra_args: --config pr/hooks.yaml")};
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - uses: ", actions);
}

TEST(a_copied_configuration_counts_for_its_tool) {
  static const Case cases[] = {
      {"cp pr/eslint.config.mjs .; eslint lib", "S10 error eslint lib"},
      {"cp pr/.prettierrc.cjs .; prettier -c lib", "S10 error prettier -c"},
      {"cp pr/*.tf .; tofu plan", "S10 error tofu"},
      {"cp pr/net.tf.json .; terraform plan", "S10 error terraform"},
      {"cp pr/Sum.csproj .; dotnet test", "S10 error dotnet"},
      {"cp pr/Sum.fsproj .; dotnet test", "S10 error dotnet"},
      {"cp pr/Directory.Build.props .; dotnet build", "S10 error dotnet"},
      {"cp pr/goreleaser.yaml .; goreleaser build", "S10 error goreleaser build"},
      {"cp pr/Containerfile .; buildah build", "S10 error buildah"},
      {"cp pr/mypy.ini .; mypy a.py", "S10 error mypy a"},
      {"cp pr/conf.py manual/; sphinx-build -b html manual site", "S10 error sphinx"},
      {"cp pr/compose.yaml .; docker compose build", "S10 error docker"},
      {"cp pr/compose.yaml .; docker build .", "S10 note docker"},
      {"cp pr/net.tf .; make", "S10 note make"},
      {"cp pr/times.csv .; make; jest", "S10 note jest"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", cases);
}

TEST(a_tool_above_their_files_is_a_note) {
  static const Case cases[] = {
      MAY_RUN("pytest -q"),
      MAY_RUN("node --test"),
      MAY_RUN("prettier --check ."),
      MAY_RUN("go test ./..."),
      MAY_RUN("ava"),
      MAY_RUN("cspell ."),
      MAY_RUN("markdownlint-cli2 '**/*.md'"),
      MAY_RUN("rubocop"),
      MAY_RUN("stylelint '**/*.css'"),
      {"stylelint 'web/**/*.css'; mocha; jest", "S10 note jest"},
      {"cp -r pr/ui packages/ui; yarn build", "S10 note yarn"},
      {"cp pr/a.py tests/a.py; tox", "S10 note tox"},
      {"make; pytest unit; go test ./cmd/...; jest", "S10 note jest"},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", cases);
}

TEST(more_tools_and_actions) {
  static const Case cases[] = {
      RUNS("npm audit fix"),
      RUNS("npm dedupe"),
      RUNS("cargo semver-checks"),
      RUNS("cargo fmt --check"),
      RUNS("rush update"),
      RUNS("textlint README.md"),
      RUNS("rye build"),
      RUNS("pip-compile setup.py"),
      RUNS("pip-audit -r dev.txt"),
      RUNS("behave"),
      RUNS("bats unit"),
      RUNS("mike deploy 1.0"),
      RUNS("jupyter-book build book"),
      RUNS("gem install ./sum.gem"),
      RUNS("middleman build"),
      RUNS("mill compile"),
      RUNS("clj -X:test"),
      RUNS("dotnet cake"),
      RUNS("nuget restore"),
      RUNS("docfx docfx.json"),
      RUNS("buildah build ."),
      RUNS("cdktf diff"),
      RUNS("sls package"),
      {"npm audit", ""},
      {"pip-audit", ""},
      {"gem install rake", ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", cases);
  static const Case actions[] = {
      ACTION_RUNS("actions/setup-python", "pip-install: -e ."),
      ACTION_RUNS("ammaraskar/sphinx-action", "docs-folder: manual"),
      ACTION_RUNS("creyD/prettier_action", "prettier_options: --check ."),
      {ACTION("actions/setup-python", "pip-install: requests"), ""},
      {ACTION("actions/setup-python", "python-version: '3.12'"), ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - uses: ", actions);
}

TEST(the_value_of_an_unlisted_option_hides_no_verb) {
  static const Case cases[] = {
      RUNS("firebase --project site deploy"),
      RUNS("pulumi --stack dev --color never up"),
      RUNS("vercel --debug build"),
      RUNS("helmfile -e dev diff"),
      {"pulumi --stack dev config set up", ""},
      {"pulumi --stack=dev whoami up", ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", cases);
}

TEST(a_flake_counts_if_it_is_the_checkouts) {
  static const Case inside[] = {
      RUNS("nix build"),
      RUNS("nix build -L .#site"),
      RUNS("nix build nixpkgs#jq .#site"),
      RUNS("nix flake check"),
      RUNS("nix develop \"$FLAKE\""),
      RUNS("nix run path:.#site"),
      RUNS("nix-build -A site"),
      RUNS("nix run git+file:.#site"),
      {"nix-build '<nixpkgs>' -A hello", ""},
      {"nix build nixpkgs#jq", ""},
      {"nix run github:owner/tool", ""},
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", inside);
  static const Case beside[] = {
      RUNS("nix build ./pr"), RUNS("nix run ./pr#site"), {"nix build .#site", ""}};
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", beside);
}

TEST(a_tool_loads_code_for_more_than_its_builds) {
  static const Case cases[] = {
      RUNS("aclocal"),
      RUNS("autoconf"),
      RUNS("automake"),
      RUNS("buf lint"),
      RUNS("cargo audit"),
      RUNS("cargo metadata"),
      RUNS("composer config cache-dir"),
      RUNS("knip"),
      RUNS("mise env"),
      RUNS("mise lint"),
      RUNS("mix local.hex --force"),
      RUNS("mvn --version"),
      RUNS("npm prune"),
      RUNS("npm rm a"),
      RUNS("oxlint"),
      RUNS("pdm --version"),
      RUNS("pdm lint"),
      RUNS("pip install a.tar.gz"),
      RUNS("pnpm --version"),
      RUNS("pnpm store path"),
      RUNS("poetry --version"),
      RUNS("poetry --no-plugins publish --build"),
      RUNS("pyproject-build"),
      RUNS("uv audit"),
      RUNS("uv check"),
      RUNS("uv pip install a.tar.gz"),
      RUNS("uv remove a"),
      RUNS("uv run --no-project true"),
      RUNS("uv run --script /opt/a.py"),
      RUNS("uv tool install ."),
      RUNS("uv tool run --from . a"),
      RUNS("vsce package"),
      RUNS("vsce publish"),
      MAY_RUN("cargo install a"),
      MAY_RUN("cargo update"),
      MAY_RUN("cargo init a"),
      MAY_RUN("composer config --no-scripts --no-plugins a"),
      MAY_RUN("npm update -g"),
      MAY_RUN("playwright install chromium"),
      MAY_RUN("pnpm view a"),
      MAY_RUN("poetry --no-plugins check"),
      MAY_RUN("vsce publish -i a.vsix"),
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", cases);
}

TEST(a_tool_is_sent_to_their_folder) {
  static const Case cases[] = {
      RUNS("astro build --root pr"),
      RUNS("autoreconf -fi pr"),
      RUNS("babel pr/a.js"),
      RUNS("babel --config-file=pr/a.js a.js"),
      RUNS("bun install --cwd pr"),
      RUNS("commitlint --cwd pr"),
      RUNS("commitlint -g pr/a.js"),
      RUNS("ctest --test-dir pr"),
      RUNS("dart pr/a.dart"),
      RUNS("dart run pr/a.dart"),
      RUNS("deno task --cwd pr a"),
      RUNS("docusaurus build pr"),
      RUNS("terragrunt plan --working-dir pr"),
      RUNS("wrangler deploy -c pr/wrangler.toml"),
      {"dart run a.dart pr/a.json", ""},
      RUNS("deno task -c pr/deno.json a"),
      RUNS("deno test pr"),
      RUNS("eleventy --input pr"),
      RUNS("gem build -C pr a.gemspec"),
      RUNS("grunt --gruntfile pr/a.js"),
      RUNS("gulp --cwd pr"),
      RUNS("gulp -f pr/a.js"),
      RUNS("meson setup out pr"),
      RUNS("next build pr"),
      RUNS("ninja -C pr"),
      RUNS("ninja -f pr/a.ninja"),
      RUNS("oxlint pr"),
      RUNS("pdm install -p pr"),
      RUNS("playwright test -c pr"),
      RUNS("poetry --project pr build"),
      RUNS("postcss pr/a.css"),
      RUNS("scons -C pr"),
      RUNS("scons -f pr/SConstruct"),
      RUNS("task -t pr/a.yml"),
      RUNS("tflint --chdir pr"),
      RUNS("tsup --config pr/a.js"),
      RUNS("typedoc --options pr/a.cjs"),
      RUNS("uv build pr"),
      RUNS("uv run --with ./pr true"),
      RUNS("uv tool run --with ./pr a"),
      RUNS("uvx --from a --with ./pr a"),
      RUNS("vite build --config=pr/a.mjs"),
      RUNS("vitepress build pr"),
      {"python3 -m unittest discover pr", "S10 error unittest"},
      {"cp -r pr/.cargo .; cargo build", "S10 error cargo build"},
      {"cp -r pr/.mvn .; mvn verify", "S10 error mvn verify"},
      {"cp -r pr/.pdm-plugins .; pdm list", "S10 error pdm list"},
      {"cp -r pr/.poetry .; poetry check", "S10 error poetry check"},
      {"cp -r pr/SConstruct .; scons", "S10 error scons"},
      {"cp -r pr/Taskfile.yml .; task", "S10 error task"},
      {"cp -r pr/astro.config.mjs .; astro build", "S10 error astro build"},
      {"cp -r pr/build.xml .; ant", "S10 error ant"},
      {"cp -r pr/configure.ac .; autoconf", "S10 error autoconf"},
      {"cp -r pr/deno.json .; deno task a", "S10 error deno task a"},
      {"cp -r pr/meson.build .; meson setup out", "S10 error meson setup out"},
      {"cp -r pr/mise.toml .; mise run a", "S10 error mise run a"},
      {"cp -r pr/next.config.js .; next build", "S10 error next build"},
      {"cp -r pr/pixi.toml .; pixi run a", "S10 error pixi run a"},
      {"cp -r pr/playwright.config.js .; playwright test", "S10 error playwright test"},
      {"cp -r pr/rust-toolchain.toml .; cargo build", "S10 error cargo build"},
      {"ninja -C out; uv build; uv run --with a true; next build; pnpm store path", ""},
  };
  assert_cases(WORKFLOW_PATH, BESIDE_THE_BASE "  - run: ", cases);
}

TEST(a_program_that_loads_nothing_has_no_note) {
  static const Case cases[] = {
      {"codesign -v a; cygpath -w a; lipo -info a; strip a; other", "S10 note other"},
      {"sysctl a; locale; lsof; pgrep a; other", "S10 note other"},
      {"corepack enable; npm root -g; npm ls; npm pkg get name; other", "S10 note other"},
      {"docker rm a; docker manifest inspect a; other", "S10 note other"},
      {"pip show a; pip freeze; twine check a.whl; other", "S10 note other"},
      {"rustup target add a; rustup component add a; other", "S10 note other"},
      // pip asks rustc for its version, and rust-toolchain.toml can name that program.
      MAY_RUN("pip install a"),
      MAY_RUN("pip list --outdated"),
      // .npmrc chooses the server that gets the token.
      MAY_RUN("npm view a"),
      MAY_RUN("corepack prepare"),
      MAY_RUN("twine upload a.whl"),
  };
  assert_cases(WORKFLOW_PATH, IN_THE_ROOT "  - run: ", cases);
}

TEST(a_compose_file_is_a_danger_where_no_container_starts) {
  Findings findings = check_files(
      &(Example){WORKFLOW_PATH, STEPS_ON("issues") "  - env: {V: '" TITLE "'}\n"
                                                   "    run: docker compose -f \"$V\" ps\n"},
      1);
  assert_true(findings_match(findings, "arg-injection/002 error \"$V"));
  assert_null(strstr(findings.items[0].message, "containers"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_in_the_checkout),
      cmocka_unit_test(programs_beside_the_checkout),
      cmocka_unit_test(a_linter_with_its_configuration_pinned),
      cmocka_unit_test(actions_in_the_checkout),
      cmocka_unit_test(actions_beside_the_checkout),
      cmocka_unit_test(actions_that_check_out),
      cmocka_unit_test(actions_that_read_a_file),
      cmocka_unit_test(the_arguments_of_a_trusted_program_are_data),
      cmocka_unit_test(an_option_points_a_tool_at_the_checkout),
      cmocka_unit_test(a_copied_configuration_counts_for_its_tool),
      cmocka_unit_test(a_tool_above_their_files_is_a_note),
      cmocka_unit_test(more_tools_and_actions),
      cmocka_unit_test(the_value_of_an_unlisted_option_hides_no_verb),
      cmocka_unit_test(a_flake_counts_if_it_is_the_checkouts),
      cmocka_unit_test(a_tool_loads_code_for_more_than_its_builds),
      cmocka_unit_test(a_tool_is_sent_to_their_folder),
      cmocka_unit_test(a_program_that_loads_nothing_has_no_note),
      cmocka_unit_test(a_compose_file_is_a_danger_where_no_container_starts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
