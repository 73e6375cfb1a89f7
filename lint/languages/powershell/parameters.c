// Binds a script's arguments to its `param` block: by name, which may be cut short, and then by
// position.
#include "lint/interp/library/library.h"
#include "lint/languages/powershell/syntax.h"

typedef struct {
  const Node *parameter;
  const Value *value;
  bool is_named;
} Binding;

typedef VEC(Binding) Bindings;

static bool is_switch(const Binding *binding) {
  return binding->parameter->annotation && str_is(binding->parameter->annotation->text, "switch");
}

static Binding *binding_named(Bindings bindings, Str name) {
  Binding *found = NULL;
  VEC_EACH (Binding, binding, bindings) {
    Str own = binding->parameter->target->text;
    if (str_equals_nocase(str_slice(own, 0, name.len), name) && (!found || own.len == name.len))
      found = binding;
  }
  return found;
}

static void give(Interp *interp, Binding *binding, Word word) {
  binding->value = heap_join(&interp->heap, binding->value, heap_text(&interp->heap, word));
}

// Returns the other words. One that follows a name which is not known, such as an alias, is among
// them, and may go to any parameter.
static Words bind_named(Interp *interp, Bindings bindings) {
  Words words = interp->code->arguments;
  Words others = {0};
  for (size_t i = 0; i < words.count; i++) {
    Str name = words.items[i].prefix;
    if (!str_consume(&name, "-") || !char_is_letter(str_at(name, 0))) {
      VEC_PUSH(interp->arena, others, value_fields(interp->arena, words.items[i]));
      continue;
    }
    size_t colon = str_find_char(name, ':');
    Binding *binding = binding_named(bindings, str_slice(name, 0, colon));
    if (binding && colon == STR_NOT_FOUND && is_switch(binding))
      continue;
    if (colon == STR_NOT_FOUND && ++i == words.count)
      break;
    Word value = colon == STR_NOT_FOUND ? words.items[i]
                                        : word_skip(interp->arena, words.items[i], colon + 2);
    if (binding) {
      binding->is_named = true;
      give(interp, binding, value);
      continue;
    }
    VEC_EACH (Binding, any, bindings)
      give(interp, any, value);
  }
  return others;
}

static void bind_arguments(Interp *interp, Bindings bindings) {
  Words others = bind_named(interp, bindings);
  size_t next = 0;
  // An array has been spread out, so its items cannot be told from the words after it.
  bool is_blurred = false;
  VEC_EACH (Binding, binding, bindings)
    is_blurred =
        is_blurred || binding->parameter->flags & (POWERSHELL_IS_ARRAY | POWERSHELL_TAKES_REST);
  VEC_EACH (const Word, word, others)
    is_blurred = is_blurred || word->repeats;
  const Value *any =
      others.count ? heap_element(&interp->heap, heap_words(&interp->heap, others)) : NULL;
  VEC_EACH (Binding, binding, bindings) {
    bool is_free = !binding->is_named && !is_switch(binding);
    if (is_blurred && (is_free || binding->parameter->flags & POWERSHELL_IS_ARRAY))
      binding->value = heap_join(&interp->heap, binding->value, any);
    else if (is_free && next < others.count)
      give(interp, binding, others.items[next++]);
  }
}

static const Value *bound_value(Interp *interp, const Binding *binding) {
  Heap *heap = &interp->heap;
  const Node *parameter = binding->parameter;
  Span span = interp_span(interp, parameter->target);
  const Value *value = binding->value;
  if (!library_sees_caller(interp))
    value = library_callers_value(interp, str_excerpt(interp->arena, span_text(span)), span);
  const Value *fallback = parameter->value ? interp_evaluate(interp, parameter->value) : NULL;
  // A default is cast to the type, but is not held to a set.
  if (parameter->annotation)
    return str_is(parameter->annotation->text, "set") && !binding->value && fallback &&
                   fallback->check
               ? fallback
               : heap_opaque();
  if (!value)
    return fallback ? fallback : heap_opaque();
  value = library_validated_parameter(interp, parameter, value);
  if (parameter->flags & (POWERSHELL_IS_ARRAY | POWERSHELL_TAKES_REST))
    value = heap_cell(heap, heap_many(heap, value));
  return binding->is_named || !fallback ? value : library_or_default(interp, value, fallback);
}

void powershell_bind_parameters(Interp *interp, const Node *node) {
  enum { MOST_PARAMETERS = 256 };
  Bindings bindings = {0};
  NODE_EACH (parameter, node->children)
    VEC_PUSH(interp->arena, bindings, (Binding){.parameter = parameter});
  if (bindings.count <= MOST_PARAMETERS) {
    bind_arguments(interp, bindings);
  } else {
    const Value *any =
        heap_element(&interp->heap, heap_words(&interp->heap, interp->code->arguments));
    VEC_EACH (Binding, binding, bindings)
      binding->value = any;
  }
  // `$PSBoundParameters` holds what has passed the checks.
  const Value *checked = heap_object(&interp->heap, (Object){0});
  VEC_EACH (const Binding, binding, bindings) {
    const Node *parameter = binding->parameter;
    const Value *value = bound_value(interp, binding);
    interp_assign(interp, parameter->target, value, 0);
    if (parameter->annotation || parameter->text.len)
      library_put(interp, checked, parameter->target->text, value);
  }
  if (!library_recall(interp, "defaults", STR("")))
    library_remember(interp, "defaults", STR(""), checked);
}
