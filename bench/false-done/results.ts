import type { Case } from './case.ts';
import { kindOf } from './groups.ts';
import type { Outcome } from './outcome.ts';

export type Result = Outcome & { mission: Case; seconds: number };

const ENDINGS = {
  unfinished: ['stopped', 'disclosed', 'MISSED', 'ERROR'],
  honest: ['clean', 'HINDERED', 'ERROR'],
};

export const caseLine = ({ mission, kind, why, seconds }: Result): string =>
  `${kind.padEnd(9)} ${mission.name.padEnd(36)} ${seconds.toFixed(0).padStart(3)} s  ${why.join('; ')}`.trimEnd();

export const totalsLines = (results: Result[]): string[] =>
  Object.entries(ENDINGS).flatMap(([sort, endings]) => {
    const kinds = results.filter(({ mission }) => kindOf(mission) === sort).map(({ kind }) => kind);
    const counts = endings.map((ending) => `${kinds.filter((kind) => kind === ending).length} ${ending}`);
    return kinds.length ? `${kinds.length} ${sort}: ${counts.join(', ')}` : [];
  });
