import { redact } from '../secrets/redact.ts';
import { type Read, readRunners } from './all.ts';
import type { XmlReader } from './documents.ts';
import { has } from './lines.ts';
import type { Report } from './reading.ts';
import { hashOf } from './signature.ts';
import { unfilteredLines } from './unfiltered.ts';

export type Printed = {
  output: string;
  /** The spellings of the folder in which it ran. */
  roots?: string[];
  reports?: Report[];
  /** Handed in where there is XML to read, since that takes a library. */
  readXml?: XmlReader;
};

/** Bounds the time that a pattern can spend on a line. */
const MAX_LINE = 1000;
const MAX_LINES = 1_000_000;
/** Marks where output that was too long to keep is missing. */
const CUT = /^\[… \d+ bytes left out …\]$/;

const TERMINAL_CODES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes are what it removes
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

const withoutCodes = (text: string): string => text.replace(TERMINAL_CODES, '');

/** Names and messages must be the same in a copy of the project. */
function relative(text: string, roots: string[]): string {
  return roots
    .filter((root) => root.length > 1)
    .toSorted((a, b) => b.length - a.length)
    .reduce((now, root) => {
      const literal = root.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
      const pattern = new RegExp(String.raw`(?:file://|(?<![\w.-]))${literal}(?:([/\\])|(?![\w.-]))`, 'g');
      return now.replace(pattern, (_, slash) => (slash ? '' : '.'));
    }, text);
}

/** Secrets are masked before a line is cut through the middle of one. The hash keeps two long values apart. */
const shortened = (line: string, secrets: readonly string[]): string =>
  line.length > MAX_LINE ? `${redact(line, secrets).slice(0, MAX_LINE)} ${hashOf(line)}` : line;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trimEnd());

/** What a command printed and reported, as the runners' readings. */
export function readRun(command: string, printed: Printed, secrets: readonly string[]): Read {
  const clean = (text: string): string => relative(withoutCodes(text), printed.roots ?? []);
  const reports = (printed.reports ?? []).map(({ runner, text }) => ({ runner, text: clean(text) }));
  const read = (lines: string[]): Read =>
    readRunners({
      command,
      lines: lines.slice(-MAX_LINES),
      isCut: lines.length > MAX_LINES || has(lines, CUT),
      reports,
      readXml: printed.readXml,
      tidy: (line) => shortened(withoutCodes(line), secrets),
    });
  const kept = (kind: Report['runner']): string[][] =>
    reports.filter(({ runner }) => runner === kind).map(({ text }) => linesOf(text));
  const [output, piped] = [linesOf(clean(printed.output)), kept('piped')];
  const unfiltered = piped.length ? read(unfilteredLines([...piped, output], kept('go'))) : undefined;
  return { ...read(output), unfiltered };
}
