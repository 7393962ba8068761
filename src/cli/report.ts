import { writeReport } from '../app/store/report.ts';
import { print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words: [id] }) => print(await writeReport(project, id));
