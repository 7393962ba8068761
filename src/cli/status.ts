import { jevOff } from '../app/consult.ts';
import { readMission } from '../app/open.ts';
import { statusOf } from '../app/status.ts';
import { statusData } from '../views/status.ts';
import { print, printJson, type Run } from './invocation.ts';

export const run: Run = async ({ site, flags }) => {
  if (flags.has('watch')) return (await import('./watch.ts')).watch(site, flags.has('json'));
  if (!flags.has('json')) return print(await statusOf(site));
  const m = await readMission(site);
  return printJson(statusData(m, Date.now(), jevOff(site, m)));
};
