// SPDX-License-Identifier: GPL-2.0
// Runs short functions in turn, for the CPU seconds given, and prints each one's share by its own clock.
"use strict";

const fs = require("node:fs");

let state = 1;

// See record_runtime in tests/shell/runtimes.sh.
function awaitRecorder() {
	if (!fs.existsSync("to-recorder")) return;
	const acks = fs.openSync("from-recorder");
	fs.writeFileSync("to-recorder", "snapshot\n");
	fs.readSync(acks, Buffer.alloc(16));
}

function mix(value) {
	for (let i = 0; i < 100; i++) value = (Math.imul(value, 31) + (value >>> 7)) & 0xfffffff; // mix
	return value;
}

function light() {
	for (let i = 0; i < 60; i++) state = mix(state); // light
}

function medium() {
	for (let i = 0; i < 120; i++) state = mix(state); // medium
}

function heavy() {
	for (let i = 0; i < 240; i++) state = mix(state); // heavy
}

// The only precise clock is that of the wall, so a quick round has to stand for those that lost their CPU.
const rounds = [];

function round() {
	const first = performance.now();
	light();
	const second = performance.now();
	medium();
	const third = performance.now();
	heavy(); // round
	rounds.push([second - first, third - second, performance.now() - third]);
}

awaitRecorder();
const before = process.cpuUsage();
while (process.cpuUsage(before).user < 1e6 * Number(process.argv[3])) {
	for (let i = 0; i < 20; i++) round();
}
awaitRecorder();
const usual = [0, 1, 2].map((i) => rounds.map((times) => times[i]).sort((a, b) => a - b)[rounds.length >> 3]);
for (const [i, name] of ["light", "medium", "heavy"].entries())
	console.log(name, (100 * usual[i]) / (usual[0] + usual[1] + usual[2]));
