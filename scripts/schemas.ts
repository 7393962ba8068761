import * as z from 'zod/mini';
import { writtenPlanSchema } from '../src/engine/plan/written.ts';
import { flatten } from '../src/engine/settings/dotted.ts';
import { settingsFileSchema } from '../src/engine/settings/keys.ts';
import { DEFAULT_SETTINGS, isUserOnly } from '../src/engine/settings/settings.ts';

// The descriptions stand here and not on the zod schemas, which every hook loads.
const PLAN: Record<string, string> = {
  $schema: 'Where an editor finds this schema.',
  schemaVersion: 'The version of the plan format.',
  goal: 'What the mission is to achieve.',
  version: 'Your own label for this edition of the plan. The mission records it.',
  settings: 'Settings for this mission. They apply when a person names the plan.',
  checks: 'Commands that must all pass before the mission completes.',
  knownFailures: 'Tests that failed at the baseline and are not this mission’s to mend, by name or by file.',
  general: 'The statements of the task that are background, or hold for every feature, such as "R1".',
  notes: 'Facts and standing instructions for every brief.',
  setup: 'A command that prepares a fresh clone. With it, the checks must also pass in a clean copy.',
  start: 'A command that starts the product, for the validator that tries it as a user would.',
  features: 'The steps of the plan.',
  id: 'A unique name: letters and digits, joined by - _ or a dot.',
  description: 'What is to be done.',
  dependencies: 'The ids of the features that come first.',
  kind: 'work (the default); decision: Jev picks a route; checkpoint: waits for the person; group: holds others.',
  doneWhen: 'What done means, in words.',
  check: 'A command that must pass for this feature to be done.',
  files: "Globs, from the project's root, of what it changes. Features whose files cannot overlap run side by side.",
  covers: 'The statements of the task that it delivers, such as "R2".',
  milestone: 'A name shared by features that make something usable together.',
  refactor: 'Behaviour stays as it is, so it must pass the tests as they were before it.',
  loop: 'Repeat the work until a command passes.',
  maxIterations: 'After this many tries the person is asked.',
  until: 'The command that ends the loop by passing.',
  onFail: 'The id of a feature to run when this one fails. That feature is otherwise skipped.',
  sideEffect: 'It acts on the outside world, and is never run twice.',
  dynamic: 'The orchestrator may add sub-features beneath it.',
  question: 'What a decision or checkpoint asks.',
  routes: 'A decision\'s routes, by label. One labelled "uncertain" is taken in place of asking the person.',
  when: 'When this route is the right one.',
  to: 'The id or ids that run only on this route. An empty list just carries on.',
  minConfidence: 'Below this confidence, a decision is uncertain.',
  include: 'Another plan in the project, by its path from this file.',
  parent: 'The id of the feature that this one is part of.',
  status: 'Filled in by the engine, and ignored here.',
  assignee: 'Filled in by the engine, and ignored here.',
  handoff: 'Filled in by the engine, and ignored here.',
};

const SETTINGS: Record<string, string> = {
  $schema: 'Where an editor finds this schema.',
  models: 'The model of each role.',
  effort: 'The reasoning effort of each role.',
  orchestrator: 'Plans and delegates.',
  worker: 'Writes the code.',
  validator: 'Writes tests and judges.',
  dispatch: 'Who starts the agents in a session: the engine, where mods are on, or the orchestrator.',
  persistence: 'relentless: round and time limits warn; standard: they pause; cautious: a CRITICAL issue pauses too.',
  maxRounds: 'Rounds for each feature.',
  maxDurationMinutes: 'Minutes for the mission.',
  strictPhaseLock: 'Workers and validators never run at the same time.',
  progressBanners: 'Show a banner as the mission moves on.',
  maxParallel: 'Workers at one time.',
  maxBlocksPerSession: 'Times that the Stop gate may continue one session.',
  maxRestarts: 'Times that `mission run` may restart Claude Code.',
  maxJevCalls: 'Requests to Jev for each mission.',
  hangMinutes: 'Minutes of silence after which `mission run` restarts Claude Code.',
  checkTimeoutSeconds: 'Seconds for one check.',
  proofSeconds: 'Seconds for the mutants of one feature.',
  testGlobs: 'The files that are tests: validators write them, and workers do not. Found from the project unless set.',
  maxSteps: 'Dispatches for the mission. Ten per feature unless set.',
  maxCostUsd: 'Dollars that `mission run` may spend.',
  jev: "How Jev, TypeSafe's judgment model, is used.",
  mode: 'enforce acts on its answers, warn shows them, observe records them, off asks nothing.',
  model: "Jev's model name.",
  thresholds: 'The probabilities at which an answer counts.',
  phaseDone: 'That the work is done. It acts at or below.',
  claimsDone: 'That the last message claims to be done.',
  stuck: 'That the work goes in circles.',
  offGoal: 'That the work has left the goal.',
  risk: 'That a tool call does harm.',
  injection: 'Instructions hidden in what a tool returns.',
  choice: 'The confidence of a choice.',
  act: 'From here the answer moves a gate.',
  note: 'From here the answer is noted.',
  baseUrl: "Jev's address: https, or http on loopback.",
  gates: 'Further questions for Jev.',
  preTool: 'Ask Jev about risky tool calls.',
  privacy: 'What leaves the machine.',
  sendDiff: 'Send file contents to Jev.',
  allowedChecks: 'Checks that need no approval. "*" alone allows all; elsewhere * stands for plain arguments.',
  allowedPaths: 'Further places that a mission may write to.',
  notify: 'How `mission run` tells you of events.',
  command: 'Runs on a question, completion or a spent budget, with the event as JSON on standard input.',
};

type Schema = z.core.JSONSchema.BaseSchema;
const DEFAULTS = new Map(flatten(DEFAULT_SETTINGS));
const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

function describe(schema: Schema, descriptions: Record<string, string>, path: string[]): void {
  for (const inner of [schema.items, schema.additionalProperties, ...(schema.anyOf ?? [])].filter(isSchema)) {
    describe(inner, descriptions, path);
  }
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    const inPlan = path[0] === 'settings';
    const setting = [...path, key].slice(inPlan ? 1 : 0).join('.');
    if (inPlan && isUserOnly(setting)) delete schema.properties?.[key];
    if (!isSchema(property)) continue;
    if (descriptions[key] === undefined) throw new Error(`Add a description of "${key}" to scripts/schemas.ts.`);
    property.description = descriptions[key] + (isUserOnly(setting) ? ' Only in ~/.mission/config.json.' : '');
    if (DEFAULTS.has(setting)) property.default = DEFAULTS.get(setting);
    describe(property, key === 'settings' ? SETTINGS : descriptions, [...path, key]);
  }
}

function schemaText(title: string, source: z.ZodMiniType, descriptions: Record<string, string>): string {
  // The round trip parts the objects that zod shares between keys of one type.
  const schema: Schema = JSON.parse(JSON.stringify(z.toJSONSchema(source, { io: 'input', target: 'draft-7' })));
  describe(schema, descriptions, []);
  return `${JSON.stringify({ title, allowComments: true, allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}

export function schemaFiles(): Record<string, string> {
  return {
    'schemas/plan.schema.json': schemaText('Mission plan', writtenPlanSchema, PLAN),
    'schemas/settings.schema.json': schemaText('Mission settings', settingsFileSchema, SETTINGS),
  };
}
