import { memoized } from '../../engine/memoized.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { plain } from '../plain.ts';

/** A folder of this machine, and what the report says in its place. */
export type Alias = [folder: string, shown: string];

const literal = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

/** As tools print it: plainly, with forward slashes, or in a `file:` URL. */
function spellingsOf(folder: string): string[] {
  const forward = folder.replaceAll('\\', '/');
  return [...new Set([folder, forward, encodeURI(forward.toWellFormed())])].map(literal);
}

const PATH_START = String.raw`(?:(?<![\w.~-])|(?<=\s-\w))(?:file:///?)?`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;

/**
 * A copy of the data with those folders renamed and secrets masked in every text, even in commands, which the journal
 * keeps exact. It comes before rendering, which may cut a path or a secret in two.
 */
export function shareable<Data>(data: Data, aliases: Alias[], secrets: string[]): Data {
  const rules = aliases
    .filter(([folder]) => /[^\\/]$/.test(folder))
    .sort(([a], [b]) => b.length - a.length)
    .map(([folder, shown]) => ({
      pattern: new RegExp(`${PATH_START}(?:${spellingsOf(folder).join('|')})${NAME_END}`, 'g'),
      shown,
    }));
  const hide = memoized((text) =>
    rules.reduce((now, { pattern, shown }) => now.replace(pattern, shown), redact(plain(text), secrets)),
  );
  return JSON.parse(
    JSON.stringify(data, (key, value) => {
      if (typeof value === 'string') return hide(value);
      // The results of checks are keyed by their commands.
      if (key !== 'project' && key !== 'elsewhere') return value;
      return Object.fromEntries(Object.entries(value).map(([command, record]) => [hide(command), record]));
    }),
  );
}
