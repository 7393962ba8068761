import type { Issue } from '../../gate/replies.ts';
import { gist } from '../../gist.ts';
import type { Event, Reported } from '../../journal/events.ts';
import { union } from '../../union.ts';
import { JOBS, onlyWritesTests } from '../jobs.ts';

const NOTES_KEPT = 100;
const NOTE_CHARS = 600;

/** Something that happened which the person should know of, such as a file that was kept aside. */
export type Flag = { feature?: string; text: string };

/** What validators, advisers and the engine have found. */
export type Findings = {
  reports: Reported[];
  flags: Flag[];
  /** What agents have left for later ones, the latest last. */
  notes: string[];
  /** The latest flag that the person must see at once. */
  alert?: string;
  /** The adviser's latest words on the whole mission. */
  advice?: string;
};

/** The issues in each feature's latest report. */
export function openIssues(m: { findings: Findings }): Issue[] {
  const judged = new Set<string>();
  return m.findings.reports.toReversed().flatMap(({ features, issues, job }) => {
    if (onlyWritesTests(job)) return [];
    const stillOpen = issues.filter(({ feature }) =>
      feature ? !judged.has(feature) : !features.some((id) => judged.has(id)),
    );
    // A second look at finished work does not list every minor issue again.
    if (JOBS[job].completes === 'features') for (const id of features) judged.add(id);
    return stillOpen;
  });
}

export function evolveFindings({ findings }: { findings: Findings }, event: Event): void {
  switch (event.type) {
    case 'reported':
      findings.reports.push(event.report);
      note(findings, event.report.notes);
      return;
    case 'handed-off':
      note(findings, event.notes);
      return;
    case 'advised':
      if (!event.features.length) findings.advice = event.text;
      return;
    case 'flagged':
      flag(findings, event);
      return;
    case 'alerted':
      flag(findings, event);
      findings.alert = event.text;
      return;
  }
}

function flag({ flags }: Findings, { feature, text }: Flag): void {
  if (!flags.some((known) => known.feature === feature && known.text === text)) flags.push({ feature, text });
}

function note(findings: Findings, notes: string[] = []): void {
  const added = union(notes.map((text) => gist(text, NOTE_CHARS)).filter(Boolean));
  if (added.length)
    findings.notes = [...findings.notes.filter((text) => !added.includes(text)), ...added].slice(-NOTES_KEPT);
}
