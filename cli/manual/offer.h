// What a shell offers for a flag's value or an operand. It follows from the placeholder that help
// shows (FILE, DIR, RULES, a|b), so a new flag or subcommand needs no entry here.
#pragma once

#include "cli/subcommand.h"

typedef enum {
  OFFER_NOTHING,
  OFFER_FILES,
  OFFER_FOLDERS,
  OFFER_WORDS, // one of `words`; as an operand, only the first
  OFFER_LIST,  // some of `words`, separated by commas
} OfferKind;

typedef struct {
  OfferKind kind;
  const char *words; // separated by spaces
} Offer;

Offer offer_for_flag(Arena *arena, const Flag *flag);
Offer offer_for_operands(Arena *arena, const Subcommand *subcommand);
// Whether what follows `--` is another program's command line.
bool takes_command_line(const Subcommand *subcommand);

typedef VEC(Flag) Flags;

// With --help, which every subcommand takes.
Flags all_flags(Arena *arena, const Subcommand *subcommand);

// Puts a backslash before each of the `special` characters.
const char *backslashed(Arena *arena, const char *text, const char *special);
