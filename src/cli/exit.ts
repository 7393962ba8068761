import { exitMission } from '../app/exit.ts';
import { personOnly } from '../app/person-only.ts';
import { print, type Run } from './invocation.ts';

export const run: Run = async ({ site }) => {
  personOnly(site, 'end');
  return print(await exitMission(site));
};
