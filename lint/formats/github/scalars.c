// The values of YAML nodes, with their templates filled in.
#include "lint/formats/github/reader.h"

const Scalar *github_scalar(Reader *reader, const YamlNode *node) {
  if (!yaml_is(node, YAML_SCALAR))
    return NULL;
  Scalar *scalar = map_get(&reader->scalars, (Str){(const char *)&node, sizeof node});
  if (scalar)
    return scalar;
  scalar = ARENA_NEW(reader->arena, Scalar);
  scalar->text = yaml_text(reader->arena, node);
  scalar->templates = templates_parse(reader->arena, scalar->text->str);
  map_put(reader->arena, &reader->scalars, KEY_OF(reader->arena, node), scalar);
  return scalar;
}

Span github_template_span(const Scalar *scalar, const Template *template) {
  return text_span(scalar->text, template->start, template->end);
}

bool github_has_template(const YamlNode *node) {
  return str_contains(yaml_string(node), "${{");
}

static void check_scalar(Reader *reader, const Scalar *scalar) {
  VEC_EACH (const Template, template, scalar->templates) {
    if (template->expression.too_deep)
      lint_exhaust(reader->lint, github_template_span(scalar, template),
                   "%d levels of nesting in an expression", LIMIT_NESTING);
    else if (template->expression.error)
      lint_syntax(
          reader->lint, SEVERITY_ERROR, github_template_span(scalar, template),
          arena_format(reader->arena, "malformed template: %s", template->expression.error),
          "GitHub refuses the file; correct the expression, or write `${{ '${{' }}` for the text");
  }
}

static void check_node(Reader *reader, const YamlNode *node) {
  if (github_has_template(node))
    check_scalar(reader, github_scalar(reader, node));
  VEC_EACH (const YamlNode *const, item, node->items)
    check_node(reader, *item);
  VEC_EACH (const YamlPair, pair, node->pairs)
    if (!str_is(yaml_string(pair->key), "description"))
      check_node(reader, pair->value);
}

void github_check_templates(Reader *reader, const YamlNode *root) {
  VEC_EACH (const YamlPair, pair, root->pairs)
    if (str_in(yaml_string(pair->key), "jobs runs env outputs"))
      check_node(reader, pair->value);
}

static const Data *scalar_value(const Scope *scope, const YamlNode *node) {
  Arena *arena = scope->reader->arena;
  if (yaml_is_null(node))
    return data_nothing();
  if (!github_has_template(node))
    return data_from_word(arena, word_literal(arena, node->value, node->span));
  const Scalar *scalar = github_scalar(scope->reader, node);
  WordBuilder text = {.arena = arena};
  size_t done = 0;
  VEC_EACH (const Template, template, scalar->templates) {
    Span span = github_template_span(scalar, template);
    const Data *value = github_evaluate(scope, template->expression.root, span);
    if (template->end - template->start == scalar->text->str.len)
      return value;
    word_add_text(&text, scalar->text, done, template->start);
    word_add_expansion(&text, data_text(arena, value, span), span);
    done = template->end;
  }
  word_add_text(&text, scalar->text, done, scalar->text->str.len);
  return data_from_word(arena, word_finish(&text, node->span));
}

const Data *github_value(const Scope *scope, const YamlNode *node) {
  Arena *arena = scope->reader->arena;
  if (!node)
    return data_nothing();
  if (node->kind == YAML_SCALAR)
    return scalar_value(scope, node);
  if (node->kind == YAML_SEQUENCE) {
    DataList items = {0};
    VEC_EACH (const YamlNode *const, item, node->items)
      VEC_PUSH(arena, items, github_value(scope, *item));
    return data_list(arena, data_any_of(arena, items, node->span), node->span);
  }
  Data *record = data_record(arena, NULL);
  VEC_EACH (const YamlPair, pair, node->pairs)
    data_put(arena, record, yaml_string(pair->key), github_value(scope, pair->value),
             pair->value->span);
  return record;
}

Word github_text(const Scope *scope, const YamlNode *node) {
  if (!node)
    return (Word){0};
  Arena *arena = scope->reader->arena;
  return word_at(arena, data_text(arena, github_value(scope, node), node->span), node->span);
}

const YamlNode *github_input(const YamlNode *mapping, Str name) {
  if (!mapping)
    return NULL;
  VEC_EACH (const YamlPair, pair, mapping->pairs)
    if (str_equals_nocase(yaml_string(pair->key), name))
      return pair->value;
  return NULL;
}

static void report_computed(const Scope *scope, const YamlNode *place, const YamlNode *value) {
  Reader *reader = scope->reader;
  const Hole *hole = data_summary(reader->arena, github_value(scope, value), value->span);
  bool is_reached = hole->trust >= TRUST_CALLER;
  lint_syntax(reader->lint, is_reached ? SEVERITY_WARNING : SEVERITY_NOTE, place->span,
              is_reached ? arena_format(reader->arena,
                                        "%s reaches entries that an expression makes, which "
                                        "execvet does not follow",
                                        origin_text(reader->arena, hole->origin))
                         : "an expression makes these entries, and execvet does not follow them",
              "write out each key, with a template for its value");
}

void github_report_computed(const Scope *scope, const YamlNode *mapping) {
  if (github_has_template(mapping))
    report_computed(scope, mapping, mapping);
  for (size_t i = 0; mapping && i < mapping->pairs.count; i++)
    if (github_has_template(mapping->pairs.items[i].key))
      report_computed(scope, mapping->pairs.items[i].key, mapping->pairs.items[i].value);
}
