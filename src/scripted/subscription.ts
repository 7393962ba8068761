import type { Env } from './host.ts';

/** Whatever the host would send to another address goes to the scripted model's server, which forwards nothing. */
export const loopbackOnly = (modelUrl: string): Env => ({
  HTTP_PROXY: modelUrl,
  HTTPS_PROXY: modelUrl,
  NO_PROXY: '127.0.0.1',
});

/** A made-up login in place of the dummy key: only a subscription has usage limits. */
export const subscriptionEnv = (modelUrl: string): Env => ({
  ...loopbackOnly(modelUrl),
  ANTHROPIC_API_KEY: undefined,
  CLAUDE_CODE_OAUTH_TOKEN: 'scripted',
});
