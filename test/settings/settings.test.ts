import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeLayers, parseAssignments, splitWords } from '../../src/engine/settings/assign.ts';
import { flatten } from '../../src/engine/settings/dotted.ts';
import { readSettingsText } from '../../src/engine/settings/file-text.ts';
import { SETTING_TYPES } from '../../src/engine/settings/keys.ts';
import { resolveSettings } from '../../src/engine/settings/resolve.ts';
import { DEFAULT_SETTINGS, pinnedSchema, withoutUserOnly, withUserOnly } from '../../src/engine/settings/settings.ts';
import { settingsText } from '../../src/views/settings.ts';
import { fenced } from '../plan/plans.ts';

const USER_ONLY = {
  gates: { preTool: true, injection: true },
  jev: { baseUrl: 'https://gateway.example' },
  privacy: { sendDiff: true },
  allowedChecks: ['*'],
  allowedPaths: ['/data'],
  notify: { command: 'say done' },
};
const resolve = (layers, env = {}) =>
  resolveSettings(
    Object.entries(layers).map(([source, layer]) => ({ source, layer })),
    env,
  );
const typed = (text) => parseAssignments(splitWords(text));

test('a later source wins key by key, in whatever order the layers come', () => {
  const { settings, sources } = resolve({
    plan: { maxRounds: 3 },
    'command line': { maxCostUsd: null },
    project: { maxRounds: 2, models: { worker: 'haiku' } },
    user: { maxRounds: 1, maxCostUsd: 5, models: { worker: 'sonnet', validator: 'sonnet' } },
  });
  expect(settings).toMatchObject({
    maxRounds: 3,
    models: { orchestrator: 'opus', worker: 'haiku', validator: 'sonnet' },
  });
  expect(settings).not.toHaveProperty('maxCostUsd');
  expect(sources).toMatchObject({ maxRounds: 'plan', 'models.validator': 'user', maxParallel: 'default' });
});

test.each(['project', 'plan'])('user-only keys from the %s are ignored, and each is reported', (source) => {
  const { settings, ignored } = resolve({ [source]: USER_ONLY });
  expect(settings).toEqual(resolve({}).settings);
  expect(ignored).toHaveLength(7);
});

test.each(['user', 'command line'])('user-only keys from the %s apply', (source) => {
  expect(resolve({ [source]: USER_ONLY }).settings).toMatchObject(USER_ONLY);
});

test("Jev's address is the setting, else the variable, else TypeSafe's own", () => {
  const env = { TYPESAFE_BASE_URL: 'http://127.0.0.1:9000' };
  expect(resolve({ user: USER_ONLY }, env).settings.jev.baseUrl).toBe('https://gateway.example');
  expect(resolve({}, env).settings.jev.baseUrl).toBe('http://127.0.0.1:9000');
  expect(resolve({}).settings.jev.baseUrl).toBe('https://api.typesafe.ai');
});

test.each(['http://gateway.example', 'http://127.0.0.1.example', 'https://me:pw@gateway.example', 'localhost:80'])(
  '%s is never the address, is not echoed, and no other takes its place',
  (url) => {
    const { settings, ignored } = resolve({}, { TYPESAFE_BASE_URL: url });
    expect(settings.jev.baseUrl).toBeUndefined();
    expect(ignored).toEqual([expect.not.stringContaining(url)]);
    expect(typed(`jev.baseUrl=${url}`).problems).toEqual([expect.stringContaining('not a safe address')]);
  },
);

test('what a mission pins holds nothing user-only, and gets those keys from the settings of today', () => {
  const then = resolve({ user: { ...USER_ONLY, maxRounds: 2 } }).settings;
  expect(withoutUserOnly(then)).toEqual({ ...withoutUserOnly(DEFAULT_SETTINGS), maxRounds: 2 });
  expect(withUserOnly(withoutUserOnly(then), then)).toEqual(then);
  expect(withUserOnly(then, DEFAULT_SETTINGS)).toEqual({ ...DEFAULT_SETTINGS, maxRounds: 2 });
});

test("another version's pinned settings get defaults, and lose unknown and user-only keys", () => {
  const pinned = pinnedSchema.parse({ ...USER_ONLY, later: 1, models: { worker: 'haiku', adviser: 'x' } });
  expect(pinned).toEqual({
    ...withoutUserOnly(DEFAULT_SETTINGS),
    models: { ...DEFAULT_SETTINGS.models, worker: 'haiku' },
  });
  expect(pinnedSchema.safeParse({ maxRounds: 'many' }).success).toBe(false);
});

test.each([
  ['worker=Sonnet effort.worker=low', { models: { worker: 'sonnet' }, effort: { worker: 'low' } }],
  ['hangMinutes=0.5 maxRestarts=0 strictPhaseLock=false', { hangMinutes: 0.5, maxRestarts: 0, strictPhaseLock: false }],
  [
    'allowedChecks=["npm test", "a \\"b\\""] jev.model=2',
    { allowedChecks: ['npm test', 'a "b"'], jev: { model: '2' } },
  ],
  [`allowedChecks='["npm test"]' testGlobs=**/*.{a,b}`, { allowedChecks: ['npm test'], testGlobs: ['**/*.{a,b}'] }],
  ['allowedPaths="C:\\My Data" allowedChecks=', { allowedPaths: ['C:\\My Data'], allowedChecks: [] }],
  ['notify.command=“say it’s a=b”', { notify: { command: 'say it’s a=b' } }],
  ['maxCostUsd=none jev.thresholds.stuck.act=.9', { maxCostUsd: null, jev: { thresholds: { stuck: { act: 0.9 } } } }],
])('%s is read as typed', (text, layer) => {
  expect(typed(text)).toEqual({ ok: true, value: layer });
});

test.each([
  ['worker=sonet', 'models.worker: found "sonet". Did you mean "sonnet"?'],
  ['maxRound=3', 'Did you mean "maxRounds"?'],
  ['mode=off', 'Use jev.mode.'],
  ['maxRounds=1.5', 'Write a whole number'],
  ['maxRounds=', 'Write a number'],
  ['maxCostUsd=1,5', 'Write a number'],
  ['worker', 'write key=value'],
  ['allowedChecks=[a,b]', 'write a list as JSON'],
  ['__proto__.x=1', 'no such setting'],
])('%s is refused with a mend, and the good word beside it too', (text, problem) => {
  expect(typed(`maxParallel=2 ${text}`)).toEqual({ ok: false, problems: [expect.stringContaining(problem)] });
});

test('quoted words come back as they were', () => {
  const words = fc.array(fc.string().filter((word) => !word.includes('"')));
  fc.assert(
    fc.property(words, (list) => {
      expect(splitWords(list.map((word) => `"${word}"`).join(' '))).toEqual(list);
    }),
    { seed: 5 },
  );
  expect(splitWords(` don't  --plan="my plan.json" it's`)).toEqual(["don't", '--plan=my plan.json', "it's"]);
});

test('whatever is typed, what is accepted resolves', () => {
  const value = fc.oneof(fc.string(), fc.json(), fc.double().map(String), fc.constantFrom('none', 'true', 'off', '1'));
  fc.assert(
    fc.property(fc.constantFrom(...SETTING_TYPES.keys()), value, (key, text) => {
      const parsed = parseAssignments([`${key}=${text}`]);
      if (parsed.ok) expect(resolve({ user: parsed.value }).settings).toHaveProperty('maxRounds');
      else expect(parsed.problems[0]).toContain(key);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test('merged layers keep both sides of a section, and replace a list whole', () => {
  expect(
    mergeLayers(
      { models: { worker: 'haiku' }, testGlobs: ['a', 'b'] },
      { models: { validator: 'opus' }, testGlobs: ['c'] },
    ),
  ).toEqual({ models: { worker: 'haiku', validator: 'opus' }, testGlobs: ['c'] });
});

test('the view gives each value with its source, as plain text', () => {
  const text = settingsText(resolve({ project: { jev: { model: '\u001b[2Jx' }, maxRounds: 4, allowedChecks: ['*'] } }));
  expect(text).toMatch(/^maxRounds +4 +\(project\)$/m);
  expect(text).toMatch(/^allowedChecks\* +\[\] +\(default\)$/m);
  expect(text).toContain("allowedChecks in the project's settings is ignored");
  expect(text).not.toContain('\u001b');
});

const manual = readFileSync('docs/settings.md', 'utf8');

test("the manual's examples are accepted", () => {
  const commands = fenced(manual, 'text')[0].trim().split('\n');
  expect(commands.map((line) => typed(line.replace('/mission-config', '')).ok)).toEqual([true, true, true]);
  expect(fenced(manual, 'json').map((text) => readSettingsText(text).ok)).toEqual([true]);
});

test('the manual has every key, with its real default', () => {
  const defaults = new Map(flatten(DEFAULT_SETTINGS));
  const rows = manual.split('\n').map((line) => line.split(/ +\| /));
  for (const key of [...SETTING_TYPES.keys()].filter((name) => !name.startsWith('jev.thresholds.'))) {
    const row = rows.find((cells) => cells.length > 1 && cells[0].includes(`\`${key}\``));
    expect(row, key).toBeDefined();
    if (!defaults.has(key) || key === 'testGlobs') continue;
    expect(row[1]).toBe(`\`${JSON.stringify(defaults.get(key)).replaceAll('"', '')}\``);
  }
  for (const [question, { act, note }] of Object.entries(DEFAULT_SETTINGS.jev.thresholds)) {
    expect(manual.replace(/ +/g, ' ')).toContain(`| \`${question}\` | ${act} | ${note} |`);
  }
});
