#include "lint/interp/script_summaries.h"

#include "lint/model/disk.h"
#include "lint/model/value.h"

// How closely a call must match an earlier one to share its reading. A tree of calls must not cost
// a reading for each of its paths, nor a large script one for each of its subcommands.
typedef enum {
  MATCH_EXACTLY,
  MATCH_BUT_PLAIN_WORDS, // once so many bytes have been read
  MATCH_THREATS,         // after so many readings, or many more bytes
} Match;

enum {
  EXACT_BYTES = 8 * 1024,
  EXACT_READINGS = 16,
  MOST_BYTES = 128 * 1024,
  MOST_SUMMARIES = 64,
  MOST_PIECES = 512
};

typedef struct ScriptSummary {
  struct ScriptSummary *earlier;
  Code code;
  Setting setting;
  const Layer *layers;
  size_t program_folders;
  VEC(struct ScriptAccess) accesses;
  Word output;
  bool is_peeled;    // its fixed words have decided which branches it took
  unsigned readings; // up to and with this one
} ScriptSummary;

static bool access_unnoted(const Code *code, struct ScriptAccess *access) {
  Command outside = {.setting = code->setting};
  const Command *command = code->command ? code->command : &outside;
  if (access->kind == OUTSIDE_VARIABLE)
    access->found = command_variable(command, access->name.prefix, access->span, &access->value);
  else if (access->kind == OUTSIDE_FILE)
    access->found = command_read_file(command, access->name, &access->value);
  else if (access->kind == OUTSIDE_WRITE && code->setting->write_file)
    code->setting->write_file(code->setting, access->name, access->value, access->span);
  else if (access->kind == OUTSIDE_CHECK && code->confined)
    code->confined(code, access->name.prefix, access->allowed);
  else if (access->kind == OUTSIDE_ENDINGS && code->ended)
    code->ended(code, access->allowed);
  return access->found;
}

bool script_access(Lint *lint, const Code *code, struct ScriptAccess *access) {
  access_unnoted(code, access);
  VEC_PUSH(lint->arena, lint->accesses, *access);
  return access->found;
}

// Text with a `$` may be code that reads an untrusted variable.
static bool is_like(Arena *arena, Word a, Word b, bool exactly) {
  if (!exactly && !str_contains(a.prefix, "$") && !str_contains(b.prefix, "$")) {
    const Hole *left = value_summary(arena, a);
    const Hole *right = value_summary(arena, b);
    return left->trust == right->trust && left->may == right->may && left->marks == right->marks &&
           (left->trust != TRUST_OUTSIDER ||
            origin_is(left->origin, right->origin.kind, right->origin.name));
  }
  // A message names the source.
  bool is_same = value_equals(a, b);
  for (size_t i = 0; is_same && i < a.count && word_trust(a) > TRUST_UNKNOWN; i++)
    is_same =
        !a.pieces[i].hole || origin_is(a.pieces[i].hole->origin, b.pieces[i].hole->origin.kind,
                                       b.pieces[i].hole->origin.name);
  return is_same;
}

static bool are_alike(Arena *arena, const Word *a, const Word *b, bool exactly) {
  return a && b ? is_like(arena, *a, *b, exactly) : a == b;
}

// It is nobody's choice, no command, script or filter, and names no file that the script would find
// a threat in.
static bool is_plain(const Code *code, Word word, Match match) {
  if (word_trust(word) > TRUST_UNKNOWN || word_marks(word) ||
      str_contains_any(word.prefix, match == MATCH_THREATS ? "$" : "$ \t\n"))
    return false;
  if (match != MATCH_THREATS &&
      (language_of_file(word.prefix, STR("")) ||
       (str_at(word.prefix, 0) == '.' && char_is_letter(str_at(word.prefix, 1)))))
    return false;
  Word contents = {0};
  return !code->command || !command_read_file(code->command, word, &contents) ||
         (match == MATCH_THREATS && word_trust(contents) <= TRUST_UNKNOWN);
}

static bool are_plain(const Code *code, Words arguments, Match match) {
  VEC_EACH (const Word, word, arguments)
    if (!is_plain(code, *word, match))
      return false;
  return true;
}

static size_t program_folders(const Setting *setting) {
  return setting->disk ? setting->disk->program_folders.count : 0;
}

static bool is_same_call(Arena *arena, const ScriptSummary *summary, const Code *code,
                         Match match) {
  bool exactly = match != MATCH_THREATS;
  static const Command none = {0};
  const Code *earlier = &summary->code;
  const Command *before = earlier->command ? earlier->command : &none;
  const Command *now = code->command ? code->command : &none;
  bool is_same = earlier->language == code->language && earlier->standalone == code->standalone &&
                 earlier->stops_on_error == code->stops_on_error &&
                 (code_is_shell(code) || earlier->is_captured || !code->is_captured) &&
                 !earlier->confined == !code->confined && !earlier->ended == !code->ended &&
                 before->merges_errors == now->merges_errors &&
                 !before->words.count == !now->words.count &&
                 setting_judges_alike(&summary->setting, code->setting) &&
                 summary->layers == disk_top(code->setting) &&
                 summary->program_folders == program_folders(code->setting) &&
                 are_alike(arena, before->folder, now->folder, true) &&
                 are_alike(arena, before->input, now->input, exactly) &&
                 are_alike(arena, earlier->name, code->name, exactly) &&
                 is_like(arena, earlier->text, code->text, true);
  size_t count = earlier->arguments.count > code->arguments.count ? earlier->arguments.count
                                                                  : code->arguments.count;
  if (is_same && match != MATCH_EXACTLY && are_plain(code, earlier->arguments, match) &&
      are_plain(code, code->arguments, match))
    return true;
  for (size_t i = 0; is_same && i < count; i++)
    is_same = is_like(arena, i < earlier->arguments.count ? earlier->arguments.items[i] : (Word){0},
                      i < code->arguments.count ? code->arguments.items[i] : (Word){0}, exactly);
  return is_same && (!exactly || earlier->arguments.count == code->arguments.count);
}

static bool are_both_plain(const Code *code, const struct ScriptAccess *a,
                           const struct ScriptAccess *b, Match match) {
  return a->kind == OUTSIDE_VARIABLE && (!a->found || is_plain(code, a->value, match)) &&
         (!b->found || is_plain(code, b->value, match));
}

static bool apply(Lint *lint, const ScriptSummary *summary, const Code *code, Match match) {
  for (int writes = 0; writes <= 1; writes++)
    VEC_EACH (const struct ScriptAccess, earlier, summary->accesses) {
      struct ScriptAccess now = *earlier;
      if ((earlier->kind >= OUTSIDE_WRITE) != writes)
        continue;
      now.depth = lint->depth;
      // The script around this one notes for itself the reads that it passes on.
      bool is_same =
          (writes ? script_access(lint, code, &now) : access_unnoted(code, &now)) ==
              earlier->found &&
          (!now.found || is_like(lint->arena, earlier->value, now.value, match != MATCH_THREATS));
      if (!is_same && (match == MATCH_EXACTLY || !are_both_plain(code, earlier, &now, match)))
        return false;
    }
  return true;
}

Word script_read_or_recall(Lint *lint, const Code *code) {
  Span place = code->text.pieces[0].span;
  place.end = 0;
  Str key = {ARENA_CLONE(lint->arena, place), sizeof place};
  ScriptSummary *latest = map_get(&lint->called, key);
  size_t readings = latest ? latest->readings : 0;
  size_t bytes = readings * code->text.prefix.len;
  Match match = readings >= EXACT_READINGS || bytes >= MOST_BYTES  ? MATCH_THREATS
                : bytes >= EXACT_BYTES && !disk_top(code->setting) ? MATCH_BUT_PLAIN_WORDS
                                                                   : MATCH_EXACTLY;
  const ScriptSummary *each = latest;
  for (size_t i = 0; each && i < MOST_SUMMARIES; each = each->earlier, i++) {
    Match needed = each->is_peeled ? MATCH_EXACTLY : match;
    if (is_same_call(lint->arena, each, code, needed) && apply(lint, each, code, needed)) {
      lint->peeled_bytes += each->is_peeled;
      return each->output;
    }
  }

  size_t first = lint->accesses.count;
  ScriptSummary *summary = ARENA_NEW(lint->arena, ScriptSummary);
  *summary = (ScriptSummary){.code = *code,
                             .setting = *code->setting,
                             .layers = disk_top(code->setting),
                             .program_folders = program_folders(code->setting)};
  if (code->command)
    summary->code.command = command_copy(lint->arena, code->command);
  size_t peeled = lint->peeled_bytes;
  summary->output = code->language->read(lint, code);
  summary->is_peeled = lint->peeled_bytes != peeled;
  // A script prints all that its calls print, so in a tree of calls the text would multiply.
  if (summary->output.count > MOST_PIECES)
    summary->output = value_bounded(lint->arena, summary->output);
  size_t kept = first;
  Map read = {0};
  for (size_t i = first; i < lint->accesses.count; i++) {
    struct ScriptAccess access = lint->accesses.items[i];
    Str name = str_concat(lint->arena, access.kind == OUTSIDE_FILE ? STR("/") : STR("$"),
                          word_key(lint->arena, access.name));
    if (access.kind < OUTSIDE_WRITE && access.depth == lint->depth &&
        !map_add(lint->arena, &read, name))
      continue;
    if (access.depth == lint->depth || (access.kind == OUTSIDE_WRITE && access.depth > lint->depth))
      VEC_PUSH(lint->arena, summary->accesses, access);
    if (access.depth < lint->depth || (access.kind == OUTSIDE_WRITE && kept - first < MOST_PIECES))
      lint->accesses.items[kept++] = access;
  }
  lint->accesses.count = lint->depth > 1 ? kept : first;
  summary->earlier = map_get(&lint->called, key);
  summary->readings = summary->earlier ? summary->earlier->readings + 1 : 1;
  // A summary cannot repeat a change to the disk.
  if (setting_judges_alike(&summary->setting, code->setting) &&
      summary->layers == disk_top(code->setting))
    map_put(lint->arena, &lint->called, key, summary);
  return summary->output;
}
