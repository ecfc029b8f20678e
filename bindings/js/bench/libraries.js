// closeby and its peers behind one interface. `build(points, radius)` returns the queries that a
// library has: `within`, `inBox`, `nearest` and `closest` give ids. `order` is its own item order.

import { Index } from "closeby";
import { quadtree } from "d3-quadtree";
import Flatbush from "flatbush";
import KDBush from "kdbush";

function kdbush(nodeSize) {
  return (points) => {
    const index = new KDBush(points.length / 2, nodeSize, Float32Array);
    for (let i = 0; i < points.length; i += 2) index.add(points[i], points[i + 1]);
    index.finish();
    return {
      order: index.ids,
      within: (x, y, radius) => index.within(x, y, radius),
      inBox: (x, y, reach) => index.range(x - reach, y - reach, x + reach, y + reach),
    };
  };
}

function squaredDistance(points, id, x, y) {
  const dx = points[2 * id] - x;
  const dy = points[2 * id + 1] - y;
  return dx * dx + dy * dy;
}

function flatbush(nodeSize) {
  return (points) => {
    const count = points.length / 2;
    const index = new Flatbush(count, nodeSize, Float32Array);
    for (let i = 0; i < points.length; i += 2) index.add(points[i], points[i + 1]);
    index.finish();
    return {
      order: index._indices.subarray(0, count),
      within: (x, y, radius) =>
        index.search(x - radius, y - radius, x + radius, y + radius, (_, itemX, itemY) => {
          return (itemX - x) * (itemX - x) + (itemY - y) * (itemY - y) <= radius * radius;
        }),
      inBox: (x, y, reach) => index.search(x - reach, y - reach, x + reach, y + reach),
      nearest: (x, y, k) => index.neighbors(x, y, k),
    };
  };
}

function d3(points) {
  const ids = Array.from({ length: points.length / 2 }, (_, id) => id);
  const tree = quadtree(
    ids,
    (id) => points[2 * id],
    (id) => points[2 * id + 1],
  );
  return {
    order: tree.data(),
    closest: (x, y) => [tree.find(x, y)],
    within(x, y, radius) {
      const found = [];
      tree.visit((node, left, top, right, bottom) => {
        for (let leaf = node.length ? undefined : node; leaf; leaf = leaf.next) {
          if (squaredDistance(points, leaf.data, x, y) <= radius * radius) found.push(leaf.data);
        }
        return left > x + radius || top > y + radius || right < x - radius || bottom < y - radius;
      });
      return found;
    },
  };
}

/** Each at several node sizes, so that the best can be quoted. */
export const PEERS = [
  ...[16, 32, 64].map((size) => ({ name: "kdbush", build: kdbush(size) })),
  ...[4, 8, 16].map((size) => ({ name: "flatbush", build: flatbush(size) })),
  { name: "d3-quadtree", build: d3 },
];

export function closeby(points, radius) {
  const index = Index.from(points, { radius });
  return {
    within: (x, y, distance) => index.within([x, y], distance).ids,
    inBox: (x, y, reach) => index.inBox([x - reach, y - reach], [x + reach, y + reach]).ids,
    nearest: (x, y, k) => index.nearest([x, y], k).ids,
  };
}
