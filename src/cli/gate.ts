import { outlookOf } from '../app/outlook.ts';
import { gateText } from '../views/gate.ts';
import { print, type Run } from './invocation.ts';

export const run: Run = async ({ site, words: [id] }) => {
  const { m, tree, archived } = await outlookOf(site, id);
  return print(gateText(m, tree, archived, Date.now()));
};
