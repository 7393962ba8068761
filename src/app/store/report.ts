import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { verdictsOf } from '../../engine/contract/verdicts.ts';
import { waitsForPerson } from '../../engine/mission/state/conversation.ts';
import { readAttachments } from '../../io/journal/attachments.ts';
import { writeOnce } from '../../io/journal/view-files.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { emptyLedger, enter } from '../../views/report/ledger.ts';
import { reportHtml } from '../../views/report/page.ts';
import { type Alias, shareable } from '../../views/report/shareable.ts';
import type { Attachments } from '../../views/report/statements.ts';
import { folderOf, history } from './history.ts';

const aliasesAt = ({ root, home }: Project): Alias[] => [
  [root, '.'],
  [home, '~'],
  [tmpdir(), '<tmp>'],
];

const PICTURE = /\.(png|jpe?g|gif|webp)$/i;

function attachmentsOf(files: Map<string, Buffer>, mask: (text: string) => string): Attachments {
  const attachments: Attachments = { pictures: new Map(), texts: new Map() };
  for (const [path, bytes] of files) {
    const type = PICTURE.exec(path)?.[1]?.toLowerCase().replace('jpg', 'jpeg');
    if (type) attachments.pictures.set(path, `data:image/${type};base64,${bytes.toString('base64')}`);
    else if (!bytes.includes(0)) attachments.texts.set(path, mask(bytes.toString()));
  }
  return attachments;
}

/** Writes the report of the present mission, or of the one with this id, beside its journal. Gives the file's path. */
export async function writeReport(project: Project, id?: string): Promise<string> {
  const folder = await folderOf(project, id);
  const ledger = emptyLedger();
  const mission = history(folder, (entry, m) => enter(ledger, entry, waitsForPerson(m)));
  const secrets = secretsOf(project);
  const masked = <Data>(data: Data): Data => shareable(data, aliasesAt(project), secrets);
  const shown = masked({ mission, ledger });
  const attached = verdictsOf(mission).flatMap(({ answer }) => answer?.attachments ?? []);
  return writeOnce(
    project,
    join(relative(project.dir, folder), 'report.html'),
    reportHtml(shown.mission, shown.ledger, attachmentsOf(readAttachments(folder, attached), masked)),
  );
}
