import type { Feature } from '../../mission/state/feature.ts';
import type { Mission } from '../../mission/state/mission.ts';

export const personsWords = (m: Mission): string =>
  [m.task, ...m.conversation.answers.map(({ text }) => text)].join('\n');

export const plannedWords = (features: Feature[]): string =>
  features.flatMap(({ spec }) => [spec.description, spec.doneWhen ?? '']).join('\n');

export const sentencesIn = (words: string): string[] => words.split(/[.;!?](?:\s|$)|\n/);

/** Whether the text has this name, and not as part of a longer one. */
export function hasName(text: string, name: string): boolean {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`(?<![A-Za-z\\d_])${escaped}(?![A-Za-z\\d_])`, 'i').test(text);
}
