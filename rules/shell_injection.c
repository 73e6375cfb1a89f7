// A value in text that a shell or an interpreter goes on to parse.
#include "rules/support/wrappers.h"

static Threat find_threat(const Code *code, const Piece *piece) {
  const Hole *hole = piece->hole;
  if (!hole || hole->trust == TRUST_TRUSTED)
    return (Threat){0};
  // A workflow's own shell body takes a value that stays one plain word, which is then judged as an
  // argument. Anywhere else a value that is about to run as code is refused, whatever it holds.
  if (hole->has_value)
    return code->has_argv_form ? piece_threat(piece, DANGERS_OF_CODE | MAY_SPACE, 0)
                               : (Threat){hole, piece};
  Threat threat = piece_threat(piece, DANGERS_OF_CODE, 0);
  bool quoted = threat.hole && threat.hole->marks & MARK_SHELL_QUOTED && code_is_shell(code);
  return quoted ? (Threat){0} : threat;
}

static const char *advise(const Code *code, const Piece *piece) {
  if (code->help)
    return code->help;
  if (code->is_arithmetic)
    return "check first that the value is digits alone, or compare it with `[ ]`";
  if (code->has_argv_form)
    return "give the command as a list of words, or pass the value in the environment";
  if (!code_is_shell(code) || piece->spliced)
    return "keep the script fixed, and pass the value in an environment variable";
  if (code->command && code->command->words.count && word_is(code->command->words.items[0], "eval"))
    return "run the command directly, from an array if it has to be built up";
  return "keep the script fixed and pass the value as an argument, as in "
         "`sh -c 'echo \"$1\"' sh \"$value\"`, or quote it with `printf %q`";
}

static void check_code(const Code *code, Sink *sink) {
  Arena *arena = sink->arena;
  Span fallback = code->command ? code->command->span : code->text.span;
  Word text = without_literals(sink->lint, code->language, code->text);
  for (size_t i = 0; i < text.count; i++) {
    const Piece *piece = &text.pieces[i];
    Threat threat = find_threat(code, piece);
    if (!threat.hole)
      continue;
    Finding finding = threat_finding(threat, text, fallback);
    finding.message = arena_format(
        arena, "%s %s text that %s parses, and can run any command", threat_subject(arena, threat),
        piece->spliced ? "is pasted into" : "lands in", code->parser ? code->parser : "a shell");
    finding.label = piece->spliced ? "filled in before the script is parsed" : "parsed as code";
    finding.help = advise(code, piece);
    // As arg-injection/002 judges the same text where it is an argument.
    if (threat.hole->marks & MARK_ESCAPED && !threat.hole->has_value && !code->language &&
        code->command && !code->is_arithmetic) {
      finding.severity = SEVERITY_NOTE;
      finding.label = "safe only if its escaping is complete";
    }
    if (!code->is_arithmetic)
      lower_if_wrapper(sink, &finding, threat, text);
    finding.fix = finding.severity > SEVERITY_NOTE ? code->argv_fix : NULL;
    sink_report(sink, finding);
  }
}

const Rule rule_shell_injection = {
    .id = "shell-injection/001",
    .cwe = 78,
    .summary = "an untrusted value lands in text that a shell or an interpreter parses",
    .what = "An untrusted value becomes part of a script: through a template such as `${{ }}` or "
            "`$ARGUMENTS`, `eval`, `sh -c`, the remote command of `ssh`, a pipe to a shell, bash "
            "arithmetic or Python's `shell=True`. When a workflow is run, a `shell:` body takes an "
            "untrusted value only if it has no character that is special to the shell.",
    .why = "A template is filled in before the script is parsed, so quotes around it protect "
           "nothing: the value can close them. In bash arithmetic, `a[$(command)]` runs the "
           "command. A variable that is expanded in double quotes is never parsed.",
    .false_alarms = "A value that only trusted people can set in practice, such as the input of a "
                    "workflow that only maintainers can start, or one that was checked in an "
                    "earlier job.",
    .bad = {".github/workflows/ci.yml", "on: issues\n"
                                        "jobs:\n"
                                        "  greet:\n"
                                        "    runs-on: ubuntu-latest\n"
                                        "    steps:\n"
                                        "      - run: echo \"${{ github.event.issue.title }}\"\n"},
    .good = {".github/workflows/ci.yml", "on: issues\n"
                                         "jobs:\n"
                                         "  greet:\n"
                                         "    runs-on: ubuntu-latest\n"
                                         "    steps:\n"
                                         "      - env:\n"
                                         "          TITLE: ${{ github.event.issue.title }}\n"
                                         "        run: echo \"$TITLE\"\n"},
    .check_code = check_code,
};
