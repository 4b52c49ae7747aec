// Usage: node check.js FOLDER, where FOLDER holds one sheet twice: packed.png on several pages, and grid.png.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("./play.js").Placing} Placing */

/** @type {Placing} */
const EXACT = { scale: 1, x: 200, y: 300 };
/** Between pixels, where the filter reads across the edges of a frame. @type {Placing} */
const FILTERED = { scale: 2.5, x: 200.25, y: 330.75 };
/** In 255ths. Pages of different sizes round the filter's weights differently. */
const FILTER_TOLERANCE = 3;

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
};

/** @type {(path: string) => Buffer} */
const beside = (path) => readFileSync(fileURLToPath(new URL(path, import.meta.url)));
const folder = process.argv[2];
const files = new Map(
  readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => [name, /** @type {Buffer} */ (readFileSync(join(folder, name)))]),
);
files.set("index.html", beside("index.html")).set("play.js", beside("play.js"));
files.set("pixi.mjs", beside("node_modules/pixi.js/dist/pixi.min.mjs"));

const server = createServer((request, response) => {
  const name = (request.url ?? "").slice(1);
  response.writeHead(files.has(name) ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
  response.end(files.get(name));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});

/** @type {typeof import("./play.js").play} */
async function play(placing, only) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/index.html`);
  const played = await page.evaluate(async ({ placing, only }) => (await import("./play.js")).play(placing, only), {
    placing,
    only,
  });
  await page.close();
  return played;
}

try {
  const original = /** @type {Buffer} */ (files.get("packed.json"));
  const sheet = JSON.parse(original.toString());
  const { version, frames } = await play(EXACT);
  const [count, pages] = [new Set(frames.map(({ name }) => name)).size, new Set(frames.map(({ page }) => page)).size];
  assert.equal(count, Object.keys(JSON.parse(String(files.get("grid.json"))).frames).length);
  assert(
    pages > 1 && pages === 1 + sheet.meta.related_multi_packs.length,
    "the sheet must be played from several pages",
  );
  const pagesOf = (/** @type {string[]} */ names) =>
    new Set(frames.filter(({ name }) => names.includes(name)).map(({ page }) => page));
  assert(
    Object.values(sheet.animations).some((names) => pagesOf(names).size > 1),
    "an animation must cross pages",
  );
  assert(
    Object.values(sheet.frames).every(({ trimmed }) => trimmed),
    "the frames must be trimmed",
  );
  assert.deepEqual(
    frames.filter(({ covered, moved }) => covered < 1000 || moved < 100),
    [],
    "each frame must show and move",
  );
  assert.deepEqual(
    frames.filter(({ difference }) => difference > 0),
    [],
    "each frame must equal its cell of the grid",
  );
  console.log(`PixiJS ${version}: ${count} frames from ${pages} pages equal the grid`);

  const filtered = (await play(FILTERED)).frames;
  assert.deepEqual(
    filtered.filter(({ difference }) => difference > FILTER_TOLERANCE),
    [],
    "filtered frames must match too",
  );
  console.log(
    `Enlarged and filtered, they differ by at most ${Math.max(...filtered.map(({ difference }) => difference))} of 255`,
  );

  // The same comparison must notice a single frame that is one pixel out.
  const [victim] = Object.keys(sheet.frames);
  const animation = Object.keys(sheet.animations).find((name) => sheet.animations[name].includes(victim));
  for (const [field, axis] of [
    ["spriteSourceSize", "x"],
    ["spriteSourceSize", "y"],
    ["frame", "x"],
    ["sourceSize", "h"],
  ]) {
    const spoiled = structuredClone(sheet);
    spoiled.frames[victim][field][axis] += 1;
    files.set("packed.json", Buffer.from(JSON.stringify(spoiled)));
    const wrong = (await play(EXACT, animation)).frames.filter(({ difference }) => difference > FILTER_TOLERANCE);
    assert(
      wrong.some(({ name }) => name === victim),
      `a spoiled ${field}.${axis} must be noticed`,
    );
  }
  console.log("An offset that is spoiled by one pixel is noticed");
} finally {
  await browser.close();
  server.close();
}
