// What execvet agrees to read. Passing a limit is a syntax/001 error that names it.
#pragma once

enum {
  LIMIT_FILE_BYTES = 8 * 1024 * 1024,
  LIMIT_NESTING = 256,           // in any language
  LIMIT_YAML_NODES = 1000000,    // with aliases expanded
  LIMIT_PARSE_SECONDS = 5,       // of processor time in the shell and Python grammars, for a file
  LIMIT_CALL_DEPTH = 32,         // wrappers, inline scripts and called files, one inside another
  LIMIT_LAYERS = 512,            // checkouts, downloads and copies of them, in a job or a skill
  LIMIT_PROMPT_MEBIBYTES = 64,   // of the repository's prompts and templates, at each use
  LIMIT_FINDINGS = 100000,       // from a file and all that it calls
  LIMIT_ANALYSIS_MEBIBYTES = 768 // for a file and all that it calls
};

// This one is no error: past it, a script's modules import only what is used.
enum { LIMIT_EAGER_IMPORT_BYTES = 128 * 1024 };
// Nor is this: past it, a call's fixed words no longer choose which parts of a script are read.
enum { LIMIT_PEELED_BYTES = 128 * 1024 };
