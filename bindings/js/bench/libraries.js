// closeby and its peers behind one interface. `build(points)` returns the queries that a library
// has, which put ids in `found` and return how many, and `order`, in which it stores its items.

import { Index } from "closeby";
import { quadtree } from "d3-quadtree";
import Flatbush from "flatbush";
import KDBush from "kdbush";

export const found = new Uint32Array(4096);

function keep(ids) {
  for (let i = 0; i < ids.length; i++) found[i] = ids[i];
  return ids.length;
}

function isWithin(dx, dy, radius) {
  return dx * dx + dy * dy <= radius * radius;
}

function kdbush(nodeSize) {
  return (points) => {
    const index = new KDBush(points.length / 2, nodeSize, Float32Array);
    for (let i = 0; i < points.length; i += 2) index.add(points[i], points[i + 1]);
    index.finish();
    return {
      order: index.ids,
      within: (x, y, radius) => index.withinInto(x, y, radius, found),
      inBox: (x, y, reach) => keep(index.range(x - reach, y - reach, x + reach, y + reach)),
    };
  };
}

function flatbush(nodeSize) {
  return (points) => {
    const count = points.length / 2;
    const index = new Flatbush(count, nodeSize, Float32Array);
    for (let i = 0; i < points.length; i += 2) index.add(points[i], points[i + 1]);
    index.finish();
    return {
      order: index._indices.subarray(0, count),
      within(x, y, radius) {
        let hits = 0;
        index.search(x - radius, y - radius, x + radius, y + radius, (id, itemX, itemY) => {
          if (isWithin(itemX - x, itemY - y, radius)) found[hits++] = id;
        });
        return hits;
      },
      inBox: (x, y, reach) => keep(index.search(x - reach, y - reach, x + reach, y + reach)),
      nearest: (x, y, k) => keep(index.neighbors(x, y, k)),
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
    closest(x, y) {
      found[0] = tree.find(x, y);
      return 1;
    },
    within(x, y, radius) {
      let hits = 0;
      tree.visit((node, left, top, right, bottom) => {
        for (let leaf = node.length ? undefined : node; leaf; leaf = leaf.next) {
          const id = leaf.data;
          if (isWithin(points[2 * id] - x, points[2 * id + 1] - y, radius)) found[hits++] = id;
        }
        return left > x + radius || top > y + radius || right < x - radius || bottom < y - radius;
      });
      return hits;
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
    within: (x, y, distance) => keep(index.within([x, y], distance).ids),
    inBox: (x, y, reach) => keep(index.inBox([x - reach, y - reach], [x + reach, y + reach]).ids),
    nearest: (x, y, k) => keep(index.nearest([x, y], k).ids),
  };
}
