#include "runner/workflow/execute.h"

#include "base/file.h"
#include "base/utf8.h"
#include "lint/formats/nika/exec.h"
#include "runner/checkout.h"
#include "runner/prepare.h"
#include "runner/verdict.h"

#include <unistd.h>

enum { EXTRACT_TIMEOUT_MS = 30 * 1000 };

static const char failed[] = "NIKA-EXEC-001";
static const char not_started[] = "NIKA-EXEC-002";

// False, with the error set or the run cut short, unless the process ran to its own end.
static bool came_to_an_end(RunScope *scope, const LaunchResult *result) {
  WorkflowRun *run = scope->run;
  switch (result->outcome) {
  case LAUNCH_EXITED:
  case LAUNCH_SIGNALLED:
    return true;
  case LAUNCH_BLOCKED:
    return run_block(run, verdict_from_launch(result));
  case LAUNCH_FAILED:
    return run_fail(run, "%s", result->message);
  case LAUNCH_INTERRUPTED:
    return run_interrupt(run, result->status);
  case LAUNCH_TIMED_OUT:
    return scope_fail(scope, "NIKA-TIMEOUT-001", "%s", result->message).json;
  default:
    return scope_fail(scope, result->outcome == LAUNCH_OUTPUT_TOO_BIG ? failed : not_started, "%s",
                      result->message)
        .json;
  }
}

static json_t *decode_lines(JsonHeap *heap, Str text, const char **problem) {
  json_t *values = heap_keep(heap, json_array());
  size_t number = 1;
  for (Str line; str_next(&text, '\n', &line); number++) {
    if (str_trim(line).len && json_array_append(values, heap_parse(heap, line, problem))) {
      *problem = arena_format(heap->arena, "line %zu: %s", number, *problem);
      return NULL;
    }
  }
  return values;
}

static Str base64(Arena *arena, Str bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Buffer text = {.arena = arena};
  for (size_t at = 0; at < bytes.len; at += 3) {
    uint32_t group = 0;
    for (size_t i = 0; i < 3; i++)
      group = group << 8 | (unsigned char)str_at(bytes, at + i);
    for (size_t i = 0; i < 4; i++)
      buffer_add_char(&text,
                      (char)(at + i <= bytes.len ? digits[group >> (18 - 6 * i) & 63] : '='));
  }
  return buffer_str(&text);
}

static RunValue decode(RunScope *scope, Decode how, Str text) {
  JsonHeap *heap = &scope->run->heap;
  const char *problem = "it is not valid UTF-8";
  json_t *json = NULL;
  if (how == DECODE_BYTES) // masked now, since it could not be once it is encoded
    json =
        heap_keep(heap, json_of_str(heap->arena, base64(heap->arena, run_mask(scope->run, text))));
  else if (how == DECODE_JSON)
    json = heap_parse(heap, text, &problem);
  else if (how == DECODE_JSONL)
    json = decode_lines(heap, text, &problem);
  else if (utf8_valid_length(text) == text.len)
    json = heap_keep(heap, json_of_str(heap->arena, without_last_line_end(text)));
  return json ? (RunValue){json, .bytes = how == DECODE_BYTES}
              : scope_fail(scope, failed, "its output cannot be decoded: %s", problem);
}

static RunValue read_result(RunScope *scope, const TaskSettings *settings,
                            const LaunchResult *result) {
  WorkflowRun *run = scope->run;
  int status = launch_exit_status(result);
  if (settings->capture == CAPTURE_BOTH) {
    json_t *json =
        json_pack("{s:o, s:o, s:i}", "stdout", json_of_str(run->arena, result->output), "stderr",
                  json_of_str(run->arena, result->errors), "exit_code", status);
    return (RunValue){.json = heap_keep(&run->heap, json)};
  }
  if (status)
    return scope_fail(scope, failed, "the command exited with status %d", status);
  return decode(scope, settings->decode,
                settings->capture == CAPTURE_STDERR ? result->errors : result->output);
}

// Standard output is kept for `outputs`, and what may hold a secret cannot be left to stream.
static LaunchCapture capture_for(const WorkflowRun *run, LaunchCapture wanted) {
  bool holds_back = wanted == CAPTURE_STDERR || (wanted == CAPTURE_STDOUT && run->secrets.count);
  return holds_back ? CAPTURE_BOTH : wanted;
}

static void show_what_is_left(const WorkflowRun *run, LaunchCapture wanted,
                              const LaunchResult *result) {
  bool succeeded = result->outcome == LAUNCH_EXITED && !result->status;
  if (wanted == CAPTURE_BOTH || result->outcome == LAUNCH_OUTPUT_TOO_BIG)
    return;
  if (wanted == CAPTURE_STDERR || !succeeded)
    (void)file_write_descriptor(STDERR_FILENO, run_mask(run, result->output));
  if (wanted == CAPTURE_STDOUT || !succeeded)
    (void)file_write_descriptor(STDERR_FILENO, run_mask(run, result->errors));
}

static const Walk *walk_to_start(Arena *arena, const NikaExec *exec) {
  Command *command = ARENA_CLONE(arena, exec->command);
  if (exec->code) {
    command->words = (Words){0};
    VEC_PUSH(arena, command->words, word_literal(arena, STR("/bin/sh"), command->span));
    VEC_PUSH(arena, command->words, word_literal(arena, STR("-c"), command->span));
    VEC_PUSH(arena, command->words, exec->code->text);
  }
  return walk_command(arena, command);
}

static bool is_allowed(WorkflowRun *run, const NikaExec *exec) {
  // The rules' limit on memory is for one task, not for all that the run has gathered.
  Lint lint = verdict_begin(arena_new());
  lint.skip_notes = false; // a region of a script that cannot be parsed is a note
  nika_exec_judge(&lint, exec);
  Findings blocks = verdict_finish(&lint, run->folder);
  VEC_EACH (const Finding, block, blocks)
    run_block(run, *block);
  arena_delete(lint.arena);
  return !blocks.count;
}

static bool find_folder(RunScope *scope, const Word *given, const char **folder) {
  WorkflowRun *run = scope->run;
  Str path = given ? given->prefix : STR(".");
  const char *base = str_starts_with(path, "/") ? "" : run->folder;
  if (str_find_char(path, '\0') == STR_NOT_FOUND &&
      !working_folder(run->arena, arena_format(run->arena, "%s/%.*s", base, STR_ARG(path)), folder))
    return true;
  return scope_fail(scope, not_started, "`cwd` names no folder: `%s`",
                    given ? word_excerpt(run->arena, *given) : ".")
      .json;
}

static void explain_hidden_folder(WorkflowRun *run, const LaunchResult *result) {
  if (result->outcome != LAUNCH_EXITED || !result->status || !result->hides_folder ||
      run->has_explained_folder)
    return;
  run->has_explained_folder = true;
  run_tell(run, "a task sees only the files in `permits.fs`, and not the rest of its working "
                "folder; if it needs them, list them there, or pass `--allow-read .` or "
                "`--allow-write .`");
}

RunValue execute_task(RunScope *scope, const TaskSettings *settings, uint64_t timeout_ms) {
  WorkflowRun *run = scope->run;
  const Policy *policy = run->workflow->policy;
  NikaFiller filler = evaluate_filler(scope);
  const NikaExec *exec = nika_exec_lower(run->workflow, scope->task, &filler, true);
  Launch launch = run_new_launch(run);
  if (scope->error.code || !is_allowed(run, exec) ||
      !find_folder(scope, exec->command.folder, &launch.folder))
    return (RunValue){0};
  launch.timeout_ms = timeout_ms;
  launch.capture = capture_for(run, settings->capture);
  if (exec->command.input) {
    launch.input = INPUT_BYTES;
    launch.input_bytes = exec->command.input->prefix;
  }
  launch.denials = run->request->launch.denials;
  launch.confinement = run->request->launch.confinement;
  launch.confinement.grant_folder = run->folder;
  launch.confinement.private_home = true;
  prepare_confinement(run->arena, &launch.confinement, policy);
  // What was captured is copied as it is decoded, and need not outlive the attempt.
  Arena *arena = arena_new();
  LaunchResult result;
  if (prepare_stage(arena, &launch, walk_to_start(arena, exec),
                    (EnvironmentPolicy){.kept = policy->variables}, &result)) {
    run_state(run, scope->task)->started = true;
    result = launch_run(arena, &launch);
  }
  result.message = str_terminated(run->arena, str_from(result.message));
  run->has_started = run->has_started || result.has_started;
  show_what_is_left(run, settings->capture, &result);
  if (settings->capture != CAPTURE_BOTH)
    explain_hidden_folder(run, &result);
  RunValue value =
      came_to_an_end(scope, &result) ? read_result(scope, settings, &result) : (RunValue){0};
  arena_delete(arena);
  return value;
}

// jq runs in the sandbox with no grant and no variable, so its program sees only its input.
json_t *execute_extract(RunScope *scope, Str program, RunValue input) {
  WorkflowRun *run = scope->run;
  const char *shown = str_excerpt(run->arena, program);
  Launch launch = run_new_launch(run);
  if (input.bytes || !json_to_text(&run->heap, input.json, 0, &launch.input_bytes))
    return scope_fail(scope, "NIKA-VAR-007", "`%s` cannot be given this output as JSON", shown)
        .json;
  // The space keeps a program such as `-.count` from being read as an option.
  Str argv[] = {STR("jq"), STR("-c"), str_concat(run->arena, STR(" "), program)};
  VEC_PUSH(run->arena, launch.stages,
           (LaunchStage){.executable = run->jq, .argv = {argv, COUNT_OF(argv), 0}});
  launch.scratch = true;
  launch.input = INPUT_BYTES;
  launch.capture = CAPTURE_BOTH;
  launch.timeout_ms = EXTRACT_TIMEOUT_MS;
  LaunchResult result = launch_run(run->arena, &launch);
  if (!came_to_an_end(scope, &result))
    return NULL;
  // jq quotes the start of the value that it failed on, which masking would not recognise.
  const char *problem =
      input.secret ? "jq failed" : str_terminated(run->arena, str_trim(result.errors));
  json_t *values = result.status ? NULL : decode_lines(&run->heap, result.output, &problem);
  if (!values)
    return scope_fail(scope, "NIKA-VAR-004", "`%s` failed: %s", shown, problem).json;
  if (json_array_size(values) != 1)
    return scope_fail(scope, "NIKA-VAR-002", "`%s` must give one value, and gave %zu", shown,
                      json_array_size(values))
        .json;
  return json_array_get(values, 0);
}
