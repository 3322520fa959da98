// A simulated Lightroom Classic: its state, its life cycle, and the faults that a test can inject.
import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { startMachine } from "./machine.ts";
import { aiSdk } from "./sdk/ai.ts";
import { applicationSdk } from "./sdk/application.ts";
import { catalogSdk, newCatalog } from "./sdk/catalog.ts";
import { collectionSdk } from "./sdk/collection.ts";
import { controllerSdk } from "./sdk/controller.ts";
import { developSdk } from "./sdk/develop.ts";
import { exportSdk } from "./sdk/export.ts";
import { fileSdk } from "./sdk/files.ts";
import { gateSdk } from "./sdk/gate.ts";
import { httpSdk } from "./sdk/http.ts";
import { keywordSdk } from "./sdk/keyword.ts";
import { metadataSdk } from "./sdk/metadata.ts";
import { pluginFieldSdk } from "./sdk/plugin_fields.ts";
import { endProcesses, processSdk } from "./sdk/processes.ts";
import { searchSdk } from "./sdk/search.ts";
import { selectionSdk } from "./sdk/selection.ts";
import { socketSdk } from "./sdk/socket.ts";
import { textSdk } from "./sdk/text.ts";
import { undoSdk } from "./sdk/undo.ts";
import { viewFilterSdk } from "./sdk/view_filter.ts";

const PARTS = [
  aiSdk,
  applicationSdk,
  catalogSdk,
  collectionSdk,
  controllerSdk,
  developSdk,
  exportSdk,
  fileSdk,
  gateSdk,
  httpSdk,
  keywordSdk,
  metadataSdk,
  pluginFieldSdk,
  processSdk,
  searchSdk,
  selectionSdk,
  socketSdk,
  textSdk,
  undoSdk,
  viewFilterSdk,
];
const CATALOG_CALL = /^Lr(Catalog|Photo|Keyword|Collection|Folder)|enterGate/;

export class Lightroom {
  /** Settable at any time. */
  faults = {
    /** "busy": binding fails. "mute": the socket never reports its port. "deaf": it reads nothing. */
    socket: undefined,
    withholdOnClosed: false,
    socketIdleMs: 10_000,
    /** `(request) => "lose request" | "lose answer" | undefined` */
    http: undefined,
    /** `(name, args) => void | Promise`, before each SDK call: throw to fail it, or return a promise to delay it. */
    call: undefined,
    /** Develop keys that vanish without a word. */
    droppedKeys: [],
    exportMs: 0,
    /** The long edge of the largest preview that Lightroom has. */
    largestPreview: Infinity,
    /** The longest that a change of module, source, filter or selection takes to happen. */
    lateMs: 0,
    /** How long computing AI settings or Denoise takes. With `noModels`, AI settings are never computed. */
    aiMs: 30,
    noModels: false,
    /** Reports differ on whether snapshots are applied and deleted inside a write gate or outside one. */
    snapshotsOutsideGate: false,
  };
  prefs = {};
  passwords = {};
  /** How often each SDK function was called, and every error that the SDK raised. */
  calls = new Map();
  refusals = [];
  crashes = [];
  dialogs = [];
  bezels = [];
  logs = [];
  progressBars = [];
  sockets = [];
  processes = [];
  presetFolders = [];
  /** Each watermark's text, by its id. */
  watermarks = {};
  commandLines = [];
  clipboard = "";
  module = "library";
  /** How the user answers a question. */
  answer = "ok";
  /** Added to the environment of the programs that the plug-in starts. */
  env = {};
  evaluations = [];

  /**
   * `folder` stands for the user's home; `platform` is "mac" or "windows". Where reports of Lightroom conflict, a
   * `strict` one does what is harder on a plug-in, and is late by amounts that follow from `seed`.
   */
  constructor({ folder, platform = "mac", strict = true, version = "15.3", seed = 1 }) {
    const [major, minor] = version.split(".").map(Number);
    Object.assign(this, { folder, platform, strict, seed, version: { major, minor, revision: 0, build: 1 } });
    this.faults.lateMs = strict ? 40 : 0;
    this.catalog = newCatalog(join(folder, "Pictures", "Lightroom Catalog.lrcat"));
  }

  async launch(pluginFolder = this.plugin.path, { enabled = true } = {}) {
    this.running = new AbortController();
    this.windowChanges = undefined;
    setMaxListeners(0, this.running.signal);
    const sdk = {};
    for (const part of PARTS) {
      for (const [owner, members] of Object.entries(part(this))) Object.assign(sdk[owner] ??= {}, members);
    }
    this.machine = await startMachine(sdk, {
      refused: (message) => this.refusals.push(message),
      called: (name, args) => {
        this.calls.set(name, (this.calls.get(name) ?? 0) + 1);
        const delay = this.faults.call?.(name, args);
        return delay instanceof Promise ? delay : CATALOG_CALL.test(name) ? this.manager?.promise : undefined;
      },
    });
    [this.info] = this.machine.entries.readInfo(pluginFolder);
    const { LrSdkVersion, LrToolkitIdentifier, LrPluginName } = this.info;
    if (typeof LrSdkVersion !== "number" || !LrToolkitIdentifier || !LrPluginName) {
      throw new Error("Info.lua needs LrSdkVersion as a number, LrToolkitIdentifier and LrPluginName.");
    }
    this.plugin = { sdkType: "Plugin", path: pluginFolder };
    this.plugin.fields = { id: this.info.LrToolkitIdentifier, path: pluginFolder, enabled };
    this.scripts = Object.fromEntries([...Deno.readDirSync(pluginFolder)].map(({ name }) => [name, true]));
    this.machine.entries.newWorld(this.plugin, this.scripts);
    const { LrMetadataProvider } = this.info;
    const [definition] = LrMetadataProvider ? this.machine.entries.readScript(LrMetadataProvider) : [];
    this.pluginFields = definition?.metadataFieldsForPhotos ?? [];
    this.initialised = false;
    if (this.info.LrForceInitPlugin && this.#menuItems().length) this.#init();
  }

  #menuItems() {
    return ["LrExportMenuItems", "LrLibraryMenuItems", "LrHelpMenuItems"].flatMap((menu) => this.info[menu] ?? []);
  }

  #init() {
    if (this.initialised) return;
    this.initialised = true;
    if (this.info.LrInitPlugin) this.machine.entries.runInit(this.info.LrInitPlugin);
  }

  #run(script) {
    if (this.info[script]) this.machine.entries.runScript(this.info[script]);
  }

  /** "Reload Plug-in". Pass `shutdown: false` for a plug-in whose shutdown script did not get to run. */
  reload({ shutdown = true } = {}) {
    if (shutdown) this.#run("LrShutdownPlugin");
    this.machine.entries.newWorld(this.plugin, this.scripts);
    this.initialised = false;
    this.#init();
  }

  setEnabled(enabled) {
    // No source says whether `enabled` changes before the script runs.
    this.#run(enabled ? "LrEnablePlugin" : "LrDisablePlugin");
    this.plugin.fields.enabled = enabled;
  }

  chooseMenu(title) {
    this.#init();
    this.machine.entries.runScript(this.#menuItems().find((item) => item.title.includes(title)).file);
  }

  /** Opens the Plug-in Manager, which stalls catalog calls until it is closed. */
  openManager() {
    this.#init();
    const { entries } = this.machine;
    this.manager = Promise.withResolvers();
    entries.openManager(this.info.LrPluginInfoProvider);
    const controls = () => entries.controls()[0];
    const close = () => {
      entries.closeManager();
      this.manager.resolve();
      this.manager = undefined;
    };
    return {
      controls,
      text: () => controls().map(({ title }) => title ?? "").join("\n"),
      /** Presses a button or sets a value. A control is found by its title, else by its kind. */
      operate(name, value) {
        const index = controls().findIndex(({ title, kind }) => title === name || kind === name);
        if (index < 0) throw new Error(`The panel has no control "${name}".`);
        entries.operate(index + 1, value);
      },
      close,
      [Symbol.dispose]: close,
    };
  }

  /** Runs Lua in the plug-in's world and gives its first value. */
  evaluate(code, { task = true } = {}) {
    const evaluation = Promise.withResolvers();
    this.machine.entries.evaluate(code, task, this.evaluations.push(evaluation) - 1);
    return evaluation.promise;
  }

  /** Holds the write gate, as one of Lightroom's own dialogs does. Returns the way to let go. */
  holdGate() {
    if (this.gate) return () => {};
    const gate = this.gate = { kind: "foreign" };
    return () => void (this.gate === gate && (this.gate = undefined));
  }

  /** Resolves after `ms`, or never if Lightroom ends first. */
  wait(ms) {
    const { signal } = this.running;
    return new Promise((resolve) => {
      const cancel = () => clearTimeout(timer);
      const timer = setTimeout(() => (signal.removeEventListener("abort", cancel), resolve()), ms);
      signal.addEventListener("abort", cancel);
    });
  }

  async quit({ patienceMs = 10_000 } = {}) {
    if (this.info.LrShutdownApp) {
      const done = new Promise((resolve) => this.shutdownDone = () => resolve(true));
      const [waits] = this.machine.entries.runShutdown(this.info.LrShutdownApp);
      if (waits && !await Promise.race([done, this.wait(patienceMs)])) {
        this.refusals.push("The shutdown hook never called done.");
        this.dialogs.push({ title: "A plug-in is taking a long time to shut down." });
      }
    }
    this.crash();
  }

  /** Ends Lightroom at once. Programs that the plug-in started live on, and an open gate is rolled back. */
  crash() {
    this.machine?.stop();
    this.running?.abort();
    this.gate = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.crash();
    await endProcesses(this);
    await (await this.darkroom)?.close();
  }
}
