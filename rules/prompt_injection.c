// A model cannot be relied on to tell its instructions from the text that it is given to read. So
// whoever writes a part of the prompt has all that the agent may do without asking.
#include "catalog/tables/gh_commands.h"
#include "lint/model/disk.h"
#include "lint/policy/agent_grants.h"
#include "lint/policy/profile.h"
#include "lint/programs/launches/agents.h"
#include "lint/programs/launches/invocation.h"
#include "rules/support/threat.h"

// A login or a number cannot hold an instruction.
enum { MAY_INSTRUCT = MAY_SPACE | MAY_NEWLINE | MAY_SYNTAX };

typedef struct {
  Sink *sink;
  const Walk *walk;
  const AgentsRow *agent;
  bool is_among_strangers; // it starts in an outsider's folder, which is S9's to report
  Reach reach;
  size_t reported;
  bool is_in_file; // one of the repository, whose own files are not opened in turn
  Span pointer;    // what names an issue or a pull request: its number, its address or a command
} Prompt;

static const char *ability(Reach reach) {
  return reach.kind == REACH_NETWORK ? "has raw network access"
         : reach.kind == REACH_CODE  ? "can run code"
         : reach.kind == REACH_FETCH ? "can send out what it reads"
                                     : "may be able to run code";
}

static void report(Prompt *prompt, const Hole *hole, Span span) {
  Arena *arena = prompt->sink->arena;
  const Command *command = prompt->walk->command;
  bool is_open = command->setting->step->is_open;
  prompt->reported++;
  sink_report(
      prompt->sink,
      (Finding){.severity = prompt->reach.kind <= REACH_OPTION ? SEVERITY_NOTE
                            : is_open                          ? SEVERITY_ERROR
                                                               : SEVERITY_WARNING,
                .span = span.source ? span : command->span,
                .message = arena_format(
                    arena, "%s reaches the prompt of `%.*s`, which %s: %s%s",
                    threat_subject(arena, (Threat){hole, NULL}),
                    STR_ARG(invocation_program(prompt->walk)), ability(prompt->reach),
                    prompt->reach.how,
                    is_open ? "" : "; only someone with write access can start the run"),
                .label = "can tell the agent what to do",
                .help = "grant only the exact commands that the task needs, or have the agent only "
                        "write an answer that a later step checks and applies",
                .flow = hole->flow});
}

static const Hole *instruction_in(const Hole *hole) {
  hole = hole_threat(hole, MAY_INSTRUCT);
  return hole && hole->trust == TRUST_OUTSIDER ? hole : NULL;
}

static void check_whole(Prompt *prompt, Word value, Span span) {
  for (size_t i = 0; i < value.count; i++)
    if (instruction_in(value.pieces[i].hole)) {
      report(prompt, value.pieces[i].hole, span);
      return;
    }
}

static void check_mentions(Prompt *prompt, const Piece *before, char first_sigil,
                           const Piece *piece);

// A prompt that is kept in the repository. Its findings stand where the workflow names it.
static void check_kept_prompt(Prompt *prompt, Str path, Span span) {
  const Source *source = prompt->is_in_file || prompt->reported
                             ? NULL
                             : disk_open(prompt->sink->lint, prompt->walk->command, path);
  if (!source)
    return;
  prompt->is_in_file = true;
  check_mentions(prompt, NULL, 0, &(Piece){.text = source->text, .span = span});
  prompt->is_in_file = false;
}

// What the job has written below a folder. Prose has `/` and `./` for other reasons.
static bool read_folder(Prompt *prompt, Word path, Word *contents) {
  Arena *arena = prompt->sink->arena;
  const Command *command = prompt->walk->command;
  WordBuilder files = {.arena = arena};
  word_add_word(&files, path);
  word_add_literal(&files, STR("/*"), path.span);
  return !prompt->reported && !str_in(disk_path_for(arena, command, &path), ". /") &&
         command_read_file(command, word_finish(&files, path.span), contents);
}

// `is_attached`: the agent is given the file. Otherwise it is only told of it.
static void check_file(Prompt *prompt, Word path, bool is_attached) {
  Word contents = {0};
  if (command_read_file(prompt->walk->command, path, &contents) ||
      read_folder(prompt, path, &contents) ||
      ((is_attached || !(prompt->is_among_strangers || prompt->reported)) &&
       disk_read(prompt->sink->arena, prompt->walk->command, path, &contents)))
    check_whole(prompt, contents, path.span);
  else if (is_attached || str_ends_with(path.prefix, ".md"))
    check_kept_prompt(prompt, disk_path_for(prompt->sink->arena, prompt->walk->command, &path),
                      path.span);
}

static bool is_variable_name(Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (text.data[i] >= 'a' && text.data[i] <= 'z')
      return false;
  return str_is_name(text);
}

// `words` follow `gh`.
static bool prints_outsiders_text(Str words) {
  size_t end = 0;
  for (size_t spaces = 0;
       char_is_letter(str_at(words, end)) || (str_at(words, end) == ' ' && !spaces++);)
    end++;
  const GhCommandsRow *row = catalog_gh_commands_find(str_slice(words, 0, end));
  return row && row->prints != GH_COMMANDS_PRINTS_TRUSTED &&
         !str_in(str_from(row->object), "release workflow_run");
}

// A prompt may send the agent to a variable or a file. `before` is the hole that the text follows,
// and `first_sigil` the character in front of both.
static void check_mentions(Prompt *prompt, const Piece *before, char first_sigil,
                           const Piece *piece) {
  Arena *arena = prompt->sink->arena;
  Str text = piece->text;
  for (size_t start = 0, end = 0; start < text.len; start = end + 1) {
    for (end = start; char_is_name(str_at(text, end)) || char_in(str_at(text, end), "./-");)
      end++;
    Str name = str_slice(text, start, end - (end > start && text.data[end - 1] == '.'));
    Span span = piece->home ? text_span_of(piece->home, name) : piece->span;
    char sigil = (char)(start ? text.data[start - 1] : first_sigil);
    Word value = {0};
    if (is_variable_name(name) && (char_in(sigil, "${") || str_contains(name, "_")) &&
        command_variable(prompt->walk->command, name, span, &value)) {
      check_whole(prompt, value, span);
      if (word_has_origin(value, ORIGIN_VARIABLE, "GITHUB_EVENT_PATH") && !prompt->reported)
        check_file(prompt, word_at(arena, value, span), false);
    }
    if (str_is(name, "gh") && prints_outsiders_text(str_skip(text, end + 1)))
      prompt->pointer = span;
    bool is_marked = char_in(sigil, "@`'\"") || str_ends_with(str_slice(text, 0, start), "file ");
    if (!name.len || (!is_marked && !str_contains_any(name, "./")))
      continue;
    WordBuilder path = {.arena = arena};
    Str variable = str_slice(name, 0, str_find_char(name, '/'));
    if (!start && before) {
      word_add_piece(&path, *before);
    } else if (sigil == '$' && command_variable(prompt->walk->command, variable, span, &value)) {
      word_add_word(&path, value);
      name = str_skip(name, variable.len);
    }
    word_add_literal(&path, name, span);
    check_file(prompt, word_finish(&path, span), sigil == '@');
  }
}

// `/name` is a command or a skill of the project. In `/a:b`, `a` is a folder.
static void check_slash_command(Prompt *prompt, Word text) {
  Arena *arena = prompt->sink->arena;
  Str name = str_slice(text.prefix, 0, strcspn(str_terminated(arena, text.prefix), " \n"));
  if (!str_consume(&name, "/"))
    return;
  for (Str rest = str_from(prompt->agent->commands), end, start;
       str_next(&rest, ' ', &end) && str_next(&end, '*', &start);)
    check_kept_prompt(prompt,
                      str_from(arena_format(arena, "%.*s%s%.*s", STR_ARG(start),
                                            str_translated(arena, name, ':', '/'), STR_ARG(end))),
                      text.pieces[0].span);
}

static void check_text(Prompt *prompt, Word text) {
  check_slash_command(prompt, text);
  for (size_t i = 0; i < text.count; i++) {
    const Piece *piece = &text.pieces[i];
    const Piece *before = i && piece[-1].hole ? piece - 1 : NULL;
    Str earlier = i > (before ? 1U : 0U) ? piece[before ? -2 : -1].text : STR("");
    if (!piece->hole)
      check_mentions(prompt, before, str_at(earlier, earlier.len - 1), piece);
    else if (instruction_in(piece->hole))
      report(prompt, piece->hole, piece->span);
    else if (piece->hole->origin.kind == ORIGIN_FILE)
      check_kept_prompt(prompt, str_from(piece->hole->origin.name), piece->span);
    else if (origin_is(piece->hole->origin, ORIGIN_VARIABLE, "GITHUB_EVENT_PATH"))
      check_file(prompt, word_from_hole(prompt->sink->arena, piece->hole, piece->span), false);
    else if (piece->hole->marks & MARK_NAMES_ISSUE)
      prompt->pointer = piece->span.source ? piece->span : prompt->walk->command->span;
  }
}

// The agent may well go and read it, but nothing shows that it does.
static void note_pointer(const Prompt *prompt) {
  sink_report(prompt->sink, (Finding){.severity = SEVERITY_NOTE,
                                      .span = prompt->pointer,
                                      .message = arena_format(
                                          prompt->sink->arena,
                                          "the prompt names an issue or a pull request, whose "
                                          "text an outsider writes, and `%.*s` %s: %s",
                                          STR_ARG(invocation_program(prompt->walk)),
                                          ability(prompt->reach), prompt->reach.how),
                                      .label = "the agent may read it",
                                      .help = "grant only the exact commands that the task needs"});
}

static void check_instructions(Prompt *prompt) {
  const AgentsRow *agent = prompt->agent;
  Arena *arena = prompt->sink->arena;
  if (invocation_option(arena, prompt->walk, agent->skips_instructions))
    return;
  Str rest = str_from(agent->instructions);
  for (Str path; !prompt->reported && str_next(&rest, ' ', &path);)
    check_file(prompt, word_literal(arena, path, invocation_span(prompt->walk)), false);
}

static bool is_unread(const AgentsRow *agent, const Walk *walk, size_t index) {
  Role role = walk->arguments[index].role;
  Str option = walk->command->words.items[index - (role == ROLE_OPTION_VALUE)].prefix;
  return (role == ROLE_OPTION || role == ROLE_OPTION_VALUE) &&
         str_in(str_slice(option, 0, str_find_char(option, '=')), agent->unread_options);
}

static void check_command(const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  const AgentsRow *agent =
      command->setting->step && !command_route(command) ? agent_launched(sink->arena, walk) : NULL;
  if (!agent)
    return;
  Prompt prompt = {.sink = sink,
                   .walk = walk,
                   .agent = agent,
                   .is_among_strangers = layer_is_untrusted(
                       disk_find(command, disk_path_for(sink->arena, command, NULL))),
                   .reach = launch_reach(sink->lint, walk)};
  if (prompt.reach.kind == REACH_NARROW)
    return;
  for (size_t i = 1; i < command->words.count; i++)
    if (!is_unread(agent, walk, i))
      check_text(&prompt, command->words.items[i]);
  if (command->input && !command->inherits_input)
    check_text(&prompt, *command->input);
  const Word *file = invocation_value(sink->arena, walk, agent->prompt_files);
  if (file)
    check_file(&prompt, *file, true);
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->values.count && str_in(use->name, agent->more_folders))
      check_file(&prompt, use->values.items[0], false);
  check_instructions(&prompt);
  if (!prompt.reported && prompt.pointer.source && prompt.reach.kind > REACH_OPTION)
    note_pointer(&prompt);
}

#define WORKFLOW(tools)                                                                            \
  "on: issues\n"                                                                                   \
  "jobs:\n"                                                                                        \
  "  label:\n"                                                                                     \
  "    runs-on: ubuntu-latest\n"                                                                   \
  "    steps:\n"                                                                                   \
  "      - env:\n"                                                                                 \
  "          TITLE: ${{ github.event.issue.title }}\n"                                             \
  "        run: claude --allowedTools " tools " -p \"Pick a label for $TITLE\"\n"

const Rule rule_prompt_injection = {
    .id = "prompt-injection/001",
    .default_severity = SEVERITY_ERROR,
    .cwe = 1427,
    .summary = "an outsider's text reaches an agent that can run code or use the network",
    .what =
        "In a workflow, an outsider's text goes into an agent's prompt: as an argument, on "
        "standard input, in a file or a variable that the prompt names, in a file of instructions "
        "such as `CLAUDE.md`, or because the agent's action reads the event. The agent skips "
        "approval, or has a grant that `over-grant/001` counts as running code or raw network "
        "access. It is an error, or a warning where only someone with write access can start the "
        "run.",
    .why =
        "A model follows instructions wherever they stand in its prompt. Whoever writes the text "
        "can have the agent run commands with the job's token and secrets.",
    .false_alarms =
        "A job that checks its starter's permission in a way that execvet cannot see is "
        "an error where a warning would do. The text is an outsider's all the same.",
    .bad = {".github/workflows/label.yml", WORKFLOW("Bash")},
    .good = {".github/workflows/label.yml", WORKFLOW("'Bash(gh label list)'")},
    .check_command = check_command,
};
