import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { waitsForPerson } from '../../engine/mission/state/conversation.ts';
import { writeOnce } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { emptyLedger, enter } from '../../views/report/ledger.ts';
import { reportHtml } from '../../views/report/page.ts';
import { type Alias, shareable } from '../../views/report/shareable.ts';
import { folderOf, history } from './history.ts';

const aliasesAt = ({ root, home }: Project): Alias[] => [
  [root, '.'],
  [home, '~'],
  [tmpdir(), '<tmp>'],
];

/** Writes the report of the present mission, or of the one with this id, beside its journal. Gives the file's path. */
export async function writeReport(project: Project, id?: string): Promise<string> {
  const folder = await folderOf(project, id);
  const ledger = emptyLedger();
  const mission = history(folder, (entry, m) => enter(ledger, entry, waitsForPerson(m)));
  const shown = shareable({ mission, ledger }, aliasesAt(project), secretsOf(project));
  return writeOnce(
    project,
    join(relative(project.dir, folder), 'report.html'),
    reportHtml(shown.mission, shown.ledger),
  );
}
