import type { CheckResult } from '../../engine/checks/check-result.ts';
import { commandsOf, readCheck } from '../../engine/checks/check-result.ts';
import type { Judged } from '../../engine/checks/old-failures.ts';
import { judged } from '../../engine/checks/old-failures.ts';
import type { SecondRun } from '../../engine/checks/output-files.ts';
import { madeDuringChecks, outputFound, outputsOf } from '../../engine/checks/output-files.ts';
import type { CheckPlan } from '../../engine/checks/plan.ts';
import { reusable } from '../../engine/checks/plan.ts';
import type { EventOf } from '../../engine/journal/events.ts';
import { resultOn } from '../../engine/mission/state/checks.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { transact, update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { changesBetween } from '../workspace/changes.ts';
import { unapproved } from './consent.ts';
import { lostSinceBaseline } from './lost-tests.ts';

/** A folder in which work is checked, and the tree that it holds now. It need not be the project's own. */
export type Checkout = { folder: string; tree: string; env?: Record<string, string>; timeoutMs?: number };

/** `tree` is the one that the results vouch for, and `after` the one that the checks left. */
export type Checked = { m: Mission; results: Judged[]; tree: string; after: string };

export const projectAtTree = ({ workspace }: Ports, tree: string): Checkout => ({ folder: workspace.folder, tree });

export const projectNow = async (ports: Ports): Promise<Checkout> =>
  projectAtTree(ports, await ports.workspace.snapshot());

/** Checks share the project's files and ports, so one hook at a time takes snapshots and runs them. */
export const withCheckLock = <T>(ports: Ports, action: () => Promise<T>): Promise<T> =>
  ports.withLock('checks', action);

/**
 * The one place that runs checks, and records what came of them. `holder` is the lease whose gate this is.
 * A run in any folder but the project's is only recorded: it never stands in for a run in the project.
 */
export async function runChecks(
  ports: Ports,
  m: Mission,
  plan: CheckPlan,
  checkout: Checkout,
  holder?: string,
): Promise<Checked> {
  const { folder, tree } = checkout;
  const where = folder === ports.workspace.folder ? 'project' : 'elsewhere';
  const refused = new Set(unapproved(ports, m, plan.commands).commands);
  const results: CheckResult[] = [];
  const ran: CheckResult[] = [];
  for (const command of plan.commands) {
    const known = refused.has(command) ? notRun(command) : reusable(plan, resultOn(m, command, tree, where));
    const { names, ...result } = known ?? (await runOne(ports, m, command, checkout));
    if (names && where === 'project') result.lost = await lostSinceBaseline(ports, m, { ...result, names });
    results.push(result);
    if (!known) ran.push(plan.baseline ? { ...result, names } : result);
  }
  const unchanged = { m, tree, after: tree };
  const checked = !ran.length
    ? unchanged
    : where === 'project'
      ? await recordRun(ports, m, tree, { results: ran, baseline: plan.baseline }, holder)
      : {
          ...unchanged,
          m: await update(ports, () => [{ type: 'checked-elsewhere', tree, results: ran.map(outline) }]),
        };
  return { ...checked, results: results.map((result) => judged(checked.m, result)) };
}

/** Runs one command in a copy, whatever is known of it. */
export async function runInCopy(ports: Ports, m: Mission, command: string, copy: Checkout): Promise<Judged> {
  const plan: CheckPlan = { commands: [command], reuse: 'none', reopens: false };
  return (await runChecks(ports, m, plan, copy)).results[0] as Judged;
}

async function recordRun(
  ports: Ports,
  m: Mission,
  before: string,
  run: Pick<EventOf<'checked'>, 'results' | 'baseline'>,
  holder: string | undefined,
): Promise<Omit<Checked, 'results'>> {
  const { after, changes, second } = await leftBehind(ports, m, before, commandsOf(run.results), holder);
  const { m: updated, result: tree } = await transact(ports, (now, record) => {
    if (!isActive(now)) return before;
    if (second) record(outputFound(now, second));
    const isOutput = outputsOf(now);
    // The results vouch for the files after the run only if all that changed is output.
    const vouched = changes.every(isOutput) ? after : before;
    record([{ type: 'checked', before, tree: vouched, after, made: madeDuringChecks(now, holder, changes), ...run }]);
    return vouched;
  });
  return { m: updated, tree, after };
}

/** What changed while these commands ran. If any of it is not known to be their output, they run once more to tell. */
async function leftBehind(
  ports: Ports,
  m: Mission,
  before: string,
  commands: string[],
  holder: string | undefined,
): Promise<{ after: string; changes: Change[]; second?: SecondRun }> {
  const { workspace } = ports;
  const between = await workspace.snapshot();
  const changes = await changesBetween(ports, before, between);
  const isOutput = outputsOf(m);
  const first = madeDuringChecks(m, holder, changes).filter((change) => !isOutput(change));
  if (!first.length) return { after: between, changes };
  const stamps = new Map(first.map(({ path }) => [path, workspace.stampOf(path)]));
  for (const command of commands) await runOne(ports, m, command, { folder: workspace.folder });
  const rewritten = [...stamps].flatMap(([path, stamp]) => (workspace.stampOf(path) === stamp ? [] : [path]));
  const after = await workspace.snapshot();
  const second = { first, rewritten, second: await changesBetween(ports, between, after) };
  return { after, changes: await changesBetween(ports, before, after), second };
}

/** Runs in a copy are many and are meant to fail, so what they printed is not kept. */
const outline = ({ command, outcome, ms, signature }: CheckResult): CheckResult => ({
  command,
  outcome,
  ms,
  signature,
  output: '',
  failing: [],
  errors: [],
});

const notRun = (command: string): CheckResult =>
  readCheck(command, {
    code: 1,
    timedOut: false,
    ms: 0,
    output: 'It was not run: the person has not approved this command.',
  });

async function runOne(
  ports: Ports,
  m: Mission,
  command: string,
  { folder, env, timeoutMs = m.settings.checkTimeoutSeconds * 1000 }: Omit<Checkout, 'tree'>,
): Promise<CheckResult> {
  return readCheck(
    command,
    await ports.runCheck(command, { folder, env, timeoutMs, mission: m.id }),
    ports.secrets.all(),
  );
}
