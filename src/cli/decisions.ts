import { decisionsOf } from '../app/receipts.ts';
import { decisionsData, decisionsText } from '../views/decisions.ts';
import { print, printJson, type Run } from './invocation.ts';

export const run: Run = async ({ site, words: [id], flags }) => {
  const decisions = await decisionsOf(site, id);
  return flags.has('json') ? printJson(decisionsData(decisions)) : print(decisionsText(decisions));
};
