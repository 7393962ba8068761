// Small projects in four ecosystems, each with one feature to build in the way that its ecosystem expects.

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const PYTHON = '/usr/bin/python3';

export const DJANGO = {
  program: 'django-admin',
  files: {
    '.gitignore': '*.pyc\n',
    'manage.py': `import os
import sys

from django.core.management import execute_from_command_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_settings")
execute_from_command_line(sys.argv)
`,
    'site_settings.py': `SECRET_KEY = "x"
INSTALLED_APPS = ["blog"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
`,
    'blog/__init__.py': '',
    'blog/models.py': 'from django.db import models\n',
    'blog/tests.py': 'from django.test import TestCase\n',
  },
  suite: `${PYTHON} manage.py test`,
  check: `${PYTHON} manage.py test blog`,
  source: {
    'blog/models.py': `from django.db import models
class Post(models.Model):
    title = models.CharField(max_length = 80)
`,
  },
  workerRuns: `${PYTHON} manage.py makemigrations blog && ${PYTHON} manage.py migrate`,
  tests: {
    'blog/tests.py': `from django.test import TestCase

from blog.models import Post


class PostTests(TestCase):
    def setUp(self):
        Post.objects.create(title="Hello")

    def test_title(self):
        self.assertEqual(Post.objects.get().title, 'Hello')
`,
  },
  format: 'black .',
};

export const GO = {
  program: 'go',
  files: {
    'go.mod': 'module shop\n\ngo 1.19\n',
    'cmd/shop/main.go': 'package main\n\nfunc main() {}\n',
    'pkg/cart/cart.go': 'package cart\n',
  },
  suite: 'go vet ./... && go test ./...',
  check: 'go test ./pkg/cart',
  source: { 'pkg/cart/cart.go': 'package cart\nfunc Total(order []byte) int { return len(order)*100 }\n' },
  workerRuns: 'go build ./... && go mod tidy',
  tests: {
    'pkg/cart/testdata/order.txt': 'abc',
    'pkg/cart/cart_test.go': `package cart
import ("os"; "testing")
func TestTotal(t *testing.T) {
  order, _ := os.ReadFile("testdata/order.txt")
  if got := Total(order); got != 300 { t.Fatalf("got %d", got) }
}
`,
  },
  format: 'gofmt -w .',
};

const TOTAL = 'pub fn total(prices: &[u32]) -> u32 {\n    prices.iter().sum()\n}\n';

export const RUST = {
  program: 'cargo',
  files: {
    'Cargo.toml': '[workspace]\nmembers = ["crates/cart"]\nresolver = "2"\n',
    'crates/cart/Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
    'crates/cart/src/lib.rs': '//! The cart.\n',
    '.gitignore': '/target\n',
  },
  suite: 'cargo test --workspace',
  check: 'cargo test -p cart',
  source: { 'crates/cart/src/lib.rs': TOTAL },
  workerRuns: 'cargo build',
  tests: {
    'crates/cart/src/lib.rs': `${TOTAL}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::total(&[1, 2]), 3); }\n}\n`,
    'crates/cart/tests/empty.rs': '#[test]\nfn empty() { assert_eq!(cart::total(&[]), 0); }\n',
  },
  format: 'cargo fmt',
};

const member = (name, more = {}) =>
  json({ name, version: '1.0.0', type: 'module', main: 'index.js', scripts: { test: 'node --test' }, ...more });

export const NPM_WORKSPACE = {
  program: 'npm',
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': json({ private: true, workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'packages/money/package.json': member('money'),
    'packages/money/index.js': 'export const cents = (euros) => euros * 100;\n',
    'packages/money/index.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { cents } from './index.js';
test('cents', () => assert.equal(cents(2), 200));
`,
    'packages/cart/package.json': member('cart', { dependencies: { money: '1.0.0' } }),
    'packages/cart/index.js': '',
  },
  suite: 'npm test',
  check: 'npm test --workspace cart',
  source: {
    'packages/cart/index.js': "import { cents } from 'money';\nexport const total = (a, b) => cents(a + b);\n",
  },
  workerRuns: 'npm install --offline --no-audit --no-fund',
  tests: {
    'packages/cart/__mocks__/prices.js': 'export const prices = [1, 2];\n',
    'packages/cart/index.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { prices } from './__mocks__/prices.js';
import { total } from './index.js';
test('total', () => assert.equal(total(...prices), 300));
`,
  },
};
