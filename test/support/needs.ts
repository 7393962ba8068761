import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';

function isProgram(path: string) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The program's path. Where it is absent the test is skipped, with the reason. */
export function needs({ skip }: Pick<TestContext, 'skip'>, program: string) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, program));
  return candidates.find(isProgram) ?? skip(`${program} is not on PATH. Install it to run this test.`);
}
