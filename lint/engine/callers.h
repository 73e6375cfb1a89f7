// An action or a reusable workflow is checked on its own, as if a caller could pass it anything.
// Where it lies under `.github` and all its callers there pass an input trusted values, the
// findings about that input are notes. A file gets the same result alone as in a check of its whole
// repository.
#pragma once

#include "lint/engine/report.h"

typedef struct CallingFile CallingFile;

// Start one as `(Callers){.report = report, .read = read, .data = data}`.
typedef struct Callers {
  Report *report;
  // Reads a file that is not being checked for its calls of `sought`, and passes it to
  // callers_add_calls.
  void (*read)(struct Callers *callers, const Target *target, const Map *sought);
  void *data;
  VEC(CallingFile *) files;
  Map by_path;
} Callers;

void callers_add_calls(Callers *callers, const Target *target, const Lint *lint);
// The same, for a file whose findings are the last that the report has been given.
void callers_add_checked(Callers *callers, const Target *target, const Lint *lint);
// Call it once, before the report is settled.
void callers_lower_findings(Callers *callers);
