// Types that a library checks values against: those of zod and pydantic.
#include "lint/interp/library/library.h"

static bool confines(const Value *type) {
  return library_is_handle(type, "<closed>") || library_is_handle(type, "<pattern>") ||
         library_is_handle(type, "<array>") || library_is_handle(type, "<transform>");
}

bool library_is_closed(Interp *interp, const Value *type) {
  return library_is_handle(type, "<closed>") ||
         (type->kind == VALUE_LIBRARY && library_is_closed_type(interp, type->name));
}

const Value *library_one_of(Interp *interp, const Value *choices) {
  enum { MOST_JUDGED = 6 };
  Heap *heap = &interp->heap;
  // A zod type's methods give a handle that is made from the one before.
  for (size_t i = 0; choices && library_is_handle(choices, "<closed>") && i < LIMIT_CALL_DEPTH; i++)
    choices = choices->receiver;
  Words texts = choices && heap_is_list(choices) ? heap_item_words(heap, choices) : (Words){0};
  // A default need not be among them.
  const Value *any = heap_opaque();
  for (size_t i = 0; texts.count <= MOST_JUDGED && i < texts.count; i++)
    if (word_is_known(texts.items[i]))
      any = heap_join(heap, any, heap_text(heap, texts.items[i]));
  return any;
}

// `steps` is a pair of a type, and what its values then go through: a function, a pattern, or a
// default that may take their place.
static const Value *transformed(Interp *interp, const Value *steps, const Value *value) {
  Span span = steps->text.span;
  if (!interp_has_time(interp) || !lint_descend(interp->lint, span))
    return heap_part(&interp->heap, value, value->text.span);
  const Value *step = steps->items.items[1];
  value = library_confined(interp, steps->items.items[0], value);
  if (library_is_handle(step, "<default>"))
    value = heap_join(&interp->heap, value,
                      step->receiver->kind == VALUE_FUNCTION
                          ? call_optionally(interp, step->receiver, &(Call){.span = span})
                          : step->receiver);
  else
    value = confines(step) ? library_confined(interp, step, value)
                           : interp_call_with(interp, step, value, NULL, span);
  lint_ascend(interp->lint);
  return value;
}

const Value *library_confined(Interp *interp, const Value *type, const Value *value) {
  if (!type || !confines(type))
    return value;
  if (library_is_handle(type, "<closed>"))
    return library_one_of(interp, type);
  if (library_is_handle(type, "<pattern>"))
    return heap_confine(&interp->heap, value, type->receiver->allowed);
  if (library_is_handle(type, "<transform>"))
    return transformed(interp, type->receiver, value);
  // A check of each item then holds for the list.
  const Value *item = library_is_handle(type->receiver, "<array>")
                          ? value
                          : library_confined(interp, type->receiver, value);
  return heap_cell(&interp->heap, heap_many(&interp->heap, item));
}

void library_add_closed(Interp *interp, const Value *schema, Function *marks, unsigned depth) {
  if (!schema || schema->kind != VALUE_OBJECT || depth > 1)
    return;
  VEC_EACH (const MapEntry, member, schema->object->members.entries) {
    const Value *type = ((const Slot *)member->value)->last;
    if (type && confines(type))
      marks->closed = library_put(interp, marks->closed, member->key, type);
    // What a tool returns, or is resumed with, is not what it is given.
    if (!str_in(member->key, "outputSchema suspendSchema resumeSchema"))
      library_add_closed(interp, type, marks, depth + 1);
  }
}

// `detail` may name the member of a result that holds the data.
static const Value *as_result(Interp *interp, const LibraryRow *row, const Value *data) {
  return *row->detail ? library_put(interp, NULL, str_from(row->detail), data) : data;
}

// The handle whose method is called, which gets only what that was made from.
static const Value *own_type(Interp *interp, const Call *call) {
  Str kind = str_slice(call->name, 0, str_find_char(call->name, '.'));
  return library_handle(interp, str_terminated(interp->arena, kind), call_at(interp, call, 0));
}

static const Value *with_step(Interp *interp, const Call *call, const Value *step) {
  Value steps = *heap_pair(&interp->heap, own_type(interp, call), step);
  steps.text.span = call->span;
  return library_handle(interp, "<transform>", heap_add(&interp->heap, steps));
}

// Null if the first argument is no schema.
static const Value *validated(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *schema = call_at(interp, call, 0);
  if (str_at(call->name, 0) == '<')
    return as_result(interp, row,
                     library_confined(interp, own_type(interp, call), call_at(interp, call, 1)));
  if (schema->kind == VALUE_OBJECT && schema->object->is_class && has_detail(row, "class") &&
      call->arguments.count > 1) {
    const Value *data = library_decoded(interp, call_at(interp, call, 1), call->span);
    const Value *given = heap_object(heap, (Object){0});
    if (interp_has_time(interp))
      VEC_EACH (const Str, field, schema->object->fields)
        object_put(heap, given->object, (Word){.prefix = *field},
                   index_read(interp, data, (Word){.prefix = *field}, call->span));
    else
      object_merge(heap, given->object, data);
    return class_construct(interp, schema, &(Call){.span = call->span, .spread = given});
  }
  if (schema->kind != VALUE_OBJECT || schema->object->is_scope || schema->object->bases.count)
    return NULL;
  const Value *data = heap_object(heap, (Object){0});
  if (object_has(heap, schema->object, STR("*")))
    object_merge(heap, data->object, call_at(interp, call, 1));
  VEC_EACH (const MapEntry, member, schema->object->members.entries) {
    const Value *given = member_read(interp, call_at(interp, call, 1), member->key, call->span);
    library_put(interp, data, member->key,
                library_confined(interp, ((const Slot *)member->value)->last, given));
  }
  return as_result(interp, row, data);
}

// Null unless the first argument is an object of types. A later one's types replace its own.
static const Value *reshaped(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *schema = call_at(interp, call, 0);
  Function marks = {0};
  library_add_closed(interp, schema, &marks, 1);
  if (!marks.closed || schema->object->is_scope || schema->object->bases.count)
    return NULL;
  const Value *more = has_detail(row, "adds") ? call_at(interp, call, 1) : schema;
  if (more->kind != VALUE_OBJECT)
    return NULL;
  const Value *both = heap_object(&interp->heap, (Object){0});
  object_merge(&interp->heap, both->object, schema);
  object_merge(&interp->heap, both->object, more);
  return has_detail(row, "open") ? library_put(interp, both, STR("*"), heap_opaque()) : both;
}

const Object *library_class_named(Interp *interp, Str name) {
  const Slot *slot = name.len ? variable_find(interp, name) : NULL;
  return slot && slot->last && slot->last->kind == VALUE_OBJECT && slot->last->object->is_class
             ? slot->last->object
             : NULL;
}

// The texts in an annotation, but for those that a call in it is given.
static void add_choices(Interp *interp, const Node *nodes, Values *choices) {
  NODE_EACH (node, nodes)
    if (node->kind == NODE_STRING)
      VEC_PUSH(interp->heap.scratch, *choices, interp_evaluate(interp, node));
    else if (node->kind != NODE_CALL)
      add_choices(interp, node->kind == NODE_INDEX ? node->index : node->children, choices);
}

const Value *library_named_type(Interp *interp, const Node *annotation) {
  Str type = annotation ? annotation->text : STR("");
  if (str_ends_with(type, "]") && str_consume(&type, "Optional["))
    type.len--;
  else if (str_ends_with(type, " | None"))
    type.len -= strlen(" | None");
  if (str_starts_with(type, "pydantic."))
    return library_value(interp, type, NULL, (Span){0});
  const Slot *alias = type.len ? variable_find(interp, type) : NULL;
  return alias && alias->last ? alias->last : heap_none();
}

const Value *library_closed_value(Interp *interp, const Node *annotation) {
  Str type = annotation ? annotation->text : STR("");
  const Value *named = library_named_type(interp, annotation);
  if (library_is_handle(named, "<closed>"))
    return library_one_of(interp, named);
  const Object *class = library_class_named(interp, type);
  if (!library_is_closed_type(interp, type) && !(class && library_is_derived(class, "enum.")))
    return NULL;
  Values choices = {0};
  add_choices(interp, str_contains(type, "Literal[") ? annotation : NULL, &choices);
  return library_one_of(interp, heap_list(&interp->heap, choices));
}

// What a field's value must pass: the value that stands for it, a pattern, or a method.
static void add_constraint(Interp *interp, Str field, const Value *constraint) {
  Heap *heap = &interp->heap;
  Object *class = interp->frame->class;
  class->closed = class->closed ? class->closed : heap_object(heap, (Object){0})->object;
  Slot *slot = object_slot(heap, class->closed, field, true);
  const Value *one = heap_pair(heap, constraint, NULL);
  slot_settle(slot, slot->last ? heap_concat(heap, slot->last, one) : one);
}

static void drop_constraints(Interp *interp, Str field) {
  Object *closed = interp->frame->class->closed;
  Slot *slot = closed ? object_slot(&interp->heap, closed, field, false) : NULL;
  if (slot)
    slot_settle(slot, heap_list(&interp->heap, (Values){0}));
}

static const Value *pattern_type(Interp *interp, unsigned allowed) {
  return library_handle(interp, "<pattern>", library_allowing(interp, allowed));
}

void library_declare_field(Interp *interp, const Node *assignment) {
  Str field = assignment->target->text;
  const Value *closed = library_closed_value(interp, assignment->annotation);
  VEC_PUSH(interp->arena, interp->frame->class->fields, field);
  Values bases = interp->frame->class->bases;
  const Object *inherited =
      bases.count && bases.items[0]->kind == VALUE_OBJECT ? bases.items[0]->object->closed : NULL;
  if (inherited && map_get(&inherited->members, field))
    drop_constraints(interp, field);
  const Value *pattern = heap_text(&interp->heap, (Word){.prefix = assignment->text});
  const Value *type = assignment->text.len ? pattern_type(interp, library_matched(interp, pattern))
                                           : library_named_type(interp, assignment->annotation);
  if (closed || (confines(type) && library_is_derived(interp->frame->class, "pydantic.")))
    add_constraint(interp, field, closed ? closed : type);
}

// Null for a field that has no value.
static const Value *constrained(Interp *interp, const Value *value, const Value *constraint,
                                Span span) {
  if (constraint->kind == VALUE_TEXT)
    return constraint;
  if (!value || constraint->kind != VALUE_FUNCTION)
    return value ? library_confined(interp, constraint, value) : NULL;
  const Node *method = constraint->function->definition;
  const Node *first = method->parameters ? method->parameters->target : NULL;
  return method->flags & NODE_OF_CLASS || (first && str_is(first->text, "cls"))
             ? interp_call_with(interp, constraint, heap_opaque(), value, span)
             : interp_call_with(interp, constraint, value, NULL, span);
}

void library_close_fields(Interp *interp, Object *object, const Object *class, Span span) {
  if (!class->closed)
    return;
  // Where all the members are known, only those need a look.
  bool has_any = (object->source || object->others->value) && interp_has_time(interp);
  const Map *names = has_any ? &class->closed->members : &object->members;
  interp->steps += names->entries.count;
  for (size_t i = 0; i < names->entries.count; i++) {
    Word name = {.prefix = names->entries.items[i].key};
    const Slot *field = object_slot(&interp->heap, class->closed, name.prefix, false);
    if (!field)
      continue;
    const Value *value = object_get(&interp->heap, object, name);
    value = value || !object->source ? value : library_member(interp, object, name, span);
    VEC_EACH (const Value *, constraint, field->last->items)
      value = constrained(interp, value, *constraint, span);
    if (value)
      object_put(&interp->heap, object, name, value);
  }
}

bool library_is_derived(const Object *class, const char *module) {
  for (size_t depth = 0; class && class->bases.count && depth < LIMIT_CALL_DEPTH; depth++) {
    VEC_EACH (const Value *const, base, class->bases)
      if ((*base)->kind == VALUE_LIBRARY && str_starts_with((*base)->name, module))
        return true;
    class = class->bases.items[0]->kind == VALUE_OBJECT ? class->bases.items[0]->object : NULL;
  }
  return false;
}

void library_inherit_fields(Interp *interp, Object *class, const Object *base) {
  if (!base->closed || !interp_has_time(interp))
    return;
  interp->steps += base->closed->members.entries.count;
  class->closed = heap_object(&interp->heap, (Object){0})->object;
  VEC_EACH (const MapEntry, field, base->closed->members.entries) {
    const Value *constraints = ((const Slot *)field->value)->last;
    bool has_method = false; // which the class may replace
    VEC_EACH (const Value *, constraint, constraints->items)
      has_method = has_method || (*constraint)->kind == VALUE_FUNCTION;
    if (!has_method)
      slot_settle(object_slot(&interp->heap, class->closed, field->key, true), constraints);
  }
}

static const Value *any_of_types(Interp *interp, const LibraryRow *row, const Value *types) {
  Values items = heap_items(&interp->heap, library_listed(interp, types));
  items.count = has_detail(row, "first") && items.count ? 1 : items.count;
  VEC_EACH (const Value *, type, items)
    if (!library_is_closed(interp, *type))
      return NULL;
  bool is_one = items.count == 1 && library_is_handle(items.items[0], "<closed>");
  return is_one ? items.items[0] : items.count ? library_handle(interp, "<closed>", NULL) : NULL;
}

// The dangers left in a text of which the function says true.
static unsigned left_by_test(Interp *interp, const Value *test, Span span) {
  const Value *text = interp_unknown(interp, span, "is tested here");
  Call call = {.span = span, .missing = heap_opaque()};
  call_add(interp, &call, text, span);
  Facts facts = heap_outcome(call_optionally(interp, test, &call)).success;
  unsigned left = MAY_ANYTHING;
  VEC_EACH (const Fact, fact, facts)
    left &= fact->check == text->check ? fact->allowed : MAY_ANYTHING;
  return left;
}

// The pattern is the row's own, or the call's, or else a function. An earlier one holds too.
static const Value *with_pattern(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *earlier = call_at(interp, call, 0);
  // A test of the first character may have seen a space.
  if (has_detail(row, "trims"))
    return pattern_type(interp, earlier->kind != VALUE_CHECK   ? MAY_ANYTHING
                                : earlier->allowed & MAY_SPACE ? dangers_of_a_part(earlier->allowed)
                                                               : earlier->allowed);
  const Value *pattern = *row->detail ? library_literal(interp, str_from(row->detail), call->span)
                                      : call_at(interp, call, 1);
  unsigned left = pattern->kind == VALUE_FUNCTION ? left_by_test(interp, pattern, call->span)
                                                  : library_matched(interp, pattern);
  return pattern_type(interp,
                      left & (earlier->kind == VALUE_CHECK ? earlier->allowed : MAY_ANYTHING));
}

// The first call gives the names of the fields, and the second the method.
static const Value *add_validator(Interp *interp, const Call *call) {
  const Value *method = call_last(call, 0);
  if (method->kind != VALUE_FUNCTION) {
    Value decorator = *library_value(interp, call->name, NULL, call->span);
    decorator.partial = ARENA_CLONE(interp->arena, *call);
    return heap_add(&interp->heap, decorator);
  }
  // These two stand in for the field's other checks.
  Str mode = call_text(interp, call, SIZE_MAX, "mode").prefix;
  for (size_t i = 0; interp->frame->class && i + 1 < call->arguments.count; i++) {
    Str field = call->arguments.items[i]->text.prefix;
    if (str_in(mode, "plain wrap"))
      drop_constraints(interp, field);
    if (!str_is(mode, "wrap"))
      add_constraint(interp, field, method);
  }
  return method;
}

const Value *schema_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  switch (row->effect) {
  case LIBRARY_EFFECT_VALIDATE:
    return validated(interp, row, call);
  case LIBRARY_EFFECT_RESHAPE:
    if (has_detail(row, "defaults"))
      return with_step(interp, call, library_handle(interp, "<default>", call_at(interp, call, 1)));
    return has_detail(row, "transforms") ? with_step(interp, call, call_at(interp, call, 1))
                                         : reshaped(interp, row, call);
  case LIBRARY_EFFECT_VALIDATOR:
    return add_validator(interp, call);
  case LIBRARY_EFFECT_UNION:
    return any_of_types(interp, row, call_at(interp, call, 0));
  case LIBRARY_EFFECT_PATTERN:
    return str_starts_with(call->name, "<transform>")
               ? with_step(interp, call, with_pattern(interp, row, call))
               : with_pattern(interp, row, call);
  default:
    return NULL;
  }
}
