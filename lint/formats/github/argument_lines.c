#include "lint/formats/github/argument_lines.h"

#include "base/path.h"
#include "catalog/program.h"
#include "catalog/tables/action_commands.h"
#include "catalog/tables/base_images.h"
#include "lint/formats/github/dockerfile.h"
#include "lint/formats/github/script.h"

// Cuts a line into words at white space outside quotes.
typedef struct {
  Arena *arena;
  Words *words;
  WordBuilder word;
  Span span; // of the word so far; nowhere between words
  char quote;
} LineCutter;

static void end_word(LineCutter *cutter) {
  if (cutter->span.source)
    VEC_PUSH(cutter->arena, *cutter->words, word_finish(&cutter->word, cutter->span));
  cutter->span = (Span){0};
}

static void widen(LineCutter *cutter, Span span) {
  cutter->span = cutter->span.source ? span_through(cutter->span, span) : span;
}

static void keep(LineCutter *cutter, Piece piece, size_t start, size_t end) {
  piece.text = str_slice(piece.text, start, end);
  piece.span = piece.home && !piece.spliced ? text_span_of(piece.home, piece.text) : piece.span;
  widen(cutter, piece.span);
  if (start < end)
    word_add_piece(&cutter->word, piece);
}

// The runner knows only double quotes. A word in single ones is taken as its author meant it.
static void cut_text(LineCutter *cutter, Piece piece) {
  size_t start = 0;
  for (size_t at = 0; at < piece.text.len; at++) {
    char c = piece.text.data[at];
    bool escapes = c == '\\' && str_at(piece.text, at + 1) == '"';
    bool opens_word = start == at && !cutter->span.source;
    bool is_quote = cutter->quote ? c == cutter->quote : c == '"' || (c == '\'' && opens_word);
    bool is_gap = !cutter->quote && char_is_space(c);
    if (!escapes && !is_quote && !is_gap)
      continue;
    if (start < at || is_quote)
      keep(cutter, piece, start, at);
    if (is_gap)
      end_word(cutter);
    if (is_quote)
      cutter->quote = (char)(cutter->quote ? 0 : c);
    start = at + 1;
    at += escapes;
  }
  if (start < piece.text.len)
    keep(cutter, piece, start, piece.text.len);
}

// The text of a scalar with its templates filled in.
static Word filled(const Scope *scope, const YamlNode *node) {
  Arena *arena = scope->reader->arena;
  const Scalar *scalar = github_scalar(scope->reader, node);
  if (!scalar || yaml_is_null(node))
    return (Word){0};
  WordBuilder text = {.arena = arena};
  size_t done = 0;
  VEC_EACH (const Template, template, scalar->templates) {
    Span span = github_template_span(scalar, template);
    const Data *value = github_evaluate(scope, template->expression.root, span);
    word_add_text(&text, scalar->text, done, template->start);
    word_add_splice(&text, data_text(arena, value, span), span);
    done = template->end;
  }
  word_add_text(&text, scalar->text, done, scalar->text->str.len);
  return word_finish(&text, text_span(scalar->text, 0, scalar->text->str.len));
}

// A template is filled in before the line is cut, so its value can close a quote around it.
static void add_words(Arena *arena, Word text, Words *words) {
  LineCutter cutter = {.arena = arena, .words = words, .word = {.arena = arena}};
  for (size_t i = 0; i < text.count; i++) {
    Piece piece = text.pieces[i];
    if (!piece.hole) {
      cut_text(&cutter, piece);
      continue;
    }
    piece.splits = !cutter.quote || hole_threat(piece.hole, MAY_SYNTAX);
    widen(&cutter, piece.span);
    word_add_piece(&cutter.word, piece);
  }
  end_word(&cutter);
}

static void add_line(const Scope *scope, const YamlNode *line, Words *words) {
  add_words(scope->reader->arena, filled(scope, line), words);
}

static bool variable(const Setting *setting, Str name, Span use, Word *value) {
  return github_variable(setting->data, name, use, value);
}

// An `action` works on the files of the workspace. It may be null.
static void run_words(const Scope *scope, const char *action, Words words, Span span) {
  Reader *reader = scope->reader;
  if (action && words.count && scope->machine->disk.top) {
    github_run_command(scope, action, (Command){.span = span, .words = words}, (Map){0});
    return;
  }
  Setting setting = {.script_folder = reader->root.data,
                     .variable = variable,
                     .data = ARENA_CLONE(reader->arena, *scope)};
  if (words.count)
    lint_command(
        reader->lint,
        &(Command){.setting = ARENA_CLONE(reader->arena, setting), .span = span, .words = words},
        NULL);
}

// The runner mounts the workspace at a fixed place in an action's container.
static Words with_workspace(const Scope *scope, Words words) {
  Arena *arena = scope->reader->arena;
  for (size_t i = 0; i < words.count; i++) {
    Word rest = words.items[i];
    Span span = rest.span;
    WordBuilder word = {.arena = arena};
    for (Word before; word_cut(arena, rest, STR("/github/workspace"), &before, &rest);) {
      word_add_word(&word, before);
      word_add_expansion(
          &word, data_text(arena, data_member(arena, scope->github, STR("workspace"), span), span),
          span);
    }
    if (!word.pieces.count)
      continue;
    word_add_word(&word, rest);
    words.items[i] = word_finish(&word, span);
  }
  return words;
}

// "git" for `docker://alpine/git:2`.
static Str image_name(Str image) {
  Str name = path_basename(str_slice(image, 0, str_find_char(image, '@')));
  return str_slice(name, 0, str_find_char(name, ':'));
}

// An image's own entry point cannot be seen. One that is named after a program starts that program.
static void run_container(const Scope *scope, const YamlNode *image, const YamlNode *entry_point,
                          Words arguments, const char *action) {
  Arena *arena = scope->reader->arena;
  Str name = image_name(yaml_string(image));
  Word program = filled(scope, entry_point);
  const Grammar *first = arguments.count && word_is_known(arguments.items[0])
                             ? catalog_program(path_basename(arguments.items[0].prefix))
                             : NULL;
  bool names_program = first && (*first->language || !catalog_program(name));
  Words words = {0};
  if (program.count)
    VEC_PUSH(arena, words, program);
  else if (!names_program && !catalog_base_images_find(name))
    VEC_PUSH(arena, words, word_literal(arena, name, image->span));
  VEC_EACH (const Word, word, arguments)
    VEC_PUSH(arena, words, *word);
  run_words(scope, action, with_workspace(scope, words), image->span);
}

static void run_listed_command(const Scope *scope, const YamlNode *step, Str command) {
  Arena *arena = scope->reader->arena;
  Span span = yaml_get(step, "uses")->span;
  Words words = {0};
  size_t fixed = 0;
  for (Str word; str_next(&command, ' ', &word);) {
    if (str_consume(&word, "{")) {
      add_line(scope, github_input(yaml_get(step, "with"), str_slice(word, 0, word.len - 1)),
               &words);
    } else {
      VEC_PUSH(arena, words, word_literal(arena, word, span));
      fixed++;
    }
  }
  if (words.count > fixed)
    run_words(scope, NULL, words, span);
}

void github_run_argument_lines(const Scope *scope, const YamlNode *step, Str action) {
  const YamlNode *with = yaml_get(step, "with");
  if (str_starts_with(action, "docker://")) {
    Words arguments = {0};
    add_line(scope, github_input(with, STR("args")), &arguments);
    run_container(scope, yaml_get(step, "uses"), github_input(with, STR("entrypoint")), arguments,
                  action.data);
  }
  const ActionCommandsRow *end = catalog_action_commands + CATALOG_ACTION_COMMANDS_COUNT;
  for (const ActionCommandsRow *row = catalog_action_commands_find(action);
       row && row < end && str_is(action, row->action); row++)
    run_listed_command(scope, step, str_from(row->command));
}

// Empty unless the caller gives the input, or the action declares it.
static Word given_input(const Scope *scope, const char *name, Span span) {
  Arena *arena = scope->reader->arena;
  const Data *input = data_get(scope->inputs, str_from(name));
  return input ? word_at(arena, data_text(arena, input, span), span) : (Word){0};
}

// `entry_point` is empty for the image's own.
static const Data *run_phase(const Scope *scope, const YamlNode *runs, const Dockerfile *file,
                             Word entry_point, const Data *outputs) {
  Arena *arena = scope->reader->arena;
  const YamlNode *image = file->image;
  const YamlNode *list = yaml_get(runs, "args");
  Words words = entry_point.count ? (Words){0} : dockerfile_words(file, file->entry_point);
  if (entry_point.count)
    VEC_PUSH(arena, words, dockerfile_original(file, entry_point));
  size_t fixed = words.count;
  for (size_t i = 0; list && i < list->items.count; i++)
    VEC_PUSH(arena, words, filled(scope, list->items.items[i]));
  if (!list)
    add_words(arena, given_input(scope, "args", image->span), &words);
  if (!fixed && words.count) {
    run_container(scope, image, NULL, words, NULL);
    return outputs;
  }
  Words usual =
      entry_point.count || words.count > fixed ? (Words){0} : dockerfile_words(file, file->command);
  VEC_EACH (const Word, word, usual)
    VEC_PUSH(arena, words, *word);
  return words.count ? github_run_program(scope, image, with_workspace(scope, words), outputs)
                     : outputs;
}

const Data *github_run_container_action(const Scope *scope, const YamlNode *root,
                                        const Data *outputs) {
  const YamlNode *runs = yaml_get(root, "runs");
  if (!yaml_is(yaml_get(runs, "image"), YAML_SCALAR))
    return outputs;
  Scope inner = github_with_input_variables(*scope, scope->inputs, root->span);
  inner.env = github_add_env(scope, yaml_get(runs, "env"), inner.env);
  Dockerfile file = dockerfile_read(scope->reader, yaml_get(runs, "image"));
  Word before = filled(scope, yaml_get(runs, "pre-entrypoint"));
  Word own = filled(scope, yaml_get(runs, "entrypoint"));
  Word after = filled(scope, yaml_get(runs, "post-entrypoint"));
  if (before.count)
    run_phase(&inner, runs, &file, before, outputs);
  const Data *made = run_phase(
      &inner, runs, &file, own.count ? own : given_input(scope, "entrypoint", runs->span), outputs);
  if (after.count)
    run_phase(&inner, runs, &file, after, outputs);
  return made;
}

// The command of the words in `start`, then those of `line`, if that has a template.
static void run_line(const Scope *scope, const char *start, const YamlNode *line) {
  Arena *arena = scope->reader->arena;
  if (!github_has_template(line))
    return;
  Words words = {0};
  for (Str rest = str_from(start), word; str_next(&rest, ' ', &word);)
    VEC_PUSH(arena, words, word_literal(arena, word, line->span));
  add_line(scope, line, &words);
  run_words(scope, NULL, words, line->span);
}

// The runner puts the options and the ports on a command line as they are.
static void create_container(const Scope *scope, const YamlNode *container) {
  const YamlNode *image =
      yaml_is(container, YAML_SCALAR) ? container : yaml_get(container, "image");
  Word name = github_has_template(image) ? github_text(scope, image) : (Word){0};
  // Whoever names the image chooses the programs that run in it. A caller is meant to.
  if (name.count && name.pieces->hole && name.pieces->hole->trust == TRUST_OUTSIDER)
    run_words(scope, NULL, (Words){ARENA_CLONE(scope->reader->arena, name), 1, 0}, image->span);
  run_line(scope, "docker create", yaml_get(container, "options"));
  const YamlNode *ports = yaml_get(container, "ports");
  for (size_t i = 0; ports && i < ports->items.count; i++)
    run_line(scope, "docker create -p", ports->items.items[i]);
  const YamlNode *entry_point = yaml_get(container, "entrypoint");
  const YamlNode *command = yaml_get(container, "command");
  if (!image || !(entry_point || command))
    return;
  Scope inside = *scope;
  inside.env = github_add_env(scope, yaml_get(container, "env"), NULL);
  Words arguments = {0};
  add_line(scope, command, &arguments);
  run_container(&inside, image, entry_point, arguments, NULL);
}

void github_create_containers(const Scope *scope, const YamlNode *job) {
  create_container(scope, yaml_get(job, "container"));
  const YamlNode *services = yaml_get(job, "services");
  github_report_computed(scope, services);
  for (size_t i = 0; services && i < services->pairs.count; i++)
    create_container(scope, services->pairs.items[i].value);
}

void github_run_shell_line(const Scope *scope, const YamlNode *shell, Word folder) {
  Arena *arena = scope->reader->arena;
  Word line = filled(scope, shell);
  Command command = {.span = line.span, .folder = folder.count ? ARENA_CLONE(arena, folder) : NULL};
  WordBuilder whole = {.arena = arena};
  // The script is read by itself, and is not in the workspace.
  for (Word before; word_cut(arena, line, STR("{0}"), &before, &line);) {
    word_add_word(&whole, before);
    word_add_literal(&whole, STR("/dev/null"), command.span);
  }
  if (!whole.pieces.count)
    return;
  word_add_word(&whole, line);
  add_words(arena, word_finish(&whole, command.span), &command.words);
  github_run_command(scope, NULL, command, (Map){0});
}
