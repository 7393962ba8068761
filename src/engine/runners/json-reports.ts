import * as z from 'zod/mini';
import { parsedJson } from './json.ts';
import { qualified, type Results, statusOf, type Test } from './reading.ts';
import { rspecName } from './rspec.ts';

// The JSON of jest, vitest, mocha, rspec and playwright. Each schema is built when it is needed, which is seldom.

const text = (): z.ZodMiniCatch<z.ZodMiniString> => z.catch(z.string(), '');
const linesOf = (...texts: string[]): string[] => texts.join('\n').split('\n');

function jestResults(value: unknown): Results | undefined {
  const texts = z.catch(z.array(z.string()), []);
  const test = z.object({ ancestorTitles: texts, title: z.string(), status: z.string(), failureMessages: texts });
  const file = z.object({ name: z.string(), status: text(), message: text(), assertionResults: z.array(test) });
  const { data } = z.object({ testResults: z.array(file) }).safeParse(value);
  const tests = data?.testResults.flatMap(({ name, status, message, assertionResults }): Test[] => {
    const own = assertionResults.map((each) => ({
      name: qualified(name, ...each.ancestorTitles, each.title),
      status: statusOf(each.status),
      detail: linesOf(...each.failureMessages),
    }));
    const failsItself = status === 'failed' && !own.some((each) => each.status === 'failed');
    return failsItself ? [...own, { name, status: 'failed', detail: linesOf(message) }] : own;
  });
  return tests && { tests };
}

function mochaResults(value: unknown): Results | undefined {
  const err = z.object({ message: text(), actual: text(), expected: text() });
  const list = z.array(z.object({ fullTitle: z.string(), file: text(), err }));
  const { data } = z.object({ passes: list, pending: list, failures: list }).safeParse(value);
  const as = (status: Test['status'], tests: z.infer<typeof list>): Test[] =>
    tests.map(({ file, fullTitle, err: { message, actual, expected } }) => ({
      name: qualified(file, fullTitle),
      status,
      detail: linesOf(message, actual && `actual: ${actual}`, expected && `expected: ${expected}`),
    }));
  return (
    data && { tests: [...as('passed', data.passes), ...as('skipped', data.pending), ...as('failed', data.failures)] }
  );
}

function rspecResults(value: unknown): Results | undefined {
  const exception = z.optional(z.object({ class: text(), message: text() }));
  const example = z.object({ full_description: z.string(), file_path: text(), status: z.string(), exception });
  const summary = z.object({ errors_outside_of_examples_count: z.catch(z.number(), 0) });
  const messages = z.catch(z.array(z.string()), []);
  const { data } = z.object({ examples: z.array(example), summary, messages }).safeParse(value);
  if (!data) return undefined;
  const tests = data.examples.map((each) => ({
    name: rspecName(each.file_path, each.full_description),
    status: statusOf(each.status),
    detail: each.exception ? linesOf(`${each.exception.class}: ${each.exception.message}`) : [],
  }));
  return { tests, errors: data.summary.errors_outside_of_examples_count ? linesOf(...data.messages) : [] };
}

const PLAYWRIGHT_WORDS: Record<string, string> = { expected: 'passed', flaky: 'passed', unexpected: 'failed' };

function playwrightResults(value: unknown): Results | undefined {
  const errors = z.array(z.object({ message: text() }));
  const run = z.object({ projectName: text(), status: z.string(), results: z.array(z.object({ errors })) });
  const specs = z.array(z.object({ title: z.string(), tests: z.array(run) }));
  const suite = z.object({ title: z.string(), specs, suites: z.catch(z.array(z.unknown()), []) });
  const messages = (list: z.infer<typeof errors> = []): string[] => list.flatMap(({ message }) => linesOf(message));
  const testsIn = (given: unknown, above: string[]): Test[] => {
    const { data } = suite.safeParse(given);
    if (!data) return [];
    const own = data.specs.flatMap(({ title, tests }) =>
      tests.map(({ projectName, status, results }) => ({
        name: qualified(projectName && `[${projectName}]`, ...above, data.title, title),
        status: statusOf(PLAYWRIGHT_WORDS[status] ?? ''),
        detail: messages(results.at(-1)?.errors),
      })),
    );
    return [...own, ...data.suites.flatMap((inner) => testsIn(inner, [...above, data.title]))];
  };
  const { data } = z.object({ config: z.object({}), suites: z.array(z.unknown()), errors }).safeParse(value);
  return data && { tests: data.suites.flatMap((each) => testsIn(each, [])), errors: messages(data.errors) };
}

/** Undefined for text that is no known runner's JSON. */
export function readJsonReport(json: string): Results | undefined {
  const value = /"(?:testResults|passes|examples|suites)":/.test(json) ? parsedJson(json) : undefined;
  if (!value) return undefined;
  return jestResults(value) ?? mochaResults(value) ?? rspecResults(value) ?? playwrightResults(value);
}
