/** Fills in a template's form. A list is a choice from a picker, and text is typed. */
export async function fillTemplate(page, template, fields) {
  await page.goto(`/create/templates/default/${template}`);
  for (const [label, value] of Object.entries(fields)) {
    if (!Array.isArray(value)) {
      await page
        .getByRole('textbox', { name: label })
        .or(page.getByRole('spinbutton', { name: label }))
        .first()
        .fill(value);
      continue;
    }
    await page.getByLabel(label).and(page.locator('button, input')).first().click();
    for (const name of value) await page.getByRole('option', { name }).click();
    await page.keyboard.press('Escape');
    await page.getByRole('listbox').waitFor({ state: 'hidden' });
  }
}

export async function runTemplate(page, template, fields) {
  await fillTemplate(page, template, fields);
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Create' }).click();
  await page.waitForURL('**/create/tasks/**');
}
