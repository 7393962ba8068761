import { languageOf } from '../ecosystems/all.ts';
import { isTest, type Layout, packagesAround } from '../ecosystems/layout.ts';
import { hasBegun } from '../mission/state/agents.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { Plan } from '../plan/plan.ts';
import type { Gap } from '../proof/gap.ts';
import type { Suite } from './whole-suite.ts';

export type Usual = Omit<Suite, 'scripts'>;

/** A folder's name becomes part of a command. */
const PLAIN_FOLDER = /^(?:[\w@][\w@./-]*)?$/;

/** A suite that was added after the first agent would have no baseline. */
export const mayOfferSuites = (m: Mission): boolean => !hasBegun(m);

/** The usual test commands of the root, and of the packages that the plan's `files` touch. */
export function usualSuites({ survey }: Layout, { features }: Plan): Usual[] {
  const packages = (survey?.packages ?? []).filter(({ commands, folder }) => commands && PLAIN_FOLDER.test(folder));
  const touched = features.flatMap(({ files = [] }) => files).map((file) => packagesAround(`${file}/`, packages)[0]);
  return packages
    .filter((each) => !each.folder || touched.includes(each))
    .flatMap(({ folder, commands = {} }) =>
      Object.entries(commands).map(([ecosystem, run]) => ({ folder, ecosystem, run })),
    );
}

/** Rust keeps tests in source files, so only a run can show that it has none. */
export const hasTests = ({ folder, ecosystem }: Usual, paths: string[], layout: Layout): boolean =>
  ecosystem === 'rust' ||
  paths.some((path) => path.startsWith(folder) && languageOf(path)?.id === ecosystem && isTest(path, layout));

export const commandOf = ({ folder, run }: Usual): string => (folder ? `cd ${folder.slice(0, -1)} && ${run}` : run);

export const suitesNotRun = ({ planning }: Mission): Gap[] =>
  (planning.suites?.unapproved ?? []).map((command) => ({
    kind: 'suite-not-run',
    text: `The project’s usual tests were not run: the plan leaves out \`${command}\`, and you have not approved it. Run it yourself. To approve it, add it to the plan’s "checks", or to allowedChecks in ~/.mission/config.json.`,
  }));
