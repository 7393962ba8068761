/** The part of Claude Code's mods API that the module uses. The host's own declarations run to a megabyte. */
export type Api = {
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<{ deny?: string }>;
  };
  fs: { exists(path: string): Promise<boolean> };
  clock: Record<'every' | 'after', (ms: number, tick: () => void) => Timer>;
  agent: { spawn(request: SpawnRequest): Promise<{ agentId?: string; deny?: string }> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string; agentType?: string }>;
    usage(): Promise<{ cost?: { usd: number } }>;
  };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    open(request: { argv: string[]; env: Record<string, string> }): Promise<Child>;
    send(request: Child & { text: string }): Promise<void>;
    read(child: Child): Promise<Piece>;
    close(child: Child): Promise<void>;
  };
  tool: {
    call(input: { tool: 'TaskStop'; task_id: string }): Promise<unknown>;
    check(call: { tool: string; input: object }): Promise<{ decision: 'allow' | 'ask' | 'deny'; rule?: string }>;
  };
  settings: { read(): Promise<{ permissions?: { deny?: string[] } }> };
  prompt: { submit(input: { text: string; consent?: string }): Promise<unknown> };
  turn: { abort(input: { turnId: string }): Promise<void> };
  ui: {
    resolve(event: unknown): Elements;
    invalidate(event: 'ui.render'): void;
    open(pane: { id: string; title: string; closeOnEscape: true; rows: number }): Promise<unknown>;
    log(text: string): void;
    toast(text: string, options: { timeoutMs: number }): void;
  };
};

export type SpawnRequest = { subagentType: string; description: string; prompt: string };
export type StepUsage = { model: string } & Record<
  `${'input' | 'output' | 'cache_read_input' | 'cache_creation_input'}_tokens`,
  number
>;
export type Timer = { cancel(): void };
export type Child = { token: unknown };
export type Piece = { stream: 'stdout' | 'stderr'; text: string } | { exit: unknown };
export type Elements = Record<'Box' | 'Text' | 'Button', unknown>;

/** The tool's own arguments lie beside these. */
export type ToolEvent = { tool: string; tool_use_id: string; agentId?: string };
export type ToolDecision = { allow?: true; ask?: string; deny?: string; additionalContext?: string[] };

/** `text` is what the model reads of `result`. A hook's `deny` reaches it as the call's error. */
export type ToolOutcome = { result?: unknown; context?: string[]; text?: string; isError?: true; deny?: string };

type Events = {
  'session.start': [unknown, unknown];
  'session.end': [unknown, unknown];
  'turn.start': [{ turnId: string; text: string; agentId?: string }, unknown];
  'turn.complete': [{ agentId?: string; reason: 'answer' | 'aborted' | 'refusal' | 'error' }, unknown];
  'agent.report': [{ agentId: string; subagentType: string; status: 'completed' | 'failed' | 'stopped' }, unknown];
  'tool.call': [ToolEvent, ToolOutcome];
  'classic.SessionStart': [unknown, unknown];
  'classic.SubagentStart': [{ agent_id: string; agent_type: string }, unknown];
  'classic.PreToolUse': [ToolEvent, ToolDecision];
  'ui.render': [unknown, unknown];
};

type Hook<E extends keyof Events> = (
  $: Api,
  e: Events[E][0],
  next: ((e: Events[E][0]) => Promise<Events[E][1]>) & { called?: boolean },
) => Events[E][1] | Promise<Events[E][1]>;

/** One request to a model. */
export type Step = { turnId: string; index: number; agentId?: string; model: string; effort?: string | number };
export type StepStream = AsyncGenerator<
  unknown,
  { usage: StepUsage | null; stopReason: string | null } & Record<string, unknown>
>;

type OnStep = (event: 'turn.step', hook: ($: Api, e: Step, next: (e: Step) => StepStream) => StepStream) => void;

export type On = OnStep & OnEvent;

type OnEvent = <E extends keyof Events>(
  event: E,
  ...hook: [Hook<E>] | [matcher: Record<string, string>, Hook<E>]
) => { catch(hook: Hook<E>): void };
