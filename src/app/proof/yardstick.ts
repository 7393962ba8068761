import type { Event } from '../../engine/journal/events.ts';
import { layoutOf, planOf } from '../../engine/mission/state/mission.ts';
import { checksOf } from '../../engine/plan/plan.ts';
import { changedTestsIn } from '../../engine/proof/changed-tests.ts';
import type { Examination } from '../../engine/proof/examination.ts';
import { compareTests } from '../../engine/proof/yardstick/compare.ts';
import { explainedIn, findingsOf } from '../../engine/proof/yardstick/findings.ts';
import { reasonsIn } from '../../engine/proof/yardstick/reasons.ts';
import { mayConfigure } from '../../engine/proof/yardstick/runner-settings.ts';
import { bearsOnTests } from '../../engine/proof/yardstick/test-files.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import { editsAtGate, editsOf, versionsOf } from './agents-work.ts';
import { differencesInTests, type History } from './changed-test-files.ts';
import { differencesInRuns } from './changed-test-runs.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';

const TOPIC = 'yardstick';

/** Judges the whole mission each time, so it does not matter who changed a test, and what is put back leaves nothing. */
async function examine(ports: Ports, history: History): Promise<Examination[]> {
  const { m, tree } = history;
  const { start } = m.workspace;
  const changes = await ports.workspace.changes(start, tree);
  // A lost snapshot is a gap of its own.
  if (!changes) return [];
  const [layout, plan, paths] = [layoutOf(m), planOf(m), pathsOf(changes)];
  const commands = plan ? checksOf(plan) : [];
  const [tests = [], settings = []] = await versionsOf(ports, [
    { from: start, to: tree, paths: paths.filter((path) => bearsOnTests(path, layout)) },
    { from: start, to: tree, paths: paths.filter((path) => mayConfigure(path, commands)) },
  ]);
  const comparison = compareTests(tests, layout);
  const differences = [
    ...(await differencesInTests(ports, history, comparison.changes)),
    ...(await differencesInRuns(ports, history, commands, settings, comparison)),
  ];
  const changedTests = explainedIn(differences);
  const isNews = JSON.stringify(changedTests) !== JSON.stringify(changedTestsIn(m));
  const events: Event[] = isNews ? [{ type: 'examined', topic: 'changed-tests', gaps: [], changedTests }] : [];
  return [{ topic: TOPIC, gaps: findingsOf(differences, m.gaps), events }];
}

/** Only a validator can give a reason, and one follows every worker. */
export const examineYardstick: Examiner<AtGate> = async (ports, at) => {
  const { m, tree, lease, reply } = at;
  if (!('verdict' in reply)) return [];
  const { features } = lease;
  const edits = editsAtGate(at);
  const reports = [...m.findings.reports, { changedTests: reply.changedTests, features, tree }];
  return examine(ports, { m, tree, edits, reasons: reasonsIn(reports, ports.workspace.folder) });
};

export const examineFinalYardstick: Examiner<Work> = (ports, { m, tree }) =>
  examine(ports, { m, tree, edits: editsOf(m), reasons: reasonsIn(m.findings.reports, ports.workspace.folder) });
