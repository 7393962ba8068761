import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  agent,
  apiError,
  bash,
  delegate,
  dispatch,
  edit,
  handoff,
  hang,
  openSession,
  read,
  report,
  runClaude,
  sampleProject,
  say,
  scriptedModel,
  startClaude,
  together,
  until,
  write,
} from '../support/index.ts';
import { toyPlugin } from './toy-plugin.ts';

const plugins = [toyPlugin()];
const stage = (files = {}) => ({ cwd: sampleProject(files), plugins, prompt: 'Go.' });

function* counting() {
  for (let count = 1; ; count++) yield say(`Reply ${count}.`);
}

test("an actor's calls really run, without the caller's environment, and it hears their results", async () => {
  vi.stubEnv('CALLERS_SECRET', 'leaked');
  const options = stage({ 'old.txt': 'one' });
  function* main() {
    yield together(write('new.txt', 'fresh'), read('old.txt'), edit('old.txt', 'one', 'two'));
    const shown = yield bash('cat new.txt; echo "[$CALLERS_SECRET]"');
    const broken = yield bash('exit 3');
    yield say(`${shown.text.includes('fresh[]')} ${shown.failed} ${broken.failed}`);
  }
  const run = await runClaude({ ...options, cast: { main } });
  expect(run).toMatchObject({ code: 0, result: { result: 'true false true' } });
  expect(readFileSync(join(options.cwd, 'old.txt'), 'utf8')).toBe('two');
});

test('every dispatch gets a fresh actor, even identical ones side by side', async () => {
  const run = await runClaude({
    ...stage(),
    cast: {
      *main() {
        yield* delegate(dispatch('worker', 'a'), dispatch('worker', 'a'), dispatch('worker', 'b'));
        yield* delegate(dispatch('validator', ['a', 'b']), dispatch('adviser', 'a'));
        yield* delegate(agent('general-purpose', 'Count the PEBBLES.'));
        yield say('Finished.');
      },
      *worker({ features, attempt }) {
        yield bash('true');
        yield handoff({ summary: `${features}#${attempt}` });
      },
      *validator({ features }) {
        yield report({ summary: features.join('+') });
      },
      *adviser({ job, features }) {
        yield say(`${job} of ${features}`);
      },
      *PEBBLES() {
        yield say('Seven pebbles.');
      },
    },
  });
  for (const result of ['a#1', 'a#2', 'b#1', 'a+b', 'debug of a', 'Seven pebbles.']) {
    expect(run.heard('main')).toContain(result);
  }
  expect(run.requestsOf('worker')).toHaveLength(6);
  expect(run.systemMessages).toEqual(Array(6).fill('Briefed.'));
  expect(run.result?.result).toBe('Finished.');
});

test('an error in an actor fails the run', async () => {
  const cast = {
    *main() {
      yield* delegate(dispatch('worker', 'a'));
    },
    async *worker() {
      yield bash('true');
      throw new Error('Forgot my lines.');
    },
  };
  await expect(runClaude({ ...stage(), cast })).rejects.toThrow('Forgot my lines.');
  await expect(runClaude({ ...stage(), cast: { main: cast.main } })).rejects.toThrow('Add `worker` to the cast');
});

test.for([401, 429, 500, 529])('a scripted %i ends the run, with no retry', async (status) => {
  function* main() {
    yield apiError(status);
  }
  const run = await runClaude({ ...stage(), cast: { main } });
  expect(run).toMatchObject({ code: 1, result: { is_error: true, api_error_status: status } });
  expect(run.requests).toHaveLength(1);
});

test('the main actor goes on after a hang, a kill and --resume', async () => {
  const options = stage();
  const model = await scriptedModel({
    *main() {
      yield bash('true');
      yield hang();
      yield say('Back again.');
    },
  });
  const first = await startClaude({ ...options, model });
  await until(() => model.requests.length === 2);
  first.kill('SIGTERM');
  const { sessionId, home } = await first.done;
  const second = await runClaude({ ...options, model, home, resume: sessionId });
  expect(second).toMatchObject({ sessionId, result: { result: 'Back again.' } });
  expect(second.requests).toHaveLength(1);
});

test('the main actor goes on after /compact and /clear, and summaries use none of its lines', async () => {
  const session = await openSession({ cwd: sampleProject(), plugins, cast: { main: counting } });
  const first = await session.send('One.');
  await session.send('/compact');
  expect((await session.send('Two.')).result).toBe('Reply 2.');
  await session.send('/clear');
  const last = await session.send('Three.');
  expect(last.result).toBe('Reply 3.');
  expect(last.session_id).not.toBe(first.session_id);
  const run = await session.close();
  expect(run.events.map(({ subtype }) => subtype)).toContain('compact_boundary');
  expect(run.requests).toHaveLength(3);
});

test('a run that outlasts its time is killed and fails', async () => {
  function* main() {
    yield hang();
  }
  await expect(runClaude({ ...stage(), cast: { main }, timeoutMs: 500 })).rejects.toThrow('still ran after 500 ms');
});
