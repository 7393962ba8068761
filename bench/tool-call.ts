import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createProject, temporaryFolder, writeTree } from '../src/scripted/project.ts';
import { bash, edit, read, write } from '../src/scripted/replies.ts';
import { copyWithoutModule } from '../src/scripted/without-mods.ts';
import { LARGE, largeMission, SMALL } from './large.ts';
import { openHost, type Setup } from './tool-call-host.ts';
import { childMemory } from './tool-call-memory.ts';

const ROOT = resolve(import.meta.dirname, '..');
const WARM_UP = 5;
const ROUNDS = 150;

const CALLS = {
  Write: (path: string, round: number) => write(path, `export const value = ${round};\n`),
  Edit: (path: string) => edit(path, 'const', 'let'),
  Read: (path: string) => read(path),
  Bash: (path: string) => bash(`wc -l ${path} | tail -1`),
};
const TOOLS = Object.keys(CALLS);

/** `control` names the arm with no plugin, in a project of the same size, whose times are subtracted. */
type Arm = Setup & { name: string; control?: string };
type Times = Map<string, number[]>;

function baselinePlugin(folder: string): string {
  const hooks = [{ hooks: [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/parse.cjs"' }] }];
  return writeTree(folder, {
    '.claude-plugin/plugin.json': '{"name":"baseline"}',
    'hooks/hooks.json': JSON.stringify({ hooks: { PreToolUse: hooks, PostToolUse: hooks } }),
    'parse.cjs': "JSON.parse(require('node:fs').readFileSync(0, 'utf8'));",
  });
}

/** Every host is open at once and they take turns call by call, so a busy moment weighs on all alike. */
async function measure(arms: Arm[]): Promise<Times> {
  const times: Times = new Map(arms.flatMap(({ name }) => TOOLS.map((tool) => [`${name} ${tool}`, []])));
  const hosts = [];
  try {
    for (const [index, arm] of arms.entries())
      hosts.push({ ...(await openHost(ROOT, arm)), name: arm.name, path: `src/timed-${index}.js` });
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      hosts.push(...hosts.splice(0, 1));
      for (const [tool, reply] of Object.entries(CALLS))
        for (const { time, name, path } of round % 2 ? hosts : hosts.toReversed()) {
          const ms = await time(reply(path, round));
          if (round >= 0) times.get(`${name} ${tool}`)?.push(ms);
        }
    }
  } finally {
    await Promise.all(hosts.map(({ close }) => close()));
  }
  return times;
}

function table(arms: Arm[], times: Times): string[] {
  const quantile = (name: string, tool: string, share: number): number =>
    times.get(`${name} ${tool}`)?.toSorted((a, b) => a - b)[Math.ceil(ROUNDS * share) - 1] ?? Number.NaN;
  const added = ({ name, control }: Arm, tool: string, share: number): number =>
    quantile(name, tool, share) - (control ? quantile(control, tool, share) : 0);
  const total = (arm: Arm): number => TOOLS.reduce((sum, tool) => sum + added(arm, tool, 0.5), 0);
  const baseline = total(arms.find(({ name }) => name === 'baseline') as Arm);
  const row = (name: string, cells: string[]): string =>
    name.padEnd(28) + cells.map((cell) => cell.padStart(16)).join('');
  return [
    `ms per call, median / 95th percentile of ${ROUNDS}; with a plugin, the time added`,
    row('', [...TOOLS, 'vs baseline']),
    ...arms.map((arm) => {
      const cells = TOOLS.map((tool) => [0.5, 0.95].map((share) => added(arm, tool, share).toFixed(1)).join(' / '));
      const ratio = total(arm) > 0 ? `${(baseline / total(arm)).toFixed(2)}x less` : 'within noise';
      return row(arm.name, arm.control && arm.name !== 'baseline' ? [...cells, ratio] : cells);
    }),
  ];
}

export async function run(): Promise<string[]> {
  const folder = temporaryFolder('bench');
  const missions = await Promise.all([SMALL, SMALL, LARGE, LARGE].map(largeMission));
  try {
    const [small, smallOff, large, largeOff] = missions.map((mission) => ({ ...mission, mission }));
    const modsOff = [copyWithoutModule(ROOT, join(folder, 'mods-off'))];
    const apart = (name: string, cwd = createProject(join(folder, name, 'project'), {})) => ({
      name,
      cwd,
      home: writeTree(join(folder, name, 'home'), {}),
    });
    const [control, largeControl] = ['no plugin', 'large: no plugin'];
    const arms: Arm[] = [
      { ...apart(control), plugins: [] },
      { ...apart('baseline'), control, plugins: [baselinePlugin(join(folder, 'plugin'))] },
      { ...small, name: 'on a mission', control, plugins: [ROOT] },
      { ...apart('on no mission'), control, plugins: [ROOT] },
      { ...smallOff, name: 'mods off', control, plugins: modsOff },
      { ...apart(largeControl, large.cwd), plugins: [] },
      { ...large, name: 'large: on a mission', control: largeControl, plugins: [ROOT] },
      { ...apart('large: on no mission', large.cwd), control: largeControl, plugins: [ROOT] },
      { ...largeOff, name: 'large: mods off', control: largeControl, plugins: modsOff },
    ];
    return [
      ...table(arms, await measure(arms)),
      'large: 1,000 features, 100,000 journal events, 50,000 files',
      `hook server on the large mission: ${await childMemory(ROOT, large)}`,
    ];
  } finally {
    for (const { remove } of missions) remove();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
