// `--bind NAME=VALUE` fills `{NAME}` as a prepared statement does: after parsing, and once.
#include "lint/model/lint.h"
#include "lint/model/list.h"
#include "lint/model/value.h"
#include "lint/policy/profile.h"

const Hole *profile_bound_hole(Arena *arena, Str name, Word value) {
  // A value that is not known yet is judged when it is: the runner blocks one that acts as an
  // option. What remains to be said now is where any value would be blocked.
  unsigned may = MAY_ANYTHING & ~(unsigned)MAY_LEAD;
  const Hole *hole = hole_new(arena, TRUST_CALLER, may, str_terminated(arena, name), value.span,
                              "is given with --bind");
  hole = hole_mark(arena, hole, word_marks(value) & MARK_SECRET, 0);
  if (word_is_known(value))
    return hole_with_value(arena, hole, value.prefix);
  return word_trust(value) > TRUST_CALLER ? hole_confine(arena, value_summary(arena, value), may)
                                          : hole;
}

size_t profile_match_placeholder(Str text, const Map *values, const Hole **hole) {
  if (str_at(text, 0) != '{')
    return 0;
  size_t end = 1 + str_name_at(text, 1).len;
  *hole = str_at(text, end) == '}' ? map_get(values, str_slice(text, 1, end)) : NULL;
  return *hole ? end + 1 : 0;
}

static Piece part_of(Piece piece, size_t start, size_t end) {
  piece.text = str_slice(piece.text, start, end);
  if (piece.home && piece.text.len)
    piece.span = text_span_of(piece.home, piece.text);
  return piece;
}

static void bind_piece(WordBuilder *builder, Piece piece, const Map *values) {
  size_t start = 0;
  for (size_t at = 0; at < piece.text.len; at++) {
    const Hole *hole = NULL;
    size_t length = profile_match_placeholder(str_skip(piece.text, at), values, &hole);
    if (!length)
      continue;
    word_add_piece(builder, part_of(piece, start, at));
    word_add_hole(builder, hole, part_of(piece, at, at + length).span);
    start = at + length;
    at = start - 1;
  }
  word_add_piece(builder, part_of(piece, start, piece.text.len));
}

static Word bind_word(Arena *arena, Word word, const Map *values) {
  if (!values->entries.count)
    return word;
  WordBuilder builder = {.arena = arena};
  for (size_t i = 0; i < word.count; i++) {
    if (word.pieces[i].hole)
      word_add_piece(&builder, word.pieces[i]);
    else
      bind_piece(&builder, word.pieces[i], values);
  }
  Word bound = word_finish(&builder, word.span);
  bound.notation = word.notation;
  bound.repeats = word.repeats;
  return bound;
}

Stage profile_argv_stage(Arena *arena, Words words) {
  Stage stage = {0};
  for (Assignment next; words.count > 1; words = list_rest(words)) {
    if (!word_cut(arena, words.items[0], STR("="), &next.name, &next.value) ||
        word_has_holes(next.name) || !str_is_name(next.name.prefix))
      break;
    VEC_PUSH(arena, stage.environment, next);
  }
  stage.words = words;
  return stage;
}

Finding profile_obstacle(Arena *arena, const char *obstacle, Span span) {
  return (Finding){
      .rule = "permits_fit",
      .severity = SEVERITY_ERROR,
      .span = span,
      .message =
          arena_format(arena, "the command string holds %s, and no shell reads it", obstacle),
      .help = "write words, quotes and `|` only, and pass values with `--bind NAME=VALUE`; or use "
              "a profile with `allow_shell: true`"};
}

static const Setting *setting_for_argv(Arena *arena, Setting setting, const Word *argv) {
  Policy policy = *setting.policy;
  ProfileTerms terms = *policy.profile;
  terms.argv = argv;
  policy.profile = ARENA_CLONE(arena, terms);
  setting.policy = ARENA_CLONE(arena, policy);
  return ARENA_CLONE(arena, setting);
}

const Walk **profile_lint_stages(Lint *lint, Command first, const Stage *stages, size_t count,
                                 const Map *values) {
  Arena *arena = lint->arena;
  const Walk **walks = ARENA_ARRAY(arena, const Walk *, count);
  const Word *input = first.input;
  for (size_t i = 0; i < count; i++) {
    Command command = first;
    VEC_EACH (const Word, word, stages[i].words)
      VEC_PUSH(arena, command.words, bind_word(arena, *word, values));
    VEC_EACH (const Assignment, each, stages[i].environment)
      VEC_PUSH(arena, command.environment,
               (Assignment){each->name, bind_word(arena, each->value, values)});
    command.span = span_through(command.words.items[0].span, VEC_LAST(command.words).span);
    command.setting = setting_for_argv(arena, *first.setting, command.words.items);
    command.piped = i > 0;
    command.input = input;
    command.inherits_input = first.inherits_input && !i;
    Word *output = i + 1 < count ? ARENA_NEW(arena, Word) : NULL;
    walks[i] = lint_command(lint, &command, output);
    input = output;
  }
  return walks;
}
