#include "lint/formats/skill/transcript.h"

// Just enough of the shell's state to tell whether the next line belongs to this command.
typedef struct {
  bool prompted; // a prompt has been seen, so a line without one is output
  bool continued;
  char quote;
  Str here_end;
  unsigned blocks; // open loops, conditions and braces
} Typing;

static Str here_delimiter(Str rest) {
  while (char_in(str_at(rest, 0), "- \t'\"\\"))
    rest = str_skip(rest, 1);
  Str name = str_name_at(rest, 0);
  return str_is_name(name) ? name : STR("");
}

// Follows quotes and here-documents, and returns the line without its comment.
static Str scan_shell_line(Typing *typing, Str line) {
  for (size_t i = 0; i < line.len; i++) {
    char c = line.data[i];
    if (c == '\\' && typing->quote != '\'')
      i++;
    else if (typing->quote)
      typing->quote = (char)(c == typing->quote ? 0 : typing->quote);
    else if (char_in(c, "'\""))
      typing->quote = c;
    else if (c == '#' && (!i || char_is_space(line.data[i - 1])))
      return str_slice(line, 0, i);
    else if (str_starts_with(str_skip(line, i), "<<") && str_at(line, i - 1) != '<')
      typing->here_end = here_delimiter(str_skip(line, i + 2));
  }
  return line;
}

static void type_shell_line(Typing *typing, Str line) {
  if (typing->here_end.len) {
    if (str_equals(str_trim(line), typing->here_end))
      typing->here_end = STR("");
    return;
  }
  line = str_trim(scan_shell_line(typing, line));
  typing->continued =
      str_ends_with(line, "\\") || str_ends_with(line, "|") || str_ends_with(line, "&&");
  for (Str word; !typing->quote && str_next(&line, ' ', &word);) {
    word = str_slice(word, 0, str_find_char(word, ';'));
    typing->blocks += str_in(word, "do then {");
    typing->blocks -= typing->blocks && str_in(word, "done fi elif }");
  }
}

// Takes the prompt off `line`. False if the line is output.
static bool take_shell_line(Typing *typing, Str *line) {
  Str rest = str_skip(*line, strspn(line->data, " \t"));
  if (!typing->here_end.len && (typing->prompted || !typing->quote) && str_consume(&rest, "$ ")) {
    *typing = (Typing){.prompted = true};
    *line = rest;
  } else if (typing->prompted) {
    if (!typing->continued && !typing->quote && !typing->here_end.len && !typing->blocks)
      return false;
    str_consume(line, "> ");
  }
  type_shell_line(typing, *line);
  return true;
}

// Only a fence that opens with a prompt is a transcript: elsewhere `>>>` is in a docstring.
static bool take_python_line(Str *line) {
  return str_consume(line, ">>> ") || str_consume(line, "... ");
}

const Text *transcript_commands(Arena *arena, const Text *text, const Language *language) {
  if (language == &language_shell ? !str_contains(text->str, "$ ")
                                  : !str_starts_with(str_trim(text->str), ">>> "))
    return text;
  TextBuilder typed = {.source = text->source, .bytes = {.arena = arena}};
  Typing typing = {0};
  Str rest = text->str;
  for (Str line; str_next(&rest, '\n', &line);) {
    if (!(language == &language_shell ? take_shell_line(&typing, &line) : take_python_line(&line)))
      continue;
    Span span = text_span_of(text, line);
    Span line_end = text_span_of(text, (Str){line.data + line.len, 1});
    text_add(&typed, line, span.start, span.end);
    text_add(&typed, STR("\n"), line_end.start, line_end.end);
  }
  return text_finish(&typed);
}
