// Finds the hooks, servers and grants in a document, by the keys that the catalog lists.
#include "base/path.h"
#include "lint/formats/agent/reader.h"

// Agents differ in how they nest hooks and servers: in groups or not, in lists or by name. So any
// mapping with a command is one. `event` is the outermost key, other than `hooks`, above `node`.
static void find_commands(const AgentReader *reader, const AgentSettingsRow *row,
                          const YamlNode *node, Str event) {
  if (!lint_can_go_on(reader->lint, node->span))
    return;
  if (node->kind == YAML_MAPPING && event.len) {
    bool found = row->holds == AGENT_SETTINGS_HOLDS_HOOKS ? agent_read_hook(reader, node, event)
                                                          : agent_read_server(reader, node);
    if ((found || is_text(yaml_get(node, "type"))) && !yaml_get(node, "hooks"))
      return;
  }
  if (is_text(node) && !event.len && *row->detail)
    agent_read_named_file(reader, node, row->detail);
  VEC_EACH (const YamlNode *const, item, node->items)
    find_commands(reader, row, *item, event);
  VEC_EACH (const YamlPair, pair, node->pairs) {
    Str key = yaml_string(pair->key);
    find_commands(reader, row, pair->value,
                  event.len && !str_is(event, "hooks") ? event
                  : key.len                            ? key
                                                       : STR("?"));
  }
}

// A path, a list of paths, or names with a `source` each.
static void add_pages(const AgentReader *reader, const YamlNode *node, bool is_agent) {
  if (is_text(node))
    VEC_PUSH(reader->arena, *reader->pages,
             (NamedPage){path_join(reader->arena, str_from(reader->folders.plugin), node->value),
                         is_agent});
  VEC_EACH (const YamlNode *const, item, node->items)
    add_pages(reader, *item, is_agent);
  VEC_EACH (const YamlPair, pair, node->pairs)
    if (yaml_get(pair->value, "source"))
      add_pages(reader, yaml_get(pair->value, "source"), is_agent);
}

// A plugin that is fetched from elsewhere has no folder here, but its entry can still hold hooks.
static void read_plugin(const AgentReader *reader, const YamlNode *entry, const char *layouts) {
  const YamlNode *source = yaml_get(entry, "source");
  if (!is_text(source) && reader->pages)
    return;
  Arena *arena = reader->arena;
  Str folder = str_from(reader->folders.plugin);
  if (reader->plugin_root.len && !str_starts_with(yaml_string(source), "."))
    folder = path_join(arena, folder, reader->plugin_root);
  folder = is_text(source) ? path_join(arena, folder, source->value) : STR("/");
  // The plugin needs no manifest, and then nothing else shows that these are its pages.
  if (reader->pages) {
    VEC_PUSH(arena, *reader->pages, (NamedPage){path_join(arena, folder, STR("commands")), false});
    VEC_PUSH(arena, *reader->pages, (NamedPage){path_join(arena, folder, STR("agents")), true});
  }
  AgentReader plugin = agent_reader_at(reader, folder, true);
  agent_read_layouts(&plugin, entry, layouts);
}

static void read_setting(const AgentReader *reader, const AgentSettingsRow *row, YamlPair setting) {
  switch (row->holds) {
  case AGENT_SETTINGS_HOLDS_HOOKS:
  case AGENT_SETTINGS_HOLDS_SERVERS:
    find_commands(reader, row, setting.value, STR(""));
    break;
  case AGENT_SETTINGS_HOLDS_SHELL:
  case AGENT_SETTINGS_HOLDS_POWERSHELL:
    agent_read_script(reader, row, setting.value);
    break;
  case AGENT_SETTINGS_HOLDS_GRANTS:
    agent_read_grants(reader, setting, row->detail);
    break;
  case AGENT_SETTINGS_HOLDS_APPROVALS:
    agent_read_approvals(reader, setting);
    break;
  case AGENT_SETTINGS_HOLDS_BYPASS:
    if (str_is(yaml_string(setting.value), row->detail))
      agent_read_bypass(reader, setting);
    break;
  case AGENT_SETTINGS_HOLDS_PAGES:
    add_pages(reader, setting.value, *row->detail);
    break;
  case AGENT_SETTINGS_HOLDS_PLUGINS:
    read_plugin(reader, setting.value, row->detail);
    break;
  case AGENT_SETTINGS_HOLDS_SECTION:
    agent_read_named_file(reader, setting.value, row->detail);
    agent_read_layouts(reader, setting.value, row->detail);
    break;
  case AGENT_SETTINGS_HOLDS_VARIABLES:
    VEC_EACH (const YamlPair, pair, setting.value->pairs)
      if (is_text(pair->value))
        map_put(reader->arena, reader->variables, yaml_string(pair->key), (void *)pair->value);
    break;
  }
}

static void follow_key(const AgentReader *reader, const AgentSettingsRow *row, YamlPair at,
                       Str rest) {
  Str name = {0};
  if (!lint_can_go_on(reader->lint, at.value->span))
    return;
  if (!str_next(&rest, '/', &name) || str_is(name, ".")) {
    read_setting(reader, row, at);
  } else if (str_is(name, "*")) {
    VEC_EACH (const YamlNode *const, item, at.value->items)
      follow_key(reader, row, (YamlPair){at.key, *item}, rest);
    VEC_EACH (const YamlPair, pair, at.value->pairs)
      follow_key(reader, row, *pair, rest);
  } else if (yaml_pair(at.value, name)) {
    follow_key(reader, row, *yaml_pair(at.value, name), rest);
  }
}

void agent_read_layouts(const AgentReader *reader, const YamlNode *root, const char *layouts) {
  for (Str rest = str_from(layouts), layout; str_next(&rest, ' ', &layout);)
    EACH_AGENT_SETTING (row, layout)
      if (row->holds == AGENT_SETTINGS_HOLDS_PLUGINS ||
          (row->holds == AGENT_SETTINGS_HOLDS_PAGES) == (reader->pages != NULL))
        follow_key(reader, row, (YamlPair){root, root}, str_from(row->key));
}

bool agent_is_front_matter_key(Str key) {
  EACH_AGENT_SETTING (row, STR("front-matter"))
    if (str_equals(key, str_slice(str_from(row->key), 0, strcspn(row->key, "/"))))
      return true;
  return false;
}

void agent_read_front_matter(Lint *lint, const Setting *setting, const YamlNode *mapping) {
  Map inputs = {0};
  AgentReader reader = {.lint = lint,
                        .arena = lint->arena,
                        .hook_setting = setting,
                        .server_setting = setting,
                        .inputs = &inputs};
  agent_read_layouts(&reader, mapping, "front-matter");
}
