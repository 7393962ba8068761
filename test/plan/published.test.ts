import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { schemaFiles } from '../../scripts/schemas.ts';
import { readPlan } from '../../src/engine/plan/read.ts';
import { readText } from '../../src/io/files/text-file.ts';
import { accepted, fenced, work } from './plans.ts';

const examples = readdirSync('examples').map((name) => `examples/${name}`);
const published = (name) => z.fromJSONSchema(JSON.parse(schemaFiles()[`schemas/${name}.schema.json`]));

test('the examples are sound, and together show every construct', () => {
  const features = examples.flatMap((path) => {
    const result = readPlan(readText(path), (file) => readText(file), path);
    expect(result).toMatchObject({ ok: true, value: { notes: [] } });
    return result.value.plan.features;
  });
  expect(features.flatMap((feature) => [feature.kind, ...Object.keys(feature)])).toEqual(
    expect.arrayContaining(['files', 'loop', 'onFail', 'sideEffect', 'dynamic', 'decision', 'checkpoint', 'group']),
  );
});

test('every plan in the manual is sound', () => {
  const plans = fenced(readFileSync('docs/plans.md', 'utf8'), 'json');
  expect(plans.map((text) => accepted(text).notes)).toEqual([[], [], []]);
});

test('the published plan schema takes the examples, and neither misspelt keys nor user-only settings', () => {
  const schema = published('plan');
  for (const path of examples) expect(schema.safeParse(JSON.parse(readText(path))).error).toBeUndefined();
  expect(schema.safeParse({ features: [work('a', { chek: 'x' })] }).success).toBe(false);
  expect(schema.safeParse({ features: [work('a')], settings: { allowedChecks: [] } }).success).toBe(false);
});

test('the published settings schema checks values and tells an editor each default', () => {
  expect(published('settings').safeParse({ allowedChecks: ['*'], models: { worker: 'haiku' } }).success).toBe(true);
  expect(published('settings').safeParse({ maxRounds: 0 }).success).toBe(false);
  const { properties } = JSON.parse(schemaFiles()['schemas/settings.schema.json']);
  expect(properties.maxParallel).toMatchObject({ default: 3, description: 'Workers at one time.' });
});
