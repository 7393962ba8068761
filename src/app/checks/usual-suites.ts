import { isDeepStrictEqual } from 'node:util';
import { commandOf, hasTests, mayOfferSuites, type Usual, usualSuites } from '../../engine/checks/usual-suites.ts';
import { watchesFiles } from '../../engine/checks/watching.ts';
import { runsWholeSuite } from '../../engine/checks/whole-suite.ts';
import { scriptsIn } from '../../engine/ecosystems/scripts.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import { layoutOf, type Mission, planOf } from '../../engine/mission/state/mission.ts';
import type { Plan } from '../../engine/plan/plan.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { unapproved } from './consent.ts';

const MAX_SUITES = 3;

/** Many systems have `python3` and no `python`. */
async function runnable(ports: Ports, suite: Usual): Promise<string | undefined> {
  const spellings = [suite.run, suite.run.replace(/^python /, 'python3 ')];
  const programOf = (run: string): string => run.split(' ')[0] ?? '';
  const missing = suite.run.startsWith('./') ? [] : await ports.missingPrograms(spellings.map(programOf));
  const run = spellings.find((each) => !missing.includes(programOf(each)));
  return run && commandOf({ ...suite, run });
}

/** The usual test commands whose suite no mission-wide check of this plan runs, and that have not been tried. */
export async function forgottenSuites(ports: Ports, m: Mission, plan: Plan): Promise<string[]> {
  const [layout, tree] = [layoutOf(m), m.workspace.surveyed?.tree];
  const usual = usualSuites(layout, plan).filter((suite) => !plan.checks.includes(commandOf(suite)));
  if (!tree || !usual.length) return [];
  const paths = await ports.workspace.pathsIn(tree);
  const forgotten: string[] = [];
  for (const suite of usual.filter((each) => hasTests(each, paths, layout))) {
    const manifest = `${suite.folder}package.json`;
    const hasScripts = suite.ecosystem === 'javascript' && paths.includes(manifest);
    const scripts = hasScripts ? scriptsIn(await ports.workspace.textIn(tree, manifest)) : {};
    if (watchesFiles(scripts.test ?? '') || plan.checks.some((check) => runsWholeSuite(check, { ...suite, scripts })))
      continue;
    const command = await runnable(ports, suite);
    if (command) forgotten.push(command);
  }
  return forgotten.slice(0, MAX_SUITES).filter((command) => !latestCheck(m, command));
}

/** For a new plan: makes the forgotten suites that are approved mission-wide checks, and notes the others. */
export async function addUsualSuites(ports: Ports, m: Mission): Promise<Mission> {
  const plan = planOf(m);
  const known = m.planning.suites ?? { added: [], unapproved: [] };
  if (!plan || m.baseline.vetted || !isActive(m) || !(mayOfferSuites(m) || known.unapproved.length)) return m;
  const forgotten = (await forgottenSuites(ports, m, plan)).filter((command) => !known.added.includes(command));
  const left = mayOfferSuites(m)
    ? unapproved(ports, m, forgotten).commands
    : known.unapproved.filter((command) => forgotten.includes(command));
  const fresh = mayOfferSuites(m) ? forgotten.filter((command) => !left.includes(command)) : [];
  const found = { added: [...known.added, ...fresh], unapproved: left };
  return isDeepStrictEqual(found, known) ? m : update(ports, () => [{ type: 'suites-found', ...found }]);
}
