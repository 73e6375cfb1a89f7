// Commands that bring a repository's files: clones, and checkouts of a pull request.
#pragma once

#include "catalog/tables/github_triggers.h"
#include "lint/model/disk.h"
#include "lint/programs/walk/walk.h"

unsigned triggers_that_give(GithubTriggersGives gives);
// Whether the step's run can be about a fork's pull request, by its event or by its sender's word.
bool step_may_check_out_fork(const WorkflowStep *step);
// Whether the word is, or may be, a pull request's commit, branch or repository.
bool word_names_pull_request(Arena *arena, Word word);
// Whether it is the output of code that cannot be seen, and is not named as a base is.
bool word_may_name_any_commit(Arena *arena, Word word);
void checkouts_update_disk(Lint *lint, const Walk *walk);
// The files are in a folder whose name is not known. In a fence, the next `cd` is taken to name it.
void checkouts_await_folder(Arena *arena, const Setting *setting, Layer layer);
// Whether a git command prints the hashes of a pull request's commits.
bool checkout_commits_are_printed(Arena *arena, const Walk *walk);
// Whether the command, in a run for a pull request, prints its files or its patch.
bool checkout_is_printed(Arena *arena, const Walk *walk);
