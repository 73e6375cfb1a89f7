// Lowers tree-sitter-typescript, which reads JavaScript too, to the typed tree.
#include "lint/languages/javascript/grammar.h"

#include "lint/interp/interp.h"
#include "lint/syntax/lowering.h"

const TSLanguage *tree_sitter_typescript(void);

static Node *declaration(Lowering *lowering, const Node *at, Str name, Node *value) {
  Node *node = lowering_assignment(lowering, at, name, value);
  node->flags = NODE_DECLARES;
  return node;
}

static Node *member(Lowering *lowering, Node *object, Str name) {
  Node *node = lowering_node(lowering, NODE_MEMBER, object, object, NULL);
  node->text = name;
  return node;
}

static Node *scoped(Lowering *lowering, const Node *at, Node *statements) {
  Node *block = lowering_node(lowering, NODE_BLOCK, at, statements, NULL);
  block->flags = NODE_DECLARES;
  return block;
}

// A declared function can be called before its place in the block.
FINISHER(finish_block) {
  NodeList functions = {0};
  NodeList others = {0};
  for (Node *each; (each = node_pop(&node->children));) {
    // The grammar ends a statement at a `let` that ends its line.
    if (each->kind == NODE_NAME && str_is(each->text, "let") &&
        node_is(node->children, NODE_ASSIGN))
      node->children->flags |= NODE_DECLARES;
    bool declares = each->kind == NODE_ASSIGN && each->flags & NODE_DECLARES;
    node->flags |= declares && node->text.len ? NODE_DECLARES : 0;
    node_list_add(declares && node_is(each->value, NODE_FUNCTION) &&
                          each->value->start == each->start
                      ? &functions
                      : &others,
                  each);
  }
  node_list_add(&functions, others.first);
  node->children = functions.first;
  return node;
}

FINISHER(finish_variables) {
  for (Node *each = node->children; each; each = each->next)
    each->flags |= node->flags;
  return node->children;
}

FINISHER(finish_first) {
  return node_pop(&node->children);
}

FINISHER(finish_await) {
  if (node->children)
    node->children->flags |= NODE_AWAITED;
  return node->children;
}

FINISHER(finish_statement) {
  if (node_is(node->children, NODE_CALL) && !(node->children->flags & NODE_AWAITED))
    node->children->flags |= NODE_DROPPED;
  return node->children;
}

FINISHER(finish_last) {
  while (node->children && node->children->next)
    node->children = node->children->next;
  return node->children;
}

FINISHER(finish_string) {
  for (Node *part = node->children; part; part = part->next)
    part->quoting = QUOTING_ESCAPES;
  return node;
}

FINISHER(finish_regex) {
  Node *pattern = lowering_node(lowering, NODE_STRING, node, node->children, NULL);
  pattern->next = lowering_leaf(lowering, NODE_CONSTANT, node, node->text);
  return lowering_call(lowering, node, "RegExp", pattern);
}

// In `[, , a]` each bare comma stands for an item.
FINISHER(finish_array_pattern) {
  NodeList items = {0};
  size_t commas = 0;
  uint32_t at = node->start;
  for (Node *item; (item = node_pop(&node->children)); commas = 1) {
    size_t gaps = 0;
    for (; at < item->start; at++)
      gaps += lowering->text.data[at] == ',';
    for (; gaps > commas; gaps--)
      node_list_add(&items, lowering_node(lowering, NODE_NULL, item, NULL, NULL));
    node_list_add(&items, item);
    at = item->end;
  }
  node->children = items.first;
  return node;
}

// `{a}` is `{a: a}`, and `{a = 1}` the same with a default.
FINISHER(finish_object) {
  NodeList members = {0};
  for (Node *each; (each = node_pop(&node->children));) {
    const Node *name = each->kind == NODE_PARAMETER ? each->target : each;
    node_list_add(&members,
                  !node_is(name, NODE_NAME)
                      ? each
                      : lowering_node(lowering, NODE_PAIR, each,
                                      lowering_leaf(lowering, NODE_CONSTANT, name, name->text),
                                      each));
  }
  node->children = members.first;
  return node;
}

FINISHER(finish_function) {
  node->flags |= lowering_has(original, "async") ? NODE_ASYNC : 0;
  if (node_is(node->body, NODE_BLOCK))
    node->body->flags = 0;
  else
    node->flags |= NODE_RETURNS;
  if (node->parameters && node->parameters->kind != NODE_PARAMETER)
    node->parameters =
        lowering_node(lowering, NODE_PARAMETER, node->parameters, node->parameters, NULL);
  return node;
}

FINISHER(finish_declaration) {
  return declaration(lowering, node, node->text,
                     node->kind == NODE_FUNCTION ? finish_function(lowering, node, original)
                                                 : node);
}

FINISHER(finish_method) {
  Str name = lowering_has(original, "set") ? str_concat(lowering->arena, node->text, STR("="))
                                           : node->text;
  node->flags = lowering_has(original, "get")      ? NODE_GETTER
                : lowering_has(original, "static") ? NODE_OF_CLASS
                                                   : 0;
  return lowering_node(lowering, NODE_PAIR, node,
                       lowering_leaf(lowering, NODE_CONSTANT, node, name),
                       finish_function(lowering, node, original));
}

// A field that holds an arrow function has the object as `this`, as a method does.
FINISHER(finish_class_body) {
  NodeList members = {0};
  for (Node *each; (each = node_pop(&node->children));) {
    bool is_member = each->kind == NODE_PAIR && each->key;
    if (is_member && node_is(each->value, NODE_FUNCTION))
      each->value->flags &= (uint16_t)~NODE_STATIC;
    node_list_add(&members,
                  is_member ? declaration(lowering, each, each->key->text, each->value) : each);
  }
  node->children = members.first;
  return node;
}

// `constructor(private a)` also sets `this.a`.
FINISHER(finish_parameter) {
  Node *name = node->target;
  if (node_is(name, NODE_NAME) && str_is(name->text, "this"))
    return NULL;
  if (node_is(name, NODE_NAME) &&
      (lowering_has(original, "accessibility_modifier") || lowering_has(original, "readonly"))) {
    name->next =
        member(lowering, lowering_leaf(lowering, NODE_NAME, name, STR("this")), name->text);
    node->target = lowering_node(lowering, NODE_OTHER, name, name, NULL);
  }
  return node;
}

// Its variables are its own, as a function's are.
FINISHER(finish_static_block) {
  return lowering_node(lowering, NODE_CALL, node, node, NULL);
}

// What it declares is taken for the file's, and its name for the file.
FINISHER(finish_namespace) {
  if (node->children)
    node->children->flags = 0;
  Node *name = declaration(lowering, node, node->text,
                           lowering_leaf(lowering, NODE_NAME, node, STR("globalThis")));
  name->next = node->children;
  return name;
}

FINISHER(finish_super) {
  return lowering_call(lowering, node, "super", NULL);
}

// The arguments of a tag: each text of the template as a string, with the values between them.
static Node *template_parts(Lowering *lowering, Node *template) {
  NodeList parts = {0};
  NodeList text = {0};
  for (;;) {
    Node *part = node_pop(&template->children);
    if (node_is(part, NODE_TEXT)) {
      node_list_add(&text, part);
      continue;
    }
    node_list_add(&parts, lowering_node(lowering, NODE_STRING, template, text.first, NULL));
    text = (NodeList){0};
    if (!part)
      return parts.first;
    // A chain of one is that value, at the place of the whole `${...}`.
    part->kind = NODE_CHAIN;
    node_list_add(&parts, part);
  }
}

static void await_yields(Node *nodes) {
  for (Node *node = nodes; node; node = node->next) {
    if (node->kind == NODE_FUNCTION)
      continue;
    node->flags |= node->kind == NODE_YIELD ? NODE_AWAITED : 0;
    node->kind = node->kind == NODE_YIELD ? NODE_CHAIN : node->kind;
    await_yields(node->children);
    await_yields(node->body);
    await_yields(node->otherwise);
  }
}

// Undoes the helpers with which TypeScript compiles `import` and `async` for older targets.
static Node *without_helper(Lowering *lowering, Node *call) {
  Node *last = call->arguments;
  while (last && last->next)
    last = last->next;
  if (last && str_in(call->callee->text, "__importStar __importDefault"))
    return last;
  if (!node_is(last, NODE_FUNCTION) || !str_is(call->callee->text, "__awaiter"))
    return call;
  await_yields(last->body);
  last->flags |= NODE_STATIC;
  return lowering_node(lowering, NODE_CALL, call, last, NULL);
}

// `Array.prototype.push.apply(a, b)` is `a.push(...b)`.
static void call_as_method(Lowering *lowering, Node *call) {
  Node *method = node_is(call->callee, NODE_MEMBER) ? call->callee->object : NULL;
  const Node *owner = node_is(method, NODE_MEMBER) ? method->object : NULL;
  if (!owner || !str_in(call->callee->text, "call apply") || !call->arguments ||
      call->arguments->kind == NODE_SPREAD ||
      !str_in(lowering_written(lowering, owner),
              "[] Array.prototype Object.prototype String.prototype"))
    return;
  // An array's methods also take an object with numbers for keys.
  method->object = node_pop(&call->arguments);
  if (str_in(lowering_written(lowering, owner), "[] Array.prototype"))
    method->object = lowering_call(lowering, method->object, "-items", method->object);
  if (str_is(call->callee->text, "apply") && call->arguments)
    call->arguments = lowering_node(lowering, NODE_SPREAD, call->arguments, call->arguments, NULL);
  call->callee = method;
}

FINISHER(finish_call) {
  call_as_method(lowering, node);
  Node *callee = node->callee;
  if (node_is(callee, NODE_CALL) && node_is(callee->callee, NODE_NAME) &&
      str_is(callee->callee->text, "super"))
    node->callee = member(lowering, callee, STR("constructor"));
  if (str_at(lowering->text, node->end - 1) == '`' && node_is(node->arguments, NODE_STRING)) {
    node->flags = NODE_BACKQUOTED;
    bool is_raw = node_is(callee, NODE_MEMBER) && str_is(callee->text, "raw");
    for (Node *part = node->arguments->children; is_raw && part; part = part->next)
      part->quoting = QUOTING_SINGLE;
    node->arguments = template_parts(lowering, node->arguments);
  }
  return callee && str_starts_with(callee->text, "__") ? without_helper(lowering, node) : node;
}

// Its value is that of the last, as in `(0, eval)(text)`.
FINISHER(finish_sequence) {
  node->kind = NODE_CHAIN;
  return node;
}

FINISHER(finish_unary) {
  if (str_is(node->text, "!"))
    node->kind = NODE_NOT;
  else if (str_is(node->text, "-") && node_is(node->children, NODE_CONSTANT))
    return lowering_leaf(lowering, NODE_CONSTANT, node, lowering_written(lowering, node));
  return node;
}

// Setting `length` may cut a list, and `a[a.length] = x` adds to it.
FINISHER(finish_assignment) {
  Node *target = lowering_combined_assignment(lowering, node, original)->target;
  const Node *index = node_is(target, NODE_INDEX) && target->object ? target->index : NULL;
  if (node_is(index, NODE_MEMBER) && str_is(index->text, "length") && index->object && !node->op &&
      str_equals(lowering_written(lowering, index->object),
                 lowering_written(lowering, target->object)))
    target->index = lowering_call(lowering, index, "-end", index->object);
  if (!node_is(target, NODE_MEMBER) || !target->object || !node->value ||
      !str_is(target->text, "length") || node->op > OP_OTHER)
    return node;
  target->object->next =
      node->op ? lowering_node(lowering, NODE_OPAQUE, node, node->value, NULL) : node->value;
  return lowering_call(lowering, node, "-set_length", target->object);
}

FINISHER(finish_update) {
  node->op = OP_OTHER;
  node->value = lowering_leaf(lowering, NODE_CONSTANT, node, STR("1"));
  return finish_assignment(lowering, node, original);
}

FINISHER(finish_yield) {
  if (lowering_has(original, "*"))
    node->children = lowering_node(lowering, NODE_SPREAD, node, node->children, NULL);
  return node;
}

// A branch may be several declarations.
FINISHER(finish_if) {
  Str condition = node->condition ? lowering_written(lowering, node->condition) : STR("");
  node->flags = str_starts_with(condition, "require.main === module") ||
                        str_starts_with(condition, "import.meta.main") ||
                        str_starts_with(condition, "import.meta.url ===")
                    ? NODE_IF_MAIN
                    : 0;
  if (node->body && node->body->next)
    node->body = lowering_node(lowering, NODE_BLOCK, node, node->body, NULL);
  return node;
}

FINISHER(finish_for) {
  Node *step = node->body && node->body->next ? node_pop(&node->body) : NULL;
  return scoped(
      lowering, node,
      lowering_counted_loop(lowering, node, node->children, node->otherwise, step, node->body));
}

FINISHER(finish_for_in) {
  node->flags =
      (lowering_has(original, "in") ? NODE_BY_NAME : 0) | (node->text.len ? NODE_DECLARES : 0);
  return scoped(lowering, node, node);
}

FINISHER(finish_do) {
  return lowering_do_loop(lowering, node, node->body, node->condition);
}

FINISHER(finish_case) {
  node->body = lowering_node(lowering, NODE_BLOCK, node, node->body, NULL);
  return node;
}

static Node *imported(Lowering *lowering, const Node *at, Str quoted, Str name) {
  Node *import = lowering_leaf(lowering, NODE_IMPORT, at, str_slice(quoted, 1, quoted.len - 1));
  return name.len ? member(lowering, import, name) : import;
}

// A module of the older kind is its own default export.
static Node *imported_default(Lowering *lowering, const Node *at, Str quoted) {
  Node *first = imported(lowering, at, quoted, STR("default"));
  first->next =
      lowering_node(lowering, NODE_OPERAND, at, imported(lowering, at, quoted, STR("")), NULL);
  first->next->op = OP_OR;
  return lowering_node(lowering, NODE_CHAIN, at, first, NULL);
}

// Each child is a default's name, `* as name`, or `a as b`; for an export, also a statement.
FINISHER(finish_import) {
  NodeList statements = {0};
  Str module = node->text;
  bool exports = node->flags & NODE_GLOBAL;
  for (Node *each; (each = node_pop(&node->children));) {
    bool is_pair = each->kind == NODE_PAIR && each->key;
    Str name = is_pair ? (each->value ? each->value : each->key)->text
               : each->kind == NODE_SPREAD && each->children ? each->children->text
                                                             : each->text;
    Node *value = is_pair && module.len       ? imported(lowering, each, module, each->key->text)
                  : is_pair                   ? each->key
                  : each->kind == NODE_SPREAD ? imported(lowering, each, module, STR(""))
                  : exports                   ? NULL
                                              : imported_default(lowering, each, module);
    node_list_add(&statements, value ? declaration(lowering, each, name, value) : each);
  }
  Node *last = statements.last;
  if (exports && lowering_has(original, "default") && last && last->kind == NODE_ASSIGN)
    node_list_add(&statements,
                  declaration(lowering, node, STR("default"),
                              lowering_leaf(lowering, NODE_NAME, node, last->target->text)));
  else if (exports && lowering_has(original, "default"))
    return declaration(lowering, node, STR("default"), last);
  if (statements.first || !module.len)
    return statements.first;
  Node *whole = imported(lowering, node, module, STR(""));
  whole->flags = exports ? NODE_BY_NAME : 0;
  return whole;
}

FINISHER(finish_import_require) {
  return node->children ? declaration(lowering, node, node->children->text,
                                      imported(lowering, node, node->text, STR("")))
                        : NULL;
}

FINISHER(finish_import_statement) {
  return node_is(node->children, NODE_ASSIGN) ? node->children
                                              : finish_import(lowering, node, original);
}

static const Production productions[] = {
    {"comment html_comment hash_bang_line empty_statement debugger_statement decorator "
     "import_attribute optional_chain type_arguments type_parameters interface_declaration "
     "type_alias_declaration ambient_declaration enum_declaration function_signature "
     "method_signature abstract_method_signature index_signature accessibility_modifier "
     "override_modifier implements_clause type_annotation",
     .kind = LOWER_DROP},
    {"expression_statement", LOWER_SPLICE, .finish = finish_statement},
    {"await_expression", LOWER_SPLICE, .finish = finish_await},
    {"non_null_expression else_clause finally_clause "
     "import_clause named_imports export_clause class_heritage extends_clause switch_body "
     "computed_property_name",
     .kind = LOWER_SPLICE},
    {"class_static_block",
     NODE_FUNCTION,
     NODE_STATIC,
     {NULL, "body"},
     .finish = finish_static_block},
    {"parenthesized_expression arguments formal_parameters", LOWER_SPLICE, .nests = true},
    {"labeled_statement", LOWER_SPLICE, .lists = {"body"}},
    {"internal_module module", NODE_BLOCK, .lists = {"body"}, .text = "name",
     .finish = finish_namespace},
    {"as_expression satisfies_expression instantiation_expression", LOWER_SPLICE,
     .finish = finish_first},
    {"type_assertion", LOWER_SPLICE, .finish = finish_last},
    {"program", NODE_BLOCK, .finish = finish_block},
    {"statement_block", NODE_BLOCK, .text = ".", .nests = true, .finish = finish_block},
    {"identifier this import meta_property shorthand_property_identifier "
     "shorthand_property_identifier_pattern",
     NODE_NAME, .lists = {""}, .text = "."},
    {"super", NODE_NAME, .finish = finish_super},
    {"number true false property_identifier private_property_identifier", NODE_CONSTANT,
     .text = "."},
    {"null undefined", NODE_NULL, .text = "."},
    {"string template_string", NODE_STRING, .finish = finish_string},
    {"string_fragment escape_sequence regex_pattern", .kind = NODE_TEXT},
    {"template_substitution", NODE_FORMAT, .nests = true},
    {"regex", NODE_CALL, .lists = {"pattern"}, .text = "flags", .finish = finish_regex},
    {"array", NODE_LIST, .nests = true},
    {"array_pattern", NODE_LIST, .nests = true, .finish = finish_array_pattern},
    {"object object_pattern", NODE_RECORD, .nests = true, .finish = finish_object},
    {"pair pair_pattern", NODE_PAIR, .lists = {"key", "value"}},
    {"public_field_definition", NODE_PAIR, .lists = {"name", "value"}},
    {"import_specifier export_specifier", NODE_PAIR, .lists = {"name", "alias"}},
    {"spread_element rest_pattern namespace_import namespace_export", .kind = NODE_SPREAD},
    {"assignment_pattern object_assignment_pattern", NODE_PARAMETER, .lists = {"left", "right"}},
    {"required_parameter optional_parameter", NODE_PARAMETER, .lists = {"pattern name", "value"},
     .finish = finish_parameter},
    {"member_expression", NODE_MEMBER, .lists = {"object"}, .text = "property"},
    {"subscript_expression", NODE_INDEX, .lists = {"object", "index"}},
    {"call_expression", NODE_CALL, .lists = {"function", "arguments"}, .finish = finish_call},
    {"new_expression", NODE_CALL, NODE_DECLARES, .lists = {"constructor", "arguments"}},
    {"binary_expression", .kind = NODE_CHAIN},
    {"sequence_expression", NODE_OTHER, .finish = finish_sequence},
    {"unary_expression", NODE_OPAQUE, .text = "operator", .finish = finish_unary},
    {"update_expression", NODE_ASSIGN, .lists = {"argument"}, .finish = finish_update},
    {"assignment_expression", NODE_ASSIGN, .lists = {"left", "right"}, .finish = finish_assignment},
    {"augmented_assignment_expression", NODE_ASSIGN, .lists = {"left", "right"}, .text = "operator",
     .finish = finish_assignment},
    {"variable_declarator", NODE_ASSIGN, .lists = {"name", "value"}},
    {"lexical_declaration", LOWER_SPLICE, NODE_DECLARES, .finish = finish_variables},
    {"variable_declaration", LOWER_SPLICE, NODE_DECLARES | NODE_HOISTED,
     .finish = finish_variables},
    {"if_statement ternary_expression", NODE_IF,
     .lists = {"condition", "consequence", "alternative"}, .finish = finish_if},
    {"for_statement", NODE_LOOP, .lists = {"initializer", "increment body", "condition"},
     .finish = finish_for},
    {"for_in_statement", NODE_FOR, .lists = {"left", "body", "right"}, .text = "kind",
     .finish = finish_for_in},
    {"while_statement", NODE_LOOP, .lists = {"condition", "body"}},
    {"do_statement", NODE_LOOP, .lists = {"condition", "body"}, .finish = finish_do},
    {"switch_statement", NODE_SWITCH, NODE_FALLS, .lists = {"value", "body"}, .nests = true},
    {"switch_case switch_default", NODE_CASE, NODE_FALLS, {"value", "body"}, .finish = finish_case},
    {"break_statement", NODE_BREAK, .text = "label"},
    {"continue_statement", NODE_CONTINUE, .text = "label"},
    {"try_statement", NODE_TRY, .lists = {"handler", "body", "finalizer"}},
    {"catch_clause", NODE_CASE, .lists = {"parameter", "body"}},
    {"throw_statement", .kind = NODE_THROW},
    {"return_statement", .kind = NODE_RETURN},
    {"yield_expression", NODE_YIELD, .finish = finish_yield},
    {"function_expression generator_function", NODE_FUNCTION, .lists = {"parameters", "body"},
     .text = "name", .finish = finish_function},
    {"arrow_function",
     NODE_FUNCTION,
     NODE_STATIC,
     {"parameter parameters", "body"},
     .finish = finish_function},
    {"function_declaration generator_function_declaration", NODE_FUNCTION,
     .lists = {"parameters", "body"}, .text = "name", .finish = finish_declaration},
    {"method_definition", NODE_FUNCTION, .lists = {"parameters", "body"}, .text = "name",
     .finish = finish_method},
    {"class", NODE_CLASS, .lists = {"class_heritage", "body"}},
    {"class_declaration abstract_class_declaration", NODE_CLASS,
     .lists = {"class_heritage", "body"}, .text = "name", .finish = finish_declaration},
    {"class_body", NODE_BLOCK, .nests = true, .finish = finish_class_body},
    {"import_statement", NODE_IMPORT, .text = "source", .finish = finish_import_statement},
    {"import_require_clause", NODE_IMPORT, .text = "source", .finish = finish_import_require},
    {"export_statement", NODE_IMPORT, NODE_GLOBAL, .text = "source", .finish = finish_import},
};

static _Atomic uint8_t production_of_symbol[GRAMMAR_MOST_SYMBOLS];
static const TreeGrammar grammar = {tree_sitter_typescript, productions, COUNT_OF(productions),
                                    production_of_symbol, operator_common};

// The grammar lacks `export type *` and `import("a")` as a type, and takes `i < unique.length` for
// the start of one. Each gets a spelling of the same length that it takes.
static Str respelled(Arena *arena, Str text) {
  enum { LONGEST_IMPORT = 200 };
  char *copy = NULL;
  for (size_t at = 0; (at = str_find(text, STR("port"), at + 1)) != STR_NOT_FOUND;) {
    Str rest = str_slice(text, at + strlen("port"), at + LONGEST_IMPORT);
    size_t close = str_at(rest, 0) == '(' ? str_find_char(rest, ')') : STR_NOT_FOUND;
    Str before = str_slice(text, 0, at);
    bool is_type = close != STR_NOT_FOUND && str_ends_with(before, "im") &&
                   (str_ends_with(before, "typeof im") ||
                    (str_at(rest, close + 1) == '.' && str_at(rest, close + 2) >= 'A' &&
                     str_at(rest, close + 2) <= 'Z'));
    if (!is_type && !str_starts_with(rest, " type * "))
      continue;
    copy = copy ? copy : str_terminated(arena, text);
    memset(copy + at + strlen("port"), is_type ? '_' : ' ', is_type ? close + 1 : strlen(" type"));
  }
  for (size_t at = 0; (at = str_find(text, STR("< unique"), at + 1)) != STR_NOT_FOUND;) {
    if (!char_in(str_at(text, at + strlen("< unique")), ".[;)"))
      continue;
    copy = copy ? copy : str_terminated(arena, text);
    copy[at] = '>';
  }
  return copy ? (Str){copy, text.len} : text;
}

SyntaxTree javascript_parse(Lint *lint, Arena *arena, Str text, Span span) {
  text = respelled(arena, text);
  return lowering_parse(&(Lowering){lint, arena, span, &grammar, .text = text});
}
