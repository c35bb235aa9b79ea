import type { Page } from 'playwright-core';

export const press = (page: Page, name: string) => page.getByRole('button', { name }).click();
export const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** Fills in and sends the form that makes an account. */
export async function join(page: Page, name: string, button: string) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email address').fill(`${name}@example.org`);
  await page.getByLabel('Password').fill(`the password of ${name}`);
  await press(page, button);
}
