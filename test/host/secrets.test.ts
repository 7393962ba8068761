import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planFromText } from '../../src/app/store/read-plan.ts';
import { projectAt } from '../../src/io/locate.ts';
import { storedObjects } from '../io/tree-store.ts';
import { jevEnv, KEY } from '../jev/hooked.ts';
import { httpsJev, proxyServer } from '../jev/network.ts';
import { hookedMission } from '../jev/rig.ts';
import { PERMISSIONS, planOf, stage } from '../run/rig.ts';
import {
  afterFile,
  bash,
  handoff,
  missionCli,
  obedient,
  obey,
  readEvents,
  readRecord,
  readState,
  runHook,
  say,
  scratch,
  scriptedModel,
  write,
  writePlan,
  writeTree,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { castOf, checkOf, feature, mission, setting } from './shop.ts';

const TOKEN = `ghp_${'a1'.repeat(18)}`;

test('a password that is also a word stays in the orders, while a token leaves the task, the summary and the status', async () => {
  const plan = {
    features: [
      feature('a', { description: 'Use the postgres package', check: `GH_TOKEN=dummy-token ${checkOf('a')}` }),
    ],
  };
  const prompt = `/enter-mission Move to postgres with ${TOKEN}`;
  const run = await mission({ main: obedient(plan) }, { prompt, env: { POSTGRES_PASSWORD: 'postgres' } });
  expect(readState(run.cwd)).toMatchObject({ phase: 'complete', task: 'Move to postgres with [redacted]' });
  expect(run.systemMessages[0]).toContain('looks like a secret');
  expect(run.heard('worker')).toContain('Use the postgres package');
  const shown = await Promise.all(
    [['status'], ['status', '--json']].map(async (args) => (await missionCli(args, run)).stdout),
  );
  for (const text of [readRecord(run.cwd, 'summary.md'), ...shown]) {
    expect(text).toContain('sh check.sh a');
    expect(text).not.toContain(TOKEN);
    expect(text).not.toContain('dummy-token');
  }
});

test('the person’s approval holds for a plan that has something masked in it', async () => {
  const place = { ...setting(), home: scratch() };
  const fire = (hook, hook_event_name, fields) => runHook(hook, { hook_event_name, session_id: 's', ...fields }, place);
  const content = JSON.stringify({
    features: [feature('a', { description: 'Connect to postgres://app:app@localhost/dev' })],
  });
  const write = { tool_name: 'Write', tool_use_id: 'w', tool_input: { file_path: '.mission/features.json', content } };
  await fire('mission-prompt', 'UserPromptExpansion', {
    command_name: 'mission:enter-mission',
    command_args: 'Build it',
  });
  expect((await fire('phase-guard', 'PreToolUse', write)).stdout).toContain('"ask"');
  writeTree(place.cwd, { '.mission/features.json': content });
  expect((await fire('mission-continue', 'PostToolUse', write)).stdout).toContain('Next: dispatch');
});

/** All that Mission has stored for a project, in it and in the home folder. */
function recordsOf({ cwd, home }) {
  const files = [cwd, home]
    .flatMap((folder) => readdirSync(join(folder, '.mission'), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  return [...files, storedObjects(projectAt(cwd, { HOME: home }).store)].join('\n');
}

test('secrets from dotenv files, the task and a command line reach no record, screen or request to Jev', async () => {
  const secrets = {
    ignored: 'plum-tree-77',
    tracked: 'b7Qx2Lm9Vt4Rk8Zp',
    later: 'added-later-31',
    task: '9f86d081884c7d659a2feaa0c55ad015',
    command: 'Tr0ub4dor-3',
  };
  const commit = '6f717b9a0c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f';
  const jev = await jevServer(() => undefined);
  afterFile(jev.close);
  const place = setting(
    { gates: { preTool: true } },
    {
      '.gitignore': '.env.local\ndist\n',
      '.env': `NODE_ENV=production\nMAPS_KEY=${secrets.tracked}\n`,
      '.env.local': `export DB_PASSWORD="${secrets.ignored}" # staging\r\n`,
      'dist/reply': `x=${secrets.task}\n`,
      'check.sh': `[ -f src/a.js ] || { echo Error: refused $(cat .env .env.local packages/*/.env.local dist/reply | cut -d= -f2 | tr -d '\\r'); exit 1; }\n`,
    },
  );
  const run = await mission(
    {
      *worker() {
        writeTree(place.cwd, { 'packages/api/.env.local': `API_TOKEN=${secrets.later}\n` });
        yield bash(`curl -u 'admin:${secrets.command}' --version`);
        yield handoff();
        yield write('src/a.js', '');
        yield handoff({ summary: `Logged in with ${secrets.command} and ${secrets.task}.` });
      },
    },
    { ...place, env: jevEnv(jev.url), prompt: `/enter-mission Mend commit ${commit}; the API key is ${secrets.task}.` },
  );
  expect(readState(run.cwd)).toMatchObject({
    phase: 'complete',
    task: `Mend commit ${commit}; the API key is [redacted].`,
  });
  const sent = JSON.stringify(jev.requests);
  const stored = recordsOf(place);
  for (const text of [sent, stored]) {
    expect(text).toMatch(/refused production \[redacted\] .{0,40}\[redacted\].{0,40}\[redacted\] \[redacted\]/);
    expect(text).toContain('admin:[redacted]');
    expect(text).toContain('Logged in with [redacted] and [redacted].');
  }
  const shown = [...run.systemMessages, (await missionCli(['decisions', '--json'], place)).stdout].join('\n');
  for (const secret of Object.values(secrets))
    for (const text of [sent, stored, shown]) expect(text).not.toContain(secret);
});

test('`mission run` masks a dotenv value that a model repeats, and a secret of the plan’s goal', async () => {
  const key = '9f86d081884c7d659a2feaa0c55ad015';
  const rig = await stage(
    {
      *main() {
        yield say(`NEEDS HUMAN: is plum-tree-77 or ${key} right?`);
      },
    },
    { plan: { ...planOf(feature('a')), goal: `The token is ${key}` } },
  );
  writeTree(rig.cwd, { '.env': 'DB_PASSWORD=plum-tree-77\n' });
  const { stdout } = await rig.mission(['run', '--json', '--plan', 'plan.json', ...PERMISSIONS]);
  expect(stdout).toContain('is [redacted] or [redacted] right?');
  expect(stdout).not.toMatch(new RegExp(`plum-tree-77|${key}`));
});

test('a key that the person gives later is masked when a check prints it, and a plan may not put its own in a check', async () => {
  const rig = await hookedMission({ plan: { features: [feature('a', { check: 'cat reply; false' })] } });
  await rig.fire('mission-prompt', 'UserPromptSubmit', { prompt: 'The password is Tr0ub4dor-3.' });
  writeTree(rig.cwd, { reply: 'Error: Tr0ub4dor-3 is wrong\n' });
  await rig.dispatch('worker', 'a');
  expect(readRecord(rig.cwd, 'journal.jsonl')).toContain('Error: [redacted] is wrong');
  expect(recordsOf(rig)).not.toContain('Tr0ub4dor');

  const plan = {
    features: [feature('a', { description: 'The password is plum-tree-77', check: 'login plum-tree-77' })],
  };
  expect(planFromText(projectAt(rig.cwd, { HOME: rig.home }), JSON.stringify(plan)).problems).toEqual([
    expect.stringContaining('holds a secret'),
  ]);
});

test('a plan whose check holds a secret is refused with advice, and one with a made-up value runs', async () => {
  const place = setting();
  const withCheck = (start) => writePlan({ features: [feature('a', { check: `${start} ${checkOf('a')}` })] });
  const refusals = [];
  await mission(
    {
      *main() {
        for (const start of [`GH_TOKEN=${TOKEN}`, 'X=hunter2-hunter2']) refusals.push((yield withCheck(start)).text);
        yield* obey(yield withCheck('DATABASE_URL=postgres://postgres:postgres@localhost/test'));
      },
    },
    place,
  );
  expect(refusals).toEqual(Array(2).fill(expect.stringMatching(/=\[redacted\] .* holds a secret.*Name a variable/)));
  expect(readState(place.cwd).phase).toBe('complete');
  expect(recordsOf(place)).not.toMatch(new RegExp(`${TOKEN}|hunter2`));
});

test('a hook reaches Jev through the session’s HTTPS_PROXY', async (context) => {
  const jev = await httpsJev(context);
  const proxy = await proxyServer(jev.port);
  const model = await scriptedModel(castOf());
  const env = {
    ...jevEnv(jev.url),
    NODE_EXTRA_CA_CERTS: jev.cert,
    HTTPS_PROXY: `http://${proxy.host}`,
    NO_PROXY: new URL(model.url).host,
  };
  const { cwd } = await mission({}, { model, env });
  expect(readEvents(cwd, 'judged')[0].receipt.jev.ok).toBe(true);
  expect(proxy.asked.filter(({ url }) => url === `127.0.0.1:${jev.port}`)).toHaveLength(jev.keys.length);
  expect(jev.keys).toContain(`Bearer ${KEY}`);
});
