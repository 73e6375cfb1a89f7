#include "cli/manual/offer.h"
#include "cli/manual/sections.h"

static const char *quoted(Arena *arena, const char *text) {
  return arena_format(arena, "\"%s\"", backslashed(arena, text, "\\\"$`"));
}

// The last field of a specification of _arguments.
static const char *action(Arena *arena, Offer offer) {
  switch (offer.kind) {
  case OFFER_FILES:
    return "_files";
  case OFFER_FOLDERS:
    return "_files -/";
  case OFFER_WORDS:
    return arena_format(arena, "(%s)", offer.words);
  case OFFER_LIST:
    return arena_format(arena, "_sequence compadd - %s", offer.words);
  case OFFER_NOTHING:
    break;
  }
  return " ";
}

static const char *flag_specification(Arena *arena, const Flag *flag) {
  const char *help = backslashed(arena, flag->help, "\\[]:");
  if (!flag->value)
    return arena_format(arena, "%s[%s]", flag->name, help);
  return arena_format(arena, "*%s=[%s]:%s:%s", flag->name, help,
                      backslashed(arena, flag->value, ":"),
                      action(arena, offer_for_flag(arena, flag)));
}

static void add_specification(Buffer *out, const char *specification) {
  buffer_format(out, "      %s\n", quoted(out->arena, specification));
}

void zsh_commands(Buffer *out) {
  Arena *arena = out->arena;
  for (const Subcommand *const *each = subcommands; *each; each++)
    buffer_format(out, "  %s\n",
                  quoted(arena, arena_format(arena, "%s:%s", (*each)->name, (*each)->summary)));
}

void zsh_arguments(Buffer *out) {
  Arena *arena = out->arena;
  for (const Subcommand *const *each = subcommands; *each; each++) {
    buffer_format(out, "  %s)\n%s    specifications=(\n", (*each)->name,
                  takes_command_line(*each) ? "    takes_command_line=1\n" : "");
    Flags flags = all_flags(arena, *each);
    VEC_EACH (const Flag, flag, flags)
      add_specification(out, flag_specification(arena, flag));
    Offer operands = offer_for_operands(arena, *each);
    if (operands.kind != OFFER_NOTHING)
      add_specification(out, arena_format(arena, "%s:operand:%s",
                                          operands.kind == OFFER_WORDS ? "1" : "*",
                                          action(arena, operands)));
    buffer_add_text(out, "    )\n    ;;\n");
  }
}
