import { posix } from 'node:path';
import { NOT_SEARCHED } from '../ecosystems/folders.ts';
import type { Actor } from './context.ts';
import { isDotenv } from './credentials.ts';
import { judgeCredential } from './paths.ts';
import type { ResolvedContext } from './resolved-context.ts';
import { isAreaRefusal, judgeFiles } from './shell-writes.ts';
import { allow, type Verdict } from './verdict.ts';

/** Only the project's own dotenv files have their secrets withheld from what a command then prints. */
export function judgeLoad(path: string, resolved: ResolvedContext): Verdict {
  const folder = resolved.below(resolved.root, resolved.disk.real(posix.dirname(path)));
  const isWithheld =
    folder !== undefined && isDotenv(posix.basename(path)) && !folder.split('/').some((name) => NOT_SEARCHED.has(name));
  return isWithheld ? allow('dotenv') : judgeCredential(path, resolved);
}

/** A new copy of a template holds no secret and replaces none. A check runs again, when the file may be a real one. */
export function judgeSeed(actor: Actor, path: string, resolved: ResolvedContext): Verdict {
  const real = resolved.disk.real(path);
  if (actor.role === 'other' || !resolved.below(resolved.root, real)) return judgeFiles(actor, [real], resolved);
  const verdict = judgeFiles(actor, [real], { ...resolved, allowedPaths: [real] });
  return isAreaRefusal(verdict) && actor.role !== 'orchestrator' ? allow('dotenv') : verdict;
}
