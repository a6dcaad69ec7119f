// examples/page in headless Chromium, on SwiftShader. It leaves page.png in the package's folder.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {readFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import {extname} from 'node:path';
import {after, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {chromium} from 'playwright-core';

const root = new URL('..', import.meta.url);
const TYPES = {'.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css'};
const server = createServer(async ({url}, response) => {
  const {pathname} = new URL(url, 'http://localhost');
  const body = await readFile(new URL(`.${pathname}`, root)).catch(() => null);
  response.writeHead(body ? 200 : 404, {'content-type': TYPES[extname(pathname)] ?? 'text/plain'}).end(body);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({
  executablePath: execFileSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).trim(),
  args: ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader',
    '--use-webgpu-adapter=swiftshader', '--disable-quic'],
  env: {...process.env, VK_ICD_FILENAMES: undefined},
});
after(async () => {
  await browser.close();
  server.close();
});

const page = await browser.newPage({viewport: {width: 900, height: 900}, reducedMotion: 'reduce'});
page.setDefaultTimeout(600_000);
const complaints = [];
page.on('pageerror', (error) => complaints.push(error.message));
page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
page.on('request', (request) => {
  if (request.method() !== 'GET' || !request.url().startsWith(`${origin}/`)) complaints.push(request.url());
});

async function settled(state) {
  await page.waitForSelector(`body[data-state=${state}], body[data-state=failed]`);
  assert.equal(await page.getAttribute('body', 'data-state'), state, await page.textContent('#status'));
}

/** The canvas as the visitor sees it, shrunk: red, green, blue and alpha of each pixel. */
async function picture() {
  await settled('drawn');
  return page.evaluate(async (bytes) => {
    const context = new OffscreenCanvas(80, 45).getContext('2d');
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0, 80, 45);
    return [...context.getImageData(0, 0, 80, 45).data];
  }, [...await page.locator('canvas').screenshot()]);
}

test('it draws a cloud, whose picture depends on the sort', async () => {
  await page.goto(`${origin}/examples/page/index.html?points=30000&largest=1000`);
  const sorted = await picture();
  assert.ok(sorted.filter((value, i) => i % 4 < 3 && value > 100).length > 300);
  await page.uncheck('#sorted');
  const unsorted = await picture();
  assert.ok(sorted.filter((value, i) => Math.abs(value - unsorted[i]) > 30).length > 100);
  await page.check('#sorted');
  assert.deepEqual(await picture(), sorted);
});

test('it checks and times the GPU, and gives a table to copy', async () => {
  await page.click('#measure');
  await settled('measured');
  await page.screenshot({path: fileURLToPath(new URL('page.png', root)), fullPage: true});
  const report = await page.inputValue('#report');
  assert.match(report, /swiftshader/i);
  assert.match(report, /\| webgpu\/portable \| 1,000 \| right \| \d/);
  assert.doesNotMatch(report, /WRONG/);
});

test('it logs no error, and asks nothing of any other host', () => assert.deepEqual(complaints, []));
