// The entry point of a container action that is built from the repository.
#pragma once

#include "lint/formats/github/reader.h"

// The words of the last `ENTRYPOINT` or `CMD`, as `instruction` says, in the Dockerfile that
// `image` names. Each file that is copied from beside it is a path of the repository. May be empty.
Words dockerfile_command(Reader *reader, const YamlNode *image, const char *instruction);
// The file beside that Dockerfile which has the same name as the end of `path`. Else `path`.
Word dockerfile_original(Reader *reader, const YamlNode *image, Word path);
