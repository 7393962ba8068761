import { rmSync } from 'node:fs';
import { temporaryFolder } from '../src/scripted/project.ts';
import { killHooks } from '../test/durability/kills.ts';
import { stageIn } from '../test/durability/stage.ts';

const MISSIONS = 10;
const KILLS_EACH = 100;

export async function run(): Promise<string[]> {
  const total = { kills: 0, torn: 0, locksLeft: 0 };
  const answered: string[] = [];
  for (let seed = 1; seed <= MISSIONS; seed++) {
    const stage = stageIn(temporaryFolder('crash'));
    await stage.enter();
    const { faults, answered: events, ...tally } = await killHooks(stage, KILLS_EACH, seed);
    if (faults.length) throw new Error(`Seed ${seed}, kept in ${stage.folder}:\n${faults.join('\n')}`);
    for (const key of Object.keys(total) as (keyof typeof total)[]) total[key] += tally[key];
    answered.push(...events);
    rmSync(stage.folder, { recursive: true });
  }
  if (!['leased', 'released', 'spoke'].every((event) => answered.includes(event)))
    throw new Error('One kind of hook never lived to answer, so its last writes went untried. Raise KILL_POINTS.');
  return [
    `Crashes: ${total.kills} hooks killed while writing, in ${MISSIONS} missions, between ${answered.length} that answered`,
    `  ${total.torn} tore the journal's last line and ${total.locksLeft} left the lock behind`,
    '  no acknowledged event was lost, the guard held after every kill, and every mission exited',
  ];
}
