import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectAt } from '../../src/io/locate.ts';
import { createProject, git } from '../../src/scripted/project.ts';
import { releasedSnapshot, storedObjects } from '../io/tree-store.ts';
import { handoff, readFeatures, readRecord, readState, write, writeTree } from '../support/index.ts';
import { fileIn, mission, setting } from './shop.ts';

const straysIn = ({ text }) => text.match(/not yours to change as the \w+: (.*)\.$/m)?.[1];

test('an ignored child repository is audited, another session’s worktree is not, and `undo` keeps a mode', async () => {
  const place = setting({}, { '.gitignore': 'api/\n' });
  const { cwd } = place;
  createProject(join(cwd, 'api'), { 'main.js': '', 'test/main.test.js': '// test\n' });
  chmodSync(join(cwd, 'api/test/main.test.js'), 0o600);
  git(cwd, 'worktree', 'add', '-q', '.claude/worktrees/other');
  await mission(
    {
      *worker() {
        yield write('src/a.js', '// good\n');
        writeTree(cwd, { 'api/main.js': '// new\n', '.claude/worktrees/other/src/app.js': '// theirs\n' });
        rmSync(join(cwd, 'api/test/main.test.js'));
        expect(straysIn(yield handoff())).toBe('api/test/main.test.js');
        yield handoff({ undo: ['api/test/main.test.js'] });
      },
    },
    place,
  );
  expect(readState(cwd).phase).toBe('complete');
  expect(readFeatures(cwd).features[0].handoff.filesChanged).toEqual(['api/main.js', 'src/a.js']);
  expect(statSync(join(cwd, 'api/test/main.test.js')).mode & 0o777).toBe(0o600);
  expect(readRecord(cwd, 'summary.md')).not.toContain('worktrees');
});

test('a change to a tracked .env is noticed, and its `undo` writes nothing and asks the person', async () => {
  const place = setting();
  const { cwd, home } = place;
  const { store } = projectAt(cwd, { HOME: home });
  releasedSnapshot(cwd, store, ['.env']);
  const run = await mission(
    {
      *worker() {
        yield write('src/a.js', '// good\n');
        writeTree(cwd, { '.env': 'TOKEN=hunter3-hunter3\n' });
        expect(straysIn(yield handoff())).toBe('.env');
        yield handoff({ undo: ['.env'] });
      },
    },
    place,
  );
  expect(run.systemMessages.at(-1)).toMatch(/Paused.*\.env changed while a worker ran.*has no copy/);
  expect(fileIn(cwd, '.env')).toBe('TOKEN=hunter3-hunter3\n');
  expect(readRecord(cwd, 'journal.jsonl')).not.toContain('Restored');
  expect(storedObjects(store)).not.toContain('hunter');
});

test.runIf(process.getuid?.() === 0)('another user’s repository is refused, and works once git allows it', async () => {
  const place = setting();
  const { cwd } = place;
  writeTree(cwd, { 'dist/kept': '1' });
  git(cwd, 'add', '-f', 'dist/kept');
  execFileSync('chown', ['-R', '12345', cwd]);
  const env = { GIT_CONFIG_NOSYSTEM: '1' };
  expect((await mission({}, { ...place, env })).result.result).toContain(
    `git config --global --add safe.directory ${cwd}`,
  );

  function* worker() {
    yield write('src/a.js', '// good\n');
    writeTree(cwd, { 'dist/kept': '2' });
    yield handoff();
  }
  const allowed = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: cwd };
  await mission({ worker }, { ...place, env: { ...env, ...allowed } });
  expect(readFeatures(cwd).features[0].handoff.filesChanged).toEqual(['dist/kept', 'src/a.js']);
});
