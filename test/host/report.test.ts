import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stageStory } from '../../src/scripted/story.ts';
import { openPage, texts } from '../report/browser.ts';
import { readRecord, runClaude, scratch } from '../support/index.ts';

test('a real mission leaves a report with its graph, roles, evidence and trend, that loads nothing', async (context) => {
  const story = stageStory(scratch());
  await runClaude(story);
  expect(readRecord(story.cwd, 'report.html')).not.toContain(story.cwd);
  const { page, trouble } = await openPage(context, join(story.cwd, '.mission/report.html'), {
    javaScriptEnabled: false,
  });
  expect(await texts(page, '.state')).toEqual(['Complete', 'met']);
  expect(await texts(page, '.node b')).toEqual(['✓ cart', '✓ discount', '✓ receipt']);
  expect(await page.locator('.arrow').count()).toBe(2);
  expect(await page.locator('.bar.worker').count()).toBe(4);
  expect(await page.locator('.bar.bad').getAttribute('title')).toContain('validator on discount: FAIL');
  expect(await texts(page, '.stack b')).toEqual(['0', '1', '0', '0']);
  expect((await texts(page, '#feature-cart'))[0]).toMatch(/Sent back.*cart\.test\.js fails/s);
  expect((await texts(page, '#feature-discount'))[0]).toMatch(
    /discount\.test\.js passes.*src\/discount\.js \+\d.*Tests changed.*Round 2: FAIL.*✗.*HIGH.*Round 3: PASS.*✓/s,
  );
  expect(trouble).toEqual([]);
});
