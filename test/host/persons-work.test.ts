import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { notesOf } from '../../src/app/store/notes.ts';
import { harmlessName } from '../../src/io/journal/hide-from-tools.ts';
import { projectFrom } from '../../src/io/project.ts';
import { createProject, git, writeTree } from '../../src/scripted/project.ts';
import { apiError, bash, edit, obedient, read, readEvents, readState, report, write } from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { allowed, refused } from './guarded.ts';
import { BY_HAND, FILES, fileIn, mission, setting, TWO, worker } from './shop.ts';

const THEIRS = {
  'src/app.js': '// app\nconst discount = price * 0.9;\n',
  'notes/ideas.md': 'Sell gift cards\nShip abroad\n',
};

function withPersonsWork() {
  const place = setting({}, { 'src/util.js': '// util\n' });
  writeTree(place.cwd, THEIRS);
  return place;
}

const alerts = (cwd: string) => readEvents(cwd, 'alerted').map(({ text }) => text);
const keptCopy = (cwd: string, path: string) =>
  fileIn(cwd, join(alerts(cwd)[0].match(/\.mission\/kept\/[\d-]+/)[0], harmlessName(path)));

describe.each(MODES)('$name', ({ env }) => {
  test('git drops only an agent’s own work, and commits none of the person’s', async () => {
    const place = withPersonsWork();
    const cast = {
      main: obedient(TWO),
      *worker(opening) {
        yield* refused(bash('git checkout -- src/app.js'), 'destructive-git');
        yield* refused(bash('git add -A && git commit -m All'), 'git-commit');
        yield* allowed(bash('echo mine >> src/util.js'));
        if (opening.features[0] === 'a') yield* allowed(bash('git checkout -- src/util.js && echo a >> src/util.js'));
        else {
          yield* refused(bash('git restore src/util.js'), 'destructive-git');
          yield* allowed(bash('git add src/a.js src/util.js && git commit -qm Features'));
        }
        yield* worker(opening);
      },
    };
    const { cwd } = await mission(cast, { ...place, env });
    expect(readState(cwd).phase).toBe('complete');
    expect(fileIn(cwd, 'src/app.js')).toBe(THEIRS['src/app.js']);
    expect(git(cwd, 'show', 'HEAD:src/util.js')).toBe('// util\na\nmine\n');
    expect(git(cwd, 'status', '--porcelain')).toBe(' M src/app.js\n?? notes/\n?? src/b.js\n');
    expect(alerts(cwd)).toEqual([]);
  });

  test('an agent may start a branch, which is noted, and may switch to no other', async () => {
    const cast = {
      *worker(opening) {
        yield* allowed(bash('git switch -c cart'));
        yield* refused(bash('git checkout main'), 'git-switch');
        yield* worker(opening);
      },
    };
    const { cwd, home } = await mission(cast, { env });
    const projects = join(home, '.mission/projects');
    expect(notesOf(projectFrom(cwd, join(projects, readdirSync(projects)[0]), {})).agentBranch.read()).toBe('cart');
    expect([git(cwd, 'branch', '--show-current'), readState(cwd).phase]).toEqual(['cart\n', 'complete']);
  });
});

test('work that a script deletes or a Write replaces is kept as the person left it, and they are told once', async () => {
  const cast = {
    main: obedient(TWO),
    *worker(opening) {
      if (opening.features[0] === 'a') yield* allowed(bash('echo "// built on" >> src/app.js'));
      else {
        yield* allowed(bash(`node -e "require('fs').rmSync('notes', { recursive: true })"`));
        yield read('src/app.js');
        yield* allowed(write('src/app.js', '// app\n// built on\n'));
      }
      yield* worker(opening);
    },
  };
  const { cwd, systemMessages } = await mission(cast, withPersonsWork());
  expect(alerts(cwd)).toEqual([expect.stringContaining('notes/ideas.md, src/app.js')]);
  expect(systemMessages.join('\n')).toContain(alerts(cwd)[0]);
  for (const [path, text] of Object.entries(THEIRS)) expect(keptCopy(cwd, path)).toBe(text);
});

test('work that an agent deletes before it dies is kept, and what that agent wrote is not taken for the person’s', async () => {
  const cast = {
    *worker(opening) {
      if (opening.attempt === 1) {
        yield* allowed(bash('rm notes/ideas.md && echo draft > src/draft.js'));
        for (;;) yield apiError(400);
      }
      yield* allowed(bash('rm src/draft.js'));
      yield* worker(opening);
    },
  };
  const { cwd } = await mission(cast, withPersonsWork());
  expect(alerts(cwd)).toEqual([expect.stringContaining('in notes/ideas.md was')]);
  expect(keptCopy(cwd, 'notes/ideas.md')).toBe(THEIRS['notes/ideas.md']);
});

test('editing and moving the person’s work, and rewriting an earlier feature’s, raise nothing', async () => {
  const cast = {
    main: obedient(TWO),
    *worker(opening) {
      if (opening.features[0] === 'a') {
        yield read('src/app.js');
        yield* allowed(edit('src/app.js', '0.9', 'rate'));
        yield* allowed(bash('mv notes/ideas.md IDEAS.md && echo first draft > src/draft.js'));
      } else yield* allowed(bash('rm src/draft.js'));
      yield* worker(opening);
    },
  };
  const { cwd } = await mission(cast, withPersonsWork());
  expect(readState(cwd).phase).toBe('complete');
  expect([alerts(cwd), existsSync(join(cwd, '.mission/kept'))]).toEqual([[], false]);
});

test('what the person saves between two dispatches is theirs too', async () => {
  const place = setting(BY_HAND);
  const cast = {
    *main(opening) {
      const script = obedient(TWO)(opening);
      for (let step = script.next(); !step.done; step = script.next(yield step.value)) {
        if (step.value.calls[0]?.input.description === 'worker b') writeTree(place.cwd, THEIRS);
      }
    },
    *worker(opening) {
      if (opening.features[0] === 'b') yield* refused(bash('git commit -am All'), 'git-commit');
      yield* worker(opening);
    },
  };
  const run = await mission(cast, place);
  expect(run.heard('worker')).toContain('src/app.js');
  expect(readState(run.cwd).phase).toBe('complete');
});

test('roles and the person’s work hold in a child repository that the workspace ignores', async () => {
  const place = setting({}, { '.gitignore': 'api/\n' });
  const api = writeTree(createProject(join(place.cwd, 'api'), FILES), THEIRS);
  const cast = {
    *worker(opening) {
      yield* refused(write('api/test/new.test.js', 'x'), 'worker-writes');
      yield* refused(bash('git -C api checkout -- src/app.js'), 'destructive-git');
      yield* worker(opening);
    },
    *validator() {
      yield* refused(write('api/src/new.js', 'x'), 'validator-writes');
      yield* allowed(write('api/dist/out.js', 'x'));
      yield report();
    },
  };
  const { cwd } = await mission(cast, place);
  expect([readState(cwd).phase, fileIn(api, 'src/app.js')]).toEqual(['complete', THEIRS['src/app.js']]);
});

test('while git distrusts the repository, ignored files stay free and nothing is taken for committed', async () => {
  const place = withPersonsWork();
  const trust = (on: boolean) => writeFileSync(join(place.home, '.gitconfig'), on ? '[safe]\ndirectory = *\n' : '');
  trust(true);
  const cast = {
    *worker(opening) {
      trust(false);
      expect(yield* refused(bash('git restore src/app.js'), 'destructive-git')).toContain('dubious ownership');
      yield* allowed(write('dist/out.test.js', 'x'));
      trust(true);
      yield* worker(opening);
    },
  };
  const { cwd } = await mission(cast, { ...place, env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
  expect([readState(cwd).phase, fileIn(cwd, 'src/app.js')]).toEqual(['complete', THEIRS['src/app.js']]);
});
