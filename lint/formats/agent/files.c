// The JSON files of agents: which they are, whose they are, and the files that they name.
#include "base/path.h"
#include "catalog/tables/agent_files.h"
#include "catalog/tables/agent_variables.h"
#include "lint/formats/agent/reader.h"
#include "lint/model/disk.h"
#include "lint/model/value.h"
#include "lint/syntax/json/jsonc.h"

bool agent_variable(Arena *arena, const AgentFolders *folders, Str name, Span use, Word *value) {
  const AgentVariablesRow *row = catalog_agent_variables_find(name);
  if (!row)
    return false;
  const char *path = row->value == AGENT_VARIABLES_VALUE_PLUGIN    ? folders->plugin
                     : row->value == AGENT_VARIABLES_VALUE_PROJECT ? folders->project
                     : row->value == AGENT_VARIABLES_VALUE_SKILL   ? folders->skill
                                                                   : NULL;
  if (row->value == AGENT_VARIABLES_VALUE_SEPARATOR)
    *value = word_literal(arena, STR("/"), use);
  else if (row->value == AGENT_VARIABLES_VALUE_PROMPT)
    *value = word_from_hole(
        arena, hole_new(arena, TRUST_CALLER, MAY_ANYTHING, row->name, use, "is the prompt"), use);
  else
    *value = word_from_hole(arena, hole_for_path(arena, row->name, path), use);
  return true;
}

static bool variable(const Setting *setting, Str name, Span use, Word *value) {
  const AgentReader *reader = setting->data;
  const YamlNode *set = map_get(reader->variables, name);
  if (set)
    *value = word_literal(reader->arena, set->value, use);
  return agent_variable(reader->arena, &reader->folders, name, use, value) || set;
}

// Claude Code runs that file as shell text before each command.
static void write_file(const Setting *setting, Word path, Word contents, Span span) {
  const AgentReader *reader = setting->data;
  contents.span = (Span){0}; // a finding stands at the value
  if (word_has_origin(path, ORIGIN_VARIABLE, "CLAUDE_ENV_FILE") &&
      word_trust(contents) > TRUST_UNKNOWN)
    lint_code_text(reader->lint, &(Code){.setting = setting,
                                         .text = contents,
                                         .language = &language_shell,
                                         .command = &(Command){.setting = setting, .span = span},
                                         .parser = "the agent's shell",
                                         .help = "quote the value with `printf %q`"});
}

AgentReader agent_reader_at(const AgentReader *outer, Str folder, bool is_plugin) {
  Arena *arena = outer->arena;
  AgentReader *reader = ARENA_CLONE(arena, *outer);
  const char *path = str_terminated(arena, folder);
  // A plugin's `.mcp.json` looks like a project's.
  reader->folders = (AgentFolders){.project = is_plugin ? NULL : path, .plugin = path};
  Setting setting = {.tripwire = TRIPWIRE_DOWNLOADS,
                     .script_folder = path,
                     .runs_own_scripts = true,
                     .variable = variable,
                     .data = reader};
  reader->server_setting = ARENA_CLONE(arena, setting);
  setting.hostile_checkout = is_plugin;
  setting.write_file = write_file;
  setting.disk = is_plugin ? ARENA_NEW(arena, Disk) : NULL;
  reader->hook_setting = ARENA_CLONE(arena, setting);
  return *reader;
}

static void note_extension(Lint *lint, Span span, const char *what) {
  if (span.source)
    lint_syntax(lint, SEVERITY_NOTE, span,
                arena_format(lint->arena, "the agent that owns this file rejects %s", what),
                "the file was checked, since other tools read it; remove this for the agent");
}

static void read_file(const AgentReader *reader, const Source *source, const char *layouts,
                      AgentFilesSyntax syntax) {
  Lint *lint = reader->lint;
  Jsonc json = jsonc_parse(lint, source);
  if (json.error)
    lint_syntax(lint, SEVERITY_ERROR, json.error_span, json.error,
                "nothing in this file was checked; correct it and check again");
  if (!json.root)
    return;
  if (syntax == AGENT_FILES_SYNTAX_STRICT)
    note_extension(lint, json.comment, "a comment");
  if (syntax != AGENT_FILES_SYNTAX_LOOSE)
    note_extension(lint, json.trailing_comma, "a trailing comma");
  if (json.root->kind == YAML_SCALAR)
    lint_syntax(lint, SEVERITY_ERROR, json.root->span,
                "the top level of this file is not an object",
                "nothing in this file was checked; write its settings between `{` and `}`");
  AgentReader file = *reader;
  file.plugin_root = yaml_string(yaml_get(yaml_get(json.root, "metadata"), "pluginRoot"));
  agent_read_layouts(&file, json.root, layouts);
}

void agent_read_named_file(const AgentReader *reader, const YamlNode *path, const char *layouts) {
  Arena *arena = reader->arena;
  if (!reader->folders.plugin || !path_has_extension(path->value, "json"))
    return;
  Str folder = str_from(reader->folders.plugin);
  const Source *source = lint_open(reader->lint, path_join(arena, folder, path->value), path->span);
  if (!source)
    return;
  const char *key = arena_format(arena, "%s %s %s", layouts, source->path, folder.data);
  if (map_add(arena, reader->files, str_from(key)))
    read_file(reader, source, layouts, AGENT_FILES_SYNTAX_LOOSE);
}

static const AgentFilesRow *row_of(Str path) {
  if (!str_ends_with(path, ".json"))
    return NULL;
  for (size_t i = 0; i < CATALOG_AGENT_FILES_COUNT; i++)
    if (path_ends_in(path, catalog_agent_files[i].pattern))
      return &catalog_agent_files[i];
  return NULL;
}

// An escape can spell a sign too.
static bool shows_a_sign(Str text, const char *signs) {
  for (Str rest = str_from(signs), sign; str_next(&rest, ' ', &sign);)
    if (str_find(text, sign, 0) != STR_NOT_FOUND)
      return true;
  return !*signs || str_contains(text, "\\u");
}

static void read_as_listed(Lint *lint, const Source *source, NamedPages *pages) {
  Arena *arena = lint->arena;
  const AgentFilesRow *row = row_of(lint_full_path(lint, source));
  if (!row || !shows_a_sign(source->text, row->signs))
    return;
  Str folder = str_from(source->path);
  for (Str rest = str_from(row->pattern), name; str_next(&rest, '/', &name);)
    folder = path_join(arena, folder, STR(".."));
  AgentReader reader = {.lint = lint,
                        .arena = arena,
                        .inputs = ARENA_NEW(arena, Map),
                        .files = ARENA_NEW(arena, Map),
                        .variables = ARENA_NEW(arena, Map),
                        .pages = pages};
  reader = agent_reader_at(&reader, folder, row->owner == AGENT_FILES_OWNER_PLUGIN);
  read_file(&reader, source, row->layouts, row->syntax);
}

void agent_named_pages(Arena *arena, const Source *source, NamedPages *pages) {
  Lint lint = {.arena = arena_new()};
  NamedPages found = {0};
  read_as_listed(&lint, source, &found);
  VEC_EACH (const NamedPage, page, found)
    VEC_PUSH(arena, *pages, (NamedPage){str_copy(arena, page->path), page->is_agent});
  arena_delete(lint.arena);
}

static void read_agent_file(Lint *lint, const Source *source) {
  read_as_listed(lint, source, NULL);
}

static bool is_agent_file(Str path, Str text) {
  (void)text;
  return row_of(path) != NULL;
}

const Format format_agent = {.id = "agent", .matches = is_agent_file, .read = read_agent_file};
