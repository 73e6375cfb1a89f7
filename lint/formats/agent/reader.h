// What the parts of the reader of agent configuration share.
#pragma once

#include "catalog/tables/agent_settings.h"
#include "lint/formats/agent/agent.h"

typedef struct {
  Lint *lint;
  Arena *arena;
  AgentFolders folders;
  const Setting *hook_setting;
  const Setting *server_setting;
  Map *inputs;       // an event's name, to the Data that its hooks get
  Map *files;        // a set: the files that a manifest has named, with their folder and layouts
  Map *variables;    // a name that the settings set, to its YamlNode
  Str plugin_root;   // the folder that a marketplace puts before a bare source
  NamedPages *pages; // if set, only these are collected, and nothing is judged
} AgentReader;

#define EACH_AGENT_SETTING(row, name)                                                              \
  for (const AgentSettingsRow *(row) = catalog_agent_settings_find(name);                          \
       (row) && (row) < catalog_agent_settings + CATALOG_AGENT_SETTINGS_COUNT &&                   \
       str_is(name, (row)->layout);                                                                \
       (row)++)

static inline bool is_text(const YamlNode *node) {
  return yaml_is(node, YAML_SCALAR) && !yaml_is_null(node);
}

// files.c

// A reader for the files of the project or the plugin in `folder`.
AgentReader agent_reader_at(const AgentReader *outer, Str folder, bool is_plugin);
// Reads the file that the scalar `path` names from the plugin's folder.
void agent_read_named_file(const AgentReader *reader, const YamlNode *path, const char *layouts);

// layouts.c

// `layouts` are separated by spaces.
void agent_read_layouts(const AgentReader *reader, const YamlNode *root, const char *layouts);

// commands.c

// `entry` is a mapping. False if it has no command, and so is not a hook or a server.
bool agent_read_hook(const AgentReader *reader, const YamlNode *entry, Str event);
bool agent_read_server(const AgentReader *reader, const YamlNode *entry);
void agent_read_script(const AgentReader *reader, const AgentSettingsRow *row,
                       const YamlNode *script);

// hook_input.c

// The JSON text that a hook of this event gets on standard input.
Word agent_hook_input(const AgentReader *reader, Str event, Span hook);
// A request of the Model Context Protocol, or if `is_bare` only the arguments of the call.
Word agent_server_input(Arena *arena, Span server, bool is_bare);

// grants.c

// Unless `tool` is empty, each entry is what would stand in its parentheses.
void agent_read_grants(const AgentReader *reader, YamlPair list, const char *tool);
void agent_read_approvals(const AgentReader *reader, YamlPair rules);
// The setting turns all approval off.
void agent_read_bypass(const AgentReader *reader, YamlPair setting);
