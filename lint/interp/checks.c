#include "lint/interp/checks.h"

#include "lint/interp/heap.h"
#include "lint/programs/walk/walk.h"

enum { MOST_FACTS = 16, MOST_TEXTS = 16 };

static Facts one_fact(Arena *arena, const Value *value, unsigned allowed) {
  if (!value || !value->check || (allowed & UNCHECKED) == UNCHECKED)
    return (Facts){0};
  Fact fact = {value->check, allowed, NULL};
  return (Facts){ARENA_CLONE(arena, fact), 1, false};
}

static Facts both(Arena *arena, Facts a, Facts b) {
  Facts all = {a.count ? a.items : b.items, a.count + b.count, a.impossible || b.impossible};
  if (!a.count || !b.count)
    return all;
  Fact *items = ARENA_ARRAY(arena, Fact, all.count);
  all.items = items;
  all.count = 0;
  for (size_t i = 0; i < a.count + b.count; i++) {
    Fact fact = i < a.count ? a.items[i] : b.items[i - a.count];
    size_t same = 0;
    while (same < all.count && items[same].check != fact.check)
      same++;
    if (same < all.count)
      items[same] = (Fact){fact.check, items[same].allowed & fact.allowed,
                           fact.among ? fact.among : items[same].among};
    else if (all.count < MOST_FACTS)
      items[all.count++] = fact;
  }
  return all;
}

Outcome outcome_new(Heap *heap, const Value *value, unsigned on_success, unsigned on_failure) {
  return (Outcome){one_fact(heap->scratch, value, on_success | MAY_NAME_NOTHING),
                   one_fact(heap->scratch, value, on_failure | MAY_NAME_NOTHING)};
}

Outcome outcome_of_search(Heap *heap, const Value *value, unsigned matched, unsigned unmatched) {
  if (word_is(value->text, "--") && !(unmatched & MAY_LEAD_DASH))
    return outcome_certain(true);
  // A pattern that lists the author's words rules out everything, but characters add up.
  if (checks_has(value, CHECK_OF_CHARACTER) && !(matched & MAY_LETTERS))
    matched = MAY_ANYTHING;
  return outcome_new(heap, value, matched, unmatched);
}

Outcome outcome_among(Heap *heap, const Value *value, Words texts) {
  Outcome outcome = outcome_new(heap, value, 0, MAY_ANYTHING);
  bool are_known = outcome.success.count && texts.count && texts.count <= MOST_TEXTS;
  for (size_t i = 0; are_known && i < texts.count; i++)
    are_known = word_is_known(texts.items[i]) && texts.items[i].count;
  if (are_known)
    ((Fact *)outcome.success.items)->among = ARENA_CLONE(heap->scratch, texts);
  return outcome;
}

const Words *checks_either_text(Arena *arena, const Words *a, const Words *b) {
  if (!a || !b || a == b || a->count + b->count > MOST_TEXTS)
    return a == b ? a : NULL;
  Words both = {0};
  for (size_t i = 0; i < a->count + b->count; i++)
    VEC_PUSH(arena, both, i < a->count ? a->items[i] : b->items[i - a->count]);
  return ARENA_CLONE(arena, both);
}

const Value *checks_choices(Heap *heap, const Value *value) {
  const Value *left = value->check && value->text.count == 1 ? slot_read(heap, value->check) : NULL;
  if (!left || !left->among)
    return value;
  const Value *any = NULL;
  VEC_EACH (const Word, text, *left->among)
    any = heap_join(heap, any,
                    heap_text(heap, word_literal(heap->arena, text->prefix, value->text.span)));
  return any;
}

static unsigned dangers_of_value(Heap *heap, const Value *value) {
  Word text = checks_apply(heap, value)->text;
  unsigned may = text.count == 1 && text.pieces->hole ? 0 : MAY_ANYTHING;
  for (const Hole *hole = may ? NULL : text.pieces->hole; hole; hole = hole->weaker)
    may |= hole->may;
  return may;
}

Outcome outcome_equal(Heap *heap, const Value *a, const Value *b) {
  if (!a->check || !b->check)
    return (Outcome){0};
  return (Outcome){both(heap->scratch,
                        outcome_new(heap, a, dangers_of_value(heap, b), MAY_ANYTHING).success,
                        outcome_new(heap, b, dangers_of_value(heap, a), MAY_ANYTHING).success),
                   {0}};
}

Outcome outcome_exists(Heap *heap, const Value *value) {
  return (Outcome){one_fact(heap->scratch, value, MAY_ANYTHING & ~(unsigned)MAY_BE_EMPTY), {0}};
}

static bool ends_in_new_branch(const Walk *walk) {
  Words words = walk->command->words;
  return str_in(walk->subcommand, "checkout switch") && !walk->operands.count &&
         !words.items[words.count - 2].open &&
         str_in(words.items[words.count - 2].prefix, "-b -B -c -C");
}

Outcome checks_of_command(Heap *heap, const Walk *walk, const Value *last_word) {
  if ((str_is(walk->subcommand, "check-ref-format") && walk_option(walk, "--branch")) ||
      ends_in_new_branch(walk))
    return outcome_new(heap, last_word, MAY_BRANCH_NAME & ~MAY_LEAD_DASH, MAY_ANYTHING);
  if ((str_is(walk->subcommand, "rev-parse") && walk_option(walk, "--verify")) ||
      (str_is(walk->subcommand, "cat-file") && walk_option(walk, "-e")))
    return outcome_exists(heap, last_word);
  return (Outcome){0};
}

Outcome outcome_certain(bool holds) {
  return (Outcome){{.impossible = !holds}, {.impossible = holds}};
}

static Facts either(Arena *arena, Facts a, Facts b) {
  if (a.impossible || b.impossible)
    return a.impossible ? b : a;
  VEC(Fact) shared = {0};
  VEC_EACH (const Fact, left, a) {
    size_t same = 0;
    while (same < b.count && b.items[same].check != left->check)
      same++;
    if (same < b.count)
      VEC_PUSH(arena, shared,
               (Fact){left->check, left->allowed | b.items[same].allowed,
                      checks_either_text(arena, left->among, b.items[same].among)});
  }
  return (Facts){shared.items, (uint32_t)shared.count, false};
}

Outcome outcome_not(Outcome outcome) {
  return (Outcome){outcome.failure, outcome.success};
}

Outcome outcome_and(Arena *arena, Outcome a, Outcome b) {
  return (Outcome){both(arena, a.success, b.success),
                   either(arena, a.failure, both(arena, a.success, b.failure))};
}

Outcome outcome_or(Arena *arena, Outcome a, Outcome b) {
  return outcome_not(outcome_and(arena, outcome_not(a), outcome_not(b)));
}

Outcome outcome_either(Arena *arena, Outcome a, Outcome b) {
  return (Outcome){either(arena, a.success, b.success), either(arena, a.failure, b.failure)};
}

Outcome outcome_given(Arena *arena, Outcome outcome, Facts facts) {
  return outcome_together(arena, outcome, (Outcome){facts, facts});
}

Outcome outcome_together(Arena *arena, Outcome a, Outcome b) {
  return (Outcome){both(arena, a.success, b.success), both(arena, a.failure, b.failure)};
}

unsigned checks_allowed(Heap *heap, Slot *check) {
  unsigned allowed = UNCHECKED;
  for (; check; check = check->attributes & CHECK_IS_COPY ? check->via : NULL)
    allowed &= slot_read(heap, check) ? check->value->allowed : UNCHECKED;
  return allowed;
}

static void assume(Heap *heap, Fact fact) {
  unsigned before = checks_allowed(heap, fact.check);
  if (fact.check && (before & ~fact.allowed || fact.among))
    slot_write(heap, fact.check,
               heap_add(heap, (Value){.kind = VALUE_CHECK,
                                      .allowed = before & fact.allowed,
                                      .among = fact.among}));
  if (fact.check && fact.check->attributes & CHECK_IS_START && fact.among)
    checks_confine(heap, fact.check->via, UNCHECKED & ~(unsigned)MAY_LEAD);
}

void checks_confine(Heap *heap, Slot *check, unsigned allowed) {
  assume(heap, (Fact){check, allowed, NULL});
}

void checks_assume(Heap *heap, Facts facts) {
  heap->ended = heap->ended || (facts.impossible && path_prunes(heap));
  VEC_EACH (const Fact, fact, facts)
    assume(heap, *fact);
}

Facts checks_since(Heap *heap, size_t mark) {
  Facts facts = {0};
  for (size_t i = mark; i < heap->journal.count && facts.count < MOST_FACTS; i++) {
    Slot *slot = heap->journal.items[i].slot;
    if (slot->is_check && slot->attributes & CHECK_OF_THREAT && slot->value)
      facts = both(heap->scratch, facts,
                   one_fact(heap->scratch, &(Value){.check = slot}, slot->value->allowed));
  }
  return facts;
}

void checks_forget(Heap *heap, size_t mark) {
  for (size_t i = heap->journal.count; i-- > mark;) {
    SlotEvent change = heap->journal.items[i];
    if (change.slot->is_check && change.slot->attributes & CHECK_OF_THREAT &&
        change.slot->born < heap->journal.items[mark].time)
      slot_write(heap, change.slot, change.value);
  }
}

// A caller who must first make a file or a branch of that name is no longer shown to choose it.
static Word doubted(Arena *arena, Word text) {
  Piece *pieces = arena_copy(arena, text.pieces, text.count * sizeof *pieces);
  for (size_t i = 0; i < text.count; i++) {
    if (!pieces[i].hole || pieces[i].hole->trust != TRUST_CALLER ||
        pieces[i].hole->marks & MARK_MAY_BE_MADE)
      continue;
    Hole *hole = ARENA_CLONE(arena, *pieces[i].hole);
    hole->trust = TRUST_UNKNOWN;
    hole->marks |= MARK_HAD_TO_EXIST;
    hole->weaker = NULL;
    pieces[i].hole = hole;
  }
  text.pieces = pieces;
  return text;
}

const Value *checks_leave(Heap *heap, const Value *value, unsigned allowed) {
  value = heap_confine(heap, value, allowed);
  if (allowed & MAY_NAME_NOTHING || value->kind != VALUE_TEXT ||
      word_trust(value->text) != TRUST_CALLER)
    return value;
  Value checked = *value;
  checked.text = doubted(heap->arena, value->text);
  checked.alternatives = (Words){0};
  VEC_EACH (const Word, alternative, value->alternatives)
    VEC_PUSH(heap->arena, checked.alternatives, doubted(heap->arena, *alternative));
  return heap_add(heap, checked);
}

const Value *checks_apply(Heap *heap, const Value *value) {
  return checks_leave(heap, value, checks_allowed(heap, value->check));
}

const Value *checks_renew(Heap *heap, const Value *value, uint32_t since) {
  Value renewed = *value;
  if (value->kind == VALUE_TEXT && value->check && value->check->born > since &&
      word_trust(value->text) > TRUST_UNKNOWN) {
    renewed = *checks_apply(heap, value);
    renewed.check = NULL;
    return heap_add(heap, renewed);
  }
  bool has_items = value->kind == VALUE_LIST || value->kind == VALUE_CHOICE;
  for (size_t i = 0; has_items && i < value->items.count; i++) {
    const Value *item = value->items.items[i];
    // Lists may lie in one another to any depth.
    if (item->kind == VALUE_LIST && value->kind == VALUE_LIST)
      continue;
    item = item->kind == VALUE_CHOICE ? item : checks_renew(heap, item, since);
    if (item == value->items.items[i])
      continue;
    if (renewed.items.items == value->items.items)
      renewed.items = (Values){
          arena_copy(heap->scratch, value->items.items, value->items.count * sizeof(Value *)),
          value->items.count, 0};
    renewed.items.items[i] = item;
  }
  return has_items && renewed.items.items != value->items.items ? heap_add(heap, renewed) : value;
}

void checks_end_round(Heap *heap, size_t mark, uint32_t since) {
  for (size_t i = mark, count = heap->journal.count; i < count; i++) {
    Slot *slot = heap->journal.items[i].slot;
    if (!slot->is_check && !slot->is_dead && slot->value)
      slot_write(heap, slot, checks_renew(heap, slot->value, since));
  }
}

static Map *parts_of(Heap *heap, Slot *check) {
  return check->parts = check->parts ? check->parts : ARENA_NEW(heap->scratch, Map);
}

// A table shares its map of parts, so the key is the check itself.
static Str replacement_key(Slot *const *check) {
  return (Str){(const char *)check, sizeof(Slot *)};
}

void checks_replace(Heap *heap, const Value *text, const Value *changed) {
  Slot *check = text->check;
  if (!(check->attributes & CHECK_IS_REPLACED)) {
    Slot *slot = slot_new(heap);
    slot->born = check->born;
    slot->read_at = check->read_at;
    map_put(heap->scratch, parts_of(heap, check), str_copy(heap->scratch, replacement_key(&check)),
            slot);
    check->attributes |= CHECK_IS_REPLACED;
    // No summary that has read the text applies any longer.
    slot_settle(check,
                heap_add(heap, check->value ? *check->value
                                            : (Value){.kind = VALUE_CHECK, .allowed = UNCHECKED}));
  }
  // The parts that have been taken from the text are the table's.
  const Value *others = changed->kind == VALUE_OBJECT ? changed->object->others->value : NULL;
  if (others && others->check)
    others->check->parts = check->parts;
  heap_assign(heap, map_get(check->parts, replacement_key(&check)), changed);
}

const Value *checks_replacement(Heap *heap, const Value *value) {
  const Value *changed =
      value->check && value->check->attributes & CHECK_IS_REPLACED
          ? slot_read(heap, map_get(value->check->parts, replacement_key(&value->check)))
          : NULL;
  return changed ? checks_apply(heap, changed) : value;
}

const Value *checks_copy(Heap *heap, const Value *value) {
  Value copy = *value;
  copy.check = NULL;
  const Value *made = heap_add(heap, copy);
  if (!made->check || !value->check)
    return made;
  made->check->via = value->check;
  return checks_note(made, CHECK_IS_COPY | (value->check->attributes & CHECK_OF_STRING));
}

const Value *checks_share(Heap *heap, const Value *part, const Value *whole, Str key) {
  if (!part->check || !whole->check)
    return part;
  Value shared = *part;
  shared.check = map_get(parts_of(heap, whole->check), key);
  const Value *kept =
      checks_note(heap_add(heap, shared), whole->check->attributes & CHECK_OF_STRING);
  // A summary must learn when a part that it has read is replaced.
  if (!shared.check && kept->check && !(whole->check->attributes & CHECK_OF_THREAT))
    kept->check->born = whole->check->born;
  if (!shared.check)
    map_put(heap->scratch, whole->check->parts, str_copy(heap->scratch, key), kept->check);
  return checks_apply(heap, kept);
}

Facts checks_of_all_items(Arena *arena, Facts facts) {
  Fact *items = arena_copy(arena, facts.items, facts.count * sizeof(Fact));
  for (size_t i = 0; i < facts.count; i++)
    if (items[i].check->via && !(items[i].check->attributes & (CHECK_IS_START | CHECK_IS_COPY)))
      items[i].check = items[i].check->via;
  return (Facts){items, facts.count, false};
}

Facts checks_of_all_characters(Arena *arena, Facts facts, const Value *character,
                               const Value *text) {
  VEC_EACH (const Fact, fact, facts)
    if (fact->check == character->check)
      return one_fact(arena, text,
                      dangers_of_a_part(fact->allowed & MAY_ANYTHING) | MAY_BE_EMPTY |
                          MAY_NAME_NOTHING);
  return (Facts){0};
}

const Value *checks_note(const Value *value, unsigned attributes) {
  if (value->check)
    value->check->attributes |= (uint8_t)attributes;
  return value;
}

bool checks_has(const Value *value, unsigned attribute) {
  // JSON keeps its check when it is parsed.
  return value->check && value->check->attributes & attribute &&
         !(attribute == CHECK_OF_STRING && heap_is_json(value));
}

void checks_note_start(const Value *start, const Value *whole) {
  if (start->check && whole->check)
    checks_note(start, CHECK_IS_START)->check->via = whole->check;
}
