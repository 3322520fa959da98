import type { Host } from "../../engine/catalog/catalog.ts";
import { DEFAULT_PORTS, type RunFile, runningServers } from "./run_file.ts";

interface ServerAddress {
  port: number;
  /** Absent when the server is reached with `LIGHTHAND_TOKEN` instead. */
  run?: RunFile;
}

/** Which server `--connect` means. The choice of host is made once; the server is looked for at every call. */
export interface ServerChoice {
  host: Host;
  find(): ServerAddress;
}

export class NoServer extends Error {}

export function chooseServer(home: string, address?: string): ServerChoice {
  const port = address === undefined ? undefined : portOf(address);
  const atStart = runningServers(home).filter((run) => run.port === (port ?? run.port));
  const library = atStart.length === 1 ? atStart[0].library : undefined;
  const unknownPort = atStart.length === 0 && port !== undefined && port !== DEFAULT_PORTS.lightroom;
  const host: Host = library || unknownPort ? "library" : "lightroom";
  const meant = (run: RunFile): boolean => {
    if (library) return run.library === library && run.port === (port ?? run.port);
    return unknownPort ? run.port === port : run.host === "lightroom" && run.port === (port ?? run.port);
  };
  return {
    host,
    find() {
      const running = runningServers(home);
      const run = running.find(meant);
      if (run) return { port: run.port, run };
      if (atStart.length === 0 && Deno.env.get("LIGHTHAND_TOKEN")) return { port: port ?? DEFAULT_PORTS[host] };
      throw new NoServer(absence(host, port, library) + alternatives(running));
    },
  };
}

function portOf(address: string): number {
  const port = Number(/^(?:(?:127\.0\.0\.1|localhost):)?(\d{1,5})$/.exec(address)?.[1]);
  if (port > 0 && port < 65536) return port;
  throw new NoServer(`Cannot connect to "${address}". A server is on this computer only, as in 127.0.0.1:7980.`);
}

function absence(host: Host, port?: number, library?: string): string {
  if (library) return `The library ${library} is no longer served. Start it with: lighthand serve --library DIR.`;
  if (host === "library") return `No Lighthand server of yours is running on port ${port}.`;
  return "Lightroom is not connected. Open Lightroom Classic and check that Lighthand is on in its Plug-in Manager. " +
    "`lighthand doctor` checks each link.";
}

function alternatives(running: RunFile[]): string {
  const others = running.map(({ port, library }) => `${library ?? "Lightroom"} (--connect 127.0.0.1:${port})`);
  return others.length > 0 ? ` Running now: ${others.join(", ")}.` : "";
}
