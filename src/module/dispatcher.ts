import type { Occasion, Then } from '../app/mission/drive-session.ts';
import { linesFrom } from './connection.ts';
import type { Host } from './host.ts';
import type { Child, Timer } from './mods-api.ts';
import type { DriverRequest, DriverSays, Spawned } from './protocol.ts';
import type { Turns } from './turns.ts';

/** The host's clock and the service's may differ. */
const AFTER_RESET_MS = 1000;
/** The host may try an agent's failed request again, and then no report comes. */
const REPORT_PATIENCE_MS = 4000;

export type Dispatcher = {
  /** Resolves once nothing is left to start, since a quick agent may end meanwhile. Never rejects. */
  hear(occasion: Occasion): Promise<void>;
  /** Whether the engine started this agent. */
  started(agent: string): boolean;
  /**
   * Await it before an agent fails or is stopped. `claude -p` would then exit without waiting for the hook on its report,
   * so a quiet turn keeps it open.
   */
  beforeCutShort(agent: string): Promise<void>;
};

/**
 * Runs the driver for one occasion at a time, and starts the agents that it asks for. Make it in `session.start`: an agent
 * that is started while another's report is handled counts as that one's child, and the host allows three levels.
 */
export function dispatcherOn(
  host: Host,
  turns: Turns,
  { isSeen, beforeEach }: { isSeen: () => boolean; beforeEach: () => Promise<unknown> },
): Dispatcher {
  const agents = new Set<string>();
  const watchers = new Map<string, () => void>();
  const due: Occasion[] = [];
  const waiting: (() => void)[] = [];
  let arrived = (): void => {};
  let retry: Timer | undefined;
  let broken = false;

  async function spawn(child: Child, { id, spawn: agent }: Extract<DriverSays, { id: number }>): Promise<void> {
    const { agentId, deny }: Awaited<ReturnType<Host['spawn']>> = await host
      .ruleAgainst(agent)
      .then((rule) => (rule ? { deny: `The person has a permission rule, ${rule}` } : host.spawn(agent)))
      .catch((error: Error) => ({ deny: error.message }));
    if (agentId) agents.add(agentId);
    const answer: Spawned = { id, refusal: agentId ? undefined : (deny ?? 'No agent was started.') };
    await host.send(child, `${JSON.stringify(answer)}\n`);
  }

  async function runDriver(occasion: Occasion): Promise<Then> {
    const [env, { transcriptPath: transcript }] = await Promise.all([host.hookEnv(), host.info(), beforeEach()]);
    const request: DriverRequest = { occasion, busy: turns.isBusy(), transcript };
    const child = await host.open(['node', `${env.CLAUDE_PLUGIN_ROOT}/dist/driver.cjs`, JSON.stringify(request)], env);
    try {
      for await (const line of linesFrom<DriverSays>(host, child)) {
        if ('done' in line) return line.done;
        if ('failed' in line) throw new Error(line.failed);
        if ('show' in line) host.log(line.show);
        else spawn(child, line).catch(() => {});
      }
      throw new Error('Its process ended.');
    } finally {
      host.close(child).catch(() => {});
    }
  }

  async function giveUp(error: Error): Promise<Then> {
    broken = true;
    await host.setModule(undefined);
    host.log(`[MISSION] The engine cannot start agents, so the orchestrator will. ${error.message}`);
    return { wake: true };
  }

  function startTurn({ wake, pause }: Then): void {
    if (wake) void turns.wake();
    // The Stop gate shows a pause, but `claude -p` prints only the reply.
    else if (pause) void turns.quietly(Promise.resolve(isSeen() ? 'Waiting.' : pause));
  }

  async function take(occasion: Occasion): Promise<void> {
    if (!(await host.hasMarker(await host.session()))) return;
    const isOurs = occasion.kind === 'agent-ended' && agents.has(occasion.notice.agent);
    const next: Then = broken ? { wake: isOurs } : await runDriver(occasion).catch(giveUp);
    if (occasion.kind === 'agent-ended') watchers.get(occasion.notice.agent)?.();
    // A turn that the person has begun meanwhile ends at the same gate.
    if (!turns.isBusy()) startTurn(next);
    if (!next.retryAt) return;
    retry?.cancel();
    retry = host.after(next.retryAt + AFTER_RESET_MS - Date.now(), () => void hear({ kind: 'limit-over' }));
  }

  function hear(occasion: Occasion): Promise<void> {
    return new Promise((done) => {
      due.push(occasion);
      waiting.push(done);
      arrived();
    });
  }

  async function serve(): Promise<never> {
    for (;;) {
      for (let next = due.shift(); next; next = due.shift()) await take(next).catch(() => {});
      for (const done of waiting.splice(0)) done();
      await new Promise<void>((resolve) => {
        arrived = resolve;
      });
    }
  }

  void serve();
  return {
    hear,
    started: (agent) => agents.has(agent),
    async beforeCutShort(agent) {
      if (isSeen() || !agents.has(agent) || turns.isBusy()) return;
      const recorded = new Promise<void>((resolve) => {
        watchers.set(agent, resolve);
        host.after(REPORT_PATIENCE_MS, resolve);
      });
      await turns.quietly(recorded.then(() => 'An agent was cut short.'));
    },
  };
}
