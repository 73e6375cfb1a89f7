// What a command does to the disk: it checks out, downloads, unpacks, copies or moves files.
#pragma once

#include "lint/programs/walk/walk.h"

// Call it for each command, in order.
void transfers_update_disk(Lint *lint, const Walk *walk);
