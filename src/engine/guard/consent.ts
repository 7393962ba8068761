/** What `*` may stand for. Quotes are left out, since one could end a quotation that the pattern opened. */
const PLAIN = /^[\p{L}\p{N} _.,:=+@%/*?^~[\]-]$/u;

/** Follows every way of matching at once, so that many stars cost no more than pattern × command. */
function fits(command: string, pattern: string): boolean {
  const wanted = [...pattern];
  const withEmptyStars = (positions: Set<number>): Set<number> => {
    for (const at of positions) if (wanted[at] === '*') positions.add(at + 1);
    return positions;
  };
  let positions = withEmptyStars(new Set([0]));
  for (const char of command) {
    const next = new Set<number>();
    for (const at of positions) {
      if (wanted[at] !== '*') {
        if (wanted[at] === char) next.add(at + 1);
      } else if (PLAIN.test(char)) next.add(at);
    }
    if (next.size === 0) return false;
    positions = withEmptyStars(next);
  }
  return positions.has(wanted.length);
}

/** `"*"` alone allows every check; in any other pattern `*` stands for plain arguments, never for shell operators. */
export function isAllowedCheck(command: string, allowedChecks: string[]): boolean {
  const text = command.trim();
  return allowedChecks
    .map((pattern) => pattern.trim())
    .some((pattern) => pattern === '*' || fits(text, pattern) || (pattern.endsWith(' *') && fits(`${text} `, pattern)));
}
