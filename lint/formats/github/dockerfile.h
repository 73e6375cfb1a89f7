// The entry point of a container action that is built from the repository.
#pragma once

#include "lint/formats/github/reader.h"

typedef struct {
  Reader *reader;
  const YamlNode *image;
  Str folder;      // empty for an image that is pulled
  Str entry_point; // as it is written in the last stage
  Str command;     // likewise
  Map originals;   // the name of a file in the image, to the Str of the path that `COPY` gives it
} Dockerfile;

// The Dockerfile that `image` names. It says nothing if there is none.
Dockerfile dockerfile_read(Reader *reader, const YamlNode *image);
// The words of its `entry_point` or `command`, with each copied file as a path of the repository.
Words dockerfile_words(const Dockerfile *file, Str instruction);
// The file of the repository that is at `path` in the image. Else `path`.
Word dockerfile_original(const Dockerfile *file, Word path);
