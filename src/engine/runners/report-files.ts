import type { XmlReader } from './documents.ts';
import { maven, mavenStopped } from './maven.ts';
import { pytest, pytestStopped } from './pytest.ts';
import { type Reading, type Report, readingOf, totalOf } from './reading.ts';
import { tap } from './tap.ts';

export type Sources = { command: string; lines: string[]; reports: Report[]; readXml?: XmlReader };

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
  const [first, ...others] = pytest(lines, command);
  const isNote = (line: string): boolean => line.includes(' generated xml file: ');
  const end = first?.end ?? lines.findLastIndex((line) => isNote(line) || /^(?:FAILED|ERROR) /.test(line));
  const report = others.length ? undefined : reported(sources, 'pytest', end);
  // Under `-q`, pytest 9 leaves out its note.
  const runs =
    lines.filter(isNote).length ||
    lines.filter((line) => line.endsWith(' [100%]')).length ||
    command.match(/(?<![\w.=-])pytest(?![\w./-])/g)?.length;
  const written = sources.reports.filter(({ runner }) => runner === 'pytest').length;
  const agrees = first ? first.passed === report?.passed && !first.failed === !report.failed : runs === written;
  if (report && agrees) return [{ ...report, troubled: pytestStopped(lines) }];
  return first ? [first, ...others] : [];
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

/** The runners that write reports. A report stands in for the runner's text, unless the two disagree. */
export const reportedReadings = (sources: Sources): Reading[] =>
  [pytestReadings, mavenReadings, nodeReadings].flatMap((read) => read(sources));
