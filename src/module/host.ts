import type { Api, Child, SpawnRequest } from './mods-api.ts';

const PANE_ROWS = 36;
const LOG_PART = /[\s\S]{1,1900}(?:\n|$)|[\s\S]{1,1900}/gu;
const TOAST_MS = 10_000;

/**
 * Every effect of the module, in a form that can be kept between events. The host reads a module's source to learn what
 * it calls, so `$` is never stored and variables are named by literals.
 */
export function hostOf($: Api) {
  return {
    session: () => $.session.id(),
    /** Within a tool call's hook, the calling agent's own folder. */
    cwd: () => $.session.cwd(),
    info: () => $.session.info(),
    hookEnv: () => $.process.hookEnv(),
    isOff: async () => (await $.env.get('MISSION_MODS')) === 'off',
    async hasMarker(session: string) {
      const home = (await $.env.get('HOME')) || (await $.env.get('USERPROFILE'));
      return $.fs.exists(`${home}/.mission/sessions/${session}`);
    },
    stallTimeout: {
      get: () => $.env.get('CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS'),
      set: (value: string | undefined) => $.env.set('CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS', value),
    },
    waitCeiling: {
      get: () => $.env.get('CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS'),
      set: (value: string | undefined) => $.env.set('CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS', value),
    },
    setJudged: (value: string | undefined) => $.env.set('MISSION_JUDGED', value),
    setWithholds: (value: string | undefined) => $.env.set('MISSION_WITHHOLDS', value),
    setModule: (value: string | undefined) => $.env.set('MISSION_MODULE', value),
    costUsd: async () => (await $.session.usage()).cost?.usd ?? 0,
    spawn: (request: SpawnRequest) => $.agent.spawn(request),
    /** The host holds a plugin's agents to none of the person's permission rules. Its own check misses those for one type. */
    async ruleAgainst({ subagentType: subagent_type, ...input }: SpawnRequest) {
      const [{ decision, rule }, { permissions }] = await Promise.all([
        $.tool.check({ tool: 'Agent', input: { ...input, subagent_type } }),
        $.settings.read(),
      ]);
      return (decision !== 'allow' && rule) || permissions?.deny?.find((each) => each.endsWith(`(${subagent_type})`));
    },
    after: (ms: number, tick: () => void) => $.clock.after(Math.max(0, ms), tick),
    every: (ms: number, tick: () => void) => $.clock.every(ms, tick),
    open: (argv: string[], env: Record<string, string>) => $.process.open({ argv, env }),
    send: ({ token }: Child, text: string) => $.process.send({ token, text }),
    read: ({ token }: Child) => $.process.read({ token }),
    close: ({ token }: Child) => $.process.close({ token }),
    abortTurn: (turnId: string) => $.turn.abort({ turnId }),
    stopAgent: (id: string) => $.tool.call({ tool: 'TaskStop', task_id: id }),
    /** Starts a turn once the session is idle. `consent` names the press that it follows from. */
    wake: (text: string, consent?: string) => $.prompt.submit({ text, consent }),
    redraw: () => $.ui.invalidate('ui.render'),
    /** The terminal cuts a long text, which may hold commands to approve. */
    log(text: string) {
      for (const [part] of text.matchAll(LOG_PART)) $.ui.log(part.replace(/\n$/, ''));
    },
    toast: (text: string) => $.ui.toast(text, { timeoutMs: TOAST_MS }),
    openPane: () => $.ui.open({ id: 'mission', title: 'Mission', closeOnEscape: true, rows: PANE_ROWS }),
  };
}

/**
 * Keeps a hook waiting for as long as `work` takes. The host gives a hook ten seconds, but does not count those in which
 * one of its calls is in flight, such as the reading of a process that prints nothing.
 */
export async function waitInHook({ open, read, close }: Host, work: Promise<unknown>): Promise<void> {
  const idler = await open(['node', '-e', 'process.stdin.resume()'], {});
  read(idler).catch(() => {});
  await work.finally(() => close(idler).catch(() => {}));
}

export type Host = ReturnType<typeof hostOf>;
export type Variable = Host['stallTimeout'];
