#include "base/printable.h"
#include "cli/manual/manual.h"
#include "cli/subcommand.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

static void print_help(FILE *out) {
  fputs("execvet finds where an untrusted value can change what a command does, in workflows and\n"
        "agent skills, and refuses those commands when it is asked to run them.\n\n"
        "Usage: execvet COMMAND [OPTION...]\n\nCommands:\n",
        out);
  for (const Subcommand *const *each = subcommands; *each; each++)
    fprintf(out, "  %-12s%s\n", (*each)->name, (*each)->summary);
  fputs("\nOptions:\n  --help      Show this text, or after a command, its options\n"
        "  --version   Show the version\n",
        out);
}

static int dispatch(size_t count, const char *const *words) {
  Str name = str_from(count ? words[0] : NULL);
  for (const Subcommand *const *each = subcommands; *each; each++)
    if (str_is(name, (*each)->name))
      return subcommand_main(*each, count - 1, words + 1);
  if (str_is(name, "--version")) {
    puts("execvet " EXECVET_VERSION);
    return 0;
  }
  // Only for the build. A program of its own would have all of this one optimised once more.
  if (str_is(name, "--make-manual") && count == 3)
    return manual_make(words[1], words[2]);
  if (!count || str_in(name, "--help -h help")) {
    print_help(count ? stdout : stderr);
    return count ? 0 : 2;
  }
  Arena *arena = arena_new();
  fprintf(stderr, "execvet: unknown command `%s`\nTry `execvet --help`.\n", printable(arena, name));
  arena_delete(arena);
  return 2;
}

// Each file's memory is freed and the next file needs as much again. By default glibc hands it back
// to the kernel in between, and grows a thread's heap a few pages at a time.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
  enum { STEP_BYTES = 1 << 20, KEPT_BYTES = 6 << 20 };
  mallopt(M_TOP_PAD, STEP_BYTES);
  mallopt(M_MMAP_THRESHOLD, STEP_BYTES);
  mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
}

int main(int argc, char **argv) {
  keep_freed_memory();
  int status = dispatch(argc > 0 ? (size_t)argc - 1 : 0, (const char *const *)argv + 1);
  if ((fflush(stdout) || ferror(stdout)) && status < 2) {
    fputs("execvet: cannot write to standard output\n", stderr);
    return 2;
  }
  return status;
}
