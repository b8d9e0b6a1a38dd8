// Calls to the hub, repeated safely while it is away or busy.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import pRetry from "p-retry";

import { isRefusal, PlenumError, Refused, Unreachable } from "./errors.js";
import type { Identity } from "./identity.js";
import { type Operations, routes } from "./operations.js";
import { within } from "./signals.js";
import type { Problem } from "./wire.js";

/** How long one call waits for news. */
export const WAIT_SECS = 25;
const REPLY_TIMEOUT_SECS = 30;
const TRANSIENT_STATUSES = [408, 429, 502, 503, 504];
const BACKOFF = { minTimeout: 100, maxTimeout: 2000, randomize: true, retries: Infinity };

type Fields = Record<string, unknown>;

class Busy extends Unreachable {
  readonly retryAfterSecs: number;

  constructor(response: Response) {
    super(`The hub is busy or stopping (${response.status})`);
    this.retryAfterSecs = Number(response.headers.get("Retry-After")) || 0;
  }
}

export class Client {
  /** Private at run time too, so that logging an agent shows no secret. */
  readonly #identity: Identity;

  constructor(
    identity: Identity,
    private readonly patienceSecs: number,
    readonly signal?: AbortSignal,
  ) {
    this.#identity = identity;
  }

  /** The same identity, with calls that end when `signal` aborts. */
  until(signal: AbortSignal | undefined): Client {
    return new Client(this.#identity, this.patienceSecs, signal);
  }

  async sleep(secs: number): Promise<void> {
    await sleep(secs * 1000, undefined, { signal: this.signal });
  }

  async call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]["input"],
  ): Promise<Operations[Name]["reply"]> {
    const { method, path: template, isKeyed } = routes[name];
    const given: Fields = { ...input };
    // Every attempt has the same key, so the write happens once.
    if (isKeyed) given.key ??= randomUUID();
    const path = template.replace(/{(\w+)}/g, (_, field: string) => encodeURIComponent(String(given[field])));
    const fields = Object.fromEntries(
      Object.entries(given).filter(([field, value]) => value !== undefined && !template.includes(`{${field}}`)),
    );
    const identity = this.#identity;
    try {
      return await this.persist(method, path, fields, identity.token);
    } catch (error) {
      if (!identity.deviceSecret || !isRefusal(error, "token_expired", "unauthenticated")) throw error;
    }
    const poll = { operation: "poll", device_secret: identity.deviceSecret };
    identity.token = (await this.persist<{ data: { token: string } }>("POST", "/api/agent-connect", poll)).data.token;
    return this.persist(method, path, fields, identity.token);
  }

  private persist<T>(method: string, path: string, fields: Fields, token?: string): Promise<T> {
    let firstFailure: number | undefined;
    return pRetry(() => this.attempt<T>(method, path, fields, token), {
      ...BACKOFF,
      signal: this.signal,
      shouldRetry: async ({ error, attemptNumber }) => {
        firstFailure ??= performance.now();
        if (!(error instanceof Unreachable) || performance.now() - firstFailure >= this.patienceSecs * 1000)
          return false;
        if (attemptNumber === 1) console.warn(`plenum: ${error.message}. Trying again.`);
        if (error instanceof Busy) await this.sleep(error.retryAfterSecs);
        return true;
      },
    });
  }

  private async attempt<T>(method: string, path: string, fields: Fields, token?: string): Promise<T> {
    const { hub } = this.#identity;
    const url = new URL(hub + path);
    const body = method === "POST" ? JSON.stringify(fields) : undefined;
    if (!body) for (const [field, value] of Object.entries(fields)) url.searchParams.set(field, String(value));
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };

    const { response, text } = await within(this.signal, async (scope) => {
      const timer = setTimeout(() => scope.abort(), (REPLY_TIMEOUT_SECS + Number(fields.wait ?? 0)) * 1000);
      try {
        const response = await fetch(url, { method, headers, body, redirect: "manual", signal: scope.signal });
        return { response, text: await response.text() };
      } catch (cause) {
        this.signal?.throwIfAborted();
        throw new Unreachable(`Cannot reach ${hub}`, { cause });
      } finally {
        clearTimeout(timer);
      }
    });
    if (response.ok) return JSON.parse(text) as T;
    if (TRANSIENT_STATUSES.includes(response.status)) throw new Busy(response);
    if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
      throw new Refused(JSON.parse(text) as Problem);
    }
    throw new PlenumError(`${url.href} answered ${response.status}: ${text.slice(0, 500)}`);
  }
}
