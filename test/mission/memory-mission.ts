import { judgeAgent } from '../../src/app/gates/handoff.ts';
import { judgeStop } from '../../src/app/gates/stop.ts';
import { advance } from '../../src/app/mission/advance.ts';
import { recordAgentResult, recordKill, recordNotices } from '../../src/app/mission/agent-news.ts';
import { dispatch } from '../../src/app/mission/dispatch.ts';
import { hearPerson } from '../../src/app/mission/hear-person.ts';
import { acceptPlan, proposePlan } from '../../src/app/mission/plan.ts';
import { resume } from '../../src/app/mission/resume.ts';
import { firstEntry, update } from '../../src/app/mission/transact.ts';
import { statementsIn } from '../../src/engine/contract/statements.ts';
import { exit } from '../../src/engine/mission/schedule/endings.ts';
import { nextStep } from '../../src/engine/mission/schedule/next-step.ts';
import { statusOf } from '../../src/engine/mission/state/feature.ts';
import { isActive } from '../../src/engine/mission/state/lifecycle.ts';
import { commandsIn } from '../../src/engine/plan/plan.ts';
import { readPlan } from '../../src/engine/plan/read.ts';
import { withoutUserOnly } from '../../src/engine/settings/settings.ts';
import { memoryPorts } from './memory-ports.ts';

const ON_THE_SAME_FILES = /changed no file|with no file changed/;
const DRIVER = { owner: 'session', mode: 'interactive' };

export function planOf(written, includes = {}) {
  const read = readPlan(JSON.stringify(written), (path) => JSON.stringify(includes[path]));
  if (!read.ok) throw new Error(read.problems.join('\n'));
  return read.value.plan;
}

const isPlanned = ({ type }) => type === 'planned';

export function messageOf({ role }, fields) {
  if (role === 'adviser' || !fields) return 'Try another way.';
  return `${role === 'worker' ? 'HANDOFF' : 'REPORT'}: ${JSON.stringify({ summary: 'Done.', verdict: 'PASS', ...fields })}`;
}

/** With `file`, the person named the plan. */
export async function missionWith(plan, chosen = {}, { task = 'The task', file, files = {}, ...world } = {}) {
  const memory = memoryPorts(chosen);
  Object.assign(memory.world, world);
  const { ports, settings } = memory;
  for (const [path, text] of Object.entries(files)) ports.workspace.files.set(path, text);
  const started = { type: 'started', id: 'm', task, tree: ports.workspace.tree(), own: {}, ...DRIVER };
  const more = [{ type: 'numbered', statements: statementsIn(task) }];
  if (file) {
    ports.approvals.approve(commandsIn(plan));
    more.push({ type: 'planned', plan, file });
  }
  ports.journal.keep(firstEntry(ports, { ...started, settings: withoutUserOnly(settings) }, more, 0), 0);
  const mission = hostOf(memory);
  if (plan && !file) await mission.plan(plan);
  return mission;
}

/** A mission that was folded elsewhere. Its snapshots are lost, and every check is allowed. */
export function missionFrom(m, events) {
  const memory = memoryPorts({ allowedChecks: ['*'] });
  memory.world.now = m.lifecycle.resumedAt;
  memory.ports.journal.keep({ m, events }, 0);
  return hostOf(memory);
}

/** Stands in for the host alone: each action calls the use case that its hook would. */
function hostOf({ ports, world }) {
  const { journal, workspace } = ports;
  let calls = 0;

  const actions = {
    async plan(next) {
      const id = `write${++calls}`;
      return (await proposePlan(ports, id, next)).ok && (await acceptPlan(ports, id)) !== undefined;
    },
    async dispatch(role, features) {
      const id = `call${++calls}`;
      const sent = await dispatch(ports, id, { role, features });
      if (!sent.ok) return sent;
      const m = await recordAgentResult(ports, id, { background: true, agent: id });
      return { ok: true, lease: m.agents.leases.at(-1), brief: sent.brief };
    },
    async reply(lease, fields) {
      const judged = () => judgeAgent(ports, lease.id, { message: messageOf(lease, fields) });
      let reply = await judged();
      // Most tests of the state machine edit no file, so their agents stand by their replies.
      if (world.insists !== false && ON_THE_SAME_FILES.test(reply?.block ?? '')) reply = await judged();
      if (!reply?.block)
        await advance(ports, await recordNotices(ports, [{ agent: lease.agent, status: 'completed' }]));
      return { refusal: reply?.block };
    },
    kill: (lease) => recordKill(ports, lease.agent),
    async stop(message = 'All done.') {
      const m = journal.peek();
      if (isActive(m))
        await judgeStop(ports, DRIVER.owner, { message, running: m.agents.leases.map(({ agent }) => agent) });
    },
    async say(words, via = 'command') {
      if (isActive(journal.peek())) await advance(ports, (await hearPerson(ports, words, via)).m);
    },
    exit: () => update(ports, exit),
    resume: async () => advance(ports, await resume(ports, DRIVER, { renew: true, agentsLive: false })),
  };
  const counted = Object.entries(actions).map(([name, act]) => [
    name,
    (...given) => {
      journal.transactions = 0;
      return act(...given);
    },
  ]);
  return {
    ...Object.fromEntries(counted),
    ports,
    world,
    get m() {
      return journal.peek();
    },
    events: () => journal.entries.flatMap(({ events }) => events),
    latestPlan: () => journal.entries.findLast(({ events }) => events.some(isPlanned)).events.findLast(isPlanned).plan,
    step: () => nextStep(journal.peek(), world.now),
    statuses: () => Object.fromEntries(journal.peek().features.map((feature) => [feature.spec.id, statusOf(feature)])),
    /** Changes a file. `red` is then the set of checks that fail. */
    edit(path, red = [...world.red]) {
      workspace.write(path);
      world.red = new Set(red);
    },
  };
}
