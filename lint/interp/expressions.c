// Literals, names and assignments.
#include "lint/interp/library/library.h"

static const Value *evaluate_list(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *list = NULL;
  Values run = {0};
  for (const Node *child = node->children;; child = child->next) {
    if (child && child->kind != NODE_SPREAD) {
      Value item = *interp_evaluate(interp, child);
      item.text.span = interp_span(interp, child);
      item.text.notation = NOTATION_LIST_ITEM;
      item.is_pending = item.is_loose = false;
      VEC_PUSH(interp->heap.scratch, run, heap_add(heap, item));
      continue;
    }
    list = list ? heap_concat(heap, list, heap_list(heap, run)) : heap_list(heap, run);
    if (!child) {
      Value written = *list;
      static const Outcome filled = {.failure.impossible = true};
      written.text.span = interp_span(interp, node);
      written.outcome = run.count ? &filled : NULL;
      return heap_cell(heap, heap_add(heap, written));
    }
    run = (Values){0};
    const Value *spread = interp_evaluate(interp, child->children);
    if (!heap_is_list(spread) && spread->kind != VALUE_NONE)
      spread = heap_many(heap, interp_element(interp, spread, interp_span(interp, child)));
    list = heap_concat(heap, list, spread);
  }
}

static const Value *evaluate_record(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *record = heap_object(heap, (Object){0});
  NODE_EACH (member, node->children) {
    if (member->kind != NODE_PAIR) {
      object_merge(heap, record->object, interp_evaluate(interp, member));
      continue;
    }
    Word key = heap_text_of(heap, interp_evaluate(interp, member->key));
    object_put(heap, record->object, key, interp_evaluate(interp, member->value));
  }
  return record;
}

static void run_yield(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  const Value *value = interp_evaluate(interp, node->children);
  Activation *activation = interp->activation;
  if (!activation)
    return;
  // A comprehension's condition may leave it out.
  if (interp->branches > activation->branches && !node_is(node->children, NODE_SPREAD) &&
      !value->text.prefix.len) {
    Value item = *value;
    item.is_loose = true;
    value = heap_add(heap, item);
  }
  const Value *more = node_is(node->children, NODE_SPREAD) ? heap_concat(heap, value, heap_none())
                                                           : heap_pair(heap, value, NULL);
  if (interp->loops && heap_items(heap, more).count)
    more = heap_many(heap, node_is(node->children, NODE_SPREAD) ? heap_element(heap, more) : value);
  Slot *slot = activation->yielded = activation->yielded ? activation->yielded : slot_new(heap);
  more = slot->value ? heap_concat(heap, slot->value, more) : more;
  if (interp_has_trait(interp, TRAIT_YIELDS_RESULT))
    slot_write(heap, slot, more);
  else
    slot->value = more;
}

void yields_begin(Interp *interp, Activation *activation) {
  activation->branches = interp->branches;
  if (!interp_has_trait(interp, TRAIT_YIELDS_RESULT))
    return;
  activation->yielded = slot_new(&interp->heap);
  activation->yielded->value = heap_list(&interp->heap, (Values){0});
}

const Value *yields_end(Activation *activation) {
  if (!activation->yielded)
    return NULL;
  activation->yielded->is_dead = true;
  return activation->yielded->value;
}

static const Value *evaluate_collection(Interp *interp, const Node *node) {
  Heap *heap = &interp->heap;
  Activation *outer = interp->activation;
  Frame *frame = interp->frame;
  Activation activation = {0};
  unsigned loops = interp->loops;
  interp->activation = &activation;
  interp->loops = 0;
  yields_begin(interp, &activation);
  interp->frame = frame_new(interp, frame);
  interp->frame->call = frame->call;
  interp_evaluate(interp, node->children);
  frame_leave(interp, frame);
  interp->activation = outer;
  interp->loops = loops;
  const Value *list = activation.yielded ? yields_end(&activation) : heap_list(heap, (Values){0});
  if (!(node->flags & NODE_BY_NAME))
    return heap_cell(heap, list);
  const Value *record = heap_object(heap, (Object){0});
  Values pairs = heap_items(heap, list);
  for (size_t i = 0; i < pairs.count; i++) {
    Values pair = heap_items(heap, pairs.items[i]);
    if (pair.count == 2)
      object_put(heap, record->object, heap_text_of(heap, pair.items[0]), pair.items[1]);
  }
  return record;
}

static const Value *evaluate_assignment(Interp *interp, const Node *node) {
  if (node->annotation && interp->frame->class && node_is(node->target, NODE_NAME))
    library_declare_field(interp, node);
  if (!node->value && !(node->flags & NODE_DECLARES))
    return heap_none();
  if (node->op == OP_NONE) {
    const Value *value = import_defer(interp, node->value);
    value = value ? value : interp_evaluate(interp, node->value);
    interp_assign(interp, node->target, value, node->flags);
    return value;
  }
  const Value *old = interp_evaluate(interp, node->target);
  bool in_place = interp_has_trait(interp, TRAIT_LIST_OPERATORS);
  if (in_place && node->op == OP_ADD && heap_is_list(old) && old->kind != VALUE_LIST) {
    list_change(interp, old, list_extended, interp_evaluate(interp, node->value));
    return old;
  }
  if (in_place && node->op == OP_UNION && old->kind == VALUE_OBJECT) {
    object_merge(&interp->heap, old->object, interp_evaluate(interp, node->value));
    return old;
  }
  const Value *value =
      interp_operate(interp, old, node->op, node->value, interp_span(interp, node));
  interp_assign(interp, node->target, value, node->flags);
  return value;
}

// A template outside any string is code that was not written here.
static const Value *evaluate_name(Interp *interp, const Node *node) {
  uint32_t start = node->start;
  Piece piece = {0};
  if (masked_next(&interp->unit->script, &start, node->end, &piece) && piece.hole) {
    // JSON was excused where it landed, and is data from here on.
    bool is_data = piece.hole->structure || piece.hole->marks & MARK_LITERAL;
    const Hole *hole = hole_mark(interp->arena, piece.hole, 0, is_data ? MARK_REPORTED : 0);
    if (hole->marks & MARK_LITERAL)
      hole = hole_widen(interp->arena, hole, hole->may & MAY_LETTERS ? MAY_LEAD | MAY_NEWLINE : 0);
    return heap_hole(&interp->heap, hole, piece.span);
  }
  return variable_read(interp, node->text, piece.span);
}

static const Value *evaluate_constant(Interp *interp, const Node *node) {
  static const Outcome truths[] = {{.success = {.impossible = true}},
                                   {.failure = {.impossible = true}}};
  bool is_true = str_equals_nocase(node->text, STR("true"));
  bool is_truth = is_true || str_equals_nocase(node->text, STR("false"));
  return heap_add(
      &interp->heap,
      (Value){.kind = VALUE_TEXT,
              .is_number = char_is_digit(str_at(node->text, str_at(node->text, 0) == '-')),
              .text = word_literal(interp->arena, node->text, interp_span(interp, node)),
              .outcome = is_truth ? &truths[is_true] : NULL});
}

static const Value *evaluate_literal(Interp *interp, const Node *node) {
  if (node->kind == NODE_STRING && node->children &&
      (node->children->kind != NODE_TEXT || node->children->next))
    return evaluate_string(interp, node);
  const Value **kept = interp_recent(interp, node, node->start);
  if (!*kept || (*kept)->check)
    *kept = (node->kind == NODE_STRING ? evaluate_string : evaluate_constant)(interp, node);
  return *kept;
}

static const Value *evaluate_index(Interp *interp, const Node *node) {
  const Value *container = interp_evaluate(interp, node->object);
  const Value *index = node->index ? interp_evaluate(interp, node->index) : heap_none();
  Span span = interp_span(interp, node);
  if (node->kind == NODE_INDEX)
    return index_look_up(interp, container, index,
                         interp_has_trait(interp, TRAIT_MISSING_KEYS_RAISE), span);
  return slice_read(interp, container, index,
                    node->limit ? interp_evaluate(interp, node->limit) : NULL, span);
}

static const Value *evaluate_other(Interp *interp, const Node *node) {
  Call parts = {.span = interp_span(interp, node)};
  NODE_EACH (child, node->children)
    call_add(interp, &parts, interp_evaluate(interp, child), parts.span);
  NODE_EACH (child, node->body)
    call_add(interp, &parts, interp_evaluate(interp, child), parts.span);
  return node->kind == NODE_OPAQUE || !parts.arguments.count ? heap_opaque()
                                                             : call_derived(interp, &parts);
}

const Value *expression_evaluate(Interp *interp, const Node *node) {
  switch (node->kind) {
  case NODE_YIELD:
    run_yield(interp, node);
    return heap_none();
  case NODE_ASSIGN:
    return evaluate_assignment(interp, node);
  case NODE_FUNCTION:
    return function_define(interp, node);
  case NODE_CLASS:
    return class_define(interp, node);
  case NODE_IMPORT:
    return module_import(interp, node);
  case NODE_NAME:
    return import_resolve(interp, evaluate_name(interp, node));
  case NODE_NULL:
    return str_is(node->text, "null") ? heap_null() : heap_none();
  case NODE_CONSTANT:
  case NODE_STRING:
    return evaluate_literal(interp, node);
  case NODE_LIST:
    return evaluate_list(interp, node);
  case NODE_RECORD:
    return evaluate_record(interp, node);
  case NODE_SPREAD:
    return interp_evaluate(interp, node->children);
  case NODE_COLLECT:
    return evaluate_collection(interp, node);
  case NODE_MEMBER:
    return import_resolve(interp, member_read(interp, interp_evaluate(interp, node->object),
                                              node->text, interp_span(interp, node)));
  case NODE_INDEX:
  case NODE_SLICE:
    return import_resolve(interp, evaluate_index(interp, node));
  case NODE_CALL:
    return evaluate_call(interp, node);
  case NODE_CHAIN:
    return evaluate_chain(interp, node);
  case NODE_NOT:
    return heap_truth(&interp->heap, outcome_not(interp_condition(interp, node->children)));
  default:
    return evaluate_other(interp, node);
  }
}
