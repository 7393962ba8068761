import { join } from 'node:path';
import { projectAtTree, runChecks } from '../../src/app/checks/run-checks.ts';
import { prepare, startMission } from '../../src/app/commands/start.ts';
import { dispatch } from '../../src/app/mission/dispatch.ts';
import { update } from '../../src/app/mission/transact.ts';
import { proveTests } from '../../src/app/proof/prove-tests.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { changesBetween } from '../../src/app/workspace/changes.ts';
import { failedOf } from '../../src/engine/checks/check-result.ts';
import { planChecks } from '../../src/engine/checks/plan.ts';
import { auditOf } from '../../src/engine/workspace/audit.ts';
import { projectFrom } from '../../src/io/project.ts';
import { bareEnv } from '../../src/scripted/host.ts';
import { createHome, writeTree } from '../../src/scripted/project.ts';

/**
 * A mission in `root`, on the real ports, whose agents are functions that change files. No gate judges them, so only
 * `proveTests` has a say. `folder` takes the home and the store.
 */
export async function stageProof(root: string, folder: string, plan: object, { settings = {}, env = {} } = {}) {
  const home = createHome(join(folder, 'home'), settings);
  const project = projectFrom(root, join(folder, 'store'), { ...bareEnv(home), ...env });
  writeTree(folder, { 'plan.json': JSON.stringify(plan) });
  const prepared = await prepare(project, { task: 'The task', planFile: join(folder, 'plan.json'), cwd: root });
  if (!prepared.ok) throw new Error(prepared.problems.join('\n'));
  await startMission(project, prepared.value, { owner: 'session', mode: 'interactive' });
  const ports = portsOf(project);
  let calls = 0;

  async function begin(role, features) {
    const sent = await dispatch(ports, `call${++calls}`, { role, features });
    if (!sent.ok) throw new Error(`No ${role} was dispatched: ${JSON.stringify(sent.refusal)}`);
    return sent.m.agents.leases.at(-1);
  }
  async function workOf({ id }) {
    const [m, tree] = [await ports.journal.read(), await ports.workspace.snapshot()];
    const lease = m.agents.leases.find((each) => each.id === id);
    return { m, lease, tree, own: auditOf(m, lease, await changesBetween(ports, lease.tree, tree), []).own };
  }
  async function end(lease, kind, events) {
    const { own: changes, tree } = await workOf(lease);
    await update(ports, () => [...events, { type: 'released', lease: lease.id, outcome: { kind }, changes, tree }]);
  }
  const handOff = (lease) =>
    end(lease, 'handed-off', [{ type: 'implemented', feature: lease.features[0], extraChecks: [], deferred: [] }]);

  return {
    ports,
    begin,
    end,
    handOff,
    async build(feature: string, change: () => unknown) {
      const lease = await begin('worker', [feature]);
      await change();
      await handOff(lease);
    },
    /** What a PASS would come to for each of the validator's features. Undefined if a check fails in the project. */
    async prove(validator) {
      const { m, lease, tree, own } = await workOf(validator);
      const plan = planChecks(m, { kind: 'handoff', lease, changed: [] });
      const checked = await runChecks(ports, m, plan, projectAtTree(ports, tree), lease.id);
      if (failedOf(checked.results).length) return undefined;
      const examinations = await proveTests(ports, { ...checked, lease, own, reply: { verdict: 'PASS' } });
      return examinations.map(({ events: [{ proof }], gaps: [gap] }) => ({ ...gap, ...proof }));
    },
  };
}
