import { withGoText } from './go-json.ts';

/** Without `-v`, this is all that Go says of a package that does not fail, whether or not a test ran. */
const GO_OK = /^ok {2}\t/;
const GO_NOTHING = '?   \t-\t[no test files]';

/**
 * All that a check's runners said, before and after its pipes. A run may be in it twice, so it tells only whether any test
 * ran. `goReports` are those of Go's wrapper, which take the place of the packages' `ok` if there is one for each.
 */
export function unfilteredLines(streams: string[][], goReports: string[][]): string[] {
  const lines = streams.flatMap(withGoText);
  if (new Set(lines.filter((line) => GO_OK.test(line))).size > goReports.length) return lines;
  const reported = goReports.flatMap((report) => [...report, GO_NOTHING]);
  return [...lines.map((line) => (GO_OK.test(line) ? GO_NOTHING : line)), ...reported];
}
