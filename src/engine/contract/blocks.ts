/** A part of a text. `verbatim` is code or pasted output. */
export type Block =
  { kind: 'prose' | 'row' | 'verbatim'; text: string } | { kind: 'heading'; text: string; level: number };

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}) +(?=\S)/;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const ITEM = /^\s*(?:(?:[-*+•–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?:\[[ xX]\]\s+)?|[・●]\s*|\d{1,3}[、）]\s*)(?=\S)/;
const TABLE_ROW = /^\s*\|/;
const INDENTED = /^(?: {2}|\t)/;

/** How a line of a terminal, a stack trace, a log or a program begins or ends. */
const PASTED = [
  /^\s*(?:\$ |>>> |[{}\]]|@@ |diff --git|npm (?:ERR!|error)|Traceback \(|File ".*", line \d|at .*:\d+\)?$)/,
  /^\s*(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?:|(?:error|panic|fatal)(?:\[\w+\])?:|FAIL(?:ED)?\b|--- FAIL|not ok |[✖✕×●] )/,
  /^\s*(?:\[?\d{4}-\d\d-\d\d[T ]\d\d:|[\w./-]+\.\w+:\d+:)/,
  /(?:[{}]|\);)$/,
];
/** A line is judged by its start alone, which bounds the time. */
const MAX_PASTED_CHARS = 300;
const looksPasted = (line: string): boolean => PASTED.some((pattern) => pattern.test(line.slice(0, MAX_PASTED_CHARS)));
const looksWritten = (line: string): boolean => /^\p{L}/u.test(line) && /\p{Sentence_Terminal}$/u.test(line);

/** A break after a short line is meant, as in a list with no bullets. One after a long line is only wrapping. */
const wraps = (above: string, line: string): boolean =>
  INDENTED.test(line) || above.endsWith(',') || above.length >= (/^\p{Ll}/u.test(line) ? 40 : 72);

/** Reads Markdown and plain text alike. Each list item and table row is a block, without its bullet. */
export function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  let fence: string | undefined;
  let [above, inList] = ['', false];
  for (const line of text.split(/\r\n?|[\n\u2028\u2029]/).map((each) => each.trimEnd())) {
    const last = blocks.at(-1);
    const open = above ? last : undefined;
    const [opening, heading, item] = [FENCE.exec(line)?.[1], HEADING.exec(line), ITEM.exec(line)];
    const isPasted = (): boolean =>
      looksPasted(line) ||
      (open?.kind === 'verbatim' && !FENCE.test(above) && !looksWritten(line)) ||
      (INDENTED.test(line) && (open ? above.endsWith(':') : !inList && /^(?: {4}|\t)/.test(line)));
    if (fence || opening) {
      blocks.push({ kind: 'verbatim', text: line });
      if (!fence) fence = opening;
      else if (line.trim() === opening && opening.startsWith(fence)) fence = undefined;
    } else if (heading)
      blocks.push({ kind: 'heading', text: line.slice(heading[0].length), level: heading[0].trim().length });
    else if (open?.kind === 'prose' && open.text === above && UNDERLINE.test(line))
      blocks[blocks.length - 1] = { kind: 'heading', text: above, level: line.startsWith('=') ? 1 : 2 };
    else if (item && !(open?.kind === 'verbatim' && !inList && INDENTED.test(line)))
      blocks.push({ kind: 'prose', text: line.slice(item[0].length) });
    else if (TABLE_ROW.test(line) && open?.kind !== 'verbatim') blocks.push({ kind: 'row', text: line.trim() });
    else if (line && isPasted()) blocks.push({ kind: 'verbatim', text: line });
    else if (line && open?.kind === 'prose' && wraps(above, line)) open.text += ` ${line.trim()}`;
    else if (line) blocks.push({ kind: 'prose', text: line.trim() });
    if (line) inList = item !== null || (inList && /^\s/.test(line));
    above = line;
  }
  return blocks;
}
