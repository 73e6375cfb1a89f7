// Word expansion: braces, quote removal, substitutions and field splitting.
#include "lint/languages/shell/shell.h"
#include "lint/policy/profile.h"
#include "lint/syntax/escapes.h"

enum { MOST_BRACED_WORDS = 64, LONGEST_BRACED_WORD = 128 };

static const Value *finish_field(Fields *fields) {
  // A word that is one value and nothing else shares that value's checks, and so does
  // `$1^{commit}`.
  size_t count = fields->current.pieces.count;
  bool is_whole = fields->whole && (count == fields->whole_pieces ||
                                    (count == fields->whole_pieces + 1 &&
                                     str_starts_with(VEC_LAST(fields->current.pieces).text, "^{")));
  Value word = {.kind = VALUE_TEXT,
                .text = word_finish(&fields->current, fields->span),
                .is_number = fields->shell->policy && !fields->has_text,
                .check = is_whole ? fields->whole->check : NULL,
                .outcome =
                    is_whole && count == fields->whole_pieces ? fields->whole->outcome : NULL};
  word.text.repeats = fields->repeats;
  fields->whole = NULL;
  return heap_add(fields->shell->heap, word);
}

static void end_field(Fields *fields) {
  if (fields->started || fields->current.pieces.count)
    VEC_PUSH(fields->shell->heap->scratch, fields->words, finish_field(fields));
  fields->started = fields->repeats = false;
}

static void add_split_text(Fields *fields, Piece piece) {
  for (Str rest = piece.text; rest.len;) {
    size_t length = 0;
    while (length < rest.len && !char_in(rest.data[length], " \t\n"))
      length++;
    piece.text = str_slice(rest, 0, length);
    if (piece.home && length)
      piece.span = text_span_of(piece.home, piece.text);
    hidden_add_unquoted(fields, piece);
    if (length < rest.len)
      end_field(fields);
    rest = str_skip(rest, length + 1);
  }
}

// A script's own IFS splits a value wherever it may hold one of those characters.
static const Hole *split_by_ifs(Shell *shell, const Hole *hole) {
  Slot *slot = hole->trust > TRUST_UNKNOWN ? variable_find(shell->interp, STR("IFS")) : NULL;
  const Value *ifs = slot ? slot_read(shell->heap, slot) : NULL;
  Words choices = ifs && ifs->kind == VALUE_TEXT ? heap_alternatives(ifs) : (Words){0};
  unsigned dangers = 0;
  VEC_EACH (const Word, choice, choices)
    for (size_t i = 0; i < choice->prefix.len; i++) {
      unsigned own = dangers_of_text(str_slice(choice->prefix, i, i + 1)) & ~(unsigned)MAY_LEAD;
      // No check is seen to rule out a comma or a dot, and a dash may follow one.
      dangers |= own & (MAY_SPACE | MAY_NEWLINE) ? 0 : MAY_SYNTAX | (own ? own : MAY_DASH);
    }
  return hole_threat(hole, dangers) ? hole_widen(shell->arena, hole, MAY_SPACE) : hole;
}

void fields_add_value(Fields *fields, const Value *value, Span span, Quoting quoting) {
  bool splits = fields->splits && quoting == QUOTING_NONE;
  bool begins = !fields->current.pieces.count;
  size_t words = fields->words.count;
  Shell *shell = fields->shell;
  bool is_text = shell->policy && !hidden_is_number(shell, value);
  fields->has_text = fields->has_text || is_text;
  // What sums up several texts keeps only the least trusted, and trusted text may be any option.
  bool is_summary = value->kind == VALUE_TEXT && value->alternatives.count && value->check;
  Word text = heap_text_of(shell->heap, is_summary ? shell_doubted(shell, value, span) : value);
  // Any part of it may then be a word of its own.
  for (size_t i = 0; splits && shell->policy && i < text.count; i++)
    if (!text.pieces[i].hole && hidden_splits_otherwise(shell, text.pieces[i].text, span))
      text = word_from_hole(shell->arena,
                            hole_join(shell->arena, value_summary(shell->arena, text),
                                      word_last_hole(shell_unknown(shell, span)->text)),
                            span);
  for (size_t i = 0; i < text.count; i++) {
    Piece piece = {.hole = text.pieces[i].hole, .text = text.pieces[i].text, .span = span};
    if (is_text && piece.hole && !piece.hole->marks &&
        origin_is(piece.hole->origin, ORIGIN_OTHER, ""))
      piece.hole = word_last_hole(shell_unknown(shell, span)->text);
    piece.splits = splits && piece.hole;
    piece.hole = piece.splits ? split_by_ifs(shell, piece.hole) : piece.hole;
    if (splits && !piece.hole)
      add_split_text(fields, piece);
    else
      word_add_piece(&fields->current, piece);
  }
  if (begins && words == fields->words.count) {
    fields->whole = value;
    fields->whole_pieces = fields->current.pieces.count;
  }
}

void fields_add_list(Fields *fields, const Value *list, Span span, Quoting quoting) {
  Shell *shell = fields->shell;
  if (!fields->splits) {
    Word text = list_text(shell->arena, heap_item_words(shell->heap, list), STR(" "), span);
    const Value *joined = heap_text(shell->heap, text);
    // `$*` is joined by the first character of IFS.
    if (shell->policy && shell_variable_if_set(shell, STR("IFS"), span))
      joined = shell_doubted(shell, joined, span);
    fields_add_value(fields, joined, span, quoting);
    return;
  }
  Values items = heap_items(shell->heap, list);
  // "$@" with no arguments is no word at all, quotes or not.
  fields->started = fields->started && items.count;
  for (size_t i = 0; i < items.count; i++) {
    if (i)
      end_field(fields);
    const Value *item = checks_apply(shell->heap, items.items[i]);
    // One choice stands for all of them, and they may differ or be none.
    if (item->text.repeats &&
        (item->alternatives.count || !(item->is_number || word_is_pattern(item->text))))
      item = shell_doubted(shell, item, span);
    fields_add_value(fields, interp_pick(shell->interp, items.items[i], item), span, quoting);
    fields->started = fields->started || quoting != QUOTING_NONE;
    fields->repeats = fields->repeats || items.items[i]->text.repeats;
  }
}

// A value that was quoted for the shell is whole again once the shell has read it, unless the
// script puts quotes of its own around it: then the two cancel.
static void add_splice(Fields *fields, Piece piece, Quoting quoting) {
  Shell *shell = fields->shell;
  bool was_quoted = piece.hole->marks & MARK_SHELL_QUOTED;
  bool cancels = was_quoted && quoting != QUOTING_NONE && !(piece.hole->marks & MARK_KEPT_WHOLE);
  // Bash writes a tab or a line end as `$'...'`, in which dash takes `\'` for the end.
  bool is_misread = was_quoted && shell->misreads_quotes && !shell->policy &&
                    hole_threat(piece.hole, MAY_SPACE | MAY_NEWLINE);
  unsigned round = piece.hole->marks & MARK_QUOTED_TWICE && !cancels ? 0 : MARK_SHELL_QUOTED;
  piece.hole = hole_mark(shell->arena, piece.hole, 0, round | MARK_QUOTED_TWICE | MARK_KEPT_WHOLE);
  if (cancels || is_misread) {
    shell_judge_text(shell, word_from_hole(shell->arena, piece.hole, piece.span),
                     shell->interp->code->parser,
                     cancels ? "remove the quotes around it: they undo its own quoting"
                             : "use `bash -c`: `sh` may misread the way that bash quotes");
    piece.hole = hole_mark(shell->arena, piece.hole, MARK_REPORTED, 0);
  }
  if (!was_quoted && word_is_pattern((Word){.pieces = &piece, .count = 1}))
    hidden_report(shell, piece.span, "the name of a file becomes shell text here",
                  "pass the name as an argument");
  if (was_quoted && shell->is_dash)
    hidden_report(shell, piece.span, "`sh` may misread the way that bash has quoted this",
                  "use `bash -c`, or pass the value as an argument");
  piece.splits = fields->splits && quoting == QUOTING_NONE && !was_quoted;
  fields->repeats = fields->repeats ||
                    (was_quoted && quoting == QUOTING_NONE && piece.hole->marks & MARK_MANY_WORDS);
  word_add_piece(&fields->current, piece);
}

static void add_decoded(Fields *fields, const Node *node, Piece piece) {
  Shell *shell = fields->shell;
  Word text = word_literal(shell->arena, escapes_decode(shell->arena, piece.text), piece.span);
  if (shell->policy && !shell_escapes_are_exact(piece.text))
    text = interp_pick(shell->interp, node,
                       shell_doubted(shell, heap_text(shell->heap, text), piece.span))
               ->text;
  word_add_word(&fields->current, text);
}

static void add_text(Fields *fields, const Node *node) {
  uint32_t start = node->start;
  fields->has_text =
      fields->has_text || (fields->shell->policy && !hidden_is_numeric_text(node->text));
  fields->started = fields->started || node->quoting != QUOTING_NONE;
  for (Piece piece; masked_next(&fields->shell->interp->unit->script, &start, node->end, &piece);) {
    if (piece.hole)
      add_splice(fields, piece, node->quoting);
    else if (node->quoting == QUOTING_ESCAPES)
      add_decoded(fields, node, piece);
    // Only in `${name:+a b}` does unquoted text hold blanks.
    else if (node->quoting == QUOTING_NONE && fields->splits && !str_contains(piece.text, "("))
      add_split_text(fields, piece);
    else if (node->quoting == QUOTING_NONE && fields->splits)
      hidden_add_unquoted(fields, piece);
    else
      word_add_piece(&fields->current, piece);
  }
}

// A known place of the repository, or a folder above it.
static bool names_existing_folder(Word path) {
  for (size_t i = 1; i < path.count; i++)
    for (size_t at = 0; at == 0 || at < path.pieces[i].text.len; at++)
      if (path.pieces[i].hole || !char_in(str_at(path.pieces[i].text, at), "./"))
        return false;
  const Hole *start = path.count ? path.pieces->hole : NULL;
  return start && start->repository_path && start->origin.kind != ORIGIN_PATH &&
         !origin_is(start->origin, ORIGIN_VARIABLE, "GITHUB_WORKSPACE");
}

static const Value *chomped(Shell *shell, const Value *output) {
  // In `$(cd "$(dirname "$0")" && pwd)` the folder is there.
  Words texts = output->alternatives;
  const Word *only = texts.count == 2 && !texts.items[1].count ? texts.items : NULL;
  if (only && names_existing_folder(value_chomp(shell->arena, *only)))
    return heap_text(shell->heap, value_chomp(shell->arena, *only));
  const Value *result = NULL;
  Words choices = heap_alternatives(output);
  VEC_EACH (const Word, choice, choices)
    result =
        heap_join(shell->heap, result, heap_text(shell->heap, value_chomp(shell->arena, *choice)));
  return result;
}

static const Value *substituted(Shell *shell, const Node *node) {
  Value output = *chomped(shell, shell_run_captured(shell, node));
  const Node *last = node;
  do
    last = last->children && !last->children->next ? last->children : NULL;
  while (last && last->kind == NODE_BLOCK);
  NODE_EACH (stage, last && last->kind == NODE_PIPELINE ? last->children : NULL)
    last = stage;
  output.is_number = shell->printed_numbers && last && last->kind == NODE_COMMAND && last->words;
  return heap_add(shell->heap, output);
}

static void add_part(Fields *fields, const Node *node, Quoting quoting) {
  Shell *shell = fields->shell;
  Interp *interp = shell->interp;
  if (node->kind == NODE_TEXT) {
    add_text(fields, node);
  } else if (node->kind == NODE_STRING) {
    fields->started = true;
    fields_add_parts(fields, node->children, QUOTING_DOUBLE);
  } else if (node->kind == NODE_EXPANSION) {
    fields_add_parameter(fields, node, quoting);
  } else if (node->kind == NODE_SUBSTITUTION) {
    const Value *output = interp_picked_from(interp, node);
    output = output          ? output
             : shell->policy ? substituted(shell, node)
                             : chomped(shell, shell_run_captured(shell, node));
    fields_add_value(
        fields, output->is_number && shell->policy ? output : interp_pick(interp, node, output),
        shell_span(shell, node), quoting);
  } else if (node->kind == NODE_PROCESS) {
    bool reads = node->text.data[0] == '>';
    fields->has_text = true;
    if (reads)
      VEC_PUSH(shell->arena, shell->readers, node);
    word_add_word(&fields->current,
                  files_pipe(interp, reads ? (Word){0} : shell_run_captured(shell, node)->text,
                             shell_span(shell, node)));
  } else {
    shell_arithmetic(shell, node->children);
    word_add_hole(&fields->current, hole_opaque(), shell_span(shell, node));
  }
}

void fields_add_parts(Fields *fields, const Node *parts, Quoting quoting) {
  Interp *interp = fields->shell->interp;
  if (!lint_descend(interp->lint, fields->span))
    return;
  NODE_EACH (part, parts) {
    interp->steps++;
    add_part(fields, part, quoting);
  }
  lint_ascend(interp->lint);
}

static Fields fields_for(Shell *shell, Span span, bool splits) {
  return (Fields){
      .shell = shell, .current = {.arena = shell->arena}, .span = span, .splits = splits};
}

typedef struct {
  const Node *items[LONGEST_BRACED_WORD];
  size_t count;
} BracedWord;

static bool is_sign(const Node *part, const char *sign) {
  return part->kind == NODE_TEXT && part->quoting == QUOTING_NONE && str_is(part->text, sign);
}

// The index of the `}` that closes a list which opens at `open`, or 0.
static size_t list_end(const BracedWord *word, size_t open) {
  bool has_comma = false;
  for (size_t at = open, depth = 0; at < word->count && is_sign(word->items[open], "{"); at++) {
    depth += is_sign(word->items[at], "{");
    depth -= is_sign(word->items[at], "}");
    has_comma = has_comma || (depth == 1 && is_sign(word->items[at], ","));
    if (!depth)
      return has_comma ? at : 0;
  }
  return 0;
}

// `a{b,c}` is `ab ac`. A range, and any list past the limit, stands for text that is not known.
static void add_braced(Fields *fields, const BracedWord *word, size_t *left) {
  size_t open = 0;
  while (open < word->count && !list_end(word, open))
    open++;
  if (open == word->count || !*left || !interp_has_time(fields->shell->interp)) {
    if (open < word->count)
      word_add_hole(&fields->current, hole_opaque(), fields->span);
    for (size_t i = 0; i < word->count; i++) {
      bool is_range = i + 2 < word->count && is_sign(word->items[i], "{") &&
                      is_sign(word->items[i + 2], "}") && word->items[i + 1]->kind == NODE_TEXT &&
                      str_contains(word->items[i + 1]->text, "..");
      fields->has_text =
          fields->has_text || (is_range && !char_is_digit(word->items[i + 1]->text.data[0]));
      fields->repeats =
          fields->repeats || (fields->shell->policy && (is_range || open < word->count));
      if (is_range)
        word_add_hole(&fields->current, hole_opaque(), fields->span);
      else
        add_part(fields, word->items[i], QUOTING_NONE);
      i += is_range ? 2 : 0;
    }
    fields->shell->interp->steps += word->count;
    end_field(fields);
    *left -= *left > 0;
    return;
  }
  size_t close = list_end(word, open);
  for (size_t at = open + 1, start = at, depth = 0; at <= close; at++) {
    if (at == close || (!depth && is_sign(word->items[at], ","))) {
      BracedWord *one = ARENA_NEW(fields->shell->heap->scratch, BracedWord);
      for (size_t i = 0; i < word->count; i++)
        if (i < open || i > close || (i >= start && i < at))
          one->items[one->count++] = word->items[i];
      add_braced(fields, one, left);
      start = at + 1;
    }
    depth += is_sign(word->items[at], "{");
    depth -= is_sign(word->items[at], "}");
  }
}

bool shell_has_brace(const Node *word) {
  NODE_EACH (part, word->children)
    if (is_sign(part, "{"))
      return true;
  return false;
}

static void add_word(Fields *fields, const Node *word) {
  size_t count = 0;
  bool has_brace = shell_has_brace(word);
  NODE_EACH (part, word->children)
    count++;
  if (has_brace && count <= LONGEST_BRACED_WORD) {
    BracedWord *braced = ARENA_NEW(fields->shell->heap->scratch, BracedWord);
    NODE_EACH (part, word->children)
      braced->items[braced->count++] = part;
    add_braced(fields, braced, &(size_t){MOST_BRACED_WORDS});
    return;
  }
  if (has_brace)
    word_add_hole(&fields->current, hole_opaque(), fields->span);
  fields_add_parts(fields, word->children, QUOTING_NONE);
  end_field(fields);
}

const Value *shell_split_word(Shell *shell, const Value *word) {
  Value fields = *word;
  fields.text = value_fields(shell->arena, word->text);
  fields.text.repeats = fields.text.repeats || (shell->policy && word_may_be_several(word->text));
  // That the whole does not begin with a dash says nothing of its later fields.
  if (fields.text.pieces != word->text.pieces &&
      MAY_LEAD & ~checks_allowed(shell->heap, word->check))
    fields.check = NULL;
  return heap_add(shell->heap, fields);
}

Values shell_expand(Shell *shell, const Node *words, const Node *end) {
  Fields fields = fields_for(shell, (Span){0}, true);
  for (const Node *word = words; word != end; word = word->next) {
    fields.span = shell_span(shell, word);
    fields.has_text = false;
    size_t before = fields.words.count;
    add_word(&fields, word);
    if (fields.words.count == before + 1)
      ((Value *)VEC_LAST(fields.words))->text.notation = NOTATION_SHELL;
  }
  return fields.words;
}

const Value *shell_expand_one(Shell *shell, const Node *word) {
  if (!word)
    return heap_empty();
  Fields fields = fields_for(shell, shell_span(shell, word), false);
  fields_add_parts(&fields, word->children, QUOTING_NONE);
  return finish_field(&fields);
}

Word shell_expand_subscript(Shell *shell, const Node *word, bool is_table) {
  const Value *key = shell_expand_one(shell, word);
  if (!is_table)
    hidden_judge_arithmetic(shell, key, key->text.span);
  return key->text;
}

const Value *shell_expand_part(Shell *shell, const Node *part, Quoting quoting) {
  Fields fields = fields_for(shell, shell_span(shell, part), false);
  add_part(&fields, part, quoting);
  return finish_field(&fields);
}

const Value *shell_expand_value(Shell *shell, const Node *word) {
  const Value *value = NULL;
  Slot *check = NULL;
  Picks *outer = shell->interp->picks;
  for (Picks picks = {0}; interp_next_picks(shell->interp, &picks);) {
    const Value *next = shell_expand_one(shell, word);
    check =
        !check || !next->check || check == next->check ? (next->check ? next->check : check) : NULL;
    value = heap_join(shell->heap, value, next);
  }
  shell->interp->picks = outer;
  if (!check || value->check == check || !shell_sole_part(word))
    return value;
  Value copy = *value;
  copy.check = check;
  return heap_add(shell->heap, copy);
}

const Node *shell_sole_part(const Node *word) {
  const Node *part = word ? word->children : NULL;
  if (node_is(part, NODE_STRING) && !part->next)
    part = part->children;
  return part && !part->next ? part : NULL;
}

Str shell_fixed_text(const Node *word) {
  const Node *part = shell_sole_part(word);
  return node_is(part, NODE_TEXT) ? part->text : word ? word->text : STR("");
}
