import { posix } from 'node:path';
import { codeLinesOf, spaced } from '../mutants/code-lines.ts';

// A check that passes with a file made unparsable either never loads it, or loads it from somewhere other than the copy.

const A_SERVER = /\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,}|\bdocker(?:[- ]compose)? exec\b/;
const BUILT = /^(?:dist|build|out|target)$/;
const SAYS_NOTHING = /^(?:src|lib|app|pkg|packages|internal|index|main|mod|__init__|test)$/;

export type TestText = { path: string; text: string };

/** The check or a test names the project's own folder, or a server that runs already. */
export const namesTheOriginal = (folder: string, commands: string[], tests: TestText[]): boolean =>
  [...commands, ...tests.map(({ text }) => text)].some((text) => text.includes(`${folder}/`) || A_SERVER.test(text)) ||
  commands.some((command) => command.split(/[\s"';&]+/).includes(folder));

/** A test imports a built folder, or something with the name of one of these files or of its package. */
export function importsByName(paths: string[], tests: TestText[]): boolean {
  const names = paths
    .flatMap((path) => [...posix.dirname(path).split('/'), posix.parse(path).name])
    .filter((name) => name.length > 1 && !SAYS_NOTHING.test(name));
  return tests
    .flatMap(({ path, text }) => codeLinesOf(path, text).filter(({ role }) => role === 'import'))
    .flatMap(({ tokens }) => spaced(tokens).split(/[^\w-]+/))
    .some((word) => names.includes(word) || BUILT.test(word));
}
