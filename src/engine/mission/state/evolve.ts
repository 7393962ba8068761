import { focusOf } from '../../jev/bands.ts';
import type { Receipt } from '../../jev/receipt.ts';
import type { Event, EventOf } from '../../journal/events.ts';
import { trackWork } from '../../proof/undone-work.ts';
import { clip } from '../../wording.ts';
import { evolveLeases, excuse } from './agents.ts';
import { adoptPlan, evolveFeature } from './features.ts';
import { checkOf, featureOf, type Mission, phaseOf, type Spent, union } from './mission.ts';

const unspent = (since: number): Spent => ({ since, steps: 0, blocks: 0, jevCalls: 0, costUsd: 0 });

export function begin({ type: _, ...started }: EventOf<'started'>, at: number): Mission {
  return {
    ...started,
    active: true,
    startedAt: at,
    resumedAt: at,
    features: [],
    leases: [],
    runs: [],
    phases: [{ phase: 'orchestrator', at }],
    awaited: [],
    base: started.tree,
    excused: {},
    outside: [],
    unseen: [],
    madeByChecks: [],
    images: [],
    outputs: [],
    checks: {},
    reports: [],
    flags: [],
    questions: [],
    answers: [],
    spoke: false,
    paused: false,
    stalls: 0,
    stuckStops: 0,
    refusedTasks: [],
    jev: { calls: 0, troubles: 0 },
    spent: unspent(at),
    costUsd: 0,
  };
}

const PROGRESS = new Set<Event['type']>(['planned', 'handed-off', 'reported', 'failed', 'advised', 'routed']);

/** Applies an event in place: copying a large mission for each of 100,000 events would make replay quadratic. */
export function evolve(m: Mission, event: Event, at: number): void {
  if (m.limit && m.limit.until <= at) recordLimit(m, { type: 'limited', ...m.limit }, at);
  evolveMission(m, event, at);
  trackWork(m, event);
  evolveLeases(m, event, at);
  evolveFeature(m, event, at);
  if (PROGRESS.has(event.type)) m.stalls = 0;
  const phase = phaseOf(m);
  if (m.phases.at(-1)?.phase !== phase) m.phases.push({ phase, at });
}

function evolveMission(m: Mission, event: Event, at: number): void {
  switch (event.type) {
    case 'resumed':
      Object.assign(m, { owner: event.owner, hostPid: event.hostPid, mode: event.mode, active: true, resumedAt: at });
      Object.assign(m, { endedAt: undefined, spoke: false, paused: false, awaited: [] });
      if (!event.renew) return;
      m.jev.halted = undefined;
      m.questions = m.questions.filter(({ kind }) => kind !== 'budget' && kind !== 'no-progress');
      renew(m, at);
      return;
    case 'exited':
      Object.assign(m, { active: false, endedAt: at });
      return;
    case 'finished':
      Object.assign(m, { active: false, completedAt: at, tree: event.tree, lastRefusal: undefined });
      return;
    case 'configured':
      Object.assign(m, { settings: event.settings, own: event.own });
      return;
    case 'proposed':
      m.proposal = event;
      return;
    case 'planned':
      m.proposal = undefined;
      m.planFile ??= event.file;
      adoptPlan(m, event.plan);
      return;
    case 'observed': {
      const paths = event.changes.map((change) => change.path);
      if (event.onlyOutput && m.passTree === m.base) m.passTree = event.tree;
      Object.assign(m, { tree: event.tree, base: event.tree, excused: {} });
      if (paths.length) Object.assign(m, { outside: union(m.outside, paths), unseen: union(m.unseen, paths) });
      return;
    }
    case 'checked':
      recordChecks(m, event);
      return;
    case 'excused':
      excuse(m, event.changes);
      return;
    case 'attached':
      m.images.push(event.file);
      return;
    case 'judged':
      recordJudgment(m, event.receipt);
      return;
    case 'reported':
      m.reports.push(event.report);
      if (event.report.verdict === 'PASS' && event.report.job !== 'tests-first')
        Object.assign(m, { passTree: event.report.tree, unseen: [] });
      return;
    case 'advised':
      if (!event.features.length) m.advice = event.text;
      return;
    case 'flagged':
      flag(m, event);
      return;
    case 'alerted':
      flag(m, event);
      m.alert = event.text;
      return;
    case 'limited':
      recordLimit(m, event, at);
      return;
    case 'asked':
      if (!m.questions.length) m.askedAt = at;
      m.questions.push(event.question);
      // The orchestrator's own question is on the screen already, even if the mission does not pause yet.
      if (event.question.kind === 'model') m.shown ??= event.question;
      return;
    case 'answered':
      recordAnswer(m, event, at);
      return;
    case 'remarked':
      for (const question of m.questions.slice(0, 1)) m.answers.push({ question, text: event.text, open: true });
      m.unheard = true;
      return;
    case 'on-branch':
      m.branch = event.branch;
      return;
    case 'output-found':
      m.outputs = union(m.outputs, event.paths);
      return;
    case 'withdrawn':
      m.questions = m.questions.filter(({ kind, feature }) => kind !== event.kind || feature !== event.feature);
      if (m.shown?.kind === event.kind) m.shown = undefined;
      if (event.kind === 'consent') m.proposal = undefined;
      return;
    case 'spoke':
      Object.assign(m, { spoke: 'now', paused: false });
      return;
    case 'turn-ended':
      Object.assign(m, { spoke: event.waiting && m.spoke ? 'earlier' : false, paused: event.paused, awaited: [] });
      if (event.paused) m.shown = m.questions[0];
      m.unheard = false;
      return;
    case 'task-refused':
      m.refusedTasks.push(event.task);
      return;
    case 'stop-refused':
      Object.assign(m, { stalls: m.stalls + 1, stuckStops: event.streak, lastRefusal: event.reason, paused: false });
      m.spent.blocks += 1;
      if (event.byJev) m.doubtedTree = m.tree;
      return;
  }
}

function flag(m: Mission, { feature, text }: Mission['flags'][number]): void {
  if (!m.flags.some((known) => known.feature === feature && known.text === text)) m.flags.push({ feature, text });
}

/** The wait is on no budget: the clock's start moves on by as much, and back again if the limit ends early. */
function recordLimit(m: Mission, { name, until, lease }: EventOf<'limited'>, at: number): void {
  m.spent.since += Math.max(until, at) - (m.limit?.until ?? at);
  m.limit = until > at ? { name, until } : undefined;
  // The runner and two hooks may each report the same dispatch.
  const run = m.runs.findLast(({ id }) => id === lease);
  if (run && !run.limited) m.spent.steps = Math.max(0, m.spent.steps - 1);
  if (run) run.limited = true;
}

function renew(m: Mission, at: number): void {
  Object.assign(m, { spent: unspent(at), limit: undefined, stalls: 0, stuckStops: 0 });
  for (const feature of m.features) feature.rounds = 0;
}

function recordAnswer(m: Mission, { text, approves = true }: EventOf<'answered'>, at: number): void {
  const question = m.questions.shift();
  if (!question) return;
  m.answers.push({ question, text });
  Object.assign(m, { spoke: false, paused: false, shown: undefined, proposal: undefined });
  // The wait for the person is on no budget.
  m.spent.since += at - Math.min(at, Math.max(m.askedAt ?? at, m.spent.since));
  Object.assign(m, { askedAt: at, stalls: 0 });
  if (approves) renew(m, at);
  const feature = featureOf(m, question.feature);
  if (feature) Object.assign(feature, { hold: undefined, iterations: 0, failures: [], look: undefined, looked: false });
}

function recordChecks(m: Mission, { before, tree, after, made, results }: EventOf<'checked'>): void {
  for (const result of results) {
    const known = checkOf(m, result.command);
    const everFailed = known?.everFailed || result.outcome === 'fail';
    if (known?.tree === before && (known.result.outcome === 'pass') !== (result.outcome === 'pass'))
      flag(m, {
        text: `\`${clip(result.command, 200)}\` both passed and failed on the same files, so it may be flaky.`,
      });
    m.checks[`$ ${result.command}`] = { result, tree, everFailed };
  }
  if (m.passTree === before) m.passTree = tree;
  m.tree = after;
  excuse(m, made);
  if (made.length)
    m.madeByChecks = union(
      m.madeByChecks,
      made.map((change) => change.path),
    );
}

function recordJudgment(m: Mission, receipt: Receipt): void {
  const { gate, rule, action, jev } = receipt;
  if (gate !== 'pre-tool' && gate !== 'injection')
    Object.assign(m, { lastGate: { gate, rule, action }, focus: focusOf(receipt) });
  m.jev.last = jev;
  if (!jev.ok && jev.cause === 'not-asked') return;
  m.jev.calls += 1;
  m.spent.jevCalls += 1;
  if (jev.ok) return;
  // A route has no hook of its own through which to tell the person, so the next gate's failure counts as the first.
  if (gate !== 'decision') m.jev.troubles += 1;
  if (jev.cause === 'key' || jev.cause === 'credit') m.jev.halted = jev.cause;
}
