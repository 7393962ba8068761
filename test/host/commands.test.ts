import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bareEnv } from '../../src/scripted/host.ts';
import { feature, planOf, stage } from '../run/rig.ts';
import { bash, call, handoff, needs, obey, readState, scratch, writePlan } from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { allowed, refused } from './guarded.ts';
import { FILES, fileIn, mission, ONE, worker } from './shop.ts';

/** Stand-ins for gh and npm, first on PATH, that only write down how they were called. */
function standIns() {
  const log = join(scratch(), 'calls');
  const script = `#!/bin/sh\necho "\${0##*/} $*" >> '${log}'\n`;
  const folder = scratch({ gh: script, npm: script });
  for (const name of ['gh', 'npm']) chmodSync(join(folder, name), 0o755);
  const calls = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  return { PATH: [folder, bareEnv('').PATH].join(delimiter), calls };
}

const powershell = (command: string) => call('PowerShell', { command });

describe.each(MODES)('$name', ({ env }) => {
  test('a command that publishes needs the person and is no check, while reads and dry runs go through', async () => {
    const { PATH, calls } = standIns();
    const cast = {
      *main() {
        const publishing = { features: [feature('a', { check: 'npm publish' })] };
        expect(yield* refused(writePlan(publishing), 'plan')).toContain('check-writes');
        yield* obey(yield writePlan(ONE));
      },
      *worker(opening) {
        for (const command of ['gh pr merge 1', 'gh api -X PATCH repos/o/r', 'npm publish'])
          expect(yield* refused(bash(command), 'publish')).toContain("needs the person's approval");
        yield* allowed(bash('gh pr view 1 && npm publish --dry-run'));
        yield* worker(opening);
      },
    };
    const { cwd } = await mission(cast, { env: { ...env, PATH } });
    expect(readState(cwd).phase).toBe('complete');
    expect(calls().filter((line) => /^(?:gh (?:pr|api)|npm publish)/.test(line))).toEqual([
      'gh pr view 1',
      'npm publish --dry-run',
    ]);
  });

  test('the PowerShell tool is held to the rules of Bash', async (context) => {
    needs(context, 'pwsh');
    const cast = {
      *main() {
        yield* refused(powershell("'x' > src\\app.js"), 'orchestrator-writes');
        yield* obey(yield writePlan(ONE));
      },
      *worker() {
        yield* refused(powershell('git reset --hard'), 'destructive-git');
        for (const command of ['cat .env', 'Get-Content .\\.env', 'sls TOKEN .env'])
          yield* refused(powershell(command), 'credentials');
        yield* refused(bash("pwsh -NoProfile -Command 'gc .env'"), 'credentials');
        yield* refused(powershell('Get-ChildItem test | Remove-Item'), 'worker-writes');
        yield* allowed(powershell("Set-Content -Path src\\a.js -Value '// good'"));
        yield handoff();
      },
    };
    const run = await mission(cast, {
      env: { ...env, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
      args: ['--allowedTools', 'PowerShell'],
    });
    expect(readState(run.cwd).phase).toBe('complete');
    expect(run.heard('worker')).not.toContain('hunter2');
    expect(fileIn(run.cwd, 'test/app.test.js')).toBe(FILES['test/app.test.js']);
  });
});

test.for([
  { name: 'with an orchestrator', flag: [] },
  { name: 'direct', flag: ['--direct'] },
])(
  'under `mission run`, $name, a side effect that publishes is handed to the person with its command',
  async ({ flag }) => {
    const { PATH, calls } = standIns();
    const cast = {
      *worker() {
        expect(yield* refused(bash('npm publish'), 'publish')).toContain('hand off "blocked" with the exact command');
        yield handoff({ status: 'blocked', summary: 'Please run: npm publish' });
      },
    };
    const plan = planOf({ id: 'ship', description: 'Publish it', doneWhen: 'It is published', sideEffect: true });
    const rig = await stage(cast, { plan, env: { PATH } });
    const paused = await rig.run('--plan', 'plan.json', ...flag);
    expect(paused).toMatchObject({ code: 4, stdout: expect.stringContaining('Please run: npm publish') });
    await rig.mission(['answer', 'done']);
    expect((await rig.run(...flag)).code).toBe(0);
    expect(rig.dispatches().filter((each) => each.startsWith('worker'))).toEqual(['worker ship']);
    expect(calls()).not.toContain('npm publish');
  },
);
