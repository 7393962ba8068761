import { ecosystemsNamed, languageOf } from './all.ts';
import type { Ecosystem } from './ecosystem.ts';
import { matchesAny } from './globs.ts';
import type { Package, Survey } from './survey.ts';
import { hasSpecName, hasTestName } from './test-names.ts';

/** All that decides whether a path is a test. `testGlobs` is the person's, and overrides the survey. */
export type Layout = { testGlobs?: string[]; survey?: Survey };

/** An ecosystem, and the folder of its marker. */
type Marked = { ecosystem: Ecosystem; folder: string };

/** The packages that hold a path, nearest first. */
export const packagesAround = <T extends Package>(path: string, packages: T[]): T[] =>
  packages.filter(({ folder }) => path.startsWith(folder)).sort((a, b) => b.folder.length - a.folder.length);

const markedBy = (found: Package | undefined): Marked[] =>
  found ? ecosystemsNamed(found.ecosystems).map((ecosystem) => ({ ecosystem, folder: found.folder })) : [];

function callsItTest({ ecosystem: { tests, top }, folder }: Marked, path: string): boolean {
  return tests.test(`/${path}`) || !!top?.tests?.test(`/${path.slice(folder.length)}`);
}

/** A source folder that is itself in a test folder belongs to a fixture. */
function callsItSource({ ecosystem: { source, top }, folder }: Marked, path: string): boolean {
  if (top?.source?.test(`/${path.slice(folder.length)}`)) return true;
  const start = source ? `/${path}`.search(source) : -1;
  return start >= 0 && !hasTestName(`/${path.slice(0, start)}`);
}

/**
 * The nearest markers decide, with the file's own language, which needs none. Where they have nothing to say, the names
 * that tests have everywhere do. Only a marker shows that a file with such a name is shipped.
 */
export function isTest(path: string, { testGlobs, survey }: Layout): boolean {
  if (testGlobs) return matchesAny(path, testGlobs);
  const around = packagesAround(path, survey?.packages ?? []);
  const nearest = markedBy(around[0]);
  const language = languageOf(path);
  const own = language && around.find(({ ecosystems }) => ecosystems.includes(language.id));
  const ofLanguage = language ? [{ ecosystem: language, folder: own?.folder ?? '' }] : [];
  if ([...nearest, ...ofLanguage].some((marked) => callsItTest(marked, path))) return true;
  const shippers = own ? ofLanguage : language ? [] : nearest;
  if (shippers.some((marked) => callsItSource(marked, path))) return false;
  return hasTestName(`/${path}`) || (hasSpecName(`/${path}`) && (!own || !!language?.hasSpecs));
}
