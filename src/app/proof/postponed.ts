import { finishedByFixes, postponedIn } from '../../engine/contract/postponed.ts';
import { idsOf } from '../../engine/mission/state/feature.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';

const TOPIC = 'postponed';

export const examinePostponed: Examiner<AtGate> = async (_, { m, lease, reply }) =>
  'verdict' in reply ? [] : [{ topic: TOPIC, features: lease.features, gaps: postponedIn(m, lease, reply.summary) }];

export const examineFinalPostponed: Examiner<Work> = async (_, { m }) => [
  { topic: TOPIC, features: idsOf(finishedByFixes(m)), gaps: [] },
];
