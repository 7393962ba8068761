import { filtersOutput, RUNS_TESTS } from '../runners/command-line.ts';
import { innerScript } from '../shell/inner-script.ts';
import { shellQuoted } from '../shell/spelling.ts';
import { type Command, forEachChild, parseScript, type SyntaxNode } from '../shell/syntax.ts';

/** The variable that names the file in which a program that fails before a pipe leaves its exit code. */
export const PIPE_LOG = 'MISSION_PIPE_LOG';

/** Lets `head` or `grep -q` end early without killing the tests before it. Bounded, since `yes` never ends. */
const DRAIN = 'head -c 67108864 >/dev/null';

export type Edit = { pos: number; end: number; text: string };

export const wordsOf = (node: SyntaxNode): string[] =>
  node.type === 'Command' && node.name
    ? [node.name, ...node.args].flatMap((word) => (word.type === 'Word' ? [word.value] : []))
    : [];

/** A search that finds nothing exits 1, and a source of endless text is cut off. Neither is a failure. */
function harmlessCodes(stage: SyntaxNode): string {
  const start = `${wordsOf(stage).slice(0, 2).join(' ')} `;
  if (/^(?:[ef]?grep|rg|ag|git grep) /.test(start)) return '0|1';
  return /^(?:yes|cat|tr|seq|base64) /.test(start) ? '0|141' : '0';
}

function around(stage: SyntaxNode, feeds: boolean, isFed: boolean): Edit[] {
  const note = `s=$?; case $s in ${harmlessCodes(stage)}) ;; *) echo $s >>"$${PIPE_LOG}";; esac`;
  const atExit = [feeds && note, isFed && DRAIN].filter(Boolean).join('; ');
  return [
    { pos: stage.pos, end: stage.pos, text: `( trap ${shellQuoted(atExit)} EXIT; ( ` },
    { pos: stage.end, end: stage.end, text: ' ) )' },
  ];
}

/** Keeps what a stage that may run tests feeds to the next one. The copy is made in that one, which keeps its exit code. */
function copying(before: SyntaxNode | undefined, stage: SyntaxNode, source: string): Edit[] {
  if (!before || harmlessCodes(before) !== '0' || !filtersOutput(source)) return [];
  const text = source.slice(before.pos, before.end);
  if (!RUNS_TESTS.test(text) && !/\b(?:make|check|phpunit)\b/.test(text)) return [];
  return [
    { pos: stage.pos, end: stage.pos, text: `( tee -a \${${PIPE_LOG}:+"$${PIPE_LOG}.${stage.pos}.piped"} | ` },
    { pos: stage.end, end: stage.end, text: ' )' },
  ];
}

export function inInnerShell(command: Command, rewrite: (script: string) => string): Edit[] {
  const script = innerScript(command);
  if (!script) return [];
  const text = rewrite(script.value);
  return text === script.value ? [] : [{ pos: script.pos, end: script.end, text: shellQuoted(text) }];
}

function editsIn(node: SyntaxNode, source: string): Edit[] {
  // A server that is sent to the background ends by being killed, and `! a | b` asks for a failure.
  if (node.type === 'Statement' && node.background) return [];
  if (node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Negation')) return [];
  // Inside backticks, places are not those of the source.
  if (node.type === 'CommandExpansion' && source[node.pos] === '`') return [];
  if (node.type === 'Pipeline' && node.commands.length > 1)
    return node.commands.flatMap((stage, index, stages) => {
      const watched = around(stage, index < stages.length - 1, index > 0).toSpliced(1, 0, ...editsIn(stage, source));
      return copying(stages[index - 1], stage, source).toSpliced(1, 0, ...watched);
    });
  const edits = node.type === 'Command' ? inInnerShell(node, withWatchedPipes) : [];
  forEachChild(node, (child) => void edits.push(...editsIn(child, source)));
  return edits;
}

/**
 * The same command, in which each program that fails before a pipe says so in the log. Its own exit code stays as it was.
 * `pipefail` would not do: it fails a passing `… | head`, passes a failing `… | grep FAIL && exit 1 || true`, and dash
 * lacks it.
 */
export function withWatchedPipes(command: string): string {
  return command.includes('|') ? edited(command, editsIn(parseScript(command), command)) : command;
}

export function edited(command: string, unsorted: Edit[]): string {
  const edits = unsorted.toSorted((a, b) => a.pos - b.pos);
  const parts = edits.map(({ pos, text }, index) => command.slice(edits[index - 1]?.end ?? 0, pos) + text);
  return parts.join('') + command.slice(edits.at(-1)?.end ?? 0);
}
