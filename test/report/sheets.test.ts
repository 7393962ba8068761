import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sheetsOf } from '../../src/views/report/sheets.ts';

const spec = (id, more = {}) => ({ id, description: id, kind: 'work', dependencies: [], ...more });
const arrowsIn = (sheets) => sheets.flatMap(({ arrows, beyond }) => [...arrows, ...beyond]);
const named = ({ from, to, label }) => `${from}>${to}${label ? ` ${label}` : ''}`;

test('however a graph is cut, each feature is on one sheet and each dependency is one arrow', () => {
  const picks = fc.array(fc.array(fc.nat(), { maxLength: 5 }), { maxLength: 150, size: 'max' });
  const whole = fc.property(picks, (all) => {
    const features = all.map((its, index) =>
      spec(`f${index}`, { dependencies: index ? [...new Set(its.map((pick) => `f${pick % index}`))] : [] }),
    );
    const sheets = sheetsOf(features, 5);
    expect(sheets.flatMap(({ ids }) => ids).sort()).toEqual(features.map(({ id }) => id).sort());
    expect(arrowsIn(sheets).map(named).sort()).toEqual(
      features.flatMap(({ id, dependencies }) => dependencies.map((from) => `${from}>${id}`)).sort(),
    );
  });
  fc.assert(whole, { seed: 7, numRuns: 60 });
});

test('a route into nested groups is drawn to their first part, and a handler hangs off its caller', () => {
  const features = [
    spec('pick', { kind: 'decision', routes: { big: { to: ['outer'] } } }),
    spec('outer', { kind: 'group', dependencies: ['pick'] }),
    spec('inner', { kind: 'group', parent: 'outer' }),
    spec('part', { parent: 'inner', onFail: 'mend' }),
    spec('mend'),
  ];
  expect(arrowsIn(sheetsOf(features, 5)).map(named).sort()).toEqual([
    'inner>outer',
    'part>inner',
    'part>mend on failure',
    'pick>part big',
  ]);
});
