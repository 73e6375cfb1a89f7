#include "lint/interp/interp.h"
#include "lint/languages/python/argv_fix.h"
#include "lint/languages/python/grammar.h"

// `a.b` is a/b.py or a/b/__init__.py. Each leading dot after the first is a folder up.
static Strs module_paths(Arena *arena, Str name) {
  Buffer path = {.arena = arena};
  for (bool is_first = true; str_consume(&name, "."); is_first = false)
    buffer_add_text(&path, is_first ? "" : "../");
  buffer_add_text(&path, str_translated(arena, name, '.', '/'));
  Strs paths = {0};
  if (name.len)
    VEC_PUSH(arena, paths, str_concat(arena, buffer_str(&path), STR(".py")));
  VEC_PUSH(
      arena, paths,
      str_concat(arena, buffer_str(&path), name.len ? STR("/__init__.py") : STR("__init__.py")));
  return paths;
}

static const Dialect dialect = {
    .language = &language_python,
    .filler = "_hole_",
    .parse = python_parse,
    .scoping = SCOPING_FUNCTION,
    .traits = TRAIT_PARSED_FIRST | TRAIT_EXIT_IS_THROWN | TRAIT_SHARES_INPUT |
              TRAIT_MISSING_KEYS_RAISE | TRAIT_EARLY_DEFAULTS | TRAIT_LIST_OPERATORS |
              TRAIT_EVAL_AT_CALL,
    .to_text = "__str__",
    .constructor = "__init__",
    .sources = "argv stdin parse_args",
    .check_help = "check its syntax with `python3 -m py_compile`",
    .argv_fix = python_argv_fix,
    .shell_help = "pass a list of arguments to `subprocess.run`, without `shell=True`; "
                  "where the shell is needed, put the value through `shlex.quote`",
    .eval_help = "parse it as data, with `json.loads` or `ast.literal_eval`",
    .module_paths = module_paths,
};

static Word read_python(Lint *lint, const Code *code) {
  return interp_read(lint, &dialect, code);
}

static const bool *expression_holes(Lint *lint, Word script) {
  return interp_expression_holes(lint, &dialect, script);
}

static Strs imports(Lint *lint, Word script) {
  return interp_imports(lint, &dialect, script);
}

const Language language_python = {.id = "python",
                                  .name = "Python",
                                  .extensions = "py",
                                  .script_endings = "/__main__.py",
                                  .fence_labels = "python py python3 py3 pycon",
                                  .interpreters = "uv",
                                  .variable_form = "os.environ[\"NAME\"]",
                                  .expression_holes = expression_holes,
                                  .imports = imports,
                                  .read = read_python};
