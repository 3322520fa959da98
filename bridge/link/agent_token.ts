import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { newSecret, sameSecret } from "./secret.ts";

/**
 * The token that HTTP clients send. Lightroom's password store has the token, and the server only its hash. The hash
 * is on disk too, so that a client with the right token is told why Lightroom is away.
 */
export class AgentToken {
  readonly #path: string;
  #hash: string;

  constructor(folder: string) {
    this.#path = join(folder, "token-hash");
    this.#hash = existsSync(this.#path) ? Deno.readTextFileSync(this.#path) : "";
  }

  accepts(token: string): boolean {
    return sameSecret(hash("sha256", token), this.#hash);
  }

  adopt(tokenHash: string): void {
    if (tokenHash !== this.#hash) Deno.writeTextFileSync(this.#path, tokenHash, { mode: 0o600 });
    this.#hash = tokenHash;
  }

  renew(): { token: string; tokenHash: string } {
    const token = newSecret();
    this.adopt(hash("sha256", token));
    return { token, tokenHash: this.#hash };
  }
}
