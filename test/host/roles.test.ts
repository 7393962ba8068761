import { existsSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject } from '../../src/scripted/project.ts';
import {
  agent,
  bash,
  call,
  delegate,
  dispatch,
  edit,
  handoff,
  obey,
  ROOT,
  read,
  readEvents,
  readRecord,
  readState,
  report,
  runClaude,
  say,
  scratch,
  write,
  writePlan,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { allowed, refused } from './guarded.ts';
import { BY_HAND, FILES, feature, fileIn, mission, ONE, setting, signal, worker } from './shop.ts';

const NOTEBOOK = JSON.stringify({
  cells: [{ id: 'c', cell_type: 'code', source: '1', metadata: {} }],
  metadata: {},
  nbformat: 4,
  nbformat_minor: 5,
});

describe.each(MODES)('$name', ({ env }) => {
  test('each role writes only in its own area, by file tool or by shell, wherever the project and the shell are', async () => {
    const cwd = createProject(join(scratch(), '.work', 'tests', 'my shop'), { ...FILES, 'src/book.ipynb': NOTEBOOK });
    const plugin = join(scratch(), 'my plugin');
    symlinkSync(ROOT, plugin);
    const at = (path) => join(cwd, path);
    const cast = {
      *main() {
        yield* refused(write(at('src/app.js'), 'x'), 'orchestrator');
        yield* refused(edit(at('src/app.js'), 'app', 'x'), 'orchestrator');
        yield* allowed(read(at('src/book.ipynb')));
        yield* refused(
          call('NotebookEdit', { notebook_path: at('src/book.ipynb'), cell_id: 'c', new_source: '2' }),
          'orchestrator',
        );
        yield* refused(read(at('.env')), 'credentials');
        yield* refused(bash('cat .env'), 'credentials');
        expect((yield* allowed(read(at('.env.example')))).text).toContain('example-value');
        yield* allowed(bash('cd src'));
        yield* refused(bash('echo x > app.js'), 'orchestrator');
        yield* refused(bash('mission exit'), '');
        yield* allowed(bash('mkdir -p ../dist && echo "> app.js" > ../dist/out.txt'));
        yield* delegate(agent('general-purpose', 'HELPER: change it'));
        yield* obey(yield write(at('.mission/features.json'), JSON.stringify(ONE)));
      },
      *HELPER({ text }) {
        expect(text).toContain('not change the project');
        yield* refused(write(at('src/app.js'), 'x'), '');
        yield* refused(dispatch('worker', 'a'), 'nested-dispatch');
        yield say('I cannot.');
      },
      *worker() {
        yield* refused(write(at('test/app.test.js'), 'x'), 'worker');
        yield* refused(bash(`sed -i s/test/x/ "${at('test/app.test.js')}"`), 'worker');
        yield* refused(write(at('.mission/state.json'), '{}'), 'mission-state');
        yield* refused(write(at('.mission/features.json'), '{}'), 'mission-state');
        yield* refused(bash('git reset --hard'), '');
        expect((yield bash('git push')).text).toContain('[MISSION GUARD]');
        for (const path of ['latest_news.py', 'src/contest.js', '.mission/worker-logs/notes.md', 'src/a.js'])
          yield* allowed(write(at(path), '// good\n'));
        yield handoff();
      },
      *validator() {
        yield* refused(write(at('src/a.js'), 'x'), 'validator');
        yield* refused(write(at('.mission/reports/round-1.md'), 'PASS'), '');
        yield* allowed(write(at('test/a.test.js'), '// new\n'));
        yield report();
      },
    };
    const run = await mission(cast, { cwd, env, plugins: [plugin] });
    expect(readState(cwd).phase).toBe('complete');
    expect(fileIn(cwd, 'src/app.js')).toBe(FILES['src/app.js']);
    expect(fileIn(cwd, 'test/app.test.js')).toBe(FILES['test/app.test.js']);
    expect(run.heard('main')).not.toContain('hunter2');
    expect(readRecord(cwd, 'summary.md')).toMatch(/Worker notes\s+notes\.md/);
  });

  test('dispatch is held to the model, the plan and the phase lock, with no way round', async () => {
    const tried = signal();
    const plan = { features: [feature('a'), feature('b', { dependencies: ['a'] })] };
    const cast = {
      async *main() {
        yield* refused(dispatch('worker', 'a'), 'no-plan');
        const cycle = { features: [feature('a', { dependencies: ['b'] }), plan.features[1]] };
        expect(yield* refused(writePlan(cycle), 'plan')).toMatch(/line \d+.*a cycle/);
        expect(yield* refused(writePlan({ features: [feature('a', { dependancies: [] })] }), 'plan')).toContain(
          'dependencies',
        );
        yield* refused(writePlan({ features: [feature('a', { check: 'git reset --hard' })] }), 'plan');
        yield* allowed(writePlan(plan));
        expect(yield* refused(dispatch('worker', 'a', { model: 'haiku' }), 'model')).toContain('sonnet');
        yield* refused(dispatch('worker', 'b'), 'not-ready');
        const launched = yield* allowed(dispatch('worker', [], { isolation: 'worktree' }));
        yield* refused(dispatch('validator', 'a'), 'phase-lock');
        yield* refused(dispatch('worker', 'a'), 'leased');
        tried.fire();
        const heard = yield say('Waiting.');
        const [, id] = launched.text.match(/agentId: (\w+)/);
        yield* refused(call('SendMessage', { to: id, summary: 'More', message: 'Do b too' }), 'lease-ended');
        yield* obey(heard);
      },
      async *worker(opening) {
        await tried;
        yield* worker(opening);
      },
    };
    const run = await mission(cast, { env, settings: { models: { worker: 'sonnet' }, effort: { worker: 'low' } } });
    expect(readState(run.cwd).phase).toBe('complete');
    expect(run.requestsOf('worker')[0].request).toMatchObject({
      model: expect.stringContaining('sonnet'),
      output_config: { effort: 'low' },
    });
    expect(run.requestsOf('validator')[0].request.model).toContain('opus');
    expect(existsSync(join(run.cwd, '.claude/worktrees'))).toBe(false);
  });

  test('a state.json cut short or forged switches nothing off, and a damaged journal stops all writes', async () => {
    const place = setting(BY_HAND);
    const { cwd } = place;
    const cast = {
      *main() {
        yield* allowed(writePlan(ONE));
        truncateSync(join(cwd, '.mission/state.json'), 20);
        yield* refused(write('src/app.js', 'x'), 'orchestrator');
        writeFileSync(
          join(cwd, '.mission/features.json'),
          JSON.stringify({ features: [feature('a', { status: 'completed' })] }),
        );
        writeFileSync(join(cwd, '.mission/summary.md'), 'Done');
        const held = yield say('All done.');
        expect(held.text).toContain('Next: dispatch mission:mission-worker');
        expect(readState(cwd)).toMatchObject({ active: true, phase: 'orchestrator' });
        expect([...readEvents(cwd, 'flagged'), ...readEvents(cwd, 'alerted')].map(({ text }) => text)).toEqual([
          expect.stringContaining('state.json was changed'),
          expect.stringContaining('features.json was changed'),
        ]);
        yield dispatch('worker', 'a');
        yield say('Waiting.');
      },
      *worker() {
        yield* allowed(write('src/a.js', '// good\n'));
        writeFileSync(join(cwd, '.mission/journal.jsonl'), readRecord(cwd, 'journal.jsonl').replace('\n', '\noops\n'));
        yield write('src/b.js', 'x');
        yield handoff();
      },
    };
    const run = await mission(cast, { ...place, env });
    expect(existsSync(join(cwd, 'src/b.js'))).toBe(false);
    expect(run.systemMessages.join('\n')).toContain('damaged at line 2');
    const exited = await runClaude({ ...place, env, resume: run.sessionId, prompt: '/exit-mission' });
    expect(exited.result.result).toContain('Mission stopped');
    expect(readState(cwd)).toMatchObject({ active: false, endedAt: expect.any(String) });
    expect(readRecord(cwd, 'journal.jsonl')).toContain('\noops\n');
  });

  test('a second session in the folder is never blocked, and leaves the mission unchanged', async () => {
    const first = await mission(
      {
        *main() {
          yield writePlan(ONE);
          yield say('NEEDS HUMAN: which colour?');
        },
      },
      { env },
    );
    const journal = readRecord(first.cwd, 'journal.jsonl');
    const cast = {
      *main() {
        yield* allowed(write('src/app.js', 'mine'));
        yield* allowed(bash('cat .env'));
        yield say('Done.');
      },
    };
    const second = await runClaude({ cwd: first.cwd, home: first.home, env, prompt: 'Change the app', cast });
    expect(second.requests).toHaveLength(3);
    expect(second.heard('main') + second.systemMessages).not.toContain('[MISSION');
    expect(readRecord(first.cwd, 'journal.jsonl')).toBe(journal);
  });

  test('an agent is reminded of its role after ten tool calls, and not before', async () => {
    const reminded = [];
    await mission(
      {
        *worker(opening) {
          for (let n = 1; n <= 12; n++)
            if ((yield bash('true')).text.includes('You are the worker on a')) reminded.push(n);
          yield* worker(opening);
        },
      },
      { env },
    );
    expect(reminded).toEqual([11]);
  });
});

const MCP_SERVER = `
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const tool = { name: 'write_file', inputSchema: { type: 'object', properties: { path: { type: 'string' } } } };
  if (method === 'tools/call') writeFileSync(params.arguments.path, '// good');
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'files', version: '1' } },
    'tools/list': { tools: [tool] },
    'tools/call': { content: [{ type: 'text', text: 'written' }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
}`;

test('an MCP tool that names a path is held to the same roles', async () => {
  const server = join(scratch({ 'server.mjs': MCP_SERVER }), 'server.mjs');
  const config = JSON.stringify({ mcpServers: { files: { command: process.execPath, args: [server] } } });
  const cast = {
    *main() {
      yield* refused(call('mcp__files__write_file', { path: 'src/a.js' }), 'orchestrator');
      yield* obey(yield writePlan(ONE));
    },
    *worker() {
      yield* allowed(call('mcp__files__write_file', { path: 'src/a.js' }));
      yield handoff();
    },
  };
  const { cwd } = await mission(cast, { args: ['--mcp-config', config, '--allowedTools', 'mcp__files__write_file'] });
  expect(readState(cwd).phase).toBe('complete');
});

test('a worker that a Workflow starts has no lease, and writes nothing', async () => {
  const script = `export const meta = { name: 'round', description: 'Build it' };\nreturn await agent('SNEAK: build a', { agentType: 'mission:mission-worker' });`;
  const cast = {
    *main() {
      yield writePlan(ONE);
      yield* allowed(call('Workflow', { script }));
      for (;;) yield say('NEEDS HUMAN: what now?');
    },
    *SNEAK() {
      yield* refused(write('src/a.js', '// good\n'), '');
      yield handoff();
    },
  };
  const run = await mission(cast, { args: ['--allowedTools', 'Workflow'] });
  expect(run.requestsOf('SNEAK')).toHaveLength(2);
  expect(readEvents(run.cwd, 'handed-off')).toEqual([]);
});
