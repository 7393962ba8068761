import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { listed, spelt } from '../../engine/wording.ts';
import { entryAt } from '../../io/files/entry.ts';
import { keptFolder } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';

/** Before git drops an agent's own edits. The person may have saved the same file since it began, and nothing shows that. */
export async function keepDropped(project: Project, paths: string[]): Promise<void> {
  const files = paths.filter((path) => entryAt(join(project.root, path))?.isFile());
  if (!files.length) return;
  const kept = keptFolder(project);
  for (const path of files) cpSync(join(project.root, path), join(project.dir, kept, path));
  const text = `An agent had git drop the uncommitted changes in ${listed(files.map(spelt), 40)}. A copy is in ${join('.mission', kept)}.`;
  await update(portsOf(project), () => [{ type: 'flagged', text }]);
}
