import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { cutShort } from '../engine/mission/endings.ts';
import { failedCalls, IMAGE_MARK, imagesIn, SANDBOX_MARK, showsSandbox } from '../engine/mission/transcript.ts';
import { noteSandbox } from '../io/sandbox.ts';
import { readScratch, writeScratch } from '../io/scratch-file.ts';
import type { Site } from '../io/site.ts';
import { linesWith, tailOf } from '../io/transcript.ts';
import { writeOnce } from '../io/view-files.ts';
import type { HookCall } from './hook-call.ts';
import { memoFolder } from './memo.ts';
import { update } from './transact.ts';
import { watchOf } from './watch.ts';

const RECENT_BYTES = 512 * 1024;

/** Takes from the orchestrator's transcript what no hook is told. */
export async function catchUp(site: Site, { session, transcript }: HookCall): Promise<void> {
  const { holders, resumedAt } = await watchOf(site);
  const placePath = join(memoFolder(site), 'transcript-read');
  const place = readScratch<{ session: string; end: number }>(placePath);
  const { lines, end } = linesWith(transcript, place?.session === session ? place.end : 0, [SANDBOX_MARK, IMAGE_MARK]);
  if (showsSandbox(lines)) noteSandbox(site, session);
  const images = imagesIn(lines, resumedAt).map(({ extension, base64 }) => {
    const name = `images/${createHash('sha256').update(base64).digest('hex').slice(0, 12)}.${extension}`;
    writeOnce(site, name, Buffer.from(base64, 'base64'));
    return `.mission/${name}`;
  });
  // A dispatch that the person or another hook refused fires no event.
  const failed = holders.length ? failedCalls(tailOf(transcript, RECENT_BYTES).lines) : [];
  if (images.length || holders.some(({ id }) => failed.includes(id)))
    await update(site, (m) => [
      ...[...new Set(images)].flatMap((file) => (m.images.includes(file) ? [] : { type: 'attached' as const, file })),
      ...cutShort(
        m.leases.filter(({ id }) => failed.includes(id)),
        'dispatch failed',
      ),
    ]);
  writeScratch(placePath, { session, end });
}
