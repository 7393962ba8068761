import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDocument, specsNamedIn } from '../../engine/contract/specs.ts';
import { readText } from '../../io/files/text-file.ts';
import type { Project } from '../../io/project.ts';
import { inProject } from '../store/read-plan.ts';

const MAX_SPEC_BYTES = 200_000;

/** `notes` tell the person which files count as part of the task. */
export type Specs = { texts: string[]; notes: string[] };

/** A link may lead out of the project, or to a file that is no document. */
function documentAt(project: Project, path: string): string | undefined {
  try {
    const file = statSync(path).isFile() ? inProject(project, realpathSync(path)) : undefined;
    return file && isDocument(file) ? file : undefined;
  } catch {
    // A word of the task that only looks like a path.
    return undefined;
  }
}

/** The specs in the project that the task names, as seen from any of these folders. */
export function readSpecs(project: Project, task: string, folders: string[]): Specs {
  const files = specsNamedIn(task).flatMap((spellings) => {
    const paths = spellings.flatMap((name) => folders.map((folder) => resolve(folder, name)));
    return paths.flatMap((path) => documentAt(project, path) ?? []).slice(0, 1);
  });
  const specs: Specs = { texts: [], notes: [] };
  let room = MAX_SPEC_BYTES;
  for (const file of new Set(files)) {
    const path = join(project.root, file);
    const { size } = statSync(path);
    if (size > room) {
      specs.notes.push(`${file} is too long to be split into statements, so nobody answers for it line by line.`);
      continue;
    }
    room -= size;
    specs.texts.push(readText(path) ?? '');
    specs.notes.push(`The statements of ${file} count as part of the task.`);
  }
  return specs;
}
