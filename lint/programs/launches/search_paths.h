// Variables such as PATH and PYTHONPATH, by which a command finds code in an outsider's folder.
#pragma once

#include "lint/model/disk.h"
#include "lint/programs/walk/walk.h"

typedef struct {
  const Layer *layer;   // null if there is no such folder
  const char *variable; // null for a place that the program reads by itself
  Str path;
  Str module;          // one that is looked for in the working folder; or nothing
  bool is_last_resort; // it comes after the system's folders
} SearchedFolder;

// The variables that many programs read, such as PATH, one by one; null after the last.
const char *search_path_variable(size_t index);
// Those count where they are set, and any other variable where its program starts. None twice.
SearchedFolder search_path_load(Lint *lint, const Walk *walk);
