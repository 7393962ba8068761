import { tmpdir } from 'node:os';
import { judgeCommand } from '../src/engine/guard/command.ts';
import type { GuardContext } from '../src/engine/guard/context.ts';
import { realDisk } from '../src/io/workspace/disk.ts';
import { medianMs } from './median.ts';

const USUAL = [
  'npm test 2>&1 | tail -30',
  'git add src/app.js && git commit -m "Add the cart"',
  "cd src && sed -i 's/a/b/' app.js",
  "find src -name '*.js' -exec wc -l {} +",
  'out=$(mktemp) && git diff > "$out" && wc -l "$out"',
];

export async function run(): Promise<string[]> {
  const root = process.cwd();
  const home = `${tmpdir()}/home`;
  const place: GuardContext = {
    root,
    home,
    hostDir: `${home}/.claude`,
    pluginRoot: root,
    tempDirs: [tmpdir()],
    layout: {},
    allowedPaths: [],
    disk: realDisk(root),
  };
  const time = (command: string, rounds: number, role: 'worker' | 'orchestrator' = 'worker'): number =>
    medianMs(() => judgeCommand({ role }, command, root, place), rounds);
  const usual = USUAL.map((command) => time(command, 501));
  const growth = (name: string, delimiter: string): string => {
    const line = 'const total = items.reduce((sum, item) => sum + item.price, $x);\n';
    const heredoc = (size: number): string => `cat > src/a.js <<${delimiter}\n${line.repeat(size / line.length)}END`;
    const cells = [100, 500, 1000, 1900].map((kb) => `${kb} KB ${time(heredoc(kb * 1000), 21).toFixed(1)} ms`);
    return `${name}: ${cells.join(', ')}`;
  };
  return [
    `usual commands, median once warm: ${Math.min(...usual).toFixed(2)} to ${Math.max(...usual).toFixed(2)} ms`,
    `a refusal, which asks git: ${time('echo x > src/a.js', 21, 'orchestrator').toFixed(1)} ms`,
    growth('quoted heredoc', "'END'"),
    growth('heredoc with a variable on each line', 'END'),
  ];
}
