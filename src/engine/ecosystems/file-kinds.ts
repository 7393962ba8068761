import { languageOf } from './all.ts';

const OTHER_CODE = /\.(?:s?css|lua|pl|sh|sql)$/i;
const REPORT = /(?:^|[/._-])(?:junit|coverage|lcov|test-?results?)\b[^/]*(?:$|\/)|\.(?:log|db|sqlite3?|tsbuildinfo)$/i;

export const isSourceCode = (path: string): boolean => languageOf(path) !== undefined || OTHER_CODE.test(path);

/** Whether the name is one that test runners and compilers give to what they write. */
export const isToolOutput = (path: string): boolean => REPORT.test(path);
