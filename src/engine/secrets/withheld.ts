/** Stands for a secret of the project's dotenv files in what a tool tells a model. */
export const WITHHELD = '[secret withheld by Mission]';

/** What these tell a model holds nothing of any file or program. */
export const QUIET_TOOLS = ['Write', 'Edit', 'Agent', 'Task'];

/** A JSON value less these exact texts, or undefined if it holds none. Code that only looks secret must stay editable. */
export function withheld<T>(value: T, texts: string[]): T | undefined {
  let found = false;
  const mask = (each: unknown): unknown => {
    if (Array.isArray(each)) return each.map(mask);
    if (typeof each === 'object' && each !== null)
      return Object.fromEntries(Object.entries(each).map(([key, inner]) => [key, mask(inner)]));
    if (typeof each !== 'string') return each;
    const clean = texts.reduce((rest, text) => rest.replaceAll(text, WITHHELD), each);
    found ||= clean !== each;
    return clean;
  };
  const masked = texts.length ? mask(value) : value;
  return found ? (masked as T) : undefined;
}
