/** The lines `from` of one text, up to `to`, became those from `start` up to `end` of the other. */
export type Hunk = { from: number; to: number; start: number; end: number };

/** Past this many pairs of lines, all between the first difference and the last is one hunk. */
const MAX_CELLS = 25_000_000;

/** The pairs of equal lines in a longest common subsequence. */
function commonLines(a: string[], b: string[]): [number, number][] {
  if (a.length * b.length > MAX_CELLS) return [];
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const from = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i * width + j] = a[i] === b[j] ? from(i + 1, j + 1) + 1 : Math.max(from(i + 1, j), from(i, j + 1));
  const pairs: [number, number][] = [];
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) pairs.push([i++, j++]);
    else if (from(i + 1, j) >= from(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

export function hunksBetween(a: string[], b: string[]): Hunk[] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [left, right] = [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
  const hunks: Hunk[] = [];
  let [from, start] = [0, 0];
  for (const [to, end] of [...commonLines(left, right), [left.length, right.length] as const]) {
    if (to > from || end > start)
      hunks.push({ from: head + from, to: head + to, start: head + start, end: head + end });
    [from, start] = [to + 1, end + 1];
  }
  return hunks;
}
