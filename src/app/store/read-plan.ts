import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { cannotFail, cannotFailText } from '../../engine/checks/cannot-fail.ts';
import { inFile, type Parsed, quoted, refused } from '../../engine/document/parsed.ts';
import { judgeCheck } from '../../engine/guard/command.ts';
import { inOrders, redactPlan, secretsGivenBy } from '../../engine/journal/redact-event.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import { planOf } from '../../engine/mission/state/mission.ts';
import { checksOf, commandsIn, type Plan } from '../../engine/plan/plan.ts';
import { type ReadPlan, readPlan } from '../../engine/plan/read.ts';
import { holdsSecret } from '../../engine/secrets/in-commands.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { DEFAULT_SETTINGS } from '../../engine/settings/settings.ts';
import { decoded, readText } from '../../io/files/text-file.ts';
import { jevKey } from '../../io/jev/key.ts';
import { load } from '../../io/journal/replay.ts';

import { viewBytes } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { remember, secretsOf } from '../../io/secrets/secrets.ts';
import { PLAN_VIEW } from '../../views/files.ts';
import { readContextOf } from '../session/guard-context.ts';
import { currentSettings } from './settings.ts';

const SECRET_IN_CHECK =
  'holds a secret, and checks are stored as written. Name a variable ("$API_TOKEN"), or run a script that loads it. A made-up value must look it, such as test-password.';

export function inProject(project: Project, path: string): string | undefined {
  const inside = relative(project.root, realpathSync(path));
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? undefined : inside.replaceAll(sep, '/');
}

function included(project: Project, file: string): string | undefined {
  const path = join(project.root, file);
  if (existsSync(path) && inProject(project, path) === undefined)
    throw new Error(`${file} is a link out of the project. Put a real file in its place.`);
  return readText(path);
}

/** An earlier release took such checks, and a mission that has one keeps it. A named file may start a new mission. */
function newChecksThatCannotFail(project: Project, plan: Plan, isNamed: boolean): string[] {
  const found = checksOf(plan).filter(cannotFail);
  const m = found.length ? load(project).mission : undefined;
  const plans = m && (!isNamed || isActive(m)) ? [planOf(m), m.planning.proposal?.plan] : [];
  const kept = plans.flatMap((each) => (each ? checksOf(each) : []));
  return found.filter((command) => !kept.includes(command));
}

/** What `.mission/features.json` says now, whoever saved it. */
export const planViewText = (project: Project): string => decoded(viewBytes(project, PLAN_VIEW) ?? Buffer.alloc(0));

/** Reads a plan's text, and holds its checks to the same deny rules as any other command. */
export function planFromText(project: Project, text: string, file?: string): Parsed<ReadPlan> {
  const key = jevKey(project.env);
  if (key && key.length >= 8 && text.includes(key)) return refused(['The plan holds the Jev key. Take it out.']);
  const read = readPlan(text, (path) => included(project, path), file);
  const given = read.ok ? secretsGivenBy({ type: 'planned', plan: read.value.plan }) : [];
  const secrets = [...inOrders(secretsOf(project)), ...given];
  const refusedFor = (problems: string[]): Parsed<never> => refused(problems.map((each) => redact(each, secrets)));
  if (!read.ok) return refusedFor(read.problems);
  const { plan } = read.value;
  const settings = currentSettings(project, read.value.settings);
  const guardContext = readContextOf(project, settings.ok ? settings.value.settings : DEFAULT_SETTINGS);
  const denied = commandsIn(plan).flatMap((command) => {
    if (holdsSecret(command, secrets)) return [`The check ${quoted(redact(command, secrets))} ${SECRET_IN_CHECK}`];
    const verdict = judgeCheck(command, guardContext);
    return verdict.decision === 'deny'
      ? [`The check ${quoted(command)} breaks the rule ${verdict.rule}: ${verdict.reason}`]
      : [];
  });
  if (denied.length) return refusedFor(denied);
  const useless = newChecksThatCannotFail(project, plan, file !== undefined);
  if (useless.length) return refusedFor(useless.map((command) => cannotFailText(redact(command, secrets))));
  remember(project, given);
  // Masked as the journal will hold it, so that it can be compared with what is there.
  return { ok: true, value: { ...read.value, plan: redactPlan(plan, secrets) } };
}

/** A plan file that a person named, relative to `cwd`. */
export function planFromFile(project: Project, cwd: string, name: string): Parsed<ReadPlan & { file: string }> {
  const path = resolve(
    cwd,
    name.replace(/^~(?=\/)/, () => project.home),
  );
  try {
    const text = readText(path);
    if (text === undefined) return refused([`There is no plan file at ${path}. Check the name.`]);
    const file = inProject(project, path);
    const read = inFile(name, planFromText(project, text, file ?? ''));
    return read.ok ? { ok: true, value: { ...read.value, file: file ?? name } } : read;
  } catch (error) {
    return refused([(error as Error).message]);
  }
}
