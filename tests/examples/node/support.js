'use strict';

const {execFile} = require('node:child_process');
const {createHash} = require('node:crypto');
const {appendFileSync} = require('node:fs');
const {test} = require('node:test');

const gpu = require('gputools');

/** Every device, through each back end that sees it. */
async function everyDevice() {
  const all = [];
  for (const device of await gpu.devices()) {
    all.push(device);
    if (device.backend === 'cuda') await device.withBackend('opencl').then((twin) => all.push(twin), () => {});
  }
  return all;
}

/**
 * A test that runs once for each device and back end.
 * @param {string} name
 * @param {(device: gpu.Device) => Promise<void>} body
 */
function testOnDevices(name, body) {
  test(name, async (t) => {
    await gpu.bestDevice();  // With no device the loop would prove nothing; this fails and says why.
    for (const device of await everyDevice()) await t.test(`${device.name} (${device.backend})`, () => body(device));
  });
}

/**
 * Skips a test, and lets tests/run count it.
 * @param {import('node:test').TestContext} t
 * @param {string} reason
 */
function skip(t, reason) {
  if (process.env.GPUTOOLS_TEST_SKIPS) appendFileSync(process.env.GPUTOOLS_TEST_SKIPS, `${t.name}: ${reason}\n`);
  t.skip(reason);
}

/**
 * Runs a program to its end. `status` is its exit status, or the signal or error that stopped it.
 * @param {string} program
 * @param {string[]} args
 * @param {{cwd?: string, env?: NodeJS.ProcessEnv}} options
 * @returns {Promise<{status: unknown, stdout: string, stderr: string}>}
 */
function run(program, args, options = {}) {
  return new Promise((resolve) => {
    execFile(program, args, {timeout: 300_000, ...options}, (error, stdout, stderr) => {
      resolve({status: error ? error.signal ?? error.code : 0, stdout, stderr});
    });
  });
}

/** @param {NodeJS.ArrayBufferView} data */
const fingerprint = (data) => createHash('sha256').update(data).digest('hex');

module.exports = {everyDevice, fingerprint, run, skip, testOnDevices};
