// Lowers tree-sitter-powershell to the typed tree. Every statement that is an expression yields its
// value, and a function or a subexpression collects what its statements yield. Names are in lower
// case. Operators that have no node of their own become calls, which the library table explains.
#include "lint/languages/powershell/syntax.h"
#include "lint/syntax/pattern.h"

const TSLanguage *tree_sitter_powershell(void);

// A parameter keeps its `Position`, plus one, in `op`.
enum { MOST_POSITIONS = 32 };

static Node *name_at(Lowering *lowering, const Node *at, const char *name) {
  return lowering_leaf(lowering, NODE_NAME, at, str_from(name));
}

static Node *call_with(Lowering *lowering, const char *name, Node *first, Node *second) {
  first->next = second;
  Node *call = lowering_call(lowering, first, name, first);
  call->end = second && second->end > call->end ? second->end : call->end;
  return call;
}

static bool is_statement(const Node *node) {
  return node->kind <= NODE_ASSIGN;
}

static Node *yielding(Lowering *lowering, Node *node) {
  if (is_statement(node))
    return node;
  Node *items =
      lowering_node(lowering, NODE_SPREAD, node, call_with(lowering, "@", node, NULL), NULL);
  return lowering_node(lowering, NODE_YIELD, node, items, NULL);
}

static Node *collected(Lowering *lowering, Node *statement) {
  return call_with(lowering, "-unwrap",
                   lowering_node(lowering, NODE_COLLECT, statement, statement, NULL), NULL);
}

// A statement where a value is expected.
static Node *as_value(Lowering *lowering, Node *node) {
  if (!node)
    return NULL;
  Node *only =
      node->kind == NODE_BLOCK && node->children && !node->children->next ? node->children : node;
  if (only->kind == NODE_YIELD && only->children)
    return only->children->children->arguments;
  return is_statement(node) && node->kind != NODE_ASSIGN ? collected(lowering, node) : node;
}

FINISHER(finish_statements) {
  NodeList statements = {0};
  for (Node *each; (each = node_pop(&node->children));)
    node_list_add(&statements, yielding(lowering, each));
  node->children = statements.first;
  return node;
}

FINISHER(finish_block) {
  return node->children ? node->children : node;
}

FINISHER(finish_value) {
  return node->children ? as_value(lowering, node->children) : node;
}

FINISHER(finish_array) {
  return call_with(lowering, "@", finish_value(lowering, node, original), NULL);
}

FINISHER(finish_list) {
  return node->children && node->children->next ? node : node->children;
}

FINISHER(finish_variable) {
  return powershell_variable(lowering, node, str_trim(node->text));
}

// A bare word of one letter has been spelled as a digit.
FINISHER(finish_literal) {
  Str written = str_slice(*(const Str *)lowering->data, node->start, node->end);
  while (char_is_space(str_at(written, 0)) && node->start++ < node->end)
    written = str_skip(written, 1);
  size_t length = 0;
  if (powershell_is_method_call(written, &length))
    return powershell_subexpression(lowering, node->start, node->end);
  return node->kind == NODE_CONSTANT && str_equals_nocase(written, str_trim(node->text))
             ? node
             : powershell_string(lowering, node);
}

// After `&`, a variable or its member may hold a script block.
FINISHER(finish_program_path) {
  Node *variable = node->children;
  Str rest = variable ? str_slice(lowering->text, variable->end, node->end) : STR("/");
  if (!rest.len && variable->kind != NODE_OTHER)
    return variable;
  if (!str_consume(&rest, ".") || !str_is_name(rest))
    return powershell_string(lowering, node);
  Node *member = lowering_node(lowering, NODE_MEMBER, node, node_pop(&variable), NULL);
  member->text = str_lower(lowering->arena, rest);
  return member;
}

FINISHER(finish_name) {
  node->text = str_lower(lowering->arena, str_trim(node->text));
  if (str_consume(&node->text, "[system."))
    node->text = str_concat(lowering->arena, STR("["), node->text);
  size_t arguments = str_find_char(str_skip(node->text, 1), '[');
  if (arguments != STR_NOT_FOUND && str_at(node->text, arguments + 2) != ']')
    node->text = str_concat(lowering->arena, str_slice(node->text, 0, arguments + 1), STR("]"));
  // The library table splits names at dots.
  node->text.data = str_translated(lowering->arena, node->text, '.', '/');
  return node;
}

static Node *mapped(Lowering *lowering, Node *input, Str name, Node *blocks);

// A table's keys have no letter case.
static Node *as_key(Lowering *lowering, Node *key) {
  return key && key->kind != NODE_CONSTANT ? call_with(lowering, "-key", key, NULL) : key;
}

FINISHER(finish_member) {
  Node *object = node_pop(&node->children);
  Node *name = node->body;
  Node *arguments = node->otherwise;
  if (!object || !name)
    return object;
  // `ForEach(...)`, `ForEach{...}` and `Where{...}` have been respelled.
  Str method = powershell_block_method(str_skip(*(const Str *)lowering->data, name->start));
  Node *loop = method.len ? mapped(lowering, object, str_lower(lowering->arena, method), name)
               : str_in(name->text, "_oreach where")
                   ? mapped(lowering, object, name->text, arguments)
                   : NULL;
  if (loop)
    return call_with(lowering, "@", loop, NULL);

  Node *member = lowering_node(lowering, name->kind == NODE_CONSTANT ? NODE_MEMBER : NODE_INDEX,
                               node, object, as_key(lowering, name));
  member->text = name->text;
  if (node->kind != NODE_CALL)
    return member;
  NodeList given = {0};
  node_list_add(&given, arguments);
  if (str_is(name->text, "appendline"))
    node_list_add(&given, lowering_leaf(lowering, NODE_CONSTANT, node, STR("\n")));
  Node *call = lowering_node(lowering, NODE_CALL, node, member, given.first);
  // What it returns is code that has been judged, and no program's name.
  return str_is(object->text, "[scriptblock]") && str_is(name->text, "create")
             ? call_with(lowering, "-block", call, NULL)
             : call;
}

FINISHER(finish_index) {
  node->index = node->children ? node->children->next : NULL;
  if (node->object)
    node->object->next = NULL;
  node->index = as_key(lowering, node->index);
  return node;
}

// No value of `[type]` is free text.
static bool is_closed_type(Str type) {
  return str_in(type, "[int] [long] [double] [int16] [int32] [int64] [uint] [uint16] [uint32] "
                      "[uint64] [bool] [boolean] [switch] [datetime] [guid] [version]");
}

FINISHER(finish_cast) {
  Node *type = node_pop(&node->children);
  Node *value = node->children;
  if (node_is(value, NODE_NAME) && str_is(type->text, "[ref]"))
    return call_with(lowering, "-reference",
                     lowering_leaf(lowering, NODE_CONSTANT, value, value->text), NULL);
  const char *maker = is_closed_type(type->text)      ? "-number"
                      : str_is(type->text, "[regex]") ? "[regex].new"
                                                      : NULL;
  return value && maker ? call_with(lowering, maker, value, NULL) : value;
}

FINISHER(finish_unary) {
  Str sign = str_lower(
      lowering->arena,
      str_trim(str_slice(node->text, 0, node->children ? node->children->start - node->start : 0)));
  sign = str_trim(str_slice(sign, 0, str_find_char(sign, '(')));
  node->kind = str_in(sign, "-not !")         ? NODE_NOT
               : str_is(sign, ",")            ? NODE_LIST
               : str_in(sign, "-join -split") ? NODE_OTHER
                                              : NODE_OPAQUE;
  if (str_is(sign, "-") && node_is(node->children, NODE_CONSTANT))
    node->kind = NODE_CONSTANT;
  return str_ends_with(sign, "]") || !sign.len || str_starts_with(sign, "[") ? node->children
                                                                             : node;
}

FINISHER(finish_step) {
  node->op = OP_OTHER;
  node->value = lowering_leaf(lowering, NODE_CONSTANT, node, STR("1"));
  return node;
}

static Operator operator_of(Str text) {
  static const char *const spellings[] = {
      [OP_ADD] = "+",     [OP_UNION] = "-bor",          [OP_AND] = "-and &&",
      [OP_OR] = "-or ||", [OP_EQUAL] = "-eq -ceq -ieq", [OP_NOT_EQUAL] = "-ne -cne -ine",
      [OP_IN] = "-in",    [OP_NOT_IN] = "-notin"};
  char lower[8] = {0};
  text = str_trim(text);
  for (size_t i = 0; i < text.len && text.len < sizeof lower; i++)
    lower[i] = char_lower(text.data[i]);
  for (unsigned op = 0; op < COUNT_OF(spellings); op++)
    if (spellings[op] && str_in(str_from(lower), spellings[op]))
      return op;
  return OP_OTHER;
}

// Null for an operator that the interpreter applies itself.
static Node *operator_call(Lowering *lowering, Node *left, Node *operand) {
  Str sign = str_skip(str_lower(lowering->arena, str_trim(operand->text)), 1);
  if (!str_starts_with(sign, "contains") && char_in(str_at(sign, 0), "ci"))
    sign = str_skip(sign, 1);
  bool negates = str_consume(&sign, "not");
  if (operand->op != OP_OTHER || !str_in(sign, "match like contains replace split join f as"))
    return NULL;
  Node *right = operand->children;
  if (str_is(sign, "as") && is_closed_type(right->text))
    return lowering_node(lowering, NODE_OPAQUE, left, left, NULL);
  if (str_in(sign, "replace f") && right->kind == NODE_LIST)
    right = right->children;
  Node *call =
      call_with(lowering, arena_format(lowering->arena, "-%.*s", STR_ARG(sign)), left, right);
  if (str_is(sign, "match"))
    call = lowering_assignment(lowering, call, STR("matches"), call);
  return negates ? lowering_node(lowering, NODE_NOT, call, call, NULL) : call;
}

FINISHER(finish_chain) {
  NodeList chain = {0};
  node_list_add(&chain, node_pop(&node->children));
  for (Node *operand; (operand = node_pop(&node->children));) {
    Node *left = chain.first == chain.last
                     ? chain.first
                     : lowering_node(lowering, NODE_CHAIN, node, chain.first, NULL);
    Node *call = operand->kind == NODE_OPERAND ? operator_call(lowering, left, operand) : NULL;
    chain = call ? (NodeList){0} : chain;
    node_list_add(&chain, call ? call : operand);
  }
  node->children = chain.first;
  // A match sets a variable, and is still a value.
  return chain.first == chain.last && !node_is(chain.first, NODE_ASSIGN) ? chain.first : node;
}

FINISHER(finish_assignment) {
  node->value = as_value(lowering, node->value);
  if (node_is(node->target, NODE_CALL) && node->value) {
    Node *cast = node->target;
    node->target = cast->arguments;
    node->value =
        call_with(lowering, str_is(cast->callee->text, "[regex].new") ? "[regex].new" : "-number",
                  node->value, NULL);
  }
  // Where `$a = [int]$a` fails, the variable stays as it was.
  Node *cast = node_is(node->value, NODE_CALL) ? node->value : NULL;
  if (cast && str_is(cast->callee->text, "-number") && node_is(cast->arguments, NODE_NAME) &&
      node_is(node->target, NODE_NAME) && str_equals(cast->arguments->text, node->target->text))
    cast->callee->text = STR("-recast");
  node->text = str_trim(node->text);
  return lowering_combined_assignment(lowering, node, original);
}

FINISHER(finish_entry) {
  Node *parts = node->children;
  node->key = as_key(lowering, node_pop(&parts));
  node->value = as_value(lowering, parts);
  return node;
}

static Node *for_each(Lowering *lowering, Node *items, Node *body) {
  Node *loop = lowering_node(lowering, NODE_FOR, items, name_at(lowering, items, "_"), body);
  loop->iterable = call_with(lowering, "@", items, NULL);
  return loop;
}

// In such a block, `return` goes on with the next item.
static void continue_at_returns(Node *nodes) {
  for (Node *node = nodes; node; node = node->next) {
    if (node->kind == NODE_RETURN)
      *node =
          (Node){.kind = NODE_CONTINUE, .start = node->start, .end = node->end, .next = node->next};
    if (node->kind == NODE_FUNCTION || !is_statement(node))
      continue;
    continue_at_returns(node->children);
    continue_at_returns(node->body);
    continue_at_returns(node->otherwise);
  }
}

// These run their blocks in the scope that they stand in. Null if there is none among `blocks`.
static Node *mapped(Lowering *lowering, Node *input, Str name, Node *blocks) {
  NodeList bodies = {0};
  const Node *first = NULL;
  for (Node *block = blocks; block; block = block->next) {
    if (block->kind != NODE_FUNCTION)
      continue;
    first = first ? first : block;
    node_list_add(&bodies, block->body);
  }
  if (!first)
    return NULL;
  Node *body = bodies.first && bodies.first->next
                   ? lowering_node(lowering, NODE_BLOCK, first, bodies.first, NULL)
                   : bodies.first;
  continue_at_returns(body);
  if (char_in(str_at(name, 0), "?w"))
    body = lowering_node(lowering, NODE_IF, first, as_value(lowering, body),
                         yielding(lowering, name_at(lowering, first, "_")));
  return collected(lowering, for_each(lowering, input, body));
}

static Node *piped(Lowering *lowering, Node *input, Node *command) {
  Str name = command->words ? str_lower(lowering->arena, command->words->text) : STR("");
  Node *loop = command->words && str_in(name, "% foreach foreach-object ? where where-object")
                   ? mapped(lowering, input, name, command->words->next)
                   : NULL;
  command->assignments = loop ? NULL : input;
  return loop ? loop : command;
}

static Node *redirected(Lowering *lowering, Node *value, Node *redirect) {
  return redirect->children && str_in(str_trim(redirect->text), "> >> 1> 1>> *> *>>")
             ? call_with(lowering, "-write_line", redirect->children, value)
             : value;
}

// A cmdlet's `-OutVariable a`, or `Tee-Object -Variable a`, also keeps its `output` there.
static Node *kept_in_variable(Lowering *lowering, const Node *command, Node *output) {
  Str cmdlet = node_is(command, NODE_COMMAND) && command->words ? command->words->text : STR("");
  NODE_EACH (word, str_contains_any(cmdlet, "-%?") ? command->words : NULL) {
    Str option = str_lower(lowering->arena, str_slice(word->text, 0, strlen("-outv")));
    if (!node_is(word->next, NODE_STRING) ||
        !(str_in(option, "-ov -outv") ||
          (str_starts_with(option, "-va") && str_equals_nocase(cmdlet, STR("Tee-Object")))))
      continue;
    Str name = word->next->text;
    name = char_in(str_at(name, 0), "'\"") ? str_slice(name, 1, name.len - 1) : name;
    bool adds = str_consume(&name, "+");
    Node *keep = lowering_node(
        lowering, NODE_ASSIGN, output,
        powershell_variable(lowering, word->next, str_concat(lowering->arena, STR("$"), name)),
        output);
    keep->op = adds ? OP_ADD : OP_NONE;
    return lowering_node(lowering, NODE_CHAIN, output, keep, NULL);
  }
  return output;
}

FINISHER(finish_stages) {
  Node *value = node_pop(&node->children);
  value = kept_in_variable(lowering, value, value);
  for (Node *stage; (stage = node_pop(&node->children));)
    value = stage->kind == NODE_REDIRECT ? redirected(lowering, value, stage)
            : stage->kind == NODE_COMMAND
                ? kept_in_variable(lowering, stage, piped(lowering, value, stage))
                : value;
  return value;
}

// The sign of a redirection that stands before the word, which respelling has blanked; or nothing.
static Str sign_before(const Lowering *lowering, uint32_t from, const Node *word) {
  uint32_t end = word->start;
  while (end < word->end && char_is_space(lowering->text.data[end]))
    end++;
  Str gap = str_trim(str_slice(*(const Str *)lowering->data, from, end));
  size_t start = gap.len;
  while (start && char_in(gap.data[start - 1], ">*123456"))
    start--;
  return str_ends_with(gap, ">") && !str_ends_with(gap, "#>") ? str_skip(gap, start) : STR("");
}

FINISHER(finish_command) {
  NodeList words = {0};
  NodeList redirects = {0};
  uint32_t last_end = node->start;
  for (Node *each; (each = node_pop(&node->children)); last_end = each->end) {
    Str sign = sign_before(lowering, last_end, each);
    if (sign.len) {
      each = lowering_node(lowering, NODE_REDIRECT, each, each, NULL);
      each->text = sign;
    }
    node_list_add(each->kind == NODE_REDIRECT ? &redirects : &words, each);
  }
  node->words = words.first;
  node->next = redirects.first;
  bool is_inline = str_is(str_trim(node->text), ".") && node_is(node->words, NODE_FUNCTION);
  return is_inline && node->words->body ? node->words->body : node;
}

FINISHER(finish_for) {
  Node *parts[4] = {node->children, NULL, NULL, node->body};
  for (Node *each; (each = node_pop(&node->otherwise));)
    parts[each->flags ? 2 : 1] = each->children;
  return lowering_counted_loop(lowering, node, parts[0], parts[1], parts[2], parts[3]);
}

FINISHER(finish_foreach) {
  node->iterable = node->iterable ? call_with(lowering, "@", node->iterable, NULL) : NULL;
  return node;
}

FINISHER(finish_do) {
  Node *condition = node->condition;
  if (condition && lowering_has(original, "until"))
    condition = lowering_node(lowering, NODE_NOT, condition, condition, NULL);
  return lowering_do_loop(lowering, node, node->body, condition);
}

// With a parameter such as -Regex its patterns are not values to compare with.
FINISHER(finish_switch) {
  Str options = node->otherwise ? str_slice(*(const Str *)lowering->data, node->otherwise->start,
                                            node->otherwise->end)
                                : STR("");
  const char *test = str_equals_nocase(str_trim(options), STR("-regex"))      ? "-match"
                     : str_equals_nocase(str_trim(options), STR("-wildcard")) ? "-like"
                                                                              : NULL;
  for (Node *arm = node->cases; arm; arm = arm->next) {
    bool is_default =
        arm->patterns &&
        str_equals_nocase(str_trim(lowering_written(lowering, arm->patterns)), STR("default"));
    if (!is_default && test && node_is(arm->patterns, NODE_STRING))
      arm->guard = lowering_assignment(
          lowering, arm, STR("matches"),
          call_with(lowering, test, name_at(lowering, arm->patterns, "_"), arm->patterns));
    else if (!is_default && (node->otherwise || node_is(arm->patterns, NODE_FUNCTION)))
      arm->guard = lowering_node(lowering, NODE_OPAQUE, arm, arm->patterns, NULL);
    arm->patterns = is_default || arm->guard ? NULL : arm->patterns;
  }
  node->subject = lowering_assignment(lowering, node, STR("_"), node->subject);
  node->otherwise = NULL;
  return node;
}

FINISHER(finish_pattern) {
  return node->children && node->children->kind != NODE_OTHER ? node->children : node;
}

FINISHER(finish_catch) {
  node->patterns = name_at(lowering, node, "_");
  return node;
}

// The script goes on after a trap, unless that may end by leaving.
FINISHER(finish_trap) {
  const Node *last = node->body ? node->body->children : NULL;
  while (last && last->next)
    last = last->next;
  Str written =
      last ? str_lower(lowering->arena, str_trim(lowering_written(lowering, last))) : STR("");
  if (!last || str_in(str_name_at(written, 0), "continue write"))
    node->next = lowering_assignment(lowering, node, STR(POWERSHELL_TRAP),
                                     lowering_leaf(lowering, NODE_CONSTANT, node, STR("1")));
  return node;
}

FINISHER(finish_flow) {
  Str keyword = str_lower(lowering->arena, str_slice(str_trim(node->text), 0, 2));
  Node *value = node->children;
  node->kind = str_is(keyword, "br")   ? NODE_BREAK
               : str_is(keyword, "co") ? NODE_CONTINUE
               : str_is(keyword, "th") ? NODE_THROW
                                       : NODE_RETURN;
  node->text = value && node->kind != NODE_THROW ? node->text : STR("");
  if (str_is(keyword, "ex"))
    return lowering_call(lowering, node, "-exit", value);
  // A handler gets a record around what was thrown, under members of its own.
  if (node->kind == NODE_THROW) {
    node->children = value ? lowering_node(lowering, NODE_OTHER, value, value, NULL) : NULL;
    node->kind = POWERSHELL_THROW;
    return lowering_node(lowering, NODE_BLOCK, node, node, NULL);
  }
  if (node->kind != NODE_RETURN || !value)
    return node;
  node->children = NULL;
  value = yielding(lowering, value);
  value->next = node;
  return lowering_node(lowering, NODE_BLOCK, node, value, NULL);
}

// `{ Test-Path $_ }`, with any options, or `{ $_ -match 'pattern' }`.
static void apply_script(Lowering *lowering, Node *parameter, const Node *block) {
  const Node *test = node_is(block, NODE_FUNCTION) && node_is(block->body, NODE_BLOCK)
                         ? block->body->children
                         : NULL;
  test = test && !test->next && test->kind == NODE_YIELD ? as_value(lowering, (Node *)test) : NULL;
  if (node_is(test, NODE_COMMAND) && test->words && !test->assignments &&
      str_equals_nocase(test->words->text, STR("Test-Path")))
    parameter->flags |= PARAMETER_MUST_EXIST;
  while ((node_is(test, NODE_CHAIN) && test->children && !test->children->next) ||
         (node_is(test, NODE_ASSIGN) && test->target && str_is(test->target->text, "matches")))
    test = test->kind == NODE_CHAIN ? test->children : test->value;
  const Node *subject =
      node_is(test, NODE_CALL) && str_is(test->callee->text, "-match") ? test->arguments : NULL;
  if (node_is(subject, NODE_NAME) && str_is(subject->text, "_") &&
      node_is(subject->next, NODE_STRING) && str_at(subject->next->text, 0) == '\'')
    parameter->text = str_slice(subject->next->text, 1, subject->next->text.len - 1);
}

// A type, or a set of permitted values, closes a parameter. An attribute's children are its type,
// or the names and values of its arguments.
static void apply_attribute(Lowering *lowering, Node *parameter, const Node *attribute) {
  const Node *first = attribute->children;
  Str name = attribute->text.len ? str_lower(lowering->arena, str_trim(attribute->text))
             : first             ? first->text
                                 : STR("");
  if (str_ends_with(name, "[]]")) {
    parameter->flags |= POWERSHELL_IS_ARRAY;
    name = str_concat(lowering->arena, str_slice(name, 0, name.len - strlen("[]]")), STR("]"));
  }
  if (str_is(name, "[switch]"))
    parameter->annotation = lowering_leaf(lowering, NODE_CONSTANT, parameter, STR("switch"));
  else if (is_closed_type(name) ||
           (!parameter->annotation && str_in(name, "validateset validaterange")))
    parameter->annotation = lowering_leaf(lowering, NODE_CONSTANT, parameter,
                                          is_closed_type(name) ? STR("int") : STR("set"));
  parameter->flags |= str_is(name, "alias") ? POWERSHELL_HAS_ALIAS : 0;
  if (str_is(name, "validatescript"))
    apply_script(lowering, parameter, first);
  if (str_is(name, "validatepattern") && node_is(first, NODE_STRING))
    parameter->text = str_slice(first->text, 1, first->text.len - 1);
  NODE_EACH (option, str_is(name, "validatepattern") ? first : NULL)
    if (str_is(option->text, "options") && option->next &&
        (!option->next->text.len || pattern_may_be_multiline(lowering->arena, option->next->text)))
      parameter->text = STR("");
  NODE_EACH (argument, str_is(name, "parameter") ? first : NULL) {
    parameter->flags |= str_starts_with(argument->text, "valuefrompipeline") ? NODE_BY_NAME
                        : str_is(argument->text, "valuefromremainingarguments")
                            ? POWERSHELL_TAKES_REST
                            : 0;
    uint64_t position = 0;
    if (str_is(argument->text, "position") && argument->next &&
        str_to_number(str_trim(argument->next->text), MOST_POSITIONS - 1, &position))
      parameter->op = (uint8_t)(position + 1);
  }
}

FINISHER(finish_parameter) {
  const Node *attributes = node->annotation;
  node->annotation = NULL;
  NODE_EACH (attribute, attributes)
    apply_attribute(lowering, node, attribute);
  return node;
}

// Those with a `Position` come first, in its order. Of several with the same one, which belong to
// different sets, only the first does.
static Node *by_position(Node *parameters) {
  Node *placed[MOST_POSITIONS + 1] = {0};
  NodeList others = {0};
  for (Node *each; (each = node_pop(&parameters));) {
    if (each->kind == NODE_PARAMETER && each->op && !placed[each->op])
      placed[each->op] = each;
    else
      node_list_add(&others, each);
  }
  NodeList all = {0};
  for (size_t i = 0; i < COUNT_OF(placed); i++)
    node_list_add(&all, placed[i]);
  node_list_add(&all, others.first);
  return all.first;
}

// A switch takes no argument by its place, so it goes to the end.
static NodeList as_bound(Lowering *lowering, Node *parameters) {
  NodeList others = {0};
  NodeList switches = {0};
  parameters = by_position(parameters);
  for (Node *each; (each = node_pop(&parameters));) {
    bool is_parameter = each->kind == NODE_PARAMETER && each->target;
    if (is_parameter && each->flags & POWERSHELL_TAKES_REST) {
      each->target = lowering_node(lowering, NODE_SPREAD, each, each->target, NULL);
      each->target->text = each->target->children->text;
    }
    bool is_switch = is_parameter && each->annotation && str_is(each->annotation->text, "switch");
    node_list_add(is_switch ? &switches : &others, each);
  }
  node_list_add(&others, switches.first);
  return others;
}

static Node *parameter(Lowering *lowering, const Node *at, Node *target) {
  return lowering_node(lowering, NODE_PARAMETER, at, target, NULL);
}

FINISHER(finish_script_block) {
  NodeList parameters = as_bound(lowering, node->parameters);
  node_list_add(&parameters, parameter(lowering, node,
                                       lowering_node(lowering, NODE_SPREAD, node,
                                                     name_at(lowering, node, "args"), NULL)));
  node_list_add(&parameters, parameter(lowering, node, name_at(lowering, node, "input")));
  node->parameters = parameters.first;
  if (node->body && node->body->next)
    node->body = lowering_node(lowering, NODE_BLOCK, node, node->body, NULL);
  return node;
}

// The grammar gives a `param` block beside the body, or inside it.
FINISHER(finish_function) {
  Node *function =
      node_is(node->body, NODE_FUNCTION)
          ? node->body
          : finish_script_block(lowering, lowering_node(lowering, NODE_FUNCTION, node, NULL, NULL),
                                original);
  NodeList parameters = as_bound(lowering, node->parameters);
  node_list_add(&parameters, function->parameters);
  function->parameters = parameters.first;
  function->text = str_trim(node->text);
  function->start = node->start;
  if (lowering_has(original, "filter"))
    function->body = for_each(lowering, name_at(lowering, node, "input"), function->body);
  if (!node->text.len)
    return function;
  return lowering_assignment(
      lowering, node,
      str_concat(lowering->arena, STR("function:"), str_lower(lowering->arena, function->text)),
      function);
}

// A class is the variable `[name]`. The method that has its name is the constructor, and `new` is
// the class itself.
FINISHER(finish_class) {
  Str name = str_lower(lowering->arena, str_trim(node->text));
  Str variable = str_from(arena_format(lowering->arena, "[%.*s]", STR_ARG(name)));
  for (Node *member = node->body; member; member = member->next)
    if (member->kind == NODE_ASSIGN && str_equals(member->target->text, name))
      member->target->text = STR(POWERSHELL_CONSTRUCTOR);
  node->body = lowering_node(lowering, NODE_BLOCK, node, node->body, NULL);
  Node *maker = lowering_node(lowering, NODE_MEMBER, node,
                              lowering_leaf(lowering, NODE_NAME, node, variable), NULL);
  maker->text = STR("new");
  Node *definition = lowering_assignment(lowering, node, variable, node);
  definition->next = lowering_node(lowering, NODE_ASSIGN, node, maker,
                                   lowering_leaf(lowering, NODE_NAME, node, variable));
  return definition;
}

FINISHER(finish_method) {
  node->body = node_is(node->body, NODE_FUNCTION) ? node->body->body : NULL;
  node->text = str_lower(lowering->arena, str_trim(node->text));
  return lowering_assignment(lowering, node, node->text, node);
}

// It runs once for each item that is piped in, or once if none is.
FINISHER(finish_named_block) {
  if (!str_equals_nocase(str_trim(node->text), STR("process")))
    return node->children;
  Node *item = lowering_assignment(
      lowering, node, STR("_"),
      lowering_call(lowering, node, "-element", name_at(lowering, node, "input")));
  item->next = node->children;
  return item;
}

// The script's own parameters are its caller's to set.
FINISHER(finish_program) {
  NodeList parameters = {0};
  NodeList statements = {0};
  for (Node *each; (each = node_pop(&node->children));)
    node_list_add(each->kind == NODE_PARAMETER && each->target ? &parameters : &statements, each);
  node->children = lowering_node(lowering, NODE_WORDS, node, by_position(parameters.first), NULL);
  node->children->next = statements.first;
  node->children = parameters.first ? node->children : statements.first;
  return node;
}

static const Production productions[] = {
    {"comment empty_statement command_argument_sep stop_parsing merging_redirection_operator "
     "foreach_parameter catch_type_list enum_statement",
     .kind = LOWER_DROP},
    {"unary_expression argument_expression argument_expression_list left_assignment_expression "
     "command_elements command_name_expr redirections redirected_file_name key_expression "
     "member_name hash_literal_body elseif_clauses else_clause while_condition for_initializer "
     "switch_condition switch_body switch_clauses catch_clauses finally_clause "
     "parameter_list function_parameter_declaration script_parameter_default script_block_body "
     "named_block_list class_method_parameter_list attribute_list attribute_arguments "
     "attribute_argument",
     .kind = LOWER_SPLICE},
    {"argument_list", LOWER_SPLICE, .nests = true},
    {"program", NODE_BLOCK, .finish = finish_program},
    {"statement_list", NODE_BLOCK, .finish = finish_statements},
    {"statement_block", NODE_BLOCK, .nests = true, .finish = finish_block},
    {"parenthesized_expression sub_expression", NODE_NULL, .nests = true, .finish = finish_value},
    {"array_expression", NODE_NULL, .nests = true, .finish = finish_array},
    {"array_literal_expression", NODE_LIST, .finish = finish_list},
    {"hash_literal_expression", NODE_RECORD, .nests = true},
    {"hash_entry", NODE_PAIR, .finish = finish_entry},
    {"variable", NODE_NAME, .lists = {""}, .text = ".", .finish = finish_variable},
    {"integer_literal real_literal", NODE_CONSTANT, .lists = {""}, .text = ".",
     .finish = finish_literal},
    {"string_literal command_name generic_token command_parameter", NODE_STRING, .lists = {""},
     .finish = finish_literal},
    {"path_command_name", NODE_STRING, .finish = finish_program_path},
    {"simple_name", NODE_CONSTANT, .text = ".", .finish = finish_name},
    {"type_literal", NODE_NAME, .lists = {""}, .text = ".", .finish = finish_name},
    {"member_access", NODE_MEMBER, .lists = {"*", "member_name"}, .finish = finish_member},
    {"invokation_expression", NODE_CALL, .lists = {"*", "member_name", "argument_list"},
     .finish = finish_member},
    {"element_access", NODE_INDEX, .finish = finish_index},
    {"cast_expression", NODE_OTHER, .finish = finish_cast},
    {"expression_with_unary_operator", NODE_OPAQUE, .text = ".", .finish = finish_unary},
    {"pre_increment_expression pre_decrement_expression post_increment_expression "
     "post_decrement_expression",
     NODE_ASSIGN, .finish = finish_step},
    {"pipeline logical_expression bitwise_expression comparison_expression additive_expression "
     "multiplicative_expression format_expression range_expression logical_argument_expression "
     "bitwise_argument_expression comparison_argument_expression additive_argument_expression "
     "multiplicative_argument_expression format_argument_expression range_argument_expression",
     NODE_CHAIN, .finish = finish_chain},
    {"comparison_operator format_operator pipeline_chain_tail", .kind = NODE_OPERAND},
    {"assignment_expression", NODE_ASSIGN, .lists = {"*", "value"}, .text = "assignement_operator",
     .finish = finish_assignment},
    {"pipeline_chain", LOWER_SPLICE, .finish = finish_stages},
    {"command", NODE_COMMAND, .text = "command_invokation_operator", .finish = finish_command},
    {"redirection", NODE_REDIRECT, .text = "file_redirection_operator"},
    {"if_statement", NODE_IF,
     .lists = {"condition", "statement_block", "elseif_clauses else_clause"},
     .finish = lowering_link_branches},
    {"elseif_clause", NODE_IF, .lists = {"condition", "statement_block"}},
    {"while_statement", NODE_LOOP, .lists = {"condition", "statement_block"}},
    {"do_statement", NODE_LOOP, .lists = {"condition", "statement_block"}, .finish = finish_do},
    {"for_statement", NODE_LOOP, .lists = {"for_initializer", "statement_block", "*"},
     .finish = finish_for},
    {"for_condition", .kind = NODE_OTHER},
    {"for_iterator", NODE_OTHER, .flags = NODE_FALLS},
    {"foreach_statement", NODE_FOR, .lists = {"variable", "statement_block", "pipeline"},
     .finish = finish_foreach},
    {"switch_statement",
     NODE_SWITCH,
     NODE_FALLS,
     {"switch_condition", "switch_body", "switch_parameters"},
     .finish = finish_switch},
    {"switch_clause", NODE_CASE, .lists = {"switch_clause_condition", "statement_block"}},
    {"switch_clause_condition", NODE_CONSTANT, .text = ".", .finish = finish_pattern},
    {"try_statement", NODE_TRY, .lists = {"catch_clauses", "statement_block", "finally_clause"}},
    {"catch_clause", NODE_CASE, .lists = {NULL, "statement_block"}, .finish = finish_catch},
    {"trap_statement", NODE_IF, .lists = {NULL, "statement_block"}, .finish = finish_trap},
    {"flow_control_statement", NODE_RETURN, .text = ".", .finish = finish_flow},
    {"attribute", NODE_OTHER, .text = "attribute_name"},
    {"param_block", LOWER_SPLICE, .lists = {"parameter_list"}},
    {"script_parameter", NODE_PARAMETER,
     .lists = {"variable", "script_parameter_default", "attribute_list"},
     .finish = finish_parameter},
    {"script_block", NODE_FUNCTION, .lists = {"param_block", "*"}, .nests = true,
     .finish = finish_script_block},
    {"class_statement", NODE_CLASS, .lists = {NULL, "class_method_definition"},
     .text = "simple_name", .nests = true, .finish = finish_class},
    {"class_method_definition", NODE_FUNCTION,
     .lists = {"class_method_parameter_list", "script_block"}, .text = "simple_name",
     .finish = finish_method},
    {"class_method_parameter", NODE_PARAMETER, .lists = {"variable"}},
    {"named_block", NODE_BLOCK, .text = "block_name", .finish = finish_named_block},
    {"function_statement script_block_expression", NODE_FUNCTION, .lists = {"*", "script_block"},
     .text = "function_name", .finish = finish_function},
};

static _Atomic uint8_t production_of_symbol[GRAMMAR_MOST_SYMBOLS];
static const TreeGrammar grammar = {tree_sitter_powershell, productions, COUNT_OF(productions),
                                    production_of_symbol, operator_of};

static void shift(Node *nodes, uint32_t offset) {
  for (Node *node = nodes; node; node = node->next) {
    node->start += offset;
    node->end += offset;
    shift(node->children, offset);
    shift(node->body, offset);
    shift(node->otherwise, offset);
  }
}

Node *powershell_subexpression(Lowering *lowering, uint32_t start, uint32_t end) {
  Str script = str_slice(*(const Str *)lowering->data, start, end);
  Lowering inner = {lowering->lint,
                    lowering->arena,
                    lowering->span,
                    &grammar,
                    powershell_respell(lowering->arena, script),
                    &script,
                    .depth = lowering->depth,
                    .nesting = lowering->nesting + 1};
  Node *root = (Node *)lowering_parse(&inner).root;
  shift(root, start);
  shift(inner.unparsed.first, start);
  node_list_add(&lowering->unparsed, inner.unparsed.first);
  lowering->node_count += inner.node_count;
  return root ? as_value(lowering, root->children && !root->children->next ? root->children : root)
              : NULL;
}

SyntaxTree powershell_parse(Lint *lint, Arena *arena, Str text, Span span) {
  text = powershell_plain_punctuation(arena, text);
  return lowering_parse(
      &(Lowering){lint, arena, span, &grammar, powershell_respell(arena, text), .data = &text});
}
