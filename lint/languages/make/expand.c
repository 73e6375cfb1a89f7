// A variable is a list of parts, one for its definition and one for each `+=`. A part is text that
// is expanded at each use (`=`) or a value (`:=`). What the file does not set comes from the
// command that runs it, or else is of unknown trust.
#include "lint/languages/make/expand.h"

#include "lint/model/lint.h"
#include "lint/model/value.h"

// `a = $(b)$(b)` doubles at each step, so the work is counted.
enum { LIMIT_EXPANSION_MEBIBYTES = 64, MOST_ARGUMENTS = 10 };

typedef struct {
  Passage deferred; // without a home, `value` holds
  Word value;
  bool is_received; // it comes from outside the file, and make expands it all the same
} Part;

typedef struct Variable {
  VEC(Part) parts;
  struct Variable *otherwise; // what it was before a conditional assigned it
  bool expanding;
  bool used;
  bool is_overridden;
  bool may_be_unset;
} Variable;

// Of the reference that `text` begins with; past the end if it is not closed.
static size_t reference_length(Str text) {
  char open = str_at(text, 1);
  if (!char_in(open, "({"))
    return text.len < 2 ? text.len : 2;
  size_t depth = 0;
  for (size_t i = 1; i < text.len; i++) {
    depth += text.data[i] == open;
    if (text.data[i] == (open == '(' ? ')' : '}') && !--depth)
      return i + 1;
  }
  return text.len + 1;
}

size_t make_find(Str text, const char *characters) {
  for (size_t i = 0; i < text.len;) {
    if (char_in(text.data[i], characters))
      return i;
    if (text.data[i] == '$')
      i += reference_length(str_skip(text, i));
    else
      i += str_starts_with(str_skip(text, i), "\\#") ? 2 : 1;
  }
  return STR_NOT_FOUND;
}

void make_report(const Make *make, Span span, const char *message, const char *help) {
  lint_syntax(make->lint, make->call.command ? SEVERITY_NOTE : SEVERITY_ERROR, span, message, help);
}

static bool charge(Make *make, size_t bytes, Span span) {
  make->produced += bytes;
  if (make->produced >> 20 >= LIMIT_EXPANSION_MEBIBYTES)
    lint_exhaust(make->lint, span, "%d MiB for a makefile's expanded variables",
                 LIMIT_EXPANSION_MEBIBYTES);
  return lint_can_go_on(make->lint, span);
}

static void add_splice(Make *make, WordBuilder *builder, Word value, Span use) {
  size_t bytes = 0;
  for (size_t i = 0; i < value.count; i++)
    bytes += sizeof(Piece) + value.pieces[i].text.len;
  if (charge(make, bytes, use))
    word_add_splice(builder, value, use);
}

// make runs any `$(shell x)` in such a value. That needs white space, which a branch's name lacks.
static Word as_code(Make *make, Word value, Span use) {
  Arena *arena = make->lint->arena;
  const Hole *threat = hole_threat(hole_threat(value_summary(arena, value), MAY_SYNTAX), MAY_SPACE);
  if (!threat || threat->trust <= TRUST_UNKNOWN)
    return value;
  lint_code_text(make->lint,
                 &(Code){.setting = &make->setting,
                         .text = word_from_hole(arena, threat, make->depth ? make->outermost : use),
                         .parser = "make",
                         .help = "make runs any `$(shell ...)` in the value; keep it in the "
                                 "environment, and write `\"$$NAME\"` in a recipe"});
  return value_mark(arena, value, MARK_REPORTED, 0);
}

// Unless it `expands`, what has come from the environment stays as it is.
static Word assigned_value(Make *make, Variable *variable, bool expands, Span use) {
  WordBuilder builder = {.arena = make->lint->arena};
  // make itself stops at a variable that refers to itself.
  if (variable->expanding)
    return value_opaque(builder.arena, use);
  variable->expanding = variable->used = true;
  for (size_t i = 0; i < variable->parts.count && charge(make, sizeof(Piece), use); i++) {
    Part part = variable->parts.items[i];
    word_add_literal(&builder, i ? STR(" ") : STR(""), use);
    add_splice(make, &builder,
               part.deferred.home ? make_expand(make, part.deferred)
               : part.is_received && (expands || variable->parts.count > 1)
                   ? as_code(make, part.value, use)
                   : part.value,
               use);
  }
  variable->expanding = false;
  return word_finish(&builder, use);
}

// Its last assignment counts, unless a conditional may have left an untrusted value in it.
static Word variable_value(Make *make, Variable *variable, bool expands, Span use) {
  Word value = assigned_value(make, variable, expands, use);
  while (make->call.command && word_trust(value) <= TRUST_UNKNOWN &&
         (variable = variable->otherwise) && charge(make, sizeof *variable, use)) {
    Word earlier = assigned_value(make, variable, expands, use);
    value = word_trust(earlier) > TRUST_UNKNOWN ? earlier : value;
  }
  return value;
}

static Variable *variable_holding(Arena *arena, Word value, bool is_received) {
  Variable *variable = ARENA_NEW(arena, Variable);
  VEC_PUSH(arena, variable->parts, (Part){.value = value, .is_received = is_received});
  return variable;
}

static bool is_set_by_make(Str name) {
  return (name.len <= 2 && char_in(str_at(name, 0), "@<^+?*%|")) ||
         str_in(name, "CURDIR MAKE MAKEFILE_LIST MAKEFLAGS MAKELEVEL AR AS CC CPP CXX RM");
}

static Word look_up(Make *make, Str name, bool expands, Span use) {
  Arena *arena = make->lint->arena;
  Variable *variable = map_get(&make->variables, name);
  if (variable)
    return variable_value(make, variable, expands, use);
  // In this folder `$(MAKE)` runs this same file; elsewhere it runs someone else's.
  if (str_is(name, "MAKE") && make->leaves_folder)
    return word_literal(arena, STR("make"), use);
  if (str_is(name, "SHELL"))
    return word_literal(arena, STR("/bin/sh"), use);
  Word inherited = {0};
  if (make_inherits(make, name, use, &inherited))
    return expands ? as_code(make, inherited, use) : inherited;
  if (is_set_by_make(name))
    return value_opaque(arena, use);
  return word_from_hole(arena,
                        hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING,
                                 str_excerpt(arena, span_text(use)), use,
                                 "is not set by this makefile"),
                        use);
}

static const Language *shell_language(Make *make, Span use) {
  Word shell = look_up(make, STR("SHELL"), true, use);
  Str program = script_interpreter(str_concat(make->lint->arena, STR("#!"), shell.prefix));
  const Language *language = language_of_program(program);
  if (!word_is_known(shell) || !program.len)
    return &language_shell;
  return language && !language->whole_files ? language : NULL;
}

static Word run_script(Make *make, Word script, bool is_captured) {
  if (!script.count || !lint_can_go_on(make->lint, script.span))
    return (Word){0};
  return lint_code(make->lint,
                   &(Code){.setting = &make->setting,
                           .text = script,
                           .command = make->call.command ? &make->surroundings : NULL,
                           .is_captured = is_captured,
                           .language = shell_language(make, script.span),
                           .parser = "the recipe's shell",
                           .help = "make pastes a variable in before the shell parses the recipe; "
                                   "export it, and write `\"$$NAME\"`"});
}

void make_run(Make *make, Word script) {
  run_script(make, script, false);
}

// make joins the lines, so text of several may be any part of them.
static Word output_of(Make *make, Word script) {
  Arena *arena = make->lint->arena;
  Word printed = value_chomp(arena, run_script(make, script, true));
  return printed.count == 1 && !str_contains(printed.prefix, "\n")
             ? printed
             : value_part(arena, printed, script.span);
}

// Takes the next argument off `rest`.
static Passage next_argument(Passage *rest) {
  Passage argument = passage_slice(*rest, 0, make_find(rest->str, ","));
  rest->str = str_skip(rest->str, argument.str.len + 1);
  return argument;
}

// Returns the variable that `name` stood for.
static Variable *bind(Make *make, Str name, Word value) {
  Arena *arena = make->lint->arena;
  Variable *hidden = map_get(&make->variables, name);
  map_put(arena, &make->variables, name, variable_holding(arena, value, false));
  return hidden;
}

static Word expand_call(Make *make, Passage arguments, Span use) {
  static const char digits[MOST_ARGUMENTS + 1] = "0123456789";
  Word values[MOST_ARGUMENTS];
  Variable *hidden[MOST_ARGUMENTS];
  for (size_t i = 0; i < MOST_ARGUMENTS; i++)
    values[i] = make_expand(make, next_argument(&arguments));
  for (size_t i = 0; i < MOST_ARGUMENTS; i++)
    hidden[i] = bind(make, (Str){digits + i, 1}, values[i]);
  Word result = look_up(make, str_trim(values[0].prefix), true, use);
  for (size_t i = 0; i < MOST_ARGUMENTS; i++)
    map_put(make->lint->arena, &make->variables, (Str){digits + i, 1}, hidden[i]);
  return result;
}

// One round stands for all.
static Word expand_foreach(Make *make, Passage arguments, Span use) {
  Str name = str_trim(next_argument(&arguments).str);
  Word list = make_expand(make, next_argument(&arguments));
  Variable *hidden = bind(make, name, value_part(make->lint->arena, list, use));
  Word result = make_expand(make, arguments);
  map_put(make->lint->arena, &make->variables, name, hidden);
  return result;
}

// Unless the condition is known to be empty, the first branch that holds anything is taken, or one
// that is untrusted.
static Word expand_if(Make *make, Passage arguments) {
  Word condition = make_expand(make, next_argument(&arguments));
  Word then = make_expand(make, next_argument(&arguments));
  Word otherwise = make_expand(make, arguments);
  return word_is(condition, "") || !then.count || word_trust(otherwise) > TRUST_UNKNOWN ? otherwise
                                                                                        : then;
}

static Word expand_function(Make *make, Str name, Passage arguments, Span use) {
  if (str_is(name, "call"))
    return expand_call(make, arguments, use);
  if (str_is(name, "foreach"))
    return expand_foreach(make, arguments, use);
  if (str_is(name, "if"))
    return expand_if(make, arguments);
  Word text = make_expand(make, arguments);
  if (str_is(name, "value"))
    return look_up(make, text.prefix, false, use);
  if (str_is(name, "shell"))
    return output_of(make, text);
  if (str_is(name, "eval") && make->call.command)
    make_report(make, use, "the rules and variables that this makes were not read",
                "write out those that use a workflow's values");
  if (str_in(name, "info warning error eval"))
    return (Word){0};
  return str_is(name, "strip") ? text : value_part(make->lint->arena, text, use);
}

// `inside` is what stands between the brackets.
static Word expand_reference(Make *make, Passage inside, Span use) {
  size_t end = make_find(inside.str, " \t:");
  Passage head = passage_slice(inside, 0, end);
  if (char_in(str_at(inside.str, end), " \t"))
    return expand_function(make, head.str, passage_slice(inside, end + 1, SIZE_MAX), use);
  Word name = make_expand(make, head);
  if (!word_is_known(name))
    return value_part(make->lint->arena, name, use);
  Word value = look_up(make, name.prefix, true, use);
  if (end == STR_NOT_FOUND)
    return value;
  Word replacement = make_expand(make, passage_slice(inside, end + 1, SIZE_MAX));
  return value_part(make->lint->arena,
                    word_trust(replacement) > TRUST_UNKNOWN ? replacement : value, use);
}

static void add_written(WordBuilder *builder, Passage passage) {
  size_t start = (size_t)(passage.str.data - passage.home->str.data);
  word_add_text(builder, passage.home, start, start + passage.str.len);
}

static void add_reference(Make *make, WordBuilder *builder, Passage reference) {
  Span use = text_span_of(reference.home, reference.str);
  size_t length = reference.str.len;
  if (length == 1 || str_is(reference.str, "$$")) {
    word_add_literal(builder, STR("$"), use);
    return;
  }
  make->outermost = make->depth ? make->outermost : use;
  if (++make->depth > LIMIT_NESTING)
    lint_exhaust(make->lint, use, "%d make references inside one another", LIMIT_NESTING);
  if (charge(make, sizeof(Piece) + length, use))
    add_splice(make, builder,
               length == 2 ? look_up(make, str_skip(reference.str, 1), true, use)
                           : expand_reference(make, passage_slice(reference, 2, length - 1), use),
               use);
  make->depth--;
}

Word make_expand(Make *make, Passage passage) {
  if (!passage.str.len)
    return (Word){0};
  WordBuilder builder = {.arena = make->lint->arena};
  Span whole = text_span_of(passage.home, passage.str);
  for (size_t at = 0;
       !make->lint->exhausted && (at = str_find_char(passage.str, '$')) != STR_NOT_FOUND;) {
    add_written(&builder, passage_slice(passage, 0, at));
    passage.str = str_skip(passage.str, at);
    size_t length = reference_length(passage.str);
    if (length > passage.str.len) {
      make_report(make, text_span_of(passage.home, passage.str),
                  "this variable reference is never closed",
                  "close it, or write `$$` for a `$` that is meant for the shell");
      return word_finish(&builder, whole);
    }
    add_reference(make, &builder, passage_slice(passage, 0, length));
    passage.str = str_skip(passage.str, length);
  }
  if (passage.str.len)
    add_written(&builder, passage);
  return word_finish(&builder, whole);
}

void make_assign(Make *make, Str name, AssignKind kind, Passage value) {
  Arena *arena = make->lint->arena;
  Variable *variable = map_get(&make->variables, name);
  Span span = text_span_of(value.home, value.str);
  Word inherited = {0};
  bool keeps = kind == ASSIGN_DEFAULT || kind == ASSIGN_APPEND || make->conditionals;
  if (!variable && keeps && make_inherits(make, name, span, &inherited)) {
    variable = variable_holding(arena, inherited, true);
    map_put(arena, &make->variables, name, variable);
  }
  if (variable && (variable->is_overridden || (kind == ASSIGN_DEFAULT && !variable->may_be_unset)))
    return;
  bool appends = variable && kind == ASSIGN_APPEND;
  Part part = {.deferred = value};
  if (kind == ASSIGN_SHELL)
    part = (Part){.value = output_of(make, make_expand(make, value)), .is_received = true};
  else if (kind == ASSIGN_NOW || (appends && !variable->parts.items[0].deferred.home &&
                                  !variable->parts.items[0].is_received))
    part = (Part){.value = make_expand(make, value)};
  if (!appends) {
    Variable fresh = {.otherwise = make->conditionals || kind == ASSIGN_DEFAULT ? variable : NULL,
                      .may_be_unset = make->conditionals && !variable};
    variable = ARENA_CLONE(arena, fresh);
    map_put(arena, &make->variables, name, variable);
  }
  VEC_PUSH(arena, variable->parts, part);
}

void make_override(Make *make, Word operand) {
  Arena *arena = make->lint->arena;
  Word name = {0};
  Word value = {0};
  // An untrusted value there has had its finding.
  if (word_cut(arena, operand, STR("="), &name, &value) && str_is_name(name.prefix) && !name.open) {
    Variable *variable = variable_holding(
        arena, word_trust(value) > TRUST_UNKNOWN ? value_opaque(arena, value.span) : value, false);
    variable->is_overridden = true;
    map_put(arena, &make->variables, name.prefix, variable);
  }
}

bool make_exports(Make *make, Str name, Span use, Word *value) {
  Variable *variable = map_get(&make->variables, name);
  if (!variable || variable->expanding ||
      !(variable->is_overridden || make->exports_all || map_get(&make->exported, name) ||
        make_inherits(make, name, use, &(Word){0})))
    return false;
  *value = word_at(make->lint->arena, variable_value(make, variable, false, use), use);
  return true;
}

Str make_own_text(Make *make, Str name) {
  Variable *variable = map_get(&make->variables, name);
  return variable ? variable_value(make, variable, false, make->call.text.span).prefix : STR("");
}

void make_expand_unused(Make *make) {
  for (size_t i = 0; i < make->variables.entries.count; i++) {
    Variable *variable = make->variables.entries.items[i].value;
    // Under a command, make expands only those that it exports.
    if (make->call.command && variable && !variable->used)
      make_exports(make, make->variables.entries.items[i].key, make->call.command->span,
                   &(Word){0});
    for (size_t j = 0;
         !make->call.command && variable && !variable->used && j < variable->parts.count; j++)
      make_expand(make, variable->parts.items[j].deferred);
  }
}
