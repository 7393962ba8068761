// src/engine/host/agent-type.ts
function roleOfType(type) {
  return /^(?:mission:)?mission-(worker|validator|adviser)$/.exec(type ?? "")?.[1];
}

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
var drawChoices = (ui, { id, choices }, { answer: answer2 }) => h(
  ui.Box,
  { flexWrap: "wrap", columnGap: 1 },
  ...choices.map(
    ({ word, label }, index) => h(ui.Button, { key: `${id}/${index}`, label, onPress: () => answer2(id, word) })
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
var WAKE_NOTICE = "[MISSION] The engine needs the orchestrator.";
var QUIET_NOTICE = "[MISSION] The engine has news for the person.";

// src/module/connection.ts
var ANSWER_TIMEOUT_MS = 5e3;
var hookServerCommand = (root) => [
  "node",
  "--optimize-for-size",
  `${root}/dist/hook-server.cjs`
];
async function* linesFrom(host, child) {
  let unfinished = "";
  for (let piece = await host.read(child); "text" in piece; piece = await host.read(child)) {
    if (piece.stream !== "stdout") continue;
    const lines = (unfinished + piece.text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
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
    for await (const response of linesFrom(host, child)) settle(response);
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

// src/module/dispatcher.ts
var AFTER_RESET_MS = 1e3;
var REPORT_PATIENCE_MS = 4e3;
function dispatcherOn(host, turns, { isSeen, beforeEach }) {
  const agents = /* @__PURE__ */ new Set();
  const watchers = /* @__PURE__ */ new Map();
  const due = [];
  const waiting = [];
  let arrived = () => {
  };
  let retry;
  let broken = false;
  async function spawn(child, { id, spawn: agent }) {
    const { agentId, deny } = await host.ruleAgainst(agent).then((rule) => rule ? { deny: `The person has a permission rule, ${rule}` } : host.spawn(agent)).catch((error) => ({ deny: error.message }));
    if (agentId) agents.add(agentId);
    const answer2 = { id, refusal: agentId ? void 0 : deny ?? "No agent was started." };
    await host.send(child, `${JSON.stringify(answer2)}
`);
  }
  async function runDriver(occasion) {
    const [env, { transcriptPath: transcript }] = await Promise.all([host.hookEnv(), host.info(), beforeEach()]);
    const request = { occasion, busy: turns.isBusy(), transcript };
    const child = await host.open(["node", `${env.CLAUDE_PLUGIN_ROOT}/dist/driver.cjs`, JSON.stringify(request)], env);
    try {
      for await (const line of linesFrom(host, child)) {
        if ("done" in line) return line.done;
        if ("failed" in line) throw new Error(line.failed);
        if ("show" in line) host.log(line.show);
        else spawn(child, line).catch(() => {
        });
      }
      throw new Error("Its process ended.");
    } finally {
      host.close(child).catch(() => {
      });
    }
  }
  async function giveUp(error) {
    broken = true;
    await host.setModule(void 0);
    host.log(`[MISSION] The engine cannot start agents, so the orchestrator will. ${error.message}`);
    return { wake: true };
  }
  function startTurn({ wake, pause }) {
    if (wake) void turns.wake();
    else if (pause) void turns.quietly(Promise.resolve(isSeen() ? "Waiting." : pause));
  }
  async function take(occasion) {
    if (!await host.hasMarker(await host.session())) return;
    const isOurs = occasion.kind === "agent-ended" && agents.has(occasion.notice.agent);
    const next = broken ? { wake: isOurs } : await runDriver(occasion).catch(giveUp);
    if (occasion.kind === "agent-ended") watchers.get(occasion.notice.agent)?.();
    if (!turns.isBusy()) startTurn(next);
    if (!next.retryAt) return;
    retry?.cancel();
    retry = host.after(next.retryAt + AFTER_RESET_MS - Date.now(), () => void hear({ kind: "limit-over" }));
  }
  function hear(occasion) {
    return new Promise((done) => {
      due.push(occasion);
      waiting.push(done);
      arrived();
    });
  }
  async function serve() {
    for (; ; ) {
      for (let next = due.shift(); next; next = due.shift()) await take(next).catch(() => {
      });
      for (const done of waiting.splice(0)) done();
      await new Promise((resolve) => {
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
      const recorded = new Promise((resolve) => {
        watchers.set(agent, resolve);
        host.after(REPORT_PATIENCE_MS, resolve);
      });
      await turns.quietly(recorded.then(() => "An agent was cut short."));
    }
  };
}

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

// src/module/meter.ts
var EVERY_MS = 1e4;
function meterOn(host, session, stopAgent) {
  let unrecorded = /* @__PURE__ */ new Map();
  let ledger;
  let leftUsd;
  let timer;
  async function flush() {
    timer?.cancel();
    const used = [...unrecorded.values()];
    [unrecorded, timer] = [/* @__PURE__ */ new Map(), void 0];
    const answer2 = used.length ? await session.server()?.connection.ask("used", used) : void 0;
    if (!answer2) return;
    leftUsd = answer2.leftUsd;
    await Promise.allSettled(answer2.stop.map(stopAgent));
  }
  return {
    flush,
    async open() {
      const server = session.server();
      if (ledger?.server !== server) ledger = { server, usd: await host.costUsd() };
    },
    async count(agent, usage) {
      const usd = await host.costUsd();
      if (!ledger) return;
      const sum = unrecorded.get(agent) ?? { agent, requests: 0, tokens: 0, costUsd: 0 };
      const costUsd = Math.max(0, usd - ledger.usd);
      const { model, input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
      const tokens = input_tokens + output_tokens + cache_read_input_tokens + cache_creation_input_tokens;
      ledger.usd += costUsd;
      unrecorded.set(agent, {
        agent,
        model,
        requests: sum.requests + 1,
        tokens: sum.tokens + tokens,
        costUsd: sum.costUsd + costUsd
      });
      if (leftUsd !== void 0) leftUsd -= costUsd;
      if (leftUsd !== void 0 && leftUsd <= 0) return flush();
      timer ??= host.after(EVERY_MS, () => void flush());
    }
  };
}

// src/module/requests.ts
function requestsOn(session, meter, turns, dispatcher) {
  return async function* (step, send) {
    const own = turns.replyTo(step);
    if (own) return yield* own;
    const { agentId, model, effort } = step;
    const asked = agentId ? void 0 : session.server()?.connection.ask("model", model);
    const [chosen] = await Promise.all([asked, meter.open()]);
    const result = yield* send({
      ...step,
      model: chosen?.model ?? model,
      effort: effort && (chosen?.effort ?? effort)
    });
    if (result.usage) await meter.count(agentId, result.usage);
    if (agentId && !result.stopReason) await dispatcher.beforeCutShort(agentId);
    if (!agentId && result.stopReason !== "tool_use") await meter.flush();
    return result;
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

// src/module/turns.ts
async function* answer({ turnId, index }, reply) {
  const [text, stop] = [await reply, { stopReason: "end_turn", usage: null }];
  yield { kind: "text", index: 0, text };
  yield { kind: "stop", ...stop };
  return { turnId, index, answer: text, toolUses: [], ...stop };
}
function turnsOn(host) {
  let busy = false;
  let current;
  let quietReply = Promise.resolve("");
  async function start(notice) {
    busy = true;
    await host.wake(notice).catch(() => {
      busy = false;
      host.log('[MISSION] Paused. "continue" goes on.');
    });
  }
  return {
    isBusy: () => busy,
    running: () => current?.id,
    began({ turnId, text }) {
      busy = true;
      current = { id: turnId, isQuiet: text.includes(QUIET_NOTICE) };
    },
    ended() {
      [busy, current] = [false, void 0];
    },
    wake: () => start(WAKE_NOTICE),
    quietly(reply) {
      quietReply = reply;
      return start(QUIET_NOTICE);
    },
    replyTo: (step) => step.turnId === current?.id && current.isQuiet && step.index === 0 ? answer(step, quietReply) : void 0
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
function joined({ allow, deny, ask, context }, others) {
  const notes = context ? { additionalContext: [context, ...others.additionalContext ?? []] } : {};
  if (others.deny !== void 0) return { ...others, ...notes };
  if (!(deny || ask)) return { ...others, ...notes, ...allow && others.ask === void 0 && { allow: true } };
  const { allow: _allow, ask: _ask, ...rest } = others;
  return { ...rest, ...notes, ...deny ? { deny } : { ask } };
}
function createHandlers(host, isSeen) {
  const session = trackSession(host, isSeen);
  const judged = trackJudgedCalls(host);
  const meter = meterOn(host, session, (agent) => dispatcher.beforeCutShort(agent).then(() => host.stopAgent(agent)));
  const turns = turnsOn(host);
  const dispatcher = dispatcherOn(host, turns, { isSeen, beforeEach: meter.flush });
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
  async function stop() {
    const turn = turns.running();
    await session.sync();
    const agents = session.view()?.agents ?? [];
    const outcome = await session.server()?.connection.ask("stop", null);
    if (!outcome) return host.toast("The mission could not be stopped from here. Type /exit-mission.");
    host.toast(outcome);
    await Promise.allSettled([turn && host.abortTurn(turn), ...agents.map(host.stopAgent), session.sync()]);
  }
  async function answer2(question, choice) {
    const answered = await session.server()?.connection.ask("answer", { question, choice });
    if (answered === "engine") void dispatcher.hear({ kind: "answered" });
    else if (answered === "orchestrator")
      void host.wake(BUTTON_NOTICE, `Pressed "${choice}"`).catch(() => host.toast('Answered. Type "continue".'));
    else host.toast(answered ? "That question is closed already." : "That did not work. Type your answer.");
    await session.sync();
  }
  return {
    ...session,
    dispatcher,
    request: requestsOn(session, meter, turns, dispatcher),
    turns,
    callerNow,
    judge,
    answer: answer2,
    withhold: withholdingOn(session),
    stop,
    openPane: host.openPane
  };
}

// src/module/host.ts
var PANE_ROWS = 36;
var LOG_PART = /[\s\S]{1,1900}(?:\n|$)|[\s\S]{1,1900}/gu;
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
    setModule: (value) => $.env.set("MISSION_MODULE", value),
    costUsd: async () => (await $.session.usage()).cost?.usd ?? 0,
    spawn: (request) => $.agent.spawn(request),
    /** The host holds a plugin's agents to none of the person's permission rules. Its own check misses those for one type. */
    async ruleAgainst({ subagentType: subagent_type, ...input }) {
      const [{ decision, rule }, { permissions }] = await Promise.all([
        $.tool.check({ tool: "Agent", input: { ...input, subagent_type } }),
        $.settings.read()
      ]);
      return decision !== "allow" && rule || permissions?.deny?.find((each) => each.endsWith(`(${subagent_type})`));
    },
    after: (ms, tick) => $.clock.after(Math.max(0, ms), tick),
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
    /** The terminal cuts a long text, which may hold commands to approve. */
    log(text) {
      for (const [part] of text.matchAll(LOG_PART)) $.ui.log(part.replace(/\n$/, ""));
    },
    toast: (text) => $.ui.toast(text, { timeoutMs: TOAST_MS }),
    openPane: () => $.ui.open({ id: "mission", title: "Mission", closeOnEscape: true, rows: PANE_ROWS })
  };
}
async function waitInHook({ open, read, close }, work) {
  const idler = await open(["node", "-e", "process.stdin.resume()"], {});
  read(idler).catch(() => {
  });
  await work.finally(() => close(idler).catch(() => {
  }));
}

// src/module/module.ts
var UNJUDGED = "[MISSION GUARD] guard-failed: The call was not judged, so it is refused. Try it again.";
var TURN_ENDINGS = {
  answer: "turn-ended",
  aborted: "turn-interrupted",
  refusal: "turn-failed",
  error: "turn-failed"
};
function register(on) {
  const agentTypes = /* @__PURE__ */ new Map();
  const callers = /* @__PURE__ */ new Map();
  let handlers;
  let seen = false;
  on("session.start", async ($, e, next) => {
    const host = hostOf($);
    await Promise.all([host.setJudged(void 0), host.setWithholds(void 0), host.setModule(void 0)]);
    if (await host.isOff()) return next(e);
    handlers = createHandlers(host, () => seen);
    await Promise.all([handlers.sync(), host.setModule((await host.hookEnv()).CLAUDE_PID)]);
    return next(e);
  });
  on("session.end", (_$, e, next) => {
    handlers?.reset();
    return next(e);
  });
  on("classic.SessionStart", (_$, e, next) => next(e).finally(() => handlers?.sync()));
  on("turn.start", async (_$, e, next) => {
    if (!e.agentId) {
      handlers?.turns.began(e);
      await handlers?.sync();
    }
    return next(e);
  });
  on("turn.step", async function* (_$, e, next) {
    return yield* handlers?.server() ? handlers.request(e, next) : next(e);
  });
  on("turn.complete", async ($, e, next) => {
    if (e.agentId || !handlers) return next(e);
    const result = await next(e);
    handlers.turns.ended();
    if (handlers.server()) await waitInHook(hostOf($), handlers.dispatcher.hear({ kind: TURN_ENDINGS[e.reason] }));
    return result;
  });
  on("agent.report", async ($, e, next) => {
    if (!handlers || !roleOfType(e.subagentType)) return next(e);
    const { hear, started } = handlers.dispatcher;
    const notice = { agent: e.agentId, status: e.status === "stopped" ? "killed" : e.status };
    await waitInHook(hostOf($), hear({ kind: "agent-ended", notice }));
    return started(e.agentId) ? { consumed: "Mission has judged and recorded it." } : next(e);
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
    stop: () => handlers?.stop(),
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
