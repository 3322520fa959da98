// The small namespaces that stand for Lightroom's window and the user in front of it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { values } from "../lua_state.ts";
import { yielding } from "../machine.ts";
import { late } from "./window.ts";

const MODULES = ["library", "develop", "map", "book", "slideshow", "print", "web"];

export function applicationSdk(app) {
  const show = (title, text) => void app.dialogs.push({ title, text });
  return {
    Plugin: {
      type: () => "LrPlugin",
      resourceId: (plugin, name) => join(plugin.path, name),
      hasResource: (plugin, name) => existsSync(join(plugin.path, name)),
    },
    LrLocalization: { currentLanguage: () => "de" },
    LrSystemInfo: {
      summaryString: () => app.platform === "mac" ? "macOS" : "Windows",
      osVersion: () => app.platform === "mac" ? "15.0" : "11",
      is64Bit: () => true,
      numCPUs: () => 2,
      appWindowSize: () => values(1600, 1000),
    },
    LrApplication: {
      activeCatalog: () => app.catalog,
      versionString: () => `${app.version.major}.${app.version.minor}`,
      versionTable: () => app.version,
    },
    LrApplicationView: {
      getCurrentModuleName: () => app.module,
      gridView: () => late(app, () => app.module = "library"),
      showView: (view) => late(app, () => app.module = view.startsWith("develop") ? "develop" : "library"),
      ...Object.fromEntries(["zoomIn", "zoomOut", "toggleZoom", "zoomToOneToOne"].map((name) => [name, () => {}])),
      switchToModule(name) {
        if (!MODULES.includes(name)) throw new Error(`Unknown module: ${name}`);
        late(app, () => app.module = name);
      },
    },
    LrDialogs: {
      message: show,
      showError: (text) => show("Error", text),
      showBezel: (text) => void app.bezels.push(text),
      runOpenPanel: ({ title }) => show(title),
      runSavePanel: ({ title }) => show(title),
      confirm: (title, text) => (show(title, text), app.answer),
    },
    LrPasswords: {
      store(key, text, salt = "") {
        if (typeof text !== "string") throw new Error("LrPasswords.store needs a string");
        app.passwords[key + salt] = text;
      },
      retrieve: (key, salt = "") => app.passwords[key + salt] ?? "",
    },
    LrUUID: { generateUUID: () => crypto.randomUUID().toUpperCase() },
    ProgressScope: {
      setCancelable: (bar, cancelable) => void (bar.cancelable = cancelable),
      setCaption: (bar, caption) => void (bar.caption = caption),
      setPortionComplete: (bar, done, total = 1) => void (bar.portion = done / total),
      setIndeterminate: (bar) => void (bar.portion = undefined),
      getPortionComplete: (bar) => bar.portion ?? -1,
      isCancelable: (bar) => Boolean(bar.cancelable),
      cancel: (bar) => void (bar.canceled = true),
      isCanceled: (bar) => bar.canceled,
      done: (bar) => void (bar.done = true),
      isDone: (bar) => bar.done,
    },
    Simulator: {
      isMac: () => app.platform === "mac",
      isStrict: () => app.strict,
      sleep: yielding((seconds) => app.wait(seconds * 1000)),
      getPref: (key) => app.prefs[key],
      setPref: (key, value) => void (app.prefs[key] = value),
      allPrefs: () => app.prefs,
      log: (name, line) => void app.logs.push(`${name}: ${line}`),
      taskDied: (problem) => void app.crashes.push(problem),
      shutdownDone: () => void app.shutdownDone(),
      evaluated: (index, ok, value) => app.evaluations[index][ok ? "resolve" : "reject"](ok ? value : new Error(value)),
      newProgressScope({ title, caption }) {
        app.progressBars.push({ sdkType: "ProgressScope", title, caption, canceled: false, done: false });
        return app.progressBars.at(-1);
      },
    },
  };
}
