// Functions that a framework calls with what a command line or a model gives it.
#include "lint/interp/library/library.h"

// What the function hands all its arguments on to, or null.
static const Value *wrapped_by(const Function *function) {
  NODE_EACH (parameter, function->wraps ? function->definition->parameters : NULL)
    if (node_is(parameter->target, NODE_SPREAD))
      return function->wraps;
  return NULL;
}

static bool mark_entries(Interp *interp, const Value *value, const Function *marks,
                         unsigned depth) {
  bool found = value && value->kind == VALUE_FUNCTION;
  for (size_t i = 0; value && value->kind == VALUE_CHOICE && i < value->items.count; i++)
    found = mark_entries(interp, value->items.items[i], marks, depth) || found;
  // The function, and each that it wraps. One that a factory has made is listed to be run, since
  // only the first of each definition is listed already.
  for (size_t i = 0; value && value->kind == VALUE_FUNCTION && i < LIMIT_CALL_DEPTH;
       value = wrapped_by(value->function), i++) {
    if (!value->function->entry && value->function->enclosing != frame_of_file(interp) &&
        interp_has_time(interp))
      VEC_PUSH(interp->arena, interp->functions, value);
    value->function->entry = marks->entry;
    value->function->closed = marks->closed;
  }
  if (!value || value->kind != VALUE_OBJECT || depth > 1)
    return found;
  VEC_EACH (const MapEntry, member, value->object->members.entries)
    if (!str_starts_with(member->key, "_") ||
        str_equals(member->key, str_from(interp->dialect->constructor)))
      found = mark_entries(interp, ((const Slot *)member->value)->last, marks, depth + 1) || found;
  for (size_t i = 0; i < value->object->bases.count && !value->object->is_class; i++)
    found = mark_entries(interp, value->object->bases.items[i], marks, depth) || found;
  return found;
}

static Str type_name(const Node *parameter) {
  Str type = parameter->annotation ? parameter->annotation->text : STR("");
  str_consume(&type, ": ");
  return type;
}

const Value *library_as_type(Interp *interp, const Value *value, const Node *parameter) {
  if (interp_has_trait(interp, TRAIT_CHECKED_PARAMETERS) && value->check)
    return parameter->annotation ? heap_opaque()
                                 : library_validated_parameter(interp, parameter, value);
  if (str_is(type_name(parameter), "str"))
    return checks_note(value, CHECK_OF_STRING);
  return parameter->annotation && value->kind == VALUE_TEXT &&
                 word_trust(value->text) <= TRUST_UNKNOWN &&
                 str_in(type_name(parameter), "git.Repo Repo")
             ? library_handle(interp, "<repo>", value)
             : value;
}

// An object of all that a caller gives. One member, which no script names, stands for the whole
// where the object is handed to unknown code.
static const Value *all_parameters(Interp *interp, const Function *function, Span span) {
  Heap *heap = &interp->heap;
  MemberSource source = function->entry == ENTRY_MODEL ? MEMBERS_MODEL : MEMBERS_OPTIONS;
  const Value *all = heap_object(heap, (Object){.source = source});
  library_put(interp, all, STR("*"),
              library_member(interp, all->object, heap_opaque()->text, span));
  Map types = library_members(function->closed);
  VEC_EACH (const MapEntry, member, types.entries) {
    const Value *type = ((const Slot *)member->value)->last;
    Word key = {.prefix = member->key};
    object_put(
        heap, all->object, key,
        library_is_handle(type, "<all>")
            ? all
            : library_confined(interp, type, library_member(interp, all->object, key, span)));
  }
  return all;
}

// The method that a framework calls on a subclass of its `BaseTool` or `Tool`.
static bool is_tool_method(const Function *function) {
  if (!function->owner || !str_in(function->definition->text, "_run _arun _call forward execute"))
    return false;
  VEC_EACH (const Value *const, base, function->owner->bases)
    if ((*base)->kind == VALUE_LIBRARY && str_ends_with((*base)->name, "Tool"))
      return true;
  return false;
}

// click hands each command that asks for it one context, or the `obj` of that. Null for any other
// parameter.
static const Value *passed_state(Interp *interp, const Node *definition, const Node *parameter) {
  Heap *heap = &interp->heap;
  NODE_EACH (decorator, parameter == definition->parameters ? definition->decorators : NULL) {
    if (!str_in(decorator->text, "pass_context pass_obj"))
      continue;
    const Value *context = library_recall(interp, "context", STR(""));
    if (!context) {
      context = library_remember(interp, "context", STR(""), heap_object(heap, (Object){0}));
      slot_settle(object_slot(heap, context->object, STR("obj"), true),
                  heap_object(heap, (Object){0}));
    }
    return str_is(decorator->text, "pass_obj") ? member_find(interp, context, STR("obj")) : context;
  }
  return NULL;
}

const Value *library_unseen_argument(Interp *interp, const Function *function,
                                     const Node *parameter) {
  const Node *name = parameter->target ? parameter->target : parameter;
  Span span = interp_span(interp, name);
  Str type = type_name(parameter);
  const Object *class = library_class_named(interp, type);
  const Value *closed = library_closed_value(interp, parameter->annotation);
  if (closed && function->entry != ENTRY_UNTYPED)
    return closed;
  bool takes_object = interp_has_trait(interp, TRAIT_OPTION_RECORDS);
  // A framework hands a tool its own state beside the model's parameters.
  const Value *state = passed_state(interp, function->definition, parameter);
  bool is_state = takes_object ? parameter != function->definition->parameters &&
                                     str_in(name->text, "extra ctx context")
                               : state || (!class && str_contains(type, "Context"));
  Function tool = *function;
  tool.entry = is_tool_method(function) ? ENTRY_MODEL : tool.entry;
  function = &tool;
  if (!function->entry || is_state) {
    const Value *unknown =
        interp_unknown(interp, span, "is a parameter of a function that this file never calls");
    return heap_join(&interp->heap, library_as_type(interp, unknown, parameter), state);
  }
  const Value *all = all_parameters(interp, function, span);
  const Slot *schema =
      function->owner ? map_get(&function->owner->members, STR("args_schema")) : NULL;
  if (class)
    library_close_fields(interp, all->object, class, span);
  else if (schema && schema->last && schema->last->kind == VALUE_OBJECT)
    library_close_fields(interp, all->object, schema->last->object, span);
  // In JavaScript a tool gets all its parameters as one object, and so does a command its options.
  bool is_all = takes_object
                    ? function->entry == ENTRY_MODEL || function->entry == ENTRY_OPTIONS ||
                          str_in(name->text, "options opts opt o flags argv")
                    : (class && class->fields.count) ||
                          (function->closed &&
                           object_has(&interp->heap, function->closed->object, STR("<all>")));
  if (takes_object && name->kind == NODE_SPREAD)
    return heap_many(&interp->heap, all);
  if (name->kind != NODE_NAME || is_all)
    return all;
  const Value *value = library_validated_parameter(
      interp, parameter,
      class ? library_member(interp, all->object, (Word){.prefix = name->text}, span)
            : member_read(interp, all, name->text, span));
  if (function->entry == ENTRY_MODEL && !parameter->text.len)
    value = library_confined(interp, library_named_type(interp, parameter->annotation), value);
  checks_note(value, function->entry != ENTRY_UNTYPED && str_is(type, "str") ? CHECK_OF_STRING : 0);
  // A check of each item then holds for the list.
  bool is_list = function->entry != ENTRY_UNTYPED &&
                 (str_starts_with(type, "list[") || str_starts_with(type, "List["));
  return is_list ? heap_cell(&interp->heap, heap_many(&interp->heap, value)) : value;
}

// yargs calls a command's builder with a parser, to which that declares its options. Returns the
// builder, if it is a function.
static const Value *build_command(Interp *interp, const Call *call) {
  const Value *builder = call_option(interp, call, "builder");
  if (!builder && call_last(call, 3)->kind == VALUE_FUNCTION)
    builder = call->arguments.items[call->arguments.count - 2];
  library_declare_options(interp, builder, call->span);
  if (!builder || builder->kind != VALUE_FUNCTION)
    return NULL;
  interp_call_with(interp, builder, library_handle(interp, "<yargs>", heap_none()), NULL,
                   call->span);
  return builder;
}

// The tools are a list of functions, or a table of objects that hold a schema and a function.
static void equip_agent(Interp *interp, const Call *call) {
  const Value *tools = call_option(interp, call, "tools");
  for (size_t i = 0; !tools && i < call->arguments.count; i++)
    tools = heap_is_list(call->arguments.items[i]) ? call->arguments.items[i] : NULL;
  Values items = {0};
  if (tools && tools->kind == VALUE_OBJECT)
    VEC_EACH (const MapEntry, tool, tools->object->members.entries)
      VEC_PUSH(interp->heap.scratch, items, ((const Slot *)tool->value)->last);
  else if (tools)
    items = heap_items(&interp->heap, tools);
  VEC_EACH (const Value *, tool, items) {
    Function marks = {.entry = ENTRY_MODEL};
    library_add_closed(interp, *tool, &marks, 0);
    const Value *method = *tool ? member_find(interp, *tool, STR("execute")) : NULL;
    if (method || (*tool && (*tool)->kind == VALUE_FUNCTION))
      mark_entries(interp, method ? method : *tool, &marks, 0);
  }
}

// The table of a tool that gets all its parameters as one argument, with those types that the row
// lists as checked.
static const Value *checked_types(Interp *interp, const LibraryRow *row, const Value *schema) {
  const Value *types = heap_object(&interp->heap, (Object){0});
  const Value *closed = library_handle(interp, "<closed>", NULL);
  Map members = library_members(schema);
  VEC_EACH (const MapEntry, member, members.entries) {
    const Value *type = ((const Slot *)member->value)->last;
    if (type && type->kind == VALUE_LIBRARY && str_in(type->name, row->detail))
      library_put(interp, library_put(interp, types, member->key, closed), STR("<all>"), closed);
  }
  return types;
}

// commander calls an action with the command as `this`.
static void give_command(Interp *interp, Function *action) {
  action->enclosing = frame_new(interp, action->enclosing);
  slot_settle(object_slot(&interp->heap, action->enclosing->variables, STR("this"), true),
              library_handle(interp, "<commander>", heap_none()));
  frame_capture(action->enclosing);
}

const Value *entry_effects(Interp *interp, const LibraryRow *row, const Call *call) {
  if (has_detail(row, "tools")) {
    equip_agent(interp, call);
    return row->effect == LIBRARY_EFFECT_ENTRY ? call_derived(interp, call) : NULL;
  }
  const Value *last = call_last(call, 0);
  if (row->effect != LIBRARY_EFFECT_ENTRY ||
      (has_detail(row, "last") && last->kind != VALUE_FUNCTION))
    return NULL;
  Function marks = {.entry = has_detail(row, "model")     ? ENTRY_MODEL
                             : has_detail(row, "all")     ? ENTRY_UNTYPED
                             : has_detail(row, "<yargs>") ? ENTRY_OPTIONS
                                                          : ENTRY_COMMAND_LINE};
  const char *name = strchr(row->name, ':') + 1;
  if (has_detail(row, "typed"))
    return library_handle(
        interp, "<tool>",
        checked_types(interp, row, call_argument(interp, call, 2, "input_schema")));
  bool is_action = has_detail(row, "this") && last->kind == VALUE_FUNCTION &&
                   !last->function->entry && !(last->function->definition->flags & NODE_STATIC);
  // What `@group.command()` is a method of is no command itself.
  size_t first = name[0] == '.';
  for (size_t i = first; i < call->arguments.count; i++)
    library_add_closed(interp, call->arguments.items[i], &marks, 0);
  // Mastra has had the parameters under `context`.
  const Value *schema =
      has_detail(row, "context") ? call_option(interp, call, "inputSchema") : NULL;
  if (marks.closed && schema && schema->kind == VALUE_OBJECT &&
      !member_find(interp, schema, STR("context")))
    library_put(interp, marks.closed, STR("context"), library_handle(interp, "<all>", NULL));
  bool found = false;
  const Value *builder = has_detail(row, "<yargs>") ? build_command(interp, call) : NULL;
  for (size_t i = first; i < call->arguments.count; i++)
    found = mark_entries(interp, call->arguments.items[i], &marks, 0) || found;
  if (builder)
    builder->function->entry = ENTRY_NONE;
  if (is_action)
    give_command(interp, last->function);
  VEC_EACH (const Keyword, keyword, call->keywords)
    if (str_in(keyword->name, "fn func function coroutine"))
      found = mark_entries(interp, keyword->value, &marks, 0) || found;
  if (!call->arguments.count && has_detail(row, "all")) {
    Value file = {.kind = VALUE_OBJECT, .object = frame_of_file(interp)->variables};
    found = mark_entries(interp, &file, &marks, 0);
  }
  // A parser's methods return the parser.
  if (row->detail[0] == '<')
    return library_handle(interp, row->detail, heap_none());
  if (name[0] == '<' && strchr(name, '.'))
    return library_handle(interp, str_terminated(interp->arena, (Str){name, strcspn(name, ".")}),
                          heap_none());
  return found ? heap_opaque()
               : library_handle(interp, marks.entry == ENTRY_MODEL ? "<tool>" : "<command>", NULL);
}
