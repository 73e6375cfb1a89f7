// A function's body is run at each call that no summary covers. One that nothing calls is run once
// at the end, on arguments of unknown trust.
#include "lint/interp/library/library.h"
#include "lint/interp/summaries.h"

// Two, so that what a function passes to itself is seen.
enum { DEEPEST_RECURSION = 2, CHECKED_ARGUMENTS = 8 };

struct FunctionRuns {
  unsigned running;
  uint64_t threats; // the arguments that have held one since the outermost call began
  bool is_called;
};

const Value *function_define(Interp *interp, const Node *node) {
  Function *function = ARENA_NEW(interp->arena, Function);
  *function =
      (Function){.definition = node,
                 .unit = interp->unit,
                 .is_conditional = interp->branches,
                 .enclosing = interp->frame->class ? interp->frame->enclosing : interp->frame,
                 .owner = interp->frame->class};
  for (Frame *frame = interp->frame; frame && !frame->is_captured; frame = frame->enclosing) {
    frame_capture(frame);
    VEC_EACH (const MapEntry, entry, frame->variables->members.entries)
      if (map_get(&interp->tainted, entry->key))
        map_add(interp->arena, &interp->shared, entry->key);
  }
  if (interp_has_trait(interp, TRAIT_EARLY_DEFAULTS))
    NODE_EACH (parameter, node->parameters)
      VEC_PUSH(interp->arena, function->defaults,
               parameter->value ? interp_evaluate(interp, parameter->value) : NULL);
  const Value *value =
      heap_add(&interp->heap, (Value){.kind = VALUE_FUNCTION, .function = function});
  Str key = {(const char *)&function->definition, sizeof(Node *)};
  function->runs = map_get(&interp->runs, key);
  if (!function->runs) {
    function->runs = ARENA_NEW(interp->arena, struct FunctionRuns);
    map_put(interp->arena, &interp->runs, key, function->runs);
    VEC_PUSH(interp->arena, interp->functions, value);
  }
  // Decorators are listed from the innermost out. One that is not known leaves the function as it
  // is.
  NODE_EACH (each, node->decorators) {
    const Value *decorator = interp_evaluate(interp, each);
    if (library_is_handle(decorator, "<wraps>") && decorator->receiver->kind == VALUE_FUNCTION)
      function->wraps = decorator->receiver;
    if (decorator->kind < VALUE_OBJECT ||
        (decorator->kind == VALUE_LIBRARY && !library_knows(interp, decorator)))
      continue;
    const Value *wrapped =
        interp_call_with(interp, decorator, value, NULL, interp_span(interp, each));
    if (wrapped->kind == VALUE_FUNCTION && value->kind == VALUE_FUNCTION &&
        wrapped->function != value->function) {
      wrapped->function->wraps = value;
      wrapped->function->owner = function->owner ? function->owner : wrapped->function->owner;
    }
    value = wrapped->kind >= VALUE_OBJECT ? wrapped : value;
  }
  return value;
}

static const Value *keywords_of(Interp *interp, const Call *call, const Node *parameters,
                                Str callee) {
  const Value *keywords = heap_object(&interp->heap, (Object){0});
  if (call->spread)
    object_merge(&interp->heap, keywords->object, call->spread);
  VEC_EACH (const Keyword, keyword, call->keywords) {
    bool is_taken = false;
    NODE_EACH (parameter, parameters)
      is_taken =
          is_taken || (parameter->target && str_equals(parameter->target->text, keyword->name));
    if (!is_taken)
      object_put(&interp->heap, keywords->object, (Word){.prefix = keyword->name},
                 heap_store(&interp->heap, keyword->value, call->span, "passed to", callee));
  }
  return keywords;
}

// Null if the call does not give it.
static const Value *given_argument(Interp *interp, const Call *call, const Node *parameters,
                                   const Node *parameter, Str callee, size_t *position) {
  Heap *heap = &interp->heap;
  const Node *target = parameter->target;
  if (node_is(target, NODE_SPREAD) && target->flags & NODE_BY_NAME)
    return keywords_of(interp, call, parameters, callee);
  const char *name = target && target->text.len && (call->keywords.count || call->spread)
                         ? str_terminated(interp->arena, target->text)
                         : NULL;
  const Value *named = name ? call_argument(interp, call, SIZE_MAX, name) : NULL;
  bool takes_position = !named || !interp_has_trait(interp, TRAIT_NAMES_BIND_FIRST);
  if (node_is(target, NODE_SPREAD) && takes_position) {
    // Storing the list would leave the call out of its items' flows.
    Values passed = {0};
    for (size_t i = 0; i < call->arguments.count; i++)
      VEC_PUSH(interp->heap.scratch, passed,
               heap_store(heap, call->arguments.items[i], call->span, "passed to", callee));
    const Value *rest = heap_skip(heap, heap_list(heap, passed), *position);
    *position = SIZE_MAX - 1;
    // PowerShell's parameter for the remaining arguments takes a single list as it is.
    bool is_whole = target->text.len && interp_has_trait(interp, TRAIT_NAMES_BIND_FIRST) &&
                    rest->items.count == 1 && heap_is_list(rest->items.items[0]);
    return is_whole ? rest->items.items[0] : heap_cell(heap, rest);
  }
  const Value *value = call_argument(interp, call, *position, name);
  *position += takes_position && *position != SIZE_MAX - 1;
  return value;
}

static Str name_of(const Node *definition) {
  return definition->text.len ? definition->text : STR("a function");
}

static void bind_parameters(Interp *interp, const Value *callee, const Call *call) {
  Heap *heap = &interp->heap;
  const Function *function = callee->function;
  const Node *definition = function->definition;
  Str name = name_of(definition);
  size_t position = 0;
  size_t index = 0;
  bool takes_receiver = callee->receiver && !interp->dialect->receiver;
  // A wrapper's `*args` takes the receiver with the rest.
  Call whole = {0};
  if (takes_receiver && call && definition->parameters &&
      node_is(definition->parameters->target, NODE_SPREAD)) {
    whole = call_with_partial(
        interp, &(Call){.arguments = {(const Value **)&callee->receiver, 1, 0}}, call);
    call = &whole;
    takes_receiver = false;
  }
  if (callee->receiver && interp->dialect->receiver)
    slot_write(
        heap,
        object_slot(heap, interp->frame->variables, str_from(interp->dialect->receiver), true),
        callee->receiver);
  for (const Node *parameter = definition->parameters; parameter;
       parameter = parameter->next, index++) {
    const Value *value =
        takes_receiver && !index ? callee->receiver
        : call ? given_argument(interp, call, definition->parameters, parameter, name, &position)
               : NULL;
    if (value && call && value != callee->receiver)
      value = heap_store(heap, value, call->span, "passed to", name);
    value = value ? library_as_type(interp, value, parameter) : value;
    if (!value && (!call || function->entry))
      value = library_unseen_argument(interp, function, parameter);
    const Value *fallback = value && call                      ? NULL
                            : index < function->defaults.count ? function->defaults.items[index]
                            : parameter->value ? interp_evaluate(interp, parameter->value)
                                               : NULL;
    if (fallback && (!value || fallback->kind > VALUE_TEXT || fallback->check))
      value = heap_join(heap, value, fallback);
    value = value ? value : call && call->missing ? call->missing : heap_none();
    const Node *target =
        node_is(parameter->target, NODE_SPREAD) ? parameter->target->children : parameter->target;
    if (node_is(target, NODE_NAME))
      slot_write(heap, object_slot(heap, interp->frame->variables, target->text, true), value);
    else
      interp_assign(interp, target, value, NODE_DECLARES);
  }
}

// What the function has checked on this path is part of what its result says: a truth value, a
// message, or a pair or a record that holds one.
static const Value *as_verdict(Interp *interp, const Value *value, Facts facts, bool is_whole) {
  Heap *heap = &interp->heap;
  if (value->kind == VALUE_CELL && is_whole && facts.count && value->cell->value &&
      value->cell->value->kind == VALUE_LIST && value->cell->value->items.count == 2) {
    const Value *const *pair = value->cell->value->items.items;
    slot_write(heap, value->cell,
               heap_pair(heap, as_verdict(interp, pair[0], facts, false),
                         as_verdict(interp, pair[1], facts, false)));
  }
  bool is_record =
      value->kind == VALUE_OBJECT && !value->object->is_scope && !value->object->bases.count;
  for (size_t i = 0; is_record && is_whole && facts.count &&
                     i < value->object->members.entries.count && i < CHECKED_ARGUMENTS;
       i++) {
    Slot *member = value->object->members.entries.items[i].value;
    if (member->value && member->value->outcome)
      slot_write(heap, member, as_verdict(interp, member->value, facts, false));
  }
  return facts.count ? heap_with_outcome(heap, value,
                                         outcome_given(interp->arena, heap_outcome(value), facts))
                     : value;
}

void function_return(Interp *interp, const Value *value) {
  Heap *heap = &interp->heap;
  Activation *activation = interp->activation;
  if (!activation || !activation->returns.is_open) {
    if (interp->dialect->take_result && value->kind != VALUE_NONE)
      interp->dialect->take_result(interp, value);
    endings_arrive(interp, true);
    join_jump(heap, interp->exits);
    return;
  }
  VEC(Fact) facts = {0};
  for (size_t i = 0; i < activation->arguments.count && i < CHECKED_ARGUMENTS; i++) {
    Fact fact = {.check = activation->arguments.items[i]->check};
    fact.allowed = checks_allowed(heap, fact.check);
    if (fact.allowed != UNCHECKED)
      VEC_PUSH(interp->heap.scratch, facts, fact);
  }
  value = as_verdict(interp, value, (Facts){facts.items, (uint32_t)facts.count, false}, true);
  if (!heap->ended && heap->dead_level == activation->returns.dead_level)
    activation->returned = heap_join(heap, activation->returned, checks_apply(heap, value));
  join_jump(heap, &activation->returns);
}

// `call` is null for a function that nothing in the script calls.
static const Value *run_body(Interp *interp, const Value *callee, const Call *call) {
  Heap *heap = &interp->heap;
  Function *function = callee->function;
  const Node *definition = function->definition;
  Frame *caller = interp->frame;
  const Unit *unit = interp->unit;
  Activation *outer = interp->activation;
  Breakable *breakable = interp->breakable;
  bool repeating = interp->repeating;
  unsigned loops = interp->loops;
  Activation activation = {.arguments = call ? call->arguments : (Values){0}, .start = heap->clock};
  yields_begin(interp, &activation);
  join_begin(heap, &activation.returns);
  heap->call_depth++;
  interp->frame =
      frame_new(interp, interp->dialect->scoping == SCOPING_DYNAMIC ? caller : function->enclosing);
  interp->frame->function = function;
  interp->frame->receiver = callee->receiver;
  interp->unit = function->unit;
  interp->activation = &activation;
  interp->breakable = NULL;
  interp->loops = 0;
  // A helper that adds one word to a list is called for several in each round.
  interp->repeating = repeating && !interp_has_time(interp);
  function->runs->running++;
  function->runs->is_called = true;

  Slot *arguments = interp->frame->arguments = slot_new(heap);
  // A function that calls itself may shift its arguments any number of times.
  if (call)
    arguments->value = heap_blur(heap, heap_list(heap, call->arguments),
                                 function->runs->running > 1 ? 0 : SIZE_MAX);
  else if (!definition->parameters)
    arguments->value = heap_many(
        heap,
        heap_hole(heap,
                  hole_from(interp->arena, TRUST_UNKNOWN, MAY_ANYTHING,
                            (Origin){ORIGIN_ARGUMENTS, "@", "$@"}, interp_span(interp, definition),
                            "holds the arguments of a function that this script never calls"),
                  interp_span(interp, definition)));
  bind_parameters(interp, callee, call);
  const Value *last = interp_evaluate(interp, definition->body);
  function_return(interp, definition->flags & NODE_RETURNS ? last : heap_none());
  frame_leave(interp, caller);
  arguments->is_dead = true;
  heap->call_depth--;
  join_end(heap, &activation.returns);

  function->runs->running--;
  interp->unit = unit;
  interp->activation = outer;
  interp->breakable = breakable;
  interp->loops = loops;
  interp->repeating = repeating;
  if (activation.yielded)
    return heap_cell(heap, yields_end(&activation));
  return activation.returned ? activation.returned : heap_none();
}

// The rules name the call that brings a value to a helper's command.
static HelperCall helper_call(Interp *interp, const Call *call, const Recording *recording) {
  HelperCall helper = {.outer = interp->lint->helper, .span = call->span};
  for (size_t i = 0; i < call->arguments.count; i++) {
    const Value *argument = call->arguments.items[i];
    bool holds_threat = argument->kind != VALUE_TEXT && recording->threats >> (i < 63 ? i : 63) & 1;
    helper.passes_container = helper.passes_container || holds_threat;
    helper.has_fixed_words = helper.has_fixed_words || argument->text.prefix.len ||
                             (holds_threat && argument->kind == VALUE_CELL);
  }
  return helper;
}

// A function that has just called itself returns the kind of object that it has returned so far.
static const Value *deeper_result(Interp *interp, const Value *callee, const Call *call) {
  const Value *returned = callee->function->runs->running >= DEEPEST_RECURSION &&
                                  interp->activation &&
                                  interp->frame->call->function == callee->function
                              ? interp->activation->returned
                              : NULL;
  return returned && returned->kind == VALUE_OBJECT && returned->object->bases.count
             ? returned
             : call_derived(interp, call);
}

// Beyond its usual depth, recursion is followed while it brings a threat to another argument.
static bool goes_deeper(Interp *interp, struct FunctionRuns *runs, const Call *call) {
  uint64_t before = runs->threats;
  size_t count = call->arguments.count;
  for (size_t i = 0; i < count + call->keywords.count && i < 64; i++) {
    const Value *given =
        i < count ? call->arguments.items[i] : call->keywords.items[i - count].value;
    runs->threats |= (uint64_t)(heap_threat(&interp->heap, given).trust > TRUST_UNKNOWN) << i;
  }
  bool is_usual = runs->running < DEEPEST_RECURSION &&
                  (interp_has_time(interp) || interp->dialect->language->is_shell);
  return (is_usual || runs->threats != before) && interp_has_overtime(interp);
}

const Value *function_call(Interp *interp, const Value *callee, const Call *call) {
  struct FunctionRuns *runs = callee->function->runs;
  unsigned running = runs->running;
  if (running && !goes_deeper(interp, runs, call))
    return deeper_result(interp, callee, call);
  Recording recording = {0};
  const Value *result = summary_apply(interp, callee, call, &recording);
  if (!result) {
    runs->threats = running ? runs->threats : recording.threats;
    HelperCall helper = helper_call(interp, call, &recording);
    interp->lint->helper = running ? helper.outer : &helper;
    result = interp->dialect->run_call ? interp->dialect->run_call(interp, run_body, callee, call)
                                       : run_body(interp, callee, call);
    interp->lint->helper = helper.outer;
    summary_finish(interp, &recording, result);
  }
  return interp->dialect->run_call ? result
                                   : heap_store(&interp->heap, result, call->span, "returned by",
                                                name_of(callee->function->definition));
}

// Methods that nothing calls share one object of their class.
static const Value *unseen_object(Interp *interp, const Object *class) {
  Str key = str_copy(interp->arena, (Str){(const char *)&class, sizeof(Object *)});
  const Value *object = map_get(&interp->runs, key);
  if (!object) {
    Value value = {.kind = VALUE_OBJECT, .object = (Object *)class};
    object = class_construct(interp, heap_add(&interp->heap, value), NULL);
    map_put(interp->arena, &interp->runs, key, (void *)object);
  }
  return object;
}

void function_run_unseen(Interp *interp, const Value *callee) {
  Join join;
  path_undo(&interp->heap, path_mark(&interp->heap));
  join_begin(&interp->heap, &join);
  join_arrive(&interp->heap, &join);
  run_body(interp, callee, NULL);
  join_arrive(&interp->heap, &join);
  join_end(&interp->heap, &join);
}

// Whether it has left something untrusted where another function may read it.
static bool run_uncalled(Interp *interp, Value callee) {
  Heap *heap = &interp->heap;
  const Function *function = callee.function;
  if (function->owner && !(function->definition->flags & NODE_STATIC))
    callee.receiver = unseen_object(interp, function->owner);
  size_t mark = path_mark(heap);
  uint32_t start = heap->clock;
  function_run_unseen(interp, &callee);
  for (size_t i = mark; function->entry && i < heap->journal.count; i++) {
    SlotEvent change = heap->journal.items[i];
    if (change.slot->is_check || change.slot->born > start || !change.slot->value)
      continue;
    ValueThreat threat = heap_threat(heap, change.slot->value);
    if (threat.trust > TRUST_UNKNOWN &&
        (!change.value || threat_exceeds(threat, heap_threat(heap, change.value))))
      return true;
  }
  return false;
}

void functions_run_uncalled(Interp *interp) {
  Values entries = {0};
  size_t before_last_store = 0;
  // Last defined first: callers tend to follow what they call.
  while (interp->functions_judged < interp->functions.count && !interp->lint->exhausted) {
    size_t done = interp->functions_judged;
    interp->functions_judged = interp->functions.count;
    for (size_t i = interp->functions_judged; i > done; i--) {
      const Value *callee = interp->functions.items[i - 1];
      const Function *function = callee->function;
      // An imported file's other functions are judged when that file is checked.
      if (!function->entry && (function->runs->is_called || function->unit->is_imported))
        continue;
      before_last_store = run_uncalled(interp, *callee) ? entries.count : before_last_store;
      if (function->entry)
        VEC_PUSH(interp->heap.scratch, entries, callee);
    }
  }
  // A framework calls in any order, so one command or tool may read what another has stored.
  // Out of time, summaries would stand in for calls and name the wrong value.
  for (size_t i = 0; i < before_last_store && interp_has_time(interp); i++)
    run_uncalled(interp, *entries.items[i]);
}
