// tree-sitter-bash nests lists, pipelines and compound commands rightly, and recovers from mistakes
// in them. It misreads many words, here-documents and tests, often with no error. So those are read
// first, and the grammar is shown an outline in which each simple command is one plain word.
#pragma once

#include "base/buffer.h"
#include "lint/syntax/lowering.h"
#include "lint/syntax/shell/parse.h"

typedef struct {
  Node *redirect;
  Str delimiter;
  bool expands;
} OpenHeredoc;

typedef struct {
  Lowering *lowering; // makes the nodes, and keeps the unparsed regions
  NodeList *comments;
  Str text; // cut short while a here-document's body is read
  uint32_t at;
  // Between backquotes the text has lost some backslashes: each byte's offset in the script.
  const uint32_t *origins;
  VEC(OpenHeredoc) heredocs; // whose bodies begin on the next line
  bool strips_tabs;
} Scanner;

// Where a run of word parts ends.
typedef enum {
  PARTS_WORD,
  PARTS_REGEX,      // after `=~`
  PARTS_DOUBLE,     // at `"`
  PARTS_HEREDOC,    // at the end of the text
  PARTS_VERBATIM,   // the same, and nothing in it is expanded
  PARTS_OPERAND,    // at `}`
  PARTS_DEFAULT,    // at `}`, inside double quotes
  PARTS_PATTERN,    // at `/` or `}`
  PARTS_OFFSET,     // at `:` or `}`
  PARTS_SUBSCRIPT,  // at its `]`
  PARTS_ARITHMETIC, // at its `)`
} PartsMode;

static inline char scanner_peek(const Scanner *scanner, size_t ahead) {
  return str_at(scanner->text, scanner->at + ahead);
}
static inline bool scanner_is_done(const Scanner *scanner) {
  return scanner->at >= scanner->text.len || scanner->lowering->lint->exhausted;
}
static inline bool scanner_take(Scanner *scanner, const char *text) {
  size_t length = 0;
  for (; text[length]; length++)
    if (scanner_peek(scanner, length) != text[length])
      return false;
  scanner->at += (uint32_t)length;
  return true;
}

// scanner.c
// These are for the text from `start` to the cursor.
Node scanner_place(const Scanner *scanner, uint32_t start);
Node *scanner_node(Scanner *scanner, NodeKind kind, uint32_t start, Node *children);
// Marks the text from `start` to the cursor as unparsed.
void scanner_fail(Scanner *scanner, uint32_t start);
// Skips blanks, continued lines and a comment.
void scanner_skip_blanks(Scanner *scanner);
// The same with line ends, and the bodies of the here-documents from `first_heredoc` on.
void scanner_skip_lines(Scanner *scanner, size_t first_heredoc, bool in_substitution);
// Null if no redirection begins here.
Node *scan_redirect(Scanner *scanner);

// words.c. These return null, and take nothing, if the text is of another form.
Node *scan_word(Scanner *scanner, PartsMode mode);
Node *scan_assignment(Scanner *scanner);
// At `((`, whose `$` is at `start` if it has one.
Node *scan_arithmetic(Scanner *scanner, uint32_t start);

// outline.c
typedef struct {
  uint32_t start; // in the script
  uint32_t end;
  Node *unit;      // what an `x` stands for; null for a keyword or an operator
  Node *function;  // whose body begins here
  Node *redirects; // of the compound command that ends here
  Str coprocess;   // the name of the one that begins here
  bool negated;
  bool in_background;
  bool is_placed;
  NodeList folded; // the statements that it stands for, the first of which is `unit`
} OutlineToken;

typedef struct {
  Buffer text;
  VEC(OutlineToken *) tokens; // one for each byte of the text
} Outline;

// Reads commands to the end of the text, or past the `)` that closes a substitution.
Node *scan_commands(Scanner *scanner, bool in_substitution);

// parse.c
// Makes one `x` of the statement that ends the outline and of those just before it, as long as they
// are only simple commands and operators, which leave the grammar nothing to nest.
void outline_fold(Lowering *script, Outline *outline);
Node *outline_lower(Lowering *script, const Outline *outline);
