#include "rules/support/untrusted_files.h"

#include "lint/model/lint.h"
#include "lint/programs/launches/checkouts.h"
#include "lint/programs/launches/invocation.h"

static void explain_for_workflow(Arena *arena, const Setting *setting, const Layer *layer,
                                 Finding *finding) {
  bool refuses = layer_refuses_forks(layer, setting);
  const char *whose = layer->kind == LAYER_ARTIFACT  ? "another run's artifact can replace"
                      : layer->kind == LAYER_CLONE   ? "comes from a source that an outsider names"
                      : layer->kind == LAYER_WRITTEN ? "an outsider's text can change"
                      : layer->is_doubtful           ? "a pull request's author may control"
                                                     : "a pull request's author controls";
  finding->message = arena_format(
      arena, "%s, which %s%s", finding->message, whose,
      refuses
          ? "; this version of actions/checkout refuses a fork's code, so the job fails for forks"
          : "");
  bool is_guarded = setting->step->is_guarded && layer->kind > LAYER_CLONE;
  if (is_guarded)
    finding->message = arena_format(
        arena, "%s, unless the earlier test for forks holds on every path", finding->message);
  bool is_sent = layer->kind == LAYER_PULL_REQUEST && !setting->step->has_pull_request &&
                 step_may_check_out_fork(setting->step);
  if (is_sent)
    finding->message =
        arena_format(arena, "%s; the dispatch's sender chooses the pull request", finding->message);
  finding->severity = layer->is_doubtful || is_guarded ? SEVERITY_NOTE
                      : refuses || is_sent             ? SEVERITY_WARNING
                                                       : SEVERITY_ERROR;
  if (layer->kind <= LAYER_CLONE) {
    finding->help = layer->kind == LAYER_CLONE
                        ? "choose the source from a fixed list, or run it in a job with no "
                          "secrets and `permissions: {}`"
                        : "check the text against a pattern before it is written, or run this in "
                          "a job with no secrets and `permissions: {}`";
    return;
  }
  finding->help =
      layer->kind == LAYER_ARTIFACT
          ? "download the artifact to a folder of its own, such as `${{ runner.temp }}/artifact`, "
            "and treat its files as data; build on `pull_request`, which has no secrets"
          : "run this on `pull_request`, which has no secrets; if a later step needs them, split "
            "it off with `workflow_run` and hand it only data";
  if (setting->step->trigger && str_is(span_text(setting->step->trigger->span), "workflow_run"))
    finding->help = arena_format(
        arena,
        "%s; if it is meant for your own runs only, require "
        "`github.event.workflow_run.event == 'push'`, since a fork can add a workflow of any name",
        finding->help);
}

// The author has chosen a dependency, and a reference page only shows how to build any folder.
static bool is_strangers_code(const Setting *setting, const Layer *layer) {
  return layer_is_untrusted(layer) && !layer->is_dependency &&
         !(setting->is_example && layer->kind == LAYER_NAMED);
}

Finding untrusted_files_finding(Arena *arena, const Walk *walk, const Layer *layer,
                                const char *problem) {
  const Setting *setting = walk->command->setting;
  Finding finding = {
      .span = invocation_span(walk), .message = problem, .flow = layer ? layer->flow : NULL};
  if (layer && setting->step)
    explain_for_workflow(arena, setting, layer, &finding);
  finding.on_request = setting->is_instruction && !is_strangers_code(setting, layer);
  if (finding.on_request)
    finding.severity = SEVERITY_NOTE;
  return finding;
}

// A file that has a suppression or an exemption is always read with its notes.
bool untrusted_files_may_have_been_reported(const Sink *sink, const Walk *walk) {
  const Setting *setting = walk->command->setting;
  return !sink->lint->skip_notes && setting->step && setting->step->is_privileged;
}

void untrusted_files_withdraw(Sink *sink, const Walk *walk) {
  VEC_PUSH(sink->arena, sink->lint->withdrawn,
           (Finding){.rule = sink->rule->id, .span = invocation_span(walk)});
}
