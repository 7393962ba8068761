import type { Mission } from '../engine/mission/mission.ts';
import { runShell } from '../io/process.ts';
import type { Site } from '../io/site.ts';
import { settingsOf } from './settings.ts';

const NOTIFY_TIMEOUT_MS = 10_000;

/** Runs `notify.command` for a question, a spent budget or completion. Its failure never stops a mission. */
export async function announce(site: Site, m: Mission): Promise<void> {
  const { command } = settingsOf(site, m).notify;
  const question = m.questions.at(-1);
  if (!command || !(question || m.completedAt)) return;
  const event = m.completedAt ? 'complete' : question?.kind === 'budget' ? 'budget' : 'question';
  const input = JSON.stringify({
    event,
    mission: m.id,
    project: site.root,
    task: m.task,
    text: question?.text ?? 'The mission is complete.',
  });
  const { code, output } = await runShell(command, {
    cwd: site.root,
    timeoutMs: NOTIFY_TIMEOUT_MS,
    env: site.env,
    input: `${input}\n`,
  });
  if (code !== 0) process.stderr.write(`notify.command failed: ${JSON.stringify(output.slice(-300))}\n`);
}
