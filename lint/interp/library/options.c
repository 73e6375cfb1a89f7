// The parsers of a script's own command line: what is declared to them, and what they give.
#include "lint/interp/library/library.h"

// One that the script has declared to a parser of its command line.
typedef struct {
  Span span;
  Strs flags;             // none for a positional argument
  const Value *converter; // may be null
  const Value *fallback;  // may be null
  const Value *choices;   // may be null
  bool is_closed;         // its values are the author's: choices, a number, a switch
  bool is_list;
  bool must_exist;
  bool has_aliases; // so any word of the command line may be its value
} DeclaredOption;

// `--base-ref` is read as `base_ref`.
static Str snake_case(Arena *arena, Str name) {
  while (str_consume(&name, "-"))
    continue;
  return str_from(str_translated(arena, name, '-', '_'));
}

static Str destination_of(Interp *interp, const Call *call, const DeclaredOption *option) {
  Word given = call_text(interp, call, SIZE_MAX, "dest");
  Str name = given.count ? given.prefix : call_text(interp, call, 1, NULL).prefix;
  for (size_t i = option->flags.count; i > 0 && !given.count; i--)
    if (str_starts_with(option->flags.items[i - 1], "--"))
      name = option->flags.items[i - 1];
  return snake_case(interp->arena, name);
}

// Two subcommands may use one name; the more open one counts.
static void add_option(Interp *interp, Str destination, DeclaredOption option) {
  const DeclaredOption *earlier = map_get(&interp->options, destination);
  if (earlier && !earlier->is_closed) {
    const Value *converter = option.is_closed ? earlier->converter : option.converter;
    option = *earlier;
    option.converter = converter && option.converter
                           ? heap_join(&interp->heap, option.converter, converter)
                           : NULL;
  }
  map_put(interp->arena, &interp->options, destination, ARENA_CLONE(interp->arena, option));
}

// A helper passes on `None` for a setting that it was not given.
static const Value *setting_of(Interp *interp, const Call *call, const char *keyword) {
  const Value *value = call_argument(interp, call, SIZE_MAX, keyword);
  return value && value->kind != VALUE_NONE ? value : NULL;
}

static void declare_option(Interp *interp, const Call *call, bool is_subcommand) {
  DeclaredOption option = {.span = call->span,
                           .converter = setting_of(interp, call, "type"),
                           .choices = setting_of(interp, call, "choices"),
                           .fallback = call_argument(interp, call, SIZE_MAX, "default")};
  for (size_t i = 1; i < call->arguments.count; i++)
    if (str_starts_with(call->arguments.items[i]->text.prefix, "-"))
      VEC_PUSH(interp->arena, option.flags, call->arguments.items[i]->text.prefix);
  const Value *action = setting_of(interp, call, "action");
  Word count = call_text(interp, call, SIZE_MAX, "nargs");
  bool collects = action && str_in(action->text.prefix, "append extend");
  bool is_switch =
      action && (action->kind == VALUE_LIBRARY
                     ? str_starts_with(action->name, "argparse.")
                     : word_is_known(action->text) && action->text.count && !collects &&
                           !str_in(action->text.prefix, "store callback"));
  option.is_list = collects || (count.count && !word_is(count, "?"));
  option.is_closed =
      is_subcommand || is_switch || option.choices ||
      (option.converter && (library_is_closed(interp, option.converter) ||
                            library_is_closed_type(interp, option.converter->text.prefix)));
  add_option(interp, destination_of(interp, call, &option), option);
}

static bool is_true(Interp *interp, const Call *call, const char *keyword) {
  return is_certainly_true(setting_of(interp, call, keyword));
}

// As click takes it: flags, then perhaps the parameter's name. The default may give the type.
static void declare_decorated(Interp *interp, const Call *call) {
  const Value *type = setting_of(interp, call, "type");
  DeclaredOption option = {.span = call->span,
                           .fallback = call_argument(interp, call, SIZE_MAX, "default"),
                           .choices = type,
                           .must_exist = type && library_is_handle(type, "<existing>"),
                           .has_aliases = true};
  // A callback gets the context and the parameter first.
  const Value *callback = setting_of(interp, call, "callback");
  if (callback && callback->kind == VALUE_FUNCTION) {
    Call before = {.span = call->span};
    call_add(interp, &before, heap_opaque(), call->span);
    call_add(interp, &before, heap_opaque(), call->span);
    option.converter = library_partial(interp, callback, before);
  }
  Str name = {0};
  bool is_switch = is_true(interp, call, "is_flag") || is_true(interp, call, "count") ||
                   (call_argument(interp, call, SIZE_MAX, "flag_value") &&
                    !call_argument(interp, call, SIZE_MAX, "is_flag"));
  VEC_EACH (const Value *const, spelling, call->arguments) {
    Str text = (*spelling)->text.prefix;
    is_switch = is_switch || str_contains(text, "/");
    if (!str_starts_with(name, "--") || !str_starts_with(text, "-"))
      name = str_slice(text, 0, str_find_char(text, '/'));
  }
  option.is_closed = type ? library_is_closed(interp, type)
                          : is_switch || (option.fallback && option.fallback->is_number);
  add_option(interp, str_lower(interp->arena, snake_case(interp->arena, name)), option);
}

// `--base-ref` is read as `baseRef`.
static Str camel_case(Arena *arena, Str name) {
  Buffer joined = {.arena = arena};
  for (Str word; str_next(&name, '-', &word);) {
    size_t capitals = joined.len != 0;
    buffer_add(&joined, str_upper(arena, str_slice(word, 0, capitals)));
    buffer_add(&joined, str_skip(word, capitals));
  }
  return buffer_str(&joined);
}

// As commander takes it: `-n, --count <n>`, a description, and perhaps a converter.
static void declare_spelled(Interp *interp, const Call *call, size_t first, bool is_closed) {
  Str spelling = call_at(interp, call, first)->text.prefix;
  const Value *converter = call_at(interp, call, first + 2);
  DeclaredOption option = {.span = call->span,
                           .converter = converter->kind >= VALUE_FUNCTION ? converter : NULL,
                           .is_closed = is_closed || !str_contains_any(spelling, "<["),
                           .is_list = str_contains(spelling, "...")};
  for (Str word; str_next(&spelling, ' ', &word);)
    if (str_starts_with(word, "-"))
      VEC_PUSH(interp->arena, option.flags, str_slice(word, 0, str_find_char(word, ',')));
  Str name = option.flags.count ? camel_case(interp->arena, VEC_LAST(option.flags)) : STR("");
  if (is_closed)
    map_put(interp->arena, &interp->options, name, NULL);
  if (name.len)
    add_option(interp, name, option);
}

// As yargs and `parseArgs` take it: a name, and an object of settings.
static void declare_described(Interp *interp, Str name, const Value *settings, Span span) {
  if (!name.len || !settings)
    return;
  const Value *type = member_find(interp, settings, STR("type"));
  DeclaredOption option = {.span = span,
                           .has_aliases = true,
                           .is_closed =
                               member_find(interp, settings, STR("choices")) ||
                               (type && str_in(type->text.prefix, "number boolean count"))};
  add_option(interp, name, option);
  add_option(interp, camel_case(interp->arena, name), option);
}

void library_declare_options(Interp *interp, const Value *options, Span span) {
  if (options && options->kind == VALUE_OBJECT)
    VEC_EACH (const MapEntry, option, options->object->members.entries)
      declare_described(interp, option->key, ((const Slot *)option->value)->value, span);
}

static const Value *declare_flag(Interp *interp, const LibraryRow *row, const Call *call) {
  bool has_choices = strcmp(row->detail, "choices") == 0;
  if (strcmp(row->detail, "<yargs>") == 0) {
    size_t first = strchr(row->name, '<') != NULL;
    library_declare_options(interp, call_at(interp, call, first), call->span);
    declare_described(interp, call_at(interp, call, first)->text.prefix,
                      call_at(interp, call, first + 1), call->span);
  } else {
    declare_spelled(interp, call, strcmp(row->detail, "<commander>") == 0, has_choices);
  }
  return library_handle(interp, has_choices ? "<option>" : row->detail, call_at(interp, call, 0));
}

static bool has_flag(const DeclaredOption *option, Str word) {
  for (size_t i = 0; option && i < option->flags.count; i++)
    if (str_equals(option->flags.items[i], str_slice(word, 0, str_find_char(word, '='))))
      return true;
  return false;
}

static const Value *existing(Heap *heap, const Value *value) {
  Facts facts = outcome_exists(heap, value).success;
  return facts.count ? checks_leave(heap, value, facts.items->allowed) : value;
}

// What the words that this script was called with can give to the option.
static Word passed_value(Interp *interp, const DeclaredOption *option, Span span) {
  Words found = {0};
  Str flag = {0}; // the last one, while the next word may be its value
  VEC_EACH (const Word, word, interp->code->arguments) {
    bool is_flag = str_starts_with(word->prefix, "-");
    size_t equals = str_find_char(word->prefix, '=');
    if (is_flag && equals != STR_NOT_FOUND && (!option || has_flag(option, word->prefix)))
      VEC_PUSH(interp->arena, found, word_skip(interp->arena, *word, equals + 1));
    else if (!is_flag &&
             (option && option->flags.count ? has_flag(option, flag) : !flag.len || !option))
      VEC_PUSH(interp->arena, found, value_fields(interp->arena, *word));
    if (is_flag || !option || !option->is_list)
      flag = is_flag && equals == STR_NOT_FOUND ? word->prefix : STR("");
  }
  return found.count ? list_any(interp->arena, found) : value_opaque(interp->arena, span);
}

const Value *library_validated_parameter(Interp *interp, const Node *parameter,
                                         const Value *value) {
  Heap *heap = &interp->heap;
  if (parameter->text.len)
    value = heap_confine(
        heap, value, library_matched(interp, heap_text(heap, (Word){.prefix = parameter->text})));
  return parameter->flags & PARAMETER_MUST_EXIST ? existing(heap, value) : value;
}

const Value *library_option_value(Interp *interp, Str destination, Span span) {
  Heap *heap = &interp->heap;
  const DeclaredOption *option = map_get(&interp->options, destination);
  static const DeclaredOption undeclared = {.has_aliases = true};
  option = option ? option : &undeclared;
  Trust of_default = option->fallback ? word_trust(option->fallback->text) : TRUST_TRUSTED;
  // No parser holds a default to the choices.
  if (option->is_closed && option->choices && of_default > TRUST_UNKNOWN)
    return option->fallback;
  if (option->is_closed)
    return option->is_list ? heap_opaque() : library_one_of(interp, option->choices);
  const char *name = str_excerpt(interp->arena, destination.len ? destination : span_text(span));
  const Value *value =
      library_sees_caller(interp)
          ? heap_text(heap, passed_value(interp, option->has_aliases ? NULL : option, span))
          : library_callers_value(interp, name, option == &undeclared ? span : option->span);
  value = option->must_exist ? existing(heap, value) : value;
  if (option != &undeclared && !option->has_aliases && !option->converter && !option->is_list)
    checks_note(value, CHECK_OF_STRING);
  if (option->converter && option->converter->kind > VALUE_TEXT)
    value = interp_call_with(interp, option->converter, value, NULL, option->span);
  if (option->fallback && of_default > word_trust(value->text))
    value = heap_join(heap, value, option->fallback);
  return option->is_list ? heap_many(heap, value) : value;
}

static const Value *parse_options(Interp *interp, const LibraryRow *row, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *parsed = call_argument(interp, call, 2, "namespace");
  if (!parsed || parsed->kind != VALUE_OBJECT || !has_detail(row, "fills"))
    parsed = heap_object(heap, (Object){0});
  parsed->object->source = MEMBERS_OPTIONS;
  // Unless it is strict, `parseArgs` gives a switch any value that is written after it.
  const Value *strict = call_option(interp, call, "strict");
  if (!strict || heap_outcome(strict).failure.impossible)
    library_declare_options(interp, call_option(interp, call, "options"), call->span);
  if (has_detail(row, "keys"))
    slot_write(heap, parsed->object->keys, library_option_value(interp, STR(""), call->span));
  const Value *defaults = library_recall(interp, "defaults", STR(""));
  if (defaults)
    object_merge(heap, parsed->object, defaults);
  // Once time is short each is made when it is read, and one that no script names stands for all.
  Map options = interp_has_time(interp) ? interp->options : (Map){0};
  interp->steps += options.entries.count;
  VEC_EACH (const MapEntry, option, options.entries)
    object_put(heap, parsed->object, (Word){.prefix = option->key},
               library_member(interp, parsed->object, (Word){.prefix = option->key}, call->span));
  if (options.entries.count < interp->options.entries.count)
    library_put(interp, parsed, STR("*"), library_option_value(interp, STR("*"), call->span));
  if (has_detail(row, "named"))
    return index_read(interp, parsed, call_text(interp, call, 1, NULL), call->span);
  const Value *rest = heap_cell(
      heap, heap_many(heap, library_option_value(interp, STR("positionals"), call->span)));
  if (has_detail(row, "pair"))
    return heap_pair(heap, parsed, rest);
  if (strcmp(row->detail, "values") != 0)
    return parsed;
  return library_put(interp, library_put(interp, NULL, STR("values"), parsed), STR("positionals"),
                     rest);
}

// `args.func(args)` calls whichever function a subcommand has set as its default.
static void add_defaults(Interp *interp, const Call *call) {
  Heap *heap = &interp->heap;
  const Value *defaults = library_recall(interp, "defaults", STR(""));
  VEC_EACH (const Keyword, keyword, call->keywords) {
    const Value *earlier =
        defaults ? object_get(heap, defaults->object, (Word){.prefix = keyword->name}) : NULL;
    defaults =
        library_put(interp, defaults, keyword->name, heap_join(heap, earlier, keyword->value));
  }
  library_remember(interp, "defaults", STR(""), defaults);
}

const Value *option_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  switch (row->effect) {
  case LIBRARY_EFFECT_DECLARE_OPTION:
    if (has_detail(row, "path"))
      return is_true(interp, call, "exists") ? library_handle(interp, "<existing>", NULL) : NULL;
    if (has_detail(row, "decorator")) {
      declare_decorated(interp, call);
      return heap_none();
    }
    declare_option(interp, call, *row->detail);
    return library_handle(interp, "<parser>", call_at(interp, call, 0));
  case LIBRARY_EFFECT_DEFAULT_OPTIONS:
    add_defaults(interp, call);
    return heap_none();
  case LIBRARY_EFFECT_OPTIONS:
    return parse_options(interp, row, call);
  case LIBRARY_EFFECT_DECLARE_FLAG:
    return declare_flag(interp, row, call);
  default:
    return NULL;
  }
}
