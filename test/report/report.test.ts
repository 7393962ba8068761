import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { missionCli, readRecord, scratch, writeTree } from '../support/index.ts';
import { openPage, texts } from './browser.ts';
import { busyMission, checked, featuresShaped, journalAt, judged, nouls } from './journal.ts';

async function reportOf(cwd, args = [], home = scratch()) {
  const { code, stdout, stderr } = await missionCli(['report', ...args], { cwd, home });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout.trim();
}

test('Jev’s answers are plotted by time and value, and cost is summed by role', async (context) => {
  const cwd = scratch();
  const journal = journalAt(cwd, { features: featuresShaped('loose', 1) });
  journal.handOff(journal.lease('worker', ['invoice-0']), 'invoice-0');
  journal.add(1, judged(['invoice-0'], nouls({ stuck: 0.1 })));
  journal.validate(['invoice-0'], { issues: [{ severity: 'LOW', description: 'A name is vague.' }] });
  const next_action = { type: 'choice', choice: 'debug', confidence: 0.81, probabilities: {} };
  journal.add(1, judged([], { ...nouls({ stuck: 0.9 }), next_action }), {
    type: 'flagged',
    text: 'A test was removed.',
  });
  const { page } = await openPage(context, await reportOf(cwd));
  const [calm, stuck] = await Promise.all(['.dot.worker', '.dot.bad'].map((dot) => page.locator(dot).boundingBox()));
  expect([stuck.x > calm.x, stuck.y < calm.y]).toEqual([true, true]);
  expect(await texts(page, '#jev td')).toEqual(expect.arrayContaining(['next_action', 'debug', '0.81']));
  expect(await texts(page, '#cost tr:nth-child(2) td')).toEqual(['worker', 'opus', '1', '40s', '12,000', '$0.25']);
  expect((await texts(page, 'main'))[0]).toMatch(/Under way.*A name is vague.*A test was removed.*\$0\.50 in all/s);
});

test('markup and escape codes in a task, a file name, a summary or a check’s output stay text', async (context) => {
  const cwd = scratch();
  const markup = `"'></title></pre><script>alert(1)</script><img src=x onerror=alert(1)>&amp;`;
  const nasty = (place) => `${place} \x1b[31m\x1b]0;title\x07\u202e${markup}`;
  const check = `echo ${markup}`;
  const journal = journalAt(cwd, {
    task: nasty('task'),
    features: [{ id: 'odd', description: markup, check }],
  });
  journal.handOff(journal.lease('worker', ['odd']), 'odd', {
    path: nasty('file'),
    summary: nasty('summary'),
  });
  journal.add(1, checked(check, nasty('output')), judged([], nouls({ [markup]: 0.5 })));
  journal.validate(['odd'], {
    verdict: 'FAIL',
    assertions: [{ claim: nasty('claim'), holds: false }],
    issues: [{ severity: 'HIGH', description: nasty('issue') }],
  });
  const path = await reportOf(cwd);
  expect(readFileSync(path, 'utf8')).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  const { page, trouble } = await openPage(context, path);
  const shown = await page.locator('main').innerText();
  for (const place of ['task', 'file', 'summary', 'output', 'claim', 'issue'])
    expect(shown).toContain(`${place} ${markup}`);
  expect(await page.locator('.node').getAttribute('title')).toContain(markup);
  expect(await page.locator('script, img').count()).toBe(0);
  expect(trouble).toEqual([]);
});

test('the report holds no secret from a command, and no folder of the machine however a tool spelt it', async () => {
  const home = scratch();
  const cwd = join(home, 'my shop');
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const check = `node "${cwd}/check.js" -I${home}/lib ${token}`;
  const journal = journalAt(cwd, { task: `Mend ${cwd}/src/a.js`, features: [{ id: 'a', description: 'A', check }] });
  const elsewhere = scratch();
  journal.add(
    1,
    checked(check, `at ${pathToFileURL(cwd)}/src/a.js:3\n\x1b[31m${home}/.npm/x.log\n${elsewhere}\nGET /api/users`),
  );
  const page = readFileSync(await reportOf(cwd, [], home), 'utf8');
  for (const text of [home, elsewhere, token]) expect(page).not.toContain(text);
  for (const text of ['Mend ./src/a.js', 'at ./src/a.js:3', '~/.npm/x.log', 'GET /api/users'])
    expect(page).toContain(text);
});

/** The faults that make a page hard to read. It runs in the browser. */
function faultsOfLayout() {
  const paint = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const grounds = (element) =>
    element ? [...grounds(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const faint = [...document.querySelectorAll('main *')].filter((element) => {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\w/.test(node.data))) return false;
    const ratio = luminance([getComputedStyle(element).color]) / luminance(grounds(element));
    return Math.max(ratio, 1 / ratio) < 4.5;
  });
  const boxes = [...document.querySelectorAll('.node, .bar.worker')].map((node) => node.getBoundingClientRect());
  const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  return {
    isDark: luminance(grounds(document.body)) < 0.2,
    faint: faint.map((element) => element.outerHTML),
    overlaps: boxes.filter((a, index) => boxes.slice(0, index).some((b) => meet(a, b))).length,
    spills: [document.documentElement, document.querySelector('.graph')].some(
      (each) => each.scrollWidth > each.clientWidth,
    ),
  };
}

test.for([3, 100])(
  '%i features fit the page with no overlap, and have contrast in light and dark',
  async (size, context) => {
    const cwd = scratch();
    busyMission(cwd, featuresShaped('layers', size));
    const { page } = await openPage(context, await reportOf(cwd));
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(faultsOfLayout)).toEqual({
        isDark: colorScheme === 'dark',
        faint: [],
        overlaps: 0,
        spills: false,
      });
    }
    await page.locator('.node:not(.stub)', { hasText: 'tax-rates-2' }).first().click();
    expect(await page.locator('#feature-tax-rates-2').isVisible()).toBe(true);
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  },
);

test.for(['chain', 'fan', 'tangle'])('a %s of 1,000 features is drawn whole', async (shape) => {
  const cwd = scratch();
  journalAt(cwd, { features: featuresShaped(shape, 1000) });
  const page = readFileSync(await reportOf(cwd), 'utf8');
  expect(page.match(/class="node pending/g)).toHaveLength(1000);
  expect(page).not.toContain('NaN');
});

test('an archived mission’s report goes in its own folder, and a wrong id or no mission is explained', async () => {
  const [cwd, earlier] = [scratch(), scratch()];
  expect(await missionCli(['report'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no mission here'),
  });
  journalAt(earlier, { id: 'first', task: 'The earlier task', features: featuresShaped('loose', 1) }).add(1, {
    type: 'exited',
  });
  journalAt(cwd, { id: 'second', features: featuresShaped('loose', 1) });
  writeTree(cwd, { '.mission/archive/first/journal.jsonl': readRecord(earlier, 'journal.jsonl') });
  const path = await reportOf(cwd, ['first']);
  expect(path).toBe(join(cwd, '.mission/archive/first/report.html'));
  expect(readFileSync(path, 'utf8')).toMatch(/Stopped before completion.*The earlier task/s);
  expect((await missionCli(['report', 'frist'], { cwd })).stderr).toContain('first');
});
