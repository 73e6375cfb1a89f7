// The program catalog as the build writes it. It holds no pointers: in a position-independent
// executable the loader would fix each one up at every start. A text is an offset into one pool,
// and a row is an index into its table. A program or a subcommand is unpacked into the types of
// catalog/program.h when it is first looked up.
#pragma once

#include "catalog/program.h"
#include "catalog/table.h"

#include <stdatomic.h>

typedef uint32_t TextOffset;

// Consecutive rows of a table.
typedef struct {
  uint32_t first;
  uint32_t count;
} Rows;

typedef struct {
  ValueKind kind;
  TextOffset detail;
} PackedValue;

typedef struct {
  TextOffset name, spellings, tags, why, instead;
  Rows values;
  Takes takes;
  bool last;
} PackedOption;

typedef struct {
  TextOffset text;
  uint32_t option;
} PackedSpelling;

typedef struct {
  TextOffset condition, why, instead;
  Rows values;
  bool repeats;
} PackedOperands;

typedef struct {
  TextOffset name, aliases, path, about, tags, leaders, ends, insert, fix, language, parser;
  unsigned syntax;
  Rows subcommands, spellings, dangers, operands;
} PackedGrammar;

typedef struct {
  TextOffset text;
  uint32_t length;
  uint32_t grammar;
} PackedName;

typedef struct {
  const char *texts;
  const PackedValue *values;
  const PackedOption *options;
  const PackedSpelling *spellings;
  const PackedOperands *operands;
  const PackedGrammar *grammars;
  const uint32_t *subcommands; // rows of `grammars`
  const uint32_t *dangers;     // rows of `options`
  const PackedName *names;     // sorted
  // An open-addressed hash table of rows of `names`, each plus one. It is at most a quarter full.
  const uint32_t *slots;
  uint32_t slot_mask;
  const Grammar *_Atomic *unpacked; // for each row of `grammars`; null until it is looked up
} PackedCatalog;

extern const PackedCatalog catalog_packed;

// By an exact name or alias; null if there is none. Any thread may call it.
const Grammar *packed_program(Str name);
