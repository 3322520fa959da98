import { AsyncLocalStorage } from "node:async_hooks";
import { join } from "node:path";
import { userPath } from "../home.ts";

/** The working folder of the caller, when that is another process. */
export const callerFolder = new AsyncLocalStorage<string>();

/** The absolute form of a path in a command's arguments. A relative one starts where the caller is, not the server. */
export function callerPath(path: string): string {
  const folder = callerFolder.getStore();
  const relative = folder && path !== "" && !/^(~$|~?[/\\]|[a-z]:[/\\])/i.test(path);
  return userPath(relative ? join(folder, path) : path);
}
