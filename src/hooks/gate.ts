import { verdictOn } from '../app/hooks/slow-gate.ts';
import { readMission } from '../app/store/open.ts';
import { runOf } from '../engine/mission/state/agents.ts';
import { isRunning } from '../io/host/process.ts';
import { projectFrom } from '../io/project.ts';

// One handoff gate, outside the hook's process tree: see app/hooks/slow-gate.ts.

const POLL_MS = 1000;

const [root = '', store = '', lease = ''] = process.argv.slice(2);
const unwanted = new AbortController();
const project = { ...projectFrom(root, store, process.env), signal: unwanted.signal };

/** A check must not outlive Claude Code, nor an agent that someone has stopped on purpose. */
async function endIfUnwanted(): Promise<void> {
  const killed = runOf(await readMission(project), lease)?.outcome?.kind === 'killed';
  if (killed || !isRunning(Number(process.env.CLAUDE_PID))) unwanted.abort();
}

setInterval(() => endIfUnwanted().catch(() => {}), POLL_MS).unref();
// After a failure there is no verdict, so whoever waits for one meets that failure too, and reports it.
verdictOn(project, lease).catch(() => {});
