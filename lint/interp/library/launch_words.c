// How each library makes a command's words of a call's arguments.
#include "lint/interp/library/launch.h"

Word library_word_within(Interp *interp, Word word, Span call, Span place) {
  Span span = span_is_inside(word.span, call) ? word.span : place;
  WordBuilder moved = {.arena = interp->arena};
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    if (!span_is_inside(piece.span, call))
      piece = (Piece){.hole = piece.hole,
                      .text = piece.text,
                      .span = span,
                      .spliced = piece.spliced,
                      .splits = piece.splits};
    word_add_piece(&moved, piece);
  }
  return word_finish(&moved, span);
}

Word launch_word(const Launch *launch, const Value *value, size_t position) {
  Interp *interp = launch->interp;
  const Call *call = launch->call;
  Word word =
      heap_text_of(&interp->heap, interp_pick(interp, value, checks_apply(&interp->heap, value)));
  word.span = value->text.span;
  Word result = library_word_within(interp, word, call->span,
                                    position < call->places.count ? call->places.items[position]
                                                                  : call->span);
  result.repeats = value->text.repeats;
  result.notation = span_is_inside(word.span, call->span) ? value->text.notation : NOTATION_DERIVED;
  return result;
}

static void add_word(Launch *launch, const Value *value, size_t position) {
  launch->last_word = value;
  // The arguments are judged for each program that a check lets through.
  const Value *choices =
      launch->command.words.count ? value : checks_choices(&launch->interp->heap, value);
  value = choices == value ? value : interp_pick(launch->interp, value->check, choices);
  VEC_PUSH(launch->interp->arena, launch->command.words, launch_word(launch, value, position));
}

static void add_literal(Launch *launch, Str text) {
  VEC_PUSH(launch->interp->arena, launch->command.words,
           word_literal(launch->interp->arena, text, launch->call->span));
}

static void add_literals(Launch *launch, Str words) {
  for (Str word; str_next(&words, ' ', &word);)
    add_literal(launch, word);
}

const Value *launch_picked(Interp *interp, const Value *value) {
  const Value *contents = heap_contents(&interp->heap, value);
  return contents->kind == VALUE_CHOICE ? interp_pick(interp, value, contents) : contents;
}

static Values picked_items(Interp *interp, const Value *value) {
  return heap_items(&interp->heap, launch_picked(interp, library_listed(interp, value)));
}

static void add_items(Launch *launch, const Value *list, size_t skipped, size_t position) {
  Heap *heap = &launch->interp->heap;
  list = launch_picked(launch->interp, list);
  Values items = heap_items(heap, heap_skip(heap, list, skipped));
  // A fix can add an item only to a list that reaches the program as it is written. Git's wrappers
  // choose where each argument goes.
  bool as_written =
      span_is_inside(list->text.span, launch->call->span) &&
      (launch->row->effect != LIBRARY_EFFECT_GIT || str_ends_with(launch->call->name, ".raw"));
  for (size_t i = 0; i < items.count; i++) {
    add_word(launch, items.items[i], position);
    if (!as_written)
      VEC_LAST(launch->command.words).notation = NOTATION_DERIVED;
  }
}

// Each argument from `first` on that is text or a list.
static void add_arguments(Launch *launch, size_t first) {
  for (size_t i = first; i < launch->call->arguments.count; i++) {
    const Value *value = launch->call->arguments.items[i];
    if (heap_is_list(value))
      add_items(launch, value, 0, i);
    else if (value->kind == VALUE_TEXT)
      add_word(launch, value, i);
  }
}

// Where keywords become the program's options, the library's own begin with `_`.
const Value *launch_option(const Launch *launch, const char *name) {
  if (has_detail(launch->row, "keywords"))
    name = strcmp(name, "input") == 0 ? "_in" : arena_format(launch->interp->arena, "_%s", name);
  return call_option(launch->interp, launch->call, name);
}

const Word *launch_option_word(const Launch *launch, const char *name) {
  const Value *value = launch_option(launch, name);
  const Value *contents =
      value ? library_contents(launch->interp, value, launch->call->span) : NULL;
  value = contents ? contents : value;
  if (!value || value->kind != VALUE_TEXT)
    return NULL;
  Word word = launch_word(launch, value, SIZE_MAX);
  return ARENA_CLONE(launch->interp->arena, word);
}

static Str dashed(Arena *arena, Str name) {
  return str_from(str_translated(arena, name, '_', '-'));
}

// `git.log(...)`, `git.diffSummary(...)`: the method names the subcommand.
static void add_git_subcommand(Launch *launch) {
  Str method = launch->call->name;
  method = str_skip(method, str_find_last_char(method, '.') + 1);
  add_literal(launch, STR("git"));
  if (*launch->row->detail || !str_is(method, "raw"))
    add_literals(launch, *launch->row->detail ? str_from(launch->row->detail)
                                              : dashed(launch->interp->arena, method));
}

static void add_option(Launch *launch, Str start, const Value *value, size_t position) {
  Arena *arena = launch->interp->arena;
  Word given = launch_word(launch, value, position);
  WordBuilder option = {.arena = arena};
  word_add_literal(&option, start, given.span);
  word_add_word(&option, given);
  VEC_PUSH(arena, launch->command.words, word_finish(&option, given.span));
}

// GitPython and sh make `--a-b=VALUE` of `a_b=VALUE`, and `-a VALUE` of `a=VALUE`.
static void add_keywords(Launch *launch) {
  Arena *arena = launch->interp->arena;
  bool is_git = launch->row->effect == LIBRARY_EFFECT_GIT;
  VEC_EACH (const Keyword, keyword, launch->call->keywords) {
    if (!keyword->value->check || str_starts_with(keyword->name, "_") ||
        (is_git && str_in(keyword->name, "env istream output_stream paths file")))
      continue;
    if (is_git && str_is(keyword->name, "rev")) {
      add_word(launch, keyword->value, SIZE_MAX);
      continue;
    }
    bool is_short = keyword->name.len == 1;
    Str flag = dashed(arena, str_concat(arena, is_short ? STR("-") : STR("--"), keyword->name));
    if (is_short)
      add_literal(launch, flag);
    add_option(launch, is_short ? STR("") : str_concat(arena, flag, STR("=")), keyword->value,
               SIZE_MAX);
  }
}

// simple-git makes `KEY=VALUE` of each member of an object, and a range of `from` and `to`.
static void add_git_objects(Launch *launch) {
  for (size_t i = 0; i < launch->call->arguments.count; i++) {
    Map options = library_members(launch->call->arguments.items[i]);
    VEC_EACH (const MapEntry, member, options.entries) {
      const Value *value = slot_read(&launch->interp->heap, member->value);
      if (value && value->check && str_starts_with(member->key, "-"))
        add_option(launch, str_concat(launch->interp->arena, member->key, STR("=")), value, i);
      else if (value && str_is(member->key, "from"))
        add_word(launch, value, i);
    }
  }
}

// The words of a template that no shell reads. A value is never split.
static void add_template_words(Launch *launch) {
  Interp *interp = launch->interp;
  Words *words = &launch->command.words;
  bool continues = false;
  for (size_t i = 0; i < launch->call->arguments.count; i++) {
    const Value *part = launch->call->arguments.items[i];
    Str text = i % 2 ? STR("") : part->text.prefix;
    size_t before = words->count;
    continues = continues && !char_is_space(str_at(text, 0));
    if (heap_is_list(part))
      add_items(launch, part, 0, i);
    else if (i % 2)
      add_word(launch, part, i);
    for (size_t at = 0, start = 0; at <= text.len; at++) {
      if (at < text.len && !char_is_space(text.data[at]))
        continue;
      if (at > start)
        add_literal(launch, str_slice(text, start, at));
      start = at + 1;
    }
    if (continues && before && words->count > before) {
      WordBuilder both = {.arena = interp->arena};
      word_add_word(&both, words->items[before - 1]);
      word_add_word(&both, words->items[before]);
      words->items[before - 1] = word_finish(&both, words->items[i % 2 ? before : before - 1].span);
      memmove(&words->items[before], &words->items[before + 1],
              (--words->count - before) * sizeof(Word));
    }
    continues = i % 2 || (text.len ? !char_is_space(text.data[text.len - 1]) : continues);
  }
}

static void add_route(Launch *launch, const Value *arguments) {
  const Value *profile = call_argument(launch->interp, launch->call, 1, "profile");
  add_literals(launch, STR("execvet run --profile"));
  add_word(launch, profile ? profile : heap_opaque(), 1);
  add_literal(launch, heap_is_list(arguments) ? STR("--") : STR("--string"));
}

static void add_split(Launch *launch, const Value *text, size_t position) {
  Interp *interp = launch->interp;
  Words words =
      library_split_words(interp, launch_word(launch, text, position), launch->call->span);
  add_items(launch, heap_words(&interp->heap, words), 0, position);
}

// The arguments are joined with spaces, without quoting, and split again.
static void add_joined(Launch *launch, const Value *program, const Value *arguments) {
  add_word(launch, program, 0);
  Values items = picked_items(launch->interp, arguments);
  for (size_t i = 0; arguments->kind != VALUE_NONE && i < items.count; i++)
    add_split(launch, items.items[i], 1);
}

void launch_add_words(Launch *launch, const Value *arguments, size_t first) {
  Interp *interp = launch->interp;
  LibraryEffect form = launch->row->effect;
  const Word *executable =
      form == LIBRARY_EFFECT_PROCESS ? launch_option_word(launch, "executable") : NULL;
  if (form == LIBRARY_EFFECT_GIT) {
    add_git_subcommand(launch);
    add_keywords(launch);
    add_git_objects(launch);
    add_arguments(launch, 1);
    return;
  }
  if (form == LIBRARY_EFFECT_ROUTED)
    add_route(launch, arguments);
  else if (launch->row->detail[0] == '=')
    add_literals(launch, str_from(launch->row->detail + 1));
  else if (executable)
    VEC_PUSH(interp->arena, launch->command.words, *executable);
  if (launch->call->is_tagged) {
    add_template_words(launch);
    return;
  }
  if (form == LIBRARY_EFFECT_JOINED) {
    // It may be given a ProcessStartInfo.
    Span span = launch->call->span;
    bool is_described = arguments->kind == VALUE_OBJECT;
    add_joined(launch,
               is_described ? member_read(interp, arguments, STR("filename"), span) : arguments,
               is_described ? member_read(interp, arguments, STR("arguments"), span)
                            : call_at(interp, launch->call, 1));
    const Value *list = member_find(interp, arguments, STR("argumentlist"));
    if (list && heap_is_list(list))
      add_items(launch, list, 0, first);
    return;
  }
  if (form == LIBRARY_EFFECT_LINE && !heap_is_list(arguments))
    add_split(launch, arguments, first);
  else if (heap_is_list(arguments))
    add_items(launch, arguments, executable != NULL, first);
  else if (!executable)
    add_word(launch, arguments, first);

  bool has_keywords = has_detail(launch->row, "keywords");
  const Value *vector = has_keywords ? NULL : call_option(interp, launch->call, "args");
  if (form == LIBRARY_EFFECT_VECTOR)
    add_items(launch, call_at(interp, launch->call, first + 1), 1, first + 1);
  else if (form != LIBRARY_EFFECT_PROCESS && form != LIBRARY_EFFECT_ROUTED)
    add_arguments(launch, first + 1 + (form == LIBRARY_EFFECT_LISTED));
  if (form == LIBRARY_EFFECT_WORDS && vector)
    add_items(launch, vector, 0, first + 1);
  if (has_keywords)
    add_keywords(launch);
}

static void add_quoted(WordBuilder *text, Word word, unsigned marks) {
  marks |= MARK_SHELL_QUOTED | (word.repeats ? MARK_MANY_WORDS : 0);
  for (size_t i = 0; i < word.count; i++) {
    Piece piece = word.pieces[i];
    if (piece.hole) {
      piece.hole = hole_mark(text->arena, piece.hole, marks, 0);
      word_add_piece(text, piece);
      continue;
    }
    word_add_literal(text, STR("'"), word.span);
    for (Str rest = piece.text; rest.len;) {
      Str plain = str_slice(rest, 0, str_find_char(rest, '\''));
      word_add_literal(text, plain, word.span);
      word_add_literal(text, plain.len < rest.len ? STR("'\\''") : STR(""), word.span);
      rest = str_skip(rest, plain.len + 1);
    }
    word_add_literal(text, STR("'"), word.span);
  }
}

// The shell text of a template that quotes each value, and each item of a list, except for Bun's
// `{raw: text}`.
Word launch_template(Launch *launch) {
  Interp *interp = launch->interp;
  const Call *call = launch->call;
  WordBuilder text = {.arena = interp->arena};
  unsigned marks = strcmp(launch->row->detail, "whole") == 0 ? MARK_KEPT_WHOLE : 0;
  for (size_t i = 0; i < call->arguments.count; i++) {
    const Value *part = call->arguments.items[i];
    if (i % 2 == 0) {
      word_add_word(&text, launch_word(launch, part, i));
      continue;
    }
    const Value *raw = member_find(interp, part, STR("raw"));
    Values items = picked_items(interp, part);
    if (raw)
      word_add_splice(&text, launch_word(launch, raw, i), call->places.items[i]);
    for (size_t n = 0; !raw && n < items.count; n++) {
      word_add_literal(&text, n ? STR(" ") : STR(""), call->span);
      Word item = launch_word(launch, items.items[n], i);
      add_quoted(&text, word_at(interp->arena, item, call->places.items[i]), marks);
    }
  }
  return word_finish(&text, call->span);
}
