#include "lint/engine/callers.h"

#include "base/path.h"

struct CallingFile {
  Str path; // as a LocalCall has it
  const char *root;
  bool is_only_called;
  bool is_dispatched;
  VEC(LocalCall) calls;
  VEC(size_t) from_inputs; // the indexes of its warnings that begin at one of its inputs
  bool is_called;
  bool has_unseen_caller;
  bool is_reached; // from a file that runs without being called
  Map dispatched;  // these two are sets of its inputs, by where they are declared
  Map untrusted;
};

typedef VEC(const Target *) Targets;

static Str call_path(const Target *target) {
  Str path = str_from(target->path);
  return target->format && target->format->is_called ? path_dirname(path) : path;
}

static Str github_folder(Arena *arena, const char *root) {
  return path_join(arena, str_from(root), STR(".github"));
}

static CallingFile *add_file(Callers *callers, const Target *target, const Lint *lint) {
  if (!lint->local_calls.count && !lint->call_inputs.source)
    return NULL;
  Arena *arena = callers->report->arena;
  CallingFile *file = ARENA_NEW(arena, CallingFile);
  *file = (CallingFile){
      .path = call_path(target), .root = target->root, .is_dispatched = lint->is_dispatched};
  // An action anywhere else may be published.
  file->is_only_called =
      lint->call_inputs.source && path_is_within(file->path, github_folder(arena, target->root));
  VEC_EACH (const LocalCall, call, lint->local_calls) {
    LocalCall kept = {.path = str_copy(arena, call->path), .is_followed = call->is_followed};
    VEC_EACH (const PassedInput, input, call->untrusted)
      VEC_PUSH(arena, kept.untrusted, *input);
    VEC_PUSH(arena, file->calls, kept);
  }
  VEC_PUSH(arena, callers->files, file);
  map_put(arena, &callers->by_path, file->path, file);
  return file;
}

void callers_add_calls(Callers *callers, const Target *target, const Lint *lint) {
  add_file(callers, target, lint);
}

void callers_add_checked(Callers *callers, const Target *target, const Lint *lint) {
  CallingFile *file = add_file(callers, target, lint);
  size_t first = callers->report->findings.count - lint->findings.count;
  for (size_t i = 0; file && file->is_only_called && i < lint->findings.count; i++)
    if (finding_warns_of(&lint->findings.items[i], lint->call_inputs))
      VEC_PUSH(callers->report->arena, file->from_inputs, first + i);
}

// Adds the file to the Targets of each path under `.github` that its text names.
static void add_mentions(const Report *report, Map *mentions, const Target *target) {
  Arena *arena = report->arena;
  Arena *scratch = arena_new();
  int error = 0;
  const Source *source =
      workspace_read(report->discovery->workspace, scratch, target->path, &error);
  Str text = source ? source->text : STR("");
  for (size_t at = 0, end = 0; (at = str_find(text, STR(".github/"), end)) != STR_NOT_FOUND;) {
    for (end = at; end < text.len && !char_in(text.data[end], " \t\r\n\"'@,}");)
      end++;
    Str path = path_join(arena, str_from(target->root), str_slice(text, at, end));
    Targets *targets = map_get(mentions, path);
    if (!targets) {
      targets = ARENA_NEW(arena, Targets);
      map_put(arena, mentions, path, targets);
    }
    VEC_PUSH(arena, *targets, target);
  }
  arena_delete(scratch);
}

static void find_mentions(const Report *report, Map *mentions, const char *root) {
  static const Patterns none = {0};
  const Discovery *checked = report->discovery;
  Arena *arena = report->arena;
  Str folder = github_folder(arena, root);
  if (!checked->exclude->list.count &&
      discovery_covers(checked, workspace_absolute(checked->workspace, arena, folder)))
    return;
  Discovery all = {
      .arena = arena, .workspace = checked->workspace, .include = &none, .exclude = &none};
  discovery_add(&all, folder.data);
  VEC_EACH (const Target, target, all.targets)
    if (target->format && target->format->read_document)
      add_mentions(report, mentions, target);
}

// Reads the callers that are not being checked, and theirs in turn.
static void read_other_callers(Callers *callers) {
  Report *report = callers->report;
  Arena *arena = report->arena;
  Map roots = {0};
  Map mentions = {0};
  Map wanted = {0};
  Targets unread = {0};
  VEC_EACH (CallingFile *, file, callers->files) {
    if (!(*file)->from_inputs.count)
      continue;
    map_add(arena, &wanted, (*file)->path);
    if (map_add(arena, &roots, str_from((*file)->root)))
      find_mentions(report, &mentions, (*file)->root);
  }
  for (size_t i = 0; i < wanted.entries.count; i++) {
    const Targets *targets = map_get(&mentions, wanted.entries.items[i].key);
    for (size_t j = 0; targets && j < targets->count; j++) {
      const Target *target = targets->items[j];
      if (map_add(arena, &wanted, call_path(target)) &&
          !map_get(&report->checked, str_from(target->path)))
        VEC_PUSH(arena, unread, target);
    }
  }
  VEC_EACH (const Target *, target, unread)
    callers->read(callers, *target, &wanted);
}

static bool has_only_seen_callers(const CallingFile *file) {
  return file->is_only_called && file->is_called && !file->has_unseen_caller;
}

static Str input_key(const uint32_t *declared_at) {
  return (Str){(const char *)declared_at, sizeof *declared_at};
}

static void mark_callees(const Callers *callers, const CallingFile *caller, bool with_values) {
  VEC_EACH (const LocalCall, call, caller->calls) {
    CallingFile *callee = map_get(&callers->by_path, call->path);
    if (callee && with_values) {
      callee->is_reached = true;
      VEC_EACH (const PassedInput, input, call->untrusted) {
        bool is_dispatched = caller->is_dispatched && input->trust == TRUST_CALLER;
        map_add(callers->report->arena, is_dispatched ? &callee->dispatched : &callee->untrusted,
                input_key(&input->declared_at));
      }
    } else if (callee) {
      callee->is_called = true;
      callee->has_unseen_caller |= !call->is_followed;
    }
  }
}

static void lower_findings(Report *report, const CallingFile *file) {
  VEC_EACH (const size_t, index, file->from_inputs) {
    Finding *finding = &report->findings.items[*index];
    Str input = input_key(&flow_source(finding->flow)->span.start);
    if (map_get(&file->untrusted, input))
      continue;
    if (!map_get(&file->dispatched, input))
      finding_lower(report->arena, finding,
                    "no caller in this repository passes an untrusted value");
    else if (!finding_is_at_template(finding))
      finding_lower(report->arena, finding,
                    "in this repository, only someone with write access can set it");
  }
}

void callers_lower_findings(Callers *callers) {
  read_other_callers(callers);
  VEC_EACH (CallingFile *, file, callers->files)
    mark_callees(callers, *file, false);
  // A file's calls include those that its callees make, with the values that it really passes.
  VEC_EACH (CallingFile *, file, callers->files)
    if (!has_only_seen_callers(*file) || (*file)->is_dispatched)
      mark_callees(callers, *file, true);
  VEC_EACH (CallingFile *, file, callers->files)
    if (has_only_seen_callers(*file) && (*file)->is_reached)
      lower_findings(callers->report, *file);
}
