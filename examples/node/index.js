'use strict';

const {sha256, sort} = require('./lib/algorithms.js');
const {createBuffer, upload} = require('./lib/buffer.js');
const {bestDevice, devices} = require('./lib/device.js');
const {local} = require('./lib/launch.js');
const {compile} = require('./lib/program.js');

module.exports = {bestDevice, compile, createBuffer, devices, local, sha256, sort, upload};
