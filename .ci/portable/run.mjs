// Runs the wasm32 build of this program: node run.mjs FILE.wasm

import { readFileSync } from "node:fs";

const printed = [];
const env = {
  putchar: (byte) => printed.push(byte),
  exit: () => {
    throw new Error(Buffer.from(printed).toString().split("\n").slice(-3).join("\n"));
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env });
process.exitCode = instance.exports.main(0, 0);
process.stdout.write(Buffer.from(printed));
