import { latestCheck } from '../../engine/mission/state/checks.ts';
import { readingOf, type Trial } from '../../engine/proof/trial/reading.ts';
import { runInCopy } from '../checks/run-checks.ts';
import type { Ports, ScratchCopy } from '../ports.ts';
import type { Work } from './examiner.ts';

/** How the copy differs from the present files. A null text is a file that is not there. */
export type Alteration = { texts?: Record<string, string | null>; layers?: { tree: string; paths: string[] }[] };

/** Runs checks on altered files, in one copy. */
export type Trials = {
  run(commands: string[], alteration: Alteration): Promise<Trial>;
  /** Whether these checks can pass in the copy. Until that is known, no failure there means anything. */
  canPass(commands: string[]): Promise<boolean>;
  runs(): number;
};

/** A run is taken to hang when it lasts this many times as long as the slowest that ended, and a little more. */
const HANG_FACTOR = 4;
const HANG_MARGIN_MS = 5000;

export function trialsIn(ports: Ports, { m, tree }: Work, { folder, env, fill }: ScratchCopy): Trials {
  const passes = new Map<string, boolean>();
  const slowest = new Map<string, number>();
  const fullMs = m.settings.checkTimeoutSeconds * 1000;
  let runs = 0;

  function limitFor(command: string): number {
    const usualMs = Math.max(latestCheck(m, command)?.result.ms ?? 0, slowest.get(command) ?? 0);
    return Math.min(fullMs, HANG_FACTOR * usualMs + HANG_MARGIN_MS);
  }

  async function runOne(command: string, timeoutMs: number): Promise<Required<Trial>> {
    runs++;
    const result = await runInCopy(ports, m, command, { folder, env, tree, timeoutMs });
    const reading = readingOf(latestCheck(m, command)?.result, result);
    if (reading !== 'hung') slowest.set(command, Math.max(result.ms, slowest.get(command) ?? 0));
    if (reading === 'passed') passes.set(command, true);
    return { reading, result };
  }

  async function canPass(commands: string[]): Promise<boolean> {
    for (const command of commands) {
      if (!passes.has(command)) {
        await fill(tree, []);
        passes.set(command, (await runOne(command, fullMs)).reading === 'passed');
      }
      if (!passes.get(command)) return false;
    }
    return true;
  }

  async function run(commands: string[], alteration: Alteration): Promise<Trial> {
    for (const command of commands) {
      await fill(tree, alteration.layers ?? [], alteration.texts);
      const wasWarm = passes.has(command);
      const trial = await runOne(command, limitFor(command));
      // It may only have been building, so it gets one more try once the copy's pace is known.
      if (trial.reading === 'hung' && !wasWarm && (await canPass([command]))) return run(commands, alteration);
      if (trial.reading !== 'passed') return trial;
    }
    return { reading: 'passed' };
  }

  return { run, canPass, runs: () => runs };
}
