import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Change } from '../engine/evidence/change.ts';
import { type CheckResult, readCheck } from '../engine/evidence/check-result.ts';
import { changedCheckScripts, pathsToInspect, weakenings } from '../engine/evidence/weakening.ts';
import { observation } from '../engine/gate/audit.ts';
import { madeDuringChecks, outputFound, outputsOf, type SecondRun } from '../engine/gate/check-output.ts';
import { isTest } from '../engine/guard/areas.ts';
import { commandsOf, regressions, reusable } from '../engine/mission/checks.ts';
import type { Event } from '../engine/mission/events.ts';
import { type Mission, planOf, writersOf } from '../engine/mission/mission.ts';
import { checksOf } from '../engine/plan/plan.ts';
import { runCheckCommand } from '../io/check-process.ts';
import { withLock } from '../io/lock.ts';
import { stampOf, writeScratch } from '../io/scratch-file.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { switchedOff } from '../io/switch.ts';
import { type Trees, treesOf } from '../io/tree.ts';
import { unapproved } from './consent.ts';
import { transact, update } from './transact.ts';

const PATCH_CHARS = 2_000_000;
const LOST = 'A snapshot was lost, so some changes could not be audited.';

export const treesAt = (site: Site): Trees => treesOf(site.root, site.store);

/** Touched while a check runs, so that a watchdog can tell a slow check from a hang. */
export const heartbeatPath = (site: Site): string => join(site.store, 'heartbeat');

/** Checks share the project's files and ports, so one hook at a time takes snapshots and runs them. */
export function inspecting<T>(site: Site, action: () => Promise<T>): Promise<T> {
  mkdirSync(site.store, { recursive: true, mode: 0o700 });
  return withLock(join(site.store, 'checks.lock'), Infinity, action);
}

export async function changesBetween(site: Site, from: string, to: string): Promise<Change[]> {
  const changes = from === to ? [] : await treesAt(site).changes(from, to);
  if (!changes) await update(site, () => [{ type: 'flagged', text: LOST }]);
  return changes ?? [];
}

/** Signs that the checks were made easier to pass. */
export async function weakeningsIn(
  site: Site,
  m: Mission,
  from: string,
  to: string,
  changes: Change[],
): Promise<string[]> {
  const isTestPath = (path: string): boolean => isTest(path, m.settings.testGlobs);
  const paths = pathsToInspect(changes, isTestPath);
  const patch = paths.length ? await treesAt(site).patch(from, to, paths, PATCH_CHARS) : '';
  const plan = planOf(m);
  return [
    ...weakenings(changes, patch, isTestPath),
    ...changedCheckScripts(changes, plan ? checksOf(plan) : [], isTestPath),
  ];
}

/** Accounts for every change up to `tree`, if nobody holds a lease to write. */
export async function observe(site: Site, m: Mission, tree: string): Promise<Mission> {
  if (writersOf(m).length || (tree === m.base && tree === m.tree)) return m;
  const changes = await changesBetween(site, m.base, tree);
  const outside = observation(m, tree, changes).flatMap((event) => event.changes);
  const flags = (await weakeningsIn(site, m, m.base, tree, outside)).map((text): Event => ({ type: 'flagged', text }));
  return update(site, (now) => (now.base === m.base ? [...observation(now, tree, changes), ...flags] : []));
}

export type Proved = { m: Mission; results: CheckResult[]; tree: string; after: string };

/** Runs the commands on `before`, which must be the tree as it is now. `holder` is the lease whose gate this is. */
export async function prove(
  site: Site,
  m: Mission,
  before: string,
  commands: string[],
  reuse: Parameters<typeof reusable>[3],
  holder?: string,
): Promise<Proved> {
  const refused = new Set(unapproved(site, m, commands).commands);
  const results: CheckResult[] = [];
  const ran: CheckResult[] = [];
  for (const command of commands) {
    const known = refused.has(command) ? notRun(command) : reusable(m, command, before, reuse);
    const result = known ?? (await runCheck(site, m, command));
    results.push(result);
    if (!known) ran.push(result);
  }
  if (!ran.length) return { m, results, tree: before, after: before };
  const { after, changes, second } = await leftBehind(site, m, before, commandsOf(ran), holder);
  let tree = before;
  const { m: updated } = await transact(site, (now, record) => {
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
  site: Site,
  m: Mission,
  before: string,
  commands: string[],
  holder: string | undefined,
): Promise<{ after: string; changes: Change[]; second?: SecondRun }> {
  const between = await treesAt(site).snapshot();
  const changes = await changesBetween(site, before, between);
  const isOutput = outputsOf(m);
  const first = madeDuringChecks(m, holder, changes).filter(({ path }) => !isOutput(path));
  if (!first.length) return { after: between, changes };
  const stamps = new Map(first.map(({ path }) => [path, stampOf(join(site.root, path))]));
  for (const command of commands) await runCheck(site, m, command);
  const rewritten = [...stamps].flatMap(([path, stamp]) => (stampOf(join(site.root, path)) === stamp ? [] : [path]));
  const after = await treesAt(site).snapshot();
  const second = { first, rewritten, second: await changesBetween(site, between, after) };
  return { after, changes: await changesBetween(site, before, after), second };
}

/** Reopens the finished features whose checks these results show broken. */
export async function reopenBroken(site: Site, { m, results }: Proved): Promise<Mission> {
  return regressions(m, results).length ? update(site, (now) => regressions(now, results)) : m;
}

const notRun = (command: string): CheckResult =>
  readCheck(command, {
    code: 1,
    timedOut: false,
    ms: 0,
    output: 'It was not run: the person has not approved this command.',
  });

async function runCheck(site: Site, m: Mission, command: string): Promise<CheckResult> {
  const exited = new AbortController();
  const onAlive = (): void => {
    writeScratch(heartbeatPath(site), Date.now());
    if (switchedOff(site)?.id === m.id) exited.abort();
  };
  // A long series of short checks would otherwise give no sign of life, and never look at the switch.
  onAlive();
  const signal = AbortSignal.any([exited.signal, ...(site.signal ? [site.signal] : [])]);
  const timeoutMs = m.settings.checkTimeoutSeconds * 1000;
  const run = await runCheckCommand(command, { cwd: site.root, timeoutMs, env: site.env, onAlive, signal });
  if (signal.aborted) throw new Error('The mission was stopped while a check ran.');
  return readCheck(command, run, secretsOf(site));
}
