#include "catalog/packed.h"

#include "base/map.h"

#include <pthread.h>

static const PackedCatalog *const packed = &catalog_packed;

// What is unpacked lies side by side, so that a short run touches few pages. It is never freed.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena *arena;
static Map options_by_row;

static const char *text_at(TextOffset offset) {
  return packed->texts + offset;
}

static const ValueSpec *unpack_values(Rows rows) {
  ValueSpec *values = ARENA_ARRAY(arena, ValueSpec, rows.count);
  for (size_t i = 0; i < rows.count; i++) {
    const PackedValue *from = &packed->values[rows.first + i];
    values[i] = (ValueSpec){from->kind, text_at(from->detail)};
  }
  return rows.count ? values : NULL;
}

// An option has several spellings, and programs may share it through a group.
static const OptionSpec *unpack_option(const uint32_t *row) {
  Str key = {(const char *)row, sizeof *row};
  OptionSpec *option = map_get(&options_by_row, key);
  if (option)
    return option;
  const PackedOption *from = &packed->options[*row];
  option = ARENA_NEW(arena, OptionSpec);
  *option = (OptionSpec){.name = text_at(from->name),
                         .spellings = text_at(from->spellings),
                         .tags = text_at(from->tags),
                         .why = text_at(from->why),
                         .instead = text_at(from->instead),
                         .values = unpack_values(from->values),
                         .value_count = (uint8_t)from->values.count,
                         .takes = from->takes,
                         .last = from->last};
  map_put(arena, &options_by_row, key, option);
  return option;
}

static const Spelling *unpack_spellings(Rows rows) {
  Spelling *spellings = ARENA_ARRAY(arena, Spelling, rows.count);
  for (size_t i = 0; i < rows.count; i++) {
    const PackedSpelling *from = &packed->spellings[rows.first + i];
    spellings[i] = (Spelling){text_at(from->text), unpack_option(&from->option)};
  }
  return spellings;
}

static const OptionSpec *const *unpack_dangers(Rows rows) {
  const OptionSpec **dangers = ARENA_ARRAY(arena, const OptionSpec *, rows.count);
  for (size_t i = 0; i < rows.count; i++)
    dangers[i] = unpack_option(&packed->dangers[rows.first + i]);
  return dangers;
}

static const OperandSpec *unpack_operands(Rows rows) {
  OperandSpec *operands = ARENA_ARRAY(arena, OperandSpec, rows.count);
  for (size_t i = 0; i < rows.count; i++) {
    const PackedOperands *from = &packed->operands[rows.first + i];
    operands[i] = (OperandSpec){.values = unpack_values(from->values),
                                .count = (uint8_t)from->values.count,
                                .repeats = from->repeats,
                                .condition = text_at(from->condition),
                                .why = text_at(from->why),
                                .instead = text_at(from->instead)};
  }
  return operands;
}

static const Grammar *unpack_grammar(size_t row, const Grammar *parent) {
  const PackedGrammar *from = &packed->grammars[row];
  arena = arena ? arena : arena_new();
  Grammar *grammar = ARENA_NEW(arena, Grammar);
  *grammar = (Grammar){.name = text_at(from->name),
                       .aliases = text_at(from->aliases),
                       .path = text_at(from->path),
                       .about = text_at(from->about),
                       .tags = text_at(from->tags),
                       .ends = text_at(from->ends),
                       .insert = text_at(from->insert),
                       .fix = text_at(from->fix),
                       .language = text_at(from->language),
                       .parser = text_at(from->parser),
                       .leaders = text_at(from->leaders),
                       .syntax = from->syntax,
                       .parent = parent,
                       .first_subcommand = from->subcommands.first,
                       .subcommand_count = from->subcommands.count,
                       .spellings = unpack_spellings(from->spellings),
                       .spelling_count = from->spellings.count,
                       .dangers = unpack_dangers(from->dangers),
                       .danger_count = from->dangers.count,
                       .operands = unpack_operands(from->operands),
                       .operands_count = from->operands.count};
  for (size_t i = 0; i < grammar->spelling_count; i++) {
    Str text = str_from(grammar->spellings[i].text);
    if (text.len > grammar->longest_prefix && text.data[text.len - 1] == '*')
      grammar->longest_prefix = text.len;
  }
  return grammar;
}

static const Grammar *grammar_at(size_t row, const Grammar *parent) {
  if (!atomic_load(&packed->unpacked[row])) {
    pthread_mutex_lock(&lock);
    if (!atomic_load(&packed->unpacked[row]))
      atomic_store(&packed->unpacked[row], unpack_grammar(row, parent));
    pthread_mutex_unlock(&lock);
  }
  return atomic_load(&packed->unpacked[row]);
}

const Grammar *packed_program(Str name) {
  for (uint32_t at = catalog_hash(name); packed->slots[at &= packed->slot_mask]; at++) {
    const PackedName *row = &packed->names[packed->slots[at] - 1];
    if (str_equals(name, (Str){text_at(row->text), row->length}))
      return grammar_at(row->grammar, NULL);
  }
  return NULL;
}

const Grammar *grammar_subcommand_at(const Grammar *grammar, size_t index) {
  return grammar_at(packed->subcommands[grammar->first_subcommand + index], grammar);
}

const Grammar *grammar_subcommand(const Grammar *grammar, Str name) {
  for (size_t i = 0; i < grammar->subcommand_count; i++) {
    const PackedGrammar *row =
        &packed->grammars[packed->subcommands[grammar->first_subcommand + i]];
    const char *aliases = text_at(row->aliases);
    if (str_is(name, text_at(row->name)) || (*aliases && str_in(name, aliases)))
      return grammar_subcommand_at(grammar, i);
  }
  return NULL;
}

ProgramName catalog_program_name(size_t index) {
  const PackedName *row = &packed->names[index];
  return (ProgramName){text_at(row->text), grammar_at(row->grammar, NULL)};
}
