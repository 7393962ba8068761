import type { CommandVerdict } from '../../engine/guard/command.ts';
import type { EarlierWork, GuardContext } from '../../engine/guard/context.ts';
import { actorOfCaller } from '../../engine/host/caller.ts';
import { earlierWorkOf } from '../../io/workspace/work-note.ts';
import type { Identity } from '../session/identity.ts';
import { notesOf } from '../store/notes.ts';
import type { ToolCall } from './hook-call.ts';

/** Judges a shell tool's command, notes a branch that it starts, and keeps what it drops. */
export async function judgeShellCall(
  { project, caller }: Identity,
  { tool, cwd }: ToolCall,
  command: string,
  place: GuardContext,
): Promise<CommandVerdict> {
  const { judgeCommand } = await import('../../engine/guard/command.ts');
  const lease = caller.kind === 'holder' ? caller.holder.id : undefined;
  const earlierWork = (): EarlierWork => earlierWorkOf(project, place.disk, lease);
  const language = tool === 'PowerShell' ? 'powershell' : 'bash';
  const verdict = judgeCommand(actorOfCaller(caller), command, cwd, { ...place, earlierWork }, language);
  // Noted before the command runs, so the branch may never come to be.
  if (verdict.branch) notesOf(project).agentBranch.write(verdict.branch);
  if (verdict.drops) await (await import('./keep-dropped.ts')).keepDropped(project, verdict.drops);
  return verdict;
}
