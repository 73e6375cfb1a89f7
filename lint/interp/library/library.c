#include "lint/interp/library/library.h"

#include "lint/programs/launches/agents.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/output/output.h"
#include "lint/syntax/escapes.h"

enum { LONGEST_NAME = 160 };

// The row for `owner.member`. Either may be empty.
static const LibraryRow *find_row(const Interp *interp, Str owner, Str member) {
  char key[2 * LONGEST_NAME + 32];
  const Str parts[] = {str_from(interp->dialect->language->id), STR(":"), owner,
                       member.len ? STR(".") : STR(""), member};
  size_t length = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    if (parts[i].len > LONGEST_NAME)
      return NULL;
    memcpy(key + length, parts[i].len ? parts[i].data : "", parts[i].len);
    length += parts[i].len;
  }
  return catalog_library_find((Str){key, length});
}

// By the whole name, else as `owner.*`, else as `*.member`.
static const LibraryRow *row_of(const Interp *interp, Str name) {
  const LibraryRow *row = find_row(interp, name, STR(""));
  size_t dot = str_find_last_char(name, '.');
  if (!row && dot != STR_NOT_FOUND)
    row = find_row(interp, str_slice(name, 0, dot), STR("*"));
  if (!row && dot != STR_NOT_FOUND)
    row = find_row(interp, STR("*"), str_skip(name, dot + 1));
  return row;
}

bool library_knows(Interp *interp, const Value *value) {
  return value->kind == VALUE_LIBRARY && row_of(interp, value->name);
}

bool library_is_standard(Interp *interp, Str module) {
  const LibraryRow *row = find_row(interp, module, STR(""));
  return row && row->effect == LIBRARY_EFFECT_STANDARD;
}

Str library_detail(Interp *interp, const char *name) {
  const LibraryRow *row = find_row(interp, str_from(name), STR(""));
  return str_from(row ? row->detail : "");
}

bool library_has_method(Interp *interp, Str method) {
  return find_row(interp, STR(""), method) != NULL;
}

bool library_launches(Interp *interp, const Value *value) {
  const LibraryRow *row = value->kind == VALUE_LIBRARY ? row_of(interp, value->name) : NULL;
  return row && row->effect <= LIBRARY_EFFECT_EVAL;
}

bool library_may_launch(const Language *language, Word text) {
  Str last = {0};
  for (const LibraryRow *row = catalog_library; row < catalog_library + CATALOG_LIBRARY_COUNT;
       row++) {
    Str name = row->effect <= LIBRARY_EFFECT_EVAL ? str_from(row->name) : STR("");
    if (!name.len || !str_consume(&name, language->id))
      continue;
    // In PowerShell any bare word may be a program.
    if (str_is(name, ":-native"))
      return true;
    name = str_skip(name, 1 + char_in(name.data[1], "<."));
    name = str_slice(name, 0, strcspn(name.data, ".>"));
    for (size_t i = 0; i < text.count && !str_equals(name, last); i++)
      if (!text.pieces[i].hole &&
          str_has_word(text.pieces[i].text, str_is(name, "$") ? STR("$`") : name))
        return true;
    last = name;
  }
  return false;
}

bool library_is_handle(const Value *value, const char *kind) {
  return value->kind == VALUE_LIBRARY && str_is(value->name, kind);
}

const Value *library_handle(Interp *interp, const char *kind, const Value *receiver) {
  return heap_add(&interp->heap,
                  (Value){.kind = VALUE_LIBRARY, .name = str_from(kind), .receiver = receiver});
}

const Value *library_put(Interp *interp, const Value *record, Str name, const Value *value) {
  record = record ? record : heap_object(&interp->heap, (Object){0});
  object_put(&interp->heap, record->object, (Word){.prefix = name}, value);
  return record;
}

const Walk *library_walk(Interp *interp, Command command, const char *words, const Word *given,
                         Span span) {
  command.span = span;
  for (Str rest = str_from(words), part; str_next(&rest, ' ', &part);) {
    WordBuilder word = {.arena = interp->arena};
    bool is_given = char_in(str_at(part, 0), "01");
    if (is_given)
      word_add_word(&word, given[part.data[0] - '0']);
    word_add_literal(&word, str_skip(part, is_given), span);
    VEC_PUSH(interp->arena, command.words, word_finish(&word, span));
  }
  return walk_command(interp->arena, command_copy(interp->arena, &command));
}

const Value *call_option(Interp *interp, const Call *call, const char *name) {
  const Value *value = call_argument(interp, call, SIZE_MAX, name);
  for (size_t i = 0; !value && i < call->arguments.count; i++) {
    const Value *options = call->arguments.items[i];
    Values choices = heap_choices(&options);
    for (size_t j = 0; j < choices.count && interp_has_trait(interp, TRAIT_OPTION_RECORDS); j++)
      value =
          heap_join(&interp->heap, value, member_find(interp, choices.items[j], str_from(name)));
  }
  return value;
}

Word call_key(Interp *interp, const Call *call) {
  Word key = call_text(interp, call, 1, NULL);
  return key.open || !interp_has_trait(interp, TRAIT_IGNORES_CASE)
             ? key
             : word_literal(interp->arena, str_lower(interp->arena, key.prefix), key.span);
}

void call_replace_receiver(Interp *interp, const Call *call, const Value *text,
                           const Value *changed) {
  Str written = span_text(call->span);
  str_consume(&written, "$");
  Str name = str_name_at(written, 0);
  name = interp_has_trait(interp, TRAIT_IGNORES_CASE) ? str_lower(interp->arena, name) : name;
  Slot *slot = variable_find(interp, name);
  if (slot && slot->value && slot->value->check && slot->value->check == text->check)
    variable_store(interp, slot, name, changed, call->span);
}

Call call_from(const Call *call, size_t first) {
  Call rest = *call;
  first = first < call->arguments.count ? first : call->arguments.count;
  if (first) {
    rest.arguments = (Values){call->arguments.items + first, call->arguments.count - first, 0};
    rest.places.items += first;
    rest.places.capacity = rest.arguments.capacity = rest.places.count = rest.arguments.count;
  }
  return rest;
}

const Value *library_partial(Interp *interp, const Value *callable, Call given) {
  const Value *result = NULL;
  Values choices = heap_choices(&callable);
  for (size_t i = 0; i < choices.count; i++) {
    Value bound = *choices.items[i];
    Call whole = bound.partial ? call_with_partial(interp, bound.partial, &given) : given;
    bound.partial = ARENA_CLONE(interp->arena, whole);
    result = heap_join(&interp->heap, result, heap_add(&interp->heap, bound));
  }
  return result;
}

static const Value *parent_object(Interp *interp) {
  const Frame *frame = interp->frame;
  while (frame && !(frame->function && frame->function->owner && frame->receiver))
    frame = frame->enclosing;
  if (!frame || frame->receiver->kind != VALUE_OBJECT)
    return heap_opaque();
  Value parent = *frame->receiver;
  parent.above = frame->function->owner;
  return heap_add(&interp->heap, parent);
}

// A base that is not known, such as an error's, keeps what it is given.
static const Value *initialize_base(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *object = call_at(interp, call, 0);
  Call rest = call_from(call, 1);
  if (object->kind != VALUE_OBJECT)
    return NULL;
  const Value *given = call_unknown(interp, &rest);
  if (word_trust(given->text) > TRUST_UNKNOWN &&
      !object_has(&interp->heap, object->object, str_from(row->detail)))
    library_put(interp, object, str_from(row->detail), given);
  return heap_none();
}

// Null outside a function. An arrow function has the arguments of the one around it.
static const Frame *own_call(const Interp *interp) {
  const Frame *frame = interp->frame;
  while (frame && !(frame->function && !(frame->function->definition->flags & NODE_STATIC)))
    frame = frame->enclosing;
  return frame;
}

static const Value *own_parameters(Interp *interp, const Frame *frame) {
  const Value *all = heap_object(&interp->heap, (Object){0});
  NODE_EACH (parameter, frame->function->definition->parameters) {
    Word name = {.prefix = parameter->target ? parameter->target->text : STR("")};
    const Value *value = object_get(&interp->heap, frame->variables, name);
    if (value)
      object_put(&interp->heap, all->object, name, value);
  }
  return all;
}

static const Value *own_arguments(Interp *interp, const LibraryRow *row, Span span) {
  const Frame *frame = own_call(interp);
  if (has_detail(row, "parameters"))
    return frame ? own_parameters(interp, frame)
                 : library_value(interp, STR("-options"), NULL, span);
  if (!*row->detail)
    return frame ? frame->arguments->value : NULL;
  frame = has_detail(row, "file") ? frame_of_file(interp) : interp->frame->call;
  return heap_add(&interp->heap, (Value){.kind = VALUE_OBJECT, .object = frame->variables});
}

// `new Promise((resolve) => ...)` is whatever `resolve` is given.
static const Value *settle(Interp *interp, const Value *executor, Span span) {
  Heap *heap = &interp->heap;
  const Value *results = heap_cell(heap, heap_list(heap, (Values){0}));
  Call call = {.span = span, .missing = heap_opaque()};
  call_add(interp, &call, library_handle(interp, "<resolver>", results), span);
  call_optionally(interp, executor, &call);
  return heap_element(heap, results);
}

// What follows a chain that nothing waits for runs before its callbacks.
static const Value *then(Interp *interp, const Call *call) {
  const Value *promise = call_at(interp, call, 0);
  if (call_at(interp, call, 1)->kind < VALUE_FUNCTION)
    return promise;
  size_t mark = path_mark(&interp->heap);
  promise = interp_call_with(interp, call_at(interp, call, 1), heap_awaited(&interp->heap, promise),
                             NULL, call->span);
  if (call->is_dropped)
    checks_forget(&interp->heap, mark);
  return promise;
}

// Names in PowerShell's rows are in lower case, so `detail` may spell one for messages.
static const char *evaluator_name(const LibraryRow *row) {
  return row->detail[0] >= 'A' && row->detail[0] <= 'Z' ? row->detail : strchr(row->name, ':') + 1;
}

static const Value *evaluate_code(Interp *interp, const LibraryRow *row, const Call *call) {
  const Language *language = interp->dialect->language;
  size_t position = has_detail(row, "last") && call->arguments.count
                        ? call->arguments.count - 1
                        : strchr(row->name, ':')[1] == '.';
  Span place = position < call->places.count ? call->places.items[position] : call->span;
  Word text = call_text(interp, call, position, NULL);
  Command command = {.setting = interp->code->setting, .span = call->span};
  bool stands_at_call =
      interp_has_trait(interp, TRAIT_EVAL_AT_CALL) && str_contains(span_text(call->span), "\n");
  Code code = {.setting = interp->code->setting,
               .text = stands_at_call ? word_at(interp->arena, text, call->span)
                                      : library_word_within(interp, text, call->span, place),
               .command = ARENA_CLONE(interp->arena, command),
               .language = language,
               .parser =
                   arena_format(interp->arena, "%s's `%s`", language->name, evaluator_name(row)),
               .help = interp->dialect->eval_help};
  interp->effects++;
  lint_code_text(interp->lint, &code);
  // Fixed text, with any JSON in it, is the script's own code, and sees its variables.
  for (size_t i = 0; i < code.text.count; i++) {
    const Hole *hole = code.text.pieces[i].hole;
    if (hole && !hole->has_value && !(hole->marks & MARK_LITERAL))
      return call_derived(interp, call);
  }
  if (!code.text.count || has_detail(row, "foreign") || !interp_has_time(interp) ||
      !lint_enter(interp->lint, call->span))
    return call_derived(interp, call);
  const Unit *unit = interp_load(interp, code.text);
  if (unit && !unit->tree.unparsed)
    interp_run(interp, unit);
  lint_leave(interp->lint);
  return call_derived(interp, call);
}

// `f.call(this, a)`, `f.apply(this, [a])`, `f.bind(this, a)`.
static const Value *with_receiver(Interp *interp, const LibraryRow *row, const Call *call) {
  Value callee = *call_at(interp, call, 0);
  if (callee.kind < VALUE_FUNCTION)
    return call_unknown(interp, call);
  if (callee.kind == VALUE_FUNCTION && call_at(interp, call, 1)->kind == VALUE_OBJECT)
    callee.receiver = call_at(interp, call, 1);
  Call rest = call_from(call, has_detail(row, "direct") ? 1 : 2);
  if (has_detail(row, "apply") || has_detail(row, "list")) {
    const Value *given = call_at(interp, call, has_detail(row, "apply") ? 2 : 1);
    bool is_one = given->kind == VALUE_TEXT && has_detail(row, "list");
    rest = (Call){.span = call->span};
    call_add_items(interp, &rest, is_one ? library_listed(interp, given) : given, call->span);
  }
  const Value *bound = heap_add(&interp->heap, callee);
  return has_detail(row, "bind") ? library_partial(interp, bound, rest)
                                 : interp_call(interp, bound, &rest);
}

static const Value *schedule(Interp *interp, const LibraryRow *row, const Call *call) {
  // A hook gets the object that it is added to, once all has been declared to that.
  if (row->detail[0] == '<') {
    Call hook = {.span = call->span, .missing = library_handle(interp, row->detail, heap_none())};
    VEC_PUSH(interp->heap.scratch, interp->later,
             (struct LaterCall){VEC_LAST(call->arguments), hook});
    return hook.missing;
  }
  Call later = *call;
  if (has_detail(row, "delay") && call->arguments.count > 1) {
    Call rest = call_from(call, 2);
    later = call_with_partial(interp, &(Call){.arguments = {call->arguments.items, 1, 0}}, &rest);
  }
  later.defers = true;
  return call_unknown(interp, &later);
}

static const Value *with_fields(Interp *interp, const char *names, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *object = NULL;
  size_t position = 0;
  for (Str rest = str_from(names), name; str_next(&rest, ' ', &name);) {
    const Value *value = str_consume(&name, "{}")   ? heap_object(heap, (Object){0})
                         : str_consume(&name, "[]") ? heap_cell(heap, heap_list(heap, (Values){0}))
                                                    : call_at(interp, call, position++);
    object = library_put(interp, object, name, value);
  }
  return object;
}

// An object whose member `value` is the variable itself.
static const Value *reference_to(Interp *interp, Str name) {
  Slot *slot = variable_find(interp, name);
  const Value *reference = heap_object(&interp->heap, (Object){0});
  map_put(interp->arena, &reference->object->members, STR("value"),
          slot ? slot : object_slot(&interp->heap, interp->frame->call->variables, name, true));
  return reference;
}

// The call gives the value and the scope, after the name.
static const Value *assign_by_name(Interp *interp, Str name, const Call *call) {
  Str scope = str_lower(interp->arena, call_text(interp, call, 2, NULL).prefix);
  Frame *frame = interp->frame->call;
  frame = str_in(scope, "global script")           ? frame_of_file(interp)
          : str_is(scope, "1") && frame->enclosing ? frame->enclosing->call
                                                   : frame;
  variable_store(interp,
                 object_slot(&interp->heap, frame->variables, str_lower(interp->arena, name), true),
                 name, call_at(interp, call, 1), call->span);
  return heap_none();
}

// The reply is what curl would print, where that is known to be an outsider's.
static const Value *downloaded(Interp *interp, const LibraryRow *row, const Call *call) {
  Arena *arena = interp->arena;
  Word url = word_at(arena, call_text(interp, call, has_detail(row, "second"), "url"), call->span);
  const Walk *walk =
      library_walk(interp, (Command){.setting = interp->code->setting}, "curl 0", &url, call->span);
  Word reply = {0};
  if (!transfer_output(arena, walk, &reply) && !stranger_output(interp->lint, walk, &reply))
    reply = interp_unknown(interp, call->span, "downloads it")->text;
  return heap_text(&interp->heap, value_mark(arena, value_chomp(arena, reply), MARK_DOWNLOAD, 0));
}

static const Value *unrelated(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *listed = *row->detail ? library_listing(interp, !has_detail(row, "ls"), call) : NULL;
  return listed || has_detail(row, "part") ? listed
                                           : interp_unknown(interp, call->span, "returns it");
}

// `require` parses that file as JSON.
static bool names_event_file(Word path) {
  const Hole *last = word_last_hole(path);
  return last && origin_is(last->origin, ORIGIN_VARIABLE, "GITHUB_EVENT_PATH");
}

// A status from elsewhere may also be null, which a join does not keep. Python prints a message and
// fails.
static bool is_failure(const Interp *interp, const Value *status, Span call) {
  bool is_message = interp_has_trait(interp, TRAIT_EXIT_IS_THROWN) && status->text.prefix.len &&
                    !status->is_number && !status->outcome;
  return span_is_inside(status->text.span, call) &&
         (is_message || !endings_may_succeed(status->text));
}

// The value of a property that has this descriptor.
static const Value *described(Interp *interp, const Value *descriptor, Span span) {
  const Value *getter = member_find(interp, descriptor, STR("get"));
  return getter ? call_optionally(interp, getter, &(Call){.span = span})
                : member_read(interp, descriptor, STR("value"), span);
}

static const Value *general_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  bool takes_name = row->effect == LIBRARY_EFFECT_IMPORT || row->effect == LIBRARY_EFFECT_GETATTR;
  Word second = takes_name ? call_text(interp, call, 1, NULL) : (Word){0};
  switch (row->effect) {
  case LIBRARY_EFFECT_EVAL:
    return evaluate_code(interp, row, call);
  case LIBRARY_EFFECT_FIXED:
    return heap_opaque();
  case LIBRARY_EFFECT_STATUS:
    return heap_truth(heap, first->kind == VALUE_TEXT && first->partial
                                ? outcome_not(heap_outcome(first->receiver))
                                : (Outcome){0});
  case LIBRARY_EFFECT_ANSWER:
    return heap_text(heap, agent_answer(interp->arena, span_text(call->span), call->span));
  case LIBRARY_EFFECT_AGENT:
    return library_ask_agent(interp, call);
  case LIBRARY_EFFECT_NOTHING:
    return heap_none();
  case LIBRARY_EFFECT_TRUTH:
    return heap_truth(heap, heap_outcome(first));
  case LIBRARY_EFFECT_LITERAL:
    return library_literal(interp, escapes_decode(interp->arena, str_from(row->detail)),
                           call->span);
  case LIBRARY_EFFECT_UNRELATED:
    return unrelated(interp, row, call);
  case LIBRARY_EFFECT_SAME:
    first = call_at(interp, call, has_detail(row, "second"));
    return has_detail(row, "apart")
               ? checks_share(heap, checks_apply(heap, first), first, str_from(row->name))
               : first;
  case LIBRARY_EFFECT_ALIAS:
    return library_value(interp, str_from(row->detail), NULL, call->span);
  case LIBRARY_EFFECT_HANDLE:
    return library_handle(interp, strchr(row->detail, '<'), first);
  case LIBRARY_EFFECT_FAIL:
    endings_fail(interp);
    return heap_none();
  case LIBRARY_EFFECT_EXIT:
    endings_arrive(interp, !is_failure(interp, first, call->span));
    join_jump(heap, interp->exits);
    return heap_none();
  case LIBRARY_EFFECT_PARTIAL:
    return library_partial(interp, first, call_from(call, 1));
  case LIBRARY_EFFECT_INVOKE:
    return with_receiver(interp, row, call);
  case LIBRARY_EFFECT_FORWARD:
    if (heap_is_match(first)) // where it starts or ends
      return heap_opaque();
    first = member_find(interp, first, str_from(row->detail));
    return first && first->kind == VALUE_FUNCTION
               ? interp_call(interp, first, &(Call){.span = call->span})
               : NULL;
  case LIBRARY_EFFECT_LATER:
    return schedule(interp, row, call);
  case LIBRARY_EFFECT_OWN_ARGUMENTS:
    return own_arguments(interp, row, call->span);
  case LIBRARY_EFFECT_SUPER:
    return *row->detail ? initialize_base(interp, row, call) : parent_object(interp);
  case LIBRARY_EFFECT_PROMISE:
    return settle(interp, first, call->span);
  case LIBRARY_EFFECT_THEN:
    return then(interp, call);
  case LIBRARY_EFFECT_IMPORT:
    if (*row->detail)
      return module_in_file(interp, second.count ? second : heap_text_of(heap, first), call->span);
    if (names_event_file(first->text) || call_option(interp, call, "with"))
      return heap_text(heap,
                       files_contents(interp, word_at(interp->arena, first->text, call->span)));
    return first->kind == VALUE_TEXT ? module_at(interp, first->text, call->span) : NULL;
  case LIBRARY_EFFECT_SEARCH_PATH:
    module_add_folder(interp, call_text(interp, call, call->arguments.count > 1, NULL), call->span);
    return heap_none();
  case LIBRARY_EFFECT_ASSERT:
    checks_assume(heap, heap_outcome(first).success);
    return heap_none();
  case LIBRARY_EFFECT_DOWNLOAD:
    return downloaded(interp, row, call);
  case LIBRARY_EFFECT_FIELDS:
    return with_fields(interp, row->detail, call);
  case LIBRARY_EFFECT_INHERIT:
    if (!has_detail(row, "new"))
      return class_inherit(interp, first, call_at(interp, call, 1));
    return call->arguments.count == 1 && first->kind != VALUE_TEXT
               ? class_inherit(interp, heap_object(heap, (Object){0}), first)
               : NULL;
  case LIBRARY_EFFECT_GETATTR:
    return heap_join(heap,
                     word_is_known(second) ? member_read(interp, first, second.prefix, call->span)
                                           : member_any(interp, first, second, call->span),
                     call_at(interp, call, 2));
  case LIBRARY_EFFECT_ASSIGN:
    return !word_is_known(first->text) || first->kind != VALUE_TEXT ? heap_none()
           : has_detail(row, "reference")
               ? reference_to(interp, first->text.prefix)
               : assign_by_name(
                     interp, str_concat(interp->arena, str_from(row->detail), first->text.prefix),
                     call);
  case LIBRARY_EFFECT_SETATTR:
    index_write(interp, first, call_key(interp, call),
                has_detail(row, "described")
                    ? described(interp, call_at(interp, call, 2), call->span)
                    : call_at(interp, call, 2),
                call->span);
    return first;
  default:
    return NULL;
  }
}

static bool is_unknown(const Value *value) {
  return value->check && word_trust(value->text) == TRUST_UNKNOWN && !heap_is_json(value);
}

const Value *library_as_table(Interp *interp, const Value *value) {
  if (!is_unknown(value))
    return NULL;
  const Value *table = heap_object(&interp->heap, (Object){.is_map = true});
  object_merge(&interp->heap, table->object, value);
  checks_replace(&interp->heap, value, table);
  return table;
}

// What is not known becomes a list or a table once an untrusted value is added to it, or a
// container that may get one.
static void make_container(Interp *interp, const LibraryRow *row, Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call->arguments.items[0];
  bool stores = row->effect == LIBRARY_EFFECT_GET && *row->detail;
  bool is_table = row->effect == LIBRARY_EFFECT_UPDATE || row->effect == LIBRARY_EFFECT_SETATTR ||
                  stores || (call->arguments.count == 3 && has_detail(row, "keyed"));
  // A buffer that is extended by text would mix the members of the JSON in it.
  bool is_list = row->effect == LIBRARY_EFFECT_APPEND || row->effect == LIBRARY_EFFECT_INSERT ||
                 (row->effect == LIBRARY_EFFECT_EXTEND && heap_is_list(call_at(interp, call, 1)));
  if (!(is_table || is_list) || heap->worst <= TRUST_UNKNOWN || !is_unknown(first) ||
      (!(stores && call_last(call, 2)->kind > VALUE_TEXT) &&
       word_trust(call_derived(interp, call)->text) <= TRUST_UNKNOWN))
    return;
  const Value *container = is_table ? library_as_table(interp, first)
                                    : heap_cell(heap, heap_concat(heap, first, heap_none()));
  if (!is_table)
    checks_replace(heap, first, container);
  call_replace_receiver(interp, call, first, container);
  Call rest = call_from(call, 1);
  *call = call_with_partial(interp, &(Call){.arguments = {&container, 1, 0}}, &rest);
}

static const Value *apply(Interp *interp, const LibraryRow *row, const Value *receiver,
                          const Call *given) {
  Call call = *given;
  if (receiver)
    call = call_with_partial(interp, &(Call){.arguments = {&receiver, 1, 0}}, given);
  if (row && call.arguments.count)
    make_container(interp, row, &call);
  Effects *const groups[] = {process_effects, text_effects,   collection_effects,
                             input_effects,   option_effects, action_effects,
                             entry_effects,   schema_effects, general_effects};
  const Value *result = NULL;
  for (size_t i = 0; row && !result && i < COUNT_OF(groups); i++)
    result = groups[i](interp, row, &call);
  return result ? result : call_unknown(interp, &call);
}

const Value *library_value(Interp *interp, Str name, const Value *receiver, Span span) {
  const LibraryRow *row = row_of(interp, name);
  if (row && row->use == LIBRARY_USE_READ)
    return apply(interp, row, receiver, &(Call){.span = span, .name = name});
  return heap_add(
      &interp->heap,
      (Value){.kind = VALUE_LIBRARY, .name = name, .receiver = receiver, .text = {.span = span}});
}

static const Value *member_named(Interp *interp, Str owner, Str member, const Value *receiver,
                                 Span span) {
  Buffer name = {.arena = interp->arena};
  buffer_add(&name, str_slice(owner, 0, LONGEST_NAME));
  buffer_add_char(&name, '.');
  buffer_add(&name, member);
  return library_value(interp, buffer_str(&name), receiver, span);
}

const Value *library_global(Interp *interp, Str name, Span span) {
  VEC_EACH (const Str, module, interp->star_imports)
    if (find_row(interp, *module, name))
      return member_named(interp, *module, name, NULL, span);
  return library_value(interp, name, NULL, span);
}

const Value *library_attribute(Interp *interp, const Value *value, Str name, Span span) {
  bool is_callable = value->kind == VALUE_FUNCTION || library_launches(interp, value) ||
                     (value->kind == VALUE_LIBRARY && str_at(value->name, 0) == '.');
  const LibraryRow *row = value->kind != VALUE_LIBRARY || is_callable || str_is(name, "then")
                              ? find_row(interp, STR(""), name)
                              : NULL;
  if (value->kind == VALUE_LIBRARY &&
      !(row && (row->effect == LIBRARY_EFFECT_INVOKE || row->effect == LIBRARY_EFFECT_THEN)))
    return str_is(name, "default") && str_at(value->name, 0) != '<'
               ? value
               : member_named(interp, value->name, name, value->receiver, span);
  if (row && ((value->check && has_detail(row, "trusted")) ||
              (has_detail(row, "named") && !heap_is_match(value))))
    return NULL;
  // A member of parsed JSON may have any name.
  if (row && has_detail(row, "common") && word_trust(value->text) > TRUST_UNKNOWN &&
      !value->partial && !(word_marks(value->text) & MARK_DOWNLOAD))
    return NULL;
  if (!row || (value->kind == VALUE_TEXT && value_summary(interp->arena, value->text)->structure &&
               !str_in(name, "stdout length content")))
    return NULL;
  if (row->use == LIBRARY_USE_READ)
    return (value->kind == VALUE_OBJECT) != has_detail(row, "object") &&
                   row->effect != LIBRARY_EFFECT_ENTRIES
               ? NULL
               : apply(interp, row, value, &(Call){.span = span});
  // A method that is taken without being called: `@server.tool`, `add = words.append`.
  bool is_decorator = row->effect == LIBRARY_EFFECT_ENTRY &&
                      word_trust(value->text) <= TRUST_UNKNOWN &&
                      !interp_has_trait(interp, TRAIT_KEYS_ARE_MEMBERS);
  return is_decorator || value->kind > VALUE_OBJECT || heap_is_list(value)
             ? member_named(interp, STR(""), name, value, span)
             : NULL;
}

const Value *library_item_getter(Interp *interp, const Value *value, Span span) {
  Str member = STR("__getitem__");
  return value->kind == VALUE_LIBRARY && find_row(interp, value->name, member)
             ? member_named(interp, value->name, member, value->receiver, span)
             : NULL;
}

const Value *library_call(Interp *interp, const Value *callee, const Call *call) {
  Call named = *call;
  named.name = callee->name;
  const LibraryRow *row = row_of(interp, callee->name);
  if (!row && is_certainly_true(call_argument(interp, call, SIZE_MAX, "shell")))
    row = find_row(interp, STR("<shell>"), STR(""));
  if (interp->raised &&
      (!row || row->effect <= LIBRARY_EFFECT_EVAL || row->use == LIBRARY_USE_FALLIBLE))
    interp_may_fail(interp, call);
  return apply(interp, row, callee->receiver, &named);
}

const Value *library_call_method(Interp *interp, const Value *receiver, Str method,
                                 const Call *call) {
  // simple-git's calls can be chained.
  if (receiver->kind == VALUE_TEXT && receiver->partial &&
      interp_has_trait(interp, TRAIT_CHAINED_CALLS) &&
      str_starts_with(receiver->receiver->name, "<git>.") && find_row(interp, STR("<git>"), method))
    return library_call(interp, member_named(interp, STR("<git>"), method, heap_none(), call->span),
                        call);
  const LibraryRow *row = method.len ? find_row(interp, STR(""), method) : NULL;
  row = row && row->use != LIBRARY_USE_READ ? row : NULL;
  return apply(interp, row, receiver, call);
}
