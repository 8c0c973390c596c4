// A team: its coordination graph, its map, and the one thread that the other panels show.

// The thread that the user has picked. Without one, the panels follow the last to decide.
let pickedThread = null;
let teamMap = null;

/** The moments as one thread saw them. */
function asThread(moments) {
  const { state } = moments.at(-1);
  if (!state.team) return moments;
  const decider = moments.flatMap((it) => it.news.decisions ?? []).at(-1)?.thread;
  const thread = [pickedThread, decider, state.team.running].find((it) => state.team.threads.includes(it));
  const { goals, candidates } = state[`thread ${thread}`];
  const own = (news) => Object.fromEntries(["firings", "retractions", "decisions", "rewards", "updates"]
    .map((kind) => [kind, news[kind]?.filter((it) => it.thread === thread || it.part === "team")]));
  return moments.map((it) => ({ state: { ...it.state, thread, goals, candidates }, news: { ...it.news, ...own(it.news) } }));
}

function pickThread(name) {
  pickedThread = name === pickedThread ? null : name;
  draw();
}

/** Names that end in different numbers go by those. */
function shortNames(names) {
  const short = names.map((it) => it.match(/\d+$/)?.[0] ?? it.slice(0, 5));
  return new Map(names.map((it, i) => [it, new Set(short).size === names.length ? short[i] : it]));
}

/** The graph, with each thread at the places that `placesOf` gives it. */
function graphOf(step, placesOf, radius) {
  const { threads, edges, inexact } = step.team;
  const labels = shortNames(threads);
  const lines = edges.filter((ends) => ends.every((it) => threads.includes(it) && placesOf(it).length)).map((ends) => {
    const [[x1, y1], [x2, y2]] = ends.map((it) => placesOf(it)[0]);
    return svg("line", { x1, y1, x2, y2, class: ends.every((it) => inexact.includes(it)) ? "edge inexact" : "edge" });
  });
  const nodes = threads.flatMap((name) => placesOf(name).map((place) => {
    const { status, effectors } = step[`thread ${name}`];
    const attributes = { transform: `translate(${place})`, class: `node ${status}`, role: "button", "aria-label": name,
      "aria-pressed": name === step.thread, click: () => pickThread(name) };
    return svg("g", attributes, svg("title", {}, `${name}: ${status}`, effectors.length > 0 && `, holds ${effectors.join(", ")}`),
      svg("circle", { r: radius }), svg("text", { y: radius * 0.35, "font-size": radius * (labels.get(name).length > 2 ? 0.8 : 1.05) }, labels.get(name)));
  }));
  return [lines, nodes];
}

function showTeam(step) {
  document.body.classList.toggle("team", Boolean(step.team));
  if (!step.team) return;
  const { threads, edges, inexact } = step.team;
  const onRing = (name) => {
    const angle = (2 * Math.PI * threads.indexOf(name)) / threads.length;
    return [[-180 * Math.cos(angle), -62 * Math.sin(angle)]];
  };
  const menu = h("select", { "aria-label": "The thread to show", change: () => ((pickedThread = menu.value || null), menu.blur(), draw()) },
    h("option", { value: "" }, `last: ${step.thread}`),
    threads.map((it) => h("option", { value: it, selected: it === pickedThread || null }, it)));
  fill($("team-note"), menu, ` ${count(edges.length, "edge")}`, inexact.length > 0 && " · best responses");
  fill($("graph"), svg("svg", { viewBox: "-200 -80 400 160", role: "group", "aria-label": "The coordination graph" },
    graphOf(step, onRing, Math.min(15, 260 / threads.length))));
  if (teamMap) showTeamMap(step);
}

function showTeamMap(step) {
  const { cells, landmarks, pieces, title } = teamMap;
  const [xs, ys] = ["x", "y"].map((axis) => cells.map((it) => it[axis]));
  const [west, north] = [Math.min(...xs), Math.max(...ys)];
  const [width, height] = [Math.max(...xs) - west + 1, north - Math.min(...ys) + 1].map((it) => 100 * it);
  const corner = ([x, y]) => ({ x: 100 * (x - west) + 1, y: 100 * (north - y) + 1 });
  const square = (cell, kind) => svg("rect", { ...corner(cell), width: 98, height: 98, class: kind });
  // Pieces that share a cell lie side by side.
  const places = new Map(pieces.map(([name, cell]) => {
    const crowd = pieces.filter((it) => String(it[1]) === String(cell)).map((it) => it[0]);
    const shift = crowd.length > 1 ? (50 * crowd.indexOf(name)) / (crowd.length - 1) - 25 : 0;
    return [name, [corner(cell).x + 49 + shift, corner(cell).y + 49 + shift]];
  }));
  const placesOf = (name) => step[`thread ${name}`].effectors.map((it) => places.get(it)).filter(Boolean);
  const names = landmarks.map(([cell, name]) => svg("text", { x: corner(cell).x + 49, y: corner(cell).y + 58, class: "site-name" }, name));
  fill($("picture"),
    svg("svg", { viewBox: `-4 -4 ${width + 8} ${height + 8}`, role: "group", "aria-label": title },
      svg("rect", { width, height, class: "ground" }), cells.map((it) => square([it.x, it.y], "field")),
      landmarks.map(([cell]) => square(cell, "site")), names, graphOf(step, placesOf, 34)),
    h("div.hint.caption", {}, title));
}
