import { configure } from '../app/commands/configure.ts';
import { personOnly } from '../app/session/person-only.ts';
import { printParsed, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words }) => {
  if (words.length) personOnly(project, 'reconfigure');
  return printParsed(await configure(project, words));
};
