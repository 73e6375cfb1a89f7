#include "lint/policy/grant_commands.h"

#include "lint/syntax/shell/parse.h"

// A final `*` is any number of words. This many get past a wrapper's own operands.
enum { FREE_WORDS = 3 };

typedef struct {
  Arena *arena;
  const Grant *grant;
  Piece wildcard;
  GrantCommands commands;
} Pattern;

// An expansion must be written as the pattern has it, so it is fixed text too.
static void add_parts(const Pattern *pattern, WordBuilder *word, const Node *parts) {
  NODE_EACH (part, parts) {
    if (part->kind == NODE_STRING)
      add_parts(pattern, word, part->children);
    Str rest = part->kind == NODE_STRING ? STR("")
                                         : str_slice(pattern->grant->text, part->start, part->end);
    for (size_t star = 0; rest.len; rest = str_skip(rest, star + 1)) {
      star = str_slice(rest, 0, str_find_char(rest, '*')).len;
      word_add_literal(word, str_slice(rest, 0, star), pattern->grant->span);
      if (star < rest.len)
        word_add_piece(word, pattern->wildcard);
    }
  }
}

static void add_command(Pattern *pattern, const Node *node) {
  static const Setting setting = {0};
  Span span = pattern->grant->span;
  Command command = {.setting = &setting, .span = span};
  WordBuilder word = {.arena = pattern->arena};
  NODE_EACH (written, node->words) {
    add_parts(pattern, &word, written->children);
    // `git*` covers all that `git *` does.
    Str text = written->text;
    if (written == node->words && word.pieces.count > 1 && str_ends_with(text, "*") &&
        char_is_name(str_at(text, text.len - 2)))
      word.pieces.count--;
    VEC_PUSH(pattern->arena, command.words, word_finish(&word, span));
  }
  for (size_t i = 0; i < FREE_WORDS && str_ends_with(node->text, "*"); i++) {
    word_add_piece(&word, pattern->wildcard);
    VEC_PUSH(pattern->arena, command.words, word_finish(&word, span));
  }
  VEC_PUSH(pattern->arena, pattern->commands, command);
}

static void add_commands(Pattern *pattern, const Node *nodes) {
  NODE_EACH (node, nodes) {
    if (node->kind == NODE_COMMAND)
      add_command(pattern, node);
    add_commands(pattern, node->children);
    add_commands(pattern, node->body);
    add_commands(pattern, node->otherwise);
  }
}

GrantCommands grant_commands(Lint *lint, const Grant *grant) {
  Arena *arena = lint->arena;
  const Hole *hole = hole_new(arena, TRUST_CALLER, MAY_ANYTHING, "*", grant->span, NULL);
  Pattern pattern = {arena, grant, {.hole = hole, .span = grant->span, .splits = true}, {0}};
  // A pattern is often only the start of a command, so what does not parse is no mistake.
  add_commands(&pattern, shell_parse(lint, arena, grant->text, grant->span).root);
  return pattern.commands;
}
