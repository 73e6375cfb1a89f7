#include "lint/policy/allowed_tools.h"

#include "catalog/tables/grant_matching.h"
#include "catalog/tables/grant_tools.h"
#include "catalog/tables/read_only_commands.h"
#include "lint/model/lint.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/walk/walk.h"

// Quotes and brackets are left over from a list that was not valid YAML.
static bool separates_entries(char c) {
  return char_is_space(c) || char_in(c, ",[]\"'");
}

static size_t entry_length(Str text) {
  size_t depth = 0;
  size_t length = 0;
  for (; length < text.len && (depth || !separates_entries(text.data[length])); length++) {
    depth += text.data[length] == '(';
    depth -= text.data[length] == ')' && depth;
  }
  return length;
}

static Str with_any_arguments(Arena *arena, Str start) {
  return str_trim(str_concat(arena, str_trim(start), STR(" *")));
}

// `inside` is what stands in the grant's parentheses.
static Str line_pattern(Arena *arena, GrantToolsMatching matching, Str inside) {
  if (str_ends_with(inside, ":*"))
    return with_any_arguments(arena, str_slice(inside, 0, inside.len - 2));
  size_t colon = str_find_char(inside, ':');
  if (matching == GRANT_TOOLS_MATCHING_PROGRAM && colon < str_find_char(inside, ' '))
    return str_concat(arena, str_concat(arena, str_slice(inside, 0, colon), STR(" ")),
                      str_skip(inside, colon + 1));
  bool is_whole = matching == GRANT_TOOLS_MATCHING_PATTERN || str_ends_with(inside, "*");
  return is_whole || !inside.len ? inside : with_any_arguments(arena, inside);
}

void allowed_tools_add_entry(Arena *arena, Policy *policy, Str entry, Span span) {
  Str tool = str_slice(entry, 0, str_find_char(entry, '('));
  const GrantToolsRow *row = catalog_grant_tools_find(tool);
  if (!row) {
    VEC_PUSH(arena, policy->tools, (Grant){entry, span});
    return;
  }
  Str inside = str_slice(entry, tool.len + 1, entry.len - str_ends_with(entry, ")"));
  Str pattern =
      tool.len == entry.len ? STR("*") : line_pattern(arena, row->matching, str_trim(inside));
  policy->any_program = policy->any_program || str_is(pattern, "*");
  VEC_PUSH(arena, policy->programs, (Grant){pattern, span});
}

void allowed_tools_add(Arena *arena, Policy *policy, const Text *entries) {
  for (Str rest = entries->str; rest.len;) {
    Str entry = str_slice(rest, 0, entry_length(rest));
    if (entry.len)
      allowed_tools_add_entry(arena, policy, entry, text_span_of(entries, entry));
    rest = str_skip(rest, entry.len + 1);
  }
}

static bool wildcards_match(Str pattern, Str line) {
  size_t first = str_find_char(pattern, '*');
  if (first == STR_NOT_FOUND)
    return str_equals(pattern, line);
  size_t last = str_find_last_char(pattern, '*');
  Str tail = str_skip(pattern, last + 1);
  if (first + tail.len > line.len ||
      !str_equals(str_slice(line, 0, first), str_slice(pattern, 0, first)) ||
      !str_equals(str_skip(line, line.len - tail.len), tail))
    return false;
  line = str_slice(line, first, line.len - tail.len);
  Str middle = str_slice(pattern, first, last);
  for (Str part; str_next(&middle, '*', &part);) {
    size_t at = part.len ? str_find(line, part, 0) : 0;
    if (at == STR_NOT_FOUND)
      return false;
    line = str_skip(line, at + part.len);
  }
  return true;
}

// A final ` *` also stands for no argument at all.
static bool pattern_matches(Str pattern, Str line) {
  return wildcards_match(pattern, line) ||
         (str_ends_with(pattern, " *") &&
          wildcards_match(str_slice(pattern, 0, pattern.len - 2), line));
}

// The words without their quotes, and with each expansion as it is written.
static Str unquoted_line(Arena *arena, Words words) {
  Buffer line = {.arena = arena};
  VEC_EACH (const Word, word, words) {
    if (word != words.items)
      buffer_add_char(&line, ' ');
    for (size_t i = 0; i < word->count; i++)
      buffer_add(&line,
                 word->pieces[i].hole ? span_text(word->pieces[i].span) : word->pieces[i].text);
  }
  return buffer_str(&line);
}

bool allowed_tools_needs_exact_grant(Str program, Str option) {
  const GrantMatchingRow *row = catalog_grant_matching_find(program);
  return row && str_in(option, row->options);
}

static bool needs_exact_grant(const Walk *walk) {
  const GrantMatchingRow *row = catalog_grant_matching_find(walk->program);
  if (row && row->treatment == GRANT_MATCHING_TREATMENT_EXACT && !*row->options)
    return true;
  VEC_EACH (const Word, word, walk->command->words)
    if (allowed_tools_needs_exact_grant(walk->program, word->prefix))
      return true;
  return false;
}

static Span words_span(Words words) {
  return span_through(words.items[0].span, VEC_LAST(words).span);
}

// `line` after the assignments that the agent does not take off, as they are written.
static Str with_assignments(Arena *arena, const Walk *walk, Str line) {
  Buffer whole = {.arena = arena};
  VEC_EACH (const Assignment, assignment, walk->command->environment) {
    const GrantMatchingRow *row = catalog_grant_matching_find(assignment->name.prefix);
    if (row && row->treatment == GRANT_MATCHING_TREATMENT_VARIABLE)
      continue;
    Span name = assignment->name.span;
    Str written = span_text(span_through(name, assignment->value.span));
    buffer_format(&whole, "%.*s%s ", STR_ARG(written), str_contains(written, "=") ? "" : "=");
  }
  buffer_add(&whole, line);
  return buffer_str(&whole);
}

static bool is_granted(Arena *arena, const Policy *policy, const Walk *walk) {
  Str written = with_assignments(arena, walk, span_text(words_span(walk->command->words)));
  Str unquoted = with_assignments(arena, walk, unquoted_line(arena, walk->command->words));
  bool has_quotes = !str_equals(written, unquoted);
  bool exact = needs_exact_grant(walk);
  bool (*matches)(Str, Str) = exact ? str_equals : pattern_matches;
  VEC_EACH (const Grant, grant, policy->programs)
    if (matches(grant->text, written) || (has_quotes && matches(grant->text, unquoted)))
      return true;
  return false;
}

// Claude Code runs these with no grant, though another agent may not.
static bool only_reads(Arena *arena, const Walk *walk) {
  const ReadOnlyCommandsRow *row = catalog_read_only_commands_find(walk->program);
  Words rest = {0};
  if (!row || !word_is(walk->command->words.items[0], row->program) || needs_exact_grant(walk) ||
      with_assignments(arena, walk, STR("")).len)
    return false;
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->spec && *use->spec->why)
      return false;
  VEC_EACH (const Word, file, walk->command->redirections)
    if (!word_is(*file, "/dev/null"))
      return false;
  return !*row->verbs || invocation_has_verb(arena, walk, row->verbs, &rest) ||
         (invocation_has_verb(arena, walk, row->listing, &rest) && !rest.count);
}

static bool is_stripped(const Walk *walk) {
  const GrantMatchingRow *row = catalog_grant_matching_find(walk->program);
  return walk->nested.count && row &&
         (row->treatment == GRANT_MATCHING_TREATMENT_STRIPPED ||
          (row->treatment == GRANT_MATCHING_TREATMENT_BARE && !walk->options.count));
}

// The agent sees the line that is written, less the wrappers that it strips. It does not see what
// another wrapper, an inline script or a called file goes on to run.
static bool is_seen_by_agent(const Lint *lint, const Walk *walk) {
  unsigned depth = 1;
  for (const Walk *outer = walk->command->wrapper; outer; outer = outer->command->wrapper, depth++)
    if (!is_stripped(outer))
      return false;
  return lint->depth <= depth && !is_stripped(walk);
}

static const char *fitting_grant(Arena *arena, const Walk *walk) {
  Words words = walk->command->words;
  if (needs_exact_grant(walk) || words.count == 1)
    return str_excerpt(arena, with_assignments(arena, walk, span_text(words_span(words))));
  size_t kept = 1;
  while (kept < words.count && walk->arguments[kept].role == ROLE_SUBCOMMAND)
    kept++;
  // An interpreter is granted with its script, never with free arguments.
  words.count = kept + (kept < words.count && walk->scripts.count);
  Str start = with_assignments(arena, walk, unquoted_line(arena, words));
  return arena_format(arena, "%s *", str_excerpt(arena, start));
}

void allowed_tools_judge(const Policy *policy, const Walk *walk, Sink *sink) {
  Arena *arena = sink->arena;
  Words words = walk->command->words;
  if (policy->any_program || !words.count || !is_seen_by_agent(sink->lint, walk) ||
      is_granted(arena, policy, walk))
    return;
  Span span = words_span(words);
  // An assignment in front is a part of the line that must be granted.
  Span line = walk->command->environment.count ? walk->command->span : span;
  sink_report(sink,
              (Finding){// A skill that declares nothing leaves the approval to its user's settings.
                        .severity = policy->declared && !only_reads(arena, walk) ? SEVERITY_WARNING
                                                                                 : SEVERITY_NOTE,
                        .span = span,
                        .message = arena_format(
                            arena, "`allowed-tools` does not pre-approve the live command `%s`",
                            str_excerpt(arena, span_text(line))),
                        .label = "runs when the skill loads",
                        .help = arena_format(
                            arena,
                            "add `Bash(%s)` or remove the command; `allowed-tools` never "
                            "restricts, so the user's own settings decide whether this runs "
                            "or aborts the skill",
                            fitting_grant(arena, walk))});
}
