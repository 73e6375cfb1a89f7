// Commands that a script hands to the runner. They are judged here as the runner would judge them,
// so that a refusal comes at commit time.
#include "base/path.h"
#include "lint/model/lint.h"
#include "lint/model/list.h"
#include "lint/policy/profile_file.h"
#include "lint/syntax/shell/split.h"

static bool take(Words *rest, const char *choices) {
  if (!rest->count || !word_is_known(rest->items[0]) || !str_in(rest->items[0].prefix, choices))
    return false;
  *rest = list_rest(*rest);
  return true;
}

// The file name of a program that may be written as "$BIN/execvet".
static Str program_name(Word word) {
  if (word_is_known(word))
    return path_basename(word.prefix);
  const Piece *last = &word.pieces[word.count - 1];
  return !last->hole && str_contains(last->text, "/") ? path_basename(last->text) : STR("");
}

// Takes the words up to and including the verb.
static bool take_verb(const Walk *walk, Words *rest, Route *route) {
  Str program = program_name(rest->items[0]);
  *rest = list_rest(*rest);
  bool own = str_is(program, "execvet");
  bool traust = str_in(program, "traust traust.cli");
  // Where the walker makes the module a command of its own, that one is the route.
  if (str_starts_with(program, "python") && !walk->nested.count)
    traust = take(rest, "-m") && take(rest, "traust.cli");
  bool safe_exec = (own || (traust && take(rest, "util"))) && take(rest, "safe-exec");
  if (!own && !safe_exec)
    return false;
  route->is_safe_exec = safe_exec;
  route->runs = take(rest, "run");
  return route->runs || take(rest, safe_exec ? "check" : "vet");
}

static void note_flag(Arena *arena, Route *route, Str name, Word value) {
  Assignment bind = {0};
  if (str_is(name, "--profile"))
    route->profile = ARENA_CLONE(arena, value);
  else if (str_is(name, "--string"))
    route->string = ARENA_CLONE(arena, value);
  else if (str_is(name, "--cwd"))
    route->folder = ARENA_CLONE(arena, value);
  else if (str_is(name, "--profiles"))
    route->profiles_file = ARENA_CLONE(arena, value);
  else if (str_is(name, "--allow-host"))
    VEC_PUSH(arena, route->hosts, value);
  else if (str_is(name, "--allow-program"))
    VEC_PUSH(arena, route->programs, value);
  else if (str_is(name, "--bind") && word_cut(arena, value, STR("="), &bind.name, &bind.value))
    VEC_PUSH(arena, route->binds, bind);
}

bool route_from_walk(Arena *arena, const Walk *walk, Route *route) {
  Words rest = walk->command->words;
  *route = (Route){.walk = walk};
  if (!rest.count || !take_verb(walk, &rest, route))
    return false;
  size_t next = 0;
  while (next < rest.count && str_starts_with(rest.items[next].prefix, "-")) {
    Word word = rest.items[next++];
    Str name = str_slice(word.prefix, 0, str_find_char(word.prefix, '='));
    if (word_is(word, "--"))
      break;
    if (str_in(name, "--help -h"))
      return false;
    if (str_in(name, "--scratch --read-only --discard --allow-repository --explain --confirmed"))
      route->scratch = route->scratch || str_is(name, "--scratch");
    else if (name.len < word.prefix.len)
      note_flag(arena, route, name, word_skip(arena, word, name.len + 1));
    else if (next < rest.count)
      note_flag(arena, route, name, rest.items[next++]);
  }
  // With no profile the operand is a workflow, which is checked as a file of its own.
  bool separated = next && word_is(rest.items[next - 1], "--");
  if (route->profile || separated)
    route->command = (Words){rest.items + next, rest.count - next, 0};
  return true;
}

const Route *command_route(const Command *command) {
  const Policy *policy = command->setting->policy;
  return policy && policy->profile ? policy->profile->route : NULL;
}

// Null unless the file is one of the repository's, and is sound.
static const Policy *profile_in_file(Lint *lint, const Route *route) {
  const Command *command = route->walk->command;
  const Word *file = route->profiles_file;
  if (!file || file->open || char_in(str_at(file->prefix, 0), "/~") || route->profile->open ||
      command->folder)
    return NULL;
  const char *folder = command->setting->script_folder;
  folder = folder ? folder : lint_root(lint, command->span.source);
  const Source *source =
      lint_open(lint, path_join(lint->arena, str_from(folder), file->prefix), command->span);
  Profiles profiles = {0};
  return !source || profile_file_parse(lint->arena, source, NULL, &profiles)
             ? NULL
             : profiles_find(profiles, route->profile->prefix);
}

// A profile that cannot be seen is taken to allow a shell if the string needs one. safe_exec has
// no such profiles.
static void guess_shell_terms(Lint *lint, const Route *route, ProfileTerms *terms) {
  const Policy *seen = route->profile ? profile_in_file(lint, route) : NULL;
  bool needs_shell = !seen && route->profile && !route->is_safe_exec && route->string &&
                     shell_split(lint->arena, *route->string).obstacle;
  terms->allow_shell = seen ? seen->profile->allow_shell : needs_shell;
  terms->trusts_sandbox = seen ? seen->profile->trusts_sandbox : needs_shell;
}

// A profile that is not built in may grant any program and any host.
static const Policy *route_policy(Lint *lint, const Route *route) {
  Arena *arena = lint->arena;
  const Policy *built_in = NULL;
  if (route->profile && word_is_known(*route->profile) && !route->profiles_file)
    built_in = profiles_find(profiles_built_in(arena), route->profile->prefix);
  Policy policy = {
      .kind = POLICY_PROFILE, .declared = true, .any_program = true, .posture = POSTURE_PRIVILEGED};
  ProfileTerms terms = {.allow_pipelines = true};
  if (built_in) {
    policy = *built_in;
    terms = *built_in->profile;
  } else {
    guess_shell_terms(lint, route, &terms);
  }
  // Its own hosts are not known either, so a flag must not narrow it to a list.
  for (size_t i = 0; built_in && i < route->hosts.count; i++) {
    Word host = route->hosts.items[i];
    VEC_PUSH(arena, terms.endpoints, (Grant){host.open ? STR("*") : host.prefix, host.span});
  }
  VEC_EACH (const Word, program, route->programs) {
    Grants *list = str_contains(program->prefix, "/") ? &terms.program_paths : &policy.programs;
    VEC_PUSH(arena, *list, (Grant){program->prefix, program->span});
    policy.any_program = policy.any_program || program->open;
  }
  terms.route = arena_copy(arena, route, sizeof *route);
  policy.profile = ARENA_CLONE(arena, terms);
  return ARENA_CLONE(arena, policy);
}

// The runner splits the text after the calling shell has filled it in, so white space in a value
// starts a new word there.
static Word as_the_runner_splits(Arena *arena, Word text) {
  WordBuilder builder = {.arena = arena};
  for (size_t i = 0; i < text.count; i++) {
    Piece piece = text.pieces[i];
    piece.splits = piece.hole && !(piece.hole->marks & MARK_SHELL_QUOTED);
    word_add_piece(&builder, piece);
  }
  return word_finish(&builder, text.span);
}

static Split route_stages(const Route *route, Sink *sink) {
  Split split = {0};
  if (!route->string) {
    if (route->command.count)
      VEC_PUSH(sink->arena, split.stages, profile_argv_stage(sink->arena, route->command));
    return split;
  }
  split = shell_split(sink->arena, as_the_runner_splits(sink->arena, *route->string));
  if (split.obstacle)
    sink_report(sink, profile_obstacle(sink->arena, split.obstacle, split.obstacle_span));
  return split;
}

void profile_judge_routed(const Walk *walk, Sink *sink) {
  Arena *arena = sink->arena;
  const Command *outer = walk->command;
  Route route;
  // A command that is only vetted never runs, and may be meant to fail.
  if (!route_from_walk(arena, walk, &route) || !route.runs || outer->setting->running ||
      !lint_enter(sink->lint, outer->span))
    return;
  Setting setting = *outer->setting;
  setting.policy = route_policy(sink->lint, &route);
  setting.hostile_checkout = false;
  setting.script_folder = route.scratch ? NULL : setting.script_folder;
  Map values = {0};
  VEC_EACH (const Assignment, bind, route.binds)
    map_put(arena, &values, bind->name.prefix,
            (void *)profile_bound_hole(arena, bind->name.prefix, bind->value));

  Command command = {.setting = ARENA_CLONE(arena, setting),
                     .folder = route.folder ? route.folder : outer->folder,
                     .input = outer->input,
                     .inherits_input = outer->inherits_input};
  if (route.string && setting.policy->profile->allow_shell) {
    profile_lint_shell(sink->lint, command, *route.string, &values);
  } else {
    Split split = route_stages(&route, sink);
    profile_lint_stages(sink->lint, command, split.stages.items, split.stages.count, &values);
  }
  lint_leave(sink->lint);
}
