import * as z from 'zod/mini';
import type { Document } from '../document/jsonc.ts';
import { suggestion } from '../document/nearest.ts';
import { type Parsed, quoted } from '../document/parsed.ts';
import { checkValue, type Path, pathText } from '../document/problems.ts';
import { layerSchema } from '../settings/settings.ts';
import { command, iterations, type PlanFile, prose, reference, versionLabel, type WrittenFeature } from './written.ts';

const phaseSchema = z.strictObject({
  id: reference,
  name: z.nullish(prose),
  done_when: z.nullish(prose),
  check: z.nullish(command),
  depends_on: z.nullish(z.array(reference)),
  loop: z.nullish(z.strictObject({ max_iterations: iterations, until: command })),
  on_fail: z.nullish(reference),
  dynamic: z.nullish(z.boolean()),
  side_effect: z.nullish(z.boolean()),
});
type Phase = z.infer<typeof phaseSchema>;

const LIMITS = {
  max_blocks_per_session: 'maxBlocksPerSession',
  max_restarts: 'maxRestarts',
  max_total_minutes: 'maxDurationMinutes',
  max_jev_calls: 'maxJevCalls',
  hang_minutes: 'hangMinutes',
  check_timeout_s: 'checkTimeoutSeconds',
} as const;

const limitsSchema = z.looseObject(
  Object.fromEntries(Object.entries(LIMITS).map(([theirs, ours]) => [theirs, layerSchema.shape[ours]])),
);

// Only a phase is strict: a misspelt key there would change what runs, while other unknown keys get a note.
const flowSchema = z.looseObject({
  $schema: z.optional(z.unknown()),
  schema_version: z.nullish(z.literal(1)),
  flow_version: z.nullish(versionLabel),
  goal: prose,
  mode: z.nullish(layerSchema.shape.jev.def.innerType.shape.mode),
  limits: z.nullish(limitsSchema),
  phases: z.array(phaseSchema).check(z.minLength(1)),
});

const THEIR_KEYS: Record<PropertyKey, string> = {
  features: 'phases',
  description: 'name',
  dependencies: 'depends_on',
  onFail: 'on_fail',
  sideEffect: 'side_effect',
};

/** Reads a Jevflow `flow.json`. */
export function readFlow(document: Document): Parsed<PlanFile> {
  const parsed = checkValue(document.value, flowSchema, document.place);
  if (!parsed.ok) return parsed;
  const flow = parsed.value;
  const limits = flow.limits ?? {};
  const applied = Object.entries(LIMITS).filter(([theirs]) => limits[theirs] !== undefined);
  const notes = [...unapplied(flow, flowSchema.shape, []), ...unapplied(limits, LIMITS, ['limits'])];
  return {
    ok: true,
    value: {
      goal: flow.goal,
      version: flow.flow_version,
      checks: [],
      features: featuresOf(flow.phases, notes),
      settings: {
        ...Object.fromEntries(applied.map(([theirs, ours]) => [ours, limits[theirs]])),
        ...(flow.mode && { jev: { mode: flow.mode } }),
      },
      notes,
      place: (path) => document.place(path.map((step) => THEIR_KEYS[step] ?? step)),
    },
  };
}

const INSTEAD = new Map([
  ['confidence', 'Mission has its own bands, in jev.thresholds.'],
  ...['privacy', 'gates', 'notify'].map((key) => [key, 'Only you can set that, with /mission-config.'] as const),
]);

function unapplied(written: object, known: object, path: Path): string[] {
  return Object.keys(written)
    .filter((key) => !Object.hasOwn(known, key))
    .map((key) => {
      const why = INSTEAD.get(key) ?? suggestion(key, Object.keys(known), 'Mission has nothing like it.');
      return `${pathText([...path, key])} was not applied. ${why}`;
    });
}

/** Jevflow also lets `on_fail` name an ordinary phase to go back to. Made a handler, that phase would be skipped. */
function handlersAmong(phases: Phase[]): Set<string> {
  const handlers = new Set(phases.flatMap((phase) => phase.on_fail ?? []));
  const called = new Set<string>();
  phases.forEach((phase, index) => {
    for (const id of phase.depends_on ?? []) handlers.delete(id);
    const next = phases[index + 1];
    if (next && !next.depends_on && !called.has(phase.id)) handlers.delete(phase.id);
    if (phase.on_fail) called.add(phase.on_fail);
  });
  return handlers;
}

function featuresOf(phases: Phase[], notes: string[]): WrittenFeature[] {
  const handlers = handlersAmong(phases);
  const ids = new Set(phases.map((phase) => phase.id));
  let previous: string[] = [];
  return phases.map((phase) => {
    const isHandler = handlers.has(phase.id);
    const goesBack = phase.on_fail && ids.has(phase.on_fail) && !handlers.has(phase.on_fail);
    if (goesBack) {
      notes.push(`on_fail of ${quoted(phase.id)} was not applied: it names an ordinary phase. A failure is retried.`);
    }
    if (isHandler && phase.depends_on?.length) {
      notes.push(`depends_on of ${quoted(phase.id)} was not applied: it runs when a phase that names it fails.`);
    }
    const dependencies = isHandler ? [] : (phase.depends_on ?? previous);
    if (!isHandler) previous = [phase.id];
    return {
      id: phase.id,
      description: phase.name ?? phase.done_when,
      dependencies,
      doneWhen: phase.done_when,
      check: phase.check,
      loop: phase.loop && { maxIterations: phase.loop.max_iterations, until: phase.loop.until },
      onFail: goesBack ? undefined : phase.on_fail,
      dynamic: phase.dynamic,
      sideEffect: phase.side_effect,
    };
  });
}
