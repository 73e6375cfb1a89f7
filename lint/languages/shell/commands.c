// One command with its redirections: where it reads and writes, and its way to the rules.
#include "base/path.h"
#include "lint/languages/shell/shell.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/output/filters.h"

typedef struct {
  Words files;
  Words written_files;
  size_t commands; // that were run before
  const Value *input;
  const Value *output; // the file that takes standard output
  bool prints;         // the command writes its words or its input
  bool appends;
  bool merges_errors;
  bool discards;
  bool may_return; // what is discarded goes to a descriptor that may lead back to the output
  bool lasts;      // they are those of a bare `exec`, and so the shell's own from here on
  // While they are in force.
  const Word *outer_input;
  const Value *outer_fed;
  Capture *outer_capture;
  Capture written;
  size_t first_reader;
} Streams;

static const Value *descriptor(Shell *shell, const char *direction, Str number) {
  if (!shell->descriptors->members.entries.count)
    return NULL;
  Slot *slot = object_slot(shell->heap, shell->descriptors,
                           str_concat(shell->arena, str_from(direction), number), false);
  const Value *value = slot ? slot_read(shell->heap, slot) : NULL;
  return value && value->kind == VALUE_TEXT ? value : NULL;
}

const Word *shell_descriptor_input(Shell *shell, Word number) {
  const Value *input =
      word_is(number, "0")
          ? NULL
          : descriptor(shell, "<", word_is_known(number) ? number.prefix : STR("named"));
  return input ? &input->text : word_is(number, "0") ? shell->interp->input : NULL;
}

static void open_descriptor(Shell *shell, const char *direction, Str number, const Value *value) {
  Str key = str_concat(shell->arena, str_from(direction),
                       str_starts_with(number, "{") ? STR("named") : number);
  object_put(shell->heap, shell->descriptors, (Word){.prefix = key}, value ? value : heap_none());
}

static void open_input(Shell *shell, const Node *redirect, const Value *target, bool duplicates,
                       Streams *streams) {
  Str number = redirect->descriptor ? redirect->descriptor->text : STR("0");
  const Value *input = target;
  if (duplicates) {
    const Word *other = shell_descriptor_input(shell, target->text);
    input = heap_text(shell->heap,
                      other ? *other : filter_unknown_input(shell->arena, target->text.span));
  } else if (!str_starts_with(redirect->text, "<<")) {
    input = NULL;
    Words paths = heap_alternatives(target);
    VEC_EACH (const Word, path, paths)
      input = heap_join(shell->heap, input,
                        heap_text(shell->heap, files_contents(shell->interp, *path)));
    input = shell_doubted(shell, input, target->text.span);
  } else if (!str_is(redirect->text, "<<<") && redirect->target) {
    // With no span of its own, a finding stands at the expansion and not at the first line.
    ((Value *)input)->text.span = (Span){0};
  }
  if (str_is(number, "0"))
    streams->input = input;
  else
    open_descriptor(shell, "<", number, input);
}

static void open_stream(Shell *shell, const Node *redirect, Streams *streams) {
  Str sign = redirect->text;
  const Value *target = (str_starts_with(sign, "<<") ? shell_expand_one
                                                     : shell_expand_value)(shell, redirect->target);
  Word path = target->text;
  bool duplicates =
      str_ends_with(sign, "&") &&
      (!word_is_known(path) || char_is_digit(str_at(path.prefix, 0)) || word_is(path, "-"));
  if (!duplicates && !str_starts_with(sign, "<<"))
    VEC_PUSH(shell->arena, streams->files, path);
  Str holder = redirect->descriptor ? redirect->descriptor->text : STR("");
  if (str_starts_with(sign, "&"))
    hidden_judge_extension(shell, redirect);
  if (shell->policy && str_consume(&holder, "{"))
    shell_set_named(shell, (Word){.prefix = str_slice(holder, 0, holder.len - 1)}, hidden_number(),
                    shell_span(shell, redirect));
  if (str_starts_with(sign, "<"))
    open_input(shell, redirect, target, duplicates, streams);
  Words paths = !duplicates && str_contains(sign, ">") &&
                        !str_in(path.prefix, "/dev/null /dev/stdout /dev/stderr")
                    ? heap_alternatives(target)
                    : (Words){0};
  VEC_EACH (const Word, each, paths)
    VEC_PUSH(shell->arena, streams->written_files, *each);
  if (!str_contains(sign, ">") || str_is(sign, "<>"))
    return;
  Str number = redirect->descriptor ? redirect->descriptor->text : STR("1");
  streams->merges_errors = str_is(number, "2")
                               ? duplicates && word_is(path, "1")
                               : streams->merges_errors || str_starts_with(sign, "&>");
  if (str_is(number, "1") && (word_is(path, "/dev/stdout") || (duplicates && word_is(path, "1"))))
    return;
  bool is_device = word_is_known(path) && str_starts_with(path.prefix, "/dev/");
  const Value *file = duplicates
                          ? descriptor(shell, "", word_is_known(path) ? path.prefix : STR("named"))
                      : is_device ? NULL
                                  : target;
  if (streams->lasts || (file && !str_in(number, "1 2"))) {
    open_descriptor(shell, "", number, file);
  } else if (str_is(number, "1")) {
    streams->discards = !file;
    streams->may_return = !file && !word_is(path, "/dev/null");
    streams->output = file;
    streams->appends = duplicates || str_ends_with(sign, ">>");
  }
}

static void open_streams(Shell *shell, const Node *node, Streams *streams) {
  streams->lasts = node->kind == NODE_COMMAND && node->words && !node->words->next &&
                   str_is(node->words->text, "exec");
  // Only a simple command prints, and only what nothing else takes reaches the shell's own output.
  const Value *own = shell->capture || streams->lasts || node->kind != NODE_COMMAND
                         ? NULL
                         : descriptor(shell, "", STR("1"));
  streams->prints =
      node->kind == NODE_COMMAND && str_in(shell_fixed_text(node->words), "echo printf cat exec");
  streams->output = own;
  streams->appends = true;
  NODE_EACH (redirect, node->redirects)
    open_stream(shell, redirect, streams);
}

static void enter_streams(Shell *shell, Streams *streams) {
  Interp *interp = shell->interp;
  streams->commands = shell->commands;
  streams->outer_input = interp->input;
  streams->outer_fed = shell->fed;
  streams->outer_capture = shell->capture;
  streams->written = shell_capture(shell, false);
  if (streams->input) {
    interp->input = &streams->input->text;
    shell->fed = streams->input;
  }
  // With no capture, the commands of a silenced group would write to the file that `exec` chose.
  if (streams->output || (streams->discards && shell->descriptors->members.entries.count))
    shell->capture = &streams->written;
  else if (streams->discards)
    shell->capture = NULL;
}

static void leave_streams(Shell *shell, Streams *streams, Span span) {
  Interp *interp = shell->interp;
  Word written = word_finish(&streams->written.text, span);
  shell->capture = streams->outer_capture;
  // A file takes the text of every branch.
  bool is_exact = streams->output && shell->commands == streams->commands &&
                  streams->written_files.count <= streams->output->alternatives.count + 1;
  VEC_EACH (const Word, path, streams->written_files)
    shell_note_written(shell, *path, is_exact ? written : heap_opaque()->text,
                       streams->prints || shell->fed || shell->commands != streams->commands);
  if (shell->policy && streams->may_return)
    shell_print(shell, interp_unknown(interp, span, "may be printed"));
  for (size_t i = 0; streams->output && i <= streams->output->alternatives.count; i++)
    files_write(interp, i ? streams->output->alternatives.items[i - 1] : streams->output->text,
                written, streams->appends, span);
  // A `>(...)` reads what is sent to it, or what `tee` is fed.
  if (written.count)
    interp->input = ARENA_CLONE(shell->arena, written);
  while (shell->readers.count > streams->first_reader) {
    const Node *reader = shell->readers.items[--shell->readers.count];
    shell_run_subshell(shell,
                       node_is(reader->children, NODE_BLOCK) && !reader->children->next
                           ? reader->children->children
                           : reader->children,
                       NULL, SUBSHELL_PIPED);
  }
  // After an `exec` that only some paths run, either may be the input.
  if (streams->lasts && streams->input && interp->branches && streams->outer_input) {
    Word either = value_join(shell->arena, *streams->outer_input, streams->input->text);
    interp->input = ARENA_CLONE(shell->arena, either);
    shell->fed = NULL;
  }
  if (streams->lasts && streams->input)
    return;
  interp->input = streams->outer_input;
  shell->fed = streams->outer_fed;
}

// For redirections that belong to no program: those of a group, a loop or a function.
static void show_redirections(Shell *shell, const Streams *streams) {
  if (streams->files.count)
    lint_command(shell->interp->lint,
                 &(Command){.setting = shell->interp->code->setting,
                            .span = streams->files.items[0].span,
                            .in_shell = true,
                            .redirections = streams->files},
                 NULL);
}

// Then the command is not run.
static bool may_fail_to_open(const Node *node) {
  NODE_EACH (redirect, node->redirects)
    if (!str_starts_with(redirect->text, "<<") || redirect->descriptor)
      return true;
  return false;
}

Outcome shell_run_redirected(Shell *shell, const Node *node) {
  Streams streams = {.first_reader = shell->readers.count};
  open_streams(shell, node, &streams);
  show_redirections(shell, &streams);
  enter_streams(shell, &streams);
  Join skipped;
  shell_begin_optional(shell, &skipped, may_fail_to_open(node));
  Outcome outcome = heap_outcome(interp_evaluate(shell->interp, node->children));
  shell_end_optional(shell, &skipped);
  leave_streams(shell, &streams, shell_span(shell, node));
  return outcome;
}

const Walk *shell_innermost(Shell *shell, const Walk *walk) {
  for (size_t depth = 0; walk->nested.count == 1 && depth < LIMIT_CALL_DEPTH; depth++)
    walk = walk_command(shell->arena, &walk->nested.items[0]);
  return walk;
}

// Notes the files that the command writes, and returns what it says about its input or its words.
static Outcome after_command(Shell *shell, const Walk *walk, Values words) {
  const Command *command = walk->command;
  Word moved = {0};
  if (walk->operands.count == 2 && str_in(walk->program, "cp mv") &&
      files_read(shell->interp, walk->operands.items[0], &moved) &&
      word_trust(moved) > TRUST_UNKNOWN)
    files_write(shell->interp, walk->operands.items[1], moved, false, command->span);
  // What is edited in place may become any part of itself.
  bool edits = str_in(walk->program, "sed perl") && walk_option(walk, "-i");
  for (size_t i = 0; edits && i < walk->operands.count; i++)
    if (files_read(shell->interp, walk->operands.items[i], &moved) &&
        word_trust(moved) > TRUST_UNKNOWN)
      files_write(shell->interp, walk->operands.items[i],
                  value_part(shell->arena, moved, command->span), true, command->span);
  if (str_is(walk->program, "exec") && walk->nested.count)
    endings_arrive(shell->interp, true);
  if (str_is(walk->program, "git"))
    return checks_of_command(shell->heap, walk, VEC_LAST(words));
  walk = shell_innermost(shell, walk);
  shell_judge_files(shell, walk);
  if (str_in(walk->program, "grep egrep"))
    return shell_grep(shell, walk, words);
  const Word *input = walk->command->input;
  bool appends =
      str_is(walk->program, "tee") && (walk_option(walk, "-a") || walk_option(walk, "--append"));
  for (size_t i = 0; input && str_is(walk->program, "tee") && i < walk->operands.count; i++) {
    files_write(shell->interp, walk->operands.items[i], *input, appends, command->span);
    shell_note_written(shell, walk->operands.items[i], *input, shell->fed || input->prefix.len);
  }
  return (Outcome){0};
}

// An unquoted variable that nothing here sets, such as `$SUDO` or `$DRY_RUN`, may well be empty. A
// policy refuses an unknown program anyway.
static bool may_be_no_word(const Command *command) {
  if (command->words.count < 2)
    return false;
  Word first = command->words.items[0];
  return first.count == 1 && first.pieces[0].splits && word_trust(first) == TRUST_UNKNOWN &&
         !command->setting->policy && !command->setting->running &&
         word_is_known(command->words.items[1]) && catalog_program(command->words.items[1].prefix);
}

// A plain `mktemp` prints the value of TMPDIR and a harmless name, so a policy trusts it as much.
static Word as_temporary(Shell *shell, const Command *command, Word output) {
  Words words = command->words;
  if (!shell->policy || !words.count || !word_is(words.items[0], "mktemp") || output.prefix.len ||
      !output.open || words.count > 1U + word_is(VEC_LAST(words), "-d") ||
      command->environment.count || shell_variable_if_set(shell, STR("TMPDIR"), command->span))
    return output;
  Hole *hole = ARENA_CLONE(shell->arena, *output.pieces->hole);
  hole->origin = (Origin){ORIGIN_VARIABLE, "TMPDIR", hole->origin.label};
  return word_from_hole(shell->arena, hole, output.span);
}

static Outcome run_program(Shell *shell, Command *command, Values words) {
  Interp *interp = shell->interp;
  Word output = {0};
  const Walk *walk = lint_command(interp->lint, command, shell->capture ? &output : NULL);
  bool only_prints = str_in(walk->program, "echo printf") && !command->setting->policy;
  interp->effects += !only_prints;
  shell->printed_numbers = shell->policy && hidden_prints_numbers(command->words);
  Outcome outcome = {0};
  if (shell_run_builtin(shell, words, command, &outcome))
    return outcome;
  if (!walk->grammar && may_be_no_word(command)) {
    command->words = list_skip(command->words, 1);
    lint_command(interp->lint, command, NULL);
  }
  if (shell->capture) {
    const Value *text = heap_text(shell->heap, as_temporary(shell, command, output));
    bool is_exact = !shell->policy || !output.count || shell_output_is_exact(shell, command);
    shell_print(shell, is_exact ? text : shell_doubted(shell, text, command->span));
  }
  shell->printed =
      only_prints && words.count == 2U + (words.count > 2 && word_is_known(words.items[1]->text))
          ? VEC_LAST(words)
          : NULL;
  return after_command(shell, walk, words);
}

// For a function, and for text that this shell runs, the command's variables are its own.
static Frame *enter_environment(Shell *shell, const Command *command) {
  Interp *interp = shell->interp;
  Frame *outer = interp->frame;
  interp->frame = frame_new(interp, outer);
  interp->frame->call = outer->call;
  VEC_EACH (const Assignment, assignment, command->environment) {
    Slot *slot = object_slot(shell->heap, interp->frame->variables, assignment->name.prefix, true);
    slot->attributes = VARIABLE_EXPORTED | VARIABLE_HELD_TEXT;
    if (shell->policy)
      variable_export(interp, assignment->name, assignment->value, assignment->name.span);
    variable_store(interp, slot, assignment->name.prefix, heap_text(shell->heap, assignment->value),
                   assignment->name.span);
  }
  return outer;
}

// Input that is given to a script of one command is meant for that command.
static bool is_fed_alone(const Shell *shell, const Node *node) {
  const Command *starter = shell->interp->code->command;
  return starter && starter->input && !starter->inherits_input &&
         node->end - node->start == str_trim(shell->interp->unit->script.text).len;
}

// `test && echo no >&2 && exit` gets to its end. The runner does not count on open streams.
static bool cannot_fail(const Node *node, const Command *command) {
  const Node *redirect = node->redirects;
  return command->words.count && word_is(command->words.items[0], "echo") && !command->piped &&
         !command->setting->running && !command->setting->policy &&
         (!redirect || (!redirect->next && str_is(redirect->text, ">&") &&
                        str_is(shell_fixed_text(redirect->target), "2")));
}

// Splitting drops the blanks before a value, so what `echo $x` prints may begin with any later
// part.
static Word as_printed(Arena *arena, Word word) {
  const Hole *first = word.count && word.pieces->splits ? word.pieces->hole : NULL;
  const Hole *fields = first ? value_summary(arena, value_fields(arena, word)) : NULL;
  // One that cannot begin with any sign begins with no blank.
  if (!first || !(first->may & MAY_LEAD) || !(fields->may & ~first->may & MAY_LEAD))
    return word;
  Piece *pieces = arena_copy(arena, word.pieces, word.count * sizeof *pieces);
  pieces->hole = hole_widen(arena, first, fields->may & MAY_LEAD);
  word.pieces = pieces;
  return word;
}

static Assignment given_variable(Shell *shell, const Node *node, const Node *assignment,
                                 Str program) {
  Str name = assignment->target->text;
  Span span = shell_span(shell, assignment->target);
  uint32_t start = shell->heap->clock;
  const Value *value =
      shell_expand_one(shell, node_is(assignment->value, NODE_LIST) ? NULL : assignment->value);
  // Before a command a list is one text, and is still expanded.
  NODE_EACH (item, node_is(assignment->value, NODE_LIST) ? assignment->value->children : NULL) {
    shell_expand_one(shell, item->kind == NODE_PAIR ? item->key : item);
    shell_expand_one(shell, item->kind == NODE_PAIR ? item->value : NULL);
  }
  Slot *own = shell->policy ? shell_slot(shell, name, span) : NULL;
  if (own && (assignment->op == OP_ADD || own->attributes & VARIABLE_READ_ONLY ||
              !node_is(assignment->value, NODE_WORD) ||
              shell_reads_assigned(shell, node->assignments, assignment, start)))
    value = shell_doubted(shell, value, span);
  // It can outlast a special builtin, and a function that exports it.
  if (own && (object_slot(shell->heap, shell->functions, program, false) ||
              str_in(program, ": . break builtin command continue eval exec return set shift "
                              "source times trap unset")))
    own->attributes |= VARIABLE_DOUBTED;
  return (Assignment){word_literal(shell->arena, name, span), value->text};
}

static Outcome run_words(Shell *shell, const Node *node, Values words, const Streams *streams,
                         bool is_piped) {
  Interp *interp = shell->interp;
  Command command = {.setting = interp->code->setting,
                     .is_conditional = interp->branches,
                     .span = shell_span(shell, node),
                     .exports = &interp->exports,
                     .input = interp->input,
                     .inherits_input = !streams->input && !is_piped && !is_fed_alone(shell, node),
                     .piped = is_piped,
                     .merges_errors = streams->merges_errors,
                     .in_shell = true,
                     .in_dash = shell->is_dash,
                     .redirections = streams->files};
  Str name = words.items[0]->text.prefix;
  bool prints = shell->capture && str_in(name, "echo printf");
  for (size_t i = 1; str_is(name, "printf") && i < words.count; i++)
    shell->quotes_for_bash |= str_contains(words.items[i]->text.prefix, "%q");
  for (size_t i = 0; i < words.count; i++)
    VEC_PUSH(shell->arena, command.words,
             prints ? as_printed(shell->arena, words.items[i]->text) : words.items[i]->text);
  NODE_EACH (assignment, node->assignments)
    VEC_PUSH(shell->arena, command.environment, given_variable(shell, node, assignment, name));
  command.folder = files_folder(interp);
  bool is_own =
      object_slot(shell->heap, shell->functions, name, false) || str_in(name, "eval source .");
  Frame *outer = is_own && command.environment.count ? enter_environment(shell, &command) : NULL;
  Outcome outcome = {0};
  if (shell_call(shell, words, &outcome)) {
    show_redirections(shell, streams);
    shell->printed_numbers = false;
  } else {
    outcome = run_program(shell, &command, words);
    outcome.failure.impossible |= interp->conditions && !is_own && cannot_fail(node, &command);
  }
  if (outer)
    frame_leave(interp, outer);
  if (shell->reads_last_word)
    slot_write(shell->heap, shell_slot(shell, STR("_"), command.span), VEC_LAST(words));
  return outcome;
}

// Assignments, declarations and tests expand their own words. False for any other command.
static bool run_unexpanded(Shell *shell, const Node *node, Outcome *outcome) {
  Str name = shell_fixed_text(node->words);
  const Node *last = node->words;
  const Node *arguments = last ? last->next : NULL;
  while (last && last->next)
    last = last->next;
  if (str_in(name, "declare typeset local export readonly")) {
    shell_declare(shell, name, arguments);
    if (str_is(name, "declare") && !shell->policy)
      *outcome = shell_names_function(shell, arguments);
  } else if (str_in(name, "[ test"))
    *outcome =
        shell_test(shell, arguments,
                   str_is(name, "[") && arguments && str_is(last->text, "]") ? last : NULL, false);
  else
    return false;
  return true;
}

// In `git "${ACTION:-fetch}"` the default decides what the later words mean, so it has a round of
// its own.
static const Value *picked_subcommand(Shell *shell, const Node *word, Word program,
                                      const Value *value) {
  Str usual = value->text.open && value->text.count == 1 ? value_usual(value->text) : STR("");
  const Grammar *grammar = usual.len ? catalog_program(path_basename(value_usual(program))) : NULL;
  if (!grammar || !grammar_subcommand(grammar, usual))
    return value;
  const Value *fixed = heap_text(shell->heap, word_literal(shell->arena, usual, value->text.span));
  return interp_pick(shell->interp, word, heap_join(shell->heap, value, fixed))->text.open ? value
                                                                                           : fixed;
}

static Values expand_command(Shell *shell, const Node *node) {
  Values words = {0};
  NODE_EACH (word, node->words) {
    shell->is_at_program = !words.count;
    Values more = shell_expand(shell, word, word->next);
    if (words.count && more.count == 1)
      more.items[0] = picked_subcommand(shell, word, words.items[0]->text, more.items[0]);
    for (size_t i = 0; i < more.count; i++)
      VEC_PUSH(shell->arena, words, more.items[i]);
  }
  shell->is_at_program = false;
  return words;
}

// Each way to choose among the values of its words is a path of its own.
Outcome shell_run_command(Shell *shell, const Node *node, bool is_piped) {
  Interp *interp = shell->interp;
  Outcome all = {{.impossible = true}, {.impossible = true}};
  Join join = {0};
  bool prints_numbers = true;
  shell->commands++;
  shell_may_trap(shell);
  bool expands =
      !str_in(shell_fixed_text(node->words), "declare typeset local export readonly [ test");
  for (Picks picks = {0}; interp_next_picks(interp, &picks);) {
    Streams streams = {.first_reader = shell->readers.count};
    // A file or a pipe would get every choice, one after another.
    if (str_in(shell_fixed_text(node->words), "echo printf") &&
        !(shell->capture && shell->capture->slot && !node->redirects))
      interp->picks = NULL;
    Values words = expands ? expand_command(shell, node) : (Values){0};
    interp->picks = NULL;
    if (picks.picks.count && !join.is_open)
      join_begin(shell->heap, &join);
    open_streams(shell, node, &streams);
    enter_streams(shell, &streams);
    Outcome outcome = {0};
    Join skipped;
    // Dash lacks many of the builtins and assignments of bash.
    shell_begin_optional(
        shell, &skipped,
        may_fail_to_open(node) ||
            (shell->is_dash && (node->words || str_contains_any(node->text, "+["))));
    if (words.count) {
      outcome = run_words(shell, node, words, &streams, is_piped);
      // `if $ok`
      const Value *flag = node->words->next ? NULL : shell_status_in(shell, node->words);
      if (flag && str_in(words.items[0]->text.prefix, "true false"))
        outcome = outcome_together(shell->arena, outcome,
                                   shell_compare_status(flag, STR("="), STR("true")));
    } else {
      show_redirections(shell, &streams);
      shell->substituted = (Facts){0};
      NODE_EACH (assignment, node->assignments)
        shell_assign(shell, assignment, expands ? 0 : VARIABLE_DOUBTED, false);
      outcome.success = node->words ? outcome.success : shell->substituted;
      if (!run_unexpanded(shell, node, &outcome) && streams.input && !node->words)
        shell_print(shell, shell_doubted(shell, streams.input, shell_span(shell, node))); // $(< f)
    }
    shell_end_optional(shell, &skipped);
    leave_streams(shell, &streams, shell_span(shell, node));
    shell->printed_numbers = prints_numbers = prints_numbers && shell->printed_numbers;
    all = outcome_either(shell->arena, all, outcome);
    if (join.is_open)
      join_branch(shell->heap, &join, join.mark);
  }
  if (join.is_open)
    join_end(shell->heap, &join);
  shell_may_trap(shell);
  return all;
}
