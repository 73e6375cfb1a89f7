#include "lint/interp/interp.h"

#include "lint/interp/library/library.h"
#include "lint/policy/profile.h"

enum { STEPS_FOR_ANY_SCRIPT = 20000, STEPS_A_NODE = 2, MOST_ROUNDS_OF_PICKS = 16 };

struct Pick {
  const void *key;
  const Value *value;
  size_t chosen;
  size_t count;
};

enum { STEPS_BEFORE_KEEPING = 2000, RECENT_VALUES = 4096 };

struct Recent {
  size_t count;
  struct RecentValue {
    const void *what;
    const Unit *unit;
    uint32_t offset;
    const Value *value;
  } entries[];
};

static bool written_file(const Exports *exports, Word path, Word *contents) {
  return files_read(exports->data, path, contents);
}

Interp *interp_new(Lint *lint, const Dialect *dialect, const Code *code) {
  Interp *interp = ARENA_NEW(lint->arena, Interp);
  *interp = (Interp){
      .lint = lint,
      .arena = lint->arena,
      .dialect = dialect,
      .code = code,
      .depth = lint->depth,
      .heap = {.arena = lint->arena, .scratch = arena_new_part(lint->arena), .carried = UINT32_MAX},
      .exports = {.variable = library_exported_variable, .read_file = written_file, .data = interp},
      .input = code->command ? code->command->input : NULL,
      .steps_allowed = STEPS_FOR_ANY_SCRIPT};
  interp->heap.keeps_lists_apart = code->setting->running && dialect->language->is_shell &&
                                   profile_needs_every_command(code->setting->policy);
  interp->frame = frame_new(interp, NULL);
  interp->folder = slot_new(&interp->heap);
  if (code->command && code->command->folder)
    interp->folder->value = heap_text(&interp->heap, *code->command->folder);
  if (code->ended) {
    interp->endings = slot_new(&interp->heap);
    interp->endings->is_check = true;
  }
  if (code->standalone) {
    Span start = {code->text.span.source, code->text.span.start, code->text.span.start};
    const Hole *hole = hole_new(lint->arena, TRUST_CALLER, MAY_ANYTHING, "standard input", start,
                                "is the caller's to write");
    Word input = word_from_hole(lint->arena, hole, start);
    interp->input = ARENA_CLONE(lint->arena, input);
  }
  return interp;
}

void interp_refuse_if_summarised(Interp *interp) {
  if (interp->code->setting->running && !interp_has_time(interp))
    lint_exhaust(interp->lint, interp->code->text.span,
                 "calls and paths that can be followed one by one");
}

void interp_delete(Interp *interp) {
  arena_delete(interp->heap.scratch);
  interp->exports = (Exports){0}; // its commands are kept
}

Unit *interp_load(Interp *interp, Word text) {
  Unit *unit = ARENA_NEW(interp->arena, Unit);
  unit->script = masked_new(interp->arena, text, interp->dialect->filler);
  unit->tree = syntax_cache_tree(interp->lint, interp->dialect->parse, &unit->script);
  // Text that is run again and again from one place earns no more time.
  Span span = unit->script.word.span;
  if (map_add(interp->arena, &interp->loaded, (Str){ARENA_CLONE(interp->arena, span), sizeof span}))
    interp->steps_allowed += unit->tree.node_count * STEPS_A_NODE;
  return unit->tree.root ? unit : NULL;
}

// What a name in an unparsed region may hold.
static const Hole *threat_of_name(Interp *interp, Str text, size_t *at, Str *written) {
  bool needs_dollar = interp_has_trait(interp, TRAIT_DOLLAR_NAMES);
  size_t start = (*at)++;
  if (needs_dollar ? text.data[start] != '$' : !char_is_name(text.data[start]))
    return NULL;
  while (needs_dollar && char_in(str_at(text, *at), "{!"))
    ++*at;
  if (needs_dollar && str_equals_nocase(str_slice(text, *at, *at + 4), STR("env:")))
    *at += 4;
  size_t name_start = needs_dollar ? *at : start;
  *at += needs_dollar && char_in(str_at(text, *at), "@*");
  while (char_is_name(str_at(text, *at)))
    ++*at;
  *written = str_slice(text, start, *at);
  Str name = str_slice(text, name_start, *at);
  if (needs_dollar && !str_is_name(name))
    name = name.len ? STR("@") : name;
  const Hole *hole = map_get(&interp->tainted, name);
  if (!hole && interp_has_trait(interp, TRAIT_IGNORES_CASE))
    hole = map_get(&interp->tainted, str_lower(interp->arena, name));
  const Value *outer = hole || !str_is_name(name)
                           ? NULL
                           : variable_inherited(interp, name, interp->unit->script.word.span);
  return outer ? hole_threat(value_summary(interp->arena, outer->text), MAY_ANYTHING) : hole;
}

// The first template or variable in the region whose value is a caller's or an outsider's.
static const Hole *threat_in(Interp *interp, const Node *region, Span *span) {
  uint32_t start = region->start;
  for (Piece piece; masked_next(&interp->unit->script, &start, region->end, &piece);) {
    *span = piece.span;
    // A value that `eval` parses has had its finding, and may be why the rest does not parse.
    bool is_reported = piece.hole && piece.hole->marks & MARK_REPORTED && interp->lint->depth > 1;
    const Hole *threat = is_reported ? NULL : hole_threat(piece.hole, MAY_ANYTHING);
    for (size_t at = 0; !piece.hole && at < piece.text.len;) {
      Str written = {0};
      threat = threat_of_name(interp, piece.text, &at, &written);
      if (!threat || threat->trust < TRUST_CALLER)
        continue;
      *span = piece.home ? text_span_of(piece.home, written) : piece.span;
      break;
    }
    if (threat && threat->trust >= TRUST_CALLER)
      return threat;
  }
  return NULL;
}

static bool is_written_out(Word text) {
  for (size_t i = 0; i < text.count; i++)
    if (text.pieces[i].hole || !text.pieces[i].home)
      return false;
  return true;
}

// Whether the region may be where the script takes its input.
static bool hides_source(Interp *interp, const Node *region) {
  if (!interp->dialect->sources || interp->code->is_sample)
    return false;
  Str text =
      str_lower(interp->arena, str_slice(interp->unit->script.text, region->start, region->end));
  for (Str rest = str_from(interp->dialect->sources), word; str_next(&rest, ' ', &word);)
    if (str_has_word(text, word))
      return true;
  return false;
}

static void report_unparsed(Interp *interp, const Node *region) {
  // Python would not start such a file. A shell runs up to the mistake, and a fence is often a
  // sketch.
  bool is_broken = interp->code->standalone && interp_has_trait(interp, TRAIT_PARSED_FIRST);
  Finding finding = {.rule = "syntax/001",
                     .severity = is_broken ? SEVERITY_WARNING : SEVERITY_NOTE,
                     .span = interp_span(interp, region),
                     .message =
                         "this part of the script cannot be parsed, and is not fully checked",
                     .help = interp->dialect->check_help};
  Span span = {0};
  const Hole *threat = is_broken ? NULL : threat_in(interp, region, &span);
  // Text that the script puts together may be whole only with the parts that are not known, or
  // on another path. An untrusted part has had its finding.
  bool is_assembled = interp->lint->depth > 1 && !is_written_out(interp->unit->script.word);
  if (is_assembled && !interp->code->setting->running &&
      (!threat || word_has_holes(interp->unit->script.word)))
    return;
  if (!threat && hides_source(interp, region))
    finding.severity = SEVERITY_WARNING;
  if (threat) {
    finding.severity = SEVERITY_WARNING;
    finding.span = span;
    finding.flow = threat->flow;
    finding.message =
        arena_format(interp->arena,
                     "%s, which %s controls, stands in a part of the script that cannot be parsed",
                     origin_text(interp->arena, threat->origin), trust_chooser(threat->trust));
  }
  lint_report(interp->lint, finding);
}

const Value *interp_run(Interp *interp, const Unit *unit) {
  const Unit *outer = interp->unit;
  interp->unit = unit;
  const Value *value = interp_evaluate(interp, unit->tree.root);
  // Regions may lie inside one another, and no byte is searched twice.
  const Node *last = NULL;
  NODE_EACH (region, unit->tree.unparsed) {
    if (last && region->start >= last->start && region->end <= last->end)
      continue;
    report_unparsed(interp, last = region);
  }
  interp->unit = outer ? outer : unit;
  return value;
}

Word interp_read(Lint *lint, const Dialect *dialect, const Code *code) {
  if (code->is_sample && word_trust(code->text) <= TRUST_UNKNOWN &&
      !library_may_launch(dialect->language, code->text))
    return (Word){0};
  Interp *interp = interp_new(lint, dialect, code);
  const Unit *unit = interp_load(interp, code->text);
  const Value *result = heap_none();
  if (unit) {
    printing_begin(interp);
    result = interp_run(interp, unit);
    endings_arrive(interp, true);
    functions_run_uncalled(interp);
    calls_run_later(interp);
    endings_tell(interp, unit);
  }
  Word printed = printing_end(interp, unit, result);
  interp_refuse_if_summarised(interp);
  interp_delete(interp);
  return printed;
}

static void find_expression_holes(const Masked *script, const char *filler, const Node *nodes,
                                  bool *found) {
  NODE_EACH (node, nodes) {
    if (node->kind == NODE_NAME && str_is(node->text, filler))
      found[masked_piece_at(script, node->start)] = true;
    find_expression_holes(script, filler, node->children, found);
    find_expression_holes(script, filler, node->body, found);
    find_expression_holes(script, filler, node->otherwise, found);
  }
}

const bool *interp_expression_holes(Lint *lint, const Dialect *dialect, Word script) {
  Masked masked = masked_new(lint->arena, script, dialect->filler);
  bool *found = ARENA_ARRAY(lint->arena, bool, script.count);
  SyntaxTree tree = syntax_cache_tree(lint, dialect->parse, &masked);
  find_expression_holes(&masked, dialect->filler, tree.unparsed ? NULL : tree.root, found);
  return found;
}

static void find_imports(Arena *arena, const char *filler, const Node *nodes, Strs *found) {
  NODE_EACH (node, nodes) {
    if (node->kind == NODE_IMPORT)
      VEC_PUSH(arena, *found, str_contains(node->text, filler) ? STR("{}") : node->text);
    find_imports(arena, filler, node->children, found);
    find_imports(arena, filler, node->body, found);
    find_imports(arena, filler, node->otherwise, found);
  }
}

Strs interp_imports(Lint *lint, const Dialect *dialect, Word script) {
  Masked masked = masked_new(lint->arena, script, dialect->filler);
  Strs found = {0};
  find_imports(lint->arena, dialect->filler, syntax_cache_tree(lint, dialect->parse, &masked).root,
               &found);
  return found;
}

bool interp_access(Interp *interp, struct ScriptAccess *access) {
  access->depth = interp->depth;
  return script_access(interp->lint, interp->code, access);
}

const Value **interp_recent(Interp *interp, const void *what, uint32_t offset) {
  // A short script repeats too little to pay for the table.
  size_t count = interp->steps < STEPS_BEFORE_KEEPING ? 1 : RECENT_VALUES;
  if (!interp->recent || interp->recent->count < count) {
    interp->recent = arena_alloc(interp->heap.scratch, 1,
                                 sizeof *interp->recent + count * sizeof *interp->recent->entries);
    interp->recent->count = count;
  }
  struct RecentValue *entry = &interp->recent->entries[(offset / 4) & (count - 1)];
  if (entry->what != what || entry->unit != interp->unit || entry->offset != offset)
    *entry = (struct RecentValue){what, interp->unit, offset, NULL};
  return &entry->value;
}

const Value *interp_unknown(Interp *interp, Span span, const char *why) {
  const Value **kept = interp_recent(interp, why, span.end);
  if (*kept && (*kept)->text.span.source == span.source && (*kept)->text.span.start == span.start)
    return heap_text(&interp->heap, (*kept)->text);
  const char *name = str_excerpt(interp->arena, span_text(span));
  return *kept =
             heap_hole(&interp->heap,
                       hole_new(interp->arena, TRUST_UNKNOWN, MAY_ANYTHING, name, span, why), span);
}

bool interp_next_picks(Interp *interp, Picks *picks) {
  interp->picks = picks;
  if (!picks->rounds++)
    return true;
  for (size_t i = picks->picks.count; i-- && !interp->lint->exhausted;) {
    struct Pick *pick = &picks->picks.items[i];
    if (++pick->chosen < pick->count)
      return true;
    pick->chosen = 0;
  }
  interp->picks = NULL;
  return false;
}

static struct Pick *find_pick(const Interp *interp, const void *key) {
  for (size_t i = 0; interp->picks && i < interp->picks->picks.count; i++)
    if (interp->picks->picks.items[i].key == key)
      return &interp->picks->picks.items[i];
  return NULL;
}

const Value *interp_picked_from(const Interp *interp, const void *key) {
  const struct Pick *pick = find_pick(interp, key);
  return pick ? pick->value : NULL;
}

const Value *interp_pick(Interp *interp, const void *key, const Value *value) {
  size_t count = value->kind == VALUE_TEXT     ? value->alternatives.count
                 : value->kind == VALUE_CHOICE ? value->items.count
                                               : 0;
  if (count < 2 || !interp->picks)
    return value;
  const struct Pick *pick = find_pick(interp, key);
  if (!pick) {
    size_t rounds = count;
    VEC_EACH (const struct Pick, earlier, interp->picks->picks)
      rounds *= earlier->count;
    if (rounds > MOST_ROUNDS_OF_PICKS || !interp_has_overtime(interp))
      return value;
    VEC_PUSH(interp->arena, interp->picks->picks, (struct Pick){key, value, 0, count});
    pick = &VEC_LAST(interp->picks->picks);
  }
  if (value->kind == VALUE_CHOICE)
    return value->items.items[pick->chosen % count];
  Value chosen = {.kind = VALUE_TEXT, .text = value->alternatives.items[pick->chosen % count]};
  chosen.text.repeats = value->text.repeats;
  chosen.check = value->check;
  return heap_add(&interp->heap, chosen);
}
