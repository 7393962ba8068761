import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterFile, needs, ROOT, scratch, startNode } from '../support/index.ts';

test('over HTTPS the key goes only to a server whose certificate is trusted', async (context) => {
  const folder = scratch();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(needs(context, 'openssl'), [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const keys = [];
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ headers }, response) => {
    keys.push(headers.authorization);
    response.end(JSON.stringify({ model: 'jev', answers: { stuck: { type: 'noul', noul: 0.2 } } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterFile(() => server.close());
  const call = {
    baseUrl: `https://127.0.0.1:${server.address().port}`,
    key: 'a-key',
    model: 'jev',
    state: 'x',
    secrets: [],
    deadlineMs: 20_000,
  };
  const questions = { stuck: { type: 'noul', instructions: 'Stuck?' } };
  const script = `import('./src/io/jev.ts').then((jev) => jev.askJev(${JSON.stringify({ ...call, questions })})).then((reply) => console.log(JSON.stringify(reply)))`;
  const ask = async (env) =>
    JSON.parse((await startNode(['--import', 'tsx', '-e', script], { cwd: ROOT, env }).done).stdout);

  expect(await ask({})).toMatchObject({ ok: false, cause: 'network' });
  expect(keys).toEqual([]);
  expect(await ask({ NODE_EXTRA_CA_CERTS: cert })).toMatchObject({ ok: true, answers: { stuck: { noul: 0.2 } } });
  expect(keys).toEqual(['Bearer a-key']);
});
