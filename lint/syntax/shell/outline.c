// Reads simple commands and the heads of compound ones, and writes the outline. What the grammar
// does not take everywhere (`!`, `time`, a function's name, a redirection, `&`) stays out of the
// outline, and is kept with the token beside it.
#include "lint/syntax/shell/scanner.h"

typedef struct {
  Scanner *scanner;
  Outline outline;
  OutlineToken next;   // the prefixes of the token to come
  OutlineToken *ended; // the last token, if it ends a command and no separator has followed
  VEC(Node *) items;   // the latest item of each open `case`
  VEC(bool) braces;    // for each that is open, whether it stands for `do`
  size_t subshells;
  size_t first_heredoc;
  bool in_substitution;
} Outliner;

static OutlineToken *emit(Outliner *outliner, const char *text, uint32_t start, Node *unit) {
  Arena *arena = outliner->outline.text.arena;
  Node place = unit ? *unit : scanner_place(outliner->scanner, start);
  OutlineToken *token = ARENA_CLONE(arena, outliner->next);
  token->start = place.start;
  token->end = place.end;
  token->unit = unit;
  buffer_add_text(&outliner->outline.text, text);
  while (outliner->outline.tokens.count < outliner->outline.text.len)
    VEC_PUSH(arena, outliner->outline.tokens, token);
  outliner->next = (OutlineToken){0};
  outliner->ended = NULL;
  return token;
}

// The grammar can take a line end for a blank, so it is given none.
static void separate(Outliner *outliner) {
  if (!outliner->ended)
    return;
  outline_fold(outliner->scanner->lowering, &outliner->outline);
  emit(outliner, ";", outliner->scanner->at, NULL);
}

static void skip_lines(Outliner *outliner) {
  scanner_skip_lines(outliner->scanner, outliner->first_heredoc, outliner->in_substitution);
}

static void end_compound(Outliner *outliner, OutlineToken *token) {
  NodeList redirects = {0};
  for (Node *redirect = NULL;; node_list_add(&redirects, redirect)) {
    scanner_skip_blanks(outliner->scanner);
    if (!(redirect = scan_redirect(outliner->scanner)))
      break;
  }
  token->redirects = redirects.first;
  outliner->ended = token;
}

// Takes `keyword` if it is the whole of the next word, which continued lines may break.
static bool take_keyword(Scanner *scanner, const char *keyword) {
  if (scanner_peek(scanner, 0) != *keyword)
    return false;
  Scanner ahead = *scanner;
  for (; *keyword && scanner_peek(&ahead, 0) == *keyword; keyword++)
    for (ahead.at++; scanner_take(&ahead, "\\\n");)
      continue;
  if (*keyword || !(scanner_is_done(&ahead) || char_in(scanner_peek(&ahead, 0), " \t\n;&|<>()")))
    return false;
  scanner->at = ahead.at;
  return true;
}

static Node *next_word(Scanner *scanner) {
  scanner_skip_blanks(scanner);
  return scan_word(scanner, PARTS_WORD);
}

static void scan_case_item(Outliner *outliner) {
  Scanner *scanner = outliner->scanner;
  skip_lines(outliner);
  uint32_t start = scanner->at;
  if (take_keyword(scanner, "esac")) {
    outliner->items.count--;
    end_compound(outliner, emit(outliner, " esac ", start, NULL));
    return;
  }
  NodeList patterns = {0};
  scanner_take(scanner, "(");
  do {
    node_list_add(&patterns, next_word(scanner));
    scanner_skip_blanks(scanner);
  } while (scanner_take(scanner, "|"));
  if (!scanner_take(scanner, ")") || !patterns.first)
    scanner_fail(scanner, start);
  VEC_LAST(outliner->items) = scanner_node(scanner, NODE_CASE, start, patterns.first);
  emit(outliner, " x) ", start, VEC_LAST(outliner->items));
}

static void scan_case(Outliner *outliner, uint32_t start) {
  Scanner *scanner = outliner->scanner;
  emit(outliner, " case ", start, NULL);
  Node *subject = next_word(scanner);
  skip_lines(outliner);
  if (!take_keyword(scanner, "in") || !subject)
    scanner_fail(scanner, start);
  emit(outliner, "x", start, subject ? subject : scanner_node(scanner, NODE_WORD, start, NULL));
  emit(outliner, " in ", scanner->at, NULL);
  VEC_PUSH(outliner->outline.text.arena, outliner->items, NULL);
  scan_case_item(outliner);
}

static void scan_for(Outliner *outliner, uint32_t start) {
  Scanner *scanner = outliner->scanner;
  emit(outliner, " while { ", start, NULL);
  scanner_skip_blanks(scanner);
  Node *head = scan_arithmetic(scanner, scanner->at);
  if (!head) {
    Node *name = next_word(scanner);
    if (name)
      name->kind = NODE_NAME;
    else
      scanner_fail(scanner, start);
    skip_lines(outliner);
    uint32_t list_start = scanner->at;
    bool has_list = take_keyword(scanner, "in");
    NodeList words = {0};
    for (Node *word; has_list && (word = next_word(scanner));)
      node_list_add(&words, word);
    head = scanner_node(scanner, NODE_FOR, start, name);
    head->iterable = scanner_node(scanner, has_list ? NODE_WORDS : NODE_EXPANSION,
                                  has_list ? list_start : start, words.first);
    head->iterable->text = STR("@");
    head->text = scanner->text.data[start] == 's' ? STR("select") : STR("for");
  }
  emit(outliner, "x;", start, head);
  scanner_skip_blanks(scanner);
  scanner_take(scanner, ";");
  skip_lines(outliner);
  start = scanner->at;
  if (take_keyword(scanner, "{")) {
    VEC_PUSH(outliner->outline.text.arena, outliner->braces, true);
    emit(outliner, " }; do ", start, NULL);
  }
}

// After `[[`. Its operators become words too.
static Node *scan_test(Outliner *outliner, uint32_t start) {
  Scanner *scanner = outliner->scanner;
  NodeList words = {0};
  for (skip_lines(outliner); !take_keyword(scanner, "]]"); skip_lines(outliner)) {
    uint32_t word_start = scanner->at;
    bool is_regex = words.last && str_is(words.last->text, "=~");
    bool negates = scanner_peek(scanner, 0) == '!' && scanner_peek(scanner, 1) == '(' &&
                   !(words.last && str_in(words.last->text, "= == !="));
    Node *word = negates ? NULL : scan_word(scanner, is_regex ? PARTS_REGEX : PARTS_WORD);
    if (!word && !scanner_take(scanner, "&&") && !scanner_take(scanner, "||"))
      scanner->at += char_in(scanner_peek(scanner, 0), "()<>!");
    if (scanner->at == word_start) {
      scanner_fail(scanner, start);
      break;
    }
    node_list_add(&words, word ? word : scanner_node(scanner, NODE_WORD, word_start, NULL));
  }
  return scanner_node(scanner, NODE_TEST, start, words.first);
}

static bool take_empty_parentheses(Scanner *scanner) {
  Scanner ahead = *scanner;
  scanner_skip_blanks(&ahead);
  bool opens = scanner_take(&ahead, "(");
  scanner_skip_blanks(&ahead);
  if (!opens || !scanner_take(&ahead, ")"))
    return false;
  scanner->at = ahead.at;
  return true;
}

static void begin_function(Outliner *outliner, Node *name) {
  outliner->next.function = name;
  skip_lines(outliner);
}

// In `coproc NAME { ...; }` the name is no program.
static Str scan_coprocess_name(Scanner *scanner) {
  Scanner ahead = *scanner;
  while (char_is_name(scanner_peek(&ahead, 0)))
    ahead.at++;
  scanner_skip_blanks(&ahead);
  uint32_t body = ahead.at;
  static const char *const openers[] = {"{", "if", "while", "until", "for", "case", "[["};
  bool is_named = scanner_take(&ahead, "(");
  for (size_t i = 0; i < COUNT_OF(openers); i++)
    is_named = is_named || take_keyword(&ahead, openers[i]);
  Str name = str_trim(str_slice(scanner->text, scanner->at, body));
  is_named = is_named && name.len && !str_in(name, "if while until");
  scanner->at = is_named ? body : scanner->at;
  return is_named ? name : STR("COPROC");
}

// False if no reserved word stands here that goes before a command.
static bool scan_prefix(Outliner *outliner) {
  Scanner *scanner = outliner->scanner;
  uint32_t start = scanner->at;
  if (take_keyword(scanner, "!")) {
    outliner->next.negated = !outliner->next.negated;
  } else if (take_keyword(scanner, "time")) {
    scanner_skip_blanks(scanner);
    take_keyword(scanner, "-p");
    scanner_skip_blanks(scanner);
    // With any other option it is the program of that name.
    if (!take_keyword(scanner, "--") && scanner_peek(scanner, 0) == '-')
      scanner->at = start;
  } else if (take_keyword(scanner, "coproc")) {
    scanner_skip_blanks(scanner);
    outliner->next.coprocess = scan_coprocess_name(scanner);
  } else if (take_keyword(scanner, "function")) {
    Node *name = next_word(scanner);
    take_empty_parentheses(scanner);
    if (!name)
      scanner_fail(scanner, start);
    begin_function(outliner, name);
  }
  return scanner->at > start;
}

// False if no word of a compound command stands here.
static bool scan_keyword(Outliner *outliner) {
  // A condition is put in braces, so that it is one node.
  static const struct {
    const char *word, *outline;
    bool opens, closes;
  } keywords[] = {
      {"if", " if { ", true, false},       {"then", " }; then ", false, false},
      {"elif", " elif { ", false, false},  {"else", " else ", false, false},
      {"fi", " fi ", false, true},         {"while", " while { ", true, false},
      {"until", " until { ", true, false}, {"do", " }; do ", false, false},
      {"done", " done ", false, true},     {"{", " { ", true, false},
      {"}", " } ", false, true},           {"esac", " ;; esac ", false, true},
  };
  Scanner *scanner = outliner->scanner;
  uint32_t start = scanner->at;
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    if (scanner_peek(scanner, 0) != keywords[i].word[0] || !take_keyword(scanner, keywords[i].word))
      continue;
    if (keywords[i].opens ? outliner->ended != NULL : outliner->next.function != NULL)
      scanner_fail(scanner, start);
    separate(outliner);
    if (keywords[i].word[0] == '{')
      VEC_PUSH(outliner->outline.text.arena, outliner->braces, false);
    bool ends_loop = keywords[i].word[0] == '}' && outliner->braces.count &&
                     outliner->braces.items[--outliner->braces.count];
    OutlineToken *token = emit(outliner, ends_loop ? " done " : keywords[i].outline, start, NULL);
    outliner->items.count -= outliner->items.count && strcmp(keywords[i].word, "esac") == 0;
    if (keywords[i].closes)
      end_compound(outliner, token);
    return true;
  }
  return false;
}

static void scan_simple_command(Outliner *outliner) {
  Scanner *scanner = outliner->scanner;
  uint32_t start = scanner->at;
  uint32_t end = start;
  NodeList words = {0};
  NodeList redirects = {0};
  NodeList assignments = {0};
  for (bool declares = false;; end = scanner->at, scanner_skip_blanks(scanner)) {
    Node *node = scan_redirect(scanner);
    if (node)
      node_list_add(&redirects, node);
    else if ((!words.first || declares) && (node = scan_assignment(scanner)))
      node_list_add(words.first ? &words : &assignments, node);
    else if ((node = scan_word(scanner, PARTS_WORD)))
      node_list_add(&words, node);
    else
      break;
    if (node == words.first)
      declares = str_in(node->text, "declare typeset local export readonly");
  }
  if (words.first && words.first == words.last && !assignments.first && !redirects.first &&
      take_empty_parentheses(scanner)) {
    begin_function(outliner, words.first);
    return;
  }
  // A parenthesis here is a mistake. The words after it are read as a command of their own.
  bool is_broken = scanner->at == start || scanner_peek(scanner, 0) == '(';
  uint32_t after = scanner->at + (is_broken && scanner->at < scanner->text.len);
  scanner->at = end;
  Node *command = scanner_node(scanner, NODE_COMMAND, start, words.first);
  command->redirects = redirects.first;
  command->assignments = assignments.first;
  scanner->at = after;
  if (is_broken || (words.first && !assignments.first && str_in(words.first->text, "in ]]")))
    scanner_fail(scanner, start);
  outliner->ended = emit(outliner, "x", start, command);
}

static void scan_command(Outliner *outliner) {
  Scanner *scanner = outliner->scanner;
  uint32_t start = scanner->at;
  bool follows_command = outliner->ended != NULL;
  separate(outliner);
  Node *unit = scan_arithmetic(scanner, start);
  if (unit || take_keyword(scanner, "[[")) {
    unit = unit ? unit : scan_test(outliner, start);
    end_compound(outliner, emit(outliner, "x", start, unit));
  } else if (scanner_take(scanner, "(")) {
    outliner->subshells++;
    emit(outliner, " ( ", start, NULL);
  } else if (take_keyword(scanner, "case")) {
    scan_case(outliner, start);
  } else if (take_keyword(scanner, "for") || take_keyword(scanner, "select")) {
    scan_for(outliner, start);
  } else if (!scan_prefix(outliner)) {
    scan_simple_command(outliner);
  }
  if (follows_command)
    scanner_fail(scanner, start);
}

// False if no operator stands here.
static bool scan_operator(Outliner *outliner) {
  Scanner *scanner = outliner->scanner;
  uint32_t start = scanner->at;
  OutlineToken *ended = outliner->ended;
  if (outliner->items.count && (scanner_take(scanner, ";;") || scanner_take(scanner, ";&"))) {
    Node *item = VEC_LAST(outliner->items);
    item->flags = scanner->text.data[start + 1] == '&' ? NODE_FALLS
                  : scanner_take(scanner, "&")         ? NODE_TESTS_ON
                                                       : 0;
    emit(outliner, " ;; ", start, NULL);
    scan_case_item(outliner);
  } else if (scanner_peek(scanner, 0) == ')' && outliner->subshells) {
    scanner->at++;
    outliner->subshells--;
    end_compound(outliner, emit(outliner, " ) ", start, NULL));
  } else if (scanner_take(scanner, "&&") || scanner_take(scanner, "||") ||
             scanner_take(scanner, "|&") || scanner_take(scanner, "|")) {
    Str sign = str_slice(scanner->text, start, scanner->at);
    if (ended)
      emit(outliner, str_is(sign, "&&") ? "&&" : str_is(sign, "||") ? "||" : "|", start, NULL);
    else
      scanner_fail(scanner, start);
    skip_lines(outliner);
  } else if (char_in(scanner_peek(scanner, 0), ";)") ||
             (scanner_peek(scanner, 0) == '&' && scanner_peek(scanner, 1) != '>')) {
    char sign = scanner->text.data[scanner->at++];
    if (!ended || sign == ')')
      scanner_fail(scanner, start);
    else
      ended->in_background = sign == '&';
    separate(outliner);
  }
  return scanner->at > start;
}

Node *scan_commands(Scanner *scanner, bool in_substitution) {
  Lowering *lowering = scanner->lowering;
  Outliner outliner = {.scanner = scanner,
                       .outline = {.text = {.arena = lowering->lint->arena}},
                       .first_heredoc = scanner->heredocs.count,
                       .in_substitution = in_substitution};
  uint32_t start = scanner->at;
  bool is_closed = false;
  if (++lowering->depth > LIMIT_NESTING)
    lint_exhaust(lowering->lint, lowering->span, "%d levels of nesting", LIMIT_NESTING);
  while (!is_closed && lint_can_go_on(lowering->lint, lowering->span)) {
    scanner_skip_blanks(scanner);
    if (scanner_is_done(scanner))
      break;
    if (scanner_peek(scanner, 0) == '\n') {
      separate(&outliner);
      skip_lines(&outliner);
    } else if (in_substitution && !outliner.subshells && scanner_take(scanner, ")")) {
      is_closed = true;
    } else if (!scan_operator(&outliner) && !scan_keyword(&outliner)) {
      scan_command(&outliner);
    }
  }
  lowering->depth--;
  separate(&outliner);
  if (is_closed != in_substitution || outliner.next.function ||
      (!in_substitution && scanner->heredocs.count))
    scanner_fail(scanner, start);
  return outline_lower(lowering, &outliner.outline);
}
