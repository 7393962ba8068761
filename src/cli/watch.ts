import { setTimeout as sleep } from 'node:timers/promises';
import { jevOff } from '../app/jev/consult.ts';
import { portsOf } from '../app/real-ports.ts';
import { folderOf, history } from '../app/store/history.ts';
import { readMission } from '../app/store/open.ts';
import { isActive } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import type { Project } from '../io/project.ts';
import { statusData, statusLines, statusText } from '../views/status.ts';
import { EXIT, print } from './invocation.ts';
import { openScreen } from './watch-screen.ts';

const POLL_MS = 250;

/** Follows the mission until it ends or the reader goes. A terminal is redrawn; a pipe gets each new state once. */
export async function watch(project: Project, asJson: boolean): Promise<number> {
  const first = await readMission(project);
  const textOf = (m: Mission, now = Date.now()): string =>
    asJson
      ? JSON.stringify(statusData(m, now, jevOff(portsOf(project), m)))
      : statusText(m, now, jevOff(portsOf(project), m));
  const screen = process.stdout.isTTY && !asJson && project.env.TERM !== 'dumb' ? openScreen(project.env) : undefined;
  let readerLeft = false;
  process.stdout.once('error', () => {
    readerLeft = true;
  });

  let m = first;
  let shown = '';
  try {
    for (; isActive(m) && m.id === first.id && !readerLeft; m = await readMission(project)) {
      // With the clock held still, the text differs only when the mission does.
      const state = textOf(m, m.lifecycle.resumedAt);
      if (screen) screen.draw(statusLines(m, Date.now(), jevOff(portsOf(project), m)));
      else if (state !== shown) print(asJson ? textOf(m) : `${textOf(m)}\n`);
      // A socket fails an empty write once its reader has gone. A pipe says so only at the next change.
      else process.stdout.write('');
      shown = state;
      await sleep(POLL_MS);
    }
  } finally {
    screen?.close();
  }
  if (readerLeft) return EXIT.ok;
  return print(textOf(m.id === first.id ? m : history(await folderOf(project, first.id))));
}
