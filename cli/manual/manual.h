// The man page and the completions, which the build has the program itself write.
#pragma once

// Copies a file of packaging/templates/, with the section NAME where it has @@NAME@@. Returns the
// exit status.
int manual_make(const char *template_path, const char *output_path);
