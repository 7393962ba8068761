import { partsOf } from '../../engine/ecosystems/inline-tests.ts';
import type { GuardContext } from '../../engine/guard/context.ts';
import { projectPath } from '../../engine/guard/paths.ts';
import { INLINE_TESTS, judgeSharedEdit } from '../../engine/guard/shared-files.ts';
import type { Verdict } from '../../engine/guard/verdict.ts';
import { actorOfCaller } from '../../engine/host/caller.ts';
import { asFormatted } from '../../engine/workspace/formatting.ts';
import type { Identity } from '../session/identity.ts';
import type { ToolCall } from './hook-call.ts';

/** Judges Write or Edit on a file that may hold inline tests. Putting the other role's part back as it was is allowed. */
export async function judgeSharedCall(
  { project, caller, guardState }: Identity,
  { input, cwd }: ToolCall,
  context: GuardContext,
): Promise<Verdict> {
  const actor = actorOfCaller(caller);
  const verdict = judgeSharedEdit(actor, input, cwd, context);
  if (verdict.rule !== INLINE_TESTS || caller.kind !== 'holder' || guardState.damage) return verdict;
  const { journal, workspace, notes } = (await import('../real-ports.ts')).portsOf(project);
  const lease = (await journal.read()).agents.leases.find(({ id }) => id === caller.holder.id);
  const path = projectPath(String(input.file_path), cwd, context);
  if (!lease || !path) return verdict;
  const atDispatch = (await workspace.pathsIn(lease.tree)).includes(path)
    ? await workspace.textIn(lease.tree, path)
    : '';
  const rewrites = notes.rewrites.read() ?? [];
  const sinceDispatch = judgeSharedEdit(actor, input, cwd, context, (after) =>
    asFormatted({ before: partsOf(atDispatch), after }, rewrites),
  );
  return sinceDispatch.decision === 'allow' ? sinceDispatch : verdict;
}
