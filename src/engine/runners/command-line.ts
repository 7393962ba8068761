export const RUNS_TESTS = /test|jest|mocha|rspec|\bmvn/;

/** In `-run 'A|B'` the bar is no pipe, but in `sh -c 'a | b'` it is. */
const unquoted = (command: string): string =>
  /sh +-\w*c\b|\beval\b/.test(command) ? command : command.replace(/'[^']*'|"[^"$`]*"/g, '');

/** Whether some of a runner's output may go to a program or a file, and not to Mission. */
export const filtersOutput = (command: string): boolean =>
  /(?<!\|)\|(?!\||&?\s*(?:tee|cat)\b)|>(?![&>]|\s*\/dev\/null)|(?:`|\$\()[^`)]*test/.test(unquoted(command));

export const hasSteps = (command: string): boolean => /&&|\|\||[;\n]/.test(unquoted(command.trim()));

/** `npm test || true` exits 0 whatever its tests do. */
export const mayHideExitCode = (command: string): boolean => /[|;]/.test(unquoted(command));

export const asksForFailure = (command: string): boolean => /(?:^|[\s(;&|])!\s/.test(command);
