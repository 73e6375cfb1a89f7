#include "lint/languages/shell/shell.h"

#include "base/path.h"
#include "lint/policy/profile.h"
#include "lint/programs/walk/walk.h"
#include "lint/syntax/shell/parse.h"

static void assign_name(Interp *interp, Str name, const Value *value, Span span) {
  Shell *shell = interp->state;
  if (value->kind != VALUE_FUNCTION) {
    // A loop over a name reference points it at each word in turn.
    const Slot *own = shell->policy ? variable_find(interp, name) : NULL;
    if (own && own->via)
      hidden_judge_reference(shell, heap_opaque()->text, span);
    shell_set(shell, name, value, span);
    shell_may_trap(shell);
    return;
  }
  Slot *slot = object_slot(shell->heap, shell->functions, name, true);
  slot->is_empty_when_unset = true;
  // A loop that defines it again would never settle.
  const Value *last = shell->policy && slot->last ? heap_choices(&slot->last).items[0] : value;
  bool is_again = last->kind == VALUE_FUNCTION && last->function->unit == value->function->unit &&
                  last->function->definition == value->function->definition;
  slot_write(shell->heap, slot, is_again ? last : value);
  shell->trapped_state = 0;
  if (str_in(name, "[ test declare typeset local export readonly : . break "
                   "continue eval exec exit return set shift source trap unset"))
    hidden_report(shell, span, "this function may take the place of a builtin",
                  "give it another name");
  if (str_is(name, "command_not_found_handle"))
    hidden_judge_function(shell, name, span);
}

static const Dialect dialect = {
    .language = &language_shell,
    .filler = SHELL_FILLER,
    .parse = shell_parse,
    .scoping = SCOPING_DYNAMIC,
    .traits = TRAIT_BLOCK_VALUES | TRAIT_DOLLAR_NAMES,
    .check_help = "check its syntax with `bash -n`, or write it in a simpler form",
    .evaluate = shell_evaluate,
    .assign = assign_name,
    .match = shell_match,
    .run_call = shell_run_function,
};

static bool exported_variable(const Exports *exports, Str name, Span use, Word *value) {
  Shell *shell = ((Interp *)exports->data)->state;
  const Value *found = str_is_name(name) ? shell_variable_if_set(shell, name, use) : NULL;
  const Slot *slot = found ? shell_slot(shell, name, use) : NULL;
  if (!slot || !(slot->attributes & VARIABLE_EXPORTED ||
                 (shell->policy && profile_may_pass_variable(shell->policy, name))))
    return false;
  // What is exported is not kept for each path.
  if (shell->policy && slot->value != map_get(&shell->interp->inherited, name))
    found = shell_doubted(shell, found, use);
  *value = shell_scalar(shell, found, use)->text;
  return true;
}

// The shell in which the command that runs `code` is written, or null.
static Shell *parent_shell(const Code *code) {
  const Exports *exports = code->command ? code->command->exports : NULL;
  return exports && exports->variable == exported_variable ? ((Interp *)exports->data)->state
                                                           : NULL;
}

// Whether that shell runs the code itself, as `eval` does.
static bool is_run_inline(const Code *code) {
  Words words = code->command->words;
  return words.count && word_is_known(words.items[0]) &&
         str_in(words.items[0].prefix, "eval source . trap");
}

static Object *inherited_functions(Shell *shell, const Shell *parent) {
  Object *functions = heap_object(shell->heap, (Object){.is_scope = true})->object;
  // Under a policy any may have been exported, and none need be.
  if (shell->policy && parent && (parent->exported_functions.count || parent->exports_all))
    VEC_EACH (const MapEntry, entry, parent->functions->members.entries)
      slot_settle(object_slot(shell->heap, functions, entry->key, true),
                  heap_join(shell->heap, ((Slot *)entry->value)->value, heap_empty()));
  for (size_t i = 0; parent && !shell->policy && i < parent->exported_functions.count; i++) {
    Str name = parent->exported_functions.items[i];
    const Slot *slot = map_get(&parent->functions->members, name);
    if (slot && slot->value && slot->value->kind == VALUE_FUNCTION)
      slot_settle(object_slot(shell->heap, functions, name, true), slot->value);
  }
  shell->exported_functions = parent ? parent->exported_functions : (Strs){0};
  shell->exported_functions.capacity = shell->exported_functions.count;
  return functions;
}

static const Unit *load(Shell *shell, Word text) {
  // More text would earn more time, and hide that some paths have been left out.
  Unit *unit =
      shell->policy && !interp_has_time(shell->interp) ? NULL : interp_load(shell->interp, text);
  if (unit && shell->policy) {
    // It is run line by line.
    Node *all = unit->tree.root->children;
    Node lines = {.kind = NODE_COMMAND,
                  .children = node_is(all, NODE_BLOCK) && !all->next ? all->children : all};
    unit->tree.root = ARENA_CLONE(shell->arena, lines);
  }
  shell->reads_last_word =
      shell->reads_last_word ||
      (unit && (str_contains(unit->script.text, "$_") || str_contains(unit->script.text, "${_")));
  size_t nul = unit ? str_find_char(unit->script.text, '\0') : STR_NOT_FOUND;
  // Shells drop a NUL byte or stop at it, so `ev\0al` may be `eval`.
  if (nul != STR_NOT_FOUND)
    lint_syntax(shell->interp->lint, SEVERITY_WARNING,
                masked_span(&unit->script, (uint32_t)nul, (uint32_t)nul + 1),
                "the script holds a NUL byte, so the shell may not run it as it reads",
                "remove the byte, and keep binary data in a file of its own");
  return unit;
}

void shell_judge_text(Shell *shell, Word text, const char *parser, const char *help) {
  lint_code_text(shell->interp->lint, &(Code){.setting = shell->interp->code->setting,
                                              .text = text,
                                              .language = &language_shell,
                                              .parser = parser,
                                              .help = help});
}

void shell_run_text(Shell *shell, Str start, Word text, const char *parser, const char *help) {
  Lint *lint = shell->interp->lint;
  shell_judge_text(shell, text, parser, help);
  if (shell->policy || !interp_has_time(shell->interp) || !lint_enter(lint, text.span))
    return;
  WordBuilder whole = {.arena = shell->arena};
  word_add_literal(&whole, start, text.span);
  word_add_word(&whole, text);
  const Unit *unit = load(shell, word_finish(&whole, text.span));
  if (unit)
    interp_run(shell->interp, unit);
  lint_leave(lint);
}

// It may run at any time from here on, so it is read now and again at the end.
static void run_trap(Shell *shell, const Unit *unit) {
  Join *exits = shell->interp->exits;
  bool may_succeed_early = shell->may_succeed_early;
  bool ended = shell->heap->ended;
  size_t mark = path_mark(shell->heap);
  const Frame *trapped_in = shell->trapped_in;
  shell->interp->exits = NULL;
  shell->trapped_in = shell->interp->frame;
  interp_run(shell->interp, unit);
  shell->trapped_in = trapped_in;
  path_undo(shell->heap, mark);
  shell->interp->exits = exits;
  shell->heap->ended = ended;
  shell->may_succeed_early = may_succeed_early;
}

void shell_run_traps(Shell *shell) {
  for (size_t i = shell->outer_traps, count = shell->traps.count; i < count; i++)
    run_trap(shell, shell->traps.items[i]);
  shell->traps.count = shell->outer_traps;
}

static void run_sourced(Shell *shell, const Unit *unit, Words arguments) {
  Interp *interp = shell->interp;
  Activation *outer = interp->activation;
  Activation activation = {0};
  const Value *outer_arguments = shell_arguments(shell)->value;
  if (arguments.count)
    slot_write(shell->heap, shell_arguments(shell), heap_words(shell->heap, arguments));
  interp->activation = &activation;
  join_begin(shell->heap, &activation.returns);
  function_return(interp, interp_run(interp, unit));
  join_end(shell->heap, &activation.returns);
  interp->activation = outer;
  // Arguments that the file has set stay.
  if (arguments.count)
    slot_write(shell->heap, shell_arguments(shell),
               shell_doubted(shell, outer_arguments, arguments.items->span));
}

static void set_trap(Shell *shell, const Code *code, const Unit *unit) {
  run_trap(shell, unit);
  Words signals = list_skip(code->command->words, 2);
  VEC_EACH (const Word, word, signals)
    if (shell->traps.count == LIMIT_CALL_DEPTH || word->open ||
        str_equals_nocase(word->prefix, STR("debug")))
      hidden_report_trap(shell, code->command->span);
  // An earlier exit did not run it.
  if (shell->traps.count == shell->outer_traps && shell->interp->exits && !shell->policy)
    join_forget(shell->interp->exits);
  shell->trapped_state = 0;
  bool is_known = false;
  for (size_t i = shell->outer_traps; shell->policy && i < shell->traps.count; i++)
    is_known = is_known || value_equals(shell->traps.items[i]->script.word, unit->script.word);
  if (!is_known && shell->traps.count < LIMIT_CALL_DEPTH)
    VEC_PUSH(shell->arena, shell->traps, unit);
}

static Word run_inline(Shell *shell, const Code *code) {
  const Unit *unit = load(shell, code->text);
  Str builtin = code->command->words.items[0].prefix;
  Capture *outer = shell->capture;
  Capture capture = shell_capture(shell, false);
  shell->capture = outer ? &capture : NULL;
  // `env eval` and `eval -z` fail, and a file may not have been written.
  Word first = code->command->words.items[code->command->words.count > 1];
  Join skipped;
  shell_begin_optional(shell, &skipped,
                       !str_is(builtin, "eval") || code->command->wrapper ||
                           str_starts_with(first.prefix, "-"));
  if (unit && str_is(builtin, "trap"))
    set_trap(shell, code, unit);
  else if (unit && str_is(builtin, "eval"))
    interp_run(shell->interp, unit);
  else if (unit)
    run_sourced(shell, unit, code->arguments);
  shell_end_optional(shell, &skipped);
  shell->capture = outer;
  return word_finish(&capture.text, code->text.span);
}

static void tell_confined(Shell *shell, const Value *last) {
  const Code *code = shell->interp->code;
  if (!code->confined || shell->heap->ended)
    return;
  size_t mark = path_mark(shell->heap);
  checks_assume(shell->heap, heap_outcome(last).success);
  endings_arrive(shell->interp, true);
  VEC_EACH (const MapEntry, entry, shell->interp->inherited.entries) {
    unsigned allowed =
        checks_allowed(shell->heap, ((const Value *)entry->value)->check) & MAY_ANYTHING;
    if (str_is_name(entry->key) && allowed != MAY_ANYTHING && !shell->may_succeed_early)
      interp_access(shell->interp, &(struct ScriptAccess){OUTSIDE_CHECK, .allowed = allowed,
                                                          .name = {.prefix = entry->key}});
  }
  path_undo(shell->heap, mark);
}

static Shell *start_shell(Lint *lint, const Code *code, const Shell *parent) {
  Interp *interp = interp_new(lint, &dialect, code);
  Heap *heap = &interp->heap;
  Shell *shell = interp->state = ARENA_NEW(heap->scratch, Shell);
  *shell = (Shell){.interp = interp,
                   .heap = heap,
                   .arena = lint->arena,
                   .errexit = slot_new(heap),
                   .written = parent ? parent->written : ARENA_NEW(lint->arena, WrittenFiles),
                   .descriptors = heap_object(heap, (Object){.is_scope = true})->object};
  slot_settle(shell->errexit, heap_empty());
  if (code->setting->running && profile_needs_every_command(code->setting->policy))
    shell->policy = code->setting->policy;
  interp->exports.variable = exported_variable;
  Words arguments = code->arguments;
  if (!arguments.count && !(code->command && code->command->words.count)) {
    Span start = code->text.pieces[0].span;
    start.end = start.start;
    const Hole *hole =
        hole_from(lint->arena, code->standalone ? TRUST_CALLER : TRUST_UNKNOWN, MAY_ANYTHING,
                  (Origin){ORIGIN_ARGUMENTS, "@", "$@"}, start, "holds the script's arguments");
    arguments = list_of_many(lint->arena, word_from_hole(lint->arena, hole, start));
  }
  interp->frame->arguments = slot_new(heap);
  // A pattern moves the arguments after it.
  for (size_t i = 0; shell->policy && i < arguments.count; i++)
    if (i ? word_may_be_several(arguments.items[i - 1])
          : code->name && word_may_be_several(*code->name))
      interp->frame->arguments->attributes = VARIABLE_DOUBTED;
  variable_store(interp, interp->frame->arguments, STR("@"), heap_words(heap, arguments),
                 (Span){0});
  return shell;
}

// The shell that is named decides. Else the first line does, or whoever names the parser.
static bool is_dash(const Code *code, Str script) {
  const Command *command = code->command;
  Str name = {0};
  if (!command || !command->words.count || !word_file_name(command->words.items[0], &name) ||
      !grammar_has_tag(catalog_program(name), "shell") || str_is(str_from(code->parser), "sh"))
    name = str_in(str_from(code->parser), "sh bash") ? str_from(code->parser)
                                                     : script_interpreter(script);
  return str_in(name, "sh dash");
}

// Bash refuses a `return` in a script that it runs, and goes on. Other shells stop. A fence may
// show a part of a function, and a file with no `#!` may be meant for `source`.
static bool can_return(const Shell *shell, Str script) {
  const Code *code = shell->interp->code;
  return code->standalone ? !str_is(script_interpreter(script), "bash")
                          : shell->is_dash || code->is_sample || code->session;
}

static Word read_shell(Lint *lint, const Code *code) {
  Shell *parent = parent_shell(code);
  if (parent && is_run_inline(code))
    return run_inline(parent, code);
  // In a session only variables and the folder last. Each script's functions are judged at its end.
  Shell *shell = code->session && *code->session ? *code->session : start_shell(lint, code, parent);
  if (code->session)
    *code->session = shell;
  Interp *interp = shell->interp;
  interp->code = code;
  interp->unit = NULL;
  shell->functions = inherited_functions(shell, parent);
  const Unit *unit = load(shell, code->text);
  if (!unit)
    return (Word){0};
  Str first_line = str_slice(unit->script.text, 0, str_find_char(unit->script.text, '\n'));
  shell_set_errexit(shell, code->stops_on_error || (str_starts_with(first_line, "#!") &&
                                                    str_contains(first_line, "sh -e")));
  shell->is_dash = is_dash(code, unit->script.text);
  shell->misreads_quotes = parent && parent->quotes_for_bash && code->command->words.count &&
                           str_in(path_basename(code->command->words.items[0].prefix), "sh dash");
  shell->can_return = can_return(shell, unit->script.text);
  Capture capture = shell_capture(shell, false);
  shell->capture =
      code->is_captured || (code->command && code->command->words.count) ? &capture : NULL;

  Join exits;
  join_begin(shell->heap, &exits);
  interp->exits = code->session ? NULL : &exits;
  tell_confined(shell, interp_run(interp, unit));
  shell->heap->ended = shell->heap->ended && !code->session;
  join_arrive(shell->heap, &exits);
  join_end(shell->heap, &exits);
  interp->exits = NULL;
  shell->heap->ended = false;
  shell_run_traps(shell);
  endings_tell(interp, unit);
  shell->capture = NULL;
  size_t mark = path_mark(shell->heap);
  functions_run_uncalled(interp);
  if (shell->policy && !interp_has_time(interp))
    hidden_report(shell, code->text.span, "this has too many paths to follow each one",
                  "split it into simpler commands");
  else
    interp_refuse_if_summarised(interp);
  path_undo(shell->heap, mark);
  if (!code->session)
    interp_delete(interp);
  return word_finish(&capture.text, code->text.span);
}

const Language language_shell = {
    .id = "shell",
    .name = "the shell",
    .extensions = "sh bash zsh ksh",
    .fence_labels = "bash sh shell zsh ksh dash shellscript shell-script console terminal "
                    "shell-session shellsession sh-session bash-session",
    .interpreters = "bats msys2 cpa.sh",
    .variable_form = "\"$NAME\"",
    .is_shell = true,
    .read = read_shell};
