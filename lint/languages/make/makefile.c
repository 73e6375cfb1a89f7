// Reads a makefile as make does, in two phases: first its variables and rules, then each recipe
// with the variables as they stand at the end. Both sides of a conditional are read.
#include "lint/interp/script_paths.h"
#include "lint/languages/make/rules.h"

typedef struct {
  Make make;
  Passage rest;
  char recipe_prefix;
  bool one_shell;
  bool in_rule;
  MakeRules rules;
  Map included; // a set of paths
} Makefile;

static Passage trimmed(Passage passage) {
  return (Passage){passage.home, str_trim(passage.str)};
}

// With its continuation lines.
static Passage next_line(Makefile *file) {
  Str text = file->rest.str;
  size_t end = str_find_char(text, '\n');
  while (end != STR_NOT_FOUND && make_is_continued(text, end))
    end = str_find(text, STR("\n"), end + 1);
  Passage line = passage_slice(file->rest, 0, end);
  file->rest.str = str_skip(text, line.str.len + 1);
  return line;
}

// Outside a recipe a continuation is a space. Inside one it stays, less the next line's prefix.
static Passage join_lines(Arena *arena, Passage line, char recipe_prefix) {
  if (!str_contains(line.str, "\n"))
    return line;
  TextBuilder joined = {.source = line.home->source, .bytes = {.arena = arena}};
  for (size_t at = 0; at < line.str.len; at++) {
    Str written = str_slice(line.str, at, at + 1);
    Span span = text_span_of(line.home, written);
    bool in_break = str_is(written, "\n") || str_starts_with(str_skip(line.str, at), "\\\n");
    text_add(&joined, in_break && !recipe_prefix ? STR(" ") : written, span.start, span.end);
    at += recipe_prefix && str_is(written, "\n") && str_at(line.str, at + 1) == recipe_prefix;
  }
  const Text *text = text_finish(&joined);
  return (Passage){text, text->str};
}

static Str first_word(Str text) {
  size_t length = 0;
  while (length < text.len && !char_is_space(text.data[length]) && text.data[length] != '(')
    length++;
  return str_slice(text, 0, length);
}

static Passage after_first_word(Passage line) {
  return trimmed(passage_slice(line, first_word(line.str).len, SIZE_MAX));
}

static Passage without_modifiers(Passage line) {
  line = trimmed(line);
  while (str_in(first_word(line.str), "export override private"))
    line = after_first_word(line);
  return line;
}

// False unless the line is `NAME = value`, with any of make's operators.
static bool read_assignment(Makefile *file, Passage line, bool for_one_target) {
  line = without_modifiers(passage_slice(line, 0, make_find(line.str, "#")));
  size_t equals = make_find(line.str, ":=");
  size_t name_end = equals;
  while (str_at(line.str, equals) == ':')
    equals++;
  if (str_at(line.str, equals) != '=')
    return false;
  char sign = str_at(line.str, equals - 1);
  name_end -= char_in(sign, "?+!");
  AssignKind kind = sign == '+'                     ? ASSIGN_APPEND
                    : sign == '!'                   ? ASSIGN_SHELL
                    : sign == '?' || for_one_target ? ASSIGN_DEFAULT
                    : sign == ':'                   ? ASSIGN_NOW
                                                    : ASSIGN_DEFERRED;
  Str name = str_trim(word_outline(file->make.lint->arena,
                                   make_expand(&file->make, passage_slice(line, 0, name_end))));
  Passage value = trimmed(passage_slice(line, equals + 1, SIZE_MAX));
  if (str_is(name, ".RECIPEPREFIX"))
    file->recipe_prefix =
        (char)(value.str.len && value.str.data[0] != '$' ? value.str.data[0] : '\t');
  make_assign(&file->make, name, kind, value);
  return true;
}

static void read_define(Makefile *file, Passage header) {
  Passage body = file->rest;
  for (size_t depth = 1; file->rest.str.len;) {
    Str line = next_line(file).str;
    Str word = first_word(str_trim(line));
    depth += str_is(word, "define");
    if (!str_is(word, "endef") || --depth)
      continue;
    Str name = after_first_word(header).str;
    make_assign(&file->make, str_slice(name, 0, make_find(name, " \t:+?=")), ASSIGN_DEFERRED,
                trimmed(passage_slice(body, 0, (size_t)(line.data - body.str.data))));
    return;
  }
  make_report(&file->make, text_span_of(header.home, header.str),
              "this `define` is never closed, so the rest of the file was not checked",
              "end it with `endef`");
}

static void add_recipe_line(Makefile *file, Passage line) {
  VEC_PUSH(file->make.lint->arena, VEC_LAST(file->rules).recipe, line);
}

static void read_rule(Makefile *file, Passage line, size_t colon) {
  file->one_shell = file->one_shell || str_is(str_trim(str_slice(line.str, 0, colon)), ".ONESHELL");
  size_t end = make_find(line.str, ";#");
  Passage head = passage_slice(line, 0, end);
  if (read_assignment(file, passage_slice(head, colon + 1, SIZE_MAX), true))
    return;
  MakeRule rule = {.targets = make_expand(&file->make, passage_slice(head, 0, colon))};
  size_t after = colon + 1 + (str_at(head.str, colon + 1) == ':');
  rule.prerequisites = make_expand(&file->make, passage_slice(head, after, SIZE_MAX));
  file->in_rule = true;
  VEC_PUSH(file->make.lint->arena, file->rules, rule);
  if (str_at(line.str, end) == ';')
    add_recipe_line(file, passage_slice(line, end + 1, SIZE_MAX));
}

static void read_lines(Makefile *file, const Text *text);

// Only where a command says which folder make works in. Each file is read once.
static void read_included(Makefile *file, Passage names) {
  Make *make = &file->make;
  Lint *lint = make->lint;
  Word all = make_expand(make, names);
  Str rest = make->call.command ? word_outline(lint->arena, all) : STR("");
  for (Str name; make_next_word(&rest, &name);) {
    const Source *source =
        script_at(lint, &make->surroundings, word_literal(lint->arena, name, all.span));
    if (!source && (str_contains(name, "*") || str_contains(name, OUTLINED_HOLE)))
      make_report(make, all.span, "it is not known which file this is, so it was not read",
                  "name each file by its path in the repository");
    if (!source || !map_add(lint->arena, &file->included, str_from(source->path)) ||
        !lint_enter(lint, all.span))
      continue;
    read_lines(file, lint_text_of(lint, source));
    lint_leave(lint);
  }
}

// `code` is the line without its modifiers and its comment.
static void note_exports(Make *make, Str line, Str code) {
  bool exports = str_is(first_word(line), "export");
  make->exports_all =
      make->exports_all || (exports && !code.len) || str_starts_with(line, ".EXPORT_ALL_VARIABLES");
  Str names = str_slice(code, 0, make_find(code, ":+?!="));
  for (Str name; exports && make_next_word(&names, &name);)
    map_add(make->lint->arena, &make->exported, name);
}

static void read_statement(Makefile *file, Passage line) {
  Passage code = without_modifiers(passage_slice(line, 0, make_find(line.str, "#")));
  Str keyword = first_word(code.str);
  note_exports(&file->make, str_trim(line.str), code.str);
  if (!code.str.len || str_in(keyword, "ifeq ifneq ifdef ifndef else endif")) {
    file->make.conditionals += str_starts_with(keyword, "if");
    file->make.conditionals -= file->make.conditionals && str_is(keyword, "endif");
    make_expand(&file->make, code);
    return;
  }
  file->in_rule = false;
  size_t colon = make_find(line.str, ":#");
  if (str_is(keyword, "define"))
    read_define(file, code);
  else if (read_assignment(file, line, false))
    return;
  else if (str_at(line.str, colon) == ':')
    read_rule(file, line, colon);
  else if (str_in(keyword, "include -include sinclude"))
    read_included(file, after_first_word(code));
  else if (str_in(keyword, "vpath unexport undefine load -load") || str_contains(code.str, "$") ||
           str_starts_with(str_trim(line.str), "export"))
    make_expand(&file->make, code);
  else
    make_report(&file->make, text_span_of(code.home, code.str),
                "this line is not a rule, an assignment or a recipe line, and was not checked",
                "a recipe line follows a rule and begins with a tab, not with spaces");
}

static void read_lines(Makefile *file, const Text *text) {
  Lint *lint = file->make.lint;
  Passage outer = file->rest;
  file->rest = (Passage){text, text->str};
  while (file->rest.str.len && lint_can_go_on(lint, (Span){text->source, 0, 0})) {
    Passage line = next_line(file);
    if (file->in_rule && str_at(line.str, 0) == file->recipe_prefix)
      add_recipe_line(
          file, join_lines(lint->arena, passage_slice(line, 1, SIZE_MAX), file->recipe_prefix));
    else if (line.str.len)
      read_statement(file, join_lines(lint->arena, line, 0));
  }
  file->rest = outer;
  file->in_rule = false;
}

static Word read_makefile(Lint *lint, const Code *code) {
  Makefile *file = ARENA_NEW(lint->arena, Makefile);
  *file = (Makefile){.make = {.lint = lint, .setting = *code->setting}, .recipe_prefix = '\t'};
  file->make.surroundings.setting = &file->make.setting;
  if (code->command && code->command->words.count)
    make_enter_call(&file->make, code);
  read_lines(file, code->text.pieces[0].home);
  make_run_recipes(&file->make, file->rules, file->one_shell);
  return (Word){0};
}

const Language language_make = {.id = "make",
                                .name = "make",
                                .extensions = "mk",
                                .file_names = "Makefile makefile GNUmakefile",
                                .interpreters = "make",
                                .whole_files = true,
                                .read = read_makefile};
