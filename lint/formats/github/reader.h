// What the parts of the GitHub reader share. It runs a workflow in the order that GitHub would:
// jobs after those that they need, steps one by one, into each local action and workflow.
#pragma once

#include "lint/formats/format.h"
#include "lint/formats/github/expression.h"
#include "lint/model/data.h"
#include "lint/model/disk.h"
#include "lint/model/forks.h"

// A scalar with its templates parsed.
typedef struct {
  const Text *text;
  Templates templates;
} Scalar;

// A file that a job has written, in an artifact of the same run.
struct UploadedFile {
  Str artifact; // its name
  Str path;     // from the artifact's root
  Word *contents;
};

typedef struct {
  Lint *lint;
  Arena *arena;
  Str root;      // the repository's folder
  Map triggers;  // an event's name, to the FlowStep where it is written
  Map scalars;   // node, to its Scalar
  Map callees;   // path, to its Callee
  Map fix_sites; // the place of a script, to its FixSite
  Map uploads;   // an artifact's name or `*`, to the Layer of outsider's files in it
  VEC(struct UploadedFile) uploaded_files;
  unsigned written_triggers;
  unsigned chosen_commands; // readings of scripts for one text of a template
  bool is_reusable;
  bool has_no_inputs; // so the event has none for the workflows that it calls
} Reader;

// Sets of triggers under which something runs, with a bit for each row of github_triggers.tsv.
typedef struct {
  unsigned forks;     // also for a fork's pull request
  unsigned open;      // without an act of someone who has write access
  unsigned unguarded; // and no stored test or earlier step seems to keep forks out
} Triggers;

static inline Triggers triggers_without(Triggers all, Triggers some) {
  return (Triggers){all.forks & ~some.forks, all.open & ~some.open,
                    all.unguarded & ~some.unguarded};
}
#define ALL_TRIGGERS ((Triggers){~0U, ~0U, ~0U})

// The runner of one job: what a step leaves behind for the next.
typedef struct {
  Data *env;     // the workflow's and the job's `env`, then what is written to GITHUB_ENV
  Data *written; // the part of `env` written by the action that is being read; may be null
  Map files;     // path, to the untrusted Word that was written there
  Disk disk;
  VEC(struct Post) posts;
  Map checked;     // a value's path or address, to the dangers that a passed check leaves it
  Map inherited;   // those of the jobs that this one needs
  Triggers failed; // under which a step so far has failed
  bool windows;    // certainly so
  bool may_be_windows;
  bool has_container;
} Machine;

// What the `if` of a step and of its job make certain.
typedef struct Guard {
  struct Guard *outer;
  const Expression *condition;
  Map excludes_forks; // some events, to whether it does under them, once that has been asked
  Map fixed;          // the paths of values that equal one of some literals
  Map succeeded;      // those of them that equal `success`
} Guard;

typedef struct {
  Reader *reader;
  Triggers triggers;
  Triggers skippable;       // those under which the step may be skipped, or fail without harm
  unsigned assumed_trigger; // if not zero, expressions are evaluated for a fork under this one
  Machine *machine;
  Guard *guard;       // may be null
  const Map *checked; // what the checks that must have passed have ruled out; may be null
  const Data *github;
  const Data *inputs;
  const Data *secrets; // those that a caller has passed; null if all are the repository's
  const Data *env;
  const Data *matrix;
  const Data *needs;
  const Data *jobs;
  Data *steps;
  const YamlNode *shell;  // from `defaults`
  const YamlNode *folder; // likewise
  bool shared;            // under an anchor, so an edit may show elsewhere too
  bool conditional;       // the step may be skipped
  bool only_calls; // only its calls of the files that are `sought` matter, and not its outputs
} Scope;

// A step whose local action has a `post` program, which the runner reads at the end of the job.
struct Post {
  Scope scope;
  const YamlNode *uses;
};

// For maps from a node or a place. The key is a copy.
#define KEY_OF(arena, value) ((Str){ARENA_CLONE(arena, value), sizeof(value)})

// scalars.c

// Reports each malformed template under `root`.
void github_check_templates(Reader *reader, const YamlNode *root);
// False for null.
bool github_has_template(const YamlNode *node);
// An expression may give a whole mapping, or keys of it. This says so where only written keys are
// read. `mapping` may be null.
void github_report_computed(const Scope *scope, const YamlNode *mapping);
// Null unless `node` is a scalar.
const Scalar *github_scalar(Reader *reader, const YamlNode *node);
Span github_template_span(const Scalar *scalar, const Template *template);
// The value of any node, with its templates filled in. A null node is nothing.
const Data *github_value(const Scope *scope, const YamlNode *node);
Word github_text(const Scope *scope, const YamlNode *node);
// A mapping's entry in any letter case, as for an action's inputs.
const YamlNode *github_input(const YamlNode *mapping, Str name);

// evaluate.c

// `span` is that of the template. A null expression, being malformed, is unknown.
const Data *github_evaluate(const Scope *scope, const Expression *expression, Span span);

// contexts.c

// Sets `inputs`, and the `github` context that goes with them. `action` is the file of the
// composite action that is being read, or null.
void github_enter(Scope *scope, const Data *inputs, const Source *action);
const Data *github_context(const Scope *scope, Str name, Span span);
// A variable as a step's process sees it. False if it is ambient.
bool github_variable(const Scope *scope, Str name, Span use, Word *value);
// Whether `path` is the runner's file that `variable` names, such as GITHUB_ENV.
bool github_is_runner_file(Word path, const char *variable);
// The inputs of a file that nothing here calls, by their declared types.
const Data *github_declared_inputs(Reader *reader, const YamlNode *const *declarations,
                                   size_t count);
// Whether one of a workflow's declared inputs is a string. `inputs` may be null.
bool github_takes_any_text(const YamlNode *inputs);
// The `env` context before anything is set in it.
const Data *github_ambient_env(Reader *reader);
// `outer`, with the entries of an `env` node in front. Shows the rules each untrusted one.
Data *github_add_env(const Scope *scope, const YamlNode *env, const Data *outer);
// Sets a variable for the later steps of the job.
void github_export(const Scope *scope, Str name, const Data *value, Span span);
// Shows the rules a command that the runner itself makes of a key. It needs no setting.
void github_judge_command(Reader *reader, Command command);
// Shows the rules that later commands get this variable.
void github_judge_variable(Reader *reader, Word name, Word value, Span span);

// guards.c

// Adds what `condition` makes certain to the scope.
void github_add_guard(Scope *scope, const YamlNode *condition);
bool github_guard_fixes(const Scope *scope, const Expression *expression);
// Whether `field` is the name of a pull request's branch, where only those of this repository come.
bool github_guard_owns_branch(const Scope *scope, Str field);
// Whether the innermost `if` holds only when the needed job has passed.
bool github_guard_needs_job(const Scope *scope, Str job);

// triggers.c

// The set of one trigger; empty for an event that needs write access.
unsigned github_trigger(Str event);
void github_read_triggers(Scope *scope, const YamlNode *on);
bool github_is_reusable(const YamlNode *root);
unsigned github_triggers_with_pull_request(void);
// The scope as the rules see it, under those of its triggers that are `among` a set.
WorkflowStep github_workflow_step(const Scope *scope, unsigned among);
bool github_event_has_text(const Scope *scope);

// conditions.c

// Adds each of the scope's triggers to the set for what `condition` is under it.
void github_sort_triggers(const Scope *scope, const Expression *condition, Triggers by_truth[3]);
// What `condition` is in every privileged run for a fork.
Truth github_truth_for_fork(const Scope *scope, const Expression *condition);
// Whether `condition` fails for a fork, also once it is merged, under each of these events.
bool github_excludes_forks(const Scope *scope, const Expression *condition, const char *events);
// Whether `condition` is known to be as `holds` says under the scope's assumed trigger.
bool github_is_certainly(const Scope *scope, const Expression *condition, bool holds);

// checks.c

// Whether a step or a job with this `if`, which may be null, runs only when all before it passed.
bool github_needs_success(const YamlNode *condition);
// The step fails unless its variable `name` holds only the dangers in `allowed`.
void github_note_check(const Scope *scope, const YamlNode *step, Str name, unsigned allowed);
// The step can only end in these ways: ENDS_FOR_OWN, ENDS_FAILED.
void github_note_endings(const Scope *scope, unsigned endings);
// Adds the checks of a job that has passed to those of one that needs it.
void github_inherit_checks(Arena *arena, Map *checked, const Map *passed);
// `value` with what those checks rule out. `expression`, which gave it, may be null.
const Data *github_checked(const Scope *scope, const Expression *expression, const Data *value,
                           Span span);

// workflow.c, steps.c, actions.c, callees.c: each returns the outputs of what it runs.

const Data *github_run_workflow(Scope scope, const YamlNode *root);
const Data *github_run_action(Scope scope, const YamlNode *root);
void github_run_steps(Scope scope, const YamlNode *steps);
// A mapping of names to values or, under `key` if it is not null, to mappings that hold them.
const Data *github_outputs(const Scope *scope, const YamlNode *outputs, const char *key);
// Outputs that cannot be seen, named as `context`.`id`.outputs.
const Data *github_unknown_outputs(Reader *reader, const char *context, Str id, Span span);
const Data *github_use_action(const Scope *scope, const YamlNode *step, const Data *unknown);
// Null unless `caller`, a step or a job, uses a composite action or a workflow of this repository.
const Data *github_call(const Scope *scope, const YamlNode *caller, bool is_job);
// False if what `caller` uses is certainly not among the files that are sought, nor leads to one.
bool github_may_call_sought(Reader *reader, const YamlNode *caller);

// checkout.c

// An action that is not listed is taken at its name, if it is given a pull request's code.
bool github_is_presumed_checkout(const Scope *scope, const YamlNode *step, Str action);
void github_note_checkout(const Scope *scope, const YamlNode *step);
// For a job that calls a workflow of another repository, which may check out what it is given.
void github_note_unseen_workflow(const Scope *scope, const YamlNode *job);
// Notes the download of an artifact that another run made. Returns the step's outputs if they hold
// its files, or else null.
const Data *github_note_artifacts(const Scope *scope, const YamlNode *step, Str action);

// uploads.c

// Notes the upload or the download of an outsider's files within this run.
void github_note_own_artifacts(const Scope *scope, const YamlNode *step, Str action);

// launches.c

// Whether the step gives the input a value that may be other than empty or false.
bool github_input_is_on(const Scope *scope, const YamlNode *step, Str name);
// These show the rules the command that an action amounts to, if there is one.
void github_launch_action(const Scope *scope, const YamlNode *step, Str action);
void github_launch_local_action(const Scope *scope, const YamlNode *uses);
