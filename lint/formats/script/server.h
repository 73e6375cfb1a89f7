// The source of an MCP server. Most are started by a package's name, so no configuration leads to
// their files.
#pragma once

#include "lint/formats/format.h"

// It is told by its imports, and so is not in the registry, which goes by names.
extern const Format format_server;

// A test by the path alone, which spares a walk from opening every source file. `folder` is from
// the repository's root, and begins with a slash.
bool server_may_be_at(Str folder, Str name);
