#include "include/execvet.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static ExecvetCommand *command_for(const char *text, unsigned flags) {
  ExecvetCommand *command = execvet_command_new("validation-step", EXECVET_CAPTURE | flags);
  execvet_command_set(command, EXECVET_STRING, text);
  execvet_command_set(command, EXECVET_SANDBOX, "off");
  return command;
}

static void assert_ends(ExecvetCommand *command, ExecvetOutcome outcome, int status) {
  ExecvetResult *result = execvet_run(command);
  execvet_command_delete(command);
  assert_int_equal(execvet_result_outcome(result), outcome);
  assert_int_equal(execvet_result_status(result), status);
  assert_int_equal(*execvet_result_message(result) == 0, outcome == EXECVET_FINISHED);
  execvet_result_delete(result);
}

TEST(bytes_go_in_and_come_out) {
  ExecvetCommand *command = command_for("tr a b | cat", 0);
  execvet_command_set_input(command, "a\0a", 3);
  ExecvetResult *result = execvet_run(command);
  execvet_command_delete(command);
  size_t size = 0;
  assert_memory_equal(execvet_result_output(result, &size), "b\0b", 4);
  assert_int_equal(size, 3);
  assert_true(str_contains(str_from(execvet_result_notices(result)), "sandbox"));
  execvet_result_delete(result);
}

TEST(a_command_can_be_vetted_as_it_grows) {
  ExecvetCommand *command = execvet_command_new("generic-build", 0);
  execvet_command_add(command, "git");
  ExecvetResult *allowed = execvet_vet(command);
  execvet_command_add(command, "push");
  ExecvetResult *blocked = execvet_vet(command);
  assert_int_equal(execvet_result_outcome(allowed), EXECVET_ALLOWED);
  assert_string_equal(execvet_result_rule(allowed), "");
  assert_int_equal(execvet_result_status(blocked), 1);
  assert_string_equal(execvet_result_rule(blocked), "permits_fit");
  execvet_result_delete(allowed);
  execvet_result_delete(blocked);
  execvet_command_delete(command);
}

TEST(each_end_has_its_outcome) {
  assert_ends(command_for("grep a /dev/null", 0), EXECVET_FINISHED, 1);
  assert_ends(command_for(NULL, 0), EXECVET_INVALID, 125);
  assert_ends(command_for("echo", 1U << 20), EXECVET_INVALID, 125);
  assert_ends(execvet_command_new("validation-step", 0), EXECVET_INVALID, 125);
  ExecvetCommand *slow = command_for("sleep 20", 0);
  execvet_command_set_timeout(slow, 20);
  assert_ends(slow, EXECVET_TIMED_OUT, 124);
}

static void write_file(const char *folder, const char *name, const char *text) {
  FILE *file = fopen(arena_format(test_arena(), "%s/%s", folder, name), "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

// Runs `text` in `folder`/work under the profile `t`, with one option that may name a path there.
static int status_with(const char *folder, const char *text, ExecvetOption option,
                       const char *value) {
  ExecvetCommand *command = execvet_command_new("t", EXECVET_CAPTURE);
  execvet_command_set(command, EXECVET_PROFILES, arena_format(test_arena(), "%s/p.yaml", folder));
  execvet_command_set(command, EXECVET_CWD, arena_format(test_arena(), "%s/work", folder));
  execvet_command_set(command, EXECVET_STRING, text);
  execvet_command_set(command, option,
                      *value == '/' ? arena_format(test_arena(), "%s%s", folder, value) : value);
  ExecvetResult *result = execvet_run(command);
  int status = execvet_result_status(result);
  execvet_result_delete(result);
  execvet_command_delete(command);
  return status;
}

TEST(each_option_does_what_its_flag_does) {
  char folder[] = P_tmpdir "/execvet-XXXXXX";
  assert_non_null(mkdtemp(folder));
  assert_int_equal(mkdir(arena_format(test_arena(), "%s/work", folder), 0700), 0);
  write_file(folder, "p.yaml", "profiles: {t: {allow: [cat, touch]}}");
  write_file(folder, "beside", "");
  write_file(folder, "work/own", "");
  assert_int_equal(status_with(folder, "cat own", EXECVET_SANDBOX, "off"), 0);
  assert_int_equal(status_with(folder, "cat own", EXECVET_SANDBOX, "none"), 125);
  assert_int_equal(status_with(folder, "true", EXECVET_SANDBOX, "off"), 126);
  assert_int_equal(status_with(folder, "cat own", EXECVET_ALLOW_HOST, "no host"), 125);
  assert_int_equal(status_with(folder, "cat own", (ExecvetOption)10, ""), 125);
  bool has_sandbox = status_with(folder, "cat own", EXECVET_SANDBOX, "full") == 0;
  if (has_sandbox) {
    assert_int_equal(status_with(folder, "true", EXECVET_ALLOW_PROGRAM, "true"), 0);
    assert_int_equal(status_with(folder, "cat ../beside", EXECVET_SANDBOX, "full"), 1);
    assert_int_equal(status_with(folder, "cat ../beside", EXECVET_ALLOW_READ, "/beside"), 0);
    assert_int_equal(status_with(folder, "touch ../beside", EXECVET_ALLOW_READ, "/beside"), 1);
    assert_int_equal(status_with(folder, "touch ../beside", EXECVET_ALLOW_WRITE, "/beside"), 0);
    assert_int_equal(status_with(folder, "cat own", EXECVET_DENY_READ, "/work/own"), 1);
    assert_int_equal(status_with(folder, "cat own", EXECVET_DENY_WRITE, "/work/own"), 0);
    assert_int_equal(status_with(folder, "touch own", EXECVET_DENY_WRITE, "/work/own"), 1);
  }
  for (Str names = STR("work/own work beside p.yaml"), name; str_next(&names, ' ', &name);)
    assert_int_equal(remove(arena_format(test_arena(), "%s/%.*s", folder, STR_ARG(name))), 0);
  assert_int_equal(remove(folder), 0);
  if (!has_sandbox) {
    print_message("the options for paths need the sandbox `full`, which this machine lacks\n");
    skip();
  }
}

TEST(modes_count_only_when_asked_for) {
  assert_int_equal(setenv("SAFE_EXEC_MODE", "warn", 1), 0);
  assert_ends(command_for("true", 0), EXECVET_BLOCKED, 126);
  assert_ends(command_for("true", EXECVET_HONOUR_MODES), EXECVET_FINISHED, 0);
}

static void *vet_deep_text(void *outcome) {
  enum { LEVELS = 250 };
  char text[LEVELS * 5 + 2] = {0};
  char *end = text;
  for (size_t i = 0; i < LEVELS; i++)
    end = stpcpy(end, "a $(");
  memset(stpcpy(end, "b"), ')', LEVELS);
  ExecvetCommand *command = execvet_command_new("agent", 0);
  execvet_command_set(command, EXECVET_STRING, text);
  ExecvetResult *result = execvet_vet(command);
  *(ExecvetOutcome *)outcome = execvet_result_outcome(result);
  execvet_result_delete(result);
  execvet_command_delete(command);
  return NULL;
}

TEST(a_small_stack_serves_for_deep_text) {
  pthread_attr_t attributes;
  pthread_t thread;
  ExecvetOutcome outcome = EXECVET_FINISHED;
  pthread_attr_init(&attributes);
  assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)128 * 1024), 0);
  assert_int_equal(pthread_create(&thread, &attributes, vet_deep_text, &outcome), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  assert_int_equal(outcome, EXECVET_ALLOWED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bytes_go_in_and_come_out),
      cmocka_unit_test(a_command_can_be_vetted_as_it_grows),
      cmocka_unit_test(each_end_has_its_outcome),
      cmocka_unit_test(each_option_does_what_its_flag_does),
      cmocka_unit_test(modes_count_only_when_asked_for),
      cmocka_unit_test(a_small_stack_serves_for_deep_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
