// Drives the built page in Chromium. Screenshots go to the folder that SCREENSHOTS names, if any.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launch, reaches, serve } from "./browser.js";

let server, browser, page, errors;

before(async () => {
  server = await serve();
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await server?.close();
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(errors, []);
});

async function open(view) {
  errors = [];
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(`${server.resolvedUrls.local[0]}#${view}`);
  await page.locator(`#${view}-view`).waitFor();
}

async function figure(id) {
  return Number((await page.textContent(`#${id}`)).replaceAll(",", ""));
}

function shows(id, text) {
  return page.locator(`#${id}`).getByText(text, { exact: true }).waitFor();
}

async function steps(count) {
  await reaches(page, "steps", (await figure("steps")) + count);
}

async function screenshot(name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

/** How many of the horde's pixels are solid, and their mean x as a share of the width. */
function ink() {
  return page.evaluate(() => {
    const canvas = document.getElementById("horde-canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const solid = { pixels: 0, x: 0 };
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (data[4 * pixel + 3] < 255) continue;
      solid.pixels++;
      solid.x += (pixel % canvas.width) / canvas.width;
    }
    return { pixels: solid.pixels, x: solid.x / solid.pixels };
  });
}

test("the horde follows the pointer, and piles up only without separation", async () => {
  await open("horde");
  assert.equal(server.httpServer.address().address, "127.0.0.1");
  await page.fill("#agents", "0");
  await shows("agent-count", "1,000");
  await page.mouse.move(900, 380);
  await steps(300);
  // A step covers the time that its frame took, so the number of steps needed varies.
  for (let turn = 0; turn < 30 && (await ink()).x <= 0.6; turn++) await steps(100);
  assert.ok((await ink()).x > 0.6);
  assert.ok((await figure("fullest")) <= 4);
  assert.match(await page.textContent("#p95"), /^[\d.]+ ms$/);

  await page.uncheck("#separation");
  await reaches(page, "fullest", 20);
});

test("each structure runs, and shows its cells", async () => {
  await open("horde");
  await page.fill("#agents", "1");
  for (const structure of ["Scan", "Tree", "Grid"]) {
    await page.getByRole("radio", { name: structure }).check();
    await shows("structure-used", structure.toLowerCase());
    await page.uncheck("#overlay");
    await steps(2);
    const plain = await ink();
    await page.check("#overlay");
    await steps(3);
    if (structure !== "Scan") assert.ok((await ink()).pixels > 1.05 * plain.pixels);
    await screenshot(`cells-${structure.toLowerCase()}`);
  }
});

test("the scan of 200,000 agents leaves the page alive, and can be abandoned", async () => {
  await open("horde");
  await page.getByRole("radio", { name: "Scan" }).check();
  await page.fill("#agents", "7");
  await shows("notice", /This step has taken/);
  await screenshot("scan");

  await page.getByRole("radio", { name: "Grid" }).check();
  await shows("structure-used", "grid");
  assert.ok((await figure("occupied")) > 100_000);
  await page.check("#overlay");
  await shows("notice", /zoom/);
  await page.mouse.move(500, 300);
  await page.mouse.wheel(0, -900);
  await page.locator("#notice").waitFor({ state: "hidden" });
  await screenshot("zoomed");
});

test("the tree splits and merges as points are added, dragged and removed", async () => {
  await open("tree");
  const shape = async () => [await figure("points"), await figure("leaves"), await figure("depth")];
  await page.click("#clear");
  await page.fill("#capacity", "1");
  assert.deepEqual(await shape(), [0, 1, 0]);

  await page.mouse.click(250, 150);
  await page.mouse.click(750, 650);
  assert.deepEqual(await shape(), [2, 4, 1]);

  await page.mouse.down();
  await page.mouse.move(450, 330, { steps: 4 });
  await page.mouse.up();
  assert.deepEqual(await shape(), [2, 7, 2]);
  assert.equal(await figure("splits"), 2);

  await page.mouse.click(450, 330);
  assert.deepEqual(await shape(), [1, 1, 0]);
  assert.equal(await figure("merges"), 2);

  await page.click("#scatter");
  await page.fill("#max-depth", "2");
  assert.deepEqual([await figure("points"), await figure("depth")], [51, 2]);
});

test("hovering shows what a query looked at", async () => {
  await open("horde");
  await page.getByRole("link", { name: "Tree" }).click();
  await page.mouse.move(410, 300);
  await shows("hits", /\d+/);
  const [hits, candidates] = [await figure("hits"), await figure("candidates")];
  assert.ok(hits > 0 && hits <= candidates && candidates < (await figure("points")));
  assert.ok((await figure("visited")) > 0);
  await screenshot("within");

  await page.getByRole("radio", { name: "Nearest" }).check();
  await page.fill("#k", "12");
  await page.mouse.move(560, 400);
  await shows("hits", "12");
  await screenshot("nearest");
});

test("the package loads in a page with no bundler", async (t) => {
  const files = await serve({ build: { outDir: "../bindings/js/dist" } });
  t.after(() => files.close());
  await open("tree");
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${files.resolvedUrls.local[0]}blank`);
  const pairs = await page.evaluate(async () => {
    const { Index } = await import("/browser.js");
    return [...Index.from([0, 0, 5, 5, 1, 0]).pairs(1)];
  });
  assert.deepEqual(pairs, [[0, 2]]);
});
