import { constants } from 'node:os';
import type { Env } from '../io/project.ts';
import { MARKS } from '../views/status.ts';

// The alternate screen keeps the scrollback. The terminal cuts long lines itself, since only it knows their width.
const OPEN = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const CLOSE = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const COLOURS: Record<string, number> = { [MARKS.completed]: 32, [MARKS['in-progress']]: 36, [MARKS.failed]: 31 };
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export type Screen = { draw: (text: string) => void; close: () => void };

const coloured = (line: string): string =>
  line.replace(/(?<=^ {2})\S \S+/, (head) => {
    const colour = COLOURS[head.charAt(0)];
    return colour ? `\x1b[${colour}m${head}\x1b[0m` : head;
  });

/** The last lines say what runs and what comes next, so a short terminal loses the middle: finished features first. */
function fitted(lines: string[], rows: number): string[] {
  if (lines.length <= rows) return lines;
  const excess = lines.length - rows + 1;
  const isDone = (line: string): boolean => line.startsWith(`  ${MARKS.completed}`);
  const features = [...lines.keys()].filter((index) => lines[index]?.startsWith('  '));
  const done = features.filter((index) => isDone(lines[index] ?? ''));
  const dropped = new Set([...done, ...features.filter((index) => !done.includes(index)).reverse()].slice(0, excess));
  const kept = lines.filter((_, index) => !dropped.has(index)).slice(0, rows - 1);
  return [...kept, `(${lines.length - kept.length} more lines in \`mission status\`)`];
}

export function openScreen(env: Env): Screen {
  const { stdout } = process;
  let shown = '';
  const leave = (signal: NodeJS.Signals): void => {
    close();
    process.exit(128 + constants.signals[signal]);
  };
  function close(): void {
    for (const signal of SIGNALS) process.off(signal, leave);
    stdout.write(CLOSE);
  }
  for (const signal of SIGNALS) process.on(signal, leave);
  stdout.write(OPEN);
  return {
    close,
    draw(text) {
      const lines = fitted(text.split('\n'), stdout.rows || Infinity).map((line) =>
        env.NO_COLOR ? line : coloured(line),
      );
      const frame = `\x1b[H${lines.map((line) => `\x1b[2K${line}`).join('\n')}`;
      const sized = `${stdout.columns} ${frame}`;
      if (sized !== shown) stdout.write(lines.length < stdout.rows ? `${frame}\n\x1b[J` : frame);
      shown = sized;
    },
  };
}
