import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { type Parsed, refused } from '../engine/document/parsed.ts';
import { secretsGivenIn } from '../engine/evidence/redact.ts';
import { cutShort } from '../engine/mission/endings.ts';
import type { Driver, Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { legacyPlan } from '../engine/plan/legacy.ts';
import { checksOf, type Plan } from '../engine/plan/plan.ts';
import type { ReadPlan } from '../engine/plan/read.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import { withoutStarred } from '../engine/settings/settings.ts';
import { oneLine } from '../engine/wording.ts';
import { approve } from '../io/approvals.ts';
import { withoutBackup } from '../io/backup.ts';
import { currentBranch } from '../io/git-branch.ts';
import { isHome } from '../io/locate.ts';
import { mark } from '../io/markers.ts';
import { archive, hideFromGit } from '../io/own-folder.ts';
import { remember } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { switchedOn } from '../io/switch.ts';
import { exists, viewText } from '../io/view-files.ts';
import { PLAN_VIEW } from '../views/files.ts';
import { followBranch } from './branch.ts';
import { treesAt } from './inspect.ts';
import { memoFolder } from './memo.ts';
import { damageText, type Opened, open, peek } from './open.ts';
import { planFromFile } from './read-plan.ts';
import { currentSettings, reconfigure } from './settings.ts';
import { commitStart, locked, transact } from './transact.ts';

const MAX_TASK_CHARS = 100_000;

export type Order = { task: string; planFile?: string; cwd: string };
export type Prepared = { task: string; resolved: Resolved; read?: ReadPlan & { file: string } };
export type Started = { m: Mission; notes: string[]; inherited?: Plan };

/** Why no new mission can start here. */
function obstacleIn(site: Site, { mission, damage }: Opened): string | undefined {
  if (damage) return damage.newer || switchedOn(site) ? damageText(damage) : undefined;
  if (!mission?.active) return undefined;
  return `A mission is already active here: "${oneLine(mission.task, 100)}". Resume it with /enter-mission and no task, or end it with /exit-mission.`;
}

/** Checks everything that a start needs, and changes nothing in the project. */
export async function prepare(site: Site, { task: given, planFile, cwd }: Order): Promise<Parsed<Prepared>> {
  if (isHome(site.root, site.env))
    return refused(['A mission cannot run in the home folder. Start Claude Code in a project.']);
  const obstacle = obstacleIn(site, await peek(site));
  if (obstacle) return refused([obstacle]);
  const plan = planFile === undefined ? undefined : planFromFile(site, cwd, planFile);
  if (plan && !plan.ok) return plan;
  const read = plan?.value;
  const task = [read?.plan.goal, given].filter(Boolean).join('\n\n');
  if (!task) return refused([`${planFile} has no "goal". Add one, or give the task after the file’s name.`]);
  if (task.length > MAX_TASK_CHARS)
    return refused([
      `The task is longer than the limit of ${MAX_TASK_CHARS} characters. Put the details in a file and name it.`,
    ]);
  const resolved = currentSettings(site, read?.settings);
  return resolved.ok ? { ok: true, value: { task, resolved: resolved.value, read } } : resolved;
}

export async function startMission(site: Site, { task, resolved, read }: Prepared, driver: Driver): Promise<Started> {
  remember(site, secretsGivenIn(task));
  await treesAt(site).dropOldFormat();
  const [tree, branch] = await Promise.all([treesAt(site).snapshot(), currentBranch(site.root)]);
  const id = `${new Date()
    .toISOString()
    .replace(/\D/g, '')
    .replace(/^(\d{8})(\d{6}).*/, '$1-$2')}-${randomBytes(2).toString('hex')}`;
  let inherited: Plan | undefined;
  const { m } = await locked(site, async () => {
    const last = open(site);
    const obstacle = obstacleIn(site, last);
    if (obstacle) throw new Error(obstacle);
    if (!exists(site, 'journal.jsonl')) inherited = legacyPlan(viewText(site, PLAN_VIEW) ?? '');
    withoutBackup(site, () => archive(site, last.mission?.id ?? `before-${id}`));
    hideFromGit(site);
    rmSync(memoFolder(site), { recursive: true, force: true });
    mark(site, driver.owner);
    if (read) approve(site, checksOf(read.plan));
    const planned: Event[] = read ? [{ type: 'planned', plan: read.plan, file: read.file }] : [];
    return commitStart(
      site,
      {
        type: 'started',
        id,
        task,
        tree,
        settings: withoutStarred(resolved.settings),
        own: read?.settings ?? {},
        ...driver,
      },
      branch ? [{ type: 'on-branch', branch }, ...planned] : planned,
    );
  });
  const masked =
    m.task === task
      ? []
      : ['Part of the task looks like a secret, so the records and the agents’ briefs have [redacted] there.'];
  return {
    m,
    notes: [...(read?.notes ?? []), ...resolved.ignored, ...masked],
    inherited: read ? undefined : inherited,
  };
}

/** `renew` is for a person's own action: it renews the budgets and takes up changed settings. */
export async function resumeMission(
  site: Site,
  driver: Driver,
  { renew, agentsLive }: { renew: boolean; agentsLive: boolean },
): Promise<Mission> {
  mark(site, driver.owner);
  const { m } = await transact(
    site,
    (now, record) => {
      // Only a person brings an ended mission back.
      if (now.completedAt || (!now.active && !renew)) return;
      record([...(agentsLive ? [] : cutShort(now.leases, 'its session ended')), { type: 'resumed', renew, ...driver }]);
      if (renew) record(reconfigure(site, now));
    },
    { byPerson: renew },
  );
  return followBranch(site, m);
}
