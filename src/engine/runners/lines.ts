/** One run of a runner: the lines since its last summary, this summary, and the index of its last line. */
export type Run = { body: string[]; summary: string; after: string[]; end: number };

export type Block = { head: string[]; detail: string[] };

/** The index of the last line after `from` that `goesOn` takes, with only such lines and empty ones before it. */
export function lastOf(lines: string[], from: number, goesOn: RegExp): number {
  let last = from;
  for (let at = from + 1; at < lines.length && (!lines[at] || goesOn.test(lines[at] ?? '')); at++)
    if (lines[at]) last = at;
  return last;
}

/** Splits output at each summary line. `closing` takes the lines that the runner prints after it. */
export function runsIn(lines: string[], summary: RegExp, closing?: RegExp): Run[] {
  const runs: Run[] = [];
  for (let at = 0, from = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (!summary.test(line)) continue;
    const end = closing ? lastOf(lines, at, closing) : at;
    runs.push({ body: lines.slice(from, at), summary: line, after: lines.slice(at + 1, end + 1), end });
    from = end + 1;
    at = end;
  }
  return runs;
}

/** Each line that matches `head`, as its groups, with the lines up to the next such line or one that matches `stop`. */
export function blocksIn(lines: string[], head: RegExp, stop?: RegExp): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const line of lines) {
    const match = head.exec(line);
    if (match) {
      open = { head: match.slice(1), detail: [] };
      blocks.push(open);
    } else if (stop?.test(line)) open = undefined;
    else open?.detail.push(line);
  }
  return blocks;
}

/** The lines after the last one that matches, or all if none does. */
export const since = (lines: string[], start: RegExp): string[] =>
  lines.slice(lines.findLastIndex((line) => start.test(line)) + 1);

export const has = (lines: string[], pattern: RegExp): boolean => lines.some((line) => pattern.test(line));

/** The first group of each line that matches. */
export const captured = (lines: string[], pattern: RegExp): string[] =>
  lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);

/** The sum of the first group of every match. */
export const sumOf = (text: string, pattern: RegExp): number =>
  [...text.matchAll(pattern)].reduce((sum, match) => sum + Number(match[1]), 0);

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** No suite is nested deeper, and names would otherwise grow with the square of the output. */
const MAX_DEPTH = 30;

/** Follows headings that nest by indentation. */
export function outline(): { open(indent: number, title: string): void; above(indent: number): string[] } {
  let headings: { indent: number; title: string }[] = [];
  const outside = (indent: number): typeof headings => headings.filter((heading) => heading.indent < indent);
  return {
    open(indent, title) {
      headings = [...outside(indent).slice(0, MAX_DEPTH), { indent, title }];
    },
    above: (indent) => outside(indent).map(({ title }) => title),
  };
}

/** The path of each line that `test` matches, in a list where other indented lines are the titles of suites. */
export function pathsIn(lines: string[], test: RegExp): string[][] {
  const suites = outline();
  return lines.flatMap((line) => {
    const title = test.exec(line)?.[1];
    if (title !== undefined) return [[...suites.above(indentOf(line)), title]];
    if (line.startsWith('  ')) suites.open(indentOf(line), line.trim());
    return [];
  });
}
