import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BuiltFile } from './disk.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function notice(folder: string): string {
  const read = (file: string): string => readFileSync(resolve(folder, file), 'utf8');
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .sort()
    .map((file) => `\`\`\`\`text\n${read(file).replaceAll('\r\n', '\n').trim()}\n\`\`\`\``);
  const body = texts.join('\n\n') || `By ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`;
  return `## ${name} ${version} (${license})\n\n${body}\n`;
}

export function noticesFile(root: string, inputs: string[]): BuiltFile {
  const folders = new Set(inputs.flatMap((input) => input.match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].map((folder) => notice(resolve(root, folder))).sort();
  const heading = '# Third-party notices\n\nThe built files in `hooks/` and `dist/` hold code from these packages.\n';
  return { path: 'THIRD-PARTY-NOTICES.md', text: [heading, ...notices].join('\n') };
}
