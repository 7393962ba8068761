import { nextStep } from '../src/engine/mission/schedule/next-step.ts';
import { begin, evolve } from '../src/engine/mission/state/evolve.ts';
import { readPlan } from '../src/engine/plan/read.ts';
import { reviewRevision } from '../src/engine/plan/revision.ts';
import { MAX_FEATURES } from '../src/engine/plan/written.ts';
import { DEFAULT_SETTINGS, withoutUserOnly } from '../src/engine/settings/settings.ts';
import { planMermaid, planText } from '../src/views/plan-graph.ts';
import { medianMs } from './median.ts';

/** As deep as it is long, with two dependencies for each feature. */
function planOf(size: number): string {
  const features = Array.from({ length: size }, (_, index) => ({
    id: `feature-${index}`,
    description: `Build part ${index}`,
    dependencies: index === 0 ? [] : [`feature-${index - 1}`, `feature-${index >> 1}`],
    check: `node --test test/part-${index}.test.js`,
    files: [`src/part-${index}.js`],
  }));
  return JSON.stringify({ features }, null, 2);
}

function measure(size: number): Record<string, number> {
  const text = planOf(size);
  const read = readPlan(text, () => undefined);
  if (!read.ok) throw new Error(read.problems.join('\n'));
  const { plan } = read.value;
  const begun = new Set(plan.features.map(({ id }) => id));
  const settings = withoutUserOnly(DEFAULT_SETTINGS);
  const m = begin(
    { type: 'started', id: 'm', task: 'Build', tree: 't', settings, own: {}, owner: 's', mode: 'interactive' },
    0,
  );
  evolve(m, { type: 'planned', plan }, 0);
  for (const { id } of plan.features.slice(0, size / 2)) evolve(m, { type: 'completed', feature: id }, 0);
  return {
    nextStep: medianMs(() => nextStep(m, 0), 201),
    'read and check': medianMs(() => readPlan(text, () => undefined)),
    'review a revision': medianMs(() => reviewRevision(plan, plan, { fixed: false, begun, failed: new Set() })),
    draw: medianMs(() => planText(plan) + planMermaid(plan)),
  };
}

export async function run(): Promise<string[]> {
  // Unless the compiler is warm, the small plan pays for it and the ratio flatters.
  measure(1000);
  const [small, large] = [measure(100), measure(1000)];
  const growth = Object.entries(small).map(([job, before]) => {
    const after = large[job] ?? Number.NaN;
    return `plan, ${job}: 100 features ${before.toFixed(2)} ms, 1,000 features ${after.toFixed(2)} ms, ${(after / before).toFixed(1)}x (linear is 10x)`;
  });
  const tooLong = planOf(MAX_FEATURES + 1);
  const refusal = readPlan(tooLong, () => undefined);
  const outcome = refusal.ok ? 'NOT refused' : 'refused';
  const time = medianMs(() => readPlan(tooLong, () => undefined)).toFixed(0);
  return [...growth, `plan, ${MAX_FEATURES + 1} features: ${outcome} in ${time} ms`];
}
