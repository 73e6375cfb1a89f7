// What a script other than a shell's prints, where a command uses it. As with a shell's, the lines
// of every branch are taken.
#include "lint/interp/interp.h"

// The first line is the value in `name=$(script)`, and its start decides whether it is an option.
static unsigned danger_as_first_line(Word text) {
  Trust trust = TRUST_TRUSTED;
  for (size_t i = 0; i < text.count && !str_contains(text.pieces[i].text, "\n"); i++)
    if (text.pieces[i].hole && text.pieces[i].hole->trust > trust)
      trust = text.pieces[i].hole->trust;
  return 2 * trust + (text.count && hole_threat(text.pieces[0].hole, MAY_LEAD_DASH));
}

static Word printed_so_far(const Interp *interp) {
  return (Word){.pieces = interp->printed.pieces.items,
                .count = (uint32_t)interp->printed.pieces.count};
}

static void add_text(Interp *interp, Word text, bool may_be_first) {
  Word before = printed_so_far(interp);
  if (!may_be_first || danger_as_first_line(text) <= danger_as_first_line(before)) {
    word_add_word(&interp->printed, text);
    return;
  }
  interp->printed = (WordBuilder){.arena = interp->arena};
  word_add_word(&interp->printed, text);
  word_add_word(&interp->printed, before);
}

void printing_begin(Interp *interp) {
  // A verdict does not rest on it, since a script has ways to print that are not followed.
  if (!interp->code->is_captured || interp->code->setting->running)
    return;
  interp->printed.arena = interp->arena;
  // Where paths join, this outweighs the trusted value that a print leaves.
  interp->has_printed = slot_new(&interp->heap);
  slot_settle(interp->has_printed,
              interp_unknown(interp, (Span){interp->code->text.span.source, 0, 0}, ""));
}

void printing_add(Interp *interp, Word text) {
  if (!interp->has_printed)
    return;
  // A function's summary does not repeat it, which matters only for a threat.
  interp->file_uses += word_trust(text) > TRUST_UNKNOWN;
  bool may_be_first = word_trust(interp->has_printed->value->text) != TRUST_TRUSTED;
  add_text(interp, text, may_be_first);
  if (interp->loops)
    add_text(interp, text, false);
  if (may_be_first)
    slot_write(&interp->heap, interp->has_printed, heap_opaque());
}

// Code that is handed standard output prints in ways that are not followed.
static bool hands_on_its_output(Str script) {
  for (size_t at = 0; (at = str_find(script, STR("stdout"), at)) != STR_NOT_FOUND; at++)
    if (!str_starts_with(str_skip(script, at), "stdout.write("))
      return true;
  return false;
}

static void add_unseen(Interp *interp) {
  Arena *arena = interp->arena;
  const Code *code = interp->code;
  Span span = code->command ? code->command->span : code->text.span;
  const Hole *given = interp_unknown(interp, span, "prints it")->text.pieces[0].hole;
  VEC_EACH (const Word, argument, code->arguments)
    given = hole_join(arena, given, value_summary(arena, *argument));
  if (code->command && code->command->input && !code->command->inherits_input)
    given = hole_join(arena, given, value_summary(arena, *code->command->input));
  WordBuilder line = {.arena = arena};
  word_add_hole(&line, hole_part(arena, given), span);
  word_add_literal(&line, STR("\n"), span);
  add_text(interp, word_finish(&line, span), true);
}

Word printing_end(Interp *interp, const Unit *unit, const Value *result) {
  if (!interp->has_printed || !unit)
    return (Word){0};
  // `node -p` prints the value of its text.
  bool prints_result = !interp->printed.pieces.count && interp->code->is_inline &&
                       result->kind == VALUE_TEXT && word_trust(result->text) > TRUST_UNKNOWN;
  if (prints_result)
    add_text(interp, result->text, true);
  if (interp->printed.pieces.count &&
      (prints_result || interp->starts_processes || unit->tree.unparsed ||
       !interp_has_time(interp) || hands_on_its_output(unit->script.text)))
    add_unseen(interp);
  return word_finish(&interp->printed, interp->code->text.span);
}
