// What a command prints, which scope holds a variable and whether a command takes effect are worked
// out only as closely as finding injection needs. A profile judges the very text. So under one,
// unknown text is a second choice, and a command that may fail is also skipped.
#include "lint/languages/shell/shell.h"

const Value *shell_unknown(Shell *shell, Span span) {
  return interp_unknown(shell->interp, span, "is not known to the letter");
}

const Value *shell_doubted(Shell *shell, const Value *value, Span span) {
  if (!shell->policy)
    return value;
  bool is_list = heap_is_list(value);
  if (!is_list && value->text.open && !value->text.prefix.len && !value->alternatives.count)
    return value;
  const Value *unknown = shell_unknown(shell, span);
  // A join would drop unknown text beside a list.
  return heap_join(shell->heap, value, is_list ? heap_many(shell->heap, unknown) : unknown);
}

void shell_doubt_name(Shell *shell, Str name) {
  if (shell->policy)
    map_add(shell->arena, &shell->doubted, name);
}

bool shell_is_doubted(const Shell *shell, Str name, const Slot *slot) {
  return slot->attributes & VARIABLE_DOUBTED || shell->doubts_all || map_get(&shell->doubted, name);
}

static bool has_only_escapes(Str text, char sign, const char *letters) {
  for (size_t at = 0; at < text.len; at++)
    if (text.data[at] == sign && !char_in(str_at(text, ++at), letters))
      return false;
  return true;
}

bool shell_escapes_are_exact(Str text) {
  return has_only_escapes(text, '\\', "nrt\\'\"");
}

bool shell_quoting_is_exact(Arena *arena, Word word) {
  Str text = word_outline(arena, word);
  for (size_t i = 0; i < text.len; i++)
    if ((unsigned char)text.data[i] < ' ' || (unsigned char)text.data[i] > '~')
      return false;
  return true;
}

bool shell_printf_is_exact(Arena *arena, Words words) {
  Word format = words.count ? words.items[0] : (Word){0};
  bool is_exact = word_is_known(format) && !str_starts_with(format.prefix, "-") &&
                  has_only_escapes(format.prefix, '\\', "nrt\\") &&
                  has_only_escapes(format.prefix, '%', "sq%");
  for (size_t i = 1; is_exact && i < words.count && str_contains(format.prefix, "%q"); i++)
    is_exact = shell_quoting_is_exact(arena, words.items[i]);
  return is_exact;
}

// Whether `echo` decodes escapes, and which words are its options, depends on the shell's settings.
static bool echo_is_exact(Arena *arena, Words words) {
  bool is_exact = !words.count || !str_starts_with(words.items[0].prefix, "-");
  for (size_t i = 0; is_exact && i < words.count; i++)
    is_exact = !word_contains(arena, words.items[i], "\\");
  return is_exact;
}

bool shell_output_is_exact(Shell *shell, const Command *command) {
  Word program = command->words.items[0];
  Words rest = list_skip(command->words, 1);
  // Another command may have taken a part of an input that they share.
  return word_is(program, "cat")      ? !rest.count && !command->inherits_input
         : word_is(program, "echo")   ? echo_is_exact(shell->arena, rest)
         : word_is(program, "printf") ? shell_printf_is_exact(shell->arena, rest)
                                      : false;
}

bool shell_reads_assigned(Shell *shell, const Node *first, const Node *last, uint32_t since) {
  for (; shell->policy && first != last && interp_has_time(shell->interp);
       first = first->next, shell->interp->steps++)
    if (first->kind == NODE_ASSIGN &&
        shell_slot(shell, first->target->text, shell_span(shell, first))->read_at > since)
      return true;
  return false;
}

void shell_may_abort(Shell *shell) {
  if (shell->aborted)
    join_arrive(shell->heap, shell->aborted);
}

void shell_begin_optional(Shell *shell, Join *join, bool may_skip) {
  *join = (Join){0};
  if (!shell->policy || !may_skip)
    return;
  join_begin(shell->heap, join);
  join_arrive(shell->heap, join);
}

void shell_end_optional(Shell *shell, Join *join) {
  if (!join->is_open)
    return;
  join_arrive(shell->heap, join);
  join_end(shell->heap, join);
}
