// Writes a picture of the horde to standard output.

import { launch, reaches, serve } from "./browser.js";

const [server, browser] = await Promise.all([serve(), launch()]);
try {
  const viewport = { width: 1280, height: 720 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.25 });
  await page.goto(server.resolvedUrls.local[0]);
  await reaches(page, "steps", 1);
  await page.mouse.move(760, 385);
  await reaches(page, "steps", 280);
  process.stdout.write(await page.screenshot());
} finally {
  await Promise.all([server.close(), browser.close()]);
}
