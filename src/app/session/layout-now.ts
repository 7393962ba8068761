import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bearsOnSurvey } from '../../engine/ecosystems/find-packages.ts';
import type { Layout } from '../../engine/ecosystems/layout.ts';
import type { Survey } from '../../engine/ecosystems/survey.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import type { Project } from '../../io/project.ts';
import { approvals } from '../../io/settings/approvals.ts';
import { realDisk } from '../../io/workspace/disk.ts';
import { projectFolders } from '../../io/workspace/project-folders.ts';
import { findingsText } from '../../views/project.ts';
import { peek } from '../store/open.ts';
import { surveyFiles, withApproved } from '../workspace/survey.ts';

/** Takes no snapshot, which would copy the whole project for a question. */
function surveyDisk({ root, store }: Project): Promise<Survey> {
  const disk = realDisk(root);
  const markers = projectFolders(root, store)
    .filter(({ isPackage }) => isPackage)
    .flatMap(({ path }) => disk.list(join(root, path)).map(({ name }) => path + name))
    .filter(bearsOnSurvey);
  const ignored = new Set(markers.length > 0 ? disk.ignored(markers) : []);
  return surveyFiles(
    markers.filter((path) => !ignored.has(path)),
    // A marker that can't be read still marks its folder, and only its test command is unknown.
    (path) => readFile(join(root, path), 'utf8').catch(() => ''),
  );
}

/** The layout by which the active mission's guards judge, or else that with which a new mission would start. */
export async function layoutNow(project: Project, { testGlobs }: Settings): Promise<Layout> {
  const { mission } = await peek(project);
  return mission && isActive(mission) ? layoutOf(mission) : { testGlobs, survey: await surveyDisk(project) };
}

export const describeLayout = (project: Project, layout: Layout, { allowedChecks }: Settings): string =>
  findingsText(layout, withApproved(allowedChecks, layout, approvals(project)));
