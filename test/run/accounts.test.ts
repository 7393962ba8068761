import { describe, expect, test } from 'vitest';
import { loopbackOnly } from '../../src/scripted/subscription.ts';
import { mission } from '../host/shop.ts';
import { writeTree } from '../support/index.ts';
import { jsonLines, PERMISSIONS, RUN_MODES, stage } from './rig.ts';

const OWN = 'gateway-large';
const modelsIn = (requests) => Object.fromEntries(requests.map(({ actor, request }) => [actor, request.model]));

/** Each provider's address is the scripted model's, and its search for a cloud machine's identity is off. */
const PROVIDERS = {
  AWS: (url) => ({
    CLAUDE_CODE_USE_BEDROCK: '1',
    ANTHROPIC_BEDROCK_BASE_URL: url,
    AWS_ENDPOINT_URL: url,
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
  }),
  'Google Cloud': (url) => ({
    CLAUDE_CODE_USE_VERTEX: '1',
    ANTHROPIC_VERTEX_BASE_URL: url,
    ANTHROPIC_VERTEX_PROJECT_ID: 'scripted',
    CLOUD_ML_REGION: 'global',
    METADATA_SERVER_DETECTION: 'none',
    GCE_METADATA_HOST: new URL(url).host,
  }),
  Azure: (url) => ({
    CLAUDE_CODE_USE_FOUNDRY: '1',
    ANTHROPIC_FOUNDRY_BASE_URL: url,
    AZURE_AUTHORITY_HOST: url,
    AZURE_TOKEN_CREDENTIALS: 'dev',
    AZURE_POD_IDENTITY_AUTHORITY_HOST: url,
  }),
};

describe.for(RUN_MODES)('$name', ({ mode }) => {
  const RUN = ['run', '--plan', 'plan.json', '--json', ...mode];

  test.for([
    { how: 'ANTHROPIC_MODEL', env: { ANTHROPIC_MODEL: OWN } },
    { how: 'a settings file', files: { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_MODEL: OWN } }) } },
    { how: '--model', flags: ['--model', OWN] },
  ])('a model chosen by $how serves every role', async ({ env = {}, files = {}, flags = [] }) => {
    const staged = await stage({}, { env });
    writeTree(staged.home, files);
    expect((await staged.mission([...RUN, ...PERMISSIONS, ...flags])).code).toBe(0);
    expect(new Set(staged.model.requests.map(({ request }) => request.model))).toEqual(new Set([OWN]));
  });

  test.for(Object.keys(PROVIDERS))('missing %s credentials exit 3 with the cause, after one launch', async (name) => {
    const env = (url) => ({ ...loopbackOnly(url), ...PROVIDERS[name](url), ANTHROPIC_API_KEY: undefined });
    const { mission, hosts } = await stage({}, { env });
    const { code, stdout } = await mission([...RUN, ...PERMISSIONS]);
    expect(jsonLines(stdout).at(-1).text).toContain(`Could not load ${name} credentials`);
    expect([code, hosts().length]).toEqual([3, 1]);
  });
});

test('a model that is set for one role in Mission’s settings outranks the user’s own', async () => {
  const { run, model, cwd } = await stage();
  writeTree(cwd, { '.claude/settings.json': '{"model":"sonnet"}' });
  expect((await run('--plan', 'plan.json', 'worker=haiku')).code).toBe(0);
  const [sonnet, haiku] = ['sonnet', 'haiku'].map((name) => expect.stringContaining(name));
  expect(modelsIn(model.requests)).toEqual({ main: sonnet, worker: haiku, validator: sonnet });
});

test.for([{ env: { ANTHROPIC_MODEL: OWN } }, { args: ['--model', OWN] }])(
  'a session’s agents keep its gateway’s model: %j',
  async (options) => {
    expect(modelsIn((await mission({}, options)).requests)).toEqual({ main: OWN, worker: OWN, validator: OWN });
  },
);
