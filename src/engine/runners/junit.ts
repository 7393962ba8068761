import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { isEmptyFile } from './node-spec.ts';
import { pytestDetail, pytestName } from './pytest.ts';
import { qualified, type Results, type Test } from './reading.ts';

const childrenOf = (element: XmlElement, ...names: string[]): XmlElement[] =>
  element.children.filter((child): child is XmlElement => child instanceof XmlElement && names.includes(child.name));

/** Each runner has its own idea of `classname`: node:test's is always "test". */
function nameOf({ attributes: { classname = '', name = '' } }: XmlElement, suites: string[]): string {
  if (suites.includes('pytest')) return pytestName(classname, name);
  if (classname === 'test') return qualified(...suites, name);
  if (classname === name) return name;
  const isClass = classname === suites.at(-1) && /^(?:\w+\.)*[A-Z][\w$]*$/.test(classname);
  return isClass ? `${classname}.${name}` : qualified(classname, ...name.split(' › '));
}

function detailOf({ attributes: { message = '' }, text }: XmlElement, suites: string[]): string[] {
  // node:test wraps the real error in one of its own.
  const lines = text.replace(/^.*?ERR_TEST_FAILURE.*?\n {2}cause: /s, '').split('\n');
  const told = suites.includes('pytest') ? pytestDetail(lines) : lines;
  return told.some((line) => line.trim()) ? told : message.split('\n');
}

function testOf(element: XmlElement, suites: string[]): Test {
  const problems = childrenOf(element, 'failure', 'error');
  const [skip] = childrenOf(element, 'skipped');
  const isSkipped = !!skip || ['disabled', 'notrun'].includes(element.attributes.status ?? '');
  return {
    name: nameOf(element, suites),
    status: problems.length && skip?.attributes.type !== 'todo' ? 'failed' : isSkipped ? 'skipped' : 'passed',
    detail: problems.flatMap((problem) => detailOf(problem, suites)),
  };
}

function testsIn(element: XmlElement, above: string[]): Test[] {
  if (element.name === 'testcase') return [testOf(element, above)];
  const suites = element.name === 'testsuite' ? [...above, element.attributes.name ?? ''] : above;
  return childrenOf(element, 'testsuite', 'testcase').flatMap((child) => testsIn(child, suites));
}

/** Undefined for text that is no well-formed JUnit report. */
export function readJunit(xml: string): Results | undefined {
  try {
    const { root } = parseXml(xml);
    if (!root || !/^testsuites?$/.test(root.name)) return undefined;
    return { tests: testsIn(root, []).filter((test) => !isEmptyFile(test)) };
  } catch (error) {
    // Nesting without end overflows the stack.
    if (error instanceof XmlError || error instanceof RangeError) return undefined;
    throw error;
  }
}
