export function countsOf(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Takes one from the item's count, if there is one to take. */
export function take(counts: Map<string, number>, item: string): boolean {
  const count = counts.get(item) ?? 0;
  if (count) counts.set(item, count - 1);
  return count > 0;
}

/** Those of `these` that are left when each of `those` has taken away one that equals it. */
export function less(these: string[], those: string[]): string[] {
  const counts = countsOf(those);
  return these.filter((item) => !take(counts, item));
}
