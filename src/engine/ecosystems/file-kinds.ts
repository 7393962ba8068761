const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|s?css|py|rb|go|rs|java|kts?|scala|swift|cs|[ch](?:c|pp)?|php|exs?|dart|lua|pl|sh|sql)$/i;
const REPORT = /(?:^|[/._-])(?:junit|coverage|lcov|test-?results?)\b[^/]*(?:$|\/)|\.(?:log|db|sqlite3?|tsbuildinfo)$/i;

export const isSourceCode = (path: string): boolean => CODE.test(path);

/** Whether the name is one that test runners and compilers give to what they write. */
export const isToolOutput = (path: string): boolean => REPORT.test(path);
