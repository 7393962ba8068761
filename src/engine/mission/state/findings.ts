import type { Event, Reported } from '../../journal/events.ts';

/** Something that happened which the person should know of, such as a file that was kept aside. */
export type Flag = { feature?: string; text: string };

/** What validators, advisers and the engine have found. */
export type Findings = {
  reports: Reported[];
  flags: Flag[];
  /** The latest flag that the person must see at once. */
  alert?: string;
  /** The adviser's latest words on the whole mission. */
  advice?: string;
};

export function evolveFindings({ findings }: { findings: Findings }, event: Event): void {
  switch (event.type) {
    case 'reported':
      findings.reports.push(event.report);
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
