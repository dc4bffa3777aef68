import { chromium } from '@playwright/test';
import { findProgram } from '../../../scripts/setup/findProgram.mjs';

/** The machine's Chromium, with one window for each person who signs in. */
export async function openBrowser(url) {
  const browser = await chromium.launch({
    executablePath: findProgram(['chromium', 'chromium-browser'], process.env),
  });
  const pageErrors = [];

  async function open(options = {}) {
    const page = await browser.newPage({ baseURL: url, ...options });
    page.setDefaultTimeout(30_000);
    page.on('pageerror', error => pageErrors.push(error.message));
    return page;
  }

  async function signIn(user, options) {
    const page = await open(options);
    await page.goto('/');
    await page.getByRole('button', { name: `Sign in as ${user}` }).click();
    await page.getByRole('link', { name: 'Atoll' }).first().waitFor();
    return page;
  }

  return { open, signIn, pageErrors, close: () => browser.close() };
}
