import { type Caller, callerOf } from '../../engine/host/caller.ts';
import { exitQueued } from '../../engine/host/transcript.ts';
import { hasMarker, readMarker } from '../../io/host/markers.ts';
import { tailOf } from '../../io/host/transcript.ts';
import { type Project, projectFrom } from '../../io/project.ts';
import type { HookCall } from '../hooks/hook-call.ts';
import type { GuardState } from '../store/guard-state.ts';
import { type Memo, readMemo } from './memo.ts';
import { guardStateOf } from './read-guard-state.ts';

const QUEUE_TAIL_BYTES = 4 * 1024 * 1024;

/** Who is calling, in which project. `released` means that the person has this session back. */
export type Identity = { project: Project; guardState: GuardState; caller: Caller; released: boolean; memo: Memo };

export const isUnbound = ({ caller }: Identity): boolean => caller.kind === 'other' && caller.unbound;

/** Undefined for a session that has no marker. An agent's first call may have to wait here for its lease. */
export async function identify(call: HookCall): Promise<Identity | undefined> {
  const identity = await identifyAsRecorded(call);
  if (!identity || !isUnbound(identity)) return identity;
  const guardState = await (await import('./bind.ts')).bindCaller(identity.project, call);
  return { ...identity, guardState, caller: callerOf(guardState, call) };
}

/** A queued `/exit-mission` takes effect here. */
export async function identifyAsRecorded(call: HookCall): Promise<Identity | undefined> {
  const marker = readMarker(call.env, call.session) ?? (await (await import('./find-project.ts')).rejoin(call));
  if (!marker && !hasMarker(call.env, call.session)) return undefined;
  const found = marker
    ? projectFrom(marker.root, marker.store, call.env)
    : (await import('./find-project.ts')).launchProjectOf(call);
  const project = { ...found, bypass: call.bypass };
  const memo = readMemo(project, call.agent ?? call.session);
  let guardState = await guardStateOf(project);
  if (guardState.active && guardState.owner === call.session) {
    const { lines, end } = tailOf(call.transcript, QUEUE_TAIL_BYTES, memo.offset, 'exit-mission');
    memo.offset = end;
    if (exitQueued(lines, guardState.resumedAt)) {
      await (await import('../commands/exit.ts')).exitMission(project);
      guardState = await guardStateOf(project);
    }
  }
  return { project, guardState, caller: callerOf(guardState, call), released: marker?.released ?? false, memo };
}

/** `identify`, for a caller that belongs to a mission which can take events. */
export async function identifyMember(call: HookCall): Promise<Identity | undefined> {
  const identity = await identify(call);
  const kind = identity?.caller.kind;
  return identity?.guardState.damage || kind === 'stranger' || kind === 'orphan' ? undefined : identity;
}
