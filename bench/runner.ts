import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bareEnv } from '../src/scripted/host.ts';
import { createProject, temporaryFolder, writeTree } from '../src/scripted/project.ts';

const MEGABYTES = [1, 100, 300, 1000];

/** Stands in for Claude Code, which would take hours to print this much: replies and tool results, or one endless line. */
const FLOOD = `#!/usr/bin/env node
const { once } = require('node:events');
const text = 'x'.repeat(2000);
const line = (value) => JSON.stringify(value) + '\\n';
const turn = (n) =>
  line({ type: 'assistant', message: { id: 'm' + n, model: 'm', content: [{ id: 't' + n, input: { command: 'cat ' + text } }], usage: { input_tokens: 1 } } }) +
  line({ type: 'user', message: { content: [{ content: text.repeat(4) }] } });
(async () => {
  process.stdout.write(line({ type: 'system', subtype: 'hook_started' }) + line({ type: 'system', subtype: 'init' }));
  for (let n = 0, bytes = 0; bytes < process.env.MEGABYTES * 2 ** 20; n++) {
    const chunk = process.env.SHAPE === 'lines' ? turn(n) : text.repeat(30);
    bytes += chunk.length;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
  }
})();
`;

const REPORT_PEAK = `process.on('exit', () => require('node:fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));`;

async function peakMegabytes(shape: string, megabytes: number): Promise<number> {
  const folder = writeTree(temporaryFolder('bench'), { 'flood.cjs': FLOOD, 'peak.cjs': REPORT_PEAK });
  try {
    const binary = join(folder, 'flood.cjs');
    chmodSync(binary, 0o755);
    const env = { ...bareEnv(folder), MISSION_CLAUDE_BIN: binary, SHAPE: shape, MEGABYTES: String(megabytes) };
    const args = [
      '-r',
      join(folder, 'peak.cjs'),
      join(process.cwd(), 'dist/mission.cjs'),
      'run',
      'Flood',
      'maxRestarts=0',
    ];
    const cwd = createProject(join(folder, 'project'), {});
    const said = await new Promise<string>((done) =>
      execFile(process.execPath, args, { cwd, env }, (_, out, err) => done(out + err)),
    );
    if (!said.includes('Claude Code exited early')) throw new Error(`The runner did not read to the end:\n${said}`);
    return Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function run(): Promise<string[]> {
  const lines = ['Peak resident memory of `mission run`, by the size of the host’s output'];
  for (const shape of ['lines', 'one line']) {
    let least: number | undefined;
    for (const megabytes of MEGABYTES) {
      const peak = await peakMegabytes(shape, megabytes);
      least ??= peak;
      lines.push(`  ${megabytes} MB as ${shape}: ${peak.toFixed(0)} MB (${(peak / least).toFixed(2)}×)`);
    }
  }
  return lines;
}
