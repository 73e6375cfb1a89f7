// Calls of a script's own functions. What one prints is its result.
#include "catalog/program.h"
#include "lint/languages/shell/shell.h"

const Value *shell_run_function(Interp *interp, FunctionBody *run, const Value *callee,
                                const Call *call) {
  enum { MOST_PIECES = 512 };
  Shell *shell = interp->state;
  Capture *outer = shell->capture;
  // As with files, no summary can tell that traps, doubts or attributes have changed.
  interp->file_uses += shell->policy != NULL;
  interp->effects += shell->policy != NULL;
  for (const Frame *frame = interp->frame; shell->policy && frame && frame != shell->trapped_in;
       frame = frame->enclosing)
    if (frame->function == callee->function)
      hidden_report(shell, call->span, "this function calls itself", "write it as a loop");
  shell->commands--; // those of its body count
  Capture capture = shell_capture(shell, outer && outer->slot);
  capture.outer = outer;
  capture.is_pipe = outer && outer->is_pipe;
  shell->capture = outer ? &capture : NULL;
  // A trap sees the arguments of each call. One that is set here sees other variables afterwards.
  size_t traps = shell->traps.count;
  bool sees_arguments = map_get(&shell->trap_names, STR("@"));
  shell->trapped_state = sees_arguments ? 0 : shell->trapped_state;
  Outcome outcome = heap_outcome(run(interp, callee, call));
  shell->trapped_state = sees_arguments || traps != shell->traps.count ? 0 : shell->trapped_state;
  shell->capture = outer;
  if (!outer)
    return heap_truth(shell->heap, outcome);
  const Value *printed = shell_captured(shell, &capture, call->span);
  // In a tree of calls the text would multiply.
  if (printed->text.count > MOST_PIECES)
    printed = heap_text(shell->heap, value_bounded(shell->arena, printed->text));
  return heap_with_outcome(shell->heap, printed, outcome);
}

// Besides its arguments a function sees its caller's local variables and the shell's options.
static Str context_of(Shell *shell) {
  const Frame *frame = shell->interp->frame;
  while (frame->enclosing && !frame->variables->members.entries.count)
    frame = frame->enclosing;
  int output = !shell->capture ? 'n' : shell->capture->slot ? 's' : 'f';
  return str_from(arena_format(shell->arena, "%c%d %p %zu %zu", output, shell_stops_on_error(shell),
                               (const void *)frame,
                               frame->enclosing ? frame->variables->members.entries.count : 0,
                               shell->functions->members.entries.count));
}

static bool is_case_pattern(Str script, Str name) {
  for (size_t at = 0; (at = str_find(script, name, at)) != STR_NOT_FOUND; at++)
    if (char_in(str_at(script, at - 1), " \t\n|") && char_in(str_at(script, at + name.len), "|)"))
      return true;
  return false;
}

// The functions that `"cmd_$1"` may call, or `"$1"` where the script has a `case` pattern for each.
static const Value *chosen_functions(Shell *shell, Word name) {
  const Value *functions = NULL;
  if (shell->interp->code->setting->policy || !interp_has_overtime(shell->interp) ||
      (!name.prefix.len && (name.count != 1 || value_summary(shell->arena, name)->may ||
                            word_trust(name) < TRUST_CALLER)))
    return NULL;
  Str script = shell->interp->unit->script.text;
  VEC_EACH (const MapEntry, entry, shell->functions->members.entries) {
    shell->interp->steps += script.len / 256 + 1;
    bool is_chosen = name.prefix.len
                         ? str_equals(str_slice(entry->key, 0, name.prefix.len), name.prefix)
                         : is_case_pattern(script, entry->key);
    if (is_chosen && interp_has_overtime(shell->interp))
      functions = heap_join(shell->heap, functions, slot_read(shell->heap, entry->value));
  }
  return functions;
}

bool shell_call(Shell *shell, Values words, Outcome *outcome) {
  Word name = words.items[0]->text;
  Slot *slot =
      word_is_known(name) ? object_slot(shell->heap, shell->functions, name.prefix, false) : NULL;
  const Value *defined = slot        ? slot_read(shell->heap, slot)
                         : name.open ? chosen_functions(shell, name)
                                     : NULL;
  Values choices = defined ? heap_choices(&defined) : (Values){0};
  const Value *functions = NULL;
  bool may_be_a_program = !slot;
  for (size_t i = 0; i < choices.count; i++)
    if (choices.items[i]->kind == VALUE_FUNCTION)
      functions = heap_join(shell->heap, functions, choices.items[i]);
    else
      may_be_a_program = true;
  if (!functions)
    return false;
  Call call = {.span = name.span, .context = context_of(shell)};
  for (size_t i = 1; i < words.count; i++) {
    const Value *argument = shell_split_word(
        shell, heap_store(shell->heap, words.items[i], call.span, "passed to", name.prefix));
    call_add(shell->interp, &call, argument, argument->text.span);
  }
  // Where it is defined on some paths only, a program that the catalog knows is judged as well.
  may_be_a_program = may_be_a_program && (name.open || catalog_program(name.prefix) ||
                                          shell->interp->code->setting->policy);
  const Value *result =
      (may_be_a_program ? call_optionally : interp_call)(shell->interp, functions, &call);
  if (shell->capture && result->kind == VALUE_TEXT)
    shell_print(shell, result);
  *outcome = may_be_a_program ? *outcome : heap_outcome(result);
  return !may_be_a_program;
}
