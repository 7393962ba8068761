type Tree = Record<string, unknown>;
export type Entry = [key: string, value: unknown];

export const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Each value under its dotted key. A list is one value. */
export function flatten(tree: object, prefix = ''): Entry[] {
  return Object.entries(tree).flatMap(([key, value]): Entry[] => {
    if (isTree(value)) return flatten(value, `${prefix}${key}.`);
    return value === undefined ? [] : [[prefix + key, value]];
  });
}

/** The inverse of `flatten`. A later entry wins. */
export function nest(entries: Iterable<Entry>): Tree {
  const root: Tree = {};
  for (const [key, value] of entries) {
    const steps = key.split('.');
    if (steps.includes('__proto__')) continue;
    const last = steps.pop() as string;
    let tree = root;
    for (const step of steps) {
      if (!isTree(tree[step])) tree[step] = {};
      tree = tree[step] as Tree;
    }
    tree[last] = value;
  }
  return root;
}
