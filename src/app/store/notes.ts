import { join } from 'node:path';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { fileSafe } from '../../io/host/markers.ts';
import type { Project } from '../../io/project.ts';
import { readWorkNote, writeWorkNote } from '../../io/workspace/work-note.ts';
import type { Note, Notes } from '../ports.ts';
import { memoFolder } from '../session/memo.ts';

const noteAt = <T>(path: string): Note<T> => ({
  read: () => readScratch<T>(path),
  write: (value) => void writeScratch(path, value),
});

export const notesOf = (project: Project): Notes => ({
  banner: (key) => noteAt(join(memoFolder(project), `${fileSafe(key)}.banner`)),
  brief: (lease) => noteAt(join(memoFolder(project), `${fileSafe(lease)}.brief`)),
  processes: noteAt(join(memoFolder(project), 'processes')),
  work: { read: () => readWorkNote(project), write: (note) => writeWorkNote(project, note) },
  formatterRun: (lease) => noteAt(join(memoFolder(project), `${fileSafe(lease)}.formatter`)),
  rewrites: noteAt(join(memoFolder(project), 'rewrites')),
  proofs: noteAt(join(memoFolder(project), 'proofs')),
  copies: noteAt(join(memoFolder(project), 'copies')),
  agentBranch: noteAt(join(project.store, 'agent-branch')),
});
