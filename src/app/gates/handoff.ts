import { NO_CHECKS, planChecks } from '../../engine/checks/plan.ts';
import type { Evidence } from '../../engine/gate/evidence.ts';
import { claimsWork } from '../../engine/gate/evidence.ts';
import type { AgentReply, Submission } from '../../engine/gate/handoff.ts';
import { assess, auditFor, decideHandoff, escalationsFor, subjectsOf, toUndo } from '../../engine/gate/handoff.ts';
import { readHandoff, readReport } from '../../engine/gate/read-reply.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import type { Lease } from '../../engine/mission/state/agents.ts';
import { leaseOf, writersOf } from '../../engine/mission/state/agents.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lines, listed } from '../../engine/wording.ts';
import { observation } from '../../engine/workspace/audit.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import { handoffBanner, sentBackText } from '../../views/outcomes.ts';
import { unapproved } from '../checks/consent.ts';
import { awaitingTestsOf } from '../checks/missing-tests.ts';
import { projectAtTree, runChecks, withCheckLock } from '../checks/run-checks.ts';
import { withoutEarlierFailures } from '../checks/trace.ts';
import type { LastMessage } from '../jev/consult.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { bannerOf, showOrHold, takeBanners } from '../mission/banners.ts';
import { transact, update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { examineAtGate } from '../proof/examine.ts';
import type { Reply } from '../reply.ts';
import { followBranch, isOffBranch } from '../workspace/branch.ts';
import { accountForChanges, changesBetween } from '../workspace/changes.ts';
import { endFormatting } from '../workspace/formatting.ts';
import { endLeftovers, settleLeftovers } from '../workspace/leftovers.ts';
import { keepLostWork } from '../workspace/persons-work.ts';
import { judgeAdviser } from './adviser.ts';

const DIFF_CHARS = 8000;

/** The gate that a worker, a validator or an adviser passes to give its lease back. */
export async function judgeAgent(ports: Ports, id: string, last: LastMessage): Promise<Reply | undefined> {
  await endFormatting(ports, id);
  const gathered = await withCheckLock(ports, async () => {
    const m = await ports.journal.read();
    const lease = leaseOf(m, id);
    return lease?.role === 'adviser' ? 'adviser' : lease && gather(ports, m, lease, last);
  });
  if (gathered === 'adviser') return judgeAdviser(ports, id, last.message);
  if (!gathered) return undefined;
  const { m: before, lease, evidence, found, after, ended } = gathered;
  const assessment = assess(before, lease, evidence);
  const { own } = auditFor(before, lease, evidence);
  const consultation = await consultAtGate(ports, before, {
    ...last,
    features: featuresOf(before, lease.features),
    results: evidence.results,
    changes: own,
    examinations: evidence.examinations,
    signature: assessment.signature,
    tree: evidence.tree,
    escalations: escalationsFor(before, subjectsOf(before, lease, assessment)[0]),
    diff: () => ports.workspace.patch(lease.tree, after, pathsOf(own), DIFF_CHARS),
  });
  const { m, result: decision } = await transact(ports, (now, record) => {
    const held = leaseOf(now, id);
    const decided = held && decideHandoff(now, held, evidence, consultation);
    record(decided?.events ?? []);
    // Usually the lease's changes are all that there are, which saves `accountForChanges` a comparison and a commit.
    if (decided && now.workspace.base === lease.tree && after === found && !lease.beside.length)
      record(observation(now, after, evidence.changes).filter(({ changes }) => !changes.length));
    return decided;
  });
  if (!decision) return undefined;
  if (decision.kind === 'released') await keepLostWork(ports, before, lease, found, evidence.changes);
  const news = lines(
    bannerOf(m, handoffBanner(m, lease, decision)),
    jevNotice(m, consultation),
    takeBanners(ports.notes, [ownerOf(m)]),
  );
  const banner = showOrHold(ports, lease, news);
  if (decision.kind === 'sent-back') return { block: sentBackText(decision, ended), banner };
  // Workers that reach their gates together each leave this to the other, so then the next dispatch clears up.
  if (!m.agents.leases.length && !lease.beside.length) settleLeftovers(ports);
  // Beside other agents this gate's tree may be out of date, so the next dispatch or stop accounts for it.
  await advance(ports, lease.beside.length ? m : await accountForChanges(ports, m, after));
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

async function gather(
  ports: Ports,
  m: Mission,
  lease: Lease,
  { message, transcript }: LastMessage,
): Promise<Gathered | undefined> {
  const claim = lease.role === 'worker' ? readHandoff(message) : readReport(message);
  const readFiles = async (): Promise<Submission & { tree: string }> => {
    const tree = await ports.workspace.snapshot();
    return { claim, tree, changes: await changesBetween(ports, lease.tree, tree) };
  };
  const ended = await endLeftovers(ports, m, lease);
  const [left, now] = await Promise.all([readFiles(), followBranch(ports, m)]);
  const checks = planChecks(m, { kind: 'handoff', lease, changed: pathsOf(left.changes) });
  const interruption = isOffBranch(now)
    ? 'branch-switched'
    : unapproved(ports, m, checks.commands).commands.length > 0 && 'checks-unapproved';
  // Neither is the agent's doing, so it is not judged by it. Its files stay for the next one.
  if (interruption) return void (await update(ports, () => cutShort([lease], interruption)));
  const paths = toUndo(m, lease, left);
  // What cannot be undone goes to the person, as a change that the agent disowns does.
  if (claim.ok && paths.length) claim.value.notMine = [...claim.value.notMine, ...(await undo(ports, lease, paths))];
  const found = paths.length ? await readFiles() : left;
  const { own, unexplained } = auditFor(m, lease, found);
  const worthChecking =
    claim.ok && !unexplained.length && !('status' in claim.value && claim.value.status === 'blocked');
  const ran = await runChecks(ports, m, worthChecking ? checks : NO_CHECKS, projectAtTree(ports, found.tree), lease.id);
  const checked = await withoutEarlierFailures(ports, lease, ran);
  const { tree, results } = checked;
  const waiting = lease.role === 'worker' ? await awaitingTestsOf(ports, m, lease.features, checked) : [];
  const awaiting = waiting.map(({ command }) => command);
  const evidence: Evidence<AgentReply> = {
    ...found,
    tree,
    results,
    awaiting,
    busy: writersOf(m).length > 1,
    examinations: [],
  };
  if (claim.ok && claimsWork(assess(checked.m, lease, evidence)))
    evidence.examinations = await examineAtGate(ports, {
      m: checked.m,
      tree,
      results,
      lease,
      reply: claim.value,
      own,
      transcript,
    });
  return { m: checked.m, lease, evidence, found: found.tree, after: checked.after, ended };
}

async function undo(ports: Ports, lease: Lease, asked: string[]): Promise<string[]> {
  const { kept, left } = await ports.workspace.restore(lease.tree, asked);
  const paths = asked.filter((path) => !left.includes(path));
  if (!paths.length) return left;
  const text = `Restored at the ${lease.role}’s request: ${listed(paths, 40)}. What was there is in ${kept}.`;
  await update(ports, () => [{ type: 'alerted', feature: lease.features[0], text }]);
  return left;
}
