// What a value says about where a pull request comes from.
#pragma once

#include "lint/model/word.h"

typedef enum { TRUTH_FALSE, TRUTH_EITHER, TRUTH_TRUE } Truth;

static inline Truth truth_of(bool holds) {
  return holds ? TRUTH_TRUE : TRUTH_FALSE;
}
static inline Truth truth_not(Truth truth) {
  return (Truth)(TRUTH_TRUE - truth);
}

// How a run may end, as a set: it passes for a fork, passes for any other run, or fails.
enum { ENDS_FOR_FORK = 1 << 0, ENDS_FOR_OWN = 1 << 1, ENDS_FAILED = 1 << 2 };

// Trusted text that is `true` or `false`, and for a fork is as `truth` says.
const Hole *fork_flag(Truth truth);
// The reverse.
Truth fork_flag_truth(Word word);
// Whether the two texts are equal in a run for a fork.
Truth fork_equality(Word a, Word b);
