// The Python reader, seen through the rules.
#include "lint/model/limits.h"
#include "tests/support/cases.h"

#define SCRIPT "s/x.py", "import os, re, shlex, sys\nfrom subprocess import run\nv = sys.argv[1]\n"
#define OPTION(at) "arg-injection/001 warning " at
#define CODE(at) "shell-injection/001 warning " at

TEST(each_group_of_a_match_holds_its_own_text) {
#define MATCH "m = re.search(r'(?:a|b) ([0-9a-f]+) (\\S+)', v)\n"
  static const Case cases[] = {
      {MATCH "if m: run(['git', 'log', m.group(1)])", ""},
      {"for a in re.compile(r'^\\[.*?\\b([0-9a-f]+)', re.M).findall(v): run(['git', 'log', a])",
       ""},
      {"if re.search(r'^([0-9a-f]+)$', v, re.M): run(['git', 'log', v])", OPTION("v])")},
      {MATCH "if m: run(['git', 'log', m.group(2)])", OPTION("m.group")},
      {"for m in re.finditer(r'(\\d+) .*', v): os.system(m[1]); os.system(m[0])", CODE("m[0]")},
      {MATCH "if v: m = re.search(r'(\\S+)', v)\nrun(['git', 'log', m.group(1)])",
       OPTION("m.group")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(the_first_field_of_a_log_line_is_a_hash) {
#define LOG(format, body)                                                                          \
  "for line in run(['git', 'log', '--format=" format "']).stdout.splitlines():\n  " body
#define OUTSIDERS(at) "arg-injection/001 error " at
  static const Case cases[] = {
      {LOG("%H|%s", "a, b = line.split('|', 1); run(['git', 'show', a])"), ""},
      {LOG("%h %s", "run(['git', 'show', line.partition(' ')[0]])"), ""},
      {LOG("%H|%s", "a, b = line.split('|', 1); run(['git', 'show', b])"), OUTSIDERS("b]")},
      {LOG("%H|%s", "run(['git', 'show', line[41:].split('|')[0]])"), OUTSIDERS("line[")},
      {LOG("%s|%H", "run(['git', 'show', line.split('|')[0]])"), OUTSIDERS("line.")},
      {LOG("%H|%b", "run(['git', 'show', line.split('|')[0]])"), OUTSIDERS("line.")},
      {LOG("%H%n%s", "run(['git', 'show', line])"), OUTSIDERS("line]")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(every_way_to_start_a_process) {
  static const Case cases[] = {
      {"run(['git', 'log', v])", OPTION("v])")},
      {"run(args=('git', 'log', v))", OPTION("v))")},
      {"import subprocess as s\ns.Popen(['git', 'log', v])", OPTION("v])")},
      {"from subprocess import check_call as go\ngo(['git', 'log', v])", OPTION("v])")},
      {"from subprocess import *\ncall(['git', 'log', v])", OPTION("v])")},
      {"os.system('ls ' + v)", CODE("v)")},
      {"os.popen(f'ls {v}')", CODE("{v}")},
      {"os.execvp('git', ['git', 'log', v])", OPTION("v])")},
      {"os.execlp('git', 'git', 'log', v)", OPTION("v)")},
      {"os.spawnlp(os.P_WAIT, 'git', 'git', 'log', v)", OPTION("v)")},
      {"import asyncio\nasync def f():\n  await asyncio.create_subprocess_exec('git', 'log', v)",
       OPTION("v)")},
      {"import asyncio\nasyncio.create_subprocess_shell('a | b %s' % v)", CODE("%s")},
      {"run(['sh', '-c', 'a {}'.format(v)])", CODE("{}")},
      {"run(['sh'], input=v)", CODE("run(['sh']")},
      {"run(v)", "arg-injection/003 warning v)"},
      {"run(['ls'], env={**os.environ, 'LD_PRELOAD': v})", "env-injection/001 warning "
                                                           "run(['ls']"},
      {"eval(v)", CODE("v)")},
      {"def run(x): pass\nrun(['git', 'log', v])", ""},
      {"print(['git', 'log', v])", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(lists_and_strings_built_in_steps) {
  static const Case cases[] = {
      {"a = []\nfor x in sys.argv: a.append(x)\nif os.name: a = [{}]\nb = a[0]\nos.system(b)",
       CODE("b)")},
      {"a = ['git', 'fetch', '--']\na.insert(-1, v)\nrun(a)", OPTION("a)")},
      {"a = ['git', 'fetch', '--', 'o']\na.insert(-1, v)\nrun(a)", ""},
      {"a = ['git', 'fetch', 'X', '--']\na[a.index('X')] = v\nrun(a)", OPTION("a)")},
      {"a = ['git', 'fetch', '--']\nrun(a[:-1] + [v])", OPTION("v])")},
      {"a = ['git', 'fetch', '--', 'o']\nrun(a[:3] + [v])", ""},
      {"os.system('ssh h ' + shlex.quote('sh -c ' + shlex.quote('echo ' + v)))", CODE("shlex")},
      {"os.system('sh -c ' + shlex.quote(f'echo \"{shlex.quote(v)}\"'))", CODE("shlex")},
      {"os.system(' '.join(sorted(['x', 'y', v])[:2]))", CODE("' '")},
      {"f = re.I | re.A\nif os.name: f |= re.M\nif re.match(r'^\\w+$', v, f): os.system('a ' + v)",
       CODE("v)")},
      {"run(['git', 'log', re.sub('^-+', '', v).strip()])", OPTION("re.sub")},
      {"a = []\na[os.name] = v\nos.system(a[0])", CODE("a[0]")},
      {"class Line(str): pass\nos.system(Line(v))", CODE("Line(v")},
      {"def f(a): os.system(a)\ngetattr(sys.modules[__name__], 'f')(v)", CODE("a)")},
      {"a = ['git', 'fetch', '--', 'o']\na[2:2] = [v]\nrun(a)", OPTION("a)")},
      {"a = ['git', 'fetch', '--', 'o']\na[3:] = [v]\nrun(a)", ""},
      {"run([a for a in ['git', 'fetch', '--' if os.name else None, v] if a])", OPTION("v] if")},
      {"os.system('sh -c ' + shlex.quote('echo ' + v))", CODE("shlex")},
      {"os.system('sh -c ' + shlex.quote('echo ' + shlex.quote(v)))", ""},
      {"os.system('echo ' + shlex.quote(\"it's; \" + v))", ""},
      {"c = ['git']\nc += ['log']\nc.append(v)\nrun(c)", OPTION("c)")},
      {"c = ['git', 'log']\nif v:\n  c.extend(['--author', v])\nrun(c)", ""},
      {"c = ['git', 'log', v]\nc.insert(2, '--')\nrun(c)", ""},
      {"run(['git', 'log'] + sys.argv[1:])", OPTION("['git'")},
      {"run(['git', 'log', '--', *sys.argv[1:]])", ""},
      {"run(['git', 'log', f'v{v}', 'a/%s' % v, f'{len(v)}', '%d' % v])", ""},
      {"run(shlex.split(f'git log v{v}'))", OPTION("{v}")},
      {"run(shlex.split(f'git log v{shlex.quote(v)}'))", ""},
      {"run(f'git log v{v}'.split())", OPTION("{v}")},
      {"os.system(' '.join(['ls', v]))", CODE("' '.join")},
      {"os.system(shlex.join(['cat', v]))", ""},
      {"os.system(f'git log {shlex.quote(v)}')", OPTION("{shlex")},
      {"os.system(f'cat \"{shlex.quote(v)}\"')", CODE("{shlex")},
      {"for c in [['ls'], ['git', 'log', v]]:\n  run(c)", OPTION("c)")},
      {"d = {'a': 'main', 'b': v}\nrun(['git', 'log', d['a']])", ""},
      {"d = {'a': 'main'}\nrun(['git', 'log', d[v]])", ""},
      {"run(['git', 'log', os.path.abspath(v), os.path.join('a', v)])", ""},
      {"run(['git', 'log', re.sub(r'[^a-z]', '', v)])", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(sources) {
#define PARSER "import argparse\np = argparse.ArgumentParser()\n"
  static const Case cases[] = {
      {PARSER "p.add_argument('-r', '--my-ref')\nrun(['git', 'log', p.parse_args().my_ref])",
       OPTION("p.parse")},
      {PARSER "p.add_argument('n', type=int)\nrun(['git', 'log', str(p.parse_args().n)])", ""},
      {PARSER "p.add_argument('r', choices=['a'])\nrun(['git', 'log', p.parse_args().r])", ""},
      {PARSER "p.add_argument('r', nargs='+')\nrun(['git', 'log', '-n', *p.parse_args().r])",
       OPTION("['git'")},
      {PARSER "def go(a):\n  run(['git', 'log', a.r])\np.add_argument('r')\n"
              "p.set_defaults(f=go)\na = p.parse_args()\na.f(a)",
       OPTION("a.r")},
      {"for l in sys.stdin:\n  run(['git', 'log', l.strip()])", OPTION("l.strip")},
      {"import json\nrun(['git', 'log', json.load(sys.stdin)['ref']])", OPTION("json.load")},
      {"run(['git', 'log', os.environ['REF'], open(v).read()])", ""},
      {"import click\n@click.command()\n@click.option('-a', '--a-b', "
       "type=click.Choice(['x']))\n@click.option('--n', default=1)\n@click.option('--f', 'g', "
       "is_flag=True)\n@click.argument('K', type=int)\ndef main(a_b, n, g, k):\n  run(['git', "
       "'log', a_b, n, g, k])",
       ""},
      {"import click\n@click.command()\n@click.option('--r', default='a')\n@click.option('--n', "
       "'m', type=int)\ndef main(r, m):\n  run(['git', 'log', m, r])",
       OPTION("r])")},
      {"import click\n@click.command()\n@click.option('--a/--no-a')\n@click.option('-v', "
       "count=True)\ndef main(a, v):\n  run(['git', 'log', a, v])",
       ""},
      {"import click\n@click.command()\ndef main(r):\n  run(['git', 'log', r])", OPTION("r])")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(checks_confine_their_own_path) {
#define USE "\nrun(['git', 'log', v])"
  static const Case cases[] = {
      {"if v.startswith('-'):\n  sys.exit(1)" USE, ""},
      {"if v.startswith('-'):\n  print(1)" USE, OPTION("v])")},
      {"if v not in ('a', 'b'):\n  raise ValueError(v)" USE, ""},
      {"if not re.fullmatch(r'\\w+', v):\n  v = 'a'" USE, ""},
      {"if not re.match(r'\\w+', v):\n  exit()\nos.system('a ' + v)", CODE("v)")},
      {"R = re.compile('^[0-9]+$')\nassert R.search(v) is not None" USE, ""},
      {"try:\n  int(v)\nexcept ValueError:\n  sys.exit(1)" USE, ""},
      {"try:\n  int(v)\nexcept ValueError:\n  pass" USE, OPTION("v])")},
      {"def ok(s):\n  return s.isalnum()\nif not ok(v):\n  exit()" USE, ""},
      {"def check(s):\n  if s[0] == '-':\n    exit()\ncheck(v)" USE, ""},
      {"if not sys.argv[2].isdigit():\n  exit()\nrun(['git', 'log', sys.argv[2]])", ""},
      {"match v:\n  case 'a' | 'b':\n    pass\n  case _:\n    exit()" USE, ""},
      {"class S:\n  def __init__(s, a): s.a = a; s.b = 'b'\ndef f(a):\n  if a[0]: return S(a)\n"
       "  return f(a[1:])\nv = f(v).b" USE,
       ""},
      {"match v:\n  case 'a' | 'b' as w:\n    v = w\n  case _:\n    exit()" USE, ""},
      {"v = v if v.isdigit() else '1'" USE, ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(functions_and_classes) {
  static const Case cases[] = {
      {"def f(r):\n  run(['git', 'log', r])\nf('a')", ""},
      {"def f(r='a'):\n  run(['git', 'log', r])\nf()\nf(r=v)", OPTION("r])")},
      {"def git(*a):\n  run(['git', *a])\ngit('log', '--', v)", ""},
      {"def git(*a):\n  run(['git', *a])\ngit('log', v)", OPTION("['git'")},
      {"def get():\n  return v\nrun(['git', 'log', get()])", OPTION("get()]")},
      {"def add(c):\n  c.append(v)\nc = ['git', 'log']\nadd(c)\nrun(c)", OPTION("c)")},
      {"def f(r):\n  f(r)\n  run(['git', 'log', r])\nf(v)", OPTION("r])")},
      {"def main():\n  run(['git', 'log', v])", OPTION("v])")},
      {"class A:\n  def __init__(s, r):\n    s.r = r\n  def go(s):\n    run(['git', 'log', "
       "s.r])\nA(v).go()",
       OPTION("s.r]")},
      {"r = 'a'\ndef f():\n  global r\n  r = v\nf()\nrun(['git', 'log', r])", OPTION("r])")},
      {"list(map(lambda r: run(['git', 'log', r]), sys.argv))", OPTION("r])")},
      {"def f(:\nrun(['git', 'log', 'a'])", "syntax/001 warning :"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_partial_call_keeps_its_arguments) {
  static const Case cases[] = {
      {"run = functools.partial(subprocess.run, check=True)\nrun([\"git\", \"log\", sys.argv[1]])",
       "arg-injection/001 warning sys.argv"},
      {"run = functools.partial(subprocess.run, shell=True)\nrun(\"ls | wc \" + sys.argv[1])",
       "shell-injection/001 warning sys.argv"},
      {"run = functools.partial(subprocess.run, shell=True)\nrun([\"ls\", sys.argv[1]], "
       "shell=False)",
       ""},
  };
  assert_cases("s/x.py", "import functools, subprocess, sys\n", cases);
}

TEST(state_is_shared_and_kept_through_exceptions) {
  static const Case cases[] = {
      {"a = ['git', 'log']; b = a; b.append(v); run(a)", OPTION("a)")},
      {"a = ['git', 'log']; b = list(a); b.append(v); run(a)", ""},
      {"r = 'x'\ntry:\n  r = v\n  f()\n  r = 'y'\nexcept E:\n  run(['git', 'log', r])",
       OPTION("r])")},
      {"import contextlib\nwith contextlib.suppress(E):\n  int(v)\nrun(['git', 'log', v])",
       OPTION("v])")},
      {"match sys.argv:\n  case [_, r]: run(['git', 'log', r])", OPTION("r])")},
      {"try:\n  from subprocess import call\nexcept ImportError:\n  call = None\ncall(['git', "
       "'log', v])",
       OPTION("v])")},
      {"def f(r=v): run(['git', 'log', r])\nf()", OPTION("r])")},
      {"class A:\n  def __init__(s, r): s._r = r\n  @property\n  def r(s): return s._r\n"
       "class B(A):\n  def __init__(s): super().__init__(v)\nrun(['git', 'log', B().r])",
       OPTION("B().r")},
      {"import other\nrun(['git', 'log', other.f(v)])", OPTION("other.f")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(frameworks_call_functions_with_what_they_are_given) {
  static const Case cases[] = {
      {"import typer\ndef f(r: str, n: int): run(['git', 'log', n, r])\ntyper.run(f)",
       OPTION("r])")},
      {"import fire\ndef f(r): run(['git', 'log', r])\nfire.Fire()", OPTION("r])")},
      {"import optparse\no, a = optparse.OptionParser().parse_args()\nrun(['git', 'log', o.r])",
       OPTION("o.r")},
      {"from langchain_core.tools import tool\n@tool\ndef f(r): os.system('ls ' + r)",
       "shell-injection/001 error r)"},
      {"@server.tool()\ndef f(n: int): os.system(f'ls {n}')", ""},
      {"import git\ngit.Repo('.').git.ls_remote(v)", OPTION("v)")},
      {"import git\ngit.Repo(v).git.log('--', v)", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(tools_and_git) {
  static const Case cases[] = {
      {"class Mode(enum.Enum): A = 1\n@mcp.tool()\ndef f(a: Mode, c: Context): os.system(f'ls {a} "
       "{c.id}')",
       ""},
      {"class In(Base):\n  n: int\n  s: str\n@mcp.tool()\ndef f(a: In): os.system(f'ls {a.n} "
       "{a.s}')",
       "shell-injection/001 error {a.s}"},
      {"from typing import Literal\nK = Literal['a', 'b']\n@mcp.tool\ndef f(a: K): os.system('ls ' "
       "+ a)",
       ""},
      {"@mcp.tool\ndef f(a: Annotated[str, Field(pattern=r'^\\w+$')]): os.system('ls ' + a)", ""},
      {"@mcp.tool\ndef f(a: str = Field(pattern=r'^\\w+')): os.system('ls ' + a)",
       "shell-injection/001 error a)"},
      {"@mcp.tool\ndef f(a: str = Field(title=\"pattern='^x$'\")): os.system('ls ' + a)",
       "shell-injection/001 error a)"},
      {"import fire\ndef f(a: int): os.system('ls ' + a)\nfire.Fire(f)",
       "shell-injection/001 warning a)"},
      {"import anthropic\nfor b in anthropic.Anthropic().messages.create().content:\n  a = "
       "b.input['p']; os.system('ls ' + a)",
       "shell-injection/001 error a)"},
      {"class T(BaseTool):\n  def _run(self, a): os.system('ls ' + a)",
       "shell-injection/001 error a)"},
      {"import agents\ndef f(a): os.system('ls ' + a)\nagents.Agent(tools=[f])",
       "shell-injection/001 error a)"},
      {"@mcp.tool\ndef f(a): git.Repo().git.fetch(upload_pack=a)",
       "arg-injection/002 error git.Repo"},
      {"@mcp.tool\ndef f(a): git.Repo().git.log(n=a, author=a)", ""},
      {"def show(repo: git.Repo, a): repo.iter_commits(a)\n@mcp.tool\ndef f(a): show(find(), a)",
       "arg-injection/001 error a)"},
  };
  assert_cases("s/x.py", "import enum, git, os\nfrom langchain.tools import BaseTool\n", cases);
}

TEST(packages_are_followed) {
  static const char *const scripts[] = {
      "import sys, lib.deep\nlib.deep.run(sys.argv[1])\n",
      "import sys\nfrom app.lib.deep import run\nrun(sys.argv[1])\n",
      ("import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), 'lib'))\n"
       "import deep\ndeep.run(sys.argv[1])\n"),
  };
  for (size_t i = 0; i < COUNT_OF(scripts); i++) {
    const Example files[] = {{"s/app/x.py", scripts[i]},
                             {"s/app/lib/deep.py", "def run(a): eval(a)\n"}};
    assert_files(files, COUNT_OF(files), CODE("a)"));
  }
}

TEST(imports_for_a_type_checker_are_not_run) {
  const Example files[] = {{"s/x.py",
                            "import sys\nfrom a import run\nfrom typing import TYPE_CHECKING\n"
                            "if TYPE_CHECKING:\n  from b import run\nrun(sys.argv[1])\n"},
                           {"s/a.py", "def run(a): eval(a)\n"},
                           {"s/b.py", "def run(b): eval(b)\n"}};
  assert_files(files, COUNT_OF(files), CODE("a)"));
}

TEST(many_records_keep_their_members_apart) {
#define ROW "{'ref': 'main', 'title': v}, "
#define ROWS "for r in [" ROW ROW ROW ROW ROW ROW ROW ROW ROW ROW
  static const Case cases[] = {
      {ROWS ROW ROW ROW ROW ROW ROW ROW "]: run(['git', 'log', r['ref']])", ""},
      {ROWS ROW ROW ROW ROW ROW ROW "{'ref': v}]: run(['git', 'log', r['ref']])", OPTION("r['ref")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_a_call_passes_on) {
  static const Case cases[] = {
      {"t = run('cat', shell=True, input=v).stdout; eval(t)", CODE("t)")},
      {"def f(r): eval(r)\nwith Pool() as p: p.map(f, sys.argv[1:])", CODE("r)")},
      {"eval('{v}'.format(**locals()))", CODE("{v}")},
      {"import pexpect; pexpect.run('git log ' + v)", OPTION("v)")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(checks_by_a_table_a_removal_or_git) {
  static const Case cases[] = {
      {"if {'a': 1}.get(v) is None: exit()\neval(v)", ""},
      {"if {'a': 1}.get(v, 2): eval(v)", CODE("v)")},
      {"if v.replace('-', '').replace('_', '').isalnum(): eval(v)", ""},
      {"if v.replace('-', '').isalnum(): run(['git', 'log', v])", OPTION("v])")},
      {"if v.replace(';', '').isalnum(): eval(v)", CODE("v)")},
      {"run(['git', 'rev-parse', '--verify', v], check=True); run(['git', 'log', v, 'a'])", ""},
      {"if run(['git', 'cat-file', '-e', v]).returncode == 0: run(['git', 'log', v, 'a'])", ""},
      {"if not subprocess.call(['git', 'cat-file', '-e', v]): run(['git', 'log', v, 'a'])", ""},
      {"if run(['git', 'cat-file', '-e', v]).returncode != 0: run(['git', 'log', v, 'a'])",
       OPTION("v, 'a")},
      {"run(['git', 'rev-parse', '--verify', v]); run(['git', 'log', v, 'a'])", OPTION("v, 'a")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_check_of_one_value_leaves_the_others) {
  static const Case cases[] = {
      {"r = run(['cat'], input=v)\nif not r.stderr: eval(r.stdout)", CODE("r.stdout)")},
      {"m = re.match(r'(?P<n>.):(?P<a>.*)', v); int(m.group('n')); eval(m.group('a'))",
       CODE("m.group('a")},
      {"m = re.match(r'(?P<n>.):(?P<a>.*)', v); int(m.group('a')); eval(m.group('a'))", ""},
      {"if not v.startswith('-'): run(['git', 'log', v.strip()])", OPTION("v.strip")},
      {"h = v if g() else None\nif not h: eval(v)", CODE("v)")},
      {"for a in set(sys.argv) - {'b'}: eval(a)", CODE("a)")},
      {"import pathlib; eval(pathlib.Path(v).suffix)", CODE("pathlib.Path(v)")},
      {"for o, a in getopt.getopt(sys.argv[1:], 'c:r:')[0]:\n  if o == '-c': c = a\n  else: r = "
       "a\nif c == 'a': eval(r)",
       CODE("r)")},
      {"p = []\nfor a in sys.argv[1:]: p.append(a)\nif p[0] == 'a': eval(p[1])", CODE("p[1]")},
      {"p = []\nfor a in sys.argv[1:]: p.append(a)\nif p[0] == 'a': eval(p[0])", ""},
      {"o = dict(a.split('=') for a in sys.argv[1:])\nif o['c'] == 'a': eval(o['r'])",
       CODE("o['r']")},
      {"o = dict(a.split('=') for a in sys.argv[1:])\nif o['c'] == 'a': eval(o['c'])", ""},
      {"if sys.argv[1] == 'a':\n  sys.argv.pop(1)\n  eval(sys.argv[1])", CODE("sys.argv[1])")},
      {"if v and not v.isalnum(): exit()\neval(v)", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_runs_later_sees_later_values) {
  static const Case cases[] = {
      {"import atexit\nr = 'a'\natexit.register(lambda: eval(r))\nr = v", CODE("r))")},
      {"class W:\n  def __init__(s, **k): s.__dict__.update(k)\n  def __exit__(s, *a): "
       "eval(s.r)\nwith W(r=v): pass",
       CODE("s.r)")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_check_of_a_slice_is_none_of_the_list) {
#define REJECT ":\n  if x.startswith('-'): sys.exit(1)\nrun(['git', 'log', *a])"
  static const Case cases[] = {
      {"a = sys.argv[1:]\nfor x in a[:2]" REJECT, OPTION("['git")},
      {"a = sys.argv[1:]\nfor x in a[:]" REJECT, ""},
      {"run(['git', 'log', os.path.join('.', v)])", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_template_begins_with_its_own_text) {
#define FILLED "t = open('t.md').read().replace('{v}', v)\n"
  static const Case cases[] = {
      {FILLED "run(['git', 'log', t])", ""},
      {FILLED "os.system(t)", CODE("t)")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_large_package_is_read_as_far_as_it_is_used) {
  const char *large = arena_format(test_arena(), "#%*s\n", LIMIT_EAGER_IMPORT_BYTES, "");
  static const struct {
    const char *use;
    const char *expected;
  } uses[] = {
      {"app.run(sys.argv[1])", CODE("a)")},
      {"from app import run as go\ngo(sys.argv[1])", CODE("a)")},
      {"app.Tool().go(sys.argv[1])", CODE("b)")},
      {"app.either(sys.argv[1])", CODE("a)")},
      {"eval(app.NAME)", CODE("app.NAME")},
      {"app.round_trip(sys.argv[1])", CODE("a)")},
      {"app.unused", CODE("sys.argv[2]")},
      {"app.run('1')", ""},
  };
  for (size_t i = 0; i < COUNT_OF(uses); i++) {
    const Example files[] = {
        {"s/x.py", arena_format(test_arena(), "import sys, large, app\n%s\n", uses[i].use)},
        {"s/large.py", large},
        {"s/app/__init__.py", "from .deep import run, NAME, round_trip\nfrom .tool import Tool\n"
                              "from . import unused\n"
                              "try: from fast import either\n"
                              "except ImportError: from .deep import run as either\n"},
        {"s/app/deep.py", "import sys\nfrom . import run as again\nNAME = sys.argv[1]\n"
                          "def run(a): eval(a)\ndef round_trip(v): again(v)\n"
                          "class Base:\n  def go(self, b): eval(b)\n"},
        {"s/app/tool.py", "from .deep import Base\nclass Tool(Base): pass\n"},
        {"s/app/unused.py", "import sys\neval(sys.argv[2])\n"}};
    assert_files(files, COUNT_OF(files), uses[i].expected);
  }
}

TEST(repr_and_json_are_literals) {
  static const Case cases[] = {
      {"exec(f'a({json.dumps(v)})')", ""},
      {"exec('a(' + repr(v) + ')')", ""},
      {"exec(f'a({v!r})')", ""},
      {"exec(f'a({v!r:>9})')", ""},
      {"import json, yaml; exec(yaml.safe_load(json.dumps(v)))", CODE("yaml")},
      {"subprocess.run(shlex.split(f'python3 -c \"a({json.dumps(v)})\"'))",
       "arg-injection/002 warning {json"},
      {"exec(f'a(\"{v!r}\")')", CODE("{v!r")},
      {"if v == re.sub(r'\\W', '', v): exec('a' + v)", ""},
      {"if v != re.sub(r'\\W', '', v): exec('a' + v)", CODE("v)")},
      {"exec('a' + '_'.join(re.split(r'\\W+', v)))", ""},
  };
  assert_cases("s/x.py", "import json, re, shlex, subprocess, sys\nv = sys.argv[1]\n", cases);
}

TEST(a_list_is_spread_in_what_is_yielded) {
  static const Case cases[] = {
      {"def f(): yield 1, *[v]\nfor a in f(): eval(a[1])", CODE("a[1]")},
  };
  assert_cases("s/x.py", "import sys\nv = sys.argv[1]\n", cases);
}

TEST(a_script_starts_one_beside_itself) {
  static const Example files[] = {
      {"s/SKILL.md", "```sh\npython3 a.py \"$(git log -1 --format=%s)\"\n```\n"},
      {"s/a.py",
       "import subprocess, sys\nfrom pathlib import Path\n"
       "subprocess.run([sys.executable, Path(__file__).with_name('b.py'), sys.argv[1]])\n"},
      {"s/b.py", "import sys\neval(sys.argv[1])\n"},
  };
  assert_files(files, COUNT_OF(files), "shell-injection/001 error sys.argv[1])");
}

TEST(a_wrapper_hands_its_arguments_on) {
  static const Case cases[] = {
      {"def logged(f):\n  def g(*a, **k): return f(*a, **k)\n  return g\n@mcp.tool()\n@logged\ndef "
       "t(n: str): eval(n)",
       "shell-injection/001 error n)"},
      {"def logged(f):\n  def g(*a, **k): return f(*a, **k)\n  return g\n@mcp.tool()\n@logged\ndef "
       "t(n: int): eval(n)",
       ""},
      {"def logged(f):\n  def g(*a, **k): return f(*a, **k)\n  return g\nclass S:\n  @logged\n  "
       "def m(self, n): eval(n)\nS().m(v)",
       CODE("n)")},
      {"def make(p):\n  def t(n): run([p, n])\n  return "
       "t\nmcp.tool()(make('echo'))\nmcp.tool()(make('git'))",
       "arg-injection/001 error n]"},
      {"import click\n@click.command()\n@click.pass_context\ndef f(ctx): eval(ctx.obj['a'])", ""},
      {"@mcp.tool()\ndef t(e: dict): run(['ls'], env={**os.environ, **e})",
       "env-injection/001 error run"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_check_leaves_what_it_lets_through) {
  static const Case cases[] = {
      {"p = shlex.split(v)\nif p[0] in ('ls', 'cat'): run(p)", ""},
      {"p = shlex.split(v)\nif p[0] in ('ls', 'git'): run(p)", OPTION("p)")},
      {"eval(shlex.split(v)[1])", CODE("shlex")},
      {"if v in ('a', 'b'): run([v, sys.argv[2]])", ""},
      {"run(['git', 'log', ''.join(c for c in v if c.isalnum() or c in '_.')])", ""},
      {"run(['git', 'log', ''.join(c for c in v if c.isalnum() or c in '_-')])", OPTION("''")},
      {"if isinstance(v, (int, float)): eval(v)", ""},
      {"if isinstance(v, (int, str)): eval(v)", CODE("v)")},
      {"from pydantic import BaseModel\nclass A(BaseModel):\n  n: int\n  s: str\na = "
       "A.model_validate_json(v)\neval(a.n); eval(a.s)",
       CODE("a.s")},
      {"class A:\n  n: int\neval(A(n=v).n)", CODE("A(n")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_check_may_return_a_message) {
  static const Case cases[] = {
      {"def fault(r):\n  if r.startswith('-'): return 'bad'\n  return None\nif not fault(v): "
       "run(['git', 'log', v])",
       ""},
      {"def fault(r):\n  if r.startswith('-'): return 'bad'\n  return None\nif fault(v) is None: "
       "run(['git', 'log', v])",
       ""},
      {"def fault(r):\n  if r.startswith('-'): return 'bad'\n  return None\nif fault(v): "
       "run(['git', 'log', v])",
       OPTION("v])")},
      {"def test(r):\n  if r.startswith('-'): return False, 'bad'\n  return True, ''\nok, why = "
       "test(v)\nif ok: run(['git', 'log', v])",
       ""},
      {"def test(r):\n  if r.startswith('-'): return False, 'bad'\n  return True, ''\nok, why = "
       "test(v)\nif why: run(['git', 'log', v])",
       OPTION("v])")},
      {"def test(r):\n  if r.startswith('-'): return False, 'bad'\n  return True, ''\nok, why = "
       "test(v)\nif not ok: run(['git', 'log', v])",
       OPTION("v])")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(declared_types_are_resolved) {
  static const Case cases[] = {
      {"@mcp.tool()\ndef t(c: list[str]):\n  if any(x.startswith('-') for x in c): raise E\n  "
       "run(['git', 'log', *c])",
       ""},
      {"@mcp.tool()\ndef t(c: list[str]):\n  if c[0].startswith('-'): raise E\n  run(['git', "
       "'log', *c])",
       "arg-injection/001 error ["},
      {"from typing import Annotated\nN = Annotated[int, 1]\nS = Annotated[str, "
       "1]\n@mcp.tool()\ndef t(n: N, s: S): eval(n); eval(s)",
       "shell-injection/001 error s)"},
      {"import enum\nclass F(enum.Enum): a = 'a'\nclass A(M): f: F\n@mcp.tool()\ndef t(a: A): "
       "eval(a.f.value)",
       ""},
      {"import argparse\np = argparse.ArgumentParser()\np.add_argument('--a', type=int); "
       "p.add_argument('--a', type=str)\neval(p.parse_args().a)",
       CODE("p.parse")},
      {"import functools\ndef safe(f):\n  @functools.wraps(f)\n  def g(*a, **k): return f(*a, "
       "**k)\n  return g\ndef t(n): eval(n)\nmcp.add_tool(safe(t))",
       "shell-injection/001 error n)"},
      {"eval(parse(v).command)", CODE("parse")},
      {"run('ls | wc', shell=True, executable=v)", "arg-injection/003 warning run"},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_line_is_split_twice_and_text_is_escaped) {
  static const Case cases[] = {
      {"if shlex.split(v)[0] in ('date', 'wc'): run(shlex.split(v))", ""},
      {"e = v.replace('\"', '\\\\\"'); run(['osascript', '-'], input=f'say \"{e}\"')", ""},
      {"e = v.replace('\"', '\\\\\"'); run(['sh'], input=f'say \"{e}\"')", CODE("{e}")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_package_is_run_before_its_modules) {
  const Example files[] = {
      {"s/x.py", "from app.server import mcp\n"},
      {"s/app/server.py", "mcp = make()\n"},
      {"s/app/__init__.py", "from app.server import mcp\n@mcp.tool()\ndef t(n): eval(n)\n"}};
  assert_files(files, COUNT_OF(files), "shell-injection/001 error n)");
}

TEST(what_only_looks_like_a_check) {
  static const Case cases[] = {
      {"def fault(x):\n  if x.isalnum(): return None\n  return 'bad' if ' ' in x else None\nif not "
       "fault(v): eval(v)",
       CODE("v)")},
      {"import datetime; datetime.datetime.strptime(v, sys.argv[2]); eval(v)", CODE("v)")},
      {"import datetime; datetime.datetime.strptime(v, '%Y'); eval(v)", ""},
      {"class A(M): s: str\neval(A.model_validate(obj=v).s)", CODE("A.model")},
      {"import importlib; w = importlib.import_module('<wraps>')\n@w\ndef f(): eval(v)",
       CODE("v)")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(one_command_stores_a_value_for_another) {
  static const Case cases[] = {
      {"import typer; app = typer.Typer(); state = {}\n@app.callback()\ndef a(repo: str): "
       "state['r'] = repo\n@app.command()\ndef b(): eval(state['r'])",
       CODE("state['r'])")},
      {"import typer; app = typer.Typer(); state = {}\n@app.callback()\ndef a(repo: int): "
       "state['r'] = repo\n@app.command()\ndef b(): eval(state['r'])",
       ""},
      {"import click\n@click.group()\n@click.pass_context\ndef a(ctx, repo): ctx.obj = {'r': "
       "repo}\n@a.command()\n@click.pass_obj\ndef b(o): eval(o['r'])",
       CODE("o[")},
      {"import click\n@click.group()\n@click.pass_context\ndef a(ctx, repo): "
       "ctx.ensure_object(dict); ctx.obj['r'] = repo\n@a.command()\n@click.pass_context\ndef b(c): "
       "eval(c.obj['r'])",
       CODE("c.obj")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(each_declared_choice_of_program_is_judged) {
  static const Case cases[] = {
      {"import argparse; p = argparse.ArgumentParser(); p.add_argument('-s', choices=['echo', "
       "'sh'])\nsubprocess.run([p.parse_args().s, '-c', v])",
       CODE("v]")},
      {"import argparse; p = argparse.ArgumentParser(); p.add_argument('-s', choices=['echo', "
       "'true'])\nsubprocess.run([p.parse_args().s, '-c', v])",
       ""},
      {"import click\n@click.command()\n@click.option('--s', type=click.Choice(['sh']))\ndef a(s): "
       "subprocess.run([s, '-c', v])",
       CODE("v]")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(libraries_that_make_objects_of_programs) {
  static const Case cases[] = {
      {"import sh\nsh.git('fetch', v)", OPTION("v)")},
      {"import sh\nsh.git.fetch(v)", OPTION("v)")},
      {"from sh import git\nfetch = git.bake('fetch')\nfetch(v)", OPTION("v)")},
      {"import sh\nsh.Command('bash')('-c', 'ls ' + v)", CODE("v)")},
      {"import sh\nsh.bash(_in='ls ' + v)", CODE("v)")},
      {"import sh\nsh.git.fetch('origin', upload_pack=v)", "arg-injection/002 warning sh.git"},
      {"import sh\nsh.git.fetch('--', v, _cwd=v); sh.git.log(grep=v)", ""},
      {"import psutil\npsutil.Popen('ls ' + v, shell=True)", CODE("v,")},
      {"import a\na.run(v, shell=False); a.complete(v, shell='bash')", ""},
      {"import sympy\nsympy.sympify(v)", CODE("v)")},
      {"try: int(v)\nexcept ValueError as e: os.system(f'ls {e}')", CODE("{e}")},
      {"try: open(v)\nexcept OSError as e: os.system(f'ls {e.errno} {type(e).__name__}')", ""},
      {"import logging\ntry: logging.info(v)\nexcept OSError as e: os.system(f'ls {e}')", ""},
      {"from plumbum import local\nlocal['git']('fetch', v)", OPTION("v)")},
      {"from plumbum import local, FG\nlocal['git']['fetch', v] & FG", OPTION("v] &")},
      {"from plumbum.cmd import git\ngit['fetch'].with_cwd('a').run([v])", OPTION("v])")},
      {"from plumbum.cmd import echo, bash\n(echo[v] | bash)()", CODE("echo[")},
      {"from plumbum.cmd import git\ngit['fetch', '--', v]()", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(commands_for_another_machine) {
  static const Case cases[] = {
      {"import paramiko\nparamiko.SSHClient().exec_command(f'ls {v}')", CODE("{v}")},
      {"import paramiko\nparamiko.SSHClient().exec_command('ls -- ' + shlex.quote(v))", ""},
      {"from fabric import Connection\nConnection('h').sudo('ls ' + v)", CODE("v)")},
      {"import asyncssh\nasync def f():\n  async with asyncssh.connect('h') as c: await c.run('ls "
       "' + v)",
       CODE("v)")},
      {"box = find()\nbox.exec_run(['sh', '-c', 'ls ' + v])", CODE("v])")},
      {"box = find()\nbox.exec_run('git fetch ' + v)", OPTION("v)")},
      {"box = find()\nbox.exec_run(['git', 'fetch', '--', v])", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_program_that_an_annotation_chooses) {
  static const Case cases[] = {
      {"from typing import Literal, Annotated\nimport typing, pydantic\n@s.tool()\ndef f(p: "
       "Literal['git', 'echo'], r: str): run([p, 'fetch', r])",
       "arg-injection/001 error r])"},
      {"from typing import Literal, Annotated\nimport typing, pydantic\n@s.tool()\ndef f(p: "
       "typing.Literal['echo', 'git'], r: str): run([p, 'fetch', r])",
       "arg-injection/001 error r])"},
      {"from typing import Literal, Annotated\nimport typing, pydantic\nP = "
       "Annotated[Literal['echo', 'git'], 'a']\n@s.tool()\ndef f(p: P, r: str): run([p, 'fetch', "
       "r])",
       "arg-injection/001 error r])"},
      {"from typing import Literal, Annotated\nimport typing, pydantic\nclass "
       "A(pydantic.BaseModel):\n  p: Literal['echo', 'git']\n  r: str\n@s.tool()\ndef f(a: A): "
       "run([a.p, 'fetch', a.r])",
       "arg-injection/001 error a.r"},
      {"from typing import Literal, Annotated\nimport typing, pydantic\n@s.tool()\ndef f(p: "
       "Literal['git', 'echo'], r: str): run([p, 'fetch', '--', r])",
       ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(members_under_unknown_names_hide_no_method) {
  static const Case cases[] = {
      {"class A:\n  def __init__(self, k): setattr(self, k, 1)\n  def go(self, r): run(['git', "
       "'fetch', r])\nA(v).go(v)",
       OPTION("r])")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(a_shell_that_is_worked_out_may_be_none) {
  static const Case cases[] = {
      {"run(['git', 'fetch', v], shell=os.name == 'nt')", OPTION("v]")},
      {"def go(c): run(c, shell=isinstance(c, str))\ngo(['git', 'fetch', v])", OPTION("c, shell")},
      {"run(['git', 'fetch', v], shell=True)", ""},
      {"run([os.environ['SHELL'], '-c', 'ls ' + v])", CODE("v]")},
  };
  assert_cases(SCRIPT, cases);
}

TEST(schemes_fields_and_tables_are_checks) {
  static const Case cases[] = {
      {"from urllib.parse import urlparse\nif urlparse(v).scheme not in ('http', 'https'): "
       "sys.exit(1)\nrun(['git', 'log', v])",
       ""},
      {"from urllib.parse import urlparse\ndef ok(u):\n  p = urlparse(u)\n  return p.scheme == "
       "'http' or p.scheme == 'https'\nif not ok(v): sys.exit(1)\nrun(['git', 'log', v])",
       ""},
      {"from urllib.parse import urlparse\nif urlparse(v).scheme not in ('', 'https'): "
       "sys.exit(1)\nrun(['git', 'log', v])",
       "arg-injection/001 warning v]"},
      {"from urllib.parse import urlparse\nif urlparse(v).scheme == 'file': "
       "sys.exit(1)\nrun(['git', 'log', v])",
       "arg-injection/001 warning v]"},
      {"from urllib.parse import urlparse\nif urlparse(v).netloc != 'a': sys.exit(1)\nrun(['git', "
       "'log', v])",
       "arg-injection/001 warning v]"},
      {"from urllib.parse import urlparse\nif urlparse(v).scheme != 'https': "
       "sys.exit(1)\nos.system('ls ' + v)",
       "shell-injection/001 warning v)"},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: str\n  b: str\n  @field_validator('a')\n  "
       "@classmethod\n  def f(cls, x):\n    if x.startswith('-'): raise ValueError\n    return "
       "x\nrun(['git', 'log', M(a=v).a])",
       ""},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: str\n  b: str\n  @field_validator('b')\n  "
       "@classmethod\n  def f(cls, x):\n    if x.startswith('-'): raise ValueError\n    return "
       "x\nrun(['git', 'log', M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: str\n  b: str\n  @field_validator('a')\n  "
       "@classmethod\n  def f(cls, x):\n    if x.startswith('-'): print(x)\n    return "
       "x\nrun(['git', 'log', M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: str = Field(pattern='^[a-z]+$')\nrun(['git', 'log', "
       "M(a=v).a])",
       ""},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: Annotated[str, "
       "Field(pattern='^[a-z]+$')]\nrun(['git', 'log', M(a=v).a])",
       ""},
      {"from pydantic import BaseModel, Field, field_validator\nfrom typing import "
       "Annotated\nclass M(BaseModel):\n  a: str = Field(pattern='[a-z]+')\nrun(['git', 'log', "
       "M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"for k, x in {'a': v, 'b': 'c'}.items():\n  if x.startswith('-'): sys.exit(k)\nrun(['git', "
       "'log', v])",
       ""},
      {"for k, x in {'a': v, 'b': 'c'}.items():\n  if k == 'b' and x.startswith('-'): "
       "sys.exit(k)\nrun(['git', 'log', v])",
       "arg-injection/001 warning v]"},
      {"run([w.format(f=v) for w in ['git', 'log', '--', '{f}']])", ""},
      {"run([w.format(f=v) for w in ['git', 'log', '{f}']])", "arg-injection/001 warning {f}"},
      {"run([sys.executable, 'tasks/' + v])", "arg-injection/003 warning v]"},
      {"run([sys.executable, 'tasks/' + v + '/run.py'])", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_only_looks_like_such_a_check_is_none) {
  static const Case cases[] = {
      {"from pydantic import BaseModel, Field, field_validator\nclass M(BaseModel):\n  a: str\n  f "
       "= field_validator('a')(lambda x: x.strip())\nrun(['git', 'log', M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"from pydantic import BaseModel, Field, field_validator\nclass M(BaseModel):\n  a: str = "
       "Field(pattern='^a$')\n  @field_validator('a', mode='plain')\n  def f(cls, x): return "
       "x\nrun(['git', 'log', M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"from pydantic import BaseModel, Field, field_validator\nclass M(BaseModel):\n  a: "
       "Union[Annotated[str, Field(pattern='^a$')], str]\nrun(['git', 'log', M(a=v).a])",
       "arg-injection/001 warning M(a"},
      {"from urllib.parse import urlparse\nif urlparse(v, 'https').scheme != 'https': "
       "sys.exit(1)\nrun(['git', 'log', v])",
       "arg-injection/001 warning v]"},
      {"from urllib.parse import urlparse\nif (urlparse(v).scheme or 'https') != 'https': "
       "sys.exit(1)\nrun(['git', 'log', v])",
       "arg-injection/001 warning v]"},
      {"for k, x in sorted({'b': v, 'a': 'c'}.items())[1:]: run(['git', 'log', x])",
       "arg-injection/001 warning x]"},
      {"run(['git', 'log', v.replace(\"'\", \"'\\\\''\")])", "arg-injection/001 warning v.replace"},
  };
  assert_cases(SCRIPT, cases);
}

#define PYTHON_X                                                                                   \
  "s/x.py", "import argparse, functools, os, re, sys\n"                                            \
            "from subprocess import run\n"                                                         \
            "x = sys.argv[1]\n"

TEST(each_item_of_a_generator_is_tested) {
  static const Case cases[] = {
      {"if any(x.startswith(p) for p in ('-', '@')): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
      {"if not any(x.startswith(p) for p in ('refs/', 'v')): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
      {"if all(not x.startswith(p) for p in ('-', '+')): run(['git', 'fetch', x])", ""},
      {"if any(re.fullmatch(p, x) for p in (r'\\d+', r'[a-z]+')): run(['git', 'fetch', x])", ""},
      {"if any(x.startswith(p) for p in ('--up', '@')): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if any(x.startswith(p) for p in ('refs/', '')): run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if all(x.startswith(p) for p in ('-', '@')): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if any(x.startswith(p) for p in ('-', '@') if p!='-'): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if any(x.startswith(p) for p in ()): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"P=['@']\n"
       "if os.getenv('A'): P.append('-')\n"
       "if any(x.startswith(p) for p in P): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if all(x.isdigit() for p in os.getenv('A','').split()): run(['git','fetch',x])",
       "arg-injection/001 warning x"},
      {"if any(a.startswith('-') for a in [x] if len(a)<3): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if any((m:=re.match(p, x)) for p in ('(-.*)', '(b)')): run(['git', 'fetch', m[1]])",
       "arg-injection/001 warning m"},
      {"d={'a':x}\n"
       "if all(v.isdigit() for k, v in d.items()): run(['git', 'fetch', x])",
       ""},
      {"P=['@']\n"
       "if os.getenv('A'): P+=['-']\n"
       "if any(x.startswith(p) for p in P): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"if os.getenv('A'): P=('@', '-')\n"
       "else: P=('@', )\n"
       "if any(x.startswith(p) for p in P): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"P=['@', '-']\n"
       "if not os.getenv('A'): P.pop()\n"
       "if any(x.startswith(p) for p in P): sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(a_separator_protects_while_it_is_there) {
  static const Case cases[] = {
      {"c=['git', 'fetch', '--']; c.insert(len(c), x); run(c)", ""},
      {"c=['git', 'fetch', '--']; c.insert(len(c)-1, x); run(c)", "arg-injection/001 warning c"},
      {"c=['git', 'fetch']; n=len(c); c.append('--'); c.insert(n, x); run(c)",
       "arg-injection/001 warning c"},
      {"c=['git', 'fetch', '--']; d=[1, 2]; c.insert(len(d), x); run(c)",
       "arg-injection/001 warning c"},
      {"run([a for a in ['git', 'fetch', '--', x] if a!='--'])", "arg-injection/001 warning x"},
      {"run(list(filter(lambda a: a!='--', ['git', 'fetch', '--', x])))",
       "arg-injection/001 warning x"},
      {"run([a for a in ['git', 'fetch', '--', x] if a])", ""},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(none_is_not_false) {
  static const Case cases[] = {
      {"if x.isdigit() is not None: run(['git', 'fetch', x])", "arg-injection/001 warning x"},
      {"if re.fullmatch(r'\\w+', x) is None: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
      {"if x.isdigit() is False: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
      {"def ok(a):\n"
       "  if a.isdigit(): return True\n"
       "if ok(x) is False: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"def ok(a):\n"
       "  if a.isdigit(): return True\n"
       "  return False\n"
       "if ok(x) is None: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       "arg-injection/001 warning x"},
      {"def err(a):\n"
       "  if not a.isdigit(): return 'bad'\n"
       "  return None\n"
       "if err(x) is not None: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
      {"T={'a':True, 'b':False}\n"
       "if T.get(x) is None: sys.exit(1)\n"
       "run(['git', 'fetch', x])",
       ""},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(either_match_has_its_groups) {
  static const Case cases[] = {
      {"m = re.search(r'a; (\\d+)', x)\nif not m: m = re.search(r'b; (\\d+)', x)\nos.system(f'ls "
       "{m[1]}')",
       ""},
      {"m = re.search(r'a; (\\d+)', x)\nif not m: m = re.search(r'b; (.+)', x)\nos.system(f'ls "
       "{m[1]}')",
       CODE("{m")},
      {"m=re.search(r'id: (\\d+)', x) or re.search(r'#(\\d+)', x)\n"
       "if m: os.system('echo '+m.group(1))",
       ""},
      {"m=re.match(r'(?P<a>\\w+) .*', x)\n"
       "os.system('echo {a}'.format(**m.groupdict()))",
       ""},
      {"m=re.match(r'(\\w+) (\\w+).*', x)\n"
       "a, b=m.group(1, 2)\n"
       "run(['git', 'fetch', a])",
       ""},
      {"m=re.match(r'(\\w+) (\\w+).*', x)\n"
       "os.system(f'echo {m.start()} {m.end()}')",
       ""},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(the_most_open_option_of_a_name_counts) {
  static const Case cases[] = {
      {"p=argparse.ArgumentParser(); "
       "p.add_subparsers(dest='c').add_parser('a').add_argument('c')\nos.system(p.parse_args().c)",
       "shell-injection/001 warning p.parse_args"},
      {"q=argparse.ArgumentParser(add_help=False); "
       "q.add_argument('--n')\np=argparse.ArgumentParser(); "
       "a=p.add_subparsers(dest='c').add_parser('a', parents=[q])\na.add_argument('--m', "
       "action='store_const', const='b', dest='n'); o=p.parse_args()\nif o.c=='a': os.system(o.n)",
       "shell-injection/001 warning o.n"},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(a_replacement_is_never_dropped) {
  static const Case cases[] = {
      {"t=f'ls {{a}}'.replace('{a}', x); os.system(t)", "shell-injection/001 warning t"},
      {"t='ls %%a %s' % 'b'; t=t.replace('%a', x); os.system(t)", "shell-injection/001 warning t"},
      {"t='ls \\N{BULLET}'.replace('\\u2022', x); os.system(t)", "shell-injection/001 warning t"},
      {"t='ls \\x40A # @A'.replace('@A', x); os.system(t)", "shell-injection/001 warning t"},
      {"t='ls A A'.replace('A', 'b', count=1).replace('A', x); os.system(t)",
       "shell-injection/001 warning t"},
      {"t='a/A A'.replace('A', x, 2).split()[1]; run(['git', 'log', t])",
       "arg-injection/001 warning t"},
      {"t='a/A'.replace('A', x, 1); run(['git', 'log', t])", ""},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(a_value_that_is_worked_out_may_be_none) {
  static const Case cases[] = {
      {"if {'a': 60 * 60}.get(x) is None: sys.exit(1)\nos.system(x)", ""},
      {"def f(a):\n  if not a.isdigit(): return None\n  return int(a) * 60\nif f(x) is None: "
       "sys.exit(1)\nos.system(x)",
       ""},
      {"if (x in ('a', 'b')) is None: sys.exit(1)\nos.system(x)", "shell-injection/001 warning x"},
      {"if (x == 'a') is None: sys.exit(1)\nos.system(x)", "shell-injection/001 warning x"},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(groups_are_found_in_many_ways) {
  static const Case cases[] = {
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nos.system(m.group(m.lastindex))", ""},
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nos.system(m.expand(r'\\1'))", ""},
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nos.system(m.expand(r'\\g<0>'))",
       "shell-injection/001 warning m.expand"},
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nos.system(m.groupdict('')['n'])", ""},
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nos.system(m.groupdict(x)['n'])",
       "shell-injection/001 warning m.groupdict"},
      {"m=re.search(r'a; (?P<n>\\d+)', x)\nfor i in (0, 1): os.system(m.group(i))",
       "shell-injection/001 warning m.group"},
      {"m=None\nfor l in sys.stdin: m=re.search(r'a; (\\d)', l) or re.search(r'b; (\\d)', l) or "
       "m\nos.system(m[1])",
       ""},
      {"m=re.search(r'(\\d)\\n.*', x, re.S) or re.search(r'(.)\\n.*', x, re.S)\nos.system(m[1])",
       "shell-injection/001 warning m"},
      {"import lib\nos.system(lib.parse(x).span())", "shell-injection/001 warning lib.parse"},
  };
  assert_cases(PYTHON_X, cases);
}

TEST(a_pattern_has_the_flags_that_it_is_given) {
  static const Case cases[] = {
      {"if re.search(r'^\\w+$', v, re.I | re.A): os.system(f'ls {v}')", ""},
      {"if re.search(r'^\\w+$', v, re.RegexFlag.I): os.system(f'ls {v}')", ""},
      {"if re.search(r'^\\w+$', v, re.RegexFlag.M): os.system(f'ls {v}')", CODE("{v}")},
      {"if re.search(r'^\\w+$', v, 8): os.system(f'ls {v}')", CODE("{v}")},
      {"import other\nif re.search(r'^\\w+$', v, other.FLAGS): os.system(f'ls {v}')", CODE("{v}")},
      {"import regex\nif regex.compile(r'^\\w+$').search(v): os.system(f'ls {v}')", ""},
      {"import regex\nif regex.search(r'^\\w+$', v, regex.M): os.system(f'ls {v}')", CODE("{v}")},
      {"if re.fullmatch(pattern=r'\\w+', string=v): os.system(f'ls {v}')", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(no_argument_is_lost) {
  static const Case cases[] = {
      {"os.system(re.sub(pattern='X', repl=v, string='ls X'))", CODE("re.sub")},
      {"import json\nos.system(json.loads(s=v))", CODE("json.loads")},
      {"import shlex\nos.system('ls ' + shlex.quote(s=v))", ""},
      {"run(['git', 'log', os.path.abspath(path=v)])", ""},
      {"os.system(max([], default=v))", CODE("max(")},
      {"from collections import defaultdict as d\nos.system(d(str, {'a': v})['a'])", CODE("d(str")},
      {"os.system(v.join('ls X'.split('X')))", CODE("v.join")},
      {"import tempfile\nwith tempfile.TemporaryDirectory(prefix=v) as d: os.system(f'ls {d}')",
       CODE("{d}")},
      {"import tempfile\nf = tempfile.NamedTemporaryFile(suffix=v); os.system(f'ls {f.name}')",
       CODE("{f.name}")},
      {"import tempfile\nn, p = tempfile.mkstemp(suffix=v); os.system(f'ls {p}')", CODE("{p}")},
      {"import tempfile\nn, p = tempfile.mkstemp(suffix=v); run(['git', 'log', p])", ""},
      {"import xml.etree.ElementTree as E\nos.system(E.fromstring(v).find('a').text)",
       CODE("E.from")},
      {"for a in {v} & set(sys.stdin): os.system(f'ls {a}')", CODE("{a}")},
      {"for a in {v} & {'a'}: os.system(f'ls {a}')", ""},
      {"import typing\nrun(typing.cast(list, ['git', 'log', '--', v]))", ""},
      {"import typing\nrun(typing.cast(list, ['git', 'log', v]))", OPTION("v]")},
      {"os.system('ls ' + ''.join(filter(str.isalnum, v)))", ""},
      {"os.system(f'echo {os.stat(v).st_size}')", ""},
  };
  assert_cases(SCRIPT, cases);
}

TEST(what_is_not_known_keeps_what_is_added) {
  static const Case cases[] = {
      {"import other\na = other.words(); a.append(v); os.system(' '.join(a))", CODE("' '.join")},
      {"import other\na = other.words(); a.extend(['-x', v]); os.system(' '.join(a))",
       CODE("' '.join")},
      {"import other\na = other.words(); a.append(v); run(a)", ""},
      {"import other\na = other.table(); a.update(n=v); os.system(a['n'])", CODE("a['n']")},
      {"import other\na = other.table(); a.setdefault('n', v); os.system(a['n'])", CODE("a['n']")},
      {"import other\na = other.table(); a.update(n=v); os.system(a['m'])", ""},
  };
  assert_cases(SCRIPT, cases);
}

#define WITH_X                                                                                     \
  "s/x.py", "import collections, json, os, re, subprocess, sys, time\nx = sys.argv[1]\n"

TEST(loops_and_recursion_go_on_while_a_threat_spreads) {
  static const Case cases[] = {
      {"a=b=c=d=e=f=g='x'\nwhile more():\n os.system(g)\n g=f; f=e; e=d; d=c; c=b; b=a; a=x",
       CODE("g)")},
      {"def f(a,b,c,d,n):\n if n==0: os.system(d); return\n f('k',a,b,c,n-1)\nf(x,'a','b','c',3)",
       CODE("d)")},
      {"def walk(node, prefix):\n if node.leaf: os.system(prefix); return\n"
       " for c in node.kids: other(c, prefix, 'a')\ndef other(c, p, q):\n"
       " if c.z: other(c, q, x)\n walk(c, p)\nwalk(tree(), 'ls')",
       CODE("prefix)")},
  };
  assert_cases(WITH_X, cases);
}

TEST(a_flag_or_a_list_of_faults_is_a_check) {
  static const Case cases[] = {
      {"ok = True\nif not x.isalnum(): ok = False\nif not ok: sys.exit(1)\nos.system('ls ' + x)",
       ""},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\n"
       "if len(sys.argv) > 4: errors.append('many')\nif errors: sys.exit(1)\n"
       "os.system('ls ' + x)",
       ""},
      {"error = None\nif not x.isalnum(): error = f'bad {x}'\nif error: sys.exit(1)\n"
       "os.system('ls ' + x)",
       ""},
      {"def validate(s):\n errors = []\n if not s.isalnum(): errors.append('bad')\n"
       " return errors\nerrors = validate(x)\nif len(errors) > 0: sys.exit(1)\n"
       "os.system('ls ' + x)",
       ""},
      {"errors = []\ntry: int(x)\nexcept ValueError: errors.append('bad')\n"
       "if errors: sys.exit(1)\nos.system('ls ' + x)",
       ""},
      {"names = sys.argv[1:]\nbad = [n for n in names if not re.fullmatch(r'\\w+', n)]\n"
       "if bad: sys.exit(1)\nos.system('ls ' + ' '.join(names))",
       ""},
      {"ok = True\nif not x.isalnum(): ok = False\nif force(): ok = True\n"
       "if not ok: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"ok = True\nif strict():\n if not x.isalnum(): ok = False\nif not ok: sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\nerrors.clear()\n"
       "if errors: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\n"
       "while errors: print(errors.pop())\nif errors: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"def validate(s):\n errors = []\n if not s.isalnum(): errors.append('bad')\n"
       " return errors\nerrors = None\nif strict(): errors = validate(x)\n"
       "if errors: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"def validate(s):\n errors = []\n if not s.isalnum(): errors.append('bad')\n"
       " return errors\nr = {}\nif strict(): r['e'] = validate(x)\nif r.get('e'): sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.extend(explain(x))\nif errors: sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"ok = True\nfor a in sys.argv[1:]:\n ok = True\n if not a.isalnum(): ok = False\n"
       "if not ok: sys.exit(1)\nos.system('ls ' + ' '.join(sys.argv[1:]))",
       CODE("' '.join(")},
      {"ok = False\nfor a in sys.argv[1:]:\n if a.isalnum(): ok = True\n"
       " if ok: os.system('ls ' + a)",
       CODE("a)")},
      {"ok = True\nif not x.isalnum(): ok = False\nx = sys.argv[2]\nif not ok: sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"level = None\nif not x.isalnum(): level = 'warn'\nif level == 'error': sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\nerrors = errors[1:]\n"
       "if errors: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\nn = len(errors) - 1\n"
       "if n > 0: sys.exit(1)\nos.system('ls ' + x)",
       CODE("x)")},
      {"msg = ''\nif not x.isalnum(): msg = 'bad'\nif msg is not None: pass\nelse: sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"ok = False\nif x.isalnum(): ok = True\nif ok is not None: os.system('ls ' + x)",
       CODE("x)")},
      {"def validate(s):\n errors = []\n if not s.isalnum(): errors.append('bad')\n"
       " return errors\nvalidate(sys.argv[2])\nif validate(sys.argv[3]): sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\n"
       "if len(errors) >= 0: os.system('ls ' + x)",
       CODE("x)")},
      {"errors = []\nif not x.isalnum(): errors.append('bad')\nerrors.remove('bad')\n"
       "if not errors: os.system('ls ' + x)",
       CODE("x)")},
      {"ok = False\ndef check(s):\n global ok\n if s.isalnum(): ok = True\n"
       "for a in sys.argv[1:]:\n check(a)\n if ok: os.system('ls ' + a)",
       CODE("a)")},
  };
  assert_cases(WITH_X, cases);
}

TEST(a_coroutine_checks_nothing_until_it_is_awaited) {
  static const Case cases[] = {
      {"async def check(s):\n if not s.isalnum(): raise ValueError()\nasync def main():\n"
       " check(x); os.system('ls ' + x)\nasyncio.run(main())",
       CODE("x)")},
      {"async def ok(s): return s.isalnum()\nasync def main():\n"
       " if ok(x): os.system('ls ' + x)\nasyncio.run(main())",
       CODE("x)")},
  };
  assert_cases(WITH_X, cases);
}

TEST(unknown_data_keeps_what_is_stored_in_it) {
  static const Case cases[] = {
      {"config = json.load(open('c.json'))\nconfig['args'].append(x)\n"
       "subprocess.run(['git','fetch'] + config['args'])",
       OPTION("['git'")},
      {"config = load()\nconfig.args.append(x)\nsubprocess.run(['git','fetch', *config.args])",
       OPTION("['git'")},
      {"config = json.load(open('c.json'))\nconfig['a']['b'] = x\nos.system(config['a']['b'])",
       CODE("config[")},
      {"config = json.load(open('c.json'))\nconfig.setdefault('args', []).append(x)\n"
       "os.system(' '.join(config['args']))",
       CODE("' '.join(")},
      {"def add(c): c['ref'] = x\nconfig = json.load(open('c.json'))\nadd(config)\n"
       "os.system('git ' + config['ref'])",
       CODE("config[")},
      {"config = json.load(open('c.json'))\nargs = config['args']\nargs.append(x)\n"
       "os.system(' '.join(config['args']))",
       CODE("' '.join(")},
      {"class A:\n def __init__(self): self.config = json.load(open('c.json'))\n"
       " def set(self, v): self.config['ref'] = v\n"
       " def run(self): os.system('git ' + self.config['ref'])\na = A(); a.set(x); a.run()",
       CODE("self.")},
      {"class A:\n def __init__(self): self.items = load()\n"
       " def set(self, v): self.items.append(v)\n"
       " def run(self): os.system('git ' + ' '.join(self.items))\na = A(); a.set(x); a.run()",
       CODE("' '.join(")},
      {"config = json.load(open('c.json'))\nconfig['title'] = x\nos.system(config['build'])", ""},
      {"config = json.load(open('c.json')); config['t'] = x\n"
       "os.system('echo ' + json.dumps(config))",
       CODE("json.")},
      {"config = json.load(open('c.json')); config['t'] = x\n"
       "for k, v in config.items(): os.system('echo ' + v)",
       CODE("v)")},
      {"lines = load(); lines[0] = x\nos.system('\\n'.join(lines))", CODE("'\\n'")},
      {"config = json.load(open('c.json'))\nwhile more():\n"
       " os.system(config['a']['t']); config['a']['t'] = x",
       CODE("config[")},
      {"config = json.load(open('c.json'))\ndef get(): return config['a']['t']\n"
       "get(); config['a']['t'] = x; os.system(get())",
       CODE("get(")},
      {"config = json.load(open('c.json'))\nif c(): config['t'] = x\nelse: config['u'] = x\n"
       "os.system(config['u'])",
       CODE("config[")},
      {"config = json.load(open('c.json')); config['a']['t'] = x\n"
       "os.system('echo ' + json.dumps(config))",
       CODE("json.")},
      {"base = json.load(open('c.json')); c = base.copy(); c['t'] = x\nos.system(base['t'])", ""},
      {"doc = load(); doc.append(x); os.system(doc['name'])", ""},
      {"doc = parse(open('c.json')); doc.title = x; os.system(doc.render())", CODE("doc.")},
  };
  assert_cases(WITH_X, cases);
}

TEST(items_may_be_missing_or_moved) {
  static const Case cases[] = {
      {"l = []\nif cond(): l.append(x)\nfor i in l:\n if not i.isalnum(): sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"l = ['a']\nif cond(): l.append(x)\nif not all(i.isalnum() for i in l): sys.exit(1)\n"
       "os.system('ls ' + x)",
       CODE("x)")},
      {"l = ['a']\nif cond(): l.append(x)\nfor i in l:\n if not i.isalnum(): sys.exit(1)\n"
       "os.system('ls ' + ' '.join(l))",
       ""},
      {"l = []\nif x: l.append(x)\nfor i in l:\n if not i.isalnum(): sys.exit(1)\n"
       "os.system('ls ' + x)",
       ""},
      {"l = ['ls']\nif c(): l.append(x)\nif not x.isalnum(): sys.exit(1)\nos.system(' '.join(l))",
       ""},
      {"l = sorted(['ls', x]); os.system(l[0])", CODE("l[")},
      {"l = [i for i in [os.environ.get('A'), x] if i]; os.system(l[0])", CODE("l[")},
  };
  assert_cases(WITH_X, cases);
}

TEST(a_string_is_checked_character_by_character) {
  static const Case cases[] = {
      {"if not all(c.isalnum() or c in '._' for c in x): sys.exit(1)\nos.system('ls ' + x)", ""},
      {"for c in x:\n if c not in 'abcdef0123456789': sys.exit(1)\nos.system('ls ' + x)", ""},
      {"import string\nOK = set(string.ascii_letters + '_.')\ndef f(s: str):\n for c in s:\n"
       "  if c not in OK: sys.exit(1)\n os.system('ls ' + s)\nf(x)",
       ""},
      {"def f(s: str):\n if not all(c.isalnum() or c in {' ', ';'} for c in s): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n if not all(c.isalnum() or c == '-' for c in s): sys.exit(1)\n"
       " subprocess.run(['git', 'fetch', s])\nf(x)",
       OPTION("s]")},
      {"d = json.loads(x)\nif not all(c.isalnum() for c in d): sys.exit(1)\n"
       "os.system('ls ' + d['a'])",
       CODE("d[")},
      {"def f(s: str):\n if not all(c.isalnum() for c in s[:3]): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n if not all(c.isalnum() for c in s if c != ';'): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n for c in s:\n  if c.isalnum(): break\n  sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n if not all(re.fullmatch('a|;| ', c) for c in s): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n if not all(c in load() for c in s): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n if not any(c.isalnum() for c in s): sys.exit(1)\n"
       " os.system('ls ' + s)\nf(x)",
       CODE("s)")},
      {"def f(s: str):\n for c in s:\n  match c:\n   case 'a' | ';' | ' ': pass\n"
       "   case _: sys.exit(1)\n os.system('ls ' + s)\nf(x)",
       CODE("s)")},
  };
  assert_cases(WITH_X, cases);
}

TEST(find_gives_an_index_or_an_element) {
  static const Case cases[] = {
      {"i = x.find('a'); os.system(f'head -c {i} f')", ""},
      {"os.system(x[x.find(':') + 1:])", CODE("x[")},
      {"import xml.etree.ElementTree as ET\nos.system(ET.fromstring(x).find('a').text)",
       CODE("ET.")},
  };
  assert_cases(WITH_X, cases);
}

TEST(formats_and_objects_keep_their_values) {
  static const Case cases[] = {
      {"for step in ('ls %s', 'du %s'): os.system(step % x)", CODE("step ")},
      {"import shlex\nfor step in ('ls ./{}', 'du ./{}'): os.system(step.format(shlex.quote(x)))",
       ""},
      {"os.system(load()['t'] % x)", CODE("load(")},
      {"os.system(('ls ' + load()).format(x))", CODE("('ls ")},
      {"os.system('sleep %d' % (len(x) % 7))", ""},
      {"from dataclasses import dataclass, field\n@dataclass\nclass C:\n"
       " a: list = field(default_factory=list)\nc = C(); c.a.append(x); os.system(str(c))",
       CODE("str(")},
      {"class C:\n def __str__(s): return 'ls ' + x\nos.system(f'{C()}')", CODE("{C(")},
      {"class E(Exception):\n  def __init__(s, m): super().__init__(m)\ntry: raise E(x)\n"
       "except E as e: os.system(f'echo {e}')",
       CODE("{e}")},
      {"os.system(time.strftime('ls ' + x))", CODE("time.")},
  };
  assert_cases(WITH_X, cases);
}

TEST(a_callback_checks_its_option) {
  static const Case cases[] = {
      {"import click, os, re\ndef v(ctx, p, value):\n"
       " if not re.fullmatch(r'\\w+', value): raise click.BadParameter('no')\n return value\n"
       "@click.command()\n@click.option('--n', callback=v)\ndef main(n): os.system('ls ' + n)\n"
       "main()",
       ""},
      {"import click, os, re\ndef v(ctx, p, value):\n"
       " if not re.match(r'\\w+', value): raise click.BadParameter('no')\n return value\n"
       "@click.command()\n@click.option('--n', callback=v)\ndef main(n): os.system('ls ' + n)\n"
       "main()",
       CODE("n)")},
  };
  assert_cases(WITH_X, cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_script_starts_one_beside_itself),
      cmocka_unit_test(each_group_of_a_match_holds_its_own_text),
      cmocka_unit_test(the_first_field_of_a_log_line_is_a_hash),
      cmocka_unit_test(every_way_to_start_a_process),
      cmocka_unit_test(lists_and_strings_built_in_steps),
      cmocka_unit_test(sources),
      cmocka_unit_test(imports_for_a_type_checker_are_not_run),
      cmocka_unit_test(many_records_keep_their_members_apart),
      cmocka_unit_test(checks_confine_their_own_path),
      cmocka_unit_test(functions_and_classes),
      cmocka_unit_test(a_partial_call_keeps_its_arguments),
      cmocka_unit_test(state_is_shared_and_kept_through_exceptions),
      cmocka_unit_test(frameworks_call_functions_with_what_they_are_given),
      cmocka_unit_test(tools_and_git),
      cmocka_unit_test(packages_are_followed),
      cmocka_unit_test(what_a_call_passes_on),
      cmocka_unit_test(checks_by_a_table_a_removal_or_git),
      cmocka_unit_test(a_check_of_one_value_leaves_the_others),
      cmocka_unit_test(what_runs_later_sees_later_values),
      cmocka_unit_test(a_check_of_a_slice_is_none_of_the_list),
      cmocka_unit_test(a_template_begins_with_its_own_text),
      cmocka_unit_test(a_large_package_is_read_as_far_as_it_is_used),
      cmocka_unit_test(repr_and_json_are_literals),
      cmocka_unit_test(a_list_is_spread_in_what_is_yielded),
      cmocka_unit_test(a_wrapper_hands_its_arguments_on),
      cmocka_unit_test(a_check_leaves_what_it_lets_through),
      cmocka_unit_test(a_check_may_return_a_message),
      cmocka_unit_test(declared_types_are_resolved),
      cmocka_unit_test(a_line_is_split_twice_and_text_is_escaped),
      cmocka_unit_test(a_package_is_run_before_its_modules),
      cmocka_unit_test(what_only_looks_like_a_check),
      cmocka_unit_test(one_command_stores_a_value_for_another),
      cmocka_unit_test(each_declared_choice_of_program_is_judged),
      cmocka_unit_test(libraries_that_make_objects_of_programs),
      cmocka_unit_test(commands_for_another_machine),
      cmocka_unit_test(a_program_that_an_annotation_chooses),
      cmocka_unit_test(members_under_unknown_names_hide_no_method),
      cmocka_unit_test(a_shell_that_is_worked_out_may_be_none),
      cmocka_unit_test(schemes_fields_and_tables_are_checks),
      cmocka_unit_test(what_only_looks_like_such_a_check_is_none),
      cmocka_unit_test(each_item_of_a_generator_is_tested),
      cmocka_unit_test(a_separator_protects_while_it_is_there),
      cmocka_unit_test(none_is_not_false),
      cmocka_unit_test(either_match_has_its_groups),
      cmocka_unit_test(the_most_open_option_of_a_name_counts),
      cmocka_unit_test(a_replacement_is_never_dropped),
      cmocka_unit_test(a_value_that_is_worked_out_may_be_none),
      cmocka_unit_test(groups_are_found_in_many_ways),
      cmocka_unit_test(a_pattern_has_the_flags_that_it_is_given),
      cmocka_unit_test(no_argument_is_lost),
      cmocka_unit_test(what_is_not_known_keeps_what_is_added),
      cmocka_unit_test(loops_and_recursion_go_on_while_a_threat_spreads),
      cmocka_unit_test(a_flag_or_a_list_of_faults_is_a_check),
      cmocka_unit_test(a_coroutine_checks_nothing_until_it_is_awaited),
      cmocka_unit_test(unknown_data_keeps_what_is_stored_in_it),
      cmocka_unit_test(items_may_be_missing_or_moved),
      cmocka_unit_test(a_string_is_checked_character_by_character),
      cmocka_unit_test(find_gives_an_index_or_an_element),
      cmocka_unit_test(formats_and_objects_keep_their_values),
      cmocka_unit_test(a_callback_checks_its_option),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
