import { join } from 'node:path';
import { observation, pathsOf } from '../engine/gate/audit.ts';
import type { Evidence } from '../engine/gate/evidence.ts';
import {
  assess,
  auditFor,
  type Claim,
  decideHandoff,
  type Findings,
  looksFor,
  subjectsOf,
  toUndo,
} from '../engine/gate/handoff.ts';
import { readHandoff, readReport } from '../engine/gate/reply.ts';
import { requiredChecks } from '../engine/mission/checks.ts';
import { cutShort } from '../engine/mission/endings.ts';
import { featuresOf, type Lease, leaseOf, type Mission, writersOf } from '../engine/mission/mission.ts';
import { lines, listed } from '../engine/wording.ts';
import { keptFolder } from '../io/own-folder.ts';
import type { Site } from '../io/site.ts';
import { holderText, progressText } from '../views/next-line.ts';
import { advance } from './advance.ts';
import { bannerOf, showOrHold, takeHeld } from './banners.ts';
import { followBranch, isOffBranch } from './branch.ts';
import { unapproved } from './consent.ts';
import { consultAtGate, jevNotice } from './consult.ts';
import { changesBetween, inspecting, observe, prove, treesAt, weakeningsIn } from './inspect.ts';
import { endLeftovers, settleLeftovers } from './leftovers.ts';
import { readMission } from './open.ts';
import { keepLostWork } from './persons-work.ts';
import type { Reply } from './reply.ts';
import { transact, update } from './transact.ts';

const DIFF_CHARS = 8000;

export type Ending = { message: string; transcript?: string };

/** The gate that a worker, a validator or an adviser passes to give its lease back. */
export async function judgeAgent(site: Site, id: string, ending: Ending): Promise<Reply | undefined> {
  const gathered = await inspecting(site, async () => {
    const m = await readMission(site);
    const lease = leaseOf(m, id);
    return lease?.role === 'adviser' ? 'adviser' : lease && gather(site, m, lease, ending.message);
  });
  if (gathered === 'adviser') return (await import('./adviser-gate.ts')).judgeAdviser(site, id, ending.message);
  if (!gathered) return undefined;
  const { m: before, lease, evidence, found, after, ended } = gathered;
  const assessment = assess(before, lease, evidence);
  const { own } = auditFor(before, lease, evidence);
  const counsel = await consultAtGate(site, before, {
    ...ending,
    features: featuresOf(before, lease.features),
    results: evidence.results,
    changes: own,
    signature: assessment.signature,
    tree: evidence.tree,
    looks: looksFor(before, subjectsOf(before, lease, assessment)[0]),
    diff: () => treesAt(site).patch(lease.tree, after, pathsOf(own), DIFF_CHARS),
  });
  const { m, result: decision } = await transact(site, (now, record) => {
    const held = leaseOf(now, id);
    const decided = held && decideHandoff(now, held, evidence, counsel);
    record(decided?.events ?? []);
    // Usually the lease's changes are all that there are, which saves `observe` a comparison and a commit.
    if (decided && now.base === lease.tree && after === found && !lease.beside.length)
      record(observation(now, after, evidence.changes).filter(({ changes }) => !changes.length));
    return decided;
  });
  if (!decision) return undefined;
  if (!decision.refusal) await keepLostWork(site, before, lease, found, evidence.changes);
  const news = lines(
    bannerOf(m, `${decision.refusal ? '↩' : '■'} ${holderText(lease)}: ${decision.how} · ${progressText(m)}`),
    jevNotice(m, counsel),
    takeHeld(site, [m.owner]),
  );
  const banner = showOrHold(site, lease, news);
  // Workers that reach their gates together each leave this to the other, so then the next dispatch clears up.
  if (!decision.refusal && !m.leases.length && !lease.beside.length) settleLeftovers(site);
  if (decision.refusal) {
    const hint =
      ended.length && `Before the checks, the engine ended ${listed(ended)}. A check must start what it needs.`;
    return { block: lines(`[MISSION GUARD] ${decision.how}: ${decision.refusal}`, hint), banner };
  }
  // Beside other agents this gate's tree may be out of date, so the next dispatch or stop accounts for it.
  await advance(site, lease.beside.length ? m : await observe(site, m, after));
  return { banner };
}

/** `found` is the tree that the agent left, `after` the one that the checks left, and `ended` its leftover processes. */
type Gathered = { m: Mission; lease: Lease; evidence: Evidence<Claim>; found: string; after: string; ended: string[] };

async function gather(site: Site, m: Mission, lease: Lease, message: string): Promise<Gathered | undefined> {
  const claim = lease.role === 'worker' ? readHandoff(message) : readReport(message);
  const look = async (): Promise<Findings & { tree: string }> => {
    const tree = await treesAt(site).snapshot();
    return { claim, tree, changes: await changesBetween(site, lease.tree, tree) };
  };
  const ended = await endLeftovers(site, m, lease);
  const [left, now] = await Promise.all([look(), followBranch(site, m)]);
  const obstacle = isOffBranch(now)
    ? 'the branch was switched'
    : unapproved(site, m, requiredChecks(m, lease)).commands.length > 0 && 'its checks wait for approval';
  // Neither is the agent's doing, so it is not judged by it. Its files stay for the next one.
  if (obstacle) return void (await update(site, () => cutShort([lease], `was not judged: ${obstacle}`)));
  const paths = toUndo(m, lease, left);
  // What cannot be undone goes to the person, as a change that the agent disowns does.
  if (claim.ok && paths.length) claim.value.notMine = [...claim.value.notMine, ...(await undo(site, lease, paths))];
  const found = paths.length ? await look() : left;
  const { own, unexplained } = auditFor(m, lease, found);
  const worthChecking =
    claim.ok && !unexplained.length && !('status' in claim.value && claim.value.status === 'blocked');
  const proved = await prove(site, m, found.tree, worthChecking ? requiredChecks(m, lease) : [], 'passes', lease.id);
  const flags = await weakeningsIn(site, m, lease.tree, found.tree, own);
  const evidence = { ...found, tree: proved.tree, results: proved.results, busy: writersOf(m).length > 1, flags };
  return { m: proved.m, lease, evidence, found: found.tree, after: proved.after, ended };
}

async function undo(site: Site, lease: Lease, asked: string[]): Promise<string[]> {
  const kept = keptFolder(site);
  const left = await treesAt(site).restore(lease.tree, asked, join(site.dir, kept));
  const paths = asked.filter((path) => !left.includes(path));
  if (!paths.length) return left;
  const text = `Restored at the ${lease.role}’s request: ${listed(paths, 40)}. What was there is in ${join('.mission', kept)}.`;
  await update(site, () => [{ type: 'alerted', feature: lease.features[0], text }]);
  return left;
}
