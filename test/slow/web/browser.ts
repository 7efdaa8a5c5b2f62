import { join } from 'node:path';
import { findStack } from '@tiffin/client';
import { chromium, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { PATIENCE_SECONDS } from '../../support/eventually.ts';
import { findProgram } from '../../support/programs.ts';
import { cleanUp, temporaryFolder, TIFFIN, UpProcess } from '../up-process.ts';
import { seriousFaults } from './accessibility.ts';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-sandbox',
  // No page reaches another machine, whatever it names.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };
export const SMALL_PHONE = { width: 360, height: 640 };

/** The shell is the same engine without the browser's own windows, and takes a third less CPU. */
const executablePath = findProgram('chromium-headless-shell') ?? findProgram('chromium');

const launchBrowser = () => chromium.launch({ executablePath, args: FLAGS });

/** A stack with the demo's data, and a browser. Call `stop` after the suite. */
export async function startWebApp(env: NodeJS.ProcessEnv = {}) {
  const up = new UpProcess([...TIFFIN, 'up'], join(temporaryFolder(), 'data'), { env });
  const browser = await launchBrowser();
  async function stop(): Promise<void> {
    await Promise.all([browser.close(), cleanUp()]);
  }
  await up.ready().catch((error) => stop().then(() => Promise.reject(error)));
  const link = /http\S+#key=\S+/.exec(up.output)[0];
  /** Uncaught errors, and whatever the content-security policy refused, on any page. */
  const faults: string[] = [];

  /** A tab that shares nothing with the others. */
  async function newPage(options: BrowserContextOptions = {}): Promise<Page> {
    const page = await browser.newPage({ viewport: DESKTOP, locale: 'en-US', ...options });
    page.setDefaultTimeout(PATIENCE_SECONDS * 1000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    return page;
  }

  /** Opens the printed link, which leads to the customer's screen. */
  async function signIn(options?: BrowserContextOptions): Promise<Page> {
    const page = await newPage(options);
    await page.goto(link);
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    return page;
  }

  const as = (role: string, id: string) => findStack({ data: up.data }).as(role, id);
  return { up, url: up.stack.url, link, faults, newPage, signIn, as, stop };
}

export type WebApp = Awaited<ReturnType<typeof startWebApp>>;

/** `id` chooses among the demo's stores. */
export async function switchRole(page: Page, role: string, id?: string): Promise<void> {
  const link = page.getByRole('navigation', { name: 'Role' }).getByRole('link', { name: role });
  await link.click();
  await link.and(page.locator('[aria-current]')).waitFor();
  if (id) await page.getByLabel('Signed in as').selectOption(id);
}

/** A touch becomes a click a little later, so this waits until the page has had it. */
export async function untilClicked(page: Page, tap: () => Promise<void>): Promise<void> {
  await page.evaluate(`window.clicked = new Promise((done) => addEventListener('click', () => done(), true)); 0`);
  await tap();
  await page.evaluate('clicked');
}

export async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    await target.page().keyboard.press('Tab');
    if (await target.evaluate((element) => element.matches(':focus-visible'))) return;
  }
  throw new Error(`The Tab key does not reach ${String(target)}`);
}

/** Checks that the page fits its screen and that axe finds nothing serious. TIFFIN_TEST_PICTURES names a folder for its picture. */
export async function expectUsable(page: Page, name: string): Promise<void> {
  const folder = process.env.TIFFIN_TEST_PICTURES;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(page.viewportSize().width);
  expect(await seriousFaults(page)).toEqual([]);
}
