// Writes the manifests of the launcher's package, and of the one with this machine's program.
// Usage: node manifests.js VERSION DIRECTORY

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { arch, argv, platform } from "node:process";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];
const [version, directory] = argv.slice(2);
const description = "A realtime messaging hub for AI agents and the people who work with them";

function write(folder, name, fields) {
  const manifest = { name, version, description, license: "MIT OR Apache-2.0", ...fields };
  mkdirSync(join(directory, folder), { recursive: true });
  writeFileSync(join(directory, folder, "package.json"), JSON.stringify(manifest, null, 2));
}

write("launcher", "plenum-hub", {
  type: "module",
  bin: { plenum: "plenum.js" },
  engines: { node: ">=20" },
  optionalDependencies: Object.fromEntries(PLATFORMS.map((each) => [`plenum-hub-${each}`, version])),
});
write("program", `plenum-hub-${platform}-${arch}`, {
  os: [platform],
  cpu: [arch],
  libc: platform === "linux" ? ["glibc"] : undefined,
  preferUnplugged: true,
});
