// A loop over a script's options, where the call has written them out. Each gets a round of its
// own, in which only its branch is taken, so that one option does not get the value of another.
#include "lint/languages/shell/shell.h"

#include <fnmatch.h>

// The bytes are those of each round, in a file and all that it calls. A short loop may call much.
enum { MOST_ARGUMENTS = 48, LEAST_BYTES = 1024 };

struct OptionLoop {
  const Frame *frame;
  const Value *left; // what `getopts` has still to read; null in a loop that shifts
  size_t count;      // of the arguments before this round
  size_t bytes;      // of the loop
  Str option;        // that this round is for
};

// All of it, or the name of `--name=value`.
static bool is_written_out(const Value *word) {
  return !word->text.repeats && (!word->text.open || str_contains(word->text.prefix, "="));
}

// One is untrusted, and it is known how many words each is.
static bool are_worth_following(Arena *arena, const Value *list) {
  bool has_threat = false;
  VEC_EACH (const Value *, item, list->items) {
    Word word = (*item)->text;
    if (value_fields(arena, word).repeats || (!word.open && str_contains_any(word.prefix, "*?[{")))
      return false;
    has_threat = has_threat || word_trust(word) > TRUST_UNKNOWN;
  }
  return has_threat;
}

// Whether the last round has taken some arguments, and the next one is known.
static bool goes_on(Interp *interp, void *data) {
  struct OptionLoop *loop = data;
  const Value *list =
      loop->left ? loop->left : slot_read(&interp->heap, shell_arguments(interp->state));
  loop->option = STR("");
  if (!list || list->kind != VALUE_LIST || !list->items.count || list->items.count >= loop->count ||
      !is_written_out(list->items.items[0]))
    return false;
  Str option = list->items.items[0]->text.prefix;
  if (loop->left && (option.len != 2 || option.data[0] != '-' || !char_is_letter(option.data[1])))
    return false;
  if (interp->lint->peeled_bytes + loop->bytes > LIMIT_PEELED_BYTES)
    return false;
  interp->lint->peeled_bytes += loop->bytes;
  loop->count = list->items.count;
  loop->option = str_skip(option, loop->left != NULL);
  return true;
}

static bool calls_getopts(const Node *loop) {
  const Node *head = loop->condition ? loop->condition->children : NULL;
  const Node *name = node_is(head, NODE_COMMAND) && !head->next ? head->words : NULL;
  return name && str_is(name->text, "getopts") && name->next && name->next->next &&
         !name->next->next->next;
}

void shell_run_option_loop(Shell *shell, const Node *node) {
  Interp *interp = shell->interp;
  const Value *list = slot_read(shell->heap, shell_arguments(shell));
  if (node->kind == NODE_FOR || !list || list->kind != VALUE_LIST || list->items.count < 2 ||
      !are_worth_following(shell->arena, list) || interp->code->setting->running || interp->loops ||
      !interp_has_time(interp)) {
    interp_evaluate(interp, node);
    return;
  }
  Str body = node->body ? str_slice(interp->unit->script.text, node->start, node->end) : STR("");
  // A script can move getopts on or back, and can shift under it.
  bool uses_getopts =
      calls_getopts(node) && !str_contains(body, "OPTIND") && !str_has_word(body, STR("shift"));
  struct OptionLoop loop = {interp->frame,
                            uses_getopts ? list : NULL,
                            MOST_ARGUMENTS + 1,
                            body.len > LEAST_BYTES ? body.len : LEAST_BYTES,
                            {0}};
  struct OptionLoop *outer = shell->option_loop;
  shell->option_loop = &loop;
  if (uses_getopts || (!calls_getopts(node) && str_has_word(body, STR("shift"))))
    interp_run_peeled(interp, node, goes_on, &loop);
  else
    interp_evaluate(interp, node);
  shell->option_loop = outer;
}

static struct OptionLoop *own_loop(const Shell *shell) {
  struct OptionLoop *loop = shell->option_loop;
  return loop && loop->frame == shell->interp->frame ? loop : NULL;
}

// Whether the pattern's fixed start shows that no text which begins with `start` matches it.
static bool starts_otherwise(Str glob, Str start) {
  for (size_t at = 0, i = 0; i < start.len && !char_in(str_at(glob, at), "*?"); at++, i++) {
    at += str_at(glob, at) == '\\';
    // `nocasematch` may be set.
    if (!str_equals_nocase(str_slice(glob, at, at + 1), str_slice(start, i, i + 1)))
      return true;
  }
  return false;
}

Outcome shell_option_matches(const Shell *shell, const Value *subject, Str glob) {
  const struct OptionLoop *loop = own_loop(shell);
  Word text = subject->text;
  if (!loop || !loop->option.len || shell->interp->loops || subject->alternatives.count ||
      !str_equals(text.prefix, loop->option) || str_contains_any(glob, "(["))
    return (Outcome){0};
  const char *pattern = str_terminated(shell->arena, glob);
  const char *option = str_terminated(shell->arena, loop->option);
  bool takes_rest = !text.open || (str_ends_with(glob, "*") && !str_ends_with(glob, "\\*"));
  return (Outcome){
      .success.impossible = text.open ? starts_otherwise(glob, text.prefix)
                                      : fnmatch(pattern, option, FNM_CASEFOLD) == FNM_NOMATCH,
      .failure.impossible = takes_rest && !shell->changes_case && fnmatch(pattern, option, 0) == 0};
}

const Value *shell_next_option(Shell *shell, Word letters, const Value **arguments) {
  struct OptionLoop *loop = own_loop(shell);
  if (!loop || !loop->left)
    return heap_opaque();
  *arguments = loop->left;
  size_t at =
      loop->option.len && !letters.open ? str_find(letters.prefix, loop->option, 0) : STR_NOT_FOUND;
  if (at == STR_NOT_FOUND || shell->interp->loops)
    return heap_opaque();
  bool takes_value = str_at(letters.prefix, at + 1) == ':';
  // Without its value the option is an error, and a second `getopts` is for another one.
  if (loop->left->items.count != loop->count || (takes_value && loop->count < 2))
    return heap_opaque();
  *arguments = takes_value ? heap_item(shell->heap, loop->left->items, 1) : heap_empty();
  loop->left = heap_skip(shell->heap, loop->left, 1U + takes_value);
  return heap_text(shell->heap, word_literal(shell->arena, loop->option, letters.span));
}
