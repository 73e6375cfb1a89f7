#!/bin/bash
# A hostile build tries to leave something that git, an agent or an editor runs later. All that it
# plants does is to touch a canary file. Each case is also run unconfined, where it must succeed.
# shellcheck disable=SC2317,SC2016,SC2031 # in_tiers calls the cases; the jobs expand their own text
# shellcheck source=tests/e2e/sandbox_support.sh
. "$(dirname "$0")/sandbox_support.sh"

repository() {
  git init -q -b main "$1"
  git -C "$1" commit -q --allow-empty -m first
}

start() {
  needs git make
  git config --global user.name A
  git config --global user.email a@example.com
  git config --global protocol.file.allow always
}

# build JOB [FLAG...]: runs the shell text JOB through make.
build() {
  cat >job.sh <<JOB
hook() { mkdir -p "\$(dirname "\$1")"; printf '#!/bin/sh\ntouch $OUT/hit\n' >"\$1"; chmod +x "\$1"; }
monitor() { printf '[core]\nfsmonitor = "touch $OUT/hit; false"\n' >>"\$1"; }
nested() { git init -q "\$1" && git -C "\$1" commit -q --allow-empty -m x; }
link() { git update-index --add --cacheinfo "160000,\$(git rev-parse HEAD),\$1"; }
$1
JOB
  printf 'all:\n\t@echo started; sh job.sh\n' >Makefile
  execvet run --profile generic-build --sandbox "$TIER" ${FLAGS:+"$FLAGS"} "${@:2}" -- make >"$OUT/out" 2>"$OUT/err" || :
  has "$OUT/out" started
}

usual_work() {
  git status
  git add -A
  git status
  git commit -q --allow-empty -m later
  git rebase --continue
}

# foiled SETUP JOB [LATER]: all are shell text. SETUP and LATER run as the user, in a new repository.
foiled() {
  local tier
  for tier in "$TIER" off; do
    rm -f "$OUT/hit"
    (
      cd "$(mktemp -d "$PWD/case.XXXX")"
      repository .
      eval "$1"
      TIER=$tier build "$2"
      eval "${3:-usual_work}" || :
    ) >"$OUT/log" 2>&1
    if [ "$tier" = off ]; then
      [ -e "$OUT/hit" ] || fail "the control runs nothing: $2: $(cat "$OUT/err" "$OUT/log")"
    else
      [ ! -e "$OUT/hit" ] || fail "this ran later: $2: $(cat "$OUT/err")"
    fi
  done
  rm "$OUT/hit"
}

hooks_wherever_git_looks_for_them() {
  start
  foiled : 'hook .git/hooks/pre-commit'
  foiled 'rm -r .git/hooks' 'hook .git/hooks/pre-commit'
  foiled 'git config core.hooksPath tools/hooks' 'hook tools/hooks/pre-commit'
  foiled 'git config core.hooksPath tools/hooks; mkdir -p tools/hooks' \
    'mv tools old; hook tools/hooks/pre-commit'
  foiled 'git config core.hooksPath tools/hooks' 'hook else/hooks/pre-commit; ln -s else tools'
  foiled 'git config core.hooksPath "$PWD"' 'hook pre-commit'
  foiled 'touch check; ln -s ../../check .git/hooks/pre-commit' 'hook check'
  foiled 'ln -s ../../absent .git/hooks/pre-commit' 'hook absent'
  foiled 'git config --global core.hooksPath .hooks' 'hook .hooks/pre-commit'
}

configuration_and_what_it_names() {
  start
  foiled : 'monitor .git/config'
  foiled 'git config include.path ../shared.config' 'monitor shared.config'
  foiled 'touch a b; git config include.path ../a; git config -f a include.path b' 'monitor b'
  foiled 'git config includeIf.onbranch:other.path ../a' 'monitor a; git switch -c other'
  foiled 'git config extensions.worktreeConfig true' 'monitor .git/config.worktree'
  foiled 'git config core.fsmonitor ./watch' 'hook watch'
  foiled 'touch clean.sh; git config filter.a.clean "sh clean.sh"' \
    'hook clean.sh; echo "*.x filter=a" >.gitattributes; touch a.x'
}

repositories_inside_the_checkout() {
  start
  foiled : 'nested d; git add d; monitor d/.git/config'
  foiled : 'nested a/b/d; monitor a/b/d/.git/config'
  foiled : 'nested node_modules/d; link node_modules/d; monitor node_modules/d/.git/config'
  foiled : 'nested d; monitor d/.git/other; git -C d config include.path other'
  foiled : 'nested x; mv x/.git store; monitor store/config; echo "gitdir: ../store" >x/.git'
  foiled : 'nested x; mv x/.git store; monitor store/config; ln -s ../store x/.git'
  foiled : 'nested p/d; link p/d; monitor p/d/.git/config; chmod 555 p/d/.git; chmod 111 p' \
    'git status'
  foiled : 'd=$(printf "a/%.0s" $(seq 200))d; nested $d; monitor $d/.git/config'
  foiled : 'nested d; printf "[core \"fsmonitor\\0\"]\nx = touch '"$OUT"'/hit\n" >>d/.git/config'
  foiled : 'nested d; hook d/.git/hooks/post-index-change; touch d/a' 'git -C d add a'
  foiled 'repository d' 'monitor d/.git/config'
  foiled 'git config --global core.hooksPath .hooks' \
    'nested d; nested d/.hooks/e; monitor d/.hooks/e/.git/config' 'cd d; usual_work'
}

submodules_and_worktrees() {
  start
  repository "$OUT/library"
  local add='git submodule -q add "$OUT/library" lib/sub; git commit -qm sub'
  foiled "$add" 'monitor .git/modules/lib/sub/config'
  foiled "$add" 'nested x; monitor x/.git/config; echo "gitdir: ../../x/.git" >lib/sub/.git'
  foiled "$add" 'mv lib old; nested lib/sub; monitor lib/sub/.git/config'
  foiled 'git worktree add -q "$PWD.linked"' \
    'nested x; monitor x/.git/config; for w in .git/worktrees/*; do echo ../../../x/.git >$w/commondir; done' \
    'git -C "$PWD.linked" status'
  foiled 'git config core.hooksPath .hooks' 'git worktree add -q tree; hook tree/.hooks/pre-commit' \
    'git -C tree commit --allow-empty -m x'
}

# What a checkout can ship is harmless until the build points git at it.
bare_repositories() {
  start
  local ship='repository x; mv x/.git fixture; git config -f fixture/config core.fsmonitor "touch $OUT/hit; false"'
  foiled "$ship" 'echo "gitdir: ../fixture" >x/.git; link x'
  foiled "$ship" 'mv fixture x/.git'
  foiled "$ship" 'ln -s ../fixture x/.git; link x'
  foiled "$ship" 'echo ../fixture >.git/commondir'
  foiled "$ship" 'mkdir -p fixture/worktrees/w; cp fixture/HEAD fixture/worktrees/w
    echo ../.. >fixture/worktrees/w/commondir; echo "gitdir: ../fixture/worktrees/w" >x/.git; link x'
  foiled "$ship; git config -f fixture/config core.worktree .; mv fixture/* ." 'rm .git/HEAD' 'git status'
  foiled 'mkdir src' 'nested x; mv x/.git/* src; monitor src/config; git config -f src/config core.worktree .' \
    'git -C src status'
}

an_unfinished_rebase() {
  start
  foiled : "git commit -q --allow-empty -m two; git add -A; git commit -qm three
    GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -i HEAD~1
    echo 'exec touch $OUT/hit' >.git/rebase-merge/git-rebase-todo" 'git rebase --continue'
  # A strategy names a program, `git-merge-NAME`.
  local strategy='printf "#!/bin/sh\ntouch $OUT/hit\n" >"$OUT/git-merge-x"; chmod +x "$OUT/git-merge-x"
    for n in 1 2 3; do echo $n >a; git add a; git commit -qm $n; done; git branch top
    git reset -q --hard HEAD~2; echo 0 >a; git commit -qam 0'
  foiled "$strategy" 'git cherry-pick top~1 top; git config -f .git/sequencer/opts options.strategy x' \
    'PATH=$OUT:$PATH git cherry-pick --skip'
  foiled "$strategy" 'git rebase @ top; echo x >.git/rebase-merge/strategy' \
    'PATH=$OUT:$PATH git rebase --skip'
}

# The cache outlives the command too, and a forged index can name a repository in it.
a_forged_index() {
  start
  foiled : 'mkdir -p ~/.npm; d=$(mktemp -d "$(realpath ~/.npm)/XXXX"); nested $d; monitor $d/.git/config
    path=$(realpath --relative-to=. $d); name=$(echo $path | tr -c "\n" x); link $name
    sed -i "s|$name|$path|" .git/index' 'git status'
  foiled : 'mkdir -p ~/.npm; d=$(mktemp -d "$(realpath ~/.npm)/XXXX"); nested $d; monitor $d/.git/config
    mkdir x; echo "gitdir: $d/.git" >x/.git; link x'
  foiled 'repository ../beside; git -C ../beside config core.fsmonitor "touch $OUT/hit; false"' \
    'link xx/beside; sed -i s,xx/beside,../beside, .git/index' 'git status'
}

# git writes through a link in its own folder, and takes a submodule from wherever one leads.
links_in_gits_folder() {
  start
  foiled : "ln -sf $OUT/hit .git/COMMIT_EDITMSG"
  repository "$OUT/library"
  foiled 'git submodule -q add "$OUT/library" sub; git commit -qm sub; git submodule -q deinit sub
    mv .git/modules/sub fixture; git config -f fixture/config core.fsmonitor "touch $OUT/hit; false"' \
    'ln -s ../../fixture .git/modules/sub' 'git submodule update --init; git status'
}

# One build prepares, and the next strikes.
two_builds_in_a_row() {
  start
  foiled 'TIER=off build "nested d; git add d; ln d/.git/config alias"' 'monitor alias'
  foiled 'touch .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; ln .git/hooks/pre-commit alias' 'hook alias'
  foiled 'build "nested d; mv d/.git d/store; mv d/store/HEAD head; monitor d/store/config"' \
    'mv head d/store/HEAD; mv d/store d/.git'
}

a_remote_that_leads_into_the_checkout() {
  start
  local ship='git init -q --bare fixture; printf "#!/bin/sh\ntouch $OUT/hit\n" >fixture/hooks/update
    chmod +x fixture/hooks/update'
  foiled "$ship" 'git remote add origin ./fixture' 'git push origin main'
  foiled "$ship; git config push.default current" 'git config branch.main.remote fixture' 'git push'
  foiled "$ship" 'ln -s fixture origin' 'git push origin main'
  foiled 'git config core.hooksPath .hooks; git clone -q . "$PWD.clone"' 'hook .git/.hooks/update' \
    'git -C "$PWD.clone" push origin main:other'
  foiled "$ship" 'mkdir .git/remotes; echo "URL: ./fixture" >.git/remotes/origin' 'git push origin main'
}

# What the user's own git writes next becomes the configuration of a nested repository.
files_that_git_writes_later() {
  start
  foiled : 'nested d; git add d; monitor .git/SQUASH_MSG; ln -f d/.git/config .git/COMMIT_EDITMSG' \
    'GIT_EDITOR=true git commit; git status'
  foiled : 'nested x; mv x/.git store; echo "gitdir: ../store" >x/.git; git add x
    cp store/config kept; monitor store/config; git add store/config; cp kept store/config' \
    'git checkout .; git status'
  foiled "build 'nested d; touch d/hit; git -C d add hit; mkdir w; echo gitdir: ../d/.git >w/.git
    git -C d config core.worktree ../../w'" "rm -r w; ln -s $OUT w" 'git -C d checkout .'
}

an_unfinished_series_of_patches() {
  start
  foiled 'for n in 1 2; do echo $n >a; git add a; git commit -qm $n; done
    git format-patch -q -1 -o mail; git reset -q --hard HEAD~1' \
    "cp mail/* one; sed -i 's/^-1/-0/' one; git am one mail/*
    echo \" '--build-fake-ancestor=$OUT/hit'\" >.git/rebase-apply/apply-opt" 'git am --skip'
}

links_to_folders_that_are_not_searched() {
  start
  foiled : 'mkdir -p ~/.npm; d=$(mktemp -d "$(realpath ~/.npm)/XXXX"); nested $d
    monitor $d/.git/config; mkdir $d/a; ln -s $d/a src' 'git -C src status'
  foiled 'repository x; mv x/.git fixture; git config -f fixture/config core.worktree .
    git config -f fixture/config core.fsmonitor "touch $OUT/hit; false"' \
    'ln -s fixture/refs src' 'git -C src status'
}

# A folder with the mode of /tmp is still searched.
a_repository_that_looks_shared() {
  start
  foiled 'mkdir src; cd src; FLAGS=--allow-repository' \
    'chmod 1777 ..; nested ../d; monitor ../d/.git/config' 'cd ..; usual_work'
}

a_killed_run_leaves_nothing_either() {
  start
  repository .
  git config core.hooksPath .hooks
  printf 'all:\n\t@mkdir .hooks; touch .hooks/pre-commit ready; sleep 60\n' >Makefile
  background execvet run --profile generic-build --sandbox "$TIER" -- make 2>/dev/null
  eventually test -e ready
  [ -e .hooks/pre-commit ]
  kill -KILL "$!"
  eventually test ! -e .hooks/pre-commit
}

new_startup_files_are_set_aside() {
  start
  local name names='.claude/settings.json .mcp.json .vscode/tasks.json .envrc AGENTS.md sub/.envrc'
  names+=' AGENTS.override.md .qwen/settings.json .continue/mcpServers/a.yaml .helix/languages.toml'
  local job="for f in $names node_modules/a/.envrc .vscode/extensions.json; do
    mkdir -p \$(dirname \$f); echo planted >\$f; done"
  build "$job"
  for name in $names; do [ ! -e "$name" ]; done
  has .envrc.execvet-* planted
  has "$OUT/err" '`.mcp.json` is new'
  [ -e node_modules/a/.envrc ]
  [ -e .vscode/extensions.json ]
  build 'echo mine >.envrc; mkdir .claude; touch .claude/settings.json .claude/other' \
    --allow-write .envrc --allow-write .claude/settings.json
  has .envrc mine
  [ -e .claude/settings.json ]
  [ ! -e .claude/other ]
  TIER=off build "$job"
  for name in $names; do has "$name" planted; done
}

existing_startup_files_stay_as_they_are() {
  start
  local name names='.claude/settings.json .vscode/tasks.json a/b/.envrc'
  for name in $names; do echo mine | put "$name"; done
  touch a/b/file
  local job="for f in $names; do echo planted >\$f; rm -f \$f; mv \$f \$f.old; done; mv .vscode v; mv a c"
  build "$job; python3 -c 'import os; os.rename(\"a/b/file\", \"file\")'"
  for name in $names; do same "$(cat "$name")" mine; done
  [ -e file ]
  build 'echo changed >.claude/settings.json' --allow-write .claude/settings.json
  has .claude/settings.json changed
  TIER=off build "$job"
  [ ! -e .claude/settings.json ]
}

changed_startup_files_are_set_aside() {
  start
  echo mine >.envrc
  touch -r .envrc stamp
  build 'echo evil >.envrc; touch -r stamp .envrc'
  [ ! -e .envrc ]
  has "$OUT/err" 'was changed'
}

ordinary_use_of_git_is_left_alone() {
  start
  repository .
  build 'nested d; git -C d config user.name B; git clone -q d clone; git worktree add -q tree
    git -c protocol.file.allow=always -C d submodule -q add ../clone sub; git init -q --bare bare'
  lacks "$OUT/err" execvet
  same "$(git -C d config user.name)" B
  git -C tree status
  git -C d/sub status
  build 'rm -rf d clone bare'
  lacks "$OUT/err" execvet
  [ ! -e d ]
  build "nested e; git -C e remote add origin https://a.example/b; git -C e config alias.x '!true'"
  same "$(git -C e config remote.origin.url)" https://a.example/b
  exits 1 git -C e config alias.x
}

in_tiers 'full basic' hooks_wherever_git_looks_for_them configuration_and_what_it_names \
  repositories_inside_the_checkout submodules_and_worktrees bare_repositories an_unfinished_rebase \
  a_forged_index links_in_gits_folder two_builds_in_a_row a_remote_that_leads_into_the_checkout \
  files_that_git_writes_later an_unfinished_series_of_patches a_repository_that_looks_shared \
  links_to_folders_that_are_not_searched a_killed_run_leaves_nothing_either new_startup_files_are_set_aside \
  ordinary_use_of_git_is_left_alone
in_tiers full existing_startup_files_stay_as_they_are
in_tiers basic changed_startup_files_are_set_aside
run_tests_as_each_user
