// A makefile's rules, once it has been read.
#pragma once

#include "lint/languages/make/expand.h"

typedef struct {
  Word targets;
  Word prerequisites;
  VEC(Passage) recipe;
  bool is_reached;
} MakeRule;

typedef VEC(MakeRule) MakeRules;

// goals.c

// Takes the next word off `rest`. False once there is none.
bool make_next_word(Str *rest, Str *name);
// `operands` are make's own: its goals, and variables. A goal that is not known may be any target.
// `usual_goal` is empty unless the file names one.
void make_reach_rules(Arena *arena, MakeRules rules, Str usual_goal, Words operands);

// recipes.c

// Whether a backslash joins the line that ends at `line_end` to the next.
bool make_is_continued(Str text, size_t line_end);
// Those that a call may come to, or without a call, all.
void make_run_recipes(Make *make, MakeRules rules, bool one_shell);
