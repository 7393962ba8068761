import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOURNAL_VERSION } from '../../src/engine/journal/events.ts';
import {
  handoff,
  missionCli,
  obey,
  ROOT,
  readJournal,
  readRecord,
  readState,
  readStatuses,
  runClaude,
  write,
  writeTree,
} from '../support/index.ts';
import { castOf, mission, setting } from './shop.ts';

const LINES = readFileSync(join(ROOT, 'test/fixtures/journals/0.1.0-detours/journal.jsonl'), 'utf8').split(/(?<=\n)/);
const ID = JSON.parse(LINES[0]).events[0].id;

/** A project as release 0.1.0 left it, just after the first line that holds this text. */
function leftAt(text: string) {
  const journal = LINES.slice(0, LINES.findIndex((line) => line.includes(text)) + 1).join('');
  const place = setting({}, { 'loop.txt': '' });
  writeTree(place.cwd, { '.mission/journal.jsonl': journal, '.mission/.gitignore': '*\n' });
  return { place, journal };
}

function* worker({ features: [id] }) {
  yield write(`${id}.txt`, id);
  yield handoff();
}

async function resumeToEnd({ place, journal }) {
  const run = await runClaude({
    ...place,
    prompt: '/enter-mission',
    cast: castOf({ main: ({ text }) => obey({ text }), worker }),
  });
  expect(readState(place.cwd)).toMatchObject({ id: ID, phase: 'complete' });
  expect(readStatuses(place.cwd)).toEqual({
    loop: 'completed',
    pick: 'completed',
    send: 'completed',
    spare: 'skipped',
    hard: 'completed',
  });
  expect(readRecord(place.cwd, 'journal.jsonl').startsWith(journal)).toBe(true);
  expect(readJournal(place.cwd).at(-1).v).toBe(JOURNAL_VERSION);
  expect((await missionCli(['replay'], place)).code).toBe(0);
  return run;
}

test('a mission of format 1 that paused at a decision takes its answer, and completes', async () => {
  const left = leftAt('"type":"held"');
  expect((await missionCli(['status'], left.place)).stdout).toContain('Decision pick: Which?');
  expect((await missionCli(['answer', 'left'], left.place)).code).toBe(0);
  await resumeToEnd(left);
});

test('a mission of format 1 that was left in the middle of a feature goes on with that feature', async () => {
  const left = leftAt('"type":"stumbled"');
  expect((await missionCli(['status'], left.place)).stdout).toContain('Running: worker on hard');
  const run = await resumeToEnd(left);
  expect(run.requestsOf('worker')[0].text).toContain('[MISSION BRIEF] worker: hard');
});

test('a mission of format 1 is archived whole by the next, and still replays and reports', async () => {
  const { place, journal } = leftAt('"type":"reopened"');
  await missionCli(['exit'], place);
  await mission({}, place);
  expect(readRecord(place.cwd, `archive/${ID}/journal.jsonl`).startsWith(journal)).toBe(true);
  const [decisions, replay, report] = await Promise.all(
    ['decisions', 'replay', 'report'].map((command) => missionCli([command, ID], place)),
  );
  expect(decisions.stdout).toContain('handoff hard: give-up, then debug (rule: checks-failing)');
  expect(replay).toMatchObject({ code: 0, stdout: expect.stringMatching(/^(\d+) of \1 decisions agree/) });
  expect(report.code).toBe(0);
  expect(readRecord(place.cwd, `archive/${ID}/report.html`)).toContain('worker on hard: failed (checks-failing)');
});
