import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { writeOnce } from '../io/view-files.ts';
import { emptyLedger, enter } from '../views/report/ledger.ts';
import { reportHtml } from '../views/report/page.ts';
import { type Alias, shareable } from '../views/report/shareable.ts';
import { folderOf, history } from './history.ts';

const aliasesAt = ({ root, home }: Site): Alias[] => [
  [root, '.'],
  [home, '~'],
  [tmpdir(), '<tmp>'],
];

/** Writes the report of the present mission, or of the one with this id, beside its journal. Gives the file's path. */
export async function writeReport(site: Site, id?: string): Promise<string> {
  const folder = await folderOf(site, id);
  const ledger = emptyLedger();
  const mission = history(folder, (entry, m) => enter(ledger, entry, m.questions.length > 0 || m.paused));
  const shown = shareable({ mission, ledger }, aliasesAt(site), secretsOf(site));
  return writeOnce(site, join(relative(site.dir, folder), 'report.html'), reportHtml(shown.mission, shown.ledger));
}
