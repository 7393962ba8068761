import { NOUL_IDS, NOULS, type NoulId } from '../engine/jev/bands.ts';
import { cutAt, type Sample } from '../engine/jev/calibration.ts';
import type { Policy } from '../engine/jev/receipt.ts';
import { counted, lines } from '../engine/wording.ts';

/** With fewer of either outcome, one case moves a rate by more than a tenth. */
const ENOUGH = 10;
const TENTHS = Array.from({ length: 10 }, (_, tenth) => tenth / 10);

const WARRANTED: Partial<Record<NoulId, string>> = {
  phase_done: 'the accepted work later failed or was reopened',
  off_goal: 'the accepted work later failed or was reopened',
  stuck: 'the next try failed in the same way',
  claims_done: 'the reply’s own status or verdict claimed success',
};

const row = (label: string, cells: (string | number)[]): string =>
  `  ${label.padEnd(14)}${cells.map((cell) => String(cell).padStart(6)).join('')}`;

function histogram(label: string, samples: Sample[]): string | false {
  const inTenth = (from: number): number =>
    samples.filter(({ value }) => Math.min(9, Math.floor(value * 10)) / 10 === from).length;
  return samples.length > 0 && row(label, TENTHS.map(inTenth));
}

function sweep(id: NoulId, samples: Sample[], present: number, isEnough: boolean): string[] {
  const cuts = [...new Set([...TENTHS.slice(1), present])].sort((a, b) => a - b).map((each) => cutAt(samples, each));
  const [best] = cuts.toSorted(
    (a, b) =>
      a.missed + a.falseAlarms - b.missed - b.falseAlarms ||
      Math.abs(a.threshold - present) - Math.abs(b.threshold - present),
  );
  return [
    row(
      'acting at',
      cuts.map(({ threshold }) => `${threshold === present ? '*' : ''}${threshold}`),
    ),
    row(
      'caught',
      cuts.map(({ caught }) => caught),
    ),
    row(
      'missed',
      cuts.map(({ missed }) => missed),
    ),
    row(
      'false alarms',
      cuts.map(({ falseAlarms }) => falseAlarms),
    ),
    ...(isEnough ? [`  Fewest mistakes on these: jev.thresholds.${NOULS[id]}.act=${best?.threshold}`] : []),
  ];
}

function questionText(id: NoulId, samples: Sample[], present: number): string {
  const that = (warranted?: boolean): Sample[] => samples.filter((sample) => sample.warranted === warranted);
  const [yes, no] = [that(true), that(false)];
  const isEnough = Math.min(yes.length, no.length) >= ENOUGH;
  const meaning = WARRANTED[id];
  return lines(
    `${id}: ${counted(samples.length, 'answer')}. ${meaning ? `Warranted means that ${meaning}.` : 'No later event shows whether they were right.'}`,
    row('answers from', TENTHS),
    histogram('warranted', yes),
    histogram('unwarranted', no),
    histogram('unknown', that(undefined)),
    yes.length + no.length > 0 && sweep(id, samples, present, isEnough),
    meaning &&
      !isEnough &&
      `  Too few to tell: ${yes.length} warranted and ${no.length} unwarranted, of the ${ENOUGH} each that it takes.`,
  );
}

export function calibrationText(missions: Sample[][], thresholds: Policy['thresholds']): string {
  const samples = missions.flat();
  const heading = `${counted(samples.length, 'answer')} from Jev in ${counted(missions.length, 'mission')}`;
  if (!samples.length) return `${heading}: too few to tell anything. With a key, jev.mode=observe gathers them.`;
  const questions = NOUL_IDS.flatMap((id) => {
    const its = samples.filter(({ question }) => question === id);
    return its.length ? questionText(id, its, thresholds[NOULS[id]].act) : [];
  });
  return [
    `${heading}. * marks the present threshold.`,
    ...questions,
    'Work that Jev sent back has no known outcome, so jev.mode=observe gives the fairest sample.',
  ].join('\n\n');
}
