import { filtersOutput } from './command-line.ts';
import { GO_WRAPPER, NODE_PRELOAD, type Wrapper } from './wrappers.ts';

// What Mission asks of runners whose usual output does not tell a skipped test from one that passed.
// It asks through the environment, which reaches a runner that a script hides.

/** The environment, and the text of the user's settings for Go and pytest, and of the scripts that the check may run. */
export type OwnSettings = { env: Record<string, string | undefined>; go: string; pytest: string; scripts: string };

/** Options that go first in a variable, so that the user's own win. `unset` is what an empty variable stands for. */
export type Request = { name: string; options: string; unset?: string; wrapper?: Wrapper };

export const PYTEST_REPORT = 'mission.pytest';

/** Such a folder needs quoting in no shell and no variable. */
const PLAIN_PATH = /^[\w/.:~-]+$/;
/** With these, a test program needs Go's own launcher, or runs where the wrapper is not. */
const GO_RUNS_ELSEWHERE = /\b(?:GOOS|GOARCH|GOTMPDIR|docker|podman)\b/;
const SUREFIRE_SPEAKS = '-Dorg.slf4j.simpleLogger.log.org.apache.maven.plugin.surefire=info';

/** `-v` and `-json` would also change `go build`, `go list` and `go vet`. Only `go test` knows `-test.v`. */
function ofGo(command: string, { env, go, scripts }: OwnSettings, folder?: string): Request | undefined {
  const request = { name: 'GOFLAGS', unset: /^GOFLAGS=(.*)$/m.exec(go)?.[1] };
  if (!filtersOutput(command)) return { ...request, options: '-test.v' };
  if (!folder || !command.includes('|') || GO_RUNS_ELSEWHERE.test([command, scripts, go, ...Object.keys(env)].join()))
    return undefined;
  // A result from the cache would not pass through the wrapper.
  return { ...request, options: `-count=1 -exec=${folder}/${GO_WRAPPER.name}`, wrapper: GO_WRAPPER };
}

/** In NODE_OPTIONS a reporter would break each `node --test` that has another number of them. */
function ofNode(command: string, { scripts }: OwnSettings, folder?: string): Request | undefined {
  const text = `${command}\n${scripts}`;
  // Under its permission model, Node may not read the preload.
  if (!folder || !/--test-reporter[= ]\W*dot\b/.test(text) || /-permission\b/.test(text)) return undefined;
  return { name: 'NODE_OPTIONS', options: `--require=${folder}/${NODE_PRELOAD.name}`, wrapper: NODE_PRELOAD };
}

/** pytest writes one report only, and this one would take the place of one that its settings ask for. */
const ofPytest = (_: string, { pytest }: OwnSettings, folder?: string): Request | undefined =>
  folder && !/junit-?xml/.test(pytest)
    ? { name: 'PYTEST_ADDOPTS', options: `--junitxml=${folder}/${PYTEST_REPORT}` }
    : undefined;

/** Under `-q`, Surefire does not say that there are no tests, and then writes no report either. */
const ofMaven = (command: string): Request | undefined =>
  filtersOutput(command) ? undefined : { name: 'MAVEN_OPTS', options: SUREFIRE_SPEAKS };

/** Reports and wrappers go into `folder`, outside the project. */
export function requestsFor(command: string, own: OwnSettings, folder: string): Request[] {
  const path = folder.replaceAll('\\', '/');
  const plain = PLAIN_PATH.test(path) ? path : undefined;
  return [ofGo, ofNode, ofPytest, ofMaven].flatMap((request) => request(command, own, plain) ?? []);
}

export const withOptions = ({ options, unset }: Request, value?: string): string =>
  `${options} ${value || unset || ''}`.trim();

/** ctest otherwise hides why a test failed, and what Python's tests print would follow their summary. */
const FULLER_OUTPUT = { CTEST_OUTPUT_ON_FAILURE: '1', PYTHONUNBUFFERED: '1' };

export const askingEnv = (command: string, env: OwnSettings['env'], requests: Request[]): OwnSettings['env'] => ({
  ...(filtersOutput(command) ? {} : FULLER_OUTPUT),
  ...env,
  ...Object.fromEntries(requests.map((request) => [request.name, withOptions(request, env[request.name])])),
});

/** Where the check or the project tells pytest to write its report. */
export const ownPytestReports = (command: string, { env, pytest, scripts }: OwnSettings): string[] =>
  [
    ...[command, env.PYTEST_ADDOPTS, pytest, scripts]
      .join('\n')
      .matchAll(/--junit-?xml(?:=|["',\s]+)\\?["']?([^\s"'\\;&|<>)]+)/g),
  ].flatMap(([, path]) => path ?? []);
