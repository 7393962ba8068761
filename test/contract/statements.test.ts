import fc from 'fast-check';
import { expect, test } from 'vitest';
import { showsUse } from '../../src/engine/contract/product-use.ts';
import { specsNamedIn } from '../../src/engine/contract/specs.ts';
import { MAX_STATEMENTS, statementsIn } from '../../src/engine/contract/statements.ts';
import { toolUsesIn } from '../../src/engine/host/transcript.ts';

const split = (text: string) => statementsIn(text).map((statement) => statement.text);
const many = (count: number, each: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => each(n)).join('\n');

test.each([
  [['Add a cart.', 'It must fit a phone!', 'Can it print?', 'Do that too']],
  [['add login.', 'add logout.']],
  [['Build a.', 'Build b.']],
  [['Use Node 20.17 and v1.2.3, e.g. in src/app.test.js.', 'See https://example.com/a.B?x=1 for more.']],
  [['Ask Dr. Smith, i.e. Ann, about cats, dogs etc. and birds.', 'Wait... then go.']],
  [['Zeige z. B. Preise inkl. Steuer.', 'Ändere nichts.']],
  [['Show "Saved. Thanks!" after `a. B` runs (once. Only once).', 'Say "Bye."', 'Run git add . first.']],
  [['Añade un carrito.', '¿Cabe en un móvil?', 'Добавь корзину.', 'Pourquoi pas ?', 'Oui.']],
  [['कार्ट जोड़ें।', 'कुल दिखाएँ।', 'هل يعمل؟', 'أضف سلة.']],
])('sentences are statements: %j', (sentences) => {
  expect(split(sentences.join(' '))).toEqual(sentences);
});

test.each([
  ['カートを追加する。合計を表示する！', ['カートを追加する。', '合計を表示する！']],
  [
    'Build:\n- a cart\n  that totals\n  * [ ] coupons\n2) a receipt',
    ['Build:', 'a cart that totals', 'coupons', 'a receipt'],
  ],
  ['add login\nadd logout', ['add login', 'add logout']],
  [
    'The cart must show the total of all the items\nthat it holds. Keep it.',
    ['The cart must show the total of all the items that it holds.', 'Keep it.'],
  ],
  [
    '# Shop\n## Cart\nIt totals. It saves.\n## Dark mode\n## Help\nBe brief.',
    ['Shop: Cart: It totals.', 'It saves.', 'Dark mode', 'Help: Be brief.'],
  ],
  ['Print:\n```\nDone. Bye.\n\n- x\n```\nThen exit.', ['Print:\n```\nDone. Bye.\n\n- x\n```', 'Then exit.']],
  ['Run this:\n\n    a. B\n    c\n\nThen exit.', ['Run this:\n    a. B\n    c', 'Then exit.']],
  [
    'Fix this.\n$ npm start\nTypeError: No. Way.\n    at go (a.js:1:2)\nNode.js v20\nAdd a test.',
    ['Fix this.\n$ npm start\nTypeError: No. Way.\n    at go (a.js:1:2)\nNode.js v20', 'Add a test.'],
  ],
  ['```\nboom\n```\nFix it.', ['Fix it.\n```\nboom\n```']],
  ['| Key | Does |\n|---|---|\n| q | Saves. Quits. |', ['| Key | Does | |---|---|', '| q | Saves. Quits. |']],
])('lists, headings, code and output: %j', (text, statements) => {
  expect(split(text)).toEqual(statements);
});

test('past sixty, statements are grouped by heading, and the task’s own stay apart', () => {
  const spec = many(10, (part) => `## Part ${part}\n${many(10, (item) => `- Item ${part}.${item}`)}`);
  const statements = statementsIn('Build SPEC.md. Be quick.', spec);
  expect(statements).toHaveLength(12);
  expect(statements[2]).toEqual({ id: 'R3', text: `Part 0: ${many(10, (item) => `Item 0.${item}`)}` });
  expect(split(`# Title\n${many(100, (item) => `- Item ${item}`)}`)).toHaveLength(50);
});

test('no text is lost', () => {
  const marks = [
    '. ',
    '.',
    '? ',
    '。',
    '\n',
    '\n\n',
    '\n- ',
    '\n# ',
    '\n## ',
    '\n```\n',
    '\n    ',
    '\n$ ',
    '\n===\n',
    '"',
    '`',
    '(',
    ')',
    ' ',
    ':',
    '|',
  ];
  const parts = fc.array(
    fc.tuple(
      fc.constantFrom('Word', 'word', '語'),
      fc.array(fc.constantFrom(...marks), { minLength: 1, maxLength: 3 }),
    ),
    { maxLength: 250, size: 'max' },
  );
  const wordsIn = (text: string) => (text.match(/(?:word|語)\d+/gi) ?? []).sort();
  fc.assert(
    fc.property(parts, (given) => {
      const text = given.map(([word, after], index) => word + index + after.join('')).join('');
      const statements = split(text);
      expect(wordsIn(statements.join(' '))).toEqual(wordsIn(text));
      expect(statements.length).toBeLessThanOrEqual(MAX_STATEMENTS);
      expect(statements).not.toContain('');
    }),
    { seed: 20270104, numRuns: 200 },
  );
});

test.each([
  ['Implement docs/cart.md', ['docs/cart.md']],
  ['Build what @SPEC.md says.', ['SPEC.md']],
  ['Fix the bug described in BUG.md, at its cause', ['BUG.md']],
  ['Add the commands listed in `README.md`', ['README.md']],
  ['Setze "docs/mein warenkorb.md" um', ['docs/mein warenkorb.md']],
  ['请实现spec.md的内容', ['请实现spec.md']],
  ['Add a cart and update README.md. Mend src/spec.js.', []],
  ['Fix the typos in SPEC.md. Add a section to docs/api.md. Pin requirements.txt. Count the words of input.txt.', []],
])('the specs in %j', (task, names) => {
  expect(specsNamedIn(task).map(([written]) => written)).toEqual(names);
});

test.each([
  ['node bin/cli.js --help', ['cd /p && node ./bin/cli.js add milk | tee out.txt'], true],
  ['node bin/cli.js --help', ['cat bin/cli.js', 'echo "node bin/cli.js"', 'npm test'], false],
  ['cargo run', ['cargo run -q -- add'], true],
  ['cargo run', ['cargo test'], false],
  ['python -m todo', ['timeout 5 python3 -m todo list'], true],
  ['npm run build && npm start', ['npm run build'], false],
  ['npm start', ['PORT=1 npm run start > log 2>&1 &', 'sleep 1; cat log', 'npm test'], false],
  ['npm start', ['npm start &', 'node /tmp/shot.mjs'], true],
  ['npm start', ['node server.js & curl -s localhost:3000'], true],
])('with the start command %j, %j is a use of the product: %s', (start, commands, used) => {
  const uses = commands.map((command) => ({ name: 'Bash', command, inBackground: false }));
  expect(showsUse(uses, start, ['npm test'])).toBe(used);
});

test('a transcript shows no tool use only if it shows the agent’s messages', () => {
  const line = (block) => JSON.stringify({ message: { role: 'assistant', content: [block] } });
  expect(toolUsesIn(['{"another":"format"}'])).toBeUndefined();
  expect(toolUsesIn([line({ type: 'text' }), line({ type: 'tool_use', name: 'SubagentHandback' })])).toEqual([]);
});
