/** What reading outside input gives: the value, or sentences that each name a place and a mend. */
export type Parsed<T> = { ok: true; value: T } | { ok: false; problems: string[] };

const MAX_PROBLEMS = 20;

/** Reads no further than it shows, so a lazy source with thousands of faults is refused quickly. */
export function refused(problems: Iterable<string>): { ok: false; problems: string[] } {
  const shown: string[] = [];
  for (const problem of problems) {
    if (shown.length === MAX_PROBLEMS) {
      shown.push('There are more problems. Mend these first.');
      break;
    }
    shown.push(problem);
  }
  return { ok: false, problems: shown };
}

export function inFile<T>(file: string, parsed: Parsed<T>): Parsed<T> {
  return parsed.ok ? parsed : { ok: false, problems: parsed.problems.map((problem) => `${file}: ${problem}`) };
}

/** Someone's text inside a message: short, on one line, with control codes spelt out. */
export function quoted(text: string): string {
  const short = text.length > 80 ? `${text.slice(0, 80)}…` : text;
  return JSON.stringify(short).replace(
    /[\p{Cc}\p{Cf}\u00a0\u2028\u2029]/gu,
    (code) => `\\u${code.codePointAt(0)?.toString(16).padStart(4, '0')}`,
  );
}
