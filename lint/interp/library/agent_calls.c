// The Claude Agent SDK starts `claude` with its settings as options, so a call of it is that
// launch.
#include "catalog/tables/agent_sdk_options.h"
#include "lint/interp/library/library.h"
#include "lint/programs/launches/agents.h"

// A list is given with commas. Null if the setting is not there, or is an object.
static const Word *setting_text(Interp *interp, const Value *options, const char *names,
                                Span span) {
  const Value *value = NULL;
  for (Str rest = str_from(names), name; options && !value && str_next(&rest, ' ', &name);)
    value = member_find(interp, options, name);
  if (!value || (value->kind != VALUE_TEXT && !heap_is_list(value)))
    return NULL;
  Word text = heap_is_list(value)
                  ? list_text(interp->arena, heap_item_words(&interp->heap, value), STR(","), span)
                  : value->text;
  text = library_word_within(interp, text, span, span);
  return ARENA_CLONE(interp->arena, text);
}

static void judge_launch(Interp *interp, const Call *call) {
  Arena *arena = interp->arena;
  Span span = call->span;
  const Value *prompt = call_option(interp, call, "prompt");
  const Value *options = call_option(interp, call, "options");
  const Word *folder = setting_text(interp, options, "cwd", span);
  Word input = library_word_within(
      interp, heap_text_of(&interp->heap, prompt ? prompt : heap_opaque()), span, span);
  Command command = {.setting = interp->code->setting,
                     .span = span,
                     .folder = folder ? folder : files_folder(interp),
                     .input = ARENA_CLONE(arena, input)};
  VEC_PUSH(arena, command.words, word_literal(arena, STR("claude"), span));
  VEC_PUSH(arena, command.words, word_literal(arena, STR("-p"), span));
  for (size_t i = 0; i < CATALOG_AGENT_SDK_OPTIONS_COUNT; i++) {
    const AgentSdkOptionsRow *row = &catalog_agent_sdk_options[i];
    const Word *text = setting_text(interp, options, row->settings, span);
    if (text) {
      VEC_PUSH(arena, command.words, word_literal(arena, str_from(row->option), span));
      VEC_PUSH(arena, command.words, *text);
    }
  }
  lint_command(interp->lint, &command, NULL);
}

const Value *library_ask_agent(Interp *interp, const Call *call) {
  interp->effects++;
  // Elsewhere only S9 could apply, and the SDK's versions differ in which settings they load.
  if (interp->code->setting->step)
    judge_launch(interp, call);
  return heap_text(&interp->heap, agent_messages(interp->arena, STR("message"), call->span));
}
