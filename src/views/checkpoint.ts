import { isFailed } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { clip, lines, listed, oneLine } from '../engine/wording.ts';
import { laterWords } from './later-words.ts';
import { holderText, imagesText, nextLine, withPointer } from './next-line.ts';
import { statementsForPlanner } from './statements.ts';
import { featureLine, featuresInView } from './status.ts';

const MAX_CONTEXT_CHARS = 10_000;

/** All that an orchestrator with no memory needs. With the protocol it stays under the host's 10,000-character limit. */
export function checkpointText(m: Mission, now: number, halfDone: string[]): string {
  const report = m.findings.reports.at(-1);
  const shown = featuresInView(m, 15);
  const failed = shown.filter(isFailed);
  return lines(
    `Goal: ${withPointer(m.task, 2000)}`,
    imagesText(m),
    m.planning.file &&
      `The plan is the person’s (${m.planning.file}). You may only add features whose "parent" is a dynamic or failed feature.`,
    shown.map((feature) => clip(featureLine(feature), 150)),
    m.features.length > shown.length && 'The rest is in .mission/features.json.',
    m.agents.leases.map((lease) => `Running: ${holderText(lease)}`),
    report && `Last verdict: ${report.verdict} on ${listed(report.features)}: ${oneLine(report.summary, 300)}`,
    failed.slice(0, 2).map(({ spec, setback }) => `${spec.id} failed: ${oneLine(setback?.text ?? '', 300)}`),
    m.gates.lastRefusal && `Last refusal: ${oneLine(m.gates.lastRefusal, 400)}`,
    halfDone.length && `Changed with no handoff, perhaps half done: ${clip(listed(halfDone), 600)}`,
    laterWords(m, 400).slice(-2),
    nextLine(m, now),
  );
}

/** The host files a longer text away and shows only its start, so the statements are cut to fit, and the lines on the project give way, the last first. */
export function briefingText(m: Mission, protocol: string, project: string, checkpoint: string): string {
  const free = MAX_CONTEXT_CHARS - `${protocol}\n\n\n\n${checkpoint}`.length;
  const statements = statementsForPlanner(m, free - Math.min(project.length, free / 4)) ?? '';
  const room = free - statements.length;
  const fitting = project.length < room ? project : project.slice(0, Math.max(0, project.lastIndexOf('\n', room - 1)));
  return `${lines(protocol, fitting, statements)}\n\n${checkpoint}`;
}
