import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterFile, needs, scratch } from '../support/index.ts';

async function listening(server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterFile(() => server.close());
  return server.address().port;
}

/** A Jev on loopback with a certificate of its own. `keys` are the authorization headers that reached it. */
export async function httpsJev(context) {
  const folder = scratch();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(needs(context, 'openssl'), [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const keys = [];
  const port = await listening(
    https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ headers }, response) => {
      keys.push(headers.authorization);
      response.end(JSON.stringify({ model: 'jev', answers: { stuck: { type: 'noul', noul: 0.2 } } }));
    }),
  );
  return { url: `https://127.0.0.1:${port}`, port, cert, keys };
}

/** A proxy that leads to this one port on loopback, and refuses every other address. */
export async function proxyServer(port: number, behaviour: 'tunnel' | 'refuse' | 'hang' = 'tunnel') {
  const asked = [];
  const chunks = [];
  const server = http.createServer(({ url }, response) => {
    asked.push({ url });
    response.writeHead(403).end();
  });
  server.on('connect', ({ url, headers }, client) => {
    asked.push({ url, login: headers['proxy-authorization'] });
    client.on('error', () => {});
    afterFile(() => client.destroy());
    if (behaviour === 'hang') return;
    if (behaviour === 'refuse' || url !== `127.0.0.1:${port}`)
      return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n{}');
    const target = connect(port, '127.0.0.1').on('error', () => client.destroy());
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.on('data', (chunk) => chunks.push(chunk));
    client.pipe(target).pipe(client);
  });
  return { host: `127.0.0.1:${await listening(server)}`, asked, carried: () => Buffer.concat(chunks).toString() };
}
