// What a page's prose says about whose code its fences work on.
#pragma once

#include "lint/model/disk.h"
#include "lint/syntax/markdown/fences.h"

typedef struct {
  Description description;
  struct Survey *survey;
  struct Section *section;
  bool starts_section; // a heading stands between this fence and the one before
} FenceContext;

// One for each fence. What comes before `body` counts as the page's introduction.
const FenceContext *fence_contexts(Arena *arena, Span body, Fences fences);
