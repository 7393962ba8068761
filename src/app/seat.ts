import { type Caller, callerOf } from '../engine/mission/caller.ts';
import { exitQueued } from '../engine/mission/transcript.ts';
import { hasMarker, readMarker } from '../io/markers.ts';
import { type Site, siteFrom } from '../io/site.ts';
import { tailOf } from '../io/transcript.ts';
import type { HookCall } from './hook-call.ts';
import { type Memo, readMemo } from './memo.ts';
import { type Watch, watchOf } from './watch.ts';

const QUEUE_TAIL_BYTES = 4 * 1024 * 1024;

/** Who is calling, in which mission. `released` means that the person has this session back. */
export type Seat = { site: Site; watch: Watch; caller: Caller; released: boolean; memo: Memo };

export const isUnbound = ({ caller }: Seat): boolean => caller.kind === 'other' && caller.unbound;

/** Undefined for a session that has no marker. An agent's first call may have to wait here for its lease. */
export async function seatOf(call: HookCall): Promise<Seat | undefined> {
  const seat = await seatAsRecorded(call);
  if (!seat || !isUnbound(seat)) return seat;
  const watch = await (await import('./bind.ts')).bindCaller(seat.site, call);
  return { ...seat, watch, caller: callerOf(watch, call) };
}

/** A queued `/exit-mission` takes effect here. */
export async function seatAsRecorded(call: HookCall): Promise<Seat | undefined> {
  if (!hasMarker(call.env, call.session)) await (await import('./session.ts')).rejoin(call);
  const marker = readMarker(call.env, call.session);
  if (!marker && !hasMarker(call.env, call.session)) return undefined;
  const found = marker ? siteFrom(marker.root, marker.store, call.env) : (await import('./session.ts')).projectOf(call);
  const site = { ...found, bypass: call.bypass };
  const memo = readMemo(site, call.agent ?? call.session);
  let watch = await watchOf(site);
  if (watch.active && watch.owner === call.session) {
    const { lines, end } = tailOf(call.transcript, QUEUE_TAIL_BYTES, memo.offset, 'exit-mission');
    memo.offset = end;
    if (exitQueued(lines, watch.resumedAt)) {
      await (await import('./exit.ts')).exitMission(site);
      watch = await watchOf(site);
    }
  }
  return { site, watch, caller: callerOf(watch, call), released: marker?.released ?? false, memo };
}
