import { outlookOf } from '../app/commands/gate.ts';
import { gateText } from '../views/gate.ts';
import { print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words: [id] }) => {
  const { m, tree, archived } = await outlookOf(project, id);
  return print(gateText(m, tree, archived, Date.now()));
};
