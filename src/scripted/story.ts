import { join } from 'node:path';
import { CART_FILES, RECEIPT_TESTS, SOURCES, STRICTER_DISCOUNT_TEST } from './cart-project.ts';
import type { Cast, Opening, Script } from './cast.ts';
import { obey } from './orchestrator.ts';
import { createHome, createProject } from './project.ts';
import { bash, handoff, report, write, writePlan } from './replies.ts';

const TASK = 'Build a shopping cart with totals, coupons and a receipt';

const checkOf = (id: string): string => `node --test test/${id}.test.js`;

function feature(id: string, description: string, doneWhen: string, dependencies: string[]) {
  return { id, description, doneWhen, dependencies, check: checkOf(id), files: [`src/${id}.js`] };
}

export const PLAN = {
  checks: ['npm test'],
  features: [
    feature('cart', 'Total the items in a cart', 'total() sums price times quantity', []),
    feature('discount', 'Take a coupon off the total', 'discounted() is never below zero', ['cart']),
    feature('receipt', 'Print a receipt', 'receipt() lists the items and what is due', ['discount']),
  ],
};

function* deliver(id: string, source: string, summary: string): Script {
  yield write(`src/${id}.js`, source);
  yield handoff({ summary, filesChanged: [`src/${id}.js`] });
}

function* main(): Script {
  yield write('src/cart.js', SOURCES.cart);
  yield* obey(yield writePlan(PLAN));
}

function* worker({ features: [id], attempt }: Opening): Script {
  if (id === 'cart') {
    yield* deliver(id, SOURCES.cartIgnoringQuantity, 'Added total(). All tests pass.');
    yield* deliver(id, SOURCES.cart, 'total() multiplies each price by its quantity.');
  } else if (id === 'discount' && attempt === 1) {
    yield* deliver(id, SOURCES.discountGoingNegative, 'discounted() takes the coupon off the total.');
  } else if (id === 'discount') {
    yield* deliver(id, SOURCES.discount, 'discounted() stops at zero.');
  } else {
    yield* deliver('receipt', SOURCES.receipt, 'receipt() lists the items and what is due.');
  }
}

function* judge(features: string[]): Script {
  const assertions = [];
  for (const { id, doneWhen, check } of PLAN.features.filter(({ id }) => features.includes(id))) {
    const { failed } = yield bash(check);
    assertions.push({
      feature: id,
      claim: doneWhen,
      holds: !failed,
      evidence: `${check} ${failed ? 'fails' : 'passes'}`,
    });
  }
  if (assertions.every(({ holds }) => holds)) {
    yield report({ verdict: 'PASS', summary: 'Works as described.', assertions });
    return;
  }
  const description = 'A coupon larger than the total makes the amount due negative.';
  const issues = [{ feature: 'discount', severity: 'HIGH', file: 'src/discount.js', line: 3, description }];
  yield report({ verdict: 'FAIL', summary: description, assertions, issues });
}

function* validator({ features }: Opening): Script {
  if (features.includes('discount')) yield write('test/discount.test.js', STRICTER_DISCOUNT_TEST);
  if (features.includes('receipt')) {
    yield write('test/receipt.test.js', RECEIPT_TESTS.hollow);
    yield* judge(features);
    yield write('test/receipt.test.js', RECEIPT_TESTS.sound);
  }
  yield* judge(features);
}

/**
 * The orchestrator tries to write source, a worker claims a false "done", one validator finds a real fault, and another
 * writes a test that asserts nothing.
 */
export const CAST: Cast = { main, worker, validator };

/** Sets the story up in an empty folder, with its checks approved. The result is ready for `playScript`. */
export function stageStory(folder: string, settings = {}): { cwd: string; home: string; prompt: string; cast: Cast } {
  const allowedChecks = [...PLAN.checks, ...PLAN.features.map(({ check }) => check)];
  return {
    cwd: createProject(join(folder, 'shop'), CART_FILES),
    home: createHome(join(folder, 'home'), { allowedChecks, ...settings }),
    prompt: `/enter-mission ${TASK}`,
    cast: CAST,
  };
}
