// Lowers the grammar's reading of an outline, and validates it against the scanner's: a reserved
// word that stands as a program, or a command that no node covers, makes its region unparsed.
#include "lint/syntax/shell/scanner.h"

const TSLanguage *tree_sitter_bash(void);

static OutlineToken *token_at(const Lowering *lowering, uint32_t offset) {
  const Outline *outline = lowering->data;
  size_t last = outline->tokens.count - 1;
  return outline->tokens.items[offset < last ? offset : last];
}

// Moves a node from its place in the outline to its place in the script.
static Node *relocate(const Lowering *lowering, Node *node) {
  uint32_t start = token_at(lowering, node->start)->start;
  uint32_t end = token_at(lowering, node->end > node->start ? node->end - 1 : node->start)->end;
  node->start = start;
  node->end = end;
  return node;
}

static Node *wrap(Lowering *lowering, NodeKind kind, Node *inner) {
  return lowering_node(lowering, kind, inner, inner, NULL);
}

// Puts back what was kept beside the first and the last token of a command.
static Node *complete(Lowering *lowering, Node *node, OutlineToken *first, OutlineToken *last) {
  if (last->redirects)
    node = lowering_node(lowering, NODE_REDIRECTED, node, node, last->redirects);
  if (first->function) {
    Node *name = first->function;
    name->kind = NODE_NAME;
    Node *function = lowering_node(lowering, NODE_FUNCTION, name, NULL, node);
    function->text = name->text;
    function->flags = NODE_RETURNS;
    node = lowering_node(lowering, NODE_ASSIGN, name, name, function);
  }
  if (first->coprocess.len) {
    node = wrap(lowering, NODE_SUBSHELL, node);
    node->text = first->coprocess;
  }
  if (first->negated)
    node = wrap(lowering, NODE_NOT, node);
  node->flags |= last->in_background ? NODE_BACKGROUND : 0;
  first->is_placed = last->is_placed = true;
  return node;
}

FINISHER(finish_word) {
  OutlineToken *token = token_at(lowering, node->start);
  if (token->unit && !token->is_placed)
    return complete(lowering, token->unit, token, token);
  node_list_add(&lowering->unparsed, node);
  return NULL;
}

// The statements as one block. One that runs in the background has a subshell to itself.
static Node *sequence(Lowering *lowering, const Node *at, Node *statements) {
  for (Node **link = &statements; *link; link = &(*link)->next) {
    Node *statement = *link;
    if (!(statement->flags & NODE_BACKGROUND))
      continue;
    *link = wrap(lowering, NODE_SUBSHELL, statement);
    (*link)->next = statement->next;
    statement->next = NULL;
  }
  return lowering_node(lowering, NODE_BLOCK, at, statements, NULL);
}

FINISHER(finish_sequence) {
  return sequence(lowering, relocate(lowering, node), node->children);
}

// The first statement of an `if` or an `elif` is its condition.
FINISHER(finish_branch) {
  relocate(lowering, node);
  node->body = sequence(lowering, node, node->condition ? node->condition->next : NULL);
  if (node->condition)
    node->condition->next = NULL;
  return node;
}

static Node *as_loop(Lowering *lowering, Node *node, bool until) {
  Node *head = node->condition ? node->condition->children : NULL;
  if (node_is(head, NODE_FOR) && !head->next && !head->body) {
    head->body = node->body;
    return wrap(lowering, NODE_OPTION_LOOP, head);
  }
  if (until && node->condition)
    node->condition = wrap(lowering, NODE_NOT, node->condition);
  bool reads = !until && node_is(head, NODE_COMMAND) && !head->next && !head->redirects &&
               head->words && str_is(head->words->text, "read");
  return wrap(lowering, reads ? NODE_READ_LOOP : NODE_OPTION_LOOP, node);
}

FINISHER(finish_compound) {
  OutlineToken *first = token_at(lowering, node->start);
  OutlineToken *last = token_at(lowering, node->end - 1);
  Str keyword = str_slice(lowering->text, node->start, node->start + 5);
  // The braces around a condition share their tokens with its keywords.
  bool is_condition = token_at(lowering, node->start - 2) == first && node->start >= 2;
  if (node->kind == NODE_IF)
    lowering_link_branches(lowering, finish_branch(lowering, node, original), original);
  else
    relocate(lowering, node);
  if (node->kind == NODE_BLOCK || node->kind == NODE_SUBSHELL)
    node->children = sequence(lowering, node, node->children)->children;
  if (node->kind == NODE_LOOP)
    node = as_loop(lowering, node, str_is(keyword, "until"));
  return is_condition ? node : complete(lowering, node, first, last);
}

FINISHER(finish_case_item) {
  Node *item = node_is(node->patterns, NODE_CASE) ? node->patterns : node;
  item->body = sequence(lowering, relocate(lowering, node), node->body);
  item->next = NULL;
  return item;
}

// `return || exit` becomes `{ ! return; exit; }`: only a `return` that has failed goes on.
static void join_returns(Lowering *lowering, Node *chain) {
  for (Node *item = chain->children; item && item->next; item = item->next) {
    Node *next = item->next;
    Node **place = item == chain->children ? &chain->children : &item->children;
    Node *command = *place;
    if ((item != command && item->op != OP_OR) || next->kind != NODE_OPERAND || next->op != OP_OR ||
        !node_is(command, NODE_COMMAND) || !command->words ||
        !str_is(command->words->text, "return"))
      continue;
    command->next = NULL;
    Node *first = wrap(lowering, NODE_NOT, command);
    first->next = next->children;
    *place = wrap(lowering, NODE_BLOCK, first);
    item = item == command ? *place : item;
    item->next = next->next;
  }
}

// `!` and `&` apply to the whole of a pipeline, and `&` to the whole of a list.
static Node *complete_list(Lowering *lowering, Node *node) {
  for (Node **link = &node->children; node->kind == NODE_PIPELINE && *link;) {
    // The grammar may nest the later stages as a pipeline of their own.
    if ((*link)->kind == NODE_PIPELINE && !(*link)->next)
      *link = (*link)->children;
    else
      link = &(*link)->next;
  }
  Node *last = node->children;
  while (last && last->next)
    last = last->next;
  last = node_is(last, NODE_OPERAND) ? last->children : last;
  Node *first = node->children;
  if (node->kind == NODE_PIPELINE && node_is(first, NODE_NOT)) {
    node->children = first->children;
    node->children->next = first->next;
    node = wrap(lowering, NODE_NOT, node);
  }
  node->flags |= last ? last->flags & NODE_BACKGROUND : 0;
  if (node->kind == NODE_CHAIN)
    join_returns(lowering, node);
  return node;
}

FINISHER(finish_list) {
  return complete_list(lowering, relocate(lowering, node));
}

static Node *list_of(Lowering *lowering, NodeKind kind, NodeList items) {
  if (items.first == items.last)
    return items.first;
  Node *list = lowering_node(lowering, kind, items.first, items.first, NULL);
  list->end = items.last->end;
  return complete_list(lowering, list);
}

// The outline from `at` on is `x`s with an operator between each two.
static Node *flat_statement(Lowering *lowering, const Outline *outline, size_t at) {
  NodeList chain = {0};
  Str text = buffer_str(&outline->text);
  for (Str sign = {0}; at < text.len; sign = str_slice(text, at, at + 2), at += 2) {
    NodeList stages = {0};
    for (bool goes_on = true; goes_on; at += goes_on) {
      OutlineToken *token = outline->tokens.items[at++];
      node_list_add(&stages, complete(lowering, token->unit, token, token));
      goes_on = str_at(text, at) == '|' && str_at(text, at + 1) == 'x';
    }
    Node *operand = list_of(lowering, NODE_PIPELINE, stages);
    if (sign.len) {
      operand = wrap(lowering, NODE_OPERAND, operand);
      operand->op = sign.data[0] == '&' ? OP_AND : OP_OR;
      operand->text = operand->op == OP_AND ? STR("&&") : STR("||");
    }
    node_list_add(&chain, operand);
  }
  return list_of(lowering, NODE_CHAIN, chain);
}

void outline_fold(Lowering *script, Outline *outline) {
  Str text = buffer_str(&outline->text);
  size_t start = text.len;
  while (start && char_in(text.data[start - 1], "x|&"))
    start--;
  if (str_at(text, start) != 'x' || str_at(text, text.len - 1) != 'x' ||
      str_contains(str_skip(text, start), "xx"))
    return;
  uint32_t end = VEC_LAST(outline->tokens)->end;
  Node *statement = flat_statement(script, outline, start);
  if (statement->flags & NODE_BACKGROUND)
    statement = wrap(script, NODE_SUBSHELL, statement);
  start -=
      start >= 2 && text.data[start - 1] == ';' && outline->tokens.items[start - 2]->folded.first
          ? 2
          : 0;
  OutlineToken *token = outline->tokens.items[start];
  *token = (OutlineToken){.start = token->start, .end = end, .folded = token->folded};
  node_list_add(&token->folded, statement);
  token->unit = token->folded.first;
  outline->text.len = outline->tokens.count = start + 1;
}

static const Production productions[] = {
    {"word extglob_pattern", NODE_OTHER, .finish = finish_word},
    {"command command_name", .kind = LOWER_SPLICE},
    {"program do_group else_clause", NODE_BLOCK, .finish = finish_sequence},
    {"list", NODE_CHAIN, .finish = finish_list},
    {"pipeline", NODE_PIPELINE, .finish = finish_list},
    {"compound_statement", NODE_BLOCK, .nests = true, .finish = finish_compound},
    {"subshell", NODE_SUBSHELL, .nests = true, .finish = finish_compound},
    {"if_statement", NODE_IF, .lists = {"*", NULL, "elif_clause else_clause"}, .nests = true,
     .finish = finish_compound},
    {"elif_clause", NODE_IF, .finish = finish_branch},
    {"while_statement", NODE_LOOP, .lists = {"*", "body"}, .nests = true,
     .finish = finish_compound},
    {"case_statement", NODE_SWITCH, .lists = {"value", "*"}, .nests = true,
     .finish = finish_compound},
    {"case_item", NODE_CASE, .lists = {"value", "*"}, .finish = finish_case_item},
};

static _Atomic uint8_t production_of_symbol[GRAMMAR_MOST_SYMBOLS];
static const TreeGrammar grammar = {tree_sitter_bash, productions, COUNT_OF(productions),
                                    production_of_symbol, operator_common};

Node *outline_lower(Lowering *script, const Outline *outline) {
  if (!outline->tokens.count || script->lint->exhausted)
    return NULL;
  const OutlineToken *first = outline->tokens.items[0];
  if (first->folded.first && outline->tokens.count == strlen("x;")) {
    Node place = {.start = first->start, .end = first->end};
    return lowering_node(script, NODE_BLOCK, &place, first->unit, NULL);
  }
  Lowering lowering = {.lint = script->lint,
                       .arena = script->arena,
                       .span = script->span,
                       .grammar = &grammar,
                       .text = buffer_str(&outline->text),
                       .data = (void *)outline};
  NodeList statements = {0};
  node_list_add(&statements, (Node *)lowering_parse(&lowering).root);
  for (Node *region = lowering.unparsed.first; region; region = region->next)
    relocate(&lowering, region);
  VEC_EACH (OutlineToken *const, token, outline->tokens) {
    bool has_parts = (*token)->unit || (*token)->redirects || (*token)->function;
    if (!has_parts || (*token)->is_placed)
      continue;
    Node place = {.start = (*token)->start, .end = (*token)->end};
    Node *unit =
        (*token)->unit ? (*token)->unit : lowering_node(script, NODE_BLOCK, &place, NULL, NULL);
    node_list_add(&statements, complete(script, unit, *token, *token));
    node_list_add(&lowering.unparsed, lowering_node(script, NODE_OTHER, &place, NULL, NULL));
  }
  node_list_add(&script->unparsed, lowering.unparsed.first);
  script->node_count += lowering.node_count;
  return statements.first;
}

SyntaxTree shell_parse(Lint *lint, Arena *arena, Str text, Span span) {
  Lowering lowering = {.lint = lint, .arena = arena, .span = span};
  NodeList comments = {0};
  Scanner scanner = {.lowering = &lowering, .comments = &comments, .text = text};
  Node *commands = scan_commands(&scanner, false);
  if (lint->exhausted)
    return (SyntaxTree){0};
  return (SyntaxTree){.root = scanner_node(&scanner, NODE_BLOCK, 0, commands),
                      .unparsed = lowering.unparsed.first,
                      .comments = comments.first,
                      .node_count = lowering.node_count};
}
