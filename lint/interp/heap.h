// The values of every language, as far as they matter to commands. A value is immutable. What a
// script can change in place lies in a slot that the value points to, so two names share it.
#pragma once

#include "lint/interp/checks.h"
#include "lint/model/list.h"
#include "lint/model/value.h"

typedef enum {
  VALUE_NONE,
  VALUE_TEXT,     // a string, a path, a number, and anything unknown, with all that it may hold
  VALUE_LIST,     // `items`. One whose text `repeats` stands for any number of its like
  VALUE_CELL,     // a list that can be changed: `cell` holds it
  VALUE_OBJECT,   // a dictionary, an instance, a class or a module
  VALUE_FUNCTION, // of the script's own
  VALUE_LIBRARY,  // something that the script imports, by its dotted name, or a handle from one
  VALUE_CHOICE,   // any one of `items`
  VALUE_CHECK,    // what a check's slot holds
} ValueType;

typedef struct {
  const Value **items;
  size_t count;
  size_t capacity;
} Values;

// Where an object's members come from when the script has not set them.
typedef enum { MEMBERS_OWN, MEMBERS_ENVIRONMENT, MEMBERS_OPTIONS, MEMBERS_MODEL } MemberSource;

typedef struct Object {
  Map members;           // by name, to their slots
  Slot *others;          // what was stored under keys that are not known
  Slot *keys;            // those keys
  Values bases;          // an instance's class, or a class's bases
  Strs fields;           // of a class: those that a generated constructor takes, in order
  struct Object *closed; // for some of them, a list of what their values must pass
  MemberSource source;
  uint16_t call_depth; // for the slots of its members
  bool is_class;
  bool is_map;    // its keys are no members
  bool adds_keys; // a key that is read is added
  bool is_scope;  // its members are variables
} Object;

// Only JavaScript tells the two apart.
enum { MAY_BE_UNDEFINED = 1, MAY_BE_NULL = 2 };

struct Value {
  ValueType kind;
  bool is_number : 1;
  bool recurs : 1;     // an item that a loop adds again and again, and may lie at any later index
  bool is_loose : 1;   // an item that may have been sorted, or filtered out
  bool is_pending : 1; // a promise of this value, which is true whatever that is
  uint8_t absent;      // which nulls it may also be. Kept where a test of it could be a check
  uint16_t serial;     // a hash
  Word text;           // of any other kind than text, only its place and `repeats` are set
  Slot *check;         // of untrusted text
  const Outcome *outcome; // what it says that the value is true, or false; may be null
  union {
    Values items;
    Words alternatives; // of text that branches have set: what `text` sums up. May be empty
    Slot *cell;
    struct {
      unsigned allowed;
      const Words *among; // as in a Fact
    };
    struct {
      Object *object;
      const Object *above; // members are looked up in the bases of this class: `super`
    };
    struct {
      struct Function *function;
      Str name;
    };
  };
  const Value *receiver;      // of a method; of a handle, what it was made from
  const struct Call *partial; // arguments that were given in advance
};

// Untrusted text that has no check gets a new one.
const Value *heap_add(Heap *heap, Value value);
const Value *heap_none(void);
// JavaScript's `null`, where the above is `undefined`.
const Value *heap_null(void);
const Value *heap_empty(void);
// Trusted text that is not known.
const Value *heap_opaque(void);
const Value *heap_text(Heap *heap, Word text);
const Value *heap_hole(Heap *heap, const Hole *hole, Span span);
const Value *heap_truth(Heap *heap, Outcome outcome);
// Whether the text is that of such a truth value, and not of any that is worked out.
bool heap_is_truth(Word text);
const Value *heap_with_outcome(Heap *heap, const Value *value, Outcome outcome);
const Value *heap_with_absent(Heap *heap, const Value *value, unsigned absent);
// A failed match is `null`, unless the script has made something else of it.
unsigned heap_absent(const Value *value);
// What a promise gives. Any other value is returned as it is.
const Value *heap_awaited(Heap *heap, const Value *value);
static inline Outcome heap_outcome(const Value *value) {
  return value->outcome ? *value->outcome : (Outcome){0};
}
static inline bool heap_is_always_set(const Value *value) {
  return value->kind == VALUE_TEXT && value->text.count && !value->alternatives.count &&
         hole_is_always_set(value->text.pieces[0].hole);
}
static inline bool heap_is_json(const Value *value) {
  return value->kind == VALUE_TEXT && value->text.count == 1 && value->text.open &&
         value->text.pieces->hole->structure;
}
// What it can be: the items of a choice, or else itself. It points at `*value`.
Values heap_choices(const Value **value);
bool heap_may_be_function(const Value *value);
// A match is its text, made from a list: the text that was searched, a check with what its groups
// may hold, the pattern, and a check with what a dot in that matches.
enum { MATCH_SEARCHED, MATCH_GROUPS, MATCH_PATTERN, MATCH_DOT, MATCH_PARTS };
bool heap_is_match(const Value *value);
// A match without what lies between its groups. Any other value is returned as it is.
const Value *heap_groups(Heap *heap, const Value *match);

// The alternatives of a text, or else itself.
static inline Words heap_alternatives(const Value *text) {
  return text->alternatives.count ? text->alternatives : (Words){(Word *)&text->text, 1, 0};
}

// Text as it is. For anything else, one hole for all the text in it.
Word heap_text_of(Heap *heap, const Value *value);
// The worst trust in it, and all that its untrusted text may hold.
typedef struct {
  Trust trust;
  unsigned may;
} ValueThreat;

ValueThreat heap_threat(Heap *heap, const Value *value);
static inline bool threat_exceeds(ValueThreat a, ValueThreat b) {
  return a.trust > b.trust || (a.trust == b.trust && a.may & ~b.may);
}
// Whether `after` holds a threat that `before` does not.
bool heap_is_worse(Heap *heap, const Value *before, const Value *after);
// Any part of it.
const Value *heap_part(Heap *heap, const Value *value, Span span);
// Either of the two. One may be null.
const Value *heap_join(Heap *heap, const Value *a, const Value *b);
const Value *heap_confine(Heap *heap, const Value *value, unsigned allowed);
// As value_store, with the step "VERB `name`". The check is kept.
const Value *heap_store(Heap *heap, const Value *value, Span span, const char *verb, Str name);
// As slot_write, and tells a loop if that makes another round worth running.
void heap_assign(Heap *heap, Slot *slot, const Value *value);

// lists.c
const Value *heap_list(Heap *heap, Values items);
const Value *heap_pair(Heap *heap, const Value *first, const Value *second);
const Value *heap_words(Heap *heap, Words words);
// A list of any number of values like `item`.
const Value *heap_many(Heap *heap, const Value *item);
const Value *heap_cell(Heap *heap, const Value *list);
// The same, for a list that sums up `origin`: a table's entries one by one, or a text that was
// split at its quotes.
const Value *heap_cell_from(Heap *heap, const Value *list, const Value *origin);
// That origin, while the cell is unchanged. Otherwise null.
const Value *heap_origin(Heap *heap, const Value *value);
bool heap_is_list(const Value *value);
// What it says that a list has items. `is_unchanged` if nothing unseen can have emptied it.
Outcome heap_has_items(Heap *heap, const Value *list, bool is_unchanged);
// The same list, known to have an item.
const Value *heap_filled(Heap *heap, const Value *list);
// `both`, which holds the items of the lists `a` and `b`, is empty only if they are.
const Value *heap_as_sum(Heap *heap, const Value *both, const Value *a, const Value *b);
// What a cell holds: a list, or a choice of them. Anything else is returned as it is.
const Value *heap_contents(Heap *heap, const Value *value);
// The items of a list, with choices merged. For anything else, any number of its elements.
Values heap_items(Heap *heap, const Value *value);
Words heap_item_words(Heap *heap, const Value *value);
// These give a list, or a choice of them.
const Value *heap_concat(Heap *heap, const Value *a, const Value *b);
const Value *heap_skip(Heap *heap, const Value *list, size_t count);
// The list with all after its first `kept` items in an order that is not known.
const Value *heap_blur(Heap *heap, const Value *list, size_t kept);
// Null past the end.
const Value *heap_item(Heap *heap, Values items, size_t index);
// One of the values that `items` stands for. A check of it says nothing of the others.
const Value *heap_one_of(Heap *heap, const Value *items);
// Any item of a list, key of an object, or part of a text.
const Value *heap_element(Heap *heap, const Value *value);
// In a later round of a loop: what was written at the same place as an item joins that item.
const Value *heap_append_again(Heap *heap, const Value *list, const Value *more);
// Null if no one list can stand for both, unless `always`.
const Value *heap_merge_lists(Heap *heap, const Value *a, const Value *b, bool always);

// objects.c
const Value *heap_object(Heap *heap, Object object);
// Null if there is none, unless `create`.
Slot *object_slot(Heap *heap, Object *object, Str name, bool create);
// Whether it has been given a member under that very name.
bool object_has(Heap *heap, Object *object, Str name);
// Null if the object certainly lacks the key. A key that is not known may be any.
const Value *object_get(Heap *heap, Object *object, Word key);
void object_put(Heap *heap, Object *object, Word key, const Value *value);
// A record whose members may be those of either; `a` itself if `b` adds nothing. Null if one is no
// plain record.
const Value *object_join(Heap *heap, const Value *a, const Value *b);
// A member or an item of text that is known to be JSON.
const Value *heap_json_member(Heap *heap, const Value *text, Word key, Span span);
// What is no object adds only what it may hold, under a key that is not known.
void object_merge(Heap *heap, Object *object, const Value *other);
