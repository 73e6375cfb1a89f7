// Dictionaries, instances and scopes: members by name, each in a slot of its own.
#include "lint/interp/heap.h"
#include "lint/model/data.h"

// Further members of a dictionary are kept together, so that copying or searching it is bounded.
enum { MOST_MEMBERS = 128, DEEPEST_MERGE = 2, MOST_JSON_MERGES = 64 };

const Value *heap_object(Heap *heap, Object object) {
  object.others = slot_new(heap);
  object.keys = slot_new(heap);
  return heap_add(heap,
                  (Value){.kind = VALUE_OBJECT, .object = ARENA_CLONE(heap->scratch, object)});
}

Slot *object_slot(Heap *heap, Object *object, Str name, bool create) {
  Slot *slot = map_get(&object->members, name);
  if (slot || !create)
    return slot;
  slot = slot_new(heap);
  slot->born = object->keys->born;
  slot->call_depth = object->call_depth;
  slot->read_at = object->keys->read_at;
  map_put(heap->scratch, &object->members, name, slot);
  return slot;
}

bool object_has(Heap *heap, Object *object, Str name) {
  Slot *slot = object_slot(heap, object, name, false);
  return slot && slot_read(heap, slot);
}

const Value *object_get(Heap *heap, Object *object, Word key) {
  const Value *found = slot_read(heap, object->others);
  if (word_is_known(key)) {
    // Made now, so that a summary that found it missing learns when it is set.
    bool may_add = !object->is_scope && object->members.entries.count < MOST_MEMBERS;
    Slot *slot = object_slot(heap, object, key.prefix, may_add && heap->watched_since);
    const Value *member = slot ? slot_read(heap, slot) : NULL;
    member = !member && slot && object->is_scope ? slot->last : member;
    const Value *either = heap_join(heap, member ? checks_apply(heap, member) : NULL,
                                    found ? checks_apply(heap, found) : NULL);
    // What lies under unknown keys is another value for each key.
    return !found || !found->check
               ? either
               : checks_share(heap, either, found,
                              str_concat(heap->arena, key.prefix,
                                         (Str){(const char *)&member, member ? sizeof member : 0}));
  }
  found = found && found->check ? checks_renew(heap, found, 0) : found;
  slot_read(heap, object->keys);
  for (size_t i = 0; i < object->members.entries.count && i < MOST_MEMBERS; i++) {
    const Value *member = slot_read(heap, object->members.entries.items[i].value);
    found = heap_join(heap, found, member ? checks_apply(heap, member) : NULL);
  }
  return found;
}

void object_put(Heap *heap, Object *object, Word key, const Value *value) {
  bool has_room = object->is_scope || object->members.entries.count < MOST_MEMBERS;
  Slot *slot = word_is_known(key) ? object_slot(heap, object, key.prefix, has_room) : NULL;
  if (slot) {
    heap_assign(heap, slot, value);
    return;
  }
  heap_assign(heap, object->others, heap_join(heap, object->others->value, value));
  heap_assign(heap, object->keys, heap_join(heap, object->keys->value, heap_text(heap, key)));
}

const Value *heap_json_member(Heap *heap, const Value *text, Word key, Span span) {
  Arena *arena = heap->arena;
  const Data *data = data_from_json(arena, text->text, span);
  data = word_is_known(key) && !str_is_digits(str_skip(key.prefix, str_at(key.prefix, 0) == '-'))
             ? data_member(arena, data, key.prefix, span)
             : data_item(arena, data, span);
  Word value = data_is_compound(arena, data) ? data_to_json(arena, data, span)
                                             : data_text(arena, data, span);
  // A field that is not listed may hold some that are.
  if (data->kind == DATA_FIELD && word_trust(value) == TRUST_UNKNOWN) {
    Hole *hole = ARENA_CLONE(arena, *value_summary(arena, value));
    hole->structure = data;
    value = word_from_hole(arena, hole, span);
  }
  return heap_text(heap, value);
}

// False unless `text` is JSON whose members are all listed, but for some of unknown trust.
static bool merge_json(Heap *heap, Object *object, const Value *text) {
  const Data *record = heap_is_json(text) && heap->json_merges++ < MOST_JSON_MERGES
                           ? text->text.pieces->hole->structure
                           : NULL;
  Span span = text->text.span;
  const Hole *rest = record && record->kind == DATA_RECORD && record->rest
                         ? data_summary(heap->arena, record->rest, span)
                         : hole_opaque();
  if (!record || record->kind != DATA_RECORD || rest->trust > TRUST_UNKNOWN ||
      (record->rest && record->rest->kind == DATA_RECORD) ||
      record->members->entries.count > MOST_MEMBERS)
    return false;
  VEC_EACH (const MapEntry, entry, record->members->entries) {
    Word key = word_literal(heap->arena, entry->key, span);
    // The text may lack a member that it can have.
    object_put(
        heap, object, key,
        heap_join(heap, object_get(heap, object, key), heap_json_member(heap, text, key, span)));
  }
  if (record->rest)
    object_put(heap, object, heap_opaque()->text, heap_hole(heap, rest, span));
  return true;
}

void object_merge(Heap *heap, Object *object, const Value *other) {
  Values choices = heap_choices(&other);
  for (size_t i = 0; i < choices.count; i++) {
    other = choices.items[i];
    if (merge_json(heap, object, other))
      continue;
    if (other->kind != VALUE_OBJECT) {
      // A model's own table has any keys. JSON that a script has written has the script's.
      const Hole *whole = other->check ? value_summary(heap->arena, other->text) : hole_opaque();
      bool has_any_keys = whole->trust == TRUST_OUTSIDER && !whole->structure;
      const Value *part = heap_part(heap, other, other->text.span);
      if (part->check)
        object_put(heap, object, (has_any_keys ? part : heap_opaque())->text, part);
      continue;
    }
    Object *from = other->object;
    object->source = object->source ? object->source : from->source;
    for (size_t n = 0; n < from->members.entries.count && n < MOST_MEMBERS; n++) {
      MapEntry entry = from->members.entries.items[n];
      Word key = word_literal(heap->arena, entry.key, other->text.span);
      const Value *member = slot_read(heap, entry.value);
      if (member)
        object_put(heap, object, key,
                   choices.count > 1 ? heap_join(heap, object_get(heap, object, key), member)
                                     : member);
    }
    if (!slot_read(heap, from->others) || !slot_read(heap, from->keys))
      continue;
    Word key = from->keys->value->text;
    object_put(heap, object, key.open ? key : value_part(heap->arena, key, other->text.span),
               from->others->value);
  }
}

static bool is_record(const Value *value) {
  return value->kind == VALUE_OBJECT && !value->object->bases.count && !value->object->is_scope &&
         !value->object->is_class && !value->object->source && !value->object->others->value;
}

const Value *object_join(Heap *heap, const Value *a, const Value *b) {
  // Records may hold each other, hence the bound.
  if (!is_record(a) || !is_record(b) || heap->merges >= DEEPEST_MERGE)
    return NULL;
  const Value *joined = a;
  heap->merges++;
  for (size_t i = 0; i < b->object->members.entries.count; i++) {
    MapEntry member = b->object->members.entries.items[i];
    Slot *slot = object_slot(heap, a->object, member.key, false);
    const Value *known = slot ? slot_read(heap, slot) : NULL;
    const Value *either = heap_join(heap, known, slot_read(heap, member.value));
    if (either == known)
      continue;
    if (joined == a) {
      joined = heap_object(heap, (Object){0});
      VEC_EACH (const MapEntry, each, a->object->members.entries)
        slot_settle(object_slot(heap, joined->object, each->key, true),
                    slot_read(heap, each->value));
    }
    slot_settle(object_slot(heap, joined->object, member.key, true), either);
  }
  heap->merges--;
  return joined->object->members.entries.count <= MOST_MEMBERS ? joined : NULL;
}
