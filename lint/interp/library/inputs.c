// What a script takes from outside and gives back: its arguments, environment and files.
#include "lint/interp/library/library.h"
#include "lint/model/data.h"
#include "lint/programs/output/filters.h"

const Value *library_callers_value(Interp *interp, const char *name, Span span) {
  Trust trust = interp->code->standalone ? TRUST_CALLER : TRUST_UNKNOWN;
  Origin origin = {ORIGIN_ARGUMENT, name, name};
  return heap_hole(&interp->heap,
                   hole_from(interp->arena, trust, MAY_ANYTHING, origin, span,
                             "comes from the script's arguments"),
                   span);
}

// `detail` has one word for each of those that come before the script's own arguments. An
// inline script has no `file`.
static const Value *argument_vector(Interp *interp, const char *detail, Str name, Span span) {
  Heap *heap = &interp->heap;
  const Value *known = library_recall(interp, "arguments ", name);
  if (known)
    return known;
  Words words = {0};
  for (Str rest = str_from(detail), word; str_next(&rest, ' ', &word);)
    if (!str_is(word, "file") || !interp->code->is_inline)
      VEC_PUSH(interp->arena, words, value_opaque(interp->arena, span));
  VEC_EACH (const Word, word, interp->code->arguments)
    VEC_PUSH(interp->arena, words, value_fields(interp->arena, *word));
  if (!library_sees_caller(interp)) {
    VEC_PUSH(interp->arena, words,
             library_callers_value(interp, str_terminated(interp->arena, name), span)->text);
    VEC_LAST(words).repeats = true;
  }
  known = heap_cell(heap, heap_none());
  // It was there from the start, on every path.
  heap->journal.count--;
  known->cell->value = known->cell->last = heap_words(heap, words);
  known->cell->born = 0;
  // In PowerShell an argument may be any object.
  VEC_EACH (const Value *, item, known->cell->value->items)
    checks_note(*item, interp_has_trait(interp, TRAIT_CHECKED_PARAMETERS) ? 0 : CHECK_OF_STRING);
  return library_remember(interp, "arguments ", name, known);
}

const Value *library_environment(Interp *interp) {
  if (!interp->environment) {
    interp->environment = heap_object(&interp->heap, (Object){.source = MEMBERS_ENVIRONMENT});
    interp->environment->object->keys->born = interp->environment->object->others->born = 0;
  }
  return interp->environment;
}

bool library_exported_variable(const Exports *exports, Str name, Span use, Word *value) {
  Interp *interp = exports->data;
  const Value *own = member_find(interp, library_environment(interp), name);
  own = own ? own : variable_inherited(interp, name, use);
  if (own)
    *value = heap_text_of(&interp->heap, checks_apply(&interp->heap, own));
  return own != NULL;
}

const Value *library_or_default(Interp *interp, const Value *value, const Value *fallback) {
  if (heap_is_always_set(value))
    return value;
  if (!fallback || value->kind != VALUE_TEXT || !value->check || fallback->kind != VALUE_TEXT ||
      fallback->check)
    return heap_join(&interp->heap, value, fallback);
  Value usually = *value;
  usually.text = value_usually(interp->arena, value->text, value_usual(fallback->text));
  return heap_add(&interp->heap, usually);
}

bool library_is_closed_type(Interp *interp, Str type) {
  str_consume(&type, ": ");
  while (str_consume(&type, "typing.") || str_consume(&type, "pydantic.") ||
         str_consume(&type, "Annotated[") || str_consume(&type, "Optional[") ||
         str_consume(&type, "list[") || str_consume(&type, "List["))
    continue;
  size_t length = 0;
  while (char_is_name(str_at(type, length)))
    length++;
  return str_in(str_slice(type, 0, length), library_detail(interp, "<closed types>").data) &&
         !str_contains(type, "| str") && !str_contains(type, "|str");
}

// Any text, named by what is written at `span` unless `name` is given.
static const Value *any_text(Interp *interp, Trust trust, Str name, Span span, const char *why) {
  const char *label = str_excerpt(interp->arena, name.len ? name : span_text(span));
  return heap_hole(&interp->heap, hole_new(interp->arena, trust, MAY_ANYTHING, label, span, why),
                   span);
}

// PowerShell is written for Windows, where a variable's name has no letter case.
static const Value *environment_variable(Interp *interp, Str name, Span span) {
  if (!interp_has_trait(interp, TRAIT_IGNORES_CASE) || variable_inherited(interp, name, span))
    return variable_ambient(interp, name, span);
  return variable_ambient(interp, str_upper(interp->arena, name), span);
}

const Value *library_member(Interp *interp, const Object *object, Word key, Span span) {
  Heap *heap = &interp->heap;
  Str name = word_is_known(key) ? key.prefix : STR("");
  if (object->source == MEMBERS_ENVIRONMENT)
    return name.len ? checks_apply(heap, environment_variable(interp, name, span))
                    : any_text(interp, TRUST_UNKNOWN, name, span, "comes from the environment");
  // The same value each time, so that a check of it holds for its next use.
  const char *kind = arena_format(interp->arena, "%p ",
                                  object->source == MEMBERS_MODEL ? (const void *)object : NULL);
  const Value *value = name.len ? library_recall(interp, kind, name) : NULL;
  if (value)
    return checks_apply(heap, value);
  value = object->source == MEMBERS_OPTIONS
              ? library_option_value(interp, name, span)
              : any_text(interp, TRUST_OUTSIDER,
                         str_contains_any(span_text(span), "{=") ? name : STR(""), span,
                         "is a tool's parameter, which a model fills in");
  return checks_apply(heap, library_remember(interp, kind, name, value));
}

static Word path_of(Interp *interp, const Value *file, Span span) {
  file = library_is_handle(file, "<file>") ? file->receiver : file;
  Word path = word_is(file->text, "0") ? word_literal(interp->arena, STR("/dev/stdin"), span)
                                       : heap_text_of(&interp->heap, file);
  path.span = span;
  return path;
}

const Value *library_contents(Interp *interp, const Value *value, Span span) {
  return library_is_handle(value, "<file>")
             ? heap_text(&interp->heap, files_contents(interp, path_of(interp, value, span)))
             : NULL;
}

static const Value *read_file(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *file = has_detail(row, "input") ? heap_text(heap, (Word){.prefix = STR("0")})
                                               : call_at(interp, call, 0);
  // What is no file, such as a process's output, is read as the text that it is.
  bool is_file =
      library_is_handle(file, "<file>") || str_in(str_from(row->detail), "input path into");
  const Value *contents =
      heap_text(heap, is_file ? files_contents(interp, path_of(interp, file, call->span))
                              : heap_text_of(heap, file));
  if (has_detail(row, "decode"))
    contents = library_decoded(interp, contents, call->span);
  if (row->effect == LIBRARY_EFFECT_READ_LINE || row->effect == LIBRARY_EFFECT_READ_LINES)
    contents = heap_text(heap, value_line(interp->arena, contents->text, call->span));
  if (has_detail(row, "into")) {
    list_change(interp, call_at(interp, call, 1), list_extended, heap_pair(heap, contents, NULL));
    return heap_opaque();
  }
  if (call_last(call, 1)->kind == VALUE_FUNCTION)
    interp_call_with(interp, call_last(call, 1), heap_none(), contents, call->span);
  return row->effect == LIBRARY_EFFECT_READ_LINES ? heap_cell(heap, heap_many(heap, contents))
                                                  : contents;
}

static const Value *add_listener(Interp *interp, const LibraryRow *row, const Call *call) {
  const Value *stream = call_at(interp, call, 0);
  const Value *listener = call->arguments.count > 1 ? VEC_LAST(call->arguments) : stream;
  if (listener->kind < VALUE_FUNCTION)
    return read_file(interp, row, call);
  Call event = {.span = call->span, .missing = heap_opaque()};
  Str name = call_text(interp, call, 1, NULL).prefix;
  library_remember(interp, "event ", name,
                   heap_join(&interp->heap, library_recall(interp, "event ", name), listener));
  bool brings_data = !str_in(name, "end close error exit");
  if (brings_data)
    call_add(interp, &event,
             read_file(interp, row,
                       &(Call){.span = call->span, .arguments = {call->arguments.items, 1, 0}}),
             call->span);
  call_later(interp, listener, &event);
  // The end comes after the data, whichever listener was added first.
  const struct LaterCall *at_end = library_recall(interp, "listener", STR(""));
  struct LaterCall added = {listener, event};
  if (brings_data || str_in(name, "end close"))
    library_remember(interp, "listener", STR(""),
                     brings_data ? NULL : ARENA_CLONE(interp->arena, added));
  if (brings_data && at_end)
    call_optionally(interp, at_end->callee, &at_end->call);
  return library_is_handle(stream, "<file>") ? stream : library_handle(interp, "<file>", stream);
}

// Emitters are not told apart, only the names of their events.
static const Value *emit(Interp *interp, const Call *call) {
  const Value *listeners =
      library_recall(interp, "event ", call_text(interp, call, 1, NULL).prefix);
  Call event = call_from(call, 2);
  if (listeners)
    call_optionally(interp, listeners, &event);
  return heap_opaque();
}

static void write_file(Interp *interp, const Value *file, Word contents, Span span) {
  if (library_is_handle(file, "sys.stdout") || (file->is_number && word_is(file->text, "1")))
    printing_add(interp, word_at(interp->arena, contents, span));
  else if (heap_is_list(file)) // a buffer in memory
    list_change(interp, file, list_extended,
                heap_pair(&interp->heap, heap_text(&interp->heap, contents), NULL));
  else if (!library_feed(interp, file, heap_text(&interp->heap, contents), span))
    files_write(interp, path_of(interp, file, span), word_at(interp->arena, contents, span), true,
                span);
}

// A file that mixes all its values, as a script's saved state does, is left to be of unknown trust.
static void write_json(Interp *interp, const Call *call) {
  const Value *file = call_at(interp, call, 1);
  Word json = library_json(interp, call_at(interp, call, 0), call->span)->text;
  const Data *structure = value_summary(interp->arena, json)->structure;
  if (library_is_handle(file, "sys.stdout") || (structure && structure->kind != DATA_OPAQUE))
    write_file(interp, file, json, call->span);
}

// The items of a list, or the one value, with `between` and then `end`.
static Word written_text(Interp *interp, const Value *value, Str between, Word end, Span span) {
  WordBuilder text = {.arena = interp->arena};
  Words items = heap_item_words(&interp->heap, library_listed(interp, value));
  word_add_word(&text, list_text(interp->arena, items, between, span));
  word_add_word(&text, end);
  return word_finish(&text, span);
}

static void print(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *file = call_argument(interp, call, SIZE_MAX, "file");
  bool has_file = file && (library_is_handle(file, "<file>") || heap_is_list(file));
  bool is_error = has_detail(row, "errors") || (file && library_is_handle(file, "sys.stderr")) ||
                  is_certainly_true(call_argument(interp, call, SIZE_MAX, "err"));
  const Command *starter = interp->code->command;
  if (!has_file && (!interp->has_printed || (is_error && !(starter && starter->merges_errors))))
    return;
  const Value *end = call_argument(interp, call, SIZE_MAX, "end");
  end = end ? end
            : library_literal(interp, has_detail(row, "bare") ? STR("") : STR("\n"), call->span);
  Word text = written_text(interp, heap_list(heap, call->arguments), STR(" "),
                           heap_text_of(heap, end), call->span);
  if (has_file)
    write_file(interp, file, text, call->span);
  else
    printing_add(interp, word_at(interp->arena, text, call->span));
}

static const Value *own_path(Interp *interp, const LibraryRow *row, Span span) {
  const Source *source = span.source;
  if (!source || !language_of_file(str_from(source->path), source->text))
    return heap_opaque();
  Word path =
      word_from_hole(interp->arena, hole_for_path(interp->arena, "__file__", source->path), span);
  return heap_text(&interp->heap,
                   *row->detail ? filter_folder_of(interp->arena, path, span) : path);
}

const Value *input_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *first = call_at(interp, call, 0);
  const Value *file = NULL;
  switch (row->effect) {
  case LIBRARY_EFFECT_ARGUMENTS:
    return argument_vector(interp, row->detail, call->name, call->span);
  case LIBRARY_EFFECT_ENVIRONMENT:
    return library_environment(interp);
  case LIBRARY_EFFECT_GETENV:
    return library_or_default(
        interp,
        index_read(interp, library_environment(interp), heap_text_of(heap, first), call->span),
        call_argument(interp, call, 1, "default"));
  case LIBRARY_EFFECT_SETENV:
    index_write(interp, library_environment(interp), heap_text_of(heap, first),
                call_at(interp, call, 1), call->span);
    return heap_none();
  case LIBRARY_EFFECT_OWN_PATH:
    return own_path(interp, row, call->span);
  case LIBRARY_EFFECT_CHDIR:
    if (has_detail(row, "back"))
      files_leave_folder(interp);
    else
      files_change_folder(interp, heap_text_of(heap, first), call->span);
    return heap_none();
  case LIBRARY_EFFECT_OPEN:
    file = first->kind == VALUE_NONE ? call_option(interp, call, "file") : NULL;
    first = file ? file : first;
    file = call_option(interp, call, "input");
    if (file || library_is_handle(first, "<file>"))
      return file ? file : first;
    return library_handle(interp, "<file>",
                          *row->detail ? library_literal(interp, str_from(row->detail), call->span)
                                       : first);

  case LIBRARY_EFFECT_READ:
  case LIBRARY_EFFECT_READ_LINE:
  case LIBRARY_EFFECT_READ_LINES:
    return read_file(interp, row, call);
  case LIBRARY_EFFECT_LISTEN:
    return add_listener(interp, row, call);
  case LIBRARY_EFFECT_EMIT:
    return emit(interp, call);
  case LIBRARY_EFFECT_WRITE: {
    Word end =
        word_literal(interp->arena, has_detail(row, "lines") ? STR("\n") : STR(""), call->span);
    const Value *value = call_at(interp, call, 1);
    if (has_detail(row, "json"))
      write_json(interp, call);
    else
      write_file(interp, first, written_text(interp, value, end.prefix, end, call->span),
                 call->span);
    return has_detail(row, "passes") ? value : *row->detail ? heap_none() : heap_opaque();
  }
  case LIBRARY_EFFECT_FEED:
    file = call_argument(interp, call, 1, "input");
    file = file ? library_feed(interp, first, file, call->span) : NULL;
    return heap_many(heap, heap_text(heap, heap_text_of(heap, file ? file : first)));
  case LIBRARY_EFFECT_PRINT:
    print(interp, row, call);
    return heap_none();
  default:
    return NULL;
  }
}
