// Inline code in a language that is not read, such as that of `perl -e`.
#pragma once

#include "lint/model/lint.h"
#include "lint/programs/walk/walk.h"

// Says so if it can start a process, and is given an untrusted value.
void unread_code_report(Lint *lint, const Walk *walk);
