import { lines } from '../engine/wording.ts';
import { COMMANDS, type Command } from './commands.ts';

function table(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, about]) => `  ${name.padEnd(width)}  ${about}`);
}

export const overview = (): string =>
  lines(
    'Usage: mission <command>',
    table(Object.entries(COMMANDS).map(([name, { about }]) => [name, about.replace(/\. .*/, '.')])),
    '`mission <command> --help` says more. `mission --version` prints the version.',
  );

export const helpOn = (name: string, { usage, about, options = {} }: Command): string =>
  lines(`Usage: mission ${name} ${usage}`.trim(), about, table([...Object.entries(options), ['--help', 'Show this.']]));
