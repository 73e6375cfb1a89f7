#include "lint/interp/package_scripts.h"

#include "lint/model/list.h"
#include "lint/programs/launches/invocation.h"
#include "lint/syntax/json/jsonc.h"

Str package_script_name(Arena *arena, const Walk *walk, Words *arguments) {
  // These choose other packages than the working folder's.
  if (!str_in(walk->program, "npm pnpm yarn bun") ||
      invocation_option(arena, walk, "--workspace -w --workspaces --filter -F -r --recursive"))
    return STR("");
  Words words = walk->command->words;
  size_t at = 1;
  while (at < words.count && walk->arguments[at].role != ROLE_SUBCOMMAND &&
         walk->arguments[at].role != ROLE_OPERAND)
    at++;
  if (str_is(walk->subcommand, "run"))
    for (at++; at < words.count && walk->arguments[at].role != ROLE_OPERAND;)
      at++;
  else if (walk->subcommand.len
               ? !str_in(walk->subcommand, "test start") || str_is(walk->program, "bun")
               : str_is(walk->program, "npm"))
    return STR("");
  if (at >= words.count || !word_is_known(words.items[at]))
    return STR("");
  // npm keeps the options before `--` for itself.
  size_t first = at + 1;
  while (str_is(walk->program, "npm") && first < words.count && !word_is(words.items[first], "--"))
    first++;
  first = first < words.count && word_is(words.items[first], "--") ? first + 1 : at + 1;
  *arguments = list_skip(words, first);
  return words.items[at].prefix;
}

Word package_script_text(Lint *lint, const Source *file, Str name, Words arguments) {
  Str key = str_concat(lint->arena, STR("package "), str_from(file->path));
  if (!map_get(&lint->called, key))
    map_put(lint->arena, &lint->called, key,
            ARENA_CLONE(lint->arena, (Jsonc){.root = jsonc_parse(lint, file).root}));
  const YamlNode *root = ((const Jsonc *)map_get(&lint->called, key))->root;
  const YamlPair *script = yaml_pair(yaml_get(root, "scripts"), name);
  if (!script || script->value->kind != YAML_SCALAR)
    return (Word){0};
  WordBuilder text = {.arena = lint->arena};
  word_add_word(&text, word_from_text(lint->arena, yaml_text(lint->arena, script->value)));
  if (arguments.count)
    word_add_literal(&text, STR(" \"$@\""), script->value->span);
  return word_finish(&text, script->value->span);
}
