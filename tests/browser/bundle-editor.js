// `npm run editor`: bundles the workshop's editor, and gathers the licence of each package that went into it.

import { readFileSync, writeFileSync } from "node:fs";

import { buildSync } from "esbuild";

const VENDOR = "../../workshop/web/vendor";

const { metafile } = buildSync({
  stdin: { contents: readFileSync(`${VENDOR}/codemirror.d.ts`, "utf8"), resolveDir: "." },
  outfile: `${VENDOR}/codemirror.js`,
  banner: {
    js: "// @ts-nocheck\n// CodeMirror 6, under the licences in LICENSES.txt. Made by `npm run editor`.",
  },
  bundle: true,
  format: "esm",
  metafile: true,
  minify: true,
});

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${VENDOR}/LICENSES.txt`, licences.join("\n---\n\n"));
