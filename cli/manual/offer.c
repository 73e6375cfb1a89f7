#include "cli/manual/offer.h"

#include "base/buffer.h"
#include "catalog/program.h"
#include "lint/policy/profile.h"
#include "rules/registry.h"

static void add_word(Buffer *words, Str word) {
  buffer_format(words, "%s%.*s", words->len ? " " : "", STR_ARG(word));
}

static void add_rule_ids(Buffer *words) {
  for (size_t i = 0; i < rules_all()->count; i++)
    add_word(words, str_from(rules_all()->rules[i]->id));
}

static void add_program_names(Buffer *words) {
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    Str name = str_from(catalog_program_name(i).name);
    if (char_is_name(str_at(name, 0)) && !str_ends_with(name, "*"))
      add_word(words, name);
  }
}

static Offer offer_for_placeholder(Arena *arena, Str placeholder) {
  Buffer words = {.arena = arena};
  if (str_starts_with(placeholder, "FILE") || str_starts_with(placeholder, "PATH"))
    return (Offer){.kind = OFFER_FILES};
  if (str_is(placeholder, "DIR"))
    return (Offer){.kind = OFFER_FOLDERS};
  if (str_in(placeholder, "RULE RULES"))
    add_rule_ids(&words);
  if (str_is(placeholder, "RULE")) // wherever one rule can be named, so can a program
    add_program_names(&words);
  if (str_contains(placeholder, "|"))
    for (Str rest = placeholder, choice; str_next(&rest, '|', &choice);)
      if (choice.len)
        add_word(&words, choice);
  if (!words.len)
    return (Offer){.kind = OFFER_NOTHING};
  return (Offer){str_is(placeholder, "RULES") ? OFFER_LIST : OFFER_WORDS, buffer_str(&words).data};
}

Offer offer_for_flag(Arena *arena, const Flag *flag) {
  if (strcmp(flag->name, "--profile") != 0)
    return offer_for_placeholder(arena, str_from(flag->value));
  Buffer names = {.arena = arena};
  Profiles profiles = profiles_built_in(arena);
  for (size_t i = 0; i < profiles.count; i++)
    add_word(&names, profiles.items[i]->profile->name);
  return (Offer){OFFER_WORDS, buffer_str(&names).data};
}

Offer offer_for_operands(Arena *arena, const Subcommand *subcommand) {
  bool follows_flag = false;
  for (Str rest = str_from(subcommand->usage), word; str_next(&rest, ' ', &word);) {
    str_consume(&word, "[");
    str_consume(&word, "(");
    Offer offer = offer_for_placeholder(arena, word);
    if (offer.kind != OFFER_NOTHING && !follows_flag)
      return offer;
    follows_flag = str_starts_with(word, "--") && !str_ends_with(word, "]");
  }
  return (Offer){.kind = OFFER_NOTHING};
}

bool takes_command_line(const Subcommand *subcommand) {
  return str_contains(str_from(subcommand->usage), "-- ARGV");
}

Flags all_flags(Arena *arena, const Subcommand *subcommand) {
  Flags flags = {0};
  for (const Flag *flag = subcommand->flags; flag && flag->name; flag++)
    VEC_PUSH(arena, flags, *flag);
  VEC_PUSH(arena, flags, (Flag){"--help", NULL, "Show the options"});
  return flags;
}

const char *backslashed(Arena *arena, const char *text, const char *special) {
  Buffer out = {.arena = arena};
  for (; *text; text++) {
    if (char_in(*text, special))
      buffer_add_char(&out, '\\');
    buffer_add_char(&out, *text);
  }
  return buffer_str(&out).data;
}
