// The interpreter follows a written file by one spelling of its path. Under a policy, each text
// that may have gone to a file of that name must be the one that is followed.
#include "lint/languages/shell/shell.h"
#include "lint/programs/walk/walk.h"

// What is known of the end of the file's name, with the slash before it if that is all of it.
static Str name_end(Arena *arena, Word path) {
  const Hole *last = word_last_hole(path);
  if (last && last->trust == TRUST_TRUSTED &&
      str_in(str_from(last->origin.name), "$(mktemp) TMPDIR"))
    return STR("/$(mktemp)");
  Str end = last                   ? STR("")
            : word_has_holes(path) ? path.pieces[path.count - 1].text
                                   : str_concat(arena, STR("/"), path.prefix);
  return str_contains(end, "/") ? str_skip(end, str_find_last_char(end, '/')) : end;
}

// Whether the file may hold written text other than `followed`, which may be null. A program's own
// output, which is most often a log, counts only under the very same name.
static bool may_be_written(Shell *shell, Word path, const Word *followed) {
  Str end = name_end(shell->arena, path);
  shell->heap->visits += shell->written->count;
  VEC_EACH (const WrittenFile, file, *shell->written) {
    size_t length = end.len < file->end.len ? end.len : file->end.len;
    if (str_equals(str_skip(end, end.len - length), str_skip(file->end, file->end.len - length)) &&
        (file->is_own || (length && end.len == file->end.len)) &&
        !(followed && !followed->open && value_equals(*followed, file->text)))
      return true;
  }
  return false;
}

void shell_note_written(Shell *shell, Word path, Word text, bool is_own) {
  if (!shell->policy || !interp_has_time(shell->interp))
    return;
  WrittenFile new = {name_end(shell->arena, path), text.open ? heap_opaque()->text : text, is_own};
  shell->heap->visits += shell->written->count;
  VEC_EACH (const WrittenFile, file, *shell->written)
    if (str_equals(file->end, new.end) && value_equals(file->text, new.text) &&
        file->is_own == is_own)
      return;
  VEC_PUSH(shell->arena, *shell->written, new);
}

static void judge_file(Shell *shell, const Command *command, Word path, bool is_read) {
  Word text = {0};
  bool is_followed = is_read && files_read(shell->interp, path, &text);
  if (may_be_written(shell, path, is_followed ? &text : NULL) || text.open ||
      (str_starts_with(path.prefix, "/") && str_contains(path.prefix, "/fd/")))
    hidden_report(shell, command->span, "it is not known what this script has been given to run",
                  "write the file once, and run it by the same path");
  // The kernel starts what the first line names.
  Str line = str_slice(text.prefix, 0, str_find_char(text.prefix, '\n'));
  if (str_consume(&line, "#!"))
    lint_code(shell->interp->lint, &(Code){.setting = command->setting,
                                           .text = word_literal(shell->arena, line, path.span),
                                           .language = &language_shell,
                                           .parser = "bash"});
}

void shell_judge_files(Shell *shell, const Walk *walk) {
  const Command *command = walk->command;
  if (!shell->policy || !command->words.count || !interp_has_time(shell->interp))
    return;
  Word path = command->words.items[0];
  bool is_path = word_contains(shell->arena, path, "/");
  if (is_path || (!walk->grammar && shell_variable_if_set(shell, STR("PATH"), path.span)))
    judge_file(shell, command, path, is_path);
  if (command_variable(command, STR("BASH_ENV"), command->span, &path))
    judge_file(shell, command, path, false);
  VEC_EACH (const Script, script, walk->scripts)
    if (script->place == SCRIPT_FILE && script->language == &language_shell)
      judge_file(shell, command, script->word, true);
  bool moves = str_in(walk->program, "cp mv ln install") ||
               (str_in(walk->program, "sed perl") && walk_option(walk, "-i"));
  size_t at = 0;
  while (moves && at < walk->operands.count &&
         !may_be_written(shell, walk->operands.items[at], NULL))
    at++;
  for (size_t i = 0; moves && at < walk->operands.count && i < walk->operands.count; i++)
    shell_note_written(shell, walk->operands.items[i], heap_opaque()->text, true);
}
