// Reading and writing inside values: members, indexes and slices.
#include "lint/interp/library/library.h"

enum { MOST_BASES_SEARCHED = 64 };

static const Value *find_in_class(Interp *interp, Object *object, Word name, bool only_bases,
                                  unsigned *searched) {
  const Value *found = only_bases ? NULL : object_get(&interp->heap, object, name);
  // What lies under unknown keys does not hide a method.
  bool is_vague = found && object->bases.count && object->others->value &&
                  !object_has(&interp->heap, object, name.prefix);
  const Value *inherited = NULL;
  for (size_t i = 0; (!found || is_vague) && !inherited && i < object->bases.count &&
                     ++*searched < MOST_BASES_SEARCHED;
       i++)
    if (object->bases.items[i]->kind == VALUE_OBJECT)
      inherited = find_in_class(interp, object->bases.items[i]->object, name, false, searched);
  return inherited && (!found || inherited->kind == VALUE_FUNCTION)
             ? heap_join(&interp->heap, found, inherited)
             : found;
}

static const Value *bind(Interp *interp, const Value *member, const Value *object) {
  if (member->kind != VALUE_FUNCTION || member->receiver)
    return member;
  unsigned flags = member->function->definition->flags;
  bool is_class = object->object->is_class;
  bool takes_object = interp->dialect->receiver || (member->function->owner && !is_class);
  if (flags & NODE_STATIC || !(takes_object || flags & NODE_OF_CLASS))
    return member;
  Value receiver = *(flags & NODE_OF_CLASS && !is_class && object->object->bases.count
                         ? object->object->bases.items[0]
                         : object);
  receiver.above = NULL;
  Value bound = *member;
  bound.receiver = heap_add(&interp->heap, receiver);
  return heap_add(&interp->heap, bound);
}

const Value *member_find(Interp *interp, const Value *object, Str name) {
  if (object->kind != VALUE_OBJECT)
    return NULL;
  unsigned searched = 0;
  Word key = {.prefix = name};
  Object *start = object->above ? (Object *)object->above : object->object;
  const Value *found = find_in_class(interp, start, key, object->above, &searched);
  if (!found || !heap_may_be_function(found))
    return found;
  Values choices = heap_choices(&found);
  const Value *bound = NULL;
  for (size_t i = 0; i < choices.count; i++)
    bound = heap_join(&interp->heap, bound, bind(interp, choices.items[i], object));
  return bound;
}

const Value *member_special(Interp *interp, const Value *object, const char *name) {
  // A table may hold a function under any key, and that is no method of the table.
  const Value *method = object->kind == VALUE_OBJECT && object->object->bases.count
                            ? member_find(interp, object, str_from(name))
                            : NULL;
  return method && method->kind == VALUE_FUNCTION ? method : NULL;
}

const Value *member_computed(Interp *interp, const Value *object, Word name, Span span) {
  if (object->kind == VALUE_OBJECT && object->object == frame_of_file(interp)->variables &&
      !name.open)
    return library_global(interp, name.prefix, span);
  const Value *getter = member_special(interp, object, "__getattr__");
  return getter ? interp_call_with(
                      interp, getter,
                      heap_text(&interp->heap,
                                name.open ? name : word_literal(interp->arena, name.prefix, span)),
                      NULL, span)
                : NULL;
}

// A member of text that may be parsed JSON.
static const Value *part_of_text(Interp *interp, const Value *text, Word key, Span span) {
  // JavaScript keeps a match's named groups in this member.
  if (word_is(key, "groups") && heap_is_match(text))
    return text;
  const Value *group = library_group(interp, text, key);
  if (group != text)
    return group;
  const Value *part = value_summary(interp->arena, text->text)->structure
                          ? heap_json_member(&interp->heap, text, key, span)
                          : heap_part(&interp->heap, text, span);
  return word_is_known(key) ? checks_share(&interp->heap, part, text, key.prefix) : part;
}

static const Value *read_object(Interp *interp, const Value *object, Word key, Span span) {
  const Value *member = word_is_known(key) ? member_find(interp, object, key.prefix)
                                           : object_get(&interp->heap, object->object, key);
  member = member ? member : member_computed(interp, object, key, span);
  if (member && member->kind == VALUE_FUNCTION && member->function->definition->flags & NODE_GETTER)
    return interp_call(interp, member, &(Call){.span = span});
  bool is_own = word_is_known(key) && member && member != object->object->others->value;
  if (object->object->source && !is_own)
    return heap_join(&interp->heap, member, library_member(interp, object->object, key, span));
  return member;
}

// That member of any one of the items.
static const Value *member_of_items(Interp *interp, const Value *list, Str name, Span span) {
  Heap *heap = &interp->heap;
  if (!interp_has_time(interp))
    return heap_part(heap, list, span);
  const Value *item = heap_element(heap, list);
  // Lists may hold each other.
  Values choices = heap_choices(&item);
  const Value *members = NULL;
  for (size_t i = 0; i < choices.count; i++)
    members = heap_join(heap, members,
                        heap_is_list(choices.items[i])
                            ? heap_part(heap, choices.items[i], span)
                            : member_read(interp, choices.items[i], name, span));
  return members;
}

const Value *member_read(Interp *interp, const Value *object, Str name, Span span) {
  const Value *result = NULL;
  Values choices = heap_choices(&object);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *each = choices.items[i];
    if (each->kind == VALUE_CELL && object->outcome)
      each = heap_with_outcome(&interp->heap, each, *object->outcome);
    Word key = {.prefix = name};
    const Value *member = each->kind == VALUE_OBJECT ? read_object(interp, each, key, span) : NULL;
    if (each->kind == VALUE_FUNCTION && str_is(name, "prototype"))
      member = function_prototype(interp, each);
    if (!member || (each->kind == VALUE_OBJECT && member == each->object->others->value))
      member = heap_join(&interp->heap, member, library_attribute(interp, each, name, span));
    if (!member && each->kind == VALUE_TEXT)
      member = part_of_text(interp, each, key, span);
    if (!member && heap_is_list(each) && interp_has_trait(interp, TRAIT_MEMBERS_OF_ITEMS))
      member = member_of_items(interp, each, name, span);
    // A dictionary has no more than was put in it. Anything else may be changed elsewhere.
    bool is_record =
        each->kind == VALUE_OBJECT && !each->object->bases.count && !each->object->is_scope;
    if (!member)
      member = is_record ? heap_none() : interp_unknown(interp, span, "is set elsewhere");
    result = heap_join(&interp->heap, result, checks_replacement(&interp->heap, member));
  }
  return result;
}

const Value *member_any(Interp *interp, const Value *object, Word name, Span span) {
  const Value *any = NULL;
  const Value *owner = object;
  for (unsigned depth = 0; owner->kind == VALUE_OBJECT && depth < MOST_BASES_SEARCHED; depth++) {
    for (size_t i = 0; i < owner->object->members.entries.count; i++) {
      Str key = owner->object->members.entries.items[i].key;
      if (str_equals(str_slice(key, 0, name.prefix.len), name.prefix) &&
          !str_starts_with(key, "__"))
        any = heap_join(&interp->heap, any, member_find(interp, object, key));
    }
    owner = owner->object->bases.count ? owner->object->bases.items[0] : heap_none();
  }
  return heap_join(&interp->heap, any, index_read(interp, object, name, span));
}

static bool parse_index(Word key, uint64_t *index, bool *from_end) {
  Str number = key.prefix;
  *from_end = str_consume(&number, "-");
  return word_is_known(key) && str_to_number(number, UINT32_MAX, index);
}

// Any item that sorting or filtering can have brought to the index. Null if none has moved.
static const Value *loose_item(Heap *heap, Values items, size_t index) {
  Values found = {0};
  bool has_loose = false;
  for (size_t i = 0, firm = 0; i < items.count && firm <= index; i++) {
    const Value *item = items.items[i];
    has_loose = has_loose || item->is_loose;
    if (has_loose && (item->is_loose || i >= index))
      VEC_PUSH(heap->scratch, found, item);
    firm += !item->is_loose && !item->text.repeats;
  }
  return found.count > 1 ? heap_join(heap, heap_item(heap, items, index),
                                     heap_element(heap, heap_list(heap, found)))
                         : NULL;
}

static const Value *read_list(Interp *interp, Values items, Word key) {
  uint64_t index = 0;
  bool from_end = false;
  bool is_number = parse_index(key, &index, &from_end);
  // What was not known before it was added to may be a table as well.
  if (word_is_known(key) && str_is_name(key.prefix) && items.count > 1 &&
      items.items[0]->text.repeats && word_trust(items.items[0]->text) == TRUST_UNKNOWN)
    return heap_one_of(&interp->heap, items.items[0]);
  for (size_t i = 0; is_number && from_end && i < index; i++)
    is_number = i < items.count && !items.items[items.count - 1 - i]->text.repeats &&
                !items.items[items.count - 1 - i]->is_loose;
  // In a command such an item is one word. Here it stands for all that the loop has added.
  if (is_number && !from_end && items.count && index + 1 >= items.count &&
      VEC_LAST(items)->recurs) {
    Value one = *checks_apply(&interp->heap, VEC_LAST(items));
    one.recurs = false;
    return checks_share(&interp->heap, heap_add(&interp->heap, one), VEC_LAST(items), key.prefix);
  }
  const Value *item = is_number && !from_end ? loose_item(&interp->heap, items, index) : NULL;
  if (!item && is_number)
    item = heap_item(&interp->heap, items, from_end ? items.count - index : index);
  if (item)
    return item;
  return is_number ? heap_none() : heap_element(&interp->heap, heap_list(&interp->heap, items));
}

const Value *index_read(Interp *interp, const Value *container, Word key, Span span) {
  container = heap_contents(&interp->heap, container);
  const Value *result = NULL;
  Values choices = heap_choices(&container);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *each = choices.items[i];
    const Value *getter = member_special(interp, each, "__getitem__");
    const Value *item =
        each->kind == VALUE_LIST   ? read_list(interp, each->items, key)
        : each->kind == VALUE_TEXT ? part_of_text(interp, each, key, span)
        : getter ? interp_call_with(interp, getter, heap_text(&interp->heap, key), NULL, span)
        : each->kind == VALUE_OBJECT ? read_object(interp, each, key, span)
        : word_is_known(key)         ? library_attribute(interp, each, key.prefix, span)
                                     : NULL;
    // A named tuple, or an object that is unpacked.
    if (!item && each->kind == VALUE_OBJECT && each->object->bases.count)
      item = heap_part(&interp->heap, each, span);
    result = heap_join(&interp->heap, result,
                       item ? checks_replacement(&interp->heap, item) : heap_none());
  }
  return result;
}

// Such an index of a match, as in `m[m.length - 1]`, is taken for a group's.
static bool is_worked_out(const Value *index) {
  VEC_EACH (const Word, each, index->alternatives)
    if (!each->open && !char_in(str_at(each->prefix, 0), "123456789"))
      return false;
  return index->text.open && !index->check;
}

const Value *index_look_up(Interp *interp, const Value *container, const Value *key, bool raises,
                           Span span) {
  const Value *getter = library_item_getter(interp, container, span);
  if (getter)
    return interp_call_with(interp, getter, key, NULL, span);
  Word name = heap_text_of(&interp->heap, key);
  if (heap_is_match(container) && key->kind == VALUE_TEXT && is_worked_out(key))
    name = (Word){.prefix = STR("-1")};
  // In JavaScript an index also finds an object's methods.
  bool may_be_method = name.open && container->kind == VALUE_OBJECT &&
                       container->object->bases.count &&
                       interp_has_trait(interp, TRAIT_KEYS_ARE_MEMBERS);
  const Value *item = (may_be_method ? member_any : index_read)(interp, container, name, span);
  // The key may be missing, which says nothing of the member.
  if (name.open && item->check && !raises && container->kind == VALUE_OBJECT)
    item = heap_join(&interp->heap, item, heap_none());
  if (key->check && container->kind == VALUE_OBJECT && container->object->adds_keys)
    heap_assign(&interp->heap, container->object->keys,
                heap_join(&interp->heap, container->object->keys->value, key));
  bool is_table = container->kind == VALUE_OBJECT && !container->object->source &&
                  !container->object->bases.count && !container->object->others->value;
  if (!is_table || !key->check)
    return item;
  Outcome is_there = interp_contains(interp, container, key);
  if (raises && !container->object->adds_keys && container->object->members.entries.count) {
    if (interp->raised)
      join_arrive(&interp->heap, interp->raised);
    checks_assume(&interp->heap, is_there.success);
  }
  return heap_with_outcome(&interp->heap, heap_with_absent(&interp->heap, item, MAY_BE_UNDEFINED),
                           is_there);
}

size_t list_position(Values items, Word index) {
  uint64_t count = 0;
  bool from_end = false;
  if (!parse_index(index, &count, &from_end))
    return SIZE_MAX;
  count = count < items.count ? count : items.count;
  for (size_t i = 0; i < count; i++)
    if (items.items[from_end ? items.count - 1 - i : i]->text.repeats)
      return SIZE_MAX;
  return from_end ? items.count - count : count;
}

size_t list_marker(Values items) {
  size_t at = 0;
  while (at < items.count && !word_is(items.items[at]->text, "--"))
    at++;
  return at;
}

// Sorting and filtering are not followed, so an untrusted item is never taken to be cut off.
static const Value *list_before(Heap *heap, const Value *container, const Value *end) {
  const Value *list = heap_contents(heap, container);
  size_t count = end && end->kind == VALUE_TEXT && list->kind == VALUE_LIST
                     ? list_position(list->items, end->text)
                     : SIZE_MAX;
  if (count == SIZE_MAX)
    return container;
  Values kept = {0};
  for (size_t i = 0; i < list->items.count; i++)
    if (i < count || heap_threat(heap, list->items.items[i]).trust > TRUST_UNKNOWN)
      VEC_PUSH(heap->scratch, kept, list->items.items[i]);
  return heap_list(heap, kept);
}

const Value *slice_read(Interp *interp, const Value *container, const Value *start,
                        const Value *end, Span span) {
  Heap *heap = &interp->heap;
  uint64_t skipped = 0;
  bool is_number =
      start &&
      (start->kind == VALUE_NONE ||
       (word_is_known(start->text) && str_to_number(start->text.prefix, UINT32_MAX, &skipped)));
  if (heap_is_list(container)) {
    const Value *rest = is_number ? heap_skip(heap, list_before(heap, container, end), skipped)
                                  : heap_many(heap, heap_element(heap, container));
    // A check of some of the items says nothing of the others.
    return heap_cell(heap, end || !is_number ? checks_renew(heap, rest, 0) : rest);
  }
  // Only a byte-order mark or a space can go from the start of JSON that is still to be parsed.
  if (is_number && skipped == 1 && !end && heap_is_json(container))
    return heap_hole(heap, hole_widen(interp->arena, container->text.pieces->hole, MAY_LEAD), span);
  return is_number && !skipped
             ? heap_hole(heap, value_summary(interp->arena, heap_text_of(heap, container)), span)
             : heap_part(heap, container, span);
}

void list_change(Interp *interp, const Value *container,
                 const Value *(*change)(Interp *interp, const Value *list, const Value *argument),
                 const Value *argument) {
  Heap *heap = &interp->heap;
  Values choices = heap_choices(&container);
  for (size_t i = 0; i < choices.count; i++) {
    if (choices.items[i]->kind != VALUE_CELL)
      continue;
    const Value *before = heap_contents(heap, choices.items[i]);
    Values lists = heap_choices(&before);
    const Value *after = NULL;
    for (size_t j = 0; j < lists.count; j++)
      after = heap_join(heap, after, change(interp, lists.items[j], argument));
    after = change == list_extended && heap_is_list(argument) && choices.count == 1
                ? heap_as_sum(heap, after, before, argument)
                : heap_with_outcome(heap, after, (Outcome){0});
    // A second round would only add the same items again.
    uint32_t carried = heap->carried;
    heap_assign(heap, choices.items[i]->cell, after);
    if (heap_threat(heap, argument).trust <= TRUST_UNKNOWN)
      heap->carried = carried;
    else if (!heap->call_depth)
      map_add(interp->arena, &interp->shared,
              (Str){(const char *)&choices.items[i]->cell, sizeof(Slot *)});
  }
}

const Value *list_extended(Interp *interp, const Value *list, const Value *more) {
  return (interp->repeating ? heap_append_again : heap_concat)(&interp->heap, list, more);
}

// `change` holds the index and the value.
static const Value *list_with_item(Interp *interp, const Value *list, const Value *change) {
  Heap *heap = &interp->heap;
  Values items = list->items;
  const Value *item = change->items.items[1];
  size_t index = list_position(items, change->items.items[0]->text);
  if (index == items.count || !items.count)
    return heap_concat(heap, list,
                       index == SIZE_MAX ? heap_many(heap, item) : heap_pair(heap, item, NULL));
  if (index == SIZE_MAX || items.items[index]->text.repeats) {
    index = heap_threat(heap, item).trust > TRUST_UNKNOWN ? list_marker(items) : items.count;
    const Value *start =
        heap_concat(heap, heap_list(heap, (Values){items.items, index, 0}), heap_many(heap, item));
    return heap_concat(heap, start,
                       heap_list(heap, (Values){items.items + index, items.count - index, 0}));
  }
  items.items = arena_copy(interp->arena, items.items, items.count * sizeof(Value *));
  items.items[index] = item;
  return heap_list(heap, items);
}

void index_write(Interp *interp, const Value *container, Word key, const Value *value, Span span) {
  Heap *heap = &interp->heap;
  value = heap_store(heap, value, span, "stored in", span_text(span));
  if (word_trust(value->text) >= TRUST_CALLER)
    map_add(interp->arena, &interp->shared, key.prefix);
  if (heap_is_list(container))
    list_change(interp, container, list_with_item, heap_pair(heap, heap_text(heap, key), value));
  Values choices = heap_choices(&container);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *each = choices.items[i];
    if (each->kind == VALUE_FUNCTION && word_is(key, "prototype"))
      class_inherit(interp, each, value);
    if (each->kind != VALUE_OBJECT)
      continue;
    const Value *setter =
        each->object->bases.count && word_is_known(key)
            ? member_find(interp, each, str_concat(interp->arena, key.prefix, STR("=")))
            : NULL;
    if (setter && setter->kind == VALUE_FUNCTION) {
      interp_call_with(interp, setter, value, NULL, span);
      continue;
    }
    if (each == library_environment(interp))
      variable_export(interp, word_at(interp->arena, key, span),
                      word_at(interp->arena, heap_text_of(heap, value), span), span);
    object_put(heap, each->object, key,
               choices.count > 1 ? heap_join(heap, object_get(heap, each->object, key), value)
                                 : value);
  }
}
