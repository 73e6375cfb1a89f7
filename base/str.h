// Borrowed byte strings. A Str is not terminated and may hold any byte; a zeroed one is empty.
// Letter case and character classes are ASCII, whatever the locale.
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *data;
  size_t len;
} Str;

typedef VEC(Str) Strs;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// The two arguments of a "%.*s".
#define STR_ARG(str) (int)(str).len, (str).data ? (str).data : ""
#define STR_NOT_FOUND SIZE_MAX

static inline bool char_is_digit(char c) {
  return c >= '0' && c <= '9';
}
static inline bool char_is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
// A letter, a digit or an underscore.
static inline bool char_is_name(char c) {
  return char_is_letter(c) || char_is_digit(c) || c == '_';
}
static inline bool char_is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline bool char_in(char c, const char *set) {
  for (; *set; set++)
    if (*set == c)
      return true;
  return false;
}
static inline char char_lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline Str str_from(const char *text) {
  return (Str){text, text ? strlen(text) : 0};
}
static inline bool str_equals(Str a, Str b) {
  if (!a.len || !b.len)
    return a.len == b.len;
  return a.len == b.len && a.data[0] == b.data[0] && memcmp(a.data, b.data, a.len) == 0;
}
// Most comparisons fail at the first byte, so these loop rather than measure `text` first.
static inline bool str_starts_with(Str str, const char *prefix) {
  for (size_t i = 0; prefix[i]; i++)
    if (i == str.len || str.data[i] != prefix[i])
      return false;
  return true;
}
static inline bool str_is(Str str, const char *text) {
  if (!text)
    return !str.len;
  for (size_t i = 0; i < str.len; i++)
    if (str.data[i] != text[i] || !text[i])
      return false;
  return !text[str.len];
}
// The byte at `index`, or zero past the end.
static inline char str_at(Str str, size_t index) {
  return (char)(index < str.len ? str.data[index] : 0);
}

// Bounds past the end are clamped.
static inline Str str_slice(Str str, size_t start, size_t end) {
  end = end < str.len ? end : str.len;
  start = start < end ? start : end;
  return str.data ? (Str){str.data + start, end - start} : str;
}
static inline Str str_skip(Str str, size_t count) {
  return str_slice(str, count, str.len);
}
Str str_trim(Str str);

int str_compare(Str a, Str b);
bool str_equals_nocase(Str a, Str b);
// Whether `str` is one of the space-separated `words`.
bool str_in(Str str, const char *words);
bool str_ends_with(Str str, const char *suffix);
bool str_contains(Str str, const char *needle);
// The same, but not as a part of a longer name.
bool str_has_word(Str text, Str word);
bool str_contains_any(Str str, const char *characters);
// One or more digits.
bool str_is_digits(Str str);
// A POSIX variable name.
bool str_is_name(Str str);
// The letters, digits and underscores that begin at `at`. May be empty.
Str str_name_at(Str text, size_t at);

// These return an index or STR_NOT_FOUND.
size_t str_find(Str str, Str needle, size_t from);
size_t str_find_char(Str str, char c);
size_t str_find_last_char(Str str, char c);

// Removes `prefix` if it is there.
static inline bool str_consume(Str *str, const char *prefix) {
  if (!str_starts_with(*str, prefix))
    return false;
  *str = str_skip(*str, strlen(prefix));
  return true;
}
// Takes the text up to the next `separator` off the front of `rest`. False once `rest` is empty.
bool str_next(Str *rest, char separator, Str *field);
// False unless `str` is digits alone and the number is at most `max`.
bool str_to_number(Str str, uint64_t max, uint64_t *number);

// These copy into the arena, and terminate the copy.
char *str_terminated(Arena *arena, Str str);
// The same, with `to` in place of each `from`.
char *str_translated(Arena *arena, Str str, char from, char to);
Str str_copy(Arena *arena, Str str);
Str str_lower(Arena *arena, Str str);
Str str_upper(Arena *arena, Str str);
Str str_concat(Arena *arena, Str a, Str b);
// The start of the first line, short enough to quote in a message.
const char *str_excerpt(Arena *arena, Str str);
