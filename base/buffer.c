#include "base/buffer.h"

void buffer_add(Buffer *buffer, Str text) {
  if (!text.len)
    return;
  size_t needed = buffer->len + text.len + 1;
  if (needed > buffer->capacity) {
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : 32;
    buffer->capacity = needed > doubled ? needed : doubled;
    char *grown = arena_take(buffer->arena, buffer->capacity);
    if (buffer->len)
      memcpy(grown, buffer->data, buffer->len);
    buffer->data = grown;
  }
  memcpy(buffer->data + buffer->len, text.data, text.len);
  buffer->len += text.len;
  buffer->data[buffer->len] = '\0';
}

void buffer_add_text(Buffer *buffer, const char *text) {
  buffer_add(buffer, str_from(text));
}

void buffer_add_char(Buffer *buffer, char c) {
  if (buffer->len + 1 >= buffer->capacity) {
    buffer_add(buffer, (Str){&c, 1});
    return;
  }
  buffer->data[buffer->len++] = c;
  buffer->data[buffer->len] = '\0';
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_add_text(buffer, arena_vformat(buffer->arena, format, arguments));
  va_end(arguments);
}

Str buffer_str(const Buffer *buffer) {
  return buffer->len ? (Str){buffer->data, buffer->len} : STR("");
}
