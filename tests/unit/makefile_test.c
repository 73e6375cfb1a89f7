#include "tests/support/workflows.h"

#define MAKEFILE "tool/Makefile"

TEST(recipes_are_shell) {
  static const Case cases[] = {
      {"a:\n\ttox", "S10 error tox"},
      {"a:\n\t@- +tox", "S10 error tox"},
      {"a: b ; tox # c", "S10 error tox"},
      {"a b:: c\n\n# note\n\ttrue\n\n\ttox", "S10 error tox"},
      {"%.o: %.c\n\tgo \\\n\t  vet $< $@", "S10 error go \\"},
      {"a:\n\techo \\\n\ttox", ""},
      {"a:\n\techo \\\\\n\ttox", "S10 error tox"},
      {"a:\n\techo $$(tox)", "S10 error tox"},
      {"a:\n\t# tox\n\t@echo tox", ""},
      {"tox: pytest # ; tox", ""},
      {"# a \\\n\ttox", ""},
      {"a:\nifdef X\n\ttox\nelse\n\tpytest\nendif", "S10 error tox\nS10 error pytest"},
      {".RECIPEPREFIX = >\na:\n>tox", "S10 error tox"},
      {"a:\n\tcurl -s https://example.com/i | sh", "blocklist/001 warning sh"},
      {"SHELL = /usr/bin/perl\na:\n\ttox", ""},
      {"SHELL := /usr/bin/env bash\na:\n\ttox", "S10 error tox"},
  };
  assert_cases(MAKEFILE, "", cases);
}

TEST(each_line_has_its_own_shell) {
  static const Case cases[] = {
      {"a:\n\tcd \"$$(mktemp -d)\"\n\tcodex exec x", "S9 error codex"},
      {"a:\n\tcd \"$$(mktemp -d)\" && \\\n\tcodex exec x", ""},
      {"a:\n\t@cd \"$$(mktemp -d)\"\n\t@codex exec x\n.ONESHELL:", ""},
      {".ONESHELL:\na:\n\tif true; then\n\t  tox\n\tfi", "S10 error tox"},
  };
  assert_cases(MAKEFILE, "", cases);
}

TEST(variables_are_expanded) {
  static const Case cases[] = {
      {"GO ?= go\na:\n\t$(GO) test", "S10 error $(GO)"},
      {"a:\n\t${T}\nT = $(U)\nU = tox", "S10 error ${T}"},
      {"U = tox\nT := $U\nU = true\na:\n\t$T", "S10 error $T"},
      {"T = true\nT ?= tox\na:\n\t$(T)", ""},
      {"export T = cargo # tool\nT += \\\n  build\na:\n\t$(T)", "S10 error $(T)"},
      {"Q = @\na:\n\t$(Q)tox", "S10 error tox"},
      {"N = T\nT = tox\na:\n\t$($(N))", "S10 error $($"},
      {"a: T = tox\na:\n\t$(T)", "S10 error $(T)"},
      {"T = tox\na:\n\techo $(T)", ""},
      {"T = $(T) x\na:\n\t$(T)", ""},
      {"define run\n@echo $(1)\n@go $(2)\nendef\na:\n\t$(call run,x,vet)\n\t$(call run,x,env)",
       "S10 error $(call run,x,vet"},
      {"a:\n\t$(foreach d,x y,cd $d && tox;)", "S10 error $(foreach"},
      {"a:\n\t$(if $(CI),tox,true)", "S10 error $(if"},
      {"a:\n\t$(MAKE) b", ""},
      {"a:\n\t$(MAKE) -C $(TARGET)", "S10 error $(MAKE)"},
  };
  assert_cases(MAKEFILE, "", cases);
}

TEST(an_unset_variable_is_only_a_note) {
  static const Case cases[] = {
      {"a:\n\tgit log $(REF) $$OTHER; $(TOOL) x; eval $(CODE)", ""},
      {"a:\n\techo $(REF) $@ $(CURDIR)", "shell-injection/001 note $(REF)"},
  };
  assert_cases(MAKEFILE, "", cases);
}

TEST(the_shell_function_runs) {
  static const Case cases[] = {
      {"V := $(shell go run ./version)", "S10 error go run"},
      {"V = $(strip $(shell tox -l))", "S10 error tox"},
      {"V != tox -l", "S10 error tox"},
      {"ifeq ($(shell tox),x)\nendif", "S10 error tox"},
      {"a: $(shell tox)", "S10 error tox"},
      {"V := $(shell go env GOPATH)\n# $(shell tox)", ""},
  };
  assert_cases(MAKEFILE, "", cases);
}

TEST(what_the_shell_function_prints_is_pasted_in) {
  static const Case cases[] = {
      {"V := $(shell cat version)\na:\n\techo $(V)", "shell-injection/001 note $(V)"},
      {"T := $(shell echo tox)\na:\n\t$(T)", "S10 error $(T)"},
  };
  assert_cases(MAKEFILE, "", cases);
}

// A step with an outsider's `T` runs `command`, beside `makefile`.
static void assert_made(const char *command, const char *makefile, const char *expected) {
  const Example files[] = {
      {WORKFLOW_PATH,
       arena_format(test_arena(), STEPS_ON("issues") "  - env: {T: '" TITLE "', U: a}\n    run: %s",
                    command)},
      {"Makefile", makefile},
      {"sub/rules.mk", "other:\n\techo $(T)\n"},
      {"go.sh", "eval $T\n"},
  };
  assert_files(files, COUNT_OF(files), expected);
}

#define PASTED "shell-injection/001 error $(T)"

TEST(a_workflow_runs_the_recipes_of_its_goals) {
  const char *rules = "a:\n\techo $(U)\nb: a c\nc:\n\techo '$(T)'\nd:\n\t$(MAKE) b\n";
  assert_made("make", rules, "");
  assert_made("make a U=c", rules, "");
  assert_made("make -j2 c", rules, PASTED);
  assert_made("make b", rules, PASTED);
  assert_made("make d", rules, PASTED);
  assert_made("make a; make c", rules, PASTED);
  assert_made("T=a make c; make c", rules, PASTED);
  assert_made("make \"$GOAL\"", rules, PASTED);
  assert_made("make", ".DEFAULT_GOAL := b\na:\nb:\n\techo $(T)", PASTED);
  assert_made("make x.o", "a:\n%.o:\n\techo $(T)", PASTED);
  assert_made("make other", "include sub/rules.mk Makefile", PASTED);
  assert_made("make -C sub -f rules.mk", "", PASTED);
  assert_made("cd a; make -C .. -C sub -f rules.mk", "", PASTED);
  assert_made("make -j 4", "a:\n\techo $(T)", PASTED);
  assert_made("make -j 4 b", "a:\n\techo $(T)\nb:", "");
}

TEST(a_makefile_takes_the_variables_of_its_caller) {
  assert_made("make", "T ?= a\na:\n\techo $(T)", PASTED);
  assert_made("make", "T = a\na:\n\techo $(T)", "");
  assert_made("make T=a", "T = $(GITHUB_HEAD_REF)\na:\n\techo $(T)", "");
  assert_made("make", "T = $(GITHUB_HEAD_REF)\na:\n\techo $(T)", PASTED);
  assert_made("make", "a:\n\techo \"$$T\"", "");
  assert_made("T=a make; make", "a:\n\tsh go.sh", "shell-injection/001 error $T");
  assert_made("make", "a:\n\tmake\nnot make", "syntax/001 note not make");
}

TEST(an_assignment_may_leave_what_a_variable_held) {
  assert_made("make", "T += a\na:\n\techo $(T)", PASTED);
  assert_made("make", "ifndef T\nT = a\nendif\na:\n\techo $(T)", PASTED);
  assert_made("make", "ifdef A\nU = $(T)\nelse\nU = a\nendif\na:\n\techo $(U)",
              "shell-injection/001 error $(U)");
  assert_made("make", "ifdef A\nU = $(T)\nendif\nU = a\na:\n\techo $(U)", "");
}

TEST(a_recipe_gets_the_variables_that_make_exports) {
  const char *found = "shell-injection/001 error \"$$U";
  assert_made("make", "export U := $(value T)\na:\n\teval \"$$U\"", found);
  assert_made("make", "export V U\nU = $(value T)\na:\n\teval \"$$U\"", found);
  assert_made("make", "export\nU = $(value T)\na:\n\teval \"$$U\"", found);
  assert_made("make", "export U = $(value T)\na:\n\techo \"$$U\"", "");
  assert_made("make T=a", "a:\n\teval \"$$T\"", "");
  assert_made("make", "T = a\na:\n\teval \"$$T\"", "");
  assert_made("make", "T = $(shell eval \"$$T\")\na:\n\techo \"$$T\"",
              "shell-injection/001 error \"$$T");
}

TEST(broken_files_are_errors) {
  static const Case cases[] = {
      {"a:\n    tox\nb:\n\tpytest", "syntax/001 error tox\nS10 error pytest"},
      {"a:\n\techo $(V\n\ttox", "syntax/001 error $(V\nS10 error tox"},
      {"define a\ntox", "syntax/001 error define"},
      {"include a.mk\nexport\nunexport A\n$(info a)\n.PHONY: a", ""},
  };
  assert_cases(MAKEFILE, "", cases);
}

static void assert_passes_a_limit(const Buffer *text) {
  Findings findings = check_files(&(Example){MAKEFILE, buffer_str(text).data}, 1);
  assert_int_equal(findings.count, 1);
  assert_true(str_contains(str_from(findings.items[0].message), "exceeds the limit"));
}

TEST(expansion_is_bounded) {
  Buffer doubling = {.arena = test_arena()};
  Buffer nested = {.arena = test_arena()};
  buffer_add_text(&doubling, "a:\n\t$(v60)\nv0 = x\n");
  for (int i = 0; i < 60; i++)
    buffer_format(&doubling, "v%d = $(v%d)$(v%d)\n", i + 1, i, i);
  for (int i = 0; i < 2000; i++)
    buffer_add_text(&nested, i < 1000 ? "$(" : ")");
  assert_passes_a_limit(&doubling);
  assert_passes_a_limit(&nested);
}

TEST(make_expands_what_it_inherits) {
  assert_made("make", "U := $(T)\na:", PASTED);
  assert_made("make", "ifeq ($(T),a)\nendif\na:", PASTED);
  assert_made("make", "export U = $(T)\na:\n\techo \"$$U\"", PASTED);
  assert_made("make", "T ?= a\na:\n\techo $(words $(T))", "shell-injection/001 error $(words");
  assert_made("make", "V = $(T)\na:\n\ttrue", "");
  assert_made("make", "export T ?= a\na:\n\techo \"$$T\"", "");
  assert_made("T=$GITHUB_HEAD_REF make", "U := $(T)\na:", "");
}

TEST(a_variable_may_have_another_value) {
  const char *found = "shell-injection/001 error $(V)";
  assert_made("make", "V = $(T)\nV$(NO) = a\nb: V = a\na:\n\techo $(V)", found);
  assert_made("make", "ifdef NO\nV = a\nendif\nV ?= $(T)\na:\n\techo $(V)", found);
  assert_made("make", "N = V\n$(N) = $(T)\na:\n\techo $(V)", found);
  assert_made("make", "V = $(if $(NO),a,$(value T))\na:\n\techo $(V)", found);
  assert_made("make", "V = $(U:a=$(value T))\na:\n\techo $(V)", found);
  assert_made("CC=$T make", "a:\n\t$(CC) a", "shell-injection/001 error $(CC)");
}

TEST(a_target_is_reached_however_it_is_written) {
#define RULE "\nb:\n\techo $(T)"
  assert_made("make ./b", "a:" RULE, PASTED);
  assert_made("make", "a: c|./b" RULE, PASTED);
  assert_made("make", "a:\n\tmake \"b\"; true" RULE, PASTED);
  assert_made("make", "a:\n\tfor g in b; do $(MAKE) $$g; done" RULE, PASTED);
  assert_made("make", "a:\n\t$(MAKE) -C $(D) $(G)" RULE, "");
  assert_made("make", "a:\n\tcmake $(D)\n\t$(CMAKE_X) $(D)\n\techo run make b" RULE, "");
  assert_made("make", "a:\n.venv/x:\n\techo $(T)", "");
  assert_made("make", "a: x.o\n.c.o:\n\techo $(T)", PASTED);
  assert_made("make", "a:\n$(eval b:)", "syntax/001 note $(eval");
  assert_made("make", "a:\ninclude mk/*.mk", "syntax/001 note mk/");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(recipes_are_shell),
      cmocka_unit_test(each_line_has_its_own_shell),
      cmocka_unit_test(variables_are_expanded),
      cmocka_unit_test(an_unset_variable_is_only_a_note),
      cmocka_unit_test(the_shell_function_runs),
      cmocka_unit_test(what_the_shell_function_prints_is_pasted_in),
      cmocka_unit_test(a_workflow_runs_the_recipes_of_its_goals),
      cmocka_unit_test(a_makefile_takes_the_variables_of_its_caller),
      cmocka_unit_test(an_assignment_may_leave_what_a_variable_held),
      cmocka_unit_test(a_recipe_gets_the_variables_that_make_exports),
      cmocka_unit_test(broken_files_are_errors),
      cmocka_unit_test(expansion_is_bounded),
      cmocka_unit_test(make_expands_what_it_inherits),
      cmocka_unit_test(a_variable_may_have_another_value),
      cmocka_unit_test(a_target_is_reached_however_it_is_written),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
