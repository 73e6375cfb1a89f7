// A kind of file that holds commands. Each has a folder here and a line in the registry. Its reader
// lowers the file to commands and scripts, and hands them to `lint`.
#pragma once

#include "lint/model/lint.h"
#include "lint/syntax/yaml/yaml.h"

// What the folders above a file say about it.
typedef struct {
  bool in_skill;
  bool in_commands; // a folder of slash commands
  bool in_agents;   // a folder of agents' or prompts' instructions
} Place;

typedef struct Format {
  const char *id;
  // `text` is the start of the file, and may be empty.
  bool (*matches)(Str path, Str text);
  // Whether a walk picks the file without being told to. Null: always.
  bool (*is_picked)(Str name, Place place);
  // What the file is read as, where its place makes that another format. It and its result may be
  // null.
  const struct Format *(*in_place)(Str name, Place place);
  bool is_called;   // other files run it
  bool is_markdown; // it has HTML comments

  // A format in YAML has these two. The first tells it by its content, whatever the file's name.
  bool (*matches_document)(const YamlNode *root);
  void (*read_document)(Lint *lint, const YamlNode *root);
  // Any other has this. Null for a kind of file that execvet knows and does not read.
  void (*read)(Lint *lint, const Source *source);
} Format;

extern const Format *const formats[]; // ends with null; the first that matches wins
extern const Format format_script;    // a script by itself, which a model calls
extern const Format format_yaml;      // any YAML file: its content decides
extern const Format format_nika;

// Null for a file that holds no commands.
const Format *format_of_file(Str path, Str text);
bool format_is_read(const Format *format);
// A script, or any file that can run commands and is not read. False for null.
bool format_may_be_script(const Format *format);
// For a file whose format is not read: its id in skip_kinds.tsv.
const char *unread_kind(Str path);
// Whether the last names of `path` match the glob.
bool path_ends_in(Str path, const char *glob);

// Reads a file as `format`, and finishes the lint. False if it is nothing that execvet reads.
bool lint_source(Lint *lint, const Source *source, const Format *format);
// Parses YAML, and reports it if it is invalid.
Yaml lint_yaml(Lint *lint, const Source *source);
