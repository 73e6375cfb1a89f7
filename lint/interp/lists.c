// Lists: a shell's arrays and arguments, and the lists, tuples and sets of other languages.
#include "lint/interp/heap.h"

enum { LONGEST_LIST = 96, MOST_NAMED_KEYS = 8 };

static const Value *repeating(Heap *heap, const Value *item, bool repeats) {
  if (item->text.repeats == repeats)
    return item;
  Value changed = *item;
  changed.text.repeats = repeats;
  return heap_add(heap, changed);
}

// With one untrusted item, the result shares its check.
static const Value *any_of(Heap *heap, Values items) {
  const Value *any = NULL;
  Slot *check = NULL;
  size_t untrusted = 0;
  for (size_t i = 0; i < items.count; i++) {
    any = heap_join(heap, any, checks_apply(heap, items.items[i]));
    untrusted += items.items[i]->check != NULL;
    check = items.items[i]->check ? items.items[i]->check : check;
  }
  if (!any)
    return heap_opaque();
  Value element = *any;
  element.check = untrusted == 1 && any->check ? check : any->check;
  element.text.repeats = false;
  return element.check == any->check && !any->text.repeats ? any : heap_add(heap, element);
}

const Value *heap_list(Heap *heap, Values items) {
  if (items.count > LONGEST_LIST) {
    Values rest = {items.items + LONGEST_LIST - 1, items.count - LONGEST_LIST + 1, 0};
    items = (Values){arena_copy(heap->scratch, items.items, LONGEST_LIST * sizeof(Value *)),
                     LONGEST_LIST, 0};
    VEC_LAST(items) = repeating(heap, any_of(heap, rest), true);
  }
  return heap_add(heap, (Value){.kind = VALUE_LIST, .items = items});
}

const Value *heap_pair(Heap *heap, const Value *first, const Value *second) {
  const Value *pair[] = {first, second};
  return heap_list(heap, (Values){ARENA_CLONE(heap->scratch, pair), second ? 2 : 1, 0});
}

const Value *heap_words(Heap *heap, Words words) {
  Values items = {ARENA_ARRAY(heap->scratch, const Value *, words.count), words.count, 0};
  for (size_t i = 0; i < words.count; i++)
    items.items[i] = heap_add(heap, (Value){.kind = VALUE_TEXT, .text = words.items[i]});
  return heap_list(heap, items);
}

const Value *heap_many(Heap *heap, const Value *item) {
  return heap_pair(heap, repeating(heap, item, true), NULL);
}

const Value *heap_cell(Heap *heap, const Value *list) {
  Slot *cell = slot_new(heap);
  slot_write(heap, cell, list);
  return heap_add(heap, (Value){.kind = VALUE_CELL, .cell = cell});
}

const Value *heap_cell_from(Heap *heap, const Value *list, const Value *origin) {
  Value cell = *heap_cell(heap, list);
  cell.receiver = heap_pair(heap, list, origin);
  return heap_add(heap, cell);
}

const Value *heap_origin(Heap *heap, const Value *value) {
  const Value *made = value->kind == VALUE_CELL ? value->receiver : NULL;
  return made && made->kind == VALUE_LIST && slot_read(heap, value->cell) == made->items.items[0]
             ? made->items.items[1]
             : NULL;
}

bool heap_is_list(const Value *value) {
  Values choices = heap_choices(&value);
  for (size_t i = 0; i < choices.count; i++)
    if (choices.items[i]->kind == VALUE_LIST || choices.items[i]->kind == VALUE_CELL)
      return true;
  return false;
}

const Value *heap_contents(Heap *heap, const Value *value) {
  if (value->kind == VALUE_CELL)
    return slot_read(heap, value->cell) ? value->cell->value : value->cell->last;
  const Value *contents = NULL;
  for (size_t i = 0; value->kind == VALUE_CHOICE && i < value->items.count; i++)
    contents = heap_join(heap, contents, heap_contents(heap, value->items.items[i]));
  return contents ? contents : value;
}

Outcome heap_has_items(Heap *heap, const Value *list, bool is_unchanged) {
  Outcome held = list->absent ? (Outcome){0} : heap_outcome(heap_contents(heap, list));
  Facts empty = outcome_together(heap->scratch, heap_outcome(list), held).failure;
  empty.impossible = empty.impossible && is_unchanged;
  return (Outcome){.failure = empty};
}

const Value *heap_filled(Heap *heap, const Value *list) {
  return heap->worst > TRUST_UNKNOWN ? heap_with_outcome(heap, list, outcome_certain(true)) : list;
}

const Value *heap_as_sum(Heap *heap, const Value *both, const Value *a, const Value *b) {
  return heap_with_outcome(heap, both,
                           outcome_together(heap->scratch, heap_has_items(heap, a, true),
                                            heap_has_items(heap, b, true)));
}

static const Value *as_list(Heap *heap, const Value *value) {
  if (value->kind == VALUE_NONE)
    return heap_list(heap, (Values){0});
  return value->kind == VALUE_LIST ? value : heap_many(heap, heap_element(heap, value));
}

Values heap_items(Heap *heap, const Value *value) {
  value = heap_contents(heap, value);
  Values choices = heap_choices(&value);
  const Value *list = as_list(heap, choices.items[0]);
  for (size_t i = 1; i < choices.count; i++)
    list = heap_merge_lists(heap, list, as_list(heap, choices.items[i]), true);
  return list->items;
}

Words heap_item_words(Heap *heap, const Value *value) {
  Values items = heap_items(heap, value);
  Words words = {ARENA_ARRAY(heap->arena, Word, items.count), items.count, 0};
  for (size_t i = 0; i < items.count; i++)
    words.items[i] = heap_text_of(heap, checks_apply(heap, items.items[i]));
  return words;
}

static const Value *concat_items(Heap *heap, Values a, Values b) {
  // The last item of a full list already stands for more fixed text.
  if (a.count == LONGEST_LIST && b.count == 1 && b.items[0]->kind == VALUE_TEXT &&
      !b.items[0]->check && VEC_LAST(a)->text.repeats && !VEC_LAST(a)->alternatives.count)
    return heap_list(heap, a);
  Values both = {ARENA_ARRAY(heap->scratch, const Value *, a.count + b.count), a.count + b.count,
                 0};
  for (size_t i = 0; i < both.count; i++)
    both.items[i] = i < a.count ? a.items[i] : b.items[i - a.count];
  return heap_list(heap, both);
}

const Value *heap_concat(Heap *heap, const Value *a, const Value *b) {
  a = heap_contents(heap, a);
  b = heap_contents(heap, b);
  Values starts = heap_choices(&a);
  Values ends = heap_choices(&b);
  const Value *result = NULL;
  for (size_t i = 0; i < starts.count; i++)
    for (size_t j = 0; j < ends.count; j++)
      result = heap_join(heap, result,
                         concat_items(heap, as_list(heap, starts.items[i])->items,
                                      as_list(heap, ends.items[j])->items));
  return result;
}

const Value *heap_skip(Heap *heap, const Value *list, size_t count) {
  list = heap_contents(heap, list);
  Values choices = heap_choices(&list);
  const Value *result = NULL;
  for (size_t i = 0; i < choices.count; i++) {
    // The first item of a match is the whole of it.
    Values items =
        as_list(heap, count ? heap_groups(heap, choices.items[i]) : choices.items[i])->items;
    size_t left = count;
    for (; left && items.count && !items.items[0]->text.repeats; left--)
      items = (Values){items.items + 1, items.count - 1, 0};
    const Value *rest = heap_list(heap, items);
    // What now comes first is not what was checked as the first.
    if (left && items.count) {
      Value any = *any_of(heap, items);
      any.check = NULL;
      rest = heap_many(heap, heap_add(heap, any));
    }
    result = heap_join(heap, result, rest);
  }
  return result;
}

const Value *heap_blur(Heap *heap, const Value *list, size_t kept) {
  Values items = heap_items(heap, list);
  if (kept >= items.count)
    return heap_list(heap, items);
  const Value *rest =
      checks_renew(heap, any_of(heap, (Values){items.items + kept, items.count - kept, 0}), 0);
  return concat_items(heap, (Values){items.items, kept, 0}, heap_many(heap, rest)->items);
}

const Value *heap_item(Heap *heap, Values items, size_t index) {
  for (; index && items.count && !items.items[0]->text.repeats; index--)
    items = (Values){items.items + 1, items.count - 1, 0};
  if (!items.count || !items.items[0]->text.repeats)
    return items.count ? checks_apply(heap, items.items[0]) : NULL;
  const Value *any = any_of(heap, items);
  return checks_share(heap, any, any, (Str){(const char *)&index, sizeof index});
}

const Value *heap_one_of(Heap *heap, const Value *items) {
  Value one = *checks_apply(heap, items);
  one.check = NULL;
  one.text.repeats = false;
  const Value *element = heap_add(heap, one);
  if (!element->check || !items->check)
    return element;
  element->check->via = items->check;
  return checks_note(element, items->check->attributes & (CHECK_OF_STRING | CHECK_OF_CHARACTER));
}

const Value *heap_element(Heap *heap, const Value *value) {
  value = heap_contents(heap, value);
  if (value->kind == VALUE_LIST)
    return heap_one_of(heap, any_of(heap, value->items));
  const Value *any = NULL;
  for (size_t i = 0; value->kind == VALUE_CHOICE && i < value->items.count; i++)
    any = heap_join(heap, any, heap_element(heap, value->items.items[i]));
  if (value->kind != VALUE_OBJECT)
    return any ? any : heap_part(heap, value, value->text.span);
  any = slot_read(heap, value->object->keys);
  if (value->object->members.entries.count > MOST_NAMED_KEYS)
    return heap_join(heap, any, heap_opaque());
  VEC_EACH (const MapEntry, member, value->object->members.entries)
    any = heap_join(heap, any,
                    heap_text(heap, word_literal(heap->arena, member->key, value->text.span)));
  return any ? any : heap_opaque();
}

static bool is_same_item(const Value *a, const Value *b) {
  return a == b ||
         (a->kind == VALUE_TEXT && b->kind == VALUE_TEXT && a->check == b->check &&
          a->is_number == b->is_number && a->recurs == b->recurs && value_equals(a->text, b->text));
}

// An option or a subcommand, unlike a message or a record, makes a list a different command.
static bool has_plain_word(Values items, size_t from) {
  for (size_t i = from; i < items.count; i++)
    if (items.items[i]->text.prefix.len && !str_contains(items.items[i]->text.prefix, " "))
      return true;
  return false;
}

static bool has_item(Values items, size_t from, const Value *item) {
  while (from < items.count && !is_same_item(items.items[from], item))
    from++;
  return from < items.count;
}

static const Value *either_item(Heap *heap, const Value *a, const Value *b) {
  const Value *item = repeating(heap, heap_join(heap, a, b), a->text.repeats || b->text.repeats);
  if (item->recurs || !(a->recurs || b->recurs))
    return item;
  Value recurring = *item;
  recurring.recurs = true;
  return heap_add(heap, recurring);
}

// A check of an item that only some paths add says nothing of its value on the others, unless that
// is empty there. `is_elsewhere` if the current path is one of those.
static const Value *with_optional_items(Heap *heap, const Value *list, size_t from,
                                        bool is_elsewhere) {
  Values items = list->items;
  for (size_t i = from; i < items.count; i++) {
    const Value *item = items.items[i];
    if (!item->check || item->text.repeats ||
        (item->check->attributes & (CHECK_OF_THREAT | CHECK_IS_COPY)) != CHECK_OF_THREAT ||
        (is_elsewhere &&
         !(checks_allowed(heap, item->check) & MAY_ANYTHING & ~(unsigned)MAY_BE_EMPTY)))
      continue;
    if (items.items == list->items.items)
      items = (Values){arena_copy(heap->scratch, items.items, items.count * sizeof(Value *)),
                       items.count, 0};
    items.items[i] = checks_copy(heap, item);
  }
  return items.items == list->items.items ? list : heap_list(heap, items);
}

const Value *heap_merge_lists(Heap *heap, const Value *a, const Value *b, bool always) {
  Values left = a->items.count >= b->items.count ? a->items : b->items;
  Values right = a->items.count >= b->items.count ? b->items : a->items;
  size_t shared = 0;
  while (shared < right.count && is_same_item(left.items[shared], right.items[shared]))
    shared++;
  if (shared < left.count && heap->keeps_lists_apart) {
    Values rest = {shared ? right.items + shared : right.items, right.count - shared, 0};
    return always ? heap_blur(heap, concat_items(heap, left, rest), shared) : NULL;
  }
  always = always || (!has_plain_word(left, shared) && !has_plain_word(right, shared));
  // More options leave a command what it is. A prefix that may be missing, or a `--`, does not.
  if (shared == right.count && (always || (shared && !word_is(VEC_LAST(left)->text, "--"))))
    return left.items == a->items.items ? with_optional_items(heap, a, shared, true)
                                        : with_optional_items(heap, b, shared, false);
  if (!always)
    return NULL;
  Values joined = {arena_copy(heap->scratch, left.items, left.count * sizeof(Value *)), left.count,
                   left.count};
  for (size_t i = shared; i < right.count; i++) {
    if (left.count == right.count)
      joined.items[i] = either_item(heap, left.items[i], right.items[i]);
    else if (!has_item(left, shared, right.items[i]))
      VEC_PUSH(heap->scratch, joined, right.items[i]);
  }
  return heap_list(heap, joined);
}

const Value *heap_append_again(Heap *heap, const Value *list, const Value *more) {
  Values items = list->items;
  Values added = heap_items(heap, more);
  bool is_own = false;
  for (size_t i = 0; i < added.count; i++) {
    Span place = added.items[i]->text.span;
    size_t at = items.count;
    while (at && !(place.source && items.items[at - 1]->text.span.source == place.source &&
                   items.items[at - 1]->text.span.start == place.start))
      at--;
    if (!at)
      return heap_concat(heap, list, more);
    const Value *earlier = items.items[at - 1];
    if (earlier->kind == added.items[i]->kind && (earlier->recurs || !earlier->check) &&
        !threat_exceeds(heap_threat(heap, added.items[i]), heap_threat(heap, earlier)))
      continue;
    items.items = is_own ? items.items
                         : arena_copy(heap->scratch, items.items, items.count * sizeof(Value *));
    is_own = true;
    Value joined = *heap_join(heap, earlier, added.items[i]);
    joined.text.span = place;
    joined.recurs = joined.check;
    items.items[at - 1] = heap_add(heap, joined);
  }
  return is_own ? heap_list(heap, items) : list;
}
