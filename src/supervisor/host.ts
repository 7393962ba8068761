import { setTimeout as sleep } from 'node:timers/promises';
import { type Parsed, quoted, refused } from '../engine/document/parsed.ts';
import { hostArguments, type Launch } from '../engine/run/arguments.ts';
import { backoffMs, type Ending, endingFor, endingOf } from '../engine/run/ending.ts';
import { hostLineIn } from '../engine/run/stream.ts';
import { count, type Denial, newTally, requestsIn, type Spending, type Tally } from '../engine/run/tally.ts';
import { duration } from '../engine/wording.ts';
import { lineReader } from '../io/process-lines.ts';
import { findProgram, runHostProcess } from '../io/runner-host.ts';
import type { Enrol } from '../io/runner-lease.ts';
import type { Env } from '../io/site.ts';
import type { Progress, Totals } from '../views/run.ts';

const MAX_LINE_BYTES = 8 * 1024 * 1024;
const WATCH_EVERY_MS = 250;
const LINGER_MS = 2000;
const NO_HOOKS =
  'Claude Code runs no hooks here, so nothing would guard or judge the work. Take disableAllHooks out of its settings.';

export type Claude = { binary: string; flags: string[] };

/** What all launches of one run share. */
export type Hosting = {
  claude: Claude;
  cwd: string;
  env: Env;
  signal: AbortSignal;
  totals: Totals;
  tell: (progress: Progress) => void;
  enrol?: Enrol;
};

export type Errand = Launch & {
  prompt: string;
  hangMinutes: number;
  /** Changes while something that prints nothing, such as a check, is at work. */
  pulse?: () => string;
  /** Whether the host's work is over. It stays for as long as a background command does, such as a dev server. */
  isOver?: () => Promise<boolean>;
  onSpent?: (spent: Spending) => void;
  onDenial?: (denial: Denial) => void;
};

export type Outcome = Ending & { tally: Tally };

export function findClaude(cwd: string, env: Env, flags: string[]): Parsed<Claude> {
  const name = env.MISSION_CLAUDE_BIN || 'claude';
  const binary = findProgram(name, cwd, env);
  return binary
    ? { ok: true, value: { binary, flags } }
    : refused([`There is no program ${quoted(name)}. Install Claude Code, or set MISSION_CLAUDE_BIN to its path.`]);
}

/** Launches Claude Code once, under the watchdog. */
export async function runHost(hosting: Hosting, errand: Errand): Promise<Outcome> {
  const { claude, cwd, env, totals } = hosting;
  const tally = newTally();
  const cut = new AbortController();
  const stop = (ending: Ending): void => cut.abort(ending);
  const read = lineReader(MAX_LINE_BYTES, (text) => {
    const line = hostLineIn(text);
    const { spent, denial, failure } = line ? count(tally, line) : {};
    if (spent) errand.onSpent?.(spent);
    if (denial) errand.onDenial?.(denial);
    if (!errand.plugin) return;
    const ending = failure && endingFor(failure, tally);
    if (ending) stop(ending);
    if (tally.started && !tally.hooked) stop({ kind: 'fatal', text: NO_HOOKS });
  });

  // Ticks are counted, not the clock read, so that a laptop's sleep is no hang.
  let silentMs = 0;
  let pulse = errand.pulse?.();
  const watchdog = setInterval(() => {
    const before = pulse;
    pulse = errand.pulse?.();
    silentMs = pulse === before ? silentMs + WATCH_EVERY_MS : 0;
    if (tally.result && silentMs >= LINGER_MS)
      errand.isOver?.().then(
        (over) => over && stop({ kind: 'ended', text: 'Claude Code had finished.' }),
        () => {},
      );
    if (silentMs > errand.hangMinutes * 60_000)
      stop({ kind: 'ended', text: `Claude Code gave no sign of life for ${duration(silentMs)}.` });
  }, WATCH_EVERY_MS);
  try {
    const exit = await runHostProcess({
      binary: claude.binary,
      args: hostArguments(errand, claude.flags),
      cwd,
      env,
      input: errand.prompt,
      signal: AbortSignal.any([hosting.signal, cut.signal]),
      onOutput: (chunk) => {
        silentMs = 0;
        read(chunk);
      },
      onFamily: (family) => hosting.enrol?.(errand.session, family),
    });
    totals.requests += requestsIn(tally);
    totals.costUsd += tally.costUsd;
    return { ...(cut.signal.aborted ? (cut.signal.reason as Ending) : endingOf(tally, exit)), tally };
  } finally {
    clearInterval(watchdog);
  }
}

/** Waits out a transient failure, and gives the new count of failures with no reply between them. */
export async function backOff(hosting: Hosting, { text, tally }: Outcome, earlier: number): Promise<number> {
  const failures = tally.threads.has(tally.failure?.thread ?? '') ? 0 : earlier;
  const delayMs = backoffMs(failures);
  hosting.totals.retries += 1;
  hosting.tell({ event: 'backoff', text: `${text} Trying again in ${duration(delayMs)}.`, delayMs });
  await sleep(delayMs, undefined, { signal: hosting.signal }).catch(() => {});
  return failures + 1;
}
