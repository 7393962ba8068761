import * as z from 'zod/mini';
import { parseDocument } from '../document/jsonc.ts';
import { idFault } from './faults.ts';
import type { Plan } from './plan.ts';
import { readPlan } from './read.ts';

const id = z.pipe(z.union([z.string(), z.number()]), z.transform(String));
const features = z.array(z.object({ id, description: z.nullish(z.string()), dependencies: z.nullish(z.array(id)) }));
const legacySchema = z.union([features, z.object({ features })]);

/** That plugin put no rules on ids. */
const usable = (id: string): string => (idFault(id) ? id.trim().replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-') : id);

/** The Python mission plugin's features.json as a plan. No status is carried over: done is evidence. */
export function legacyPlan(featuresText: string): Plan | undefined {
  const parsed = parseDocument(featuresText, legacySchema);
  if (!parsed.ok) return undefined;
  const written = Array.isArray(parsed.value) ? parsed.value : parsed.value.features;
  const ids = new Set(written.map((feature) => feature.id));
  const plan = {
    features: written.map((feature) => ({
      id: usable(feature.id),
      description: feature.description?.trim() || feature.id,
      dependencies: feature.dependencies?.filter((other) => ids.has(other)).map(usable),
    })),
  };
  const read = readPlan(JSON.stringify(plan), () => undefined);
  return read.ok ? read.value.plan : undefined;
}
