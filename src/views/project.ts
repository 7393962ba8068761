import { ecosystemsNamed } from '../engine/ecosystems/all.ts';
import type { Ecosystem } from '../engine/ecosystems/ecosystem.ts';
import { type Layout, packagesAround } from '../engine/ecosystems/layout.ts';
import type { Package } from '../engine/ecosystems/survey.ts';
import { clip, lines, listed, spelt } from '../engine/wording.ts';

const ECOSYSTEMS_TOLD = 4;
const PLACES_SHOWN = 2;
const ITEMS_SHOWN = 6;
/** An agent plans no check, and is told this in every brief. */
const CHECKS_SHOWN_TO_AGENTS = 2;
const MAX_ITEM_CHARS = 60;

/** A name from the project or its settings, which must not pass for Mission's own words. */
const literal = (text: string): string => JSON.stringify(clip(spelt(text), MAX_ITEM_CHARS));

const literals = (texts: string[], max = ITEMS_SHOWN): string => listed(texts.map(literal), max);

function ecosystemLine({ id, name, testsGo }: Ecosystem, packages: Package[], { testGlobs }: Layout): string {
  const own = packages.filter(({ ecosystems }) => ecosystems.includes(id));
  const runnable = own.filter(({ commands }) => commands?.[id]);
  const places = (runnable.length > 0 ? runnable : own).map(({ folder, commands }, at) => {
    const place = folder ? `in ${literal(folder)}` : 'at the root';
    const command = commands?.[id];
    return command && command !== runnable[at - 1]?.commands?.[id] ? `\`${command}\` ${place}` : place;
  });
  const where = listed(places, PLACES_SHOWN);
  const run = runnable.length > 0 ? `Usual test command: ${where}.` : `No test command was found ${where}.`;
  return `${name}: ${testGlobs ? '' : `Tests go ${testsGo}. `}${run}`;
}

const ecosystemsOf = (packages: Package[]): Ecosystem[] => [
  ...new Set(packages.flatMap(({ ecosystems }) => ecosystemsNamed(ecosystems))),
];

/** Where tests go and how they are run. `packages` come in the order of their interest to the reader. */
function layoutText(layout: Layout, packages: Package[], max: number): string {
  const { testGlobs } = layout;
  const ecosystems = ecosystemsOf(packages);
  const more = ecosystems.slice(max).map(({ name }) => name);
  return lines(
    testGlobs && `Tests are only what the testGlobs setting matches: ${literals(testGlobs) || 'nothing'}.`,
    !testGlobs &&
      ecosystems.length === 0 &&
      'No package was found. Tests go in test/, tests/ or their language’s usual place.',
    ecosystems.slice(0, max).map((ecosystem) => ecosystemLine(ecosystem, packages, layout)),
    more.length && `Also here: ${more.join(', ')}.`,
  );
}

function allowedChecksText(allowedChecks: string[], isPlanner: boolean): string {
  if (allowedChecks.includes('*')) return 'Any command may be a check.';
  if (allowedChecks.length === 0) return 'The person must approve each new check.';
  return `Checks that need no approval: ${literals(allowedChecks, isPlanner ? ITEMS_SHOWN : CHECKS_SHOWN_TO_AGENTS)}.`;
}

/** `files` are those of the reader's features, as paths or globs. */
export type Reader = { files: string[]; allowedChecks: string[]; isPlanner: boolean };

/** What planners and agents are told of the project. It is sent many times, so it describes only `max` ecosystems. */
export function projectText(
  layout: Layout,
  { files, allowedChecks, isPlanner }: Reader,
  max = ECOSYSTEMS_TOLD,
): string {
  const all = layout.survey?.packages ?? [];
  const near = files.flatMap((file) => packagesAround(`${file}/`, all));
  const packages = [...new Set([...near, ...all])];
  return lines(
    layoutText(layout, packages, max),
    !layout.testGlobs && ecosystemsOf(packages).map(({ note }) => note),
    (isPlanner || (allowedChecks.length > 0 && !allowedChecks.includes('*'))) &&
      allowedChecksText(allowedChecks, isPlanner),
    'Scratch files go in the system’s temp folder, not in the project.',
  );
}

/** For a person: what a planner is told, of every ecosystem. */
export const findingsText = (layout: Layout, allowedChecks: string[]): string =>
  projectText(layout, { files: [], allowedChecks, isPlanner: true }, Infinity);
