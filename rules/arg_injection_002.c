// A value in a place that the program acts on, even though no shell sees it.
#include "rules/support/threat.h"

static const char *place_of(Arena *arena, const Walk *walk, const ValueUse *use) {
  const char *program = grammar_display_name(arena, walk->arguments[use->word].grammar);
  if (use->option.len)
    return arena_format(arena, "the value of the `%s` option of %s",
                        str_excerpt(arena, use->option), program);
  const char *noun = use->spec->kind == KIND_CODE     ? "the program text"
                     : use->spec->kind == KIND_TARGET ? "a variable"
                                                      : "an operand";
  return arena_format(arena, "%s of %s", noun, program);
}

typedef struct {
  const char *why;
  const char *instead;
} Wording;

// For where the catalog says nothing more exact.
static Wording usual_wording(ValueKind kind) {
  switch (kind) {
  case KIND_CODE:
    return (Wording){
        "is parsed as code",
        "keep the program text fixed, and pass the value as an argument or a variable"};
  case KIND_PREFIX:
  case KIND_FIELD:
  case KIND_MATCHES:
    return (Wording){"changes its meaning with the way it begins",
                     "write fixed text before the value, or check how it begins"};
  case KIND_OPTIONS:
    return (Wording){"is split into options for another program",
                     "check that the value holds no space or quote"};
  case KIND_SETTING:
    return (Wording){"can set a key that runs code",
                     "keep the key fixed, and let values into harmless keys only"};
  default:
    return (Wording){"chooses what is run or loaded",
                     "write it out, or choose it from a fixed set with a `case`"};
  }
}

// A value at run time is judged by what it holds.
static bool is_escaped(const Hole *hole) {
  return hole && hole->marks & MARK_ESCAPED && !hole->has_value;
}

static Threat unescaped_threat(Arena *arena, ValueUse use) {
  Piece *pieces = arena_copy(arena, use.value.pieces, use.value.count * sizeof *pieces);
  for (size_t i = 0; i < use.value.count; i++)
    if (is_escaped(pieces[i].hole))
      pieces[i].hole = hole_mark(arena, pieces[i].hole, MARK_REPORTED, 0);
  use.value.pieces = pieces;
  return value_use_threat(arena, &use);
}

static void check_command(const Walk *walk, Sink *sink) {
  Arena *arena = sink->arena;
  VEC_EACH (const ValueUse, given, walk->values) {
    ValueUse seen = *given;
    const ValueUse *use = &seen;
    VEC_EACH (const Script, script, walk->scripts)
      if (script->place == SCRIPT_INLINE && use->spec->kind == KIND_CODE &&
          script->word.span.start == use->value.span.start)
        seen.value = without_literals(sink->lint, script->language, given->value);
    Threat threat = value_use_threat(arena, use);
    if (!threat.hole)
      continue;
    bool escaped = use->spec->kind == KIND_CODE && is_escaped(threat.hole);
    Threat other = escaped ? unescaped_threat(arena, *use) : (Threat){0};
    if (other.hole && severity_of_trust(other.hole->trust) > SEVERITY_NOTE) {
      threat = other;
      escaped = false;
    }
    Wording usual = usual_wording(use->spec->kind);
    Finding finding = threat_finding(threat, use->value, walk->command->span);
    if (escaped)
      finding.severity = SEVERITY_NOTE;
    finding.message = arena_format(arena, "%s lands in %s, which %s", threat_subject(arena, threat),
                                   place_of(arena, walk, use), *use->why ? use->why : usual.why);
    finding.label =
        escaped ? "safe only if its escaping is complete" : "the program acts on this value";
    finding.help = *use->instead ? use->instead : usual.instead;
    sink_report(sink, finding);
  }
}

const Rule rule_arg_injection_002 = {
    .id = "arg-injection/002",
    .cwe = 94,
    .summary =
        "an untrusted value is program text, or the value of an option that runs or loads it",
    .what =
        "An untrusted value is part of a program for `sed`, `awk`, `python -c` and their kin, "
        "or is the value of an option that runs code, loads configuration or changes its "
        "meaning by a prefix: `git -c`, `ssh -o`, `curl -K`, `curl -d @`. A plain path is not "
        "a finding, and nor is a value after a harmless key, as in `git -c user.name=...`. "
        "A value whose quotes or delimiters the script has escaped is only a note in program text.",
    .why = "Neither quotes nor `--` help here, because the program is meant to act on this "
           "argument. GNU sed runs commands with `e`, awk with `system`, and `curl -d` sends the "
           "file that follows an `@`.",
    .false_alarms = "A value that was escaped for the program's language by a step that execvet "
                    "does not recognise as an escape.",
    .bad = {".github/workflows/ci.yml", "on: issues\n"
                                        "jobs:\n"
                                        "  search:\n"
                                        "    runs-on: ubuntu-latest\n"
                                        "    steps:\n"
                                        "      - env:\n"
                                        "          TITLE: ${{ github.event.issue.title }}\n"
                                        "        run: awk \"/$TITLE/\" known.txt\n"},
    .good = {".github/workflows/ci.yml",
             "on: issues\n"
             "jobs:\n"
             "  search:\n"
             "    runs-on: ubuntu-latest\n"
             "    steps:\n"
             "      - env:\n"
             "          TITLE: ${{ github.event.issue.title }}\n"
             "        run: awk -v title=\"$TITLE\" 'index($0, title)' known.txt\n"},
    .check_command = check_command,
};
