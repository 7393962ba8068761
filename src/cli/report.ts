import { writeReport } from '../app/report.ts';
import { print, type Run } from './invocation.ts';

export const run: Run = async ({ site, words: [id] }) => print(await writeReport(site, id));
