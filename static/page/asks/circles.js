// Who waits on each other, found as `plenum pending` finds it: among all that is owed, whatever the list shows.

import { get } from '../lib/api.js';

/** @import { Action, Ask } from '../lib/wire.js' */
/** @typedef {Map<string, string[]>} Graph */

export const MOST_OWED = 10_000;

export async function loadOwed() {
  /** @type {Ask[]} */
  const asks = [];
  /** @type {string | undefined} */
  let next = '/v1/asks?state=owed&limit=500';
  while (next && asks.length < MOST_OWED) {
    /** @type {{asks: Ask[], actions?: Action[]}} */
    const page = await get(next);
    asks.push(...page.asks);
    next = page.actions?.find(({ name }) => name === 'more')?.path;
  }
  return { asks, more: Boolean(next) };
}

/** @param {string[][]} edges */
function graphOf(edges) {
  /** @type {Graph} */
  const graph = new Map();
  for (const [from, to] of edges) graph.set(from, graph.get(from) ?? []).get(from)?.push(to);
  return graph;
}

/**
 * The names newly reached from `start`, in the order in which a depth-first search is done with them.
 * @param {Graph} graph
 * @param {string} start
 * @param {Set<string>} visited
 */
function explore(graph, start, visited) {
  const done = [];
  const stack = [{ name: start, isDone: false }];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { name, isDone } = top;
    if (isDone) done.push(name);
    if (visited.has(name)) continue;
    visited.add(name);
    stack.push({ name, isDone: true }, ...(graph.get(name) ?? []).map((next) => ({ name: next, isDone: false })));
  }
  return done;
}

/**
 * Finds the strongly connected components, by Kosaraju's two passes.
 * @param {Ask[]} asks
 * @returns {(ask: Ask) => string[] | undefined} The circle that an ask is a part of.
 */
export function findCircles(asks) {
  const waits = asks.filter(({ state }) => state === 'owed').map(({ creditor, debtor }) => [creditor, debtor ?? '']);
  const [forward, backward] = [graphOf(waits), graphOf(waits.map((wait) => wait.toReversed()))];
  const [entered, placed] = [new Set(), new Set()];
  const order = [...forward.keys()].flatMap((name) => explore(forward, name, entered));
  const groups = order.reverse().map((name) => explore(backward, name, placed).sort());
  const groupOf = new Map(groups.flatMap((group) => group.map((name) => [name, group])));
  return ({ state, creditor, debtor }) =>
    state === 'owed' && groupOf.get(creditor) === groupOf.get(debtor ?? '') ? groupOf.get(creditor) : undefined;
}
