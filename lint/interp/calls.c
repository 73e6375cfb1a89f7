// Evaluates a call's arguments, and hands it to whatever is called.
#include "lint/interp/library/library.h"

void call_add(Interp *interp, Call *call, const Value *value, Span place) {
  VEC_PUSH(interp->heap.scratch, call->arguments, value);
  VEC_PUSH(interp->heap.scratch, call->places, place);
}

static void call_reserve(Interp *interp, Call *call, size_t count) {
  call->arguments.items = arena_take(interp->heap.scratch, count * sizeof(Value *));
  call->places.items = arena_take(interp->heap.scratch, count * sizeof(Span));
  call->arguments.capacity = call->places.capacity = count;
}

void call_add_items(Interp *interp, Call *call, const Value *list, Span place) {
  Values items = heap_items(&interp->heap, list);
  call->has_spread = true;
  for (size_t i = 0; i < items.count; i++)
    call_add(interp, call, checks_apply(&interp->heap, items.items[i]), place);
}

static Call evaluate_arguments(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  Call call = {.span = interp_span(interp, node),
               .is_tagged = node->flags & NODE_BACKQUOTED,
               .is_dropped = node->flags & NODE_DROPPED,
               .constructs = node->flags & NODE_DECLARES};
  size_t count = 0;
  NODE_EACH (argument, node->arguments)
    count += argument->kind != NODE_PAIR;
  call_reserve(interp, &call, count);
  NODE_EACH (argument, node->arguments) {
    if (argument->kind == NODE_PAIR && argument->key) {
      VEC_PUSH(interp->heap.scratch, call.keywords,
               (Keyword){argument->key->text, interp_evaluate(interp, argument->value)});
      continue;
    }
    // What is handed a promise is taken to wait for it.
    const Value *value = heap_awaited(heap, interp_evaluate(interp, argument));
    if (argument->kind != NODE_SPREAD) {
      call_add(interp, &call, value, interp_span(interp, argument));
    } else if (argument->flags & NODE_BY_NAME) {
      call.spread = call.spread ? call.spread : heap_object(heap, (Object){0});
      object_merge(heap, call.spread->object, value);
    } else {
      call_add_items(interp, &call, value, interp_span(interp, argument));
    }
  }
  return call;
}

const Value *call_argument(Interp *interp, const Call *call, size_t position, const char *keyword) {
  VEC_EACH (const Keyword, given, call->keywords)
    if (keyword && str_is(given->name, keyword))
      return given->value;
  const Value *value =
      position == SIZE_MAX ? NULL : heap_item(&interp->heap, call->arguments, position);
  if (value || !keyword || !call->spread)
    return value;
  Word key = {.prefix = str_from(keyword)};
  value = object_get(&interp->heap, call->spread->object, key);
  return value || position == SIZE_MAX || !call->spread->object->source
             ? value
             : library_member(interp, call->spread->object, key, call->span);
}

Word call_text(Interp *interp, const Call *call, size_t position, const char *keyword) {
  const Value *value = call_argument(interp, call, position, keyword);
  return value ? heap_text_of(&interp->heap, value) : (Word){0};
}

const Value *call_derived(Interp *interp, const Call *call) {
  const Hole *given = NULL;
  size_t count = call->arguments.count + call->keywords.count;
  for (size_t i = 0; i <= count; i++) {
    const Value *value = i < call->arguments.count ? call->arguments.items[i]
                         : i < count ? call->keywords.items[i - call->arguments.count].value
                                     : call->spread;
    const Value *contents = value ? library_contents(interp, value, call->span) : NULL;
    Word text = value ? heap_text_of(&interp->heap, contents ? contents : value) : (Word){0};
    if (word_trust(text) != TRUST_TRUSTED)
      given = hole_join(interp->arena, given, value_summary(interp->arena, text));
  }
  return given ? heap_hole(&interp->heap, hole_part(interp->arena, given), call->span)
               : interp_unknown(interp, call->span, "returns it");
}

const Value *call_as_check(Interp *interp, const Value *callee, const Call *call, Slot *check,
                           unsigned *left) {
  Join join;
  join_begin(&interp->heap, &join);
  join_arrive(&interp->heap, &join);
  const Value *result = interp_call(interp, callee, call);
  *left = checks_allowed(&interp->heap, check);
  join_arrive(&interp->heap, &join);
  join_end(&interp->heap, &join);
  return result;
}

const Value *call_optionally(Interp *interp, const Value *callee, const Call *call) {
  return call_as_check(interp, callee, call, NULL, &(unsigned){0});
}

const Value *call_later(Interp *interp, const Value *callee, const Call *call) {
  enum { MOST_LATER_CALLS = 256 };
  if (callee->kind == VALUE_FUNCTION && interp->later.count < MOST_LATER_CALLS)
    VEC_PUSH(interp->heap.scratch, interp->later, (struct LaterCall){callee, *call});
  return call_optionally(interp, callee, call);
}

void calls_run_later(Interp *interp) {
  for (size_t i = 0, count = interp->later.count; i < count; i++) {
    struct LaterCall later = interp->later.items[i];
    interp->heap.ended = false;
    call_optionally(interp, later.callee, &later.call);
  }
}

// A function that is handed to unknown code is taken to be called, or not, with the arguments after
// it: pool.submit(f, x), Thread(target=f, args=(x,)). Its other parameters get what the code got.
static const Value *call_handed(Interp *interp, const Value *function, const Call *call,
                                size_t position) {
  Call inner = {.span = call->span, .keywords = call->keywords, .spread = call->spread};
  for (size_t i = position + 1; i < call->arguments.count; i++)
    call_add(interp, &inner, call->arguments.items[i], call->places.items[i]);
  const Value *packed = NULL;
  for (Str rest = library_detail(interp, "<handed>"), name;
       !packed && (call->keywords.count || call->spread) && str_next(&rest, ' ', &name);)
    packed = call_argument(interp, call, SIZE_MAX, str_terminated(interp->arena, name));
  if (packed)
    call_add_items(interp, &inner, packed, call->span);
  const Value *named = call_argument(interp, call, SIZE_MAX, "kwargs");
  inner.spread = named && named->kind == VALUE_OBJECT ? named : inner.spread;
  inner.missing = call_derived(interp, call);
  return (call->defers ? call_later : call_optionally)(interp, function, &inner);
}

const Value *call_unknown(Interp *interp, const Call *call) {
  const Value *result = NULL;
  for (size_t i = 0; i < call->arguments.count + call->keywords.count; i++) {
    const Value *value = i < call->arguments.count
                             ? call->arguments.items[i]
                             : call->keywords.items[i - call->arguments.count].value;
    if (value->kind == VALUE_FUNCTION || library_launches(interp, value) ||
        (value->kind == VALUE_LIBRARY && value->receiver && heap_is_list(value->receiver) &&
         library_knows(interp, value)))
      result = heap_join(&interp->heap, result, call_handed(interp, value, call, i));
  }
  return heap_join(&interp->heap, result, call_derived(interp, call));
}

Call call_with_partial(Interp *interp, const Call *partial, const Call *call) {
  Call whole = {.span = call->span,
                .spread = call->spread ? call->spread : partial->spread,
                .missing = call->missing,
                .name = call->name,
                .has_spread = call->has_spread,
                .is_dropped = call->is_dropped,
                .is_tagged = call->is_tagged};
  call_reserve(interp, &whole, partial->arguments.count + call->arguments.count);
  for (const Call *part = partial; part; part = part == partial ? call : NULL)
    for (size_t i = 0; i < part->arguments.count; i++)
      call_add(interp, &whole, part->arguments.items[i],
               part == call ? call->places.items[i] : call->span);
  for (const Call *part = call; part; part = part == call ? partial : NULL)
    VEC_EACH (const Keyword, keyword, part->keywords)
      VEC_PUSH(interp->heap.scratch, whole.keywords, *keyword);
  return whole;
}

// A tag of the script's own gets the template's fixed parts, and then its values.
static Call tag_call(Interp *interp, const Call *call) {
  Heap *heap = &interp->heap;
  Call parts = {.span = call->span};
  call_add(interp, &parts, heap_cell(heap, heap_many(heap, heap_opaque())), call->span);
  for (size_t i = 1; i < call->arguments.count; i += 2)
    call_add(interp, &parts, call->arguments.items[i], call->places.items[i]);
  return parts;
}

// The caller goes on whatever becomes of a promise that it drops, and one that it tests is true.
static const Value *call_async(Interp *interp, const Value *callee, const Call *call) {
  size_t mark = path_mark(&interp->heap);
  const Value *result = function_call(interp, callee, call);
  if (call->is_dropped)
    checks_forget(&interp->heap, mark);
  Value promise = *result;
  promise.is_pending = true;
  return heap_outcome(result).success.count || heap_outcome(result).failure.count
             ? heap_add(&interp->heap, promise)
             : result;
}

static const Value *call_one(Interp *interp, const Value *callee, const Call *call) {
  Call whole = callee->partial && callee->kind != VALUE_TEXT
                   ? call_with_partial(interp, callee->partial, call)
                   : *call;
  if (callee->kind == VALUE_FUNCTION && call->is_tagged)
    whole = tag_call(interp, call);
  if (callee->kind == VALUE_FUNCTION && call->constructs && !callee->receiver)
    return function_construct(interp, callee, &whole);
  if (callee->kind == VALUE_FUNCTION && callee->function->definition->flags & NODE_ASYNC)
    return call_async(interp, callee, &whole);
  if (callee->kind == VALUE_FUNCTION)
    return function_call(interp, callee, &whole);
  if (callee->kind == VALUE_LIBRARY)
    return library_call(interp, callee, &whole);
  if (callee->kind == VALUE_OBJECT && callee->object->is_class)
    return class_construct(interp, callee, &whole);
  const Value *method = member_special(interp, callee, "__call__");
  if (method)
    return function_call(interp, method, &whole);
  return library_call_method(interp, callee, STR(""), &whole);
}

// What a table holds under unknown keys is not its method `get`. Only a plain object of
// JavaScript's has no methods but its members.
static bool is_entry(Interp *interp, const Value *table, Str method, const Value *member) {
  Object *object = table->kind == VALUE_OBJECT ? table->object : NULL;
  return object && object->others->value && !object->bases.count &&
         (object->is_map || !interp_has_trait(interp, TRAIT_KEYS_ARE_MEMBERS) ||
          !heap_may_be_function(member)) &&
         library_has_method(interp, method) && !object_has(&interp->heap, object, method);
}

// Each thing that the callee or the receiver may be is a path of its own.
static const Value *call_each(Interp *interp, const Value *subject, const Str *method,
                              const Call *call) {
  Heap *heap = &interp->heap;
  // A list is changed through all the names that it may have at once.
  Values choices =
      method && heap_is_list(subject) ? (Values){&subject, 1, 0} : heap_choices(&subject);
  const Value *result = NULL;
  Join join = {0};
  if (interp->raised)
    join_arrive(heap, interp->raised);
  if (choices.count > 1)
    join_begin(heap, &join);
  for (size_t i = 0; i < choices.count && lint_descend(interp->lint, call->span); i++) {
    const Value *each = choices.items[i];
    const Value *member = !method ? each
                          : each->kind == VALUE_LIBRARY
                              ? member_read(interp, each, *method, call->span)
                              : member_find(interp, each, *method);
    if (method && member && is_entry(interp, each, *method, member))
      member = NULL;
    if (method && !member)
      member = member_computed(interp, each, (Word){.prefix = *method}, call->span);
    if (!method || member)
      member = import_resolve(interp, member);
    const Value *value = method && (!member || member->kind <= VALUE_CELL)
                             ? library_call_method(interp, each, *method, call)
                         : member->kind == VALUE_CHOICE ? call_each(interp, member, NULL, call)
                                                        : call_one(interp, member, call);
    lint_ascend(interp->lint);
    result = heap_join(heap, result, value);
    if (choices.count > 1)
      join_branch(heap, &join, join.mark);
  }
  if (choices.count > 1)
    join_end(heap, &join);
  return result ? result : heap_none();
}

const Value *interp_call(Interp *interp, const Value *callee, const Call *call) {
  return call_each(interp, callee, NULL, call);
}

const Value *interp_call_with(Interp *interp, const Value *callee, const Value *first,
                              const Value *second, Span span) {
  Call call = {.span = span, .missing = heap_opaque()};
  call_add(interp, &call, first, span);
  if (second)
    call_add(interp, &call, second, span);
  return interp_call(interp, callee, &call);
}

// Which argument of the call handles a promise's failure, or SIZE_MAX.
static size_t handler_position(const Interp *interp, const Node *node) {
  if (!node_is(node->callee, NODE_MEMBER) || !interp_has_trait(interp, TRAIT_CHAINED_CALLS))
    return SIZE_MAX;
  if (str_is(node->callee->text, "then") && node->arguments && node->arguments->next)
    return 1;
  return str_is(node->callee->text, "catch") ? 0 : SIZE_MAX;
}

// The script goes on though the promise has failed, and the handler gets the error.
static const Value *evaluate_handled(Interp *interp, const Node *node, size_t handler) {
  Heap *heap = &interp->heap;
  const Value *error = NULL;
  Join raised;
  join_begin(heap, &raised);
  const Value *promise = interp_try(interp, node->callee->object, &raised, &error);
  Call call = evaluate_arguments(interp, node);
  const Value *result = call_each(interp, promise, &node->callee->text, &call);
  join_arrive(heap, &raised);
  join_end(heap, &raised);
  if (!error || handler >= call.arguments.count ||
      !heap_may_be_function(call.arguments.items[handler]))
    return result;
  Call handled = {.span = call.span};
  call_add(interp, &handled, error, call.span);
  return heap_join(heap, result, call_optionally(interp, call.arguments.items[handler], &handled));
}

const Value *evaluate_call(Interp *interp, const Node *node) {
  size_t handler = handler_position(interp, node);
  if (handler != SIZE_MAX)
    return evaluate_handled(interp, node, handler);
  bool is_method = node_is(node->callee, NODE_MEMBER);
  const Node *subject_node = is_method ? node->callee->object : node->callee;
  const Value *subject = interp_evaluate(interp, subject_node);
  Call call = evaluate_arguments(interp, node);
  const Value *result = call_each(interp, subject, is_method ? &node->callee->text : NULL, &call);
  // An unknown method may keep its arguments in its object.
  if (is_method && subject->kind == VALUE_TEXT && word_trust(subject->text) == TRUST_UNKNOWN &&
      word_trust(result->text) > TRUST_UNKNOWN && node_is(subject_node, NODE_NAME) &&
      !library_has_method(interp, node->callee->text))
    interp_assign(interp, node->callee, result, 0);
  return result;
}
