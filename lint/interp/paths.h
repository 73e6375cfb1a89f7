// State along the paths of a script. All that can change (a variable, a member, a list's items,
// what checks have ruled out) is a slot, and every change goes into a journal. So a branch costs
// what it changes and not what exists: run it, arrive at a join, and undo it.
#pragma once

#include "base/map.h"
#include "lint/model/hole.h"

typedef struct Value Value;
typedef struct Merge Merge;

typedef struct Slot {
  const Value *value; // null: not set on this path
  const Value *last;  // the latest that it had on any path
  Merge *merges;
  Map *parts; // of a check: the checks of the value's parts, by key
  struct Slot
      *via; // of a name reference, its variable; of an element's check, that of the list's items
  uint32_t born;
  uint32_t read_at;
  uint16_t call_depth; // of the call whose variable it is, if it ends with that call; else 0
  uint8_t attributes;  // the language's own
  bool is_check;
  bool is_empty_when_unset;
  bool is_dead; // its function has returned
} Slot;

typedef struct {
  Slot *slot;
  const Value *value; // before the change, or as it was read
  uint32_t time;      // of the change, or of the read before this one
} SlotEvent;

typedef VEC(SlotEvent) SlotEvents;

// As a rule every branch is taken. While this is on, one that cannot be is not even read, in the
// call that turned it on.
typedef struct {
  bool is_on;
  uint16_t call_depth;
  unsigned dead_level;
} Pruning;

typedef struct {
  Arena *arena;
  Arena *scratch; // for values, slots and all else that goes when the script has been read
  uint32_t clock;
  SlotEvents journal;
  bool ended;          // this path goes no further. Its code is still read, for findings
  unsigned dead_level; // joins that were begun on such a path
  Pruning pruning;
  bool keeps_lists_apart; // a verdict on shell text rests on each word and its place
  uint16_t call_depth;
  uint16_t merges;     // of records, that are under way
  Merge *spare_merges; // these two are what joins have finished with
  VEC(SlotEvents) spare_events;
  SlotEvents reads; // first reads of slots that are older than `watched_since`
  uint32_t watched_since;
  uint32_t carried; // the latest read of a slot that was then made to hold something new
  Trust worst;      // of any text so far
  uint32_t values;
  size_t text_joins;
  size_t json_merges;
  struct Joined *joined; // some recent ones
  size_t visits;         // of values, in searches through containers
} Heap;

Slot *slot_new(Heap *heap);
const Value *slot_read(Heap *heap, Slot *slot);
void slot_write(Heap *heap, Slot *slot, const Value *value);
// The first value of a new slot, on every path.
static inline void slot_settle(Slot *slot, const Value *value) {
  slot->value = slot->last = value;
}

static inline size_t path_mark(const Heap *heap) {
  return heap->journal.count;
}
static inline bool path_prunes(const Heap *heap) {
  return heap->pruning.is_on && heap->pruning.call_depth == heap->call_depth;
}
static inline bool path_is_pruned(const Heap *heap) {
  return path_prunes(heap) && (heap->ended || heap->dead_level > heap->pruning.dead_level);
}
// Goes back to `mark`, to take another path from there.
void path_undo(Heap *heap, size_t mark);
// The changes from `mark` on to slots born after `since` hold on every path, and cost no join.
void path_settle(Heap *heap, size_t mark, uint32_t since);

// A point where paths meet: after an `if`, a loop or a call, or at a handler. Joins nest.
typedef struct {
  size_t mark;
  size_t paths;
  SlotEvents seen; // the journal from `mark` on, as of the last arrival
  Merge *merges;
  unsigned dead_level;
  uint16_t call_depth; // variables of deeper calls are gone when paths meet here
  bool was_ended;
  bool is_open;
} Join;

void join_begin(Heap *heap, Join *join);
// The current path, unless it has ended, is one of those that meet here. It may also go on.
void join_arrive(Heap *heap, Join *join);
// The same, and the path ends: `break`, `return`.
void join_jump(Heap *heap, Join *join);
// The same, and the next path starts from `mark`.
void join_branch(Heap *heap, Join *join, size_t mark);
// Drops the paths that have arrived so far.
void join_forget(Join *join);
// Goes on from all the paths that have arrived.
void join_end(Heap *heap, Join *join);
