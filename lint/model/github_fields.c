#include "lint/model/github_fields.h"

#include "catalog/tables/github_fields.h"
#include "catalog/tables/github_nulls.h"

enum { MAY_NAME = MAY_LETTERS | MAY_DASH, LONGEST_ENDING = 16 };

static const struct {
  Trust trust;
  unsigned may;
  const char *why;
} kinds[] = {
    [GITHUB_FIELDS_KIND_TEXT] = {TRUST_OUTSIDER, MAY_ANYTHING, "is text that an outsider writes"},
    [GITHUB_FIELDS_KIND_LINE] = {TRUST_OUTSIDER, MAY_ONE_LINE, "is text that an outsider writes"},
    [GITHUB_FIELDS_KIND_BRANCH] = {TRUST_OUTSIDER, MAY_BRANCH_NAME,
                                   "is a branch name that an outsider chooses"},
    [GITHUB_FIELDS_KIND_LOGIN] = {TRUST_OUTSIDER, MAY_NAME, "is an outsider's account name"},
    [GITHUB_FIELDS_KIND_REPOSITORY] = {TRUST_OUTSIDER, MAY_NAME | MAY_LEAD_DASH,
                                       "is a repository name that an outsider chooses"},
    [GITHUB_FIELDS_KIND_LOCATION] = {TRUST_OUTSIDER, MAY_NAME | MAY_SLASH,
                                     "names an outsider's repository"},
    [GITHUB_FIELDS_KIND_OBJECT] = {TRUST_OUTSIDER, MAY_ANYTHING,
                                   "holds text that an outsider writes"},
    [GITHUB_FIELDS_KIND_CALLER] = {TRUST_CALLER, MAY_ANYTHING,
                                   "is sent by whoever starts the workflow"},
    [GITHUB_FIELDS_KIND_MAINTAINER] = {TRUST_UNKNOWN, MAY_ONE_LINE,
                                       "is chosen by someone with access to the repository"},
    [GITHUB_FIELDS_KIND_NOTES] = {TRUST_UNKNOWN, MAY_ANYTHING,
                                  "is written by someone with access to the repository"},
    [GITHUB_FIELDS_KIND_DOUBTFUL] = {TRUST_UNKNOWN, MAY_ONE_LINE,
                                     "may hold text that an outsider chooses"},
    [GITHUB_FIELDS_KIND_TRUSTED] = {TRUST_TRUSTED, 0, NULL},
};

static const unsigned marks[] = {[GITHUB_FIELDS_NAMES_HEAD] = MARK_PULL_REQUEST,
                                 [GITHUB_FIELDS_NAMES_SOURCE] =
                                     MARK_PULL_REQUEST | MARK_HEAD_REPOSITORY,
                                 [GITHUB_FIELDS_NAMES_FORK] = MARK_TRUE_FOR_FORK};

static const GithubFieldsRow *find_by_ending(Str name) {
  Str ending = str_skip(name, str_find_last_char(name, '_'));
  if (!ending.len || ending.len >= LONGEST_ENDING)
    return NULL;
  char pattern[LONGEST_ENDING] = "*";
  memcpy(pattern + 1, ending.data, ending.len);
  return catalog_github_fields_find((Str){pattern, ending.len + 1});
}

static const GithubFieldsRow *find(Str path) {
  for (;;) {
    const GithubFieldsRow *row = catalog_github_fields_find(path);
    size_t dot = str_find_char(path, '.');
    if (row || dot == STR_NOT_FOUND)
      return row ? row : find_by_ending(path);
    path = str_skip(path, dot + 1);
  }
}

const Hole *github_field(Arena *arena, Str path, const char *origin, Span span) {
  const GithubFieldsRow *row = find(path);
  if (!row)
    return hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING, origin, span,
                    "is a field that execvet does not know");
  const Hole *hole = hole_from(arena, kinds[row->kind].trust, kinds[row->kind].may,
                               (Origin){ORIGIN_EVENT, origin, origin}, span, kinds[row->kind].why);
  bool names_issue = str_ends_with(path, ".number") || str_ends_with(path, ".html_url");
  return hole_mark(arena, hole, marks[row->names] | (names_issue ? MARK_NAMES_ISSUE : 0), 0);
}

const Hole *github_own_branch(Arena *arena, const char *origin, Span span) {
  return hole_from(arena, TRUST_UNKNOWN, MAY_BRANCH_NAME, (Origin){ORIGIN_EVENT, origin, origin},
                   span, "is a branch of this repository, since an `if` keeps forks out");
}

unsigned github_field_marks(Str path) {
  const GithubFieldsRow *row = find(path);
  return row ? marks[row->names] : 0;
}

bool github_field_is_object(Str path) {
  const GithubFieldsRow *row = find(path);
  return row && row->kind == GITHUB_FIELDS_KIND_OBJECT;
}

bool github_field_is_never_null(Str path) {
  const GithubNullsRow *row = NULL;
  for (Str name; str_next(&path, '.', &name);) {
    row = catalog_github_nulls_find(name);
    if (row && row->null == GITHUB_NULLS_NULL_OPTIONAL)
      return false;
  }
  return row;
}

bool github_field_is_inherited(Str path) {
  const GithubFieldsRow *row = find(path);
  return row && row->kind == GITHUB_FIELDS_KIND_CALLER;
}

bool github_field_ends(Word word, const char *field) {
  const Hole *hole = word_last_hole(word);
  return hole && str_contains(str_from(hole->origin.name), field);
}

Str github_input_variable(Arena *arena, Str input) {
  return str_concat(arena, STR("INPUT_"),
                    str_upper(arena, (Str){str_translated(arena, input, ' ', '_'), input.len}));
}
