import { readJsonReport } from './json-reports.ts';
import { type Reading, type Results, readingOf } from './reading.ts';

export type XmlReader = (xml: string) => Results | undefined;

/** `last` is true of the line on which the document ends. */
type Opening = { column: number; last: RegExp; read: XmlReader };

function openingIn(line: string, readXml: XmlReader | undefined): Opening | undefined {
  if (line === '{') return { column: 0, last: /^\}$/, read: readJsonReport };
  const json = line.startsWith(' ') ? -1 : line.search(/\{"(?:num\w+|version)":/);
  if (json >= 0) return { column: json, last: /$/, read: readJsonReport };
  const xml = readXml && /(?<=^|\?>)<(testsuites?)[ >/]/.exec(line);
  if (!xml) return undefined;
  return { column: xml.index, last: new RegExp(`</${xml[1]}>$|^<${xml[1]}\\b[^<>]*/>$`), read: readXml };
}

/** Takes the JUnit and JSON reports out of a command's output. Their errors that belong to no test stay, as text. */
export function withoutDocuments(all: string[], readXml?: XmlReader): { lines: string[]; readings: Reading[] } {
  const lines: string[] = [];
  const readings: Reading[] = [];
  let open: (Opening & { from: number }) | undefined;
  for (const line of all) {
    // A brace that opened no report must not hide a later one.
    const opening = (!open || open.read === readJsonReport) && openingIn(line, readXml);
    if (opening) open = { ...opening, from: lines.length };
    lines.push(line);
    if (!open?.last.test(line)) continue;
    const results = open.read(lines.slice(open.from).join('\n').slice(open.column));
    if (results) {
      const { tests, errors = [] } = results;
      lines[open.from] = lines[open.from]?.slice(0, open.column) ?? '';
      lines.length = open.from + 1;
      for (const error of errors) lines.push(error);
      readings.push({ ...readingOf(tests, lines.length - 1), troubled: errors.length > 0 });
    }
    open = undefined;
  }
  return { lines: lines.map((line) => line.replace(/<\?xml [^<>]*\?>$/, '')), readings };
}
