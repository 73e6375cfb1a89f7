// What commands print, as far as their words and their input tell.
#pragma once

#include "lint/model/data.h"
#include "lint/model/lint.h"
#include "lint/programs/walk/walk.h"

#define GITHUB_API_URL "https://api.github.com/"

Word command_output(Lint *lint, const Walk *walk);
// A record of the command's untrusted variables that `text` names, in front of `rest`.
const Data *mentioned_variables(Arena *arena, const Command *command, Word text, const Data *rest);

// For a command that prints a stranger's text, or only safe fields of it: gh, git, jq on an event
// file. False for any other.
bool stranger_output(Lint *lint, const Walk *walk, Word *output);
// What curl or wget gets from GitHub's API or from a model's. False for any other command.
bool stranger_reply(Arena *arena, const Walk *walk, Word *reply);
// The file that it is told to store the reply in, or null.
const Word *stranger_reply_file(const Walk *walk);
