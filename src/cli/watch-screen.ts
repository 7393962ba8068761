import { constants } from 'node:os';
import type { Status } from '../engine/mission/state/feature.ts';
import type { Env } from '../io/project.ts';
import type { StatusLine } from '../views/status.ts';

// The alternate screen keeps the scrollback. The terminal cuts long lines itself, since only it knows their width.
const OPEN = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const CLOSE = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const COLOURS: Partial<Record<Status, number>> = { completed: 32, 'in-progress': 36, implemented: 36, failed: 31 };
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export type Screen = { draw: (lines: StatusLine[]) => void; close: () => void };

/** A feature's mark and id take the colour of its status. */
function coloured({ text, status }: StatusLine): string {
  const colour = status && COLOURS[status];
  return colour ? text.replace(/\S \S+/, `\x1b[${colour}m$&\x1b[0m`) : text;
}

/** The last lines say what runs and what comes next, so a short terminal loses the middle: finished features first. */
function fitted(lines: StatusLine[], rows: number): StatusLine[] {
  if (lines.length <= rows) return lines;
  const excess = lines.length - rows + 1;
  const done = lines.filter(({ status }) => status === 'completed');
  const others = lines.filter(({ status }) => status && status !== 'completed');
  const dropped = new Set([...done, ...others.reverse()].slice(0, excess));
  const kept = lines.filter((line) => !dropped.has(line)).slice(0, rows - 1);
  return [...kept, { text: `(${lines.length - kept.length} more lines in \`mission status\`)` }];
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
    draw(all) {
      const lines = fitted(all, stdout.rows || Infinity).map((line) => (env.NO_COLOR ? line.text : coloured(line)));
      const frame = `\x1b[H${lines.map((line) => `\x1b[2K${line}`).join('\n')}`;
      const sized = `${stdout.columns} ${frame}`;
      if (sized !== shown) stdout.write(lines.length < stdout.rows ? `${frame}\n\x1b[J` : frame);
      shown = sized;
    },
  };
}
