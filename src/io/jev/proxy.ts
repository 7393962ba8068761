import type { Agent } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';

/** As with curl, a name in NO_PROXY covers the names under it. The library takes it exactly, so each is asked about. */
function isExempt({ hostname, port }: URL): boolean {
  const labels = hostname.split('.');
  return labels.some((_, at) => {
    const address = `https://${labels.slice(at).join('.')}:${port}`;
    return URL.canParse(address) && !getProxyForUrl(address);
  });
}

/** An agent that reaches an HTTPS address through the proxy, unless NO_PROXY names its host. */
export function tunnelTo(url: URL, proxy: string, signal: AbortSignal): Agent | undefined {
  if (isExempt(url)) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error('HTTPS_PROXY is no http:// or https:// address; mend it, or add Jev’s host to NO_PROXY');
  // Without the signal, a silent proxy would keep the hook alive past its deadline.
  return new HttpsProxyAgent(address, { signal });
}
