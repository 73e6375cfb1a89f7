// The ways in which frameworks give a function to a model, and the schemas that confine its values.
#include "tests/support/cases.h"

#define CODE(at) "shell-injection/001 error " at

TEST(a_plain_function_in_a_list_of_tools) {
  static const Case cases[] = {
      {"from langgraph.prebuilt import create_react_agent\ncreate_react_agent('m', [f])",
       CODE("a)")},
      {"from langchain_openai import ChatOpenAI\nChatOpenAI().bind_tools([f])", CODE("a)")},
      {"from langchain_openai import ChatOpenAI\nf(ChatOpenAI().invoke('a').content)", CODE("a)")},
      {"from other import register\nregister('m', [f])", ""},
  };
  assert_cases("s/x.py", "import os\ndef f(a): os.system(a)\n", cases);
}

TEST(a_field_keeps_its_type) {
#define TOOL(body) "\n@mcp.tool()\ndef t(p: B): os.system(" body ")"
  static const Case cases[] = {
      {"class B(A): m: str" TOOL("p.n"), ""},
      {"class B(A): n: str" TOOL("p.n"), CODE("p.n")},
      {"class B(A): m: int | None | str" TOOL("p.m"), CODE("p.m")},
      {"class B(A): m: PositiveInt" TOOL("'{n} {m}'.format(**p.model_dump())"), ""},
      {"class B(A): m: str" TOOL("'{n} {m}'.format(**p.model_dump())"), CODE("{m}")},
      {"from crewai.tools import BaseTool\nclass T(BaseTool):\n  args_schema = A\n"
       "  def _run(self, n, s): os.system(n); os.system(s)",
       CODE("s)")},
  };
  assert_cases("s/x.py", "import os\nfrom pydantic import BaseModel\nclass A(BaseModel): n: int\n",
               cases);
}

TEST(tools_and_schemas_in_javascript) {
#define USED(schema) "s.registerTool('t', {inputSchema: " schema "}, ({n}) => eval(n))"
  static const Case cases[] = {
      {"generateText({tools: {t: {inputSchema: A, execute: ({n, s}) => eval(n) + eval(s)}}})",
       CODE("s)")},
      {"eval((await generateText({})).text)", CODE("(await")},
      {"import {MCPTool} from 'a'; class T extends MCPTool { execute(i) { eval(i.s) } }",
       CODE("i.s")},
      {USED("A.extend({m: z.string()})"), ""},
      {USED("A.pick({n: true})"), ""},
      {USED("A.merge(z.object({n: z.string()}))"), CODE("n)")},
      {USED("A.extend(unseen)"), CODE("n)")},
  };
  assert_cases("s/x.ts",
               "import {z} from 'zod'; import {generateText} from 'ai';\n"
               "const A = z.object({n: z.number(), s: z.string()});\n",
               cases);
}

TEST(a_server_that_reads_its_requests_itself) {
  assert_files(
      (Example[]){{".mcp.json", "{\"a\": {\"command\": \"python3\", \"args\": [\"a.py\"]}}"},
                  {"a.py", "import json, os, sys\nfor line in sys.stdin:\n"
                           "  m = json.loads(line)\n  os.system(m['method'])\n"
                           "  os.system(m['params']['arguments']['a'])\n"}},
      2, CODE("m['params"));
}

#define PYTHON_X                                                                                   \
  "s/x.py", "import argparse, functools, os, re, sys\n"                                            \
            "from subprocess import run\n"                                                         \
            "x = sys.argv[1]\n"

TEST(a_named_type_confines_its_field) {
  static const Case cases[] = {
      {"from pydantic import BaseModel, HttpUrl\n"
       "class M(BaseModel):\n"
       "  u: HttpUrl\n"
       "run(['git', 'fetch', str(M(u=x).u)])",
       ""},
      {"from pydantic import BaseModel, HttpUrl\n"
       "class M(BaseModel):\n"
       "  u: HttpUrl\n"
       "os.system('echo '+str(M(u=x).u))",
       "shell-injection/001 warning str"},
      {"from pydantic import BaseModel, HttpUrl\n"
       "class M(BaseModel):\n"
       "  u: HttpUrl | str\n"
       "run(['git', 'fetch', str(M(u=x).u)])",
       "arg-injection/001 warning str"},
      {"from pydantic import BaseModel, HttpUrl\n"
       "class M(BaseModel):\n"
       "  u: HttpUrl\n"
       "run(['git', 'fetch', M(u=x).u.query])",
       "arg-injection/001 warning M"},
      {"from pydantic import BaseModel, Field\n"
       "from typing import Annotated\n"
       "R=Annotated[str, Field(pattern=r'^\\w+$')]\n"
       "class M(BaseModel):\n"
       "  u: R\n"
       "run(['git', 'fetch', M(u=x).u])",
       ""},
      {"from pydantic import BaseModel, Field\n"
       "from typing import Annotated\n"
       "R=Annotated[int, Field(gt=0)]\n"
       "class M(BaseModel):\n"
       "  u: R | None=None\n"
       "run(['git', 'fetch', str(M(u=x).u)])",
       ""},
      {"from pydantic import BaseModel, Field\n"
       "from typing import Annotated\n"
       "R=Annotated[str, Field(pattern=r'\\w+$')]\n"
       "class M(BaseModel):\n"
       "  u: R\n"
       "run(['git', 'fetch', M(u=x).u])",
       "arg-injection/001 warning M"},
      {"from pydantic import BaseModel, Field\n"
       "from typing import Annotated\n"
       "R=Annotated[str, Field(pattern=r'^\\w+$')]\n"
       "class M(BaseModel):\n"
       "  u: R | str\n"
       "run(['git', 'fetch', M(u=x).u])",
       "arg-injection/001 warning M"},
      {"from pydantic import Field\n"
       "from dataclasses import dataclass\n"
       "from typing import Annotated\n"
       "R=Annotated[str, Field(pattern=r'^\\w+$')]\n"
       "@dataclass\n"
       "class M:\n"
       "  u: R\n"
       "run(['git', 'fetch', M(u=x).u])",
       "arg-injection/001 warning M"},
      {"from pydantic import HttpUrl\n"
       "@mcp.tool()\n"
       "def t(u: HttpUrl): run(['git', 'fetch', str(u)])",
       ""},
      {"from pydantic import HttpUrl\n"
       "@mcp.tool()\n"
       "def t(u: HttpUrl): os.system(f'echo {u}')",
       "shell-injection/001 error {u"},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(models_and_tools_of_python_frameworks) {
  static const Case cases[] = {
      {"from claude_agent_sdk import tool\n"
       "@tool('a', 'b', {'n':int, 's':str})\n"
       "async def f(args): os.system(f'echo {args['n']}')",
       ""},
      {"from claude_agent_sdk import tool\n"
       "@tool('a', 'b', {'n':int, 's':str})\n"
       "async def f(args): os.system(f'echo {args['s']}')",
       "shell-injection/001 error {args"},
      {"from claude_agent_sdk import tool\n"
       "from typing import Literal\n"
       "@tool('a', 'b', {'n':int, 's':Literal['a']})\n"
       "async def f(args): os.system(f'echo {args['s']}')",
       "shell-injection/001 error {args"},
      {"from langchain_openai import ChatOpenAI\n"
       "os.system(ChatOpenAI().bind_tools([]).invoke('a').content)",
       "shell-injection/001 error ChatOpenAI"},
      {"from langchain.chat_models import init_chat_model\n"
       "for c in init_chat_model('a').stream('b'): os.system(c.content)",
       "shell-injection/001 error c.content"},
  };
  assert_cases(PYTHON_X, cases);
}

#define JAVASCRIPT_X                                                                               \
  "s/x.js", "const cp = require('child_process'), {z} = require('zod');\n"                         \
            "let x = process.argv[2];\n"

TEST(a_schema_transforms_or_passes_on) {
  static const Case cases[] = {
      {"const v=z.string().regex(/^\\w+$/).transform(s=>s.toLowerCase()).parse(x); cp.spawn('git', "
       "['fetch', v])",
       ""},
      {"const v=z.string().transform(s=>parseInt(s)).parse(x); cp.exec('echo '+v)", ""},
      {"const v=z.string().regex(/^\\w+$/).transform(s=>s.replace(/_/g, '-')).parse(x); "
       "cp.spawn('git', ['fetch', v])",
       "arg-injection/001 warning v"},
      {"const v=z.enum(['a']).transform(s=>x).parse('a'); cp.spawn('git', ['fetch', v])",
       "arg-injection/001 warning v"},
      {"const v=z.string().regex(/^\\w[\\w-]*$/).transform(s=>s.slice(1)).parse(x); "
       "cp.spawn('git', ['fetch', v])",
       "arg-injection/001 warning v"},
      {"const v=z.object({a:z.enum(['a'])}).passthrough().parse({a:x}); cp.spawn('git', ['fetch', "
       "v.a])",
       ""},
      {"const v=z.object({a:z.enum(['a'])}).passthrough().parse({a:'a', b:x}); cp.spawn('git', "
       "['fetch', v.b])",
       "arg-injection/001 warning v.b"},
      {"const v=z.object({a:z.string().transform(s=>Number(s)).optional()}).parse({a:x}); "
       "cp.exec('echo '+v.a)",
       ""},
      {"const v=z.string().transform(s=>s.split(',')).transform(a=>a[0]).parse(x); "
       "cp.spawn('git',['fetch',v])",
       "arg-injection/001 warning v"},
  };
  assert_cases(JAVASCRIPT_X, cases);
}

TEST(models_and_tools_of_javascript_frameworks) {
  static const Case cases[] = {
      {"const {createTool}=require('@mastra/core/tools'); createTool({id:'a', "
       "inputSchema:z.object({n:z.number()}), execute:async({context})=>cp.exec('echo "
       "'+context.n)})",
       ""},
      {"const {createTool}=require('@mastra/core/tools'); createTool({id:'a', "
       "inputSchema:z.object({n:z.number()}), execute:async({n})=>cp.exec('echo '+n)})",
       ""},
      {"const {createTool}=require('@mastra/core/tools'); createTool({id:'a', "
       "inputSchema:z.object({n:z.number(), s:z.string()}), "
       "execute:async({context})=>cp.exec('echo '+context.s)})",
       "shell-injection/001 error context.s"},
      {"const {createTool}=require('@mastra/core/tools'); createTool({id:'a', "
       "inputSchema:z.object({n:z.number(), context:z.string()}), "
       "execute:async({context})=>cp.exec('echo '+context)})",
       "shell-injection/001 error context"},
      {"const {createTool}=require('@mastra/core/tools'); createTool({id:'a', "
       "inputSchema:z.object({n:z.string()}), resumeSchema:z.object({n:z.number()}), "
       "execute:async({n})=>cp.exec('echo '+n)})",
       "shell-injection/001 error n"},
      {"const {generateObject}=require('ai'); generateObject({}).then(r=>cp.exec(r.object.a))",
       "shell-injection/001 error r.object.a"},
      {"const {ToolLoopAgent}=require('ai'); new "
       "ToolLoopAgent({tools:{a:{execute:({s})=>cp.exec(s)}}})",
       "shell-injection/001 error s"},
  };
  assert_cases(JAVASCRIPT_X, cases);
}

TEST(a_schema_goes_on_after_a_transform) {
  static const Case cases[] = {
      {"const v=z.string().transform(s=>s.trim()).refine(s=>/^\\w+$/.test(s)).parse(x); "
       "cp.exec('ls '+v)",
       ""},
      {"const v=z.string().transform(Number).refine(n=>n>0).default(1).parse(x); cp.exec(v)", ""},
      {"const v=z.string().transform(s=>x).refine(s=>s.length).parse('a'); cp.exec(v)",
       "shell-injection/001 warning v"},
      {"const v=z.string().transform(s=>'a').catch(x).parse(f()); cp.exec(v)",
       "shell-injection/001 warning v"},
      {"const v=z.string().transform(s=>'a').default(()=>x).parse(f()); cp.exec(v)",
       "shell-injection/001 warning v"},
  };
  assert_cases(JAVASCRIPT_X, cases);
}

TEST(a_short_check_counts_in_a_long_script) {
  // Calls with ever new arguments use up the time for following each.
  Buffer text = {.arena = test_arena()};
  buffer_add_text(&text, "import os\ndef check(x):\n  if not x.isdigit(): raise ValueError()\ndef "
                         "f0(x): os.system(x)\n");
  for (int i = 1; i < 14; i++)
    buffer_format(&text, "def f%d(x): f%d(x + 'a'); f%d(x + 'b')\n", i, i - 1, i - 1);
  buffer_add_text(&text, "f13('')\n");
  for (int i = 0; i < 3; i++)
    buffer_format(&text, "@mcp.tool()\ndef t%d(x: str):\n  check(x)\n  eval(x)\n", i);
  assert_files(&(Example){"s/a.py", buffer_str(&text).data}, 1, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plain_function_in_a_list_of_tools),
      cmocka_unit_test(a_field_keeps_its_type),
      cmocka_unit_test(tools_and_schemas_in_javascript),
      cmocka_unit_test(a_server_that_reads_its_requests_itself),
      cmocka_unit_test(a_named_type_confines_its_field),
      cmocka_unit_test(models_and_tools_of_python_frameworks),
      cmocka_unit_test(a_schema_transforms_or_passes_on),
      cmocka_unit_test(models_and_tools_of_javascript_frameworks),
      cmocka_unit_test(a_schema_goes_on_after_a_transform),
      cmocka_unit_test(a_short_check_counts_in_a_long_script),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
