// Which of a makefile's rules one run of make may come to.
#include "lint/languages/make/rules.h"

typedef struct {
  Arena *arena;
  Map by_target; // to a list of rules, until they are reached
  VEC(MakeRule *) reached;
  bool wants_all;
} Reach;

typedef VEC(MakeRule *) RuleList;

bool make_next_word(Str *rest, Str *name) {
  *rest = str_trim(*rest);
  size_t end = 0;
  while (end < rest->len && !char_is_space(rest->data[end]))
    end++;
  *name = str_slice(*rest, 0, end);
  *rest = str_skip(*rest, end);
  return end;
}

static void reach_rule(Reach *reach, MakeRule *rule) {
  if (!rule->is_reached)
    VEC_PUSH(reach->arena, reach->reached, rule);
  rule->is_reached = true;
}

// Takes the next name of a target off `rest`, which may be a list of prerequisites or a recipe.
static bool next_name(Str *rest, Str *name) {
  size_t end = 0;
  while (end < rest->len && !char_in(rest->data[end], " \t\n|&;:\"'"))
    end++;
  *name = str_slice(*rest, 0, end);
  str_consume(name, "./");
  bool found = rest->len;
  *rest = str_skip(*rest, end + 1);
  return found;
}

static void want(Reach *reach, Str names) {
  for (Str name; next_name(&names, &name);)
    for (RuleList *rules = map_get(&reach->by_target, name); rules && rules->count;)
      reach_rule(reach, rules->items[--rules->count]);
}

// The goals that a recipe's line gives to make, which may run this same file.
static void want_sub_make(Reach *reach, Str line) {
  Str command = line;
  while (char_in(str_at(command, 0), "@+- "))
    command = str_skip(command, 1);
  Str rest =
      str_starts_with(command, "make ") ? command : str_skip(line, str_find(line, STR("MAKE"), 0));
  want(reach, rest);
  if ((str_at(rest, 0) != 'm' && !char_in(str_at(rest, strlen("MAKE")), ")}")) ||
      str_contains(line, " -C"))
    return;
  for (Str word; make_next_word(&rest, &word);)
    reach->wants_all = reach->wants_all || (word.data[0] == '$' && !str_contains(word, "="));
}

// A pattern, a suffix rule or `.DEFAULT` may make any file. Returns the first target that can be
// the default goal, if any.
static Str add_rule(Reach *reach, MakeRule *rule) {
  Str first = {0};
  Str rest = word_outline(reach->arena, rule->targets);
  if (rule->targets.open || str_contains(rest, "%") ||
      (str_at(rest, 0) == '.' && !str_contains(rest, "/") && !rule->prerequisites.count))
    reach_rule(reach, rule);
  for (Str name; next_name(&rest, &name);) {
    RuleList *rules = map_get(&reach->by_target, name);
    rules = rules ? rules : ARENA_NEW(reach->arena, RuleList);
    VEC_PUSH(reach->arena, *rules, rule);
    map_put(reach->arena, &reach->by_target, name, rules);
    first = first.len || str_at(name, 0) == '.' || str_contains(name, "%") ? first : name;
  }
  return first;
}

void make_reach_rules(Arena *arena, MakeRules rules, Str usual_goal, Words operands) {
  Reach reach = {.arena = arena};
  VEC_EACH (MakeRule, rule, rules) {
    Str first = add_rule(&reach, rule);
    usual_goal = usual_goal.len ? usual_goal : first;
  }
  bool has_goal = false;
  VEC_EACH (const Word, operand, operands) {
    if (str_contains(operand->prefix, "="))
      continue;
    // A number may be that of `-j 4`.
    has_goal = has_goal || !char_is_digit(str_at(operand->prefix, 0));
    reach.wants_all = reach.wants_all || operand->open;
    want(&reach, operand->prefix);
  }
  want(&reach, has_goal ? STR("") : usual_goal);
  for (size_t i = 0; i < reach.reached.count; i++) {
    const MakeRule *rule = reach.reached.items[i];
    want(&reach, word_outline(arena, rule->prerequisites));
    VEC_EACH (const Passage, line, rule->recipe)
      want_sub_make(&reach, line->str);
  }
  for (size_t i = 0; reach.wants_all && i < rules.count; i++)
    rules.items[i].is_reached = true;
}
