// What a Bash(...) grant lets an agent do. Its pattern is walked as a command, with a hole for each
// `*`, and the catalog says what the holes can become.
#pragma once

#include "lint/policy/policy.h"

typedef enum {
  REACH_NARROW,
  REACH_FETCH,   // any address, by the agent's own tool; never a Bash grant's
  REACH_OPTION,  // a dangerous option
  REACH_NETWORK, // any request
  REACH_CODE,    // anything at all
} ReachKind;

typedef struct {
  ReachKind kind;
  const char *how; // "`git -c` sets keys that run commands"
} Reach;

Reach grant_reach(Lint *lint, const Grant *grant);
