// Lowers tree-sitter-python to the typed tree.
#include "lint/languages/python/grammar.h"

#include "lint/interp/interp.h"
#include "lint/syntax/lowering.h"

const TSLanguage *tree_sitter_python(void);

FINISHER(finish_await) {
  if (node->children)
    node->children->flags |= NODE_AWAITED;
  return node->children;
}

// A string that stands alone is documentation.
FINISHER(finish_statement) {
  Node *only = node->children;
  if (node_is(only, NODE_CALL) && !(only->flags & NODE_AWAITED))
    only->flags |= NODE_DROPPED;
  bool is_text = node_is(only, NODE_STRING) && !only->next &&
                 !(only->children && only->children->next) && !node_is(only->children, NODE_FORMAT);
  return is_text ? NULL : node->children;
}

// `{value!r}` is `{repr(value)}`.
FINISHER(finish_interpolation) {
  TSNode conversion =
      ts_node_child_by_field_name(original, "type_conversion", strlen("type_conversion"));
  if (str_in(lowering_source(lowering, conversion), "!r !a"))
    node->children = lowering_call(lowering, node, "repr", node->children);
  return node;
}

FINISHER(finish_string) {
  bool is_raw = str_contains_any(node->text, "rR");
  for (Node *part = node->children; part; part = part->next)
    part->quoting = is_raw                               ? QUOTING_SINGLE
                    : str_contains_any(node->text, "fF") ? QUOTING_TEMPLATE
                                                         : QUOTING_ESCAPES;
  return node;
}

FINISHER(finish_strings) {
  NodeList parts = {0};
  for (Node *string; (string = node_pop(&node->children));)
    node_list_add(&parts, string->children);
  node->children = parts.first;
  return node;
}

FINISHER(finish_sign) {
  if (node_is(node->children, NODE_CONSTANT))
    node->kind = NODE_CONSTANT;
  return node;
}

FINISHER(finish_slice) {
  Node *bounds = node->children;
  node->index = str_starts_with(node->text, ":") ? NULL : node_pop(&bounds);
  node->limit = node_pop(&bounds);
  // With a step, any item may come first.
  if (str_find_char(node->text, ':') != str_find_last_char(node->text, ':'))
    node->index = lowering_node(lowering, NODE_OPAQUE, node, node->index, bounds);
  return node;
}

FINISHER(finish_subscript) {
  if (node_is(node->index, NODE_SLICE)) {
    node->kind = NODE_SLICE;
    node->limit = node->index->limit;
    node->index = node->index->index;
  } else if (node->index && node->index->next) {
    node->index = lowering_node(lowering, NODE_LIST, node, node->index, NULL);
  }
  return node;
}

FINISHER(finish_parameters) {
  NodeList parameters = {0};
  for (Node *each; (each = node_pop(&node->children));)
    node_list_add(&parameters, each->kind == NODE_PARAMETER
                                   ? each
                                   : lowering_node(lowering, NODE_PARAMETER, each, each, NULL));
  return parameters.first;
}

FINISHER(finish_definition) {
  Node name = {.start = node->start, .end = node->start};
  node->flags |= lowering_has(original, "async") ? NODE_ASYNC : 0;
  return lowering_assignment(lowering, &name, node->text, node);
}

FINISHER(finish_decorated) {
  Node *definition = node->children;
  Node *function = definition ? definition->value : NULL;
  for (Node *decorator; node_is(function, NODE_FUNCTION) && (decorator = node_pop(&node->body));) {
    Str name = decorator->kind == NODE_CALL ? STR("") : decorator->text;
    function->flags |= str_is(name, "staticmethod")               ? NODE_STATIC
                       : str_is(name, "classmethod")              ? NODE_OF_CLASS
                       : str_in(name, "property cached_property") ? NODE_GETTER
                                                                  : 0;
    if (str_is(name, "setter"))
      definition->target->text = str_concat(lowering->arena, function->text, STR("="));
    if (str_in(name, "staticmethod classmethod property cached_property setter deleter"))
      continue;
    decorator->next = function->decorators;
    function->decorators = decorator;
  }
  return definition;
}

static bool only_imports(const Node *block) {
  NODE_EACH (statement, block ? block->children : NULL)
    if (statement->kind != NODE_ASSIGN || !node_is(statement->value, NODE_IMPORT))
      return false;
  return block != NULL;
}

FINISHER(finish_if) {
  Str condition = node->condition ? lowering_written(lowering, node->condition) : STR("");
  node->flags = str_starts_with(condition, "__name__ == ") ? NODE_IF_MAIN : 0;
  // Only a type checker follows the imports there.
  if (str_in(condition, "TYPE_CHECKING typing.TYPE_CHECKING") && only_imports(node->body))
    node->body->children = NULL;
  return lowering_link_branches(lowering, node, original);
}

// An `else` after a loop is run or not.
FINISHER(finish_loop) {
  Node *otherwise = node->body;
  node->body = node_pop(&otherwise);
  if (otherwise)
    node->next = lowering_node(lowering, NODE_IF, otherwise, NULL, otherwise);
  return node;
}

FINISHER(finish_try) {
  node->body = lowering_node(lowering, NODE_BLOCK, node, node->body, NULL);
  return node;
}

FINISHER(finish_handler) {
  Node *kinds = node->patterns;
  node->patterns = node_is(kinds, NODE_ASSIGN) ? kinds->target : node->guard;
  node->guard = NULL;
  return node;
}

// pydantic's `Field(pattern=...)` and typer's `Argument(exists=True)`.
static void add_constraint(const Lowering *lowering, Node *parameter, Str name, const Node *value) {
  if (str_is(name, "exists") && str_is(value->text, "True"))
    parameter->flags |= PARAMETER_MUST_EXIST;
  const Node *text = value->children;
  if (!str_is(name, "pattern") || value->kind != NODE_STRING || !text || text->kind != NODE_TEXT ||
      text->next)
    return;
  Str pattern = lowering_written(lowering, text);
  if (text->quoting == QUOTING_SINGLE || !str_contains(pattern, "\\"))
    parameter->text = pattern;
}

// Those of any call in `nodes`.
static void add_constraints(const Lowering *lowering, Node *parameter, const Node *nodes) {
  NODE_EACH (node, nodes) {
    if (node->kind != NODE_CALL)
      add_constraints(lowering, parameter, node->kind == NODE_INDEX ? node->index : node->children);
    NODE_EACH (pair, node->kind == NODE_CALL ? node->arguments : NULL)
      if (pair->kind == NODE_PAIR && pair->key && pair->value)
        add_constraint(lowering, parameter, pair->key->text, pair->value);
  }
}

FINISHER(finish_parameter) {
  add_constraints(lowering, node, node->annotation);
  add_constraints(lowering, node, node->value);
  return node;
}

// A field of a class has its pattern as a parameter does.
FINISHER(finish_assignment) {
  Node field = {0};
  Str type = node->annotation ? node->annotation->text : STR("");
  // Within any other type, it holds for only some of the values.
  if (str_ends_with(type, "]") && !str_contains(type, "] |") &&
      (str_starts_with(type, "Annotated[") || str_starts_with(type, "Optional[Annotated[")))
    add_constraints(lowering, &field, node->annotation);
  add_constraints(lowering, &field, node->annotation ? node->value : NULL);
  node->text = field.text;
  // So has a name for such a type.
  if (node_is(node->value, NODE_INDEX) &&
      str_starts_with(lowering_written(lowering, node->value), "Annotated[str,"))
    add_constraints(lowering, &field, node->value->index);
  if (field.text.len && !node->text.len) {
    node->value->next = lowering_leaf(lowering, NODE_CONSTANT, node->value, field.text);
    node->value = lowering_call(lowering, node->value, "-pattern", node->value);
  }
  return node;
}

// In a pattern, `a as b` gives the subject to both.
FINISHER(finish_as) {
  return node->target ? node : lowering_node(lowering, NODE_OTHER, node, node->value, NULL);
}

FINISHER(finish_conditional) {
  Node *parts = node->children;
  node->body = node_pop(&parts);
  node->condition = node_pop(&parts);
  node->otherwise = parts;
  return node;
}

FINISHER(finish_assert) {
  Node *message = node->children;
  node->condition = node_pop(&message);
  node->otherwise = lowering_node(lowering, NODE_THROW, node, message, NULL);
  return node;
}

// `del a[i]` is `a.pop(i)`.
FINISHER(finish_delete) {
  Node *item = node->children;
  if (!node_is(item, NODE_INDEX) && !node_is(item, NODE_SLICE))
    return node;
  Node *method = lowering_node(lowering, NODE_MEMBER, item, item->object, NULL);
  method->text = STR("pop");
  return lowering_node(lowering, NODE_CALL, node, method,
                       item->kind == NODE_INDEX
                           ? item->index
                           : lowering_node(lowering, NODE_OPAQUE, item, NULL, NULL));
}

FINISHER(finish_yield) {
  if (lowering_has(original, "from"))
    node->children = lowering_node(lowering, NODE_SPREAD, node, node->children, NULL);
  return node;
}

static Node *lambda_of(Lowering *lowering, const Node *loop, Node *body) {
  Node *function = lowering_node(
      lowering, NODE_FUNCTION, body,
      lowering_node(lowering, NODE_PARAMETER, loop->target, loop->target, NULL), body);
  function->flags = NODE_RETURNS;
  return function;
}

// Whether the comprehension's parts can be a function's: `:=` sets a variable outside it.
static bool is_plain_loop(const Lowering *lowering, const Node *comprehension) {
  const Node *loop = comprehension->children;
  return node_is(loop, NODE_FOR) && loop->target && loop->iterable && !loop->iterable->next &&
         (!node_is(loop->body, NODE_IF) || loop->body->condition) &&
         !str_contains(lowering_written(lowering, comprehension), ":=");
}

// `[x for x in xs if b]` is a filter. That matters where `b` looks for a dash, and may drop a `--`,
// and where it gathers the items that fail a check.
static Node *as_filter(Lowering *lowering, Node *node) {
  Node *loop = node->children;
  const Node *test = is_plain_loop(lowering, node) ? loop->body : NULL;
  if (!node_is(test, NODE_IF) || !node_is(test->body, NODE_YIELD) ||
      !node_is(test->body->children, NODE_NAME) ||
      !str_equals(test->body->children->text, loop->target->text) ||
      !(str_contains(lowering_written(lowering, test->condition), "-") ||
        str_has_word(lowering_written(lowering, test->condition), STR("not"))))
    return node;
  loop->iterable->next = lambda_of(lowering, loop, test->condition);
  return lowering_call(lowering, node, "-filter", loop->iterable);
}

FINISHER(finish_comprehension) {
  Node *item = node->body;
  if (node_is(item, NODE_PAIR) && item->key) {
    item->key->next = item->value;
    item = lowering_node(lowering, NODE_LIST, item, item->key, NULL);
  }
  Node *clauses = node->children;
  Node **inner = &node->children;
  for (Node *clause; (clause = node_pop(&clauses)); inner = &clause->body)
    *inner = clause;
  *inner = lowering_node(lowering, NODE_YIELD, node, item, NULL);
  node->body = NULL;
  return as_filter(lowering, node);
}

// `any(a for x in xs if b)` is `any(xs, lambda x: b and a)`, which tests each item by itself.
static void test_each_item(Lowering *lowering, Node *call, Node *loop) {
  Node *filter = node_is(loop->body, NODE_IF) ? loop->body : NULL;
  const Node *last = filter ? filter->body : loop->body;
  Node *test = node_is(last, NODE_YIELD) ? last->children : NULL;
  if (!test)
    return;
  if (filter) {
    bool is_any = str_is(call->callee->text, "any");
    Node *first = is_any ? filter->condition
                         : lowering_node(lowering, NODE_NOT, filter, filter->condition, NULL);
    first->next = lowering_node(lowering, NODE_OPERAND, test, test, NULL);
    first->next->op = is_any ? OP_AND : OP_OR;
    test = lowering_node(lowering, NODE_CHAIN, test, first, NULL);
  }
  call->arguments = loop->iterable;
  call->arguments->next = lambda_of(lowering, loop, test);
}

FINISHER(finish_call) {
  Node *callee = node->callee;
  Node *first = node->arguments;
  if (node_is(callee, NODE_NAME) && str_in(callee->text, "any all") &&
      node_is(first, NODE_COLLECT) && !first->next && !first->flags &&
      is_plain_loop(lowering, first))
    test_each_item(lowering, node, first->children);
  // `a.insert(len(a), x)` is `a.append(x)`.
  if (node_is(callee, NODE_MEMBER) && str_is(callee->text, "insert") && node_is(first, NODE_CALL) &&
      node_is(first->callee, NODE_NAME) && str_is(first->callee->text, "len") && callee->object &&
      first->arguments && first->arguments->kind != NODE_CALL &&
      str_equals(lowering_written(lowering, callee->object),
                 lowering_written(lowering, first->arguments))) {
    callee->text = STR("append");
    node->arguments = first->next;
  }
  return node;
}

// In a pattern, a name with a dot is a value to compare with.
FINISHER(finish_dotted_name) {
  node->kind = str_contains(node->text, ".") ? NODE_CONSTANT : NODE_NAME;
  return node;
}

FINISHER(finish_import) {
  NodeList statements = {0};
  if (lowering_has(original, "wildcard_import")) {
    node->flags = NODE_BY_NAME;
    node->children = NULL;
    return node;
  }
  for (Node *each; (each = node_pop(&node->children));) {
    bool is_aliased = each->kind == NODE_PAIR && each->key && each->value;
    Str name = is_aliased ? each->key->text : each->text;
    Str top = str_slice(name, 0, str_find_char(name, '.'));
    Node *import = lowering_leaf(lowering, NODE_IMPORT, each, node->text.len ? node->text : name);
    import->flags = !node->text.len && !is_aliased && top.len < name.len ? NODE_DECLARES : 0;
    if (node->text.len)
      import->children = lowering_leaf(lowering, NODE_NAME, each, name);
    node_list_add(&statements, lowering_assignment(lowering, each,
                                                   is_aliased ? each->value->text : top, import));
  }
  return statements.first;
}

// Several subjects, or several patterns, make a tuple.
static Node *as_one(Lowering *lowering, Node *nodes) {
  return nodes && nodes->next ? lowering_node(lowering, NODE_LIST, nodes, nodes, NULL) : nodes;
}

FINISHER(finish_match) {
  node->subject = as_one(lowering, node->subject);
  node->cases = node->cases ? node->cases->children : NULL;
  return node;
}

FINISHER(finish_case) {
  node->patterns = as_one(lowering, node->patterns);
  node->guard = node->guard ? node->guard->condition : NULL;
  return node;
}

FINISHER(finish_pattern) {
  return node->children ? node->children : lowering_leaf(lowering, NODE_NAME, node, STR("_"));
}

FINISHER(finish_keyword_pattern) {
  Node *parts = node->children;
  node->key = node_pop(&parts);
  node->value = parts;
  if (node->key)
    node->key->kind = NODE_CONSTANT;
  return node;
}

FINISHER(finish_class_pattern) {
  node_pop(&node->children);
  return node;
}

FINISHER(finish_dict_pattern) {
  NodeList members = {0};
  for (Node *key; (key = node_pop(&node->children));)
    node_list_add(&members, lowering_node(lowering, NODE_PAIR, key, key, node_pop(&node->body)));
  node_list_add(&members, node->otherwise);
  return lowering_node(lowering, NODE_RECORD, node, members.first, NULL);
}

static const Production productions[] = {
    {"comment line_continuation pass_statement string_end keyword_separator positional_separator "
     "type_alias_statement future_import_statement wildcard_import",
     .kind = LOWER_DROP},
    {"await", LOWER_SPLICE, .finish = finish_await},
    {"else_clause finally_clause with_clause with_item as_pattern_target decorator",
     .kind = LOWER_SPLICE},
    {"argument_list parenthesized_expression parenthesized_list_splat", LOWER_SPLICE,
     .nests = true},
    {"module", .kind = NODE_BLOCK},
    {"block", NODE_BLOCK, .nests = true},
    {"expression_statement", LOWER_SPLICE, .finish = finish_statement},
    {"identifier", NODE_NAME, .text = "."},
    {"dotted_name", NODE_NAME, .lists = {""}, .text = ".", .finish = finish_dotted_name},
    {"integer float true false ellipsis", NODE_CONSTANT, .lists = {""}, .text = "."},
    {"type", NODE_CONSTANT, .lists = {"generic_type subscript call string"}, .text = "."},
    {"none", .kind = NODE_NULL},
    {"string", NODE_STRING, .text = "string_start", .finish = finish_string},
    {"string_content", NODE_TEXT, .lists = {""}},
    {"interpolation", NODE_FORMAT, .lists = {"expression"}, .text = "format_specifier",
     .nests = true, .finish = finish_interpolation},
    {"concatenated_string", NODE_STRING, .finish = finish_strings},
    {"list tuple set list_pattern tuple_pattern", NODE_LIST, .nests = true},
    {"expression_list pattern_list", .kind = NODE_LIST},
    {"dictionary", NODE_RECORD, .nests = true},
    {"pair", NODE_PAIR, .lists = {"key", "value"}},
    {"keyword_argument", NODE_PAIR, .lists = {"name", "value"}},
    {"aliased_import", NODE_PAIR, .lists = {"name", "alias"}},
    {"list_splat list_splat_pattern splat_pattern", .kind = NODE_SPREAD},
    {"dictionary_splat dictionary_splat_pattern", NODE_SPREAD, .flags = NODE_BY_NAME},
    {"list_comprehension set_comprehension generator_expression", NODE_COLLECT,
     .lists = {"*", "body"}, .nests = true, .finish = finish_comprehension},
    {"dictionary_comprehension",
     NODE_COLLECT,
     NODE_BY_NAME,
     {"*", "body"},
     .nests = true,
     .finish = finish_comprehension},
    {"for_in_clause", NODE_FOR, NODE_DECLARES, .lists = {"left", NULL, "right"}},
    {"if_clause", .kind = NODE_IF},
    {"attribute", NODE_MEMBER, .lists = {"object"}, .text = "attribute"},
    {"subscript", NODE_INDEX, .lists = {"value", "subscript"}, .finish = finish_subscript},
    {"slice", NODE_SLICE, .text = ".", .finish = finish_slice},
    {"call", NODE_CALL, .lists = {"function", "arguments"}, .finish = finish_call},
    {"binary_operator boolean_operator comparison_operator", .kind = NODE_CHAIN},
    {"not_operator", .kind = NODE_NOT},
    {"unary_operator", NODE_OPAQUE, .text = ".", .finish = finish_sign},
    {"conditional_expression", NODE_IF, .finish = finish_conditional},
    {"assignment", NODE_ASSIGN, .lists = {"left", "right", "type"}, .finish = finish_assignment},
    {"named_expression", NODE_ASSIGN, .lists = {"name", "value"}},
    {"augmented_assignment", NODE_ASSIGN, .lists = {"left", "right"}, .text = "operator",
     .finish = lowering_combined_assignment},
    {"as_pattern", NODE_ASSIGN, .lists = {"alias", "*"}, .finish = finish_as},
    {"import_statement", NODE_IMPORT, .finish = finish_import},
    {"import_from_statement", NODE_IMPORT, .text = "module_name", .finish = finish_import},
    {"global_statement nonlocal_statement", .kind = NODE_OUTER},
    {"if_statement", NODE_IF, .lists = {"condition", "consequence", "alternative"},
     .finish = finish_if},
    {"elif_clause", NODE_IF, .lists = {"condition", "consequence"}},
    {"for_statement", NODE_FOR, .lists = {"left", "body alternative", "right"},
     .finish = finish_loop},
    {"while_statement", NODE_LOOP, .lists = {"condition", "body alternative"},
     .finish = finish_loop},
    {"break_statement", .kind = NODE_BREAK},
    {"continue_statement", .kind = NODE_CONTINUE},
    {"try_statement", NODE_TRY, .lists = {"except_clause", "*", "finally_clause"},
     .finish = finish_try},
    {"except_clause", NODE_CASE, .lists = {"value", "block", "alias"}, .finish = finish_handler},
    {"with_statement", NODE_WITH, .lists = {"*", "body"}},
    {"delete_statement", NODE_OTHER, .finish = finish_delete},
    {"raise_statement", .kind = NODE_THROW},
    {"assert_statement", NODE_IF, .finish = finish_assert},
    {"return_statement", .kind = NODE_RETURN},
    {"yield", NODE_YIELD, .finish = finish_yield},
    {"function_definition", NODE_FUNCTION, .lists = {"parameters", "body"}, .text = "name",
     .finish = finish_definition},
    {"lambda", NODE_FUNCTION, NODE_RETURNS, {"parameters", "body"}, .nests = true},
    {"parameters lambda_parameters", LOWER_SPLICE, .finish = finish_parameters},
    {"default_parameter typed_default_parameter typed_parameter", NODE_PARAMETER,
     .lists = {"*", "value", "type"}, .finish = finish_parameter},
    {"class_definition", NODE_CLASS, .lists = {"superclasses", "body"}, .text = "name",
     .finish = finish_definition},
    {"decorated_definition", LOWER_SPLICE, .lists = {"definition", "*"},
     .finish = finish_decorated},
    {"match_statement", NODE_SWITCH, .lists = {"subject", "body"}, .finish = finish_match},
    {"case_clause", NODE_CASE, NODE_CAPTURES, {"*", "consequence", "guard"}, .finish = finish_case},
    {"case_pattern", LOWER_SPLICE, .finish = finish_pattern},
    {"union_pattern", NODE_OTHER, .flags = NODE_CAPTURES},
    {"keyword_pattern", NODE_PAIR, .finish = finish_keyword_pattern},
    {"class_pattern", NODE_RECORD, .finish = finish_class_pattern},
    {"dict_pattern", NODE_RECORD, .lists = {"key", "value", "*"}, .finish = finish_dict_pattern},
};

static Operator operator_of(Str text) {
  return str_is(text, "/")              ? OP_DIVIDE
         : str_is(text, "-")            ? OP_SUBTRACT
         : str_is(text, "%")            ? OP_MODULO
         : str_is(text, "|")            ? OP_UNION
         : str_is(text, "is")           ? OP_EQUAL
         : str_starts_with(text, "is")  ? OP_NOT_EQUAL
         : str_starts_with(text, "not") ? OP_NOT_IN
                                        : operator_common(text);
}

static _Atomic uint8_t production_of_symbol[GRAMMAR_MOST_SYMBOLS];
static const TreeGrammar grammar = {tree_sitter_python, productions, COUNT_OF(productions),
                                    production_of_symbol, operator_of};

// At each comment line the grammar looks ahead over all that follow, so a run of them is shown to
// it as one line. If the run is inside a string its shape stays the same, and its text is read from
// the script itself.
static void join_comments(char *text, size_t length) {
  Str script = {text, length};
  size_t comment_end = 0;
  for (Str rest = script, line; str_next(&rest, '\n', &line);) {
    line = str_trim(line);
    bool is_comment = str_at(line, 0) == '#';
    if (is_comment && comment_end)
      memset(text + comment_end, ' ', (size_t)(line.data - script.data) - comment_end);
    if (line.len)
      comment_end = is_comment ? (size_t)(line.data - script.data) + line.len : 0;
  }
}

// The grammar rejects `a[*(b)]`, `for a in *[b], c` and `yield a, *[b]`. Without the star they hold
// the same text.
static bool drop_stars(char *text, size_t length) {
  bool changed = false;
  bool yields = false;
  for (size_t at = 3; at + 1 < length; at++) {
    yields =
        text[at] != '\n' && text[at] != '(' && (yields || strncmp(text + at, "yield ", 6) == 0);
    bool is_item =
        (yields && text[at - 2] == ',') || strncmp(text + at - 3, "in ", 3) == 0 ||
        (text[at - 1] == '[' && (char_is_name(text[at - 2]) || char_in(text[at - 2], ")]}")));
    if (text[at] == '*' && is_item && char_in(text[at + 1], "([")) {
      text[at] = ' ';
      changed = true;
    }
  }
  return changed;
}

SyntaxTree python_parse(Lint *lint, Arena *arena, Str script, Span span) {
  char *text = str_terminated(arena, script);
  // To Python a carriage return alone ends a line, and a comment with it.
  for (char *at = text; (at = memchr(at, '\r', script.len - (size_t)(at - text))); at++)
    *at = at[1] == '\n' ? '\r' : '\n';
  join_comments(text, script.len);
  const Lowering start = {lint, arena, span, &grammar, .text = {text, script.len}};
  SyntaxTree tree = lowering_parse(ARENA_CLONE(arena, start));
  return tree.unparsed && drop_stars(text, script.len) ? lowering_parse(ARENA_CLONE(arena, start))
                                                       : tree;
}
