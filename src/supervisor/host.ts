import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { type Parsed, quoted, refused } from '../engine/document/parsed.ts';
import { runnerTimers } from '../engine/host/timers.ts';
import { limitOn, longer } from '../engine/mission/schedule/usage-limit.ts';
import type { UsageLimit } from '../engine/mission/state/spending.ts';
import { hostArguments, type Launch } from '../engine/run/arguments.ts';
import { endingFor, endingOf, type HostEnding, withLimit } from '../engine/run/ending.ts';
import { costQuestion, type HostLine, hostLineIn, promptLine } from '../engine/run/stream.ts';
import { count, type Denial, newTally, requestsIn, type Tally } from '../engine/run/tally.ts';
import { findProgram } from '../io/process/find-program.ts';
import { lineReader } from '../io/process/lines.ts';
import type { Env } from '../io/project.ts';
import { runHostProcess } from '../io/runner/host.ts';
import type { Enrol } from '../io/runner/lease.ts';
import type { Progress, Totals } from '../views/run.ts';
import { type Signs, watchdog } from './watchdog.ts';

const MAX_LINE_BYTES = 8 * 1024 * 1024;
const NO_HOOKS =
  'Claude Code runs no hooks here, so nothing would guard or judge the work. Take disableAllHooks out of its settings.';

const PLAN_MODE = 'Claude Code is in plan mode, where nothing can be written. Add `-- --permission-mode acceptEdits`.';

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
  /** The reset time of the last usage limit that was announced. */
  waitsUntil?: number;
};

export type HostJob = Launch &
  Signs & {
    prompt: string;
    onSpent?: (costUsd: number) => void;
    onDenial?: (denial: Denial) => void;
    /** `lease` is that of the background agent which met the limit, if one did. */
    onLimit?: (limit: UsageLimit, lease?: string) => void;
  };

export type HostOutcome = HostEnding & { tally: Tally };

export function findClaude(cwd: string, env: Env, flags: string[]): Parsed<Claude> {
  const name = env.MISSION_CLAUDE_BIN || 'claude';
  const binary = findProgram(name, cwd, env);
  return binary
    ? { ok: true, value: { binary, flags } }
    : refused([`There is no program ${quoted(name)}. Install Claude Code, or set MISSION_CLAUDE_BIN to its path.`]);
}

/** Launches Claude Code once, under the watchdog. Its input stays open for the watchdog's questions until it is idle. */
export async function runHost(hosting: Hosting, job: HostJob): Promise<HostOutcome> {
  const { claude, cwd, env, totals } = hosting;
  const tally = newTally();
  const cut = new AbortController();
  const stop = (ending: HostEnding): void => cut.abort(ending);
  const input = new PassThrough();
  const ask = (): void => void (input.writable && input.write(costQuestion(randomUUID())));
  ask();
  input.write(promptLine(job.prompt));

  const signs = watchdog(tally, job, { ask, stop });
  const read = lineReader(MAX_LINE_BYTES, (text) => {
    const line = hostLineIn(text);
    signs.heard(line?.type === 'control_response' ? 'answer' : 'progress');
    const ending = line && hear(tally, line, job);
    if (ending) stop(ending);
    if (line?.type === 'assistant' && line.parent_tool_use_id && job.budgetUsd !== undefined) ask();
    if (!tally.idle || !tally.result) return;
    // The engine's agents may have run since the last turn reported the cost.
    ask();
    input.end();
  });
  const mark = randomUUID();
  const exit = await runHostProcess({
    binary: claude.binary,
    args: hostArguments(job, claude.flags),
    cwd,
    env: { ...env, ...runnerTimers(job.hangMinutes * 60_000), CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
    mark,
    input,
    signal: AbortSignal.any([hosting.signal, cut.signal]),
    onOutput: read,
    onFamily: (family) => hosting.enrol?.(mark, family),
  }).finally(signs.close);
  totals.requests += requestsIn(tally);
  totals.costUsd += tally.costUsd;
  return { ...withLimit(cut.signal.aborted ? (cut.signal.reason as HostEnding) : endingOf(tally, exit), tally), tally };
}

/** Takes in one line of the host's output, and says whether it ends the launch. */
function hear(tally: Tally, line: HostLine, job: HostJob): HostEnding | undefined {
  const { spentUsd, denial, failure } = count(tally, line);
  if (spentUsd) job.onSpent?.(spentUsd);
  if (denial) job.onDenial?.(denial);
  // The host is late to stop a background agent at its budget.
  if (spentUsd && tally.agents.size && tally.costUsd >= (job.budgetUsd ?? Infinity))
    return { kind: 'out-of-money', text: 'maxCostUsd is spent.' };
  // A reset time that is already past says nothing of how long to wait, so that failure is an ordinary 429.
  const limit = failure && limitOn(failure, Date.now());
  if (limit) {
    tally.limit = longer(tally.limit, limit);
    job.onLimit?.(limit, failure.thread || undefined);
  }
  if (!job.plugin) return undefined;
  if (tally.started && !tally.hooked) return { kind: 'fatal', text: NO_HOOKS };
  if (line.permissionMode === 'plan') return { kind: 'fatal', text: PLAN_MODE };
  return failure && endingFor(failure, tally);
}
