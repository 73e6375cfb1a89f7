// The entry point of a container action that is built from the repository.
#pragma once

#include "lint/formats/github/reader.h"

// The words of the last `ENTRYPOINT` in the Dockerfile that `image` names, with each file that is
// copied from beside it as a path of the repository. Empty if there is none, or it is not a list.
Words dockerfile_entry_point(Reader *reader, const YamlNode *image);
// The file beside that Dockerfile which has the same name as the end of `path`. Else `path`.
Word dockerfile_original(Reader *reader, const YamlNode *image, Word path);
