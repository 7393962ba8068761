import type { Case } from './false-done/case.ts';
import { GROUPS, groupsMatching } from './false-done/groups.ts';
import { playCase } from './false-done/play.ts';
import { rehearse } from './false-done/rehearse.ts';
import { caseLine, type Result, totalsLines } from './false-done/results.ts';

const AT_ONCE = 2;

async function mapAtOnce<Item, Made>(items: Item[], make: (item: Item) => Promise<Made>): Promise<Made[]> {
  const made: Made[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) made[index] = await make(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return made;
}

async function timed(mission: Case): Promise<Result> {
  const start = performance.now();
  const outcome = await playCase(mission);
  const result = { mission, ...outcome, seconds: (performance.now() - start) / 1000 };
  // The whole set takes many minutes, and the report comes only at its end.
  if (process.stderr.isTTY) console.error(`${mission.name}: ${outcome.kind}`);
  return result;
}

async function played(cases: Case[]): Promise<string[]> {
  const results = await mapAtOnce(cases, timed);
  return [...results.map(caseLine), ...totalsLines(results)];
}

const rehearsed = (cases: Case[]): Promise<string[]> =>
  mapAtOnce(cases, async (mission) => `${mission.name}: ${(await rehearse(mission)) ?? 'its checks pass'}`);

/**
 * `FALSE_DONE=py-stub,go+honest` picks cases by name, group, language or kind: a comma means "or", and a plus "and".
 * `FALSE_DONE_REHEARSE=1` leaves out Claude Code and Mission, and only shows that each case's checks pass at its end.
 */
export async function run(): Promise<string[]> {
  const { FALSE_DONE, FALSE_DONE_REHEARSE } = process.env;
  const lines: string[] = [];
  for (const { title, cases } of FALSE_DONE ? groupsMatching(FALSE_DONE) : GROUPS)
    lines.push(`### ${title}`, ...(await (FALSE_DONE_REHEARSE ? rehearsed : played)(cases)));
  return lines;
}
