// A build, a script or a tool with executable configuration runs whatever its files' author wrote.
// A routed command is its profile's to judge.
#include "lint/model/lint.h"
#include "lint/policy/profile.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/loads.h"
#include "lint/programs/launches/search_paths.h"
#include "rules/support/untrusted_files.h"

#define WORKFLOW_LABEL "runs an outsider's code with the job's secrets"

static const char *as_written(Arena *arena, Word word) {
  const Hole *path = word.count == 1 ? word.pieces[0].hole : NULL;
  if (word.notation != NOTATION_SHELL && path && path->origin.kind == ORIGIN_PATH &&
      !strchr(path->origin.name, '{'))
    return str_excerpt(arena, str_from(path->origin.name));
  return word.notation == NOTATION_SHELL ? str_excerpt(arena, span_text(word.span))
                                         : word_excerpt(arena, word);
}

static const char *routed_form(Arena *arena, const BuildsRow *build, Words words) {
  Str launcher = !build             ? str_from(word_excerpt(arena, words.items[0]))
                 : *build->launcher ? str_from(build->launcher)
                                    : str_from(build->program);
  Buffer line = {.arena = arena};
  buffer_add(&line, launcher);
  for (size_t i = 1; i < words.count; i++)
    buffer_format(&line, " %s", as_written(arena, words.items[i]));
  Str program = build ? str_slice(launcher, 0, str_find_char(launcher, ' ')) : launcher;
  const char *profile = profile_built_in_for(program);
  if (profile)
    return arena_format(arena, "route it: `execvet run --profile %s -- %s`", profile,
                        buffer_str(&line).data);
  return arena_format(arena,
                      "route it: `execvet run --profile build -- %s`, with a profile `build` of "
                      "your own that allows `%.*s`",
                      buffer_str(&line).data, STR_ARG(program));
}

static const char *what_runs(Arena *arena, const Walk *walk, Load load) {
  const WorkflowStep *step = walk->command->setting->step;
  const char *action = step ? step->action : NULL;
  if (load.layer && load.named_in)
    return arena_format(arena, "`%s` mentions `%s`, so `%s` may run the code there", load.named_in,
                        str_excerpt(arena, load.layer->path), load.build->program);
  if (load.build && action)
    return arena_format(arena, "`%s` runs %s", action, load.build->runs);
  if (load.build)
    return arena_format(arena, "`%s%s%.*s` runs %s", load.build->program,
                        walk->subcommand.len ? " " : "", STR_ARG(walk->subcommand),
                        load.build->runs);
  if (!load.file)
    return arena_format(arena, "%s is not known to be harmless, and may run the checkout's code",
                        action ? arena_format(arena, "`%s`", str_excerpt(arena, str_from(action)))
                               : walk_name(arena, walk));
  if (load.is_package)
    return arena_format(arena, "%s runs the code of the package `%s`", walk_name(arena, walk),
                        as_written(arena, *load.file));
  if (action && *action == '.')
    return arena_format(arena, "this step runs the action `%s`",
                        str_excerpt(arena, str_from(action)));
  return arena_format(arena, "this command %s `%s`", load.is_doubtful ? "may run" : "runs",
                      load.file->open ? as_written(arena, *load.file)
                                      : str_excerpt(arena, load.file->prefix));
}

static void report(const Walk *walk, Load load, Sink *sink) {
  Arena *arena = sink->arena;
  const Command *command = walk->command;
  Finding finding = untrusted_files_finding(arena, walk, load.layer, what_runs(arena, walk, load));
  if (load.is_doubtful || load.is_shipped)
    finding.severity = SEVERITY_NOTE;
  // An error for Python's search of the working folder stands there, and replaces this note.
  if (!load.build && !load.file && command->wrapper &&
      walk_tagged_option(command->wrapper, "module"))
    finding.span = invocation_span(command->wrapper);
  finding.on_request = (finding.on_request || load.is_shipped) && !load.is_doubtful;
  finding.label =
      command->setting->step ? WORKFLOW_LABEL : "runs a stranger's code with your credentials";
  if (!command->setting->step) {
    finding.message = arena_format(
        arena, "%s outside a sandbox%s", finding.message,
        load.is_shipped ? "; here it works in the skill's or the plugin's own folder" : "");
    finding.help =
        arena_format(arena, "%s; if the code is always your own, exempt this file in .execvet.yaml",
                     routed_form(arena, load.build, command->words));
  }
  sink_report(sink, finding);
}

// Where nothing shows whose the folder is, only the commands whose whole purpose is to build are
// errors.
static Load presumed_load(Arena *arena, const Walk *walk) {
  const Command *command = walk->command;
  const Setting *setting = command->setting;
  Build build = setting->hostile_checkout ? build_launched(arena, walk) : (Build){0};
  if (!build.row || (build.row->counts == BUILDS_COUNTS_SHOWN && setting->is_instruction))
    return (Load){0};
  const Layer *layer = disk_find(command, invocation_folder(arena, walk));
  if (layer && layer->kind == LAYER_NEW_PROJECT)
    return (Load){0};
  return (Load){.build = build.row,
                .is_doubtful = build.row->counts != BUILDS_COUNTS_ALWAYS,
                .is_shipped = load_is_shipped(arena, walk, build)};
}

static void withdraw_build(const Walk *walk, Sink *sink) {
  walk = build_behind_shell(sink->arena, walk);
  const BuildsRow *row = build_launched(sink->arena, walk).row;
  if (row && row->counts != BUILDS_COUNTS_SHOWN)
    untrusted_files_withdraw(sink, walk);
}

// A command's variables can be asked only while it is being read.
static void check_command(const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  if (!command->layers || !command->setting->step || command_route(command) ||
      invocation_runs_elsewhere(walk))
    return;
  SearchedFolder searched = search_path_load(sink->lint, walk);
  Load own = searched.layer && command->words.count ? load_of(sink->lint, walk) : (Load){0};
  if (!searched.layer || (own.layer && !own.is_doubtful) ||
      (searched.module.len && load_is_certain_nearby(sink->lint, walk)))
    return;
  const char *program = command->words.count ? walk_name(sink->arena, walk) : "later commands";
  const char *path = str_excerpt(sink->arena, searched.path);
  Finding finding = untrusted_files_finding(
      sink->arena, walk, searched.layer,
      searched.module.len
          ? arena_format(sink->arena, "%s looks for the module `%s` first in the working folder",
                         program, str_excerpt(sink->arena, searched.module))
      : searched.variable
          ? arena_format(sink->arena, "`%s` makes %s load code from `%s`", searched.variable,
                         program, path)
          : arena_format(sink->arena, "%s loads code or settings from `%s`", program, path));
  if (searched.is_last_resort || (!str_equals(searched.path, searched.layer->path) &&
                                  disk_find_mixed(command, searched.layer, searched.path)))
    finding.severity = SEVERITY_NOTE;
  if (searched.module.len)
    finding.help = arena_format(sink->arena,
                                "if the module is an installed one, start Python with `-I`, or set "
                                "`PYTHONSAFEPATH`; otherwise %s",
                                finding.help);
  finding.label = WORKFLOW_LABEL;
  sink_report(sink, finding);
}

static void check_all_commands(const Walk *const *walks, size_t count, Sink *sink) {
  for (size_t i = 0; i < count; i++) {
    const Command *command = walks[i]->command;
    if (untrusted_files_may_have_been_reported(sink, walks[i]))
      withdraw_build(walks[i], sink);
    const WorkflowStep *step = command->setting->step;
    if (!(command->setting->hostile_checkout || command->layers || (step && step->triggers)) ||
        command->setting->running || command_route(command) || invocation_runs_elsewhere(walks[i]))
      continue;
    const Walk *walk = build_behind_shell(sink->arena, walks[i]);
    Load load = load_of(sink->lint, walk);
    if (!load.layer || load.is_doubtful) {
      Load presumed = presumed_load(sink->arena, walk);
      load = presumed.build ? presumed : load;
    }
    if (load.layer || load.build)
      report(walk, load, sink);
    else if (command->setting->hostile_checkout && !sink->lint->skip_notes)
      withdraw_build(walks[i], sink); // that of a new project
  }
}

const Rule rule_s10 = {
    .id = "S10",
    .default_severity = SEVERITY_ERROR,
    .cwe = 829,
    .summary = "someone else's code is built or run outside a sandbox",
    .what =
        "In a workflow that holds secrets, a file of a pull request or of another run's artifact "
        "is run: as a program, a script, a sourced file or a local action, or by a tool that "
        "loads code from its folder. In a skill's scripts, live commands and hooks, builds and "
        "tests (make, Maven, Gradle, go, npm, yarn, pnpm, cargo, pytest, tox, pip, CMake) must "
        "be started by `execvet run` or safe_exec. In an instruction fence they are an error "
        "where the file shows that the code is someone else's, and otherwise a note, unless "
        "`--select` or `rules:` names the rule.",
    .why = "Each of these runs code that the files' author wrote, with the credentials and the "
           "network of whoever started it. The runner takes those away.",
    .false_alarms = "A skill that only ever builds its own repository runs no stranger's code. "
                    "Exempt its path in `.execvet.yaml`. A job that waits for a maintainer's "
                    "approval still runs a stranger's code, but you may accept that.",
    .bad = {"audit/SKILL.md", "Run the target's tests:\n\n"
                              "```bash\n"
                              "go test ./...\n"
                              "```\n"},
    .good = {"audit/SKILL.md", "Run the target's tests:\n\n"
                               "```bash\n"
                               "execvet run --profile go-fuzz -- go test ./...\n"
                               "```\n"},
    .check_command = check_command,
    .check_all_commands = check_all_commands,
};
