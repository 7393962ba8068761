import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { largeMission } from '../../bench/large.ts';
import { exitMission } from '../../src/app/commands/exit.ts';
import { follow } from '../../src/app/commands/live.ts';
import { projectAt } from '../../src/io/locate.ts';
import { journalPath } from '../../src/io/project.ts';
import { afterFile } from '../support/index.ts';

async function followed(features: number) {
  const { cwd, home, session, remove } = await largeMission({ features, events: 1, files: 0 });
  afterFile(remove);
  const project = projectAt(cwd, { HOME: home });
  return { project, view: follow(project, session) };
}

const textOf = (line) => line.map(({ text }) => text).join('');

test('a thousand features fit one screen, which shows where the work is and follows an exit', async () => {
  const { project, view } = await followed(1000);
  const { band, pane } = await view();
  const lines = pane.flatMap(({ lines }) => lines.map(textOf));
  expect(textOf(band)).toContain('███████░ 900/1000 done');
  expect(lines.length).toBeLessThan(25);
  expect(lines).toEqual(expect.arrayContaining(['○ f900  Build part f900 of the product', 'and 988 more']));
  expect(await follow(project, 'another session')()).toBeUndefined();
  await exitMission(project);
  expect((await view()).active).toBe(false);
});

test('a damaged journal calls for the person and keeps the Stop button', async () => {
  const { project, view } = await followed(3);
  const path = journalPath(project.dir);
  writeFileSync(path, readFileSync(path, 'utf8').replace('\n', '\nnonsense\n'));
  expect(await view()).toMatchObject({ active: true, need: expect.stringContaining('journal.jsonl') });
});
