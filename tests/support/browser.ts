import { chromium, type FrameLocator, type Page } from "playwright-core";
import { findProgram, missingProgram } from "./shared.ts";

export const withoutBrowser = missingProgram("chromium");

export function launchBrowser() {
  return chromium.launch({ executablePath: findProgram("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

/** The light table in headless Chromium. `problems` collects what the page or its security policy complains of. */
export async function openTable(link: string, { viewport = { width: 1440, height: 900 }, routable = true } = {}) {
  const browser = await launchBrowser();
  const context = await browser.newContext({ viewport });
  // A page's first route turns interception on a moment late, and would miss a request that follows at once.
  if (routable) await context.route("**/api/**", (route) => route.continue());
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (entry) => /Security Policy/.test(entry.text()) && problems.push(entry.text()));
  await page.goto(link);
  await page.locator(".thumbnail img").first().waitFor();
  return { page, problems, [Symbol.asyncDispose]: () => browser.close() };
}

export function widget(page: Page | FrameLocator, id: string) {
  return page.locator(`[data-widget="${id}"]`);
}
