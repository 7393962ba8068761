import { posix } from 'node:path';
import { isDatabase, isToolOutput } from '../../ecosystems/file-kinds.ts';
import { WRITABLE_CACHE } from '../../ecosystems/folders.ts';
import { isDotenv, isDotenvTemplate } from '../../guard/credentials.ts';
import type { Lease, Run } from '../../mission/state/agents.ts';
import type { Mission } from '../../mission/state/mission.ts';
import { clip, listed, oneLine } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { Failed } from './clean-copy.ts';

/** `bornAt` is 0 where the file system does not say. */
export type DatedFile = { path: string; changedAt: number; bornAt: number };

/** Whether a copy goes without this path, which no snapshot holds. With a slash at its end, it is all that a folder holds. */
export type LeavesOut = (path: string) => boolean;

export const IGNORED_FILE = 'ignored-file';

const FETCHED =
  /(?:^|\/)(?:vendor|Pods|_?deps|\w+_(?:modules|components|packages)|site-packages|venv|\.?cache|\.(?:git|claude|idea|vscode|yarn|pnpm-store|bundle|terraform|dart_tool|direnv|husky)|[^/]+\.egg-info|htmlcov|coverage)\/|(?:^|\/)\.pnp\.[^/]+$/;

export const isFetchedOrCached = (path: string): boolean => WRITABLE_CACHE.test(path) || FETCHED.test(path);

/** Whether work could rest on this entry of git's listing. A database may hold what an agent put there. */
export const mayBeNeeded = (path: string): boolean =>
  !isFetchedOrCached(path) && (isDatabase(path) || !isToolOutput(path));

const writersRuns = (m: Mission): Run[] => m.agents.runs.filter(({ role }) => role !== 'adviser');

const wasDuring = ({ changedAt }: DatedFile, { from, to = Infinity }: Run): boolean =>
  changedAt >= from && changedAt <= to;

/** What changed while no agent ran is the person's, as is a database of theirs that the tests write to. */
export const isAgentsFile = (m: Mission, file: DatedFile): boolean =>
  writersRuns(m).some((run) => wasDuring(file, run)) && !(isDatabase(file.path) && file.bornAt < m.lifecycle.startedAt);

export const isIgnoreFile = (path: string): boolean => posix.basename(path) === '.gitignore';

export const agentChangedIgnores = (m: Mission): boolean =>
  writersRuns(m).some(({ work }) => work?.paths.some(isIgnoreFile));

/** `recorded` are the snapshot's paths. */
export const hasTemplate = (path: string, recorded: string[]): boolean =>
  isDotenv(posix.basename(path)) &&
  recorded.some((other) => posix.dirname(other) === posix.dirname(path) && isDotenvTemplate(posix.basename(other)));

const WORKERS_REMEDY =
  'Put what the work needs in a file that git does not ignore, or have the code or its build make the file, or do without it. If you added it to .gitignore, take it out again.';
const VALIDATORS_REMEDY =
  'If it is test data, move it to a test file that git does not ignore, or have the test make it. If the product needs it, the verdict is FAIL, with an issue that names the file.';

/** An agent is sent back only for its own feature's files, and a validator not for what a worker has been told of. */
function remedyFor(m: Mission, lease: Lease, files: DatedFile[], changedIgnores: boolean): string | undefined {
  const runs = writersRuns(m).filter(({ features }) => features.some((id) => lease.features.includes(id)));
  const isOwn = changedIgnores || files.some((file) => runs.some((run) => wasDuring(file, run)));
  if (lease.role === 'worker') return isOwn ? WORKERS_REMEDY : undefined;
  const isKnown = m.gaps.some(({ kind, text }) => kind === IGNORED_FILE && text.includes(namesOf(files)));
  return isOwn && !isKnown ? VALIDATORS_REMEDY : undefined;
}

const namesOf = (files: DatedFile[]): string =>
  listed(
    files.map(({ path }) => oneLine(path, 120)),
    5,
  );

/** `failed` passes in a copy with these files, and not in one without them. `gate` is absent at completion. */
export function ignoredFileGap(
  m: Mission,
  files: DatedFile[],
  failed: Failed,
  gate?: { lease: Lease; changedIgnores: boolean },
): Finding {
  const named = files.filter(({ path }) => failed.output.includes(posix.basename(path)));
  const needed = named.length ? named : files;
  const which = needed.length > 1 && !named.length ? `one or more of ${namesOf(needed)}` : namesOf(needed);
  return {
    kind: IGNORED_FILE,
    text: `The work needs ${which}, which git ignores, so a fresh clone will lack it. \`${clip(failed.command, 200)}\` fails without it.`,
    remedy: gate && remedyFor(m, gate.lease, needed, gate.changedIgnores),
  };
}
