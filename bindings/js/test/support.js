import assert from "node:assert/strict";
import { ClosebyError } from "closeby";

/** The seeded stream of tests/hash/README.md: each call gives a number in [0, span). */
export function randomStream(seed = 1) {
  return (span) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return ((seed >>> 8) / 2 ** 24) * span;
  };
}

export function times(count, make) {
  return Array.from({ length: count }, (_, i) => make(i));
}

export function sorted(ids) {
  return [...ids].sort((a, b) => a - b);
}

export function sortedPairs(pairs) {
  return [...pairs].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

export function assertRefused(call, code, message = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof ClosebyError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}
