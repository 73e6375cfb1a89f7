// Questions about a finished walk.
#include "lint/programs/walk/walk.h"

// Without a grammar, `-cd` may be one option or two.
static bool may_be_in_cluster(const OptionUse *use, Str spelling) {
  if (spelling.len != 2 || str_at(use->name, 0) != spelling.data[0])
    return false;
  for (size_t i = 1; char_is_letter(str_at(use->name, i)); i++)
    if (use->name.data[i] == spelling.data[1])
      return true;
  return false;
}

const OptionUse *walk_option(const Walk *walk, const char *spelling) {
  Str wanted = str_from(spelling);
  for (size_t i = walk->options.count; i > 0; i--) {
    const OptionUse *use = &walk->options.items[i - 1];
    if (str_equals(use->name, wanted) || (use->spec && str_in(wanted, use->spec->spellings)) ||
        (!walk->arguments[use->word].grammar && may_be_in_cluster(use, wanted)))
      return use;
  }
  return NULL;
}

const Word *walk_option_value(const Walk *walk, const char *spelling) {
  const OptionUse *use = walk_option(walk, spelling);
  if (!use || use->values.count)
    return use ? &use->values.items[0] : NULL;
  // Whoever asks knows that the option takes a value, even if the catalog does not.
  size_t next = use->word + 1;
  bool follows = !use->known && next < walk->command->words.count &&
                 walk->arguments[next].role == ROLE_OPERAND;
  return follows ? &walk->command->words.items[next] : NULL;
}

bool walk_has_tag(const Walk *walk, const char *tag) {
  return grammar_has_tag(walk->grammar, tag);
}

const OptionUse *walk_tagged_option(const Walk *walk, const char *tag) {
  VEC_EACH (const OptionUse, use, walk->options)
    if (option_has_tag(use->spec, tag))
      return use;
  return NULL;
}

const char *walk_name(Arena *arena, const Walk *walk) {
  if (walk->grammar)
    return grammar_display_name(arena, walk->grammar);
  return walk->program.len ? arena_format(arena, "`%s`", str_excerpt(arena, walk->program))
                           : "the program";
}

size_t setting_key_length(Str text) {
  size_t length = 0;
  while (length < text.len && char_is_space(text.data[length]))
    length++;
  while (length < text.len && text.data[length] != '=' && !char_is_space(text.data[length]))
    length++;
  return length;
}

// Programs disagree on where a key ends: at white space, at the first `=` or at the last.
static bool sets_listed_key(const ValueSpec *spec, Word value) {
  Str text = value.prefix;
  size_t ends[] = {setting_key_length(text), str_find_char(text, '='),
                   str_find_last_char(text, '=')};
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    if (value_spec_lists(spec, str_trim(str_slice(text, 0, ends[i])),
                         value.open && ends[0] == text.len))
      return true;
  return false;
}

static bool may_begin_with(Str text, bool open, const char *characters) {
  return text.len ? char_in(text.data[0], characters) : open;
}

Str word_fixed_text(Word word) {
  for (size_t i = word.open && !word.repeats ? word.count : 0; i > 1; i--)
    if (!word.pieces[i - 1].hole && word.pieces[i - 2].hole)
      return word.pieces[i - 1].text;
  return STR("");
}

// Empty if a hole may end the word, or a word that it splits into.
static Str fixed_end(Word word) {
  for (size_t i = 0; i < word.count; i++)
    if (word.pieces[i].splits)
      return STR("");
  const Piece *last = &word.pieces[word.count - 1];
  return last->hole || word.repeats ? STR("") : str_trim(last->text);
}

size_t walk_marker_place(const Walk *walk, size_t index) {
  size_t place = index;
  for (size_t i = index; i > 0 && walk_has_tag(walk, "bsd-twin"); i--)
    if (walk->arguments[i].role == ROLE_OPERAND)
      place = i;
  return place;
}

bool value_is_active(const ValueUse *use) {
  Word value = use->value;
  size_t equals = str_find_char(value.prefix, '=');
  switch (use->spec->kind) {
  case KIND_PREFIX:
    return may_begin_with(value.prefix, value.open, use->spec->detail);
  case KIND_FIELD:
    if (equals == STR_NOT_FOUND)
      return value.open;
    return may_begin_with(str_skip(value.prefix, equals + 1), value.open, use->spec->detail);
  case KIND_SETTING:
  case KIND_TARGET:
    return sets_listed_key(use->spec, value);
  case KIND_MATCHES:
    return value.open ? value_spec_may_list(use->spec, value.prefix, fixed_end(value))
                      : value_spec_lists(use->spec, value.prefix, false);
  case KIND_FOLDER:
  case KIND_PLACEHOLDER:
  case KIND_ARGUMENTS:
    return false;
  default:
    return true;
  }
}
