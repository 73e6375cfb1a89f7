#include "base/path.h"
#include "lint/interp/library/library.h"
#include "lint/languages/javascript/grammar.h"

// TypeScript imports `./a.js` for the file a.ts.
static Strs module_paths(Arena *arena, Str name) {
  Strs paths = {0};
  if (!str_starts_with(name, ".") && !str_starts_with(name, "/"))
    return paths;
  bool has_extension = path_has_extension(name, language_javascript.extensions);
  if (has_extension)
    VEC_PUSH(arena, paths, name);
  Str stem = has_extension ? str_slice(name, 0, str_find_last_char(name, '.')) : name;
  Str endings = has_extension ? STR(".ts .mts .cts") : STR(".js .ts /index.js /index.ts");
  for (Str ending; str_next(&endings, ' ', &ending);)
    VEC_PUSH(arena, paths, str_concat(arena, stem, ending));
  return paths;
}

// A bundle holds other people's code, and no finding in it could be fixed there.
static bool is_generated(Str text) {
  enum { LONGEST_WRITTEN_LINE = 10000, LARGEST_WRITTEN_FILE = 512 * 1024 };
  // Some minifiers break their lines.
  enum { DENSE_LINE = 400, MOST_DENSE_LINES = 50 };
  if (text.len > LARGEST_WRITTEN_FILE)
    return true;
  size_t dense = 0;
  for (Str rest = text, line; str_next(&rest, '\n', &line);)
    if (line.len > DENSE_LINE && str_contains(line, ";") && str_contains(line, "){") &&
        (line.len > LONGEST_WRITTEN_LINE || ++dense > MOST_DENSE_LINES))
      return true;
  return str_contains(text, "_webpack_require__(") || str_contains(text, "__nccwpck_require__(") ||
         str_contains(text, "var __commonJS =");
}

// github-script makes it the step's output `result`.
static void take_result(Interp *interp, const Value *value) {
  Span span = interp->unit->script.word.span;
  interp_call_with(interp, library_handle(interp, "core.setOutput", NULL),
                   library_literal(interp, STR("result"), span), value, span);
}

static const Dialect dialect = {
    .language = &language_javascript,
    .filler = "_hole_",
    .parse = javascript_parse,
    .scoping = SCOPING_BLOCK,
    .traits = TRAIT_OPTION_RECORDS | TRAIT_ESCAPES_ANY | TRAIT_CHAINED_CALLS |
              TRAIT_ITERATES_ENTRIES | TRAIT_UNICODE_FLAG | TRAIT_KEYS_ARE_MEMBERS |
              TRAIT_INDEXED_CALLBACKS,
    .to_text = "toString",
    .constructor = "constructor",
    .receiver = "this",
    .exports = "exports",
    .sources = "argv stdin getinput payload parseargs",
    .check_help = "check its syntax with `node --check`, or write it in a simpler form",
    .shell_help = "use `execFile` or `spawn` with a list of arguments, without `shell`",
    .eval_help = "parse it as data, with `JSON.parse`",
    .take_result = take_result,
    .module_paths = module_paths,
};

static Word read_javascript(Lint *lint, const Code *code) {
  return interp_read(lint, &dialect, code);
}

static const bool *expression_holes(Lint *lint, Word script) {
  return interp_expression_holes(lint, &dialect, script);
}

const Language language_javascript = {.id = "javascript",
                                      .name = "JavaScript",
                                      .extensions = "js mjs cjs ts mts cts",
                                      .script_endings = ".js /index.js",
                                      .fence_labels = "javascript js mjs cjs typescript ts node",
                                      .interpreters = "tsx ts-node zx",
                                      .variable_form = "process.env.NAME",
                                      .is_generated = is_generated,
                                      .expression_holes = expression_holes,
                                      .read = read_javascript};
