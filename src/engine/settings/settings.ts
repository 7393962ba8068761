import * as z from 'zod/mini';
import { type Entry, flatten, isTree, nest } from './dotted.ts';
import { DEFAULT_THRESHOLDS, type Thresholds } from './thresholds.ts';

/** The key travels with every request, so it goes in the clear to this machine only. */
export function isSafeBaseUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password, search, hash } = new URL(text);
  if (username || password || search || hash) return false;
  return protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}
export const BASE_URL_MEND = 'Use an https:// address, or http:// on localhost, with no password or query in it.';

const model = z.enum(['opus', 'sonnet', 'haiku', 'fable', 'inherit']);
const effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
const flag = z.boolean();
const text = z.string().check(z.trim(), z.minLength(1));
const texts = z.array(text).check(z.maxLength(1000));
const count = z.int().check(z.gte(1));
const countOrZero = z.int().check(z.gte(0));
// Node fires a timer of more than 2^31 ms at once, so no duration may pass 20 days.
const minutes = z.number().check(z.gt(0), z.lte(28_800));
const seconds = z.number().check(z.gt(0), z.lte(86_400));
const dollars = z.number().check(z.gt(0));
const probability = z.number().check(z.gte(0), z.lte(1));
const baseUrl = z.string().check(z.trim(), z.refine(isSafeBaseUrl, `not a safe address. ${BASE_URL_MEND}`));

const perRole = <T>(schema: T) => ({ orchestrator: schema, worker: schema, validator: schema });
const perQuestion = <T>(schema: T) =>
  Object.fromEntries(Object.keys(DEFAULT_THRESHOLDS).map((key) => [key, schema])) as Record<keyof Thresholds, T>;

const band = { act: probability, note: probability };
const jev = { mode: z.enum(['enforce', 'warn', 'observe', 'off']), model: text };
const gates = { preTool: flag, injection: flag };
const privacy = { sendDiff: flag };
const allowed = { allowedChecks: texts, allowedPaths: texts };
const limits = {
  dispatch: z.enum(['engine', 'orchestrator']),
  persistence: z.enum(['relentless', 'standard', 'cautious']),
  maxRounds: count,
  maxDurationMinutes: minutes,
  strictPhaseLock: flag,
  progressBanners: flag,
  maxParallel: count,
  maxBlocksPerSession: count,
  maxRestarts: countOrZero,
  maxJevCalls: countOrZero,
  hangMinutes: minutes,
  checkTimeoutSeconds: seconds,
  proofSeconds: seconds,
};

const shared = z.object({
  models: z.object(perRole(model)),
  effort: z.object(perRole(effort)),
  ...limits,
  maxSteps: z.optional(count),
  maxCostUsd: z.optional(dollars),
  testGlobs: z.optional(texts),
  jev: z.object({ ...jev, thresholds: z.object(perQuestion(z.object(band))) }),
});

const settingsSchema = z.object({
  ...shared.shape,
  jev: z.object({ ...shared.shape.jev.shape, baseUrl: z.optional(baseUrl) }),
  gates: z.object(gates),
  privacy: z.object(privacy),
  ...allowed,
  notify: z.object({ command: z.optional(text) }),
});
export type Settings = z.infer<typeof settingsSchema>;

const some = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.partial(z.strictObject(shape));

/** What one file or command line says. `null` lifts an optional value that a lower layer set. */
export const layerSchema = some({
  models: some(perRole(model)),
  effort: some(perRole(effort)),
  ...limits,
  maxSteps: z.nullable(count),
  maxCostUsd: z.nullable(dollars),
  testGlobs: z.nullable(texts),
  jev: some({ ...jev, thresholds: some(perQuestion(some(band))), baseUrl: z.nullable(baseUrl) }),
  gates: some(gates),
  privacy: some(privacy),
  ...allowed,
  notify: some({ command: z.nullable(text) }),
});
export type SettingsLayer = z.infer<typeof layerSchema>;

export const DEFAULT_SETTINGS: Settings = {
  models: perRole('opus' as const),
  effort: perRole('high' as const),
  dispatch: 'engine',
  persistence: 'relentless',
  maxRounds: 10,
  maxDurationMinutes: 120,
  strictPhaseLock: true,
  progressBanners: true,
  maxParallel: 3,
  maxBlocksPerSession: 50,
  maxRestarts: 5,
  maxJevCalls: 500,
  hangMinutes: 10,
  checkTimeoutSeconds: 3600,
  proofSeconds: 60,
  jev: { mode: 'enforce', model: 'jev-latest', thresholds: DEFAULT_THRESHOLDS },
  gates: { preTool: false, injection: false },
  privacy: { sendDiff: false },
  allowedChecks: [],
  allowedPaths: [],
  notify: {},
};

/** These run commands, widen the guards or send data away, so a cloned repository must not be able to set them. */
export const isUserOnly = (key: string): boolean =>
  /^(gates|privacy|notify|allowedChecks|allowedPaths|jev\.baseUrl)(\.|$)/.test(key);

function overDefaults(entries: Entry[]): object {
  const values = new Map([...flatten(DEFAULT_SETTINGS), ...entries]);
  return { notify: {}, ...nest([...values].filter(([, value]) => value !== null)) };
}

/** Throws if the entries did not come from checked layers. */
export const settingsFrom = (entries: Entry[]): Settings => z.parse(settingsSchema, overDefaults(entries));

/** What a mission records. A journal from another version may lack keys or hold more. */
export const pinnedSchema = z.pipe(
  z.transform((value: unknown) => (isTree(value) ? overDefaults(flatten(value)) : value)),
  shared,
);
export type Pinned = z.infer<typeof shared>;

export const withoutUserOnly = (settings: Settings): Pinned => z.parse(shared, settings);

export const withUserOnly = (settings: Pinned, from: Settings): Settings =>
  settingsFrom([
    ...flatten(settings).filter(([key]) => !isUserOnly(key)),
    ...flatten(from).filter(([key]) => isUserOnly(key)),
  ]);
