import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tunnelTo } from '../../src/io/jev/proxy.ts';
import { httpsJev, proxyServer } from '../jev/network.ts';
import { afterFile, ROOT, scratch, startNode } from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';

// Node reads its trusted certificates once, so each call needs a process of its own.
const CLIENT = join(scratch(), 'client.cjs');
buildSync({ entryPoints: [join(ROOT, 'src/io/jev/client.ts')], outfile: CLIENT, bundle: true, platform: 'node' });

async function askAt(baseUrl, env, deadlineMs = 20_000) {
  const questions = { stuck: { type: 'noul', instructions: 'Stuck?' } };
  const call = { baseUrl, key: 'a-key', model: 'jev', state: 'x', secrets: [], deadlineMs, questions };
  const script = `require(${JSON.stringify(CLIENT)}).askJev(${JSON.stringify(call)}).then((reply) => console.log(JSON.stringify(reply)))`;
  return JSON.parse((await startNode(['-e', script], { cwd: ROOT, env }).done).stdout);
}

test('over HTTPS the key goes only to a server whose certificate is trusted', async (context) => {
  const { url, cert, keys } = await httpsJev(context);
  const ask = (env) => askAt(url, env);
  expect(await ask({})).toMatchObject({ ok: false, cause: 'network' });
  expect(keys).toEqual([]);
  expect(await ask({ NODE_EXTRA_CA_CERTS: cert })).toMatchObject({ ok: true, answers: { stuck: { noul: 0.2 } } });
  expect(keys).toEqual(['Bearer a-key']);
});

test('a proxy gets a tunnel and its own password, never the key, and the certificate still counts', async (context) => {
  const jev = await httpsJev(context);
  const proxy = await proxyServer(jev.port);
  const trusted = { NODE_EXTRA_CA_CERTS: jev.cert };
  expect(await askAt(jev.url, { ...trusted, HTTPS_PROXY: `http://me:pw@${proxy.host}` })).toMatchObject({ ok: true });
  expect(await askAt(jev.url, { ...trusted, https_proxy: proxy.host })).toMatchObject({ ok: true });
  expect(proxy.asked).toEqual([
    { url: `127.0.0.1:${jev.port}`, login: `Basic ${btoa('me:pw')}` },
    { url: `127.0.0.1:${jev.port}` },
  ]);
  expect(proxy.carried()).not.toContain('a-key');
  expect(await askAt(jev.url, { HTTPS_PROXY: proxy.host })).toMatchObject({ ok: false, cause: 'network' });
  expect(jev.keys).toHaveLength(2);
});

test('a host in NO_PROXY, and plain HTTP on loopback, go direct', async (context) => {
  const [jev, plain] = [await httpsJev(context), await jevServer(() => undefined)];
  afterFile(plain.close);
  const proxy = await proxyServer(jev.port);
  const env = { NODE_EXTRA_CA_CERTS: jev.cert, HTTPS_PROXY: proxy.host, HTTP_PROXY: proxy.host };
  expect(await askAt(jev.url, { ...env, NO_PROXY: 'example.com, 127.0.0.1' })).toMatchObject({ ok: true });
  expect(await askAt(plain.url, env)).toMatchObject({ ok: true });
  expect(proxy.asked).toEqual([]);
});

test.for([
  ['jev.test', true],
  ['.jev.test', true],
  ['*', true],
  ['api.jev.test:443', true],
  ['api.jev.test:8443', false],
  ['ev.test,other.jev.test', false],
])('NO_PROXY=%s exempts api.jev.test: %s', ([names, isExempt]) => {
  vi.stubEnv('https_proxy', 'http://127.0.0.1:1');
  vi.stubEnv('no_proxy', names);
  onTestFinished(() => vi.unstubAllEnvs());
  // The agent is only made, so nothing connects.
  expect(!tunnelTo(new URL('https://api.jev.test'), 'http://127.0.0.1:1', AbortSignal.abort())).toBe(isExempt);
});

test('a proxy that refuses, stays silent or is no HTTP proxy is a failure that is not blamed on the key', async (context) => {
  const jev = await httpsJev(context);
  const through = async (behaviour, deadlineMs) =>
    askAt(jev.url, { HTTPS_PROXY: (await proxyServer(jev.port, behaviour)).host }, deadlineMs);
  expect(await through('refuse')).toMatchObject({
    cause: 'network',
    detail: expect.stringContaining('proxy answered HTTP 403'),
  });
  expect(await through('hang', 500)).toMatchObject({ cause: 'timeout' });
  const { host } = await proxyServer(jev.port);
  expect((await askAt(jev.url, { HTTPS_PROXY: `socks5://${host}` })).detail).toContain('HTTPS_PROXY is no http://');
  expect(jev.keys).toEqual([]);
});
