#include "lint/policy/needs.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/printable.h"
#include "lint/policy/permits.h"
#include "lint/syntax/yaml/quote.h"

#include <stdlib.h>

void needs_add_gap(Needs *needs, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *gap = arena_vformat(needs->arena, format, arguments);
  va_end(arguments);
  if (span.source)
    gap = arena_format(needs->arena, "%s:%u: %s", span.source->path,
                       source_position(span.source, span.start).line, gap);
  map_add(needs->arena, &needs->gaps, str_from(gap));
}

static void add_gap(Needs *needs, const Access *access, const char *reason) {
  needs_add_gap(needs, access->target.span, "`%s` %s", word_excerpt(needs->arena, access->target),
                reason);
}

static void add_host(Needs *needs, const Access *access) {
  Url url = {0};
  const char *error = NULL;
  if (!access_url(needs->arena, access, &url, &error))
    add_gap(needs, access, "has a host that only a run knows; add it to net.http");
  else if (error)
    add_gap(needs, access, arena_format(needs->arena, "cannot be read as a URL: %s", error));
  else if (host_is_exact_loopback(&url.host))
    add_gap(needs, access, "is on this machine; add its host to net.http if you mean it");
  else if (host_hits_floor(&url.host))
    add_gap(needs, access, "is not a public address, and no grant can allow it");
  else
    map_add(needs->arena, &needs->hosts, url.host.name);
}

static Str grant_for(Arena *arena, const Access *access) {
  Str text = access->target.prefix;
  if (access->kind != ACCESS_READ && access->kind != ACCESS_WRITE)
    return text;
  return access->is_folder ? path_join(arena, text, STR("**")) : path_normalise(arena, text);
}

static void add_named(Needs *needs, Map *set, const Access *access, const char *key) {
  Word target = access->target;
  if (!word_is_known(target) || word_marks(target) & MARK_SECRET || !target.prefix.len ||
      str_contains(target.prefix, "${{")) {
    needs->unknown_program = needs->unknown_program || access->kind == ACCESS_PROGRAM;
    add_gap(needs, access, arena_format(needs->arena, "is only known to a run; add it to %s", key));
    return;
  }
  map_add(needs->arena, set, grant_for(needs->arena, access));
  if (word_trust(target) != TRUST_TRUSTED)
    add_gap(needs, access,
            arena_format(needs->arena, "is a default; other values need more in %s", key));
}

void needs_add(Needs *needs, const Access *access) {
  switch (access->kind) {
  case ACCESS_PROGRAM:
  case ACCESS_REENTRY:
    add_named(needs, &needs->programs, access, "exec");
    break;
  case ACCESS_SHELL:
    needs->shell = true;
    break;
  case ACCESS_TOOL:
    add_named(needs, &needs->tools, access, "tools");
    break;
  case ACCESS_READ:
    add_named(needs, &needs->reads, access, "fs.read");
    break;
  case ACCESS_WRITE:
    add_named(needs, &needs->writes, access, "fs.write");
    break;
  case ACCESS_URL:
    add_host(needs, access);
    break;
  case ACCESS_UNSEEN:
    add_gap(needs, access, access->gap);
    break;
  }
}

static int compare_strs(const void *left, const void *right) {
  return str_compare(*(const Str *)left, *(const Str *)right);
}

typedef bool Covers(Str glob, Str grant);

static bool glob_covers_path(Str glob, Str path) {
  return glob_is_whole_folder(glob) && glob_match_path(glob, path);
}

static bool glob_covers_tool(Str glob, Str tool) {
  return glob_match_tool(glob, tool) && (str_contains(glob, "**") || !str_contains(tool, "**"));
}

// Sorted, and without those that a glob among them covers. Only the first globs are tried, which
// keeps this linear; a grant too many is harmless.
static Strs fewest(Arena *arena, const Map *set, Covers *covers) {
  enum { GLOBS_TRIED = 64, LONGEST_TRIED = 256 };
  Strs globs = {0};
  VEC_EACH (const MapEntry, entry, set->entries)
    if (covers && globs.count < GLOBS_TRIED && entry->key.len <= LONGEST_TRIED &&
        glob_has_wildcard(entry->key))
      VEC_PUSH(arena, globs, entry->key);
  Strs kept = {0};
  VEC_EACH (const MapEntry, entry, set->entries) {
    bool covered = false;
    for (size_t i = 0; covers && i < globs.count && !covered; i++)
      covered = covers(globs.items[i], entry->key) && !covers(entry->key, globs.items[i]);
    if (!covered)
      VEC_PUSH(arena, kept, entry->key);
  }
  if (kept.count)
    qsort(kept.items, kept.count, sizeof(Str), compare_strs);
  return kept;
}

typedef struct {
  Buffer text;
  bool one_line;
} Writer;

static void add_key(Writer *writer, const char *key, bool nested, bool first) {
  if (writer->one_line)
    buffer_format(&writer->text, "%s%s: ", first ? "" : ", ", key);
  else
    buffer_format(&writer->text, "\n%s%s:", nested ? "    " : "  ", key);
}

static void add_list(Writer *writer, const char *key, Strs grants, bool nested, bool first) {
  if (!grants.count)
    return;
  add_key(writer, key, nested, first);
  buffer_add_text(&writer->text, writer->one_line ? "[" : " [");
  for (size_t i = 0; i < grants.count; i++) {
    buffer_add_text(&writer->text, i ? ", " : "");
    yaml_add_quoted(&writer->text, grants.items[i]);
  }
  buffer_add_char(&writer->text, ']');
}

static void add_brace(Writer *writer, const char *brace) {
  buffer_add_text(&writer->text, writer->one_line ? brace : "");
}

static Str write_grants(const Needs *needs, bool one_line) {
  Arena *arena = needs->arena;
  Writer writer = {{.arena = arena}, one_line};
  Strs reads = fewest(arena, &needs->reads, glob_covers_path);
  Strs writes = fewest(arena, &needs->writes, glob_covers_path);
  if (needs->shell || (needs->unknown_program && !needs->programs.entries.count)) {
    add_key(&writer, "exec", false, true);
    buffer_add_text(&writer.text, one_line ? "true" : " true");
  } else {
    add_list(&writer, "exec", fewest(arena, &needs->programs, NULL), false, true);
  }
  add_list(&writer, "tools", fewest(arena, &needs->tools, glob_covers_tool), false,
           !writer.text.len);
  if (reads.count + writes.count) {
    add_key(&writer, "fs", false, !writer.text.len);
    add_brace(&writer, "{");
    add_list(&writer, "read", reads, true, true);
    add_list(&writer, "write", writes, true, !reads.count);
    add_brace(&writer, "}");
  }
  if (needs->hosts.entries.count) {
    add_key(&writer, "net", false, !writer.text.len);
    add_brace(&writer, "{");
    add_list(&writer, "http", fewest(arena, &needs->hosts, NULL), true, true);
    add_brace(&writer, "}");
  }
  return buffer_str(&writer.text);
}

Str needs_line(const Needs *needs) {
  return write_grants(needs, true);
}

Str needs_block(const Needs *needs) {
  Buffer block = {.arena = needs->arena};
  Str grants = write_grants(needs, false);
  buffer_format(&block, "permits:%s\n", grants.len ? grants.data : " {}");
  if (needs->gaps.entries.count)
    buffer_add_text(&block, "# Not inferred:\n");
  VEC_EACH (const MapEntry, gap, needs->gaps.entries)
    buffer_format(&block, "# - %s\n", printable(needs->arena, gap->key));
  return buffer_str(&block);
}
