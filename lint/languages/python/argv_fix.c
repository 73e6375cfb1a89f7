// The argument is read as it is written, with a hole for each expression in it: an f-string, a sum,
// or a string with `%` or `.format()`. Anything but a name with members and indexes gets no fix.
#include "lint/languages/python/argv_fix.h"

#include "lint/languages/python/grammar.h"
#include "lint/syntax/shell/argv.h"

typedef struct {
  Str source;
  WordBuilder text;
  bool converts; // the expressions need not be strings
  Word written;
  bool may_hold; // no time that the call was read has needed the shell
  Fix fix;
} Argument;

// `ref`, `args.ref`, `os.environ["REF"]`.
static bool add_expression(Argument *argument, const Node *node) {
  Str expression = node ? str_slice(argument->source, node->start, node->end) : STR("");
  bool in_index = false;
  for (size_t i = 0; i < expression.len; i++) {
    char c = expression.data[i];
    in_index = c == '[' || (in_index && c != ']');
    if (!char_is_name(c) && !char_in(c, in_index ? "[\"'-" : ".]"))
      return false;
  }
  word_add_hole(&argument->text, hole_with_value(argument->text.arena, hole_opaque(), expression),
                (Span){0});
  return expression.len && node->kind != NODE_LIST;
}

// Each `field` stands for the next of `values`. The only escapes may be of quotes.
static bool add_string(Argument *argument, const Node *string, const char *field,
                       const Node *values) {
  bool is_read =
      node_is(string, NODE_STRING) && str_in(string->text, *field ? "\" '" : "\" ' f\" f'");
  const char *specials = *field == '%'                                 ? "%"
                         : *field || (is_read && string->text.len > 1) ? "{}"
                                                                       : "";
  argument->converts = argument->converts || *specials;
  NODE_EACH (part, is_read ? string->children : NULL) {
    Str text = str_slice(argument->source, part->start, part->end);
    if (part->kind == NODE_FORMAT)
      is_read = is_read && add_expression(argument, part->children) &&
                part->children->end + 1 == part->end;
    while (is_read && part->kind != NODE_FORMAT && text.len) {
      if (values && str_consume(&text, field)) {
        is_read = add_expression(argument, values);
        values = values->next;
        continue;
      }
      is_read = str_consume(&text, "\\") ? char_in(str_at(text, 0), "\"'")
                                         : !char_in(text.data[0], specials);
      word_add_literal(&argument->text, str_slice(text, 0, 1), (Span){0});
      text = str_skip(text, 1);
    }
  }
  return is_read && !values;
}

static bool add_term(Argument *argument, const Node *node) {
  if (node_is(node, NODE_CALL) && node_is(node->callee, NODE_MEMBER) &&
      str_is(node->callee->text, "format"))
    return add_string(argument, node->callee->object, "{}", node->arguments);
  if (!node_is(node, NODE_CHAIN))
    return node_is(node, NODE_STRING) ? add_string(argument, node, "", NULL)
                                      : add_expression(argument, node);
  const Node *second = node->children->next;
  const Node *values = second->op == OP_MODULO ? second->children : NULL;
  bool is_tuple =
      values && values->kind == NODE_LIST && str_at(argument->source, values->start) == '(';
  bool is_read =
      values ? add_string(argument, node->children, "%s", is_tuple ? values->children : values)
             : add_term(argument, node->children);
  NODE_EACH (operand, values ? second->next : second)
    is_read = is_read && operand->op == OP_ADD && add_term(argument, operand->children);
  return is_read;
}

static Argument *read_argument(Lint *lint, Arena *arena, Span place) {
  Argument *argument = ARENA_NEW(arena, Argument);
  // In brackets it may have several lines, and a string is no documentation.
  argument->source = str_concat(arena, str_concat(arena, STR("["), span_text(place)), STR("]"));
  argument->text.arena = arena;
  SyntaxTree tree = python_parse(lint, arena, argument->source, place);
  const Node *list = tree.root && !tree.unparsed ? tree.root->children : NULL;
  // The tree leaves out `await` and comments.
  bool is_whole = !str_has_word(argument->source, STR("await")) &&
                  !(str_contains(argument->source, "#") && str_contains(argument->source, "\n"));
  argument->may_hold = is_whole && node_is(list, NODE_LIST) && add_term(argument, list->children);
  argument->written = word_finish(&argument->text, place);
  return argument;
}

// By its name, the expression is meant to be split or expanded.
static bool is_named_for_many(Arena *arena, Str expression) {
  static const char *const endings[] = {"args", "opts",  "options", "flags",   "params", "cmd",
                                        "glob", "files", "paths",   "pattern", "extra",  "command"};
  while (expression.len && char_in(expression.data[expression.len - 1], "\"']"))
    expression.len--;
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (str_ends_with(str_lower(arena, expression), endings[i]))
      return true;
  return false;
}

// That an untrusted value can add words is the fault being fixed. Any other may be meant to.
static bool needs_quotes(Arena *arena, const Hole *hole) {
  return hole->has_value ? is_named_for_many(arena, hole->value)
                         : hole->trust <= TRUST_UNKNOWN || hole->marks & MARK_MANY_WORDS;
}

// Two words stand in for each value that needs quotes: if it has them, the count stays the same.
static size_t probed_word_count(Arena *arena, Word text) {
  WordBuilder probe = {.arena = arena};
  for (size_t i = 0; i < text.count; i++) {
    const Piece *piece = &text.pieces[i];
    Str filling = piece->hole && needs_quotes(arena, piece->hole) ? STR("a a") : STR("a");
    word_add_literal(&probe, piece->hole ? filling : piece->text, piece->span);
  }
  const Words *words = shell_as_argv(arena, word_finish(&probe, text.span));
  return words ? words->count : 0;
}

static size_t syntax_count(Word text) {
  size_t count = 0;
  for (size_t i = 0; i < text.count; i++)
    for (size_t at = 0; !text.pieces[i].hole && at < text.pieces[i].text.len; at++)
      count += char_in(text.pieces[i].text.data[at], "\"'\\$`");
  return count;
}

// False if the word cannot be written in double quotes as it is.
static bool add_item(Buffer *list, Word word, bool converts) {
  Str first = word.count ? word.pieces[0].text : STR("");
  if (word.count == 1 && word.pieces[0].hole) {
    bool is_string =
        !converts || str_starts_with(first, "sys.argv[") || str_starts_with(first, "os.environ[");
    buffer_format(list, is_string ? "%.*s" : "str(%.*s)", STR_ARG(first));
    return true;
  }
  bool is_f_string = word_has_holes(word);
  buffer_add_text(list, is_f_string ? "f\"" : "\"");
  for (size_t i = 0; i < word.count; i++) {
    const Piece *piece = &word.pieces[i];
    if (!piece->hole && str_contains_any(piece->text, is_f_string ? "\"\\{}" : "\"\\"))
      return false;
    buffer_add_text(list, piece->hole ? "{" : "");
    for (size_t at = 0; at < piece->text.len; at++)
      buffer_add_char(list, (char)(piece->text.data[at] == '"' ? '\'' : piece->text.data[at]));
    buffer_add_text(list, piece->hole ? "}" : "");
  }
  buffer_add_char(list, '"');
  return true;
}

// From the comma before `shell=True` to its end. No source if it is written in another way.
static Span shell_keyword(const Call *call) {
  uint32_t start = call->places.items[0].end;
  Str rest = span_text((Span){call->span.source, start, call->span.end});
  size_t at = str_find(rest, STR("shell=True"), 0);
  size_t end = at + strlen("shell=True");
  if (at == STR_NOT_FOUND || str_find(rest, STR("shell=True"), end) != STR_NOT_FOUND ||
      str_contains(str_slice(rest, 0, at), "#") ||
      !char_in(str_at(str_trim(str_skip(rest, end)), 0), ",)"))
    return (Span){0};
  while (at && char_is_space(rest.data[at - 1]))
    at--;
  if (str_at(rest, at - 1) != ',')
    return (Span){0};
  return (Span){call->span.source, start + (uint32_t)at - 1, start + (uint32_t)end};
}

static bool write_fix(Arena *arena, const Call *call, Word text, Argument *argument) {
  Span keyword = shell_keyword(call);
  Word written = argument->written;
  const Words *words = shell_as_argv(arena, written);
  if (!keyword.source || !words || probed_word_count(arena, written) != words->count ||
      probed_word_count(arena, text) != words->count ||
      syntax_count(text) != syntax_count(written) || word_marks(text) & MARK_SHELL_QUOTED)
    return false;
  Buffer list = {.arena = arena};
  for (size_t i = 0; i < words->count; i++) {
    buffer_add_text(&list, i ? ", " : "[");
    if (!add_item(&list, words->items[i], argument->converts))
      return false;
  }
  buffer_add_char(&list, ']');
  Fix *fix = &argument->fix;
  *fix = (Fix){.title = "Write the command as a list"};
  VEC_PUSH(arena, fix->edits, (Edit){call->places.items[0], buffer_str(&list)});
  VEC_PUSH(arena, fix->edits, (Edit){keyword, STR("")});
  return true;
}

static bool may_choose_shell(const Call *call) {
  VEC_EACH (const Keyword, keyword, call->keywords)
    if (str_is(keyword->name, "executable"))
      return true;
  return call->spread;
}

const Fix *python_argv_fix(Interp *interp, const Call *call, Word text) {
  Arena *arena = interp->arena;
  const Source *source = call->span.source;
  // In another file's string, the new quotes would need escapes.
  if (!source || call->places.count != 1 || may_choose_shell(call) ||
      language_of_file(str_from(source->path), source->text) != &language_python)
    return NULL;
  Str key =
      str_from(arena_format(arena, "list form of %p %u", (const void *)source, call->span.start));
  Argument *argument = map_get(&interp->lint->called, key);
  argument = argument ? argument : read_argument(interp->lint, arena, call->places.items[0]);
  map_put(arena, &interp->lint->called, key, argument);
  argument->may_hold = argument->may_hold && write_fix(arena, call, text, argument);
  if (!argument->may_hold)
    argument->fix.edits.count = 0;
  return argument->may_hold ? &argument->fix : NULL;
}
