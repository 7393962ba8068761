import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare, startMission } from '../../src/app/commands/start.ts';
import { update } from '../../src/app/mission/transact.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { planFromFile, planFromText } from '../../src/app/store/read-plan.ts';
import { planOf } from '../../src/engine/mission/state/mission.ts';
import { projectAt } from '../../src/io/locate.ts';
import { homeWith, sampleProject } from '../support/index.ts';

const planWith = (...checks) => ({
  goal: 'Build it',
  features: checks.map((check, at) => ({ id: `f${at}`, description: 'Build it', check })),
});

test('a mission keeps a check that cannot fail if it has it already, and gets no new one', async () => {
  const cwd = sampleProject({
    'old.json': JSON.stringify(planWith('true')),
    'new.json': JSON.stringify(planWith('x')),
  });
  const project = projectAt(cwd, { HOME: homeWith({}) });
  const order = (planFile) => prepare(project, { task: '', planFile, cwd });
  expect((await order('old.json')).problems).toEqual([
    expect.stringMatching(/^old.json: The check "true" cannot fail/),
  ]);

  const { value: prepared } = await order('new.json');
  prepared.read.plan.features[0].check = 'true';
  await startMission(project, prepared, { owner: 'session', mode: 'interactive' });
  expect(planFromFile(project, cwd, 'old.json').ok).toBe(true);
  expect(planFromText(project, JSON.stringify(planWith('true', ':'))).problems).toEqual([
    expect.stringContaining('The check ":" cannot fail'),
  ]);

  const view = join(cwd, '.mission/features.json');
  const edited = JSON.parse(readFileSync(view, 'utf8'));
  edited.features[0].doneWhen = 'It is built';
  writeFileSync(view, JSON.stringify(edited));
  const m = await update(portsOf(project), () => []);
  expect(m.findings.flags.filter(({ text }) => text.includes('cannot fail'))).toEqual([]);
  expect(planOf(m).features[0].check).toBe('true');
});
