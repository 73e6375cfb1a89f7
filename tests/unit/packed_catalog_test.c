// Look-ups in the packed catalog. The first test must run before anything else has unpacked it.
#include "catalog/program.h"
#include "tests/support/test.h"

#include <pthread.h>

enum { THREADS = 8 };

static size_t text_size(const Grammar *grammar) {
  size_t size = strlen(grammar->name);
  for (size_t i = 0; i < grammar->spelling_count; i++) {
    const OptionSpec *option = grammar->spellings[i].option;
    size += strlen(option->name) + (option->value_count ? strlen(option->values[0].detail) : 0);
  }
  for (size_t i = 0; i < grammar->danger_count; i++)
    size += strlen(grammar->dangers[i]->why);
  for (size_t i = 0; i < grammar->operands_count; i++)
    size += strlen(grammar->operands[i].condition);
  for (size_t i = 0; i < grammar->subcommand_count; i++)
    size += text_size(grammar_subcommand_at(grammar, i));
  return size;
}

typedef struct {
  pthread_t thread;
  size_t first;
  size_t size;
} Visitor;

static void *visit_every_program(void *data) {
  Visitor *visitor = data;
  for (size_t i = 0; i < catalog_program_name_count; i++) {
    size_t index = (visitor->first + i) % catalog_program_name_count;
    visitor->size += text_size(catalog_program_name(index).program);
  }
  return NULL;
}

TEST(threads_that_unpack_at_once_see_whole_entries) {
  Visitor visitors[THREADS] = {0};
  for (size_t i = 0; i < THREADS; i++) {
    visitors[i].first = i / 2 * catalog_program_name_count / (THREADS / 2);
    assert_int_equal(pthread_create(&visitors[i].thread, NULL, visit_every_program, &visitors[i]),
                     0);
  }
  for (size_t i = 0; i < THREADS; i++)
    assert_int_equal(pthread_join(visitors[i].thread, NULL), 0);
  Visitor alone = {0};
  visit_every_program(&alone);
  for (size_t i = 0; i < THREADS; i++)
    assert_int_equal(visitors[i].size, alone.size);
}

TEST(a_program_is_found_by_any_of_its_file_names) {
  static const char *const cases[][2] = {
      {"git", "git"},
      {"GIT.EXE", "git"},
      {"git.exe", "git"},
      {"gsed", "sed"},
      {"python3.12", "python"},
      {"Python3.exe", "python"},
      {"gcc-13", "gcc"},
      {"git2", ""},
      {"gi", ""},
      {"", ""},
      {".exe", ""},
      {"3.12", ""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const Grammar *program = catalog_program(str_from(cases[i][0]));
    assert_string_equal(program ? program->name : "", cases[i][1]);
  }
  assert_null(catalog_program(STR("git\0")));
  char long_name[200];
  memset(long_name, 'x', sizeof long_name);
  for (size_t len = 70; len < sizeof long_name; len++)
    assert_null(catalog_program((Str){long_name, len}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(threads_that_unpack_at_once_see_whole_entries),
      cmocka_unit_test(a_program_is_found_by_any_of_its_file_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
