// The working folder, and files that a script writes and later reads or runs. What a file holds is
// only ever added to, whichever branch or subshell wrote it.
#include "base/path.h"
#include "lint/interp/interp.h"
#include "lint/model/disk.h"
#include "lint/programs/output/filters.h"

static Str file_key(Interp *interp, Word path) {
  if (word_is_known(path))
    return path_normalise(interp->arena, path.prefix);
  Buffer key = {.arena = interp->arena};
  for (size_t i = 0; i < path.count; i++) {
    const Hole *hole = path.pieces[i].hole;
    if (!hole)
      buffer_add(&key, path.pieces[i].text);
    else if (hole->trust == TRUST_TRUSTED && hole->origin.kind != ORIGIN_VARIABLE)
      buffer_format(&key, "{%p}", (const void *)hole);
    else
      buffer_format(&key, "{%s}", hole->origin.name);
  }
  return buffer_str(&key);
}

bool files_read(Interp *interp, Word path, Word *contents) {
  // No summary can tell that a file has changed since it was made.
  interp->file_uses++;
  const Word *known =
      interp->files.entries.count ? map_get(&interp->files, file_key(interp, path)) : NULL;
  struct ScriptAccess read = {OUTSIDE_FILE, .name = path};
  if (!known && !interp_access(interp, &read))
    return false;
  *contents = known ? *known : read.value;
  return true;
}

Command files_as_command(Interp *interp) {
  const Setting *setting = interp->code->setting;
  return (Command){.setting = setting, .folder = files_folder(interp), .layers = disk_top(setting)};
}

Word files_contents(Interp *interp, Word path) {
  Word contents = {0};
  if (word_names_standard_input(path) && !word_is(path, "-")) {
    interp->has_read_input = true;
    return interp->input ? word_at(interp->arena, *interp->input, path.span)
                         : filter_unknown_input(interp->arena, path.span);
  }
  if (files_read(interp, path, &contents))
    return word_at(interp->arena, contents, path.span);
  Command reader = files_as_command(interp);
  return word_is(path, "/dev/null") ? (Word){.span = path.span}
                                    : filter_unseen_file(interp->arena, &reader, path);
}

void files_write(Interp *interp, Word path, Word contents, bool appends, Span span) {
  if (word_is_known(path) && (!path.prefix.len || str_starts_with(path.prefix, "/dev/")))
    return;
  contents = endings_flag(interp, contents);
  interp->file_uses++;
  interp_access(
      interp, &(struct ScriptAccess){OUTSIDE_WRITE, .name = path, .value = contents, .span = span});
  Command writer = files_as_command(interp);
  disk_write(interp->lint, &writer, path, contents, appends, span);
  // Opaque text has one origin for every use, so it names no file in particular.
  const Hole *only = path.count == 1 ? path.pieces[0].hole : NULL;
  if (only && only->trust == TRUST_TRUSTED && origin_is(only->origin, ORIGIN_OTHER, ""))
    return;
  Str key = file_key(interp, path);
  const Word *before = map_get(&interp->files, key);
  if (before && appends) {
    WordBuilder both = {.arena = interp->arena};
    word_add_word(&both, *before);
    word_add_word(&both, contents);
    contents = word_finish(&both, span);
  } else if (before) {
    contents = value_join(interp->arena, *before, contents);
  }
  contents = value_mark(interp->arena, contents, 0, MARK_DOWNLOAD);
  contents = value_store(interp->arena, contents, span, "written to", span_text(path.span));
  interp->exports.version += word_trust(contents) > TRUST_UNKNOWN;
  map_put(interp->arena, &interp->files, key, ARENA_CLONE(interp->arena, contents));
}

// The rules see it as a command whose program is the file.
void files_load(Interp *interp, Word path, Span span) {
  Command command = files_as_command(interp);
  const Hole *start = path.count ? path.pieces[0].hole : NULL;
  // A script's caller often names a file of settings or a plugin, and means to.
  bool is_chosen = start && start->trust == TRUST_OUTSIDER && start->origin.kind != ORIGIN_PATH;
  if (!path.count || !(command.layers || is_chosen))
    return;
  command.span = span;
  VEC_PUSH(interp->arena, command.words,
           value_mark(interp->arena, word_at(interp->arena, path, span),
                      is_chosen ? 0 : MARK_REPORTED, 0));
  lint_walk(interp->lint, walk_command(interp->arena, command_copy(interp->arena, &command)));
}

Word files_pipe(Interp *interp, Word contents, Span span) {
  const Hole *name = hole_new(interp->arena, TRUST_TRUSTED, 0, "<(...)", span, NULL);
  Word path = word_from_hole(interp->arena, name, span);
  map_put(interp->arena, &interp->files, file_key(interp, path),
          ARENA_CLONE(interp->arena, contents));
  return path;
}

const Word *files_folder(Interp *interp) {
  const Value *folder = slot_read(&interp->heap, interp->folder);
  return folder ? &folder->text : NULL;
}

void files_leave_folder(Interp *interp) {
  const Command *outer = interp->code->command;
  slot_write(&interp->heap, interp->folder,
             outer && outer->folder ? heap_text(&interp->heap, *outer->folder) : NULL);
}

void files_change_folder(Interp *interp, Word target, Span span) {
  WordBuilder folder = {.arena = interp->arena};
  if (files_folder(interp) && target.prefix.len && !char_in(target.prefix.data[0], "/~")) {
    word_add_word(&folder, *files_folder(interp));
    word_add_literal(&folder, STR("/"), target.span);
  }
  word_add_word(&folder, target);
  target = value_store(interp->arena, word_finish(&folder, target.span), span,
                       "made the working folder", STR(""));
  slot_write(&interp->heap, interp->folder, heap_text(&interp->heap, target));
}
