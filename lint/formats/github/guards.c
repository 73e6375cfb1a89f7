// What an `if` makes certain for the job or the step that it guards. Only conditions that must all
// hold count: one side of an `||` proves nothing, unless the other proves the same.
#include "lint/formats/github/reader.h"

static bool is_literal(const Expression *expression) {
  return expression->kind == EXPRESSION_STRING;
}

// The path that `condition` confines to some literals, or nothing.
static Str fixed_path(Arena *arena, const Expression *condition) {
  const Expression *const *operands = condition->operands.items;
  if (condition->kind == EXPRESSION_EQUALS && (is_literal(operands[0]) || is_literal(operands[1])))
    return expression_path(arena, operands[is_literal(operands[0]) ? 1 : 0]);
  if (expression_calls(condition, "contains") && condition->operands.count == 2 &&
      expression_calls(operands[0], "fromJSON") && operands[0]->operands.count == 1 &&
      is_literal(operands[0]->operands.items[0]))
    return expression_path(arena, operands[1]);
  if (condition->kind != EXPRESSION_OR)
    return STR("");
  Str path = fixed_path(arena, operands[0]);
  for (size_t i = 1; i < condition->operands.count; i++)
    if (!str_equals(path, fixed_path(arena, operands[i])))
      return STR("");
  return path;
}

static void add_fixed(Arena *arena, Guard *guard, const Expression *condition) {
  if (condition->kind == EXPRESSION_AND) {
    VEC_EACH (const Expression *const, operand, condition->operands)
      add_fixed(arena, guard, *operand);
    return;
  }
  // A step may give a variable another value after the `if` has read it.
  Str path = fixed_path(arena, condition);
  if (path.len && !str_starts_with(path, "env."))
    map_add(arena, &guard->fixed, path);
  if (path.len && condition->kind == EXPRESSION_EQUALS &&
      str_is(condition->operands.items[1]->text, "success"))
    map_add(arena, &guard->succeeded, path);
}

// A template with any text beside it, a final newline too, makes a string, which is always true.
static const Expression *parse_condition(Reader *reader, const YamlNode *condition) {
  Str text = yaml_string(condition);
  if (!str_contains(text, "${{"))
    return expression_parse(reader->arena, text).root;
  const Template *first = github_scalar(reader, condition)->templates.items;
  return first->end - first->start == text.len ? first->expression.root : NULL;
}

void github_add_guard(Scope *scope, const YamlNode *condition) {
  Reader *reader = scope->reader;
  const Expression *expression = condition ? parse_condition(reader, condition) : NULL;
  Triggers by_truth[3] = {0};
  if (expression)
    github_sort_triggers(scope, expression, by_truth);
  scope->skippable.open |= condition ? ~by_truth[TRUTH_TRUE].open : 0;
  scope->skippable.unguarded |= condition ? ~by_truth[TRUTH_TRUE].unguarded : 0;
  if (!expression)
    return;
  Guard guard = {.outer = scope->guard, .condition = expression};
  scope->triggers = triggers_without(scope->triggers, by_truth[TRUTH_FALSE]);
  add_fixed(reader->arena, &guard, expression);
  scope->guard = ARENA_CLONE(reader->arena, guard);
}

bool github_guard_fixes(const Scope *scope, const Expression *expression) {
  Str path = scope->guard ? expression_path(scope->reader->arena, expression) : STR("");
  for (const Guard *guard = scope->guard; guard && path.len; guard = guard->outer)
    if (map_get(&guard->fixed, path))
      return true;
  return false;
}

// Only the name is a maintainer's. Anyone can open a pull request from a branch that is there, and
// give it a title.
bool github_guard_owns_branch(const Scope *scope, Str field) {
  const char *events =
      str_in(field, "github.head_ref github.event.pull_request.head.ref")
          ? "pull_request pull_request_target pull_request_review pull_request_review_comment"
      : str_is(field, "github.event.workflow_run.head_branch") ? "workflow_run"
                                                               : NULL;
  Arena *arena = scope->reader->arena;
  for (Guard *guard = scope->guard; guard && events; guard = guard->outer) {
    bool *excludes = map_get(&guard->excludes_forks, str_from(events));
    if (!excludes) {
      excludes = ARENA_NEW(arena, bool);
      *excludes = github_excludes_forks(scope, guard->condition, events);
      map_put(arena, &guard->excludes_forks, str_from(events), excludes);
    }
    if (*excludes)
      return true;
  }
  return false;
}

bool github_guard_needs_job(const Scope *scope, Str job) {
  Arena *arena = scope->reader->arena;
  Str path = str_from(arena_format(arena, "needs.%.*s.result", STR_ARG(job)));
  return scope->guard && map_get(&scope->guard->succeeded, str_lower(arena, path));
}
