// Has Clang compare the binding's idea of closeby.h with the header itself.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { version } from "closeby";
import * as abi from "../dist/abi.js";

const HEADER = fileURLToPath(new URL("../../../include/closeby.h", import.meta.url));

/** Returns the compiler's complaints about those of the C expressions that are false. */
function disprove(claims) {
  const { error, stderr } = spawnSync(
    "clang",
    ["--target=wasm32", "-ffreestanding", "-fsyntax-only", "-include", HEADER, "-xc", "-"],
    { input: claims.map((claim) => `_Static_assert(${claim}, "");`).join("\n"), encoding: "utf8" },
  );
  assert.ifError(error);
  return stderr;
}

function constant(prefix, name) {
  return `CLOSEBY_${prefix}${name.replace(/(?=[A-Z])|-/g, "_").toUpperCase()}`;
}

test("struct layouts match the header", () => {
  const structs = Object.entries(abi).filter(([, value]) => value.offsets);
  const claims = structs.flatMap(([name, { fields, offsets, size }]) => {
    const type = `closeby_${name.toLowerCase()}`;
    const fieldClaims = Object.entries(fields).flatMap(([field, kind]) => {
      const member = `((${type} *)0)->${field}`;
      const doubles = kind === "f64" || kind === "vector";
      return [
        `offsetof(${type}, ${field}) == ${offsets[field]}`,
        `sizeof ${member} == ${abi.measure(kind)[0]}`,
        `_Generic(${member}, double: 1, double *: 1, default: 0) == ${Number(doubles)}`,
      ].slice(0, kind === "u32" ? 2 : 3);
    });
    return [`sizeof(${type}) == ${size}`, ...fieldClaims];
  });
  assert.equal(structs.length, 17);
  assert.equal(disprove(claims), "");
  assert.match(disprove(["sizeof(closeby_ray) == 1"]), /failed/);
});

test("constants match the header", () => {
  const lists = [abi.STRUCTURES, abi.PRECISIONS, abi.SHAPES].map((names) => ["", names]);
  lists.push(["STRADDLE_", abi.STRADDLES], ["SIMD_", abi.SIMDS], ["SEEK_", abi.SEEKS]);
  const claims = [
    ...lists.flatMap(([prefix, names]) => names.map((name, i) => [constant(prefix, name), i])),
    ...abi.STATUSES.map((name, i) => [constant(i === 0 ? "" : "ERROR_", name), i]),
    ...Object.entries(abi.FLAGS).map(([name, value]) => [constant("", name), value]),
  ];
  assert.equal(disprove(claims.map(([name, value]) => `${name} == ${value}`)), "");
});

test("every function is bound, but those for threads and those that the view replaces", () => {
  const declared = readFileSync(HEADER, "utf8").matchAll(/^CLOSEBY_API [^(]*?(closeby_\w+)\(/gm);
  const unbound = /pool|core_count|result_(destroy|total|row|pairs|distances|copy)/;
  assert.deepEqual(
    abi.FUNCTIONS.filter((name) => name.startsWith("closeby_")),
    [...declared].map(([, name]) => name).filter((name) => !unbound.test(name)),
  );
});

test("the package has the library's version", () => {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url)));
  assert.equal(version(), manifest.version);
});
