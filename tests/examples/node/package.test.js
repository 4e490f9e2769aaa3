'use strict';

const assert = require('node:assert/strict');
const {mkdtemp, rm, writeFile} = require('node:fs/promises');
const {tmpdir} = require('node:os');
const {dirname, join} = require('node:path');
const {test} = require('node:test');

const {run, skip} = require('./support.js');

const example = join(__dirname, '../../../examples/node/main.js');

/** @param {import('node:test').TestContext} t */
async function scratchFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), 'gputools-node-'));
  t.after(() => rm(folder, {recursive: true}));
  return folder;
}

test('the tarball installs and works in another folder, with no SDK or compiler', async (t) => {
  const cwd = await scratchFolder(t);
  const npm = (/** @type {string[]} */ ...args) => run('npm', [...args, '--offline', '--cache', cwd], {cwd});
  const packed = await npm('pack', dirname(require.resolve('gputools')));
  if (packed.status === 'ENOENT') return skip(t, 'install npm');
  assert.equal(packed.status, 0, packed.stderr);
  await writeFile(join(cwd, 'package.json'), '{}');
  const installed = await npm('install', '--ignore-scripts', '--no-audit', `./${packed.stdout.trim()}`);
  assert.equal(installed.status, 0, installed.stderr);

  await writeFile(join(cwd, 'app.mjs'), `import {sort} from 'gputools';
    console.log((await sort(Uint32Array.of(3, 1, 2))).join());`);
  const used = await run(process.execPath, ['app.mjs'], {cwd, env: {...process.env, NODE_PATH: ''}});
  assert.equal(used.stdout, '1,2,3\n', used.stderr);

  const libraries = await run('ldd', [join(cwd, 'node_modules/gputools/gputools.node')]);
  assert.match(libraries.stdout, /libc\./);
  assert.doesNotMatch(libraries.stdout, /cuda|nvrtc|opencl|libnode/i);
});

test('with no driver the package loads, lists no device, and says what to install', async (t) => {
  const cwd = await scratchFolder(t);
  const env = {...process.env, GPUTOOLS_BACKEND: 'opencl', OCL_ICD_VENDORS: cwd, OCL_ICD_FILENAMES: ''};
  const script = `const gpu = require('gputools');
    gpu.devices().then((all) => console.log(all.length))
      .then(() => gpu.sort(new Uint32Array(2))).catch((error) => console.log(error.code, error.message));`;
  assert.match((await run(process.execPath, ['-e', script], {cwd, env})).stdout, /^0\nno_device .*install/is);
});

test('the example prints the known answers', async () => {
  const {status, stdout, stderr} = await run(process.execPath, [example]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /4096 messages .* 65be9cd611d2b1abdea7b533a300635e770ebfc81839f921f3d23c8dde731359/);
  assert.match(stdout, /10116 to 4294962193, .* 6ba9ee0084c2a409098162aa391de3fa92aba314a9e2459b59804e9368631138/);
  const counts = stdout.match(/range: (.*)/)?.[1].split(' ').map(Number) ?? [];
  assert.equal(counts.reduce((sum, count) => sum + count), 1_000_003);
});

test('the example has help, and names a wrong option', async () => {
  assert.match((await run(process.execPath, [example, '--help'])).stdout, /^Usage: node/);
  const {status, stderr} = await run(process.execPath, [example, '--count', 'many']);
  assert.equal(status, 2);
  assert.match(stderr, /--count: expected a whole number from 1 to 268435456, got "many"/);
});
