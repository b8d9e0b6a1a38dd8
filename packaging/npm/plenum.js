#!/usr/bin/env node
// Runs the program that npm installed for this machine, as if it had been called directly.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

function fail(reason) {
  process.stderr.write(`plenum: ${reason}\n`);
  process.exit(1);
}

function program() {
  const name = `plenum-hub-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/plenum`);
  } catch {
    fail(`${name} is not installed. It is an optional dependency, and exists for macOS and for Linux with glibc.`);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
