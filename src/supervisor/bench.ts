import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { planFromFile } from '../app/store/read-plan.ts';
import { currentSettings } from '../app/store/settings.ts';
import type { Parsed } from '../engine/document/parsed.ts';
import { type Arm, scheduleOf, type Task } from '../engine/run/suite.ts';
import { redact } from '../engine/secrets/redact.ts';
import { lines } from '../engine/wording.ts';
import { projectAt } from '../io/locate.ts';
import { runShell } from '../io/process/shell.ts';
import type { Env, Project } from '../io/project.ts';
import { copyRepository } from '../io/runner/plugin-copy.ts';
import { secretsOf } from '../io/secrets/secrets.ts';
import { type Trial, trialText } from '../views/bench.ts';
import type { Progress, Totals } from '../views/run.ts';
import { runPlain } from './bench-plain.ts';
import type { OpenedSuite } from './bench-suite.ts';
import type { Claude } from './host.ts';
import { withRunSettings } from './intent.ts';
import { noTotals, runMission } from './run.ts';

const OUTPUT_CHARS = 2000;

export type Bench = {
  suite: OpenedSuite;
  claude: Claude;
  env: Env;
  signal: AbortSignal;
  tell: (progress: Progress) => void;
};

type Played = { outcome: string; totals: Totals };

/** A fault of the set-up, such as a bad key, which would spoil every later trial too. */
class SetUpFault extends Error {}

function sound<T>(parsed: Parsed<T>): T {
  if (!parsed.ok) throw new SetUpFault(lines(parsed.problems));
  return parsed.value;
}

/** Runs the trials one at a time, each in a copy that is then removed. The trials so far survive a fault or a signal. */
export async function runBench(bench: Bench): Promise<{ trials: Trial[]; problem?: string }> {
  const { suite, signal } = bench;
  const trials: Trial[] = [];
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'mission-bench-')));
  try {
    // The person may go on working in the repository meanwhile.
    const original = join(folder, 'original');
    await copyRepository(suite.repo, original, signal);
    for (const [index, { task, arm, repeat }] of scheduleOf(suite).entries()) {
      const copy = join(folder, String(index), basename(suite.repo));
      await copyRepository(original, copy, signal);
      const project = withRunSettings(projectAt(copy, bench.env), suite.settings, bench.claude.flags);
      const trial = {
        ...(await attempt(bench, project, task, arm).finally(() => discard(project.root, project.store))),
        repeat,
      };
      signal.throwIfAborted();
      trials.push(trial);
      bench.tell({ event: 'trial', text: trialText(trial), ...trial });
    }
  } catch (error) {
    if (error instanceof SetUpFault) return { trials, problem: error.message };
    if (!signal.aborted) throw error;
  } finally {
    await discard(folder);
  }
  return { trials };
}

const discard = (...folders: string[]): Promise<unknown> =>
  Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));

async function attempt(bench: Bench, project: Project, task: Task, arm: Arm): Promise<Omit<Trial, 'repeat'>> {
  const { suite, env, signal } = bench;
  const timeoutMs = sound(currentSettings(project)).settings.checkTimeoutSeconds * 1000;
  const started = performance.now();
  const { outcome, totals } = await (arm === 'plain'
    ? playPlain(bench, project, task)
    : playMission(bench, project, task, arm));
  const ms = Math.max(0, Math.round(performance.now() - started - totals.waitedMs));
  const grade = await runShell(task.grade, {
    cwd: project.root,
    timeoutMs,
    env: { ...env, MISSION_SUITE_DIR: suite.folder },
    signal,
  });
  const passed = grade.code === 0;
  const output = passed ? undefined : redact(grade.output, secretsOf(project)).slice(-OUTPUT_CHARS);
  return { task: task.id, arm, passed, outcome, ms, requests: totals.requests, costUsd: totals.costUsd, output };
}

/** It is told all that the missions are: the task, and the plan if there is one. */
async function playPlain(
  { suite, claude, env, signal, tell }: Bench,
  project: Project,
  { task, plan }: Task,
): Promise<Played> {
  const read = plan === undefined ? undefined : sound(planFromFile(project, suite.folder, plan));
  const prompt = lines(task, read && `Follow this plan:\n${JSON.stringify(read.plan)}`);
  const totals = noTotals();
  const { settings } = sound(currentSettings(project, read?.settings));
  const { outcome, problem } = await runPlain(
    { claude, cwd: project.root, env, signal, totals, tell },
    prompt,
    settings,
  );
  if (problem) throw new SetUpFault(problem);
  return { outcome, totals };
}

async function playMission(
  { suite, claude, signal, tell }: Bench,
  project: Project,
  { task, plan }: Task,
  arm: Arm,
): Promise<Played> {
  const audience = {
    tell: (progress: Progress) =>
      ['permission', 'backoff', 'limited', 'restart', 'note'].includes(progress.event) && tell(progress),
    pulse: () => {},
  };
  const planFile = plan && resolve(suite.folder, plan);
  const order = { task, planFile, cwd: project.root, direct: arm === 'direct', layer: suite.settings };
  const { halt, totals, m } = sound(await runMission({ project, claude, audience, signal }, order));
  if (halt.why === 'configuration') throw new SetUpFault(lines(halt.problems));
  if (halt.why === 'question') tell({ event: 'note', text: `The mission asked: ${m.conversation.questions[0]?.text}` });
  return { outcome: halt.why, totals };
}
