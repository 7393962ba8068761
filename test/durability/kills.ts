import { createHash } from 'node:crypto';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { onToolCall } from '../../src/app/hooks/tool-call.ts';
import { lockPath } from '../../src/app/store/open.ts';
import { cached, replay } from '../../src/io/journal/replay.ts';
import { FAILING_DISK, OWNER, type Stage } from './stage.ts';

/** A little more than the changes to the disk that the hook makes for each event, so that some live to answer. */
const KILL_POINTS = { leased: 90, released: 32, answered: 32, spoke: 28 };

export type Tally = { kills: number; answered: string[]; torn: number; locksLeft: number; faults: string[] };

const draws = (seed: number, round: number): number[] =>
  [...createHash('sha256').update(`${seed} ${round}`).digest()].map((byte) => byte / 256);

const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

async function faultsIn({ project, cwd, journal }: Stage, acknowledged: Buffer): Promise<string[]> {
  const { mission, damage } = replay(project.dir);
  const cache = cached(project);
  const write = { tool: 'Write', input: { file_path: 'a.js' }, id: '' };
  const reply = await onToolCall({ env: project.env, session: OWNER, cwd, bypass: false, ...write });
  return [
    !readFileSync(journal).subarray(0, acknowledged.length).equals(acknowledged) && 'an acknowledged event is lost',
    damage?.problem,
    cache && !isDeepStrictEqual(cache.mission, asJson(mission)) && 'the cache differs from the journal',
    (reply?.permission?.decision !== 'deny' || reply.halt) && 'the guard no longer holds the role',
    mission?.findings.flags.find(({ text }) => text.includes('from outside'))?.text,
  ].filter((fault) => typeof fault === 'string');
}

/** Plays dispatches, their failures and prompts, and sends SIGKILL to each hook at a seeded change to the disk. */
export async function killHooks(stage: Stage, kills: number, seed: number): Promise<Tally> {
  const { project, journal } = stage;
  const tally: Tally = { kills: 0, answered: [], torn: 0, locksLeft: 0, faults: [] };
  let acknowledged = readFileSync(journal);
  for (let round = 0; tally.kills < kills && !tally.faults.length; round++) {
    const [point = 0, share = 0, choice = 0] = draws(seed, round);
    const { mission, end } = replay(project.dir);
    const lease = mission?.agents.leases[0]?.id;
    const event = lease
      ? 'released'
      : mission?.conversation.questions.length
        ? 'answered'
        : choice < 0.5
          ? 'leased'
          : 'spoke';
    const how = { env: { ...FAILING_DISK, KILL_AT: `${1 + Math.floor(point * KILL_POINTS[event])} ${share}` } };
    const { signal, said } = await {
      released: () => stage.failDispatch(lease ?? '', how),
      answered: () => stage.hook('UserPromptSubmit', { prompt: 'continue' }, how),
      leased: () => stage.dispatch(`call-${round}`, how),
      spoke: () => stage.speak(how),
    }[event]();
    if (signal === 'SIGKILL') {
      tally.kills += 1;
      const after = replay(project.dir).end;
      if (after.sound < after.size && after.stamp !== end.stamp) tally.torn += 1;
      if (existsSync(lockPath(project))) tally.locksLeft += 1;
      // Aged, so that each kill does not cost the seconds that a lock takes to grow stale.
      for (const lock of [lockPath(project), `${project.store}/checks.lock`])
        for (const path of [lock, `${lock}.takeover`].filter(existsSync)) utimesSync(path, 0, 0);
    } else {
      tally.answered.push(event);
      const now = readFileSync(journal);
      if (!now.includes(`"type":"${event}"`, end.sound)) tally.faults.push(`answered without "${event}": ${said}`);
      tally.faults.push(...(await faultsIn(stage, acknowledged)));
      acknowledged = now;
      continue;
    }
    tally.faults.push(...(await faultsIn(stage, acknowledged)).map((fault) => `round ${round}: ${fault}`));
  }
  await stage.slash('exit-mission');
  if (replay(project.dir).mission?.lifecycle.end?.kind !== 'exited')
    tally.faults.push('exit did not reach the journal');
  return tally;
}
