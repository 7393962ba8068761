import { blocksIn, captured, type Run, runsIn, sumOf } from './lines.ts';
import type { Reader, Reading } from './reading.ts';

const SUMMARY = /^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$|^No tests were found!!!$/;
const CLOSING =
  /^(?:Total Test time|The following tests|\t *\d+ - |Errors while running CTest|Output from these tests|Use "--rerun-failed|\w+ Time Summary:|\S+ += +[\d.]+ sec\*proc)/;
const RESULT = /^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?: {3}|\*{3})(\w.*?) +[\d.]+ sec$/;

function read({ body, summary, after, end }: Run): Reading {
  const results = blocksIn(body, RESULT, /^ +Start +\d+: /);
  const details = new Map(results.map(({ head: [name], detail }) => [name, detail]));
  const passes = results.flatMap(({ head: [name = '', word] }) => (word === 'Passed' ? name : []));
  const skips = captured(after, /^\t *\d+ - (.+) \((?:Skipped|Disabled)\)/);
  const failures = blocksIn(after, /^\t *\d+ - (.+) \((?!Skipped|Disabled)([^()]+)\)/).map(
    ({ head: [name = '', how = ''] }) => ({ name, detail: [how, ...(details.get(name) ?? [])] }),
  );
  const failed = sumOf(summary, /(\d+) tests? failed/g);
  // The total has the skipped tests, but not the disabled ones.
  const counted = after.filter((line) => line.includes(' (Skipped)')).length;
  return {
    passed: Math.max(0, sumOf(summary, /out of (\d+)/g) - failed - counted),
    failed,
    skipped: skips.length,
    failures,
    passes,
    skips,
    // One program may hold many tests, and those after a crash never run.
    troubled: failures.some(({ detail: [how] }) => how !== 'Failed'),
    end,
  };
}

export const ctest: Reader = (lines) => runsIn(lines, SUMMARY, CLOSING).map(read);
