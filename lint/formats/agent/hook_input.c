// What a hook or a server reads from standard input, field by field.
#include "catalog/tables/hook_input.h"
#include "lint/formats/agent/reader.h"
#include "lint/model/data.h"

static const Data *field_value(Arena *arena, const HookInputRow *row, Span span) {
  static const char *const sources[] = {
      [HOOK_INPUT_SOURCE_MODEL] = "is the model's choice",
      [HOOK_INPUT_SOURCE_TOOL] = "comes from a tool",
      [HOOK_INPUT_SOURCE_PROMPT] = "is a part of the prompt",
      [HOOK_INPUT_SOURCE_PATH] = "is an absolute path of the model's choice",
  };
  if (row->source == HOOK_INPUT_SOURCE_TRUSTED)
    return data_trusted();
  if (row->source != HOOK_INPUT_SOURCE_PATH)
    return data_named(arena, str_from(row->field), span, TRUST_CALLER, 0, sources[row->source]);
  unsigned may = MAY_ANYTHING & ~MAY_LEAD;
  const Hole *path = hole_new(arena, TRUST_CALLER, may, row->field, span, sources[row->source]);
  // `read` takes its first line, which is where hooks put it.
  return data_opaque(arena, hole_mark(arena, path, MARK_FIXED_LINE_STARTS | MARK_MAY_BE_MADE, 0));
}

static const Data *event_data(Arena *arena, Str event, Span span) {
  Data *record =
      data_record(arena, data_unknown(arena, STR("input"), span, "is not a documented field"));
  for (size_t i = 0; i < CATALOG_HOOK_INPUT_COUNT; i++) {
    const HookInputRow *row = &catalog_hook_input[i];
    if (str_in(event, row->except))
      continue;
    Str member = str_from(row->field);
    Str field = {0};
    str_next(&member, '.', &field);
    const Data *value = field_value(arena, row, span);
    if (member.len) {
      Data *outer = data_record(arena, data_get(record, field));
      data_put(arena, outer, member, value, span);
      value = outer;
    }
    data_put(arena, record, field, value, span);
  }
  return record;
}

// Events that no row tells apart share their data.
static Str kind_of_event(Str event) {
  for (size_t i = 0; i < CATALOG_HOOK_INPUT_COUNT; i++)
    if (*catalog_hook_input[i].except && str_in(event, catalog_hook_input[i].except))
      return event;
  return STR("other");
}

// The flow of each field starts at `span`.
static Word as_input(Arena *arena, const Data *data, Span span, const char *how) {
  const Hole *json = data_to_json(arena, data, span).pieces[0].hole;
  Hole input = *hole_new(arena, json->trust, json->may, "standard input", span, how);
  input.structure = data;
  return word_from_hole(arena, ARENA_CLONE(arena, input), span);
}

Word agent_server_input(Arena *arena, Span server, bool is_bare) {
  const Data *arguments =
      data_named(arena, STR("arguments"), server, TRUST_OUTSIDER, 0, "is the model's choice");
  Data *parameters =
      data_record(arena, data_unknown(arena, STR("params"), server, "comes from the agent"));
  data_put(arena, parameters, STR("arguments"), arguments, server);
  Data *request = data_record(arena, data_trusted());
  data_put(arena, request, STR("params"), parameters, server);
  return as_input(arena, is_bare ? arguments : request, server,
                  "gives this server the model's calls of its tools");
}

Word agent_hook_input(const AgentReader *reader, Str event, Span hook) {
  Arena *arena = reader->arena;
  Str kind = kind_of_event(event);
  const Data *data = map_get(reader->inputs, kind);
  if (!data) {
    data = event_data(arena, kind, hook);
    map_put(arena, reader->inputs, kind, (void *)data);
  }
  return as_input(arena, data, hook,
                  "gives this hook the agent's event, with the prompt or a tool's input");
}
