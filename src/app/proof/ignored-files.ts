import type { Examination } from '../../engine/proof/examination.ts';
import { buildFilesFor, buildIn, isBuildOutput } from '../../engine/proof/fresh/build-output.ts';
import { type Failed, repeatable } from '../../engine/proof/fresh/clean-copy.ts';
import { whyUnsafe } from '../../engine/proof/fresh/fence.ts';
import {
  agentChangedIgnores,
  type DatedFile,
  hasTemplate,
  ignoredFileGap,
  isAgentsFile,
  isIgnoreFile,
  mayBeNeeded,
} from '../../engine/proof/fresh/ignored-files.ts';
import type { Ports } from '../ports.ts';
import { inCopyOf, once, passesInFullCopy } from './copy-runs.ts';
import type { AtGate, Work } from './examiner.ts';

/** The ignored files that an agent made, changed or had git ignore, and that nothing is known to make again. */
async function suspectFiles({ workspace }: Ports, { m, tree }: Work, changedIgnores: boolean): Promise<DatedFile[]> {
  const entries = (await workspace.ignoredPaths()).filter(mayBeNeeded);
  if (!entries.length) return [];
  const paths = await workspace.pathsIn(tree);
  const recorded = new Set(paths);
  const found = buildFilesFor(entries, paths).map(async (path) => buildIn(path, await workspace.textIn(tree, path)));
  const builds = (await Promise.all(found)).flatMap((build) => build ?? []);
  const isSuspect = (path: string): boolean =>
    mayBeNeeded(path) && !recorded.has(path) && !isBuildOutput(path, builds, recorded) && !hasTemplate(path, paths);
  const atStart = new Set(changedIgnores || agentChangedIgnores(m) ? await workspace.pathsIn(m.workspace.start) : []);
  const files = await workspace.filesAt(entries.filter(isSuspect));
  return files.filter((file) => (atStart.has(file.path) || isAgentsFile(m, file)) && isSuspect(file.path));
}

/** `setup` is slow, so it runs only if a check fails before it. */
async function failsWithout(ports: Ports, work: Work, paths: string[], commands: string[]): Promise<Failed | null> {
  const setup = work.m.planning.plan?.setup;
  const absent = new Set(paths);
  const failed = await inCopyOf(
    ports,
    work,
    (path) => absent.has(path),
    async ({ check, setUp }) => {
      const first = await check(commands);
      if (!first || !setup) return first;
      if (whyUnsafe(setup, ports.workspace.folder)) return null;
      return (await setUp(setup)) ? first : check(commands);
    },
  );
  return failed && (await passesInFullCopy(ports, work, failed.command)) ? failed : null;
}

/** At a gate or, with no lease, at completion. */
export async function findIgnoredFiles(ports: Ports, work: Work | AtGate): Promise<Examination> {
  const { m, tree, results } = work;
  const gate =
    'lease' in work
      ? { lease: work.lease, changedIgnores: work.own.some(({ path }) => isIgnoreFile(path)) }
      : undefined;
  const commands = repeatable(m, results).sort();
  const files = commands.length ? await suspectFiles(ports, work, !!gate?.changedIgnores) : [];
  const paths = files.map(({ path }) => path).sort();
  const inputs = [tree, m.planning.plan?.setup, commands, paths];
  const failed = files.length ? await once(ports, inputs, () => failsWithout(ports, work, paths, commands)) : null;
  return { topic: 'ignored-files', gaps: failed ? [ignoredFileGap(m, files, failed, gate)] : [] };
}
