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

/** Written in a programming language, but with no behaviour of the product's that a test could be asked to pin. */
const NOT_BEHAVIOUR = [
  // Type declarations, styles and templates
  /\.(?:d\.[cm]?ts|pyi|s?css|erb|heex|cshtml|razor)$/,
  // Documents and examples
  /^\/(?:docs?|examples?|samples?|demos?|bench|benche?s|benchmarks?)\/|\.stories\.\w+$/,
  // Tools' settings and build scripts
  /\/\.[^/]+(?:$|\/)|^\/config\/|[.-]conf(?:ig)?\.[cm]?[jt]s$|\.gradle\.kts$|\.rake$/,
  /\/(?:(?:setup|noxfile|settings|manage|[aw]sgi)\.py|settings\/\w+\.py|(?:[gG]ulp|Grunt)file\.\w+|build\.rs|mix\.exs|Package\.swift)$/,
  /\/(?:_?version|__(?:version|about)__)\.\w+$/,
  // What is fetched or generated
  /\/(?:vendor|third_party|generated|__generated__|migrations|db\/migrate)\/|^\/(?:dist|build)\//,
  /(?:\.min\.js|_pb2(?:_grpc)?\.py|\.pb\.go|[._]gen(?:erated)?\.\w+|\.g\.dart|\/db\/schema\.rb)$/,
];

/** Whether a change to this file, if it is no test, must be shown by a test. */
export const holdsBehaviour = (path: string): boolean =>
  isSourceCode(path) && !NOT_BEHAVIOUR.some((pattern) => pattern.test(`/${path}`));
