import { showStatus } from '../app/commands/status.ts';
import { jevOff } from '../app/jev/consult.ts';
import { portsOf } from '../app/real-ports.ts';
import { readMission } from '../app/store/open.ts';
import { statusData } from '../views/status.ts';
import { print, printJson, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, flags }) => {
  if (flags.has('watch')) return (await import('./watch.ts')).watch(project, flags.has('json'));
  if (!flags.has('json')) return print(await showStatus(project));
  const m = await readMission(project);
  return printJson(statusData(m, Date.now(), jevOff(portsOf(project), m)));
};
