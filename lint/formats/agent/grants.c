// Grants in settings, lowered to the patterns of `allowed-tools`.
#include "lint/formats/agent/reader.h"
#include "lint/policy/allowed_tools.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// Each regular expression is tried on many command lines, so they are bounded.
enum { LIMIT_EXPRESSIONS = 256, LIMIT_EXPRESSION_BYTES = 4096 };
enum { MOST_WORDS = 32, MOST_STEPS = 1000, LIMIT_TRIALS = 20000 };

static Span text_span_of_node(Arena *arena, const YamlNode *node) {
  if (node->kind != YAML_SCALAR)
    return node->span;
  const Text *text = yaml_text(arena, node);
  return text_span(text, 0, text->str.len);
}

static Policy *policy_at(Arena *arena, const YamlNode *key) {
  Policy policy = {
      .kind = POLICY_ALLOWED_TOOLS, .span = text_span_of_node(arena, key), .declared = true};
  return ARENA_CLONE(arena, policy);
}

void agent_read_grants(const AgentReader *reader, YamlPair list, const char *tool) {
  Arena *arena = reader->arena;
  Policy *policy = policy_at(arena, list.key);
  if (list.value->kind != YAML_SEQUENCE && !yaml_is_null(list.value))
    lint_syntax(reader->lint, SEVERITY_WARNING, list.value->span, "these grants are not a list",
                "they were not checked; write them as a list of strings");
  VEC_EACH (const YamlNode *const, item, list.value->items) {
    Str entry = str_trim(yaml_string(*item));
    if (*tool)
      entry = str_from(arena_format(arena, "%s(%.*s)", tool, STR_ARG(entry)));
    allowed_tools_add_entry(arena, policy, entry, text_span_of_node(arena, *item));
  }
  lint_policy(reader->lint, policy);
}

void agent_read_bypass(const AgentReader *reader, YamlPair setting) {
  Arena *arena = reader->arena;
  Policy *policy = policy_at(arena, setting.key);
  bool is_switch = str_is(yaml_string(setting.value), "true");
  VEC_PUSH(arena, policy->programs,
           (Grant){STR("*"), is_switch ? policy->span : text_span_of_node(arena, setting.value)});
  lint_policy(reader->lint, policy);
}

typedef struct {
  Arena *arena;
  pcre2_code *code;
  pcre2_match_data *data;
  pcre2_match_context *context;
  size_t *trials; // in this file; past the limit once one of them takes too many steps
} Probe;

// Whether the expression matches `start` followed by arguments that nobody would list.
static bool takes_any_arguments(const Probe *probe, Str start) {
  if (++*probe->trials > LIMIT_TRIALS)
    return false;
  Str line = str_concat(probe->arena, start, STR(" Zq9/x -Zq9 'a=b'"));
  int result =
      pcre2_match(probe->code, (PCRE2_SPTR)line.data, line.len, 0, 0, probe->data, probe->context);
  if (result == PCRE2_ERROR_MATCHLIMIT)
    *probe->trials = LIMIT_TRIALS + 1;
  return result >= 0;
}

// The names that the expression spells out.
static Strs words_of(Arena *arena, Str expression) {
  Strs words = {0};
  for (size_t at = 0; at < expression.len && words.count < MOST_WORDS; at++) {
    size_t start = at;
    while (char_is_name(str_at(expression, at)) || str_at(expression, at) == '-')
      at++;
    if (at > start)
      VEC_PUSH(arena, words, str_slice(expression, start, at));
    at += str_at(expression, at) == '\\';
  }
  return words;
}

static void grant_prefix(Arena *arena, Policy *policy, Str start, Span span) {
  VEC_PUSH(arena, policy->programs, (Grant){str_concat(arena, start, STR(" *")), span});
}

// Grants each of the expression's own words, and each pair of them, that can begin any line.
static void grant_matches(const Probe *probe, Policy *policy, Str expression, Span span) {
  Arena *arena = probe->arena;
  if (takes_any_arguments(probe, STR("zq9"))) {
    VEC_PUSH(arena, policy->programs, (Grant){STR("*"), span});
    return;
  }
  Strs words = words_of(arena, expression);
  for (size_t i = 0; i < words.count; i++) {
    if (takes_any_arguments(probe, words.items[i])) {
      grant_prefix(arena, policy, words.items[i], span);
      continue;
    }
    Str program = str_concat(arena, words.items[i], STR(" "));
    for (size_t j = i + 1; j < words.count; j++) {
      Str start = str_concat(arena, program, words.items[j]);
      if (takes_any_arguments(probe, start))
        grant_prefix(arena, policy, start, span);
    }
  }
}

static void grant_expression(const AgentReader *reader, Policy *policy, Str expression, Str flags,
                             Span span, size_t *trials) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  uint32_t options =
      PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | (str_contains(flags, "i") ? PCRE2_CASELESS : 0);
  Probe probe = {.arena = reader->arena,
                 .code = pcre2_compile((PCRE2_SPTR)expression.data, expression.len, options, &error,
                                       &offset, NULL),
                 .data = pcre2_match_data_create(1, NULL),
                 .context = pcre2_match_context_create(NULL)};
  probe.trials = trials;
  if (!probe.data || !probe.context)
    out_of_memory();
  pcre2_set_match_limit(probe.context, MOST_STEPS);
  if (probe.code)
    grant_matches(&probe, policy, expression, span);
  else
    lint_syntax(reader->lint, SEVERITY_WARNING, span, "this regular expression cannot be read",
                "what it approves was not checked; correct it");
  if (*trials > LIMIT_TRIALS)
    lint_exhaust(reader->lint, span, "%d trials of regular expressions, with %d steps each",
                 LIMIT_TRIALS, MOST_STEPS);
  pcre2_match_context_free(probe.context);
  pcre2_match_data_free(probe.data);
  pcre2_code_free(probe.code);
}

void agent_read_approvals(const AgentReader *reader, YamlPair rules) {
  Arena *arena = reader->arena;
  Policy *policy = policy_at(arena, rules.key);
  size_t expressions = 0;
  size_t trials = 0;
  VEC_EACH (const YamlPair, rule, rules.value->pairs) {
    const YamlNode *approve = yaml_get(rule->value, "approve");
    bool approves = false;
    if (!yaml_boolean(approve ? approve : rule->value, &approves) || !approves)
      continue;
    Str key = yaml_string(rule->key);
    Span span = text_span_of_node(arena, rule->key);
    size_t last = str_find_last_char(key, '/');
    if (!str_starts_with(key, "/") || !last ||
        str_contains_any(str_skip(key, last + 1), "abcefhjklnopqrtwxz.")) {
      // Only a regular expression has wildcards.
      if (key.len && !str_contains(key, "*"))
        grant_prefix(arena, policy, key, span);
    } else if (++expressions > LIMIT_EXPRESSIONS || key.len > LIMIT_EXPRESSION_BYTES) {
      lint_exhaust(reader->lint, span, "%d regular expressions of %d bytes each", LIMIT_EXPRESSIONS,
                   LIMIT_EXPRESSION_BYTES);
    } else {
      grant_expression(reader, policy, str_slice(key, 1, last), str_skip(key, last + 1), span,
                       &trials);
    }
  }
  lint_policy(reader->lint, policy);
}
