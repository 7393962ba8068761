import { readPlan } from '../../src/engine/plan/read.ts';

const textOf = (plan) => (typeof plan === 'string' ? plan : JSON.stringify(plan, null, 2));

export const work = (id, more = {}) => ({ id, description: `Build ${id}`, ...more });
export const decision = (id, routes, more = {}) => ({ id, kind: 'decision', question: 'Which?', routes, ...more });

export const read = (plan, files = {}, file = undefined) =>
  readPlan(
    textOf(Array.isArray(plan) ? { features: plan } : plan),
    (path) => (Object.hasOwn(files, path) ? textOf(files[path]) : undefined),
    file,
  );

export function accepted(...input) {
  const result = read(...input);
  if (!result.ok) throw new Error(result.problems.join('\n'));
  return result.value;
}

export const planOf = (...input) => accepted(...input).plan;

export function problemsOf(...input) {
  const result = read(...input);
  if (result.ok) throw new Error('The plan was accepted.');
  return result.problems.join('\n');
}

export const fenced = (markdown, language) =>
  Array.from(markdown.matchAll(new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``, 'g')), (match) => match[1]);
