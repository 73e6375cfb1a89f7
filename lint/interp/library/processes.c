// Lowers the calls that start a process to commands.
#include "lint/interp/library/launch.h"

static void add_environment(Launch *launch, const Value *given) {
  Interp *interp = launch->interp;
  Span span = launch->call->span;
  const Value *environment = heap_object(&interp->heap, (Object){0});
  Object *object = environment->object;
  object_merge(&interp->heap, object, given);
  VEC_EACH (const MapEntry, entry, object->members.entries) {
    const Value *value = ((const Slot *)entry->value)->value;
    if (value)
      VEC_PUSH(interp->arena, launch->command.environment,
               (Assignment){word_literal(interp->arena, entry->key, span),
                            launch_word(launch, value, SIZE_MAX)});
  }
  if (object->keys->value && word_trust(object->keys->value->text) > TRUST_UNKNOWN)
    VEC_PUSH(interp->arena, launch->command.environment,
             (Assignment){launch_word(launch, object->keys->value, SIZE_MAX),
                          launch_word(launch, object->others->value, SIZE_MAX)});
}

// What the script has not read of its own input is left for a process that shares it. A script that
// nothing here calls is not known to have any.
static bool inherits_input(const Launch *launch) {
  const Interp *interp = launch->interp;
  if (has_detail(launch->row, "inherits"))
    return true;
  if (!interp->input || interp->has_read_input || interp->code->standalone ||
      launch_option(launch, "stdin"))
    return false;
  const Value *streams = launch_option(launch, "stdio");
  if (streams && heap_is_list(streams))
    streams = index_read(launch->interp, streams, (Word){.prefix = STR("0")}, launch->call->span);
  return streams ? str_in(streams->text.prefix, "inherit 0")
                 : interp_has_trait(interp, TRAIT_SHARES_INPUT);
}

static void start_command(Launch *launch) {
  Interp *interp = launch->interp;
  Command *command = &launch->command;
  *command = (Command){.setting = interp->code->setting,
                       .span = launch->call->span,
                       .exports = &interp->exports,
                       .folder = launch_option_word(launch, "cwd"),
                       .input = launch_option_word(launch, "input")};
  command->input = command->input ? command->input : launch_option_word(launch, "stdin");
  command->inherits_input = !command->input && inherits_input(launch);
  command->input = command->inherits_input ? interp->input : command->input;
  command->folder = command->folder ? command->folder : files_folder(interp);
  const Value *environment = launch_option(launch, "env");
  if (environment)
    add_environment(launch, environment);
}

static Word run_in_shell(Launch *launch, Word text, Words arguments) {
  Interp *interp = launch->interp;
  Command *command = ARENA_CLONE(interp->arena, launch->command);
  command->words = (Words){0};
  if (command->environment.count)
    lint_command(interp->lint, command, NULL);
  const Word *shell = launch_option_word(launch, "executable");
  shell = shell ? shell : launch_option_word(launch, "shell");
  if (shell && word_trust(*shell) > TRUST_UNKNOWN) {
    Command started = *command;
    VEC_PUSH(interp->arena, started.words, *shell);
    lint_command(interp->lint, &started, NULL);
  }
  bool has_argv_form =
      launch->row->effect == LIBRARY_EFFECT_PROCESS && !has_detail(launch->row, "presumed");
  const Fix *fix = has_argv_form && interp->dialect->argv_fix
                       ? interp->dialect->argv_fix(interp, launch->call, text)
                       : NULL;
  return lint_code(interp->lint, &(Code){.setting = command->setting,
                                         .text = text,
                                         .language = &language_shell,
                                         .parser = language_shell.name,
                                         .help = interp->dialect->shell_help,
                                         .is_captured = !has_detail(launch->row, "status"),
                                         .has_argv_form = has_argv_form,
                                         .argv_fix = fix,
                                         .arguments = arguments,
                                         .command = command});
}

// One that is worked out, as for Windows, is either.
static Truth uses_shell(const Launch *launch) {
  const Value *shell = launch_option(launch, "shell");
  if (!shell || shell->kind == VALUE_NONE || heap_outcome(shell).success.impossible ||
      word_is(shell->text, "0"))
    return TRUTH_FALSE;
  return heap_outcome(shell).failure.impossible || word_is_known(shell->text) ? TRUTH_TRUE
                                                                              : TRUTH_EITHER;
}

static void assume_success(Launch *launch, const Walk *walk) {
  Interp *interp = launch->interp;
  launch->tested = checks_of_command(&interp->heap, walk, launch->last_word);
  Facts facts = launch->tested.success;
  const Value *checks = facts.count ? call_option(interp, launch->call, "check") : NULL;
  if (checks ? heap_outcome(checks).failure.impossible : has_detail(launch->row, "raises"))
    checks_assume(&interp->heap, facts);
}

static Word launch_once(Launch *launch, const Value *given, size_t first) {
  Interp *interp = launch->interp;
  LibraryEffect form = launch->row->effect;
  const Value *arguments = launch_picked(interp, given);
  start_command(launch);
  Word output = {0};
  bool is_template = form == LIBRARY_EFFECT_TEMPLATE;
  Truth asks_for_shell = uses_shell(launch);
  bool in_shell = form == LIBRARY_EFFECT_SHELL || asks_for_shell != TRUTH_FALSE ||
                  (has_detail(launch->row, "either") && !heap_is_list(arguments));
  if (is_template || (in_shell && !heap_is_list(arguments) && form != LIBRARY_EFFECT_WORDS)) {
    Word text = is_template ? launch_template(launch) : launch_word(launch, arguments, first);
    interp->picks = NULL;
    return run_in_shell(launch, text, (Words){0});
  }
  // Start-Process hands an address to the browser.
  if (form == LIBRARY_EFFECT_JOINED && (str_starts_with(arguments->text.prefix, "http://") ||
                                        str_starts_with(arguments->text.prefix, "https://")))
    return output;
  launch_add_words(launch, arguments, first);
  Words words = launch->command.words;
  interp->picks = NULL;
  if (!in_shell || !words.count)
    assume_success(launch, lint_command(interp->lint, &launch->command, &output));
  else if (form == LIBRARY_EFFECT_WORDS)
    output = run_in_shell(launch, list_text(interp->arena, words, STR(" "), (Span){0}), (Words){0});
  else
    output = run_in_shell(launch, words.items[0], list_skip(words, 2));
  // The shell takes only the first item for its text, so the list says more without one.
  if (asks_for_shell == TRUTH_EITHER && form != LIBRARY_EFFECT_WORDS && words.count > 1)
    lint_command(interp->lint, &launch->command, &output);
  return output;
}

// `$({cwd})` and `execa({shell: true})` give the same function, with those options.
static const Value *with_options(Interp *interp, const Call *call) {
  const Value *options = heap_object(&interp->heap, (Object){0});
  if (call->spread)
    object_merge(&interp->heap, options->object, call->spread);
  object_merge(&interp->heap, options->object, call_at(interp, call, 0));
  Value bound = *library_value(interp, call->name, NULL, call->span);
  bound.partial = ARENA_CLONE(interp->arena, ((Call){.spread = options}));
  return heap_add(&interp->heap, bound);
}

const Value *process_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  if (row->effect >= LIBRARY_EFFECT_EVAL)
    return NULL;
  if (row->effect == LIBRARY_EFFECT_PROGRAM)
    return library_bound_program(interp, row, call);
  Heap *heap = &interp->heap;
  size_t first = has_detail(row, "mode");
  const Value *arguments =
      call_argument(interp, call, first, row->effect == LIBRARY_EFFECT_WORDS ? NULL : "args");
  if (has_detail(row, "startinfo")) {
    arguments = member_find(interp, call_at(interp, call, 0), STR("startinfo"));
    if (!arguments)
      return NULL;
  }
  bool takes_object = row->effect == LIBRARY_EFFECT_GIT || row->effect == LIBRARY_EFFECT_JOINED;
  if (!arguments ||
      (arguments->kind == VALUE_OBJECT && !takes_object && !arguments->object->bases.count))
    arguments = call_option(interp, call, "cmd");
  if (!arguments)
    arguments = call_option(interp, call, "command");
  if (!arguments)
    return with_options(interp, call);
  Launch launch = {.interp = interp, .row = row, .call = call};
  const Value *output = heap_none();
  Picks *outer = interp->picks;
  interp->effects++;
  interp->starts_processes = true;
  Outcome tested = {{.impossible = true}, {.impossible = true}};
  for (Picks picks = {0}; interp_next_picks(interp, &picks); launch.tested = (Outcome){0}) {
    Word printed = value_chomp(interp->arena, launch_once(&launch, arguments, first));
    tested = outcome_either(interp->arena, tested, launch.tested);
    output = heap_join(heap, output, heap_text(heap, word_at(interp->arena, printed, call->span)));
  }
  interp->picks = outer;
  if (call_last(call, 1)->kind == VALUE_FUNCTION) {
    Call done = {.span = call->span, .missing = checks_renew(heap, output, 0)};
    call_add(interp, &done, heap_opaque(), call->span);
    call_add(interp, &done, output, call->span);
    call_optionally(interp, VEC_LAST(call->arguments), &done);
  }
  const Value *listeners = call_option(interp, call, "listeners");
  for (Str rest = STR("stdout stdline"), name; listeners && str_next(&rest, ' ', &name);) {
    const Value *listener = member_find(interp, listeners, name);
    if (listener)
      interp_call_with(interp, listener, output, NULL, call->span);
  }
  Value process = *output;
  process.receiver =
      heap_with_outcome(heap, library_handle(interp, strchr(row->name, ':') + 1, NULL), tested);
  if (has_detail(row, "status") && tested.success.count)
    return heap_truth(heap, outcome_not(tested));
  process.partial = ARENA_CLONE(interp->arena, *call);
  return heap_add(heap, process);
}

const Value *library_feed(Interp *interp, const Value *process, const Value *input, Span span) {
  if (process->kind != VALUE_TEXT || !process->partial ||
      heap_threat(&interp->heap, input).trust == TRUST_TRUSTED)
    return NULL;
  Call fed = {.span = span};
  VEC_PUSH(interp->arena, fed.keywords, (Keyword){STR("input"), input});
  fed = call_with_partial(interp, process->partial, &fed);
  fed.span = process->partial->span;
  fed.places = process->partial->places;
  fed.is_tagged = process->partial->is_tagged;
  return library_call(interp, process->receiver, &fed);
}
