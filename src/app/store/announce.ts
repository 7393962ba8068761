import { isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { runShell } from '../../io/process/shell.ts';
import type { Project } from '../../io/project.ts';
import { unprovenClause } from '../../views/unproven.ts';
import { settingsOf } from './settings.ts';

const NOTIFY_TIMEOUT_MS = 10_000;

/** Runs `notify.command` for a question, a spent budget or completion. Its failure never stops a mission. */
export async function announce(project: Project, m: Mission): Promise<void> {
  const { command } = settingsOf(project, m).notify;
  const question = m.conversation.questions.at(-1);
  if (!command || !(question || isComplete(m))) return;
  const event = isComplete(m) ? 'complete' : question?.kind === 'budget' ? 'budget' : 'question';
  const input = JSON.stringify({
    event,
    mission: m.id,
    project: project.root,
    task: m.task,
    text: question?.text ?? `The mission is complete${unprovenClause(m)}.`,
  });
  const { code, output } = await runShell(command, {
    cwd: project.root,
    timeoutMs: NOTIFY_TIMEOUT_MS,
    env: project.env,
    input: `${input}\n`,
  });
  if (code !== 0) process.stderr.write(`notify.command failed: ${JSON.stringify(output.slice(-300))}\n`);
}
