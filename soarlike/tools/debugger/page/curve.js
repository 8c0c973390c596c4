// The return of each episode. Those after the cursor are faint, and a click goes to one.

function showCurve({ group, points }, now) {
  const panel = $("curve");
  fill($("curve-note"), group > 1 ? `return, ${group} to a point` : "return by episode");
  if (!points.length) return fill(panel, nothing("It begins when an episode has ended."));
  const { width, height } = panel.getBoundingClientRect();
  const em = parseFloat(getComputedStyle(panel).fontSize);
  const means = points.map((it) => it[2]);
  const pad = Math.max(...means) === Math.min(...means) ? 1 : 0;
  const [low, high] = [Math.min(...means) - pad, Math.max(...means) + pad];
  const [left, right, top, bottom] = [3.6 * em, width - 0.8 * em, 0.6 * em, height - 1.4 * em];
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const x = (episode) => left + ((right - left) * (episode - first)) / Math.max(last - first, 1);
  const y = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);
  const line = (some, kind) => svg("polyline", { class: kind, points: some.map((it) => `${x(it[0])},${y(it[2])}`).join(" ") });
  // Single episodes are noisy, so the line is a trailing mean, and the points lie behind it.
  const reach = Math.ceil(points.length / 20);
  const smooth = points.map(([episode, at], i) => {
    const recent = means.slice(Math.max(0, i + 1 - reach), i + 1);
    return [episode, at, recent.reduce((a, b) => a + b) / recent.length];
  });
  const past = smooth.filter((it) => it[1] <= now);
  const click = (event) => {
    const distance = (it) => Math.abs(x(it[0]) - (event.clientX - panel.getBoundingClientRect().left));
    ask({ do: "seek", unit: "wave", at: points.reduce((a, b) => (distance(b) < distance(a) ? b : a))[1] });
  };
  fill(panel, svg("svg", { width, height, click, role: "img", "aria-label": "The learning curve" },
    [low, (low + high) / 2, high].map((value) => [
      svg("line", { x1: left, x2: right, y1: y(value), y2: y(value), class: "grid" }),
      svg("text", { x: left - 6, y: y(value) + 0.3 * em, "text-anchor": "end" }, number(value, 3))]),
    svg("text", { x: left, y: height - 0.3 * em }, first),
    last > first && svg("text", { x: right, y: height - 0.3 * em, "text-anchor": "end" }, count(last, "episode")),
    points.map((it) => svg("circle", { cx: x(it[0]), cy: y(it[2]), r: 0.13 * em, class: "episode" })),
    line(smooth, "future"), line(past, "past"),
    past.slice(-1).map((it) => svg("circle", { cx: x(it[0]), cy: y(it[2]), r: 0.3 * em }))));
}
