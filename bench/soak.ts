import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { duration } from '../src/engine/wording.ts';
import type { Cast } from '../src/scripted/cast.ts';
import { hostEnv, installedClaude } from '../src/scripted/host.ts';
import { startModel } from '../src/scripted/model.ts';
import { obedient } from '../src/scripted/orchestrator.ts';
import { createProject, temporaryFolder, writeTree } from '../src/scripted/project.ts';
import { bash, handoff, read, report, usageLimit, write } from '../src/scripted/replies.ts';
import { subscriptionEnv } from '../src/scripted/subscription.ts';
import type { Progress } from '../src/views/run.ts';

/** SOAK_MINUTE_MS=1000 tries the script itself in half a minute. */
const MINUTE_MS = Number(process.env.SOAK_MINUTE_MS ?? 60_000);
const REPLY_MS = 10.5 * MINUTE_MS;
const COMMAND_MS = 1.5 * MINUTE_MS;
const GATE_MS = 11 * MINUTE_MS;
const LIMIT_MS = 3 * MINUTE_MS;

/** Slow only the first time that it would pass, which is at the worker's gate. */
const CHECK = `test -f a.txt || exit 1
test -f "$0.done" || { sleep ${GATE_MS / 1000} && touch "$0.done"; }
`;

function castOf(): Cast {
  let limitEnds: number | undefined;
  return {
    main: obedient(),
    *worker() {
      yield { ...write('a.txt', 'a'), streamMs: REPLY_MS };
      yield bash(`node -e 'setTimeout(() => {}, ${COMMAND_MS})'`);
      yield handoff();
    },
    *validator() {
      limitEnds ??= Date.now() + LIMIT_MS;
      while (Date.now() < limitEnds) yield usageLimit(limitEnds);
      yield read('.mission/state.json');
      yield report();
    },
  };
}

/** Plays the mission and prints its progress as it comes. */
async function play(folder: string): Promise<Progress[]> {
  const root = process.cwd();
  const check = `sh ${join(folder, 'check.sh')}`;
  const plan = { goal: 'Write a file, slowly', features: [{ id: 'a', description: 'Write a.txt', check }] };
  const cwd = createProject(join(folder, 'project'), { 'plan.json': JSON.stringify(plan) });
  const model = await startModel(castOf());
  const env = hostEnv(model.url, writeTree(join(folder, 'home'), { '.keep': '' }), {
    ...subscriptionEnv(model.url),
    MISSION_CLAUDE_BIN: installedClaude(root),
    // As a user has it, where the tests turn retries off.
    CLAUDE_CODE_MAX_RETRIES: undefined,
  });
  const order = [
    'run',
    '--plan',
    'plan.json',
    '--json',
    '--',
    '--permission-mode',
    'acceptEdits',
    '--allowedTools',
    'Bash',
  ];
  const runner = spawn(process.execPath, [join(root, 'dist/mission.cjs'), ...order], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(runner, 'close');
  const started = Date.now();
  const progress: Progress[] = [];
  for await (const line of createInterface({ input: runner.stdout })) {
    const told: Progress = JSON.parse(line);
    progress.push(told);
    console.log(`${duration(Date.now() - started).padStart(9)}  ${told.text.replaceAll('\n', ' ')}`);
    // The soak has failed by now, and going on would repeat its slow parts.
    if (told.event === 'restart') runner.kill('SIGINT');
  }
  await closed;
  model.close();
  model.failure.throwIfAborted();
  return progress;
}

export async function run(): Promise<string[]> {
  const folder = writeTree(temporaryFolder('soak'), { 'check.sh': CHECK });
  const progress = await play(folder);
  const end = progress.at(-1);
  const told = (event: string): Progress[] => progress.filter((each) => each.event === event);
  const faults = [
    end?.outcome !== 'complete' && `the run ended with "${end?.outcome}"`,
    told('restart').length && 'a restart was spent',
    told('leased').filter(({ role }) => role === 'worker').length !== 1 && 'the worker was not dispatched exactly once',
    !existsSync(join(folder, 'check.sh.done')) && 'the slow check never reached its end',
    told('limited').length !== 1 && 'the usage limit was not waited for exactly once',
  ].filter(Boolean);
  if (faults.length) throw new Error(`The soak failed: ${faults.join('; ')}. Its files are kept in ${folder}.`);
  rmSync(folder, { recursive: true });
  return [
    'One mission under `mission run` with default settings completed with no restart',
    `  its worker streamed one reply for ${duration(REPLY_MS)} and ran one command for ${duration(COMMAND_MS)}`,
    `  the worker's gate took ${duration(GATE_MS)}`,
    `  its validator met a usage limit, and the run waited ${duration(Number(end?.waitedMs))} for the reset`,
  ];
}
