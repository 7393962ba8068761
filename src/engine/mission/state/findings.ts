import { flakyText } from '../../checks/wording.ts';
import type { Event, Reported } from '../../journal/events.ts';
import type { Checks } from './checks.ts';
import { resultOn } from './checks.ts';

/** Something that the person should look into, about one feature or the mission. */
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

export function evolveFindings(m: { findings: Findings; checks: Checks }, event: Event): void {
  const { findings } = m;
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
    case 'checked':
      for (const { command, outcome } of event.results) {
        const known = resultOn(m, command, event.before, 'project');
        if (known && (known.outcome === 'pass') !== (outcome === 'pass')) flag(findings, { text: flakyText(command) });
      }
      return;
  }
}

function flag({ flags }: Findings, { feature, text }: Flag): void {
  if (!flags.some((known) => known.feature === feature && known.text === text)) flags.push({ feature, text });
}
