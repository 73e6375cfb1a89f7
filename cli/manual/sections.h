// The parts of the man page and the completions that come from the program's own tables.
#pragma once

#include "base/buffer.h"

void man_commands(Buffer *out);
void man_rules(Buffer *out);
void man_profiles(Buffer *out);

void bash_commands(Buffer *out);
void bash_words(Buffer *out);
void bash_values(Buffer *out);

void zsh_commands(Buffer *out);
void zsh_arguments(Buffer *out);

void fish_completions(Buffer *out);
