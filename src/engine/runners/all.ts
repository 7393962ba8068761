import { cargo } from './cargo.ts';
import { ctest } from './ctest.ts';
import { withoutDocuments } from './documents.ts';
import { go } from './go.ts';
import { withGoText } from './go-json.ts';
import { jest } from './jest.ts';

import { minitest } from './minitest.ts';
import { mocha } from './mocha.ts';
import { nodeSpec } from './node-spec.ts';
import { phpunit } from './phpunit.ts';
import { playwright } from './playwright.ts';
import type { Counts, Reading } from './reading.ts';
import { reportedReadings, type Sources } from './report-files.ts';
import { rspec } from './rspec.ts';
import { tap } from './tap.ts';
import { unittest } from './unittest.ts';
import { vitest } from './vitest.ts';

const READERS = [jest, vitest, nodeSpec, tap, unittest, cargo, go, mocha, rspec, minitest, phpunit, ctest, playwright];

/** `tidy` makes a line safe to read. It waits until documents are parsed, since one may be a single line. */
type Given = Sources & { isCut: boolean; tidy(line: string): string };

/** `lines` is the output without its JUnit and JSON, and `hadDocuments` says that it had some. */
export type Read = {
  lines: string[];
  readings: Reading[];
  hadDocuments: boolean;
  isCut: boolean;
  /** The same with what went into the check's pipes, where that was kept. */
  unfiltered?: Read;
};

const keyOf = ({ passed, failed, skipped }: Counts): string => `${passed} ${failed} ${skipped}`;

/** A runner may print both a document and its usual text. Two readings with the same counts are then one run. */
function merged(documents: Reading[], texts: Reading[]): Reading[] {
  const twins = new Map(documents.map((document) => [keyOf(document), document]));
  const replaced = new Set<Reading>();
  const own = texts.map((text) => {
    const twin = twins.get(keyOf(text));
    if (!twin || replaced.has(twin)) return text;
    replaced.add(twin);
    return { ...twin, troubled: twin.troubled || text.troubled, end: Math.max(twin.end, text.end) };
  });
  return [...own, ...documents.filter((document) => !replaced.has(document))];
}

/** What every known runner says. The output decides which have run, since `npm test` or `make` may hide any. */
export function readRunners(given: Given): Read {
  const { lines: rest, readings: documents } = withoutDocuments(withGoText(given.lines), given.readXml);
  const lines = rest.map(given.tidy);
  const sources = { ...given, lines };
  const texts = [...READERS.flatMap((read) => read(lines, given.command)), ...reportedReadings(sources)];
  const readings = merged(documents, texts).map((reading) => ({
    ...reading,
    failures: reading.failures.map(({ name, detail }) => ({ name: given.tidy(name), detail: detail.map(given.tidy) })),
  }));
  return { lines, readings, hadDocuments: documents.length > 0, isCut: given.isCut };
}
