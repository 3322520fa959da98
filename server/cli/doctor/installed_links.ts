// The links that are files on this computer.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { MODEL_FILES, placeOf } from "../../../engine/vision/model_files.ts";
import { Vision } from "../../../engine/vision/vision.ts";
import { VERSION } from "../../../engine/version.ts";
import { chosenHome, type Computer } from "../setup/computer.ts";
import { installedLaunch } from "../setup/program.ts";
import { broken, type Finding, note, ok } from "./finding.ts";

const REINSTALL = "Run `lighthand setup`, then restart Lightroom.";
const START_MS = 20_000;

export function checkExecutable({ executable, source, home }: Computer): Finding {
  let nearest = home;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/.`, constants.W_OK);
    return ok(`Lighthand ${VERSION}, ${source ?? executable}`);
  } catch {
    return broken(
      `Lighthand cannot write to its home folder, ${home}.`,
      `Make ${nearest} a folder that you may write to, or name another in LIGHTHAND_HOME and run \`lighthand setup\`.`,
    );
  }
}

/** `connected` is the version of a plug-in that has reached the server, which may have been added from anywhere. */
export async function checkPlugin(computer: Computer, folder: string, connected?: string): Promise<Finding> {
  const info = await Deno.readTextFile(join(folder, "Info.lua")).catch(() => undefined);
  if (info === undefined) {
    if (connected) return ok(`${connected}, added in the Plug-in Manager`);
    return broken(
      `It is not in ${dirname(folder)}.`,
      `${REINSTALL} If you added the plug-in in the Plug-in Manager instead, open Lightroom and check again.`,
    );
  }
  const version = /major = (\d+), minor = (\d+), revision = (\d+)/.exec(info)?.slice(1).join(".") ?? "unknown";
  if (version !== VERSION) {
    return broken(
      `The plug-in's version is ${version}, and this program's is ${VERSION}.`,
      "Run `lighthand setup` from the newer one, then restart Lightroom.",
    );
  }
  try {
    const { command: [program, ...args], home } = installedLaunch(computer, folder);
    if (home !== chosenHome(computer) && home !== computer.home) {
      return broken(
        `The plug-in uses ${home ?? "the usual home folder"}, and this program uses ${computer.home}.`,
        `Set LIGHTHAND_HOME as it was for setup, or else: ${REINSTALL}`,
      );
    }
    const signal = AbortSignal.timeout(START_MS);
    const { stdout, code } = await new Deno.Command(program, { args: [...args, "--version"], signal }).output();
    const answer = new TextDecoder().decode(stdout).trim();
    if (answer === VERSION) return ok(`${version}, ${folder}`);
    return broken(`Its server ${code === 0 ? `is version ${answer}` : `ends with status ${code}`}.`, REINSTALL);
  } catch (error) {
    return broken(`Its server cannot be started: ${(error as Error).message}`, REINSTALL);
  }
}

export async function checkModels({ home, env }: Computer): Promise<Finding> {
  try {
    const name = await new Vision(home).searchModelName();
    if (env.LIGHTHAND_MODELS) return ok(`From LIGHTHAND_MODELS; search uses ${name}`);
  } catch (error) {
    return broken("The models that you chose cannot be used.", (error as Error).message);
  }
  const missing = Object.values(MODEL_FILES).filter((file) => !existsSync(join(home, "models", placeOf(file))));
  if (missing.length === 0) return ok("All are downloaded");
  const megabytes = Math.ceil(missing.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
  return note(`Up to ${megabytes} MB will be downloaded as search, people and masks by content are first used`);
}
