import { AxeBuilder } from '@axe-core/playwright';
import { expect } from 'vitest';

// Ends the fades, which lower contrast. What is left is endless, as on a panel that began to load late.
const END_ANIMATIONS = `
  for (const each of document.getAnimations()) {
    if (Number.isFinite(each.effect.getComputedTiming().endTime)) each.finish();
  }
  document.getAnimations().filter(each => each.playState === 'running').length`;

/** What axe finds on the page as it stands, and whether it scrolls sideways. */
export async function seriousFindings(page) {
  await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count()).toBe(0);
  await expect.poll(() => page.evaluate(END_ANIMATIONS)).toBe(0);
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
