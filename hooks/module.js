// src/module/draw.ts
var STYLES = {
  strong: { bold: true },
  quiet: { dimColor: true },
  accent: { color: "suggestion" },
  good: { color: "success" },
  bad: { color: "error" },
  waiting: { color: "warning" }
};
var drawLine = ({ Text }, line, wrap = false) => h(
  Text,
  { wrap: wrap ? "wrap" : "truncate-end" },
  ...line.map(({ text, tone }) => h(Text, tone ? STYLES[tone] : {}, text))
);
var drawSection = (ui, { title, lines, wrap }) => h(
  ui.Box,
  { flexDirection: "column" },
  drawLine(ui, [{ text: title, tone: "strong" }]),
  ...lines.map((line) => drawLine(ui, line, wrap))
);
var drawKeys = (ui, text) => drawLine(ui, [{ text, tone: "quiet" }]);
var drawButton = (ui, label, onPress, autoFocus = true) => h(
  ui.Box,
  { flexShrink: 0, gap: 1 },
  h(ui.Button, { label, onPress, ...autoFocus && { autoFocus } }),
  ...autoFocus ? [drawKeys(ui, "ctrl+x tab")] : []
);
var drawChoices = (ui, { id, choices }, { answer }) => h(
  ui.Box,
  { flexWrap: "wrap", columnGap: 1 },
  ...choices.map(
    ({ word, label }, index) => h(ui.Button, { key: `${id}/${index}`, label, onPress: () => answer(id, word) })
  ),
  drawKeys(ui, "ctrl+x tab, tab, enter")
);
function drawBand(ui, { band, asking }, actions) {
  const line = h(ui.Box, { flexShrink: 1 }, drawLine(ui, band));
  return h(
    ui.Box,
    { flexDirection: "column" },
    h(ui.Box, { gap: 2 }, line, drawButton(ui, "Details", actions.open)),
    ...asking?.inBand ? [drawLine(ui, asking.inBand, true), drawChoices(ui, asking, actions)] : []
  );
}
function drawPane(ui, view, actions) {
  if (!view) return drawLine(ui, [{ text: "Nothing to show. /mission-status tells more." }], true);
  const { pane, asking, active } = view;
  const sections = pane.map((section) => drawSection(ui, section));
  const buttons = [
    ...asking ? [drawChoices(ui, asking, actions)] : [],
    ...active ? [drawButton(ui, "Stop the mission", actions.stop, !asking)] : []
  ];
  return h(ui.Box, { flexDirection: "column", gap: 1 }, ...sections.toSpliced(asking ? 2 : 1, 0, ...buttons));
}

// src/engine/host/notifications.ts
var BUTTON_NOTICE = "[MISSION] The person answered with a button.";

// src/module/judged-calls.ts
function trackJudgedCalls(host) {
  const inFlight = /* @__PURE__ */ new Map();
  let published;
  let queue = Promise.resolve();
  function currentValue() {
    const judged = [...inFlight].filter(([, signature]) => signature);
    return judged.length === inFlight.size ? judged[0]?.[1] : judged.map(([id]) => id).join(" ") || void 0;
  }
  async function write() {
    const value = currentValue();
    if (value === published) return;
    const { deny } = await host.setJudged(value);
    if (!deny) published = value;
    else if (published) throw new Error(deny);
  }
  function publish() {
    const done = queue.then(write);
    queue = done.catch(() => {
    });
    return done;
  }
  return {
    enter(id, signature) {
      inFlight.set(id, signature);
      return publish();
    },
    leave(id) {
      inFlight.delete(id);
      void publish();
    }
  };
}

// src/module/connection.ts
var ANSWER_TIMEOUT_MS = 5e3;
var hookServerCommand = (root) => [
  "node",
  "--optimize-for-size",
  `${root}/dist/hook-server.cjs`
];
async function connect(host, env) {
  const child = await host.open(hookServerCommand(env.CLAUDE_PLUGIN_ROOT ?? ""), env);
  const waiting = /* @__PURE__ */ new Map();
  let sent = 0;
  let alive = true;
  function settle({ id, body }) {
    waiting.get(id)?.resolve(body);
    waiting.delete(id);
  }
  function close() {
    if (alive) host.close(child).catch(() => {
    });
    alive = false;
    for (const id of waiting.keys()) settle({ id });
  }
  async function listen() {
    let unfinished = "";
    for (let piece = await host.read(child); "text" in piece; piece = await host.read(child)) {
      if (piece.stream !== "stdout") continue;
      const lines = (unfinished + piece.text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) settle(JSON.parse(line));
    }
  }
  listen().then(close, close);
  return {
    ask: (topic, body) => new Promise((resolve) => {
      if (!alive) return resolve(void 0);
      const id = ++sent;
      waiting.set(id, { since: Date.now(), resolve });
      host.send(child, `${JSON.stringify({ id, topic, body })}
`).catch(() => settle({ id }));
    }),
    isAlive() {
      const [oldest] = waiting.values();
      if (oldest && Date.now() - oldest.since > ANSWER_TIMEOUT_MS) close();
      return alive;
    },
    close
  };
}

// src/engine/host/timers.ts
var LIFTED = {
  /** On an agent that shows no progress. A day, like the hooks' own timeout. */
  CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: "86400000",
  /** On `claude -p`'s wait for its agents. */
  CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: "0"
};

// src/module/timers.ts
function override({ get, set }, value) {
  let own;
  return async (on) => {
    if (on === !!own) return;
    const before = own;
    own = on ? { value: await get() } : void 0;
    await set(before ? before.value : value);
  };
}
function timersOn(host) {
  const timers = [
    override(host.stallTimeout, LIFTED.CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS),
    override(host.waitCeiling, LIFTED.CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS)
  ];
  return (lifted) => Promise.all(timers.map((timer) => timer(lifted)));
}

// src/module/session.ts
var TICK_MS = 1e3;
var MAX_STARTS = 4;
async function startServer(host, sessionId) {
  const [env, { transcriptPath, agentType }] = await Promise.all([host.hookEnv(), host.info()]);
  return {
    connection: await connect(host, env),
    // A nested `claude` inherits the variable, and may even resume this session, but has a process of its own.
    signature: `${env.CLAUDE_PID}:${sessionId}`,
    base: {
      hook_event_name: "PreToolUse",
      session_id: sessionId,
      transcript_path: transcriptPath,
      agent_type: agentType
    }
  };
}
function trackSession(host, isSeen) {
  const liftTimers = timersOn(host);
  let server;
  let view;
  let ticker;
  let withholds;
  let starts = 0;
  let queue = Promise.resolve();
  function show(next) {
    if (JSON.stringify(next) === JSON.stringify(view)) return;
    if (next?.need && next.need !== view?.need) host.toast(`Mission needs you: ${next.need}`);
    if (view && next?.alert && next.alert !== view.alert) host.toast(next.alert);
    view = next;
    host.redraw();
  }
  function stopServer() {
    server?.connection.close();
    ticker?.cancel();
    [server, ticker, starts] = [void 0, void 0, 0];
  }
  async function sayWhoWithholds() {
    const signature = server?.connection.isAlive() ? server.signature : void 0;
    if (signature !== withholds) await host.setWithholds(signature);
    withholds = signature;
  }
  async function refresh() {
    if (server && isSeen()) show(await server.connection.ask("view", null));
  }
  async function step() {
    const sessionId = await host.session();
    if (server && server.base.session_id !== sessionId) stopServer();
    const onMission = await host.hasMarker(sessionId);
    await liftTimers(onMission);
    if (!onMission) return refresh().finally(stopServer);
    ticker ??= host.every(TICK_MS, tick);
    if (!server?.connection.isAlive() && starts++ < MAX_STARTS) server = await startServer(host, sessionId);
    await refresh();
  }
  function sync() {
    queue = queue.then(step).finally(sayWhoWithholds).catch(() => {
    });
    return queue;
  }
  function tick() {
    server?.connection.isAlive();
    void sync();
  }
  return {
    server: () => server,
    view: () => view,
    sync,
    reset() {
      stopServer();
      show(void 0);
    }
  };
}

// src/engine/secrets/withheld.ts
var WITHHELD = "[secret withheld by Mission]";
var QUIET_TOOLS = ["Write", "Edit", "Agent", "Task"];
function withheld(value, texts) {
  let found = false;
  const mask = (each) => {
    if (Array.isArray(each)) return each.map(mask);
    if (typeof each === "object" && each !== null)
      return Object.fromEntries(Object.entries(each).map(([key, inner]) => [key, mask(inner)]));
    if (typeof each !== "string") return each;
    const clean = texts.reduce((rest, text) => rest.replaceAll(text, WITHHELD), each);
    found ||= clean !== each;
    return clean;
  };
  const masked = texts.length ? mask(value) : value;
  return found ? masked : void 0;
}

// src/module/withhold.ts
function withholdingOn(session) {
  let texts = [];
  return async (tool, outcome) => {
    const connection = session.server()?.connection;
    if (!connection || QUIET_TOOLS.includes(tool)) return outcome;
    texts = await connection.ask("secrets", null) ?? texts;
    const { isError, text, result, context } = outcome;
    return withheld(isError ? { deny: text } : { result, context }, texts) ?? outcome;
  };
}

// src/module/handlers.ts
function joined({ deny, ask, context }, others) {
  const notes = context ? { additionalContext: [context, ...others.additionalContext ?? []] } : {};
  if (others.deny !== void 0 || !(deny || ask)) return { ...others, ...notes };
  const { allow: _allow, ask: _ask, ...rest } = others;
  return { ...rest, ...notes, ...deny ? { deny } : { ask } };
}
function createHandlers(host, isSeen) {
  const session = trackSession(host, isSeen);
  const judged = trackJudgedCalls(host);
  async function ask({ connection, base }, event, caller) {
    const { tool: tool_name, tool_use_id, ...tool_input } = event;
    if (caller.agent && !caller.type) return void 0;
    const agent = caller.agent && { agent_id: caller.agent, agent_type: caller.type };
    return connection.ask("judge", { ...base, ...agent, cwd: await caller.cwd, tool_name, tool_use_id, tool_input });
  }
  async function judge(event, caller, others) {
    const id = event.tool_use_id;
    const server = session.server();
    try {
      const [reply] = server && caller ? await Promise.all([ask(server, event, caller), judged.enter(id, server.signature)]) : [];
      if (!reply) await judged.enter(id, void 0);
      return joined(reply ?? {}, await others());
    } finally {
      judged.leave(id);
    }
  }
  const callerNow = (agent, type) => ({
    agent,
    type,
    cwd: host.cwd().catch(() => void 0)
  });
  async function stop(turn) {
    await session.sync();
    const agents = session.view()?.agents ?? [];
    const outcome = await session.server()?.connection.ask("stop", null);
    if (!outcome) return host.toast("The mission could not be stopped from here. Type /exit-mission.");
    host.toast(outcome);
    await Promise.allSettled([turn && host.abortTurn(turn), ...agents.map(host.stopAgent), session.sync()]);
  }
  async function answer(question, choice) {
    const answered = await session.server()?.connection.ask("answer", { question, choice });
    if (answered)
      void host.wake(BUTTON_NOTICE, `Pressed "${choice}"`).catch(() => host.toast('Answered. Type "continue".'));
    else host.toast(answered === false ? "That question is closed already." : "That did not work. Type your answer.");
    await session.sync();
  }
  return { ...session, callerNow, judge, answer, withhold: withholdingOn(session), stop, openPane: host.openPane };
}

// src/module/host.ts
var PANE_ROWS = 36;
var TOAST_MS = 1e4;
function hostOf($) {
  return {
    session: () => $.session.id(),
    /** Within a tool call's hook, the calling agent's own folder. */
    cwd: () => $.session.cwd(),
    info: () => $.session.info(),
    hookEnv: () => $.process.hookEnv(),
    isOff: async () => await $.env.get("MISSION_MODS") === "off",
    async hasMarker(session) {
      const home = await $.env.get("HOME") || await $.env.get("USERPROFILE");
      return $.fs.exists(`${home}/.mission/sessions/${session}`);
    },
    stallTimeout: {
      get: () => $.env.get("CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS"),
      set: (value) => $.env.set("CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS", value)
    },
    waitCeiling: {
      get: () => $.env.get("CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS"),
      set: (value) => $.env.set("CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS", value)
    },
    setJudged: (value) => $.env.set("MISSION_JUDGED", value),
    setWithholds: (value) => $.env.set("MISSION_WITHHOLDS", value),
    every: (ms, tick) => $.clock.every(ms, tick),
    open: (argv, env) => $.process.open({ argv, env }),
    send: ({ token }, text) => $.process.send({ token, text }),
    read: ({ token }) => $.process.read({ token }),
    close: ({ token }) => $.process.close({ token }),
    abortTurn: (turnId) => $.turn.abort({ turnId }),
    stopAgent: (id) => $.tool.call({ tool: "TaskStop", task_id: id }),
    /** Starts a turn once the session is idle. `consent` names the press that it follows from. */
    wake: (text, consent) => $.prompt.submit({ text, consent }),
    redraw: () => $.ui.invalidate("ui.render"),
    toast: (text) => $.ui.toast(text, { timeoutMs: TOAST_MS }),
    openPane: () => $.ui.open({ id: "mission", title: "Mission", closeOnEscape: true, rows: PANE_ROWS })
  };
}

// src/module/module.ts
var UNJUDGED = "[MISSION GUARD] guard-failed: The call was not judged, so it is refused. Try it again.";
function register(on) {
  const agentTypes = /* @__PURE__ */ new Map();
  const callers = /* @__PURE__ */ new Map();
  let handlers;
  let mainTurn;
  let seen = false;
  on("session.start", async ($, e, next) => {
    const host = hostOf($);
    await Promise.all([host.setJudged(void 0), host.setWithholds(void 0)]);
    if (await host.isOff()) return next(e);
    handlers = createHandlers(host, () => seen);
    await handlers.sync();
    return next(e);
  });
  on("session.end", (_$, e, next) => {
    handlers?.reset();
    return next(e);
  });
  on("classic.SessionStart", (_$, e, next) => next(e).finally(() => handlers?.sync()));
  on("turn.start", async (_$, e, next) => {
    if (!e.agentId) {
      mainTurn = e.turnId;
      await handlers?.sync();
    }
    return next(e);
  });
  on("classic.SubagentStart", (_$, e, next) => {
    agentTypes.set(e.agent_id, e.agent_type);
    return next(e);
  });
  on("tool.call", (_$, e, next) => {
    if (!handlers) return next(e);
    const { server, callerNow, withhold } = handlers;
    if (server()) callers.set(e.tool_use_id, callerNow(e.agentId, e.agentId && agentTypes.get(e.agentId)));
    return next(e).finally(() => callers.delete(e.tool_use_id)).then((outcome) => withhold(e.tool, outcome));
  });
  on(
    "classic.PreToolUse",
    (_$, e, next) => handlers ? handlers.judge(e, callers.get(e.tool_use_id), () => next(e)) : next(e)
  ).catch((_$, e, next) => handlers?.server() ? { deny: UNJUDGED } : next(e));
  const actions = {
    open: () => handlers?.openPane(),
    stop: () => handlers?.stop(mainTurn),
    answer: (question, choice) => handlers?.answer(question, choice)
  };
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    seen = true;
    const view = handlers?.view();
    return view?.active ? drawBand($.ui.resolve(e), view, actions) : next(e);
  });
  on(
    "ui.render",
    { component: "Pane", requestId: "mission" },
    ($, e) => drawPane($.ui.resolve(e), handlers?.view(), actions)
  );
}
export {
  register
};
