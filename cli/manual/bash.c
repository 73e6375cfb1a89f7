#include "cli/manual/offer.h"
#include "cli/manual/sections.h"

// As the arguments of the template's _execvet_offer.
static const char *offer_text(Arena *arena, Offer offer) {
  static const char *const kinds[] = {
      [OFFER_NOTHING] = "nothing", [OFFER_FILES] = "files", [OFFER_FOLDERS] = "folders",
      [OFFER_WORDS] = "words",     [OFFER_LIST] = "list",
  };
  return offer.words ? arena_format(arena, "%s %s", kinds[offer.kind], offer.words)
                     : kinds[offer.kind];
}

void bash_commands(Buffer *out) {
  for (const Subcommand *const *each = subcommands; *each; each++)
    buffer_format(out, "%s%s", each == subcommands ? "" : " ", (*each)->name);
}

void bash_words(Buffer *out) {
  for (const Subcommand *const *each = subcommands; *each; each++) {
    Flags flags = all_flags(out->arena, *each);
    buffer_format(out, "    %s)\n      flags=(", (*each)->name);
    VEC_EACH (const Flag, flag, flags)
      buffer_format(out, "%s%s", flag == flags.items ? "" : " ", flag->name);
    buffer_format(out, ")\n      operands=(%s)\n%s      ;;\n",
                  offer_text(out->arena, offer_for_operands(out->arena, *each)),
                  takes_command_line(*each) ? "      takes_command_line=1\n" : "");
  }
}

void bash_values(Buffer *out) {
  for (const Subcommand *const *each = subcommands; *each; each++)
    for (const Flag *flag = (*each)->flags; flag && flag->name; flag++)
      if (flag->value)
        buffer_format(out, "    '%s %s') value=(%s) ;;\n", (*each)->name, flag->name,
                      offer_text(out->arena, offer_for_flag(out->arena, flag)));
}
