// A PowerShell command calls a function of the script, a cmdlet or a native program.
#include "base/path.h"
#include "catalog/program.h"
#include "catalog/tables/builds.h"
#include "catalog/tables/cmdlets.h"
#include "lint/interp/library/library.h"
#include "lint/languages/powershell/syntax.h"
#include "lint/model/disk.h"

// The name of the parameter that a bare word such as `-Name` or `-Name:value` gives.
static Str parameter_name(Arena *arena, const Node *word) {
  Str name = word->kind == NODE_STRING ? word->text : STR("");
  if (!str_consume(&name, "-") || !char_is_letter(str_at(name, 0)))
    return STR("");
  return str_lower(arena, str_slice(name, 0, str_find_char(name, ':')));
}

static const Value *splatted(Interp *interp, const Node *word) {
  Str name = word->kind == NODE_STRING ? word->text : STR("");
  return str_consume(&name, "@") && str_is_name(name)
             ? variable_read(interp, str_lower(interp->arena, name), interp_span(interp, word))
             : NULL;
}

// A parameter's name may be cut short.
static bool is_short_for(Str given, Str name) {
  return given.len && str_equals(str_slice(name, 0, given.len), given);
}

// Whether the parameter is declared with `[Alias('name')]`.
static bool has_alias(Arena *arena, const Function *function, const Node *parameter, Str name) {
  Str text =
      str_lower(arena, str_slice(function->unit->script.text, parameter->start, parameter->end));
  size_t at = str_find(text, STR("[alias("), 0);
  text = at == STR_NOT_FOUND ? STR("") : str_skip(text, at + strlen("[alias("));
  return str_has_word(str_slice(text, 0, str_find_char(text, ')')), name);
}

// Sets `*name` to the whole of it.
static bool is_switch(Arena *arena, const Value *callee, Str *name) {
  NODE_EACH (parameter, callee && callee->kind == VALUE_FUNCTION
                            ? callee->function->definition->parameters
                            : NULL)
    if (parameter->target && (is_short_for(*name, parameter->target->text) ||
                              (parameter->flags & POWERSHELL_HAS_ALIAS &&
                               has_alias(arena, callee->function, parameter, *name)))) {
      *name = parameter->target->text;
      return parameter->annotation && str_is(parameter->annotation->text, "switch");
    }
  for (Str rest = str_from(catalog_cmdlets_find(STR("*"))->switches), each;
       str_next(&rest, ' ', &each);)
    if (is_short_for(*name, each))
      return true;
  return false;
}

// A program gets a splatted table as words `-name:value`.
static void add_table(Interp *interp, Call *call, const Object *table, Span span) {
  VEC_EACH (const MapEntry, member, table->members.entries) {
    const Value *value = slot_read(&interp->heap, member->value);
    Str name = str_from(arena_format(interp->arena, "-%.*s:", STR_ARG(member->key)));
    if (value)
      call_add(interp, call,
               string_concat(interp, library_literal(interp, name, span), STR(""), value, span),
               span);
  }
}

// Either slash separates the parts of a path.
static const Value *with_slashes(Interp *interp, const Value *path) {
  if (path->kind != VALUE_TEXT || path->alternatives.count)
    return path;
  Word changed = word_with_slashes(interp->arena, path->text);
  return changed.pieces == path->text.pieces ? path : heap_text(&interp->heap, changed);
}

// A program gets `a,b` as one word.
static const Value *with_commas(Interp *interp, const Node *list) {
  if (list->kind != NODE_LIST)
    return NULL;
  NODE_EACH (item, list->children)
    if (item->kind != NODE_STRING || str_contains_any(item->text, "$'\"") ||
        (item->next && item->next->start != item->end + 1))
      return NULL;
  const Value *joined = NULL;
  NODE_EACH (item, list->children) {
    const Value *next = interp_evaluate(interp, item);
    joined =
        joined ? string_concat(interp, joined, STR(","), next, interp_span(interp, list)) : next;
  }
  return joined;
}

static Call evaluate_words(Interp *interp, const Node *node, const Value *first,
                           const Value *callee, bool is_native) {
  Heap *heap = &interp->heap;
  Call call = {.span = interp_span(interp, node)};
  if (is_native && first->kind > VALUE_CELL && !heap_is_list(first))
    first = heap_part(heap, first, call.span);
  if (is_native)
    call_add(interp, &call, first, interp_span(interp, node->words));
  bool has_marker = false;
  NODE_EACH (word, node->words->next) {
    // PowerShell takes the first bare `--` of a function's call for itself.
    if (!is_native && !has_marker && str_is(word->text, "--")) {
      has_marker = true;
      continue;
    }
    Str name = is_native || has_marker ? STR("") : parameter_name(interp->arena, word);
    const Value *spread = splatted(interp, word);
    const Value *value = spread ? spread : is_native ? with_commas(interp, word) : NULL;
    value = value ? value : interp_evaluate(interp, word);
    size_t colon = str_find_char(word->text, ':');
    if (name.len) {
      bool stands_alone = is_switch(interp->heap.scratch, callee, &name) || !word->next;
      word = colon == STR_NOT_FOUND && !stands_alone ? word->next : word;
      value = colon != STR_NOT_FOUND
                  ? heap_text(heap, word_skip(interp->arena, value->text, colon + 1))
              : stands_alone ? heap_opaque()
                             : interp_evaluate(interp, word);
      VEC_PUSH(interp->arena, call.keywords, (Keyword){name, value});
    } else if (spread && spread->kind == VALUE_OBJECT && !is_native) {
      call.spread = spread;
    } else if (spread && spread->kind == VALUE_OBJECT) {
      add_table(interp, &call, spread->object, interp_span(interp, word));
    } else if (spread && !is_native) {
      call_add_items(interp, &call, spread, interp_span(interp, word));
    } else if (is_native && value->kind > VALUE_CELL && !heap_is_list(value)) {
      call_add(interp, &call, heap_part(heap, value, call.span), interp_span(interp, word));
    } else if (value->kind != VALUE_NONE || !is_native) {
      call_add(interp, &call, value, interp_span(interp, word));
    }
  }
  return call;
}

// The row lists the cmdlet's parameters in the order in which its function takes them.
static const Value *call_cmdlet(Interp *interp, const CmdletsRow *row, const Call *given,
                                const Value *input) {
  Call call = {.span = given->span};
  size_t position = 0;
  for (Str rest = str_from(row->parameters), names; str_next(&rest, ' ', &names);) {
    const Value *value = NULL;
    Span place = given->span;
    bool is_piped = str_consume(&names, "|");
    bool gathers = str_consume(&names, "+") && given->arguments.count > 1;
    bool takes_rest = str_consume(&names, "*");
    for (Str name; !value && str_next(&names, ',', &name);) {
      value = call_argument(interp, given, SIZE_MAX, str_terminated(interp->arena, name));
      VEC_EACH (const Keyword, keyword, given->keywords)
        value = !value && is_short_for(keyword->name, name) ? keyword->value : value;
    }
    if (!value && !(is_piped && input) && position < given->arguments.count) {
      place = given->places.items[position];
      value = given->arguments.items[position++];
    }
    value = gathers    ? heap_list(&interp->heap, given->arguments)
            : value    ? value
            : is_piped ? input
                       : NULL;
    if (takes_rest && value && heap_is_list(value))
      call_add_items(interp, &call, value, place);
    else if (value || !takes_rest)
      call_add(interp, &call, value ? value : heap_none(), place);
    for (; takes_rest && position < given->arguments.count; position++)
      call_add(interp, &call, given->arguments.items[position], given->places.items[position]);
  }
  return library_call(interp, library_handle(interp, row->function, NULL), &call);
}

static const Value *call_function(Interp *interp, const Value *function, Call *call,
                                  const Value *input) {
  NODE_EACH (parameter, input && function->kind == VALUE_FUNCTION
                            ? function->function->definition->parameters
                            : NULL)
    if (parameter->flags & NODE_BY_NAME && parameter->target)
      VEC_PUSH(interp->arena, call->keywords,
               (Keyword){parameter->target->text,
                         heap_is_list(input) ? heap_element(&interp->heap, input) : input});
  if (input)
    VEC_PUSH(interp->arena, call->keywords, (Keyword){STR("input"), input});
  // It sees its caller's variables.
  call->context = str_from(arena_format(interp->arena, "f%p %zu", (const void *)interp->frame,
                                        interp->frame->variables->members.entries.count));
  return interp_call_with(interp, library_handle(interp, "-unwrap", NULL),
                          interp_call(interp, function, call), NULL, call->span);
}

// `New-Object Text.StringBuilder a, b` is `[Text.StringBuilder]::new(a, b)`.
static const Value *new_object(Interp *interp, const Call *call) {
  Str type = str_lower(interp->arena, call_text(interp, call, 0, "typename").prefix);
  str_consume(&type, "system.");
  const char *name =
      str_translated(interp->arena, str_slice(type, 0, str_find_char(type, '[')), '.', '/');
  const Slot *own = variable_find(interp, str_from(arena_format(interp->arena, "[%s]", name)));
  const Value *constructor =
      own && own->last
          ? own->last
          : library_handle(interp, arena_format(interp->arena, "[%s].new", name), NULL);
  if (!own && !library_knows(interp, constructor))
    return call_unknown(interp, call);
  const Value *given = call_argument(interp, call, 1, "argumentlist");
  Call inner = {.span = call->span};
  if (given)
    call_add_items(interp, &inner, library_listed(interp, given), call->span);
  const Value *made = interp_call(interp, constructor, &inner);
  const Value *properties = call_argument(interp, call, SIZE_MAX, "property");
  if (properties && made->kind == VALUE_OBJECT)
    object_merge(&interp->heap, made->object, properties);
  return made;
}

static const Value *environment_item(Interp *interp, bool sets, const Call *call) {
  Word path = call_text(interp, call, 0, "path");
  Word name =
      word_skip(interp->arena, path, strlen("env:") + char_in(str_at(path.prefix, 4), "\\/"));
  if (!sets)
    return index_read(interp, library_environment(interp), name, call->span);
  const Value *value =
      call_argument(interp, call, !call_argument(interp, call, SIZE_MAX, "path"), "value");
  if (value)
    index_write(interp, library_environment(interp), name, value, call->span);
  return heap_none();
}

// `. file` and `Import-Module file` bring the file's functions and variables here.
static bool takes_in_file(Interp *interp, const Node *node, const Value *first) {
  const Node *words = node->words;
  bool imports = str_equals_nocase(first->text.prefix, STR("Import-Module")) && words->next;
  if (!imports && (!str_is(str_trim(node->text), ".") || words->next))
    return false;
  const Value *path = imports ? with_slashes(interp, interp_evaluate(interp, words->next)) : first;
  const Value *module = module_at(interp, path->text, interp_span(interp, node));
  if (!module || module->kind != VALUE_OBJECT)
    return imports;
  object_merge(&interp->heap, interp->frame->variables, module);
  // Where it may be an outsider's, it is also judged as a command's program.
  return imports || !disk_top(interp->code->setting);
}

static Strs module_paths(Arena *arena, Str name) {
  Strs paths = {0};
  if (path_has_extension(name, language_powershell.extensions))
    VEC_PUSH(arena, paths, (Str){str_translated(arena, name, '\\', '/'), name.len});
  return paths;
}

#define SILENT_ACTIONS "silentlycontinue ignore"

// The least that an error may do, in lower case; empty if that is not known. GitHub sets the
// preference to `Stop` before a step's script.
static Str error_action(Interp *interp, const Call *call) {
  if (map_get(&interp->frame->call->variables->members, STR(POWERSHELL_TRAP)))
    return STR("ignore");
  Slot *preference = variable_find(interp, STR("erroractionpreference"));
  const Value *action = preference ? slot_read(&interp->heap, preference) : NULL;
  VEC_EACH (const Keyword, keyword, call->keywords)
    action = str_is(keyword->name, "ea") || is_short_for(keyword->name, STR("erroraction"))
                 ? keyword->value
                 : action;
  if (!action || library_is_handle(action, "erroractionpreference"))
    return interp->code->stops_on_error ? STR("stop") : STR("continue");
  // `[ActionPreference]::Stop`
  if (action->kind != VALUE_TEXT)
    return action->kind == VALUE_LIBRARY
               ? str_skip(action->name, str_find_last_char(action->name, '.') + 1)
               : STR("");
  Str name = STR("stop");
  Words choices = heap_alternatives(action);
  VEC_EACH (const Word, choice, choices) {
    Str each = word_is_known(*choice) ? str_lower(interp->arena, choice->prefix) : STR("");
    name = str_is(each, "stop") || str_in(name, SILENT_ACTIONS) ? name : each;
  }
  return name;
}

static bool survives_errors(Interp *interp) {
  return !interp->raised && !str_is(error_action(interp, &(Call){0}), "stop");
}

static void run_throw(Interp *interp, const Value *error) {
  if (interp->raised || !str_in(error_action(interp, &(Call){0}), SILENT_ACTIONS))
    interp_throw(interp, error);
}

// Select-Object leaves each item where it is, unless it skips some or works out properties.
// Select-String searches files unless it is piped to.
static bool does_more_than_its_row(Interp *interp, const CmdletsRow *row, const Call *call,
                                   bool is_piped) {
  bool selects = str_in(str_from(row->name), "select-object select");
  VEC_EACH (const Keyword, keyword, call->keywords)
    if (selects ? str_is(keyword->name, "skip") : *row->only && !str_in(keyword->name, row->only))
      return true;
  if (!is_piped && strcmp(row->function, "-search") == 0)
    return true;
  const Value *properties = selects ? call_argument(interp, call, 0, "property") : NULL;
  return properties && heap_is_list(properties)
             ? heap_element(&interp->heap, properties)->kind > VALUE_TEXT
             : properties && properties->kind == VALUE_OBJECT;
}

// The member that `Select-Object -ExpandProperty` takes, if it is given nothing else.
static Str expanded_member(Arena *arena, const Call *call) {
  const Keyword *only =
      call->keywords.count == 1 && !call->arguments.count ? call->keywords.items : NULL;
  return only && is_short_for(only->name, STR("expandproperty")) && only->name.len > strlen("ex") &&
                 word_is_known(only->value->text) && str_is_name(only->value->text.prefix)
             ? str_lower(arena, only->value->text.prefix)
             : STR("");
}

// From PowerShell itself, `pwsh -Command { ... } -args a` runs the block on its arguments.
static bool hands_block_to_pwsh(Interp *interp, const Node *node, Str program) {
  NODE_EACH (word, str_in(program, "pwsh powershell pwsh.exe powershell.exe") ? node->words : NULL)
    if (word->next && is_short_for(parameter_name(interp->arena, word), STR("command"))) {
      const Slot *slot =
          word->next->kind == NODE_NAME ? variable_find(interp, word->next->text) : NULL;
      return word->next->kind == NODE_FUNCTION ||
             (slot && slot->value && slot->value->kind == VALUE_FUNCTION);
    }
  return false;
}

static const Value *run_command(Interp *interp, const Node *node) {
  if (node->kind == NODE_WORDS)
    powershell_bind_parameters(interp, node);
  if (node->kind == POWERSHELL_THROW)
    run_throw(interp, interp_evaluate(interp, node->children));
  if (node->kind != NODE_COMMAND || !node->words)
    return heap_none();
  const Value *input = node->assignments ? interp_evaluate(interp, node->assignments) : NULL;
  const Value *first = with_slashes(interp, interp_evaluate(interp, node->words));
  if (takes_in_file(interp, node, first))
    return heap_none();
  Str name = first->kind == VALUE_TEXT && word_is_known(first->text)
                 ? str_lower(interp->arena, first->text.prefix)
                 : STR("");
  if (str_starts_with(name, "microsoft.powershell."))
    name = path_basename(name);
  Slot *alias = variable_find(interp, str_concat(interp->arena, STR("alias:"), name));
  if (alias && alias->last && alias->last->kind == VALUE_TEXT) {
    first = with_slashes(interp, alias->last);
    name = word_is_known(first->text) ? str_lower(interp->arena, first->text.prefix) : STR("");
  }
  Slot *own = variable_find(interp, str_concat(interp->arena, STR("function:"), name));
  const Value *function = own ? (slot_read(&interp->heap, own) ? own->value : own->last)
                          : first->kind > VALUE_OBJECT ? first
                                                       : NULL;
  const CmdletsRow *row =
      catalog_cmdlets_find(hands_block_to_pwsh(interp, node, name) ? STR("-pwsh") : name);
  // A cmdlet's name is a verb, a dash and a noun. Among an outsider's files, a build tool is judged
  // as a program is, and so is one that may be, by its verb.
  bool is_tool = !row && disk_top(interp->code->setting) &&
                 (catalog_builds_find(name) || str_starts_with(name, "invoke-"));
  bool is_cmdlet = row || (str_contains(name, "-") && !str_contains_any(name, "./") &&
                           !catalog_program(name) && !is_tool);
  if (is_tool)
    first = library_literal(interp, name, first->text.span);
  // One that only a branch defines does not hide a program of the catalog.
  if (own && function && function->kind == VALUE_FUNCTION && function->function->is_conditional &&
      catalog_program(name)) {
    Join join;
    join_begin(&interp->heap, &join);
    if (interp_has_overtime(interp)) {
      Call as_function = evaluate_words(interp, node, first, function, false);
      call_function(interp, function, &as_function, input);
    }
    join_branch(&interp->heap, &join, join.mark);
    join_arrive(&interp->heap, &join);
    join_end(&interp->heap, &join);
    function = NULL;
  }
  Call call = evaluate_words(interp, node, first, function, !function && !is_cmdlet);
  if (function)
    return call_function(interp, function, &call, input);

  if (str_is(name, "new-object"))
    return new_object(interp, &call);
  if (str_in(name, "get-item set-item") &&
      str_equals_nocase(str_slice(call_text(interp, &call, 0, "path").prefix, 0, 4), STR("env:")))
    return environment_item(interp, str_is(name, "set-item"), &call);
  if (input && str_in(name, "select-object select") && expanded_member(interp->arena, &call).len)
    return member_read(interp, input, expanded_member(interp->arena, &call), call.span);
  if (str_is(name, "write-error") && str_is(error_action(interp, &call), "stop"))
    run_throw(interp, call_derived(interp, &call));
  if (row && *row->function && !does_more_than_its_row(interp, row, &call, input))
    return call_cmdlet(interp, row, &call, input);
  if (input)
    VEC_PUSH(interp->arena, call.keywords,
             (Keyword){STR("input"),
                       is_cmdlet ? input
                                 : heap_text(&interp->heap, heap_text_of(&interp->heap, input))});
  return is_cmdlet ? call_unknown(interp, &call)
                   : library_call(interp, library_handle(interp, "-native", NULL), &call);
}

static const Dialect dialect = {
    .language = &language_powershell,
    .filler = POWERSHELL_FILLER,
    .parse = powershell_parse,
    .scoping = SCOPING_DYNAMIC,
    .traits = TRAIT_YIELDS_RESULT | TRAIT_DOLLAR_NAMES | TRAIT_IGNORES_CASE |
              TRAIT_CHECKED_PARAMETERS | TRAIT_NULL_IS_NEUTRAL | TRAIT_NAMES_BIND_FIRST |
              TRAIT_MEMBERS_OF_ITEMS | TRAIT_FILTERS_LISTS | TRAIT_CASTS_OPERANDS |
              TRAIT_MATCH_IS_TRUTH,
    .to_text = "tostring",
    .constructor = POWERSHELL_CONSTRUCTOR,
    .receiver = "this",
    .sources = "param args input",
    .check_help = "check its syntax in PowerShell, or write it in a simpler form",
    .eval_help = "call the program with `&` and a list of arguments",
    .evaluate = run_command,
    .survives_errors = survives_errors,
    .module_paths = module_paths,
};

static Word read_powershell(Lint *lint, const Code *code) {
  return interp_read(lint, &dialect, code);
}

const Language language_powershell = {.id = "powershell",
                                      .name = "PowerShell",
                                      .extensions = "ps1 psm1",
                                      .fence_labels = "powershell pwsh ps1",
                                      .variable_form = "$env:NAME",
                                      .read = read_powershell};
