/** A folder of this machine, and what the report says in its place. */
export type Alias = [folder: string, shown: string];

const literal = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

/** As tools print it: plainly, with forward slashes, or in a `file:` URL. */
function spellingsOf(folder: string): string[] {
  const forward = folder.replaceAll('\\', '/');
  return [...new Set([folder, forward, encodeURI(forward.toWellFormed())])].map(literal);
}

/** A copy of the data with those folders renamed in every text. It comes before rendering, which may cut a path in two. */
export function withAliases<Data>(data: Data, aliases: Alias[]): Data {
  const rules = aliases
    .filter(([folder]) => /[^\\/]$/.test(folder))
    .sort(([a], [b]) => b.length - a.length)
    .map(([folder, shown]) => ({
      pattern: new RegExp(`(?<![\\w.~-])(?:file:///?)?(?:${spellingsOf(folder).join('|')})(?![\\w-]|\\.\\w)`, 'g'),
      shown,
    }));
  const hide = (text: string): string => rules.reduce((now, { pattern, shown }) => now.replace(pattern, shown), text);
  return JSON.parse(
    JSON.stringify(data, (key, value) => {
      if (typeof value === 'string') return hide(value);
      // The mission's checks are keyed by their commands.
      if (key !== 'checks' || Array.isArray(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([command, record]) => [hide(command), record]));
    }),
  );
}
