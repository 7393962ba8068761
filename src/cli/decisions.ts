import { decisionsOf } from '../app/commands/receipts.ts';
import { decisionsData, decisionsText } from '../views/decisions.ts';
import { print, printJson, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words: [id], flags }) => {
  const decisions = await decisionsOf(project, id);
  return flags.has('json') ? printJson(decisionsData(decisions)) : print(decisionsText(decisions));
};
