import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { judgeCheck, judgeCommand } from '../../src/engine/guard/command.ts';
import type { GuardContext, Role } from '../../src/engine/guard/context.ts';
import { judgeWrite } from '../../src/engine/guard/paths.ts';
import { pathOf } from '../../src/engine/guard/repositories.ts';
import { realDisk } from '../../src/io/workspace/disk.ts';
import { createProject } from '../../src/scripted/project.ts';
import { makeProject } from './project.ts';

const rows = (text: string) => text.trim().split(/\n| {3}/);

function project() {
  const made = makeProject();
  afterAll(made.remove);
  made.write('.mission/.gitignore', '*\n');
  made.git('branch', '-M', 'main');
  return made;
}

/** The place of an agent that is dispatched now. All that is uncommitted is the person's, but for `features`. */
function dispatched(place: GuardContext, features: string[] = []): GuardContext {
  const anyones = place.disk.uncommitted().map(pathOf);
  return { ...place, earlierWork: () => ({ anyones, persons: anyones.filter((path) => !features.includes(path)) }) };
}

function ruleIn(place: GuardContext, command: string, role: Role = 'worker') {
  const verdict = judgeCommand({ role }, command, place.root, place);
  return verdict.decision === 'allow' ? 'allow' : verdict.rule;
}

describe('with the person’s work in src/app.js and notes.md, a feature’s in docs/guide.md, its own in src/util.js', () => {
  const { place, write } = project();
  for (const path of ['src/app.js', 'notes.md', 'docs/guide.md']) write(path, 'earlier\n');
  const held = dispatched(place, ['docs/guide.md']);
  for (const path of ['src/util.js', 'src/new.js', 'pkg/server.go']) write(path, 'own\n');

  test.each(
    rows(`
git checkout -- src/app.js   git checkout src/app.js   git checkout HEAD~1 -- src/app.js   git checkout main src   git checkout -p
git restore src/app.js   git restore -SW src   git restore docs/guide.md   git restore 'src/a*.js'   git restore :/src/app.js
cd src && git restore ./app.js   git -C docs restore ../src/app.js   git restore --pathspec-from-file=list
git diff --name-only | xargs git checkout --   for f in $(cat list); do git checkout $f; done   git checkout-index -f src/app.js
git stash   git stash push src/app.js   git stash -u -- notes.md   git rm -f src/app.js   git rm -rf docs   git mv -f README.md notes.md
git show HEAD:src/app.js > src/app.js   git cat-file -p HEAD:src/app.js | tee src/app.js   git archive HEAD | tar x
git diff | git apply -R   git diff src/app.js | patch -R -p1   git read-tree -u --reset HEAD   git submodule update --force
git merge --abort   git cherry-pick --abort   git rebase --abort   git am --skip   git submodule foreach git reset --hard
pwsh -c 'git show HEAD:src/app.js | Set-Content src/app.js'   pwsh -c 'git show HEAD:src/app.js > src/app.js'`),
  )('%s is denied', (command) => expect(ruleIn(held, command)).toBe('destructive-git'));

  test.each(
    rows(`
git commit -am x   git add -A && git commit -m x   git add .   git add -u   git add notes.md   git add '*.js'   git stage src
git commit -m x src/app.js   git commit -m x -- .   cd pkg && git add -A   git add -- ':!notes.md'`),
  )('%s would commit for the person', (command) => expect(ruleIn(held, command)).toBe('git-commit'));

  test.each(
    rows(`
git checkout -- src/util.js   git restore src/util.js pkg   git stash push -- src/util.js   git rm -f src/util.js
git show HEAD:src/util.js > src/util.js   git show HEAD:src/app.js > /tmp/old.js   git restore --staged src/app.js
git restore src ':!src/app.js'   git diff src/app.js   echo more >> src/app.js   git rm --cached src/app.js   git add -n .
git add src/util.js src/new.js docs && git commit -m x   git commit -m 'Add all' -- pkg   cd pkg && git add .
git add -A -- . ':!notes.md' ':(exclude)src/app.js'   git clone . /tmp/copy && cd /tmp/copy && git add -A && git stash`),
  )('%s is allowed', (command) => expect(ruleIn(held, command)).toBe('allow'));

  test('the note is not read, nor git started, for a command that takes no work', () => {
    const [earlierWork, uncommitted] = [vi.fn(), vi.fn()];
    const watched = { ...place, earlierWork, disk: { ...place.disk, uncommitted } };
    expect(ruleIn(watched, 'git status && git diff > /tmp/a.diff && npm test > src/out.txt')).toBe('allow');
    expect([earlierWork.mock.calls, uncommitted.mock.calls]).toEqual([[], []]);
  });
});

describe('what the person has staged', () => {
  const { place, write, git } = project();

  test('stays out of a commit, and is free once they have committed it', () => {
    write('src/app.js', 'staged\n');
    git('add', 'src/app.js');
    const held = dispatched(place);
    expect(ruleIn(held, 'git add src/util.js && git commit -m x')).toBe('git-commit');
    expect(ruleIn(held, 'git add src/util.js && git commit -m x -- src/util.js')).toBe('allow');
    git('commit', '-qm', 'Theirs');
    expect(ruleIn(held, 'git commit -am x; git restore src/app.js')).toBe('allow');
  });

  test('is all that stops an agent from aborting its own merge', () => {
    const held = dispatched(place);
    write('test/app.test.js', 'merged\n');
    expect(ruleIn(held, 'git merge --abort')).toBe('allow');
  });
});

describe('branches', () => {
  const { base, root, place, git } = project();
  git('branch', 'old');
  git('commit', '-qm', 'Next', '--allow-empty');
  createProject(join(root, 'api'), { 'a.js': '' });
  const judge = (command: string) => judgeCommand({ role: 'worker' }, command, root, place);

  test.each(
    rows('git checkout -b x   git switch -c x   git switch --create=x   git checkout -qb x main   git branch -m x'),
  )('%s is allowed, and names the branch', (command) =>
    expect(judge(command)).toMatchObject({ decision: 'allow', branch: 'x' }),
  );

  test.each(
    rows(`
git checkout old   git switch old   git switch -   git checkout HEAD~1   git checkout --detach   git switch --orphan x
git checkout -b x old   git checkout -t origin/x   git checkout -b "x-$(date +%s)"   git stash branch x   git bisect start
git symbolic-ref HEAD refs/heads/old   gh pr checkout 3   git -C api checkout old`),
  )('%s is denied', (command) => expect(judge(command)).toMatchObject({ decision: 'deny', rule: 'git-switch' }));

  test.each(['git checkout main', 'git branch x', 'git -C api switch -c x', `cd ${base}/clone && git checkout old`])(
    '%s is allowed, and leaves the project on its branch',
    (command) => expect(judge(command)).toEqual({ decision: 'allow', rule: expect.any(String) }),
  );

  test('a check starts no branch', () => expect(judgeCheck('git switch -c x', place).rule).toBe('check-writes'));
});

describe('a child repository that the workspace ignores', () => {
  const { root, place, write } = project();
  write('.git/info/exclude', 'api/\nrepos/\n');
  for (const child of ['api', 'repos/web'])
    createProject(join(root, child), { 'src/a.js': '', 'src/b.js': '', 'test/a.test.js': '', '.gitignore': 'out\n' });

  test('a clone in an ignored build folder is still anyone’s to change or remove', () => {
    createProject(join(root, 'dist/lib'), { 'a.js': '' });
    expect(ruleIn(place, 'touch dist/lib/a.js && rm -rf dist/lib', 'orchestrator')).toBe('allow');
  });

  test.each(['api', 'repos/web'])('%s keeps the roles, by its own ignore rules', (child) => {
    const rule = (role: Role, path: string) => judgeWrite({ role }, `${child}/${path}`, root, place).rule;
    expect(rule('orchestrator', 'src/a.js')).toBe('orchestrator-writes');
    expect(rule('worker', 'test/a.test.js')).toBe('worker-writes');
    expect(rule('validator', 'a.log')).toBe('validator-writes');
    expect(rule('validator', 'out/a.js')).toBe('ignored-output');
    expect(ruleIn(place, `rm -rf ${child}`, 'validator')).toBe('git-folder');
  });

  test.each(['api', 'repos/web'])('%s keeps the person’s work, which git in the workspace does not reach', (child) => {
    write(`${child}/src/a.js`, 'theirs\n');
    const held = dispatched(place);
    expect(ruleIn(held, `cd ${child} && git checkout -- src/a.js`)).toBe('destructive-git');
    expect(ruleIn(held, `git -C ${child} commit -am x`)).toBe('git-commit');
    expect(ruleIn(held, `git -C ${child} restore src/b.js; git add -A; git stash`)).toBe('allow');
  });
});

describe('a project inside a larger repository', () => {
  const { root, place, write } = project();
  const inside = (folder: string) => ({ ...place, root: join(root, folder), disk: realDisk(join(root, folder)) });

  test('leaves the work in the rest of it alone', () => {
    write('README.md', 'theirs\n');
    const held = dispatched(inside('src'));
    expect(['git stash', 'git commit -am x', 'git add .'].map((command) => ruleIn(held, command))).toEqual([
      'destructive-git',
      'git-commit',
      'allow',
    ]);
  });

  test('keeps its roles though that repository ignores it', () => {
    write('dist/app.js');
    expect(ruleIn(inside('dist'), 'touch app.js', 'orchestrator')).toBe('orchestrator-writes');
  });
});

describe('a repository that another user owns', () => {
  const { root, place, write } = project();
  afterEach(() => vi.unstubAllEnvs());

  test('still has its ignored files, and keeps whatever may be uncommitted', () => {
    write('src/app.js', 'theirs\n');
    vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
    vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
    vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
    expect(() => execFileSync('git', ['status'], { cwd: root, stdio: 'pipe' })).toThrow('dubious ownership');
    const held = dispatched(place);
    expect(ruleIn(held, 'touch dist/a.js', 'validator')).toBe('allow');
    expect(ruleIn(held, 'touch src/a.js', 'validator')).toBe('validator-writes');
    for (const command of ['git restore src/app.js', 'git stash', 'git commit -am x'])
      expect(judgeCommand({ role: 'worker' }, command, root, held), command).toMatchObject({
        decision: 'deny',
        reason: expect.stringContaining('dubious ownership'),
      });
  });
});
