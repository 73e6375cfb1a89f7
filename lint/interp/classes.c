#include "lint/interp/library/library.h"

// A class's members are the variables of its body.
const Value *class_define(Interp *interp, const Node *node) {
  Frame *outer = interp->frame;
  Frame *frame = frame_new(interp, outer);
  Object *class = frame->class = frame->variables;
  class->is_class = true;
  frame_capture(frame);
  NODE_EACH (each, node->bases) {
    const Value *base = interp_evaluate(interp, each);
    VEC_PUSH(interp->arena, class->bases, base);
    if (base->kind == VALUE_OBJECT && !class->fields.count)
      class->fields = (Strs){base->object->fields.items, base->object->fields.count,
                             base->object->fields.count};
    if (base->kind == VALUE_OBJECT && each == node->bases)
      library_inherit_fields(interp, class, base->object);
  }
  interp->frame = frame;
  interp_evaluate(interp, node->body);
  interp->frame = outer;
  return heap_add(&interp->heap, (Value){.kind = VALUE_OBJECT, .object = class});
}

// As a data class or a named tuple does. What no field takes may be any member.
static void fill_fields(Interp *interp, const Value *object, Strs fields, const Call *call) {
  Heap *heap = &interp->heap;
  bool is_spread =
      call->spread || (call->arguments.count && VEC_LAST(call->arguments)->text.repeats);
  // Each instance has the list or the table that a field's factory makes.
  for (size_t i = 0; i < fields.count && interp_has_time(interp); i++) {
    const Value *made = member_find(interp, object, fields.items[i]);
    if (made &&
        (made->kind == VALUE_CELL || (made->kind == VALUE_OBJECT && !made->object->is_class)))
      object_put(heap, object->object, (Word){.prefix = fields.items[i]},
                 library_call_method(interp, made, STR("copy"), &(Call){.span = call->span}));
  }
  // A spread may fill any number of fields. Once time is short they are not told apart.
  if (!is_spread || !interp_has_time(interp))
    fields.count = fields.count < call->arguments.count ? fields.count : call->arguments.count;
  if (call->spread && !interp_has_time(interp))
    object_merge(heap, object->object, call->spread);
  interp->steps += fields.count;
  for (size_t i = 0; i < fields.count; i++) {
    const Value *value =
        call_argument(interp, call, i, str_terminated(interp->arena, fields.items[i]));
    if (value)
      index_write(interp, object, (Word){.prefix = fields.items[i]}, value, call->span);
  }
  VEC_EACH (const Keyword, keyword, call->keywords)
    index_write(interp, object, (Word){.prefix = keyword->name}, keyword->value, call->span);
  object_merge(heap, object->object,
               heap_skip(heap, heap_list(heap, call->arguments), fields.count));
  const Value *after = member_special(interp, object, "__post_init__");
  if (after)
    interp_call(interp, after, &(Call){.span = call->span});
}

const Value *class_construct(Interp *interp, const Value *class, const Call *call) {
  Object instance = {.bases = {ARENA_CLONE(interp->arena, class), 1, 0}};
  const Value *object = heap_object(&interp->heap, instance);
  // An enumeration raises unless it has the value.
  if (call && call->arguments.count == 1 && library_is_derived(class->object, "enum.") &&
      !member_find(interp, class, STR("_missing_"))) {
    checks_confine(&interp->heap, call->arguments.items[0]->check, 0);
    object_put(&interp->heap, object->object, heap_opaque()->text, heap_opaque());
    return object;
  }
  const Value *constructor = member_find(interp, object, str_from(interp->dialect->constructor));
  bool has_constructor = constructor && constructor->kind == VALUE_FUNCTION;
  if (has_constructor && call)
    interp_call(interp, constructor, call);
  else if (has_constructor)
    function_run_unseen(interp, constructor);
  else if (call)
    fill_fields(interp, object, class->object->fields, call);
  // Unlike a data class, it checks the types of its fields.
  if (class->object->closed && library_is_derived(class->object, "pydantic."))
    library_close_fields(interp, object->object, class->object, call ? call->span : (Span){0});
  return object;
}

const Value *function_prototype(Interp *interp, const Value *function) {
  if (!function->function->prototype)
    function->function->prototype = heap_object(&interp->heap, (Object){0});
  return function->function->prototype;
}

const Value *class_inherit(Interp *interp, const Value *heir, const Value *base) {
  const Value *own = heir->kind == VALUE_FUNCTION ? function_prototype(interp, heir) : heir;
  base = base->kind == VALUE_FUNCTION ? function_prototype(interp, base) : base;
  if (own->kind == VALUE_OBJECT && base->kind == VALUE_OBJECT && own->object->bases.count < 2) {
    Values bases = {0};
    VEC_PUSH(interp->arena, bases, base);
    if (own->object->bases.count)
      VEC_PUSH(interp->arena, bases, own->object->bases.items[0]);
    own->object->bases = bases;
  }
  return heir;
}

const Value *function_construct(Interp *interp, const Value *function, const Call *call) {
  const Value *prototype = function_prototype(interp, function);
  Value bound = *function;
  bound.receiver =
      heap_object(&interp->heap, (Object){.bases = {ARENA_CLONE(interp->arena, prototype), 1, 0}});
  const Value *result = function_call(interp, heap_add(&interp->heap, bound), call);
  return result->kind >= VALUE_CELL ? result : bound.receiver;
}
