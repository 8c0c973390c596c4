// Sums up the ticks that make one step. What is shown depends only on the tick and the unit, so a
// step looks the same whether it was reached going forward or back.

const UNITS = { wave: 0, phase: 1, decision: 2, episode: 4 };

function change(memory, news) {
  for (const row of news.removed ?? []) memory.delete(row[0]);
  for (const row of news.added ?? []) memory.set(row[0], row);
}

/** A test for the rows that some goals lead to, which leaves out the memories of other threads. */
function ownedBy(goals, rows) {
  const owned = Map.groupBy(rows, (row) => row[1]);
  const links = rows.filter((row) => row[2] === "superstate");
  const reached = new Set(goals.map((it) => it.state));
  for (const id of reached) {
    for (const row of owned.get(id) ?? []) if (row[4]) reached.add(row[3]);
    for (const row of links) if (row[3] === id) reached.add(row[1]);
  }
  return (row) => reached.has(row[1]);
}

function stepOf(view, unit) {
  const moments = asThread(view.moments);
  const first = moments.slice(0, -1).findLastIndex((it) => it.state.ended >= UNITS[unit]) + 1;
  const memory = new Map(view.memory.map((row) => [row[0], row]));
  for (const { news } of moments.slice(0, first)) change(memory, news);
  const before = new Map(memory);
  const ticks = moments.slice(first);
  for (const { news } of ticks) change(memory, news);
  // An element whose support has changed is still the same element.
  const lacks = (others) => (row) => String(others.get(row[0])?.slice(1, 4)) !== String(row.slice(1, 4));
  const all = (kind) => ticks.flatMap((it) => it.news[kind] ?? []);
  const { state } = moments.at(-1);
  const isShown = state.team ? ownedBy(state.goals, [...before.values(), ...memory.values()]) : () => true;
  return {
    ...state,
    ticks,
    memory,
    added: new Set([...memory.values()].filter(isShown).filter(lacks(before))),
    removed: new Set([...before.values()].filter(isShown).filter(lacks(memory))),
    decision: all("decisions").at(-1),
    rewards: all("rewards"),
    updates: all("updates"),
    sources: new Map(ticks.flatMap((it) => Object.entries(it.news.sources ?? {}))),
  };
}
