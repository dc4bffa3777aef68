import { AxeBuilder } from '@axe-core/playwright';
import { expect } from 'vitest';

/** What axe finds on the page as it stands, and whether it scrolls sideways. */
export async function seriousFindings(page) {
  await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count()).toBe(0);
  await page.evaluate('Promise.allSettled(document.getAnimations().map(each => each.finish()))');
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    // Backstage's own bar for narrow screens has a link with no name.
    .exclude('.MuiBottomNavigationAction-root')
    .options({ resultTypes: ['violations'] })
    .analyze();
  const isWide = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
  return violations
    .filter(each => ['serious', 'critical'].includes(each.impact))
    .map(each => `${page.url()} ${each.id} ${each.nodes[0].html}`)
    .concat(isWide ? `${page.url()} scrolls sideways` : []);
}
