import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { prepare, startMission } from '../src/app/commands/start.ts';
import { update } from '../src/app/mission/transact.ts';
import { portsOf } from '../src/app/real-ports.ts';
import { type Event, JOURNAL_VERSION } from '../src/engine/journal/events.ts';
import { DEFAULT_THRESHOLDS } from '../src/engine/settings/thresholds.ts';
import { projectAt } from '../src/io/locate.ts';
import { journalPath } from '../src/io/project.ts';
import { createHome, createProject, temporaryFolder } from '../src/scripted/project.ts';

export type Size = { features: number; events: number; files: number };

export const SMALL: Size = { features: 3, events: 0, files: 20 };
export const LARGE: Size = { features: 1000, events: 100_000, files: 50_000 };

/** A worker's refused attempts, then its handoff and a PASS. */
function historyOf(feature: string, tree: string, events: number): Event[][] {
  const [worker, validator] = [`w-${feature}`, `v-${feature}`];
  const features = [feature];
  const facts = {
    success: false,
    failure: true,
    repeat: false,
    streak: 0,
    refusalsLeft: 3,
    jevSpent: false,
    escalations: [],
  };
  const jev = { ok: false, cause: 'not-asked', detail: 'no key' } as const;
  const policy = { mode: 'enforce', thresholds: DEFAULT_THRESHOLDS } as const;
  const refusal: Event[] = [
    {
      type: 'judged',
      receipt: { gate: 'handoff', features, facts, jev, policy, rule: 'checks-failing', action: 'refuse' },
    },
    { type: 'sent-back', lease: worker, reason: 'The check fails.', byJev: false },
  ];
  const filesChanged = [`src/${feature}.js`];
  const assertions = [{ feature, claim: 'It does what the plan says.', holds: true }];
  return [
    [{ type: 'leased', grant: { id: worker, role: 'worker', job: 'build', features, tree, model: 'opus' } }],
    ...Array.from({ length: Math.max(0, Math.ceil((events - 8) / 2)) }, () => refusal),
    [
      {
        type: 'handed-off',
        feature,
        summary: `Built ${feature}.`,
        status: 'done',
        filesChanged,
        testsNeeded: [],
        tree,
      },
      { type: 'implemented', feature, extraChecks: [], deferred: [] },
      { type: 'released', lease: worker, outcome: { kind: 'handed-off' }, changes: [] },
    ],
    [{ type: 'leased', grant: { id: validator, role: 'validator', job: 'judge', features, tree, model: 'opus' } }],
    [
      {
        type: 'reported',
        report: {
          features,
          job: 'judge',
          verdict: 'PASS',
          summary: 'It works.',
          assertions,
          issues: [],
          changes: [],
          tree,
        },
      },
      { type: 'completed', feature },
      { type: 'released', lease: validator, outcome: { kind: 'pass' }, changes: [] },
    ],
  ];
}

/** An active mission of the given size. With any `events`, the first nine tenths of its features are complete. `next` is ready. */
export async function largeMission(size: Size) {
  const folder = temporaryFolder('bench');
  const ids = Array.from({ length: size.features }, (_, index) => `f${index}`);
  const features = ids.map((id) => ({ id, description: `Build part ${id} of the product`, files: [`src/${id}.js`] }));
  const files = Array.from({ length: size.files }, (_, index) => [
    `lib/${index % 500}/file-${index}.js`,
    `export const value = ${index};\n`,
  ]);
  const plan = JSON.stringify({ goal: 'Build the product', checks: ['test -d lib'], features });
  const cwd = createProject(join(folder, 'project'), { 'plan.json': plan, ...Object.fromEntries(files) });
  const home = createHome(join(folder, 'home'), {});
  const project = projectAt(cwd, { HOME: home });
  const session = randomUUID();
  const prepared = await prepare(project, { task: '', planFile: 'plan.json', cwd });
  if (!prepared.ok) throw new Error(prepared.problems.join('\n'));
  const { m } = await startMission(project, prepared.value, { owner: session, mode: 'interactive' });
  const done = size.events ? ids.slice(0, Math.floor(ids.length * 0.9)) : [];
  for (const id of done) {
    const entries = historyOf(id, m.workspace.tree, size.events / done.length);
    const lines = entries.map((events) => `${JSON.stringify({ v: JOURNAL_VERSION, at: Date.now(), events })}\n`);
    appendFileSync(journalPath(project.dir), lines.join(''));
  }
  await update(portsOf(project), () => []);
  return {
    cwd,
    home,
    session,
    next: ids[done.length] as string,
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
