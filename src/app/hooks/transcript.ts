import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { failedCalls, IMAGE_MARK, imagesIn, SANDBOX_MARK, showsSandbox } from '../../engine/host/transcript.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { union } from '../../engine/union.ts';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { noteSandbox } from '../../io/host/sandbox.ts';
import { linesWith, tailOf } from '../../io/host/transcript.ts';
import { writeOnce } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import { memoFolder } from '../session/memo.ts';
import { followMods, hasModule } from '../session/mods.ts';
import { guardStateOf } from '../session/read-guard-state.ts';
import { readMission } from '../store/open.ts';
import type { HookCall } from './hook-call.ts';

const RECENT_BYTES = 512 * 1024;

/** Takes from the orchestrator's session and its transcript what no hook is told. */
export async function catchUp(project: Project, { session, transcript }: HookCall): Promise<void> {
  const { holders, resumedAt, mods } = await guardStateOf(project);
  if (mods !== hasModule(project)) await followMods(project, await readMission(project));
  const placePath = join(memoFolder(project), 'transcript-read');
  const place = readScratch<{ session: string; end: number }>(placePath);
  const { lines, end } = linesWith(transcript, place?.session === session ? place.end : 0, [SANDBOX_MARK, IMAGE_MARK]);
  if (showsSandbox(lines)) noteSandbox(project, session);
  const images = imagesIn(lines, resumedAt).map(({ extension, base64 }) => {
    const name = `images/${createHash('sha256').update(base64).digest('hex').slice(0, 12)}.${extension}`;
    writeOnce(project, name, Buffer.from(base64, 'base64'));
    return `.mission/${name}`;
  });
  // A dispatch that the person or another hook refused fires no event.
  const failed = holders.length ? failedCalls(tailOf(transcript, RECENT_BYTES).lines) : [];
  if (images.length || holders.some(({ id }) => failed.includes(id)))
    await update(portsOf(project), (m) => [
      ...union(images).flatMap((file) =>
        m.conversation.images.includes(file) ? [] : { type: 'attached' as const, file },
      ),
      ...cutShort(
        m.agents.leases.filter(({ id }) => failed.includes(id)),
        'dispatch-failed',
      ),
    ]);
  writeScratch(placePath, { session, end });
}
