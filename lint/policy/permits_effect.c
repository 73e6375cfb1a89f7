// Each access that does not fit gets its own finding. Where one cause is behind them all (there is
// no block, or they are a called workflow's), they share one.
#include "catalog/tables/shell_builtins.h"
#include "lint/model/lint.h"
#include "lint/model/value.h"
#include "lint/policy/needs.h"
#include "lint/policy/permits_judge.h"
#include "lint/programs/walk/walk.h"

typedef struct {
  Arena *arena;
  const Effect *effect;
  Sink *sink;
  Needs missing;       // of the accesses that share a finding
  const Access *first; // among them, the worst
  Map passable;        // the places where some choice gives an access that is not refused
} Judge;

static const struct {
  const char *noun;
  const char *key;
} kinds[] = {
    [ACCESS_PROGRAM] = {"the program", "exec"},     [ACCESS_REENTRY] = {"the word", "exec"},
    [ACCESS_SHELL] = {"the shell command", "exec"}, [ACCESS_TOOL] = {"the tool", "tools"},
    [ACCESS_READ] = {"reading", "fs.read"},         [ACCESS_WRITE] = {"writing", "fs.write"},
    [ACCESS_URL] = {"the request to", "net.http"},  [ACCESS_UNSEEN] = {"the workflow", ""},
};

static const char *describe(Arena *arena, const Access *access) {
  return arena_format(arena, "%s `%s`", kinds[access->kind].noun,
                      word_excerpt(arena, access->target));
}

// The untrusted value that decides the verdict, or null if the author's text does.
static const Hole *decider(Arena *arena, const Access *access) {
  Word target = access->target;
  if (access->kind == ACCESS_SHELL || word_trust(target) == TRUST_TRUSTED)
    return NULL;
  size_t fixed = 0;
  for (size_t i = 0; !target.pieces[i].hole || target.pieces[i].hole->trust == TRUST_TRUSTED; i++)
    fixed += target.pieces[i].text.len;
  Str origin = {0};
  if (access->kind == ACCESS_URL && url_fixed_origin(str_slice(target.prefix, 0, fixed), &origin))
    return NULL;
  return value_summary(arena, target);
}

static Str place_of(Arena *arena, const Access *access) {
  Span span = access->target.span;
  return str_from(
      arena_format(arena, "%d %p %u", (int)access->kind, (const void *)span.source, span.start));
}

// A refusal that a run may never come to is a warning.
static Severity severity_of(const Judge *judge, const Access *access) {
  bool avoidable = access->uncertain && map_get(&judge->passable, place_of(judge->arena, access));
  return avoidable ? SEVERITY_WARNING : SEVERITY_ERROR;
}

// The kind of code that the access fetches against the law, or null.
static const char *fetched_code(Arena *arena, const Access *access) {
  Url url = {0};
  const char *error = NULL;
  return access->inert_only && access_url(arena, access, &url, &error) ? url_code_kind(arena, &url)
                                                                       : NULL;
}

static void find_passable(Judge *judge) {
  VEC_EACH (const Access, access, judge->effect->accesses) {
    Fit fit = permits_fit(judge->arena, judge->effect->policy, access);
    if ((fit == FIT_INSIDE || fit == FIT_UNKNOWN) && !fetched_code(judge->arena, access))
      map_add(judge->arena, &judge->passable, place_of(judge->arena, access));
  }
}

static void report(const Judge *judge, const Access *access, Finding finding) {
  const Hole *hole = decider(judge->arena, access);
  if (!finding.severity)
    finding.severity = severity_of(judge, access);
  finding.span = access->target.span;
  finding.flow = hole ? hole->flow : NULL;
  sink_report(judge->sink, finding);
}

static const char *help_to_add(const Needs *needs, const char *block) {
  Str grants = needs_line(needs);
  if (!grants.len)
    return "no grant fits this; write a literal public URL, path or name";
  return arena_format(needs->arena, "add `%.*s` to %s", STR_ARG(grants), block);
}

static const char *say_outside(Arena *arena, const Policy *policy, const Access *access) {
  const char *what = describe(arena, access);
  Url url = {0};
  const char *error = NULL;
  if (access->kind == ACCESS_URL && access_url(arena, access, &url, &error) && error)
    return arena_format(arena, "%s cannot be held against `permits.net.http`: %s", what, error);
  if (access->kind == ACCESS_SHELL && policy->programs.count)
    return arena_format(arena, "%s cannot be held against the list in `permits.exec`", what);
  if (access->kind == ACCESS_REENTRY)
    return arena_format(arena, "%s can start a program that `permits.exec` does not list", what);
  return arena_format(arena, "%s is outside `permits.%s`", what, kinds[access->kind].key);
}

static void report_outside(const Judge *judge, const Access *access) {
  Arena *arena = judge->arena;
  const Effect *effect = judge->effect;
  Needs needs = {.arena = arena};
  needs_add(&needs, access);
  Finding finding = {.code = "NIKA-SEC-004",
                     .message = say_outside(arena, effect->policy, access),
                     .label = "not granted",
                     .help = help_to_add(&needs, "`permits`")};
  if (access->kind == ACCESS_SHELL && effect->policy->programs.count)
    finding.help = "write it as a `command` list, or grant `exec: true`";
  const Hole *hole = decider(arena, access);
  if (hole && word_is_known(access->target) && !effect->running) {
    finding.code = "NIKA-AUTH-008";
    finding.message =
        arena_format(arena, "%s; it comes from `%s`", finding.message, hole->origin.label);
    finding.help = arena_format(arena, "change the value, or %s", finding.help);
  }
  report(judge, access, finding);
}

static void report_floor(const Judge *judge, const Access *access, const Host *host) {
  const char *help = "no grant can allow this; use a public host";
  if (host_is_exact_loopback(host))
    help = arena_format(judge->arena,
                        "if this machine is meant, add `net: {http: [\"%s\"]}` to `permits`",
                        host->name.data);
  report(judge, access,
         (Finding){.code = "NIKA-SEC-005",
                   .message = arena_format(judge->arena, "%s goes to an address that is not public",
                                           describe(judge->arena, access)),
                   .label = "below the address floor",
                   .help = help});
}

static void note_deferred(const Judge *judge, const Access *access, Fit fit) {
  Arena *arena = judge->arena;
  if (judge->effect->running || judge->sink->lint->skip_notes)
    return;
  const char *what = describe(arena, access);
  const char *key = kinds[access->kind].key;
  Finding note = {.severity = SEVERITY_NOTE, .help = "a run refuses a value that does not fit"};
  if (access->kind == ACCESS_UNSEEN) {
    note.message = arena_format(arena, "%s %s", what, access->gap);
    note.help = "its effects were not held against `permits`";
  } else if (fit == FIT_UNKNOWN) {
    note.message = arena_format(arena, "only a run can hold %s against `permits.%s`", what, key);
  } else {
    note.message = arena_format(
        arena, "%s fits `permits.%s`, but only a run can judge another value", what, key);
  }
  report(judge, access, note);
}

static bool shares_a_finding(const Effect *effect) {
  return effect->call.source || !effect->policy->declared;
}

static void miss(Judge *judge, const Access *access) {
  if (!shares_a_finding(judge->effect)) {
    report_outside(judge, access);
    return;
  }
  needs_add(&judge->missing, access);
  if (!judge->first || severity_of(judge, access) > severity_of(judge, judge->first))
    judge->first = access;
}

// The laws that hold whatever is granted. They are reported once, in the URL's own workflow.
static void judge_url(const Judge *judge, const Access *access, Fit fit) {
  Url url = {0};
  const char *error = NULL;
  if (access->target.span.source != judge->effect->policy->span.source ||
      !access_url(judge->arena, access, &url, &error) || error)
    return;
  if (fit == FIT_BELOW_FLOOR)
    report_floor(judge, access, &url.host);
  const char *code_kind = fetched_code(judge->arena, access);
  if (code_kind)
    report(judge, access,
           (Finding){.code = "NIKA-SEC-008",
                     .message = arena_format(judge->arena, "%s fetches %s",
                                             describe(judge->arena, access), code_kind),
                     .label = "code, fetched as data",
                     .help = "download it in an `exec` task that `permits` shows; if it is never "
                             "loaded, add `lift: [{law: data-as-code, because: ...}]`"});
}

static void judge_access(Judge *judge, const Access *access) {
  const Policy *policy = judge->effect->policy;
  if (!lint_can_go_on(judge->sink->lint, access->target.span))
    return;
  Fit fit = permits_fit(judge->arena, policy, access);
  if (permits_exhausted(policy)) {
    lint_exhaust(judge->sink->lint, access->target.span,
                 "%d steps of matching grants in one workflow", LIMIT_PERMITS_STEPS);
    return;
  }
  if (access->kind == ACCESS_URL)
    judge_url(judge, access, fit);
  bool is_chosen = decider(judge->arena, access) != NULL;
  bool escapes_floor = fit == FIT_BELOW_FLOOR && !policy->permits->hosts.any_public &&
                       (is_chosen || judge->effect->call.source);
  if (fit == FIT_OUTSIDE || escapes_floor || (fit == FIT_UNKNOWN && judge->effect->running))
    miss(judge, access);
  else if (fit == FIT_UNKNOWN || (fit == FIT_INSIDE && is_chosen && access->kind != ACCESS_REENTRY))
    note_deferred(judge, access, fit);
}

static Finding shared_finding(const Judge *judge) {
  const Policy *policy = judge->effect->policy;
  bool tolerated = !policy->declared && policy->permits->optional && !judge->effect->running;
  return (Finding){.severity = tolerated ? SEVERITY_WARNING : severity_of(judge, judge->first),
                   .label = "not granted"};
}

static void report_no_block(const Judge *judge) {
  Arena *arena = judge->arena;
  Finding finding = shared_finding(judge);
  finding.code = "NIKA-AUTH-006";
  finding.message = arena_format(arena, "%s needs a grant, and the workflow has no `permits` block",
                                 describe(arena, judge->first));
  finding.help =
      arena_format(arena, "add `permits: {%s}`; `execvet permits` prints the block for all tasks",
                   needs_line(&judge->missing).data);
  report(judge, judge->first, finding);
}

static void report_call(const Judge *judge) {
  Arena *arena = judge->arena;
  const Effect *effect = judge->effect;
  const Source *owner = effect->policy->span.source;
  const char *block = owner == effect->call.source
                          ? "this workflow's `permits`"
                          : arena_format(arena, "the `permits` of `%s`", owner->path);
  const char *what = describe(arena, judge->first);
  FlowStep step = {.span = judge->first->target.span,
                   .message = arena_format(arena, "%s is here", what),
                   .length = 1};
  Finding finding = shared_finding(judge);
  finding.code = "NIKA-COMP-002";
  finding.span = effect->call;
  finding.flow = ARENA_CLONE(arena, step);
  finding.message = arena_format(arena, "in the called workflow, %s is outside %s", what, block);
  finding.help = arena_format(arena, "%s; a called workflow gets only what both blocks grant",
                              help_to_add(&judge->missing, block));
  sink_report(judge->sink, finding);
}

static bool may_fetch_code(Arena *arena, const Effect *effect) {
  VEC_EACH (const Access, access, effect->accesses) {
    Url url = {0};
    const char *error = NULL;
    if (access->kind == ACCESS_URL &&
        (word_has_holes(access->target) ||
         (access_url(arena, access, &url, &error) && url_code_kind(arena, &url))))
      return true;
  }
  return false;
}

static void report_idle_lift(Sink *sink, Span span, const char *reason) {
  sink_report(sink,
              (Finding){.code = "NIKA-AUTH-011",
                        .span = span,
                        .message = arena_format(sink->arena, "this lifts nothing: %s", reason),
                        .help = "remove the entry, so that every lift left is a real one"});
}

static void judge_lifts(const Effect *effect, Sink *sink) {
  Arena *arena = sink->arena;
  VEC_EACH (const Grant, lift, effect->idle_lifts)
    report_idle_lift(sink, lift->span,
                     arena_format(arena,
                                  "no untrusted `%s` reaches a command or a tool in this task",
                                  str_excerpt(arena, lift->text)));
  if (effect->code_waiver.source && !may_fetch_code(arena, effect))
    report_idle_lift(sink, effect->code_waiver, "the task fetches no URL that can name code");
}

void permits_judge_effect(const Effect *effect, Sink *sink) {
  Judge judge = {sink->arena, effect, sink, .missing = {.arena = sink->arena}};
  find_passable(&judge);
  VEC_EACH (const Access, access, effect->accesses)
    judge_access(&judge, access);
  if (judge.first && effect->call.source)
    report_call(&judge);
  else if (judge.first)
    report_no_block(&judge);
  judge_lifts(effect, sink);
}

static const ShellBuiltinsRow *builtin_of(const Command *command) {
  bool named = command->words.count && word_is_known(command->words.items[0]);
  return named ? catalog_shell_builtins_find(command->words.items[0].prefix) : NULL;
}

// What a listed program starts is its own affair, as in the argv form. A builtin that only changes
// the shell's state starts no program.
void permits_judge_command(const Policy *policy, const Walk *walk, Sink *sink) {
  const Command *command = walk->command;
  const ShellBuiltinsRow *builtin = builtin_of(command);
  if (!policy->permits->lists_shell_programs || !command->words.count ||
      (command->wrapper && !builtin_of(command->wrapper->command)) ||
      (builtin && builtin->kind == SHELL_BUILTINS_KIND_STATE))
    return;
  Accesses accesses = {0};
  VEC_PUSH(sink->arena, accesses, (Access){ACCESS_PROGRAM, .target = command->words.items[0]});
  permits_judge_effect(
      &(Effect){.policy = policy, .accesses = accesses, .running = command->setting->running},
      sink);
}
