// Which of a makefile's rules one run of make may come to.
#pragma once

#include "lint/languages/make/expand.h"

typedef struct {
  Word targets;
  Word prerequisites;
  VEC(Passage) recipe;
  bool is_reached;
} MakeRule;

typedef VEC(MakeRule) MakeRules;

// Takes the next word off `rest`. False once there is none.
bool make_next_word(Str *rest, Str *name);
// `operands` are make's own: its goals, and variables. A goal that is not known may be any target.
// `usual_goal` is empty unless the file names one.
void make_reach_rules(Arena *arena, MakeRules rules, Str usual_goal, Words operands);
