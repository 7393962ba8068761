import { planFromFile } from '../app/store/read-plan.ts';
import { planMermaid, planText } from '../views/plan-graph.ts';
import { complain, EXIT, print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, cwd, words: [file], flags }) => {
  if (!file) return complain(['Name the plan: mission plan <file>']);
  const read = planFromFile(project, cwd, file);
  if (!read.ok) return complain(read.problems);
  const { plan, notes } = read.value;
  if (notes.length) complain(notes, EXIT.ok);
  return print(flags.has('mermaid') ? planMermaid(plan) : planText(plan));
};
