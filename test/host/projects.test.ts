import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  handoff,
  needs,
  obedient,
  openSession,
  read,
  readEvents,
  readRecord,
  readState,
  report,
  sampleProject,
  write,
} from '../support/index.ts';
import { DJANGO, GO, NPM_WORKSPACE, RUST } from './projects.ts';
import { endings } from './shop.ts';

test.for([
  ['Django', DJANGO],
  ['Go', GO],
  ['Rust', RUST],
  ['an npm workspace', NPM_WORKSPACE],
])('a mission in %s completes with default settings, and nobody is refused', async ([, project], context) => {
  const { program, files, suite, check, source, workerRuns, tests, format } = project;
  needs(context, program);
  const cwd = sampleProject(files);
  const failures = [];
  function* work(written, commands) {
    const reads = Object.keys(written).flatMap((path) => (path in files ? read(path) : []));
    const writes = Object.entries(written).map(([path, text]) => write(path, text));
    for (const call of [...reads, ...writes, ...commands.flatMap((command) => (command ? bash(command) : []))]) {
      const { failed, text } = yield call;
      if (failed) failures.push(text);
    }
  }
  const session = await openSession({
    cwd,
    // The throw-away home has no toolchain.
    env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') },
    cast: {
      main: obedient({ checks: [suite], features: [{ id: 'cart', description: 'Build it', check }] }),
      *worker() {
        yield* work(source, [workerRuns, format]);
        yield handoff({ status: 'needs-tests', testsNeeded: ['the feature'] });
      },
      *validator() {
        yield* work(tests, [format, check]);
        yield report();
      },
    },
  });
  await session.send('/enter-mission Build it');
  await session.send('yes');
  await session.until(() => readState(cwd).phase === 'complete' || readEvents(cwd, 'asked').length > 1);
  await session.close();

  expect(failures).toEqual([]);
  expect(readEvents(cwd, 'asked').map(({ question }) => question.kind)).toEqual(['consent']);
  expect([readEvents(cwd, 'sent-back'), readEvents(cwd, 'stop-refused')]).toEqual([[], []]);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['needs tests', 'PASS'], 'complete']);
  expect(readRecord(cwd, 'summary.md')).toMatch(/passes: [12] passed/);
});
