import { languageOf } from '../../ecosystems/all.ts';
import { isToolOutput } from '../../ecosystems/file-kinds.ts';
import { mayHoldInlineTests, partsOf } from '../../ecosystems/inline-tests.ts';
import { isTest, type Layout } from '../../ecosystems/layout.ts';
import { isLockFile } from '../../ecosystems/lock-files.ts';
import { EXPECTED, SNAPSHOT } from '../../ecosystems/test-syntax.ts';
import { parsedJson } from '../../runners/json.ts';
import { declaredIn, type TestFile } from './declared-tests.ts';

const ABOUT_TESTS =
  /(?:^|\/)(?:README[^/]*|\.[^/]*|[tj]sconfig[^/]*\.json|package\.json|requirements[^/]*\.txt|[^/]*\.\w\wproj|CMakeLists\.txt)$/;
const DATA_FOLDER = /(?:^|\/)(?:_*(?:fixtures?|snapshots?)_*|test_?data|golden)\//;
const HAS_ROWS = /\.(?:[ct]sv|jsonl|ndjson|ya?ml|toml|sql|feature|bats|sh)$|cases[^/]*$/;
/** Where an entry starts in the snapshots of jest, vitest, node:test and syrupy. */
const ENTRY = /^(?=exports\[`|# name: )/m;

/** Whether the file may hold tests, or something that they compare with. */
export const bearsOnTests = (path: string, layout: Layout): boolean =>
  SNAPSHOT.test(path) ||
  mayHoldInlineTests(path) ||
  (isTest(path, layout) &&
    !isLockFile(path) &&
    (DATA_FOLDER.test(path) || languageOf(path) !== undefined || !(ABOUT_TESTS.test(path) || isToolOutput(path))));

function factsOfData(path: string, text: string): string[] {
  const entries = SNAPSHOT.test(path) ? text.split(ENTRY) : [];
  if (entries.length > 1 || ENTRY.test(entries[0] ?? ''))
    return entries.filter((entry) => ENTRY.test(entry)).map((entry) => entry.replace(/\n# ---\s*$/, '').trimEnd());
  const json = path.endsWith('.json') ? parsedJson(text) : undefined;
  const isWhole = EXPECTED.test(path);
  if (json && typeof json === 'object')
    return (isWhole ? [json] : Array.isArray(json) ? json : Object.entries(json)).map((row) => JSON.stringify(row));
  if (!isWhole && HAS_ROWS.test(path)) return text.split('\n').filter((line) => /^\s*[^\s#]/.test(line));
  return text ? [text] : [];
}

/** A binary or large file is given as a zero byte and its id. */
export const isUnread = (text: string | undefined): boolean => text?.startsWith('\0') ?? false;

export function readTestFile(path: string, text: string | undefined, layout: Layout): TestFile {
  if (text === undefined) return { tests: [], shared: [] };
  const language = SNAPSHOT.test(path) ? undefined : languageOf(path)?.id;
  if (!language || isUnread(text)) return { tests: [], shared: factsOfData(path, text.replaceAll('\r\n', '\n')) };
  return declaredIn(isTest(path, layout) ? text : partsOf(text).modules.join('\n'), language);
}
