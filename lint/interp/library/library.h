// The functions that a script does not define itself, by what catalog/tables/library.tsv says of
// each. One effect serves every language that has a function like it.
#pragma once

#include "catalog/tables/library.h"
#include "lint/interp/interp.h"

// What a dotted name stands for. `receiver` is that of a handle, and may be null.
const Value *library_value(Interp *interp, Str name, const Value *receiver, Span span);
// A name that the script has not defined.
const Value *library_global(Interp *interp, Str name, Span span);
// Null if the table has no such attribute of the value.
const Value *library_attribute(Interp *interp, const Value *value, Str name, Span span);
// The function that `value[key]` calls, if the table has one. Otherwise null.
const Value *library_item_getter(Interp *interp, const Value *value, Span span);
const Value *library_call(Interp *interp, const Value *callee, const Call *call);
const Value *library_call_method(Interp *interp, const Value *receiver, Str method,
                                 const Call *call);
// Makes a table of a value that is not known. Null for any other.
const Value *library_as_table(Interp *interp, const Value *value);
// The function, with its first arguments given in advance.
const Value *library_partial(Interp *interp, const Value *callable, Call given);
bool library_knows(Interp *interp, const Value *value);
bool library_is_standard(Interp *interp, Str module);
// The words that the table lists under the name; or none.
Str library_detail(Interp *interp, const char *name);
bool library_has_method(Interp *interp, Str method);
// Whether it is a function that starts a process.
bool library_launches(Interp *interp, const Value *value);
// Whether the text names a module or a function that starts processes or runs code.
bool library_may_launch(const Language *language, Word text);
bool library_is_handle(const Value *value, const char *kind);
const Value *library_handle(Interp *interp, const char *kind, const Value *receiver);
// Sets a member of `record`, or of a new one if that is null, and returns the record.
const Value *library_put(Interp *interp, const Value *record, Str name, const Value *value);
// The command that `words` spell, where one that begins with `0` or `1` begins with that of
// `given`.
const Walk *library_walk(Interp *interp, Command command, const char *words, const Word *given,
                         Span span);
static inline const Value *library_literal(Interp *interp, Str text, Span span) {
  return heap_text(&interp->heap, word_literal(interp->arena, text, span));
}
// A list as it is, and anything else as a list of one.
static inline const Value *library_listed(Interp *interp, const Value *value) {
  return heap_is_list(value) ? value : heap_pair(&interp->heap, value, NULL);
}
// None unless the value, which may be null, is an object.
static inline Map library_members(const Value *value) {
  return value && value->kind == VALUE_OBJECT ? value->object->members : (Map){0};
}
static inline const Value *library_allowing(Interp *interp, unsigned allowed) {
  return heap_add(&interp->heap, (Value){.kind = VALUE_CHECK, .allowed = allowed});
}

// text.c
// As a shell would split it, with nothing expanded.
Words library_split_words(Interp *interp, Word text, Span span);
// After escapes are undone.
const Value *library_decoded(Interp *interp, const Value *text, Span span);

// patterns.c
// A match, with only what its group `number` can hold. Any other value is returned as it is.
const Value *library_group(Interp *interp, const Value *found, Word number);
// A match's groups, one by one. `fallback` may be null.
const Value *library_groups(Interp *interp, const Value *found, const Value *fallback, Span span);
// The match without its whole text, so that any group may be at any index.
const Value *library_shifted_match(Interp *interp, const Value *match);
// The text of a pattern, which may be compiled.
Word library_pattern(Interp *interp, const Value *pattern);
// The dangers left in a text that matches it.
unsigned library_matched(Interp *interp, const Value *pattern);
// Whether it is `\r?\n`, as a pattern or as its characters.
bool library_is_line_end(Interp *interp, const Value *pattern);
// The dangers left in the parts of a text that is split at the pattern.
unsigned library_left_by_split(Interp *interp, const Value *pattern);

// collections.c
// A new list, without the items that may equal `removed`.
const Value *library_without(Interp *interp, const Value *list, const Value *removed);

// json.c
const Value *library_json(Interp *interp, const Value *value, Span span);

// file_names.c
// Without the `./` that would keep a value from leading with a dash.
const Value *library_tidied_path(Interp *interp, const Value *path);

// The names that `ls`, or else `find`, gives for the call's folder. Null unless an outsider's.
const Value *library_listing(Interp *interp, bool is_deep, const Call *call);

// entries.c
// What a parameter holds when the caller is not in the script.
const Value *library_unseen_argument(Interp *interp, const Function *function,
                                     const Node *parameter);
// An argument, with what the parameter's type makes certain. One of unknown origin is taken to be
// of that type.
const Value *library_as_type(Interp *interp, const Value *value, const Node *parameter);

// schemas.c
// Whether the value is a type that only the author's values, or numbers, have.
bool library_is_closed(Interp *interp, const Value *type);
// One of the author's values, which `choices` may list. It may be null.
const Value *library_one_of(Interp *interp, const Value *choices);
// `value` once a schema has found it to be of the type.
const Value *library_confined(Interp *interp, const Value *type, const Value *value);
// Notes the types of a tool's parameters. `schema` is an object of types, given by itself or as a
// member of the tool's settings.
void library_add_closed(Interp *interp, const Value *schema, Function *marks, unsigned depth);
// The script's own class of this name, or null.
const Object *library_class_named(Interp *interp, Str name);
// What the annotation names, whether or not it also allows null; or none. It may be null.
const Value *library_named_type(Interp *interp, const Node *annotation);
// What has the type, if that is closed, or is the script's own enumeration or name for such a type.
// Otherwise null. `annotation` may be null.
const Value *library_closed_value(Interp *interp, const Node *annotation);
// Passes each member of `object` through what the class asks of the field of that name.
void library_close_fields(Interp *interp, Object *object, const Object *class, Span span);
void library_inherit_fields(Interp *interp, Object *class, const Object *base);
// Whether a base of the class, or of its first base, has a name that begins so.
bool library_is_derived(const Object *class, const char *module);
// A field of the class whose body is being run.
void library_declare_field(Interp *interp, const Node *assignment);

// launch_words.c
// A finding stands within the call, so what was built elsewhere is moved to `place`.
Word library_word_within(Interp *interp, Word word, Span call, Span place);

// processes.c
// Judges a process again, now that it is sent `input`. Null if `process` is none.
const Value *library_feed(Interp *interp, const Value *process, const Value *input, Span span);

// agent_calls.c
const Value *library_ask_agent(Interp *interp, const Call *call);

// bound_programs.c
const Value *library_bound_program(Interp *interp, const LibraryRow *row, const Call *call);

// plumbum pipes, redirects and starts its commands with operators. Returns what they print, or null
// if neither side is one.
const Value *library_run_operands(Interp *interp, const Value *left, const Value *right, Span span);

// inputs.c
// `fallback` may be null.
const Value *library_or_default(Interp *interp, const Value *value, const Value *fallback);
const Value *library_environment(Interp *interp);
// A value that the script's caller chooses. It is of unknown trust in a script that a file runs.
const Value *library_callers_value(Interp *interp, const char *name, Span span);
// A member that the object's source gives.
const Value *library_member(Interp *interp, const Object *object, Word key, Span span);
// Whether only the author's own values, or numbers, have the type that is written so.
bool library_is_closed_type(Interp *interp, Str type);
// What the file holds; null if `value` is no open file.
const Value *library_contents(Interp *interp, const Value *value, Span span);
bool library_exported_variable(const Exports *exports, Str name, Span use, Word *value);

// options.c
// `value`, once it has passed the checks that the parameter declares.
const Value *library_validated_parameter(Interp *interp, const Node *parameter, const Value *value);
// `options` has each one's settings under its name, and may be null.
void library_declare_options(Interp *interp, const Value *options, Span span);
// What the option of this name may be. One that is not declared may be any argument.
const Value *library_option_value(Interp *interp, Str destination, Span span);

// What the library's functions keep between calls. Null if nothing is kept under the name.
static inline void *library_recall(Interp *interp, const char *kind, Str name) {
  return map_get(&interp->library, str_concat(interp->heap.scratch, str_from(kind), name));
}
static inline const Value *library_remember(Interp *interp, const char *kind, Str name,
                                            const void *value) {
  map_put(interp->arena, &interp->library, str_concat(interp->arena, str_from(kind), name),
          (void *)value);
  return value;
}
// Whether the command that runs the script is known, and with it the script's arguments.
static inline bool library_sees_caller(const Interp *interp) {
  return interp->code->command && interp->code->command->words.count;
}

// False for null.
static inline bool is_certainly_true(const Value *value) {
  return value && heap_outcome(value).failure.impossible;
}

// A method's receiver, or what a handle was made from, is the call's first argument. Each of these
// returns null for an effect that is not its own.
typedef const Value *Effects(Interp *interp, const LibraryRow *row, const Call *call);
Effects text_effects, collection_effects, input_effects, process_effects, action_effects,
    entry_effects, option_effects, path_effects, pattern_effects, predicate_effects, schema_effects;

static inline bool has_detail(const LibraryRow *row, const char *word) {
  return str_in(str_from(word), row->detail);
}

// The argument at `position`, or none.
static inline const Value *call_at(Interp *interp, const Call *call, size_t position) {
  const Value *value = call_argument(interp, call, position, NULL);
  return value ? value : heap_none();
}
// A keyword argument, or a member of an object of options. Null if it is not given.
const Value *call_option(Interp *interp, const Call *call, const char *name);
// Text cannot be changed in place, so `changed` goes to the variable whose method is called, if
// that holds `text`.
void call_replace_receiver(Interp *interp, const Call *call, const Value *text,
                           const Value *changed);
// The second argument, as a table's key.
Word call_key(Interp *interp, const Call *call);
// Without the arguments before `first`.
Call call_from(const Call *call, size_t first);
// The last of more than `skipped` arguments, or none.
static inline const Value *call_last(const Call *call, size_t skipped) {
  return call->arguments.count > skipped ? VEC_LAST(call->arguments) : heap_none();
}
