import { filtersOutput } from './command-line.ts';

// What Mission asks of runners whose usual output does not tell a skipped test from one that passed.

/** The environment, and the text of the user's settings files for Go and pytest. */
export type OwnSettings = { env: Record<string, string | undefined>; go: string; pytest: string };

export const PYTEST_REPORT = 'mission.pytest';

/** Such a folder needs quoting in no shell and no variable. */
const PLAIN_PATH = /^[\w/.:~-]+$/;
const NODE_DOTS = /((?:^|&&|;)\s*(?:\w+=\S* +)*node(?: +-[\w=./-]+)* +--test-reporter[= ]dot)(?!\S)/g;

/** `-v` and `-json` would also change `go build`, `go list` and `go vet`. Only `go test` knows `-test.v`. */
function goFlags(command: string, { env, go }: OwnSettings): Record<string, string> {
  const own = env.GOFLAGS || (/^GOFLAGS=(.*)$/m.exec(go)?.[1] ?? '');
  return filtersOutput(command) || /-(?:test\.)?v\b|-json\b/.test(own) ? {} : { GOFLAGS: `${own} -test.v`.trim() };
}

/** pytest writes one report only, so this one must not take the place of the project's. */
function pytestOptions(command: string, { env, pytest }: OwnSettings, folder: string): Record<string, string> {
  const own = env.PYTEST_ADDOPTS ?? '';
  if (/junit-?xml/.test(`${command} ${own} ${pytest}`) || !PLAIN_PATH.test(folder)) return {};
  return { PYTEST_ADDOPTS: `${own} --junitxml=${folder}/${PYTEST_REPORT}`.trim() };
}

/** ctest otherwise hides why a test failed, and what Python's tests print would follow their summary. */
const fullerOutput = (command: string, { env }: OwnSettings): Record<string, string> =>
  filtersOutput(command)
    ? {}
    : { CTEST_OUTPUT_ON_FAILURE: env.CTEST_OUTPUT_ON_FAILURE ?? '1', PYTHONUNBUFFERED: env.PYTHONUNBUFFERED ?? '1' };

/** In NODE_OPTIONS a reporter would break each `node --test` that has another number of them, so it goes in the command. */
function withNodeReports(command: string, { env }: OwnSettings, folder: string): string {
  const reporters = `${command} ${env.NODE_OPTIONS}`.match(/--test-reporter/g)?.length;
  if (reporters !== command.match(NODE_DOTS)?.length || !PLAIN_PATH.test(folder)) return command;
  const to = '--test-reporter-destination';
  return command.replace(
    NODE_DOTS,
    (all, _, at) => `${all} ${to}=stdout --test-reporter=tap ${to}=${folder}/${at}.node`,
  );
}

/** The command and the added variables with which runners say more. Reports go into `folder`, outside the project. */
export function askingForResults(
  command: string,
  own: OwnSettings,
  folder: string,
): { command: string; env: Record<string, string> } {
  const path = folder.replaceAll('\\', '/');
  return {
    command: withNodeReports(command, own, path),
    env: {
      ...goFlags(command, own),
      ...pytestOptions(command, own, path),
      ...fullerOutput(command, own),
    },
  };
}
