import { setFlagsFromString } from 'node:v8';
import { showStatus } from '../app/commands/status.ts';
import { personOnly } from '../app/session/person-only.ts';
import { writeReport } from '../app/store/report.ts';
import { isComplete } from '../engine/mission/state/lifecycle.ts';
import { unprovenIn } from '../engine/proof/unproven.ts';
import { readWords } from '../engine/run/arguments.ts';
import type { Halt } from '../engine/run/halt.ts';
import { redact } from '../engine/secrets/redact.ts';
import { lines } from '../engine/wording.ts';
import type { Project } from '../io/project.ts';
import { livingRunner } from '../io/runner/lease.ts';
import { secretsOf } from '../io/secrets/secrets.ts';
import { dryRun } from '../supervisor/dry-run.ts';
import { findClaude } from '../supervisor/host.ts';
import { intentOf, withRunSettings } from '../supervisor/intent.ts';
import { busyText, type Ran, runMission } from '../supervisor/run.ts';
import { screenOn } from '../supervisor/screen.ts';
import { exitCodeFor, interruption } from '../supervisor/signals.ts';
import { completionText } from '../views/outcomes.ts';
import { haltText, type Progress, totalsText } from '../views/run.ts';
import { complain, EXIT, print, type Subcommand } from './invocation.ts';

const CODES: Record<Exclude<Halt['why'], 'interrupted'>, number> = {
  complete: EXIT.ok,
  error: EXIT.failed,
  limit: EXIT.limit,
  configuration: EXIT.badInput,
  blocked: EXIT.badInput,
  question: EXIT.waiting,
  exited: EXIT.waiting,
  'taken-over': EXIT.waiting,
};

export const run: Subcommand = async ({ project: found, cwd, words, flags, options, rest }) => {
  const json = flags.has('json');
  const screen = screenOn(process.stdout, found.env, json, () => secretsOf(found));
  const conclude = (progress: Progress): number => {
    screen.clear();
    if (json) screen.tell(progress);
    else print(redact(progress.text, secretsOf(found)));
    return EXIT.ok;
  };
  const refuse = (problems: string[]): number => {
    if (json) screen.tell({ event: 'ended', text: lines(problems), outcome: 'configuration', code: EXIT.badInput });
    return complain(problems);
  };

  personOnly(found, 'run');
  const read = readWords(words, rest);
  if (!read.ok) return refuse(read.problems);
  const claude = findClaude(cwd, found.env, rest);
  if (!claude.ok) return refuse(claude.problems);
  const order = { ...read.value, planFile: options.plan, cwd, direct: flags.has('direct') };
  const project = withRunSettings(found, order.layer, rest);
  if (flags.has('dry-run')) {
    const [intent, pid] = [await intentOf(project, order), await livingRunner(project)];
    if (pid) return refuse([busyText(pid)]);
    return intent.ok ? conclude(dryRun(intent.value, claude.value)) : refuse(intent.problems);
  }
  // The host's output is all short-lived garbage, for which V8 would otherwise keep enlarging the heap.
  setFlagsFromString('--semi-space-growth-factor=1');
  const ran = await runMission(
    { project, claude: claude.value, audience: screen, signal: interruption() },
    order,
  ).finally(screen.clear);
  if (!ran.ok) return refuse(ran.problems);
  const last = await lastWords(project, ran.value);
  conclude(last);
  return last.code;
};

async function lastWords(project: Project, { halt, m, totals, mends }: Ran): Promise<Progress & { code: number }> {
  const unproven = halt.why === 'complete' ? unprovenIn(m) : undefined;
  const code =
    halt.why === 'interrupted' ? exitCodeFor(halt.signal) : unproven?.length ? EXIT.unproven : CODES[halt.why];
  // The gate has written a report on completion, but before the host told its last cost.
  const report = ['limit', 'complete'].includes(halt.why) ? await writeReport(project).catch(reportTrouble) : undefined;
  const text = lines(
    halt.why === 'limit' && (await showStatus(project)),
    report && `Report: ${report}`,
    isComplete(m) ? completionText(m, Date.now()) : [haltText(halt, m), ...mends],
    totalsText(totals),
  );
  return {
    event: 'ended',
    text,
    outcome: halt.why,
    code,
    mission: m.id,
    question: m.conversation.questions[0],
    unproven,
    report,
    ...totals,
  };
}

const reportTrouble = (error: Error): undefined =>
  void complain([`report.html could not be written: ${error.message}`]);
