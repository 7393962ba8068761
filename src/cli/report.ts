import { writeReport } from '../app/store/report.ts';
import { print, type Run } from './invocation.ts';

export const run: Run = async ({ project, words: [id] }) => print(await writeReport(project, id));
