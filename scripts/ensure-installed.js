// Plain JavaScript, since it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm writes this file last, so an install that was cut short is done again.
if (!existsSync('node_modules/.package-lock.json') || !existsSync('node_modules/vitest')) {
  execSync('npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit' });
}
