// JSON text that a script makes of its values. It remembers which member holds what.
#include "lint/interp/library/library.h"
#include "lint/model/data.h"
#include "lint/model/disk.h"
#include "lint/programs/launches/checkouts.h"

// Past so many values, each of the rest stands for all that it holds.
enum { MOST_VALUES = 256, DEEPEST_VALUE = 6 };

typedef struct {
  Interp *interp;
  Span span;
  size_t values;
} Dump;

static bool is_plain_record(const Value *value) {
  return value->kind == VALUE_OBJECT && !value->object->source && !value->object->bases.count &&
         !value->object->others->value && !value->object->keys->value &&
         value->object->members.entries.count <= MOST_VALUES;
}

static const Data *data_of(Dump *dump, const Value *value, unsigned depth) {
  Arena *arena = dump->interp->arena;
  Heap *heap = &dump->interp->heap;
  value = checks_apply(heap, heap_contents(heap, value));
  bool has_room = ++dump->values <= MOST_VALUES && depth < DEEPEST_VALUE;
  if (value->kind == VALUE_TEXT && !value_summary(arena, value->text)->structure)
    return data_opaque(
        arena, hole_mark(arena, value_summary(arena, value->text),
                         word_names_pull_request(arena, (Word){.prefix = value->text.prefix})
                             ? MARK_PULL_REQUEST
                             : 0,
                         0));
  if (has_room && value->kind == VALUE_LIST && value->items.count <= MOST_VALUES) {
    DataList items = {0};
    VEC_EACH (const Value *const, item, value->items)
      VEC_PUSH(arena, items, data_of(dump, *item, depth + 1));
    return data_list(arena, data_any_of(arena, items, dump->span), dump->span);
  }
  if (!has_room || !is_plain_record(value))
    return data_opaque(arena, value_summary(arena, heap_part(heap, value, dump->span)->text));
  Data *record = data_record(arena, NULL);
  VEC_EACH (const MapEntry, entry, value->object->members.entries) {
    const Value *member = slot_read(heap, entry->value);
    if (member)
      data_put(arena, record, str_copy(arena, entry->key), data_of(dump, member, depth + 1),
               dump->span);
  }
  return record;
}

const Value *library_json(Interp *interp, const Value *value, Span span) {
  Heap *heap = &interp->heap;
  const Value *text =
      heap_confine(heap, heap_part(heap, value, span), MAY_ONE_LINE & ~(MAY_LEAD | MAY_BE_EMPTY));
  const WorkflowStep *step = interp->code->setting->step;
  bool is_safe = word_trust(text->text) <= TRUST_UNKNOWN;
  const Data *data = value->kind != VALUE_TEXT && (!is_safe || (step && step->has_pull_request))
                         ? data_of(&(Dump){interp, span, 0}, value, 0)
                         : NULL;
  // A commit's hash is trusted text, but a later step may check it out.
  if (is_safe && !(data && data_summary(interp->arena, data, span)->marks & MARK_PULL_REQUEST))
    return text;
  Hole json = *hole_mark(interp->arena, value_summary(interp->arena, text->text), MARK_LITERAL, 0);
  json.structure = data                  ? data
                   : heap_is_json(value) ? value->text.pieces->hole->structure
                                         : json.structure;
  return heap_hole(heap, ARENA_CLONE(interp->arena, json), span);
}
