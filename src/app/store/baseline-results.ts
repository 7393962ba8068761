import { join } from 'node:path';
import type { CheckResult } from '../../engine/checks/check-result.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { readJournal } from '../../io/journal/journal.ts';
import type { Project } from '../../io/project.ts';

/** From the journal, with a copy beside the state so that a long journal is read only once. */
export function baselineResults(project: Project, m: Mission): CheckResult[] {
  const path = join(project.store, 'baseline.json');
  const key = JSON.stringify([m.id, m.baseline.runs]);
  const copy = readScratch<{ key: string; results: CheckResult[] }>(path);
  if (copy?.key === key) return copy.results;
  const results: CheckResult[] = [];
  readJournal(project.dir, ({ events }) => {
    for (const event of events) if (event.type === 'checked' && event.baseline) results.push(...event.results);
  });
  writeScratch(path, { key, results });
  return results;
}
