import { standingChecks } from '../checks/standing.ts';
import { suitesNotRun } from '../checks/usual-suites.ts';
import { flakyText } from '../checks/wording.ts';
import { unverifiedStatements } from '../contract/verdicts.ts';
import { latestCheck } from '../mission/state/checks.ts';
import { featureOf, isLeftOut, isSkipped } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { Gap } from './gap.ts';

/** All that stands between the mission and a plain "done". Honest, finished work leaves it empty. */
export function unprovenIn(m: Mission): Gap[] {
  const stands = ({ feature: id }: Gap): boolean => {
    const feature = featureOf(m, id);
    return id === undefined || (feature !== undefined && !isSkipped(feature));
  };
  const gaps: Gap[] = [
    ...unverifiedStatements(m),
    ...m.features
      .filter(isLeftOut)
      .map(({ spec }) => ({ kind: 'left-out', feature: spec.id, text: 'You left it out.' })),
    ...m.gaps.filter(stands).map(({ topic: _, ...gap }) => gap),
    ...suitesNotRun(m),
    ...standingChecks(m).flatMap((command) =>
      latestCheck(m, command)?.flaky ? { kind: 'flaky', text: flakyText(command) } : [],
    ),
  ];
  return [...new Map(gaps.map((gap) => [JSON.stringify([gap.feature, gap.text]), gap])).values()];
}
