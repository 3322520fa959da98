import { join } from "node:path";
import { privateFolder } from "../../engine/home.ts";
import { VERSION } from "../../engine/version.ts";
import { AgentToken } from "./agent_token.ts";
import type { BridgeState } from "./bridge_state.ts";
import { Doorbell } from "./doorbell.ts";
import { HeldRequests } from "./held_requests.ts";
import { log } from "./logs.ts";
import type { PluginInfo } from "./plugin_info.ts";
import { type PluginRequest, Queue } from "./queue.ts";
import { sameSecret } from "./secret.ts";
import type { Timing } from "./timing.ts";
import { isWarningAccepted, WARNING_VERSION } from "./warning.ts";

/** One tool call often takes several commands, so the reply to a result waits this long to carry the next one. */
const LINGER_MS = 50;
const FIRST_PING_MS = 100;
const WATCH_PINGS = 12;

const NOT_CONNECTED =
  "Lightroom is not connected. Open Lightroom Classic and check that Lighthand is on in its Plug-in Manager.";
const STOPPED = "The user stopped Lighthand in Lightroom. Do not retry: only they can turn it on again, in the " +
  "Plug-in Manager.";

/** The reply to the plug-in's request for work. If it `waited` (a long poll), the plug-in asks again at once. */
export interface Offer {
  command?: string;
  waited: boolean;
}

/** The server's side of the link to one plug-in: who is registered, and handing it commands. */
export class Bridge {
  readonly token: AgentToken;
  readonly timing: Timing;
  /** Called when a plug-in becomes ready for work. */
  onReady?: () => void;
  /** Resolves when no plug-in has been here for a long while, or none will come back. */
  readonly abandoned: Promise<void>;
  readonly home: string;
  readonly #abandon: () => void;
  #queue?: Queue;
  #plugin?: PluginInfo & { registration: string };
  #whyAbsent = NOT_CONNECTED;
  #pluginVersion?: string;
  #doorbell?: Doorbell;
  #doorbellHeard = false;
  readonly #held = new HeldRequests();
  #lastAgentCall?: string;
  #absenceTimer?: ReturnType<typeof setTimeout>;

  constructor(home: string, timing: Timing) {
    this.home = home;
    this.timing = timing;
    this.token = new AgentToken(privateFolder(home, "lightroom"));
    const { promise, resolve } = Promise.withResolvers<void>();
    this.abandoned = promise;
    this.#abandon = resolve;
  }

  /** Call it once the port is ours: a second server that fails to get it must leave the first one's queue alone. */
  open(port: number): void {
    this.#queue = new Queue(join(this.home, "lightroom", `queue-${port}.db`), this.timing);
    this.#setAbsenceTimer(this.timing.alone, this.#abandon);
  }

  get queue(): Queue {
    return this.#queue!;
  }

  get plugin(): PluginInfo | undefined {
    return this.#plugin;
  }

  /** The open catalog's path. Throws why, if no agent is served. */
  get catalog(): string {
    const reason = this.closedBecause();
    if (reason) throw new Error(reason);
    return this.#plugin!.catalog!;
  }

  closedBecause(): string | undefined {
    if (!this.#plugin) return this.#whyAbsent;
    if (!this.#warningAccepted()) {
      return "The user has not yet accepted Lighthand's warning about what an agent can do. They can do so in " +
        "Lightroom's Plug-in Manager, or by running `lighthand setup`.";
    }
    if (this.#plugin.catalog) return undefined;
    return "Lightroom has not yet said which catalog is open. Close the Plug-in Manager or any other dialog.";
  }

  state(): BridgeState {
    const plugin = this.#plugin;
    const { working } = this.queue;
    return {
      registered: plugin !== undefined,
      closedBecause: this.closedBecause(),
      doorbell: this.#doorbellWorks(),
      permissions: plugin &&
        { readOnly: plugin.readOnly, developer: plugin.developer, warningAccepted: this.#warningAccepted() },
      versions: { server: VERSION, plugin: this.#pluginVersion, lightroom: plugin?.lightroom },
      lastAgentCall: this.#lastAgentCall,
      busy: working && { with: working.title, seconds: Math.round((Date.now() - working.since) / 1000) },
      waiting: this.queue.length,
    };
  }

  noteAgentCall(): void {
    this.#lastAgentCall = new Date().toISOString();
  }

  /** Has the plug-in do something, and gives its result. */
  async send(request: PluginRequest): Promise<unknown> {
    const result = this.queue.add(request, this.catalog);
    if (!this.#held.release("claim")) this.#doorbell?.ring();
    return await result;
  }

  /** Turns away a plug-in of another version, and says why. */
  refuseVersion(version: string): string {
    const message = `The Lightroom plug-in is version ${version}, but the running server is ${VERSION}. Run ` +
      "`lighthand setup` from the newer one, then restart Lightroom. The old server exits within five minutes.";
    // A server from before an upgrade makes way for the one that the new plug-in starts.
    if ((this.#pluginVersion ?? version) !== version) this.#abandon();
    this.#whyAbsent = message;
    this.#pluginVersion = version;
    return message;
  }

  /** Gives the registration token, or nothing if a newer loop is registered. A loop keeps its token. */
  register(info: PluginInfo): string | undefined {
    const previous = this.#plugin;
    if (previous && previous.startedAt > info.startedAt) return undefined;
    const sameLoop = previous?.startedAt === info.startedAt;
    const registration = sameLoop ? previous.registration : crypto.randomUUID();
    this.#plugin = { ...info, catalog: info.catalog ?? (sameLoop ? previous.catalog : undefined), registration };
    this.#pluginVersion = info.version;
    if (!sameLoop) {
      log(`Lightroom ${info.lightroom} has registered.`);
      this.#held.releaseAll();
    }
    if (!sameLoop || info.doorbell !== this.#doorbell?.port) this.#connectDoorbell(info.doorbell);
    this.#heardFromPlugin();
    if ((!sameLoop || previous.catalog !== info.catalog) && !this.closedBecause()) this.onReady?.();
    return registration;
  }

  /** The start time of the loop that has this token, if it is the registered one. */
  loopOf(registration: string): number | undefined {
    return this.#plugin && sameSecret(registration, this.#plugin.registration) ? this.#plugin.startedAt : undefined;
  }

  /** The next command as JSON. Without a doorbell that the plug-in hears, this waits for one. */
  async claim(registration: string, heard: boolean, hungUp: AbortSignal): Promise<Offer> {
    this.#doorbellHeard = heard;
    const waited = !this.#doorbellWorks();
    return { command: await this.#offer(registration, waited ? this.timing.ping : 0, hungUp), waited };
  }

  /** The command that follows an answer, if one comes at once. */
  followUp(registration: string, heard: boolean, hungUp: AbortSignal): Promise<string | undefined> {
    this.#doorbellHeard = heard;
    return this.#offer(registration, LINGER_MS, hungUp);
  }

  /** Holds a request while the plug-in works on a command. Without a doorbell, its breaking tells that Lightroom died. */
  async watch(id: string, hungUp: AbortSignal): Promise<void> {
    if (this.queue.working?.id !== id) return;
    this.#heardFromPlugin();
    await this.#held.hold("watch", WATCH_PINGS * this.timing.ping, hungUp);
    if (hungUp.aborted && this.#plugin) this.#expectContact();
  }

  /** A plug-in that leaves in good order still reports on a change that it has started. One that has vanished cannot. */
  leave(why: "stopped" | "unloaded" | "moved" | "vanished"): void {
    log(`Lightroom's plug-in is gone: ${why}.`);
    this.#plugin = undefined;
    this.#whyAbsent = why === "stopped" ? STOPPED : NOT_CONNECTED;
    this.#connectDoorbell(undefined);
    this.#held.releaseAll();
    this.queue.abandon(this.#whyAbsent, why !== "vanished");
    // After a move to another port, relays must not find this server any more.
    this.#setAbsenceTimer(why === "moved" ? 0 : this.timing.alone, this.#abandon);
  }

  close(): void {
    this.#plugin = undefined;
    clearTimeout(this.#absenceTimer);
    this.#doorbell?.close();
    this.#held.releaseAll();
    this.#queue?.close();
  }

  #warningAccepted(): boolean {
    return this.#plugin?.warningAccepted === WARNING_VERSION || isWarningAccepted(this.home);
  }

  #doorbellWorks(): boolean {
    return this.#doorbellHeard && this.#doorbell?.connected === true;
  }

  #connectDoorbell(port: number | undefined): void {
    this.#doorbell?.close();
    this.#doorbellHeard = false;
    this.#doorbell = port === undefined ? undefined : new Doorbell(port, this.timing.ping, () => this.#expectContact());
    // Ending the long poll lets the plug-in say that it has heard the first ping.
    if (port) setTimeout(() => this.#held.release("claim"), FIRST_PING_MS);
  }

  async #offer(registration: string, ms: number, hungUp: AbortSignal): Promise<string | undefined> {
    this.#heardFromPlugin();
    this.#held.release("watch");
    const command = this.queue.claim();
    if (command || ms === 0) return command;
    await this.#held.hold("claim", ms, hungUp);
    if (this.loopOf(registration) === undefined) return undefined;
    if (!hungUp.aborted) return this.queue.claim();
    this.#expectContact();
  }

  /** A dialog can keep Lightroom silent for hours. While its doorbell is open, or it has work in hand, it is alive. */
  #heardFromPlugin(): void {
    this.#setAbsenceTimer(this.timing.silence, () => {
      if (this.#doorbell?.connected || this.queue.length > 0) this.#heardFromPlugin();
      else this.leave("vanished");
    });
  }

  /** Called when a connection closes. Unless the plug-in makes a new request soon, it counts as vanished. */
  #expectContact(): void {
    this.#setAbsenceTimer(this.timing.grace, () => this.#held.any ? this.#heardFromPlugin() : this.leave("vanished"));
  }

  #setAbsenceTimer(ms: number, action: () => void): void {
    clearTimeout(this.#absenceTimer);
    this.#absenceTimer = setTimeout(action, ms);
  }
}
