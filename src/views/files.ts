import { hasQuestion } from '../engine/mission/state/conversation.ts';
import { isComplete } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { hasPlan } from '../engine/mission/state/mission.ts';
import { briefPage, needsHumanPage, reportPage, workerLog } from './records.ts';
import { featuresFile, stateOf } from './state-files.ts';
import { summaryPage, type WorkerNote } from './summary.ts';

/** A file in `.mission/`. One with a `version` is rendered again only when that changes. */
export type View = { name: string; version?: number; render: () => string };

export const PLAN_VIEW = 'features.json';
export const LOG_SUFFIX = '.handoffs.md';

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** `mask` is for the pages that show checks' commands and workers' notes, which the journal has not masked. */
export function viewsOf(m: Mission, now: number, notes: () => WorkerNote[], mask: (text: string) => string): View[] {
  const views: View[] = [
    { name: 'state.json', render: () => json(stateOf(m, now)) },
    { name: 'mission-brief.md', render: () => mask(briefPage(m)) },
  ];
  if (hasPlan(m)) views.push({ name: PLAN_VIEW, render: () => json(featuresFile(m)) });
  if (hasQuestion(m)) views.push({ name: 'NEEDS_HUMAN.md', render: () => needsHumanPage(m) });
  if (isComplete(m)) views.push({ name: 'summary.md', render: () => mask(summaryPage(m, notes())) });
  for (const [index, report] of m.findings.reports.entries())
    views.push({ name: `reports/round-${index + 1}.md`, version: 1, render: () => reportPage(report, index + 1) });
  for (const [index, feature] of m.features.entries()) {
    if (!feature.handoffs.length) continue;
    // The number keeps names apart that differ only in case or after the cut, and clear of Windows's device names.
    const name = `worker-logs/${index + 1}-${feature.spec.id
      .replace(/[^\p{L}\p{N}_.-]/gu, '+')
      .slice(0, 60)
      .toWellFormed()}${LOG_SUFFIX}`;
    views.push({ name, version: feature.handoffs.length, render: () => workerLog(feature) });
  }
  return views;
}
