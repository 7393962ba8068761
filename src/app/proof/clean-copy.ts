import {
  CLEAN_COPY,
  chanceToMend,
  cleanCopyGap,
  type Failed,
  isDotenvPath,
  repeatable,
} from '../../engine/proof/fresh/clean-copy.ts';
import { whyUnsafe } from '../../engine/proof/fresh/fence.ts';
import { isFetchedOrCached, type LeavesOut } from '../../engine/proof/fresh/ignored-files.ts';
import type { Ports } from '../ports.ts';
import { inCopyOf, notRun, once, passesInFullCopy } from './copy-runs.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { findIgnoredFiles } from './ignored-files.ts';

export const examineIgnoredFiles: Examiner<AtGate> = async (ports, at) => [await findIgnoredFiles(ports, at)];

const allButDotenv: LeavesOut = (path) => (path.endsWith('/') ? isFetchedOrCached(path) : !isDotenvPath(path));

async function failsWhenClean(ports: Ports, work: Work, setup: string, commands: string[]): Promise<Failed | null> {
  const unsafe = whyUnsafe(setup, ports.workspace.folder);
  if (unsafe) return notRun(setup, `"setup" was not run in a copy, since ${unsafe}`);
  const failed = await inCopyOf(
    ports,
    work,
    allButDotenv,
    async ({ check, setUp }) => (await setUp(setup)) ?? check(commands),
  );
  if (failed === undefined) return notRun(setup, 'no copy of the project could be made');
  if (!failed || failed.noFault || failed.command === setup) return failed;
  return (await passesInFullCopy(ports, work, failed.command))
    ? failed
    : notRun(failed.command, `\`${failed.command}\` passes only in the project’s own folder`);
}

export const examineCleanCopy: Examiner<Work> = async (ports, work) => {
  const { m, tree, results } = work;
  const ignored = await findIgnoredFiles(ports, work);
  const setup = m.planning.plan?.setup;
  const commands = repeatable(m, results);
  const failed =
    setup && (await once(ports, [tree, setup, commands], () => failsWhenClean(ports, work, setup, commands)));
  if (!failed) return [ignored, { topic: CLEAN_COPY, gaps: [] }];
  // A needed file that git ignores fails a clean copy too, and an agent has been sent back for that.
  const events = ignored.gaps.length ? [] : chanceToMend(m, setup, failed);
  return [ignored, { topic: CLEAN_COPY, gaps: [cleanCopyGap(setup, failed)], events }];
};
