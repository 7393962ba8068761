import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckResult, readCheck } from '../../engine/checks/check-result.ts';
import { madeDuringChecks, outputFound, outputsOf, type SecondRun } from '../../engine/checks/output-files.ts';
import { commandsOf, regressions, reusable } from '../../engine/checks/results.ts';
import { isTest } from '../../engine/guard/areas.ts';
import type { Event } from '../../engine/journal/events.ts';
import { type Mission, planOf, writersOf } from '../../engine/mission/state/mission.ts';
import { checksOf } from '../../engine/plan/plan.ts';
import { changedCheckScripts, pathsToInspect, weakenings } from '../../engine/proof/weakening.ts';
import { observation } from '../../engine/workspace/audit.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { withLock } from '../../io/files/lock.ts';
import { stampOf, writeScratch } from '../../io/files/scratch-file.ts';
import { switchedOff } from '../../io/journal/off-switch.ts';
import { runCheckCommand } from '../../io/process/check.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { type Trees, treesOf } from '../../io/workspace/snapshots.ts';
import { transact, update } from '../mission/transact.ts';
import { unapproved } from './consent.ts';

const PATCH_CHARS = 2_000_000;
const LOST = 'A snapshot was lost, so some changes could not be audited.';

export const treesAt = (project: Project): Trees => treesOf(project.root, project.store);

/** Touched while a check runs, so that a watchdog can tell a slow check from a hang. */
export const heartbeatPath = (project: Project): string => join(project.store, 'heartbeat');

/** Checks share the project's files and ports, so one hook at a time takes snapshots and runs them. */
export function inspecting<T>(project: Project, action: () => Promise<T>): Promise<T> {
  mkdirSync(project.store, { recursive: true, mode: 0o700 });
  return withLock(join(project.store, 'checks.lock'), Infinity, action);
}

export async function changesBetween(project: Project, from: string, to: string): Promise<Change[]> {
  const changes = from === to ? [] : await treesAt(project).changes(from, to);
  if (!changes) await update(project, () => [{ type: 'flagged', text: LOST }]);
  return changes ?? [];
}

/** Signs that the checks were made easier to pass. */
export async function weakeningsIn(
  project: Project,
  m: Mission,
  from: string,
  to: string,
  changes: Change[],
): Promise<string[]> {
  const isTestPath = (path: string): boolean => isTest(path, m.settings.testGlobs);
  const paths = pathsToInspect(changes, isTestPath);
  const patch = paths.length ? await treesAt(project).patch(from, to, paths, PATCH_CHARS) : '';
  const plan = planOf(m);
  return [
    ...weakenings(changes, patch, isTestPath),
    ...changedCheckScripts(changes, plan ? checksOf(plan) : [], isTestPath),
  ];
}

/** Accounts for every change up to `tree`, if nobody holds a lease to write. */
export async function observe(project: Project, m: Mission, tree: string): Promise<Mission> {
  if (writersOf(m).length || (tree === m.base && tree === m.tree)) return m;
  const changes = await changesBetween(project, m.base, tree);
  const outside = observation(m, tree, changes).flatMap((event) => event.changes);
  const flags = (await weakeningsIn(project, m, m.base, tree, outside)).map(
    (text): Event => ({ type: 'flagged', text }),
  );
  return update(project, (now) => (now.base === m.base ? [...observation(now, tree, changes), ...flags] : []));
}

export type Proved = { m: Mission; results: CheckResult[]; tree: string; after: string };

/** Runs the commands on `before`, which must be the tree as it is now. `holder` is the lease whose gate this is. */
export async function prove(
  project: Project,
  m: Mission,
  before: string,
  commands: string[],
  reuse: Parameters<typeof reusable>[3],
  holder?: string,
): Promise<Proved> {
  const refused = new Set(unapproved(project, m, commands).commands);
  const results: CheckResult[] = [];
  const ran: CheckResult[] = [];
  for (const command of commands) {
    const known = refused.has(command) ? notRun(command) : reusable(m, command, before, reuse);
    const result = known ?? (await runCheck(project, m, command));
    results.push(result);
    if (!known) ran.push(result);
  }
  if (!ran.length) return { m, results, tree: before, after: before };
  const { after, changes, second } = await leftBehind(project, m, before, commandsOf(ran), holder);
  let tree = before;
  const { m: updated } = await transact(project, (now, record) => {
    if (!now.active) return;
    if (second) record(outputFound(now, second));
    const isOutput = outputsOf(now);
    // The results vouch for the files after the run only if all that changed is the checks' own output.
    tree = changes.every(({ path }) => isOutput(path)) ? after : before;
    record([{ type: 'checked', before, tree, after, made: madeDuringChecks(now, holder, changes), results: ran }]);
  });
  return { m: updated, results, tree, after };
}

/** What changed while these commands ran. If any of it is not known to be their output, they run once more to tell. */
async function leftBehind(
  project: Project,
  m: Mission,
  before: string,
  commands: string[],
  holder: string | undefined,
): Promise<{ after: string; changes: Change[]; second?: SecondRun }> {
  const between = await treesAt(project).snapshot();
  const changes = await changesBetween(project, before, between);
  const isOutput = outputsOf(m);
  const first = madeDuringChecks(m, holder, changes).filter(({ path }) => !isOutput(path));
  if (!first.length) return { after: between, changes };
  const stamps = new Map(first.map(({ path }) => [path, stampOf(join(project.root, path))]));
  for (const command of commands) await runCheck(project, m, command);
  const rewritten = [...stamps].flatMap(([path, stamp]) => (stampOf(join(project.root, path)) === stamp ? [] : [path]));
  const after = await treesAt(project).snapshot();
  const second = { first, rewritten, second: await changesBetween(project, between, after) };
  return { after, changes: await changesBetween(project, before, after), second };
}

/** Reopens the finished features whose checks these results show broken. */
export async function reopenBroken(project: Project, { m, results }: Proved): Promise<Mission> {
  return regressions(m, results).length ? update(project, (now) => regressions(now, results)) : m;
}

const notRun = (command: string): CheckResult =>
  readCheck(command, {
    code: 1,
    timedOut: false,
    ms: 0,
    output: 'It was not run: the person has not approved this command.',
  });

async function runCheck(project: Project, m: Mission, command: string): Promise<CheckResult> {
  const exited = new AbortController();
  const onAlive = (): void => {
    writeScratch(heartbeatPath(project), Date.now());
    if (switchedOff(project)?.id === m.id) exited.abort();
  };
  // A long series of short checks would otherwise give no sign of life, and never look at the switch.
  onAlive();
  const signal = AbortSignal.any([exited.signal, ...(project.signal ? [project.signal] : [])]);
  const timeoutMs = m.settings.checkTimeoutSeconds * 1000;
  const run = await runCheckCommand(command, { cwd: project.root, timeoutMs, env: project.env, onAlive, signal });
  if (signal.aborted) throw new Error('The mission was stopped while a check ran.');
  return readCheck(command, run, secretsOf(project));
}
