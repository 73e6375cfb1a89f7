#include "cli/manual/offer.h"
#include "cli/manual/sections.h"

static const char *quoted(Arena *arena, const char *text) {
  return arena_format(arena, "'%s'", backslashed(arena, text, "\\'"));
}

// As options of `complete`.
static const char *offer_text(Arena *arena, Offer offer) {
  switch (offer.kind) {
  case OFFER_FILES:
    return "-F";
  case OFFER_FOLDERS:
    return "-f -a '(__execvet_folders)'";
  case OFFER_WORDS:
    return arena_format(arena, "-f -a '%s'", offer.words);
  case OFFER_LIST:
    return arena_format(arena, "-f -a '(__execvet_list %s)'", offer.words);
  case OFFER_NOTHING:
    break;
  }
  return "-f";
}

static void add_subcommand(Buffer *out, const Subcommand *subcommand) {
  Arena *arena = out->arena;
  const char *name = subcommand->name;
  buffer_format(out, "\ncomplete -c execvet -n __fish_is_first_arg -a %s -d %s\n", name,
                quoted(arena, subcommand->summary));
  Flags flags = all_flags(arena, subcommand);
  VEC_EACH (const Flag, flag, flags) {
    buffer_format(out, "complete -c execvet -n '__execvet_in %s' -l %s -d %s", name,
                  flag->name + strlen("--"), quoted(arena, flag->help));
    if (flag->value)
      buffer_format(out, " -r %s", offer_text(arena, offer_for_flag(arena, flag)));
    buffer_add_char(out, '\n');
  }
  Offer operands = offer_for_operands(arena, subcommand);
  if (operands.kind != OFFER_NOTHING)
    buffer_format(out, "complete -c execvet -n '__execvet_in %s%s' %s\n", name,
                  operands.kind == OFFER_WORDS ? "; and __execvet_at_first_operand" : "",
                  offer_text(arena, operands));
  if (takes_command_line(subcommand))
    buffer_format(out, "complete -c execvet -n '__execvet_in %s' -a '(__execvet_command_line)'\n",
                  name);
}

void fish_completions(Buffer *out) {
  for (const Subcommand *const *each = subcommands; *each; each++)
    add_subcommand(out, *each);
}
