import { ECOSYSTEMS, ecosystemsNamed } from './all.ts';
import type { Ecosystem } from './ecosystem.ts';
import { MARKS_A_PACKAGE, NOT_SEARCHED } from './folders.ts';
import { isTest, packagesAround } from './layout.ts';
import type { Package, Survey } from './survey.ts';

/** Only so many of an ecosystem's packages get a test command. Finding one may take a read, and few are ever shown. */
const MAX_WITH_COMMANDS = 8;

/** A package, with the names of the files in its folder that `bearsOnSurvey`, and the ecosystems that may get a command. */
export type Found = Package & { names: string[]; runnable: Ecosystem[] };

const HINTS = new Set(ECOSYSTEMS.flatMap(({ testCommands }) => testCommands.flatMap(({ beside }) => beside ?? [])));

/** An Xcode project is a folder, and snapshots list only files. */
function split(path: string): { folder: string; name: string } {
  const marker = path.endsWith('.xcodeproj/project.pbxproj') ? path.slice(0, path.lastIndexOf('/')) : path;
  const start = marker.lastIndexOf('/') + 1;
  return { folder: marker.slice(0, start), name: marker.slice(start) };
}

/** Whether a change to this file may change the survey. */
export function bearsOnSurvey(path: string): boolean {
  const { folder, name } = split(path);
  return (MARKS_A_PACKAGE.test(name) || HINTS.has(name)) && !folder.split('/').some((each) => NOT_SEARCHED.has(each));
}

const depthOf = (folder: string): number => folder.split('/').length;

/**
 * Outermost first. A marker in a test folder is a fixture's, or the tests' own, so it makes no package: otherwise
 * adding one would hand those tests to the workers.
 */
export function findPackages(paths: string[]): Found[] {
  const namesIn = new Map<string, string[]>();
  for (const { folder, name } of paths.filter(bearsOnSurvey).map(split))
    namesIn.set(folder, [...(namesIn.get(folder) ?? []), name]);
  const found = new Map<string, Found>();
  const counts = new Map<string, number>();
  for (const [folder, names] of [...namesIn].sort(([a], [b]) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1))) {
    const ecosystems = ECOSYSTEMS.filter(({ markers }) => names.some((name) => markers.test(name))).map(({ id }) => id);
    const packages = [...folder.matchAll(/(?<=^|\/)/g)].flatMap(({ index }) => found.get(folder.slice(0, index)) ?? []);
    if (ecosystems.length === 0 || isTest(folder, { survey: { packages } })) continue;
    const runnable = ecosystemsNamed(ecosystems.filter((id) => (counts.get(id) ?? 0) < MAX_WITH_COMMANDS));
    for (const id of ecosystems) counts.set(id, (counts.get(id) ?? 0) + 1);
    found.set(folder, { folder, ecosystems, names, runnable });
  }
  return [...found.values()];
}

/** The files whose text `surveyOf` needs. */
export function filesToRead(found: Found[]): string[] {
  return found.flatMap(({ folder, names, runnable }) => {
    const commands = runnable.flatMap(({ testCommands }) => testCommands);
    return names.filter((name) => commands.some(({ saying }) => saying?.file === name)).map((name) => folder + name);
  });
}

function commandOf({ testCommands }: Ecosystem, { folder, names }: Found, texts: Map<string, string>) {
  return testCommands.find(
    ({ beside, saying }) =>
      (!beside || names.includes(beside)) && (!saying || saying.text.test(texts.get(folder + saying.file) ?? '')),
  )?.run;
}

/** Every tool call reads the survey, so a package is left out if the one around it gives the same answers. */
export function surveyOf(found: Found[], texts: Map<string, string>): Survey {
  const packages: Package[] = [];
  for (const each of found) {
    const { folder, ecosystems, runnable } = each;
    const around = packagesAround(folder, packages);
    const commands = runnable.flatMap((ecosystem) => {
      const isCovered = ecosystem.hasWorkspaces && around.some((outer) => outer.commands?.[ecosystem.id]);
      const command = isCovered ? undefined : commandOf(ecosystem, each, texts);
      return command ? [[ecosystem.id, command]] : [];
    });
    if (commands.length > 0) packages.push({ folder, ecosystems, commands: Object.fromEntries(commands) });
    else if (ecosystemsNamed(ecosystems).some(({ top }) => top) || around[0]?.ecosystems.join() !== ecosystems.join())
      packages.push({ folder, ecosystems });
  }
  return { packages };
}
