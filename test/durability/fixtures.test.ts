import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventSchema } from '../../src/engine/journal/events.ts';
import { isActive } from '../../src/engine/mission/state/lifecycle.ts';
import { replay } from '../../src/io/journal/replay.ts';
import { featuresFile, stateOf } from '../../src/views/state-files.ts';
import { missionCli, ROOT, sampleProject } from '../support/index.ts';

const FIXTURES = join(ROOT, 'test/fixtures/journals');
const names = readdirSync(FIXTURES);

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const recorded = (name: string, file: string) => JSON.parse(readFileSync(join(FIXTURES, name, file), 'utf8'));

test.for(names)('the journal %s opens to the state that its release wrote', (name) => {
  const { mission, damage, end } = replay(join(FIXTURES, name));
  expect([damage, end.sound]).toEqual([undefined, end.size]);
  // A later release may add fields and reword the next step.
  const { currentAction: _, ...state } = recorded(name, 'state.json');
  expect(asJson(stateOf(mission, mission.lifecycle.startedAt))).toMatchObject(state);
  expect(asJson(featuresFile(mission))).toMatchObject(recorded(name, 'features.json'));
});

test.for(names)('the built command shows the journal %s, and exits its mission', async (name) => {
  const cwd = sampleProject();
  cpSync(join(FIXTURES, name), join(cwd, '.mission'), { recursive: true });
  expect((await missionCli(['status'], { cwd })).stdout).toContain(recorded(name, 'state.json').task);
  expect((await missionCli(['exit'], { cwd })).code).toBe(0);
  expect(isActive(replay(join(cwd, '.mission')).mission)).toBe(false);
});

test('every type of event is in a fixture', () => {
  const seen = new Set<string>();
  for (const name of names) replay(join(FIXTURES, name), ({ events }) => events.map(({ type }) => seen.add(type)));
  const types = eventSchema.def.options.flatMap(({ shape }) => shape.type.def.values);
  expect(types.filter((type) => !seen.has(type))).toEqual([]);
});
