// Lowers a tree-sitter parse to the typed tree, by a table with one production for each of the
// grammar's node types. A type that has none becomes NODE_OTHER, so nothing in it is lost.
#pragma once

#include "lint/syntax/parser.h"
#include "lint/syntax/tree.h"

// Besides a NodeKind: the node's children take its place, or it is left out with all of them.
enum { LOWER_SPLICE = 254, LOWER_DROP };

typedef struct Lowering Lowering;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables fill the fields in this order
typedef struct {
  const char *types; // in the grammar, separated by spaces
  uint8_t kind;
  uint16_t flags;
  // The fields (for a child that has none, the types) of the children that go into each of the
  // node's three lists. `*` takes those that no list names, which are otherwise left out. With no
  // lists at all, every child goes into the first.
  const char *lists[3];
  const char *text; // the field or type whose source is the node's text; `.` for the node's own
  bool nests;       // counts towards the limit on nesting
  // Returns what stands for the node: itself, a list of others, or null.
  Node *(*finish)(Lowering *lowering, Node *node, TSNode original);
} Production;

enum { GRAMMAR_MOST_SYMBOLS = 512 };

typedef struct {
  const TSLanguage *(*language)(void);
  const Production *productions;
  size_t production_count;
  _Atomic uint8_t *production_of_symbol; // GRAMMAR_MOST_SYMBOLS zeroes: a cache
  Operator (*operator_of)(Str text);
} TreeGrammar;

// Start one with all up to `data`.
struct Lowering {
  Lint *lint;
  Arena *arena; // for the tree
  Span span;    // where an exceeded limit is reported
  const TreeGrammar *grammar;
  Str text;
  void *data;
  NodeList unparsed;
  size_t node_count;
  unsigned depth;
  unsigned nesting;
};

SyntaxTree lowering_parse(Lowering *lowering);

// A new node at the place of `at`.
Node *lowering_node(Lowering *lowering, NodeKind kind, const Node *at, Node *first, Node *second);
Node *lowering_leaf(Lowering *lowering, NodeKind kind, const Node *at, Str text);
Node *lowering_assignment(Lowering *lowering, const Node *at, Str name, Node *value);
// A call of what the library table has under `name`.
Node *lowering_call(Lowering *lowering, const Node *at, const char *name, Node *arguments);
// `for (start; condition; step) body` and `do body while (condition)`, made of the loop `node`.
// Each part may be null.
Node *lowering_counted_loop(Lowering *lowering, Node *node, Node *start, Node *condition,
                            Node *step, Node *body);
Node *lowering_do_loop(Lowering *lowering, Node *node, Node *body, Node *condition);
Str lowering_source(const Lowering *lowering, TSNode node);
static inline Str lowering_written(const Lowering *lowering, const Node *node) {
  return str_slice(lowering->text, node->start, node->end);
}
// Whether one of the node's own children is of this type, which may be a keyword.
bool lowering_has(TSNode node, const char *type);
// The operators that are written alike in most languages.
Operator operator_common(Str text);

#define FINISHER(name)                                                                             \
  static Node *name(__attribute__((unused)) Lowering *lowering, Node *node,                        \
                    __attribute__((unused)) TSNode original)

// Finishers that several languages use.
// Hangs each `elif` and `else` of a flat list on the one before it.
Node *lowering_link_branches(Lowering *lowering, Node *node, TSNode original);
// Sets `op` of an assignment from its text, such as `+=`.
Node *lowering_combined_assignment(Lowering *lowering, Node *node, TSNode original);
