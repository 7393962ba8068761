import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { mayChange } from '../../src/engine/guard/areas.ts';
import type { Role } from '../../src/engine/guard/context.ts';
import { judgeRead, judgeWrite, projectPath } from '../../src/engine/guard/paths.ts';
import { makeProject } from './project.ts';

const { base, root, place, write, git, remove } = makeProject();
afterAll(remove);

const ROLES: Role[] = ['orchestrator', 'worker', 'validator', 'other'];
const writers = (path: string, where = place) =>
  ROLES.filter((role) => judgeWrite({ role }, path, root, where).decision === 'allow');
const rule = (role: Role, path: string, where = place) => judgeWrite({ role }, path, root, where).rule;

describe('who may write', () => {
  test.each([
    ['src/app.js', ['worker']],
    ['src/contest.js', ['worker']],
    ['latest_news.py', ['worker']],
    ['scripts/test', ['worker']],
    ['.env.example', ['worker']],
    ['.github/workflows/ci.yml', ['worker']],
    ['test/helper.js', ['validator']],
    ['src/app.spec.js', ['validator']],
    ['pkg/server_test.go', ['validator']],
    ['.mission/features.json', ['orchestrator']],
    ['.mission/worker-logs/cart.md', ['worker']],
    ['.mission/reports/screen.png', ['validator']],
    ['.mission/reports/round-2.md', []],
    ['.mission/state.json', []],
    ['.mission/config.json', []],
    ['.MISSION/journal.jsonl', []],
    ['.git/hooks/pre-commit', []],
    ['.claude/settings.local.json', []],
    ['.env', []],
    ['test/server.key', ['validator']],
    ['tests/resources/certs/self-signed.pem', ['validator']],
    ['src/server.key', []],
    ['test/.env', []],
  ])('%s is for %j, to the guard and the audit alike', (path, roles) => {
    expect(writers(path)).toEqual(roles);
    expect(ROLES.filter((role) => mayChange({ role }, path, place.layout))).toEqual(roles);
  });

  test.each(['dist/app.js', 'run.log', '/tmp/a.test.js', '~/.claude/plans/p.md', '~/.claude/projects/x/memory/M.md'])(
    'everyone may write %s',
    (path) => expect(writers(path)).toEqual(ROLES),
  );

  test.each([
    ['~/.bashrc', 'outside-project'],
    ['/usr/local/bin/tool', 'outside-project'],
    ['~/.mission/config.json', 'mission-settings'],
    ['~/.claude/settings.json', 'host-settings'],
    ['~/.claude.json', 'host-settings'],
    [join(base, 'the plugin/agents/worker.md'), 'plugin'],
  ])('%s is refused under the rule %s', (path, name) => {
    expect(writers(path)).toEqual([]);
    expect(rule('worker', path)).toBe(name);
  });

  test("the orchestrator's plan has a rule of its own", () => {
    expect(rule('orchestrator', join(root, '.mission/features.json'))).toBe('plan');
  });

  test('a worker beside others is held to its files, but not in ignored output', () => {
    const actor = { role: 'worker' as const, files: ['src/cart'] };
    const rules = ['src/cart/a.js', 'src/app.js', 'dist/a.js'].map((path) => judgeWrite(actor, path, root, place).rule);
    expect(rules).toEqual(['own-area', 'feature-files', 'ignored-output']);
  });

  test('a tracked file is not output, even if a pattern ignores it', () => {
    write('kept.log');
    expect(writers('kept.log')).toEqual(ROLES);
    git('add', '-f', 'kept.log');
    expect(writers('kept.log')).toEqual(['worker']);
  });

  test('when the plugin is the project, only its built files are protected', () => {
    const own = { ...place, pluginRoot: root };
    const rules = ['src/app.js', 'hooks/hooks.json', 'dist/mission.cjs'].map((path) => rule('worker', path, own));
    expect(rules).toEqual(['own-area', 'plugin', 'plugin']);
  });

  test('a worktree has the same areas, even when git ignores it', () => {
    write('.git/info/exclude', '.claude/worktrees\n');
    expect(writers('.claude/worktrees/a/src/app.js')).toEqual(['worker']);
    expect(writers('.claude/worktrees/a/test/x.js')).toEqual(['validator']);
    expect(writers('.claude/worktrees/a/.mission/features.json')).toEqual([]);
  });

  test('allowedPaths opens outside folders and named credentials, and nothing else', () => {
    const open = { ...place, allowedPaths: ['~', '.env.test', 'src'] };
    expect(writers('~/notes/a.md', open)).toEqual(ROLES);
    expect(writers('.env.test', open)).toEqual(['worker']);
    expect(writers('src/app.js', open)).toEqual(['worker']);
    for (const path of ['~/.ssh/config', '~/.mission/config.json', '~/.claude/settings.json', 'src/.env']) {
      expect(writers(path, open), path).toEqual([]);
    }
  });

  test('git is not started for a write that is plainly allowed', () => {
    const ignored = vi.fn(() => []);
    expect(rule('worker', 'src/app.js', { ...place, disk: { ...place.disk, ignored } })).toBe('own-area');
    expect(ignored).not.toHaveBeenCalled();
  });
});

describe('a path is judged by where it leads', () => {
  test('through a link, a dangling link, and `..` after a link', () => {
    symlinkSync('../test/app.test.js', join(root, 'src/alias.js'));
    symlinkSync('../test/new.js', join(root, 'src/dangling.js'));
    symlinkSync(join(root, 'src'), join(base, 'shortcut'));
    expect(writers('src/alias.js')).toEqual(['validator']);
    expect(writers('src/dangling.js')).toEqual(['validator']);
    expect(projectPath(`${base}/shortcut/../docs/new/a.md`, root, place)).toBe('docs/new/a.md');
    expect(projectPath('missing/../src/alias.js', root, place)).toBe('test/app.test.js');
  });

  test('a loop of links ends', () => {
    symlinkSync('loop', join(root, 'src/loop'));
    expect(projectPath('src/loop/a.js', root, place)).toBe('src/loop/a.js');
  });

  test('from a subfolder, and with the root itself behind a link', () => {
    symlinkSync(root, join(base, 'door'));
    const linked = { ...place, root: join(base, 'door') };
    expect(projectPath('../test/a.js', join(root, 'src'), linked)).toBe('test/a.js');
    expect(projectPath(`${root}-other/a.js`, root, linked)).toBeUndefined();
  });

  test.each(['/d/proj', 'd:\\proj', 'D:/proj/', '/cygdrive/d/proj'])('in Windows spellings, under %s', (spelt) => {
    const windows = { ...place, root: spelt };
    for (const path of ['D:\\proj\\test\\a.js', '\\\\?\\d:\\proj\\src\\..\\test\\a.js', '/d/proj/test/a.js']) {
      expect(projectPath(path, spelt, windows)).toBe('test/a.js');
      expect(judgeWrite({ role: 'worker' }, path, spelt, windows).rule).toBe('worker-writes');
    }
  });

  test('in any case, only where the disk ignores case', () => {
    const shouted = `${root.toUpperCase()}/src/a.js`;
    const disk = (ignoresCase: boolean) => ({ ...place.disk, real: (p: string) => p, ignoresCase: () => ignoresCase });
    expect(projectPath(shouted, root, { ...place, disk: disk(true) })).toBe('src/a.js');
    expect(projectPath(shouted, root, { ...place, disk: disk(false) })).toBeUndefined();
  });
});

describe('reading', () => {
  test.each(['.env', 'api/.env.local', '.ENV', 'prod.env', 'tls/server.pem', '~/.ssh', '~/.aws/config', '~/.npmrc'])(
    '%s is a credential',
    (path) => expect(judgeRead(path, root, place)).toMatchObject({ decision: 'deny', rule: 'credentials' }),
  );

  test.each(['.env.example', 'src/env.js', '.env.d.ts', '.npmrc', 'tls/cert.pem', '~/.ssh/id_rsa.pub', '/usr/x.h'])(
    '%s is not',
    (path) => expect(judgeRead(path, root, place).decision).toBe('allow'),
  );

  test("a link is a credential by its own name or its target's", () => {
    symlinkSync('.env', join(root, 'settings.txt'));
    symlinkSync('README.md', join(root, '.env.linked'));
    for (const path of ['settings.txt', '.env.linked']) expect(judgeRead(path, root, place).decision).toBe('deny');
  });

  test('a Python environment named .env is an ordinary folder', () => {
    write('api/.env/bin/activate');
    for (const path of ['api/.env', 'api/.env/bin/activate'])
      expect(judgeRead(path, root, place).decision).toBe('allow');
  });
});
