import {
  modulesAdded,
  modulesRemoved,
  type Parts,
  partsOf,
  sideOf,
  type Versions,
} from '../ecosystems/inline-tests.ts';
import { EVERY_FOLDER, EVERY_NAME } from '../shell/marks.ts';
import { isShared, mayMake } from './areas.ts';
import type { Actor, GuardContext } from './context.ts';
import { writesNothing } from './git-rules.ts';
import { judgeWrite, projectPath } from './paths.ts';
import { shown } from './refusals.ts';
import { type ResolvedContext, resolveContext } from './resolved-context.ts';
import { filesMatching } from './shell-writes.ts';
import { allow, deny, type Verdict } from './verdict.ts';

export const INLINE_TESTS = 'inline-tests';

const WORKER_ADVICE =
  'Keep its #[cfg(test)] modules as they are and add none, even if they no longer compile: name the test change under testsNeeded in your handoff. To move one, use `git mv`, or write it whole in its new file first.';
const VALIDATOR_ADVICE =
  'Change only its #[cfg(test)] module, and put imports, helpers and comments inside that. List a fault in the rest under issues in your report.';

/** The file as a call of Write or Edit would leave it. Undefined if the text to replace is not there. */
function textAfter(text: string, input: Record<string, unknown>): string | undefined {
  const { content, old_string: old, new_string: fresh, replace_all: everywhere } = input;
  if (typeof content === 'string') return content;
  const unix = text.replaceAll('\r\n', '\n');
  if (typeof old !== 'string' || typeof fresh !== 'string' || !unix.includes(old)) return undefined;
  return everywhere === true ? unix.replaceAll(old, () => fresh) : unix.replace(old, () => fresh);
}

/** A move takes two calls, and between them the module is in both files. The gate sees whether it was finished. */
function heldElsewhere(file: string, versions: Versions, isNew: boolean, resolved: ResolvedContext): string[] {
  // Many files hold the same `mod tests;`, so finding one elsewhere shows nothing.
  const wanted = [...modulesAdded(versions), ...modulesRemoved(versions)].filter((text) => isNew || text.endsWith('}'));
  if (wanted.length === 0) return [];
  return filesMatching(`${resolved.root}/${EVERY_FOLDER}/${EVERY_NAME}.rs`, resolved, false)
    .map((other) => (other === file ? '' : (resolved.disk.text(other) ?? '')))
    .flatMap((text) => (text.includes('cfg') ? partsOf(text).modules : []))
    .filter((module) => wanted.includes(module));
}

/**
 * Judges a call of Write or Edit on a file that may hold inline tests, by what it would change. `compare` sets the
 * result against another version than the one on disk.
 */
export function judgeSharedEdit(
  actor: Actor,
  input: Record<string, unknown>,
  cwd: string,
  context: GuardContext,
  compare?: (after: Parts) => Versions,
): Verdict {
  const named = String(input.file_path);
  const whole = judgeWrite(actor, named, cwd, context);
  const path = projectPath(named, cwd, context);
  const dependsOnSide = whole.rule === (actor.role === 'worker' ? 'own-area' : 'validator-writes');
  if (writesNothing(actor) || !path || !dependsOnSide || !isShared(path, context.layout)) return whole;
  const resolved = resolveContext(context);
  const file = `${resolved.root}/${path}`;
  const now = resolved.disk.text(file);
  const text = textAfter(now ?? '', input);
  // The host refuses such an edit with a better reason, or mends its quotes; then the gate judges the result.
  if (text === undefined) return allow('unknown');
  const after = partsOf(text);
  const versions = compare?.(after) ?? { before: partsOf(now ?? ''), after };
  const moved = actor.role === 'worker' ? heldElsewhere(file, versions, now === undefined, resolved) : [];
  const side = sideOf(versions, { from: moved, to: moved });
  if (!side) return whole;
  if (mayMake(actor, { path, side }, context.layout)) return allow('own-area');
  if (resolved.disk.ignored([path]).length > 0) return allow('ignored-output');
  const advice = actor.role === 'worker' ? WORKER_ADVICE : VALIDATOR_ADVICE;
  return deny(INLINE_TESTS, `In ${shown(path)} the tests are the validator's, and the rest the worker's. ${advice}`);
}
