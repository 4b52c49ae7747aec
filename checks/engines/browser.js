// Draws exported looks with three.js in headless Chromium, and tries the exported page.
// Usage: node browser.js FOLDER, which holds jobs.json and the exports. Nothing is fetched from a network.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const folder = path.resolve(process.argv[2]);
const here = path.dirname(fileURLToPath(import.meta.url));
const three = path.join(here, 'node_modules', 'three');
const { version } = JSON.parse(readFileSync(path.join(three, 'package.json'), 'utf8'));
const ORIGIN = 'http://localhost';
const CDN = `https://cdn.jsdelivr.net/npm/three@${version}/`;
const PLACES = [[CDN, three], [`${ORIGIN}/checks/`, here], [`${ORIGIN}/`, folder]];

const programs = (process.env.PATH ?? '').split(path.delimiter).map((place) => path.join(place, 'chromium'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? programs.find(existsSync),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-background-networking'],
});
const page = await browser.newPage({ viewport: { width: 720, height: 480 } });
page.setDefaultTimeout(180_000);

const problems = [];
page.on('pageerror', (error) => problems.push(error.stack));
page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
await page.route('**', (route) => {
  const url = route.request().url();
  const [prefix, place] = PLACES.find(([start]) => url.startsWith(start)) ?? [];
  const file = place && path.join(place, decodeURIComponent(url.slice(prefix.length)));
  if (file && existsSync(file)) return route.fulfill({ path: file, headers: { 'access-control-allow-origin': '*' } });
  problems.push(`${url} is not among the files`);
  return route.abort();
});

async function drawJobs(jobs) {
  const imports = { three: `${CDN}build/three.module.js`, 'three/addons/': `${CDN}examples/jsm/` };
  const head = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;
  writeFileSync(path.join(folder, 'blank.html'), head);
  await page.goto(`${ORIGIN}/blank.html`);
  for (const job of jobs) {
    const url = await page.evaluate(async (job) => (await import('/checks/draw.js')).draw(job), job);
    assert.deepEqual(problems, [], job.name);
    writeFileSync(path.join(folder, `${job.name}.three.png`), Buffer.from(url.split(',')[1], 'base64'));
  }
}

/** The page shows its model, and both a slider and a drag change the picture. */
async function tryPage(name) {
  await page.goto(`${ORIGIN}/${name}/index.html`);
  await page.waitForFunction(() => !document.getElementById('status')?.textContent.includes('Loading'));
  assert.deepEqual([...problems, ...(await page.locator('#status').allTextContents())], []);
  const picture = () => page.screenshot({ clip: { x: 0, y: 0, width: 440, height: 480 } });
  const first = await picture();
  await page.screenshot({ path: path.join(folder, `${name}.page.png`) });
  await page.getByLabel('count', { exact: true }).first().fill('2');
  const banded = await picture();
  assert.ok(!banded.equals(first), 'the slider changes nothing');
  await page.mouse.move(100, 100);
  await page.mouse.down();
  await page.mouse.move(200, 120);
  await page.mouse.up();
  assert.ok(!(await picture()).equals(banded), 'the model does not orbit');
  assert.deepEqual(problems, []);
}

try {
  const { jobs, pages } = JSON.parse(readFileSync(path.join(folder, 'jobs.json'), 'utf8'));
  await drawJobs(jobs);
  for (const name of pages) await tryPage(name);
} finally {
  await browser.close();
}
