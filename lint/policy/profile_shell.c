// Shell text under `allow_shell`. A bound value reaches bash as a variable: `{NAME}` becomes a
// reference to it, and the text that results is what is judged and what is run. So a mistake about
// the quotes around a placeholder can change what the text means, but never lets a value in as
// code.
#include "lint/model/lint.h"
#include "lint/policy/profile.h"

typedef struct {
  Str text;
  const Map *values;
  Buffer out;
  VEC(char) open; // the quotes and parentheses that enclose the place, innermost last
  Str delimiter;  // of a here-document that begins on the next line
  bool is_literal;
} Rewriter;

static char innermost(const Rewriter *rewriter) {
  return (char)(rewriter->open.count ? VEC_LAST(rewriter->open) : '(');
}

static void copy(Rewriter *rewriter, size_t count) {
  buffer_add(&rewriter->out, str_slice(rewriter->text, 0, count));
  rewriter->text = str_skip(rewriter->text, count);
}

// False unless a placeholder comes next.
static bool replace_placeholder(Rewriter *rewriter, char quote) {
  const Hole *hole = NULL;
  size_t length = profile_match_placeholder(rewriter->text, rewriter->values, &hole);
  if (!length)
    return false;
  const char *before = quote == '"' ? "" : quote == '\'' ? "'\"" : "\"";
  const char *after = quote == '"' ? "" : quote == '\'' ? "\"'" : "\"";
  buffer_format(&rewriter->out, "%s$%.*s%s", before, (int)length, rewriter->text.data, after);
  rewriter->text = str_skip(rewriter->text, length);
  return true;
}

static size_t line_length(Str text) {
  return str_slice(text, 0, str_find_char(text, '\n')).len;
}

static void copy_here_document(Rewriter *rewriter) {
  while (rewriter->text.len) {
    size_t length = line_length(rewriter->text);
    size_t rest = rewriter->text.len - length;
    bool ends = str_equals(str_trim(str_slice(rewriter->text, 0, length)), rewriter->delimiter);
    while (rewriter->text.len > rest)
      if (rewriter->is_literal || !replace_placeholder(rewriter, '"'))
        copy(rewriter, char_in(rewriter->text.data[0], "\\$") ? 2 : 1);
    if (rewriter->text.len == rest)
      copy(rewriter, 1);
    if (ends)
      break;
  }
  rewriter->delimiter = (Str){0};
}

static void note_here_document(Rewriter *rewriter) {
  Str text = rewriter->text;
  size_t start = strlen("<<");
  while (char_in(str_at(text, start), "- \t"))
    start++;
  rewriter->is_literal = char_in(str_at(text, start), "'\"\\");
  start += rewriter->is_literal;
  size_t end = start + str_name_at(text, start).len;
  if (!char_is_digit(str_at(text, start)))
    rewriter->delimiter = str_slice(text, start, end);
  copy(rewriter, strlen("<<"));
}

// How many bytes to copy from a place outside quotes.
static size_t step_unquoted(Rewriter *rewriter) {
  Str text = rewriter->text;
  Str done = buffer_str(&rewriter->out);
  char c = text.data[0];
  if (char_in(c, "'\"("))
    VEC_PUSH(rewriter->out.arena, rewriter->open, c);
  else if (c == ')' && rewriter->open.count)
    rewriter->open.count--;
  else if (c == '#' && (!done.len || char_is_space(done.data[done.len - 1])))
    return line_length(text);
  else if (str_starts_with(text, "<<<"))
    return strlen("<<<");
  else if (str_starts_with(text, "<<"))
    return note_here_document(rewriter), 0;
  else if (c == '\n' && rewriter->delimiter.len)
    return copy(rewriter, 1), copy_here_document(rewriter), 0;
  return 1;
}

static size_t step(Rewriter *rewriter) {
  Str text = rewriter->text;
  char quote = innermost(rewriter);
  if (quote != '(' && text.data[0] == quote) {
    rewriter->open.count--;
    return 1;
  }
  if (str_starts_with(text, "${") || (quote != '\'' && text.data[0] == '\\'))
    return 2;
  if (quote == '"' && str_starts_with(text, "$(")) {
    VEC_PUSH(rewriter->out.arena, rewriter->open, '(');
    return 2;
  }
  return quote == '(' ? step_unquoted(rewriter) : 1;
}

Str profile_shell_text(Arena *arena, Str text, const Map *values) {
  if (!values->entries.count)
    return text;
  Rewriter rewriter = {.text = text, .values = values, .out = {.arena = arena}};
  while (rewriter.text.len)
    if (!replace_placeholder(&rewriter, innermost(&rewriter)))
      copy(&rewriter, step(&rewriter));
  return buffer_str(&rewriter.out);
}

void profile_lint_shell(Lint *lint, Command shell, Word text, const Map *values) {
  Arena *arena = lint->arena;
  VEC_EACH (const MapEntry, entry, values->entries)
    VEC_PUSH(arena, shell.environment,
             (Assignment){word_literal(arena, entry->key, text.span),
                          word_from_hole(arena, entry->value, text.span)});
  shell.span = text.span;
  lint_code(lint, &(Code){.setting = shell.setting,
                          .text = text,
                          .language = &language_shell,
                          .parser = "bash",
                          .help = "pass the value with `--bind NAME=VALUE`, and write \"$NAME\"",
                          .command = ARENA_CLONE(arena, shell)});
}
