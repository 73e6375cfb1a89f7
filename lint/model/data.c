#include "lint/model/data.h"

#include "lint/model/github_fields.h"
#include "lint/model/value.h"

// GitHub allows a matrix 256 jobs. Past that weight, structure is given up, so that no look-up
// costs more than a constant.
enum { HEAVIEST = 256, LONGEST_PATH = 160 };

static const Data *keep(Arena *arena, Data data) {
  return ARENA_CLONE(arena, data);
}

const Data *data_nothing(void) {
  static const Data nothing = {.kind = DATA_NOTHING};
  return &nothing;
}

const Data *data_trusted(void) {
  static const Data trusted = {.kind = DATA_OPAQUE, .hole = &opaque_hole};
  return &trusted;
}

const Data *data_from_word(Arena *arena, Word text) {
  return keep(arena, (Data){.kind = DATA_TEXT, .text = text});
}

const Data *data_opaque(Arena *arena, const Hole *hole) {
  return keep(arena, (Data){.kind = DATA_OPAQUE, .hole = hole});
}

const Data *data_field(Arena *arena, Str path, Span span) {
  return keep(arena, (Data){.kind = DATA_FIELD, .name = path, .span = span});
}

const Data *data_named(Arena *arena, Str name, Span span, Trust trust, unsigned marks,
                       const char *why) {
  return keep(arena, (Data){.kind = DATA_NAMED,
                            .name = name,
                            .span = span,
                            .trust = trust,
                            .marks = marks,
                            .why = why});
}

const Data *data_unknown(Arena *arena, Str name, Span span, const char *why) {
  return data_named(arena, name, span, TRUST_UNKNOWN, 0, why);
}

static const Data *within_weight(Arena *arena, Data data, Span span) {
  if (data.weight <= HEAVIEST)
    return keep(arena, data);
  return data_opaque(arena, data_summary(arena, &data, span));
}

const Data *data_list(Arena *arena, const Data *item, Span span) {
  return within_weight(arena, (Data){.kind = DATA_LIST, .rest = item, .weight = item->weight + 1},
                       span);
}

// `part` of `whole`, which came the same way.
static const Data *carried(Arena *arena, const Data *whole, const Data *part) {
  if (!whole->carrier || part->kind == DATA_NOTHING)
    return part;
  Data copy = *part;
  copy.carrier = whole->carrier;
  return keep(arena, copy);
}

static const Hole *carried_hole(Arena *arena, const Data *data, const Hole *hole) {
  if (!data->carrier || !hole || hole->trust == TRUST_TRUSTED)
    return hole;
  Hole copy = *hole;
  copy.flow = data->carrier->flow ? data->carrier->flow : hole->flow;

  return ARENA_CLONE(arena, copy);
}

DataList data_choices(Arena *arena, const Data *data) {
  if (data->kind == DATA_EITHER && !data->carrier)
    return data->choices;
  DataList choices = {0};
  if (data->kind != DATA_EITHER)
    VEC_PUSH(arena, choices, data);
  VEC_EACH (const Data *, choice, data->choices)
    VEC_PUSH(arena, choices, carried(arena, data, *choice));
  return choices;
}

const Data *data_any_of(Arena *arena, DataList choices, Span span) {
  Data either = {.kind = DATA_EITHER};
  bool has_nothing = false;
  VEC_EACH (const Data *, choice, choices) {
    DataList inner = data_choices(arena, *choice);
    VEC_EACH (const Data *, each, inner) {
      bool is_nothing = (*each)->kind == DATA_NOTHING;
      if ((is_nothing && has_nothing) ||
          (either.choices.count && VEC_LAST(either.choices) == *each))
        continue;
      has_nothing = has_nothing || is_nothing;
      either.weight += (*each)->weight + 1;
      VEC_PUSH(arena, either.choices, *each);
    }
  }
  if (either.choices.count <= 1)
    return either.choices.count ? either.choices.items[0] : data_nothing();
  return within_weight(arena, either, span);
}

const Data *data_either(Arena *arena, const Data *a, const Data *b, Span span) {
  return data_any_of(arena, (DataList){(const Data *[]){a, b}, 2, 2}, span);
}

const Data *data_present(Arena *arena, const Data *data, Span span) {
  DataList choices = data_choices(arena, data);
  DataList present = {0};
  VEC_EACH (const Data *, choice, choices)
    if ((*choice)->kind != DATA_NOTHING)
      VEC_PUSH(arena, present, *choice);
  return data_any_of(arena, present, span);
}

Data *data_record(Arena *arena, const Data *rest) {
  Data record = {.kind = DATA_RECORD, .rest = rest, .weight = rest ? rest->weight + 1 : 0};
  record.members = ARENA_NEW(arena, Map);
  record.folded = ARENA_NEW(arena, Map);
  return ARENA_CLONE(arena, record);
}

static Str folded(Arena *arena, Str name) {
  for (size_t i = 0; i < name.len; i++)
    if (char_lower(name.data[i]) != name.data[i])
      return str_lower(arena, name);
  return name;
}

void data_put(Arena *arena, Data *record, Str name, const Data *value, Span span) {
  map_put(arena, record->members, name, (void *)value);
  Str lower = folded(arena, name);
  if (lower.data != name.data)
    map_put(arena, record->folded, lower, (void *)value);
  record->hole = hole_join(arena, record->hole, data_summary(arena, value, span));
}

void data_put_ending(Arena *arena, Data *record, const char *ending, const Data *value, Span span) {
  map_put(arena, &record->endings, str_from(ending), (void *)value);
  record->hole = hole_join(arena, record->hole, data_summary(arena, value, span));
}

const Data *data_get(const Data *record, Str name) {
  const Data *member = NULL;
  for (; record && record->kind == DATA_RECORD && !member; record = record->rest)
    member = map_get(record->members, name);
  return member;
}

static Span span_of(const Data *data, Span use) {
  return data->span.source ? data->span : use;
}

static const Data *named_member(Arena *arena, const Data *data, Str name, Span span) {
  Data member = *data;
  member.span = span_of(data, span);
  if (data->kind == DATA_FIELD && github_field_is_inherited(folded(arena, data->name))) {
    member.kind = DATA_NAMED;
    member.trust = TRUST_CALLER;
    member.why = "is sent by whoever starts the workflow";
  }
  Str path = str_concat(arena, data->name, str_concat(arena, STR("."), name));
  member.name = str_skip(path, path.len > LONGEST_PATH ? path.len - LONGEST_PATH : 0);
  member.is_item = false;
  return keep(arena, member);
}

static const Data *record_member(Arena *arena, const Data *record, Str name, Span span) {
  const Data *member = data_get(record, name);
  Str lower = member ? name : folded(arena, name);
  const Data *layer = record;
  for (; !member && layer && layer->kind == DATA_RECORD; layer = layer->rest) {
    member = map_get(layer->members, lower);
    member = member ? member : map_get(layer->folded, lower);
    VEC_EACH (const MapEntry, ending, layer->endings.entries)
      if (!member && str_ends_with(lower, ending->key.data))
        member = data_member(arena, ending->value, name, span);
  }
  if (!member)
    member = layer ? data_member(arena, layer, name, span) : data_nothing();
  return carried(arena, record, member);
}

const Data *data_member(Arena *arena, const Data *data, Str name, Span span) {
  DataList members = {0};
  switch (data->kind) {
  case DATA_OPAQUE:
    return data;
  case DATA_FIELD:
  case DATA_NAMED:
    return named_member(arena, data, name, span);
  case DATA_RECORD:
    return record_member(arena, data, name, span);
  case DATA_LIST:
    return carried(arena, data, data_list(arena, data_member(arena, data->rest, name, span), span));
  case DATA_EITHER:
    VEC_EACH (const Data *const, choice, data->choices)
      VEC_PUSH(arena, members, data_member(arena, *choice, name, span));
    return carried(arena, data, data_any_of(arena, members, span));
  default:
    return data_nothing();
  }
}

const Data *data_item(Arena *arena, const Data *data, Span span) {
  DataList items = {0};
  Data item = *data;
  switch (data->kind) {
  case DATA_FIELD:
    item.is_item = true;
    return keep(arena, item);
  case DATA_LIST:
    return carried(arena, data, data->rest);
  case DATA_RECORD:
    if (data->members->entries.count > HEAVIEST)
      return data_opaque(arena, data_summary(arena, data, span));
    VEC_EACH (const MapEntry, member, data->members->entries)
      VEC_PUSH(arena, items, member->value);
    if (data->rest)
      VEC_PUSH(arena, items, data_item(arena, data->rest, span));
    break;
  case DATA_EITHER:
    VEC_EACH (const Data *const, choice, data->choices)
      VEC_PUSH(arena, items, data_item(arena, *choice, span));
    break;
  default:
    return data->kind == DATA_TEXT ? data_nothing() : data;
  }
  return carried(arena, data, data_any_of(arena, items, span));
}

static const Hole *own_summary(Arena *arena, const Data *data, Span span) {
  const Hole *summary = data->hole;
  switch (data->kind) {
  case DATA_TEXT:
    return value_summary(arena, data->text);
  case DATA_FIELD:
    return github_field(arena, folded(arena, data->name), str_terminated(arena, data->name),
                        span_of(data, span));
  case DATA_NAMED:
    summary = hole_new(arena, data->trust, MAY_ANYTHING, str_terminated(arena, data->name),
                       span_of(data, span), data->why);
    return hole_mark(arena, summary, data->marks, 0);
  default:
    VEC_EACH (const Data *const, choice, data->choices)
      summary = hole_join(arena, summary, data_summary(arena, *choice, span));
    if (data->rest)
      summary = hole_join(arena, summary, data_summary(arena, data->rest, span));
    return summary ? summary : hole_opaque();
  }
}

const Hole *data_summary(Arena *arena, const Data *data, Span span) {
  return carried_hole(arena, data, own_summary(arena, data, span));
}

static bool is_compound(Arena *arena, const Data *data) {
  if (data->kind == DATA_FIELD)
    return github_field_is_object(folded(arena, data->name));
  return data->kind == DATA_RECORD || data->kind == DATA_LIST;
}

bool data_is_compound(Arena *arena, const Data *data) {
  VEC_EACH (const Data *const, choice, data->choices)
    if (is_compound(arena, *choice))
      return true;
  return is_compound(arena, data);
}

static Word text_of_choices(Arena *arena, DataList choices, Span span) {
  Word text = {0};
  unsigned marks = 0;
  bool same = true;
  Str usual = {0};
  for (size_t i = 0; i < choices.count; i++) {
    Word next = data_text(arena, choices.items[i], span);
    text = i ? text : next;
    same = same && value_equals(text, next);
    marks |= word_marks(next);
    usual = usual.len ? usual : value_usual(next);
    text = value_join(arena, text, next);
  }
  // The common start of two literals may end inside their quotes, and must not be read as code.
  if (!same && word_trust(text) == TRUST_TRUSTED)
    text = value_usually(arena, value_opaque(arena, span), usual);
  return value_mark(arena, text, marks & (MARK_PULL_REQUEST | MARK_NAMES_ISSUE), 0);
}

static Word carried_text(Arena *arena, const Data *data) {
  if (!data->carrier)
    return data->text;
  WordBuilder builder = {.arena = arena};
  for (size_t i = 0; i < data->text.count; i++) {
    Piece piece = data->text.pieces[i];
    piece.hole = carried_hole(arena, data, piece.hole);
    word_add_piece(&builder, piece);
  }
  return word_finish(&builder, data->text.span);
}

Word data_text(Arena *arena, const Data *data, Span span) {
  if (data->kind == DATA_NOTHING)
    return (Word){.span = span};
  if (data->kind == DATA_TEXT)
    return carried_text(arena, data);
  if (data->kind == DATA_EITHER)
    return text_of_choices(arena, data_choices(arena, data), span);
  if (is_compound(arena, data) && !data->is_item)
    return value_opaque(arena, span);
  return word_from_hole(arena, data_summary(arena, data, span), span);
}

const Data *data_store(Arena *arena, const Data *data, Span span, const char *as, Str name) {
  DataList choices = data_choices(arena, data);
  DataList stored = {0};
  VEC_EACH (const Data *, choice, choices) {
    const Data *each = *choice;
    if (each->kind != DATA_NOTHING) {
      each =
          data_from_word(arena, value_store(arena, data_text(arena, each, span), span, as, name));
    }
    VEC_PUSH(arena, stored, each);
  }
  return data_any_of(arena, stored, span);
}
