// What the catalog's entries make of everyday commands, in which $V is the title of an issue.
#include "catalog/program.h"
#include "catalog/tables/program_checks.h"
#include "catalog/tables/witnesses.h"
#include "tests/support/cases.h"

// A command that is reported is given in two parts, and the finding starts at the second.
#define QUIET(command)                                                                             \
  { command, "" }
#define OPTION(before, rest)                                                                       \
  { before rest, "arg-injection/001 error " rest }
#define CODE(before, rest)                                                                         \
  { before rest, "arg-injection/002 error " rest }
#define PROGRAM(before, rest)                                                                      \
  { before rest, "arg-injection/003 error " rest }
#define SHELL(before, rest)                                                                        \
  { before rest, "shell-injection/001 error " rest }
#define PROMPT(before, rest)                                                                       \
  { before rest, "prompt-injection/001 error " rest }

#define assert_commands(cases) assert_cases(".github/workflows/a.yml", step, cases)

static const char step[] = "on: issues\n"
                           "jobs:\n"
                           "  a:\n"
                           "    runs-on: ubuntu-latest\n"
                           "    steps:\n"
                           "      - env:\n"
                           "          V: ${{ github.event.issue.title }}\n"
                           "        run: |\n"
                           "          ";

TEST(programs_that_take_commands) {
  static const Case cases[] = {
      SHELL("sshpass -e ssh host ", "\"echo $V\""),
      CODE("screen -r a -X stuff ", "\"$V\""),
      QUIET("screen -D -R \"a$V\"; hyperfine --input \"in/$V\" cat; nvim -l a.lua \"$V\""),
      QUIET("concurrently -P 'a {1}' -- \"$V\"; echo \"$V\" | m4 a.m4"),
      SHELL("screen -dmS a bash -c ", "\"echo $V\""),
      SHELL("npx concurrently -n a,b a ", "\"echo $V\""),
      SHELL("lerna exec --scope a -- echo ", "\"$V\""),
      CODE("julia -e ", "\"println($V)\""),
      CODE("gdb -batch -ex ", "\"run $V\""),
      CODE("gnuplot -e ", "\"set title '$V'\""),
      OPTION("vim ", "\"$V\""),
      QUIET("vim -- \"$V\"; julia a.jl \"$V\"; gnuplot -c a.gp \"$V\"; hyperfine -n \"$V\" a"),
  };
  assert_commands(cases);
}

TEST(a_program_with_no_entry_may_be_a_wrapper) {
  static const Case cases[] = {
      SHELL("retry 3 bash -ec ", "\"echo $V\""),
      OPTION("secrets run -- git fetch origin ", "\"$V\""),
      QUIET("retry bash -c 'echo \"$1\"' _ \"$V\""),
      QUIET("set -- git fetch origin \"$V\""),
      QUIET("echo bash -c \"$V\""),
      QUIET("git unlisted -- make \"$V\""),
  };
  assert_commands(cases);
}

TEST(github_and_filters) {
  static const Case cases[] = {
      QUIET("gh pr view \"$V\" --json title"),
      QUIET("gh pr comment 1 --body \"$V\""),
      QUIET("gh issue create -t \"$V\" -b \"$V\" -l \"$V\""),
      QUIET("gh release create \"$V\" --notes \"$V\""),
      QUIET("gh api \"repos/a/b/issues/$V\" -f \"body=$V\""),
      QUIET("gh api repos/a/b -F \"body=text: $V\""),
      QUIET("gh release download -p \"$V\" -- \"$V\""),
      QUIET("gh repo clone \"owner/$V\""),
      OPTION("gh release download ", "\"$V\" -p a.zip"),
      CODE("gh repo clone a/b -- ", "$V"),
      CODE("gh repo clone a/b -- --depth 1 ", "--upload-pack=\"$V\""),
      QUIET("gh repo clone a/b -- --branch \"$V\""),
      QUIET("gh repo clone a/b -- --depth 1 --branch \"$V\""),
      CODE("gh api repos/a/b -F ", "\"body=$V\""),
      CODE("gh pr list --json title --jq ", "\".[] | .$V\""),
      CODE("gh extension install ", "\"$V\""),
      QUIET("jq --arg name \"$V\" '.[$name]' \"$V\""),
      QUIET("jq -r -f filter.jq \"$V\""),
      QUIET("jq -n '$ARGS' --args \"$V\""),
      CODE("jq -r ", "\".$V\" a.json"),
      CODE("jq --arg a b ", "\"$V\""),
      QUIET("yq -o \"$V\" .a \"$V\""),
      QUIET("yq e .a \"$V\""),
      CODE("yq -i ", "\".a = \\\"$V\\\"\" a.yml"),
      CODE("yq eval ", "\".$V\" a.yml"),
  };
  assert_commands(cases);
}

#define NOTE(before, rest)                                                                         \
  { before rest, "arg-injection/001 note " rest }

TEST(a_program_with_no_entry_is_a_note) {
  static const Case cases[] = {
      NOTE("no-such-tool ", "\"$V\""),
      NOTE("no-such-tool ", "a$V"),
      NOTE("git no-such-command ", "\"$V\""),
      NOTE("no-such-tool -- \"$V\" \"a$V\"; mkdir \"$V\"; cd \"$V\"; ./a.sh \"$V\"; other ",
           "\"$V\""),
  };
  assert_commands(cases);
}

TEST(words_that_reach_a_second_parser) {
  static const Case cases[] = {
      OPTION("cargo test -- ", "\"$V\""),
      OPTION("cargo bench name -- --exact ", "\"$V\""),
      OPTION("cargo clippy -- -D warnings ", "\"$V\""),
      QUIET("cargo test -- -- \"$V\"; cargo test -- --skip \"$V\"; cargo run -- \"$V\""),
      CODE("go build -ldflags ", "\"-X main.v=$V\""),
      CODE("go build -ldflags ", "\"-X 'main.v=$GITHUB_HEAD_REF'\""),
      CODE("go build -ldflags ", "\"-s -extld=$GITHUB_HEAD_REF\""),
      QUIET("go build -ldflags \"-X main.v=$GITHUB_HEAD_REF\""),
      SHELL("parallel ", "\"echo $V\" ::: a"),
      OPTION("parallel sort ", "{} ::: \"$V\""),
      QUIET("parallel echo {} ::: \"$V\"; echo \"$V\" | parallel gzip"),
      SHELL("tmux new -d -s \"$V\" ", "\"echo $V\""),
      CODE("tmux send-keys -t a ", "\"echo $V\" Enter"),
      SHELL("claude --bg --exec ", "\"echo $V\""),
  };
  assert_commands(cases);
}

TEST(values_are_not_taken_for_operands) {
  static const Case cases[] = {
      QUIET("docker build -c \"$V\" ."),
      QUIET("git format-patch --filename-max-length \"$V\" main"),
      QUIET("curl --expand-url \"$V\""),
      CODE("curl --expand-url https://a.example --variable ", "\"$V\""),
      QUIET("curl --expand-url https://a.example --variable \"a=$V\""),
      CODE("curl --expand-data ", "\"$V\""),
      QUIET("pip install --resume-retries \"$V\" a"),
      QUIET("kubectl autoscale deployment/a --max \"$V\""),
      QUIET("kubectl create deployment a -r \"$V\""),
      QUIET("kubectl create ingress a --rule \"$V\""),
      QUIET("git config set user.name \"$V\"; git config get \"$V\""),
      CODE("git config set --global core.pager ", "\"$V\""),
      CODE("git config set ", "\"$V\" a"),
      QUIET("aws s3api get-object --bucket \"$V\"; gcloud run deploy a --image \"$V\""),
      OPTION("aws s3 cp ", "\"$V\" s3://a"),
      QUIET("apt-get install -y -- \"$V\"; brew install \"$V\"; rustup toolchain install \"$V\""),
      QUIET("cp \"$V\" \"$V\"; black \"$V\"; just test \"$V\""),
      OPTION("soffice --headless --convert-to pdf ", "\"$V\""),
      OPTION("docker-compose run ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(platform_tools) {
  static const Case cases[] = {
      QUIET("az group create --name \"$V\" --description \"about $V\""),
      CODE("az vm run-command invoke -n a --scripts ", "\"echo $V\""),
      QUIET("az vm run-command invoke -n a --scripts @a.sh --parameters \"a$V\""),
      {"gcloud compute ssh vm --command \"echo $V\"", "shell-injection/001 error \"echo"},
      {"gcloud beta compute ssh vm --zone a --command \"echo $V\"",
       "shell-injection/001 error \"echo"},
      QUIET("gcloud compute ssh vm --command 'echo $V'; gcloud run deploy a --command \"a$V\""),
      OPTION("gcloud compute instances describe ", "\"$V\""),
      CODE("az group create --description ", "\"$V\""),
      CODE("az group create --tags ", "\"title=$V\""),
      QUIET("bazel test --test_filter \"$V\" \"//$V\""),
      OPTION("bazel build ", "\"$V\""),
      CODE("bazel build ", "\"--workspace_status_command=$V\""),
      OPTION("open ", "\"$V\""),
      QUIET("open \"https://example.com/$V\""),
      OPTION("run0 -u a git fetch ", "\"$V\""),
      PROGRAM("launchctl asuser 501 ", "\"$V\""),
      CODE("runas /user:a ", "\"$V\""),
      QUIET("security unlock-keychain -p \"$V\" a; security import a -P \"$V\""),
      OPTION("security export ", "\"$V\""),
      QUIET("xcodebuild test -only-testing \"$V\" -testPlan \"$V\""),
      QUIET("semgrep --baseline-commit \"$V\"; cursor-agent --mode \"$V\" -p a"),
      CODE("cursor-agent --plugin-dir ", "\"$V\""),
      CODE("apk add --uvol-manager ", "\"$V\""),
      CODE("pwsh -o XML -cwa ", "\"echo $V\""),
      QUIET("pwsh -cwa 'echo $args' \"$V\""),
      CODE("conda install -c ", "\"$V\" a"),
      QUIET("conda create -n \"$V\" \"python=$V\""),
      CODE("bundle install --gemfile ", "\"$V\""),
      OPTION("brew bundle exec git fetch ", "\"$V\""),
      QUIET("brew bundle; brew bundle check; maturin build -F \"$V\" --target \"$V\""),
      CODE("maturin build -i ", "\"$V\""),
      OPTION("maturin upload ", "\"$V\""),
      OPTION("corepack enable ", "\"$V\""),
      CODE("swift build --toolset ", "\"$V\""),
      SHELL("flox activate --command ", "\"echo $V\""),
  };
  assert_commands(cases);
}

TEST(every_entry_says_how_it_was_checked) {
  size_t programs = 0;
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    ProgramName row = catalog_program_name(i);
    if (strcmp(row.name, row.program->name) != 0)
      continue;
    programs++;
    if (!catalog_program_checks_find(str_from(row.name)))
      fail_msg("catalog/tables/program_checks.tsv has no row for %s", row.name);
  }
  assert_int_equal(programs, CATALOG_PROGRAM_CHECKS_COUNT);
}

TEST(text_tools) {
  static const Case cases[] = {
      QUIET("grep -e \"$V\" \"$V\"; head -n \"$V\" \"$V\"; tail \"$V\"; cut -d \"$V\" -f 1; tr "
            "\"$V\" x"),
      QUIET("cat \"$V\"; tee \"$V\"; wc -l \"$V\"; base64 -w 0 \"$V\"; basename \"$V\"; dirname "
            "\"$V\""),
      QUIET("uniq -c \"$V\"; mktemp -p \"$V\"; date -d \"$V\"; rm -f \"$V\"; chmod +x \"$V\""),
      QUIET("sort -t \"$V\" -k \"$V\" \"./$V\""),
      OPTION("sort -u ", "\"$V\""),
      QUIET("split -l \"$V\" -- \"$V\""),
      OPTION("split -l 1 ", "\"$V\""),
      SHELL("split --filter ", "\"gzip > $V\" a"),
      QUIET("rg -e \"$V\" -g \"$V\" src"),
      QUIET("rg -F -- \"$V\" src"),
      OPTION("rg -n ", "\"$V\" src"),
      CODE("rg --pre ", "\"$V\" a"),
  };
  assert_commands(cases);
}

TEST(node_package_managers) {
  static const Case cases[] = {
      QUIET("npm publish --tag \"$V\" --access public"),
      QUIET("npm view \"$V\" version"),
      QUIET("npm install \"left-pad@$V\""),
      QUIET("npm run build -- \"$V\""),
      QUIET("npm -w \"$V\" test"),
      OPTION("npm install ", "\"$V\""),
      OPTION("npm run build ", "\"$V\""),
      CODE("npm --script-shell ", "\"$V\" test"),
      QUIET("npx --yes prettier --check -- \"$V\""),
      PROGRAM("npx --yes ", "\"$V\""),
      SHELL("npx -c ", "\"echo $V\""),
      CODE("npx -p ", "\"$V\" tool"),
      QUIET("yarn build \"$V\""),
      QUIET("yarn version --new-version \"$V\""),
      OPTION("yarn add ", "\"$V\""),
      CODE("yarn run ", "\"$V\""),
      QUIET("pnpm --filter \"$V\" build"),
      QUIET("pnpm run build \"$V\""),
      OPTION("pnpm add ", "\"$V\""),
      PROGRAM("pnpm dlx ", "\"$V\""),
      OPTION("pnpm exec sort ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(python_tools) {
  static const Case cases[] = {
      QUIET("pip install \"requests==$V\""),
      QUIET("pip3 install -r \"requirements/$V.txt\""),
      QUIET("eval \"$(pnpm vercel deploy -m \"a=$V\")\""),
      {"pip install -U -- \"$V\"", "S10 error pip"},
      OPTION("pip install -U ", "\"$V\""),
      OPTION("python3 -m pip install ", "\"$V\""),
      CODE("pip install --index-url ", "\"$V\" a"),
      QUIET("uv sync --python \"$V\" --extra \"$V\""),
      QUIET("uv run --with \"ruff==$V\" tool.py \"$V\""),
      QUIET("uv python install \"$V\""),
      OPTION("uv pip install ", "\"$V\""),
      OPTION("uv run --frozen pytest ", "\"$V\""),
      QUIET("uvx --from \"ruff==$V\" ruff check -- \"$V\""),
      CODE("uvx --from ", "\"$V\" ruff"),
      PROGRAM("uvx ", "\"$V\""),
      QUIET("pytest -k \"$V\" -m \"$V\" \"tests/$V\""),
      QUIET("pytest --option-of-a-plugin \"$V\""),
      OPTION("pytest -q ", "\"$V\""),
      OPTION("pytest -- ", "\"$V\""),
      CODE("pytest -o ", "\"addopts=$V\""),
      QUIET("tox -e \"$V\" -- \"$V\""),
      OPTION("tox run ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(compilers_and_build_tools) {
  static const Case cases[] = {
      QUIET("go test ./... -run \"$V\""),
      QUIET("go build -tags \"$V\" ."),
      QUIET("go run ./tool \"$V\""),
      QUIET("go get \"$V\""),
      OPTION("go test ./... ", "\"$V\""),
      OPTION("go build ", "\"$V\""),
      CODE("go vet -vettool ", "\"$V\" ."),
      QUIET("cargo +nightly build -p \"$V\" --target \"$V\" --features \"$V\""),
      QUIET("cargo run --release -- \"$V\""),
      QUIET("cargo search \"$V\""),
      OPTION("cargo test ", "\"$V\""),
      CODE("cargo --config ", "\"$V\" build"),
      QUIET("mvn -B -pl \"$V\" \"-Drevision=$V\" verify"),
      CODE("mvn ", "\"-Dexec.args=$V\" exec:exec"),
      CODE("./mvnw -s ", "\"$V\" verify"),
      QUIET("./gradlew test --tests \"$V\" \"-Pversion=$V\""),
      QUIET("gradle \":$V:build\""),
      OPTION("./gradlew ", "\"$V\""),
      CODE("gradle -I ", "\"$V\" build"),
      QUIET("cmake -S . -B \"$V\" -G \"$V\" \"-DCMAKE_BUILD_TYPE=$V\""),
      QUIET("cmake --build \"$V\" --config \"$V\" -j \"$V\""),
      CODE("cmake --build out --target ", "\"$V\""),
      QUIET("cmake -E make_directory \"$V\""),
      OPTION("cmake ", "\"$V\""),
      CODE("cmake ", "\"-DCMAKE_C_COMPILER=$V\" ."),
      PROGRAM("cmake -E env A=b ", "\"$V\""),
      QUIET("gcc -I \"$V\" \"-DNAME=$V\" -o \"$V\" \"./$V\""),
      OPTION("gcc-12 -c ", "\"$V\""),
      OPTION("clang++ -- ", "\"$V\""),
      CODE("cc ", "\"-fplugin=$V\" a.c"),
      QUIET("java \"-Dname=$V\" -jar app.jar \"$V\""),
      QUIET("java -cp lib Main \"$V\""),
      OPTION("java ", "$V -jar app.jar"),
      CODE("java -jar ", "\"$V\""),
      QUIET("javac -d \"$V\" --release \"$V\" \"src/$V\""),
      OPTION("javac ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(remote_tools) {
  static const Case cases[] = {
      QUIET("hg log -- \"$V\""),
      QUIET("hg commit \"--message=$V\""),
      OPTION("hg log -r ", "\"$V\""),
      OPTION("hg clone ", "\"$V\""),
      CODE("hg --config ", "\"hooks.update=$V\" update"),
      QUIET("ssh -p \"$V\" -o \"User=$V\" -- \"$V\" uptime"),
      OPTION("ssh ", "\"$V\" uptime"),
      CODE("ssh -o ", "\"$V\" host"),
      SHELL("ssh host ", "\"ls $V\""),
      QUIET("scp a \"$V\""),
      OPTION("scp ", "\"$V\" host:"),
      QUIET("sftp -P \"$V\" -- \"$V\""),
      OPTION("sftp ", "\"$V\""),
      QUIET("ssh-keygen -t ed25519 -C \"$V\" -f key"),
      OPTION("ssh-keygen -l ", "\"$V\""),
      QUIET("rsync -az --exclude \"$V\" \"./$V\" host:"),
      OPTION("rsync -az a ", "\"$V\""),
      CODE("rsync -e ", "\"ssh -p $V\" a host:"),
      QUIET("wget -nv -O \"$V\" \"https://example.com/$V\""),
      OPTION("wget -qO- ", "\"$V\""),
      CODE("wget -e ", "\"$V\" https://example.com"),
      QUIET("lftp -u \"$V\" -- \"$V\""),
      CODE("lftp -e ", "\"get $V\" host"),
      QUIET("dig +short -q \"$V\""),
      OPTION("dig +short ", "\"$V\""),
      QUIET("socat -T \"$V\" - TCP:localhost:80"),
      CODE("socat - ", "\"TCP:$V:80\""),
      QUIET("sendmail -f \"$V\" -- \"$V\""),
      OPTION("sendmail -i ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(archivers) {
  static const Case cases[] = {
      QUIET("bsdtar -cf a.tar b \"$V\""), OPTION("bsdtar -xf a.tar ", "\"$V\""),
      QUIET("zip -r a.zip -- \"$V\""),    QUIET("zip -r a.zip . -x \"$V\""),
      OPTION("zip -r a.zip ", "\"$V\""),  QUIET("unzip -q a.zip -d \"$V\""),
      OPTION("unzip a.zip ", "\"$V\""),   QUIET("7z l \"$V\""),
      QUIET("7z x a.7z \"-o$V\""),        OPTION("7z x a.7z ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(databases_and_cryptography) {
  static const Case cases[] = {
      QUIET("psql -d \"$V\" -v \"name=$V\" -f query.sql"),
      OPTION("psql ", "\"$V\""),
      CODE("psql -Atc ", "\"select '$V'\""),
      QUIET("mysql -u \"$V\" \"-p$V\" -D \"$V\""),
      OPTION("mysql ", "\"$V\""),
      CODE("mariadb -Ne ", "\"select '$V'\""),
      QUIET("sqlite3 -separator \"$V\" \"./$V\" .tables"),
      OPTION("sqlite3 ", "\"$V\" .tables"),
      CODE("sqlite3 a.db ", "\"select '$V'\""),
      QUIET("gpg --batch -u \"$V\" --verify a.sig \"$V\""),
      OPTION("gpg --verify ", "\"$V\""),
      QUIET("openssl req -new -subj \"$V\" -passin \"pass:$V\""),
      QUIET("openssl s_client -connect \"$V\" -servername \"$V\""),
      OPTION("openssl dgst -sha256 ", "\"$V\""),
      CODE("openssl req -config ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(containers_and_services) {
  static const Case cases[] = {
      QUIET("docker run --rm -e \"A=$V\" --name \"$V\" \"image:$V\" echo \"$V\""),
      QUIET("docker run --entrypoint tool image \"$V\""),
      QUIET("docker build -t \"$V\" --build-arg \"A=$V\" ."),
      QUIET("docker tag \"$V\" \"$V\"; docker push \"$V\"; docker login -u \"$V\" \"$V\""),
      OPTION("docker run --rm ", "\"$V\" true"),
      SHELL("docker exec app sh -c ", "\"echo $V\""),
      OPTION("docker buildx build ", "$V ."),
      QUIET("helm upgrade --install -n \"$V\" --set \"image.tag=$V\" app ./chart"),
      QUIET("helm package --version \"$V\" -d \"$V\" -- \"$V\""),
      OPTION("helm package ./chart ", "\"$V\""),
      OPTION("helm pull a/b ", "\"$V\""),
      OPTION("helm show values ", "\"$V\" --password a"),
      OPTION("helm repo add a ", "\"$V\""),
      OPTION("helm repo up ", "\"$V\""),
      QUIET("helm repo add -- a \"$V\"; helm show chart --repo \"$V\" a"),
      OPTION("helm install ", "\"$V\" ./chart"),
      CODE("helm template --post-renderer ", "\"$V\" ./chart"),
      QUIET("logrotate -f \"/etc/logrotate.d/$V\""),
      CODE("logrotate -m ", "\"$V\" a.conf"),
  };
  assert_commands(cases);
}

TEST(converters) {
  static const Case cases[] = {
      QUIET("ffmpeg -ss \"$V\" -i \"$V\" -c:v \"$V\" \"./$V\""),
      OPTION("ffmpeg -i a.mp4 ", "\"$V\" b.mp4"),
      CODE("ffmpeg -i a.mp4 -vf ", "\"drawtext=text=$V\" b.mp4"),
      QUIET("pandoc -M \"title=$V\" -o \"$V\" -- \"$V\""),
      OPTION("pandoc ", "\"$V\" -o a.html"),
      CODE("pandoc --lua-f ", "\"$V\" a.md"),
  };
  assert_commands(cases);
}

TEST(android_devices) {
  static const Case cases[] = {
      SHELL("adb shell input text ", "\"$V\""),
      SHELL("adb -s a shell -t ", "\"am start -d $V\""),
      SHELL("adb wait-for-device shell getprop ", "\"$V\""),
      QUIET("adb shell input text \"$(printf %q \"$V\")\""),
      SHELL("adb shell cmd locale set-app-locales ", "\"$V\""),
      SHELL("adb exec-out ", "\"cat $V\""),
      SHELL("adb exec-out sh -c ", "\"cat $V\""),
      QUIET("adb exec-out cat \"$V\"; adb logcat -s \"$V\""),
      QUIET("adb -s \"$V\" install -r \"$V\"; adb pull \"$V\" a"),
      SHELL("adb wait-for-usb-recovery shell ls ", "\"$V\""),
      CODE("adb raw ", "\"shell:ls $V\""),
      CODE("adb -H ", "\"$V\" push a b"),
  };
  assert_commands(cases);
}

TEST(network_tools) {
  static const Case cases[] = {
      OPTION("nmap -Pn -T4 -sS ", "\"$V\""),
      OPTION("nmap -O ", "\"$V\""),
      QUIET("nmap -sV -p \"$V\" -oN \"$V\" -oX - \"-T$V\" -- \"$V\""),
      CODE("nmap --script ", "\"$V\" a"),
      CODE("nmap --script-help ", "\"$V\""),
      CODE("nmap -datadir ", "\"$V\" a"),
      QUIET("ping -c 1 \"$V\"; whois \"$V\""),
      QUIET("redis-cli -h a set \"$V\" \"$V\"; redis-cli --eval a.lua k \"$V\""),
      QUIET("redis-cli EVAL 'return 1' 0 \"$V\""),
      CODE("redis-cli ", "\"$V\" a"),
      QUIET("redis-cli -t \"$V\" --name \"$V\" --scan --count \"$V\""),
      QUIET("redis-cli script exists \"$V\""),
      CODE("redis-cli -t 1 ", "\"$V\" a"),
      CODE("redis-cli EVAL_RO ", "\"return $V\" 0"),
      CODE("redis-cli SCRIPT LOAD ", "\"return $V\""),
      CODE("redis-cli eval ", "\"return $V\" 0"),
  };
  assert_commands(cases);
}

TEST(ansible) {
  static const Case cases[] = {
      QUIET("ansible-playbook -l \"$V\" -t \"$V\" -i \"hosts/$V\" site.yml"),
      CODE("ansible-playbook -e ", "\"version=$V\" site.yml"),
      CODE("ansible-playbook -- ", "\"$V\""),
      CODE("ansible ", "\"$V\" -m ping"),
      CODE("ansible -m ping -- ", "\"web-$V\""),
      CODE("ansible-playbook -u ", "\"$V\" site.yml"),
      CODE("ansible-playbook --become-user ", "\"$V\" site.yml"),
      CODE("ansible all -a ", "\"echo $V\""),
  };
  assert_commands(cases);
}

TEST(media_tools) {
  static const Case cases[] = {
      QUIET("yt-dlp --playlist-end \"$V\" --referer \"$V\" --ies \"$V\" -- \"$V\""),
      CODE("yt-dlp --js-runtimes ", "\"$V\" a"),
      CODE("yt-dlp --use-postprocessor ", "\"$V\" a"),
      QUIET("exiftool -fileOrder4 \"$V\" -diff \"$V\" --ext \"$V\" -w+! \"$V\" a.jpg"),
      CODE("exiftool -p ", "\"name=$V\" a.jpg"),
      CODE("exiftool -api ", "\"Filter^=$V\" a.jpg"),
      QUIET("exiftool \"-comment=$V\" \"-publisher=$V\" -d \"$V\" -- \"$V\""),
      OPTION("exiftool -P ", "\"$V\" a.jpg"),
      CODE("exiftool ", "\"-FileName<$V\" a.jpg"),
      CODE("exiftool -IF ", "\"$V\" a.jpg"),
      CODE("exiftool -p ", "\"$V\" a.jpg"),
      CODE("exiftool -api ", "\"Filter=$V\" a.jpg"),
      QUIET("tesseract \"$V\" \"$V\" -l \"$V\""),
      QUIET("tesseract a.png out -c \"tessedit_char_whitelist=$V\""),
      CODE("tesseract a.png out -c ", "\"$V\""),
      CODE("tesseract a.png out ", "\"$V\""),
      QUIET("godot --headless --path \"$V\" -s a.gd -- \"$V\""),
      OPTION("godot --headless ", "\"$V\" a"),
      CODE("godot --headless --script ", "\"$V\""),
  };
  assert_commands(cases);
}

TEST(fd) {
  static const Case cases[] = {
      OPTION("fd ", "\"$V\" src"),
      QUIET("fd -e \"$V\" -- \"$V\"; fd -e c -x grep -e \"$V\""),
      QUIET("fd --maxdepth \"$V\" --mindepth \"$V\" a"),
      CODE("fd a ", "\"-x$V\""),
      SHELL("fdfind -x sh -c ", "\"echo $V\""),
  };
  assert_commands(cases);
}

TEST(agents) {
  static const Case cases[] = {
      QUIET("claude --setting-sources user --model \"$V\" -p \"Summarise: $V\""),
      OPTION("claude --setting-sources user -p ", "\"$V\""),
      CODE("claude --setting-sources user --mcp-config ", "\"$V\" -p hello"),
      QUIET("codex exec -m \"$V\" -- \"$V\""),
      OPTION("codex exec ", "\"$V\""),
      QUIET("gemini -m \"$V\" \"--prompt=$V\""),
      OPTION("gemini ", "\"$V\""),
      QUIET("opencode run --title \"$V\" \"--model=$V\" -- hello"),
      PROMPT("opencode run -- \"", "$V\""),
      {"opencode run \"$V\"", "arg-injection/001 error \"$V\"\nprompt-injection/001 error $V"},
      QUIET("copilot --model \"$V\" -p \"$V\""),
      CODE("copilot --additional-mcp-config ", "\"$V\" -p hello"),
      PROMPT("crush run \"", "$V\""),
      QUIET("cursor-agent -p -- \"$V\""),
      OPTION("cursor-agent -p ", "\"$V\""),
      QUIET("aider -m \"$V\""),
      SHELL("aider --test-cmd ", "\"make $V\""),
  };
  assert_commands(cases);
}

TEST(other_interpreters) {
  static const Case cases[] = {
      QUIET("deno run -A main.ts \"$V\"; deno test --filter \"$V\""),
      CODE("deno eval ", "\"console.log('$V')\""),
      QUIET("bun run build \"$V\"; bunx prettier -- \"$V\""),
      CODE("bun -e ", "\"$V\""),
      PROGRAM("bunx ", "\"$V\""),
      QUIET("lua a.lua \"$V\"; tsx a.ts \"$V\"; Rscript a.R \"$V\"; osascript a.scpt \"$V\""),
      CODE("lua5.4 -e ", "\"print('$V')\""),
      CODE("ts-node -e ", "\"$V\""),
      CODE("Rscript -e ", "\"library($V)\""),
      CODE("osascript -e ", "\"say $V\""),
  };
  assert_commands(cases);
}

TEST(environment_runners) {
  static const Case cases[] = {
      QUIET("poetry version \"$V\"; conda run -n \"$V\" ls; corepack prepare \"$V\""),
      OPTION("poetry run pytest ", "\"$V\""),
      OPTION("pipenv run pytest ", "\"$V\""),
      OPTION("conda run -n test pytest ", "\"$V\""),
      OPTION("corepack pnpm add ", "\"$V\""),
      QUIET("pipx run --spec \"ruff==$V\" ruff check -- \"$V\""),
      PROGRAM("pipx run ", "\"$V\""),
      PROGRAM("bundle exec ", "\"$V\""),
      QUIET("strace -f -e \"$V\" ls \"$V\""),
      CODE("strace -o ", "\"$V\" ls"),
  };
  assert_commands(cases);
}

// A row under another name would prove nothing that `explain` could show.
TEST(each_witness_names_an_entry) {
  for (size_t i = 0; i < CATALOG_WITNESSES_COUNT; i++) {
    const Grammar *entry = catalog_program(str_from(catalog_witnesses[i].program));
    assert_non_null(entry);
    assert_string_equal(entry->name, catalog_witnesses[i].program);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_that_take_commands),
      cmocka_unit_test(a_program_with_no_entry_may_be_a_wrapper),
      cmocka_unit_test(github_and_filters),
      cmocka_unit_test(a_program_with_no_entry_is_a_note),
      cmocka_unit_test(words_that_reach_a_second_parser),
      cmocka_unit_test(values_are_not_taken_for_operands),
      cmocka_unit_test(every_entry_says_how_it_was_checked),
      cmocka_unit_test(platform_tools),
      cmocka_unit_test(text_tools),
      cmocka_unit_test(node_package_managers),
      cmocka_unit_test(python_tools),
      cmocka_unit_test(compilers_and_build_tools),
      cmocka_unit_test(remote_tools),
      cmocka_unit_test(archivers),
      cmocka_unit_test(databases_and_cryptography),
      cmocka_unit_test(containers_and_services),
      cmocka_unit_test(converters),
      cmocka_unit_test(android_devices),
      cmocka_unit_test(network_tools),
      cmocka_unit_test(ansible),
      cmocka_unit_test(media_tools),
      cmocka_unit_test(fd),
      cmocka_unit_test(agents),
      cmocka_unit_test(other_interpreters),
      cmocka_unit_test(environment_runners),
      cmocka_unit_test(each_witness_names_an_entry),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
