import { readFileSync } from 'node:fs';
import { readCheck } from '../../src/engine/checks/check-result.ts';
import { readJunit } from '../../src/engine/runners/junit.ts';

const loaded = {};

/** A runner's recorded runs by name, as record.ts wrote them. */
export function recordings(runner) {
  loaded[runner] ??= JSON.parse(readFileSync(`test/fixtures/runners/${runner}.json`, 'utf8'));
  return loaded[runner];
}

export function readRecorded(runner, name, change = {}, secrets = []) {
  const run = { ...recordings(runner)[name], readXml: readJunit, ...change };
  return readCheck(run.command, run, secrets);
}
