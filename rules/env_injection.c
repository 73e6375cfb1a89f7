// Some variables make the programs that inherit them load code, so choosing the value of one, or
// choosing which variable is set, is as good as choosing the command.
#include "lint/model/rule.h"
#include "lint/policy/variables.h"
#include "lint/programs/walk/walk.h"
#include "rules/support/threat.h"

enum { MAY_NAME_CODE = MAY_LETTERS | MAY_SLASH | MAY_SYNTAX };

// `harm` completes "`origin`, which X controls, ...".
static void report(Sink *sink, Threat threat, Severity severity, const char *harm,
                   const char *help) {
  const Hole *hole = threat.hole;
  sink_report(sink, (Finding){
                        .severity = severity ? severity : severity_of_trust(hole->trust),
                        .span = threat.piece->span,
                        .message = arena_format(sink->arena, "%s %s",
                                                threat_subject(sink->arena, threat), harm),
                        .label = "can make a later program load code",
                        .help = help,
                        .flow = hole->flow,
                    });
}

// The literal text before the first untrusted piece.
static Str fixed_start(Word word) {
  size_t length = 0;
  for (size_t i = 0; i < word.count; i++) {
    if (word.pieces[i].hole && word.pieces[i].hole->trust != TRUST_TRUSTED)
      break;
    length += word.pieces[i].text.len;
  }
  return str_slice(word.prefix, 0, length);
}

static bool judge_chosen_name(Word name, Sink *sink) {
  Threat threat = word_threat(name, MAY_LETTERS);
  if (!threat.hole || !variable_may_become_dangerous(fixed_start(name)))
    return false;
  report(sink, threat, SEVERITY_DEFAULT, "can choose which variable is set",
         "write the name out, or begin it with a fixed prefix such as `INPUT_`");
  return true;
}

static void judge_value(Assignment assignment, Sink *sink) {
  const DangerousVariablesRow *danger =
      word_is_known(assignment.name) ? variable_danger(assignment.name.prefix) : NULL;
  Threat threat = danger ? word_threat(assignment.value, MAY_NAME_CODE) : (Threat){0};
  if (!threat.hole)
    return;
  Arena *arena = sink->arena;
  bool rare = danger->reach == DANGEROUS_VARIABLES_REACH_RARE;
  report(sink, threat, rare ? SEVERITY_NOTE : SEVERITY_DEFAULT,
         arena_format(arena, "goes into `%s`, which %s", str_excerpt(arena, assignment.name.prefix),
                      danger->effect),
         "use a fixed value, or check the value against a fixed list first");
}

// A shell's own variables, such as IFS, may be set in its text: they are not passed on.
static bool judge_strict_name(const Command *command, Word name, Sink *sink) {
  if (!command->setting->strict_names || !word_is_known(name))
    return false;
  const DangerousVariablesRow *danger = variable_danger(name.prefix);
  bool forbidden =
      variable_is_barred_from_tasks(name.prefix) && !(command->in_shell && word_is(name, "IFS"));
  if (!forbidden && str_is_name(name.prefix))
    return false;
  Arena *arena = sink->arena;
  const char *shown = word_excerpt(arena, name);
  sink_report(
      sink, (Finding){
                .severity = SEVERITY_ERROR,
                .span = name.span,
                .message = danger ? arena_format(arena, "`%s` %s, so it may not be set here", shown,
                                                 danger->effect)
                                  : arena_format(arena, "`%s` is not a POSIX variable name", shown),
                .help = danger ? "remove it, and give the program an option instead"
                               : "use letters, digits and `_`, and do not begin with a digit",
            });
  return true;
}

static void check_command(const Walk *walk, Sink *sink) {
  VEC_EACH (const Assignment, assignment, walk->command->environment)
    if (!judge_strict_name(walk->command, assignment->name, sink) &&
        !judge_chosen_name(assignment->name, sink))
      judge_value(*assignment, sink);
}

// The contents are one entry that nothing protects: a line, or a value under a fixed delimiter. The
// reader shows each named entry to check_command as well.
static void check_environment_file(const EnvironmentFile *file, Sink *sink) {
  Word name = file->contents;
  Word value = {0};
  word_cut(sink->arena, file->contents, STR("="), &name, &value);
  bool is_block = str_contains(name.prefix, "<<");
  Threat threat = word_threat(file->contents, MAY_NEWLINE);
  if (threat.hole)
    report(sink, threat, SEVERITY_DEFAULT,
           arena_format(sink->arena, "can add a line to `%s`, and so set any variable", file->name),
           is_block ? "end the value with a random delimiter, or pass it in a file"
                    : "remove its line breaks first, or pass it in a file");
  if (!is_block)
    judge_chosen_name(name, sink);
}

#define WORKFLOW_START                                                                             \
  "on: issues\n"                                                                                   \
  "jobs:\n"                                                                                        \
  "  triage:\n"                                                                                    \
  "    runs-on: ubuntu-latest\n"                                                                   \
  "    steps:\n"                                                                                   \
  "      - env:\n"                                                                                 \
  "          BODY: ${{ github.event.issue.body }}\n"

const Rule rule_env_injection = {
    .id = "env-injection/001",
    .default_severity = SEVERITY_DEFAULT,
    .cwe = 454,
    .summary = "an untrusted value can set a variable that makes programs load code",
    .what = "An untrusted value goes into a variable such as `PATH`, `LD_PRELOAD`, `BASH_ENV` or "
            "`NODE_OPTIONS`, chooses a variable's name, reaches `GITHUB_PATH`, or reaches "
            "`GITHUB_ENV` where it can add a line. In a Nika task's `env`, a name that Nika "
            "removes, its close kin, or one that is not POSIX is an error whatever its value.",
    .why = "Every later program inherits the variable. Whoever sets it runs code without touching "
           "any command line.",
    .false_alarms = "A folder that the caller names is sometimes meant to go on `PATH`. Suppress "
                    "the finding there, with the reason. Variables that few programs act on, such "
                    "as `ENV`, only give a note.",
    .bad = {".github/workflows/triage.yml",
            WORKFLOW_START "        run: echo \"BODY=$BODY\" >> \"$GITHUB_ENV\"\n"},
    .good = {".github/workflows/triage.yml",
             WORKFLOW_START "        run: printf '%s' \"$BODY\" > \"$RUNNER_TEMP/body.txt\"\n"},
    .check_command = check_command,
    .check_environment_file = check_environment_file,
};
