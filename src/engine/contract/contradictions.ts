import { posix } from 'node:path';
import type { Finding } from '../proof/examination.ts';
import { inAnySpelling } from '../proof/signs/name-uses.ts';
import { listed, oneLine } from '../wording.ts';
import type { Demand } from './demands.ts';
import type { Statement } from './schemas.ts';

const LOOK_AGAIN =
  'Look at the files yourself. If that part of the task is not done, answer "unmet" for the statement under "requirements" and say what is missing: a worker will then be sent to do it. If it is done in another way, keep "met" and say where in its evidence.';

export const contradicted = ({ id, text }: Statement, facts: string[]): Finding => ({
  kind: 'contradicted',
  text: `${id} is called met, but ${facts.join(', and ')}. ${id}: ${oneLine(text, 200)}`,
  remedy: LOOK_AGAIN,
});

/** People leave out folders, and the extension of a README. */
function isNamedBy(name: string): (path: string) => boolean {
  const end = `/${name.toLowerCase()}`;
  return (path) => {
    const whole = `/${path.toLowerCase()}`;
    return whole.endsWith(end) || whole.replace(/\.\w+$/, '').endsWith(end);
  };
}

/** These are put together from one small file for each change. */
const FRAGMENTS = /(?:^|\/)(?:\.changeset|changelog\w*(?:\.d)?|changes|news\w*(?:\.d)?)[/.]/i;

/** `paths` are all the files now. A file that the project lacks may be ignored by git, or written by the product. */
export function untouchedFile({ kind, name }: Demand, paths: string[], changed: string[]): string | undefined {
  if (changed.some(isNamedBy(posix.basename(name)))) return undefined;
  if (/changelog/i.test(name) && changed.some((path) => FRAGMENTS.test(path))) return undefined;
  const exists = paths.some(isNamedBy(name));
  if (kind === 'create') return exists ? undefined : `the project has no ${name}`;
  return exists ? `the mission has not changed ${name}` : undefined;
}

/** Parsers make `--dry-run` of `dryRun`, and `--no-color` of `color`. */
export function isSpeltIn(texts: string[], name: string): boolean {
  const wanted = inAnySpelling(name.replace(/^--no-/, ''));
  return texts.some((text) => inAnySpelling(text).includes(wanted));
}

export const absentName = (name: string): string => `\`${name}\` is nowhere in the project’s code`;
export const nameLeft = (name: string, places: string[]): string => `\`${name}\` is still used in ${listed(places, 5)}`;
