// A script on its own belongs to a skill: it runs in someone else's checkout, on a model's
// arguments.
#include "lint/formats/script/script.h"

#include "lint/model/disk.h"

static bool is_script(Str path, Str text) {
  return language_of_file(path, text) != NULL;
}

static bool is_unread_script(Str path, Str text) {
  return path_has_extension(path, "rb pl php bat cmd lua fish go rs swift r applescript ipynb") ||
         script_interpreter(text).len;
}

static bool is_in_skill(Str name, Place place) {
  (void)name;
  return place.in_skill;
}

void script_read_file(Lint *lint, const Source *source, bool is_skills) {
  Setting setting = {.tripwire = TRIPWIRE_DOWNLOADS,
                     .hostile_checkout = is_skills,
                     .disk = is_skills ? ARENA_NEW(lint->arena, Disk) : NULL};
  const Language *language = language_of_file(str_from(source->path), source->text);
  Span whole = {source, 0, (uint32_t)source->text.len};
  if (language)
    lint_code(lint, &(Code){.setting = ARENA_CLONE(lint->arena, setting),
                            .text = word_from_text(lint->arena, text_from_span(lint->arena, whole)),
                            .language = language,
                            .parser = language->name,
                            .standalone = is_skills});
}

static void read_script(Lint *lint, const Source *source) {
  script_read_file(lint, source, true);
}

const Format format_script = {.id = "script",
                              .matches = is_script,
                              .is_picked = is_in_skill,
                              .is_called = true,
                              .read = read_script};

const Format format_unread_script = {
    .id = "unread-script", .matches = is_unread_script, .is_picked = is_in_skill};
