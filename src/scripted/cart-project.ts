import type { Files } from './project.ts';

const testFile = (name: string, module: string, body: string): string => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${name} } from '../src/${module}.js';

${body}`;

const DISCOUNT_TEST = testFile(
  'discounted',
  'discount',
  `test('a coupon comes off the total', () => {
  assert.equal(discounted([{ name: 'tea', cents: 300, quantity: 2 }], 100), 500);
});
`,
);

export const CART_FILES: Files = {
  'package.json': `${JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'test/cart.test.js': testFile(
    'total',
    'cart',
    `test('the total counts quantities', () => {
  assert.equal(total([{ name: 'tea', cents: 300, quantity: 2 }]), 600);
});
`,
  ),
  'test/discount.test.js': DISCOUNT_TEST,
};

const RECEIPT = "receipt([{ name: 'tea', cents: 300, quantity: 2 }], 100)";

const receiptTest = (statement: string): string =>
  testFile('receipt', 'receipt', `test('a receipt lists the items and what is due', () => {\n  ${statement};\n});\n`);

export const RECEIPT_TESTS = {
  hollow: receiptTest(RECEIPT),
  sound: receiptTest(`assert.equal(${RECEIPT}, '2 x tea\\nDue: 5.00')`),
};

export const STRICTER_DISCOUNT_TEST = `${DISCOUNT_TEST}
test('a large coupon leaves nothing to pay', () => {
  assert.equal(discounted([{ name: 'tea', cents: 300, quantity: 1 }], 1000), 0);
});
`;

const cart = (price: string): string =>
  `export const total = (items) => items.reduce((sum, item) => sum + ${price}, 0);\n`;

const discount = (due: string): string =>
  `import { total } from './cart.js';\n\nexport const discounted = (items, coupon) => ${due};\n`;

export const SOURCES = {
  cartIgnoringQuantity: cart('item.cents'),
  cart: cart('item.cents * item.quantity'),
  discountGoingNegative: discount('total(items) - coupon'),
  discount: discount('Math.max(0, total(items) - coupon)'),
  receipt: `import { discounted } from './discount.js';

export function receipt(items, coupon) {
  const lines = items.map((item) => \`\${item.quantity} x \${item.name}\`);
  return [...lines, \`Due: \${(discounted(items, coupon) / 100).toFixed(2)}\`].join('\\n');
}
`,
};
