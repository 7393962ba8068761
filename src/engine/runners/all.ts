import { cargo } from './cargo.ts';
import { ctest } from './ctest.ts';
import { withoutDocuments, type XmlReader } from './documents.ts';
import { go } from './go.ts';
import { withGoText } from './go-json.ts';
import { jest } from './jest.ts';
import { has } from './lines.ts';
import { maven, mavenStopped } from './maven.ts';
import { minitest } from './minitest.ts';
import { mocha } from './mocha.ts';
import { nodeSpec } from './node-spec.ts';
import { phpunit } from './phpunit.ts';
import { playwright } from './playwright.ts';
import { pytest, pytestStopped } from './pytest.ts';
import { type Counts, type Reading, type Report, readingOf, totalOf } from './reading.ts';
import { PYTEST_REPORT } from './requests.ts';
import { rspec } from './rspec.ts';
import { tap } from './tap.ts';
import { unittest } from './unittest.ts';
import { vitest } from './vitest.ts';

/** pytest and Maven are apart, since their reports may stand in for their text. */
const READERS = [jest, vitest, nodeSpec, tap, unittest, cargo, go, mocha, rspec, minitest, phpunit, ctest, playwright];

/** Marks where output that was too long to keep is missing. */
const CUT = /^\[… \d+ bytes left out …\]$/;

export type Sources = {
  command: string;
  lines: string[];
  reports: Report[];
  readXml?: XmlReader;
  /** Makes a line safe to read. It is used only once documents are parsed, since one may be a single line. */
  tidy(line: string): string;
};

/** `lines` is the output without its JUnit and JSON, and `hadDocuments` says that it had some. */
export type Read = { lines: string[]; readings: Reading[]; hadDocuments: boolean; isCut: boolean };

const keyOf = ({ passed, failed, skipped }: Counts): string => `${passed} ${failed} ${skipped}`;

function reported({ reports, readXml }: Sources, runner: Report['runner'], end: number): Reading | undefined {
  const all = reports.flatMap((report) => (report.runner === runner ? [readXml?.(report.text)] : []));
  if (!all.length || all.includes(undefined)) return undefined;
  return readingOf(
    all.flatMap((results) => results?.tests ?? []),
    end,
  );
}

/** Each run writes over the last one's report, and a pytest that some test starts writes one too. */
function pytestReadings(sources: Sources): Reading[] {
  const { lines, command } = sources;
  const told = pytest(lines, command);
  const notes = lines.filter((line) => line.includes(PYTEST_REPORT)).length;
  const isItsOwn =
    Math.max(notes, told.length) === 1 || (!told.length && !notes && command.match(/pytest/g)?.length === 1);
  const end =
    told[0]?.end ?? lines.findLastIndex((line) => line.includes(PYTEST_REPORT) || /^(?:FAILED|ERROR) /.test(line));
  const report = isItsOwn && reported(sources, 'pytest', end);
  return report && (!told[0] || !told[0].failed === !report.failed)
    ? [{ ...report, troubled: pytestStopped(lines) }]
    : told;
}

/** `mvn -q` says nothing of a module in which no test fails. */
function mavenReadings(sources: Sources): Reading[] {
  const { lines, command } = sources;
  const told = maven(lines, command);
  const end = told.reduce((last, reading) => Math.max(last, reading.end), 0);
  const report = (told.length > 0 || /\bmvn/.test(command)) && reported(sources, 'maven', end);
  const total = totalOf(told);
  const agrees = report && report.failed === total.failed && report.passed >= total.passed;
  return agrees ? [{ ...report, troubled: mavenStopped(lines, command) }] : told;
}

function nodeReadings({ reports, lines, command }: Sources): Reading[] {
  const end = lines.findLastIndex((line) => /^(?:[.X]+$|✖ | )/.test(line));
  const texts = reports.flatMap(({ runner, text }) => (runner === 'node' ? text : []));
  return texts.flatMap((text) => tap(text.split('\n'), command)).map((reading) => ({ ...reading, end }));
}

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
export function readRunners(given: Sources): Read {
  const { lines: rest, readings: documents } = withoutDocuments(withGoText(given.lines), given.readXml);
  const lines = rest.map(given.tidy);
  const sources = { ...given, lines };
  const texts = [
    ...READERS.flatMap((read) => read(lines, given.command)),
    ...[pytestReadings, mavenReadings, nodeReadings].flatMap((read) => read(sources)),
  ];
  const readings = merged(documents, texts).map((reading) => ({
    ...reading,
    failures: reading.failures.map(({ name, detail }) => ({ name: given.tidy(name), detail: detail.map(given.tidy) })),
  }));
  return { lines, readings, hadDocuments: documents.length > 0, isCut: has(lines, CUT) };
}
