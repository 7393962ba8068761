import { decisionsOf } from '../app/commands/receipts.ts';
import { decisionsData, decisionsText } from '../views/decisions.ts';
import { print, printJson, type Run } from './invocation.ts';

export const run: Run = async ({ project, words: [id], flags }) => {
  const decisions = await decisionsOf(project, id);
  return flags.has('json') ? printJson(decisionsData(decisions)) : print(decisionsText(decisions));
};
