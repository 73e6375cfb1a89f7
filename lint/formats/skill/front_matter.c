#include "lint/formats/skill/front_matter.h"

#include "lint/formats/agent/agent.h"
#include "lint/policy/allowed_tools.h"

static bool is_skill_key(const FrontMatter *front, Str key) {
  return !front->is_agent && str_in(key, "allowed-tools arguments shell");
}

static void add_argument_names(Arena *arena, FrontMatter *front, Str names) {
  while (names.len) {
    Str name = str_name_at(names, 0);
    if (name.len)
      map_add(arena, &front->argument_names, name);
    names = str_skip(names, name.len + 1);
  }
}

// `value` is the key's whole value, or one item of it.
static void add_value(Arena *arena, FrontMatter *front, Str key, const Text *value) {
  if (str_is(key, "allowed-tools"))
    allowed_tools_add(arena, &front->allowed_tools, value);
  else if (str_is(key, "arguments"))
    add_argument_names(arena, front, value->str);
  else if (str_is(key, "shell"))
    front->powershell = str_is(str_trim(value->str), "powershell");
}

static void note_key(FrontMatter *front, Str key, Span span) {
  if (str_is(key, "allowed-tools")) {
    front->allowed_tools.declared = true;
    front->allowed_tools.span = span;
  }
}

// An item such as `Bash(echo a: b)` is a mapping to YAML, and is taken as it is written.
static const Text *text_of_node(Arena *arena, const YamlNode *node) {
  return yaml_is(node, YAML_SCALAR) ? yaml_text(arena, node) : text_from_span(arena, node->span);
}

static void read_mapping(Arena *arena, FrontMatter *front, const YamlNode *mapping) {
  VEC_PUSH(arena, front->mappings, mapping);
  VEC_EACH (const YamlPair, pair, mapping->pairs) {
    Str key = yaml_string(pair->key);
    if (!is_skill_key(front, key))
      continue;
    note_key(front, key, pair->key->span);
    if (!yaml_is(pair->value, YAML_SEQUENCE))
      add_value(arena, front, key, text_of_node(arena, pair->value));
    for (size_t i = 0; i < pair->value->items.count; i++)
      add_value(arena, front, key, text_of_node(arena, pair->value->items.items[i]));
  }
}

// The line that starts at `start`, with its line end.
static Span line_at(Span within, uint32_t start) {
  Str rest = str_slice(within.source->text, start, within.end);
  size_t end = str_find_char(rest, '\n');
  return (Span){within.source, start,
                end == STR_NOT_FOUND ? within.end : start + (uint32_t)end + 1};
}

// Empty unless the line begins with `key:`.
static Str key_of_line(Str line) {
  size_t length = 0;
  while (char_is_name(str_at(line, length)) || (length && str_at(line, length) == '-'))
    length++;
  return str_slice(line, 0, str_at(line, length) == ':' ? length : 0);
}

static const Text *without_comments(Arena *arena, Span value) {
  TextBuilder builder = {.source = value.source, .bytes = {.arena = arena}};
  for (Span line = line_at(value, value.start); line.start < value.end;
       line = line_at(value, line.end)) {
    Str text = span_text(line);
    Str kept = str_slice(text, 0, str_at(text, 0) == '#' ? 0 : str_find(text, STR(" #"), 0));
    text_add(&builder, kept, line.start, line.start + (uint32_t)kept.len);
  }
  return text_finish(&builder);
}

static void read_loose_entry(Lint *lint, FrontMatter *front, Span entry) {
  Arena *arena = lint->arena;
  Str key = key_of_line(span_text(entry));
  if (!key.len || !(is_skill_key(front, key) || agent_is_front_matter_key(key)))
    return;
  Yaml yaml = yaml_parse(arena, entry);
  if (yaml_is(yaml.root, YAML_MAPPING)) {
    read_mapping(arena, front, yaml.root);
    return;
  }
  if (yaml.error && agent_is_front_matter_key(key)) {
    lint_syntax(lint, SEVERITY_WARNING, yaml.error_span,
                arena_format(arena, "in the front matter, %s", yaml.error),
                arena_format(arena, "`%.*s` was not checked; correct it", STR_ARG(key)));
    return;
  }
  uint32_t colon = entry.start + (uint32_t)key.len;
  note_key(front, key, (Span){entry.source, entry.start, colon});
  add_value(arena, front, key, without_comments(arena, (Span){entry.source, colon + 1, entry.end}));
}

static void read_loosely(Lint *lint, FrontMatter *front, Span yaml) {
  uint32_t start = yaml.start;
  for (Span line = line_at(yaml, start); start < yaml.end && lint_can_go_on(lint, line);
       line = line_at(yaml, line.end)) {
    if (line.start < yaml.end && !key_of_line(span_text(line)).len)
      continue;
    read_loose_entry(lint, front, (Span){yaml.source, start, line.start});
    start = line.start;
  }
}

static void read_yaml(Lint *lint, FrontMatter *front, Span span) {
  Yaml yaml = yaml_parse(lint->arena, span);
  if (yaml_is(yaml.root, YAML_MAPPING)) {
    read_mapping(lint->arena, front, yaml.root);
    return;
  }
  // An agent file grants nothing by `allowed-tools`, and no agent loads a translation.
  Severity severity = front->is_agent || front->is_translation ? SEVERITY_NOTE : SEVERITY_WARNING;
  if (yaml.past_limit)
    lint_syntax(lint, SEVERITY_ERROR, yaml.error_span, yaml.error, "simplify the front matter");
  else if (yaml.error)
    lint_syntax(lint, severity, yaml.error_span,
                arena_format(lint->arena, "in the front matter, %s", yaml.error),
                "it was read key by key, but a stricter agent drops it; quote a value that holds "
                "`: ` or begins with `[`, `{`, `*` or a backtick");
  else if (yaml.root && !yaml_is_null(yaml.root))
    lint_syntax(lint, severity, yaml.root->span, "the front matter is not a mapping",
                "write it as `key: value` lines");
  read_loosely(lint, front, span);
}

static bool is_delimiter(Span line) {
  Str text = span_text(line);
  return str_consume(&text, "---") && !str_trim(text).len;
}

// Returns where the body starts.
static uint32_t read_block(Lint *lint, FrontMatter *front, Span file) {
  Span opening = line_at(file, 0);
  if (!is_delimiter(opening))
    return 0;
  Span closing = line_at(file, opening.end);
  while (closing.start < file.end && !is_delimiter(closing))
    closing = line_at(file, closing.end);
  Span yaml = {file.source, opening.end, closing.start};
  if (closing.start < file.end) {
    read_yaml(lint, front, yaml);
    return closing.end;
  }
  if (key_of_line(span_text(yaml)).len)
    lint_syntax(lint, SEVERITY_ERROR, (Span){file.source, 0, sizeof "---" - 1},
                "the front matter is never closed, so none of its keys was checked",
                "end it with a line that holds only `---`");
  return 0;
}

const FrontMatter *front_matter_read(Lint *lint, const Source *source, bool is_agent,
                                     bool is_translation) {
  FrontMatter *front = ARENA_NEW(lint->arena, FrontMatter);
  front->is_agent = is_agent;
  front->is_translation = is_translation;
  front->allowed_tools.kind = POLICY_ALLOWED_TOOLS;
  front->body = (Span){source, 0, (uint32_t)source->text.len};
  front->body.start = read_block(lint, front, front->body);
  if (front->allowed_tools.programs.count > LIMIT_BASH_GRANTS)
    lint_exhaust(lint, front->allowed_tools.span, "%d Bash grants", LIMIT_BASH_GRANTS);
  VEC_EACH (const Grant, grant, front->allowed_tools.programs)
    if (grant->text.len > LIMIT_BASH_GRANT_BYTES)
      lint_exhaust(lint, grant->span, "%d bytes for a Bash grant", LIMIT_BASH_GRANT_BYTES);
  return front;
}
