import { ARMS, type Arm } from '../engine/run/suite.ts';
import { duration, oneLine } from '../engine/wording.ts';
import { dollars } from './usage.ts';

/** One arm's attempt at one task. `passed` is the grade's word alone; `outcome` is how the run itself ended. */
export type Trial = {
  task: string;
  arm: Arm;
  repeat: number;
  passed: boolean;
  outcome: string;
  ms: number;
  requests: number;
  costUsd: number;
  /** The end of a failed grade's output. */
  output?: string;
};

const HEADINGS = ['Task', 'Arm', 'Passed', 'Time', 'Requests', 'Cost'];
const LEFT_ALIGNED = 2;

export const trialText = ({ task, arm, repeat, passed, outcome, ms }: Trial): string =>
  `${passed ? '✓' : '✗'} ${task} #${repeat} ${arm}: ${outcome} after ${duration(ms)}, grade ${passed ? 'passes' : 'fails'}`;

function armRows(label: string, trials: Trial[]): string[][] {
  return ARMS.flatMap((arm) => {
    const own = trials.filter((trial) => trial.arm === arm);
    const mean = (key: 'ms' | 'requests' | 'costUsd'): number =>
      own.reduce((sum, each) => sum + each[key], 0) / own.length;
    const passed = `${own.filter((trial) => trial.passed).length}/${own.length}`;
    return own.length
      ? [[label, arm, passed, duration(mean('ms')), mean('requests').toFixed(1), dollars(mean('costUsd'))]]
      : [];
  });
}

export function benchTable(trials: Trial[]): string {
  const tasks = [...new Set(trials.map(({ task }) => task))];
  const rows = [
    HEADINGS,
    ...tasks.flatMap((id) =>
      armRows(
        oneLine(id, 40),
        trials.filter(({ task }) => task === id),
      ),
    ),
    ...(tasks.length > 1 ? armRows('(all)', trials) : []),
  ];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string =>
    cell[column < LEFT_ALIGNED ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return [...rows.map((row) => row.map(padded).join('  ')), 'Time, requests and cost are means for one run.'].join(
    '\n',
  );
}
