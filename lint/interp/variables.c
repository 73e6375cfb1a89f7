// Frames, variables and assignment.
#include "lint/interp/library/library.h"

Frame *frame_new(Interp *interp, Frame *enclosing) {
  Frame *frame = ARENA_NEW(interp->heap.scratch, Frame);
  frame->variables =
      heap_object(&interp->heap, (Object){.is_scope = true, .call_depth = interp->heap.call_depth})
          ->object;
  frame->enclosing = enclosing;
  frame->call = frame;
  return frame;
}

void frame_capture(Frame *frame) {
  frame->is_captured = true;
  frame->variables->call_depth = 0;
  VEC_EACH (const MapEntry, entry, frame->variables->members.entries)
    ((Slot *)entry->value)->call_depth = 0;
}

void frame_leave(Interp *interp, Frame *outer) {
  if (!interp->frame->is_captured)
    VEC_EACH (const MapEntry, entry, interp->frame->variables->members.entries)
      ((Slot *)entry->value)->is_dead = true;
  interp->frame = outer;
}

Frame *frame_of_file(const Interp *interp) {
  Frame *frame = interp->frame;
  while (frame->enclosing)
    frame = frame->enclosing;
  return frame;
}

Slot *variable_find(Interp *interp, Str name) {
  for (const Frame *frame = interp->frame; frame; frame = frame->enclosing) {
    Slot *slot = map_get(&frame->variables->members, name);
    if (slot)
      return slot;
  }
  return NULL;
}

void variable_store(Interp *interp, Slot *slot, Str name, const Value *value, Span span) {
  value = heap_store(&interp->heap, value, span, "stored in", name);
  Word text = value->kind == VALUE_LIST ? heap_text_of(&interp->heap, value) : value->text;
  if (word_trust(text) >= TRUST_CALLER && !map_get(&interp->tainted, name))
    map_put(interp->arena, &interp->tainted, name, (void *)value_summary(interp->arena, text));
  if (word_trust(text) >= TRUST_CALLER &&
      (!slot->call_depth || interp->dialect->scoping == SCOPING_DYNAMIC))
    map_add(interp->arena, &interp->shared, name);
  heap_assign(&interp->heap, slot, value);
}

const Value *variable_read(Interp *interp, Str name, Span span) {
  Slot *slot = variable_find(interp, name);
  // No real run reads a variable that its path has not set, so any value will do.
  const Value *value = !slot ? NULL : slot_read(&interp->heap, slot) ? slot->value : slot->last;
  if (!value)
    return library_global(interp, name, span);
  return value->check ? checks_replacement(&interp->heap, checks_apply(&interp->heap, value))
                      : value;
}

static void assign_name(Interp *interp, const Node *target, const Value *value, unsigned flags) {
  Str name = target->text;
  Span span = interp_span(interp, target);
  if (interp->dialect->assign) {
    interp->dialect->assign(interp, name, value, span);
    return;
  }
  Frame *frame =
      flags & NODE_DECLARES && !(flags & NODE_HOISTED) ? interp->frame : interp->frame->call;
  bool is_outer = interp->dialect->scoping == SCOPING_BLOCK
                      ? !(flags & NODE_DECLARES)
                      : map_get(&frame->call->outer_names, name) != NULL;
  Slot *slot = is_outer ? variable_find(interp, name) : NULL;
  if (!slot && (is_outer || (flags | target->flags) & NODE_GLOBAL))
    frame = frame_of_file(interp);
  variable_store(interp, slot ? slot : object_slot(&interp->heap, frame->variables, name, true),
                 name, value, span);
}

static void assign_items(Interp *interp, const Node *pattern, const Value *value, unsigned flags) {
  Heap *heap = &interp->heap;
  size_t index = 0;
  bool after_rest = false;
  NODE_EACH (target, pattern->children) {
    Span span = interp_span(interp, target);
    Word key =
        word_literal(interp->arena, str_from(arena_format(interp->arena, "%zu", index)), span);
    after_rest = after_rest || target->kind == NODE_SPREAD;
    interp_assign(interp, target->kind == NODE_SPREAD ? target->children : target,
                  target->kind == NODE_SPREAD ? heap_cell(heap, heap_skip(heap, value, index))
                  : after_rest                ? heap_element(heap, value)
                                              : index_read(interp, value, key, span),
                  flags);
    index++;
  }
}

static void assign_members(Interp *interp, const Node *pattern, const Value *value,
                           unsigned flags) {
  NODE_EACH (member, pattern->children) {
    if (member->kind != NODE_PAIR) {
      interp_assign(interp, member->kind == NODE_SPREAD ? member->children : member, value, flags);
      continue;
    }
    Word key = heap_text_of(&interp->heap, interp_evaluate(interp, member->key));
    Span span = interp_span(interp, member);
    interp_assign(interp, member->value,
                  word_is_known(key) ? member_read(interp, value, key.prefix, span)
                                     : index_read(interp, value, key, span),
                  flags);
  }
}

// What it replaces is not worked out, so untrusted items are put at its start, and all at the end.
static void assign_slice(Interp *interp, const Node *target, const Value *list,
                         const Value *items) {
  Heap *heap = &interp->heap;
  Call call = {.span = interp_span(interp, target)};
  call_add(interp, &call,
           target->index ? interp_evaluate(interp, target->index)
                         : heap_text(heap, (Word){.prefix = STR("0")}),
           call.span);
  call_add_items(interp, &call, items, call.span);
  if (heap_threat(heap, items).trust > TRUST_UNKNOWN)
    library_call_method(interp, list, STR("insert"), &call);
  list_change(interp, list, list_extended, heap_many(heap, heap_element(heap, items)));
}

// `a["b"]["c"]`, which can be evaluated twice.
static bool is_fixed_item(const Node *node) {
  return node_is(node, NODE_INDEX) && node_is(node->index, NODE_STRING) &&
         (node_is(node->object, NODE_NAME) || is_fixed_item(node->object));
}

static void assign_within(Interp *interp, const Node *target, const Value *value) {
  Span span = interp_span(interp, target);
  const Value *container = interp_evaluate(interp, target->object);
  Word key = target->kind == NODE_MEMBER ? word_literal(interp->arena, target->text, span)
             : target->kind == NODE_INDEX
                 ? heap_text_of(&interp->heap, interp_evaluate(interp, target->index))
                 : heap_opaque()->text;
  const Value *setter =
      target->kind == NODE_INDEX ? member_special(interp, container, "__setitem__") : NULL;
  if (setter)
    interp_call_with(interp, setter, heap_text(&interp->heap, key), value, span);
  if (target->kind == NODE_SLICE && heap_is_list(container)) {
    assign_slice(interp, target, container, value);
    return;
  }
  if (container->kind != VALUE_TEXT) {
    index_write(interp, container, key, value, span);
    return;
  }
  Heap *heap = &interp->heap;
  if (!value_is_worse(interp->arena, container->text, heap_text_of(heap, value)))
    return;
  // Setting a member of anything but data may change all of it.
  bool is_data = target->kind == NODE_INDEX ||
                 value_summary(interp->arena, container->text)->origin.kind == ORIGIN_FILE;
  const Value *changed = is_data && word_is_known(key) && str_is_name(key.prefix)
                             ? library_as_table(interp, container)
                             : NULL;
  if (changed) {
    index_write(interp, changed, key, value, span);
  } else {
    changed = heap_join(heap, container, heap_part(heap, value, span));
    if (word_trust(container->text) == TRUST_UNKNOWN)
      checks_replace(heap, container, changed);
  }
  Slot *slot =
      node_is(target->object, NODE_NAME) ? variable_find(interp, target->object->text) : NULL;
  if (slot)
    variable_store(interp, slot, target->object->text, changed, span);
  else if (is_fixed_item(target->object))
    assign_within(interp, target->object, changed);
}

void interp_assign(Interp *interp, const Node *target, const Value *value, unsigned flags) {
  if (!target || !lint_descend(interp->lint, interp->unit->script.word.span))
    return;
  switch (target->kind) {
  case NODE_NAME:
    assign_name(interp, target, value, flags);
    break;
  case NODE_MEMBER:
  case NODE_INDEX:
  case NODE_SLICE:
    assign_within(interp, target, value);
    break;
  case NODE_LIST:
    assign_items(interp, target, value, flags);
    break;
  case NODE_RECORD:
    assign_members(interp, target, value, flags);
    break;
  case NODE_PARAMETER:
    interp_assign(interp, target->target,
                  target->value
                      ? heap_join(&interp->heap, value, interp_evaluate(interp, target->value))
                      : value,
                  flags);
    break;
  case NODE_OTHER:
    NODE_EACH (each, target->children)
      interp_assign(interp, each, value, flags);
    break;
  default:
    break;
  }
  lint_ascend(interp->lint);
}

const Value *variable_inherited(Interp *interp, Str name, Span span) {
  const Value *known = map_get(&interp->inherited, name);
  struct ScriptAccess read = {OUTSIDE_VARIABLE, .name = {.prefix = name}, .span = span};
  if (known || map_get(&interp->not_inherited, name))
    return known;
  // The rules ask each command for many variables that are seldom set.
  if (!interp_access(interp, &read)) {
    map_add(interp->heap.scratch, &interp->not_inherited, name);
    return NULL;
  }
  known = heap_text(&interp->heap, read.value);
  map_put(interp->arena, &interp->inherited, name, (void *)known);
  return known;
}

const Value *variable_ambient(Interp *interp, Str name, Span span) {
  const Value *known = variable_inherited(interp, name, span);
  if (known)
    return known;
  Str label = str_concat(interp->arena, STR("$"), name);
  known = map_get(&interp->inherited, label);
  if (known)
    return known;
  Origin origin = {ORIGIN_VARIABLE, label.data + 1, label.data};
  Word text = word_from_hole(interp->arena,
                             hole_from(interp->arena, TRUST_UNKNOWN, MAY_ANYTHING, origin, span,
                                       "comes from the environment"),
                             span);
  known = heap_text(&interp->heap, value_usually(interp->arena, text,
                                                 str_is(name, "SHELL") ? STR("sh") : STR("")));
  map_put(interp->arena, &interp->inherited, label, (void *)known);
  return known;
}

void variable_export(Interp *interp, Word name, Word value, Span span) {
  Command command = {.setting = interp->code->setting,
                     .span = span,
                     .in_shell = interp->dialect->language->is_shell};
  VEC_PUSH(interp->arena, command.environment, (Assignment){name, value});
  interp->effects++;
  lint_command(interp->lint, &command, NULL);
}
