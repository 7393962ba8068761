import { readMission } from '../app/open.ts';
import { verdictOn } from '../app/slow-gate.ts';
import { isRunning } from '../io/host-process.ts';
import { siteFrom } from '../io/site.ts';

// One handoff gate, outside the hook's process tree: see app/slow-gate.ts.

const POLL_MS = 1000;

const [root = '', store = '', lease = ''] = process.argv.slice(2);
const unwanted = new AbortController();
const site = { ...siteFrom(root, store, process.env), signal: unwanted.signal };

/** A check must not outlive Claude Code, nor an agent that someone has stopped on purpose. */
async function endIfUnwanted(): Promise<void> {
  const { runs } = await readMission(site);
  const killed = runs.some(({ id, how }) => id === lease && how === 'was killed');
  if (killed || !isRunning(Number(process.env.CLAUDE_PID))) unwanted.abort();
}

setInterval(() => endIfUnwanted().catch(() => {}), POLL_MS).unref();
// After a failure there is no verdict, so whoever waits for one meets that failure too, and reports it.
verdictOn(site, lease).catch(() => {});
