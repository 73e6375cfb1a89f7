#include "cli/manual/sections.h"
#include "cli/subcommand.h"
#include "lint/policy/profile.h"
#include "rules/registry.h"

// Adds text that holds no newline as one line of roff. What stands in backquotes is set in bold.
static void add_line(Buffer *out, Str text) {
  bool bold = false;
  if (char_in(str_at(text, 0), ".'"))
    buffer_add_text(out, "\\&");
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (c == '`') {
      bold = !bold;
      buffer_add_text(out, bold ? "\\fB" : "\\fR");
    } else if (c == '\\') {
      buffer_add_text(out, "\\e");
    } else if (c == '-') {
      buffer_add_text(out, "\\-");
    } else {
      buffer_add_char(out, c);
    }
  }
  buffer_add_char(out, '\n');
}

static void add_paragraphs(Buffer *out, const char *text) {
  if (!text)
    return;
  buffer_add_text(out, ".PP\n");
  for (Str rest = str_from(text), line; str_next(&rest, '\n', &line);) {
    if (line.len)
      add_line(out, str_trim(line));
    else
      buffer_add_text(out, ".PP\n");
  }
}

static void add_item(Buffer *out, const char *name, const char *value, Str text) {
  buffer_add_text(out, ".TP\n");
  add_line(out, str_trim(str_from(arena_format(out->arena, "`%s` %s", name, value ? value : ""))));
  add_line(out, text);
}

static void add_subcommand(Buffer *out, const Subcommand *subcommand) {
  Arena *arena = out->arena;
  buffer_add_text(out, ".SS ");
  add_line(out, str_from(subcommand->name));
  const char *usage = arena_format(arena, "execvet %s %s", subcommand->name, subcommand->usage);
  for (Str rest = str_from(usage), line; str_next(&rest, '\n', &line);) {
    add_line(out, str_trim(line));
    buffer_add_text(out, rest.len ? ".br\n" : "");
  }
  add_paragraphs(out, arena_format(arena, "%s.", subcommand->summary));
  add_paragraphs(out, subcommand->details);
  for (const Flag *flag = subcommand->flags; flag && flag->name; flag++)
    add_item(out, flag->name, flag->value, str_from(flag->help));
}

void man_commands(Buffer *out) {
  for (const Subcommand *const *each = subcommands; *each; each++)
    add_subcommand(out, *each);
}

void man_rules(Buffer *out) {
  for (size_t i = 0; i < rules_all()->count; i++) {
    const Rule *rule = rules_all()->rules[i];
    add_item(out, rule->id, NULL, str_from(rule->summary));
  }
}

void man_profiles(Buffer *out) {
  Profiles profiles = profiles_built_in(out->arena);
  for (size_t i = 0; i < profiles.count; i++) {
    const ProfileTerms *terms = profiles.items[i]->profile;
    add_item(out, str_terminated(out->arena, terms->name), NULL, terms->description);
  }
}
