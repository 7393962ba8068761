import type { Reading } from './reading.ts';
import { messageIn, steadyName } from './signature.ts';

/** `message` is what must stay the same for it to be the same failure, and `detail` is for people. */
export type FailingTest = { name: string; message: string[]; detail: string[] };

/** Sorted by name. Tests that share a name become one, so that a second one's failure changes the first's message. */
export function failingTests(readings: Reading[], mask: (text: string) => string): FailingTest[] {
  const byName = new Map<string, string[][]>();
  for (const failure of readings.flatMap(({ failures }) => failures)) {
    const name = mask(steadyName(failure.name));
    const details = byName.get(name) ?? [];
    byName.set(name, details);
    details.push(failure.detail);
  }
  return [...byName.keys()].sort().map((name) => {
    const details = byName.get(name) ?? [];
    const messages = details.map((detail) => messageIn(detail).join('\n')).sort();
    return { name, message: messages.join('\n\n').split('\n'), detail: details.flat() };
  });
}
