// GitHub's toolkit for actions, which github-script also gives: inputs, outputs, the event and the
// replies of the API.
#include "lint/interp/library/library.h"
#include "lint/model/data.h"
#include "lint/model/disk.h"
#include "lint/model/github_fields.h"
#include "lint/programs/launches/checkouts.h"

static const Value *variable(Interp *interp, Str name, Span span) {
  return index_read(interp, library_environment(interp), (Word){.prefix = name}, span);
}

static Word runner_file(Interp *interp, const char *name, Span span) {
  return word_at(interp->arena, variable(interp, str_from(name), span)->text, span);
}

// With a `prefix` it is no input, and its variable has the name as it is.
static const Value *input(Interp *interp, Str prefix, Word name, Span span) {
  if (!word_is_known(name))
    return NULL;
  return variable(interp,
                  prefix.len ? str_concat(interp->arena, prefix, name.prefix)
                             : github_input_variable(interp->arena, name.prefix),
                  span);
}

// The toolkit makes up a delimiter that no value can know.
static void set_entry(Interp *interp, const char *file, const Call *call) {
  Span span = call->span;
  WordBuilder entry = {.arena = interp->arena};
  bool is_named = call->arguments.count > 1;
  const Hole *delimiter =
      hole_new(interp->arena, TRUST_TRUSTED, 0, "a random delimiter", span, NULL);
  word_add_expansion(&entry, call_text(interp, call, 0, NULL),
                     is_named ? call->places.items[0] : span);
  if (is_named) {
    word_add_literal(&entry, STR("<<"), span);
    word_add_hole(&entry, delimiter, span);
    word_add_literal(&entry, STR("\n"), span);
    const Value *value = call_at(interp, call, 1);
    // An object is written as JSON.
    Word text = value->kind == VALUE_OBJECT ? library_json(interp, value, span)->text
                                            : call_text(interp, call, 1, NULL);
    word_add_expansion(&entry, endings_flag(interp, text), call->places.items[1]);
    word_add_literal(&entry, STR("\n"), span);
    word_add_hole(&entry, delimiter, span);
  }
  word_add_literal(&entry, STR("\n"), span);
  files_write(interp, runner_file(interp, file, span), word_finish(&entry, span), true, span);
}

// The archive's bytes. A file that they are written to becomes an artifact.
static Word artifact(Interp *interp, Span span) {
  const Setting *setting = interp->code->setting;
  if (!setting->step || !setting->step->has_pull_request)
    return interp_unknown(interp, span, "returns it")->text;
  Layer layer = layer_artifact(interp->arena, setting, span);
  return word_from_hole(interp->arena, layer_contents(interp->arena, &layer, NULL), span);
}

// Files of the commit that the call names, if that is a pull request's. Else null.
static const Value *requested_code(Interp *interp, const Call *call, bool is_archive) {
  const Setting *setting = interp->code->setting;
  if (!setting->step || !setting->step->has_pull_request)
    return NULL;
  // No summary tells a pull request's commit from another.
  interp->file_uses++;
  const Value *commit = call_option(interp, call, "ref");
  commit = commit ? commit : call_option(interp, call, "tree_sha");
  commit = commit ? commit : call_at(interp, call, 2);
  if (!word_names_pull_request(interp->arena, heap_text_of(&interp->heap, commit)))
    return NULL;
  Layer layer = layer_new(interp->arena, setting, LAYER_PULL_REQUEST, call->span,
                          "the pull request's code is fetched here");
  const Hole *code = layer_contents(interp->arena, &layer, NULL);
  return heap_hole(&interp->heap,
                   hole_mark(interp->arena, code, is_archive ? MARK_TOP_FOLDER : 0, 0), call->span);
}

// `detail` names the object as the table of GitHub's fields does, and ends in `[]` for a list. It
// is `code` or `archive` for a commit's files. The reply is the member `data` of the result, unless
// `bare` follows.
static const Value *reply(Interp *interp, const char *detail, const Call *call) {
  Arena *arena = interp->arena;
  Span span = call->span;
  Str object = {detail, strcspn(detail, " ")};
  bool is_list = str_ends_with(object, "[]");
  const Data *data = data_field(arena, str_slice(object, 0, object.len - (is_list ? 2 : 0)), span);
  const Value *value =
      str_in(object, "code archive")
          ? requested_code(interp, call, str_is(object, "archive"))
          : heap_text(&interp->heap, str_is(object, "artifact") ? artifact(interp, span)
                                                                : data_to_json(arena, data, span));
  if (!value)
    return NULL;
  value = is_list ? heap_cell(&interp->heap, heap_many(&interp->heap, value)) : value;
  return str_in(STR("bare"), detail) ? value : library_put(interp, NULL, STR("data"), value);
}

// The first argument is a method of the API, or its route. The last may be called for each page.
static const Value *pages(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *method = call_at(interp, call, 0);
  const Value *page = method->kind == VALUE_TEXT
                          ? reply(interp, "data[]", call)
                          : interp_call(interp, method, &(Call){.span = call->span});
  if (*row->detail)
    return heap_many(&interp->heap, page);
  if (call_last(call, 1)->kind == VALUE_FUNCTION)
    return interp_call_with(interp, VEC_LAST(call->arguments), page, NULL, call->span);
  return member_read(interp, page, STR("data"), call->span);
}

const Value *action_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  switch (row->effect) {
  case LIBRARY_EFFECT_ACTION_INPUT:
    return input(interp, str_from(row->detail), call_text(interp, call, 0, NULL), call->span);
  case LIBRARY_EFFECT_ACTION_ENTRY:
    set_entry(interp, row->detail, call);
    return heap_none();
  case LIBRARY_EFFECT_VARIABLE:
    return variable(interp, str_from(row->detail), call->span);
  case LIBRARY_EFFECT_EVENT:
    return heap_text(&interp->heap,
                     files_contents(interp, runner_file(interp, "GITHUB_EVENT_PATH", call->span)));
  case LIBRARY_EFFECT_REPLY:
    return reply(interp, row->detail, call);
  case LIBRARY_EFFECT_PAGES:
    return pages(interp, row, call);
  default:
    return NULL;
  }
}
