/** What tools fill. Snapshots leave these out, whether or not git ignores them. */
export const CACHES = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.tox',
  '.nox',
  '.venv',
  '.nyc_output',
  '.turbo',
  '.gradle',
  '.coverage',
  '.eslintcache',
  '.DS_Store',
];

/** The caches that the guards let anyone write. */
export const WRITABLE_CACHE =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache)(?:\/|$)|\.pyc$|(?:^|\/)\.DS_Store$/;

/** Ignored folders of these names hold what a tool fetched, built or left behind. So do hidden ones. */
export const FETCHED_OR_BUILT =
  /(?:^|\/)(?:\.[^/]+|_?(?:build|deps)|(?:cmake-)?build-[^/]+|dist|out|target|te?mp|caches?|v?env|vendor(?:ed|s)?|dependencies|(?:third|3rd)[_-]?party|external|\w+_(?:modules|components|packages)|site-packages|Carthage|worktrees)(?:\/|$)/i;

/** The search for dotenv files and nested repositories does not enter these. */
export const NOT_SEARCHED = new Set([...CACHES, '.git', '.mission', '.cache', '.next', '.terraform', 'vendor', 'Pods']);

/** Names that show what the folder which holds them is. */
export const MARKS_A_CACHE = /^(?:CACHEDIR\.TAG|pyvenv\.cfg|conda-meta)$/;
export const MARKS_A_PACKAGE =
  /^(?:package\.json|pyproject\.toml|requirements\.txt|go\.mod|Cargo\.toml|Gemfile|composer\.json|pom\.xml|Dockerfile)$/;
