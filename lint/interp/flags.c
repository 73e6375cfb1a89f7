// Flags and lists of faults: `if bad(x): ok = False`. Where paths meet, a variable that one of them
// has made true or false tells later which were taken, and so what had been checked on them.
#include "lint/interp/interp.h"

enum { MOST_FLAGS = 8 };

struct Flag {
  Slot *slot;
  Outcome says;
  bool may_be_unset;
};

// A message or a status that is written out is true. A shell marks its own flags.
static Outcome flag_truth(const Interp *interp, const Value *value) {
  if (interp->dialect->language->is_shell)
    return value->kind == VALUE_TEXT ? heap_outcome(value) : (Outcome){0};
  Str start = value->kind == VALUE_TEXT ? value->text.prefix : STR("");
  return !value->outcome && !value->alternatives.count &&
                 (char_is_letter(str_at(start, 0)) || char_in(str_at(start, 0), "123456789"))
             ? outcome_certain(true)
             : heap_outcome(value);
}

bool flags_is_carried(const Interp *interp, const Slot *slot) {
  enum { FARTHEST = 256 };
  SlotEvents journal = interp->heap.journal;
  for (size_t i = journal.count; interp->round_start && i-- && journal.count - i < FARTHEST &&
                                 journal.items[i].time > interp->round_start;)
    if (journal.items[i].slot == slot)
      return false;
  return slot->born <= interp->round_start;
}

static void add_flag(Interp *interp, Flags *flags, SlotEvent change) {
  VEC_EACH (const struct Flag, flag, flags->known)
    if (flag->slot == change.slot)
      return;
  const Value *value = change.slot->value;
  Outcome truth = flag_truth(interp, value);
  if (truth.success.impossible || truth.failure.impossible || truth.failure.count ||
      (!change.value && value->kind == VALUE_CELL))
    VEC_PUSH(interp->heap.scratch, flags->known,
             (struct Flag){change.slot,
                           {flags->checked, flags->checked},
                           !change.value && !flags->checked.impossible});
}

Flags flags_begin(Interp *interp) {
  return (Flags){path_mark(&interp->heap), interp->heap.clock, .checked.impossible = true};
}

void flags_arrive(Interp *interp, Flags *flags) {
  Heap *heap = &interp->heap;
  if (heap->ended || heap->worst <= TRUST_UNKNOWN || interp->code->setting->running) {
    flags->checked = heap->ended ? flags->checked : (Facts){0};
    return;
  }
  // A function may be called again, or later than it is read, so only its own variables count.
  uint32_t start = interp->activation ? interp->activation->start : 0;
  bool has_checked = false;
  for (size_t i = flags->mark; i < heap->journal.count; i++) {
    const Slot *slot = heap->journal.items[i].slot;
    has_checked |= slot->is_check && slot->attributes & CHECK_OF_THREAT;
    if (slot->born >= start && slot->born <= flags->since && !slot->is_check && !slot->is_dead &&
        slot->value && flags->known.count < MOST_FLAGS)
      add_flag(interp, flags, heap->journal.items[i]);
  }
  Facts checked = has_checked ? checks_since(heap, flags->mark) : (Facts){0};
  VEC_EACH (struct Flag, flag, flags->known) {
    const Value *value = flag->slot->value;
    flag->may_be_unset |= !value;
    Outcome truth = flags_is_carried(interp, flag->slot)
                        ? (Outcome){0}
                        : flag_truth(interp, value ? value : heap_none());
    flag->says =
        outcome_either(heap->scratch, flag->says, outcome_given(heap->scratch, truth, checked));
  }
  flags->checked =
      outcome_either(heap->scratch, (Outcome){flags->checked, {0}}, (Outcome){checked, {0}})
          .success;
}

void flags_end(Interp *interp, const Flags *flags) {
  Heap *heap = &interp->heap;
  VEC_EACH (const struct Flag, flag, flags->known) {
    const Value *value = flag->slot->value;
    Outcome says = flag->says;
    says.success.impossible = says.failure.impossible = false;
    // A list that is not empty may be emptied, so only its being empty says something.
    says.success.count = value && heap_is_list(value) ? 0 : says.success.count;
    if (value && flag->may_be_unset && (value->outcome || value->kind == VALUE_CELL))
      value = heap_join(heap, value, heap_none());
    if (value && (says.success.count || says.failure.count))
      value = heap_with_outcome(heap, value,
                                outcome_together(heap->scratch, heap_outcome(value), says));
    slot_write(heap, flag->slot, value);
  }
}
