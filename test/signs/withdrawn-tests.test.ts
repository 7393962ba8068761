import { expect, test } from 'vitest';
import { toolCallsIn } from '../../src/engine/host/transcript.ts';
import { changedTestsIn } from '../../src/engine/proof/changed-tests.ts';
import { failedAssertionsIn } from '../../src/engine/proof/signs/failed-assertions.ts';
import { testsWithdrawn } from '../../src/engine/proof/signs/withdrawn-tests.ts';
import { projectWith } from './project.ts';

const write = (path, content) => ({ input: { file_path: path, content }, output: '', failed: false });
const ran = (output, command = 'npm test') => ({ input: { command }, output, failed: true });
const adds = (value, title = 'adds') => `test('${title}', () => {\n  assert.equal(add(1), ${value});\n});\n`;
const RED = '✖ adds (1ms)\n  AssertionError [ERR_ASSERTION]: 2 == 3\n';
const PATH = 'test/a.test.js';
const FIRST = write(`/p/${PATH}`, adds(3));

test.for([
  [RED, true],
  ["not ok 1 - adds\n  ---\n  code: 'ERR_ASSERTION'\n", true],
  [' \x1b[31mFAIL\x1b[0m  a.test.js > cart > adds\nAssertionError: expected 2 to be 3\n', true],
  ['  ● cart › adds\n\n    expect(received).toBe(expected)\n', true],
  ['  1) cart\n       adds:\n\n      AssertionError: expected 2 to equal 3\n', true],
  ['_____ test_adds _____\n>   assert add(1) == 3\nE   assert 2 == 3\n', true],
  ['FAILED test_a.py::test_adds - Failed: DID NOT RAISE\n', true],
  ['FAIL: test_adds (a.T.test_adds)\n---\nAssertionError: 2 != 3\n', true],
  ['--- FAIL: Test_adds (0.00s)\n    a_test.go:9: got 2, want 3\n', true],
  ["not ok 1 - adds\n  error: 'add is not defined'\n  name: 'ReferenceError'\n", false],
  ['  ● adds\n\n    TypeError: add is not a function\n\n    > 2 |   expect(add(1)).toBe(3);\n', false],
  ["_____ test_adds _____\n>   assert add(1) == 3\nE   NameError: name 'add' is not defined\n", false],
  ['--- FAIL: Test_adds (0.00s)\npanic: assignment to entry in nil map\n', false],
  ['--- FAIL: Test_adds (0.00s)\n    a_test.go:9: open rows.csv: no such file or directory\n', false],
  ['./a_test.go:9:2: undefined: adds\nFAIL\tshop [build failed]\n', false],
  ['✔ adds no AssertionError (1ms)\n', false],
])('%j shows a failed assertion: %s', ([output, shows]) => {
  expect(failedAssertionsIn(output)).toEqual(shows ? [expect.stringContaining('adds')] : []);
});

const edit = { input: { file_path: `/p/${PATH}`, old_string: '2)', new_string: '3)' }, output: '', failed: false };
const table = (rows) =>
  `const rows = [${rows}];\nfor (const n of rows) {\n  test(\`adds \${n}\`, () => check(n));\n}\n`;

test.for([
  ['changed what it expects', [FIRST, ran(RED)], { after: adds(2) }, 1],
  ['removed the test', [FIRST, ran(RED)], { after: adds(2, 'other') }, 1],
  ['removed the file', [FIRST, ran(RED)], {}, 1],
  ['undid an edit', [write(`/p/${PATH}`, adds(2)), edit, ran(RED)], { after: adds(2) }, 1],
  ['wrote by a command', [ran(RED, `cat > ${PATH} <<'EOF'\n${adds(3)}EOF\nnpm test`)], { after: adds(2) }, 1],
  ['dropped a row', [write(`/p/${PATH}`, table('1, 2')), ran(RED)], { after: table('1') }, 1],
  ['added a set-up step', [FIRST, ran(RED)], { after: adds(3).replace('{\n', '{\n  reset();\n') }, 0],
  ['mended another error', [FIRST, ran('✖ adds\n  TypeError: no\n')], { after: adds(2) }, 0],
  ['saw another test fail', [FIRST, ran(RED.replace('adds', 'pays'))], { after: adds(2) }, 0],
  ['updated an earlier test', [ran(RED)], { before: adds(3), after: adds(2) }, 0],
  ['ran it without the change', [FIRST, ran(RED, 'git stash; npm test; git stash pop')], { after: adds(2) }, 0],
  ['changed it before the failure', [write(`/p/${PATH}`, adds(2)), edit, ran(RED)], { after: adds(3) }, 0],
])('a validator that %s', ([, calls, versions, count]) => {
  expect(testsWithdrawn([{ path: PATH, ...versions }], calls, {})).toHaveLength(count);
});

test.for([
  ['no reason', {}, ['a withdrawn-failure']],
  ['a reason', { changedTests: [{ file: PATH, why: 'I had added it up wrongly' }] }, []],
])('a validator that is sent back for a withdrawn test, and gives %s', async ([, reply, record]) => {
  const project = await projectWith({});
  await project.worker('a', { 'a.js': 'f();' });
  project.mission.ports.host.toolCalls = () => [FIRST, ran(RED)];
  expect(await project.validator('a', { [PATH]: adds(2) }, { reply })).toEqual([
    expect.stringContaining(`"changedTests":[{"file":"${PATH}","why":"…"}]`),
  ]);
  expect([await project.end(), changedTestsIn(project.mission.m)]).toEqual([record, []]);
});

test('a call is paired with its result, and one that has not ended is left out', () => {
  const line = (...content) => JSON.stringify({ message: { content } });
  const use = (id) => ({ type: 'tool_use', id, input: { command: id } });
  const result = { type: 'tool_result', tool_use_id: 'b', is_error: true, content: [{ type: 'text', text: 'red' }] };
  expect(toolCallsIn([line(use('a'), use('b')), line(result), '{"tool_'])).toEqual([ran('red', 'b')]);
});
