import type { Api, Child } from './mods-api.ts';

const PANE_ROWS = 36;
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
    hasMarker: async (session: string) => $.fs.exists(`${await $.env.get('HOME')}/.mission/sessions/${session}`),
    setJudged: (value: string | undefined) => $.env.set('MISSION_JUDGED', value),
    every: (ms: number, tick: () => void) => $.clock.every(ms, tick),
    open: (argv: string[], env: Record<string, string>) => $.process.open({ argv, env }),
    send: ({ token }: Child, text: string) => $.process.send({ token, text }),
    read: ({ token }: Child) => $.process.read({ token }),
    close: ({ token }: Child) => $.process.close({ token }),
    abortTurn: (turnId: string) => $.turn.abort({ turnId }),
    stopAgent: (id: string) => $.tool.call({ tool: 'TaskStop', task_id: id }),
    redraw: () => $.ui.invalidate('ui.render'),
    toast: (text: string) => $.ui.toast(text, { timeoutMs: TOAST_MS }),
    openPane: () => $.ui.open({ id: 'mission', title: 'Mission', closeOnEscape: true, rows: PANE_ROWS }),
  };
}

export type Host = ReturnType<typeof hostOf>;
