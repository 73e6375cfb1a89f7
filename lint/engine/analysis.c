#include "lint/engine/analysis.h"

#include "base/file.h"
#include "lint/engine/callers.h"
#include "lint/engine/pool.h"
#include "lint/engine/suppressions.h"
#include "lint/syntax/syntax_cache.h"

#include <errno.h>
#include <pthread.h>

typedef struct {
  Report *report;
  const AnalysisOptions *options;
  SyntaxCache *trees;
  pthread_mutex_t lock; // guards the report and all below
  Callers callers;
  const Target *targets; // that are being read
  Map named_scripts;     // a path, to the root of its repository
  size_t done;
} Analysis;

// One file's analysis, all in the arena of its lint.
typedef struct {
  Lint lint;
  const Source *source;
  VEC(const Source *) suppressing; // the files read, called ones too, that may hold a suppression
  bool understood;
} Reading;

static void report_unreadable(Lint *lint, Span start, int error) {
  if (error == EFBIG)
    lint_exhaust(lint, start, "%d MiB for a file", LIMIT_FILE_BYTES >> 20);
  else
    lint_syntax(lint, SEVERITY_ERROR, start,
                arena_format(lint->arena, "this cannot be read: %s", file_error_text(error)),
                "nothing in it was checked; make it readable, or exclude it");
}

static void report_unknown(Lint *lint, Span start, const Format *format) {
  Str kind = str_from(unread_kind(lint_full_path(lint, start.source)));
  lint_syntax(lint, SEVERITY_ERROR, start,
              format && !format_is_read(format)
                  ? arena_format(lint->arena, "this file cannot be checked: it is %s",
                                 catalog_skip_kinds_find(kind)->one)
                  : "this is not a workflow, an action, a skill, agent configuration or a script",
              "nothing in this file was checked; leave it out, or pass `--only-known`");
}

static void note_suppressions(Reading *reading, const Source *source) {
  if (source && suppressions_may_be_in(source))
    VEC_PUSH(reading->lint.arena, reading->suppressing, source);
}

// GitHub runs only the workflows at the top of a repository. One further down, with the marks of a
// template engine, is YAML only once it has been filled in.
static bool is_workflow_template(const Workspace *workspace, Arena *arena, const Target *target,
                                 Str text) {
  bool has_marks = str_contains(text, "{%") || str_contains(text, "<%");
  for (size_t at = 0; !has_marks && (at = str_find(text, STR("{{"), at)) != STR_NOT_FOUND; at += 2)
    has_marks = !at || text.data[at - 1] != '$';
  Str root = workspace_absolute(workspace, arena, str_from(target->root));
  return has_marks && !folder_holds(root, ".git") && folder_above_holding(root, ".git").len;
}

static void leave_if_template(const Workspace *workspace, const Target *target, Reading *reading) {
  Lint *lint = &reading->lint;
  if (lint->findings.count == 1 && target->format && target->format->read_document &&
      strcmp(lint->findings.items[0].rule, "syntax/001") == 0 &&
      is_workflow_template(workspace, lint->arena, target, reading->source->text) &&
      yaml_parse_source(lint->arena, reading->source).error) {
    finding_lower(lint->arena, lint->findings.items,
                  "this is a template, which GitHub does not run");
    lint_leave_unread(lint, reading->source, "template");
  }
}

static Reading read_target(const Analysis *analysis, const Target *target, bool skip_notes,
                           const Map *sought) {
  const Report *report = analysis->report;
  const Workspace *workspace = report->discovery->workspace;
  Arena *arena = arena_new();
  Reading reading = {.lint = {.arena = arena,
                              .rules = report->rules,
                              .loader = workspace_loader(workspace, arena, target->root),
                              .trees = analysis->trees,
                              .skip_notes = skip_notes,
                              .sought = sought,
                              .no_suppress = analysis->options->no_suppress}};
  int error = target->error;
  if (!error)
    reading.source = workspace_read(workspace, arena, target->path, &error);
  if (error) {
    reading.source = source_new(arena, target->path, STR(""));
    if (error != EFBIG || !lint_leave_if_generated(&reading.lint, reading.source, true))
      report_unreadable(&reading.lint, (Span){reading.source, 0, 0}, error);
    return reading;
  }
  note_suppressions(&reading, reading.source);
  reading.lint.skip_notes &= !reading.suppressing.count;
  reading.understood = lint_source(&reading.lint, reading.source, target->format);
  leave_if_template(workspace, target, &reading);
  VEC_EACH (const MapEntry, opened, reading.lint.opened.entries)
    note_suppressions(&reading, *(const Source **)opened->value);
  if (!reading.understood && target->named)
    report_unknown(&reading.lint, (Span){reading.source, 0, 0}, target->format);
  return reading;
}

static void reading_delete(Reading *reading) {
  syntax_cache_release(&reading->lint);
  arena_delete(reading->lint.arena);
}

static void keep_reading(Report *report, const Target *target, const Reading *reading) {
  VEC_EACH (const MapEntry, unread, reading->lint.unread.entries)
    VEC_PUSH(report->arena, report->skipped,
             (Skip){str_terminated(report->arena, unread->key), unread->value});
  if (reading->understood && !map_get(&reading->lint.unread, str_from(target->path)))
    map_add(report->arena, &report->checked, str_from(target->path));
  VEC_EACH (const MapEntry, opened, reading->lint.opened.entries) {
    const Source *source = *(const Source **)opened->value;
    if (source && !map_get(&report->read, str_from(source->path)))
      map_add(report->arena, &report->read, str_copy(report->arena, str_from(source->path)));
  }
  map_add(report->arena, &report->read, str_from(target->path));
  VEC_EACH (Finding, finding, reading->lint.findings) {
    if (!finding->span.source)
      finding->span = (Span){reading->source, 0, 0};
    if (finding->fix)
      map_add(report->arena, &report->fixable, str_from(target->path));
  }
  report_keep_findings(report, reading->lint.findings, target->root);
  report_keep_withdrawn(report, reading->lint.withdrawn, target->root);
  for (size_t i = 0; i < reading->suppressing.count; i++)
    report_keep_file(report, reading->suppressing.items[i], target->root)->incomplete |=
        reading->lint.exhausted || map_get(&reading->lint.unread, str_from(target->path));
}

static void keep_named_scripts(Analysis *analysis, const Target *target, const Lint *lint) {
  Arena *arena = analysis->report->arena;
  VEC_EACH (const MapEntry, named, lint->named_scripts.entries)
    if (!map_get(&analysis->named_scripts, named->key))
      map_put(arena, &analysis->named_scripts, str_copy(arena, named->key), (void *)target->root);
}

// Many pages name the same script, so it is read once, after them.
static void add_named_script(Report *report, const char *path, const char *root) {
  Arena *scratch = arena_new();
  const Loader *loader = workspace_loader(report->discovery->workspace, scratch, root);
  int error = 0;
  const Source *source = loader->open(loader, scratch, NULL, path, &error);
  const Format *format = source ? format_of_file(str_from(path), source->text) : NULL;
  if (format == &format_script || error == EFBIG || error == EACCES || error == EIO)
    VEC_PUSH(report->arena, report->targets,
             (Target){.path = path, .root = root, .format = &format_script});
  else if (format)
    VEC_PUSH(report->arena, report->skipped, (Skip){path, "script"});
  arena_delete(scratch);
}

static void analyse(size_t index, void *data) {
  Analysis *analysis = data;
  const AnalysisOptions *options = analysis->options;
  const Discovery *discovery = analysis->report->discovery;
  const Target *target = &analysis->targets[index];
  Reading reading = read_target(analysis, target, options->skip_notes, NULL);
  // A suppression may be there for a note, and would look stale without it.
  if (reading.lint.skip_notes && reading.suppressing.count) {
    reading_delete(&reading);
    reading = read_target(analysis, target, false, NULL);
  }

  pthread_mutex_lock(&analysis->lock);
  keep_named_scripts(analysis, target, &reading.lint);
  keep_reading(analysis->report, target, &reading);
  if (options->observer)
    options->observer->see(options->observer->data, target, &reading.lint);
  callers_add_checked(&analysis->callers, target, &reading.lint);
  if (options->progress && analysis->done < discovery->targets.count)
    options->progress->advance(options->progress->data, ++analysis->done, discovery->targets.count);
  pthread_mutex_unlock(&analysis->lock);
  reading_delete(&reading);
}

static void read_caller(Callers *callers, const Target *target, const Map *sought) {
  Reading reading = read_target(callers->data, target, true, sought);
  callers_add_calls(callers, target, &reading.lint);
  reading_delete(&reading);
}

static void describe_files(Report *report) {
  VEC_EACH (const Target, target, report->targets) {
    ReportFile *file = map_get(&report->files, str_from(target->path));
    if (file) {
      file->is_target = true;
      file->named = target->named;
    }
  }
  VEC_EACH (const Finding, finding, report->findings) {
    if (strcmp(finding->rule, "syntax/001") != 0)
      continue;
    ReportFile *file = map_get(&report->files, str_from(finding->span.source->path));
    file->syntax_findings++;
    file->incomplete |= finding->severity == SEVERITY_ERROR;
  }
}

// Those of the report's targets from `first` on.
static int analyse_from(Analysis *analysis, size_t first) {
  const Report *report = analysis->report;
  if (first == report->targets.count)
    return 0;
  analysis->targets = report->targets.items + first;
  return pool_run(&(Pool){.count = report->targets.count - first,
                          .jobs = analysis->options->jobs,
                          .work = analyse,
                          .data = analysis});
}

int analysis_run(Report *report, const AnalysisOptions *options) {
  Analysis analysis = {.report = report, .options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
  analysis.callers = (Callers){.report = report, .read = read_caller, .data = &analysis};
  // In a single check few short scripts come twice, and keeping them costs more than parsing them.
  enum { SHORTEST_KEPT_SCRIPT = 400 };
  analysis.trees = options->trees ? options->trees : syntax_cache_new(SHORTEST_KEPT_SCRIPT);
  VEC_EACH (const Target, target, report->discovery->targets)
    VEC_PUSH(report->arena, report->targets, *target);
  int error = analyse_from(&analysis, 0);
  VEC_EACH (const MapEntry, named, analysis.named_scripts.entries)
    if (!map_get(&report->checked, named->key))
      add_named_script(report, named->key.data, named->value);
  error = error ? error : analyse_from(&analysis, report->discovery->targets.count);
  VEC_EACH (const Skip, skip, report->discovery->skipped)
    if (strcmp(skip->kind, SKIP_UNCALLED) != 0 || !map_get(&report->read, str_from(skip->path)))
      VEC_PUSH(report->arena, report->skipped, *skip);
  callers_lower_findings(&analysis.callers);
  if (!options->trees)
    syntax_cache_delete(analysis.trees);
  pthread_mutex_destroy(&analysis.lock);
  report_settle(report);
  describe_files(report);
  return error;
}
