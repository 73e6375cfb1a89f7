#include "lint/formats/skill/placeholders.h"

enum { LONGEST_PLACEHOLDER = 80 };

// Builds a word from a text, front to back.
typedef struct {
  WordBuilder word;
  const Text *text;
  size_t done;
} Filling;

static void leave_out(Filling *filling, size_t start, size_t length) {
  word_add_text(&filling->word, filling->text, filling->done, start);
  filling->done = start + length;
}

static void splice(Filling *filling, size_t start, size_t length, Trust trust, const char *why) {
  Arena *arena = filling->word.arena;
  leave_out(filling, start, length);
  Span span = text_span(filling->text, start, start + length);
  const char *origin = str_excerpt(arena, str_slice(filling->text->str, start, start + length));
  const Hole *hole = hole_from(arena, trust, MAY_ANYTHING,
                               (Origin){ORIGIN_PLACEHOLDER, origin, origin}, span, why);
  word_add_piece(&filling->word, (Piece){.hole = hole, .span = span, .spliced = true});
}

static Word finish(Filling *filling) {
  size_t end = filling->text->str.len;
  leave_out(filling, end, 0);
  return word_finish(&filling->word, text_span(filling->text, 0, end));
}

// `rest` begins with `$`. Zero if that is the shell's own.
static size_t argument_length(Str rest, const Map *argument_names) {
  Str name = str_name_at(rest, 1);
  size_t end = name.len + 1;
  if (str_is_digits(name) || map_get(argument_names, name))
    return end;
  if (!str_is(name, "ARGUMENTS"))
    return 0;
  size_t close = end + 1;
  while (char_is_digit(str_at(rest, close)))
    close++;
  return str_at(rest, end) == '[' && close > end + 1 && str_at(rest, close) == ']' ? close + 1
                                                                                   : end;
}

static void paste_argument(Filling *filling, size_t at, const Map *argument_names) {
  Str str = filling->text->str;
  size_t length = str.data[at] == '$' ? argument_length(str_skip(str, at), argument_names) : 0;
  if (!length)
    return;
  // The agent takes its own escape away, and the shell gets a plain `$`.
  if (str_at(str, at - 1) == '\\' && str_at(str, at - 2) != '\\')
    leave_out(filling, at - 1, 1);
  else
    splice(filling, at, length, TRUST_CALLER, "is what the user or the model gives the skill");
}

Word live_command_text(Arena *arena, const Text *text, const Map *argument_names) {
  Filling filling = {.word = {.arena = arena}, .text = text};
  for (size_t at = 0; at < text->str.len; at++)
    paste_argument(&filling, at, argument_names);
  return finish(&filling);
}

// Whether `<inside>` reads as a name to fill in, not as two redirections or two comparisons.
static bool reads_as_placeholder(Str inside, const Language *language) {
  size_t space = str_find_last_char(inside, ' ');
  if (space == STR_NOT_FOUND)
    return true;
  Str last_word = str_skip(inside, space + 1);
  return language == &language_shell && last_word.len && !str_is_digits(last_word) &&
         !str_contains(inside, "|");
}

// Of the `<placeholder>` that starts at `start`, or zero.
static size_t placeholder_length(Str text, size_t start, const Language *language) {
  char before = str_at(text, start - 1);
  if (text.data[start] != '<' || before == '<' || !char_is_letter(str_at(text, start + 1)) ||
      (language != &language_shell && char_is_name(before)))
    return 0;
  Str rest = str_slice(text, start + 1, start + LONGEST_PLACEHOLDER);
  size_t end = 0;
  while (char_is_name(str_at(rest, end)) || char_in(str_at(rest, end), " -./:,|@#=+") ||
         str_starts_with(str_skip(rest, end), "$ARGUMENTS"))
    end++;
  return str_at(rest, end) == '>' && reads_as_placeholder(str_slice(rest, 0, end), language)
             ? end + 2
             : 0;
}

Word instruction_text(Arena *arena, const Text *text, const Language *language,
                      const Map *argument_names) {
  Filling filling = {.word = {.arena = arena}, .text = text};
  char line_start = 0; // the model reads a line of comment, and does not run it
  for (size_t at = 0; at < text->str.len; at++) {
    char c = text->str.data[at];
    if (c == '\n')
      line_start = 0;
    else if (!line_start && !char_is_space(c))
      line_start = c;
    size_t length = placeholder_length(text->str, at, language);
    if (length)
      splice(&filling, at, length, TRUST_UNKNOWN, "is filled in by the model");
    else if (argument_names && at >= filling.done && line_start != '#' &&
             !char_is_digit(str_at(text->str, at + 1)))
      paste_argument(&filling, at, argument_names);
  }
  return finish(&filling);
}
