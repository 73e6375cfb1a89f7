// The scripts of a plugin that lie outside its skills, where a walk does not pick them.
#pragma once

#include "lint/model/lint.h"

// Adds each one that `text` or a command names to the lint's `named_scripts`, as the model may then
// run it with arguments of its own. `plugin` is the plugin's folder, and may be null.
void plugin_scripts_find(Lint *lint, const char *plugin, Span text);
