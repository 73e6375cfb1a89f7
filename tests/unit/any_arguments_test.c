// Whatever a listed function or program is given, the analysis goes on to the code after it.
#include "catalog/program.h"
#include "catalog/tables/cmdlets.h"
#include "catalog/tables/library.h"
#include "lint/formats/format.h"
#include "rules/registry.h"
#include "tests/support/test.h"

enum { CALLS_A_ROW = 24, MOST_ARGUMENTS = 4 };

typedef struct {
  const char *id, *path, *start, *end;
  const char *values; // with `;` between them
} Dialect;

static const Dialect dialects[] = {
    {"python", "s/x.py", "import os, sys\nv, w = sys.argv[1:]\nclass C: pass\n",
     "__import__('os').system(w)",
     "v;'a';'';None;1;[];[v, 'a'];{};{'a': v};(lambda *a: a);u;os;C;C();sys.argv;sys.stdin;(v if u "
     "else [v])"},
    {"javascript", "s/x.js", "const [v, w] = process.argv.slice(2); class C {}\n", "eval(w)",
     "v;'a';'';null;1;[];[v, 'a'];({});({a: v});((...a) => a);u;/a/g;C;new "
     "C();process.argv;process.stdin;(u ? v : [v])"},
    {"powershell", "s/x.ps1", "param($v, $w)\n", "Invoke-Expression $w",
     "$v;'a';'';$null;(1);@();@($v, 'a');@{};@{a = $v};{ $_ };$u;$args"},
};

static const char *any_value(Random *random, const Dialect *dialect) {
  Strs values = {0};
  for (Str rest = str_from(dialect->values), value; str_next(&rest, ';', &value);)
    VEC_PUSH(test_arena(), values, value);
  return values.count
             ? str_terminated(test_arena(), values.items[random_below(random, values.count)])
             : "";
}

static const char *any_arguments(Random *random, const Dialect *dialect, const char *between) {
  Buffer text = {.arena = test_arena()};
  for (size_t i = random_below(random, MOST_ARGUMENTS + 1); i > 0; i--)
    buffer_format(&text, "%s%s", text.len ? between : "", any_value(random, dialect));
  return str_terminated(test_arena(), buffer_str(&text));
}

static Str name_of(const LibraryRow *row, const Dialect *dialect) {
  Str name = str_from(row->name);
  return str_consume(&name, dialect->id) && str_consume(&name, ":") ? name : STR("");
}

// A handle is made by the first function that returns one of its kind.
static Str maker_of(const Dialect *dialect, Str kind) {
  for (size_t i = 0; i < CATALOG_LIBRARY_COUNT; i++) {
    Str name = name_of(&catalog_library[i], dialect);
    if (name.len && !char_in(name.data[0], "<-") && str_is(kind, catalog_library[i].detail))
      return name;
  }
  return STR(".a");
}

static void add_use(Buffer *script, Random *random, const Dialect *dialect, Str name) {
  size_t dot = str_find_char(name, '.');
  Str owner = str_slice(name, 0, dot);
  Str member = str_from(str_translated(test_arena(), str_skip(name, owner.len), '*', 'a'));
  if (!owner.len || str_is(owner, "*")) {
    buffer_format(script, "(%s)", any_value(random, dialect));
  } else if (owner.data[0] == '<') {
    add_use(script, random, dialect, maker_of(dialect, owner));
    buffer_format(script, "(%s)", any_arguments(random, dialect, ", "));
  } else if (owner.data[0] == '[') {
    buffer_format(script, "%s:", str_translated(test_arena(), owner, '/', '.'));
    member = str_concat(test_arena(), STR(":"), str_skip(member, 1));
  } else if (member.len && strcmp(dialect->id, "powershell") != 0 && random_below(random, 2)) {
    buffer_format(script, "%s('%.*s')", dialect->id[0] == 'p' ? "__import__" : "require",
                  STR_ARG(owner));
  } else {
    buffer_add(script, owner);
  }
  buffer_add(script, member);
}

static void assert_end_is_judged(const Dialect *dialect, Buffer *script) {
  size_t end = script->len;
  buffer_format(script, "%s\n", dialect->end);
  // All these analyses together would pass the limit on memory.
  Lint lint = {.arena = arena_new(), .rules = rules_all()};
  const Source *source = source_new(lint.arena, dialect->path, buffer_str(script));
  lint_source(&lint, source, format_of_file(str_from(source->path), source->text));
  bool is_judged = false;
  VEC_EACH (const Finding, finding, lint.findings)
    is_judged |= finding->span.start >= end && strcmp(finding->rule, "shell-injection/001") == 0;
  arena_delete(lint.arena);
  if (!is_judged)
    fail_msg("the last line has no finding:\n%s", buffer_str(script).data);
}

TEST(functions_of_libraries) {
  Random random = {13};
  for (const Dialect *dialect = dialects; dialect < dialects + COUNT_OF(dialects); dialect++)
    for (size_t i = 0; i < CATALOG_LIBRARY_COUNT; i++) {
      Str name = name_of(&catalog_library[i], dialect);
      // These are reached through a cmdlet, or are no names of functions.
      if (!name.len || str_contains_any(name, "-:@") ||
          (name.data[0] != '[' && str_contains(name, "/")))
        continue;
      Buffer script = {.arena = test_arena()};
      buffer_add_text(&script, dialect->start);
      for (size_t call = 0; call < CALLS_A_ROW; call++) {
        buffer_add_text(&script, dialect->id[1] == 'o' ? "$r = " : "r = ");
        add_use(&script, &random, dialect, name);
        buffer_format(&script, "(%s);\n", any_arguments(&random, dialect, ", "));
      }
      assert_end_is_judged(dialect, &script);
    }
}

TEST(cmdlets) {
  Random random = {14};
  const Dialect *dialect = &dialects[2];
  for (size_t i = 0; i < CATALOG_CMDLETS_COUNT; i++) {
    if (!char_is_letter(catalog_cmdlets[i].name[0]))
      continue;
    Buffer script = {.arena = test_arena()};
    buffer_add_text(&script, dialect->start);
    for (size_t call = 0; call < CALLS_A_ROW; call++) {
      // At the start of a statement, `foreach` is a keyword.
      if (random_below(&random, 2) || strcmp(catalog_cmdlets[i].name, "foreach") == 0)
        buffer_format(&script, "%s | ", any_value(&random, dialect));
      buffer_format(&script, "%s %s\n", catalog_cmdlets[i].name,
                    any_arguments(&random, dialect, " "));
    }
    assert_end_is_judged(dialect, &script);
  }
}

TEST(programs) {
  static const Dialect step = {
      "shell", ".github/workflows/a.yml",
      "on: issue_comment\njobs:\n j:\n  steps:\n"
      "  - env: {V: \"${{ github.event.comment.body }}\"}\n"
      "    run: |\n     gh pr checkout 1\n",
      "     eval \"$V\"",
      "\"$V\";$V;\"a$V\";a;./a;a=b;1;'';-;--;-a;-c;-e;-f;-n;-o;-r;.;'{}';\"$u\";\"$@\";*;https://"
      "a.example"};
  Random random = {15};
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    ProgramName row = catalog_program_name(i);
    Buffer script = {.arena = test_arena()};
    buffer_add_text(&script, step.start);
    for (size_t call = 0; call < CALLS_A_ROW; call++) {
      const Grammar *grammar = row.program;
      while (grammar->subcommand_count && random_below(&random, 4))
        grammar = grammar_subcommand_at(grammar, random_below(&random, grammar->subcommand_count));
      const char *option =
          grammar->danger_count && random_below(&random, 2)
              ? grammar->dangers[random_below(&random, grammar->danger_count)]->name
              : "";
      buffer_format(&script, "     r=$(echo %s | ", any_value(&random, &step));
      buffer_format(&script, "'%s' %s %s %s); git log $r\n", row.name, grammar->path, option,
                    any_arguments(&random, &step, " "));
    }
    assert_end_is_judged(&step, &script);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(functions_of_libraries),
      cmocka_unit_test(cmdlets),
      cmocka_unit_test(programs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
