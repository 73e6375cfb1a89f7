#include "lint/interp/summaries.h"

#include "lint/model/disk.h"

enum { MOST_SLOTS = 256, ARGUMENTS_TOLD_APART = 8, COSTLY_STEPS = 100 };

typedef struct {
  SlotEvents reads;
  SlotEvents before; // the slots that it changed
  Values after;
  const Value *result;
  const Value *thrown;
  uint32_t start;
  bool ends;
  bool starts;   // a command, or code
  bool is_exact; // nothing is lost by applying it
  // It takes long, and only works out a result. That stands for any call with alike arguments.
  bool is_costly;
  bool is_quick_check; // only running it again shows what it rules out, and that costs little
} Summary;

static void add_pointer(Buffer *key, const void *pointer) {
  buffer_add(key, (Str){(const char *)&pointer, sizeof pointer});
}

// Returns whether it holds a caller's or an outsider's value.
static bool add_argument(Interp *interp, Buffer *exact, Buffer *loose, const Value *value,
                         size_t position) {
  Word text = value->text;
  ValueThreat threat = heap_threat(&interp->heap, value);
  if (threat.trust != TRUST_TRUSTED) {
    threat.may = value->check ? value_summary(interp->arena, text)->may : threat.may;
    unsigned facts[] = {position < ARGUMENTS_TOLD_APART ? (unsigned)position : ARGUMENTS_TOLD_APART,
                        threat.trust, threat.may};
    buffer_add(loose, (Str){(const char *)facts, sizeof facts});
  }
  if (value->kind == VALUE_FUNCTION)
    add_pointer(loose, value->function->definition);
  if (value->kind == VALUE_OBJECT && value->object->bases.count)
    add_pointer(loose, value->object->bases.items[0]->object);
  if (value->kind == VALUE_LIBRARY)
    buffer_add(loose, value->name);
  bool is_literal = value->kind == VALUE_TEXT && !word_has_holes(text);
  add_pointer(exact, is_literal                    ? NULL
                     : value->kind == VALUE_OBJECT ? (const void *)value->object
                                                   : value);
  buffer_add(exact, is_literal ? text.prefix : STR(""));
  return threat.trust > TRUST_UNKNOWN;
}

// A container that holds a threat may hold it anywhere, and so is like no other.
static void add_fixed_text(Interp *interp, Buffer *key, const Value *value) {
  Values items = heap_is_list(value) ? heap_items(&interp->heap, value) : (Values){&value, 1, 0};
  for (size_t i = 0; i < items.count; i++) {
    const Value *item = items.items[i];
    if (item->kind == VALUE_FUNCTION ||
        (item->kind > VALUE_TEXT && heap_threat(&interp->heap, item).trust > TRUST_UNKNOWN))
      add_pointer(key, item->kind == VALUE_OBJECT ? (const void *)item->object : item);
    for (size_t j = 0; j < item->text.count; j++) {
      const Hole *hole = item->text.pieces[j].hole;
      buffer_add(key, !hole                         ? item->text.pieces[j].text
                      : hole->trust > TRUST_UNKNOWN ? str_from(hole->origin.name)
                                                    : STR("?"));
    }
    buffer_add_char(key, '\0');
  }
}

static Str alike_key(Interp *interp, const Value *callee, const Call *call, Str loose) {
  Buffer key = {.arena = interp->heap.scratch};
  buffer_add(&key, loose);
  add_pointer(&key, callee->function);
  for (size_t i = 0; i < call->arguments.count; i++)
    add_fixed_text(interp, &key, call->arguments.items[i]);
  VEC_EACH (const Keyword, keyword, call->keywords) {
    buffer_add(&key, keyword->name);
    add_fixed_text(interp, &key, keyword->value);
  }
  buffer_add_char(&key, '~');
  return buffer_str(&key);
}

static void make_keys(Interp *interp, const Value *callee, const Call *call, Recording *recording) {
  Buffer exact = {.arena = interp->heap.scratch};
  Buffer loose = {.arena = interp->heap.scratch};
  add_pointer(&exact, callee->function);
  add_pointer(&exact, callee->function->enclosing);
  add_pointer(&loose, callee->function->definition);
  buffer_add(&exact, call->context);
  buffer_add_char(&exact, (char)interp->heap.worst);
  buffer_add(&loose, str_slice(call->context, 0, 1));
  add_pointer(&exact, disk_top(interp->code->setting));
  add_pointer(&loose, disk_top(interp->code->setting));
  add_pointer(&exact, interp->input);
  if (interp->input && word_trust(*interp->input) != TRUST_TRUSTED)
    buffer_add_char(&loose, (char)word_trust(*interp->input));
  size_t position = 0;
  for (; position < call->arguments.count; position++)
    recording->threats |=
        (uint64_t)add_argument(interp, &exact, &loose, call->arguments.items[position], position)
        << (position < 63 ? position : 63);
  VEC_EACH (const Keyword, keyword, call->keywords) {
    buffer_add(&exact, keyword->name);
    add_argument(interp, &exact, &loose, keyword->value, position++);
  }
  const Value *others[] = {callee->receiver, call->spread, call->missing};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    add_argument(interp, &exact, &loose, others[i] ? others[i] : heap_none(), position++);
  recording->exact = buffer_str(&exact);
  recording->loose = buffer_str(&loose);
}

static bool finds_its_state(Interp *interp, const Summary *summary) {
  VEC_EACH (const SlotEvent, read, summary->reads)
    if (slot_read(&interp->heap, read->slot) != read->value)
      return false;
  for (size_t i = 0; i < summary->before.count; i++) {
    const Value *now = slot_read(&interp->heap, summary->before.items[i].slot);
    if (now != summary->before.items[i].value && now != summary->after.items[i])
      return false;
  }
  return true;
}

static const Value *apply(Interp *interp, const Summary *summary, bool is_exact) {
  Heap *heap = &interp->heap;
  for (size_t i = 0; i < summary->before.count; i++) {
    Slot *slot = summary->before.items[i].slot;
    if (is_exact)
      heap_assign(heap, slot, summary->after.items[i]);
    else if (!slot->is_check)
      heap_assign(heap, slot, heap_join(heap, slot->value, summary->after.items[i]));
  }
  interp->effects += summary->starts;
  if (interp->raised)
    interp->thrown = heap_join(heap, interp->thrown, summary->thrown);
  if (summary->ends)
    join_jump(heap, interp->exits);
  Value result = *summary->result;
  // A value that the call makes is a new one each time, and no check of another holds for it.
  if (!is_exact || (result.check && result.check->born > summary->start))
    result.check = NULL;
  if (!is_exact && result.outcome &&
      (result.outcome->success.count || result.outcome->failure.count))
    result.outcome = NULL;
  return heap_add(heap, result);
}

// Whether a helper that starts a command is to be run again, for other fixed words beside a threat.
// Where there is no time for that either, the call is reported as not followed.
static bool is_new_command(Interp *interp, const Call *call, const Recording *recording) {
  if (!map_add(interp->heap.scratch, &interp->commands, recording->alike))
    return false;
  if (interp_has_overtime(interp))
    return true;
  if (map_add(interp->heap.scratch, &interp->commands, STR("reported")))
    lint_syntax(interp->lint, SEVERITY_NOTE, call->span,
                "the script has too many calls to follow each; from this one on, a helper that "
                "starts a command is judged only for new kinds of value",
                "check the file that defines the helper, or split the script");
  return false;
}

const Value *summary_apply(Interp *interp, const Value *callee, const Call *call,
                           Recording *recording) {
  Heap *heap = &interp->heap;
  make_keys(interp, callee, call, recording);
  const Summary *exact = map_get(&interp->summaries, recording->exact);
  if (exact && exact->is_exact && finds_its_state(interp, exact))
    return apply(interp, exact, true);
  recording->alike = alike_key(interp, callee, call, recording->loose);
  const Summary *alike = map_get(&interp->summaries, recording->alike);
  if (alike && finds_its_state(interp, alike))
    return apply(interp, alike, false);
  // Once time is short a function is run only for threats that it has not seen, so that a tree of
  // calls stays linear.
  if (!interp_has_time(interp)) {
    size_t threats = interp->shared.entries.count;
    // Far past its time, that is only each time that they have doubled.
    while (interp->steps > 2 * interp->steps_allowed && threats & (threats - 1))
      threats &= threats - 1;
    recording->loose = str_concat(interp->heap.scratch, recording->loose,
                                  (Str){(const char *)&threats, sizeof threats});
    const Summary *loose = map_get(&interp->summaries, recording->loose);
    if (loose && !(loose->is_quick_check && interp_has_overtime(interp)) &&
        !(loose->starts && recording->threats && is_new_command(interp, call, recording)))
      return apply(interp, loose, false);
  }
  recording->outer_start = heap->watched_since;
  recording->start = heap->watched_since = ++heap->clock;
  recording->was_ended = heap->ended;
  recording->mark = path_mark(heap);
  recording->first_read = heap->reads.count;
  recording->steps = interp->steps;
  recording->effects = interp->effects;
  recording->file_uses = interp->file_uses;
  recording->reports = interp->lint->reports;
  recording->peeled_bytes = interp->lint->peeled_bytes;
  recording->thrown = interp->thrown;
  interp->thrown = NULL;
  return NULL;
}

// Whether it is, or may hold, something that the call has made and that can be changed.
static bool is_mutable(const Value *value) {
  return value && value->kind > VALUE_TEXT && value->kind != VALUE_CHECK &&
         !(value->kind == VALUE_LIBRARY && !value->receiver);
}

// Keeps for the enclosing call those reads that are first reads for it too.
static void pass_reads_on(Heap *heap, const Recording *recording) {
  size_t kept = recording->first_read;
  for (size_t i = recording->first_read; i < heap->reads.count; i++) {
    SlotEvent read = heap->reads.items[i];
    if (read.slot->born < recording->outer_start && read.time < recording->outer_start)
      heap->reads.items[kept++] = read;
  }
  heap->reads.count = kept;
  heap->watched_since = recording->outer_start;
}

void summary_finish(Interp *interp, const Recording *recording, const Value *result) {
  Heap *heap = &interp->heap;
  Summary *summary = ARENA_NEW(interp->heap.scratch, Summary);
  *summary = (Summary){.result = result,
                       .thrown = interp->thrown,
                       .start = recording->start,
                       .starts = recording->effects != interp->effects,
                       .ends = heap->ended && !recording->was_ended};
  interp->thrown = heap_join(heap, recording->thrown, interp->thrown);
  summary->reads.count = heap->reads.count - recording->first_read;
  // Each call that brings a value to a finding is a finding of its own.
  bool is_exact = !is_mutable(result) && recording->reports == interp->lint->reports &&
                  recording->file_uses == interp->file_uses;
  for (size_t i = recording->mark; i < heap->journal.count && summary->before.count <= MOST_SLOTS;
       i++) {
    SlotEvent change = heap->journal.items[i];
    if (change.slot->born > recording->start)
      continue;
    VEC_PUSH(interp->heap.scratch, summary->before, change);
    VEC_PUSH(interp->heap.scratch, summary->after, change.slot->value);
    is_exact = is_exact && !is_mutable(change.slot->value);
  }
  summary->is_exact = is_exact && summary->reads.count + summary->before.count <= MOST_SLOTS;
  Outcome outcome = heap_outcome(result);
  bool checks = outcome.success.count || outcome.failure.count;
  VEC_EACH (const SlotEvent, change, summary->before)
    checks = checks || change->slot->is_check;
  summary->is_quick_check = checks && interp->steps - recording->steps <= COSTLY_STEPS;
  summary->is_costly = interp->steps - recording->steps > COSTLY_STEPS && !summary->starts &&
                       recording->file_uses == interp->file_uses && !summary->before.count &&
                       summary->reads.count <= MOST_SLOTS && !outcome.success.count &&
                       !outcome.failure.count && !summary->ends;
  if (!summary->is_exact && !summary->is_costly)
    summary->reads.count = 0;
  if (summary->reads.count)
    summary->reads.items =
        arena_copy(interp->heap.scratch, heap->reads.items + recording->first_read,
                   summary->reads.count * sizeof(SlotEvent));
  pass_reads_on(heap, recording);
  if (summary->is_costly)
    map_put(interp->heap.scratch, &interp->summaries, recording->alike, summary);
  if (summary->is_exact)
    map_put(interp->heap.scratch, &interp->summaries, recording->exact, summary);
  // With other fixed words it would have taken other branches.
  if (recording->peeled_bytes == interp->lint->peeled_bytes)
    map_put(interp->heap.scratch, &interp->summaries, recording->loose, summary);
}
