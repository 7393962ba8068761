import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readText } from '../../src/io/files/text-file.ts';
import { changeSettings, readLayers } from '../../src/io/settings/files.ts';

function setUp(texts = {}) {
  const base = mkdtempSync(join(tmpdir(), 'mission-settings-'));
  onTestFinished(() => rmSync(base, { recursive: true }));
  const [home, root] = [join(base, 'home'), join(base, 'project')];
  const paths = { user: join(home, '.mission', 'config.json'), project: join(root, '.mission', 'config.json') };
  for (const folder of [home, root]) mkdirSync(folder);
  for (const [source, text] of Object.entries(texts)) {
    mkdirSync(dirname(paths[source]));
    writeFileSync(paths[source], text);
  }
  return { base, home, root, ...paths };
}
const contents = (path) => readFileSync(path, 'utf8');

test('readText gives undefined only for a file that is absent', () => {
  const { base, user, project } = setUp({ user: '\uFEFFé', project: Buffer.from('"é"', 'latin1') });
  expect(readText(user)).toBe('é');
  expect(readText(join(base, 'none'))).toBeUndefined();
  expect(readText(join(user, 'below-a-file'))).toBeUndefined();
  expect(() => readText(base)).toThrow('not a regular file');
  expect(() => readText(user, 2)).toThrow('larger than the limit of 2 bytes');
  expect(() => readText(project)).toThrow('Save it again as UTF-8');
});

test.each([
  ['little', (bytes) => bytes],
  ['big', (bytes) => bytes.swap16()],
])('settings in %s-endian UTF-16 are read, and a change keeps what they say', (_, order) => {
  const text = '\uFEFF// é 😀\r\n{"maxRounds": 7}\r\n';
  const { home, root, project } = setUp({ project: order(Buffer.from(text, 'utf16le')) });
  expect(readLayers(home, root).value).toEqual([{ source: 'project', layer: { maxRounds: 7 } }]);
  changeSettings(home, root, { maxSteps: 9 });
  expect(readLayers(home, root).value).toEqual([{ source: 'project', layer: { maxRounds: 7, maxSteps: 9 } }]);
  expect(contents(project)).toContain('// é 😀');
});

test('absent and empty files set nothing', () => {
  const { home, root } = setUp({ project: '// later\n' });
  expect(readLayers(home, root)).toEqual({ ok: true, value: [{ source: 'project', layer: {} }] });
});

test('problems in both files are told, each with its file and line', () => {
  const { home, root, user, project } = setUp({ user: '{', project: '{"$schema": "x",\n"maxRound": 1}' });
  expect(readLayers(home, root).problems).toEqual([
    expect.stringContaining(`${user}: line 1`),
    `${project}: line 2, maxRound: unknown key. Did you mean "maxRounds"?`,
  ]);
});

test("plain keys go to the project's file and user-only ones to the user's", () => {
  const { home, root, user, project } = setUp();
  const change = { jev: { mode: 'off', baseUrl: 'https://gateway.example' }, maxRounds: 2 };
  expect(changeSettings(home, root, change)).toEqual({ ok: true, value: [user, project] });
  expect(readLayers(home, root).value).toEqual([
    { source: 'user', layer: { jev: { baseUrl: 'https://gateway.example' } } },
    { source: 'project', layer: { jev: { mode: 'off' }, maxRounds: 2 } },
  ]);
});

test("with no project, or one at home, there is only the user's file", () => {
  const { home, user } = setUp();
  expect(changeSettings(home, undefined, { maxRounds: 2 }).value).toEqual([user]);
  expect(readLayers(home, home).value).toEqual([{ source: 'user', layer: { maxRounds: 2 } }]);
});

test('a change keeps comments beside their keys, and line endings', () => {
  const { home, root, project } = setUp({
    project: '// ours\r\n{\r\n  // why four\r\n  "maxRounds": 4, // agreed\r\n  "maxParallel": 1 // small CI\r\n}\r\n',
  });
  changeSettings(home, root, { maxRounds: 5, models: { worker: 'haiku' } });
  expect(contents(project)).toMatch(/^\/\/ ours\r\n/);
  expect(contents(project)).toContain(
    '  // why four\r\n  "maxRounds": 5, // agreed\r\n  "maxParallel": 1 // small CI\r\n',
  );
  expect(contents(project)).not.toMatch(/[^\r]\n/);
  expect(readLayers(home, root).value[0].layer).toEqual({ maxRounds: 5, maxParallel: 1, models: { worker: 'haiku' } });
});

test.each(['{\n  // to do\n}', '// to do', '{"models": { /* to do */ },}', '{ // to do\n"maxRounds": 1}'])(
  'a change to %j keeps its comment',
  (text) => {
    const { home, root, project } = setUp({ project: text });
    changeSettings(home, root, { models: { worker: 'haiku' } });
    expect(contents(project)).toContain('to do');
    expect(readLayers(home, root).value[0].layer.models).toEqual({ worker: 'haiku' });
  },
);

test.each(['{"maxRounds": ', '[]', '{"models": 3}'])('the damaged file %j stops a change to either file', (text) => {
  const { home, root, user, project } = setUp({ project: text });
  const result = changeSettings(home, root, { allowedChecks: ['*'], models: { worker: 'haiku' } });
  expect(result.problems).toEqual([expect.stringContaining(project), expect.stringContaining('reset')]);
  expect([existsSync(user), contents(project)]).toEqual([false, text]);
});

test('a bad value is mended by setting it', () => {
  const { home, root } = setUp({ project: '{"maxRounds": "many"}' });
  changeSettings(home, root, { maxRounds: 2 });
  expect(readLayers(home, root).value[0].layer).toEqual({ maxRounds: 2 });
});

test('reset mends a damaged file, and never overwrites a copy that it kept', () => {
  const { home, root, user, project } = setUp({ user: '{"maxRounds": 1}', project: '{broken' });
  expect(changeSettings(home, root, 'reset').value).toEqual([user, `${user}.1.bak`, project, `${project}.1.bak`]);
  expect(readLayers(home, root).value.map(({ layer }) => layer)).toEqual([{}, {}]);
  expect(changeSettings(home, root, 'reset').value).toEqual([]);
  writeFileSync(project, 'again');
  changeSettings(home, root, 'reset');
  expect([contents(`${project}.1.bak`), contents(`${project}.2.bak`)]).toEqual(['{broken', 'again']);
});

test.skipIf(process.platform === 'win32').each(['file', 'folder'])(
  "a project's %s that links out is neither read nor written through",
  (kind) => {
    const { base, home, root, project } = setUp();
    const outside = join(base, 'project-other', 'config.json');
    mkdirSync(dirname(outside));
    writeFileSync(outside, '{"maxRounds": 1}');
    if (kind === 'file') mkdirSync(dirname(project));
    symlinkSync(...(kind === 'file' ? [outside, project] : [dirname(outside), dirname(project)]));
    expect(readLayers(home, root).problems).toEqual([expect.stringContaining('link out of the project')]);
    expect(changeSettings(home, root, { maxRounds: 2 }).problems).toEqual([expect.stringContaining('is a link')]);
    expect(changeSettings(home, root, 'reset').ok).toBe(kind === 'file');
    expect(contents(outside)).toBe('{"maxRounds": 1}');
  },
);
