#include "lint/formats/github/step_files.h"

#include "lint/model/columns.h"
#include "lint/model/value.h"

// Of one kind, in what a step prints. Any further entries are unknown.
enum { MOST_COMMANDS = 64 };

static Arena *arena_of(const StepFile *file) {
  return file->scope->reader->arena;
}

static bool is_environment(const StepFile *file) {
  return str_is(STR("GITHUB_ENV"), file->variable);
}

// For an entry that nothing keeps a line break from ending. A forged variable is a finding by
// itself, and a forged output only where a job with secrets uses it.
static void judge_text(StepFile *file, Word text) {
  const Hole *worst = NULL;
  for (size_t i = 0; i < text.count; i++) {
    const Hole *hole = hole_threat(text.pieces[i].hole, MAY_NEWLINE);
    worst = hole && (!worst || hole->trust > worst->trust) ? hole : worst;
  }
  if (worst && is_environment(file)) {
    lint_environment_file(
        file->scope->reader->lint,
        &(EnvironmentFile){.name = "GITHUB_ENV", .contents = text, .span = file->span});
  } else if (worst && worst->trust == TRUST_OUTSIDER && worst->may & MAY_EQUALS &&
             !(worst->marks & MARK_FIXED_LINE_STARTS) &&
             github_workflow_step(file->scope, ~0U).triggers) {
    file->forger = hole_step(arena_of(file), worst, file->span,
                             "can add a line here, and so forge the step's other outputs", STR(""));
    file->forgeable = file->entries ? file->entries->members->entries.count : 0;
  }
}

static void add_unnamed(StepFile *file, Word text) {
  Arena *arena = arena_of(file);
  if (word_trust(text) <= TRUST_UNKNOWN)
    return;
  Word stored = value_store(arena, value_mark(arena, text, 0, MARK_REPORTED), file->span,
                            arena_format(arena, "written to %s", file->variable), STR(""));
  file->unnamed = hole_join(arena, file->unnamed, hole_part(arena, value_summary(arena, stored)));
}

static void add_entry(StepFile *file, Word name, Word value) {
  Arena *arena = arena_of(file);
  if (value.count)
    value.span = span_through(value.pieces[0].span, value.pieces[value.count - 1].span);
  if (is_environment(file))
    github_judge_variable(file->scope->reader, name, value, file->span);
  if (!word_is_known(name)) {
    add_unnamed(file, value);
    return;
  }
  const Data *data =
      data_store(arena, data_from_word(arena, value_mark(arena, value, 0, MARK_REPORTED)),
                 file->span, arena_format(arena, "written to %s as", file->variable), name.prefix);
  file->entries = file->entries ? file->entries : data_record(arena, NULL);
  const Data *earlier = data_get(file->entries, name.prefix);
  // What a called script writes may be conditional, whatever the step looks like.
  if (earlier && (!file->overwrites || file->span.source != file->script))
    data = data_either(arena, earlier, data, file->span);
  data_put(arena, file->entries, name.prefix, data, file->span);
}

// The text of a block, in which what cannot hold the closing line counts as one line.
static Word within_block(Arena *arena, Word value, Word delimiter) {
  WordBuilder text = {.arena = arena};
  for (size_t i = 0; i < value.count; i++) {
    Piece piece = value.pieces[i];
    if (piece.hole && !piece.splits && !delimiter.open &&
        !columns_may_have_line(piece.hole, delimiter.prefix))
      piece.hole = hole_confine(arena, piece.hole, MAY_ONE_LINE);
    word_add_piece(&text, piece);
  }
  return word_finish(&text, value.span);
}

static void end_block(StepFile *file) {
  Arena *arena = arena_of(file);
  Word value = word_finish(&file->block, file->span);
  file->in_block = false;
  // Whoever knows the delimiter can write it, and go on with entries of their own.
  if (word_is_known(file->delimiter) || word_trust(file->delimiter) > TRUST_UNKNOWN) {
    WordBuilder entry = {.arena = arena};
    word_add_word(&entry, file->name);
    word_add_literal(&entry, STR("<<"), file->name.span);
    word_add_word(&entry, file->delimiter);
    word_add_literal(&entry, STR("\n"), file->name.span);
    word_add_word(&entry, within_block(arena, value, file->delimiter));
    judge_text(file, word_finish(&entry, file->span));
  }
  add_entry(file, file->name, value);
}

static void add_to_block(StepFile *file, Word line) {
  if (file->block.pieces.count)
    word_add_literal(&file->block, STR("\n"), file->span);
  word_add_word(&file->block, line);
}

// What a command prints may end with a newline that is not seen, so the delimiter also counts
// straight after a hole.
static void read_block_line(StepFile *file, Word line) {
  Arena *arena = arena_of(file);
  Str delimiter = word_key(arena, file->delimiter);
  size_t start = 0;
  if (!str_equals(word_key(arena, line), delimiter)) {
    start = line.count > file->delimiter.count ? line.count - file->delimiter.count : 0;
    WordBuilder end = {.arena = arena};
    for (size_t i = start; i < line.count; i++)
      word_add_piece(&end, line.pieces[i]);
    if (!start || !line.pieces[start - 1].hole ||
        !str_equals(word_key(arena, word_finish(&end, line.span)), delimiter)) {
      add_to_block(file, line);
      return;
    }
    add_to_block(file, (Word){.pieces = line.pieces, .count = (uint32_t)start});
  }
  end_block(file);
}

// The same text with neighbouring literals made one, so that a separator is found across them.
static Word with_literals_joined(Arena *arena, Word word) {
  WordBuilder joined = {.arena = arena};
  for (size_t i = 0, end = 0; i < word.count; i = end) {
    Piece piece = word.pieces[i];
    Buffer text = {.arena = arena};
    for (end = i; end < word.count && !word.pieces[end].hole; end++)
      buffer_add(&text, word.pieces[end].text);
    if (end > i + 1)
      piece = (Piece){.text = buffer_str(&text), .span = piece.span};
    end += end == i;
    word_add_piece(&joined, piece);
  }
  return word_finish(&joined, word.span);
}

static void read_line(StepFile *file) {
  Arena *arena = arena_of(file);
  Word line = with_literals_joined(arena, word_finish(&file->line, file->span));
  if (file->in_block) {
    read_block_line(file, line);
    return;
  }
  Word name = line;
  Word value = {0};
  Word unused = {0};
  bool is_assignment = word_cut(arena, line, STR("="), &name, &value);
  if (word_cut(arena, name, STR("<<"), &unused, &unused)) {
    file->in_block = word_cut(arena, line, STR("<<"), &file->name, &file->delimiter);
    return;
  }
  judge_text(file, line);
  // Without an `=` of its own, the line is both the name and the value.
  add_entry(file, name, is_assignment ? value : line);
}

void step_file_write(StepFile *file, Word contents, Span span) {
  file->line.arena = file->block.arena = arena_of(file);
  file->span = span;
  for (size_t i = 0; i < contents.count; i++) {
    Piece piece = contents.pieces[i];
    for (size_t end; !piece.hole && (end = str_find_char(piece.text, '\n')) != STR_NOT_FOUND;) {
      word_add_literal(&file->line, str_slice(piece.text, 0, end), piece.span);
      read_line(file);
      piece.text = str_skip(piece.text, end + 1);
    }
    word_add_piece(&file->line, piece);
  }
  // Nearly every command ends what it prints with a newline.
  if (file->line.pieces.count && VEC_LAST(file->line.pieces).hole)
    read_line(file);
}

// The runner keeps the last entry of a name.
static void add_forgeries(StepFile *file) {
  Arena *arena = arena_of(file);
  const Hole *line = hole_confine(arena, hole_part(arena, file->forger), MAY_ONE_LINE);
  const Data *forged = data_opaque(arena, hole_mark(arena, line, 0, ~0U));
  for (size_t i = 0; i < file->forgeable; i++) {
    MapEntry entry = file->entries->members->entries.items[i];
    data_put(arena, file->entries, entry.key, data_either(arena, entry.value, forged, file->span),
             file->span);
  }
}

const Data *step_file_finish(StepFile *file) {
  Arena *arena = arena_of(file);
  if (file->line.pieces.count)
    read_line(file);
  if (file->in_block)
    end_block(file);
  const Data *rest = file->unnamed ? data_opaque(arena, file->unnamed) : file->unknown;
  if (!file->entries)
    return rest;
  if (file->forger)
    add_forgeries(file);
  file->entries->rest = rest;
  return file->entries;
}

// `start` is what comes before the name.
static void read_commands(StepFile *file, Str start, Word printed, Span span) {
  Arena *arena = arena_of(file);
  printed = with_literals_joined(arena, printed);
  file->span = span;
  Word skipped = {0};
  Word name = {0};
  for (size_t i = 0; i < MOST_COMMANDS && word_cut(arena, printed, start, &skipped, &printed) &&
                     word_cut(arena, printed, STR("::"), &name, &printed);
       i++) {
    Word value = printed;
    word_cut(arena, printed, STR("\n"), &value, &printed);
    add_entry(file, name, value);
  }
}

void step_file_read_set_output(StepFile *file, Word printed, Span span) {
  read_commands(file, STR("::set-output name="), printed, span);
}

bool step_file_allows_set_env(const Scope *scope) {
  const Data *allows = data_get(scope->env, STR("ACTIONS_ALLOW_UNSECURE_COMMANDS"));
  return allows && allows->kind == DATA_TEXT && str_equals_nocase(allows->text.prefix, STR("true"));
}

// The oldest form, `##[set-env name=A;]b`, counts anywhere in a line.
void step_file_read_set_env(StepFile *file, Word printed, Span span) {
  Reader *reader = file->scope->reader;
  read_commands(file, STR("::set-env name="), printed, span);
  for (size_t i = 0; i < printed.count; i++) {
    Piece piece = printed.pieces[i];
    const Hole *hole = hole_threat(piece.hole, MAY_SPACE);
    if (!hole || hole->trust < TRUST_CALLER || !(hole->may & MAY_SYNTAX))
      continue;
    hole = hole_step(reader->arena, hole, piece.span,
                     "printed while ACTIONS_ALLOW_UNSECURE_COMMANDS is set", STR(""));
    Word any = word_from_hole(reader->arena, hole_part(reader->arena, hole), piece.span);
    github_judge_variable(reader, any, any, piece.span);
  }
}
