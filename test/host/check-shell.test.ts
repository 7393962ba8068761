import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, handoff, obey, readEvents, readState, scratch, write, writePlan, writeTree } from '../support/index.ts';
import { endings, feature, mission, setting } from './shop.ts';

/** A project whose SessionStart hook puts `shop-check` on PATH and sets a variable, as direnv and mise do. */
function withHookedTool() {
  const tools = scratch({ 'shop-check': '#!/bin/sh\ntest "$SHOP_MODE" = strict && grep -qs good "src/$1.js"\n' });
  chmodSync(join(tools, 'shop-check'), 0o755);
  const command = `echo 'export PATH="${tools}:$PATH" SHOP_MODE=strict' >> "$CLAUDE_ENV_FILE"`;
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
  return setting({}, { '.claude/settings.json': JSON.stringify({ hooks }) });
}

async function expectPassesForBoth(check: string, place: object) {
  const { cwd } = await mission(
    {
      *main() {
        // Claude Code records the person's functions at the session's first command.
        yield bash('ls');
        yield* obey(yield writePlan({ features: [feature('a', { check })] }));
      },
      *worker() {
        yield write('src/a.js', '// bad\n');
        expect((yield handoff()).text).toContain(check);
        yield write('src/a.js', '// good\n');
        expect((yield bash(check)).failed).toBe(false);
        yield handoff();
      },
    },
    place,
  );
  expect(readEvents(cwd, 'vetted').flatMap(({ faults }) => faults)).toEqual([]);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
}

test('a check gets the PATH and variables that a hook gave the agents’ shell', () =>
  expectPassesForBoth('shop-check a', withHookedTool()));

test('a check may call a function of the person’s shell, and no alias changes a program in it', async () => {
  const place = { ...setting(), env: { SHELL: '/bin/bash' } };
  writeTree(place.home, { '.bashrc': 'is_good() { command grep -qs good "src/$1.js"; }\nalias sh=true\n' });
  await expectPassesForBoth('is_good a', place);
  await expectPassesForBoth('sh check.sh a', { ...place, cwd: setting().cwd });
});
