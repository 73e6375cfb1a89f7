// Writes the tables that catalog/packed.h declares. Equal texts, and equal runs of rows, are
// written once.
#include "catalog/compiler/programs/entries.h"
#include "catalog/packed.h"

#include <stdlib.h>

typedef struct {
  Buffer source;
  uint32_t count;
  Map written; // the source of a run of rows, to its Rows
} Table;

typedef struct {
  Arena *arena;
  Table texts, values, options, spellings, operands, grammars, subcommands, dangers, names, slots;
  uint32_t *option_rows; // by the id of an Item, each plus one
} Writer;

static Rows add_rows(Writer *writer, Table *table, Str source, size_t count) {
  Rows *rows = map_get(&table->written, source);
  if (rows)
    return *rows;
  rows = ARENA_NEW(writer->arena, Rows);
  *rows = (Rows){table->count, (uint32_t)count};
  map_put(writer->arena, &table->written, source, rows);
  table->source.arena = writer->arena;
  buffer_format(&table->source, "%.*s\n", STR_ARG(source));
  table->count += rows->count;
  return *rows;
}

static void add_rows_field(Writer *writer, Buffer *row, const char *field, Table *table,
                           const Buffer *source, size_t count) {
  Rows rows = add_rows(writer, table, buffer_str(source), count);
  buffer_format(row, ".%s = {%u, %u}, ", field, rows.first, rows.count);
}

static TextOffset add_text(Writer *writer, Str text) {
  Buffer literal = {.arena = writer->arena};
  buffer_add_char(&literal, '"');
  for (size_t i = 0; i < text.len; i++) {
    if (char_in(text.data[i], "\"\\?"))
      buffer_add_char(&literal, '\\');
    buffer_add_char(&literal, text.data[i]);
  }
  buffer_add_text(&literal, "\\0\"");
  return add_rows(writer, &writer->texts, buffer_str(&literal), text.len + 1).first;
}

static void add_text_field(Writer *writer, Buffer *row, const char *field, Str text) {
  buffer_format(row, ".%s = %u, ", field, add_text(writer, text));
}

static void add_list_field(Writer *writer, Buffer *row, const char *field, Strs words,
                           size_t first) {
  Buffer list = {.arena = writer->arena};
  for (size_t i = first; i < words.count; i++)
    buffer_format(&list, "%s%.*s", list.len ? " " : "", STR_ARG(words.items[i]));
  add_text_field(writer, row, field, buffer_str(&list));
}

// What an option and an `operands` line have in common.
static void add_item_fields(Writer *writer, Buffer *row, const Item *item) {
  add_text_field(writer, row, "why", item->why);
  add_text_field(writer, row, "instead", item->instead);
  Buffer values = {.arena = writer->arena};
  VEC_EACH (const Value, value, item->values)
    buffer_format(
        &values, "{%d, %u}, ", (int)value->kind,
        add_text(writer, value->keys ? buffer_str(&value->keys->patterns) : value->characters));
  add_rows_field(writer, row, "values", &writer->values, &values, item->values.count);
}

static uint32_t add_option(Writer *writer, const Item *option) {
  uint32_t *known = &writer->option_rows[option->id];
  if (*known)
    return *known - 1;
  Buffer row = {.arena = writer->arena};
  // With its id, an option stays apart from another that only looks the same.
  buffer_format(&row, "/* %zu */ {", option->id);
  add_text_field(writer, &row, "name", option->spellings.items[0]);
  add_list_field(writer, &row, "spellings", option->spellings, 0);
  add_list_field(writer, &row, "tags", option->tags, 0);
  add_item_fields(writer, &row, option);
  buffer_format(&row, ".takes = %d, .last = %d},", (int)option->takes, option->last);
  *known = add_rows(writer, &writer->options, buffer_str(&row), 1).first + 1;
  return *known - 1;
}

static int compare_keys(const void *left, const void *right) {
  return str_compare(((const MapEntry *)left)->key, ((const MapEntry *)right)->key);
}

static const MapEntry *sorted_entries(Arena *arena, const Map *map) {
  MapEntry *entries = arena_copy(arena, map->entries.items, map->entries.count * sizeof *entries);
  qsort(entries, map->entries.count, sizeof *entries, compare_keys);
  return entries;
}

static void add_spellings(Writer *writer, Buffer *row, const Block *block) {
  size_t count = block->spellings.entries.count;
  const MapEntry *entries = sorted_entries(writer->arena, &block->spellings);
  Buffer rows = {.arena = writer->arena};
  for (size_t i = 0; i < count; i++) {
    uint32_t option = add_option(writer, entries[i].value);
    buffer_format(&rows, "{%u, %u}, ", add_text(writer, entries[i].key), option);
  }
  add_rows_field(writer, row, "spellings", &writer->spellings, &rows, count);
}

// Whether a later line has left the option any of its spellings.
static bool is_in_force(const Block *block, const Item *option) {
  VEC_EACH (const Str, spelling, option->spellings)
    if (map_get(&block->spellings, *spelling) == option)
      return true;
  return false;
}

static void add_dangers(Writer *writer, Buffer *row, const Block *block) {
  Buffer rows = {.arena = writer->arena};
  size_t count = 0;
  VEC_EACH (Item *const, option, block->options)
    if ((*option)->why.len && is_in_force(block, *option)) {
      buffer_format(&rows, "%u, ", add_option(writer, *option));
      count++;
    }
  add_rows_field(writer, row, "dangers", &writer->dangers, &rows, count);
}

static void add_operands(Writer *writer, Buffer *row, const Block *block) {
  Buffer rows = {.arena = writer->arena};
  VEC_EACH (Item *const, line, block->operands) {
    Strs names = {0};
    VEC_EACH (const Str, spelling, (*line)->spellings)
      VEC_PUSH(writer->arena, names, block_option(block, *spelling)->spellings.items[0]);
    buffer_format(&rows, "{.repeats = %d, ", (*line)->repeats);
    add_list_field(writer, &rows, "condition", names, 0);
    add_item_fields(writer, &rows, *line);
    buffer_add_text(&rows, "}, ");
  }
  add_rows_field(writer, row, "operands", &writer->operands, &rows, block->operands.count);
}

static void add_subcommands(Writer *writer, Buffer *row, const Block *block) {
  Buffer rows = {.arena = writer->arena};
  VEC_EACH (Block *const, child, block->children)
    buffer_format(&rows, "%zu, ", (*child)->id);
  add_rows_field(writer, row, "subcommands", &writer->subcommands, &rows, block->children.count);
}

static Str block_path(Arena *arena, const Block *block) {
  if (!block->parent)
    return STR("");
  Str above = block_path(arena, block->parent);
  return str_concat(arena, above.len ? str_concat(arena, above, STR(" ")) : above,
                    block->names.items[0]);
}

static Str block_leaders(Arena *arena, const Block *block) {
  Buffer leaders = {.arena = arena};
  buffer_add_char(&leaders, '-');
  VEC_EACH (const MapEntry, entry, block->spellings.entries)
    if (!char_in(entry->key.data[0], buffer_str(&leaders).data))
      buffer_add_char(&leaders, entry->key.data[0]);
  return buffer_str(&leaders);
}

static void add_block(Writer *writer, const Block *block) {
  static const char *const fields[TRAIT_COUNT] = {[TRAIT_ENDS] = "ends",
                                                  [TRAIT_INSERT] = "insert",
                                                  [TRAIT_FIX] = "fix",
                                                  [TRAIT_LANGUAGE] = "language",
                                                  [TRAIT_PARSER] = "parser"};
  unsigned syntax = 0;
  syntax_from_words(block->traits[TRAIT_SYNTAX], &syntax);
  Buffer row = {.arena = writer->arena};
  buffer_format(&row, "[%zu] = {.syntax = %u, ", block->id, syntax);
  add_text_field(writer, &row, "name", block->names.items[0]);
  add_list_field(writer, &row, "aliases", block->names, 1);
  add_text_field(writer, &row, "path", block_path(writer->arena, block));
  add_text_field(writer, &row, "about", block->about);
  add_list_field(writer, &row, "tags", block->tags, 0);
  add_text_field(writer, &row, "leaders", block_leaders(writer->arena, block));
  for (size_t i = 0; i < TRAIT_COUNT; i++)
    if (fields[i])
      add_text_field(writer, &row, fields[i],
                     str_is(block->traits[i], "none") ? STR("") : block->traits[i]);
  add_subcommands(writer, &row, block);
  add_spellings(writer, &row, block);
  add_dangers(writer, &row, block);
  add_operands(writer, &row, block);
  buffer_add_text(&row, "},");
  add_rows(writer, &writer->grammars, buffer_str(&row), 1);
}

static void add_names(Writer *writer, const Map *map) {
  size_t count = map->entries.count;
  size_t slot_count = 1;
  while (slot_count < 4 * count)
    slot_count *= 2;
  const MapEntry *names = sorted_entries(writer->arena, map);
  bool *taken = ARENA_ARRAY(writer->arena, bool, slot_count);
  Buffer rows = {.arena = writer->arena};
  Buffer slots = {.arena = writer->arena};
  for (size_t i = 0; i < count; i++) {
    buffer_format(&rows, "{%u, %zu, %zu},\n", add_text(writer, names[i].key), names[i].key.len,
                  ((const Block *)names[i].value)->id);
    size_t at = catalog_hash(names[i].key) % slot_count;
    while (taken[at])
      at = (at + 1) % slot_count;
    taken[at] = true;
    buffer_format(&slots, "[%zu] = %zu,\n", at, i + 1);
  }
  add_rows(writer, &writer->names, buffer_str(&rows), count);
  add_rows(writer, &writer->slots, buffer_str(&slots), slot_count);
}

// C has no empty arrays, so each gets a spare row.
static void write_table(FILE *out, const char *name, const Table *table, const char *type) {
  fprintf(out, "static const %s packed_%s[%u] = {\n%s};\n", type, name, table->count + 1,
          table->count ? buffer_str(&table->source).data : "0");
}

void entries_write(const Entries *entries, FILE *out) {
  Writer writer = {.arena = entries->arena,
                   .option_rows = ARENA_ARRAY(entries->arena, uint32_t, entries->items.count)};
  // The names come first, so that a look-up that finds nothing reads few pages.
  add_names(&writer, &entries->names);
  VEC_EACH (Block *const, block, entries->blocks)
    add_block(&writer, *block);

  fputs("#include \"catalog/packed.h\"\n", out);
  write_table(out, "texts", &writer.texts, "char");
  write_table(out, "values", &writer.values, "PackedValue");
  write_table(out, "options", &writer.options, "PackedOption");
  write_table(out, "spellings", &writer.spellings, "PackedSpelling");
  write_table(out, "operands", &writer.operands, "PackedOperands");
  write_table(out, "grammars", &writer.grammars, "PackedGrammar");
  write_table(out, "subcommands", &writer.subcommands, "uint32_t");
  write_table(out, "dangers", &writer.dangers, "uint32_t");
  write_table(out, "names", &writer.names, "PackedName");
  write_table(out, "slots", &writer.slots, "uint32_t");
  fprintf(out,
          "static const Grammar *_Atomic unpacked[COUNT_OF(packed_grammars)];\n"
          "const size_t catalog_program_name_count = %u;\n"
          "const PackedCatalog catalog_packed = {packed_texts, packed_values, packed_options,\n"
          "  packed_spellings, packed_operands, packed_grammars, packed_subcommands,\n"
          "  packed_dangers, packed_names, packed_slots, %u, unpacked};\n",
          writer.names.count, writer.slots.count - 1);
}
