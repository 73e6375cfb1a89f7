// A step that fails unless a value is well formed protects the steps and the jobs after it.
//
// A value that is stored (an input, an output, a variable) is recognised again by its address. A
// field of the event is made anew at each use, and is recognised by its path.
#include "lint/formats/github/reader.h"
#include "lint/model/value.h"

// Of those that a job takes over from the jobs that it needs. The rest protect nothing.
enum { MOST_INHERITED = 64 };

bool github_needs_success(const YamlNode *condition) {
  Str text = yaml_string(condition);
  for (size_t at = 0; (at = str_find(text, STR("()"), at)) != STR_NOT_FOUND; at += 2)
    if (at < 7 || !str_equals_nocase(str_slice(text, at - 7, at), STR("success")) ||
        str_contains_any(text, "!|"))
      return false;
  return true;
}

static void confine(Arena *arena, Map *checked, Str key, unsigned allowed) {
  const unsigned *earlier = map_get(checked, key);
  allowed &= earlier ? *earlier : MAY_ANYTHING;
  map_put(arena, checked, key, ARENA_CLONE(arena, allowed));
}

static Str event_path(Arena *arena, const Expression *expression) {
  Str path = expression_path(arena, expression);
  return str_starts_with(path, "github.") ? path : STR("");
}

void github_note_check(const Scope *scope, const YamlNode *step, Str name, unsigned allowed) {
  Arena *arena = scope->reader->arena;
  Map *checked = &scope->machine->checked;
  const Data *value = data_get(scope->env, name);
  const YamlPair *entry = yaml_pair(yaml_get(step, "env"), name);
  const Scalar *scalar = entry ? github_scalar(scope->reader, entry->value) : NULL;
  const Template *template = scalar ? scalar->templates.items : NULL;
  if (template && template->end - template->start == scalar->text->str.len) {
    Str path = event_path(arena, template->expression.root);
    if (path.len)
      confine(arena, checked, path, allowed);
    Scope outside = *scope;
    outside.env = scope->env->rest;
    outside.checked = NULL;
    value = github_value(&outside, entry->value);
  }
  if (value && value->kind != DATA_NOTHING)
    confine(arena, checked, KEY_OF(arena, value), allowed);
}

void github_note_endings(const Scope *scope, unsigned endings) {
  // No one writes a step that always runs and always fails: it has a way out that was not seen.
  if (!(endings & ENDS_FOR_OWN) && !scope->conditional)
    return;
  Triggers failing = endings & ENDS_FOR_OWN
                         ? (Triggers){.unguarded = github_triggers_with_pull_request()}
                         : (Triggers){.open = ~0U, .unguarded = ~0U};
  failing = triggers_without(failing, scope->skippable);
  scope->machine->failed.open |= failing.open;
  scope->machine->failed.unguarded |= failing.unguarded;
}

void github_inherit_checks(Arena *arena, Map *checked, const Map *passed) {
  for (size_t i = 0; i < passed->entries.count && i < MOST_INHERITED; i++)
    confine(arena, checked, passed->entries.items[i].key,
            *(const unsigned *)passed->entries.items[i].value);
}

const Data *github_checked(const Scope *scope, const Expression *expression, const Data *value,
                           Span span) {
  if (!scope->checked || !scope->checked->entries.count)
    return value;
  Arena *arena = scope->reader->arena;
  const unsigned *allowed = map_get(scope->checked, (Str){(const char *)&value, sizeof value});
  allowed = allowed ? allowed : map_get(scope->checked, event_path(arena, expression));
  if (!allowed || data_is_compound(arena, value))
    return value;
  return data_from_word(arena, value_confine(arena, data_text(arena, value, span), *allowed));
}
