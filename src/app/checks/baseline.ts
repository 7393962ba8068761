import { faultsIn, untried } from '../../engine/checks/faults.ts';
import type { CheckPlan } from '../../engine/checks/plan.ts';
import { planChecks } from '../../engine/checks/plan.ts';
import { watchesFiles } from '../../engine/checks/watching.ts';
import type { CheckFault } from '../../engine/journal/events.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { hasPlan } from '../../engine/mission/state/mission.ts';
import { firstProgram } from '../../engine/shell/first-program.ts';
import { union } from '../../engine/union.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { accountForChanges } from '../workspace/changes.ts';
import type { Checked, Checkout } from './run-checks.ts';
import { projectNow, withCheckLock } from './run-checks.ts';
import { checkAndReopen } from './trace.ts';
import { addUsualSuites } from './usual-suites.ts';

/** An open question may be the one that asks for consent to the checks. */
const isDue = (m: Mission): boolean =>
  isActive(m) &&
  hasPlan(m) &&
  !hasQuestion(m) &&
  (!m.baseline.vetted || planChecks(m, { kind: 'baseline' }).commands.length > 0);

/** Looks over a new plan's checks and, before any work, runs the mission-wide ones. */
export async function takeBaseline(ports: Ports, known: Mission): Promise<Mission> {
  if (!isDue(known)) return addUsualSuites(ports, known);
  return withCheckLock(ports, async () => {
    let m = await addUsualSuites(ports, await ports.journal.read());
    if (isDue(m) && !m.baseline.vetted) m = await recordFaults(ports, await faultsInText(ports, untried(m)));
    const plan = planChecks(m, { kind: 'baseline' });
    for (const command of plan.commands) {
      if (!isDue(m)) break;
      m = await update(ports, () => [{ type: 'baseline-running', command }]);
      const checkout = await projectNow(ports);
      m = await accountForChanges(ports, m, checkout.tree);
      ({ m } = await checkBeforeWork(ports, m, { ...plan, commands: [command] }, checkout));
    }
    return m;
  });
}

/** Runs checks with no agent to answer for them, and records the faults of those that run for the first time. */
export async function checkBeforeWork(ports: Ports, m: Mission, plan: CheckPlan, checkout: Checkout): Promise<Checked> {
  const checked = await checkAndReopen(ports, m, plan, checkout);
  const faults = faultsIn(m, checked.results);
  return faults.length ? { ...checked, m: await recordFaults(ports, faults) } : checked;
}

const recordFaults = (ports: Ports, faults: CheckFault[]): Promise<Mission> =>
  update(ports, () => [{ type: 'vetted', faults }]);

async function faultsInText(ports: Ports, commands: string[]): Promise<CheckFault[]> {
  const programs = commands.map(firstProgram);
  const names = union(programs.flatMap((name) => name ?? []));
  const missing = new Set(names.length ? await ports.missingPrograms(names) : []);
  return commands.flatMap((command, index): CheckFault[] => {
    const program = programs[index] ?? '';
    if (missing.has(program)) return [{ command, kind: 'no-command', detail: `${program}: command not found` }];
    return watchesFiles(command) ? [{ command, kind: 'watches', detail: '' }] : [];
  });
}
