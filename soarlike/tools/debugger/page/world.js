// The world: what it tells the agent, and its picture. A map also shows the greedy policy.

let showsTopGoal = false;

function showObservation({ world }) {
  document.body.classList.toggle("worldless", !world);
  if (!world) return;
  fill($("observation"),
    world.action !== null && span("fact.action", span("hint", "did "), world.action),
    world.inputs.map(([name, value]) => span("fact", span("hint", name, " "), value)));
}

function showPicture(picture) {
  $("picture").classList.remove("outdated");
  fill($("levels"));
  teamMap = picture?.team;
  if (teamMap) showTeam(stepOf(view, unit));
  else if (picture?.map) showMap(picture.map);
  else if (picture?.image) fill($("picture"), h("img", { src: `data:image/png;base64,${picture.image}`, alt: "The world" }));
  else fill($("picture"), picture?.text && textPicture(picture.text));
}

/** As large as the panel's width allows. The odd parts are highlighted. */
function textPicture(parts) {
  const picture = h("pre", {}, parts.map((it, i) => (i % 2 ? h("mark", {}, it) : it)));
  const columns = Math.max(...parts.join("").split("\n").map((it) => it.length));
  picture.style.fontSize = `clamp(.6em, ${150 / columns}cqw, 2em)`;
  return picture;
}

function showMap(map) {
  const isDeep = map.cells.some((it) => it.lowest?.level > 1);
  fill($("levels"), isDeep && [false, true].map((top) => {
    const click = () => ((showsTopGoal = top), showMap(map));
    return h("button", { click, "aria-pressed": top === showsTopGoal }, top ? "top goal" : "lowest goal");
  }));
  const choiceIn = (cell) => (showsTopGoal && isDeep ? cell.top : cell.lowest);
  const values = map.cells.map((it) => choiceIn(it)?.value ?? 0);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [xs, ys] = ["x", "y"].map((axis) => map.cells.map((it) => it[axis]));
  const [west, north] = [Math.min(...xs), Math.max(...ys)];
  const [width, height] = [Math.max(...xs) - west + 1, north - Math.min(...ys) + 1].map((it) => 100 * it);
  const centre = (x, y) => [100 * (x - west) + 50, 100 * (north - y) + 50];
  const at = ([x, y], ...children) => svg("g", { transform: `translate(${centre(x, y)})` }, children);
  const square = (half, attributes) => svg("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, ...attributes });

  const shades = map.cells.map((cell, i) => {
    const share = high > low ? (values[i] - low) / (high - low) : 0;
    return at([cell.x, cell.y], square(49, { fill: `hsl(205 75% ${97 - 30 * share}%)` }));
  });
  const choices = map.cells.map((cell) => {
    const choice = choiceIn(cell);
    return at([cell.x, cell.y],
      choice && [svg("title", {}, choice.best.join(", ")),
        policyMark(choice.best, new Map(map.arrows)),
        svg("text", { y: 37, class: "value" }, number(choice.value, 3))]);
  });
  const landmarks = map.landmarks.map(([cell, name]) => at(cell, svg("text", { y: -26, class: "landmark" }, name)));
  const walls = map.walls.map(([[x, y], [u, v]]) => {
    const [cx, cy] = centre((x + u) / 2, (y + v) / 2);
    const [dx, dy] = [50 * Math.abs(v - y), 50 * Math.abs(u - x)];
    return svg("line", { x1: cx - dx, y1: cy - dy, x2: cx + dx, y2: cy + dy, class: "wall" });
  });
  // The first piece is the agent's own. Those that share a cell lie one within another.
  const pieces = map.pieces.map(([, cell], i) => {
    const inset = map.pieces.slice(0, i).filter((it) => String(it[1]) === String(cell)).length;
    return at(cell, square(45 - 6 * inset, { rx: 10, class: `piece piece-${i % 4}` }));
  });
  fill($("picture"),
    svg("svg", { viewBox: `-4 -4 ${width + 8} ${height + 8}`, role: "img", "aria-label": map.title },
      svg("rect", { width, height, class: "ground" }), shades, pieces, choices, landmarks, walls),
    h("div.legend", { title: map.title }, map.pieces.map(([name], i) => span(`key.piece-${i % 4}`, name))),
    map.cells.some(choiceIn) && h("div.hint.caption", {}, "Greedy choices and values",
      !showsTopGoal && map.pursued.length > 0 && ` within ${map.pursued.join(" → ")}`));
}

/** An arrow for each best move. Other operators go by name. */
function policyMark(names, arrows) {
  const moves = names.filter((it) => arrows.has(it));
  const others = names.filter((it) => !arrows.has(it));
  const isTie = names.length > 1;
  if (!moves.length) {
    return svg("text", { y: 7, class: isTie ? "word tie" : "word" }, isTie ? "tie" : others[0]);
  }
  return moves.map((name) => {
    const [east, north] = arrows.get(name);
    const d = isTie ? "M0 0H19M12 -6L19 0L12 6" : "M-17 0H17M6 -11L17 0L6 11";
    const transform = `rotate(${(Math.atan2(-north, east) * 180) / Math.PI})`;
    return svg("path", { d, transform, class: isTie ? "move tie" : "move" });
  });
}
