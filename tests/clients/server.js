import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const HELSINKI_PBF = fileURLToPath(new URL("../../data/helsinki.osm.pbf", import.meta.url));

/**
 * Builds and serves a map of `extract` for each of `profiles`, with extra arguments for `build`
 * and `serve`. Returns `{ url, stop }`.
 */
export const startServer = async (extract, profiles, { buildArgs = [], serveArgs = [] } = {}) => {
  const mapDirectory = mkdtempSync(join(tmpdir(), "wayline-"));
  const mapPaths = profiles.map((profile) => {
    const mapPath = join(mapDirectory, `${profile}.wayline`);
    const args = ["build", extract, "--profile", profile, "-o", mapPath, ...buildArgs];
    execFileSync(process.env.WAYLINE, args, { stdio: "pipe" });
    return mapPath;
  });
  const server = spawn(process.env.WAYLINE, ["serve", "--port", "0", ...serveArgs, ...mapPaths]);
  const stop = () => {
    server.kill();
    rmSync(mapDirectory, { recursive: true });
  };
  for await (const line of createInterface(server.stderr)) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return { url, stop };
  }
  throw new Error("`wayline serve` closed stderr without logging its URL");
};
