import { checksOf, type FeatureSpec, type Plan } from '../../plan/plan.ts';
import type { Feature, FeatureState, WithFeatures } from './feature.ts';
import { featureOf, statusOf } from './feature.ts';
import { handlerIds, lineageOf } from './graph.ts';

const unstarted = (): FeatureState => ({ kind: 'waiting', failed: false, needs: [] });

const fresh = (spec: FeatureSpec): Feature => ({
  spec,
  state: unstarted(),
  handoffs: [],
  files: [],
  attempts: 0,
  rounds: 0,
  iterations: 0,
  extraChecks: [],
  failures: [],
});

/** What a validator is asked to prove. A PASS vouches for nothing else. */
export const requirementOf = ({ description, check, loop, doneWhen }: FeatureSpec): string =>
  JSON.stringify([description, check, loop?.until, doneWhen]);

function stateAfter({ state, spec: before }: Feature, spec: FeatureSpec, commands: Set<string>): FeatureState {
  switch (state.kind) {
    case 'waiting':
      return { ...state, needs: state.needs.filter((need) => need !== 'replan') };
    case 'deferred':
      return implementedWith(state.checks.filter((command) => commands.has(command)));
    case 'completed':
      return spec.kind === 'work' && requirementOf(before) !== requirementOf(spec) ? { kind: 'implemented' } : state;
    default:
      return state;
  }
}

export const implementedWith = (deferred: string[]): FeatureState =>
  deferred.length ? { kind: 'deferred', checks: deferred } : { kind: 'implemented' };

/** The features of a new plan, with what those of the same id have achieved so far. */
export function adoptPlan(m: WithFeatures, plan: Plan): Feature[] {
  const commands = new Set(checksOf(plan));
  const features = plan.features.map((spec): Feature => {
    const earlier = featureOf(m, spec.id);
    // A state means something only for the kind that earned it: a failed decision could never be decided.
    if (earlier?.spec.kind !== spec.kind)
      return { ...fresh(spec), handoffs: earlier?.handoffs ?? [], files: earlier?.files ?? [] };
    const extraChecks = earlier.extraChecks.filter((command) => commands.has(command));
    return { ...earlier, spec, state: stateAfter(earlier, spec, commands), extraChecks };
  });
  const handlers = handlerIds({ features });
  const wasCalled = (feature: Feature): boolean =>
    lineageOf({ features }, feature).some(({ attempts, setback }) => attempts || setback);
  for (const feature of features) {
    const { state } = feature;
    if (!handlers.has(feature.spec.id)) {
      if (state.kind === 'skipped' && state.why === 'standby') feature.state = unstarted();
    } else if (statusOf(feature) === 'pending' && !wasCalled(feature))
      feature.state = { kind: 'skipped', why: 'standby' };
  }
  return features;
}
