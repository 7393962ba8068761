import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EVIDENCE_FOLDER } from '../../engine/contract/attachments.ts';
import { statementsIn } from '../../engine/contract/statements.ts';
import { type Parsed, refused } from '../../engine/document/parsed.ts';
import { bearsOnSurvey } from '../../engine/ecosystems/find-packages.ts';
import type { Driver, Event } from '../../engine/journal/events.ts';
import { inOrders } from '../../engine/journal/redact-event.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { legacyPlan } from '../../engine/plan/legacy.ts';
import { commandsIn, type Plan } from '../../engine/plan/plan.ts';
import type { ReadPlan } from '../../engine/plan/read.ts';
import { redact, secretsGivenIn } from '../../engine/secrets/redact.ts';
import type { Resolved } from '../../engine/settings/resolve.ts';
import { withoutUserOnly } from '../../engine/settings/settings.ts';
import { oneLine } from '../../engine/wording.ts';
import { currentBranch } from '../../io/git/branch.ts';
import { mark } from '../../io/host/markers.ts';
import { withoutBackup } from '../../io/journal/backup.ts';
import { switchedOn } from '../../io/journal/off-switch.ts';
import { archive, hideFromGit, ownFolder } from '../../io/journal/own-folder.ts';
import { exists, viewText } from '../../io/journal/view-files.ts';
import { isHome } from '../../io/locate.ts';
import type { Project } from '../../io/project.ts';
import { remember, secretsOf } from '../../io/secrets/secrets.ts';
import { approve } from '../../io/settings/approvals.ts';
import { treesOf } from '../../io/workspace/snapshots.ts';
import { PLAN_VIEW } from '../../views/files.ts';
import type { Resumption } from '../mission/resume.ts';
import { resume } from '../mission/resume.ts';
import { firstEntry } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import { memoFolder } from '../session/memo.ts';
import { appendFirst, locked } from '../store/append.ts';
import { damageText, type Opened, open, peek } from '../store/open.ts';
import { planFromFile } from '../store/read-plan.ts';
import { currentSettings } from '../store/settings.ts';
import { surveyTree } from '../workspace/survey.ts';
import { readSpecs, type Specs } from './read-specs.ts';

const MAX_TASK_CHARS = 100_000;

export type Order = { task: string; planFile?: string; cwd: string };
export type Prepared = { task: string; specs: Specs; resolved: Resolved; read?: ReadPlan & { file: string } };
export type Started = { m: Mission; notes: string[]; inherited?: Plan };

/** Why no new mission can start here. */
function obstacleIn(project: Project, { mission, damage }: Opened): string | undefined {
  if (damage) return damage.newer || switchedOn(project) ? damageText(damage) : undefined;
  if (!mission || !isActive(mission)) return undefined;
  return `A mission is already active here: "${oneLine(mission.task, 100)}". Resume it with /enter-mission and no task, or end it with /exit-mission.`;
}

/** Checks everything that a start needs, and changes nothing in the project. */
export async function prepare(project: Project, { task: given, planFile, cwd }: Order): Promise<Parsed<Prepared>> {
  if (isHome(project.root, project.env))
    return refused(['A mission cannot run in the home folder. Start Claude Code in a project.']);
  const obstacle = obstacleIn(project, await peek(project));
  if (obstacle) return refused([obstacle]);
  const plan = planFile === undefined ? undefined : planFromFile(project, cwd, planFile);
  if (plan && !plan.ok) return plan;
  const read = plan?.value;
  const task = [read?.plan.goal, given].filter(Boolean).join('\n\n');
  if (!task) return refused([`${planFile} has no "goal". Add one, or give the task after the file’s name.`]);
  if (task.length > MAX_TASK_CHARS)
    return refused([
      `The task is longer than the limit of ${MAX_TASK_CHARS} characters. Put the details in a file and name it.`,
    ]);
  const resolved = currentSettings(project, read?.settings);
  if (!resolved.ok) return resolved;
  const specs = readSpecs(project, task, [cwd, project.root, ...(planFile ? [dirname(resolve(cwd, planFile))] : [])]);
  return { ok: true, value: { task, specs, resolved: resolved.value, read } };
}

/** Masked before it is split, which could part a secret from the label that gives it away. */
function numbered(project: Project, texts: string[]): Event {
  const secrets = inOrders(secretsOf(project));
  return { type: 'numbered', statements: statementsIn(...texts.map((text) => redact(text, secrets))) };
}

export async function startMission(
  project: Project,
  { task, specs, resolved, read }: Prepared,
  driver: Driver,
): Promise<Started> {
  const texts = [task, ...specs.texts];
  remember(project, texts.flatMap(secretsGivenIn));
  const trees = treesOf(project.root, project.store);
  await trees.dropOldFormat();
  const [{ tree, paths }, branch] = await Promise.all([
    trees.startSnapshot(bearsOnSurvey),
    currentBranch(project.root),
  ]);
  const surveyed = await surveyTree(portsOf(project), tree, paths);
  const id = `${new Date()
    .toISOString()
    .replace(/\D/g, '')
    .replace(/^(\d{8})(\d{6}).*/, '$1-$2')}-${randomBytes(2).toString('hex')}`;
  let inherited: Plan | undefined;
  let replaces = false;
  const { m } = await locked(project, async () => {
    const last = open(project);
    const obstacle = obstacleIn(project, last);
    if (obstacle) throw new Error(obstacle);
    replaces = exists(project, 'journal.jsonl');
    if (!replaces) inherited = legacyPlan(viewText(project, PLAN_VIEW) ?? '');
    withoutBackup(project, () => archive(project, last.mission?.id ?? `before-${id}`));
    hideFromGit(project);
    // A browser saves no screenshot into a folder that is not there.
    ownFolder(project, EVIDENCE_FOLDER);
    rmSync(memoFolder(project), { recursive: true, force: true });
    mark(project, driver.owner);
    if (read) approve(project, commandsIn(read.plan));
    const planned: Event[] = read ? [{ type: 'planned', plan: read.plan, file: read.file }] : [];
    const settings = withoutUserOnly(resolved.settings);
    const started = { type: 'started', id, task, tree, settings, own: read?.settings ?? {}, ...driver } as const;
    const more: Event[] = branch ? [{ type: 'on-branch', branch }, ...planned] : planned;
    const at = Date.now();
    return appendFirst(
      project,
      firstEntry(portsOf(project), started, [numbered(project, texts), surveyed, ...more], at),
      at,
    );
  });
  // Only now, since a start that fails must leave the last mission able to resume.
  const unfreed = replaces
    ? await trees.keepOnly(tree).then(
        () => [],
        (error: Error) => [`The last mission’s snapshots could not be freed: ${error.message}`],
      )
    : [];
  const masked =
    m.task === task
      ? []
      : ['Part of the task looks like a secret, so the records and the agents’ briefs have [redacted] there.'];
  return {
    m,
    notes: [...(read?.notes ?? []), ...specs.notes, ...resolved.ignored, ...masked, ...unfreed],
    inherited: read ? undefined : inherited,
  };
}

export function resumeMission(project: Project, driver: Driver, resumption: Resumption): Promise<Mission> {
  mark(project, driver.owner);
  return resume(portsOf(project), driver, resumption);
}
