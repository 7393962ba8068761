/** The scripts in a package.json's text. One that cannot be read has none. */
export function scriptsIn(text: string): Record<string, string> {
  try {
    const entries = Object.entries(JSON.parse(text).scripts);
    return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
  } catch {
    return {};
  }
}
