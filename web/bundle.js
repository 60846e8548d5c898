// Bundles the guest's page and the lesson player. build.rs and scripts/relay run it.
//   node bundle.js FOLDER_WITH_NODE_MODULES OUTPUT_FOLDER

import { createRequire } from "node:module";
import { resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const [packages, outdir] = argv.slice(2).map((path) => resolve(path));
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(resolve(packages, "package.json"))("esbuild");

await esbuild.build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["guest/guest.js", "guest/guest.css", "player/player.js", "player/player.css"],
  entryNames: "[name]",
  nodePaths: [resolve(packages, "node_modules")],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
