import { exitMission } from '../app/commands/exit.ts';
import { personOnly } from '../app/session/person-only.ts';
import { print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project }) => {
  personOnly(project, 'end');
  return print(await exitMission(project));
};
