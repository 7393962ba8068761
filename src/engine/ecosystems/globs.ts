import picomatch from 'picomatch';

const MAX_MATCHERS = 1000;
const matchers = new Map<string, (path: string) => boolean>();

/** Routers name folders `(shop)`, `(..)photo`, `[...slug]` and `[[lang]]`, which nobody means as a group or a class. */
const ROUTE_NAME = /(?<![?*+@!\\])\([\p{L}\p{N}_. -]+\)|\[\[[\w.=-]+\]\]|\[\.\.\.[\w=-]+\]/gu;

const escaped = (text: string): string => text.replace(/(?<!\\)[()[\]]/g, '\\$&');
const withRoutesEscaped = (glob: string): string => glob.replace(ROUTE_NAME, escaped);

/** `[id]` may be a class or a folder's name, so it is read both ways. */
const readings = (glob: string): string[] => [
  ...new Set([glob, glob.replace(/\[[\w=-]+\](?!\])/g, escaped)].map(withRoutesEscaped)),
];

function matches(path: string, glob: string): boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    if (matchers.size >= MAX_MATCHERS) matchers.clear();
    // Without strictSlashes, `test/**` would also match a script named `test`.
    matcher = picomatch(readings(glob), { dot: true, strictSlashes: true, nonegate: true, windows: false });
    matchers.set(glob, matcher);
  }
  return matcher(path);
}

const trimmed = (glob: string): string => glob.replace(/^\.(?:\/|$)/, '').replace(/\/$/, '');

/** As in `.gitignore`, a glob without a slash matches a file's name in any folder. */
export function matchesAny(path: string, globs: string[]): boolean {
  return globs.some((glob) => {
    if (glob.endsWith('/')) return inFiles(path, [glob]);
    return glob !== '' && matches(path, glob.includes('/') ? glob : `**/${glob}`);
  });
}

/** A bare folder name covers what is under it. Names such as `app/[id]` or `app/(shop)` also match as plain text. */
export function inFiles(path: string, globs: string[]): boolean {
  return globs.map(trimmed).some((glob) => {
    if (glob === '' || path === glob || path.startsWith(`${glob}/`)) return true;
    return matches(path, glob) || (!glob.endsWith('*') && matches(path, `${glob}/**`));
  });
}

/** False only when no path can match both lists. An empty list is an unknown scope, which may overlap anything. */
export function mayOverlap(globsA: string[], globsB: string[]): boolean {
  if (globsA.length === 0 || globsB.length === 0) return true;
  const stemsB = globsB.map(stem);
  return globsA.map(stem).some((a) => stemsB.some((b) => a.startsWith(b) || b.startsWith(a)));
}

/** The text that every match of the glob starts with, given a closing slash. */
function stem(glob: string): string {
  const text = withRoutesEscaped(trimmed(glob).toLowerCase());
  if (text === '' || /(?:^|[/{,])\.\.(?:[/},]|$)/.test(text)) return '';
  const [plain = ''] = /^(?:\\[()[\]]|[^*?[{(!+@\\|])*/.exec(text) ?? [];
  return plain.replaceAll('\\', '') + (plain === text ? '/' : '');
}
