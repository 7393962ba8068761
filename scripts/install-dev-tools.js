// Installs test/package.json's tools and moves them to the root, where src/ can import them. They are no workspace, since
// npm would then download them all for whoever installs Mission from a git URL. Plain JavaScript: nothing is installed yet.
import { execSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';

if (!existsSync('node_modules/vitest')) {
  execSync('npm ci --prefix test --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
  rmSync('node_modules', { recursive: true, force: true });
  renameSync('test/node_modules', 'node_modules');
}
