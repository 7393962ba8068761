import { blocksIn } from './blocks.ts';
import type { Statement } from './schemas.ts';
import { sentencesIn } from './sentences.ts';

export const MAX_STATEMENTS = 60;

/** `section` is the same object for all that stands under one heading. */
type Piece = { text: string; section?: object };

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** A heading opens the first statement under it. With nothing under it, it is a statement itself. */
function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let section: { level: number } | undefined;
  let [headings, leading] = ['', ''];
  const add = (words: string): void => {
    pieces.push({ text: [headings, words].filter(Boolean).join(': ') + leading, section });
    headings = leading = '';
  };
  const attach = (more: string): void => {
    if (headings) add('');
    const last = pieces.at(-1);
    if (last) last.text += more;
    else leading += more;
  };
  for (const block of blocksIn(text)) {
    if (block.kind === 'heading') {
      if (headings && section && block.level <= section.level) add('');
      headings += `${headings && ': '}${block.text}`;
      section = block;
    } else if (block.kind === 'verbatim') attach(`\n${block.text}`);
    else
      for (const sentence of block.kind === 'row' ? [block.text] : sentencesIn(block.text)) {
        if (hasWords(sentence)) add(sentence);
        else attach(` ${sentence}`);
      }
  }
  if (headings || leading.trim()) add('');
  return pieces;
}

function joined(pieces: Piece[], belongsToLast: (piece: Piece, index: number) => boolean): Piece[] {
  const groups: Piece[] = [];
  for (const [index, piece] of pieces.entries()) {
    const last = groups.at(-1);
    if (last && belongsToLast(piece, index)) last.text += `\n${piece.text}`;
    else groups.push({ ...piece });
  }
  return groups;
}

/** A lone heading is a title, and would make one statement of everything. Neighbours share what headings leave too many. */
function grouped(pieces: Piece[]): Piece[] {
  if (pieces.length <= MAX_STATEMENTS) return pieces;
  const hasSections = new Set(pieces.flatMap(({ section }) => section ?? [])).size > 1;
  const sections = joined(
    pieces,
    ({ section }, index) => hasSections && !!section && section === pieces[index - 1]?.section,
  );
  const size = Math.ceil(sections.length / MAX_STATEMENTS);
  return joined(sections, (_, index) => index % size > 0);
}

/** Numbers the sentences and list items of the task, and then those of the specs that it names. */
export const statementsIn = (...texts: string[]): Statement[] =>
  grouped(texts.flatMap(piecesOf)).map(({ text }, index) => ({ id: `R${index + 1}`, text: text.trim() }));
