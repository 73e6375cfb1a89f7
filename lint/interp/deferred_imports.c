// One import can lead to a whole code base, of which a script uses little. So once its modules are
// large, what they import in turn is run only when it is used.
#include "lint/interp/library/library.h"
#include "lint/model/limits.h"

typedef struct {
  const Node *node;
  const Unit *unit;
  const Value *value; // once it is known, and cannot differ from path to path
  bool is_running;
} Deferred;

// JavaScript takes a member of the module, or its default export or else itself.
static const Node *import_in(const Node *node) {
  node = node_is(node, NODE_CHAIN) ? node->children : node;
  node = node_is(node, NODE_MEMBER) ? node->object : node;
  return node_is(node, NODE_IMPORT) ? node : NULL;
}

const Value *import_defer(Interp *interp, const Node *node) {
  if (interp->imported_bytes <= LIMIT_EAGER_IMPORT_BYTES || !interp->unit->is_imported)
    return NULL;
  const Node *import = import_in(node);
  // `import a.b` adds to the `a` that is there.
  if (!import || import->flags & NODE_DECLARES)
    return NULL;
  Str name = str_from(arena_format(interp->arena, "<import %zu>", interp->deferred.entries.count));
  Deferred deferred = {.node = node, .unit = interp->unit};
  map_put(interp->arena, &interp->deferred, name, ARENA_CLONE(interp->arena, deferred));
  return library_value(interp, name, NULL, interp_span(interp, node));
}

static const Value *run_deferred(Interp *interp, Deferred *deferred) {
  const Unit *unit = interp->unit;
  interp->unit = deferred->unit;
  deferred->is_running = true;
  const Value *value = import_resolve(interp, interp_evaluate(interp, deferred->node));
  deferred->is_running = false;
  interp->unit = unit;
  deferred->value = value->kind >= VALUE_CELL && value->kind < VALUE_CHOICE ? value : NULL;
  return value;
}

// Null unless the value stands for an import that can be run now.
static Deferred *deferred_of(Interp *interp, const Value *value) {
  Deferred *deferred =
      value->kind == VALUE_LIBRARY ? map_get(&interp->deferred, value->name) : NULL;
  return deferred && !deferred->is_running ? deferred : NULL;
}

const Value *import_resolve(Interp *interp, const Value *value) {
  Values choices = heap_choices(&value);
  bool has_deferred = false;
  for (size_t i = 0; interp->deferred.entries.count && i < choices.count; i++)
    has_deferred = has_deferred || deferred_of(interp, choices.items[i]);
  const Value *resolved = NULL;
  for (size_t i = 0; has_deferred && i < choices.count; i++) {
    Deferred *deferred = deferred_of(interp, choices.items[i]);
    resolved = heap_join(&interp->heap, resolved,
                         !deferred         ? choices.items[i]
                         : deferred->value ? deferred->value
                                           : run_deferred(interp, deferred));
  }
  return has_deferred ? resolved : value;
}
