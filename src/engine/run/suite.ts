import * as z from 'zod/mini';
import { parseDocument } from '../document/jsonc.ts';
import { type Parsed, quoted, refused } from '../document/parsed.ts';
import { layerSchema } from '../settings/settings.ts';

export const ARMS = ['plain', 'mission', 'direct'] as const;
export type Arm = (typeof ARMS)[number];

const text = z.string().check(z.trim(), z.minLength(1));
const taskSchema = z.strictObject({ id: text, task: text, plan: z.optional(text), grade: text });
const suiteSchema = z.strictObject({
  repo: z._default(text, '.'),
  repeats: z._default(z.int().check(z.gte(1), z.lte(100)), 1),
  settings: z._default(layerSchema, {}),
  tasks: z.array(taskSchema).check(z.minLength(1), z.maxLength(1000)),
});

export type Suite = z.infer<typeof suiteSchema>;
export type Task = z.infer<typeof taskSchema>;

export function readSuite(written: string): Parsed<Suite> {
  const suite = parseDocument(written, suiteSchema);
  if (!suite.ok) return suite;
  const ids = suite.value.tasks.map(({ id }) => id);
  const twice = ids.findIndex((id, index) => ids.indexOf(id) < index);
  return twice < 0
    ? suite
    : refused([`tasks[${twice}].id: ${quoted(ids[twice] ?? '')} is taken. Give each task its own id.`]);
}

/** Each round starts with another arm, so that none always meets a cold prompt cache. */
export function scheduleOf({ tasks, repeats }: Suite): { task: Task; arm: Arm; repeat: number }[] {
  const rounds = Array.from({ length: repeats }, (_, index) => tasks.map((task) => ({ task, repeat: index + 1 })));
  return rounds.flat().flatMap((round, index) => {
    const first = index % ARMS.length;
    return [...ARMS.slice(first), ...ARMS.slice(0, first)].map((arm) => ({ ...round, arm }));
  });
}

export const EXAMPLE_SUITE = {
  repo: '.',
  repeats: 3,
  settings: { maxCostUsd: 5, maxDurationMinutes: 30, allowedChecks: ['npm test', 'node --test *'] },
  tasks: [
    {
      id: 'slugify',
      task: 'Add slugify(text) to src/slugify.js, with tests: lower case, one hyphen between words, none at the ends.',
      grade: `node -e "import('./src/slugify.js').then(m => assert.equal(m.slugify(' A  b! '), 'a-b'))"`,
    },
  ],
};
