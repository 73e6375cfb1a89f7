// How values reach the commands of a Nika workflow.
#include "tests/support/cases.h"

static const char START[] =
    "nika: w\n"
    "permits: {exec: true}\n"
    "inputs:\n"
    "  s: {type: string}\n"
    "  n: {type: integer}\n"
    "  b: {type: bool}\n"
    "  e: {type: {enum: [a, b]}}\n"
    "  slug: {type: {string: {pattern: '^[a-z]+$'}}}\n"
    "  loose: {type: {string: {pattern: '[a-z]+'}}}\n"
    "  r: {type: {object: {id: integer, name: string}}}\n"
    "  shut: {type: {union: [integer, bool]}}\n"
    "  ajar: {type: {union: [integer, string]}}\n"
    "  mode: {type: {enum: [id, sudo]}, default: id}\n"
    "  ids: {type: {array: integer}}\n"
    "  names: {type: {array: string}}\n"
    "const: {c: a.txt, typed: {type: string, value: sudo}, tools: [id, sudo], map: "
    "{a: x}}\n"
    "tasks:\n"
    "  ask: {infer: {prompt: p}, group: all}\n"
    "  typed: {infer: {prompt: p}, returns: {object: {n: integer, s: string}}}\n"
    "  shaped: {infer: {prompt: p, schema: {properties: {k: {enum: [x, y]}}}}}\n"
    "  mended: {infer: {prompt: p}, returns: integer, on_error: {recover: x}}\n"
    "  counts: {infer: {prompt: p}, for_each: {items: [a]}, returns: integer}\n"
    "  texts: {infer: {prompt: p}, for_each: {items: [a]}}\n"
    "  run: {exec: {command: [id], capture: structured}}\n"
    "  t:\n"
    "    ";

TEST(inputs_are_trusted_by_type) {
  static const Case cases[] = {
      {"exec: {command: [sort, \"${{ inputs.s }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs['s'] }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.n }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.b }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.e }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.slug }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.loose }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.r.id }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.r.name }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.ids[0] }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.names[0] }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.missing }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs[inputs.e] }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.shut }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.ajar }}\"]}", "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.mode }}\"]}", ""},
      {"exec: {command: [\"${{ inputs.mode }}\"]}", "blocklist/001 error \"${{"},
      {"exec: {command: [sort, \"${{ const.c }}\"]}", ""},
      {"exec: {command: [sort, \"${{ const.map[inputs.s] }}\"]}", ""},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(results_are_an_outsiders) {
  static const Case cases[] = {
      {"with: {v: \"${{ tasks.counts.output[0] }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: \"${{ tasks.texts.output[0] }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{ with"},
      {"with: {v: \"${{ tasks.ask.output }}\"}\n"
       "    exec: {command: [sort, \"${{ with[inputs.s] }}\"]}",
       "arg-injection/001 error ${{ with"},
      {"with: {v: \"${{ tasks.ask.output }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ tasks.ask.error.message }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ tasks.ask.status }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: \"${{ tasks.typed.output.n }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: \"${{ tasks.typed.output.s }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ tasks.shaped.output.k }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: \"${{ tasks.mended.output }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ tasks.run.output.exit_code }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: \"${{ tasks.run.output.stdout }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ group.all }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v[0].output }}\"]}",
       "arg-injection/001 error ${{"},
      {"with: {v: \"${{ tasks.typed.output }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v.n }}\"]}",
       ""},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(an_expression_is_what_it_can_yield) {
  static const Case cases[] = {
      {"exec: {command: [sort, \"${{ inputs.s == 'a' }}\"]}", ""},
      {"exec: {command: [sort, \"${{ size(inputs.s) }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.s.startsWith('-') || !has(inputs.s) }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.s == '}}' ? 'a' : 'b' }}\"]}", ""},
      {"exec: {command: [sort, \"${{ inputs.b ? 'a' : inputs.n > 1 ? 'b' : inputs.s }}\"]}",
       "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ ['a', inputs.s][0] }}\"]}", ""},
      {"exec: {command: [sort, \"${{ ['a', inputs.s][inputs.n] }}\"]}",
       "arg-injection/001 warning ${{"},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(values_pass_through_bindings_and_items) {
  static const Case cases[] = {
      {"with: {v: \"./${{ inputs.s }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"with: {v: {safe: x, raw: \"${{ inputs.s }}\"}}\n"
       "    exec: {command: [sort, \"${{ with.v.safe }}\"]}",
       ""},
      {"with: {v: {safe: x, raw: \"${{ inputs.s }}\"}}\n"
       "    exec: {command: [sort, \"${{ with.v.raw }}\"]}",
       "arg-injection/001 warning ${{"},
      {"with: {v: \"${{ with.v }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}",
       ""},
      {"for_each: {items: \"${{ inputs.names }}\"}\n"
       "    exec: {command: [sort, \"${{ item }}\"]}",
       "arg-injection/001 warning ${{"},
      {"for_each: {items: \"${{ inputs.names }}\"}\n"
       "    exec: {command: [sort, \"${{ index }}\"]}",
       ""},
      {"for_each: {items: \"${{ inputs.ids }}\"}\n"
       "    exec: {command: [sort, \"${{ item }}\"]}",
       ""},
      {"for_each: {items: [a, \"${{ inputs.s }}\"]}\n"
       "    exec: {command: [sort, \"${{ item }}\"]}",
       "arg-injection/001 warning ${{"},
      {"for_each: {items: \"${{ with.v }}\"}\n"
       "    with: {v: \"${{ tasks.ask.output }}\"}\n"
       "    exec: {command: [sort, \"${{ item.path }}\"]}",
       "arg-injection/001 error ${{"},
      {"for_each: {items: \"${{ const.tools }}\"}\n"
       "    exec: {command: [\"${{ item }}\"]}",
       "blocklist/001 error \"${{ item"},
      {"exec: {command: [\"${{ const.typed }}\", id]}", "blocklist/001 error \"${{ const"},
      {"exec:\n"
       "      command:\n"
       "        - sort\n"
       "        - ${{ inputs.s }}",
       "arg-injection/001 warning ${{"},
      {"exec: {command: [cat], stdin: \"${{ inputs.s }}\"}", ""},
      {"exec: {command: [sh], stdin: \"${{ inputs.s }}\"}", "shell-injection/001 warning ${{"},
      {"exec: {shell: 'sort \"$V\" | uniq', env: {V: \"${{ inputs.s }}\"}}",
       "arg-injection/001 warning \"$V\""},
      {"exec: {shell: 'sort -- \"$V\" | uniq', env: {V: \"${{ inputs.s }}\"}}", ""},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(a_lift_trusts_its_binding_alone) {
  static const Case cases[] = {
      {"exec: {command: [sort, \"${{ inputs.s }}\"]}\n"
       "    lift: [{law: taint, from: inputs.s, because: \"checked upstream\"}]",
       ""},
      {"exec: {command: [sort, \"${{ inputs.r.name }}\"]}\n"
       "    lift: [{law: taint, from: inputs.r, because: \"checked upstream\"}]",
       ""},
      {"with: {v: \"${{ tasks.ask.output }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}\n"
       "    lift: [{law: taint, from: with.v, because: \"checked upstream\"}]",
       ""},
      {"with: {v: \"${{ inputs.s }}\"}\n"
       "    exec: {command: [sort, \"${{ with.v }}\"]}\n"
       "    lift: [{law: taint, from: inputs.s, because: \"checked upstream\"}]",
       ""},
      {"exec: {command: [sort, \"${{ inputs.s }}\"]}\n"
       "    lift: [{law: taint, from: inputs.s, because: \" \"}]",
       "arg-injection/001 warning ${{"},
      {"exec: {command: [sort, \"${{ inputs.s }}\"]}\n"
       "    lift: [{law: taint, from: inputs.loose, because: \"checked upstream\"}]",
       "arg-injection/001 warning ${{\n"
       "NIKA-AUTH-011 error inputs.loose"},
      {"exec: {command: [sort, \"${{ const.c }}\"]}\n"
       "    lift: [{law: taint, from: const.c, because: \"checked upstream\"}]",
       "NIKA-AUTH-011 error const.c"},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(what_cannot_be_read_is_reported) {
  static const Case cases[] = {
      {"exec: {command: [sort, \"${{ inputs.n + 1 }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{ 1 < 2 < 3 }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{ inputs.s.matches('a') }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{ size(1, 2) }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{ 'open }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{ inputs. }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, \"${{  }}\"]}", "syntax/001 error ${{"},
      {"exec: {command: [echo, \"${{ inputs.s\"]}", "syntax/001 error ${{"},
      {"exec: {command: [sort, '\\${{ inputs.s }}']}", ""},
      {"exec: {shell: 'echo \\\\${{ inputs.s }} | cat'}", "shell-injection/001 warning ${{"},
      {"exec: {command: [docker, ps, --format, \"{{.Names}}\"]}", ""},
      {"exec: {command: [echo, [a]]}", "syntax/001 error [a]"},
      {"exec: {cwd: x}", "syntax/001 error {cwd"},
      {"exec: {command: [id]}\n"
       "    infer: {prompt: p}",
       "syntax/001 error infer"},
      {"exec: {command: [id]}\n"
       "    unknown_key: 1",
       ""},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(a_string_that_needs_no_shell_has_a_list_form) {
  static const Case cases[] = {
      {"exec:\n"
       "      shell: wc -l ${{ const.c }}",
       "one-obvious-way/008 warning ${{"},
      {"exec:\n"
       "      shell: LANG=C wc \"${{ const.c }}\"",
       "one-obvious-way/008 warning ${{"},
      {"exec:\n"
       "      shell: echo ${{ const.c }}",
       "one-obvious-way/008 warning ${{"},
      {"exec:\n"
       "      shell: wc -l ${{ inputs.n }}",
       "one-obvious-way/008 warning ${{"},
      {"exec:\n"
       "      shell: wc -l ${{ inputs.s }}",
       "one-obvious-way/008 warning ${{\n"
       "shell-injection/001 warning ${{"},
      {"exec:\n"
       "      shell: wc -l a.txt",
       ""},
      {"exec:\n"
       "      shell: ${{ const.c }}",
       ""},
      {"exec:\n"
       "      shell: cat ${{ const.c }} | wc",
       ""},
      {"exec:\n"
       "      shell: cat ${{ const.c }} > b",
       ""},
      {"exec:\n"
       "      shell: wc ${{ const.c }} *.c",
       ""},
      {"exec:\n"
       "      shell: wc ${{ const.c }} ~/b",
       ""},
      {"exec:\n"
       "      shell: wc ${{ const.c }} $HOME",
       ""},
      {"exec:\n"
       "      shell: wc ${{ const.c }} && id",
       ""},
      {"exec:\n"
       "      shell: cd ${{ const.c }}",
       ""},
      {"exec:\n"
       "      shell: ulimit -n ${{ const.c }}",
       ""},
  };
  assert_cases("w.nika.yaml", START, cases);
}

TEST(older_spellings_are_read) {
  static const Case cases[] = {
      {"nika: v1\n"
       "permits: {exec: true}\n"
       "vars: {a: x, n: {type: integer}}\n"
       "env: {E: y}\n"
       "tasks:\n"
       "- id: t\n"
       "  exec: {command: [sort, \"${{ vars.n }}\", \"${{ env.E }}\", \"${{ vars.a }}\"]}",
       "arg-injection/001 warning ${{ vars.a"},
      {"nika: v1\n"
       "permits: {exec: true}\n"
       "tasks:\n"
       "- {id: a, infer: {prompt: p}}\n"
       "- id: t\n"
       "  for_each: ${{ tasks.a.output }}\n"
       "  exec: {command: [sort, \"${{ item }}\"]}",
       "arg-injection/001 error ${{"},
      {"nika: v1\n"
       "permits: {exec: true}\n"
       "config: {a: x}\n"
       "tasks:\n"
       "- id: t\n"
       "  infer: {prompt: p}\n"
       "  on_finally:\n"
       "  - exec: {command: [sort, \"${{ config.a }}\"]}",
       "arg-injection/001 warning ${{"},
      {"nika: v1\n"
       "permits: {exec: true}\n"
       "vars: {a: x}\n"
       "tasks:\n"
       "- id: t\n"
       "  declassify: [{from: vars.a, because: ours}]\n"
       "  exec: {command: [sort, \"${{ vars.a }}\"]}",
       ""},
      {"nika: v1\n"
       "tasks:\n"
       "- {id: t, exec: {command: id}}",
       "NIKA-AUTH-006 warning id}"},
      {"nika: v1\n"
       "permits: {exec: [git]}\n"
       "tasks:\n"
       "- {id: t, exec: {command: \"cd a && git log | head $(id)\"}}",
       "NIKA-SEC-004 error head\n"
       "NIKA-SEC-004 error id)"},
      {"nika: v1\n"
       "permits: {exec: [git]}\n"
       "tasks:\n"
       "- {id: t, exec: {command: \"exec id\"}}",
       "NIKA-SEC-004 error id\""},
      {"nika: v1\n"
       "permits: {exec: [git]}\n"
       "tasks:\n"
       "- {id: t, exec: {shell: git log}}",
       "NIKA-SEC-004 error git log"},
      {"schema: nika/workflow@0.12\n"
       "permits: {exec: true}\n"
       "tasks:\n"
       "- {id: a, infer: p}\n"
       "- id: t\n"
       "  with: {v: $a}\n"
       "  exec: \"echo {{with.v | trim}} {{.Name}} | cat\"",
       "shell-injection/001 error {{with"},
  };
  assert_cases("w.nika.yaml", "", cases);
}

TEST(too_many_choices_are_joined_to_the_worst) {
  Buffer text = {.arena = test_arena()};
  buffer_format(&text, "%sexec: {command: [sort, \"${{ inputs.b ? 1 : inputs.s }}\"", START);
  for (int i = 0; i < 40; i++)
    buffer_format(&text, ", \"${{ inputs.n == %d ? 1 : 2 }}\"", i);
  buffer_add_text(&text, "]}\n");
  assert_files(&(Example){"w.nika.yaml", buffer_str(&text).data}, 1,
               "arg-injection/001 warning ${{ inputs.b");
}

TEST(deep_expressions_are_refused) {
  static const char *const steps[] = {"(", "!", "[", "a.", "a ? 1 : "};
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    Buffer text = {.arena = test_arena()};
    buffer_format(&text, "%sexec: {command: [echo, \"${{ ", START);
    for (int depth = 0; depth < 2 * LIMIT_NESTING; depth++)
      buffer_add_text(&text, steps[i]);
    buffer_add_text(&text, "a }}\"]}\n");
    Findings findings = check_files(&(Example){"w.nika.yaml", buffer_str(&text).data}, 1);
    assert_true(findings_match(findings, "syntax/001 error ${{"));
    assert_non_null(strstr(findings.items[0].message, "levels of nesting"));
  }
}

TEST(a_mode_that_nika_refuses_is_blocked) {
  static const Case cases[] = {
      {"chmod 777 out", "blocklist/001 error chmod"},
      {"chmod -R 0777 out", "blocklist/001 error chmod"},
      {"chmod 755 777", ""},
  };
  assert_cases("w.nika.yaml",
               "nika: w\npermits: {exec: true}\ntasks:\n  t:\n    exec:\n      shell: ", cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inputs_are_trusted_by_type),
      cmocka_unit_test(results_are_an_outsiders),
      cmocka_unit_test(an_expression_is_what_it_can_yield),
      cmocka_unit_test(values_pass_through_bindings_and_items),
      cmocka_unit_test(a_lift_trusts_its_binding_alone),
      cmocka_unit_test(what_cannot_be_read_is_reported),
      cmocka_unit_test(a_string_that_needs_no_shell_has_a_list_form),
      cmocka_unit_test(older_spellings_are_read),
      cmocka_unit_test(too_many_choices_are_joined_to_the_worst),
      cmocka_unit_test(deep_expressions_are_refused),
      cmocka_unit_test(a_mode_that_nika_refuses_is_blocked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
