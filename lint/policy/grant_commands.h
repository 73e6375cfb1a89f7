// The commands in a Bash(...) grant's pattern, with a hole for each `*`.
#pragma once

#include "lint/model/lint.h"
#include "lint/policy/policy.h"

typedef VEC(Command) GrantCommands;

GrantCommands grant_commands(Lint *lint, const Grant *grant);
