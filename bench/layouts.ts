// How many files of real repositories go to the wrong role. docs/ecosystems.md gives the method.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { surveyFiles } from '../src/app/workspace/survey.ts';
import { matchesAny } from '../src/engine/ecosystems/globs.ts';
import { isTest } from '../src/engine/ecosystems/layout.ts';

/** `tests` are globs for the repository's tests and test support. Every other file counts as source. */
type Labelled = { repository: string; commit: string; tests: string[] };
type Tally = { all: string[]; wrong: string[] };

const [clones, set, flag] = process.argv.slice(2);
const sets: Record<string, Labelled[]> = JSON.parse(
  readFileSync(new URL('layout-labels.json', import.meta.url), 'utf8'),
);
const labelled = sets[set ?? ''];
if (!clones || !labelled) {
  console.error(`Usage: tsx bench/layouts.ts <folder of owner/name clones> <${Object.keys(sets).join('|')}> [--list]`);
  process.exit(1);
}

async function measure(clone: string, { commit, tests }: Labelled): Promise<{ tests: Tally; source: Tally }> {
  const listing = execFileSync('git', ['-C', clone, 'ls-tree', '-rz', '--name-only', commit], { maxBuffer: 2 ** 28 });
  const paths = listing.toString().split('\0').slice(0, -1);
  // A marker's text decides only the test command.
  const survey = await surveyFiles(paths, async () => '');
  const tally = (label: boolean): Tally => {
    const all = paths.filter((path) => matchesAny(path, tests) === label);
    return { all, wrong: all.filter((path) => isTest(path, { survey }) !== label) };
  };
  return { tests: tally(true), source: tally(false) };
}

function share(tallies: Tally[]): string {
  const wrong = tallies.flatMap((each) => each.wrong).length;
  const all = tallies.flatMap((each) => each.all).length;
  return `${wrong} of ${all} (${((100 * wrong) / (all || 1)).toFixed(2)}%)`;
}

const results = [];
for (const each of labelled) {
  const { tests, source } = await measure(join(clones, each.repository), each);
  results.push({ tests, source });
  console.log(`${each.repository} ${each.commit}: tests ${share([tests])}, source ${share([source])}`);
  if (flag !== '--list') continue;
  for (const path of tests.wrong) console.log(`  to workers: ${path}`);
  for (const path of source.wrong) console.log(`  to validators: ${path}`);
}
console.log(
  `Misrouted: tests ${share(results.map(({ tests }) => tests))}, source ${share(results.map(({ source }) => source))}`,
);
