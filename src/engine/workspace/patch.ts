export type FileEdit = { added: string[]; removed: string[]; context: string[] };

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git ends a name that has spaces with a tab, and quotes one that has control characters as C does. */
function pathIn(header: string): string {
  const name = header.slice('+++ '.length).replace(/\t$/, '');
  if (!name.startsWith('"')) return name.slice('b/'.length);
  return name
    .slice('"b/'.length, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** The lines of a git patch, by path. */
export function editsIn(patch: string): Map<string, FileEdit> {
  const edits = new Map<string, FileEdit>();
  let edit: FileEdit = { added: [], removed: [], context: [] };
  let inHunks = false;
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) {
      edit = { added: [], removed: [], context: [] };
      inHunks = false;
    } else if (line.startsWith('@@')) inHunks = true;
    else if (inHunks) edit[line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : 'context'].push(line.slice(1));
    else if (/^(?:\+\+\+|---) "?[ab]\//.test(line)) edits.set(pathIn(line), edit);
  }
  return edits;
}
