// What a command starts: the commands behind it and the scripts that it hands to a parser.
#include "base/map.h"
#include "base/path.h"
#include "catalog/tables/base_images.h"
#include "catalog/tables/readers.h"
#include "catalog/tables/shell_builtins.h"
#include "lint/model/list.h"
#include "lint/model/value.h"
#include "lint/programs/launches/printed_files.h"
#include "lint/programs/walk/scan.h"
#include "lint/syntax/shell/split.h"

static Words words_from(Words words, size_t first) {
  size_t count = words.count > first ? words.count - first : 0;
  return (Words){count ? words.items + first : NULL, count, count};
}

static const ValueUse *value_of_kind(const Walk *walk, ValueKind kind) {
  for (size_t i = walk->values.count; i > 0; i--)
    if (walk->values.items[i - 1].spec->kind == kind)
      return &walk->values.items[i - 1];
  return NULL;
}

static Word unknown_word(Arena *arena, const char *origin, Span span) {
  const Hole *hole = hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING, origin, span, "is not known");
  return word_from_hole(arena, hole, span);
}

static bool no_variable(const Exports *exports, Str name, Span use, Word *value) {
  (void)exports, (void)name, (void)use, (void)value;
  return false;
}

static bool no_file(const Exports *exports, Word path, Word *contents) {
  (void)exports, (void)path, (void)contents;
  return false;
}

static void set_variables(Scan *scan, Command *nested) {
  Command outer = *scan->walk->command;
  Map assigned = {0};
  VEC_EACH (Assignment, assignment, outer.environment)
    map_put(scan->arena, &assigned, assignment->name.prefix, assignment);
  outer.environment = (Assignments){0};
  VEC_EACH (const ValueUse, use, scan->walk->values) {
    if (use->spec->kind != KIND_VARIABLE && use->spec->kind != KIND_VARIABLES)
      continue;
    Word word = use->value;
    Assignment next = {.name = word};
    // `docker run -e NAME` passes on the outer value.
    const Assignment *passed = word.open ? NULL : map_get(&assigned, word.prefix);
    if (passed)
      next.value = passed->value;
    if (passed || word_cut(scan->arena, word, STR("="), &next.name, &next.value) ||
        (!word.open && command_variable(&outer, word.prefix, word.span, &next.value)))
      VEC_PUSH(scan->arena, nested->environment, next);
  }
}

// A nested command with everything but its words.
static Command surroundings(Scan *scan) {
  static const Exports nothing = {.variable = no_variable, .read_file = no_file};
  const Walk *walk = scan->walk;
  Command nested = *walk->command;
  nested.wrapper = walk;
  nested.redirections = (Words){0};
  // With no room left, a push copies the vector and leaves the outer command's alone.
  nested.environment.capacity = nested.environment.count;
  if (walk_has_tag(walk, "elsewhere")) {
    Word folder = value_opaque(scan->arena, nested.span);
    nested.folder = ARENA_CLONE(scan->arena, folder);
    nested.exports = &nothing;
    nested.environment = (Assignments){0};
  }
  const ValueUse *folder = value_of_kind(walk, KIND_FOLDER);
  if (folder)
    command_enter_folder(scan->arena, &nested, folder->value);
  set_variables(scan, &nested);
  return nested;
}

static void add_nested(Scan *scan, Command nested, Words words) {
  if (!words.count)
    return;
  nested.words = words;
  if (words.items[0].span.source)
    nested.span = span_through(words.items[0].span, VEC_LAST(words).span);
  VEC_PUSH(scan->arena, scan->walk->nested, nested);
}

static Word fill_placeholder(Arena *arena, Word word, Str placeholder, Word filling) {
  WordBuilder builder = {.arena = arena};
  bool filled = false;
  // Quotes, or the shell's reading of braces, may have cut the placeholder in two.
  if (!word_has_holes(word) && str_find(word.prefix, placeholder, 0) != STR_NOT_FOUND)
    word = word_literal(arena, word.prefix, word.span);
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    size_t at = piece.hole ? STR_NOT_FOUND : str_find(piece.text, placeholder, 0);
    for (; at != STR_NOT_FOUND; at = str_find(piece.text, placeholder, 0)) {
      Piece before = piece;
      before.text.len = at;
      word_add_piece(&builder, before);
      word_add_expansion(&builder, filling, word.span);
      piece.text = str_skip(piece.text, at + placeholder.len);
      filled = true;
    }
    word_add_piece(&builder, piece);
  }
  if (!filled)
    return word;
  Word result = word_finish(&builder, word.span);
  result.notation = word.notation;
  return result;
}

// Empty if the input is appended instead.
static Str find_placeholder(const Walk *walk) {
  Str placeholder = {0};
  VEC_EACH (const OptionUse, use, walk->options)
    if (use->spec && use->spec->value_count && use->spec->values[0].kind == KIND_PLACEHOLDER)
      placeholder = use->values.count ? use->values.items[0].prefix : STR("{}");
  return placeholder;
}

static void add_command_with_input(Scan *scan) {
  Arena *arena = scan->arena;
  Command nested = surroundings(scan);
  Span span = scan->words[0].span;
  Word item = unknown_word(arena, "standard input", span);
  Str placeholder = find_placeholder(scan->walk);
  const Word *delimiter = walk_option_value(scan->walk, "-d");
  bool by_records = placeholder.len || walk_option(scan->walk, "-0") ||
                    (delimiter && (word_is(*delimiter, "\\n") || word_is(*delimiter, "\n")));
  if (nested.input && !nested.setting->running)
    item = value_store(arena, (by_records ? value_record : value_part)(arena, *nested.input, span),
                       span, "made into arguments by", scan->walk->program);
  nested.input = NULL;
  Words words = {0};
  VEC_EACH (const Word, word, scan->rest)
    VEC_PUSH(arena, words,
             placeholder.len ? fill_placeholder(arena, *word, placeholder, item) : *word);
  item.repeats = true;
  if (words.count && !placeholder.len)
    VEC_PUSH(arena, words, item);
  add_nested(scan, nested, words);
}

// The program reads the words of the text, and those after it, as its own arguments again.
static void add_command_from_text(Scan *scan) {
  Arena *arena = scan->arena;
  Command nested = surroundings(scan);
  Word text = value_mark(arena, scan->rest.items[0], MARK_REPORTED, 0);
  Split split = shell_split(arena, text);
  Words words = {0};
  // `env` has escapes of its own.
  if (split.obstacle || split.stages.count != 1 || word_contains(arena, text, "\\")) {
    VEC_PUSH(arena, words, unknown_word(arena, "a command string", text.span));
    add_nested(scan, nested, words);
    return;
  }
  const Stage *stage = &split.stages.items[0];
  VEC_EACH (const Assignment, assignment, stage->environment)
    VEC_PUSH(arena, nested.environment, *assignment);
  VEC_PUSH(arena, words, scan->words[0]);
  VEC_EACH (const Word, word, stage->words)
    VEC_PUSH(arena, words, *word);
  for (size_t i = 1; i < scan->rest.count; i++)
    VEC_PUSH(arena, words, scan->rest.items[i]);
  add_nested(scan, nested, words);
}

// A script in the program's own language.
static void add_script(Scan *scan, ScriptPlace place, Word word, Words arguments) {
  const Grammar *grammar = scan->walk->grammar;
  const Language *language = language_by_id(str_from(grammar->language));
  const char *parser = *grammar->parser ? grammar->parser : walk_name(scan->arena, scan->walk);
  if (place != SCRIPT_INLINE || language)
    VEC_PUSH(scan->arena, scan->walk->scripts,
             (Script){place, language, parser, word, arguments, NULL, NULL});
}

static Script *add_shell_text(Scan *scan, ScriptPlace place, Word text, Words arguments) {
  const char *parser = walk_name(scan->arena, scan->walk);
  if (!walk_has_tag(scan->walk, "shell") && !walk_has_tag(scan->walk, "builtin"))
    parser = arena_format(scan->arena, "the shell behind %s", parser);
  VEC_PUSH(scan->arena, scan->walk->scripts,
           (Script){place, &language_shell, parser, text, arguments, NULL, NULL});
  return &VEC_LAST(scan->walk->scripts);
}

static void add_shell_operand(Scan *scan, const ValueUse *use, Words arguments) {
  Script *script = add_shell_text(scan, SCRIPT_INLINE, use->value, arguments);
  size_t next = use->word + 1;
  if (!use->option.len && walk_has_tag(scan->walk, "shell") && next < scan->count)
    script->name = &scan->words[next];
}

static void add_started_shell(Scan *scan, ScriptPlace place, Word text) {
  Script *script = add_shell_text(scan, place, text, (Words){0});
  if (walk_has_tag(scan->walk, "elsewhere")) {
    Command remote = surroundings(scan);
    script->surroundings = ARENA_CLONE(scan->arena, remote);
  }
}

static void add_shell_words(Scan *scan) {
  if (!scan->rest.count) {
    if (walk_has_tag(scan->walk, "elsewhere"))
      add_started_shell(scan, SCRIPT_INPUT, (Word){0});
    return;
  }
  WordBuilder builder = {.arena = scan->arena};
  const Word *culprit = scan->rest.items;
  Trust worst = TRUST_TRUSTED;
  VEC_EACH (const Word, word, scan->rest) {
    if (word != scan->rest.items)
      word_add_literal(&builder, STR(" "), word->span);
    word_add_word(&builder, *word);
    if (word_trust(*word) > worst) {
      worst = word_trust(*word);
      culprit = word;
    }
  }
  Word text = word_finish(&builder, span_through(culprit->span, VEC_LAST(scan->rest).span));
  add_started_shell(scan, SCRIPT_INLINE, text);
}

// GNU Parallel quotes each argument, and puts it in place of `{}` or at the end of the shell text.
// With no text before `:::`, the arguments are the commands.
static void add_job(Scan *scan) {
  Arena *arena = scan->arena;
  const Command *command = scan->walk->command;
  Words words = scan->rest;
  size_t length = 0;
  while (length < words.count && !str_starts_with(words.items[length].prefix, ":::"))
    length++;
  Span span = scan->words[0].span;
  Word item = length + 1 < words.count ? list_any(arena, words_from(words, length + 1))
              : command->input         ? value_part(arena, *command->input, span)
                                       : unknown_word(arena, "standard input", span);
  if (length)
    item = value_mark(arena, item, MARK_SHELL_QUOTED, 0);
  scan->rest = (Words){0};
  bool is_placed = false;
  for (size_t i = 0; i < length; i++) {
    is_placed = is_placed || word_contains(arena, words.items[i], "{}");
    VEC_PUSH(arena, scan->rest, fill_placeholder(arena, words.items[i], STR("{}"), item));
  }
  if (!is_placed)
    VEC_PUSH(arena, scan->rest, item);
  add_shell_words(scan);
}

bool word_names_standard_input(Word word) {
  return word_is_known(word) && str_in(word.prefix, "- /dev/stdin /dev/fd/0 /proc/self/fd/0");
}

static void add_script_operand(Scan *scan) {
  bool is_file = scan->rest.count && !word_names_standard_input(scan->rest.items[0]);
  add_script(scan, is_file ? SCRIPT_FILE : SCRIPT_INPUT, is_file ? scan->rest.items[0] : (Word){0},
             words_from(scan->rest, 1));
}

static bool image_runs_its_arguments(Word image) {
  Str name = image.prefix;
  str_consume(&name, "docker.io/");
  str_consume(&name, "library/");
  name = str_slice(name, 0, str_find_char(name, '@'));
  name = str_slice(name, 0, str_find_char(name, ':'));
  return (!image.open || str_contains_any(image.prefix, ":@")) && catalog_base_images_find(name);
}

// Most images have an entry point, and a value after the image is then only its argument.
static Words command_words(const Scan *scan) {
  const Walk *walk = scan->walk;
  if (!scan->rest.count || scan->rest.items[0].prefix.len || !walk_has_tag(walk, "entry-point") ||
      !walk->operands.count || image_runs_its_arguments(walk->operands.items[0]))
    return scan->rest;
  Words words = scan->rest;
  words.items = arena_copy(scan->arena, words.items, words.count * sizeof *words.items);
  words.capacity = words.count;
  words.items[0] = value_mark(scan->arena, words.items[0], MARK_REPORTED, 0);
  return words;
}

// `gh copilot -p a` is `copilot -p a`.
static Words with_namesake(const Scan *scan) {
  Words words = {0};
  size_t at = scan->count - 1;
  while (at && scan->walk->arguments[at].role != ROLE_SUBCOMMAND)
    at--;
  VEC_PUSH(scan->arena, words, scan->words[at]);
  VEC_EACH (const Word, word, scan->rest)
    VEC_PUSH(scan->arena, words, *word);
  return words;
}

static void add_rest(Scan *scan) {
  // A bare `python3` or `ssh -N host` inside a loop is not there to read the loop's input. In
  // `curl ... | (cd a && sh)` it is.
  const Command *command = scan->walk->command;
  if (!scan->rest.count && scan->rest_kind != KIND_INPUT_SCRIPT && command->inherits_input &&
      !(scan->rest_kind == KIND_SCRIPT && command->input &&
        word_marks(*command->input) & MARK_DOWNLOAD))
    return;
  switch (scan->rest_kind) {
  case KIND_COMMAND:
    add_nested(scan, surroundings(scan),
               (walk_has_tag(scan->walk, "namesake") ? with_namesake : command_words)(scan));
    break;
  case KIND_INPUT_COMMAND:
    add_command_with_input(scan);
    break;
  case KIND_COMMAND_TEXT:
    add_command_from_text(scan);
    break;
  case KIND_SHELL_WORDS:
    add_shell_words(scan);
    break;
  case KIND_JOB:
    add_job(scan);
    break;
  case KIND_SCRIPT:
    add_script_operand(scan);
    break;
  case KIND_INPUT_SCRIPT:
    add_script(scan, SCRIPT_INPUT, (Word){0}, scan->rest);
    break;
  default:
    break;
  }
}

// The input stands in for the option that gives program text, and takes its wording.
static void add_code_from_input(Scan *scan) {
  Walk *walk = scan->walk;
  const Word *input = walk->command->input;
  if (!input || walk->command->inherits_input || !walk_has_tag(walk, "code-on-input") ||
      value_of_kind(walk, KIND_CODE) || value_of_kind(walk, KIND_CONFIG))
    return;
  for (size_t i = 0; i < walk->grammar->danger_count; i++) {
    const OptionSpec *option = walk->grammar->dangers[i];
    if (option->value_count && option->values[0].kind == KIND_CODE) {
      VEC_PUSH(scan->arena, walk->values,
               (ValueUse){option->values, *input, 0, {0}, option->why, option->instead, false});
      return;
    }
  }
}

// `find` puts a file's name for `{}`, even inside a word. That matters where an outsider chose it.
static Words with_found_names(const Scan *scan, Words words) {
  const Hole *names = untrusted_file_names(scan->arena, scan->walk);
  if (!names)
    return words;
  Words filled = {0};
  VEC_EACH (const Word, word, words)
    VEC_PUSH(scan->arena, filled,
             fill_placeholder(scan->arena, *word, STR("{}"),
                              word_from_hole(scan->arena, names, word->span)));
  return filled;
}

// `bun run NAME` takes a file as well as the name of a package's script.
static bool names_own_script(const Scan *scan, const ValueUse *use) {
  const Language *language = language_by_id(str_from(scan->walk->grammar->language));
  return language && !use->option.len && use->value.count &&
         path_has_extension(use->value.pieces[use->value.count - 1].text, language->extensions);
}

void scan_find_started(Scan *scan) {
  add_code_from_input(scan);
  Words arguments = scan->rest_kind == KIND_ARGUMENTS ? scan->rest : (Words){0};
  VEC_EACH (const ValueUse, use, scan->walk->values) {
    if (use->spec->kind == KIND_SHELL)
      add_shell_operand(scan, use, arguments);
    if (use->spec->kind == KIND_PACKAGE && names_own_script(scan, use))
      add_script(scan, SCRIPT_FILE, use->value, arguments);
    // arg-injection/002 reports the values in program text.
    if (use->spec->kind == KIND_CODE)
      add_script(scan, SCRIPT_INLINE, value_mark(scan->arena, use->value, MARK_REPORTED, 0),
                 arguments);
  }
  if (scan->commands.count) {
    Command nested = surroundings(scan);
    VEC_EACH (const Words, words, scan->commands)
      add_nested(scan, nested, with_found_names(scan, *words));
  }
  add_rest(scan);
}

static bool begins_presumed_command(Arena *arena, const Walk *walk, size_t index) {
  const Word *word = &walk->command->words.items[index];
  if (walk->arguments[index].grammar || !word_is_known(*word))
    return false;
  bool follows_marker = !walk->grammar && word_is(word[-1], "--");
  Str option = word[1].prefix;
  bool takes_text = str_consume(&option, "-") && str_ends_with(option, "c") &&
                    strspn(str_terminated(arena, option), "eilouvx") == option.len - 1;
  const Grammar *program =
      follows_marker || takes_text ? catalog_program(path_basename(word->prefix)) : NULL;
  return program && !grammar_has_tag(program, "builtin") &&
         (follows_marker || grammar_has_tag(program, "shell"));
}

const Command *walk_presumed_command(Arena *arena, const Walk *walk) {
  Words words = walk->command->words;
  size_t first = 1;
  while (first + 1 < words.count && !begins_presumed_command(arena, walk, first))
    first++;
  // What is handed to a runner is judged under its profile.
  if (first + 1 >= words.count || !walk->program.len ||
      str_in(walk->program, "execvet traust traust.cli") ||
      catalog_shell_builtins_find(walk->program) || catalog_readers_find(walk->program))
    return NULL;
  // What it starts may run in a sandbox or on another machine.
  Grammar presumed = {.name = str_terminated(arena, walk->program), .tags = "elsewhere"};
  presumed.aliases = presumed.path = presumed.about = presumed.ends = presumed.insert = "";
  presumed.fix = presumed.language = presumed.parser = presumed.leaders = "";
  Scan scan = {.arena = arena, .walk = ARENA_CLONE(arena, *walk)};
  scan.walk->grammar = ARENA_CLONE(arena, presumed);
  add_nested(&scan, surroundings(&scan), words_from(words, first));
  return &VEC_LAST(scan.walk->nested);
}
