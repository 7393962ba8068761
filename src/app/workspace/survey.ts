import type { Grant } from '../../engine/journal/events.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Ports } from '../ports.ts';

/** Brings the survey up to date with `tree`. Called before each worker's and validator's dispatch. */
export async function surveyProject(_ports: Ports, m: Mission, _tree: string): Promise<Mission> {
  return m;
}

/** What this agent's brief says of the project. */
export function describeProject(_ports: Ports, _m: Mission, _grant: Grant): string {
  return '';
}
