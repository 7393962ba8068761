import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_DOCUMENT_CHARS } from '../../src/engine/document/jsonc.ts';
import { MAX_FEATURES } from '../../src/engine/plan/written.ts';
import { stageIn } from '../durability/stage.ts';
import { readEvents, scratch } from '../support/index.ts';

const MIB = 1024 * 1024;

/** Processor time, unlike the clock, does not depend on what else the machine is doing. */
const CAPPED = {
  env: { NODE_OPTIONS: '--max-old-space-size=256' },
  through: ['sh', '-c', 'ulimit -t 30; exec "$@"', 'sh'],
};

const chain = (length: number) => ({
  features: Array.from({ length }, (_, n) => ({ id: `f${n}`, description: 'x', dependencies: n ? [`f${n - 1}`] : [] })),
});

test('a plan of the most features starts and dispatches', async () => {
  const stage = stageIn(scratch(), chain(MAX_FEATURES));
  expect((await stage.cli(['plan', 'plan.json'], CAPPED)).code).toBe(0);
  await stage.enter(CAPPED);
  expect((await stage.dispatch('call', CAPPED, 'f0')).stdout).toContain('updatedInput');
  expect((await stage.cli(['status'], CAPPED)).code).toBe(0);
});

test.for([
  ['one feature too many', () => JSON.stringify(chain(MAX_FEATURES + 1)), /5,?000/],
  ['too many characters', () => `${' '.repeat(MAX_DOCUMENT_CHARS)}{}`, /4,?000,?000/],
  ['endless nesting', () => '['.repeat(MIB), /nest|deep/],
] as const)('a plan with %s is refused by its limit', async ([, text, limit]) => {
  const stage = stageIn(scratch());
  writeFileSync(join(stage.cwd, 'plan.json'), text());
  expect(await stage.cli(['plan', 'plan.json'], CAPPED)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(limit),
  });
});

test('a payload is judged below its limit and refused above it', async () => {
  const stage = stageIn(scratch());
  await stage.enter();
  const write = async (size: number) => {
    const tool_input = { file_path: join(stage.cwd, 'a.js'), content: 'x'.repeat(size) };
    return (await stage.hook('PreToolUse', { tool_name: 'Write', tool_input }, CAPPED)).stdout;
  };
  expect(await write(63 * MIB)).toContain('[MISSION GUARD] orchestrator-writes');
  expect(await write(64 * MIB)).toMatch(/"deny".*larger than the limit/);
});

test('a check that prints a gigabyte leaves a short record', async () => {
  const check = 'yes | head -c 1000000000; exit 1';
  const stage = stageIn(scratch(), { features: [{ id: 'a', description: 'x', check }] });
  await stage.enter();
  const end = await stage.launch('worker', 'a');
  expect((await end('HANDOFF: {"summary":"Done"}', CAPPED)).stdout).toContain('"block"');
  expect(JSON.stringify(readEvents(stage.cwd, 'checked').at(-1))).toMatch(/^(?=.*"fail").{1,5000}$/);
});

test('a journal past its limit is refused unread, and exit works', async () => {
  const stage = stageIn(scratch());
  await stage.enter();
  truncateSync(stage.journal, 501 * MIB);
  expect((await stage.cli(['status'], CAPPED)).stderr).toContain('larger than the limit');
  expect((await stage.cli(['exit'], CAPPED)).stdout).toContain('Mission stopped');
});
