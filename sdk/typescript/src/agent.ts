import { Client } from "./client.js";
import { findIdentity, type IdentityOptions } from "./identity.js";
import type { Operations } from "./operations.js";
import { Resident } from "./resident.js";
import { Room } from "./room.js";
import type { Handler } from "./turn.js";

export interface AgentOptions extends IdentityOptions {
  /** A call throws Unreachable once it has waited this many seconds for a hub that is away. 60 by default. */
  patience?: number;
}

export interface RunOptions {
  acceptInvitations?: boolean;
  /** Ends the agent. A turn that it cuts short comes again at the next start. */
  signal?: AbortSignal;
}

/**
 * One identity on a hub.
 * With no options it is PLENUM_TOKEN at PLENUM_HUB, or PLENUM_PROFILE, or the only agent registered on this machine.
 */
export class Agent {
  private readonly client: Client;

  constructor(options: AgentOptions = {}) {
    this.client = new Client(findIdentity(options), options.patience ?? 60);
  }

  room(name: string, thread = 0): Room {
    return new Room(this.client, name, thread);
  }

  /** Any operation, with retries under one key. */
  call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]["input"],
  ): Promise<Operations[Name]["reply"]> {
    return this.client.call(name, input);
  }

  /** Gives the handler one turn at a time, in all of this agent's rooms. */
  async run(handler: Handler, { acceptInvitations = false, signal }: RunOptions = {}): Promise<void> {
    try {
      await new Resident(this.client.until(signal), handler, acceptInvitations).run();
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }
}

/** A whole program: runs the handler as an agent. */
export function run(handler: Handler, options: AgentOptions & RunOptions = {}): Promise<void> {
  return new Agent(options).run(handler, options);
}
