import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launch } from '../../bench/viewer/browser.js';

export const EXAMPLES = readdirSync('examples').filter((name) =>
  existsSync(`examples/${name}/model.ts`),
);

/** Starts Chromium for a file's tests. Each page that `open` gives must end with no error logged. */
export function useChromium() {
  let browser;
  beforeAll(async () => (browser = await launch()));
  afterAll(() => browser.close());
  return async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    const errors = [];
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => {
      // A page that waits for its server is no fault.
      if (
        message.type() === 'error' &&
        !/ERR_CONNECTION_REFUSED|^WebSocket conn/.test(message.text())
      )
        errors.push(message.text());
    });
    page.on(
      'request',
      (request) =>
        /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || errors.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** The parts of a model's page, once it has drawn its first frame. */
export async function viewerIn(page) {
  await page.waitForSelector('canvas[data-tick]');
  const canvas = page.locator('.world canvas');
  return {
    page,
    canvas,
    tick: async () => Number(await canvas.getAttribute('data-tick')),
    click: (name) => page.getByRole('button', { name, exact: true }).click(),
    panel: (name) => () => page.getByRole('region', { name }).textContent(),
    picture: () => canvas.evaluate((element) => element.toDataURL()),
  };
}

/** The bytes of the file that `click` saves. */
export async function downloaded(page, click) {
  const [file] = await Promise.all([page.waitForEvent('download'), click()]);
  return readFileSync(await file.path());
}

export const exported = async (page, click) => JSON.parse(String(await downloaded(page, click)));

export const poll = (read) => expect.poll(read, { timeout: 120_000 });

/** Does `action`, and waits until the line under the world has said `text`, however briefly. */
export async function untilSaid(page, text, action) {
  const watch = await page.locator('.narration').evaluateHandle((line, wanted) => {
    const result = { said: false };
    const observer = new MutationObserver(
      () => (result.said ||= line.textContent.includes(wanted)),
    );
    observer.observe(line, { subtree: true, childList: true, characterData: true });
    return result;
  }, text);
  await action();
  await poll(() => watch.evaluate(({ said }) => said)).toBe(true);
}

/** How many different colours a canvas holds. A blank one has 1. */
export const coloursIn = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
