// The typed syntax tree that every language is lowered to, and that the interpreter runs. A node
// has up to three lists of children, linked by `next`; its kind says what they are.
#pragma once

#include "base/str.h"

typedef enum {
  // Statements. Each may also stand where a value is expected.
  NODE_BLOCK,    // children. Its value is that of the last
  NODE_IF,       // condition, body, otherwise
  NODE_LOOP,     // condition, body
  NODE_FOR,      // target, body, iterable
  NODE_SWITCH,   // subject, cases
  NODE_CASE,     // patterns, body, guard. With no pattern it takes everything
  NODE_TRY,      // handlers (cases whose pattern is a target), body, finalizer
  NODE_WITH,     // children (assignments or values), body
  NODE_RETURN,   // children
  NODE_YIELD,    // children
  NODE_THROW,    // children
  NODE_BREAK,    // `text` is its label or its number of levels
  NODE_CONTINUE, // the same
  NODE_OUTER,    // children: names that are not the function's own
  NODE_ASSIGN,   // target, value, annotation. `op` combines the old value with the new
  // Values.
  NODE_FUNCTION,  // parameters, body, decorators. `text` is its name
  NODE_PARAMETER, // target, value (its default), annotation. `text`: a pattern to match
  NODE_CLASS,     // bases, body
  NODE_IMPORT,    // children: the one name that is taken from it, if any. `text` is the module
  NODE_NAME,      // text
  NODE_CONSTANT,  // text: a number, a truth value, the name of a key
  NODE_NULL,
  NODE_STRING,  // children: text, and values that are put in it
  NODE_TEXT,    // bytes of the script, quoted as `quoting` says
  NODE_FORMAT,  // children: a value in a string. `text` is its specification
  NODE_LIST,    // children
  NODE_RECORD,  // children: pairs and spreads
  NODE_PAIR,    // key, value. Also an argument that is given by name
  NODE_SPREAD,  // children
  NODE_COLLECT, // children: loops whose yields make a list
  NODE_MEMBER,  // object. `text` is the member's name
  NODE_INDEX,   // object, index
  NODE_SLICE,   // object, index (its start), limit
  NODE_CALL,    // callee, arguments
  NODE_CHAIN,   // children: a value, then operands that are applied from the left
  NODE_OPERAND, // children, replacement. `text` is the operator as written
  NODE_NOT,     // children
  NODE_OPAQUE,  // children. Its value is a number or a truth value
  NODE_OTHER,   // children. Its value may be any part of theirs
  // Shell syntax, which the language runs itself.
  NODE_COMMAND,      // words, redirects, assignments
  NODE_PIPELINE,     // children
  NODE_SUBSHELL,     // children
  NODE_REDIRECTED,   // children, redirects
  NODE_REDIRECT,     // target (a word), descriptor. `text` is the operator
  NODE_READ_LOOP,    // children: a loop whose condition is one `read`
  NODE_OPTION_LOOP,  // children: any other loop, which may go through the arguments
  NODE_TEST,         // words: those between `[[` and `]]`
  NODE_ARITHMETIC,   // children: parts of a word
  NODE_WORDS,        // words: what a `for` goes through
  NODE_WORD,         // children: its parts. `text` is the word as written
  NODE_EXPANSION,    // subscript, operation (an operand). `text` is the parameter's name
  NODE_SUBSTITUTION, // children
  NODE_PROCESS,      // children: `<(...)` or `>(...)`
} NodeKind;

enum {
  NODE_DECLARES = 1 << 0, // an assignment makes a new variable; a block has variables of its own; a
                          // call, an object
  NODE_BY_NAME = 1 << 1,  // a spread, a rest parameter, a loop or a collection is about keys
  NODE_FALLS = 1 << 2,    // a case goes on into the body of the next
  NODE_TESTS_ON = 1 << 3, // a case goes on to test the next
  NODE_STATIC = 1 << 4,   // a method takes no receiver
  NODE_GETTER = 1 << 5,   // a method is called when its member is read
  NODE_IF_MAIN = 1 << 6,  // a branch that is taken only when the file is the program
  NODE_RETURNS = 1 << 7,  // a function returns the value of its body
  NODE_GLOBAL = 1 << 8,   // outer names, or an assigned one, are the file's
  NODE_LENGTH = 1 << 9,   // `${#name}`
  NODE_INDIRECT = 1 << 10,   // `${!name}`
  NODE_BACKGROUND = 1 << 11, // a statement that `&` follows
  NODE_BACKQUOTED = 1 << 12,
  NODE_CAPTURES = 1 << 13, // the names in a case's patterns are targets
  NODE_OF_CLASS = 1 << 14, // a method's receiver is the class
  NODE_HOISTED = 1 << 15,  // what an assignment declares is the function's, not the block's
  PARAMETER_MUST_EXIST = NODE_TESTS_ON, // its value must name a file
  // These take the place of flags that only a shell has.
  NODE_ASYNC = NODE_INDIRECT,     // a function returns a promise
  NODE_DROPPED = NODE_INDIRECT,   // a call is a statement by itself
  NODE_AWAITED = NODE_BACKGROUND, // any expression
};

typedef enum {
  OP_NONE,
  OP_OTHER, // gives a number or a truth value
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_MODULO,
  OP_UNION,
  OP_AND,
  OP_OR,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_IN,
  OP_NOT_IN,
  OP_LESS,
  OP_NOT_LESS,
} Operator;

typedef enum {
  QUOTING_NONE,
  QUOTING_DOUBLE,
  QUOTING_HEREDOC,
  QUOTING_SINGLE,   // every byte stands for itself
  QUOTING_ESCAPES,  // backslashes are those of C
  QUOTING_TEMPLATE, // the same, and a doubled brace is one
} Quoting;

typedef struct Node Node;
struct Node {
  uint8_t kind;
  union {
    uint8_t op, quoting;
  };
  uint16_t flags;
  uint32_t start;
  uint32_t end;
  Str text;
  Node *next;
  union {
    Node *children, *condition, *target, *subject, *patterns, *handlers, *parameters, *bases, *key,
        *object, *callee, *words, *subscript;
  };
  union {
    Node *body, *value, *cases, *index, *arguments, *redirects, *descriptor, *operation,
        *replacement;
  };
  union {
    Node *otherwise, *iterable, *guard, *finalizer, *annotation, *decorators, *limit, *assignments;
  };
};

typedef struct {
  const Node *root;     // null once a limit is exceeded, which has been reported
  const Node *unparsed; // regions whose meaning is not certain. What could be read is in `root`
  const Node *comments; // in shell, those that hold a hole
  size_t node_count;
} SyntaxTree;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `node` is a name being declared.
#define NODE_EACH(node, list) for (const Node *node = (list); node; node = node->next)

static inline bool node_is(const Node *node, NodeKind kind) {
  return node && node->kind == kind;
}

// A list that is being built. A zeroed one is empty.
typedef struct {
  Node *first;
  Node *last;
} NodeList;

// Appends `nodes` and those that follow it. It may be null.
static inline void node_list_add(NodeList *list, Node *nodes) {
  if (!nodes)
    return;
  *(list->last ? &list->last->next : &list->first) = nodes;
  for (list->last = nodes; list->last->next;)
    list->last = list->last->next;
}

// Takes the first node off a list. Null if it is empty.
static inline Node *node_pop(Node **list) {
  Node *first = *list;
  if (first) {
    *list = first->next;
    first->next = NULL;
  }
  return first;
}
