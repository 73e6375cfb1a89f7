#include "base/str.h"

enum { EXCERPT_BYTES = 60, CHEAP_MISSES = 8 };

Str str_trim(Str str) {
  size_t start = 0;
  size_t end = str.len;
  while (start < end && char_is_space(str.data[start]))
    start++;
  while (end > start && char_is_space(str.data[end - 1]))
    end--;
  return str_slice(str, start, end);
}

int str_compare(Str a, Str b) {
  size_t common = a.len < b.len ? a.len : b.len;
  int order = common ? memcmp(a.data, b.data, common) : 0;
  return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_equals_nocase(Str a, Str b) {
  if (a.len != b.len)
    return false;
  for (size_t i = 0; i < a.len; i++)
    if (char_lower(a.data[i]) != char_lower(b.data[i]))
      return false;
  return true;
}

bool str_in(Str str, const char *words) {
  if (!str.len || str.data[0] == ' ' || !str.data[0])
    return false;
  for (const char *word = words; (word = strchr(word, str.data[0])); word++) {
    if (word != words && word[-1] != ' ')
      continue;
    size_t same = 1;
    while (same < str.len && word[same] == str.data[same] && word[same] && word[same] != ' ')
      same++;
    if (same == str.len && (!word[same] || word[same] == ' '))
      return true;
  }
  return false;
}

bool str_ends_with(Str str, const char *suffix) {
  size_t length = strlen(suffix);
  return length <= str.len && str_is(str_skip(str, str.len - length), suffix);
}

bool str_contains(Str str, const char *needle) {
  if (needle[0] && str_find_char(str, needle[0]) == STR_NOT_FOUND)
    return false;
  return str_find(str, str_from(needle), 0) != STR_NOT_FOUND;
}

bool str_contains_any(Str str, const char *characters) {
  for (size_t i = 0; i < str.len; i++)
    if (char_in(str.data[i], characters))
      return true;
  return false;
}

bool str_is_digits(Str str) {
  for (size_t i = 0; i < str.len; i++)
    if (!char_is_digit(str.data[i]))
      return false;
  return str.len > 0;
}

bool str_is_name(Str str) {
  for (size_t i = 0; i < str.len; i++)
    if (!char_is_name(str.data[i]))
      return false;
  return str.len > 0 && !char_is_digit(str.data[0]);
}

Str str_name_at(Str text, size_t at) {
  size_t end = at;
  while (char_is_name(str_at(text, end)))
    end++;
  return str_slice(text, at, end);
}

size_t str_find(Str str, Str needle, size_t from) {
  if (from > str.len || needle.len > str.len - from)
    return STR_NOT_FOUND;
  if (!needle.len)
    return from;
  // memmem builds a table for each call, which costs more than a short search does.
  for (size_t misses = 0; misses < CHEAP_MISSES; misses++, from++) {
    size_t at = str_find_char(str_slice(str, from, str.len - needle.len + 1), needle.data[0]);
    if (at == STR_NOT_FOUND)
      return at;
    from += at;
    if (memcmp(str.data + from, needle.data, needle.len) == 0)
      return from;
  }
  const char *found = memmem(str.data + from, str.len - from, needle.data, needle.len);
  return found ? (size_t)(found - str.data) : STR_NOT_FOUND;
}

size_t str_find_char(Str str, char c) {
  const char *found = str.len ? memchr(str.data, c, str.len) : NULL;
  return found ? (size_t)(found - str.data) : STR_NOT_FOUND;
}

size_t str_find_last_char(Str str, char c) {
  for (size_t i = str.len; i > 0; i--)
    if (str.data[i - 1] == c)
      return i - 1;
  return STR_NOT_FOUND;
}

Str str_upper(Arena *arena, Str str) {
  char *upper = str_terminated(arena, str);
  for (size_t i = 0; i < str.len; i++)
    upper[i] = (char)(upper[i] >= 'a' && upper[i] <= 'z' ? upper[i] - 'a' + 'A' : upper[i]);
  return (Str){upper, str.len};
}

bool str_next(Str *rest, char separator, Str *field) {
  if (!rest->len)
    return false;
  *field = str_slice(*rest, 0, str_find_char(*rest, separator));
  *rest = str_skip(*rest, field->len + 1);
  return true;
}

bool str_to_number(Str str, uint64_t max, uint64_t *number) {
  if (!str_is_digits(str))
    return false;
  uint64_t value = 0;
  for (size_t i = 0; i < str.len; i++) {
    uint64_t digit = (uint64_t)(str.data[i] - '0');
    if (digit > max || value > (max - digit) / 10)
      return false;
    value = value * 10 + digit;
  }
  *number = value;
  return true;
}

char *str_terminated(Arena *arena, Str str) {
  char *copy = arena_take(arena, str.len + 1);
  copy[str.len] = '\0';
  if (str.len)
    memcpy(copy, str.data, str.len);
  return copy;
}

char *str_translated(Arena *arena, Str str, char from, char to) {
  char *copy = str_terminated(arena, str);
  for (char *at = copy; (at = strchr(at, from)); at++)
    *at = to;
  return copy;
}

Str str_copy(Arena *arena, Str str) {
  return (Str){str_terminated(arena, str), str.len};
}

Str str_lower(Arena *arena, Str str) {
  char *copy = str_terminated(arena, str);
  for (size_t i = 0; i < str.len; i++)
    copy[i] = char_lower(copy[i]);
  return (Str){copy, str.len};
}

Str str_concat(Arena *arena, Str a, Str b) {
  char *joined = arena_take(arena, a.len + b.len + 1);
  joined[a.len + b.len] = '\0';
  if (a.len)
    memcpy(joined, a.data, a.len);
  if (b.len)
    memcpy(joined + a.len, b.data, b.len);
  return (Str){joined, a.len + b.len};
}

const char *str_excerpt(Arena *arena, Str str) {
  size_t end = 0;
  while (end < str.len && end < EXCERPT_BYTES && str.data[end] && !char_in(str.data[end], "\r\n"))
    end++;
  while (end > 0 && end < str.len && (str.data[end] & 0xC0) == 0x80)
    end--;
  return str_concat(arena, str_slice(str, 0, end), end < str.len ? STR("...") : STR("")).data;
}

bool str_has_word(Str text, Str word) {
  bool ends_in_name = char_is_name(str_at(word, word.len - 1));
  for (size_t at = 0; (at = str_find(text, word, at)) != STR_NOT_FOUND; at++)
    if (!char_is_name(str_at(text, at - 1)) &&
        !(ends_in_name && char_is_name(str_at(text, at + word.len))))
      return true;
  return false;
}
