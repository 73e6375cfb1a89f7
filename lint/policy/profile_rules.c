// A profile's `deny` and `ask` rules. A rule is walked as a command is, so both are compared by the
// catalog's names for their subcommand and options, whatever their spelling and order.
#include "catalog/tables/option_shorthands.h"
#include "lint/policy/profile_arguments.h"

// `git-push` is `git push`, and `docker-compose` is `docker compose`.
static const Walk *without_dashed_form(Arena *arena, const Walk *walk) {
  size_t dash = str_find_char(walk->program, '-');
  const Grammar *program =
      dash == STR_NOT_FOUND ? NULL : catalog_program(str_slice(walk->program, 0, dash));
  if (!program || !grammar_subcommand(program, str_skip(walk->program, dash + 1)))
    return walk;
  Command command = *walk->command;
  Span span = command.words.items[0].span;
  command.words = (Words){0};
  VEC_PUSH(arena, command.words, word_literal(arena, str_slice(walk->program, 0, dash), span));
  VEC_PUSH(arena, command.words, word_literal(arena, str_skip(walk->program, dash + 1), span));
  for (size_t i = 1; i < walk->command->words.count; i++)
    VEC_PUSH(arena, command.words, walk->command->words.items[i]);
  return walk_command(arena, ARENA_CLONE(arena, command));
}

const char *profile_rule_parse(Arena *arena, Str text, Span span, ProfileRule *rule) {
  const Source *source = source_new(arena, "rule", text);
  Span whole = {source, 0, (uint32_t)source->text.len};
  Split split = shell_split(arena, word_from_text(arena, text_from_span(arena, whole)));
  if (split.obstacle || split.stages.count != 1 || split.stages.items[0].environment.count)
    return "a rule is one command, such as `git reset --hard`";
  if (split.has_wildcard)
    return "a rule has no wildcards, and matches whatever else the command holds; quote a `*` or "
           "`~` that is meant as text";
  Command command = {
      .setting = ARENA_NEW(arena, Setting), .span = whole, .words = split.stages.items[0].words};
  *rule = (ProfileRule){
      {text, span}, without_dashed_form(arena, walk_command(arena, ARENA_CLONE(arena, command)))};
  return rule->walk->program.len ? NULL : "it names no program";
}

static bool is_same_option(const Walk *walk, const OptionUse *use, Str wanted) {
  if (str_equals(use->name, wanted))
    return true;
  // The catalog cannot complete the abbreviation of an option that it does not list.
  return !use->known && walk->grammar && walk->grammar->syntax & SYNTAX_ABBREVIATIONS &&
         use->name.len > strlen("--") && str_starts_with(use->name, "--") &&
         str_equals(use->name, str_slice(wanted, 0, use->name.len));
}

// A comparison of one rule with one command.
typedef struct {
  const Walk *rule;
  const Walk *walk;
  // A pattern, and a word of which only a part is known, counts as any word that it could be.
  bool is_loose;
} Match;

static bool is_partly_known(Word word) {
  return word_is_pattern(word) || (word.open && word.prefix.len);
}

static bool has_word(const Match *match, Words words, Word wanted) {
  VEC_EACH (const Word, word, words)
    if (match->is_loose && is_partly_known(*word)
            ? word_may_be(*word, wanted.prefix)
            : word_is_known(*word) && str_equals(word->prefix, wanted.prefix))
      return true;
  return false;
}

static bool has_words(const Match *match, Words words, Words wanted) {
  VEC_EACH (const Word, word, wanted)
    if (!has_word(match, words, *word))
      return false;
  return true;
}

static bool is_about(const OptionShorthandsRow *row, const Walk *walk) {
  Str subcommand = str_from(row->command);
  Str program = {0};
  str_next(&subcommand, ' ', &program);
  return str_equals(program, walk->program) && str_equals(subcommand, walk->subcommand);
}

static bool uses_shorthand(const Walk *walk, const OptionShorthandsRow *row) {
  VEC_EACH (const Word, operand, walk->operands)
    if (row->word[1] == '*' && str_at(operand->prefix, 0) == row->word[0] &&
        !word_is(*operand, ":"))
      return true;
  VEC_EACH (const OptionUse, use, walk->options)
    if (is_same_option(walk, use, str_from(row->word)))
      return true;
  return false;
}

// Only a word that is written with a dash counts: `rm *` is not taken for `rm -f`.
static bool may_spell_an_option(const Walk *walk) {
  for (size_t i = 1; i < walk->command->words.count; i++) {
    Word word = walk->command->words.items[i];
    Str start = word_certain_start(word);
    if (walk->arguments[i].reads_options && walk->arguments[i].role != ROLE_OPTION_VALUE &&
        is_partly_known(word) && str_starts_with(start, "-") &&
        (word.open ? walk->arguments[i].open_name : !str_contains(start, "=")))
      return true;
  }
  return false;
}

// Whether unknown text in the word is not quoted, and may add words of its own. A variable from
// outside is the user's, and is taken not to: `rm $D/a`.
static bool may_add_words(Word word) {
  for (size_t i = 0; i < word.count; i++) {
    const Hole *hole = word.pieces[i].splits ? word.pieces[i].hole : NULL;
    if (hole && !hole->has_value && hole->origin.kind != ORIGIN_VARIABLE &&
        hole->may & (MAY_SPACE | MAY_NEWLINE))
      return true;
  }
  return false;
}

// A word that is wholly unknown, wherever options are read. In quotes it is one word, and is taken
// for an operand if it is the only one, or a variable from outside: `git push origin "$branch"`.
static bool may_hide_an_option(const Walk *walk) {
  for (size_t i = 1; i < walk->command->words.count; i++) {
    Word word = walk->command->words.items[i];
    Argument argument = walk->arguments[i];
    if (may_add_words(word) && argument.role != ROLE_NESTED &&
        (argument.reads_options || argument.role == ROLE_OPTION_VALUE))
      return true;
    if (!word.open || word.prefix.len || !argument.reads_options ||
        argument.role == ROLE_OPTION_VALUE || argument.role == ROLE_NESTED)
      continue;
    const Piece *last = &word.pieces[word.count - 1];
    if (!last->hole || !(last->hole->may & MAY_LEAD_DASH) || (word.count > 1 && !last->splits))
      continue;
    if (last->splits || hole_is_named_for_options(last->hole) ||
        (last->hole->origin.kind != ORIGIN_VARIABLE && walk->operands.count > 1))
      return true;
  }
  return false;
}

static bool has_option(const Match *match, Str name, Words values) {
  const Walk *walk = match->walk;
  VEC_EACH (const OptionUse, use, walk->options)
    if (is_same_option(walk, use, name) && has_words(match, use->values, values))
      return true;
  for (size_t i = 0; i < CATALOG_OPTION_SHORTHANDS_COUNT; i++) {
    const OptionShorthandsRow *row = &catalog_option_shorthands[i];
    if (is_about(row, walk) && str_in(name, row->means) && uses_shorthand(walk, row))
      return true;
  }
  return match->is_loose && (may_spell_an_option(walk) || may_hide_an_option(walk));
}

// `git branch -D` asks for `-d` and `-f`. What has only one other name means more than that does.
static bool has_wanted_option(const Match *match, const OptionUse *wanted) {
  for (size_t i = 0; i < CATALOG_OPTION_SHORTHANDS_COUNT; i++) {
    const OptionShorthandsRow *row = &catalog_option_shorthands[i];
    Str names = str_from(row->means);
    if (!is_about(row, match->rule) || !str_is(wanted->name, row->word) ||
        !str_contains(names, " "))
      continue;
    for (Str name; str_next(&names, ' ', &name);)
      if (!has_option(match, name, (Words){0}))
        return false;
    return true;
  }
  return has_option(match, wanted->name, wanted->values);
}

static bool is_subcommand_of(Str inner, Str outer) {
  return !outer.len || (str_equals(str_slice(inner, 0, outer.len), outer) &&
                        (inner.len == outer.len || inner.data[outer.len] == ' '));
}

// Whether the words of the command's subcommand are the rule's up to one that could be.
static bool may_spell_subcommand(const Walk *rule, const Walk *walk) {
  Str rest = rule->subcommand;
  for (size_t i = 1; i < walk->command->words.count; i++) {
    Word word = walk->command->words.items[i];
    Role role = walk->arguments[i].role;
    Str wanted;
    bool may_name = role == ROLE_SUBCOMMAND || role == ROLE_OPERAND;
    if (may_add_words(word) &&
        (!may_name || str_equals(word.prefix, str_slice(rest, 0, word.prefix.len))))
      return true;
    if (!may_name)
      continue;
    if (!str_next(&rest, ' ', &wanted) || !word_may_be(word, wanted))
      return false;
    if (is_partly_known(word))
      return true;
  }
  return false;
}

static bool is_match(const Match *match) {
  const Walk *rule = match->rule;
  const Walk *walk = match->walk;
  if (!str_equals(rule->program, walk->program))
    return false;
  if (!is_subcommand_of(walk->subcommand, rule->subcommand))
    return match->is_loose && may_spell_subcommand(rule, walk);
  VEC_EACH (const OptionUse, wanted, rule->options)
    if (!has_wanted_option(match, wanted))
      return false;
  // The rule `sudo rm` is about `sudo` with that command behind it, and not about every `sudo`.
  const Words words = rule->command->words;
  for (size_t i = 0; i < words.count; i++)
    if (rule->arguments[i].role == ROLE_NESTED &&
        !has_word(match, walk->command->words, words.items[i]))
      return false;
  return has_words(match, walk->operands, rule->operands) ||
         (!walk->operands.count && has_words(match, walk->command->words, rule->operands) &&
          walk->nested.count);
}

static bool matches(const Walk *rule, const Walk *walk) {
  return is_match(&(Match){rule, walk, false});
}

// In `git $X` and `git reset $X`, an unknown word stands where the rest of the rule would. An alias
// that the command defines can stand for anything.
static bool may_match(const Walk *rule, const Walk *walk) {
  if (is_match(&(Match){rule, walk, true}))
    return true;
  if (!str_equals(rule->program, walk->program) || !rule->subcommand.len)
    return false;
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->option.len && use->spec->kind == KIND_SETTING &&
        str_equals_nocase(str_slice(use->value.prefix, 0, strlen("alias.")), STR("alias.")))
      return true;
  if (!is_subcommand_of(rule->subcommand, walk->subcommand))
    return false;
  const Words words = walk->command->words;
  for (size_t i = 1; i < words.count; i++) {
    Argument argument = walk->arguments[i];
    Word word = words.items[i];
    if (argument.role == ROLE_OPTION_VALUE || !argument.reads_options)
      continue;
    if ((word.open && (!word.prefix.len || argument.open_name)) ||
        (word_is_pattern(word) && !word_certain_start(word).len &&
         !str_contains_any(word.prefix, "./")))
      return true;
    if (argument.role == ROLE_OPERAND)
      break;
  }
  return false;
}

static const ProfileRule *find(ProfileRules rules, const Walk *walk,
                               bool (*test)(const Walk *rule, const Walk *walk)) {
  VEC_EACH (const ProfileRule, rule, rules)
    if (test(rule->walk, walk))
      return rule;
  return NULL;
}

void profile_judge_rules(const ProfileTerms *terms, const Walk *walk, Sink *sink) {
  Arena *arena = sink->arena;
  if (!terms->denied.count && !terms->asked.count)
    return;
  walk = without_dashed_form(arena, walk);
  Span span = walk->command->span;
  const char *name = str_excerpt(arena, terms->name);
  const ProfileRule *rule = NULL;
  if ((rule = find(terms->denied, walk, matches)))
    profile_refuse(sink, span, "do the work without it, or leave this step to the user",
                   "the profile `%s` denies `%s`", name, str_excerpt(arena, rule->grant.text));
  else if ((rule = find(terms->asked, walk, matches)))
    profile_ask(sink, span, "ask the user to run it", "the profile `%s` asks before `%s`", name,
                str_excerpt(arena, rule->grant.text));
  else if ((rule = find(terms->denied, walk, may_match)) ||
           (rule = find(terms->asked, walk, may_match)))
    profile_ask(sink, span,
                "write the subcommand and its options out, and put `--` before unknown operands",
                "a word that is not known yet could make this `%s`, which the profile `%s` has a "
                "rule for",
                str_excerpt(arena, rule->grant.text), name);
}
