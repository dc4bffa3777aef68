const escaped = text => text.replace(/[^\w ]/g, '\\$&');

/** Fills in a template's form. A list is a choice from a picker, and text is typed. */
export async function runTemplate(page, template, fields) {
  await page.goto(`/create/templates/default/${template}`);
  for (const [label, value] of Object.entries(fields)) {
    const input = page.getByLabel(new RegExp(`^${escaped(label)}\\s*\\*?$`)).first();
    if (!Array.isArray(value)) {
      await input.fill(value);
      continue;
    }
    for (const choice of value) {
      await input.click();
      await page.getByRole('option', { name: choice }).click();
    }
  }
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Create' }).click();
  await page.waitForURL('**/create/tasks/**');
}
