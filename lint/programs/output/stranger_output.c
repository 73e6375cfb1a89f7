// What gh, git and jq print. GitHub's answers keep their structure from gh, through variables and
// files, to the jq filter that picks a field: only then is it known whose text that is.
#include "catalog/tables/gh_commands.h"
#include "catalog/tables/gh_endpoints.h"
#include "catalog/tables/model_endpoints.h"
#include "lint/model/columns.h"
#include "lint/model/disk.h"
#include "lint/model/value.h"
#include "lint/programs/launches/agents.h"
#include "lint/programs/output/git_output.h"
#include "lint/programs/output/jq.h"
#include "lint/programs/output/output.h"

static Word as_line(Arena *arena, Word text, Span span) {
  WordBuilder line = {.arena = arena};
  word_add_expansion(&line, text, span);
  word_add_literal(&line, STR("\n"), span);
  return word_finish(&line, span);
}

// A part of the filter that is filled in stands as a number, which is valid in or out of a string.
static Str filter_text(Arena *arena, Word filter) {
  Buffer text = {.arena = arena};
  for (size_t i = 0; i < filter.count; i++)
    buffer_add(&text, filter.pieces[i].hole ? STR(" 0") : filter.pieces[i].text);
  return buffer_str(&text);
}

// `raw` prints a string without its quotes.
static Word filtered(Arena *arena, const Command *command, Word filter, const Data *input,
                     Data *variables, bool raw) {
  Span span = command->span;
  if (str_has_word(word_outline(arena, filter), STR("env")) || word_contains(arena, filter, "$ENV"))
    data_put(
        arena, variables, STR("ENV"),
        mentioned_variables(arena, command, filter,
                            data_unknown(arena, STR("$ENV"), span, "is a variable that jq reads")),
        span);
  // A filter that begins with a hole could be any filter.
  bool is_unknown = filter.open && !filter.prefix.len;
  JqResult result =
      jq_apply(arena, is_unknown ? STR("..") : filter_text(arena, filter), input, variables, span);
  if (raw && word_trust(result.lines) != TRUST_TRUSTED)
    return result.lines;
  Word text = raw && !data_is_compound(arena, result.data) ? data_text(arena, result.data, span)
                                                           : data_to_json(arena, result.data, span);
  if (!word_has_holes(text))
    return value_opaque(arena, span);
  if (!result.many || word_trust(text) == TRUST_TRUSTED)
    return text;
  const Hole *all = hole_widen(arena, value_summary(arena, text), MAY_NEWLINE);
  return word_from_hole(arena, columns_hole(arena, columns_start(arena, text), all), span);
}

static const Data *unknown_file(Arena *arena, const char *name, Span span) {
  return data_opaque(arena, hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING, name, span,
                                     "holds text that execvet cannot see"));
}

static const Data *parsed(Arena *arena, Word contents, bool raw, Span span) {
  return raw ? data_from_word(arena, value_part(arena, contents, span))
             : data_from_json(arena, contents, span);
}

static const Data *file_data(Arena *arena, const Command *command, Word path, bool raw) {
  Word contents = {0};
  if (command_read_file(command, path, &contents) || disk_read(arena, command, path, &contents))
    return parsed(arena, contents, raw, command->span);
  return unknown_file(arena, word_excerpt(arena, path), command->span);
}

static Data *jq_variables(Arena *arena, const Walk *walk) {
  Span span = walk->command->span;
  Data *variables = data_record(arena, NULL);
  VEC_EACH (const OptionUse, option, walk->options) {
    if (option->values.count != 2)
      continue;
    Word value = option->values.items[1];
    const Data *data = data_from_word(arena, value);
    if (str_is(option->name, "--argjson"))
      data = data_from_json(arena, value, span);
    else if (str_is(option->name, "--rawfile"))
      data = file_data(arena, walk->command, value, true);
    else if (str_is(option->name, "--slurpfile"))
      data = data_list(arena, file_data(arena, walk->command, value, false), span);
    data_put(arena, variables, option->values.items[0].prefix, data, span);
  }
  return variables;
}

static bool has_either(const Walk *walk, const char *spelling, const char *other) {
  return walk_option(walk, spelling) || walk_option(walk, other);
}

static const Data *jq_input(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  bool raw = has_either(walk, "-R", "--raw-input");
  DataList inputs = {0};
  for (size_t i = 1; i < walk->operands.count; i++)
    VEC_PUSH(arena, inputs, file_data(arena, command, walk->operands.items[i], raw));
  if (!inputs.count && command->input)
    VEC_PUSH(arena, inputs, parsed(arena, *command->input, raw, command->span));
  if (!inputs.count && !has_either(walk, "-n", "--null-input"))
    VEC_PUSH(arena, inputs, unknown_file(arena, "standard input", command->span));
  const Data *input = data_any_of(arena, inputs, command->span);
  return !raw && has_either(walk, "-s", "--slurp") ? data_list(arena, input, command->span) : input;
}

static bool jq_output(Arena *arena, const Walk *walk, Word *output) {
  if (has_either(walk, "-f", "--from-file") || has_either(walk, "--args", "--jsonargs"))
    return false;
  Word filter = walk->operands.count ? walk->operands.items[0] : (Word){0};
  bool raw = has_either(walk, "-r", "--raw-output") || has_either(walk, "-j", "--join-output") ||
             walk_option(walk, "--raw-output0");
  *output =
      filtered(arena, walk->command, filter, jq_input(arena, walk), jq_variables(arena, walk), raw);
  return true;
}

// The row of the field or the variable that an address begins with, or null.
static const GhEndpointsRow *endpoint_of_field(Word address) {
  const Hole *hole = address.count ? address.pieces[0].hole : NULL;
  Str name = str_from(hole ? hole->origin.name : "");
  if (!str_ends_with(name, "url") && !str_ends_with(name, "URL"))
    return NULL;
  const GhEndpointsRow *row = catalog_gh_endpoints_find(name);
  for (Str first; !row && str_next(&name, '.', &first);)
    row = catalog_gh_endpoints_find(name);
  return row;
}

// The name of what an API path gives, or nothing.
static Str endpoint_object(Arena *arena, Word address) {
  Str path = word_outline(arena, address);
  path = str_slice(path, 0, str_find_char(path, '?'));
  const GhEndpointsRow *start = endpoint_of_field(address);
  Str object = str_from(start ? start->object : "");
  for (Str part; str_next(&path, '/', &part);) {
    const GhEndpointsRow *row = catalog_gh_endpoints_find(part);
    object = row ? str_from(row->object) : object;
  }
  return object;
}

// With `--json`, only the fields that it lists are there.
static const Data *chosen_fields(Arena *arena, const Walk *walk, const Data *object) {
  const Word *fields = walk_option_value(walk, "--json");
  if (!fields || !word_is_known(*fields))
    return object;
  Span span = walk->command->span;
  Data *record = data_record(arena, NULL);
  Str rest = fields->prefix;
  for (Str name; str_next(&rest, ',', &name);)
    // gh lists the comments and the commits, where the API only counts them.
    data_put(arena, record, name,
             str_in(name, "comments commits") ? data_field(arena, name, span)
                                              : data_member(arena, object, name, span),
             span);
  return record;
}

// A Go template gives any of the fields that it names, or of all of them if it prints `.` itself.
static Word templated(Arena *arena, Word template, const Data *answer, Span span) {
  Str text = word_outline(arena, template);
  const Hole *hole = hole_opaque();
  for (size_t at = 0; (at = str_find(text, STR("."), at)) != STR_NOT_FOUND;) {
    const Data *data = answer;
    bool is_range = str_ends_with(str_slice(text, 0, at), "range ");
    while (str_at(text, at) == '.') {
      size_t start = ++at;
      at += str_name_at(text, at).len;
      if (at > start)
        data = data_member(arena, data, str_slice(text, start, at), span);
    }
    if (!is_range)
      hole = hole_join(arena, hole, data_summary(arena, data, span));
  }
  if (str_contains(text, "range "))
    hole = hole_join(arena, hole_widen(arena, hole, MAY_NEWLINE),
                     answer->kind == DATA_FIELD ? NULL : data_summary(arena, answer, span));
  return word_from_hole(arena, hole, span);
}

static Word gh_answer(Arena *arena, const Walk *walk, const Data *answer) {
  Span span = walk->command->span;
  const Word *filter = walk_option_value(walk, "--jq");
  const Word *template = walk_option_value(walk, "--template");
  if (filter)
    return filtered(arena, walk->command, *filter, answer, data_record(arena, NULL), true);
  return template ? templated(arena, *template, answer, span) : data_to_json(arena, answer, span);
}

static const Hole *gh_text(Arena *arena, const Walk *walk, const char *label) {
  const char *origin = arena_format(arena, "gh %.*s", STR_ARG(walk->subcommand));
  return hole_from(arena, TRUST_OUTSIDER, MAY_ANYTHING, (Origin){ORIGIN_OUTPUT, origin, label},
                   walk->command->span, "prints text that an outsider writes");
}

// What gh prints of an object for a person to read.
static const Hole *gh_page(Arena *arena, const Walk *walk, const Data *object) {
  const Hole *all = data_summary(arena, object, walk->command->span);
  if (all->trust != TRUST_OUTSIDER)
    return all;
  return gh_text(
      arena, walk,
      has_either(walk, "--log", "--log-failed") ? "the run's log"
      : str_ends_with(walk->subcommand, " view")
          ? arena_format(arena, "the %s's text", str_translated(arena, object->name, '_', ' '))
          : "text from GitHub");
}

static const Data *unknown_answer(Arena *arena, Span span) {
  return data_opaque(arena, hole_from(arena, TRUST_UNKNOWN, MAY_ANYTHING,
                                      (Origin){ORIGIN_OUTPUT, "gh api", "the output of `gh api`"},
                                      span, "prints text that execvet cannot see"));
}

static bool gh_output(Arena *arena, const Walk *walk, Word *output) {
  Span span = walk->command->span;
  if (str_is(walk->subcommand, "api")) {
    Str object = walk->operands.count ? endpoint_object(arena, walk->operands.items[0]) : STR("");
    *output = gh_answer(arena, walk,
                        object.len ? data_field(arena, object, span) : unknown_answer(arena, span));
    return true;
  }
  const GhCommandsRow *row = catalog_gh_commands_find(walk->subcommand);
  if (!row)
    return false;
  if (row->prints == GH_COMMANDS_PRINTS_TRUSTED) {
    *output = value_mark(arena, value_opaque(arena, span), *row->object ? MARK_NAMES_ISSUE : 0, 0);
  } else if (row->prints == GH_COMMANDS_PRINTS_TEXT) {
    *output = word_from_hole(arena, gh_text(arena, walk, "text from GitHub"), span);
  } else {
    const Data *object = data_field(arena, str_from(row->object), span);
    const Data *answer = chosen_fields(arena, walk, object);
    if (row->prints == GH_COMMANDS_PRINTS_MANY)
      answer = data_list(arena, answer, span);
    // Into a pipe, these print the number and a tab first.
    Word start = str_is(walk->subcommand, "pr list") || str_is(walk->subcommand, "issue list")
                     ? columns_after_number(arena, "\t", (Word){0})
                     : (Word){0};
    *output =
        walk_option(walk, "--json")
            ? gh_answer(arena, walk, answer)
            : word_from_hole(arena, columns_hole(arena, start, gh_page(arena, walk, object)), span);
  }
  return true;
}

static bool asks_a_model(Arena *arena, Word address) {
  Str text = word_outline(arena, address);
  for (size_t i = 0; i < CATALOG_MODEL_ENDPOINTS_COUNT; i++)
    if (str_contains(text, catalog_model_endpoints[i].part))
      return true;
  return false;
}

bool stranger_reply(Arena *arena, const Walk *walk, Word *reply) {
  if (!str_in(walk->program, "curl wget") || walk->operands.count != 1 ||
      walk_option(walk, "--head"))
    return false;
  Span span = walk->command->span;
  Word address = walk->operands.items[0];
  Str object = str_starts_with(address.prefix, GITHUB_API_URL) || endpoint_of_field(address)
                   ? endpoint_object(arena, address)
                   : STR("");
  if (!object.len && !asks_a_model(arena, address))
    return false;
  *reply = value_mark(arena,
                      object.len ? data_to_json(arena, data_field(arena, object, span), span)
                                 : agent_answer(arena, walk->program, span),
                      MARK_DOWNLOAD, 0);
  return true;
}

const Word *stranger_reply_file(const Walk *walk) {
  return str_is(walk->program, "curl")   ? walk_option_value(walk, "--output")
         : str_is(walk->program, "wget") ? walk_option_value(walk, "--output-document")
                                         : NULL;
}

// What `curl -w` adds is the author's text, or a status.
static bool prints_reply(const Walk *walk) {
  const Word *file = stranger_reply_file(walk);
  return file ? word_is(*file, "-") : str_is(walk->program, "curl") && !walk_option(walk, "-O");
}

bool stranger_output(Lint *lint, const Walk *walk, Word *output) {
  Arena *arena = lint->arena;
  Span span = walk->command->span;
  const Hole *git = str_is(walk->program, "git") ? git_output(arena, walk) : NULL;
  if (git)
    *output = word_from_hole(arena, git, span);
  else if (!(str_is(walk->program, "gh") && gh_output(arena, walk, output)) &&
           !(prints_reply(walk) && stranger_reply(arena, walk, output)) &&
           !(str_is(walk->program, "jq") && jq_output(arena, walk, output)))
    return false;
  *output = as_line(arena, *output, span);
  return true;
}
