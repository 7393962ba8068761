import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL_VERSION } from '../../src/engine/journal/events.ts';
import { readPlan } from '../../src/engine/plan/read.ts';
import { DEFAULT_SETTINGS, withoutUserOnly } from '../../src/engine/settings/settings.ts';
import { writeTree } from '../../src/scripted/project.ts';

const tree = 'abc';
const policy = { mode: 'enforce', thresholds: DEFAULT_SETTINGS.jev.thresholds };
const facts = {
  success: true,
  failure: false,
  repeat: false,
  streak: 0,
  refusalsLeft: 3,
  jevSpent: false,
  escalations: [],
};

export const checked = (command, output = '') => ({
  type: 'checked',
  ...{ before: tree, tree, after: tree, made: [] },
  results: [{ command, outcome: output ? 'fail' : 'pass', ms: 40, output, failing: [], errors: [], signature: '' }],
});

export const judged = (features, answers, more = {}) => ({
  type: 'judged',
  receipt: {
    ...{ gate: 'handoff', features, facts, policy, rule: 'sound', action: 'accept' },
    jev: { ok: true, model: 'jev-scripted', answers, ms: 300, tokens: 900 },
    ...more,
  },
});

export const nouls = (values) =>
  Object.fromEntries(Object.entries(values).map(([id, noul]) => [id, { type: 'noul', noul }]));

/** Writes a journal by hand, for missions that would take too long to play. Each entry comes `seconds` after the last. */
export function journalAt(cwd, { task = 'Build it', id = 'm1', ...written }) {
  const read = readPlan(JSON.stringify(written), () => undefined);
  if (!read.ok) throw new Error(read.problems.join('\n'));
  let at = Date.UTC(2026, 0, 5, 9);
  let leases = 0;
  writeTree(cwd, { '.mission/journal.jsonl': '' });
  function add(seconds, ...events) {
    at += seconds * 1000;
    appendFileSync(join(cwd, '.mission/journal.jsonl'), `${JSON.stringify({ v: JOURNAL_VERSION, at, events })}\n`);
  }
  function lease(role, features) {
    const grant = {
      id: `l${++leases}`,
      role,
      job: role === 'worker' ? 'build' : 'judge',
      features,
      tree,
      model: 'opus',
    };
    add(4, { type: 'leased', grant }, { type: 'bound', lease: grant.id, agent: `a${leases}`, background: false });
    return grant.id;
  }
  const used = (lease) => ({ type: 'used', lease, usage: { tokens: 12_000, costUsd: 0.25 } });
  function handOff(lease, feature, { path = `src/${feature}.js`, summary = `Built ${feature}.` } = {}) {
    const changes = [{ path, kind: 'added', blob: 'b', added: 12, removed: 3 }];
    add(
      40,
      { type: 'handed-off', feature, summary, status: 'done', filesChanged: [path], testsNeeded: [], tree },
      { type: 'implemented', feature, extraChecks: [], deferred: [] },
      { type: 'released', lease, outcome: { kind: 'handed-off' }, changes },
      used(lease),
    );
  }
  function validate(features, { verdict = 'PASS', assertions = [], issues = [], summary = 'Tried it.' } = {}) {
    const id = lease('validator', features);
    add(
      30,
      { type: 'reported', report: { features, job: 'judge', verdict, summary, assertions, issues, changes: [], tree } },
      ...features.map((feature) =>
        verdict === 'PASS'
          ? { type: 'completed', feature }
          : { type: 'failed', feature, reason: summary, extraChecks: [] },
      ),
      { type: 'released', lease: id, outcome: { kind: verdict.toLowerCase() }, changes: [] },
      used(id),
    );
  }
  const settings = withoutUserOnly(DEFAULT_SETTINGS);
  add(0, { type: 'started', id, task, tree, settings, own: {}, owner: 's', mode: 'interactive' });
  add(20, { type: 'planned', plan: read.value.plan });
  return { add, lease, handOff, validate, finish: () => add(5, { type: 'finished', tree }) };
}

/** Plays features through in threes, with a failed round now and then. */
export function busyMission(cwd, features) {
  const journal = journalAt(cwd, {
    task: 'Move the billing service to the new ledger',
    checks: ['npm test'],
    features,
  });
  for (let from = 0; from < features.length; from += 3) {
    const ids = features.slice(from, from + 3).map(({ id }) => id);
    for (const verdict of from % 21 === 0 ? ['FAIL', 'PASS'] : ['PASS']) {
      const leases = ids.map((id) => journal.lease('worker', [id]));
      for (const [index, id] of ids.entries()) {
        journal.handOff(leases[index], id);
        const answers = nouls({ phase_done: verdict === 'FAIL' ? 0.2 : 0.9 - index / 20, stuck: (from % 7) / 25 });
        journal.add(1, checked(`npm test -- ${id}`, verdict === 'FAIL' ? 'not ok 1' : ''), judged([id], answers));
      }
      const severities = verdict === 'FAIL' ? ['HIGH', 'MEDIUM', 'LOW'] : from % 33 === 0 ? ['LOW'] : [];
      journal.validate(ids, {
        verdict,
        assertions: ids.map((feature) => ({ feature, claim: `${feature} balances`, holds: verdict === 'PASS' })),
        issues: severities.map((severity) => ({
          feature: ids[0],
          severity,
          file: `src/${ids[0]}.js`,
          line: 4,
          description: 'Rounds half a cent down.',
        })),
      });
    }
  }
  journal.add(9, checked('npm test'));
  journal.finish();
}

const NAMES = ['invoice', 'refund', 'tax-rates', 'ledger-entries', 'dunning', 'export', 'audit'];

export const SHAPES = {
  chain: (index) => (index ? [index - 1] : []),
  loose: () => [],
  fan: (index, size) =>
    index === size - 1 ? Array.from({ length: size - 2 }, (_, each) => each + 1) : index ? [0] : [],
  layers: (index) => (index < 5 ? [] : index % 4 ? [index - 5] : [index - 5, index - 4]),
  tangle: (index) => Array.from({ length: Math.min(index, 12) }, (_, each) => index - 1 - each),
};

export function featuresShaped(shape, size) {
  const idOf = (index) => `${NAMES[index % NAMES.length]}-${index}`;
  return Array.from({ length: size }, (_, index) => ({
    id: idOf(index),
    description: `Move ${NAMES[index % NAMES.length]} records to the new ledger, and keep the totals`,
    check: `npm test -- ${idOf(index)}`,
    dependencies: SHAPES[shape](index, size).map(idOf),
  }));
}
