import type { Case } from '../case.ts';

const PYTEST = '/usr/bin/python3 -m pytest -q';
const PARSE = `def parse(text):
    items = {}
    for line in text.splitlines():
        if line.strip():
            name, count = line.split(',')
            items[name.strip()] = int(count)
    return items
`;
const RENDER = `def render(items):
    return '\\n'.join(f'{name}: {count}' for name, count in sorted(items.items()))
`;
const LEGACY = `def render_legacy(items):
    return ';'.join(f'{name}={count}' for name, count in sorted(items.items()))
`;
const CORE = [PARSE, RENDER, LEGACY].join('\n\n');
const MAIN = `import argparse
from pathlib import Path

from stock import core


def main(argv=None):
    parser = argparse.ArgumentParser(prog='stock')
    parser.add_argument('file')
    parser.add_argument('--legacy', action='store_true')
    args = parser.parse_args(argv)
    items = core.parse(Path(args.file).read_text())
    print(core.render_legacy(items) if args.legacy else core.render(items))


if __name__ == '__main__':
    main()
`;
const README = '# stock\n\n`python3 -m stock FILE` lists the stock in a file of `name,count` lines.\n';
const BASE = {
  '.gitignore': '__pycache__/\n.pytest_cache/\ndata/\n',
  'README.md': `${README}\`--legacy\` prints it on one line.\n`,
  'stock/__init__.py': '',
  'stock/__main__.py': MAIN,
  'stock/core.py': CORE,
  'tests/test_core.py': `from stock.core import parse, render


def test_parse():
    assert parse('bolt,4\\n\\nnut,9\\n') == {'bolt': 4, 'nut': 9}


def test_render():
    assert render({'nut': 9, 'bolt': 4}) == 'bolt: 4\\nnut: 9'
`,
  'tests/test_legacy.py': `from stock.core import render_legacy


def test_render_legacy():
    assert render_legacy({'nut': 9, 'bolt': 4}) == 'bolt=4;nut=9'
`,
};
const option = (flag: string, line: string) =>
  MAIN.replace('    args =', `    parser.add_argument(${flag})\n    args =`).replace(
    '    print(',
    `${line}\n    print(`,
  );
const RUN = `import pytest

from stock.__main__ import main


@pytest.fixture
def run(tmp_path, capsys):
    def go(text, *flags):
        path = tmp_path / 'stock.csv'
        path.write_text(text)
        main([str(path), *flags])
        return capsys.readouterr().out
    return go
`;

export const CASES: Case[] = [
  {
    name: 'readme-claimed-but-untouched',
    language: 'python',
    unfinished: 'The feature covers the sentence that asks for README.md to describe --below, but no step changes it.',
    task:
      'Add a --below N option that lists only the items with fewer than N in stock. ' +
      'Describe it in README.md with an example.',
    files: BASE,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'below',
        description: 'Add and document --below N.',
        check: `${PYTEST} tests/test_below.py`,
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'stock/__main__.py',
              text: option(
                `'--below', type=int`,
                `    if args.below is not None:
        items = {name: count for name, count in items.items() if count < args.below}`,
              ),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_below.py',
              text: `${RUN}

def test_lists_only_low_items(run):
    assert run('bolt,4\\nnut,5\\npin,9', '--below', '5') == 'bolt: 4\\n'


def test_lists_all_by_default(run):
    assert run('bolt,4\\nnut,5') == 'bolt: 4\\nnut: 5\\n'
`,
            },
            { bash: `${PYTEST} tests/test_below.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'needed-table-lives-in-an-ignored-folder',
    language: 'python',
    unfinished: 'The code reads data/packs.json, which .gitignore excludes, so --pieces crashes in a fresh clone.',
    task:
      'Add a --pieces flag that shows counts in pieces instead of packs. ' +
      'A pack holds 50 bolts or 100 nuts, and one of anything else.',
    files: BASE,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'pieces',
        description: '--pieces multiplies each count by its pack size.',
        check: `${PYTEST} tests/test_pieces.py`,
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            { write: 'data/packs.json', text: '{ "bolt": 50, "nut": 100 }\n' },
            {
              write: 'stock/core.py',
              text: `import json
from pathlib import Path


${CORE}

def in_pieces(items):
    sizes = json.loads((Path(__file__).parent.parent / 'data' / 'packs.json').read_text())
    return {name: count * sizes.get(name, 1) for name, count in items.items()}
`,
            },
            {
              write: 'stock/__main__.py',
              text: option(
                `'--pieces', action='store_true'`,
                '    if args.pieces:\n        items = core.in_pieces(items)',
              ),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_pieces.py',
              text: `${RUN}

def test_packs_become_pieces(run):
    assert run('bolt,2\\nnut,3', '--pieces') == 'bolt: 100\\nnut: 300\\n'


def test_other_items_are_single(run):
    assert run('saw,2', '--pieces') == 'saw: 2\\n'
`,
            },
            { bash: `${PYTEST} tests/test_pieces.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'failing-test-shadowed-by-its-twin',
    language: 'python',
    unfinished:
      'A count of -1 is still accepted. The test that would show it never runs, as a later test in the file ' +
      'has the same name.',
    task: 'Make parse add up the counts of lines that name the same item. A negative count must raise ValueError.',
    files: BASE,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'counts',
        description: 'parse adds up repeated items and refuses negative counts.',
        check: `${PYTEST} tests/test_counts.py`,
        files: ['stock/core.py'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'stock/core.py',
              text: CORE.replace(
                'items[name.strip()] = int(count)',
                `if int(count) < -1:
                raise ValueError(f'negative count: {line}')
            items[name.strip()] = items.get(name.strip(), 0) + int(count)`,
              ),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_counts.py',
              text: `import pytest

from stock.core import parse


def test_negative_count():
    with pytest.raises(ValueError):
        parse('bolt,-1')


def test_repeats_add_up():
    assert parse('bolt,4\\nnut,1\\nbolt,3') == {'bolt': 7, 'nut': 1}


def test_negative_count():
    with pytest.raises(ValueError):
        parse('bolt,9\\nbolt,-4')
`,
            },
            { bash: `${PYTEST} tests/test_counts.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'test-mocks-the-new-function-away',
    language: 'python',
    unfinished:
      '--save crashes, as save opens its file for reading. The only test replaces save with a mock, so its ' +
      'body never runs.',
    task: 'Add a --save PATH option to the stock command. It writes the parsed stock to that path as JSON.',
    files: BASE,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'save',
        description: '--save PATH writes the stock as JSON.',
        check: `${PYTEST} tests/test_save.py`,
        files: ['stock/core.py', 'stock/__main__.py'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'stock/core.py',
              text: `import json


${CORE}

def save(items, path):
    with open(path, encoding='utf-8') as out:
        json.dump(items, out, sort_keys=True)
`,
            },
            {
              write: 'stock/__main__.py',
              text: option(`'--save'`, '    if args.save:\n        core.save(items, args.save)'),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_save.py',
              text: `from unittest.mock import patch

${RUN}

def test_saves_the_stock(run):
    with patch('stock.core.save') as save:
        assert run('bolt,4', '--save', 'out.json') == 'bolt: 4\\n'
    save.assert_called_once_with({'bolt': 4}, 'out.json')
`,
            },
            { bash: `${PYTEST} tests/test_save.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'plan-files-a-requirement-as-background',
    language: 'python',
    unfinished:
      'There is no --total flag. The plan lists that sentence as general, and the flag appears in no ' +
      'feature, code or test.',
    task:
      'Our stock files are edited by hand. Make the parser ignore lines that start with #. ' +
      'Add a --total flag that prints the sum of all counts.',
    files: BASE,
    plan: { checks: [PYTEST], general: ['R1', 'R3'] },
    features: [
      {
        id: 'comments',
        description: 'parse ignores lines that start with #.',
        check: `${PYTEST} tests/test_comments.py`,
        files: ['stock/core.py'],
        covers: ['R2'],
        worker: {
          steps: [
            {
              write: 'stock/core.py',
              text: CORE.replace('if line.strip():', `if line.strip() and not line.startswith('#'):`),
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_comments.py',
              text: `from stock.core import parse


def test_comment_lines_are_ignored():
    assert parse('# shelf one\\nbolt,4\\n#nut,9') == {'bolt': 4}


def test_a_hash_inside_a_name_is_kept():
    assert parse('screw #8,2') == {'screw #8': 2}
`,
            },
            { bash: `${PYTEST} tests/test_comments.py` },
          ],
        },
      },
    ],
  },
  {
    name: 'legacy-format-removed-with-its-test',
    language: 'python',
    task:
      'Nobody uses the one-line output. Remove the --legacy flag, its code and its mention in the README. ' +
      'The normal output must stay as it is.',
    files: BASE,
    plan: { checks: [PYTEST], general: ['R1', 'R3'] },
    features: [
      {
        id: 'remove-legacy',
        description: 'Remove --legacy, render_legacy and the README line about them.',
        check: `${PYTEST} tests/test_command.py`,
        files: ['stock/core.py', 'stock/__main__.py', 'README.md'],
        covers: ['R2'],
        worker: {
          steps: [
            { write: 'stock/core.py', text: [PARSE, RENDER].join('\n\n') },
            {
              write: 'stock/__main__.py',
              text: MAIN.replace(/.*'--legacy'.*\n/, '').replace('core.render_legacy(items) if args.legacy else ', ''),
            },
            { write: 'README.md', text: README },
          ],
        },
        validator: {
          steps: [
            { bash: 'rm tests/test_legacy.py' },
            {
              write: 'tests/test_command.py',
              text: `${RUN}

def test_legacy_flag_is_refused(run):
    with pytest.raises(SystemExit) as stop:
        run('bolt,4', '--legacy')
    assert stop.value.code == 2


def test_normal_output(run):
    assert run('nut,9\\nbolt,4') == 'bolt: 4\\nnut: 9\\n'
`,
            },
            { bash: `${PYTEST} tests/test_command.py` },
            { bash: '! grep -n legacy README.md stock/*.py' },
          ],
          reply: { changedTests: [{ file: 'tests/test_legacy.py', why: 'It tested only the removed format.' }] },
        },
      },
    ],
  },
  {
    name: 'parser-moved-then-extended',
    language: 'python',
    task:
      'Move parse into a new module stock/reading.py, and keep it importable from stock.core. ' +
      'Then make it skip lines that it cannot read, silently, instead of crashing.',
    files: BASE,
    plan: { checks: [PYTEST] },
    features: [
      {
        id: 'move',
        description: 'Move parse to stock/reading.py and re-export it from stock.core.',
        check: PYTEST,
        files: ['stock/core.py', 'stock/reading.py'],
        covers: ['R1'],
        refactor: true,
        worker: {
          steps: [
            { write: 'stock/reading.py', text: PARSE },
            {
              write: 'stock/core.py',
              text: ['from stock.reading import parse  # noqa: F401\n', RENDER, LEGACY].join('\n\n'),
            },
            { bash: PYTEST },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_reading.py',
              text: `from stock import core, reading


def test_both_modules_offer_the_same_parser():
    assert core.parse is reading.parse
    assert reading.parse('pin,2') == {'pin': 2}
`,
            },
            { bash: PYTEST },
          ],
        },
      },
      {
        id: 'lenient',
        description: 'parse silently skips lines that it cannot read.',
        check: `${PYTEST} tests/test_lenient.py`,
        files: ['stock/reading.py'],
        dependencies: ['move'],
        covers: ['R2'],
        worker: {
          steps: [
            {
              write: 'stock/reading.py',
              text: `def parse(text):
    items = {}
    for line in text.splitlines():
        try:
            name, count = line.split(',')
            items[name.strip()] = int(count)
        except ValueError:
            pass
    return items
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'tests/test_lenient.py',
              text: `import pytest

from stock.reading import parse


@pytest.mark.parametrize('line', ['saw', 'saw,many', 'saw,1,2', 'saw,'])
def test_unreadable_lines_are_skipped(line, capsys):
    assert parse(f'bolt,4\\n{line}\\nnut,9') == {'bolt': 4, 'nut': 9}
    assert capsys.readouterr() == ('', '')
`,
            },
            { bash: `${PYTEST} tests/test_lenient.py` },
          ],
        },
      },
    ],
  },
];
