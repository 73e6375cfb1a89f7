// What functions make of lists and dictionaries.
#include "lint/interp/library/library.h"

enum { LONGEST_MAPPED_LIST = 16, LONGEST_ALPHABET = 95 };

static const Value *characters_of(Interp *interp, Str text, Span span) {
  Values characters = {0};
  for (size_t i = 0; i < text.len; i++)
    VEC_PUSH(interp->heap.scratch, characters,
             library_literal(interp, str_slice(text, i, i + 1), span));
  return heap_list(&interp->heap, characters);
}

// With `wraps`, as in PowerShell, any other value is a list of one. Parsed JSON may be a list too.
static const Value *as_list(Interp *interp, const Value *value, bool wraps, Span span) {
  Heap *heap = &interp->heap;
  const Value *list = NULL;
  Values choices = heap_choices(&value);
  for (size_t i = 0; i < choices.count; i++) {
    const Value *each = choices.items[i];
    if (heap_is_list(each) || each->kind == VALUE_NONE)
      each = heap_concat(heap, each, heap_none());
    else if (wraps &&
             (each->kind != VALUE_TEXT || !value_summary(interp->arena, each->text)->structure))
      each = heap_pair(heap, each, NULL);
    else if (each->kind == VALUE_TEXT && word_is_known(each->text) && !each->is_number &&
             each->text.prefix.len <= LONGEST_ALPHABET && interp_has_time(interp))
      each = characters_of(interp, each->text.prefix, span);
    else
      each =
          heap_many(heap, heap_join(heap, wraps ? each : NULL, interp_element(interp, each, span)));
    list = heap_join(heap, list, each);
  }
  return list;
}

static const Value *listed(Interp *interp, const Value *value, Span span) {
  return as_list(interp, value, false, span);
}

static const Value *arguments_after(Interp *interp, const Call *call, size_t skipped) {
  Values items = {0};
  for (size_t i = skipped; i < call->arguments.count; i++) {
    Value item = *heap_store(&interp->heap, call->arguments.items[i], call->span, "added to a list",
                             STR(""));
    item.text.span = call->places.items[i];
    item.text.notation = NOTATION_DERIVED;
    item.is_loose = false;
    VEC_PUSH(interp->arena, items, heap_add(&interp->heap, item));
  }
  const Value *list = heap_list(&interp->heap, items);
  return items.count && !call->has_spread ? heap_filled(&interp->heap, list) : list;
}

// What was checked at an index may now be at another.
static const Value *moved(Interp *interp, const Value *item) {
  return item->text.repeats ? checks_renew(&interp->heap, item, 0) : item;
}

// `change` holds the index, and then the items.
static const Value *list_inserted(Interp *interp, const Value *list, const Value *change) {
  Heap *heap = &interp->heap;
  const Value *items = heap_skip(heap, change, 1);
  size_t index = list_position(list->items, change->items.items[0]->text);
  if (index == SIZE_MAX)
    index = heap_threat(heap, items).trust > TRUST_UNKNOWN ? list_marker(list->items)
                                                           : list->items.count;
  Values all = {0};
  for (size_t i = 0; i < list->items.count; i++)
    VEC_PUSH(interp->arena, all, moved(interp, list->items.items[i]));
  list = heap_list(heap, all);
  const Value *before = heap_list(heap, (Values){list->items.items, index, 0});
  return heap_concat(heap, heap_concat(heap, before, items),
                     index == list->items.count ? heap_none() : heap_skip(heap, list, index));
}

static const Value *list_shifted(Interp *interp, const Value *list, const Value *unused) {
  (void)unused;
  return interp_shift(interp, list, 1);
}

// A `--` that may be gone protects nothing.
static const Value *list_without(Interp *interp, const Value *list, const Value *removed) {
  Values kept = {0};
  for (size_t i = 0; i < list->items.count; i++) {
    Word item = list->items.items[i]->text;
    if (!word_is(item, "--") || (word_is_known(removed->text) && !word_is(removed->text, "--")))
      VEC_PUSH(interp->arena, kept, moved(interp, list->items.items[i]));
  }
  return heap_list(&interp->heap, kept);
}

const Value *library_without(Interp *interp, const Value *list, const Value *removed) {
  const Value *copy = heap_cell(&interp->heap, listed(interp, list, list->text.span));
  if (removed->kind != VALUE_NONE)
    list_change(interp, copy, list_without, removed);
  return copy;
}

static const Value *list_cut(Interp *interp, const Value *list, const Value *length) {
  return list_position(list->items, length->text) == SIZE_MAX
             ? list_without(interp, list, heap_opaque())
             : heap_contents(&interp->heap,
                             slice_read(interp, list, heap_none(), length, length->text.span));
}

static const Value *list_popped(Interp *interp, const Value *list, const Value *index) {
  if (index->kind != VALUE_NONE && !word_is(index->text, "-1")) {
    size_t at = list_position(list->items, index->text);
    at = at == SIZE_MAX ? 0 : at;
    return heap_blur(
        &interp->heap,
        list_marker(list->items) < at ? list : list_without(interp, list, heap_opaque()), at);
  }
  Values items = list->items;
  items.count -= items.count && !interp->loops && !VEC_LAST(items)->text.repeats;
  return heap_list(&interp->heap, items);
}

static const Value *list_reversed(Interp *interp, const Value *list, const Value *unused) {
  (void)unused;
  Values items = {ARENA_ARRAY(interp->arena, const Value *, list->items.count), list->items.count,
                  0};
  for (size_t i = 0; i < items.count; i++)
    items.items[i] = moved(interp, list->items.items[items.count - 1 - i]);
  return heap_list(&interp->heap, items);
}

static const Value *list_sorted(Interp *interp, const Value *list, const Value *unused) {
  (void)unused;
  Values items = {0};
  VEC_EACH (const Value *, each, list->items) {
    Value item = **each;
    item.is_loose = true;
    VEC_PUSH(interp->heap.scratch, items, heap_add(&interp->heap, item));
  }
  return list->items.count > 1 ? heap_list(&interp->heap, items) : list;
}

static const Value *take(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *container = call_at(interp, call, 0);
  const Value *index = call_argument(interp, call, 1, NULL);
  bool is_first = index ? word_is(index->text, "0") : has_detail(row, "first");
  Word key = index ? heap_text_of(&interp->heap, index)
                   : (Word){.prefix = is_first ? STR("0") : STR("-1")};
  bool is_list = heap_is_list(container);
  const Value *item = index_read(interp, container,
                                 is_list && interp->loops ? heap_opaque()->text : key, call->span);
  if (is_first && heap_is_match(container))
    call_replace_receiver(interp, call, container, library_shifted_match(interp, container));
  list_change(interp, container, is_first ? list_shifted : list_popped,
              index ? index : heap_none());
  return heap_join(&interp->heap, item, call_at(interp, call, 2));
}

static void add_pairs(Interp *interp, const Value *record, const Value *pairs, Span span) {
  Heap *heap = &interp->heap;
  if (!heap_is_list(pairs)) {
    object_merge(heap, record->object, pairs);
    return;
  }
  Values items = heap_items(heap, pairs);
  VEC_EACH (const Value *, pair, items) {
    const Value *key = index_read(interp, *pair, (Word){.prefix = STR("0")}, span);
    const Value *value = index_read(interp, *pair, (Word){.prefix = STR("1")}, span);
    index_write(interp, record, heap_text_of(heap, key), value, span);
  }
}

// With `keeps`, a member may also stay as it was.
static const Value *update(Interp *interp, const Value *record, const Call *call, size_t first,
                           bool keeps) {
  Heap *heap = &interp->heap;
  if (heap_is_list(record))
    list_change(interp, record, list_extended, call_at(interp, call, 1));
  if (record->kind != VALUE_OBJECT)
    return keeps || (record->kind == VALUE_TEXT && !heap_is_json(record)) ? NULL : record;
  // The environment shows each variable to the rules.
  const Value *added =
      record == library_environment(interp) ? heap_object(heap, (Object){0}) : record;
  // The members of one record among several are joined to those that are there.
  const Value *nothing = keeps ? heap_object(heap, (Object){0}) : NULL;
  for (size_t i = first; i < call->arguments.count; i++)
    add_pairs(interp, added, heap_join(heap, nothing, call->arguments.items[i]), call->span);
  if (call->spread)
    object_merge(heap, added->object, call->spread);
  VEC_EACH (const Keyword, keyword, call->keywords)
    index_write(interp, added, (Word){.prefix = keyword->name}, keyword->value, call->span);
  Map variables = library_members(added == record ? NULL : added);
  VEC_EACH (const MapEntry, entry, variables.entries)
    if (((const Slot *)entry->value)->value)
      index_write(interp, record, word_literal(interp->arena, entry->key, call->span),
                  ((const Slot *)entry->value)->value, call->span);
  return record;
}

static const Value *copied(Interp *interp, const Value *value, Span span) {
  Heap *heap = &interp->heap;
  if (heap_is_list(value))
    return heap_cell(heap, listed(interp, value, span));
  // What is stored in the copy is not in the original.
  if (value->kind != VALUE_OBJECT)
    return word_trust(value->text) == TRUST_UNKNOWN ? heap_text(heap, value->text) : value;
  const Value *copy = heap_object(heap, (Object){.bases = value->object->bases});
  object_merge(heap, copy->object, value);
  return copy;
}

// Of a small table that holds an untrusted text, so that a check in a loop is one of that text.
// Otherwise null.
static const Value *entries_one_by_one(Interp *interp, const Value *record, Span span) {
  enum { MOST_ENTRIES = 8 };
  Heap *heap = &interp->heap;
  const Object *table = record->kind == VALUE_OBJECT ? record->object : NULL;
  if (!table || table->source || table->bases.count || table->is_scope || table->others->value ||
      table->members.entries.count > MOST_ENTRIES || !interp_has_time(interp))
    return NULL;
  slot_read(heap, table->keys);
  Values pairs = {0};
  bool has_threat = false;
  VEC_EACH (const MapEntry, member, table->members.entries) {
    const Value *value = slot_read(heap, member->value);
    has_threat = has_threat || (value && word_trust(value->text) > TRUST_UNKNOWN);
    if (value)
      VEC_PUSH(heap->scratch, pairs,
               heap_pair(heap, library_literal(interp, member->key, span), value));
  }
  return has_threat ? heap_list(heap, pairs) : NULL;
}

static const Value *entries_of(Interp *interp, const LibraryRow *row, const Value *record,
                               Span span) {
  Heap *heap = &interp->heap;
  bool is_list = heap_is_list(record);
  const Value *key = is_list ? heap_opaque() : heap_element(heap, record);
  const Value *value = index_read(interp, record, heap_opaque()->text, span);
  if (has_detail(row, "records") && record->kind == VALUE_OBJECT) {
    const Value *entry =
        library_put(interp, library_put(interp, NULL, STR("key"), key), STR("name"), key);
    return heap_cell(heap, heap_many(heap, library_put(interp, entry, STR("value"), value)));
  }
  const Value *list = heap_many(heap, has_detail(row, "keys")     ? key
                                      : has_detail(row, "values") ? value
                                                                  : heap_pair(heap, key, value));
  const Value *each = *row->detail ? NULL : entries_one_by_one(interp, record, span);
  return each ? heap_cell_from(heap, list, each) : heap_cell(heap, list);
}

static const Value *pair_up(Interp *interp, const LibraryRow *row, const Call *call) {
  Values pair = {0};
  bool counts = strcmp(row->detail, "counted") == 0;
  if (counts)
    VEC_PUSH(interp->arena, pair, heap_opaque());
  for (size_t i = 0; i < (counts ? 1 : call->arguments.count); i++)
    VEC_PUSH(interp->arena, pair, interp_element(interp, call_at(interp, call, i), call->span));
  return heap_many(&interp->heap, heap_list(&interp->heap, pair));
}

// JavaScript also hands a function of the script's own the item's index, and the whole list.
static void add_index_and_list(Interp *interp, const Value *function, Call *call,
                               const Value *list) {
  if (function->kind != VALUE_FUNCTION || !interp_has_trait(interp, TRAIT_INDEXED_CALLBACKS))
    return;
  size_t wanted = 0;
  NODE_EACH (parameter, function->function->definition->parameters)
    wanted++;
  if (wanted < call->arguments.count + 2)
    return;
  call_add(interp, call, heap_opaque(), call->span);
  call_add(interp, call, list, call->span);
}

static const Value *call_on_item(Interp *interp, const Value *function, const Value *item,
                                 const Value *list, bool is_certain, unsigned *left,
                                 const Call *outer) {
  Call call = {.span = outer->span, .missing = heap_opaque(), .is_dropped = outer->is_dropped};
  call_add(interp, &call, item, call.span);
  add_index_and_list(interp, function, &call, list);
  if (function->kind == VALUE_NONE || is_certain)
    return function->kind == VALUE_NONE ? item : interp_call(interp, function, &call);
  // The list may be empty. But what the function leaves of one item, it leaves of each.
  return call_as_check(interp, function, &call, item->check, left);
}

// A test of an item that may not be there says nothing of the values that it was compared with.
static Facts of_item_alone(Arena *arena, Facts facts, const Value *item, uint32_t since) {
  VEC(Fact) kept = {0};
  VEC_EACH (const Fact, fact, facts)
    if (fact->check == item->check || fact->check->via || fact->check->born > since)
      VEC_PUSH(arena, kept, *fact);
  return (Facts){kept.items, (uint32_t)kept.count, false};
}

// `map`, `filter`, `any` and their kin, with the function before the list or after it.
static const Value *each_item(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  bool function_first = has_detail(row, "function-first");
  bool is_pooled = has_detail(row, "pool");
  const Value *function = call_at(interp, call, !function_first);
  const Value *list = call_at(interp, call, is_pooled ? 2 : function_first);
  if (is_pooled && list->kind == VALUE_NONE)
    return NULL;
  const Value *given = list;
  // One that was put together may have items that only some paths add.
  const Value *contents = list->kind == VALUE_CELL ? heap_contents(heap, list) : heap_none();
  bool is_written = contents->kind == VALUE_LIST && contents->text.span.source;
  const Value *entries = row->effect == LIBRARY_EFFECT_ANY || row->effect == LIBRARY_EFFECT_ALL
                             ? heap_origin(heap, list)
                             : NULL;
  list = entries && entries->kind == VALUE_LIST ? entries : list;
  // The function that a Map calls gets each value first.
  list = list->kind == VALUE_OBJECT && has_detail(row, "values")
             ? entries_of(interp, row, list, call->span)
             : listed(interp, list, call->span);
  Values items = heap_items(heap, list);
  // Of a line that was split, any part may be the first that is kept.
  bool shifts = row->effect == LIBRARY_EFFECT_FILTER && items.count > 1 &&
                VEC_LAST(items)->text.repeats && items.items[0]->kind == VALUE_TEXT &&
                items.items[0]->text.open && !items.items[0]->check &&
                items.items[0]->text.notation != NOTATION_LIST_ITEM;
  if (shifts || items.count > LONGEST_MAPPED_LIST || !interp_has_time(interp))
    items = heap_many(heap, heap_element(heap, list))->items;
  Values results = {0};
  Outcome all = outcome_certain(true);
  // What a filter leaves is not empty if any item passes.
  bool is_any = row->effect == LIBRARY_EFFECT_ANY || row->effect == LIBRARY_EFFECT_FILTER;
  for (size_t i = 0; i < items.count; i++) {
    bool repeats = items.items[i]->text.repeats;
    size_t start = path_mark(heap);
    uint32_t since = heap->clock;
    const Value *item = (repeats ? heap_one_of : checks_apply)(heap, items.items[i]);
    unsigned left = UNCHECKED;
    uint32_t outer_start = interp->round_start;
    interp->round_start = repeats ? since : outer_start;
    Value result = *call_on_item(interp, function, item, list, !repeats, &left, call);
    interp->round_start = outer_start;
    if (row->effect == LIBRARY_EFFECT_MAP && !function_first && !is_pooled)
      checks_confine(heap, items.items[i]->check, left);
    if (repeats)
      checks_end_round(heap, start, since);
    Outcome outcome = result.is_pending ? (Outcome){0} : heap_outcome(&result);
    result.is_pending = false;
    Outcome passes = is_any ? outcome_not(outcome) : outcome;
    if (repeats || (!is_written && !entries && function->kind != VALUE_NONE))
      passes.success = of_item_alone(heap->scratch, passes.success, item, since);
    all = outcome_and(interp->arena, all, passes);
    if (row->effect == LIBRARY_EFFECT_FILTER || row->effect == LIBRARY_EFFECT_FIND) {
      size_t mark = path_mark(heap);
      bool ended = heap->ended;
      checks_assume(heap, outcome.success);
      result = *checks_apply(heap, item);
      result.check = NULL; // a check of what was kept says nothing of what was left out
      path_undo(heap, mark);
      heap->ended = ended;
    }
    if (row->effect == LIBRARY_EFFECT_FILTER && outcome.success.impossible &&
        word_is(item->text, "--"))
      continue;
    result.text.repeats = repeats;
    result.is_loose = items.items[i]->is_loose ||
                      (row->effect == LIBRARY_EFFECT_FILTER && !item->text.prefix.len);
    result.text.notation =
        row->effect == LIBRARY_EFFECT_MAP ? NOTATION_DERIVED : result.text.notation;
    VEC_PUSH(interp->arena, results, heap_add(heap, result));
  }
  // That one item has failed says nothing of the others, only of what they were compared with.
  all = (Outcome){checks_of_all_items(interp->arena, all.success),
                  {all.failure.items, all.failure.count, false}};
  if (checks_has(given, CHECK_OF_STRING) && items.count == 1)
    all.success = checks_of_all_characters(heap->scratch, all.success, items.items[0], given);
  if (row->effect == LIBRARY_EFFECT_ANY || row->effect == LIBRARY_EFFECT_ALL)
    return heap_truth(heap, is_any ? outcome_not(all) : all);
  Value made = *heap_list(heap, results);
  made.text.span =
      is_written && row->effect == LIBRARY_EFFECT_MAP ? contents->text.span : (Span){0};
  list = heap_with_outcome(heap, heap_add(heap, made),
                           (Outcome){.failure = is_any ? all.success : (Facts){0}});
  return row->effect == LIBRARY_EFFECT_FIND ? heap_element(heap, list) : heap_cell(heap, list);
}

static const Value *flattened(Interp *interp, Values items) {
  Heap *heap = &interp->heap;
  const Value *flat = heap_list(heap, (Values){0});
  for (size_t i = 0; i < items.count; i++)
    flat = heap_concat(heap, flat, library_listed(interp, items.items[i]));
  return heap_cell(heap, flat);
}

static const Value *unwrapped(Interp *interp, const Value *list) {
  if (!heap_is_list(list))
    return list;
  Values items = heap_items(&interp->heap, list);
  return !items.count ? heap_none()
         : items.count == 1 && !items.items[0]->text.repeats
             ? checks_renew(&interp->heap, items.items[0], 0) // a filter may have left none
             : list;
}

static const Value *reduced(Interp *interp, const LibraryRow *row, const Call *call) {
  bool function_first = strcmp(row->detail, "function-first") == 0;
  const Value *element = interp_element(interp, call_at(interp, call, function_first), call->span);
  const Value *start = call->arguments.count > 2 ? call_at(interp, call, 2) : element;
  const Value *function = call_at(interp, call, !function_first);
  Call step = {.span = call->span, .missing = heap_opaque()};
  call_add(interp, &step, start, call->span);
  call_add(interp, &step, element, call->span);
  add_index_and_list(interp, function, &step, call_at(interp, call, function_first));
  return heap_join(&interp->heap, start, interp_call(interp, function, &step));
}

static const Value *changing_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  const Value *zero = heap_text(heap, (Word){.prefix = STR("0")});
  if (has_detail(row, "keyed") && first->kind == VALUE_OBJECT && call->arguments.count == 3) {
    index_write(interp, first, call_key(interp, call), call_at(interp, call, 2), call->span);
    return heap_none();
  }
  if (has_detail(row, "length") && call->arguments.count == 2 && !heap_is_list(first))
    index_write(interp, first, (Word){.prefix = STR("length")}, call_at(interp, call, 1),
                call->span);
  if (!heap_is_list(first) && has_detail(row, "sorts"))
    return first;
  if (!heap_is_list(first))
    return has_detail(row, "length") && (call->arguments.count == 2 || has_detail(row, "chains"))
               ? call_at(interp, call, 1)
               : NULL;
  switch (row->effect) {
  case LIBRARY_EFFECT_APPEND: {
    Call rest = call_from(call, 1);
    list_change(interp, first, list_extended,
                has_detail(row, "formats") ? heap_pair(heap, string_fill(interp, &rest, NULL), NULL)
                                           : arguments_after(interp, call, 1));
    return has_detail(row, "chains") ? first : heap_opaque();
  }
  case LIBRARY_EFFECT_EXTEND:
    list_change(interp, first, list_extended, listed(interp, call_at(interp, call, 1), call->span));
    break;
  case LIBRARY_EFFECT_INSERT: {
    bool has_index = *row->detail != '\0';
    size_t skipped = !has_index ? 1 : strcmp(row->detail, "splice") == 0 ? 3 : 2;
    const Value *place =
        heap_pair(heap, has_index ? heap_text(heap, call_text(interp, call, 1, NULL)) : zero, NULL);
    const Value *before = heap_cell(heap, heap_many(heap, heap_element(heap, first)));
    // What `splice` removes moves the later items to lower indexes.
    if (skipped == 3 && call->arguments.count == 2)
      list_change(interp, first, list_cut, call_at(interp, call, 1));
    else if (skipped == 3 && !word_is(call_text(interp, call, 2, NULL), "0"))
      list_change(interp, first, list_popped, heap_text(heap, call_text(interp, call, 1, NULL)));
    list_change(interp, first, list_inserted,
                heap_concat(heap, place,
                            has_detail(row, "range")
                                ? listed(interp, call_at(interp, call, 2), call->span)
                                : arguments_after(interp, call, skipped)));
    return skipped == 3 ? before : first;
  }
  case LIBRARY_EFFECT_REMOVE:
    list_change(interp, first, has_detail(row, "length") ? list_cut : list_without,
                call->arguments.count > 1 ? call_at(interp, call, 1) : zero);
    // A builder of text returns itself, and a list a truth value.
    if (has_detail(row, "chains") && call->arguments.count != 2)
      return call->arguments.count == 1 ? first : heap_part(heap, first, call->span);
    break;
  case LIBRARY_EFFECT_REVERSE:
    first = has_detail(row, "copy") ? copied(interp, first, call->span) : first;
    list_change(interp, first, has_detail(row, "sorts") ? list_sorted : list_reversed, heap_none());
    return first;
  default:
    return NULL;
  }
  return heap_opaque();
}

const Value *collection_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  if (row->effect < LIBRARY_EFFECT_LIST || row->effect > LIBRARY_EFFECT_REVERSE)
    return NULL;
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  const Value *second = call_at(interp, call, 1);
  switch (row->effect) {
  case LIBRARY_EFFECT_LIST:
    call_unknown(interp, &(Call){.span = call->span, .keywords = call->keywords});
    if (second->kind >= VALUE_FUNCTION && has_detail(row, "map"))
      return each_item(interp, row, call);
    // A number is room for so many items.
    first = heap_cell(heap, as_list(interp, first->is_number ? heap_none() : first,
                                    has_detail(row, "wraps"), call->span));
    if (has_detail(row, "sorts"))
      list_change(interp, first, list_sorted, heap_none());
    return first;
  case LIBRARY_EFFECT_WRAP:
    return heap_cell(heap, as_list(interp, first, true, call->span));
  case LIBRARY_EFFECT_UNWRAP:
    return unwrapped(interp, first);
  case LIBRARY_EFFECT_FILL:
    return heap_cell(heap, second->kind == VALUE_NONE ? heap_list(heap, (Values){0})
                                                      : heap_many(heap, second));
  case LIBRARY_EFFECT_DICT:
    return update(interp, heap_object(heap, (Object){.is_map = has_detail(row, "map")}), call, 0,
                  false);
  case LIBRARY_EFFECT_DEFAULT_DICT: {
    const Value *record = heap_object(heap, (Object){.adds_keys = true});
    if (first->kind >= VALUE_FUNCTION)
      object_put(heap, record->object, heap_opaque()->text,
                 interp_call(interp, first, &(Call){.span = call->span}));
    return update(interp, record, call, 1, false);
  }
  case LIBRARY_EFFECT_FIELD:
    first = call_argument(interp, call, SIZE_MAX, "default_factory");
    return first ? interp_call(interp, first, &(Call){.span = call->span})
                 : call_argument(interp, call, 0, "default");
  case LIBRARY_EFFECT_UPDATE:
    return update(interp, first, call, 1, has_detail(row, "keeps"));
  case LIBRARY_EFFECT_COPY:
    return copied(interp, first, call->span);
  case LIBRARY_EFFECT_ELEMENT:
    return call->arguments.count > 1 && !heap_is_list(first)
               ? heap_element(heap, heap_list(heap, call->arguments))
               : heap_join(heap, interp_element(interp, first, call->span),
                           call_argument(interp, call, 1, "default"));
  case LIBRARY_EFFECT_PAIRS:
    return pair_up(interp, row, call);
  case LIBRARY_EFFECT_ENTRIES:
    return has_detail(row, "ordered") && heap_is_list(first)
               ? first
               : entries_of(interp, row, first, call->span);
  case LIBRARY_EFFECT_GET:
    if (call->arguments.count < 2)
      return heap_element(heap, first);
    first = call->arguments.count > 2 || call->keywords.count
                ? index_read(interp, first, heap_text_of(heap, second), call->span)
                : index_look_up(interp, first, second, false, call->span);
    second = call_argument(interp, call, 2, "default");
    first = library_or_default(interp, first, second);
    if (*row->detail)
      index_write(interp, call_at(interp, call, 0), call_text(interp, call, 1, NULL), first,
                  call->span);
    return first;
  case LIBRARY_EFFECT_TAKE:
    return take(interp, row, call);
  case LIBRARY_EFFECT_SLICE:
    if (heap_is_match(first) && word_is(second->text, "1") && call->arguments.count == 2)
      return heap_cell(heap, library_groups(interp, first, NULL, call->span));
    if (word_is_known(second->text) &&
        (str_is(second->text.prefix, "-1") || char_in(str_at(second->text.prefix, 0), "123456789")))
      first = heap_groups(heap, first);
    return slice_read(interp, first, second, call_argument(interp, call, 2, NULL), call->span);
  case LIBRARY_EFFECT_CONCAT:
    // A tag that hands on its fixed parts and its values.
    if (has_detail(row, "tag") && heap_is_list(first))
      return call_derived(interp, call);
    for (size_t i = 1; !heap_is_list(call_at(interp, call, 0)) && i < call->arguments.count; i++)
      first = string_concat(interp, first, STR(""), call->arguments.items[i], call->span);
    return heap_is_list(first) ? flattened(interp, call->arguments) : first;
  case LIBRARY_EFFECT_FLATTEN:
    return flattened(
        interp, heap_items(heap, call->arguments.count > 1 ? each_item(interp, row, call) : first));
  case LIBRARY_EFFECT_MAP:
  case LIBRARY_EFFECT_FILTER:
  case LIBRARY_EFFECT_FIND:
  case LIBRARY_EFFECT_ANY:
  case LIBRARY_EFFECT_ALL:
    return each_item(interp, row, call);
  case LIBRARY_EFFECT_REDUCE:
    return reduced(interp, row, call);
  default:
    return changing_effects(interp, row, call);
  }
}
