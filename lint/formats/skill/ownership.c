#include "lint/formats/skill/ownership.h"

#include "lint/programs/launches/statements.h"

enum { DEEPEST_HEADING = 6 };

typedef struct Section {
  struct Section *outer;
  size_t level;
  Str heading; // until it has been read
  bool is_set_up;
  const Layer *claim;
} Section;

typedef struct {
  Span span;
  Section *section;
} Prose;

typedef struct Survey {
  Arena *arena;
  Section page;
  Section *section;
  Span prose; // since the last heading or fence
  VEC(Prose) unsearched;
} Survey;

static void end_prose(Survey *survey, uint32_t end, uint32_t next) {
  survey->prose.end = end > survey->prose.start ? end : survey->prose.start;
  VEC_PUSH(survey->arena, survey->unsearched, (Prose){survey->prose, survey->section});
  survey->prose.start = next > survey->prose.end ? next : survey->prose.end;
}

static void search_prose(Survey *survey) {
  for (size_t i = 0; i < survey->unsearched.count && !survey->page.claim; i++) {
    OwnershipClaim claim = prose_claim(survey->arena, survey->unsearched.items[i].span);
    Section *section = claim.covers_file ? &survey->page : survey->unsearched.items[i].section;
    if (claim.span.source && !section->claim) {
      Layer layer = layer_new(survey->arena, &(Setting){0}, LAYER_DESCRIBED, claim.span,
                              "this says that the code is someone else's");
      section->claim = ARENA_CLONE(survey->arena, layer);
    }
  }
  survey->unsearched.count = 0;
}

static const Layer *find_claim(const Description *description) {
  const FenceContext *context = (const FenceContext *)description;
  search_prose(context->survey);
  const Section *section = context->section;
  while (!section->claim && section->outer)
    section = section->outer;
  return section->claim;
}

static bool is_under_set_up_heading(const Description *description) {
  const FenceContext *context = (const FenceContext *)description;
  for (Section *section = context->section; section; section = section->outer) {
    if (section->heading.len)
      section->is_set_up = heading_names_set_up(context->survey->arena, section->heading);
    section->heading = STR("");
    if (section->is_set_up)
      return true;
  }
  return false;
}

static void read_headings(Survey *survey, Span body, uint32_t end) {
  Str file = body.source->text;
  Str rest =
      str_slice(file, survey->prose.start > body.start ? survey->prose.start : body.start, end);
  for (Str line; str_next(&rest, '\n', &line);) {
    size_t level = 0;
    while (str_at(line, level) == '#')
      level++;
    if (!level || level > DEEPEST_HEADING || str_at(line, level) != ' ')
      continue;
    uint32_t start = (uint32_t)(line.data - file.data);
    end_prose(survey, start, start);
    Section section = {.outer = survey->section, .level = level, .heading = line};
    while (section.outer->level >= level)
      section.outer = section.outer->outer;
    survey->section = ARENA_CLONE(survey->arena, section);
  }
}

const FenceContext *fence_contexts(Arena *arena, Span body, Fences fences) {
  FenceContext *contexts = ARENA_ARRAY(arena, FenceContext, fences.count);
  Survey *survey = ARENA_NEW(arena, Survey);
  *survey = (Survey){.arena = arena, .section = &survey->page, .prose = {body.source, 0, 0}};
  for (size_t i = 0; i < fences.count; i++) {
    const Text *text = fences.items[i].text;
    Span code = text->str.len ? text_span(text, 0, text->str.len) : fences.items[i].info;
    read_headings(survey, body, code.start);
    end_prose(survey, code.start, code.end);
    contexts[i] = (FenceContext){{find_claim, is_under_set_up_heading},
                                 survey,
                                 survey->section,
                                 i && survey->section != contexts[i - 1].section};
  }
  if (fences.count) {
    read_headings(survey, body, body.end);
    end_prose(survey, body.end, body.end);
  }
  return contexts;
}
