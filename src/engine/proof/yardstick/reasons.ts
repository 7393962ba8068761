import { inFiles } from '../../ecosystems/globs.ts';
import type { Reported } from '../../journal/events.ts';

/** A test from before the mission that was changed, with a validator's reason. */
export type ChangedTest = { file: string; feature?: string; why: string };

/** It covers the changes to its file, or to the files in its folder, up to `tree`. */
export type Reason = ChangedTest & { tree: string };

/** What the refusal shows in place of a reason. */
const BLANK = '…';

/** The JSON that a refusal asks the validator to fill in. */
export const blankReasons = (files: string[]): string =>
  `"changedTests":${JSON.stringify(files.map((file) => ({ file, why: BLANK })))}`;

export function reasonsIn(reports: Pick<Reported, 'changedTests' | 'features' | 'tree'>[], folder: string): Reason[] {
  const root = `${folder.replaceAll('\\', '/')}/`;
  return reports.flatMap(({ changedTests = [], features: [feature], tree }) =>
    changedTests.flatMap(({ file, why }) => {
      const path = file.trim().replaceAll('\\', '/').replace(root, '');
      return path && /[\p{L}\p{N}]/u.test(why) ? { file: path, feature, why: why.trim(), tree } : [];
    }),
  );
}

/** The latest one for a file that goes by any of these names. */
export const reasonFor = (reasons: Reason[], names: string[]): Reason | undefined =>
  reasons.findLast(({ file }) => names.some((name) => name === file || inFiles(name, [file])));
