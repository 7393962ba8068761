import type { Ecosystem } from '../ecosystem.ts';

const saying = { file: 'pyproject.toml', text: /\bpytest\b/ };

export const python: Ecosystem = {
  id: 'python',
  name: 'Python',
  markers: /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Pipfile|manage\.py|pytest\.ini|tox\.ini)$/,
  extensions: ['py', 'pyi'],
  tests:
    /\/(?:tests|tests_\w+|\w+_tests|testutils?|spec\/(?:.*\/)?\w+_spec)\.py$|\/features\/(?:steps\/|environment\.py$)|\/fixtures\/(?:\w+_)?test[_.]/,
  // Django loads an app's fixtures in production too.
  source: /\/(?:fixtures|templates)\//,
  // Inside a package, `testing` is usually what it ships for its users' tests.
  top: { tests: /^\/(?:testing\/|test\.py$)/ },
  testsGo: 'in tests/, test_*.py or an app’s tests.py',
  testCommands: [
    { run: 'uv run pytest', beside: 'uv.lock', saying },
    { run: 'poetry run pytest', beside: 'poetry.lock', saying },
    { run: 'python -m pytest', beside: 'pytest.ini' },
    { run: 'python -m pytest', beside: 'conftest.py' },
    { run: 'python -m pytest', saying: { file: 'pyproject.toml', text: /^\[tool\.pytest/m } },
    { run: 'python -m pytest', saying: { file: 'setup.cfg', text: /^\[tool:pytest\]/m } },
    { run: 'python manage.py test', beside: 'manage.py' },
    { run: 'python -m pytest' },
  ],
  caches: [
    '__pycache__',
    '.pytest_cache',
    '.mypy_cache',
    '.ruff_cache',
    '.hypothesis',
    '.tox',
    '.nox',
    '.venv',
    '.coverage',
  ],
  fetchedOrBuilt: ['env', 'venv', 'site-packages', 'build', 'dist'],
  lockFiles: ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'],
  formatters: ['ruff format', 'black .', 'isort .'],
};
