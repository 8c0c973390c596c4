// Working memory as a tree for each state. An identifier is opened once, nearest to a state.

const MOST_CHILDREN = 100;
const MOST_ROWS = 1500;
// The user's own choices, by the path of attributes, which outlasts the identifiers.
const folded = new Map();
const unlimited = new Set();
const ARCHITECTURE = new Set(["smem", "epmem", "svs"]);

function showMemory(step) {
  const owned = Map.groupBy([...step.memory.values(), ...step.removed], (row) => row[1]);
  const states = step.goals.map((it) => it.state);
  const gone = [...step.removed].filter((row) => row[2] === "superstate" && !states.includes(row[1]));
  const roots = [...states, ...new Set(gone.map((row) => row[1]))];
  const homes = findHomes(roots, owned, step);
  const isNews = (row) => step.added.has(row) || step.removed.has(row);
  const stirred = new Set();
  for (const row of [...step.added, ...step.removed]) {
    for (let id = row[1]; id && !stirred.has(id); id = homes.get(id)?.[1]) stirred.add(id);
  }
  let room = MOST_ROWS;

  function children(id, path, depth) {
    const rows = (owned.get(id) ?? []).toSorted(byAttribute);
    const most = unlimited.has(path) ? Infinity : Math.max(0, Math.min(MOST_CHILDREN, room));
    const shown = rows.filter((row, i) => i < most || (isNews(row) && room-- > -MOST_CHILDREN));
    room -= shown.length;
    const more = () => (unlimited.add(path), showMemory(step));
    const lines = [...Map.groupBy(shown, (row) => (row[4] || isNews(row) ? row : row[2])).values()];
    return h("ul", {}, lines.map((it) => (it.length > 1 ? constants(it) : element(it[0], path, depth))),
      shown.length < rows.length && h("li", {}, h("button.plain.link", { click: more }, `${rows.length - shown.length} more`)));
  }

  /** The unchanged constants of one attribute share a line. */
  function constants(rows) {
    const values = rows.map((row) => [" ", asking("element", `why ${row[0]}`, span("constant", row[3]), supportOf(row))]);
    return h("li", {}, h("div.row", {}, span("twisty"), span("element", span("attribute", `^${rows[0][2]}`), values)));
  }

  function element(row, above, depth) {
    const [timetag, , attribute, value, isId, isProposal] = row;
    const path = `${above}.${attribute}${isProposal ? "+" : ""}`;
    const opens = isId && homes.get(value) === row && owned.has(value);
    const isQuiet = attribute === "operator" || ARCHITECTURE.has(attribute) || step.removed.has(row);
    const key = attribute === "operator" ? `${path} ${nameOf(value)}` : path;
    const isOpen = opens && !(folded.get(key) ?? (isQuiet || depth > 12 || (depth > (path.includes(".io") ? 2 : 1) && !stirred.has(value))));
    const mark = step.added.has(row) ? "added" : step.removed.has(row) ? "removed" : "kept";
    const words = [
      span("attribute", `^${attribute}`), " ", span(isId ? "id" : "constant", value), isProposal && " +",
      isId && !isOpen && nameOf(value) && span("hint", ` ${nameOf(value)}`),
      supportOf(row),
    ];
    return h("li", {},
      h(`div.row.${mark}`, {}, opens ? twisty(key, isOpen, value) : span("twisty"),
        mark === "removed" ? span("element", words) : asking("element", `why ${timetag}`, words)),
      isOpen && children(value, path, depth + 1));
  }

  function twisty(path, isOpen, name) {
    const click = () => (folded.set(path, isOpen), showMemory(step));
    const attributes = { click, "aria-expanded": isOpen, "aria-label": name, "data-key": `${path} ${name}` };
    return h("button.plain.twisty", attributes, isOpen ? "▾" : "▸");
  }

  const nameOf = (id) => owned.get(id)?.find((row) => row[2] === "name")?.[3];
  const trees = roots.map((state, index) => {
    const goal = step.goals[index];
    const path = goal ? `level ${goal.level}` : "gone";
    const isOpen = !(folded.get(path) ?? (!goal || (index > 0 && index < states.length - 3)));
    return h("div.state", {},
      h(`div.row.${goal ? "kept" : "removed"}`, {}, twisty(path, isOpen, state), span("id", state),
        span("hint", " ", goal ? goal.name ?? goal.impasse ?? "top state" : "has gone")),
      isOpen && children(state, path, 1));
  });
  redraw($("memory"), trees);
  fill($("memory-note"), step.added.size > 0 && span("gain", `+${step.added.size} `),
    step.removed.size > 0 && span("loss", `−${step.removed.size}`));
}

/** For each identifier, the element under which it is opened. Input and output stay under ^io. */
function findHomes(roots, owned, step) {
  const homes = new Map(roots.map((it) => [it, null]));
  const spread = (waiting, follows) => {
    for (const id of waiting) {
      for (const row of (owned.get(id) ?? []).toSorted((a, b) => a[5] - b[5])) {
        if (row[4] && !homes.has(row[3]) && follows(row)) {
          homes.set(row[3], row);
          waiting.push(row[3]);
        }
      }
    }
  };
  spread([roots[0]], (row) => !step.removed.has(row) && (row[1] !== roots[0] || row[2] === "io"));
  for (const root of roots) spread([root], (row) => !step.removed.has(row));
  spread([...homes.keys()], () => true);
  return homes;
}

const COLLATOR = new Intl.Collator("en", { numeric: true });
const supportOf = ([, , , , , , support, rule]) =>
  support === "o" && h("span.support", { title: `o-supported${rule ? `, by ${rule}` : ""}` }, ":O");
const byAttribute = (a, b) => ARCHITECTURE.has(a[2]) - ARCHITECTURE.has(b[2]) || COLLATOR.compare(a[2], b[2]) || a[5] - b[5] || a[0] - b[0];
