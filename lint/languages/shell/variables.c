// Variables and positional parameters.
#include "lint/languages/shell/shell.h"
#include "lint/programs/output/filters.h"

static void note_use(Shell *shell, Str name) {
  if (shell->policy && shell->trapped_in)
    map_add(shell->arena, &shell->trap_names, name);
  else if (shell->policy && map_get(&shell->trap_names, name))
    shell->trapped_state = 0;
}

Slot *shell_arguments(Shell *shell) {
  if (!shell->trapped_in || shell->trapped_in->call == shell->interp->frame->call)
    note_use(shell, STR("@"));
  return shell->interp->frame->call->arguments;
}

Slot *shell_slot(Shell *shell, Str name, Span use) {
  Slot *slot = variable_find(shell->interp, name);
  note_use(shell, name);
  if (!slot) {
    slot = object_slot(shell->heap, frame_of_file(shell->interp)->variables, name, true);
    slot->is_empty_when_unset = true;
    slot->value = str_is_name(name) ? variable_inherited(shell->interp, name, use) : NULL;
    slot->attributes = slot->value ? VARIABLE_EXPORTED | VARIABLE_HELD_TEXT : 0;
  }
  for (size_t depth = 0; slot->via && depth < LIMIT_CALL_DEPTH; depth++)
    slot = slot->via;
  return slot;
}

// One of a script's own arguments is named by its number, not as all of them.
static const Value *numbered(Shell *shell, const Value *argument, Str number, Span use) {
  const Hole *hole = argument->text.count == 1 ? argument->text.pieces[0].hole : NULL;
  if (!hole || hole->origin.kind != ORIGIN_ARGUMENTS || !hole->flow || hole->flow->previous)
    return argument;
  const char *name = arena_format(shell->arena, "$%.*s", STR_ARG(number));
  Value named = {.kind = VALUE_TEXT, .check = argument->check};
  Origin origin = {ORIGIN_ARGUMENT, name, name};
  const Hole *own = hole_from(shell->arena, hole->trust, hole->may, origin, use, "is an argument");
  named.text = word_from_hole(shell->arena, hole_mark(shell->arena, own, hole->marks, 0), use);
  return heap_add(shell->heap, named);
}

static const Value *own_path(Shell *shell, Span use) {
  Span text = shell->interp->unit->script.word.span;
  bool is_file = text.source && text.start == 0 && text.end == text.source->text.len;
  return is_file ? heap_hole(shell->heap, hole_for_path(shell->arena, "0", text.source->path), use)
                 : heap_opaque();
}

static const Value *read_arguments(Shell *shell, Span use) {
  Slot *slot = shell_arguments(shell);
  const Value *all = slot_read(shell->heap, slot);
  return slot->attributes & VARIABLE_DOUBTED ? shell_doubted(shell, all, use) : all;
}

const Value *shell_variable_if_set(Shell *shell, Str name, Span use) {
  Interp *interp = shell->interp;
  uint64_t number = 0;
  if (str_is(name, "0") && interp->code->name && !map_get(&shell->doubted, STR("BASH_ARGV0")))
    return heap_text(shell->heap, *interp->code->name);
  // Only the shell that the runner starts has a name that no command chooses.
  if (str_is(name, "0") && shell->policy && interp->code->command &&
      !interp->code->command->words.count && !map_get(&shell->doubted, STR("BASH_ARGV0")))
    return NULL;
  if (str_in(name, "0 BASH_SOURCE"))
    return own_path(shell, use);
  if (str_in(name, "@ * BASH_ARGV"))
    return read_arguments(shell, use);
  if (str_to_number(name, UINT32_MAX, &number) && number) {
    Word index = {.prefix = str_from(arena_format(shell->arena, "%u", (unsigned)number - 1))};
    const Value *all = read_arguments(shell, use);
    const Value *argument = index_read(interp, all, index, use);
    // There may be too few.
    size_t fewest = 0;
    for (size_t i = 0; shell->policy && all->kind == VALUE_LIST && i < all->items.count; i++)
      fewest += !all->items.items[i]->text.repeats;
    if (shell->policy && number > fewest)
      argument = heap_join(shell->heap, argument, heap_empty());
    return argument->kind == VALUE_TEXT ? numbered(shell, argument, name, use) : heap_empty();
  }
  // A profile's rules are matched against the text of the folder.
  if (str_is(name, "PWD") && files_folder(interp))
    return heap_text(shell->heap,
                     interp->code->setting->step
                         ? filter_absolute_path(shell->arena,
                                                &(Command){.setting = interp->code->setting},
                                                *files_folder(interp), use)
                         : *files_folder(interp));
  size_t trapped_state = shell->trapped_state;
  Slot *slot = shell_slot(shell, name, use);
  shell->trapped_state = trapped_state; // reading changes nothing for a trap
  const Value *value = slot_read(shell->heap, slot);
  value = value ? checks_apply(shell->heap, value) : NULL;
  return value && shell_is_doubted(shell, name, slot) ? shell_doubted(shell, value, use) : value;
}

const Value *shell_variable(Shell *shell, Str name, Span use) {
  const Value *value = shell_variable_if_set(shell, name, use);
  if (value)
    return value;
  bool is_shells_own = (!str_is_name(name) && name.len < 2) ||
                       str_in(name, "RANDOM SRANDOM LINENO SECONDS BASHPID PPID UID EUID OPTIND "
                                    "PIPESTATUS EPOCHSECONDS HOME PWD OLDPWD PATH OSTYPE");
  VEC_EACH (const Assignment, stored, shell->computed)
    if (str_equals(str_slice(name, 0, stored->name.prefix.len), stored->name.prefix))
      value = heap_join(shell->heap, value, heap_text(shell->heap, stored->value));
  // It is the same value at each use, so that a check holds.
  if (value) {
    slot_settle(shell_slot(shell, name, use), value);
    return value;
  }
  if (str_is(name, "?") && !shell->policy)
    return heap_truth(shell->heap, shell->status);
  if (!is_shells_own)
    return checks_apply(shell->heap, variable_ambient(shell->interp, name, use));
  Str label = str_concat(shell->arena, STR("$"), name);
  Origin origin = {ORIGIN_VARIABLE, label.data + 1, label.data};
  return heap_hole(shell->heap, hole_from(shell->arena, TRUST_TRUSTED, 0, origin, use, NULL), use);
}

const Value *shell_scalar(Shell *shell, const Value *value, Span use) {
  Values choices = heap_choices(&value);
  const Value *scalar = NULL;
  for (size_t i = 0; i < choices.count; i++) {
    const Value *each = choices.items[i];
    if (each->kind != VALUE_TEXT)
      each = index_read(shell->interp, each, (Word){.prefix = STR("0")}, use);
    scalar = heap_join(shell->heap, scalar, each->kind == VALUE_TEXT ? each : heap_empty());
  }
  // An array may have gaps, and a table's keys are not followed.
  return value->kind == VALUE_TEXT ? scalar : shell_doubted(shell, scalar, use);
}

static const Value *stored_items(Shell *shell, const Value *lists, Str name, Span span) {
  Values choices = heap_choices(&lists);
  const Value *result = NULL;
  for (size_t i = 0; i < choices.count; i++) {
    Values items = heap_items(shell->heap, choices.items[i]);
    items.items = arena_copy(shell->arena, items.items, items.count * sizeof(Value *));
    for (size_t n = 0; n < items.count; n++) {
      const Hole *hole =
          items.items[n]->check ? value_summary(shell->arena, items.items[n]->text) : NULL;
      // An item that is already in the array keeps its flow.
      if (hole && items.items[n]->text.span.source == span.source &&
          items.items[n]->text.span.start >= span.start)
        items.items[n] = heap_store(shell->heap, items.items[n], span, "stored in", name);
    }
    result = heap_join(shell->heap, result, heap_list(shell->heap, items));
  }
  return result;
}

void shell_set(Shell *shell, Str name, const Value *value, Span span) {
  Interp *interp = shell->interp;
  Slot *slot = shell_slot(shell, name, span);
  Word text = heap_text_of(shell->heap, value);
  hidden_judge_store(shell, slot, name, value, span);
  if (slot->attributes & VARIABLE_REFERENCE) {
    hidden_judge_reference(shell, text, span);
    // Where a reference leads is not kept for each path.
    shell_doubt_name(shell, name);
    shell_doubt_name(shell, text.prefix);
    shell_arithmetic_value(shell, text, text.span.source ? text.span : span);
    Slot *named = word_is_known(text) && str_is_name(text.prefix)
                      ? shell_slot(shell, text.prefix, span)
                      : NULL;
    slot->via = named == slot ? NULL : named;
    if (named)
      return;
    value = interp_unknown(interp, span, "is whichever variable it names");
    slot->attributes &= (uint8_t)~VARIABLE_REFERENCE;
  } else if (slot->attributes & VARIABLE_INTEGER) {
    shell_arithmetic_value(shell, text, text.span.source ? text.span : span);
    value = hidden_number();
    text = value->text;
  }
  // A loop that has tested a saved status must go round again.
  if (slot->value && slot->value->outcome && slot->read_at > shell->heap->carried)
    shell->heap->carried = slot->read_at;
  slot->attributes |= shell->exports_all ? VARIABLE_EXPORTED : 0;
  // What a program inherits is the environment rule's business.
  if ((slot->attributes & VARIABLE_EXPORTED || str_is(name, "PATH")) && value->kind == VALUE_TEXT)
    variable_export(interp, word_literal(shell->arena, name, span), text, span);
  else if (str_is(name, "PS4") && !shell->policy && word_trust(text) > TRUST_UNKNOWN)
    shell_judge_text(shell, text, "`set -x`",
                     "put the variable's name in single quotes: `PS4='+ $name '`");
  interp->exports.version += word_trust(text) != TRUST_TRUSTED;
  variable_store(interp, slot, name,
                 heap_is_list(value) && word_trust(text) != TRUST_TRUSTED
                     ? stored_items(shell, value, name, span)
                     : value,
                 span);
}

void shell_set_named(Shell *shell, Word name, const Value *value, Span span) {
  enum { MOST_COMPUTED = 16 };
  size_t bracket = str_find_char(name.prefix, '[');
  Str variable = str_slice(name.prefix, 0, bracket);
  hidden_judge_name(shell, name, span);
  if (!word_is_known(name))
    shell_arithmetic_value(shell, name, name.span);
  if (bracket == STR_NOT_FOUND && word_is_known(name)) {
    shell_set(shell, variable, value, span);
  } else if (bracket != STR_NOT_FOUND) {
    const Value *before = shell_variable_if_set(shell, variable, span);
    hidden_judge_change(shell, variable, value, span);
    note_use(shell, variable);
    if (before && before->kind == VALUE_OBJECT)
      object_put(shell->heap, before->object, heap_opaque()->text, value);
    else
      shell_set(
          shell, variable,
          heap_concat(shell->heap, before ? before : heap_none(), heap_many(shell->heap, value)),
          span);
  } else if (variable.len && word_trust(value->text) > TRUST_UNKNOWN &&
             shell->computed.count < MOST_COMPUTED) {
    VEC_PUSH(shell->arena, shell->computed,
             (Assignment){name, value_store(shell->arena, value->text, span, "stored in",
                                            span_text(name.span))});
  }
}
