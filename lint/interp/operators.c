// Binary operators, and what each says about the values in it.
#include "lint/interp/library/library.h"
#include "lint/syntax/pattern.h"

static bool is_safe(Interp *interp, const Value *value) {
  return heap_threat(&interp->heap, value).trust <= TRUST_UNKNOWN;
}

// What is compared with `$true` becomes a truth value.
static bool takes_any_text(Interp *interp, const Value *value) {
  return value->outcome && word_is(value->text, "true") &&
         interp_has_trait(interp, TRAIT_CASTS_OPERANDS);
}

Outcome interp_is_among(Interp *interp, const Value *value, const Value *allowed) {
  bool is_marker = word_is(value->text, "--");
  if (!(value->check || is_marker) || !is_safe(interp, allowed))
    return (Outcome){0};
  Words texts = allowed->kind == VALUE_TEXT ? heap_alternatives(allowed)
                : heap_is_list(allowed)     ? heap_item_words(&interp->heap, allowed)
                                            : (Words){0};
  Values items = heap_is_list(allowed) ? heap_items(&interp->heap, allowed) : (Values){0};
  VEC_EACH (const Value *, item, items)
    if (takes_any_text(interp, *item))
      return (Outcome){0};
  // So a filter is seen to drop it.
  for (size_t i = 0; is_marker && !allowed->alternatives.count && i < texts.count; i++)
    if (word_is(texts.items[i], "--"))
      return outcome_certain(true);
  if (!checks_has(value, CHECK_OF_CHARACTER))
    return outcome_among(&interp->heap, value, texts);
  // The author's characters can be put together in any order.
  unsigned may = texts.count ? 0 : MAY_ANYTHING;
  VEC_EACH (const Word, text, texts)
    may |= word_is_known(*text) ? dangers_of_a_part(dangers_of_text(text->prefix)) : MAY_ANYTHING;
  return outcome_new(&interp->heap, value, may, MAY_ANYTHING);
}

static Outcome holds_text(Interp *interp, const Value *value, Word text, bool at_start) {
  if (!word_is_known(text) || !value->check)
    return (Outcome){0};
  PatternFacts facts = pattern_read_literal(interp->arena, text.prefix, at_start);
  return outcome_new(&interp->heap, value, facts.matched, facts.unmatched);
}

Outcome interp_contains(Interp *interp, const Value *whole, const Value *part) {
  if (whole->kind == VALUE_TEXT && !is_safe(interp, whole))
    return holds_text(interp, whole, heap_text_of(&interp->heap, part), false);
  if (!part->check && !word_is(part->text, "--"))
    return (Outcome){0};
  // Characters that are each among those of a text can be put together in any order.
  if (whole->kind == VALUE_TEXT && word_is_known(whole->text))
    return outcome_new(&interp->heap, part, dangers_of_a_part(dangers_of_text(whole->text.prefix)),
                       MAY_ANYTHING);
  return interp_is_among(interp, part,
                         whole->kind == VALUE_OBJECT ? heap_element(&interp->heap, whole) : whole);
}

// A name, or a member of one.
static bool is_variable(const Node *node) {
  while (node_is(node, NODE_MEMBER))
    node = node->object;
  return node_is(node, NODE_NAME);
}

// The text whose first character `node` takes: `x[0]`, `x[:1]`, `x.charAt(0)`.
static const Value *first_character_of(Interp *interp, const Node *node) {
  bool is_call = node_is(node, NODE_CALL) && node_is(node->callee, NODE_MEMBER) &&
                 str_in(node->callee->text, "charAt at");
  if (!is_call && !node_is(node, NODE_INDEX) && !node_is(node, NODE_SLICE))
    return NULL;
  const Node *text = is_call ? node->callee->object : node->object;
  const Node *index = is_call ? node->arguments : node->index;
  if (!is_variable(text) || (index && !str_is(index->text, "0")) ||
      (node->kind == NODE_SLICE && !(node->limit && str_is(node->limit->text, "1"))))
    return NULL;
  const Value *whole = interp_evaluate(interp, text);
  return whole->kind == VALUE_TEXT ? whole : NULL;
}

// What it says that the index which a search gave is -1.
static Outcome search_failed(const Value *index) {
  return index->is_number && index->receiver ? outcome_not(heap_outcome(index->receiver))
                                             : (Outcome){0};
}

// Whether it is `false` where it is not true, and so is never null.
static bool is_truth_value(const Interp *interp, const Value *value) {
  if (heap_is_match(value))
    return interp_has_trait(interp, TRAIT_MATCH_IS_TRUTH);
  if (value->kind != VALUE_TEXT || value->check || value->is_number)
    return false;
  // What is looked up in a table is null where the key is missing.
  Facts success = heap_outcome(value).success;
  bool is_item = success.count && success.items->among;
  Words texts = heap_alternatives(value);
  VEC_EACH (const Word, text, texts)
    if (heap_is_truth(*text) || (!is_item && (word_is(*text, "false") || word_is(*text, "False"))))
      return true;
  return false;
}

// Such a value is true without being `true`.
static bool may_be_message(const Value *value) {
  if (value->kind != VALUE_TEXT)
    return true;
  Words texts = heap_alternatives(value);
  VEC_EACH (const Word, text, texts)
    if (text->prefix.len && !str_in(text->prefix, "true false True False"))
      return true;
  return false;
}

// Whether `value` is that null wherever it is not true. To JavaScript's `===`, a failed match is
// not `undefined` and a missing item is not `null`. `node` is the first of the comparison.
static bool fails_as_null(const Interp *interp, const Value *value, const Node *node) {
  const Node *operand = node ? node->next : NULL;
  Str null = operand && str_in(operand->text, "=== !==") ? operand->children->text : STR("");
  unsigned other = str_is(null, "null")        ? MAY_BE_UNDEFINED
                   : str_is(null, "undefined") ? MAY_BE_NULL
                                               : 0;
  return node_is(node, NODE_INDEX)
             ? other != MAY_BE_UNDEFINED
             : !is_truth_value(interp, value) && !(heap_absent(value) & other);
}

static Outcome equals(Interp *interp, const Value *left, const Node *left_node,
                      const Value *right) {
  if (right->is_number && word_is(right->text, "-1") && left->receiver)
    return search_failed(left);
  // An exit status is true where it is not zero.
  if (right->is_number && word_is(right->text, "0") && heap_outcome(left).failure.count &&
      !left->check)
    return outcome_not(heap_outcome(left));
  if (right->kind == VALUE_NONE && left->check && !left->outcome && is_variable(left_node))
    return outcome_new(&interp->heap, left, MAY_BE_EMPTY, MAY_ANYTHING);
  Outcome truth = heap_outcome(left);
  Outcome if_false = {.success = {truth.failure.items, truth.failure.count, false}};
  if (right->kind == VALUE_NONE)
    return truth.success.count && fails_as_null(interp, left, left_node) ? outcome_not(truth)
                                                                         : if_false;
  if (node_is(left_node, NODE_OPAQUE) && str_is(left_node->text, "typeof") &&
      is_variable(left_node->children) && word_is_known(right->text) &&
      str_in(right->text.prefix, "number boolean"))
    return outcome_new(&interp->heap, interp_evaluate(interp, left_node->children), 0,
                       MAY_ANYTHING);
  const Value *whole = first_character_of(interp, left_node);
  if (whole && right->text.prefix.len == 1)
    return holds_text(interp, whole, right->text, true);
  if (right->outcome && right->kind == VALUE_TEXT && word_is_known(right->text) &&
      (!left->check || is_truth_value(interp, left)))
    return right->outcome->failure.impossible
               ? (may_be_message(left) ? (Outcome){truth.success, {0}} : truth)
           : is_truth_value(interp, left) ? outcome_not(truth)
                                          : if_false;
  if (takes_any_text(interp, left))
    return (Outcome){0};
  if (!is_safe(interp, left) && !is_safe(interp, right))
    return outcome_equal(&interp->heap, left, right);
  return is_safe(interp, left) && !word_is(left->text, "--") ? interp_is_among(interp, right, left)
                                                             : interp_is_among(interp, left, right);
}

// A field of GitHub's is a truth value, which equals no string. A variable holds a string.
static Truth equal_for_fork(const Interp *interp, const Value *a, const Value *b) {
  if (!interp->endings || a->kind != VALUE_TEXT || b->kind != VALUE_TEXT)
    return TRUTH_EITHER;
  const Value *flag = fork_flag_truth(a->text) != TRUTH_EITHER ? a : b;
  const Value *other = flag == a ? b : a;
  bool is_mistyped = fork_flag_truth(flag->text) != TRUTH_EITHER &&
                     (flag->outcome || flag->text.pieces->hole->origin.kind == ORIGIN_EVENT) !=
                         (other->outcome != NULL);
  Word text = other->text;
  text.prefix = other->outcome ? str_lower(interp->arena, text.prefix) : text.prefix;
  return is_mistyped ? TRUTH_EITHER : fork_equality(flag->text, text);
}

// What a name or a call adds to a string is put there, not written there.
static const Value *as_spliced(Interp *interp, const Node *node, const Value *value) {
  if (value->kind != VALUE_TEXT || node->kind == NODE_STRING || node->kind == NODE_CHAIN ||
      string_chooses_script(value))
    return value;
  WordBuilder text = {.arena = interp->arena};
  word_add_splice(&text, value->text, interp_span(interp, node));
  return heap_text(&interp->heap, word_finish(&text, interp_span(interp, node)));
}

// `left && right`; `||` is the same, turned round.
static const Value *run_either(Interp *interp, const Value *left, bool is_or, const Node *node) {
  Heap *heap = &interp->heap;
  Outcome so_far = is_or && !left->is_pending ? heap_outcome(left) : interp_truth(interp, left);
  so_far = is_or ? outcome_not(so_far) : so_far;
  Join join;
  join_begin(heap, &join);
  Flags flags = flags_begin(interp);
  checks_assume(heap, so_far.success);
  const Value *right = interp_evaluate_branch(interp, node);
  Outcome next = is_or ? outcome_not(heap_outcome(right)) : heap_outcome(right);
  next = heap->ended ? (Outcome){{.impossible = true}, {.impossible = true}} : next;
  flags_arrive(interp, &flags);
  join_branch(heap, &join, join.mark);
  checks_assume(heap, so_far.failure);
  left = checks_apply(heap, left);
  flags_arrive(interp, &flags);
  join_arrive(heap, &join);
  join_end(heap, &join);
  flags_end(interp, &flags);
  Outcome outcome = outcome_and(interp->arena, so_far, next);
  // `a and b` is `a` only where that is empty or false, and a filter may then drop it.
  bool may_be_gone = word_is(right->text, "--") && word_trust(left->text) <= TRUST_UNKNOWN;
  const Value *value = !is_or ? heap_join(heap, right, may_be_gone ? heap_none() : NULL)
                       : heap_is_always_set(left) ? left
                                                  : heap_join(heap, left, right);
  if (is_or && value->check && left->check && !right->check && right->kind != VALUE_NONE) {
    Value defaulted = *value;
    defaulted.check = checks_has(left, CHECK_IS_START) ? NULL : left->check;
    value = heap_add(heap, defaulted);
  }
  if (is_or ? outcome.failure.count : outcome.success.count)
    value = heap_with_absent(heap, value, heap_absent(right) | (is_or ? 0 : heap_absent(left)));
  return heap_with_outcome(heap, value, is_or ? outcome_not(outcome) : outcome);
}

static bool is_flags(const Value *value) {
  return value->text.prefix.len && !value->text.open && !value->is_number && !value->outcome;
}

static const Value *combine(Interp *interp, const Value *left, Operator op, const Value *right,
                            const Node *node, Span span) {
  Heap *heap = &interp->heap;
  // With these both sides are lists if one is. Elsewhere the left side decides.
  bool has_list_operators = interp_has_trait(interp, TRAIT_LIST_OPERATORS);
  bool has_list = heap_is_list(left) || (has_list_operators && heap_is_list(right));
  if (op == OP_ADD && interp_has_trait(interp, TRAIT_NULL_IS_NEUTRAL) &&
      (left->kind == VALUE_NONE || left->kind == VALUE_LIBRARY))
    return right;
  if (has_list && !has_list_operators && !heap_is_list(right))
    right = node_is(node, NODE_STRING) ? heap_filled(heap, heap_pair(heap, right, NULL))
                                       : heap_pair(heap, right, NULL);
  if (has_list && (op == OP_ADD || op == OP_UNION)) {
    const Value *both = heap_concat(heap, left, right);
    if (!heap_is_list(left) || !heap_is_list(right))
      return heap_cell(heap, both);
    // PowerShell's arrays never change their length.
    return interp_has_trait(interp, TRAIT_NULL_IS_NEUTRAL)
               ? heap_as_sum(heap, heap_cell(heap, both), left, right)
               : heap_cell(heap, heap_as_sum(heap, both, left, right));
  }
  if (op == OP_UNION && (left->kind == VALUE_OBJECT || right->kind == VALUE_OBJECT)) {
    const Value *both = heap_object(heap, (Object){0});
    object_merge(heap, both->object, left);
    object_merge(heap, both->object, right);
    return both;
  }
  // Flags such as `re.X | re.I` are text in the library's table.
  if (op == OP_UNION && is_flags(left) && is_flags(right))
    return string_concat(interp, left, STR(" "), right, span);
  if (op == OP_MODULO && left->kind == VALUE_TEXT && !left->is_number) {
    Call call = {.span = span};
    call_add(interp, &call, left, span);
    call_add(interp, &call, right, span);
    return string_fill(interp, &call, right);
  }
  bool is_sum = left->is_number || (right->is_number && !left->text.prefix.len && !left->check);
  if ((op == OP_ADD || op == OP_DIVIDE) && !(is_sum && !right->check)) {
    const Value *both = string_concat(interp, left, op == OP_DIVIDE ? STR("/") : STR(""),
                                      as_spliced(interp, node, right), span);
    return op == OP_DIVIDE ? library_tidied_path(interp, both) : both;
  }
  // What two sets have in common is the author's if either is.
  bool is_shared = op == OP_OTHER && heap_is_list(right) && !is_safe(interp, right);
  if ((op == OP_SUBTRACT || is_shared) && has_list_operators && heap_is_list(left))
    return heap_cell(heap, heap_blur(heap, left, 0));
  bool repeats = op == OP_MULTIPLY && has_list_operators;
  return repeats && (heap_is_list(left) || left->check) ? left : heap_opaque();
}

static const Value *apply(Interp *interp, const Value *left, const Node *left_node, Operator op,
                          const Node *node, Span span) {
  if (op == OP_AND || op == OP_OR)
    return run_either(interp, left, op == OP_OR, node);
  const Value *right = interp_evaluate(interp, node);
  if (op == OP_NOT_EQUAL && heap_is_list(left) && interp_has_trait(interp, TRAIT_FILTERS_LISTS))
    return library_without(interp, left, right);
  bool compares = op == OP_EQUAL || op == OP_NOT_EQUAL;
  const Value *output = compares ? NULL : library_run_operands(interp, left, right, span);
  if (output)
    return output;
  Outcome outcome = {0};
  Truth for_fork = compares ? equal_for_fork(interp, left, right) : TRUTH_EITHER;
  if (compares)
    outcome = outcome_together(interp->arena, equals(interp, left, left_node, right),
                               endings_outcome(interp, for_fork));
  else if (op == OP_IN || op == OP_NOT_IN)
    outcome = interp_contains(interp, right, left);
  else if ((op == OP_LESS || op == OP_NOT_LESS) && left->is_number && word_is(right->text, "0"))
    outcome = search_failed(left);
  else if ((op == OP_LESS || op == OP_NOT_LESS) && left->is_number && word_is(right->text, "1"))
    outcome.success = heap_outcome(left).failure;
  else if (left_node && left->is_number && word_is(right->text, "0") &&
           str_in(str_trim(left_node->next->text), "> -gt"))
    outcome.failure = heap_outcome(left).failure;
  else if (node)
    return combine(interp, left, op, right, node, span);
  bool negates = op == OP_NOT_EQUAL || op == OP_NOT_IN || op == OP_NOT_LESS;
  const Value *flag =
      for_fork == TRUTH_EITHER
          ? heap_truth(&interp->heap, (Outcome){0})
          : heap_hole(&interp->heap, fork_flag(negates ? truth_not(for_fork) : for_fork), span);
  return heap_with_outcome(&interp->heap, flag, negates ? outcome_not(outcome) : outcome);
}

const Value *interp_operate(Interp *interp, const Value *left, Operator op, const Node *right,
                            Span span) {
  return apply(interp, left, NULL, op, right, span);
}

const Value *evaluate_chain(Interp *interp, const Node *node) {
  const Node *first = node->children;
  if (!first)
    return heap_opaque();
  Span span = interp_span(interp, node);
  // Only the last of `a && b` is no condition.
  interp->conditions++;
  size_t effects = interp->effects;
  const Value *value = interp_evaluate(interp, first);
  if (first->next && first->next->op == OP_ADD && value->text.count && !value->is_number)
    value = as_spliced(interp, first, value);
  NODE_EACH (operand, first->next) {
    interp->conditions -= !operand->next;
    // `&&` after a command is a sequence that stops on failure, and no branch.
    bool is_sequence =
        operand->kind == NODE_OPERAND && operand->op == OP_AND && interp->effects != effects;
    interp->branches -= is_sequence;
    value = operand->kind != NODE_OPERAND
                ? interp_evaluate(interp, operand)
                : apply(interp, value, operand == first->next ? first : NULL, operand->op,
                        operand->children, span);
    interp->branches += is_sequence;
  }
  interp->conditions -= !first->next;
  return value;
}
