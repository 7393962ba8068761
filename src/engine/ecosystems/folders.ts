import { ECOSYSTEMS } from './all.ts';

const anyOf = (names: string[]): string => names.join('|').replaceAll('.', '\\.');

/** What tools fill. Snapshots leave these out, whether or not git ignores them. */
export const CACHES = [...ECOSYSTEMS.flatMap(({ caches }) => caches), '.DS_Store'];

/** The guards let anyone write a cache, and what Python compiles outside one. */
export const WRITABLE_CACHE = new RegExp(`(?:^|/)(?:${anyOf(CACHES)})(?:/|$)|\\.pyc$`);

const IN_ANY_ECOSYSTEM =
  /\.[^/]+|(?:cmake-)?build-[^/]+|te?mp|caches?|vendor(?:ed|s)|dependencies|(?:third|3rd)[_-]?party|external|\w+_(?:modules|components|packages)|worktrees/;

/** Ignored folders of these names hold what a tool fetched, built or left behind. So do hidden ones. */
export const FETCHED_OR_BUILT = new RegExp(
  `(?:^|/)(?:${IN_ANY_ECOSYSTEM.source}|${anyOf(ECOSYSTEMS.flatMap(({ fetchedOrBuilt }) => fetchedOrBuilt))})(?:/|$)`,
  'i',
);

/** The search for packages, dotenv files and nested repositories does not enter these. */
export const NOT_SEARCHED = new Set([...CACHES, '.git', '.mission', '.cache', '.terraform', 'vendor', 'Pods']);

/** Names that show what the folder which holds them is. */
export const MARKS_A_CACHE = /^(?:CACHEDIR\.TAG|pyvenv\.cfg|conda-meta)$/;
export const MARKS_A_PACKAGE = new RegExp(
  [...ECOSYSTEMS.map(({ markers }) => markers.source), '^Dockerfile$'].join('|'),
);
