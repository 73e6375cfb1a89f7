#include "lint/programs/launches/transfers.h"

#include "base/path.h"
#include "catalog/tables/program_folders.h"
#include "catalog/tables/transfers.h"
#include "lint/model/disk.h"
#include "lint/model/github_fields.h"
#include "lint/model/lint.h"
#include "lint/model/list.h"
#include "lint/programs/launches/checkouts.h"
#include "lint/programs/launches/invocation.h"
#include "lint/programs/launches/printed_files.h"

// An option such as `curl -o` stores what the command would have printed.
static void add_output_file(Lint *lint, const Walk *walk) {
  const OptionUse *use = walk_tagged_option(walk, "output");
  Word printed = {0};
  if (use && use->values.count &&
      (transfer_output(lint->arena, walk, &printed) || walk_has_tag(walk, "network")))
    disk_write(lint, walk->command, use->values.items[0], printed, false, walk->command->span);
}

// The author's files arrive at `path`, but may not replace all that an outsider has put there.
static void add_mixed(Lint *lint, const Command *command, Str path) {
  const Layer *present = disk_find(command, path);
  if (command->setting->step && layer_is_untrusted(present) && !disk_is_guess(present, path))
    disk_add(lint, command->setting, path, (Layer){.kind = LAYER_MIXED});
}

// `name` is an address or a pattern, whose last part names the file.
static void add_download(Lint *lint, const Walk *walk, const TransfersRow *row, const Word *name,
                         const Word *target) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  Str folder = disk_path_for(arena, command, target);
  Str file = name ? word_key(arena, *name) : STR("*");
  file = path_basename(str_slice(file, 0, str_find_char(file, '?')));
  Str path = path_join(arena, folder, file);
  Word printed = {0};
  Layer layer = {.kind = LAYER_OWN};
  if (transfer_output(arena, walk, &printed) && layer_of_contents(arena, printed, &layer)) {
    layer.is_copy = true;
    disk_add(lint, command->setting, path, layer);
    return;
  }
  if (name && word_trust(*name) == TRUST_OUTSIDER)
    return;
  if (str_contains_any(file, "*[") || (name && !name->prefix.len && name->count == 1)) {
    add_mixed(lint, command, folder);
  } else if (row->effect == TRANSFERS_EFFECT_ADD) {
    add_mixed(lint, command, path);
  } else if (!str_equals(path, folder)) {
    disk_add(lint, command->setting, path, layer);
  }
}

static bool has_extension(Str path) {
  return str_contains(str_skip(path_basename(path), 1), ".");
}

// Whether `target` is a folder that is there already, so that the source goes inside it.
static bool goes_inside(Word target, Str target_path, Str source_path) {
  const Piece *last = target.count ? &target.pieces[target.count - 1] : NULL;
  bool is_root = str_in(target_path, ". .. /tmp") || (str_starts_with(target_path, "/{") &&
                                                      !str_contains(str_skip(target_path, 1), "/"));
  return is_root || catalog_program_folders_find(target_path) ||
         (last && str_ends_with(last->text, "/")) ||
         (has_extension(source_path) && !has_extension(target_path) && !target.open);
}

static void add_copy(Lint *lint, const Walk *walk, Word source, Word target, bool is_folder) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  Str from = disk_path_for(arena, command, &source);
  Str to = disk_path_for(arena, command, &target);
  Str written = word_outline(arena, source);
  const Layer *layer = disk_find(command, from);
  // These copy what a folder holds, and leave the rest of the target as it was.
  bool merges = str_in(path_basename(written), ". *") || str_ends_with(written, "/.") ||
                (str_is(walk->program, "rsync") && str_ends_with(written, "/")) ||
                str_contains_any(path_basename(written), "*?");
  // The files that `find` has listed.
  merges = merges || str_contains(path_basename(from), "*");
  if (disk_is_narrow_pattern(from))
    to = path_join(arena, to, path_basename(from));
  if (!merges && (is_folder || goes_inside(target, to, from)))
    to = path_join(arena, to, path_basename(from));
  if (layer_is_untrusted(layer) && !disk_is_guess(layer, from) && !str_is(to, "{}")) {
    Layer copy = layer_moved(arena, layer, command->span, "copied here");
    copy.is_copy = true;
    copy.is_doubtful = copy.is_doubtful || str_is(path_basename(from), SOME_NAMES);
    disk_add(lint, command->setting, to, copy);
    if (disk_find_mixed(command, layer, from))
      disk_add(lint, command->setting, to, (Layer){.kind = LAYER_MIXED});
  } else if (!layer_is_untrusted(layer) && !str_in(to, ". {}")) {
    disk_add(lint, command->setting, to, (Layer){.kind = LAYER_OWN});
  }
}

static void add_copies(Lint *lint, const Walk *walk, const Word *folder, Words operands) {
  size_t count = operands.count - (!folder && operands.count);
  for (size_t i = 0; walk->command->layers && i < count; i++)
    add_copy(lint, walk, operands.items[i], folder ? *folder : VEC_LAST(operands),
             folder || count > 1);
}

// An archive with any of an outsider's files in it is theirs.
static void add_archive(Lint *lint, const Walk *walk, const Word *archive, const Word *folder,
                        Words files) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  if (!archive || !command->layers || !command->setting->step || word_is(*archive, "-"))
    return;
  Str start = disk_path_for(arena, command, folder);
  Layer packed = {0};
  VEC_EACH (const Word, file, files) {
    Str path = disk_path(arena, start, file);
    const Layer *layer = disk_find_around(command, path);
    if (!layer)
      continue;
    bool is_below = !path_is_within(path, layer->path);
    bool is_first = !packed.flow;
    packed = layer_moved(arena, layer, command->span, "packed here");
    packed.is_doubtful |= is_below && invocation_option(arena, walk, "--exclude -x");
    packed.member =
        is_first && str_is(start, ".") && !invocation_option(arena, walk, "-j --transform")
            ? (is_below ? layer->path : path)
            : STR("");
  }
  packed.is_copy = true;
  if (packed.flow)
    disk_add(lint, command->setting, disk_path_for(arena, command, archive), packed);
}

// The layer of the file that the command reads, or else of its standard input.
static bool layer_of_source(Arena *arena, const Command *command, const Word *file, Layer *layer) {
  if (!file || word_names_standard_input(*file))
    return command->input && layer_of_text(arena, command->setting, *command->input, layer) &&
           !layer->is_doubtful;
  Str path = disk_path_for(arena, command, file);
  const Layer *found = disk_find(command, path);
  const Layer *mixed = disk_find_mixed(command, found, path);
  Word text = {0};
  if (!layer_is_untrusted(found))
    return command_read_file(command, *file, &text) &&
           layer_of_text(arena, command->setting, text, layer) && !layer->is_doubtful;
  if (mixed && str_equals(mixed->path, path))
    return false;
  *layer = *found;
  return !disk_is_guess(found, path);
}

// By convention `a-1.tar.gz` holds the folder `a-1`.
static Str folder_in_archive(Arena *arena, Str folder, Word archive) {
  Str name = path_basename(word_key(arena, archive));
  name = str_slice(name, 0, str_find_last_char(name, '.'));
  name.len -= str_ends_with(name, ".tar") ? strlen(".tar") : 0;
  return path_join(arena, folder, name);
}

// The files that the command takes from an archive, if it names them all.
static Words named_members(Arena *arena, const Walk *walk) {
  bool is_zip = str_is(walk->program, "unzip");
  if (!(is_zip || str_in(walk->program, "tar bsdtar")) ||
      invocation_option(arena, walk, is_zip ? "-x" : "--strip-components --transform -T"))
    return (Words){0};
  Words members = list_skip(walk->operands, is_zip);
  VEC_EACH (const Word, member, members)
    if (!word_is_known(*member) ||
        (str_contains_any(member->prefix, "*?[") && !disk_is_narrow_pattern(member->prefix)))
      return (Words){0};
  return members;
}

static void add_unpacked(Lint *lint, const Walk *walk, const TransfersRow *row, const Word *source,
                         const Word *target) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  bool is_patch = row->effect == TRANSFERS_EFFECT_PATCH;
  Str folder = disk_path(
      arena, is_patch ? invocation_folder(arena, walk) : disk_path_for(arena, command, NULL),
      target);
  Layer layer = {0};
  if (layer_of_source(arena, command, source, &layer)) {
    // The name of that folder is not known, and the files beside it stay as they were.
    if (layer.has_top_folder && !target && !walk_option(walk, "--strip-components")) {
      if (layer_is_untrusted(disk_find(command, folder)))
        return;
      layer.is_doubtful = true;
    }
    layer.has_top_folder = false;
    // Whoever uploads an artifact names it, and so chooses any folder beside this one.
    if (target && github_field_ends(*target, "artifacts.name"))
      folder = path_dirname(folder);
    layer = layer_moved(arena, &layer, command->span, is_patch ? "applied here" : "unpacked here");
    Words members = named_members(arena, walk);
    if (layer.member.len && !members.count && !char_in(layer.member.data[0], "/{") &&
        !str_contains_any(layer.member, "*{") &&
        !invocation_option(arena, walk, "--strip-components -j"))
      folder = path_join(arena, folder, layer.member);
    layer.member = STR("");
    layer.is_copy = layer.is_copy || members.count;
    VEC_EACH (const Word, member, members)
      disk_add(lint, command->setting,
               walk_option(walk, "-j") && str_is(walk->program, "unzip")
                   ? path_join(arena, folder, path_basename(member->prefix))
                   : disk_path(arena, folder, member),
               layer);
    if (!members.count)
      disk_add(lint, command->setting, folder, layer);
    Str archive = disk_path_for(arena, command, source);
    if (source && layer.kind != LAYER_ARTIFACT &&
        disk_find_mixed(command, disk_find(command, archive), archive))
      disk_add(lint, command->setting, folder, (Layer){.kind = LAYER_MIXED});
    return;
  }
  if (is_patch)
    return;
  // In a workflow, any other archive is one that its author chose.
  bool has_target =
      target && !str_in(folder, ". {} / /tmp /{HOME}") && !str_starts_with(folder, "/usr");
  layer = layer_new(arena, command->setting, command->setting->step ? LAYER_OWN : LAYER_UNPACKED,
                    command->span, "the folder is unpacked here");
  layer.is_dependency = command->setting->is_example && source && word_is_known(*source);
  if (!has_target) {
    add_mixed(lint, command, folder);
    checkouts_await_folder(arena, command->setting, layer);
  }
  if (has_target || (source && !word_names_standard_input(*source)))
    disk_add(lint, command->setting,
             has_target ? folder : folder_in_archive(arena, folder, *source), layer);
}

static bool names_this_run(Words operands) {
  return operands.count && (word_has_origin(operands.items[0], ORIGIN_EVENT, "github.run_id") ||
                            word_has_origin(operands.items[0], ORIGIN_EVENT, "GITHUB_RUN_ID"));
}

// False if the row does not fit the command.
static bool add_transfer(Lint *lint, const Walk *walk, const TransfersRow *row) {
  Arena *arena = lint->arena;
  const Command *command = walk->command;
  Words operands = {0};
  if ((!invocation_has_verb(arena, walk, row->verbs, &operands) && *row->verbs) ||
      (*row->with && !invocation_option(arena, walk, row->with)) ||
      invocation_option(arena, walk, row->unless))
    return false;
  const Word *target = invocation_value(arena, walk, row->target);
  if (row->effect == TRANSFERS_EFFECT_UNPACK && str_is(STR("second"), row->target) &&
      operands.count > 1)
    target = &operands.items[1];
  const Word *source = *row->source     ? invocation_value(arena, walk, row->source)
                       : operands.count ? operands.items
                                        : NULL;
  if (row->effect == TRANSFERS_EFFECT_COPY)
    add_copies(lint, walk, target, operands);
  else if (row->effect == TRANSFERS_EFFECT_PACK)
    add_archive(lint, walk, source, target, list_skip(operands, !*row->source));
  else if (row->effect == TRANSFERS_EFFECT_DOWNLOAD || row->effect == TRANSFERS_EFFECT_ADD)
    add_download(lint, walk, row, source, target);
  else if (row->effect != TRANSFERS_EFFECT_ARTIFACT)
    add_unpacked(lint, walk, row, source, target);
  else if (can_get_artifacts(command->setting) && !names_this_run(operands))
    disk_add(lint, command->setting, disk_path_for(arena, command, target),
             layer_artifact(arena, command->setting, command->span));
  return true;
}

void transfers_update_disk(Lint *lint, const Walk *walk) {
  const Setting *setting = walk->command->setting;
  if (!setting->disk || (setting->step && !setting->step->triggers) ||
      invocation_runs_elsewhere(walk))
    return;
  checkouts_update_disk(lint, walk);
  add_output_file(lint, walk);
  const TransfersRow *end = catalog_transfers + CATALOG_TRANSFERS_COUNT;
  const TransfersRow *row = catalog_transfers_find(walk->program);
  while (row && row < end && str_is(walk->program, row->program) && !add_transfer(lint, walk, row))
    row++;
}
