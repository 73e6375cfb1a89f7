// Hands each line of a recipe to the shell.
#include "lint/languages/make/rules.h"

bool make_is_continued(Str text, size_t line_end) {
  size_t backslashes = 0;
  while (backslashes < line_end && text.data[line_end - backslashes - 1] == '\\')
    backslashes++;
  return backslashes % 2;
}

// make takes `@`, `-` and `+` off each line after expansion: a variable can hold them, and lines.
static void run_line(Make *make, WordBuilder *script, Word line, bool one_shell) {
  Arena *arena = make->lint->arena;
  size_t marks = 0;
  while (char_in(str_at(line.prefix, marks), "@-+ \t"))
    marks++;
  word_add_word(script, word_skip(arena, line, marks));
  word_add_literal(script, STR("\n"), (Span){line.span.source, line.span.end, line.span.end});
  if (!one_shell)
    make_run(make, word_finish(script, line.span));
}

// Cuts at each line end that is not a continuation.
static void run_lines(Make *make, WordBuilder *script, Word lines, bool one_shell) {
  WordBuilder line = {.arena = make->lint->arena};
  for (size_t i = 0; i < lines.count; i++) {
    Piece piece = lines.pieces[i];
    for (size_t at = 0;
         piece.spliced && (at = str_find(piece.text, STR("\n"), at)) != STR_NOT_FOUND;) {
      if (make_is_continued(piece.text, at++))
        continue;
      word_add_piece(
          &line,
          (Piece){.text = str_slice(piece.text, 0, at - 1), .span = piece.span, .spliced = true});
      run_line(make, script, word_finish(&line, lines.span), one_shell);
      piece.text = str_skip(piece.text, at);
      at = 0;
    }
    word_add_piece(&line, piece);
  }
  run_line(make, script, word_finish(&line, lines.span), one_shell);
}

static void run_recipe(Make *make, const MakeRule *rule, bool one_shell) {
  WordBuilder script = {.arena = make->lint->arena};
  Span span = {0};
  make->leaves_folder = false;
  VEC_EACH (const Passage, line, rule->recipe) {
    make->leaves_folder = (one_shell && make->leaves_folder) || str_contains(line->str, "cd ") ||
                          str_contains(line->str, " -C") || str_contains(line->str, " --directory");
    Word lines = make_expand(make, *line);
    if (!lines.count)
      continue;
    span = span.source ? span_through(span, lines.span) : lines.span;
    run_lines(make, &script, lines, one_shell);
  }
  make_run(make, word_finish(&script, span));
}

// Once choosing has cost many readings, every recipe is read, and one reading serves all goals.
void make_run_recipes(Make *make, MakeRules rules, bool one_shell) {
  enum { BYTES_A_CHARGE = 8 };
  Lint *lint = make->lint;
  bool chooses = make->call.command && lint->peeled_bytes < LIMIT_PEELED_BYTES;
  if (chooses) {
    lint->peeled_bytes += 1 + make->call.text.prefix.len / BYTES_A_CHARGE;
    make_reach_rules(lint->arena, rules, make_own_text(make, STR(".DEFAULT_GOAL")),
                     make->call.arguments);
  }
  VEC_EACH (const MakeRule, rule, rules)
    if (rule->is_reached || !chooses)
      run_recipe(make, rule, one_shell);
  make_expand_unused(make);
}
