// `name=value`, arrays, and the builtins that declare variables.
#include "lint/languages/shell/shell.h"

enum { MOST_EXPORTED = 64 };

static const Value *array_items(Shell *shell, const Node *array) {
  const Value *result = NULL;
  Picks *outer = shell->interp->picks;
  for (Picks picks = {0}; interp_next_picks(shell->interp, &picks);) {
    Values items = {0};
    NODE_EACH (item, array->children) {
      if (item->kind == NODE_PAIR) {
        shell_expand_subscript(shell, item->key, false);
        Value value = *shell_expand_one(shell, item->value);
        value.text.repeats = true; // its place is not known
        VEC_PUSH(shell->arena, items, heap_add(shell->heap, value));
        continue;
      }
      Values words = shell_expand(shell, item, item->next);
      for (size_t i = 0; i < words.count; i++) {
        const Value *word = shell_split_word(shell, words.items[i]);
        VEC_PUSH(shell->arena, items,
                 word->text.repeats && !words.items[i]->text.prefix.len ? word : words.items[i]);
      }
    }
    result = heap_join(shell->heap, result, heap_list(shell->heap, items));
  }
  shell->interp->picks = outer;
  return result;
}

static const Value *table_entries(Shell *shell, const Node *array, const Value *table, Span span) {
  table = table && table->kind == VALUE_OBJECT ? table : heap_object(shell->heap, (Object){0});
  for (const Node *item = array ? array->children : NULL; item; item = item->next) {
    bool is_pair = item->kind == NODE_PAIR;
    Word key = shell_expand_one(shell, is_pair ? item->key : item)->text;
    item = is_pair || !item->next ? item : item->next;
    index_write(shell->interp, table, key, shell_expand_value(shell, is_pair ? item->value : item),
                span);
  }
  return table;
}

static const Value *appended(Shell *shell, const Value *before, const Value *more, Span span) {
  const Value *result = NULL;
  Words starts = heap_alternatives(before);
  VEC_EACH (const Word, start, starts) {
    WordBuilder both = {.arena = shell->arena};
    word_add_expansion(&both, *start, span);
    word_add_word(&both, more->text);
    result =
        heap_join(shell->heap, result,
                  heap_text(shell->heap, value_bounded(shell->arena, word_finish(&both, span))));
  }
  return result;
}

static const Value *with_element(Shell *shell, const Node *assignment, const Value *before) {
  Interp *interp = shell->interp;
  const Node *index = assignment->target->index;
  Span span = shell_span(shell, assignment);
  bool is_table = before && before->kind == VALUE_OBJECT;
  Word key = heap_opaque()->text;
  if (!is_table && before && heap_is_list(before) && !str_is_digits(index->text))
    shell_arithmetic(shell, index->children);
  else
    key = shell_expand_subscript(shell, index, is_table);
  const Value *array =
      is_table
          ? before
          : heap_cell(shell->heap,
                      before && before->kind == VALUE_TEXT
                          ? heap_pair(shell->heap, before, NULL)
                          : heap_concat(shell->heap, before ? before : heap_none(), heap_none()));
  const Value *value = shell_expand_value(shell, assignment->value);
  const Value *earlier =
      assignment->op == OP_ADD ? index_read(interp, array, key, span) : heap_none();
  uint64_t position = 0;
  bool leaves_gap = shell->policy && !is_table &&
                    !str_to_number(index->text, heap_items(shell->heap, array).count, &position);
  index_write(interp, array, key,
              earlier->kind == VALUE_TEXT ? appended(shell, earlier, value, span) : value, span);
  // A later item may fill the gap.
  return leaves_gap ? heap_blur(shell->heap, array, 0) : heap_contents(shell->heap, array);
}

static const Value *evaluate(Shell *shell, const Node *assignment, bool is_table) {
  Str name = assignment->target->text;
  Span span = shell_span(shell, assignment);
  // What is added to an integer is an expression of its own.
  bool appends =
      assignment->op == OP_ADD && !(shell->policy && node_is(assignment->value, NODE_WORD) &&
                                    shell_slot(shell, name, span)->attributes & VARIABLE_INTEGER);
  const Value *before =
      appends || assignment->target->index ? shell_variable_if_set(shell, name, span) : NULL;
  if (assignment->target->index)
    return with_element(shell, assignment, before);
  if (node_is(assignment->value, NODE_LIST) && is_table)
    return table_entries(shell, assignment->value, before, span);
  if (node_is(assignment->value, NODE_LIST)) {
    const Value *items = array_items(shell, assignment->value);
    if (before && before->kind == VALUE_TEXT)
      before = before->text.count ? heap_pair(shell->heap, before, NULL) : NULL;
    return before ? heap_concat(shell->heap, before, items) : items;
  }
  const Value *value = shell_expand_value(shell, assignment->value);
  return before ? appended(shell, shell_scalar(shell, before, span), value, value->text.span)
                : value;
}

static Slot *declared(Shell *shell, Str name, unsigned attributes, bool local, Span span) {
  Frame *frame = shell->interp->frame;
  Slot *slot = shell_slot(shell, name, span);
  if (attributes & VARIABLE_DOUBTED || (local && frame != frame->call))
    shell_doubt_name(shell, name);
  if (local && frame->enclosing && !object_slot(shell->heap, frame->variables, name, false)) {
    const Value *hidden = shell->policy ? shell_variable_if_set(shell, name, span) : NULL;
    // Which scope holds a variable is not kept for each path.
    if (shell->policy && attributes & DECLARATION_MAY_BE_SKIPPED)
      slot->attributes |= VARIABLE_DOUBTED;
    unsigned kept =
        slot->attributes & (VARIABLE_EXPORTED | VARIABLE_HELD_TEXT | VARIABLE_READ_ONLY);
    slot = object_slot(shell->heap, frame->variables, name, true);
    // It may keep the value that it hides.
    *slot = (Slot){.value = heap_join(shell->heap, hidden, heap_empty()),
                   .born = slot->born,
                   .attributes = (uint8_t)kept,
                   .is_empty_when_unset = true};
  } else if (attributes & VARIABLE_REFERENCE) {
    slot = variable_find(shell->interp, name);
    slot->via = NULL;
  }
  slot->attributes |= (uint8_t)(attributes & ~(unsigned)(VARIABLE_READ_ONLY | VARIABLE_DOUBTED));
  return slot;
}

static bool holds_array(const Slot *slot) {
  return slot->value && (heap_is_list(slot->value) || slot->value->kind == VALUE_OBJECT);
}

// Text that is assigned to an array takes the place of its first item. In a declaration, text in
// parentheses is parsed as the whole list.
static void store(Shell *shell, Str name, const Value *value, bool declares, Span span) {
  Slot *slot = shell_slot(shell, name, span);
  Word text = value->text;
  bool is_array = value->kind == VALUE_TEXT &&
                  (holds_array(slot) || slot->attributes & (VARIABLE_ARRAY | VARIABLE_ASSOCIATIVE));
  if (is_array && slot->value && heap_is_list(slot->value))
    value = heap_concat(shell->heap, heap_pair(shell->heap, value, NULL),
                        heap_skip(shell->heap, slot_read(shell->heap, slot), 1));
  shell_set(shell, name, shell_as_flag(shell, slot, value), span);
  const char *help = "write the parentheses outside quotes, or split the text with `read -ra`";
  if (is_array && declares && str_starts_with(text.prefix, "(") &&
      str_ends_with(text.pieces[text.count - 1].text, ")"))
    shell_run_text(shell, str_concat(shell->arena, name, STR("=")), text, "`declare -a`", help);
  else if (is_array && declares &&
           hole_threat(value_summary(shell->arena, text),
                       str_starts_with(text.prefix, "(") ? MAY_SYNTAX : MAY_LEAD_SIGIL))
    shell_judge_text(shell, text, "`declare -a`", help);
}

void shell_assign(Shell *shell, const Node *assignment, unsigned attributes, bool local) {
  Str name = assignment->target->text;
  Span span = shell_span(shell, assignment);
  bool is_table = (attributes | (local ? 0U : shell_slot(shell, name, span)->attributes)) &
                  VARIABLE_ASSOCIATIVE;
  const Value *value = evaluate(shell, assignment, is_table);
  if (assignment->target->index)
    shell_may_abort(shell);
  declared(shell, name, attributes, local, span);
  store(shell, name, value, local || attributes & (VARIABLE_ARRAY | VARIABLE_ASSOCIATIVE), span);
}

static void declare_name(Shell *shell, Str name, unsigned attributes, bool local, Span span) {
  Slot *slot = declared(shell, name, attributes, local, span);
  const Value *before = slot->value ? checks_apply(shell->heap, slot->value) : NULL;
  bool is_new = !before || before == heap_empty();
  if (attributes & VARIABLE_REFERENCE)
    hidden_judge_reference(shell, heap_opaque()->text, span);
  else if (local)
    hidden_judge_change(shell, name, heap_empty(), span);
  if (attributes & VARIABLE_ASSOCIATIVE)
    shell_set(shell, name, table_entries(shell, NULL, before, span), span);
  else if (attributes & VARIABLE_ARRAY && is_new)
    shell_set(shell, name, heap_list(shell->heap, (Values){0}), span);
  else if (attributes & VARIABLE_EXPORTED && !is_new)
    shell_set(shell, name, before, span);
}

// An argument that is only an assignment once it is expanded: `export "$name=$value"`.
static void declare_computed(Shell *shell, Word word, unsigned attributes, bool local) {
  Assignment assignment = {.name = word};
  bool has_value = word_cut(shell->arena, word, STR("="), &assignment.name, &assignment.value);
  if (!assignment.name.open)
    hidden_judge_name(shell, assignment.name, word.span);
  if (word_is_known(assignment.name) && has_value) {
    declared(shell, assignment.name.prefix, attributes, local, word.span);
    if (str_is_name(assignment.name.prefix))
      store(shell, assignment.name.prefix, heap_text(shell->heap, assignment.value), true,
            word.span);
    else
      shell_set_named(shell, assignment.name, heap_text(shell->heap, assignment.value), word.span);
  } else if (word_is_known(assignment.name)) {
    declare_name(shell, word.prefix, attributes, local, word.span);
  } else if (attributes & VARIABLE_EXPORTED) {
    variable_export(shell->interp, assignment.name, assignment.value, word.span);
  } else {
    shell_set_named(shell, assignment.name, heap_text(shell->heap, assignment.value), word.span);
  }
}

// Bash splits a word that is not written as an assignment, and reads text for an array again, as
// the list that it may spell.
static void judge_declaration(Shell *shell, const Node *word, Word text, unsigned attributes) {
  Span span = shell_span(shell, word);
  bool is_written = word->kind == NODE_ASSIGN;
  Str name =
      is_written ? word->target->text : str_slice(text.prefix, 0, str_find_char(text.prefix, '='));
  bool has_text = is_written ? node_is(word->value, NODE_WORD) : name.len < text.prefix.len;
  const Value *before = str_is_name(name) ? shell_variable_if_set(shell, name, span) : NULL;
  if (has_text && (attributes & (VARIABLE_ARRAY | VARIABLE_ASSOCIATIVE) ||
                   (before && before->kind != VALUE_TEXT)))
    hidden_report(shell, span, "bash may read this text as a list, and expand its items",
                  "write the list in parentheses");
  if (!is_written && !str_is_name(name) && !text.open && !str_contains(name, "["))
    hidden_report(shell, span, "this is no plain name of a variable", "write the name out");
  if (!is_written && has_text && !node_is(word->children, NODE_STRING))
    hidden_report_under_list(shell, span, "this may split into several assignments",
                             "write it as NAME=value");
}

static void export_function(Shell *shell, Word name) {
  hidden_judge_function(shell, name.prefix, name.span);
  if (shell->exported_functions.count < MOST_EXPORTED)
    VEC_PUSH(shell->arena, shell->exported_functions, name.prefix);
}

// It takes effect after the declaration's own assignment.
static void make_read_only(Shell *shell, Str name, unsigned attributes, Span span) {
  if (shell->policy && attributes & VARIABLE_READ_ONLY)
    shell_slot(shell, name, span)->attributes |= VARIABLE_READ_ONLY;
}

// Whether the command with these arguments stands directly in the body of the running function.
static bool is_always_run(const Shell *shell, const Node *arguments) {
  const Function *function = shell->interp->frame->function;
  const Node *body = function ? function->definition->body : NULL;
  NODE_EACH (statement, node_is(body, NODE_BLOCK) ? body->children : NULL)
    if (statement->kind == NODE_COMMAND && statement->words && statement->words->next == arguments)
      return !statement->redirects && !shell->is_dash;
  return false;
}

void shell_declare(Shell *shell, Str builtin, const Node *words) {
  static const char letters[] = "xiaAn r"; // in the order of their attributes
  bool exports = str_is(builtin, "export");
  unsigned attributes = exports                       ? VARIABLE_EXPORTED
                        : str_is(builtin, "readonly") ? VARIABLE_READ_ONLY
                                                      : 0;
  if (str_is(builtin, "local") && !shell->interp->frame->enclosing)
    attributes = VARIABLE_DOUBTED;
  if (shell->policy && !is_always_run(shell, words))
    attributes |= DECLARATION_MAY_BE_SKIPPED;
  bool local = str_in(builtin, "local declare typeset");
  bool assigns = true;
  bool names_functions = false;
  // What `declare -f` prints is most often for another shell, which then has those functions.
  bool prints = local && words && str_is(words->text, "-f") && shell->capture && !shell->policy;
  for (size_t i = 0;
       prints && !words->next && i < MOST_EXPORTED && i < shell->functions->members.entries.count;
       i++)
    export_function(shell, (Word){.prefix = shell->functions->members.entries.items[i].key});
  if (prints)
    shell_print(shell, heap_text(shell->heap,
                                 word_literal(shell->arena, STR(":\n"), shell_span(shell, words))));
  NODE_EACH (word, words) {
    if (word->kind == NODE_ASSIGN) {
      if (shell->policy)
        judge_declaration(shell, word, (Word){0}, attributes);
      uint32_t start = shell->heap->clock;
      shell_assign(shell, word, attributes, local);
      // Bash expands all the words first, and a new local variable begins empty.
      if (shell_reads_assigned(shell, words, word, start) || (local && word->op == OP_ADD))
        shell_doubt_name(shell, word->target->text);
      make_read_only(shell, word->target->text, attributes, shell_span(shell, word));
      if (node_is(word->value, NODE_WORD) && shell_has_brace(word->value))
        hidden_report(shell, shell_span(shell, word), "braces make several assignments of this one",
                      "put the value in quotes");
      continue;
    }
    Word text = shell_expand_one(shell, word)->text;
    if (!char_in(str_at(text.prefix, 0), "-+")) {
      if (names_functions && (attributes & VARIABLE_EXPORTED || prints))
        export_function(shell, text);
      if (assigns && shell->policy)
        judge_declaration(shell, word, text, attributes);
      if (assigns)
        declare_computed(shell, text, attributes, local);
      if (names_functions && attributes & VARIABLE_READ_ONLY)
        hidden_report(shell, text.span, "this may keep a function from being replaced",
                      "leave it out");
      make_read_only(shell, str_slice(text.prefix, 0, str_find_char(text.prefix, '=')), attributes,
                     text.span);
      continue;
    }
    if (text.open || (text.prefix.data[0] == '-' && str_contains_any(text.prefix, "luc")))
      hidden_report(shell, text.span, "this option may change the values that are assigned",
                    "leave it out");
    shell->changes_case = shell->changes_case || str_contains_any(text.prefix, "luc");
    names_functions = names_functions || str_contains(text.prefix, "f");
    for (size_t i = 0; letters[i] && text.prefix.data[0] == '-' && !exports; i++)
      attributes |= str_find_char(text.prefix, letters[i]) != STR_NOT_FOUND ? 1U << i : 0;
    // Any other option may make it fail, or choose another variable.
    for (size_t i = 0; i < text.prefix.len; i++)
      attributes |= local && char_in(text.prefix.data[i], "-xiaAr") ? 0U : VARIABLE_DOUBTED;
    // `export -p` and `readonly -p` still assign.
    assigns =
        assigns && !str_contains_any(text.prefix, str_in(builtin, "export readonly") ? "f" : "fFp");
    local = local && !str_contains(text.prefix, "g");
  }
}
