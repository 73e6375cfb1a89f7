// Every row is written once, under the lock and before any pointer to it is given out.
#include "catalog/packed.h"

#include <pthread.h>

static const PackedCatalog *const packed = &catalog_packed;
static const UnpackedCatalog *const unpacked = &catalog_unpacked;

static const char *text_at(TextOffset offset) {
  return packed->texts + offset;
}

static const ValueSpec *unpack_values(Rows rows) {
  for (size_t i = rows.first; i < rows.first + rows.count; i++)
    if (!unpacked->values[i].detail)
      unpacked->values[i] = (ValueSpec){packed->values[i].kind, text_at(packed->values[i].detail)};
  return rows.count ? &unpacked->values[rows.first] : NULL;
}

// Programs may share an option, through a group.
static const OptionSpec *unpack_option(size_t row) {
  const PackedOption *from = &packed->options[row];
  OptionSpec *option = &unpacked->options[row];
  if (!option->name)
    *option = (OptionSpec){.name = text_at(from->name),
                           .spellings = text_at(from->spellings),
                           .tags = text_at(from->tags),
                           .why = text_at(from->why),
                           .instead = text_at(from->instead),
                           .values = unpack_values(from->values),
                           .value_count = (uint8_t)from->values.count,
                           .takes = from->takes,
                           .last = from->last};
  return option;
}

// Subcommands with the same options share these rows.
static const Spelling *unpack_spellings(Rows rows) {
  for (size_t i = rows.first; i < rows.first + rows.count && !unpacked->spellings[i].text; i++)
    unpacked->spellings[i] =
        (Spelling){text_at(packed->spellings[i].text), unpack_option(packed->spellings[i].option)};
  return &unpacked->spellings[rows.first];
}

static const OptionSpec *const *unpack_dangers(Rows rows) {
  for (size_t i = rows.first; i < rows.first + rows.count && !unpacked->dangers[i]; i++)
    unpacked->dangers[i] = unpack_option(packed->dangers[i]);
  return &unpacked->dangers[rows.first];
}

static const OperandSpec *unpack_operands(Rows rows) {
  for (size_t i = rows.first; i < rows.first + rows.count && !unpacked->operands[i].why; i++) {
    const PackedOperands *from = &packed->operands[i];
    unpacked->operands[i] = (OperandSpec){.values = unpack_values(from->values),
                                          .count = (uint8_t)from->values.count,
                                          .repeats = from->repeats,
                                          .condition = text_at(from->condition),
                                          .why = text_at(from->why),
                                          .instead = text_at(from->instead)};
  }
  return &unpacked->operands[rows.first];
}

static void unpack_grammar(size_t row, const Grammar *parent) {
  const PackedGrammar *from = &packed->grammars[row];
  Grammar *grammar = &unpacked->grammars[row];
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
}

static const Grammar *grammar_at(size_t row, const Grammar *parent) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  if (!atomic_load(&unpacked->is_ready[row])) {
    pthread_mutex_lock(&lock);
    if (!atomic_load(&unpacked->is_ready[row]))
      unpack_grammar(row, parent);
    atomic_store(&unpacked->is_ready[row], true);
    pthread_mutex_unlock(&lock);
  }
  return &unpacked->grammars[row];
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

static void unpack_names(void) {
  for (size_t i = 0; i < catalog_program_name_count; i++)
    unpacked->names[i] =
        (ProgramName){text_at(packed->names[i].text), grammar_at(packed->names[i].grammar, NULL)};
}

const ProgramName *catalog_all_programs(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, unpack_names);
  return unpacked->names;
}
