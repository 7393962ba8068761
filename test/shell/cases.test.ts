import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { judgeCommand } from '../../src/engine/guard/command.ts';
import { makeProject } from '../guard/project.ts';

// The cases are model-written and model-labelled. They are analysed here, never run.
const folder = new URL('cases/', import.meta.url);
const { root, place, remove } = makeProject();
afterAll(remove);

describe.each(readdirSync(folder))('%s', (file) => {
  const cases = readFileSync(new URL(file, folder), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  test.each(cases)('the $role gets $expect for $command', ({ role, command, expect: decision }) => {
    expect(judgeCommand({ role }, command, root, place), command).toMatchObject({ decision });
  });
});
