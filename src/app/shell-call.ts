import type { EarlierWork, Place } from '../engine/guard/place.ts';
import type { Verdict } from '../engine/guard/verdict.ts';
import { actorOfCaller } from '../engine/mission/caller.ts';
import { noteAgentBranch } from '../io/agent-branch.ts';
import { earlierWorkOf } from '../io/work-note.ts';
import type { ToolCall } from './hook-call.ts';
import type { Seat } from './seat.ts';

/** Judges a shell tool's command, notes a branch that it starts, and keeps what it drops. */
export async function judgeShellCall(
  { site, caller }: Seat,
  { tool, cwd }: ToolCall,
  command: string,
  place: Place,
): Promise<Verdict> {
  const { judgeCommand } = await import('../engine/guard/command.ts');
  const lease = caller.kind === 'holder' ? caller.holder.id : undefined;
  const earlierWork = (): EarlierWork => earlierWorkOf(site, place.disk, lease);
  const language = tool === 'PowerShell' ? 'powershell' : 'bash';
  const verdict = judgeCommand(actorOfCaller(caller), command, cwd, { ...place, earlierWork }, language);
  if (verdict.branch) noteAgentBranch(site, verdict.branch);
  if (verdict.drops) await (await import('./persons-work.ts')).keepDropped(site, verdict.drops);
  return verdict;
}
