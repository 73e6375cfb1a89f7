#include "lint/interp/heap.h"

enum { MOST_ALTERNATIVES = 8, MOST_CONTAINERS = 8, MOST_CLASSES = 16, MOST_CHOICES = 64 };
// How far into containers a summary looks.
enum { MOST_VISITS = 4096, VISITS_FOR_MARKS = 256, DEEPEST_VISIT = 32 };

struct Joined {
  const Value *a, *b, *either;
};

const Value *heap_add(Heap *heap, Value value) {
  Trust trust = value.kind == VALUE_TEXT && !value.check ? word_trust(value.text) : TRUST_TRUSTED;
  if (trust != TRUST_TRUSTED) {
    heap->worst = trust > heap->worst ? trust : heap->worst;
    value.check = slot_new(heap);
    value.check->is_check = true;
    value.check->attributes = trust > TRUST_UNKNOWN ? CHECK_OF_THREAT : 0;
  }
  value.serial = (uint16_t)++heap->values;
  return ARENA_CLONE(heap->scratch, value);
}

static const Outcome never = {.success = {.impossible = true}};

const Value *heap_none(void) {
  static const Value none = {.kind = VALUE_NONE, .absent = MAY_BE_UNDEFINED, .outcome = &never};
  return &none;
}

const Value *heap_null(void) {
  static const Value null = {.kind = VALUE_NONE, .absent = MAY_BE_NULL, .outcome = &never};
  return &null;
}

const Value *heap_empty(void) {
  static const Value empty = {.kind = VALUE_TEXT};
  return &empty;
}

const Value *heap_opaque(void) {
  static const Piece piece = {.hole = &opaque_hole};
  static const Value opaque = {.kind = VALUE_TEXT,
                               .text = {.pieces = &piece, .count = 1, .open = true}};
  return &opaque;
}

const Value *heap_text(Heap *heap, Word text) {
  text.repeats = false;
  return heap_add(heap, (Value){.kind = VALUE_TEXT, .text = text});
}

const Value *heap_hole(Heap *heap, const Hole *hole, Span span) {
  return heap_text(heap, word_from_hole(heap->arena, hole, span));
}

const Value *heap_with_outcome(Heap *heap, const Value *value, Outcome outcome) {
  bool says_nothing = !outcome.success.count && !outcome.success.impossible &&
                      !outcome.failure.count && !outcome.failure.impossible;
  if (says_nothing && !value->outcome)
    return value;
  if (value->outcome && !outcome.success.count && !outcome.failure.count &&
      !value->outcome->success.count && !value->outcome->failure.count &&
      outcome.success.impossible == value->outcome->success.impossible &&
      outcome.failure.impossible == value->outcome->failure.impossible)
    return value;
  Value with = *value;
  with.outcome = says_nothing ? NULL : ARENA_CLONE(heap->scratch, outcome);
  return heap_add(heap, with);
}

const Value *heap_with_absent(Heap *heap, const Value *value, unsigned absent) {
  if (value->absent == absent)
    return value;
  Value with = *value;
  with.absent = (uint8_t)absent;
  return heap_add(heap, with);
}

unsigned heap_absent(const Value *value) {
  return value->absent || !heap_is_match(value) ? value->absent : MAY_BE_NULL;
}

const Value *heap_awaited(Heap *heap, const Value *value) {
  if (!value->is_pending)
    return value;
  Value settled = *value;
  settled.is_pending = false;
  return heap_add(heap, settled);
}

static const Piece truth_piece = {.hole = &opaque_hole};

const Value *heap_truth(Heap *heap, Outcome outcome) {
  static const Value truth = {.kind = VALUE_TEXT,
                              .text = {.pieces = &truth_piece, .count = 1, .open = true}};
  return heap_with_outcome(heap, &truth, outcome);
}

bool heap_is_truth(Word text) {
  return text.pieces == &truth_piece;
}

Values heap_choices(const Value **value) {
  return (*value)->kind == VALUE_CHOICE ? (*value)->items : (Values){value, 1, 0};
}

bool heap_may_be_function(const Value *value) {
  Values choices = heap_choices(&value);
  VEC_EACH (const Value *, choice, choices)
    if ((*choice)->kind == VALUE_FUNCTION)
      return true;
  return false;
}

typedef struct {
  Heap *heap;
  uint32_t start;     // a slot that was read after this time has been looked into
  ValueThreat enough; // the search ends once it has found this
  ValueThreat threat;
  bool wants_hole;
  const Hole *hole;
  unsigned visits;
} TextSearch;

static TextSearch search_new(Heap *heap) {
  return (TextSearch){heap, heap->clock, .enough = {heap->worst, MAY_ANYTHING}};
}

// Whether each part of the text is no worse than the hole, where it stands. Most text adds nothing,
// and joining it would only allocate.
static bool is_covered(const Hole *found, Word text, unsigned allowed) {
  for (size_t i = 0; i < text.count; i++)
    allowed &= text.pieces[i].hole ? MAY_ANYTHING : ~(unsigned)MAY_BE_EMPTY;
  for (size_t i = 0; i < text.count; i++) {
    const Hole *part = text.pieces[i].hole;
    if (part && part->trust != TRUST_TRUSTED && !hole_covers(found, part, allowed))
      return false;
    if (!part || part->trust == TRUST_TRUSTED || !(part->may & MAY_BE_EMPTY))
      allowed &= ~(unsigned)MAY_LEAD;
  }
  return true;
}

static void note_threat(TextSearch *search, ValueThreat own) {
  ValueThreat *worst = &search->threat;
  if (own.trust >= worst->trust)
    *worst = (ValueThreat){own.trust, own.may | (own.trust == worst->trust ? worst->may : 0)};
}

static void add_threat(TextSearch *search, const Value *value) {
  ValueThreat own = {0};
  for (size_t i = 0; i < value->text.count; i++) {
    const Hole *hole = value->text.pieces[i].hole;
    if (hole && hole->trust != TRUST_TRUSTED) {
      own.trust = hole->trust > own.trust ? hole->trust : own.trust;
      own.may |= hole->may;
    }
  }
  if (own.trust > search->threat.trust || own.may & ~search->threat.may)
    note_threat(search,
                (ValueThreat){own.trust, own.may & checks_allowed(search->heap, value->check)});
}

static void add_hole(TextSearch *search, const Value *value) {
  if (is_covered(search->hole, value->text, checks_allowed(search->heap, value->check)))
    return;
  const Hole *hole = value_summary(search->heap->arena, checks_apply(search->heap, value)->text);
  search->hole = hole_join(search->heap->arena, search->hole, hole);
  note_threat(search, (ValueThreat){hole->trust, hole->may});
}

static bool is_done(const TextSearch *search) {
  // The rest of a large container could only add marks to the hole.
  return (!search->wants_hole || search->visits > VISITS_FOR_MARKS) &&
         !threat_exceeds(search->enough, search->threat);
}

static void search_text(TextSearch *search, const Value *value, unsigned depth) {
  Heap *heap = search->heap;
  heap->visits++;
  if (!value || (value->kind == VALUE_TEXT && !value->check) || depth++ == DEEPEST_VISIT ||
      search->visits++ > MOST_VISITS)
    return;
  if (value->check) {
    (search->wants_hole ? add_hole : add_threat)(search, value);
  } else if (value->kind == VALUE_CELL && value->cell->read_at <= search->start) {
    search_text(search, heap_contents(heap, value), depth);
  } else if (value->kind == VALUE_LIST || value->kind == VALUE_CHOICE) {
    for (size_t i = 0; i < value->items.count && !is_done(search); i++)
      search_text(search, value->items.items[i], depth);
  } else if (value->kind == VALUE_OBJECT && !value->object->is_scope &&
             value->object->keys->read_at <= search->start) {
    const Value *keys = slot_read(heap, value->object->keys);
    for (size_t i = 0; i < value->object->members.entries.count && !is_done(search); i++)
      search_text(search, slot_read(heap, value->object->members.entries.items[i].value), depth);
    search_text(search, slot_read(heap, value->object->others), depth);
    search_text(search, keys, depth);
  }
}

Word heap_text_of(Heap *heap, const Value *value) {
  if (value->kind == VALUE_TEXT)
    return value->text;
  TextSearch search = search_new(heap);
  search.wants_hole = true;
  search_text(&search, value, 0);
  if (search.hole && heap_is_list(value))
    search.hole = hole_mark(heap->arena, search.hole, MARK_MANY_WORDS, 0);
  Word text = search.hole ? word_from_hole(heap->arena, search.hole, value->text.span)
                          : heap_opaque()->text;
  text.span = value->text.span;
  text.repeats = value->text.repeats;
  return text;
}

ValueThreat heap_threat(Heap *heap, const Value *value) {
  TextSearch search = search_new(heap);
  search_text(&search, value, 0);
  return search.threat;
}

bool heap_is_worse(Heap *heap, const Value *before, const Value *after) {
  TextSearch added = search_new(heap);
  // A join keeps the earlier choices where they were.
  Values known = heap_choices(&before);
  Values choices = heap_choices(&after);
  for (size_t i = 0; i < choices.count && !is_done(&added); i++)
    if (i >= known.count || choices.items[i] != known.items[i])
      search_text(&added, choices.items[i], 0);
  if (added.threat.trust == TRUST_TRUSTED)
    return false;
  TextSearch search = search_new(heap);
  search.enough = added.threat;
  search_text(&search, before, 0);
  return threat_exceeds(added.threat, search.threat);
}

const Value *heap_part(Heap *heap, const Value *value, Span span) {
  return heap_text(heap, value_part(heap->arena, heap_text_of(heap, value), span));
}

static bool is_one_hole(Word word) {
  return word.open && word.count == 1;
}

static Word *own_alternatives(Arena *arena, Value *value) {
  Words *alternatives = &value->alternatives;
  alternatives->items = arena_copy(arena, alternatives->items, alternatives->count * sizeof(Word));
  alternatives->capacity = 0;
  return alternatives->items;
}

// Fixed text may choose a program or a subcommand, so it is not lost in the summary. False if
// `value` adds nothing.
static bool add_alternatives(Arena *arena, Words *all, const Value *value) {
  bool is_new = false;
  Words more = heap_alternatives(value);
  VEC_EACH (const Word, word, more) {
    size_t at = 0;
    bool is_known = false;
    while (at < all->count && !(is_known = value_equals(all->items[at], *word)) &&
           !(is_one_hole(*word) && is_one_hole(all->items[at])))
      at++;
    is_new = is_new || !is_known;
    if (at == all->count)
      VEC_PUSH(arena, *all, *word);
    else if (!is_known)
      all->items[at] = value_join(arena, all->items[at], *word);
  }
  return is_new;
}

static const Value *join_texts(Heap *heap, const Value *a, const Value *b) {
  // Of what is merely not known, any one is as good as another.
  if (!a->alternatives.count && !b->alternatives.count && is_one_hole(a->text) &&
      a->check != b->check && a->text.pieces[0].hole->trust == TRUST_UNKNOWN &&
      a->text.pieces[0].hole->may == MAY_ANYTHING && is_one_hole(b->text) && b->text.pieces &&
      b->text.pieces[0].hole->trust <= TRUST_UNKNOWN && !word_marks(b->text) &&
      !value_usual(b->text).len && !a->is_number)
    return a;
  Value joined = {.kind = VALUE_TEXT,
                  .is_number = a->is_number && b->is_number,
                  .check = a->check == b->check ? a->check : NULL};
  bool keeps_rest = joined.check == a->check && joined.is_number == a->is_number;
  bool has_alternatives = a->alternatives.count || b->alternatives.count;
  if (!has_alternatives && keeps_rest && value_equals(a->text, b->text))
    return a;
  Word words[2 * MOST_ALTERNATIVES];
  bool is_new = true;
  if (has_alternatives || !is_one_hole(a->text) || !is_one_hole(b->text)) {
    Words first = heap_alternatives(a);
    joined.alternatives = (Words){memcpy(words, first.items, first.count * sizeof(Word)),
                                  first.count, COUNT_OF(words)};
    is_new = add_alternatives(heap->arena, &joined.alternatives, b);
  }
  if (!is_new && a->alternatives.count) {
    joined.text = a->text;
    joined.alternatives = a->alternatives;
    return keeps_rest ? a : heap_add(heap, joined);
  }
  joined.text = value_join(heap->arena, a->text, b->text);
  if (joined.alternatives.count < 2 || joined.alternatives.count > MOST_ALTERNATIVES)
    joined.alternatives = (Words){0};
  if (joined.alternatives.count)
    own_alternatives(heap->scratch, &joined);
  return heap_add(heap, joined);
}

static bool is_same(const Value *a, const Value *b) {
  if (a->kind != b->kind || a->receiver != b->receiver || a->partial != b->partial)
    return false;
  return a == b || (a->kind == VALUE_CELL && a->cell == b->cell) ||
         (a->kind == VALUE_OBJECT && a->object == b->object) ||
         (a->kind == VALUE_FUNCTION && a->function == b->function) ||
         (a->kind == VALUE_LIBRARY && str_equals(a->name, b->name));
}

// That of an instance, or a class itself. Otherwise null.
static const Object *class_of(const Value *value) {
  if (value->kind != VALUE_OBJECT || value->object->is_class)
    return value->kind == VALUE_OBJECT ? value->object : NULL;
  const Value *base = value->object->bases.count ? value->object->bases.items[0] : heap_none();
  return base->kind == VALUE_OBJECT ? base->object : NULL;
}

static void add_choice(Heap *heap, Values *choices, const Value *value) {
  size_t alike = 0;
  bool is_new_class = class_of(value);
  for (size_t i = 0; i < choices->count; i++) {
    const Value *known = choices->items[i];
    if (known->kind != value->kind)
      continue;
    const Value *merged = is_same(known, value)       ? known
                          : value->kind == VALUE_TEXT ? join_texts(heap, known, value)
                          : value->kind == VALUE_LIST
                              ? heap_merge_lists(heap, known, value, alike + 1 == MOST_CONTAINERS)
                          : alike + 1 == MOST_CONTAINERS ? object_join(heap, known, value)
                                                         : NULL;
    if (merged) {
      choices->items[i] = merged;
      return;
    }
    is_new_class = is_new_class && class_of(known) != class_of(value);
    alike++;
  }
  if (alike < (value->kind == VALUE_FUNCTION ? MOST_CHOICES
               : is_new_class                ? MOST_CLASSES
                                             : MOST_CONTAINERS))
    VEC_PUSH(heap->scratch, *choices, value);
  else
    add_choice(heap, choices, heap_text(heap, heap_text_of(heap, value)));
}

// Beside a list or a function, what is merely not known would only double the work.
static bool adds_nothing(const Value *value, const Value *other) {
  return value->kind == VALUE_NONE ||
         (value->kind == VALUE_TEXT && other->kind > VALUE_TEXT && value->text.open &&
          !value->text.prefix.len && word_trust(value->text) <= TRUST_UNKNOWN);
}

static const Value *join_different(Heap *heap, const Value *a, const Value *b) {
  static const Value no_items = {.kind = VALUE_LIST};
  if (a->kind == VALUE_CHECK)
    return heap_add(heap, (Value){.kind = VALUE_CHECK,
                                  .allowed = a->allowed | b->allowed,
                                  .among = checks_either_text(heap->scratch, a->among, b->among)});
  if (adds_nothing(a, b) || adds_nothing(b, a)) {
    const Value *kept = adds_nothing(b, a) ? a : b;
    // A filter may drop it, and a `--` that may be gone protects nothing.
    if (kept->kind == VALUE_TEXT && word_is(kept->text, "--"))
      return join_texts(heap, kept, heap_empty());
    if (!kept->check)
      return kept;
    // That the result is null says nothing of the text that it might have been.
    Value optional = *kept;
    optional.check = NULL;
    return heap_add(heap, optional);
  }
  if (a->kind == VALUE_TEXT && b->kind == VALUE_TEXT)
    return join_texts(heap, a, b);
  b = b == heap_empty() && heap_is_list(a) ? &no_items : b;
  // Most joins add nothing, so the choices are gathered outside the arena.
  const Value *items[MOST_CHOICES + MOST_CLASSES + VALUE_CHECK * MOST_CONTAINERS];
  Values before = heap_choices(&a);
  Values choices = {memcpy(items, before.items, before.count * sizeof(Value *)), before.count,
                    COUNT_OF(items)};
  Values more = heap_choices(&b);
  for (size_t i = 0; i < more.count; i++)
    add_choice(heap, &choices, more.items[i]);
  size_t size = choices.count * sizeof(Value *);
  if (choices.count == before.count && memcmp(choices.items, before.items, size) == 0)
    return a;
  if (choices.count == 1)
    return choices.items[0];
  choices = (Values){arena_copy(heap->scratch, choices.items, size), choices.count, 0};
  return heap_add(heap,
                  (Value){.kind = VALUE_CHOICE, .items = choices, .text = {.span = a->text.span}});
}

// Loops and calls join the same texts again and again. Nobody's choice needs a check of its own.
static const Value *join_or_recall(Heap *heap, const Value *a, const Value *b) {
  enum { JOINS_BEFORE_KEEPING = 512, KEPT_JOINS = 2048 };
  if (a->kind != VALUE_TEXT || b->kind != VALUE_TEXT || heap->text_joins++ < JOINS_BEFORE_KEEPING)
    return join_different(heap, a, b);
  heap->joined =
      heap->joined ? heap->joined : ARENA_ARRAY(heap->scratch, struct Joined, KEPT_JOINS);
  // The addresses of values differ from run to run, and findings must not.
  struct Joined *kept = &heap->joined[(a->serial * 31U + b->serial) % KEPT_JOINS];
  if (kept->a == a && kept->b == b)
    return kept->either;
  const Value *either = join_texts(heap, a, b);
  if (either == a || word_trust(either->text) <= TRUST_UNKNOWN)
    *kept = (struct Joined){a, b, either};
  return either;
}

bool heap_is_match(const Value *value) {
  return value->kind == VALUE_TEXT && value->receiver && value->receiver->kind == VALUE_LIST;
}

const Value *heap_groups(Heap *heap, const Value *match) {
  return heap_is_match(match)
             ? heap_confine(heap, match, match->receiver->items.items[MATCH_GROUPS]->allowed)
             : match;
}

// The list that a text is made from is kept, joined item by item. Trusted text adds nothing.
static const Value *with_origin(Heap *heap, const Value *joined, const Value *a, const Value *b) {
  const Value *made = heap_is_match(a) ? a : b;
  const Value *other = made == a ? b : a;
  if (joined->kind != VALUE_TEXT || !heap_is_match(made))
    return joined;
  Value either = *joined;
  either.receiver = heap_is_match(other) ? heap_merge_lists(heap, a->receiver, b->receiver, true)
                    : other->check       ? NULL
                                         : made->receiver;
  return either.receiver == joined->receiver ? joined : heap_add(heap, either);
}

const Value *heap_join(Heap *heap, const Value *a, const Value *b) {
  if (!a || !b || a == b)
    return a ? a : b;
  const Value *joined = with_origin(heap, join_or_recall(heap, a, b), a, b);
  if (a->outcome || b->outcome)
    joined = heap_with_outcome(heap, joined,
                               outcome_either(heap->arena, heap_outcome(a), heap_outcome(b)));
  // What is not known has been dropped beside a list, as null has.
  if (joined->kind > VALUE_TEXT && heap_is_list(joined))
    return heap_with_absent(
        heap, joined, a->absent | b->absent | (a->kind == VALUE_TEXT || b->kind == VALUE_TEXT));
  bool may_be_flag = heap_outcome(a).failure.impossible || heap_outcome(b).failure.impossible;
  return heap_outcome(joined).success.count || joined->kind == VALUE_NONE || may_be_flag
             ? heap_with_absent(heap, joined, heap_absent(a) | heap_absent(b))
             : joined;
}

const Value *heap_confine(Heap *heap, const Value *value, unsigned allowed) {
  bool changes = false;
  for (size_t i = 0; value->check && i < value->text.count; i++)
    changes = changes || hole_threat(value->text.pieces[i].hole, ~allowed);
  if (!changes)
    return value;
  Value confined = *value;
  confined.text = value_confine(heap->arena, value->text, allowed);
  Word *alternatives = own_alternatives(heap->scratch, &confined);
  for (size_t i = 0; i < confined.alternatives.count; i++)
    alternatives[i] = value_confine(heap->arena, alternatives[i], allowed);
  return heap_add(heap, confined);
}

const Value *heap_store(Heap *heap, const Value *value, Span span, const char *verb, Str name) {
  if (value->kind != VALUE_TEXT)
    return value;
  // Most values are merely not known, and the note on one shows only where it comes from.
  bool is_traced = word_trust(value->text) > TRUST_UNKNOWN || word_marks(value->text);
  Value stored = *value;
  stored.text = is_traced ? value_store(heap->arena, value->text, span, verb, name)
                          : value_bounded(heap->arena, value->text);
  if (stored.text.pieces == value->text.pieces)
    return value;
  Word *alternatives = own_alternatives(heap->scratch, &stored);
  for (size_t i = 0; i < stored.alternatives.count; i++)
    alternatives[i] = value_store(heap->arena, alternatives[i], span, verb, name);
  return heap_add(heap, stored);
}

static bool is_news(Heap *heap, const Value *before, const Value *after) {
  if (!before || before->kind == VALUE_NONE)
    return after->kind != VALUE_NONE;
  if (before->kind == VALUE_TEXT && word_is_known(before->text))
    return !value_equals(before->text, after->text);
  if (before->kind == VALUE_TEXT && after->kind == VALUE_TEXT)
    return after->check && value_is_worse(heap->arena, before->text, after->text);
  return heap_is_worse(heap, before, after);
}

void heap_assign(Heap *heap, Slot *slot, const Value *value) {
  if (slot->read_at > heap->carried && value && value != slot->value &&
      is_news(heap, slot->value, value))
    heap->carried = slot->read_at;
  slot_write(heap, slot, value);
}
