import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bareEnv, hostEnv } from '../../src/scripted/host.ts';
import { createProject } from '../../src/scripted/project.ts';
import {
  afterFile,
  bash,
  CLAUDE,
  handoff,
  homeWith,
  needs,
  obedient,
  openSession,
  ROOT,
  readState,
  report,
  runClaude,
  sampleProject,
  say,
  scratch,
  scriptedModel,
  write,
} from '../support/index.ts';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** The working tree as a repository of its own, at a path with a space and an accent. */
const source = join(scratch(), 'Mission é');
cpSync(ROOT, source, { recursive: true, filter: (path) => !['node_modules', '.git'].includes(basename(path)) });
createProject(source, {});

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterFile(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const gitServer: RequestListener = async (request, response) => {
  const { pathname, search } = new URL(request.url ?? '', 'http://127.0.0.1');
  const env = {
    ...bareEnv(source),
    GIT_PROJECT_ROOT: source,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: pathname.replace('mission.git', '.git'),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
  };
  const backend = spawn('git', ['http-backend'], { env });
  request.pipe(backend.stdin.on('error', () => {}));
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const type = /Content-Type: (.*)/.exec(output.toString('latin1', 0, end))?.[1] ?? 'text/plain';
  response.setHeader('content-type', type).end(output.subarray(end + 4));
};

/** A person with an empty npm cache, whose registry notes what it is asked for and has nothing. */
async function stranger() {
  const home = homeWith({ allowedChecks: ['node hello.js'] });
  const downloads: string[] = [];
  const registry = await serve((request, response) => {
    downloads.push(request.url ?? '');
    response.writeHead(404).end('{}');
  });
  const env = hostEnv((await scriptedModel({})).url, home, {
    npm_config_registry: registry,
    npm_config_audit: 'false',
  });
  const cwd = scratch({ 'package.json': '{}' });
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { cwd, env })).stdout;
  return {
    cwd,
    downloads,
    run,
    async installPlugin(marketplace: string) {
      await run(CLAUDE, 'plugin', 'marketplace', 'add', marketplace);
      await run(CLAUDE, 'plugin', 'install', 'mission@mission');
    },
    async playMission(plugins: string[] = []) {
      const project = sampleProject();
      const cast = {
        main: obedient({ features: [{ id: 'hello', description: 'Say hello', check: 'node hello.js' }] }),
        *worker() {
          yield write('hello.js', '// Hello.\n');
          yield handoff();
        },
        *validator() {
          yield report();
        },
      };
      await runClaude({ cwd: project, home, plugins, cast, prompt: '/enter-mission Say hello' });
      return readState(project).phase;
    },
  };
}

test('the plugin installs from a folder, downloads nothing and runs a mission', async () => {
  const person = await stranger();
  await person.installPlugin(source);
  expect(await person.playMission()).toBe('complete');
  expect(person.downloads).toEqual([]);
});

test('the plugin installs from a git URL, downloads nothing else and runs a mission', async () => {
  const person = await stranger();
  await person.installPlugin(`${await serve(gitServer)}/mission.git`);
  expect(await person.playMission()).toBe('complete');
  expect(person.downloads).toEqual([]);
});

test('the npm tarball installs alone, with its licences, and serves as a marketplace for a mission', async () => {
  const person = await stranger();
  await person.run('npm', 'pack', source);
  await person.run('npm', 'install', `./claude-mission-${version}.tgz`);
  const files = readdirSync(join(person.cwd, 'node_modules/claude-mission'));
  expect(files).toEqual(expect.arrayContaining(['LICENSE', 'THIRD-PARTY-NOTICES.md']));
  expect(files).not.toContain('test');
  await person.installPlugin('./node_modules/claude-mission');
  expect(await person.playMission()).toBe('complete');
  expect(person.downloads).toEqual([]);
});

test('npm installs from a git URL without the dev tools, and --plugin-dir then runs a mission', async () => {
  const person = await stranger();
  const plainPath = join(scratch(), 'mission');
  symlinkSync(source, plainPath);
  await person.run('npm', 'install', `git+${pathToFileURL(plainPath)}`);
  expect(await person.run('node_modules/.bin/mission', '--version')).toBe(`${version}\n`);
  expect(await person.playMission([join(person.cwd, 'node_modules/claude-mission')])).toBe('complete');
  expect(person.downloads).toEqual([]);
});

test('a session without Node is told once, and works on', async (context) => {
  const PATH = scratch();
  for (const program of ['sh', 'bash', 'git', 'touch']) symlinkSync(needs(context, program), join(PATH, program));
  const cwd = sampleProject({ '.mission/journal.jsonl': '' });
  function* main() {
    yield write('a.txt', 'a');
    yield say('Written.');
    yield bash('touch b.txt');
    yield say('Touched.');
  }
  const session = await openSession({ cwd, env: { PATH }, cast: { main } });
  await session.send('Write a file');
  await session.send('And another');
  const { systemMessages, events } = await session.close();
  expect(systemMessages).toEqual([expect.stringContaining('needs Node')]);
  expect(events.filter(({ subtype, exit_code }) => subtype === 'hook_response' && exit_code !== 0)).toEqual([]);
  expect(['a.txt', 'b.txt'].map((name) => existsSync(join(cwd, name)))).toEqual([true, true]);
});
