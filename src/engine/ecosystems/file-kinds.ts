import { languageOf } from './all.ts';

const OTHER_CODE = /\.(?:s?css|lua|pl|sh|sql)$/i;
const LOG = /\.log(?:\.\d+)?$|(?:^|\/)nohup\.out$/i;
const TEST_REPORT = /(?:^|\/)(?:(?:junit|test-?results?)(?:[._-][^/]*)?\.xml|coverage\.(?:xml|out)|lcov\.info)$/i;
const DATABASE = /\.(?:db|sqlite3?)$/i;
const DATABASE_JOURNAL = /\.(?:db|sqlite3?)-(?:wal|shm|journal)$/i;
const LIKE_A_REPORT = /(?:^|[/._-])(?:junit|coverage|lcov|test-?results?)\b[^/]*(?:$|\/)|\.tsbuildinfo$/i;

export const isSourceCode = (path: string): boolean => languageOf(path) !== undefined || OTHER_CODE.test(path);

export const isDatabase = (path: string): boolean => DATABASE.test(path);

/** Whether the name alone shows that a running program writes the file, and no person. */
export const isWrittenByPrograms = (path: string): boolean =>
  [LOG, TEST_REPORT, DATABASE, DATABASE_JOURNAL].some((name) => name.test(path));

/** Whether the name is one that test runners and compilers give to what they write. `docs/coverage.md` has one too. */
export const isToolOutput = (path: string): boolean => isWrittenByPrograms(path) || LIKE_A_REPORT.test(path);
