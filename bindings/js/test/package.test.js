// Packs the package, installs it outside the checkout, and runs the manual's samples against it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const ROOT = join(PACKAGE, "../..");
const folder = mkdtempSync(join(tmpdir(), "closeby-js-"));
const run = (command, ...args) => execFileSync(command, args, { cwd: folder, encoding: "utf8" });

const pages = [".", "docs"].flatMap((part) =>
  readdirSync(join(ROOT, part)).map((name) => join(part, name)),
);
const samples = pages
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => {
    const fences = readFileSync(join(ROOT, page), "utf8").matchAll(
      /^```(?:js|javascript)\n(.*?)^```/gms,
    );
    return [...fences].map(([, code], i) => ({
      code,
      file: `${page.replace(/\W/g, "-")}-${i + 1}.js`,
    }));
  });

before(() => {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  run("npm", "install", "--offline", `./${run("npm", "pack", "--silent", PACKAGE).trim()}`);
  for (const { file, code } of samples) writeFileSync(join(folder, file), code);
});

after(() => rmSync(folder, { recursive: true }));

for (const { file, code } of samples) {
  test(`${file} prints what its comments say`, () => {
    const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
    const printed = run(process.execPath, file).split("\n");
    for (const line of promised)
      assert.ok(printed.includes(line), `"${line}" is not in ${printed}`);
  });
}

test("the published types accept the samples, and refuse a mistake", () => {
  assert.ok(samples.length > 0);
  writeFileSync(
    join(folder, "mistake.ts"),
    'import { Index } from "closeby";\n// @ts-expect-error\nnew Index({ structure: "octree" });\n',
  );
  const compilerOptions = {
    strict: true,
    checkJs: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  run(join(PACKAGE, "node_modules/.bin/tsc"));
});
