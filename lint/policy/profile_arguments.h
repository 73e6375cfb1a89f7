// Shared by the files that make up profile_judge.
#pragma once

#include "lint/policy/profile.h"

// What a list of programs refuses of git, curl, kubectl and oc, and curl's hosts under this one.
void profile_judge_arguments(const Policy *policy, const Walk *walk, Sink *sink);
// The profile's `deny` and `ask`.
void profile_judge_rules(const ProfileTerms *terms, const Walk *walk, Sink *sink);
// Hands the commands that options name (`sort --compress-program`) to the rules.
void profile_judge_started(const Policy *policy, const Walk *walk, Sink *sink);
// Refuses shell text whose commands are not judged.
void profile_judge_scripts(const Policy *policy, const Walk *walk, Sink *sink);
// Whether the command is a shell that runs nothing but text that is known.
bool profile_sees_script(const Walk *walk);
// Builtins, variables and patterns by which shell text can run what it does not spell out.
void profile_judge_hidden(const Policy *policy, const Walk *walk, Sink *sink);
// A variable that the user passes in, or a number of the shell's own.
bool profile_holds_no_command(const Policy *policy, const Hole *hole);
// The start of a word that neither a value nor a pattern can change.
Str word_certain_start(Word word);
bool word_may_be(Word word, Str text);

void profile_ask(Sink *sink, Span span, const char *help, const char *format, ...)
    PRINTF_LIKE(4, 5);
void profile_refuse(Sink *sink, Span span, const char *help, const char *format, ...)
    PRINTF_LIKE(4, 5);
