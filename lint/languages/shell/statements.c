// Pipelines, subshells, and what they print.
#include "lint/languages/shell/shell.h"
#include "lint/programs/launches/printed_files.h"

Capture shell_capture(Shell *shell, bool by_branch) {
  Capture capture = {.slot = by_branch ? slot_new(shell->heap) : NULL,
                     .text = {.arena = shell->arena}};
  if (by_branch)
    capture.slot->value = heap_empty();
  return capture;
}

const Value *shell_captured(Shell *shell, Capture *capture, Span span) {
  if (!capture->slot)
    return heap_text(shell->heap, word_finish(&capture->text, span));
  capture->slot->is_dead = true;
  return capture->slot->value;
}

static const Value *followed_by(Shell *shell, const Value *before, const Value *text) {
  if (before == heap_empty())
    return heap_with_outcome(shell->heap, text, (Outcome){0});
  const Value *result = NULL;
  Words starts = heap_alternatives(before);
  Words ends = starts.count > 1 ? (Words){(Word *)&text->text, 1, 0} : heap_alternatives(text);
  VEC_EACH (const Word, start, starts)
    VEC_EACH (const Word, end, ends) {
      WordBuilder both = {.arena = shell->arena};
      word_add_word(&both, *start);
      word_add_word(&both, *end);
      result = heap_join(
          shell->heap, result,
          heap_text(shell->heap, value_bounded(shell->arena, word_finish(&both, end->span))));
    }
  return result;
}

void shell_print(Shell *shell, const Value *text) {
  Capture *capture = shell->capture;
  // How often a loop prints it is not known. A pipe takes the text of every branch.
  if (capture && text->text.count &&
      (shell->interp->loops || (capture->is_pipe && capture->text.pieces.count)))
    text = shell_doubted(shell, text, text->text.span);
  if (capture && capture->slot && text->text.count)
    slot_write(shell->heap, capture->slot, followed_by(shell, capture->slot->value, text));
  else if (capture)
    word_add_word(&capture->text, text->text);
}

void shell_exit(Shell *shell, bool may_succeed) {
  endings_arrive(shell->interp, may_succeed);
  // What the functions that are being left have printed is their callers' output.
  Capture *innermost = shell->capture;
  for (Capture *capture = innermost; capture && capture->slot && capture->outer;
       capture = capture->outer) {
    shell->capture = capture->outer;
    shell_print(shell, capture->slot->value);
  }
  shell->capture = innermost;
  join_jump(shell->heap, shell->interp->exits);
}

static Outcome run_statement(Shell *shell, const Node *node, bool is_piped) {
  return node->kind == NODE_COMMAND ? shell_run_command(shell, node, is_piped)
                                    : heap_outcome(interp_evaluate(shell->interp, node));
}

Outcome shell_run_subshell(Shell *shell, const Node *statements, const Node *end, Subshell kind) {
  bool is_piped = kind == SUBSHELL_PIPED;
  Interp *interp = shell->interp;
  Heap *heap = shell->heap;
  struct {
    Join *exits, *aborted;
    Activation *activation;
    Breakable *breakable;
    Picks *picks;
    const Word *input;
    bool ended, may_succeed_early, can_return;
  } outer = {interp->exits,    shell->aborted, interp->activation, interp->breakable,
             interp->picks,    interp->input,  heap->ended,        shell->may_succeed_early,
             shell->can_return};
  shell->can_return = shell->can_return || interp->activation;
  Join exits;
  join_begin(heap, &exits);
  // Bash turns `set -e` off in a substitution.
  if (kind == SUBSHELL_CAPTURED && !shell->is_dash && !shell->inherits_errexit)
    slot_write(heap, shell->errexit, heap_empty());
  shell->may_succeed_early = false;
  interp->exits = &exits;
  shell->aborted = shell->policy ? &exits : NULL;
  interp->activation = NULL;
  interp->breakable = NULL;
  interp->picks = NULL;
  size_t outer_traps = shell->outer_traps;
  shell->outer_traps = shell->traps.count;
  Capture *capture = shell->capture;
  Capture *above = capture ? capture->outer : NULL;
  if (above)
    capture->outer = NULL;
  Outcome outcome = {0};
  for (const Node *node = statements; node != end; node = node->next)
    outcome = end || is_piped ? run_statement(shell, node, is_piped)
                              : heap_outcome(interp_evaluate(interp, node));
  // A path that has left early has its own status.
  outcome = exits.paths && heap->ended && !shell->may_succeed_early ? outcome_certain(false)
            : exits.paths                                           ? (Outcome){0}
                                                                    : outcome;
  join_arrive(heap, &exits);
  join_end(heap, &exits);
  shell->aborted = NULL;
  shell_run_traps(shell);
  shell->outer_traps = outer_traps;
  Slot *output = shell->capture ? shell->capture->slot : NULL;
  const Value *printed = output ? output->value : NULL;
  path_undo(heap, exits.mark);
  if (output)
    slot_write(heap, output, printed);
  if (above)
    capture->outer = above;
  shell->next_command = NULL;
  interp->exits = outer.exits;
  shell->aborted = outer.aborted;
  interp->activation = outer.activation;
  interp->breakable = outer.breakable;
  interp->picks = outer.picks;
  interp->input = outer.input;
  heap->ended = outer.ended;
  shell->can_return = outer.can_return;
  shell->may_succeed_early = outer.may_succeed_early;
  return outcome;
}

const Value *shell_run_captured(Shell *shell, const Node *node) {
  Capture capture = shell_capture(shell, node->kind == NODE_SUBSTITUTION);
  Capture *outer = shell->capture;
  bool is_at_program = shell->is_at_program;
  shell->capture = &capture;
  shell->is_at_program = false;
  size_t commands = shell->commands;
  shell->substituted = shell_run_subshell(shell, node->children, NULL, SUBSHELL_CAPTURED).success;
  shell->substituted.impossible = false;
  shell->capture = outer;
  shell->is_at_program = is_at_program;
  const Value *output = shell_captured(shell, &capture, shell_span(shell, node));
  // Of several commands, any may be the last that runs. Builtins and traps print unseen.
  return shell->commands - commands > 1 || !output->text.count
             ? shell_doubted(shell, output, shell_span(shell, node))
             : output;
}

static Outcome run_pipeline(Shell *shell, const Node *node) {
  Interp *interp = shell->interp;
  const Word *outer_input = interp->input;
  const Value *outer_fed = shell->fed;
  Capture *outer_capture = shell->capture;
  Outcome outcome = {0};
  NODE_EACH (stage, node->children) {
    Capture pipe = shell_capture(shell, false);
    pipe.is_pipe = true;
    shell->capture = stage->next ? &pipe : outer_capture;
    shell->printed = NULL;
    bool is_piped = stage != node->children;
    // A verdict must hold with `lastpipe` and without.
    Join apart;
    shell_begin_optional(shell, &apart, !stage->next);
    outcome = stage->next || !(shell->runs_last_stage || shell->policy)
                  ? shell_run_subshell(shell, stage, stage->next,
                                       is_piped ? SUBSHELL_PIPED : SUBSHELL_PLAIN)
                  : run_statement(shell, stage, is_piped);
    shell_end_optional(shell, &apart);
    interp->input = &shell_captured(shell, &pipe, (Span){0})->text;
    shell->fed = stage->kind == NODE_COMMAND ? shell->printed : NULL;
  }
  interp->input = outer_input;
  shell->fed = outer_fed;
  shell->capture = outer_capture;
  return outcome;
}

typedef struct {
  const Node *read;
  Values records;
} ReadLoop;

static void read_record(Interp *interp, size_t round, const void *data) {
  const ReadLoop *loop = data;
  const Word *input = interp->input;
  // A record may be one that a branch did not print.
  if (round)
    join_arrive(&interp->heap, interp->breakable->exit);
  ((Shell *)interp->state)->record = interp->input = &loop->records.items[round]->text;
  interp_condition(interp, loop->read);
  interp->input = input;
}

// Where the input's records are known, each has a round of its own.
static void run_read_loop(Shell *shell, const Node *node) {
  ReadLoop loop = {node->condition, {0}};
  char delimiter = '\n';
  NODE_EACH (word, node->condition->children->words)
    if (str_starts_with(word->text, "-") && str_contains_any(word->text, "dunN"))
      delimiter =
          word->next && str_ends_with(word->text, "d") && str_in(word->next->text, "'' \"\" $'\\0'")
              ? '\0'
              : '?';
  if (shell->interp->input && delimiter != '?' && interp_has_time(shell->interp))
    loop.records = shell_records(shell, *shell->interp->input, delimiter);
  if (loop.records.count > 1)
    interp_run_rounds(shell->interp, node->body, loop.records.count, read_record, &loop);
  else
    interp_evaluate(shell->interp, node);
}

static Word matched_files(Shell *shell, Word word) {
  Command script = files_as_command(shell->interp);
  Str written = word.span.source ? span_text(word.span) : STR("");
  const Hole *names = script.layers && !char_in(str_at(written, written.len - 1), "\"'")
                          ? untrusted_matches(shell->arena, &script, word)
                          : NULL;
  if (!names)
    return word;
  Word files = word_from_hole(shell->arena, names, word.span);
  files.repeats = true;
  return files;
}

// A quoted variable stays one value with its alternatives, so that a check in the loop holds for
// it.
static Values expand_loop_words(Shell *shell, const Node *node) {
  Values words = {0};
  NODE_EACH (word, node->words) {
    const Node *part = node_is(word->children, NODE_STRING) ? shell_sole_part(word) : NULL;
    bool is_variable = node_is(part, NODE_EXPANSION) && str_is_name(part->text) && !part->flags &&
                       !part->subscript && !part->operation && !shell->policy;
    const Value *one = is_variable ? shell_expand_value(shell, word) : NULL;
    Values more = one && one->check ? (Values){&one, 1, 0} : shell_expand(shell, word, word->next);
    for (size_t i = 0; i < more.count; i++)
      VEC_PUSH(shell->arena, words, more.items[i]);
  }
  return words;
}

static const Value *loop_words(Shell *shell, const Node *node) {
  const Value *list = NULL;
  for (Picks picks = {0}; interp_next_picks(shell->interp, &picks);) {
    Values words = expand_loop_words(shell, node);
    for (size_t i = 0; i < words.count; i++) {
      Value word = *shell_split_word(shell, words.items[i]);
      word.text = matched_files(shell, word.text);
      words.items[i] = heap_add(shell->heap, word);
    }
    list = heap_join(shell->heap, list, heap_list(shell->heap, words));
  }
  return list;
}

// Where `name` is 0, `command || name=$?` saves the status on both paths. False for anything else.
static bool saves_status(Shell *shell, const Node *next, Outcome outcome) {
  const Node *command = node_is(next, NODE_OPERAND) && next->op == OP_OR ? next->children : NULL;
  const Node *saver =
      node_is(command, NODE_COMMAND) && !command->words ? command->assignments : NULL;
  if (!saver || saver->next || saver->op == OP_ADD || saver->target->index || shell->policy ||
      !node_is(saver->value, NODE_WORD) || !str_in(saver->value->text, "$? \"$?\""))
    return false;
  Slot *slot = shell_slot(shell, saver->target->text, shell_span(shell, saver));
  const Value *before = slot_read(shell->heap, slot);
  if (!before || !word_is(before->text, "0"))
    return false;
  slot_write(shell->heap, slot, heap_truth(shell->heap, outcome));
  return true;
}

// Only the command that is certain to come next is told what `$?` says.
static void pass_status_on(Shell *shell, const Node *next, Outcome outcome) {
  shell->status = (Outcome){0};
  shell->next_status = node_is(next, NODE_OPERAND) && !saves_status(shell, next, outcome)
                           ? outcome_certain(next->op == OP_AND)
                           : outcome;
  while (next && (next->kind == NODE_BLOCK || next->kind == NODE_IF || next->kind == NODE_SWITCH ||
                  next->kind == NODE_CHAIN || next->kind == NODE_OPERAND || next->kind == NODE_NOT))
    next = next->children;
  shell->next_command = next;
}

static bool ends_line(Str script, const Node *statement) {
  // The gap may hold a function's body, and keywords such as `time`.
  Str gap = statement->next ? str_slice(script, statement->end, statement->next->start) : STR("\n");
  bool has_ended = false;
  for (size_t at = 0; at < gap.len; at += gap.data[at] == '\\' ? 2 : 1) {
    has_ended = char_in(gap.data[at], "#\n") || (has_ended && !char_in(gap.data[at], ";&"));
    if (gap.data[at] == '#')
      at += str_slice(gap, at, str_find(gap, STR("\n"), at)).len;
  }
  return has_ended;
}

// After an error in an expansion, bash goes on with the script's next line.
static const Value *run_lines(Shell *shell, const Node *statement) {
  Join *outer = shell->aborted;
  while (statement) {
    Join line;
    join_begin(shell->heap, &line);
    shell->aborted = &line;
    for (bool is_last = false; !is_last; statement = statement->next) {
      interp_evaluate(shell->interp, statement);
      is_last = ends_line(shell->interp->unit->script.text, statement);
    }
    bool may_abort = line.paths;
    join_arrive(shell->heap, &line);
    join_end(shell->heap, &line);
    shell->aborted = outer;
    if (may_abort)
      shell_may_abort(shell);
  }
  return heap_opaque();
}

const Value *shell_evaluate(Interp *interp, const Node *node) {
  Shell *shell = interp->state;
  if (shell->policy && node == interp->unit->tree.root)
    return run_lines(shell, node->children);
  Outcome outcome = {0};
  shell->status = node == shell->next_command ? shell->next_status : outcome;
  shell->next_command = NULL;
  shell->commands +=
      node->kind == NODE_TEST || node->kind == NODE_ARITHMETIC || node->kind == NODE_SUBSHELL;
  switch (node->kind) {
  case NODE_COMMAND:
    outcome = shell_run_command(shell, node, false);
    break;
  case NODE_PIPELINE:
    outcome = run_pipeline(shell, node);
    break;
  case NODE_SUBSHELL:
    if (node->text.len) // a coprocess sets the variable of its name
      shell_doubt_name(shell, node->text);
    outcome = shell_run_subshell(shell, node->children, NULL, SUBSHELL_PLAIN);
    if (node->children && node->children->flags & NODE_BACKGROUND)
      outcome = (Outcome){0};
    if (outcome.success.impossible && shell_stops_on_error(shell))
      shell_exit(shell, false);
    break;
  case NODE_REDIRECTED:
    outcome = shell_run_redirected(shell, node);
    break;
  case NODE_TEST:
    hidden_judge_extension(shell, node);
    outcome = shell_test(shell, node->words, NULL, true);
    break;
  case NODE_READ_LOOP:
    (shell->policy ? shell_run_until_settled : run_read_loop)(shell, node->children);
    break;
  case NODE_OPTION_LOOP:
    (shell->policy ? shell_run_until_settled : shell_run_option_loop)(shell, node->children);
    break;
  case NODE_ARITHMETIC:
    hidden_judge_extension(shell, node);
    shell->arithmetic = node->children;
    outcome = shell_test_arithmetic(shell, node->children);
    shell_arithmetic(shell, node->children);
    break;
  case NODE_WORDS:
    return loop_words(shell, node);
  case NODE_EXPANSION:
    return shell_variable(shell, node->text, shell_span(shell, node));
  default:
    return shell_expand_one(shell, node);
  }
  // Any other command can fail where it is taken to succeed, as `shift` and a redirection do.
  bool is_test = node->kind == NODE_TEST || (node->kind == NODE_COMMAND && !node->redirects &&
                                             str_in(shell_fixed_text(node->words), "[ test"));
  if (shell->policy || (path_prunes(shell->heap) && !is_test))
    outcome.success.impossible = outcome.failure.impossible = false;
  if (shell_stops_on_error(shell) && node->kind != NODE_REDIRECTED)
    checks_assume(shell->heap, outcome.success);
  shell_may_trap(shell);
  shell_note_tested(shell, outcome);
  pass_status_on(shell, node->next, outcome);
  return heap_truth(shell->heap, outcome);
}
