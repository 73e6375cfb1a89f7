// What a script's own checks rule out. A check is about a value, not a variable: every copy of an
// untrusted value shares one slot, so checking a copy or a parameter confines the original too.
#pragma once

#include "lint/interp/paths.h"
#include "lint/model/command.h"

// Beside the dangers of a hole, checks can rule out that it names nothing which exists.
enum { MAY_NAME_NOTHING = MAY_ANYTHING + 1, UNCHECKED = MAY_ANYTHING | MAY_NAME_NOTHING };

// The attributes of a check's slot.
enum {
  CHECK_IS_START = 1,
  CHECK_OF_THREAT = 2,
  CHECK_IS_COPY = 4,
  CHECK_IS_REPLACED = 8,
  CHECK_OF_STRING = 16, // certainly text, and not a table or an element that was parsed
  CHECK_OF_CHARACTER = 32,
};

typedef struct {
  Slot *check;
  unsigned allowed;   // the dangers that remain
  const Words *among; // it is one of these texts; may be null
} Fact;

typedef struct {
  const Fact *items;
  uint32_t count;
  bool impossible;
} Facts;

// What is known after a condition, by whether it held.
typedef struct {
  Facts success;
  Facts failure;
} Outcome;

// `on_success` and `on_failure` are the dangers that remain in `value`, which may be null.
Outcome outcome_new(Heap *heap, const Value *value, unsigned on_success, unsigned on_failure);
// The same for a search in the value. One that finds every dash finds a `--`, which a filter may
// drop.
Outcome outcome_of_search(Heap *heap, const Value *value, unsigned matched, unsigned unmatched);
// Of a test that the value is one of the author's own texts.
Outcome outcome_among(Heap *heap, const Value *value, Words texts);
// Of a test that two untrusted values are the same: each then holds only what the other can.
Outcome outcome_equal(Heap *heap, const Value *a, const Value *b);
// Two things that one test says.
Outcome outcome_together(Arena *arena, Outcome a, Outcome b);
// Of a test that the value names an existing file or commit.
Outcome outcome_exists(Heap *heap, const Value *value);
// Of a command that tests its last word, as `git rev-parse --verify` does.
Outcome checks_of_command(Heap *heap, const Walk *walk, const Value *last_word);
Outcome outcome_certain(bool holds);
Outcome outcome_not(Outcome outcome);
Outcome outcome_and(Arena *arena, Outcome a, Outcome b);
Outcome outcome_or(Arena *arena, Outcome a, Outcome b);
// Of a value that is one or the other.
Outcome outcome_either(Arena *arena, Outcome a, Outcome b);
// The same outcome, on a path where `facts` hold.
Outcome outcome_given(Arena *arena, Outcome outcome, Facts facts);

// `check` may be null.
unsigned checks_allowed(Heap *heap, Slot *check);
void checks_confine(Heap *heap, Slot *check, unsigned allowed);
void checks_assume(Heap *heap, Facts facts);
// What this path has ruled out, from `mark` on, of a caller's or an outsider's values.
Facts checks_since(Heap *heap, size_t mark);
void checks_forget(Heap *heap, size_t mark);
// The texts of either; null if one is, or if they are too many.
const Words *checks_either_text(Arena *arena, const Words *a, const Words *b);
// The texts that a check has left `value`, as alternatives; or else `value` itself.
const Value *checks_choices(Heap *heap, const Value *value);
// `value` with only the dangers in `allowed`.
const Value *checks_leave(Heap *heap, const Value *value, unsigned allowed);
// `value` without what has been ruled out on this path.
const Value *checks_apply(Heap *heap, const Value *value);
// `value`, with a new check in place of each that was made after the time `since`.
const Value *checks_renew(Heap *heap, const Value *value, uint32_t since);
// One round of a loop stands for many, so what it has stored since `mark` may come from different
// ones. A check of one such value then says nothing of another, or of the next round's.
void checks_end_round(Heap *heap, size_t mark, uint32_t since);
// `part`, with the same check each time that `key` takes it from `whole`.
const Value *checks_share(Heap *heap, const Value *part, const Value *whole, Str key);
// Text cannot be changed in place, so each copy of `text` is read as `changed` from here on.
void checks_replace(Heap *heap, const Value *text, const Value *changed);
// What stands for `value` by now.
const Value *checks_replacement(Heap *heap, const Value *value);
// A copy that a check of `value` confines, and whose own checks say nothing of that.
const Value *checks_copy(Heap *heap, const Value *value);
// What holds for each element holds for the items that they are taken from.
Facts checks_of_all_items(Arena *arena, Facts facts);
// What holds for `character`, which stands for each of those of `text`, holds for that.
Facts checks_of_all_characters(Arena *arena, Facts facts, const Value *character,
                               const Value *text);
// Gives the value's check, if it has one, these attributes. Returns the value.
const Value *checks_note(const Value *value, unsigned attributes);
bool checks_has(const Value *value, unsigned attribute);
// `whole` begins with `start`, which is a name. Once that is found in a list, so is how `whole`
// begins.
void checks_note_start(const Value *start, const Value *whole);
