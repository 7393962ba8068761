import { recheck } from '../../src/engine/checks/recheck.ts';
import { regressions } from '../../src/engine/checks/regressions.ts';
import { standingChecks } from '../../src/engine/checks/standing.ts';
import { decideHandoff } from '../../src/engine/gate/handoff.ts';
import { readHandoff, readReport } from '../../src/engine/gate/read-reply.ts';
import { decideRoute } from '../../src/engine/gate/route.ts';
import { decideStop, openStop } from '../../src/engine/gate/stop.ts';
import { eventSchema } from '../../src/engine/journal/events.ts';
import { hear } from '../../src/engine/mission/conversation/hear.ts';
import { admit } from '../../src/engine/mission/schedule/admit.ts';
import { cutShort, exit } from '../../src/engine/mission/schedule/endings.ts';
import { nextStep } from '../../src/engine/mission/schedule/next-step.ts';
import { upkeep } from '../../src/engine/mission/schedule/upkeep.ts';
import { writersOf } from '../../src/engine/mission/state/agents.ts';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { featureOf, featuresOf, ownChecks } from '../../src/engine/mission/state/feature.ts';
import { readPlan } from '../../src/engine/plan/read.ts';
import { DEFAULT_SETTINGS, withoutUserOnly } from '../../src/engine/settings/settings.ts';
import { union } from '../../src/engine/union.ts';
import { observation } from '../../src/engine/workspace/audit.ts';

const NO_JEV = { ok: false, cause: 'not-asked', detail: 'no key' };

export function planOf(written, includes = {}) {
  const read = readPlan(JSON.stringify(written), (path) => JSON.stringify(includes[path]));
  if (!read.ok) throw new Error(read.problems.join('\n'));
  return read.value.plan;
}

/** The engine in a project that exists only in memory. It calls the engine in the order that `src/app` does. */
export function world(plan, settings = {}, mode = 'interactive') {
  const driver = { owner: 'session', mode };
  const started = {
    type: 'started',
    id: 'm',
    task: 'The task',
    tree: 't0',
    settings: { ...withoutUserOnly(DEFAULT_SETTINGS), ...settings },
    own: {},
    ...driver,
  };
  const m = begin(structuredClone(started), 0);
  const journal = [{ at: 0, event: started }];
  const edits = [];
  const w = {
    m,
    journal,
    now: 0,
    red: new Set(),
    jev: NO_JEV,
    tree: () => `t${edits.length}`,
    step: () => nextStep(m, w.now),
  };
  const consultation = () => ({ jev: w.jev, policy: m.settings.jev });
  const since = (tree) => [
    ...new Map(edits.slice(Number(tree.slice(1))).map((change) => [change.path, change])).values(),
  ];

  function record(events) {
    for (const event of events) {
      const stored = eventSchema.parse(event);
      journal.push({ at: w.now, event: structuredClone(stored) });
      evolve(m, stored, w.now);
    }
  }
  function commit(events) {
    w.now += 1;
    record(events);
    for (let due = upkeep(m, w.now), rounds = 0; due.length; due = upkeep(m, w.now)) {
      if (++rounds > 100) throw new Error('Upkeep never settles.');
      record(due);
    }
  }
  function check(commands) {
    const results = commands.map((command) => {
      const red = w.red.has(command);
      return {
        command,
        outcome: red ? 'fail' : 'pass',
        ms: 1,
        output: red ? 'boom' : '',
        failing: [],
        errors: [],
        signature: red ? command : '',
      };
    });
    const tree = w.tree();
    if (results.length) commit([{ type: 'checked', before: tree, tree, after: tree, made: [], results }]);
    return results;
  }
  const observe = () => commit(observation(m, w.tree(), since(m.base)));
  function advance() {
    for (let step = w.step(), rounds = 0; step.kind === 'recheck' || step.kind === 'decide'; step = w.step()) {
      if (++rounds > 100) throw new Error('The engine’s own steps never end.');
      if (step.kind === 'decide') commit(decideRoute(m, featureOf(m, step.feature), consultation()));
      else commit(recheck(m, check(union(...featuresOf(m, step.features).map(({ deferred }) => deferred)))));
    }
  }

  commit([{ type: 'planned', plan }]);
  advance();
  return Object.assign(w, {
    commit,
    statuses: () => Object.fromEntries(m.features.map(({ spec, status }) => [spec.id, status])),
    /** Changes a file. `red` is then the set of checks that fail. */
    edit(path, red = [...w.red]) {
      edits.push({ path, kind: 'modified', blob: `b${edits.length}`, added: 1, removed: 0 });
      w.red = new Set(red);
    },
    dispatch(role, features) {
      const early = admit(m, { role, features }, w.now);
      if (!early.ok) return early;
      if (role !== 'adviser') {
        observe();
        const quiet = !writersOf(m).length;
        const results = check(
          union(featuresOf(m, early.offer.features).flatMap(ownChecks), quiet ? standingChecks(m) : []),
        );
        if (quiet) commit(regressions(m, results));
      }
      const admission = admit(m, { role, features }, w.now);
      if (!admission.ok) return admission;
      const id = `lease${journal.length}`;
      commit([
        { type: 'leased', grant: { ...admission.offer, id, tree: w.tree(), model: 'opus' } },
        { type: 'bound', lease: id, agent: id, background: false },
      ]);
      return { ok: true, lease: m.leases.at(-1) };
    },
    reply(lease, fields) {
      if (lease.role === 'adviser') {
        commit([
          { type: 'advised', features: lease.features, text: 'Try another way.' },
          { type: 'released', lease: lease.id, how: 'advised', changes: [] },
        ]);
        return {};
      }
      const json = JSON.stringify({ summary: 'Done.', verdict: 'PASS', ...fields });
      const claim = fields
        ? lease.role === 'worker'
          ? readHandoff(`HANDOFF: ${json}`)
          : readReport(`REPORT: ${json}`)
        : readHandoff('Done!');
      const results = check(claim.ok ? requiredChecks(m, lease) : []);
      const evidence = {
        claim,
        changes: since(lease.tree),
        tree: w.tree(),
        results,
        busy: writersOf(m).length > 1,
        flags: [],
      };
      const decision = decideHandoff(m, lease, evidence, consultation());
      commit(decision.events);
      if (!decision.refusal && !lease.beside.length) observe();
      advance();
      return decision;
    },
    kill(lease) {
      commit(cutShort([lease], 'was killed'));
      advance();
    },
    stop(message = 'All done.') {
      if (!m.active) return;
      const opened = openStop(m, { message, running: m.leases.map(({ agent }) => agent) });
      commit(opened.events);
      if (opened.outcome === 'pause') commit([{ type: 'turn-ended', paused: true }]);
      if (opened.outcome !== 'judge') return;
      advance();
      observe();
      const proof = w.step().kind === 'finish' ? { tree: w.tree(), results: check(standingChecks(m)) } : undefined;
      commit(regressions(m, proof?.results ?? []));
      if (!m.questions.length) commit(decideStop(m, proof, consultation(), w.now).events);
    },
    say(words) {
      if (!m.active) return;
      commit(hear(m, words, 'command').events);
      advance();
    },
    exit: () => commit(exit(m)),
    resume() {
      if (m.completedAt) return;
      commit([...cutShort(m.leases, 'its session ended'), { type: 'resumed', renew: true, ...driver }]);
      advance();
    },
  });
}
