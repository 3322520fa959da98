import { connect, type Socket } from "node:net";

/** The server's end of the plug-in's receiving socket. It carries two words, and nothing comes back. */
export class Doorbell {
  readonly port: number;
  /** This does not show that the plug-in hears us: Lightroom accepts a second client and never reads from it. */
  connected = false;
  readonly #socket: Socket;
  readonly #pings: ReturnType<typeof setInterval>;

  /** `onLost` is called if Lightroom's end closes. */
  constructor(port: number, pingMs: number, onLost: () => void) {
    this.port = port;
    this.#socket = connect({ host: "127.0.0.1", port, noDelay: true }, () => {
      this.connected = true;
      this.#send("ping");
    });
    this.#socket.resume().on("error", () => {}).on("close", () => {
      const wasConnected = this.connected;
      this.close();
      if (wasConnected) onLost();
    });
    this.#pings = setInterval(() => this.#send("ping"), pingMs);
  }

  ring(): void {
    this.#send("wake");
  }

  close(): void {
    this.connected = false;
    clearInterval(this.#pings);
    this.#socket.destroy();
  }

  #send(word: string): void {
    if (this.connected) this.#socket.write(`${word}\n`);
  }
}
