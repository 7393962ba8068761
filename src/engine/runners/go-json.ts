import { parsedJson } from './json.ts';

type Event = { Action: string; Package?: unknown; Test?: unknown; Output?: unknown };

function eventIn(line: string): Event | undefined {
  const value = /^\{"(?:Time|Action|ImportPath)":/.test(line) ? (parsedJson(line) as Event | undefined) : undefined;
  return typeof value?.Action === 'string' ? value : undefined;
}

/** Turns the events of `go test -json` into what `go test -v` prints, with each package's lines together. */
export function withGoText(lines: string[]): string[] {
  type Package = { text: string; test?: unknown };
  const running = new Map<unknown, Package>();
  const parts: (string | Package)[] = [];
  for (const line of lines) {
    const event = eventIn(line);
    if (!event) {
      parts.push(line);
      continue;
    }
    const { Action, Package: name, Test: test, Output: output } = event;
    const own = running.get(name) ?? { text: '' };
    if (!running.has(name)) parts.push(own);
    running.set(name, own);
    if (!test && ['pass', 'fail', 'skip'].includes(Action)) running.delete(name);
    if (typeof output !== 'string') continue;
    // Parallel tests take turns, and only the event says whose line this is.
    if (typeof test === 'string' && test !== own.test && !/^(?:===| *---) /.test(output))
      own.text += `=== NAME  ${test}\n`;
    own.text += output;
    own.test = test;
  }
  return parts.flatMap((part) => (typeof part === 'string' ? part : part.text.trimEnd().split('\n')));
}
