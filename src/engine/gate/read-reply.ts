import { createScanner } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { attachmentPath } from '../contract/attachments.ts';
import { openDocument } from '../document/jsonc.ts';
import { type Parsed, refused } from '../document/parsed.ts';
import { checkValue } from '../document/problems.ts';
import { type Handoff, handoffSchema, type Report, reportSchema } from './replies.ts';

export const MAX_REPLY_CHARS = 200_000;

/** The text of the JSON object after the last marker. A marker quoted inside an object's own strings is not one. */
export function markedJson(message: string, marker: string): Parsed<string> {
  if (message.length > MAX_REPLY_CHARS)
    return refused([`The reply is longer than the limit of ${MAX_REPLY_CHARS} characters. Shorten it.`]);
  const opening = new RegExp(`${marker}[*_\`]{0,3} ?:?[\\s*_\`]{0,40}(?:jsonc?\\s{0,40})?(?=\\{)`, 'g');
  let json: string | undefined;
  while (opening.exec(message)) {
    const start = opening.lastIndex;
    opening.lastIndex = endOfObject(message, start);
    json = message.slice(start, opening.lastIndex);
  }
  return json ? { ok: true, value: json } : refused([`The reply has no \`${marker}:\` followed by a JSON object.`]);
}

function endOfObject(text: string, start: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  let depth = 0;
  do {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    depth += first === '{' ? 1 : first === '}' ? -1 : 0;
  } while (depth > 0 && scanner.getPosition() < text.length);
  return scanner.getPosition();
}

const CASES: Record<string, (word: string) => unknown> = {
  verdict: (word) => word.toUpperCase(),
  severity: (word) => word.toUpperCase().replace(/^(?:INFO|NIT|MINOR)$/, 'LOW'),
  status: (word) =>
    word
      .toLowerCase()
      .replace(/[_ ]/, '-')
      .replace(/^completed?$/, 'done'),
  id: (word) => word.toUpperCase(),
  result: (word) =>
    word
      .toLowerCase()
      .replace(/^not[-_ ]/, 'un')
      .replace(/^partial(?:ly[-_ ]met)?$/, 'unmet'),
  ...Object.fromEntries(
    ['filesChanged', 'testsNeeded', 'notes', 'undo', 'notMine'].map((key) => [
      key,
      (item: string) => (item ? [item] : []),
    ]),
  ),
};

/** Models write `null` for "none", vary a word, and write one item for a list. None of it is worth a model turn. */
function tidied(key: string, value: unknown): unknown {
  if (key === 'attachments')
    return [value || []].flat().map((path) => (typeof path === 'string' ? attachmentPath(path) : path));
  return typeof value === 'string' && Object.hasOwn(CASES, key) ? CASES[key]?.(value.trim()) : (value ?? undefined);
}

function readMarked<T>(message: string, marker: string, schema: z.ZodMiniType<T>): Parsed<T> {
  const json = markedJson(message, marker);
  const document = json.ok ? openDocument(json.value) : json;
  return document.ok ? checkValue(JSON.parse(JSON.stringify(document.value.value), tidied), schema) : document;
}

export const readHandoff = (message: string): Parsed<Handoff> => readMarked(message, 'HANDOFF', handoffSchema);
export const readReport = (message: string): Parsed<Report> => readMarked(message, 'REPORT', reportSchema);
