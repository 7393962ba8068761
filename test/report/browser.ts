import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterFile, needs } from '../support/index.ts';

const OFFLINE = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

let browser: Promise<Browser> | undefined;

/** The file in headless Chromium. `trouble` gathers all that a static page should never cause. */
export async function openPage(context, path, options = {}) {
  const executablePath = needs(context, 'chromium');
  if (!browser) {
    browser = chromium.launch({ executablePath, args: OFFLINE });
    afterFile(async () => (await browser).close());
  }
  const page = await (await browser).newPage({ viewport: { width: 1120, height: 900 }, ...options });
  const url = pathToFileURL(path).href;
  const trouble = [];
  page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  await page.goto(url);
  return { page, trouble };
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
