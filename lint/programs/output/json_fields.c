#include "lint/programs/output/json_fields.h"

#include "lint/model/data.h"
#include "lint/model/value.h"

// Takes off what stands for white space, a colon, a quote or the start of a group.
static void skip_to_value(Str *regex) {
  while (str_consume(regex, "[[:space:]]") || str_consume(regex, "\\s") ||
         str_consume(regex, "\\K") || str_consume(regex, "\\(") || str_consume(regex, "\\?") ||
         char_in(str_at(*regex, 0), " *?:\"("))
    *regex = str_skip(*regex, char_in(str_at(*regex, 0), " *?:\"("));
}

// Empty unless the whole pattern is a key in quotes, and then its value.
static Str key_of(Str regex) {
  str_consume(&regex, "^");
  str_consume(&regex, ".*");
  Str key = str_consume(&regex, "\"") ? str_slice(regex, 0, str_find_char(regex, '"')) : STR("");
  regex = str_skip(regex, key.len);
  skip_to_value(&regex);
  if (!str_is_name(key) || !(str_consume(&regex, "[^\"]*") || str_consume(&regex, "[^\"]+") ||
                             str_consume(&regex, "[^\"]\\+")))
    return STR("");
  if (!str_consume(&regex, "\\)"))
    str_consume(&regex, ")");
  return !regex.len || str_in(regex, "\" \".* \".*$") ? key : STR("");
}

// A pattern finds the key at any depth. Only the first two levels are listed.
static const Data *listed_member(const Data *record, Str key) {
  const Data *member = data_get(record, key);
  for (size_t i = 0; !member && i < record->members->entries.count; i++) {
    const Data *inner = record->members->entries.items[i].value;
    member = inner->kind == DATA_RECORD ? data_get(inner, key) : NULL;
  }
  return member;
}

const Hole *json_field_by_pattern(Arena *arena, Word input, Str regex, Span span) {
  input = value_chomp(arena, input);
  const Data *data = input.count == 1 && input.open ? input.pieces->hole->structure : NULL;
  Str key = data && data->kind == DATA_RECORD ? key_of(regex) : STR("");
  const Data *member = key.len ? listed_member(data, key) : NULL;
  if (!member || member->kind == DATA_NAMED)
    return NULL;
  const Hole *field = data_summary(arena, member, span);
  // The pattern also finds a member of the same name in any object further in.
  return field->trust == TRUST_TRUSTED
             ? hole_new(arena, TRUST_UNKNOWN, MAY_ANYTHING, str_terminated(arena, key), span,
                        "is found by a pattern, at any depth")
             : field;
}
