// What can keep a sound installation from working. `setup` and `doctor` say it in the same words.
import { VERSION } from "../../../engine/version.ts";
import { type RunFile, runningServers } from "../../http/run_file.ts";

interface Obstacle {
  says: string;
  fix: string;
}

export function lightroomServers(home: string): RunFile[] {
  // After a crash, another process can have the id in a run file.
  return runningServers(home).filter(({ host, port }) => host === "lightroom" && !isFree(port));
}

export function otherVersion({ version, pid }: RunFile): Obstacle | undefined {
  if (version === VERSION) return undefined;
  return {
    says: `A server of Lighthand ${version} is still running, and this is ${VERSION}.`,
    fix: "Once the newer one's `lighthand setup` has run, restart Lightroom and your MCP client. If the old server " +
      `stays for more than five minutes, end process ${pid}.`,
  };
}

export function portTaken(port: number): Obstacle {
  return {
    says: `Another program holds port ${port}.`,
    fix: "Close that program, or choose another port in Lightroom, under File > Plug-in Manager > Lighthand.",
  };
}

/** Tries to take the port for a moment, which sends nothing to whoever has it. */
export function isFree(port: number): boolean {
  try {
    Deno.listen({ hostname: "127.0.0.1", port }).close();
    return true;
  } catch {
    return false;
  }
}
