#include "lint/formats/github/fix.h"

#include "lint/formats/github/fix_edits.h"
#include "lint/formats/github/fix_powershell.h"
#include "lint/formats/github/names.h"
#include "lint/syntax/shell/context.h"

enum { LONGEST_NAME = 48 };

// One step's fix, while it is made.
typedef struct {
  Arena *arena;
  const FixSite *site;
  const Scalar *scalar;
  Str script;
  const Map *used;    // the names in the file, in capitals, and every line that holds a template
  Map in_script;      // the names in the script, in capitals
  Map maybe_set;      // names that the script may assign
  Map by_template;    // its text, to its variable's name
  Map variables;      // name, to the template
  Map counts;         // a name that is in use, to the last number tried after it
  bool can_add;       // variables to the step
  size_t reopened_at; // where the latest edit ends, if it opens single quotes again
} Mover;

static Str place_of(Arena *arena, Span span) {
  return str_from(arena_format(arena, "%p %u", (const void *)span.source, span.start));
}

void github_note_splices(Reader *reader, FixSite *site) {
  if (site->scope->shared || site->code->anchored)
    return;
  // A file that is read for several callers keeps the reading with the most untrusted templates.
  Str key = place_of(reader->arena, site->code->span);
  const FixSite *earlier = map_get(&reader->fix_sites, key);
  if (!earlier || earlier->splices.count < site->splices.count)
    map_put(reader->arena, &reader->fix_sites, key, site);
}

// In capitals, with an underscore for each run of other characters.
static Str capitals(Arena *arena, Str text) {
  Buffer name = {.arena = arena};
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (char_is_name(c))
      buffer_add_char(&name, (char)(char_is_letter(c) ? char_lower(c) - ('a' - 'A') : c));
    else if (name.len && name.data[name.len - 1] != '_')
      buffer_add_char(&name, '_');
  }
  return buffer_str(&name);
}

// A new variable's name has an underscore, so no other name can clash with it.
static void add_names(Arena *arena, Map *names, Str text) {
  while (text.len) {
    Str name = names_next(&text);
    if (str_contains(name, "_"))
      map_add(arena, names, capitals(arena, name));
  }
}

static const Map *names_in(Arena *arena, Map *by_file, const Source *source) {
  Map *names = map_get(by_file, str_from(source->path));
  if (names)
    return names;
  names = ARENA_NEW(arena, Map);
  map_put(arena, by_file, str_from(source->path), names);
  add_names(arena, names, source->text);
  for (Str rest = source->text, line; str_next(&rest, '\n', &line);)
    if (str_contains(line, ": ${{"))
      map_add(arena, names, str_trim(line));
  return names;
}

// The first path in an expression that may give its value.
static Str first_path(Arena *arena, const Expression *expression) {
  Str path = expression_path(arena, expression);
  size_t count = expression->operands.count;
  for (size_t i = expression->kind == EXPRESSION_AND ? count - 1 : 0; !path.len && i < count; i++)
    path = first_path(arena, expression->operands.items[i]);
  return path;
}

// Apart from the event's, a name keeps its context in front, so that it is never one that programs
// act on: `steps.git.outputs.dir` must not become GIT_DIR.
static Str name_for(Arena *arena, const Expression *expression) {
  Str path = first_path(arena, expression);
  if (!str_consume(&path, "github.event."))
    str_consume(&path, "github.");
  size_t outputs = str_find(path, STR(".outputs."), 0);
  if (outputs != STR_NOT_FOUND)
    path = str_concat(arena, str_slice(path, 0, outputs), str_skip(path, outputs + 8));
  Str name = capitals(arena, str_slice(path, 0, LONGEST_NAME));
  if (!str_is_name(name) || !str_contains(name, "_"))
    name = str_concat(arena, STR("EVENT_"), name.len ? name : STR("VALUE"));
  return name;
}

// A name that another step gives to the same template is free.
static bool is_in_use(const Mover *mover, Str name, Str template) {
  Str line = str_concat(mover->arena, str_concat(mover->arena, name, STR(": ")), template);
  return (map_get(mover->used, name) && !map_get(mover->used, line)) ||
         map_get(&mover->in_script, name) || map_get(&mover->variables, name) ||
         data_get(mover->site->scope->env, name);
}

static Str variable_for(Mover *mover, const Template *template) {
  Arena *arena = mover->arena;
  Str text = str_slice(mover->script, template->start, template->end);
  const Str *known = map_get(&mover->by_template, text);
  if (known)
    return *known;
  Str base = name_for(arena, template->expression.root);
  unsigned *count = map_get(&mover->counts, base);
  count = count ? count : ARENA_NEW(arena, unsigned);
  map_put(arena, &mover->counts, base, count);
  Str name = base;
  while (is_in_use(mover, name, text))
    name = str_from(arena_format(arena, "%.*s_%u", STR_ARG(base), ++*count + 1));
  map_put(arena, &mover->by_template, text, ARENA_CLONE(arena, name));
  map_put(arena, &mover->variables, name, ARENA_CLONE(arena, text));
  return name;
}

static bool has_string_with(const Expression *expression, const char *characters) {
  bool only_decides =
      expression->kind == EXPRESSION_EQUALS || expression->kind == EXPRESSION_COMPARISON;
  VEC_EACH (const Expression *const, operand, expression->operands)
    if (!only_decides && has_string_with(*operand, characters))
      return true;
  return expression->kind == EXPRESSION_STRING && str_contains_any(expression->text, characters);
}

// Whether it reads a variable of the step, which the step's other variables cannot.
static bool reads_step_env(const Expression *expression, const YamlNode *env) {
  const Expression *const *operands = expression->operands.items;
  if (expression->kind == EXPRESSION_CONTEXT)
    return env && str_equals_nocase(expression->text, STR("env"));
  if (expression->kind == EXPRESSION_ACCESS && operands[0]->kind == EXPRESSION_CONTEXT &&
      operands[1]->kind == EXPRESSION_STRING)
    return reads_step_env(operands[0], env) && github_input(env, operands[1]->text);
  for (size_t i = 0; i < expression->operands.count; i++)
    if (reads_step_env(operands[i], env))
      return true;
  return false;
}

// Whether the author wrote shell syntax into the value: it would be plain text in a variable.
static bool holds_syntax(const Splice *splice, const char *syntax) {
  for (size_t i = 0; i < splice->value.count; i++) {
    const Piece *piece = &splice->value.pieces[i];
    if (piece->hole ? piece->hole->structure && char_in('"', syntax)
                    : str_contains_any(piece->text, syntax))
      return true;
  }
  return has_string_with(splice->template->expression.root, syntax);
}

// An input or an output may be a list of arguments. A title or a branch name is not.
static bool is_one_word(const Splice *splice) {
  for (size_t i = 0; i < splice->value.count; i++) {
    const Hole *hole = splice->value.pieces[i].hole;
    if (hole_threat(hole, MAY_SPACE | MAY_NEWLINE) &&
        (hole->trust != TRUST_OUTSIDER || hole->weaker || hole->origin.kind != ORIGIN_EVENT))
      return false;
  }
  return !expression_calls(splice->template->expression.root, "join");
}

// The quotes are closed before the variable and opened again after it. A quote beside the template
// is taken over instead, which would leave an empty string.
static Rewrite out_of_single_quotes(Str script, Rewrite rewrite) {
  bool is_first = str_at(script, rewrite.start - 1) == '\'';
  bool is_last = str_at(script, rewrite.end) == '\'';
  rewrite.start -= is_first;
  rewrite.end += is_last;
  rewrite.before = is_first ? "\"${" : "'\"${";
  rewrite.after = is_last ? "}\"" : "}\"'";
  rewrite.syntax = "'";
  return rewrite;
}

static Rewrite shell_rewrite(Str script, const Template *template, ShellContext context) {
  static const char unquoted[] = " \t\n\"'\\$`;&|<>()*?[]{}~#";
  size_t start = template->start;
  size_t end = template->end;
  switch (context) {
  case CONTEXT_SINGLE:
    return out_of_single_quotes(script, (Rewrite){.start = start, .end = end});
  case CONTEXT_DOUBLE:
    return (Rewrite){start, end, "${", "}", "\"\\$`", false};
  case CONTEXT_HEREDOC:
    return (Rewrite){start, end, "${", "}", "\\$`", false};
  case CONTEXT_UNQUOTED:
  case CONTEXT_UNSPLIT:
    return start ? (Rewrite){start, end, "\"${", "}\"", unquoted, context == CONTEXT_UNQUOTED}
                 : (Rewrite){0};
  default:
    return (Rewrite){0};
  }
}

static bool keeps_meaning(const Splice *splice, Rewrite rewrite) {
  return rewrite.before && splice->template->expression.root &&
         !holds_syntax(splice, rewrite.syntax) && (!rewrite.splits || is_one_word(splice));
}

// `${{ env.NAME }}` needs no new variable.
static Str existing_variable(const Mover *mover, const Expression *expression) {
  if (expression->operands.count != 2 ||
      !str_starts_with(expression_path(mover->arena, expression), "env."))
    return STR("");
  Str name = expression->operands.items[1]->text;
  bool is_intact = str_is_name(name) && data_get(mover->site->scope->env, name) &&
                   !map_get(&mover->maybe_set, name);
  return is_intact ? name : STR("");
}

// A variable of the step that holds a template and nothing else serves for the same template.
static void note_step_variables(Mover *mover) {
  const YamlNode *env = yaml_get(mover->site->step, "env");
  for (size_t i = 0; yaml_is(env, YAML_MAPPING) && i < env->pairs.count; i++) {
    const Str *name = &env->pairs.items[i].key->value;
    if (str_is_name(*name) && !map_get(&mover->maybe_set, *name))
      map_put(mover->arena, &mover->by_template, yaml_string(env->pairs.items[i].value),
              ARENA_CLONE(mover->arena, *name));
  }
}

// Empty if the value cannot be had from a variable.
static Str variable_of(Mover *mover, const Template *template) {
  const Expression *expression = template->expression.root;
  Str name = existing_variable(mover, expression);
  if (name.len || !mover->can_add || reads_step_env(expression, yaml_get(mover->site->step, "env")))
    return name;
  return variable_for(mover, template);
}

static void add_edit(Mover *mover, Fix *fix, Rewrite rewrite, Str name) {
  Arena *arena = mover->arena;
  YamlStyle style = mover->site->code->style;
  Str text =
      str_from(arena_format(arena, "%s%.*s%s", rewrite.before, STR_ARG(name), rewrite.after));
  // Two templates in a row leave nothing to put between single quotes.
  if (fix->edits.count && mover->reopened_at == rewrite.start && str_consume(&text, "'\""))
    VEC_LAST(fix->edits).replacement.len -= yaml_escaped(arena, style, STR("\"'")).len;
  mover->reopened_at = str_ends_with(text, "'") ? rewrite.end : SIZE_MAX;
  VEC_PUSH(arena, fix->edits,
           (Edit){text_span(mover->scalar->text, rewrite.start, rewrite.end),
                  yaml_escaped(arena, style, text)});
}

static bool has_finding(Arena *arena, const FixSite *site, const Map *findings) {
  VEC_EACH (const Splice, splice, site->splices)
    if (map_get(findings, place_of(arena, splice->span)))
      return true;
  return false;
}

static void fix_site(Reader *reader, const FixSite *site, const Map *findings, Map *names_by_file) {
  Arena *arena = reader->arena;
  if (!has_finding(arena, site, findings))
    return;
  const Scalar *scalar = github_scalar(reader, site->code);
  Mover mover = {.arena = arena,
                 .site = site,
                 .scalar = scalar,
                 .script = scalar->text->str,
                 .used = names_in(arena, names_by_file, site->code->span.source),
                 .maybe_set = names_maybe_set(arena, scalar->text->str),
                 .can_add = step_can_take_variables(site->step)};
  add_names(arena, &mover.in_script, mover.script);
  note_step_variables(&mover);
  const Rewrite *rewrites = site->is_powershell ? powershell_rewrites(arena, scalar) : NULL;
  const ShellContext *contexts = rewrites ? NULL : shell_contexts(reader->lint, site->script);
  Fix *fix = ARENA_NEW(arena, Fix);
  fix->title = "Pass the value in a variable of the step";
  VEC_EACH (const Splice, splice, site->splices) {
    const Template *template = splice->template;
    Finding *finding = map_get(findings, place_of(arena, splice->span));
    Rewrite rewrite = rewrites ? rewrites[template - scalar->templates.items]
                               : shell_rewrite(mover.script, template, contexts[splice->piece]);
    Str name = finding && keeps_meaning(splice, rewrite) ? variable_of(&mover, template) : STR("");
    if (name.len) {
      add_edit(&mover, fix, rewrite, name);
      finding->fix = fix;
    }
  }
  if (mover.variables.entries.count)
    VEC_PUSH(arena, fix->edits, step_add_variables(arena, site->step, &mover.variables));
}

static bool wants_fix(const Finding *finding) {
  return finding->severity > SEVERITY_NOTE && strcmp(finding->rule, "shell-injection/001") == 0;
}

void github_offer_fixes(Reader *reader) {
  Map findings = {0};
  VEC_EACH (Finding, finding, reader->lint->findings)
    if (wants_fix(finding))
      map_put(reader->arena, &findings, place_of(reader->arena, finding->span), finding);
  Map names_by_file = {0};
  for (size_t i = 0; findings.entries.count && i < reader->fix_sites.entries.count; i++)
    fix_site(reader, reader->fix_sites.entries.items[i].value, &findings, &names_by_file);
  // A template has a finding for each value that callers pass, and one fix for them all.
  VEC_EACH (Finding, finding, reader->lint->findings) {
    const Finding *fixed = wants_fix(finding) && !finding->fix
                               ? map_get(&findings, place_of(reader->arena, finding->span))
                               : NULL;
    if (fixed)
      finding->fix = fixed->fix;
  }
}
