// Builtins that change the shell's own state: its variables, arguments, folder and control flow.
#include "lint/languages/shell/shell.h"
#include "lint/model/columns.h"
#include "lint/programs/output/filters.h"

enum { MOST_RECORDS = 16 };

// A builtin's options, by letter, and the words after them.
typedef struct {
  Shell *shell;
  Span span;
  Str name;
  Assignments environment;
  Values operands;
  Outcome outcome;
  const Word *options[128]; // each one's value; null if it is not given
} Builtin;

static void read_options(Builtin *builtin, Values words, const char *valued) {
  size_t at = 1;
  for (; valued && at < words.count && str_at(words.items[at]->text.prefix, 0) == '-'; at++) {
    const Word *word = &words.items[at]->text;
    if (word_is(*word, "-") || word_is(*word, "--")) {
      at += word_is(*word, "--");
      builtin->options['-'] = word;
      break;
    }
    for (size_t i = 1; i < word->prefix.len; i++) {
      size_t letter = (unsigned char)word->prefix.data[i] & 0x7FU;
      builtin->options[letter] = word;
      if (!char_in((char)letter, valued))
        continue;
      bool attached = i + 1 < word->prefix.len || word->open || at + 1 == words.count;
      Word value =
          attached ? word_skip(builtin->shell->arena, *word, i + 1) : words.items[++at]->text;
      builtin->options[letter] = ARENA_CLONE(builtin->shell->arena, value);
      break;
    }
  }
  builtin->operands = (Values){words.items + at, words.count - at, 0};
}

static Word operand(const Builtin *builtin, size_t index) {
  return index < builtin->operands.count ? builtin->operands.items[index]->text : (Word){0};
}

Values shell_records(Shell *shell, Word input, char delimiter) {
  Values records = {0};
  if (delimiter == '\n' && hole_threat(value_summary(shell->arena, input), MAY_NEWLINE))
    return records;
  for (size_t i = 0; i < input.count; i++)
    if (input.pieces[i].hole && input.pieces[i].hole->trust == TRUST_TRUSTED && delimiter == '\n')
      return records;
  for (Word record = {0}; word_cut(shell->arena, input, (Str){&delimiter, 1}, &record, &input);) {
    if (records.count == MOST_RECORDS)
      return (Values){0};
    VEC_PUSH(shell->arena, records, heap_text(shell->heap, record));
  }
  if (input.count)
    VEC_PUSH(shell->arena, records, heap_text(shell->heap, input));
  return records;
}

static const Word *input_of(const Builtin *builtin) {
  Shell *shell = builtin->shell;
  const Word *number = builtin->options['u'];
  return number ? shell_descriptor_input(shell, *number) : shell->interp->input;
}

static const Value *next_record(const Builtin *builtin) {
  Shell *shell = builtin->shell;
  const Word *given = input_of(builtin);
  Word input = given ? *given : filter_unknown_input(shell->arena, builtin->span);
  const Word *delimiter = builtin->options['d'];
  // `read -d ''` takes all of a here-document.
  bool is_whole =
      given && (given == shell->record ||
                (delimiter && !delimiter->count && input.prefix.len &&
                 str_find_char(word_outline(shell->arena, input), '\0') == STR_NOT_FOUND));
  return heap_text(shell->heap, is_whole ? input
                                : delimiter && !delimiter->count && !builtin->options['N']
                                    ? value_record(shell->arena, input, builtin->span)
                                : delimiter || builtin->options['N']
                                    ? value_part(shell->arena, input, builtin->span)
                                    : value_line(shell->arena, input, builtin->span));
}

// The last variable gets the rest of the line.
static const Value *read_field(const Builtin *builtin, const Value *record, size_t index) {
  Shell *shell = builtin->shell;
  const Value *variable = shell_variable_if_set(shell, STR("IFS"), builtin->span);
  const Word *set = variable ? &variable->text : NULL;
  VEC_EACH (const Assignment, assignment, builtin->environment)
    set = word_is(assignment->name, "IFS") ? &assignment->value : set;
  Separators separators =
      set ? (Separators){set->prefix, str_contains_any(set->prefix, " \t")} : BLANKS;
  const Hole *column = record->check && index + 1 < builtin->operands.count && !(set && set->open)
                           ? columns_trusted(shell->arena, record->text, separators, index)
                           : NULL;
  return column ? heap_hole(shell->heap, column, builtin->span)
                : heap_part(shell->heap, record, builtin->span);
}

static void run_read(Builtin *builtin) {
  Shell *shell = builtin->shell;
  const Value *record = next_record(builtin);
  // It drops the blanks before a line and, without -r, the backslashes that hold JSON together.
  if (builtin->operands.count <= 1 && record->check &&
      (char_in(str_at(record->text.prefix, 0), " \t") ||
       (!builtin->options['r'] && value_summary(shell->arena, record->text)->structure)))
    record = heap_part(shell->heap, record, builtin->span);
  record = shell_doubted(shell, record, builtin->span);
  if (builtin->options['a'])
    shell_set_named(shell, *builtin->options['a'],
                    heap_many(shell->heap, heap_part(shell->heap, record, builtin->span)),
                    builtin->span);
  else if (!builtin->operands.count)
    shell_set(shell, STR("REPLY"), record, builtin->span);
  for (size_t i = 0; i < builtin->operands.count; i++)
    shell_set_named(shell, operand(builtin, i),
                    builtin->operands.count == 1 ? record : read_field(builtin, record, i),
                    builtin->span);
}

// The command of `-C` is text, to which bash adds a word of its own and `last` in quotes.
static void run_callback(const Builtin *builtin, Word last) {
  Arena *arena = builtin->shell->arena;
  Word command = *builtin->options['C'];
  Word words[] = {command, word_literal(arena, STR("0"), command.span),
                  value_quoted(arena, word_at(arena, last, command.span), false)};
  shell_run_text(builtin->shell, STR(""),
                 list_text(arena, (Words){words, COUNT_OF(words), 0}, STR(" "), command.span),
                 arena_format(arena, "`%.*s -C`", STR_ARG(builtin->name)),
                 "name a function there, and nothing else");
}

static void run_mapfile(Builtin *builtin) {
  Shell *shell = builtin->shell;
  if (builtin->options['C'])
    run_callback(builtin, next_record(builtin)->text);
  const Word *delimiter = builtin->options['d'];
  Values records = !shell->policy && input_of(builtin) && delimiter && !delimiter->count &&
                           !builtin->options['s'] && !builtin->options['O']
                       ? shell_records(shell, *input_of(builtin), '\0')
                       : (Values){0};
  shell_set_named(shell,
                  builtin->operands.count ? operand(builtin, 0) : (Word){.prefix = STR("MAPFILE")},
                  records.count > 1 ? heap_list(shell->heap, records)
                                    : heap_many(shell->heap, next_record(builtin)),
                  builtin->span);
}

static void run_compgen(Builtin *builtin) {
  const Word *words = builtin->options['W'];
  if (words && word_trust(*words) > TRUST_UNKNOWN)
    shell_judge_text(builtin->shell, *words, "`compgen -W`",
                     "put the variable's name in single quotes: `compgen -W '$words'`");
  if (builtin->options['C'])
    run_callback(builtin, operand(builtin, 0));
}

static void run_getopts(Builtin *builtin) {
  Shell *shell = builtin->shell;
  if (builtin->operands.count < 2)
    return;
  const Value *arguments =
      builtin->operands.count > 2
          ? heap_skip(shell->heap, heap_list(shell->heap, builtin->operands), 2)
          : shell_variable(shell, STR("@"), builtin->span);
  const Value *letter = builtin->operands.count > 2
                            ? heap_opaque()
                            : shell_next_option(shell, operand(builtin, 0), &arguments);
  shell_set_named(shell, operand(builtin, 1), letter, builtin->span);
  shell_doubt_name(shell, STR("OPTARG"));
  if (shell->policy)
    shell_set(shell, STR("OPTIND"), hidden_number(), builtin->span);
  // The value of an option that is not known may be joined to it.
  shell_set(shell, STR("OPTARG"),
            letter->text.open ? heap_part(shell->heap, arguments, builtin->span) : arguments,
            builtin->span);
}

static void run_shift(Builtin *builtin) {
  Shell *shell = builtin->shell;
  const Value *arguments = shell_variable(shell, STR("@"), builtin->span);
  shell->shifting_loop = shell->interp->loop_start;
  uint64_t count = 1;
  if (builtin->operands.count && !(word_is_known(operand(builtin, 0)) &&
                                   str_to_number(operand(builtin, 0).prefix, UINT32_MAX, &count)))
    arguments = heap_many(shell->heap, heap_element(shell->heap, arguments));
  // With too few arguments it fails, and leaves them.
  if (path_prunes(shell->heap) && arguments->kind == VALUE_LIST && count > arguments->items.count)
    return;
  if (shell->policy && count > 1 &&
      (arguments->kind != VALUE_LIST || count > arguments->items.count))
    arguments = heap_blur(shell->heap, arguments, 0);
  slot_write(shell->heap, shell_arguments(shell), interp_shift(shell->interp, arguments, count));
}

void shell_set_errexit(Shell *shell, bool is_on) {
  static const Piece letter = {.text = {"e", 1}};
  static const Value on = {.kind = VALUE_TEXT, .text = {&letter, 1, .prefix = {"e", 1}}};
  heap_assign(shell->heap, shell->errexit, is_on ? &on : heap_empty());
}

bool shell_stops_on_error(Shell *shell) {
  // Bash ignores the option in too many places for a verdict to rest on it.
  return !shell->policy && !shell->interp->conditions &&
         word_is(slot_read(shell->heap, shell->errexit)->text, "e");
}

// By its letter or its name.
static void set_option(Shell *shell, Str name, bool is_on) {
  if (str_in(name, "e errexit"))
    shell_set_errexit(shell, is_on);
  else if (str_in(name, "a allexport"))
    shell->exports_all = is_on || (shell->policy && shell->exports_all);
  else if (str_is(name, "lastpipe"))
    shell->runs_last_stage = is_on;
  else if (str_is(name, "inherit_errexit"))
    shell->inherits_errexit = is_on;
}

static void run_set(Builtin *builtin) {
  Shell *shell = builtin->shell;
  size_t at = 0;
  bool has_marker = false;
  while (!has_marker && char_in(str_at(operand(builtin, at).prefix, 0), "-+")) {
    Word word = operand(builtin, at++);
    has_marker = word_is(word, "--") || word_is(word, "-");
    if (word.open && word.prefix.data[0] == '+')
      shell_set_errexit(shell, false);
    for (size_t i = 1; i < word.prefix.len; i++)
      set_option(shell,
                 word.prefix.data[i] == 'o' ? operand(builtin, at++).prefix
                                            : str_slice(word.prefix, i, i + 1),
                 word.prefix.data[0] == '-');
  }
  if (at >= builtin->operands.count && !(has_marker && word_is(operand(builtin, at - 1), "--")))
    return;
  Values arguments = {0};
  for (; at < builtin->operands.count; at++)
    VEC_PUSH(shell->arena, arguments,
             shell_split_word(shell, heap_store(shell->heap, builtin->operands.items[at],
                                                builtin->span, "made an argument by", STR("set"))));
  variable_store(shell->interp, shell_arguments(shell), STR("@"), heap_list(shell->heap, arguments),
                 builtin->span);
}

static void run_shopt(Builtin *builtin) {
  for (size_t i = 0;
       i < builtin->operands.count && (builtin->options['s'] || builtin->options['u']); i++)
    set_option(builtin->shell, operand(builtin, i).prefix, builtin->options['s']);
}

static void run_unset(Builtin *builtin) {
  Shell *shell = builtin->shell;
  for (size_t i = 0; i < builtin->operands.count; i++) {
    Word name = operand(builtin, i);
    Slot *function = object_slot(shell->heap, shell->functions, name.prefix, false);
    size_t bracket = str_find_char(name.prefix, '[');
    const Value *array =
        bracket == STR_NOT_FOUND
            ? NULL
            : shell_variable_if_set(shell, str_slice(name.prefix, 0, bracket), name.span);
    // The items after one that is gone move up when the array is next expanded.
    if (array && heap_is_list(array))
      shell_set(shell, str_slice(name.prefix, 0, bracket), heap_blur(shell->heap, array, 0),
                name.span);
    if (shell->policy && !builtin->options['f'])
      hidden_judge_unset(shell, name);
    if (!word_is_known(name)) {
      if (!builtin->options['f'])
        shell_arithmetic_value(shell, name, name.span);
      continue;
    }
    shell->trapped_state = 0;
    // Without an option it takes the function only if there is no such variable.
    if (function && !builtin->options['v'] &&
        (builtin->options['f'] || !shell_variable_if_set(shell, name.prefix, name.span)))
      slot_write(shell->heap, function, heap_empty());
    else if (function && !builtin->options['v'] && shell->policy) // an empty one may be unset
      slot_write(shell->heap, function, heap_join(shell->heap, function->value, heap_empty()));
    if (builtin->options['n'] && variable_find(shell->interp, name.prefix))
      variable_find(shell->interp, name.prefix)->via = NULL;
    else if (!builtin->options['f'] && str_is_name(name.prefix))
      slot_write(shell->heap, shell_slot(shell, name.prefix, name.span), heap_empty());
  }
}

static void run_cd(Builtin *builtin) {
  Interp *interp = builtin->shell->interp;
  if (str_is(builtin->name, "popd"))
    files_leave_folder(interp);
  else if (!builtin->operands.count || word_is(operand(builtin, 0), "-"))
    slot_write(&interp->heap, interp->folder, heap_opaque());
  else
    files_change_folder(interp, operand(builtin, 0), builtin->span);
  if (builtin->operands.count == 1 && !str_is(builtin->name, "popd"))
    builtin->outcome = outcome_exists(&interp->heap, builtin->operands.items[0]);
}

static void run_printf_to_variable(Builtin *builtin) {
  Shell *shell = builtin->shell;
  Words words = heap_item_words(shell->heap, heap_list(shell->heap, builtin->operands));
  const Value *text = heap_text(shell->heap, filter_printf(shell->arena, words, builtin->span));
  if (!shell_printf_is_exact(shell->arena, words))
    text = shell_doubted(shell, text, builtin->span);
  shell_set_named(shell, *builtin->options['v'], text, builtin->span);
}

// Arithmetic may change any saved status that it names.
static void forget_statuses(Shell *shell, Word text) {
  for (size_t at = 0; at < text.prefix.len; at++) {
    Str name = str_name_at(text.prefix, at);
    at += name.len;
    if (str_is_name(name) && shell_variable(shell, name, text.span)->outcome)
      shell_set(shell, name, heap_opaque(), text.span);
  }
}

static void run_let(Builtin *builtin) {
  for (size_t i = 0; i < builtin->operands.count; i++) {
    Word text = operand(builtin, i);
    shell_arithmetic_value(builtin->shell, text, text.span);
    if (builtin->shell->policy)
      hidden_judge_arithmetic(builtin->shell, builtin->operands.items[i], text.span);
    else
      forget_statuses(builtin->shell, text);
  }
}

static void run_wait(Builtin *builtin) {
  if (builtin->options['p'])
    shell_set_named(builtin->shell, *builtin->options['p'], hidden_number(), builtin->span);
}

static void run_return(Builtin *builtin) {
  Shell *shell = builtin->shell;
  Word status = operand(builtin, 0);
  bool is_known = word_is_known(status) && str_is_digits(status.prefix);
  bool leaves_script = str_is(builtin->name, "exit") || !shell->interp->activation;
  shell->may_succeed_early |= leaves_script && (!is_known || word_is(status, "0"));
  // A `return` that bash refuses still ends the script under `set -e`.
  if (leaves_script && str_is(builtin->name, "return") && !shell->can_return &&
      !shell_stops_on_error(shell))
    return;
  Outcome outcome = !builtin->operands.count ? shell->status
                    : word_is(status, "0") || !endings_may_succeed(status)
                        ? outcome_certain(word_is(status, "0"))
                        : heap_outcome(builtin->operands.items[0]);
  if (leaves_script)
    shell_exit(shell, endings_may_succeed(status));
  else
    function_return(shell->interp, heap_truth(shell->heap, outcome));
}

static void run_break(Builtin *builtin) {
  uint64_t levels = 1;
  Word count = operand(builtin, 0);
  bool is_plain = str_to_number(count.prefix, LIMIT_NESTING, &levels) && levels && !count.open;
  if (builtin->operands.count && !is_plain)
    hidden_report(builtin->shell, builtin->span, "it is not known which loop this leaves",
                  "write the number out");
  interp_break(builtin->shell->interp, levels, str_is(builtin->name, "continue"));
}

static void run_truth(Builtin *builtin) {
  Shell *shell = builtin->shell;
  builtin->outcome = outcome_certain(!str_is(builtin->name, "false"));
  if (str_is(builtin->name, "false") && shell_stops_on_error(shell))
    shell_exit(shell, false);
}

static const struct {
  const char *names;
  const char *valued; // the options that take a value; null if it has no options
  void (*run)(Builtin *builtin);
} builtins[] = {
    {"read", "adinNptu", run_read},
    {"mapfile readarray", "dnOsuCc", run_mapfile},
    {"compgen", "oAGWFCXPS", run_compgen},
    {"getopts", "", run_getopts},
    {"shift", "", run_shift},
    {"set", NULL, run_set},
    {"shopt", "", run_shopt},
    {"unset", "", run_unset},
    {"cd pushd popd", "", run_cd},
    {"let", NULL, run_let},
    {"wait", "p", run_wait},
    {"printf", "v", run_printf_to_variable},
    {"return exit", "", run_return},
    {"break continue", "", run_break},
    {"true false :", "", run_truth},
};

bool shell_run_builtin(Shell *shell, Values words, const Command *command, Outcome *outcome) {
  Span span = command->span;
  const Value **first = words.items;
  while (words.count > 1 &&
         (word_is(words.items[0]->text, "command") || word_is(words.items[0]->text, "builtin") ||
          (words.items != first && str_in(words.items[0]->text.prefix, "-p --"))))
    words = (Values){words.items + 1, words.count - 1, 0};
  Str name = word_is_known(words.items[0]->text) ? words.items[0]->text.prefix : STR("");
  hidden_judge_builtin(shell, words, span);
  if (str_is(name, "printf") &&
      !(words.count > 1 && str_starts_with(words.items[1]->text.prefix, "-v")))
    return false;
  for (size_t i = 0; i < COUNT_OF(builtins); i++) {
    if (!str_in(name, builtins[i].names))
      continue;
    Builtin builtin = {
        .shell = shell, .span = span, .name = name, .environment = command->environment};
    read_options(&builtin, words, builtins[i].valued);
    // An option may be wrong, and so may the number of words.
    bool is_odd = builtin.operands.count > 1 && str_in(name, "shift return exit break continue");
    if (shell->trapped_in && shell->interp->frame->call == shell->trapped_in->call &&
        str_in(name, "return break continue"))
      hidden_report_trap(shell, span);
    if (is_odd)
      shell_may_abort(shell);
    Join join;
    shell_begin_optional(shell, &join,
                         is_odd || (str_is(name, "return") && !shell->interp->activation) ||
                             (words.count > 1 && !word_is(words.items[1]->text, "--") &&
                              char_in(str_at(words.items[1]->text.prefix, 0), "-+")));
    builtins[i].run(&builtin);
    shell_end_optional(shell, &join);
    *outcome = builtin.outcome;
    return !str_is(name, "compgen"); // which prints, as a program does
  }
  return false;
}
