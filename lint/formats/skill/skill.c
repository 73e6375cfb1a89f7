// A skill or a slash command holds two kinds of script. A live command runs as the skill loads,
// with the caller's arguments pasted into it. An ordinary fence is an instruction: the model writes
// the final command from it. The front matter can add hooks. Nothing else runs.
// A skill's other pages have only instructions, and an agent file has those and front matter.
#include "base/path.h"
#include "lint/formats/agent/agent.h"
#include "lint/formats/skill/front_matter.h"
#include "lint/formats/skill/ownership.h"
#include "lint/formats/skill/placeholders.h"
#include "lint/formats/skill/plugin_scripts.h"
#include "lint/formats/skill/transcript.h"
#include "lint/programs/launches/loads.h"
#include "lint/syntax/markdown/fences.h"

typedef enum { PAGE_SKILL, PAGE_REFERENCE, PAGE_AGENT } PageKind;

typedef struct {
  Lint *lint;
  PageKind kind;
  const FrontMatter *front;
  AgentFolders folders;
  Setting instructions;
  Setting live;
  struct Shell *session; // the model goes on where the fence before left off
} Skill;

static bool skill_variable(const Setting *setting, Str name, Span use, Word *value) {
  const Skill *skill = setting->data;
  return agent_variable(skill->lint->arena, &skill->folders, name, use, value);
}

// The folder that holds the nearest one with one of these names, or null.
static const char *folder_around(Lint *lint, const Source *source, const char *names) {
  Str shown = path_join(lint->arena, str_from(source->path), STR(".."));
  for (Str full = path_dirname(lint_full_path(lint, source)); !str_in(full, ". /");
       full = path_dirname(full)) {
    shown = path_join(lint->arena, shown, STR(".."));
    if (str_in(path_basename(full), names))
      return shown.data;
  }
  return NULL;
}

// The nearest folder with a SKILL.md, or else the page's own.
static const char *folder_of_reference(Lint *lint, const Source *source) {
  Str own = path_join(lint->arena, str_from(source->path), STR(".."));
  Str folder = own;
  for (Str full = lint_full_path(lint, source); lint->loader && !str_in(full, ". /");
       full = path_dirname(full), folder = path_join(lint->arena, folder, STR(".."))) {
    int error = 0;
    const char *path = path_join(lint->arena, folder, STR("SKILL.md")).data;
    if (lint->loader->open(lint->loader, lint->arena, source, path, &error))
      return folder.data;
  }
  return own.data;
}

// `docs/ja/skills/a/SKILL.md`, where there is a `skills/a/SKILL.md` beside `docs`.
static bool is_translation(Lint *lint, const Source *source) {
  Str full = lint_full_path(lint, source);
  Str shown = path_join(lint->arena, str_from(source->path), STR(".."));
  for (Str folder = path_dirname(full); lint->loader && !str_in(folder, ". /");
       folder = path_dirname(folder), shown = path_join(lint->arena, shown, STR(".."))) {
    if (!str_in(path_basename(path_dirname(folder)), "docs i18n locales translations"))
      continue;
    Str above = path_join(lint->arena, shown, STR("../.."));
    Str original = path_join(lint->arena, above, str_skip(full, folder.len + 1));
    int error = 0;
    return lint->loader->open(lint->loader, lint->arena, source, original.data, &error);
  }
  return false;
}

static void read_live_command(const Skill *skill, const Text *text, bool is_quoted) {
  bool powershell = skill->front->powershell;
  lint_code(
      skill->lint,
      &(Code){.setting = &skill->live,
              .text = live_command_text(skill->lint->arena, text, &skill->front->argument_names),
              .language = powershell ? &language_powershell : &language_shell,
              .parser = powershell ? "PowerShell" : "the shell",
              .help = is_quoted
                          ? "the agent runs this as the skill loads, although it stands in a "
                            "fence; if it is an example, move it to another page of the skill"
                          : "arguments are pasted in before the shell parses a live command, so "
                            "quotes do not help; keep them out of it, and have the model run the "
                            "command from an ordinary fence"});
}

static uint32_t fence_end(const Fence *fence) {
  return fence->text->str.len ? text_span(fence->text, 0, fence->text->str.len).end
                              : fence->info.end;
}

// The agent finds these in the text, whatever Markdown surrounds them: also in an ordinary fence.
static void read_inline_live_commands(const Skill *skill, Fences fences) {
  Span body = skill->front->body;
  Str text = span_text(body);
  size_t next = 0;
  for (size_t at = 0; (at = str_find(text, STR("!`"), at)) != STR_NOT_FOUND;) {
    bool stands_alone = !at || char_is_space(text.data[at - 1]);
    at += 2;
    size_t end = stands_alone ? str_find(text, STR("`"), at) : at;
    if (end == STR_NOT_FOUND)
      return;
    Span span = {body.source, body.start + (uint32_t)at, body.start + (uint32_t)end};
    if (!lint_can_go_on(skill->lint, span))
      return;
    while (next < fences.count && fence_end(&fences.items[next]) < span.start)
      next++;
    if (end > at)
      read_live_command(skill, text_from_span(skill->lint->arena, span),
                        next < fences.count && fences.items[next].info.start < span.start);
    at = end;
  }
}

// A hook needs no grant. One in a project's own agent file builds its own project.
static void read_hooks(const Skill *skill) {
  Setting *setting = ARENA_CLONE(skill->lint->arena, skill->instructions);
  setting->runs_own_scripts = true;
  setting->hostile_checkout = skill->kind != PAGE_AGENT || !skill->folders.project;
  VEC_EACH (const YamlNode *const, mapping, skill->front->mappings)
    agent_read_front_matter(skill->lint, setting, *mapping);
}

static const Language *fence_language(Arena *arena, const Fence *fence) {
  Str info = str_trim(span_text(fence->info));
  str_consume(&info, "{");
  str_consume(&info, ".");
  size_t length = 0;
  while (char_is_name(str_at(info, length)) || str_at(info, length) == '-')
    length++;
  if (info.len)
    return language_of_fence(str_lower(arena, str_slice(info, 0, length)));
  // Without a label, a prompt or a `#!` line tells what it is.
  Str text = str_trim(fence->text->str);
  return str_starts_with(text, "$ ") ? &language_shell : language_of_file(STR(""), text);
}

static void read_fence(Skill *skill, const Fence *fence, const Description *description) {
  Arena *arena = skill->lint->arena;
  bool is_loaded = skill->kind == PAGE_SKILL;
  if (is_loaded && str_starts_with(span_text(fence->info), "!")) {
    Span first_line = {fence->info.source, fence->info.start + 1, fence->info.end};
    if (first_line.start < first_line.end)
      read_live_command(skill, text_from_span(arena, first_line), false);
    read_live_command(skill, fence->text, false);
    return;
  }
  const Language *language = fence_language(arena, fence);
  if (!language || language->whole_files)
    return;
  const Text *commands = transcript_commands(arena, fence->text, language);
  bool is_file = str_starts_with(commands->str, "#!");
  Word text =
      instruction_text(arena, commands, language, is_loaded ? &skill->front->argument_names : NULL);
  const char *help =
      word_trust(text) == TRUST_CALLER
          ? "arguments are pasted in before the model reads this, so quotes do not help; write a "
            "`<placeholder>`, and tell the model to fill it with one quoted argument"
          : "tell the model to quote the value, and which values to refuse";
  Setting setting = skill->instructions;
  setting.is_instruction = true;
  setting.description = description;
  lint_code(skill->lint, &(Code){.setting = ARENA_CLONE(arena, setting),
                                 .session = is_file ? NULL : &skill->session,
                                 .is_sample = true,
                                 .text = text,
                                 .language = language,
                                 .parser = language->name,
                                 .help = help});
}

// Whether the commands from `first` on clone a repository that the author names, and build it.
static bool installs_a_tool(Lint *lint, const Layer *before, const Layer *after, size_t first) {
  for (size_t i = first; after != before && after->has_fixed_source && i < lint->walks.count; i++)
    if (load_of(lint, lint->walks.items[i]).layer == after)
      return true;
  return false;
}

// A fence that installs a tool is complete in itself: the next section does not work in its clone.
static void read_fences(Skill *skill, Fences fences) {
  Lint *lint = skill->lint;
  Disk *disk = skill->instructions.disk;
  const FenceContext *contexts = fence_contexts(lint->arena, skill->front->body, fences);
  bool is_in_tool = false;
  for (size_t i = 0; i < fences.count && lint_can_go_on(lint, fences.items[i].info); i++) {
    if (is_in_tool && contexts[i].starts_section) {
      skill->session = NULL;
      is_in_tool = false;
    }
    const Layer *before = disk->top;
    size_t first = lint->walks.count;
    read_fence(skill, &fences.items[i], &contexts[i].description);
    is_in_tool = is_in_tool || installs_a_tool(lint, before, disk->top, first);
  }
}

static void read_page(Lint *lint, const Source *source, PageKind kind) {
  Str path = path_normalise(lint->arena, str_from(source->path));
  FrontMatter none = {.body = {source, 0, (uint32_t)source->text.len}};
  bool is_copy = kind != PAGE_REFERENCE && is_translation(lint, source);
  Skill *skill = ARENA_NEW(lint->arena, Skill);
  *skill = (Skill){
      .lint = lint,
      .kind = kind,
      .front = kind == PAGE_REFERENCE
                   ? ARENA_CLONE(lint->arena, none)
                   : front_matter_read(lint, source, kind == PAGE_AGENT, is_copy),
      .folders = {
          .project = folder_around(lint, source, ".claude .gemini .cursor .github"),
          .plugin = folder_around(lint, source, kind == PAGE_AGENT ? "agents" : "skills commands"),
          .skill = kind == PAGE_REFERENCE ? folder_of_reference(lint, source)
                                          : str_terminated(lint->arena, path_dirname(path))}};
  bool has_own_folder =
      kind == PAGE_REFERENCE || str_equals_nocase(path_basename(path), STR("SKILL.md"));
  skill->instructions =
      (Setting){.tripwire = TRIPWIRE_DOWNLOADS,
                .hostile_checkout = true,
                .script_folder = has_own_folder ? skill->folders.skill : lint_root(lint, source),
                .disk = ARENA_NEW(lint->arena, Disk),
                .variable = skill_variable,
                .data = skill};
  skill->instructions.is_example = kind == PAGE_REFERENCE || is_copy;
  skill->live = skill->instructions;
  skill->live.policy = &skill->front->allowed_tools;
  if (!lint_can_go_on(lint, skill->front->body))
    return;

  read_hooks(skill);
  Fences fences = markdown_fences(lint, skill->front->body);
  if (kind == PAGE_SKILL) {
    lint_policy(lint, &skill->front->allowed_tools);
    read_inline_live_commands(skill, fences);
  }
  read_fences(skill, fences);
  plugin_scripts_find(lint, skill->folders.plugin, skill->front->body);
}

static void read_skill(Lint *lint, const Source *source) {
  read_page(lint, source, PAGE_SKILL);
}

// An injection in an example is worth correcting, but nothing runs it as it stands.
static void read_reference(Lint *lint, const Source *source) {
  read_page(lint, source, PAGE_REFERENCE);
  VEC_EACH (Finding, finding, lint->findings) {
    Str rule = str_from(finding->rule);
    if (finding->span.source != source || finding->severity == SEVERITY_NOTE)
      continue;
    if (str_is(rule, "arg-injection/001"))
      finding_lower(lint->arena, finding, "this is an example");
    else if (str_contains(rule, "injection"))
      finding->severity = SEVERITY_WARNING;
  }
}

static void read_agent(Lint *lint, const Source *source) {
  read_page(lint, source, PAGE_AGENT);
}

static bool is_markdown(Str path, Str text) {
  (void)text;
  return path_has_extension(path, "md");
}

static bool is_loaded_page(Str name, Place place) {
  return place.in_skill || place.in_commands || place.in_agents || str_is(name, "SKILL.md");
}

static const Format *page_in_place(Str name, Place place) {
  static const Format reference = {.id = "skill", .is_markdown = true, .read = read_reference};
  static const Format agent = {.id = "skill", .is_markdown = true, .read = read_agent};
  if (place.in_commands || str_is(name, "SKILL.md"))
    return NULL;
  return place.in_agents ? &agent : place.in_skill ? &reference : NULL;
}

const Format format_skill = {.id = "skill",
                             .matches = is_markdown,
                             .is_picked = is_loaded_page,
                             .in_place = page_in_place,
                             .is_markdown = true,
                             .read = read_skill};
