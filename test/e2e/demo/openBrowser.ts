import { chromium } from '@playwright/test';
import { findProgram } from '../../../scripts/setup/findProgram.mjs';

/** The machine's Chromium, with one window for each person who signs in. */
export async function openBrowser(url) {
  const browser = await chromium.launch({
    executablePath: findProgram(['chromium', 'chromium-browser'], process.env),
  });
  const pageErrors = [];

  async function signIn(user, options = {}) {
    const page = await (await browser.newContext({ baseURL: url, ...options })).newPage();
    page.setDefaultTimeout(30_000);
    page.on('pageerror', error => pageErrors.push(error.message));
    await page.goto('/');
    await page.getByRole('button', { name: `Sign in as ${user}` }).click();
    await page.getByRole('link', { name: 'Atoll' }).first().waitFor();
    return page;
  }

  return { signIn, pageErrors, close: () => browser.close() };
}
