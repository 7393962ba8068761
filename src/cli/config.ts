import { configure } from '../app/configure.ts';
import { personOnly } from '../app/person-only.ts';
import { printParsed, type Run } from './invocation.ts';

export const run: Run = async ({ site, words }) => {
  if (words.length) personOnly(site, 'reconfigure');
  return printParsed(await configure(site, words));
};
