'use strict';

const {createHash} = require('node:crypto');
const {readFile} = require('node:fs/promises');
const {join} = require('node:path');
const {parseArgs} = require('node:util');

const gpu = require('gputools');

const {randomValues} = require('./random.js');

const help = `Usage: node [--count N]

Sorts, hashes and counts random values from JavaScript, through the addon.

  --count N  How many values, from 1 to 2^28 (default 1000003)`;

/** @param {NodeJS.ArrayBufferView} data */
const fingerprint = (data) => createHash('sha256').update(data).digest('hex');

/** @param {number} count */
async function demonstrate(count) {
  const device = await gpu.bestDevice();
  console.log(`Device: ${device.name} (${device.backend})`);
  const values = randomValues(count, 5n);

  const messages = Math.min(Math.floor(count / 16), 4096);
  const digests = await gpu.sha256(values.subarray(0, messages * 16), 64);
  console.log(`Hashed ${messages} messages of 64 bytes; SHA-256 of their digests: ${fingerprint(digests)}`);

  // A kernel of one's own, on a buffer that stays on the device and a typed array that comes back.
  const program = await gpu.compile(await readFile(join(__dirname, 'kernels/histogram.cl'), 'utf8'));
  const resident = await gpu.upload(values);
  const counts = new Uint32Array(16);
  await program.run('histogram', {groups: 256, groupSize: 64}, resident, count, counts);
  console.log(`Values in each sixteenth of the range: ${counts.join(' ')}`);

  await gpu.sort(resident);  // The first sort builds its kernels, so this one is not timed.
  await resident.dispose();
  const start = performance.now();
  await gpu.sort(values);
  console.log(`Sorted ${count} values in ${(performance.now() - start).toFixed(1)} ms, transfers included: ` +
              `${values[0]} to ${values.at(-1)}, SHA-256 ${fingerprint(values)}`);
}

/** The count to work on, or nothing if help is wanted. */
function readCommandLine() {
  const {values} = parseArgs({options: {count: {type: 'string'}, help: {type: 'boolean', short: 'h'}}});
  if (values.help) return undefined;
  const count = values.count ?? '1000003';
  if (/^[1-9]\d*$/.test(count) && Number(count) <= 2 ** 28) return Number(count);
  throw new Error(`--count: expected a whole number from 1 to ${2 ** 28}, got "${count}"`);
}

try {
  const count = readCommandLine();
  if (count === undefined) {
    console.log(help);
  } else {
    demonstrate(count).catch((error) => {
      console.error(`node: ${error.message}`);
      process.exitCode = 1;
    });
  }
} catch (error) {
  console.error(`node: ${/** @type {Error} */ (error).message}\nTry 'node --help'.`);
  process.exitCode = 2;
}
