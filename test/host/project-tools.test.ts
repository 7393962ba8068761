import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  handoff,
  missionCli,
  obedient,
  ROOT,
  readEvents,
  readState,
  report,
  write,
  writeTree,
} from '../support/index.ts';
import { endings, feature, mission, ONE, setting } from './shop.ts';

const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);
const BROKEN = "throw   new Error('collected')";

test('the project’s formatters, compiler and test runners pass over all that is in .mission/', async () => {
  const checks = [
    `${tool('prettier')} --check .`,
    `${tool('biome')} check .`,
    `${tool('vitest')} run --globals --no-cache`,
    `${tool('tsc')} --noEmit`,
  ];
  const place = setting(
    {},
    {
      'biome.json': '{ "formatter": { "indentStyle": "space", "indentWidth": 2 } }\n',
      'tsconfig.json': '{ "compilerOptions": { "types": [] } }\n',
      'package.json': '{\n  "type": "module"\n}\n',
      'src/tax.ts': 'export const tax = 20;\n',
      'test/app.test.js': 'test("runs", () => {});\n',
    },
  );
  const { cwd } = await mission(
    {
      main: obedient({ ...ONE, checks }),
      *worker() {
        yield write('src/a.js', '// good\n');
        yield write('.mission/worker-logs/try.test.js', BROKEN);
        yield write('.mission/worker-logs/notes.md', '*  untidy');
        writeTree(place.cwd, { 'test/stray.test.js': BROKEN });
        yield handoff({ undo: ['test/stray.test.js'] });
      },
      *validator() {
        yield write('.mission/reports/probe.test.ts', BROKEN);
        yield report();
      },
    },
    place,
  );
  expect(readEvents(cwd, 'sent-back')).toEqual([]);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
  expect(readdirSync(join(cwd, '.mission/kept'), { recursive: true }).join()).toContain('stray.test.js.kept');
  const afterwards = spawnSync('sh', ['-c', checks.slice(0, 2).join(' && ')], { cwd, encoding: 'utf8' });
  expect(afterwards.status, afterwards.stderr).toBe(0);
}, 240_000);

/** As Windows PowerShell's `>` does. */
const save = (path: string, value: object) => writeFileSync(path, `\uFEFF${JSON.stringify(value)}\r\n`, 'utf16le');

test('a plan and settings in UTF-16 are read', async () => {
  const place = setting();
  const { cwd, home } = place;
  save(join(home, '.mission/config.json'), { maxRounds: 7 });
  save(join(cwd, 'plan.json'), { goal: 'Build the café', ...ONE });
  await mission({ main: obedient() }, { ...place, prompt: '/enter-mission --plan plan.json' });
  expect(readEvents(cwd, 'started')).toMatchObject([{ task: 'Build the café', settings: { maxRounds: 7 } }]);
  expect(readState(cwd).phase).toBe('complete');
});

test('an edit of features.json in UTF-16 is taken as the plan', async () => {
  const pause = { id: 'look', kind: 'checkpoint', description: 'Look at the café' };
  const { cwd, home } = await mission({ main: obedient({ features: [pause] }) });
  save(join(cwd, '.mission/features.json'), { features: [pause, feature('a')] });
  await missionCli(['answer', '--yes'], { cwd, home });
  await mission({ main: obedient() }, { cwd, home, prompt: '/enter-mission' });
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
});
