import { afterAll, expect, test } from 'vitest';
import { ECOSYSTEMS } from '../../src/engine/ecosystems/all.ts';
import { judgeCommand } from '../../src/engine/guard/command.ts';
import { makeProject } from '../guard/project.ts';
import { layoutOf } from './layout-of.ts';

const { root, place, write, remove } = makeProject();
afterAll(remove);
for (const { extensions } of ECOSYSTEMS) for (const folder of ['src', 'test']) write(`${folder}/a.${extensions[0]}`);

test.each(ECOSYSTEMS.flatMap(({ formatters }) => formatters))('workers and validators may run %s', async (command) => {
  const layout = await layoutOf(['package.json']);
  for (const role of ['worker', 'validator'] as const) {
    const { decision, formatting } = judgeCommand({ role }, command, root, { ...place, layout });
    expect(decision).toBe('allow');
    expect(formatting?.alone.length).toBeGreaterThan(0);
  }
});
