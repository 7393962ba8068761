import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readHandoff, readReport } from '../src/engine/gate/read-reply.ts';
import { entrySchema } from '../src/engine/journal/events.ts';
import { readPlan } from '../src/engine/plan/read.ts';
import { CLAUDE, missionCli, ROOT, runHook, sampleProject, scratch, startNode } from './support/index.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);
const examples = (language, start) =>
  PAGES.flatMap((page) => blocks(page, language))
    .flatMap((text) => text.split('\n'))
    .filter((line) => line.startsWith(start));

test('every link leads to a file, and the README lists every page', () => {
  for (const page of PAGES) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:)([^)#]+)/g))
      expect(existsSync(join(ROOT, dirname(page), target)), `${page}: ${target}`).toBe(true);
    if (page !== 'README.md') expect(read('README.md')).toContain(`(${page})`);
  }
});

test('the architecture page lists the folders of src/, and no others', () => {
  const folders = (parent) =>
    readdirSync(join(ROOT, parent), { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? `${parent}/${entry.name}` : [],
    );
  const listed = [...read('docs/architecture.md').matchAll(/^\| `(src\/[^`]+)`/gm)].map(([, folder]) => folder);
  const grouped = ['src/engine', 'src/app', 'src/io'];
  const present = folders('src').flatMap((folder) => (grouped.includes(folder) ? folders(folder) : folder));
  expect(listed.sort()).toEqual(present.sort());
});

test('every source file that the manual names exists', () => {
  const named = PAGES.flatMap((page) => [...read(page).matchAll(/`((?:src|test|scripts|bench)\/[\w./-]+\.ts)`/g)]);
  expect(named.length).toBeGreaterThan(30);
  expect(named.map(([, path]) => path).filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('the replies, the plan and the journal line that the manual and the prompts show are accepted', () => {
  expect(examples('text', 'HANDOFF').map((text) => readHandoff(text).ok)).toEqual([true]);
  expect(examples('text', 'REPORT').map((text) => readReport(text).ok)).toEqual([true]);
  expect(readPlan(read('skills/mission-protocol/SKILL.md').match(/`(\{.*\})`/)[1], () => undefined).ok).toBe(true);
  expect(entrySchema.safeParse(JSON.parse(blocks('docs/files.md', 'json')[0])).success).toBe(true);
  expect(blocks('docs/development.md', 'ts')).toEqual([read('test/hello.test.ts')]);
});

test('the manual’s slash commands and `mission` commands run as written', async () => {
  const release = JSON.stringify({ goal: 'Release it', features: [{ id: 'a', description: 'A' }] });
  const place = {
    cwd: sampleProject({ 'release.json': release }),
    home: scratch(),
    env: { MISSION_CLAUDE_BIN: CLAUDE },
  };
  const slash = async (line) => {
    const [, name, command_args] = line.match(/^\/(\S+) ?(.*)/);
    const payload = {
      hook_event_name: 'UserPromptExpansion',
      session_id: 's',
      command_name: `mission:${name}`,
      command_args,
    };
    return JSON.stringify((await runHook('mission-prompt', payload, place)).output);
  };
  const answers = { enter: 'Started', 'mission-status': 'Budgets', exit: 'Mission stopped', 'mission-config': 'Wrote' };
  for (const line of examples('text', '/'))
    expect(await slash(line), line).toContain(Object.entries(answers).find(([name]) => line.startsWith(`/${name}`))[1]);

  const commands = examples('sh', 'mission ');
  expect(commands.length).toBeGreaterThan(4);
  for (const line of commands) {
    const script = `mission() { node "$PROGRAM" "$@"; }; ${line.replace(/^mission run/, '$& --dry-run')}`;
    const shell = `process.exitCode = child_process.spawnSync('sh', ['-c', process.argv[1]], { stdio: 'inherit' }).status`;
    const run = await startNode(['-e', shell, script], {
      ...place,
      env: { ...place.env, PROGRAM: join(ROOT, 'dist/mission.cjs') },
    }).done;
    expect(run, line).toMatchObject({ code: 0, stderr: '' });
  }
  expect((await missionCli(['status'], place)).stdout).toContain('stopped');
});
