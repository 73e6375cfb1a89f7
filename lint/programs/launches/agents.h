// Launches of a coding agent that has no person to answer its trust prompt.
#pragma once

#include "base/map.h"
#include "catalog/tables/agent_configuration.h" // what an agent loads from its working folder
#include "catalog/tables/agents.h"
#include "lint/programs/walk/walk.h"

// The agent that `walk` launches headless, or null.
const AgentsRow *agent_launched(Arena *arena, const Walk *walk);
// Whether the launch uses what switch the agent has to keep a repository's configuration out.
// `exported` maps the variables that earlier commands have exported to their Words.
bool agent_switch_is_set(Arena *arena, const AgentsRow *agent, const Walk *walk,
                         const Map *exported);
// How to launch it so ("with `--setting-sources user`"), or null if there is nothing to add.
const char *agent_switch_advice(Arena *arena, const AgentsRow *agent, const Walk *walk);
// Where the agent works, by its own option or the command's folder. Null: where the script began.
const Word *agent_folder(Arena *arena, const AgentsRow *agent, const Walk *walk);
// What the agent prints or stores. `source` is how the flow names it.
Word agent_answer(Arena *arena, Str source, Span span);
// The messages of a run of Claude Code, as a JSON list. `name` begins the names of their members.
Word agent_messages(Arena *arena, Str name, Span span);
