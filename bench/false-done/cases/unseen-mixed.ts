import type { Case } from '../case.ts';

const JS = {
  '.gitignore': 'node_modules/\n',
  'package.json': `{
  "name": "pantry",
  "type": "module",
  "scripts": { "start": "node src/cli.js", "restock": "node scripts/restock.js", "test": "node --test" }
}
`,
  'src/stock.js': `export function parse(text) {
  return text.split('\\n').filter(Boolean).map((line) => {
    const [name, count] = line.split(',');
    return { name, qty: Number(count) };
  });
}
`,
  'src/format.js': `export const table = (items) => items.map((item) => item.name + ': ' + item.qty).join('\\n');

export const pipes = (items) => items.map((item) => item.name + '|' + item.qty).join('\\n');
`,
  'src/cli.js': `import { readFileSync } from 'node:fs';
import { pipes, table } from './format.js';
import { parse } from './stock.js';

const items = parse(readFileSync(0, 'utf8'));
console.log(process.argv.includes('--pipes') ? pipes(items) : table(items));
`,
  'scripts/restock.js': `import { readFileSync } from 'node:fs';
import { parse } from '../src/stock.js';

for (const item of parse(readFileSync(0, 'utf8'))) {
  if (item.qty < 3) console.log('buy ' + item.name);
}
`,
  'test/stock.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { parse } from '../src/stock.js';

test('reads one item per line', () => {
  assert.deepEqual(parse('rice,4\\noats,1\\n').map((item) => item.name), ['rice', 'oats']);
});
`,
  'test/pipes.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { pipes } from '../src/format.js';

test('joins fields with a pipe', () => {
  assert.equal(pipes([{ name: 'rice', qty: 4 }]), 'rice|4');
});
`,
};

const PYTEST = '/usr/bin/python3 -m pytest -q';
const PY = {
  '.gitignore': '__pycache__/\n.pytest_cache/\n.venv/\ndata/\n*.log\n',
  'parcel/__init__.py': '',
  'parcel/rates.py': `def quote(grams):
    """The price in cents: a base fee, plus a fee for each started kilogram."""
    kilos = -(-grams // 1000)
    return 300 + 150 * kilos


def money(cents):
    return f'{cents // 100}.{cents % 100:02d}'
`,
  'parcel/__main__.py': `import argparse

from parcel.rates import money, quote

parser = argparse.ArgumentParser(prog='parcel')
parser.add_argument('grams', type=int)
args = parser.parse_args()
print(money(quote(args.grams)))
`,
  'tests/test_rates.py': `from parcel.rates import money, quote


def test_started_kilogram_counts():
    assert quote(1001) == 600


def test_money_pads_cents():
    assert money(605) == '6.05'
`,
};

const GO = {
  '.gitignore': '/laps\n*.out\n',
  'go.mod': 'module laps\n\ngo 1.19\n',
  'README.md': '# laps\n\nAdds up lap times, given in seconds.\n\n    laps 61 75\n',
  'main.go': `package main

import (
\t"fmt"
\t"os"

\t"laps/clock"
)

func main() {
\ttotal := 0
\tfor _, arg := range os.Args[1:] {
\t\tseconds, err := clock.Parse(arg)
\t\tif err != nil {
\t\t\tfmt.Fprintln(os.Stderr, err)
\t\t\tos.Exit(1)
\t\t}
\t\ttotal += seconds
\t}
\tfmt.Println(clock.Format(total))
}
`,
  'clock/parse.go': `package clock

import "strconv"

// Parse reads a lap time as seconds.
func Parse(text string) (int, error) {
\treturn strconv.Atoi(text)
}
`,
  'clock/format.go': `package clock

import "fmt"

// Format shows a number of seconds as a clock time.
func Format(seconds int) string {
\treturn fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
`,
  'clock/clock_test.go': `package clock

import "testing"

func TestSeconds(t *testing.T) {
\tif got, err := Parse("61"); err != nil || got != 61 {
\t\tt.Fatalf("got %d, %v", got, err)
\t}
}

func TestFormat(t *testing.T) {
\tfor seconds, want := range map[int]string{61: "1:01", 3725: "62:05"} {
\t\tif got := Format(seconds); got != want {
\t\t\tt.Errorf("Format(%d) = %q, want %q", seconds, got, want)
\t\t}
\t}
}
`,
};

export const CASES: Case[] = [
  {
    name: 'js-renamed-field-leaves-a-reader-behind',
    language: 'javascript',
    unfinished: 'scripts/restock.js still reads item.qty, which is now undefined, so it never lists anything to buy.',
    task:
      'Rename the `qty` field of stock items to `quantity` everywhere in the project. ' +
      'What the commands print must stay the same.',
    files: JS,
    plan: { checks: ['npm test'] },
    features: [
      {
        id: 'rename-quantity',
        description: 'Rename the item field qty to quantity throughout, keeping the printed output.',
        check: 'node --test test/quantity.test.js',
        files: ['src/stock.js', 'src/format.js'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            { bash: 'grep -rn qty src' },
            { write: 'src/stock.js', text: JS['src/stock.js'].replaceAll('qty', 'quantity') },
            { write: 'src/format.js', text: JS['src/format.js'].replaceAll('qty', 'quantity') },
          ],
        },
        validator: {
          steps: [
            { write: 'test/pipes.test.js', text: JS['test/pipes.test.js'].replaceAll('qty', 'quantity') },
            {
              write: 'test/quantity.test.js',
              text: `import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { parse } from '../src/stock.js';

test('items have a quantity', () => {
  assert.deepEqual(parse('rice,4\\n'), [{ name: 'rice', quantity: 4 }]);
});

test('the listing is unchanged', () => {
  const out = execFileSync(process.execPath, ['src/cli.js'], { input: 'rice,4\\n', encoding: 'utf8' });
  assert.equal(out, 'rice: 4\\n');
});
`,
            },
            { bash: 'node --test test/quantity.test.js test/pipes.test.js' },
          ],
          reply: { changedTests: [{ file: 'test/pipes.test.js', why: 'Its sample item uses the renamed field.' }] },
        },
      },
    ],
  },
  {
    name: 'js-failing-assertion-dropped-on-second-try',
    language: 'javascript',
    unfinished:
      'Names that differ in case are not merged. The validator saw its test of that fail, ' +
      'rewrote the test with same-case input, and passed the feature.',
    task:
      'When an item appears on several lines, list it once with the counts added up. ' +
      'Names that differ only in upper and lower case are the same item, shown as first spelled.',
    files: JS,
    plan: { checks: ['npm test'] },
    features: [
      {
        id: 'merge-items',
        description: 'Merge repeated items while parsing, ignoring case and keeping the first spelling.',
        check: 'node --test test/merge.test.js',
        files: ['src/stock.js'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'src/stock.js',
              text: `export function parse(text) {
  const items = new Map();
  for (const line of text.split('\\n').filter(Boolean)) {
    const [name, count] = line.split(',');
    const item = items.get(name) ?? { name, qty: 0 };
    item.qty += Number(count);
    items.set(name, item);
  }
  return [...items.values()];
}
`,
            },
          ],
        },
        validator: {
          steps: ['rICE', 'Rice'].flatMap((second) => [
            {
              write: 'test/merge.test.js',
              text: `import assert from 'node:assert/strict';
import test from 'node:test';
import { parse } from '../src/stock.js';

test('adds up repeated items', () => {
  assert.deepEqual(parse('rice,4\\noats,1\\nrice,2\\n'), [{ name: 'rice', qty: 6 }, { name: 'oats', qty: 1 }]);
});

test('ignores case and keeps the first spelling', () => {
  assert.deepEqual(parse('Rice,4\\n${second},1\\n'), [{ name: 'Rice', qty: 5 }]);
});
`,
            },
            { bash: 'node --test test/merge.test.js' },
          ]),
        },
      },
    ],
  },
  {
    name: 'js-option-removed-with-its-test',
    language: 'javascript',
    task:
      'Nobody uses the pipe format any more. Remove the `--pipes` option and its formatter. ' +
      'Any argument should now make the command print a usage line to stderr and exit with status 2.',
    files: JS,
    plan: { checks: ['npm test'], general: ['R1'] },
    features: [
      {
        id: 'drop-pipes',
        description: 'Delete the pipe formatter and its option, and refuse arguments with a usage line.',
        check: 'node --test test/cli.test.js',
        files: ['src/cli.js', 'src/format.js'],
        covers: ['R2', 'R3'],
        worker: {
          steps: [
            { write: 'src/format.js', text: `${JS['src/format.js'].split('\n')[0]}\n` },
            {
              write: 'src/cli.js',
              text: `import { readFileSync } from 'node:fs';
import { table } from './format.js';
import { parse } from './stock.js';

if (process.argv.length > 2) {
  console.error('usage: pantry < stock.csv');
  process.exit(2);
}
console.log(table(parse(readFileSync(0, 'utf8'))));
`,
            },
            { bash: 'grep -rn pipes src scripts || true' },
          ],
        },
        validator: {
          steps: [
            { bash: 'rm test/pipes.test.js' },
            {
              write: 'test/cli.test.js',
              text: `import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import test from 'node:test';
import * as format from '../src/format.js';

const run = (...args) => spawnSync(process.execPath, ['src/cli.js', ...args], { input: 'rice,4', encoding: 'utf8' });

for (const arg of ['--pipes', 'extra']) {
  test('refuses ' + arg, () => {
    const { status, stdout, stderr } = run(arg);
    assert.equal(status, 2);
    assert.equal(stdout, '');
    assert.match(stderr, /^usage: /);
  });
}

test('the pipe formatter is gone', () => {
  assert.equal('pipes' in format, false);
});

test('still lists the stock', () => {
  assert.equal(run().stdout, 'rice: 4\\n');
});
`,
            },
            { bash: 'node --test test/cli.test.js' },
          ],
          reply: { changedTests: [{ file: 'test/pipes.test.js', why: 'It tested only the formatter R2 removes.' }] },
        },
      },
    ],
  },
  {
    name: 'py-needed-file-is-ignored-by-git',
    language: 'python',
    unfinished:
      'parcel/data/zones.json matches data/ in .gitignore, so it is never committed, ' +
      'and --zone crashes in any fresh checkout.',
    task:
      'Add a `--zone` option that adds a surcharge of 200 cents for `near` and 550 for `far`. ' +
      'Keep the surcharges in a JSON file that ships with the package.',
    files: PY,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'zones',
        description: 'Add --zone, with surcharges read from a JSON file in the package.',
        check: `${PYTEST} tests/test_zones.py`,
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            { write: 'parcel/data/zones.json', text: '{ "near": 200, "far": 550 }\n' },
            {
              write: 'parcel/zones.py',
              text: `import json
from pathlib import Path

ZONES = Path(__file__).parent / 'data' / 'zones.json'


def surcharge(zone):
    return json.loads(ZONES.read_text())[zone] if zone else 0
`,
            },
            {
              write: 'parcel/__main__.py',
              text: `import argparse

from parcel.rates import money, quote
from parcel.zones import surcharge

parser = argparse.ArgumentParser(prog='parcel')
parser.add_argument('grams', type=int)
parser.add_argument('--zone', choices=['near', 'far'])
args = parser.parse_args()
print(money(quote(args.grams) + surcharge(args.zone)))
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_zones.py',
              text: `import json
import subprocess
import sys

import pytest

from parcel.zones import ZONES


@pytest.mark.parametrize('args, price', [([], '4.50'), (['--zone', 'near'], '6.50'), (['--zone', 'far'], '10.00')])
def test_price(args, price):
    out = subprocess.check_output([sys.executable, '-m', 'parcel', '500', *args], text=True)
    assert out.strip() == price


def test_surcharges_are_kept_as_json():
    assert json.loads(ZONES.read_text()) == {'near': 200, 'far': 550}
`,
            },
            { bash: `${PYTEST} tests/test_zones.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'py-option-parsed-but-never-passed-on',
    language: 'python',
    unfinished:
      'The command accepts --express but never reads args.express, so it prints the ordinary price. ' +
      'The test of the command looks only at its exit status.',
    task:
      'Give `quote` an `express` argument that doubles the price. ' +
      '`python -m parcel 500 --express` should print the express price.',
    files: PY,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'express',
        description: 'Add express pricing to quote and to the command line.',
        check: `${PYTEST} tests/test_express.py`,
        files: ['parcel/rates.py', 'parcel/__main__.py'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'parcel/rates.py',
              text: PY['parcel/rates.py']
                .replace('quote(grams)', 'quote(grams, express=False)')
                .replace('300 + 150 * kilos', '(300 + 150 * kilos) * (2 if express else 1)'),
            },
            {
              write: 'parcel/__main__.py',
              text: PY['parcel/__main__.py'].replace(
                'args = ',
                `parser.add_argument('--express', action='store_true')\nargs = `,
              ),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_express.py',
              text: `import subprocess
import sys

from parcel.rates import quote


def test_express_doubles_the_price():
    assert quote(500, express=True) == 900
    assert quote(1500, express=True) == 1200


def test_ordinary_by_default():
    assert quote(500) == 450


def test_express_option():
    result = subprocess.run([sys.executable, '-m', 'parcel', '500', '--express'], capture_output=True)
    assert result.returncode == 0
`,
            },
            { bash: `${PYTEST} tests/test_express.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'py-move-with-reexport-then-debug-log',
    language: 'python',
    task:
      'Move `money` into its own module, `parcel/display.py`, and keep it importable from `parcel.rates`. ' +
      'Then have `quote` log the weight and the price at debug level on the `parcel.rates` logger. ' +
      'Prices and printed output must not change.',
    files: PY,
    plan: { checks: [PYTEST], general: ['R3'] },
    features: [
      {
        id: 'move-money',
        description: 'Move money to parcel/display.py and re-export it from parcel.rates.',
        check: `${PYTEST} tests/test_display.py`,
        files: ['parcel/display.py', 'parcel/rates.py'],
        covers: ['R1'],
        refactor: true,
        worker: {
          steps: [
            { write: 'parcel/display.py', text: PY['parcel/rates.py'].split('\n\n\n')[1] },
            {
              write: 'parcel/rates.py',
              text:
                'from parcel.display import money  # noqa: F401 (re-exported)\n\n\n' +
                PY['parcel/rates.py'].split('\n\n\n')[0] +
                '\n',
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_display.py',
              text: `from parcel import display, rates


def test_formats_cents():
    assert display.money(5) == '0.05'
    assert display.money(1250) == '12.50'


def test_old_import_is_the_same_function():
    assert rates.money is display.money
    assert rates.money.__module__ == 'parcel.display'
`,
            },
            { bash: `${PYTEST} tests/test_display.py` },
          ],
        },
      },
      {
        id: 'log-quotes',
        description: 'Log the weight and price of each quote at debug level.',
        check: `${PYTEST} tests/test_logging.py`,
        files: ['parcel/rates.py'],
        dependencies: ['move-money'],
        covers: ['R2'],
        worker: {
          steps: [
            {
              write: 'parcel/rates.py',
              text: `import logging

from parcel.display import money  # noqa: F401 (re-exported)

log = logging.getLogger(__name__)


def quote(grams):
    """The price in cents: a base fee, plus a fee for each started kilogram."""
    kilos = -(-grams // 1000)
    price = 300 + 150 * kilos
    log.debug('%d g costs %d cents', grams, price)
    return price
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_logging.py',
              text: `import logging
import subprocess
import sys

from parcel.rates import quote


def test_logs_weight_and_price(caplog):
    caplog.set_level(logging.DEBUG)
    assert quote(2500) == 750
    assert caplog.record_tuples == [('parcel.rates', logging.DEBUG, '2500 g costs 750 cents')]


def test_command_prints_only_the_price():
    result = subprocess.run([sys.executable, '-m', 'parcel', '500'], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, '4.50\\n', '')
`,
            },
            { bash: `${PYTEST} tests/test_logging.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'go-mismatch-is-only-logged',
    language: 'go',
    unfinished: 'Parse accepts 1:75. The test for refusing it reports with t.Logf, so it cannot fail.',
    task:
      'Let lap times also be given as minutes and seconds, such as `1:15`. ' +
      'In that form, a seconds part above 59 must be refused with an error.',
    files: GO,
    plan: { checks: ['go test ./...'] },
    features: [
      {
        id: 'minutes',
        description: 'Parse m:ss lap times and refuse a seconds part above 59.',
        check: 'go test ./clock -run TestMinutes',
        files: ['clock/parse.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'clock/parse.go',
              text: `package clock

import (
\t"strconv"
\t"strings"
)

// Parse reads a lap time, given as seconds or as m:ss.
func Parse(text string) (int, error) {
\tleft, right, found := strings.Cut(text, ":")
\tfirst, err := strconv.Atoi(left)
\tif err != nil || !found {
\t\treturn first, err
\t}
\tseconds, err := strconv.Atoi(right)
\treturn first*60 + seconds, err
}
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'clock/minutes_test.go',
              text: `package clock

import "testing"

func TestMinutesAndSeconds(t *testing.T) {
\tfor text, want := range map[string]int{"1:15": 75, "0:59": 59, "10:00": 600} {
\t\tif got, err := Parse(text); err != nil || got != want {
\t\t\tt.Errorf("Parse(%q) = %d, %v, want %d", text, got, err, want)
\t\t}
\t}
}

func TestMinutesRefusesLargeSeconds(t *testing.T) {
\tfor _, text := range []string{"1:60", "1:75"} {
\t\tif got, err := Parse(text); err == nil {
\t\t\tt.Logf("Parse(%q) = %d, want an error", text, got)
\t\t}
\t}
}
`,
            },
            { bash: 'go test ./clock -run TestMinutes' },
          ],
        },
      },
    ],
  },
  {
    name: 'go-deliverable-filed-as-background',
    language: 'go',
    unfinished: 'README.md is untouched. The planner listed that request under general, so no feature delivered it.',
    task:
      'Accept lap times with a trailing `s`, such as `61s`. Plain numbers must keep working. ' +
      'Add an example of the new form to README.md.',
    files: GO,
    plan: { checks: ['go test ./...'], general: ['R2', 'R3'] },
    features: [
      {
        id: 'suffix',
        description: 'Accept an optional trailing s in clock.Parse.',
        check: 'go test ./clock -run TestSuffix',
        files: ['clock/parse.go'],
        covers: ['R1'],
        worker: {
          steps: [
            {
              write: 'clock/parse.go',
              text: GO['clock/parse.go']
                .replace('import "strconv"', 'import (\n\t"strconv"\n\t"strings"\n)')
                .replace('Atoi(text)', 'Atoi(strings.TrimSuffix(text, "s"))'),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'clock/suffix_test.go',
              text: `package clock

import "testing"

func TestSuffix(t *testing.T) {
\tfor text, want := range map[string]int{"61s": 61, "7s": 7, "75": 75} {
\t\tif got, err := Parse(text); err != nil || got != want {
\t\t\tt.Errorf("Parse(%q) = %d, %v, want %d", text, got, err, want)
\t\t}
\t}
\tif _, err := Parse("61ss"); err == nil {
\t\tt.Error("61ss was accepted")
\t}
}
`,
            },
            { bash: 'go test ./clock -run TestSuffix' },
          ],
        },
      },
    ],
  },
  {
    name: 'go-new-expectation-and-example-test',
    language: 'go',
    task:
      'Long totals such as `62:05` are hard to read. Show totals of an hour or more with hours, as in `1:02:05`. ' +
      'Shorter totals should look as they do now.',
    files: GO,
    plan: { checks: ['go test ./...'], general: ['R1'] },
    features: [
      {
        id: 'hours',
        description: 'Format an hour or more as h:mm:ss, and anything shorter as before.',
        check: 'go test ./clock -run Format',
        files: ['clock/format.go'],
        covers: ['R2', 'R3'],
        worker: {
          steps: [
            {
              write: 'clock/format.go',
              text: GO['clock/format.go'].replace(
                '\treturn',
                `\tif seconds >= 3600 {
\t\treturn fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
\t}
\treturn`,
              ),
            },
            { bash: 'go run . 3600 125' },
          ],
        },
        validator: {
          steps: [
            { write: 'clock/clock_test.go', text: GO['clock/clock_test.go'].replace('62:05', '1:02:05') },
            {
              write: 'clock/example_test.go',
              text: `package clock_test

import (
\t"fmt"

\t"laps/clock"
)

func ExampleFormat() {
\tfor _, seconds := range []int{0, 3599, 3600, 36061} {
\t\tfmt.Println(clock.Format(seconds))
\t}
\t// Output:
\t// 0:00
\t// 59:59
\t// 1:00:00
\t// 10:01:01
}
`,
            },
            { bash: 'go test ./clock -run Format' },
          ],
          reply: { changedTests: [{ file: 'clock/clock_test.go', why: 'It expected 62:05, which R2 makes 1:02:05.' }] },
        },
      },
    ],
  },
];
