import { readScratch } from '../../io/files/scratch-file.ts';
import type { Project } from '../../io/project.ts';
import type { GuardState } from '../store/guard-state.ts';
import { guardStatePath, guardStateStamp } from '../store/guard-state.ts';

export async function guardStateOf(project: Project): Promise<GuardState> {
  const guardState = readScratch<GuardState>(guardStatePath(project));
  if (guardState?.stamp === guardStateStamp(project)) return guardState;
  const { refreshGuardState } = await import('../store/publish.ts');
  return refreshGuardState(project);
}
