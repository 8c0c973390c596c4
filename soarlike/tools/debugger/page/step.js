// Sums up the ticks that make one step. What is shown depends only on the tick and the unit, so a
// step looks the same whether it was reached going forward or back.

const UNITS = { wave: 0, phase: 1, decision: 2, episode: 4 };

function change(memory, news) {
  for (const row of news.removed ?? []) memory.delete(row[0]);
  for (const row of news.added ?? []) memory.set(row[0], row);
}

function stepOf(view, unit) {
  const { moments } = view;
  const first = moments.slice(0, -1).findLastIndex((it) => it.state.ended >= UNITS[unit]) + 1;
  const memory = new Map(view.memory.map((row) => [row[0], row]));
  for (const { news } of moments.slice(0, first)) change(memory, news);
  const before = new Map(memory);
  const ticks = moments.slice(first);
  for (const { news } of ticks) change(memory, news);
  // An element whose support has changed is still the same element.
  const lacks = (others) => (row) => String(others.get(row[0])?.slice(1, 4)) !== String(row.slice(1, 4));
  const all = (kind) => ticks.flatMap((it) => it.news[kind] ?? []);
  return {
    ...moments.at(-1).state,
    ticks,
    memory,
    added: new Set([...memory.values()].filter(lacks(before))),
    removed: new Set([...before.values()].filter(lacks(memory))),
    decision: all("decisions").at(-1),
    rewards: all("rewards"),
    updates: all("updates"),
    sources: new Map(ticks.flatMap((it) => Object.entries(it.news.sources ?? {}))),
  };
}
