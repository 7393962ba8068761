import { outlookOf } from '../app/commands/gate.ts';
import { gateText } from '../views/gate.ts';
import { print, type Run } from './invocation.ts';

export const run: Run = async ({ project, words: [id] }) => {
  const { m, tree, archived } = await outlookOf(project, id);
  return print(gateText(m, tree, archived, Date.now()));
};
