// The rules that fired, retracted and were learned in this step, wave by wave.

const MOST_RULES = 300;
const opened = new Set();
const TITLES = { end: "end of the episode", change: "your change" };
const SIGNS = { firings: "●", retractions: "○", chunks: "★" };

function showRules(step, breakpoints) {
  let room = MOST_RULES;
  const waves = new Map();
  const parts = step.ticks.map(({ state, news }) => {
    const entries = Object.keys(SIGNS).flatMap((kind) =>
      [...Map.groupBy(news[kind] ?? [], (it) => it.rule)].map(([name, events]) => ({ kind, name, events })));
    if (!entries.length) return null;
    const shown = entries.slice(0, Math.max(room, 0));
    room -= entries.length;
    waves.set(state.did, (waves.get(state.did) ?? 0) + 1);
    const isFirst = waves.get(state.did) === 1;
    const title = state.did === "decision" ? "decision: values read" : TITLES[state.did] ?? state.did;
    const unlisted = (news.unlisted ?? 0) + entries.length - shown.length;
    return [
      isFirst ? h("h3", {}, title) : h("hr", { title: "The next wave" }),
      shown.map((it) => ruleEntry(it, step, breakpoints, state.at)),
      unlisted > 0 && nothing(`and ${unlisted} more`),
    ];
  });
  const total = (kind) => step.ticks.reduce((sum, it) => sum + (it.news[kind]?.length ?? 0), 0);
  fill($("rules-note"), `● ${total("firings")} fired  ○ ${total("retractions")} retracted`);
  redraw($("rules"), parts.some(Boolean) ? parts : nothing("No rule fired in this step."));
}

function ruleEntry({ kind, name, events }, step, breakpoints, tick) {
  const source = step.sources.get(name);
  const key = `${kind} ${name}`;
  const click = () => {
    if (!opened.delete(key)) opened.add(key);
    showRules(step, breakpoints);
  };
  const heading = h(
    "button.plain.name",
    { click, "aria-expanded": opened.has(key), "data-key": `${tick} ${key}` },
    span("sign", SIGNS[kind]), span("what", kind === "chunks" && "learned ", breakable(name)),
    events.length > 1 && span("hint", `×${events.length}`),
  );
  if (!opened.has(key)) return h(`div.rule.${kind}`, {}, heading);
  const text = `rule ${name}`;
  const isSet = breakpoints.includes(text);
  const toggle = () => ask({ do: isSet ? "unbreak" : "break", text });
  return h(`div.rule.open.${kind}`, {}, heading,
    h("div.tools", {}, span("hint", source?.where),
      isLive && h("button.plain.link", { click: toggle, "data-key": text }, isSet ? "clear breakpoint" : "break"),
      isLive && (source?.rl ? asking("link", `why-value ${quoted(name)}`, "why this value?")
        : kind === "retractions" && asking("link", `why-not ${quoted(name)}`, "why not?"))),
    source && h("pre.source", {}, coloured(source.text)),
    events.slice(0, 10).map((it) => it.matched && h("div.match", {},
      span("hint", "matched "), it.matched.join(" "),
      it.made?.length > 0 && [h("br"), span("hint", "made "), span("gain", it.made.join(" "))])));
}

/** A name as one word of a command, whatever it holds. */
const quoted = (name) => (/^[\w*.+-]+$/.test(name) ? name : `"${name.replace(/[\\"]/g, "\\$&")}"`);

function coloured(text) {
  const kinds = { "<": "variable", "^": "attribute", "#": "hint", "-": "arrow", "|": "constant" };
  const parts = text.split(/(\|(?:\\.|[^|\\])*\||<[\w*-]+>|\^[\w*.-]+|-->|#.*)/);
  return parts.map((part, i) => (i % 2 ? span(kinds[part[0]], part) : part));
}
