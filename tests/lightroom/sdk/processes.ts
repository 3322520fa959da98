// LrTasks.execute and LrShell. A Mac's command lines go to the real shell; those for Windows go to a model of cmd.exe.
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { yielding } from "../machine.ts";

/** Splits as `cmd /c` and then the C runtime would, and refuses what would run something else. */
export function parseWindowsLine(line, env) {
  const expanded = line.replace(/%([^%]+)%/g, (whole, name) => env[name.toUpperCase()] ?? whole);
  const text = expanded.startsWith('"') ? expanded.slice(1).replace(/"([^"]*)$/, "$1") : expanded;
  const words = [];
  const redirects = {};
  for (const [, redirect, word, stray] of text.matchAll(/\s*(\d?>>?|<)?\s*(&\d|(?:"[^"]*"|\^.|[^\s"^&|<>])+)|(\S)/g)) {
    if (stray) throw new Error(`cmd.exe would break this line at ${stray}: ${line}`);
    if (/(?<!\\)(\\\\)*\\"/.test(word)) throw new Error(`A backslash swallows the closing quote of ${word}`);
    const value = word.replace(/(\\*)\1"/g, '$1"').replace(/"([^"]*)"|\^(.)/g, "$1$2");
    if (redirect) redirects[redirect] = value;
    else words.push({ value, quoted: word.startsWith('"') });
  }
  const detached = words[0].value === "start";
  if (detached) {
    words.shift();
    while (/^\/\w+$/.test(words[0].value) && !words[0].quoted) words.shift();
    if (words[0].quoted) words.shift(); // `start` takes its first quoted word for a window title
  }
  return { argv: words.map(({ value }) => value), redirects, detached };
}

function start(app, [program, ...args], log) {
  const env = { ...Deno.env.toObject(), ...app.env };
  const output = log ? "pipe" : "ignore";
  const child = spawn(program, args, { detached: true, stdio: ["ignore", output, output], env });
  for (const stream of log ? [child.stdout, child.stderr] : []) stream.on("data", (data) => appendFileSync(log, data));
  const ended = once(child, "exit").then(([code]) => code ?? 1, () => 1);
  if (child.pid) app.processes.push({ group: child.pid, ended });
  return ended;
}

function execute(app, line) {
  app.commandLines.push(line);
  if (app.platform === "mac") {
    // This computer may have no pbcopy, and a test must not touch a real clipboard.
    const clipboard = `${app.folder}/.clipboard`;
    const script = `pbcopy() { cat > "$0"; }; ${line}`;
    return start(app, ["/bin/sh", "-c", script, clipboard]).then((status) => {
      if (line.includes("pbcopy")) app.clipboard = readFileSync(clipboard, "utf8");
      return status;
    });
  }
  const { argv, redirects, detached } = parseWindowsLine(line, { ...Deno.env.toObject(), ...app.env });
  if (argv[0] === "clip" || argv[0] === "powershell") {
    // clip.exe reads the console's code page. Of PowerShell, only these two uses are modelled.
    const base64 =
      /^\[Text.Encoding\]::UTF8.GetString\(\[Convert\]::FromBase64String\('([\w+/=]*)'\)\) \| Set-Clipboard$/
        .exec(argv.at(-1));
    if (base64) app.clipboard = Buffer.from(base64[1], "base64").toString();
    const quoted = /^Get-Content -Raw -Encoding UTF8 -LiteralPath '((?:[^'’]|''|’’)*)' \| Set-Clipboard$/.exec(
      argv.at(-1),
    );
    const file = redirects["<"] ?? quoted?.[1].replace(/(['’])\1/g, "$1");
    if (file) app.clipboard = readFileSync(file, quoted ? "utf8" : "latin1");
    return file || base64 ? 0 : 1;
  }
  const ended = start(app, argv, redirects[">>"]);
  return detached ? 0 : ended;
}

function signalGroup(group, signal) {
  try {
    Deno.kill(-group, signal);
    return true;
  } catch {
    return false;
  }
}

/** Ends the process groups that this simulator started: politely, then for certain. */
export async function endProcesses(app) {
  const alive = app.processes.filter(({ group }) => signalGroup(group, "SIGTERM"));
  for (let turn = 0; turn < 10 && alive.some(({ group }) => signalGroup(group, "SIGCONT")); turn++) await sleep(15);
  for (const { group } of alive) signalGroup(group, "SIGKILL");
  await Promise.all(app.processes.splice(0).map(({ ended }) => ended));
}

export function processSdk(app) {
  return {
    LrShell: {
      openFilesInApp: (files, program) => void start(app, [program, ...files]),
      revealInShell: (file) => void app.commandLines.push(`reveal ${file}`),
    },
    Simulator: { execute: yielding((line) => execute(app, line)) },
  };
}
