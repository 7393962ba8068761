import type { Parsed } from '../engine/document/parsed.ts';
import type { Project } from '../io/project.ts';
import { plain } from '../views/plain.ts';

export const EXIT = { ok: 0, failed: 1, limit: 2, badInput: 3, waiting: 4, unproven: 5 } as const;

/** A subcommand's arguments, already checked against its entry in `commands.ts`. */
export type Invocation = {
  project: Project;
  cwd: string;
  words: string[];
  flags: Set<string>;
  options: Record<string, string | undefined>;
  /** What follows `--`. */
  rest: string[];
};

export type Subcommand = (invocation: Invocation) => Promise<number>;

export function print(text: string): number {
  process.stdout.write(`${plain(text)}\n`);
  return EXIT.ok;
}

export const printJson = (value: unknown): number => print(JSON.stringify(value, null, 2));

export function complain(problems: string[], code: number = EXIT.badInput): number {
  process.stderr.write(`${plain(problems.join('\n'))}\n`);
  return code;
}

export const printParsed = (parsed: Parsed<string>): number =>
  parsed.ok ? print(parsed.value) : complain(parsed.problems);
