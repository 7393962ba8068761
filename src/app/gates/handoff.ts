import { join } from 'node:path';
import { requiredChecks } from '../../engine/checks/results.ts';
import type { Evidence } from '../../engine/gate/evidence.ts';
import {
  type AgentReply,
  assess,
  auditFor,
  decideHandoff,
  escalationsFor,
  type Findings,
  subjectsOf,
  toUndo,
} from '../../engine/gate/handoff.ts';
import { readHandoff, readReport } from '../../engine/gate/read-reply.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { featuresOf, type Lease, leaseOf, type Mission, writersOf } from '../../engine/mission/state/mission.ts';
import { lines, listed } from '../../engine/wording.ts';
import { observation, pathsOf } from '../../engine/workspace/audit.ts';
import { keptFolder } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { holderText, progressText } from '../../views/next-line.ts';
import { unapproved } from '../checks/consent.ts';
import { changesBetween, inspecting, observe, prove, treesAt, weakeningsIn } from '../checks/run-checks.ts';
import type { Reply } from '../hooks/reply.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { bannerOf, showOrHold, takeHeld } from '../mission/banners.ts';
import { transact, update } from '../mission/transact.ts';
import { readMission } from '../store/open.ts';
import { followBranch, isOffBranch } from '../workspace/branch.ts';
import { endLeftovers, settleLeftovers } from '../workspace/leftovers.ts';
import { keepLostWork } from '../workspace/persons-work.ts';

const DIFF_CHARS = 8000;

export type LastMessage = { message: string; transcript?: string };

/** The gate that a worker, a validator or an adviser passes to give its lease back. */
export async function judgeAgent(project: Project, id: string, ending: LastMessage): Promise<Reply | undefined> {
  const gathered = await inspecting(project, async () => {
    const m = await readMission(project);
    const lease = leaseOf(m, id);
    return lease?.role === 'adviser' ? 'adviser' : lease && gather(project, m, lease, ending.message);
  });
  if (gathered === 'adviser') return (await import('./adviser.ts')).judgeAdviser(project, id, ending.message);
  if (!gathered) return undefined;
  const { m: before, lease, evidence, found, after, ended } = gathered;
  const assessment = assess(before, lease, evidence);
  const { own } = auditFor(before, lease, evidence);
  const consultation = await consultAtGate(project, before, {
    ...ending,
    features: featuresOf(before, lease.features),
    results: evidence.results,
    changes: own,
    signature: assessment.signature,
    tree: evidence.tree,
    looks: escalationsFor(before, subjectsOf(before, lease, assessment)[0]),
    diff: () => treesAt(project).patch(lease.tree, after, pathsOf(own), DIFF_CHARS),
  });
  const { m, result: decision } = await transact(project, (now, record) => {
    const held = leaseOf(now, id);
    const decided = held && decideHandoff(now, held, evidence, consultation);
    record(decided?.events ?? []);
    // Usually the lease's changes are all that there are, which saves `observe` a comparison and a commit.
    if (decided && now.base === lease.tree && after === found && !lease.beside.length)
      record(observation(now, after, evidence.changes).filter(({ changes }) => !changes.length));
    return decided;
  });
  if (!decision) return undefined;
  if (!decision.refusal) await keepLostWork(project, before, lease, found, evidence.changes);
  const news = lines(
    bannerOf(m, `${decision.refusal ? '↩' : '■'} ${holderText(lease)}: ${decision.how} · ${progressText(m)}`),
    jevNotice(m, consultation),
    takeHeld(project, [m.owner]),
  );
  const banner = showOrHold(project, lease, news);
  // Workers that reach their gates together each leave this to the other, so then the next dispatch clears up.
  if (!decision.refusal && !m.leases.length && !lease.beside.length) settleLeftovers(project);
  if (decision.refusal) {
    const hint =
      ended.length && `Before the checks, the engine ended ${listed(ended)}. A check must start what it needs.`;
    return { block: lines(`[MISSION GUARD] ${decision.how}: ${decision.refusal}`, hint), banner };
  }
  // Beside other agents this gate's tree may be out of date, so the next dispatch or stop accounts for it.
  await advance(project, lease.beside.length ? m : await observe(project, m, after));
  return { banner };
}

/** `found` is the tree that the agent left, `after` the one that the checks left, and `ended` its leftover processes. */
type Gathered = {
  m: Mission;
  lease: Lease;
  evidence: Evidence<AgentReply>;
  found: string;
  after: string;
  ended: string[];
};

async function gather(project: Project, m: Mission, lease: Lease, message: string): Promise<Gathered | undefined> {
  const claim = lease.role === 'worker' ? readHandoff(message) : readReport(message);
  const look = async (): Promise<Findings & { tree: string }> => {
    const tree = await treesAt(project).snapshot();
    return { claim, tree, changes: await changesBetween(project, lease.tree, tree) };
  };
  const ended = await endLeftovers(project, m, lease);
  const [left, now] = await Promise.all([look(), followBranch(project, m)]);
  const obstacle = isOffBranch(now)
    ? 'the branch was switched'
    : unapproved(project, m, requiredChecks(m, lease)).commands.length > 0 && 'its checks wait for approval';
  // Neither is the agent's doing, so it is not judged by it. Its files stay for the next one.
  if (obstacle) return void (await update(project, () => cutShort([lease], `was not judged: ${obstacle}`)));
  const paths = toUndo(m, lease, left);
  // What cannot be undone goes to the person, as a change that the agent disowns does.
  if (claim.ok && paths.length) claim.value.notMine = [...claim.value.notMine, ...(await undo(project, lease, paths))];
  const found = paths.length ? await look() : left;
  const { own, unexplained } = auditFor(m, lease, found);
  const worthChecking =
    claim.ok && !unexplained.length && !('status' in claim.value && claim.value.status === 'blocked');
  const proved = await prove(project, m, found.tree, worthChecking ? requiredChecks(m, lease) : [], 'passes', lease.id);
  const flags = await weakeningsIn(project, m, lease.tree, found.tree, own);
  const evidence = { ...found, tree: proved.tree, results: proved.results, busy: writersOf(m).length > 1, flags };
  return { m: proved.m, lease, evidence, found: found.tree, after: proved.after, ended };
}

async function undo(project: Project, lease: Lease, asked: string[]): Promise<string[]> {
  const kept = keptFolder(project);
  const left = await treesAt(project).restore(lease.tree, asked, join(project.dir, kept));
  const paths = asked.filter((path) => !left.includes(path));
  if (!paths.length) return left;
  const text = `Restored at the ${lease.role}’s request: ${listed(paths, 40)}. What was there is in ${join('.mission', kept)}.`;
  await update(project, () => [{ type: 'alerted', feature: lease.features[0], text }]);
  return left;
}
