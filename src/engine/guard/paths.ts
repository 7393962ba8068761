import { posix } from 'node:path';
import { absolute } from '../shell/spelling.ts';
import type { Actor, GuardContext } from './context.ts';
import { isForTests } from './credentials.ts';
import { refusal } from './refusals.ts';
import { type ResolvedContext, resolveContext } from './resolved-context.ts';
import { allow, strictest, type Verdict } from './verdict.ts';
import { isGuardedCredential, judgeRealWrites } from './zones.ts';

function located(path: string, cwd: string, context: GuardContext): string {
  const expanded = path.replace(/^~(?=[\\/]|$)/, () => context.home);
  return absolute(expanded, cwd);
}

/** Everyone with a clone has such a file, so it may be read. */
function isCommittedForTests(path: string, { below, root, layout, disk }: ResolvedContext): boolean {
  const inProject = below(root, path);
  if (!inProject || !isForTests(inProject, layout)) return false;
  return disk.revParse(posix.dirname(path), '--verify', `HEAD:./${posix.basename(path)}`) !== undefined;
}

/** A link is refused for its own name as well as its target's: `.env` often points into a vault. */
export function judgeCredential(path: string, resolved: ResolvedContext): Verdict {
  const cut = path.lastIndexOf('/');
  const entry = resolved.disk.real(path.slice(0, cut) || '/').replace(/\/$/, '') + path.slice(cut);
  const secret = [resolved.disk.real(path), entry].find(
    (name) => isGuardedCredential(name, resolved) && !isCommittedForTests(name, resolved),
  );
  return secret
    ? refusal('credentials', { role: 'other' }, resolved.below(resolved.root, secret) ?? secret)
    : allow('read');
}

export function judgeRead(path: string, cwd: string, context: GuardContext): Verdict {
  return judgeCredential(located(path, cwd, context), resolveContext(context));
}

export function judgeWrite(actor: Actor, path: string, cwd: string, context: GuardContext): Verdict {
  const resolved = resolveContext(context);
  const target = located(path, cwd, context);
  return strictest([
    ...judgeRealWrites(actor, [context.disk.real(target)], resolved),
    judgeCredential(target, resolved),
  ]);
}

/** The real path relative to the project's root, with forward slashes; undefined outside the project. */
export function projectPath(path: string, cwd: string, context: GuardContext): string | undefined {
  const resolved = resolveContext(context);
  return resolved.below(resolved.root, context.disk.real(located(path, cwd, context)));
}
