// `$name` and `${name...}` with its operators.
#include "lint/languages/shell/shell.h"
#include "lint/model/columns.h"
#include "lint/policy/profile_arguments.h"
#include "lint/programs/output/filters.h"

typedef struct {
  Shell *shell;
  const Node *node;
  Str sign;            // the operator; empty if there is none
  const Node *operand; // may be null
  Span span;
  const Value *replacement;
  unsigned left;       // of the dangers, once the pattern has been replaced everywhere
  char first_replaced; // what each match begins with; zero if that is not known
  Str separator;       // of `%%:*`, which keeps what stands before the first
  bool escapes_quotes;
} Parameter;

static bool is_all(Str name) {
  return str_is(name, "@") || str_is(name, "*");
}

static const Value *all_values(Shell *shell, const Value *value, Span span) {
  if (value->kind == VALUE_OBJECT)
    return shell_doubted(
        shell,
        heap_many(
            shell->heap,
            shell_scalar(shell, index_read(shell->interp, value, heap_opaque()->text, span), span)),
        span);
  if (value->kind != VALUE_TEXT)
    return value;
  // What is empty may also be unset, and then is no word.
  return value == heap_empty()
             ? heap_list(shell->heap, (Values){0})
             : heap_pair(shell->heap,
                         value->text.prefix.len ? value : shell_doubted(shell, value, span), NULL);
}

static const Value *element(const Parameter *parameter, const Value *array) {
  Shell *shell = parameter->shell;
  const Node *index = parameter->node->subscript;
  Word key = heap_opaque()->text;
  Str digits = index->text;
  str_consume(&digits, "-");
  if (heap_is_list(array) && !str_is_digits(digits))
    shell_arithmetic(shell, index->children);
  else
    key = shell_expand_subscript(shell, index, array->kind == VALUE_OBJECT);
  const Value *item =
      array->kind == VALUE_TEXT ? array : index_read(shell->interp, array, key, parameter->span);
  // The default is for a key that is missing.
  if (key.open && array->kind != VALUE_TEXT && str_in(parameter->sign, ":- - := ="))
    item = heap_join(shell->heap, item, heap_empty());
  return shell_doubted(shell, item->kind == VALUE_TEXT ? item : heap_empty(), parameter->span);
}

// `${!name}` reads the variable that the value names, and evaluates a subscript in that name.
static const Value *indirect(const Parameter *parameter, const Value *name) {
  Shell *shell = parameter->shell;
  Span span = parameter->span;
  const Value *arguments = shell_variable(shell, STR("@"), span);
  if (str_is(parameter->node->text, "#"))
    return shell_scalar(
        shell,
        heap_pair(shell->heap,
                  index_read(shell->interp, arguments, (Word){.prefix = STR("-1")}, span), NULL),
        span);
  Words names = heap_alternatives(name);
  const Value *value = NULL;
  VEC_EACH (const Word, each, names) {
    Str variable = str_slice(each->prefix, 0, str_find_char(each->prefix, '['));
    shell_arithmetic_value(shell, *each, span);
    if (!name->is_number)
      hidden_judge_name(shell, str_ends_with(parameter->sign, "=") ? heap_opaque()->text : *each,
                        span);
    // A number that is not known, such as a loop's counter, may name any argument.
    const Value *named =
        word_is_known(*each) && variable.len ? shell_variable(shell, variable, span)
        : word_trust(*each) == TRUST_TRUSTED && !each->prefix.len
            ? arguments
            : interp_unknown(shell->interp, span, "is whichever variable it names");
    value = heap_join(shell->heap, value,
                      named->kind == VALUE_TEXT
                          ? named
                          : heap_element(shell->heap, all_values(shell, named, span)));
  }
  return value;
}

static const Value *keeping_check(Shell *shell, Word text, const Value *original) {
  return heap_add(shell->heap,
                  (Value){.kind = VALUE_TEXT,
                          .text = text,
                          .check = word_trust(text) == TRUST_TRUSTED ? NULL : original->check});
}

static const Value *with_default(const Parameter *parameter, const Value *value) {
  Shell *shell = parameter->shell;
  const Value *fallback = shell_expand_one(shell, parameter->operand);
  if (value->text.count && hole_is_always_set(value->text.pieces[0].hole))
    return value;
  const Value *before = value;
  // Without the colon, an empty value stays.
  if (!value->text.count)
    value = str_starts_with(parameter->sign, ":") ? fallback
                                                  : shell_doubted(shell, fallback, parameter->span);
  else if (!value->text.prefix.len && fallback->check)
    value = heap_join(shell->heap, value, fallback);
  else if (!value->text.prefix.len && fallback->text.count)
    value = keeping_check(shell, value_join(shell->arena, value->text, fallback->text), value);
  Str name = parameter->node->text;
  if (value != before && str_ends_with(parameter->sign, "=") && str_is_name(name)) {
    // This round has picked one of its values, and the next picks another.
    const Value *all = shell_variable(shell, name, parameter->span);
    bool is_picked =
        all->kind == VALUE_TEXT && all->alternatives.count && !before->alternatives.count;
    // The expansion may not be reached, or be made in another process.
    shell_set(shell, name, is_picked || shell->policy ? heap_join(shell->heap, all, value) : value,
              parameter->span);
  }
  return value;
}

// Expands what follows the operator, once for all the items of an array.
static void read_operands(Parameter *parameter) {
  Shell *shell = parameter->shell;
  const Node *operation = parameter->node->operation;
  if (str_is(parameter->sign, ":")) {
    shell_arithmetic(shell, operation->children->children);
    shell_arithmetic(shell, operation->replacement ? operation->replacement->children : NULL);
  } else if (str_starts_with(parameter->sign, "/")) {
    Str glob = {0};
    const Value *holes = NULL;
    bool removes_all = shell_read_pattern(shell, parameter->operand, &glob, &holes) && !holes &&
                       str_is(parameter->sign, "//");
    // One set of characters for a pattern makes it a sanitiser.
    parameter->left =
        removes_all
            ? pattern_read_regex(pattern_glob_to_regex(shell->arena, glob), (RegexStyle){0}).deleted
            : MAY_ANYTHING;
    parameter->replacement = shell_expand_one(shell, operation->replacement);
    str_consume(&glob, "\\");
    parameter->escapes_quotes =
        removes_all && str_is(glob, "'") && filter_is_escaped_quote(parameter->replacement->text);
    if (!holes && !char_in(str_at(glob, 0), "*?[@+!#%"))
      parameter->first_replaced = str_at(glob, 0);
  } else if (str_is(parameter->sign, "%%")) {
    Str glob = {0};
    const Value *holes = NULL;
    bool is_known = shell_read_pattern(shell, parameter->operand, &glob, &holes) && !holes;
    bool is_quoted = str_consume(&glob, "\\");
    if (is_known && glob.len == 2 && glob.data[1] == '*' &&
        (is_quoted || !char_in(glob.data[0], "*?[")))
      parameter->separator = str_slice(glob, 0, 1);
  } else if (operation && !str_in(parameter->sign, ":- - := = :+ +")) {
    shell_expand_one(shell, parameter->operand);
  }
}

static const Value *transformed(const Parameter *parameter, const Value *value) {
  Shell *shell = parameter->shell;
  Arena *arena = shell->arena;
  Span span = parameter->span;
  Str sign = parameter->sign;
  Str operand = parameter->operand ? parameter->operand->text : STR("");
  Word text = value->text;
  if (!parameter->node->operation || str_in(sign, ":? ?"))
    return value;
  if (str_in(sign, ":- - := ="))
    return with_default(parameter, value);
  if (parameter->escapes_quotes && word_has_holes(text))
    return heap_text(shell->heap, filter_escaped(arena, text, STR("'"), span));
  // `${x/#/start}` puts text in front. In that text, `&` and a backslash may not stand for
  // themselves.
  if (str_is(sign, "/#") && !operand.len && word_is_known(parameter->replacement->text) &&
      !str_contains_any(parameter->replacement->text.prefix, "&\\"))
    return string_concat(shell->interp, parameter->replacement, STR(""), value, span);
  if (parameter->replacement && str_starts_with(sign, "/")) {
    // What replaces a part of fixed text may come first in it, unless the pattern begins otherwise.
    bool keeps_start = parameter->first_replaced && !char_is_letter(parameter->first_replaced) &&
                       char_is_letter(str_at(text.prefix, 0));
    // The result would still pass for the variable that the policy trusts.
    const Hole *whole = shell->policy && word_has_holes(text) ? value_summary(arena, text) : NULL;
    if (whole &&
        (whole->trust == TRUST_TRUSTED ||
         (whole->trust == TRUST_UNKNOWN && profile_holds_no_command(shell->policy, whole))))
      text = shell_unknown(shell, span)->text;
    return heap_text(shell->heap, value_confine(arena,
                                                filter_replace(arena, text, parameter->left,
                                                               parameter->replacement->text, span),
                                                keeps_start ? ~(unsigned)MAY_LEAD : MAY_ANYTHING));
  }
  if (str_is(sign, "%") && str_is(operand, "/*") && word_is_known(text))
    return heap_text(
        shell->heap,
        word_literal(arena, str_slice(text.prefix, 0, str_find_last_char(text.prefix, '/')), span));
  if (str_is(sign, "%") && str_is(operand, "/*"))
    return heap_text(shell->heap, filter_folder_of(arena, text, span));
  if (str_is(sign, "##") && str_is(operand, "*/"))
    return heap_confine(shell->heap, heap_part(shell->heap, value, span), ~(unsigned)MAY_SLASH);
  if (str_in(sign, "# ##") || !sign.len ||
      (str_is(sign, ":") && operand.len && !str_is(operand, "0")))
    return heap_part(shell->heap, value, span);
  if (str_is(sign, "@") && str_is(operand, "Q")) {
    shell->quotes_for_bash = true;
    const Value *quoted = heap_text(shell->heap, value_quoted(arena, text, false));
    return shell_quoting_is_exact(arena, text) ? quoted : shell_doubted(shell, quoted, span);
  }
  if (str_is(sign, "@") && str_is(operand, "P")) {
    hidden_judge_prompt(shell, value, span);
    shell_judge_text(shell, word_at(arena, text, span), "bash's prompt expansion", NULL);
  }
  if (str_is(sign, "@") && str_is(operand, "E") &&
      hole_threat(value_summary(arena, text), MAY_SYNTAX))
    return heap_hole(shell->heap, hole_widen(arena, value_summary(arena, text), MAY_ANYTHING),
                     span);
  if (parameter->separator.len && value->check) {
    const Hole *first = columns_trusted(arena, text, (Separators){parameter->separator, false}, 0);
    unsigned left = pattern_read_literal(arena, parameter->separator, false).deleted;
    return heap_hole(shell->heap,
                     first ? first : hole_confine(arena, value_summary(arena, text), left), span);
  }
  text = word_from_hole(arena, value_summary(arena, text), span);
  return str_in(sign, ", ,, ^ ^^") ? keeping_check(shell, text, value)
                                   : heap_text(shell->heap, text);
}

static const Value *transformed_items(const Parameter *parameter, const Value *list) {
  Shell *shell = parameter->shell;
  uint64_t offset = 0;
  if (parameter->operand && str_is(parameter->sign, ":"))
    return str_to_number(str_trim(parameter->operand->text), UINT32_MAX, &offset) &&
                   !(shell->policy &&
                     (parameter->node->operation->replacement || !is_all(parameter->node->text)))
               ? heap_skip(shell->heap, list, offset - (offset && is_all(parameter->node->text)))
               : heap_many(shell->heap, heap_element(shell->heap, list));
  Values items = heap_items(shell->heap, list);
  if (str_in(parameter->sign, ":- -")) {
    const Value *fallback = shell_expand_one(shell, parameter->operand);
    bool is_used = fallback->text.count && (!items.count || fallback->check);
    return is_used ? heap_concat(shell->heap, list, heap_pair(shell->heap, fallback, NULL)) : list;
  }
  if (!parameter->node->operation)
    return list;
  Values changed = {0};
  for (size_t i = 0; i < items.count; i++) {
    Value item = *transformed(parameter, checks_apply(shell->heap, items.items[i]));
    item.text.repeats = items.items[i]->text.repeats;
    VEC_PUSH(shell->arena, changed, heap_add(shell->heap, item));
  }
  return heap_list(shell->heap, changed);
}

// Whether this round takes the words of `${name:+words}`, or of `${name:-words}`.
static bool takes_operand(Fields *fields, const Parameter *parameter, bool if_set,
                          const Value *value) {
  static const Word choices[] = {{.prefix = {"1", 1}}, {.prefix = {"", 0}}};
  static const Value either = {.kind = VALUE_TEXT, .alternatives = {(Word *)choices, 2, 0}};
  bool is_text = value->kind == VALUE_TEXT;
  if (is_text
          ? value->text.prefix.len
          : value->kind == VALUE_LIST && value->items.count && !value->items.items[0]->text.repeats)
    return if_set;
  if (is_text && !value->text.count && str_starts_with(parameter->sign, ":"))
    return !if_set;
  // Only words that can be a program or end the options make a different command.
  Str words = parameter->operand->text;
  if (!if_set ||
      !(parameter->shell->is_at_program || parameter->shell->policy || str_ends_with(words, "--")))
    return if_set;
  const Value *picked = interp_pick(parameter->shell->interp, parameter->node, &either);
  if (picked == &either && parameter->shell->policy)
    fields_add_value(fields,
                     interp_unknown(parameter->shell->interp, parameter->span, "may be empty"),
                     parameter->span, QUOTING_NONE);
  return picked == &either ? !parameter->shell->policy : picked->text.prefix.len;
}

static bool may_be_refused(const Parameter *parameter) {
  const Node *node = parameter->node;
  return node->flags & NODE_INDIRECT || (node->subscript && !is_all(node->subscript->text)) ||
         (!str_is_name(node->text) && node->text.len != 1) ||
         (node->operation &&
          (node->flags || !str_in(parameter->sign, ":- - :+ + # ## % %% / // ^ ^^ , ,,")));
}

void fields_add_parameter(Fields *fields, const Node *node, Quoting quoting) {
  Shell *shell = fields->shell;
  Interp *interp = shell->interp;
  const Node *operation = node->operation;
  Parameter parameter = {.shell = shell,
                         .node = node,
                         .sign = operation ? operation->text : STR(""),
                         .operand = operation ? operation->children : NULL,
                         .span = shell_span(shell, node)};
  Str index = node->subscript ? node->subscript->text : STR("");
  bool is_list = is_all(node->text) || is_all(index);
  const Value *value = shell_variable(shell, node->text, parameter.span);
  const void *key = str_is_name(node->text) && !node->subscript
                        ? (const void *)shell_slot(shell, node->text, parameter.span)
                        : node;
  value = is_list           ? value
          : node->subscript ? element(&parameter, value)
                            : shell_scalar(shell, value, parameter.span);
  // Under `set -u` an empty one ends a substitution.
  if (may_be_refused(&parameter) || (shell->capture && !value->text.prefix.len && !is_list))
    shell_may_abort(shell);
  read_operands(&parameter);
  if (node->flags & NODE_INDIRECT && is_all(index) && value->kind == VALUE_OBJECT) {
    fields_add_list(fields, heap_many(shell->heap, heap_element(shell->heap, value)),
                    parameter.span, quoting);
    return;
  }
  if (node->flags & NODE_LENGTH ||
      (node->flags & NODE_INDIRECT &&
       (is_list || (is_all(parameter.sign) && !parameter.operand->text.len)))) {
    word_add_hole(&fields->current, hole_opaque(), parameter.span);
    fields->has_text = fields->has_text || !(node->flags & NODE_LENGTH);
    return;
  }
  if (shell->is_at_program && !operation && !interp->code->setting->running)
    value = checks_choices(shell->heap, value);
  value =
      node->flags & NODE_INDIRECT ? indirect(&parameter, value) : interp_pick(interp, key, value);
  bool had_text = fields->has_text;
  bool if_set = str_in(parameter.sign, ":+ +");
  // These words are written in place, and split like any others.
  if (parameter.operand && (if_set || str_in(parameter.sign, ":- -")) &&
      takes_operand(fields, &parameter, if_set, value)) {
    fields_add_parts(fields, parameter.operand->children, quoting);
  } else if (if_set) {
    shell_expand_one(shell, parameter.operand);
  } else if (!is_list) {
    fields_add_value(fields, transformed(&parameter, value), parameter.span, quoting);
  } else {
    value = transformed_items(&parameter, all_values(shell, value, parameter.span));
    Fields joined = {.shell = shell, .current = fields->current};
    bool is_star = (str_is(node->text, "*") || str_is(index, "*")) && quoting != QUOTING_NONE;
    fields_add_list(is_star ? &joined : fields, value, parameter.span, quoting);
    fields->current = is_star ? joined.current : fields->current;
    fields->has_text = fields->has_text || joined.has_text;
  }
  // Joins and picks lose track of which values are numbers, but the variable does not.
  if (shell->policy && !(node->flags & NODE_INDIRECT) &&
      (!operation || (str_in(parameter.sign, ":- -") && str_is_digits(parameter.operand->text))) &&
      hidden_holds_numbers(shell, node->text, parameter.span))
    fields->has_text = had_text;
}
