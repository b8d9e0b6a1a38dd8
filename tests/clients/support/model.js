// A model on loopback that says what its test tells it to, and shows the test what a client put before it.

import { EventEmitter, on, once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

/** Every string in a JSON value, one a line. */
export function textOf(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textOf).filter(Boolean).join('\n') : '';
}

export class ScriptedModel {
  #api;
  #server = createServer((request, response) => this.#serve(request, response).catch(() => response.destroy()));
  #arrivals = new EventEmitter();
  #prompts = on(this.#arrivals, 'prompt');
  served = 0;

  /** `api` is one of the modules in `apis`. */
  static async start(api) {
    const model = new ScriptedModel();
    model.#api = api;
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    model.url = `http://127.0.0.1:${model.#server.address().port}`;
    return model;
  }

  /** The next request of the conversation. The client waits until it is answered. */
  async prompt() {
    return (await this.#prompts.next()).value[0];
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  async #serve(request, response) {
    const body = JSON.parse((await readText(request)) || '{}');
    const id = ++this.served;
    const json = (status, reply) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    const stream = (reply) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of this.#api.events(reply, id)) {
        response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
      }
      response.end();
    };

    if (!this.#api.isCompletion(request.url)) return json(200, this.#api.otherReply);
    const { tools, news } = this.#api.read(body);
    // Such as a request for the session's title.
    if (tools.length === 0) return stream({ text: 'Nothing.' });
    const andNext = (answer) => (answer(), this.prompt());
    this.#arrivals.emit('prompt', {
      body,
      tools,
      /** All that the model is given. */
      whole: textOf(body),
      /** What has been added since the model last spoke. */
      news: textOf(news),
      /** Ends the turn. */
      say: (text) => stream({ text }),
      /** Calls one of Plenum's tools, and gives the prompt that has its result. */
      call: (tool, input = {}) => andNext(() => stream({ tool, input })),
      /** Runs a command that needs permission, and gives the prompt that has its result. */
      run: (command) => andNext(() => stream(this.#api.shell(command))),
      /** An error that no client retries. */
      fail: () => json(400, { type: 'error', error: { type: 'invalid_request_error', message: 'Scripted fault' } }),
    });
  }
}
