#include "lint/model/list.h"

#include "lint/model/value.h"

Words list_skip(Words list, size_t count) {
  for (; count && list.count && !list.items[0].repeats; count--)
    list = list_rest(list);
  return list;
}

Words list_rest(Words list) {
  return list.count ? (Words){list.items + 1, list.count - 1, 0} : list;
}

Word list_any(Arena *arena, Words list) {
  Word any = {0};
  for (size_t i = 0; i < list.count; i++)
    any = i ? value_join(arena, any, list.items[i]) : list.items[i];
  any.repeats = false;
  return any;
}

Word list_text(Arena *arena, Words list, Str separator, Span span) {
  WordBuilder text = {.arena = arena};
  for (size_t i = 0; i < list.count; i++) {
    if (i)
      word_add_literal(&text, separator, span);
    Word item = list.items[i];
    if (item.repeats && item.open) {
      unsigned added = dangers_of_text(separator) & (MAY_SPACE | MAY_NEWLINE);
      const Hole *all = hole_widen(arena, value_summary(arena, item), added);
      if (added && all->trust != TRUST_TRUSTED)
        all = hole_mark(arena, all, MARK_MANY_WORDS, 0);
      item = word_from_hole(arena, all, item.span);
    }
    word_add_word(&text, item);
  }
  return word_finish(&text, span);
}

Words list_of_many(Arena *arena, Word item) {
  item.repeats = true;
  return (Words){ARENA_CLONE(arena, item), 1, 0};
}
