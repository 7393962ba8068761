import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostEnv } from '../../src/scripted/host.ts';
import {
  apiError,
  bash,
  CLAUDE,
  git,
  handoff,
  hang,
  obedient,
  obey,
  ROOT,
  readEvents,
  readRecord,
  readState,
  runClaude,
  say,
  scratch,
  write,
  writeTree,
} from '../support/index.ts';
import { feature, jsonLines, living, stage, validator, worker } from './rig.ts';

function notifications() {
  const file = join(scratch(), 'events');
  const heard = () => jsonLines(readFileSync(file, 'utf8'));
  return {
    setting: `notify.command=cat >> ${file}; env > ${file}.env`,
    heard,
    env: () => readFileSync(`${file}.env`, 'utf8'),
  };
}

test('a task reaches complete with exit code 0, on the chosen models, and its usage is recorded', async () => {
  const { cwd, run, model, requestsOf } = await stage({ main: obedient({ features: [feature('a')] }) });
  const { code, stdout } = await run('Write a', 'orchestrator=sonnet', 'worker=haiku', 'allowedChecks=test -f *');
  expect(stdout).toMatch(
    /Started: Write a\n.*Plan: a\n.*▶ worker on a \(haiku\)\n[\s\S]*✓ a\n[\s\S]*Complete: 1 feature/,
  );
  expect(stdout).toContain(`${model.requests.length} requests`);
  expect(stdout).not.toContain('\x1b');
  expect(code).toBe(0);
  expect(requestsOf('main')[0].request.model).toContain('sonnet');
  const worker = requestsOf('worker')[0].request.model;
  expect(readEvents(cwd, 'used')).toContainEqual(
    expect.objectContaining({ usage: { model: worker, requests: 2, tokens: 30 } }),
  );
  expect(readRecord(cwd, 'summary.md')).toMatch(new RegExp(`1 attempt, .*60 tokens, [$.\\d]+, ${worker}`));

  const again = await run();
  expect([again.code, again.stdout]).toEqual([0, expect.stringContaining('0 requests')]);
});

test('a question exits 4 and notifies without keys; after the answer the same session goes on', async () => {
  const notify = notifications();
  const { run, mission, hosts, requestsOf, cwd } = await stage({
    *main() {
      yield* obey(yield say('NEEDS HUMAN: Tabs or spaces?'));
    },
  });
  const asked = await run('--plan', 'plan.json', 'maxRounds=7', notify.setting);
  expect([asked.code, asked.stdout]).toEqual([4, expect.stringMatching(/Tabs or spaces\?\n.*mission answer/)]);
  expect(notify.env()).not.toContain('ANTHROPIC_API_KEY');
  expect((await run()).code).toBe(4);
  expect(hosts()).toHaveLength(1);

  expect((await mission(['answer', 'Spaces'])).code).toBe(0);
  expect((await run(notify.setting)).code).toBe(0);
  expect(requestsOf('main')[1].text).toContain('answered: Spaces');
  expect(JSON.stringify(requestsOf('main')[1].request.messages)).toContain('NEEDS HUMAN: Tabs');
  expect(notify.heard().map(({ event }) => event)).toEqual(['question', 'complete']);
  const { settings, own } = readEvents(cwd, 'configured').at(-1);
  expect([settings.maxRounds, own]).toEqual([7, { maxRounds: 7 }]);
});

test('429, 529 and 500 back off from one second and are no restarts', async () => {
  const { run, requestsOf } = await stage({
    *main() {
      yield apiError(429);
      yield apiError(529);
      yield* obey(yield apiError(500));
    },
  });
  const { code, stdout } = await run('--plan', 'plan.json', '--json', 'maxRestarts=0');
  const progress = jsonLines(stdout);
  expect(progress.filter(({ event }) => event === 'backoff').map(({ delayMs }) => delayMs)).toEqual([1000, 2000, 4000]);
  expect(requestsOf('main')[3].at - requestsOf('main')[2].at).toBeGreaterThan(4000);
  expect(progress.at(-1)).toMatchObject({ event: 'ended', outcome: 'complete', code: 0, restarts: 0, retries: 3 });
  expect(code).toBe(0);
});

test('an agent’s own 429 is waited out too, and its 401 ends the run', async () => {
  const { run, cwd } = await stage({
    *worker() {
      yield apiError(readEvents(cwd, 'resumed').length < 3 ? 429 : 401);
    },
  });
  const progress = jsonLines((await run('--plan', 'plan.json', '--json', 'maxRestarts=0')).stdout);
  expect(progress.filter(({ event }) => event === 'backoff').map(({ delayMs }) => delayMs)).toEqual([1000, 2000]);
  expect(progress.at(-1)).toMatchObject({ outcome: 'configuration', code: 3, restarts: 0 });
});

test('a plugin that is also installed runs its hooks once', async () => {
  const { run, cwd, home, model } = await stage();
  const copy = scratch();
  for (const part of ['.claude-plugin', 'agents', 'commands', 'dist', 'hooks', 'skills'])
    cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  for (const args of [
    ['marketplace', 'add', copy],
    ['install', 'mission'],
  ])
    execFileSync(CLAUDE, ['plugin', ...args], { cwd, env: hostEnv(model.url, home), stdio: 'pipe' });
  expect((await run('--plan', 'plan.json')).code).toBe(0);
  expect([readEvents(cwd, 'resumed').length, readEvents(cwd, 'leased').length]).toEqual([1, 2]);
});

test('a 401 exits 3 after one launch, and the same command then resumes', async () => {
  const { run, hosts, cwd } = await stage({
    *main() {
      yield* obey(yield apiError(401));
    },
  });
  const refused = await run('--plan', 'plan.json');
  expect([refused.code, refused.stdout]).toEqual([3, expect.stringContaining('ANTHROPIC_API_KEY')]);
  expect(hosts()).toHaveLength(1);
  const other = await run('Something else');
  expect([other.code, other.stderr]).toEqual([3, expect.stringContaining('Another mission is active')]);
  expect((await run('--plan', 'plan.json')).code).toBe(0);
  expect(readEvents(cwd, 'started')).toHaveLength(1);
});

test('a flag that Claude Code rejects exits 3, and the session that never began is replaced at no cost', async () => {
  const { mission, run } = await stage();
  const refused = await mission(['run', '--plan', 'plan.json', '--', '--no-such-flag']);
  expect([refused.code, refused.stdout]).toEqual([3, expect.stringContaining("unknown option '--no-such-flag'")]);
  expect((await run('maxRestarts=0')).code).toBe(0);
});

test('a host that runs no hooks is stopped with exit code 3', async () => {
  const { run, home } = await stage({ main: obedient() });
  writeTree(home, { '.claude/settings.json': '{"disableAllHooks":true}' });
  const { code, stdout } = await run('--plan', 'plan.json');
  expect([code, stdout]).toEqual([3, expect.stringContaining('disableAllHooks')]);
});

test.for([
  [['x'], { MISSION_CLAUDE_BIN: '/no/such/claude' }, 'MISSION_CLAUDE_BIN'],
  [[], {}, 'no mission to resume'],
  [['x', 'maxRestart=1'], {}, 'maxRestarts'],
  [['--plan', 'absent.json'], {}, 'no plan file'],
  [['x', '--', '--resume=abc'], {}, 'Leave out --resume'],
])('mission run %j exits 3 and changes nothing', async ([args, env, mend]) => {
  const { mission, cwd, hosts } = await stage();
  const { code, stderr } = await mission(['run', ...args], env);
  expect([code, stderr]).toEqual([3, expect.stringContaining(mend)]);
  expect([existsSync(join(cwd, '.mission')), hosts()]).toEqual([false, []]);
});

test('a dry run shows the plan and the command, and changes and launches nothing', async () => {
  const { mission, cwd, home, hosts } = await stage();
  const { code, stdout } = await mission(['run', '--plan', 'plan.json', '--dry-run', 'maxCostUsd=2']);
  expect(stdout).toMatch(/Would start a supervised mission.*\nPlan: a\nCheck: test -f a.txt\n/);
  expect(stdout).toContain('--max-budget-usd 2');
  expect(stdout).not.toMatch(/permission|allowedTools/);
  expect([code, hosts(), git(cwd, 'status', '--porcelain', '--ignored')]).toEqual([0, [], '']);
  expect(readdirSync(join(home, '.mission'))).toEqual(['config.json']);
});

test('a run blocked on permissions exits 3 and names the flags, but none for a guard’s own denial', async () => {
  const { mission, cwd } = await stage({
    *worker() {
      yield bash('cat .env');
      yield bash('node --eval 1');
      yield write('a.txt', 'a');
      yield handoff({ status: 'blocked', summary: 'I may not write.' });
    },
  });
  const { code, stdout } = await mission(['run', '--plan', 'plan.json']);
  expect(stdout).toMatch(
    /blocked on permissions[\s\S]*--allowedTools "Bash\(node \*\)"[\s\S]*--permission-mode acceptEdits/,
  );
  expect(stdout).not.toContain('Bash(cat');
  expect([code, existsSync(join(cwd, 'a.txt'))]).toEqual([3, false]);
});

test('spent restarts exit 2 with a report and a notification', async () => {
  const notify = notifications();
  const staged = await stage({
    *main() {
      for (;;) {
        process.kill(staged.hosts().at(-1), 'SIGKILL');
        yield hang();
      }
    },
  });
  const { code, stdout } = await staged.run('--plan', 'plan.json', 'maxRestarts=1', notify.setting);
  expect(stdout).toMatch(/Report: .*report\.html\n.*maxRestarts 1\/1/);
  expect([code, staged.requestsOf('main').length]).toEqual([2, 2]);
  expect(readRecord(staged.cwd, 'report.html')).toContain('Write the files');
  expect(notify.heard()).toMatchObject([{ event: 'budget' }]);
});

test('time cuts a running host short, even under relentless', async () => {
  const { run, hosts } = await stage({
    *main() {
      yield hang();
    },
  });
  const { code, stdout } = await run('--plan', 'plan.json', 'persistence=relentless', 'maxDurationMinutes=0.05');
  expect([code, stdout]).toEqual([2, expect.stringMatching(/A budget is spent: maxDurationMinutes/)]);
  expect(await living(hosts())).toEqual([]);
});

test.for([[[]], [['--direct']]])(
  'money cuts a worker short, and a later bare run keeps the limit %j',
  async ([mode]) => {
    const { run, model, cwd } = await stage({
      *worker() {
        for (;;) yield { ...bash('true'), inputTokens: 10_000 };
      },
    });
    const first = await run('--plan', 'plan.json', '--json', 'maxCostUsd=0.1', ...mode);
    const second = await run('--json');
    const ends = [first, second].map(({ stdout }) => jsonLines(stdout).at(-1));
    for (const end of ends) {
      expect(end).toMatchObject({ code: 2, restarts: 0, text: expect.stringContaining('spent: maxCostUsd') });
      expect(end.costUsd).toBeGreaterThanOrEqual(0.1);
      // The host stops a background agent a request or two late.
      expect(end.costUsd).toBeLessThan(0.4);
    }
    expect(ends[0].requests + ends[1].requests).toBeLessThanOrEqual(model.requests.length);
    const recorded = readEvents(cwd, 'used').reduce((sum, { usage }) => sum + (usage.costUsd ?? 0), 0);
    expect(recorded).toBeCloseTo(ends[0].costUsd + ends[1].costUsd, 6);
  },
);

test('a session that takes the mission over ends the run, and finishes the mission', async () => {
  const { startRun, cwd, home, until, requestsOf, hosts } = await stage({
    *main() {
      yield hang();
    },
  });
  const runner = startRun('--plan', 'plan.json');
  await until(() => requestsOf('main').length);
  await runClaude({ cwd, home, prompt: '/enter-mission', cast: { main: obedient(), worker, validator } });
  expect(await runner.done).toMatchObject({ code: 4, stdout: expect.stringContaining('taken the mission over') });
  expect([readState(cwd).phase, await living(hosts())]).toEqual(['complete', []]);
});

test('a mission’s own agent cannot start a run', async () => {
  const { mission, home, hosts } = await stage();
  writeTree(home, { '.mission/sessions/inner': '{}' });
  const { code, stderr } = await mission(['run', 'x'], { CLAUDE_CODE_SESSION_ID: 'inner' });
  expect([code, stderr, hosts()]).toEqual([1, expect.stringContaining('Only the person'), []]);
});
