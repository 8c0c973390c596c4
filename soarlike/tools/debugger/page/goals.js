// The goal stack, and the operators on offer in one of its states.

let chosenState = null;

const hasTemperature = (decision) => typeof decision?.temperature === "number";

function showGoals(step) {
  const shown = stateOnShow(step);
  const learns = step.goals.some((it) => it.name) || hasTemperature(step.decision);
  const rows = step.goals.map((goal) => {
    const shares = step.rewards.flatMap((it) => it.shares).filter((it) => it[0] === goal.state);
    const earned = shares.reduce((sum, it) => sum + it[2], 0);
    const click = () => {
      chosenState = goal.state === chosenState ? null : goal.state;
      showGoals(step);
      $("memory").scrollTop = $("memory").children[goal.level - 1].offsetTop - $("memory").offsetTop;
    };
    const row = h(
      "button.plain.goal",
      { click, "aria-pressed": goal.state === shown, "data-key": goal.state },
      span("id", goal.state),
      span("what", h("b", {}, goal.name ?? goal.impasse ?? "top state"),
        goal.operator !== null && h("span.operator", { title: goal.operator }, " → ", operatorLabel(withoutRecords(goal.operator)))),
      earned !== 0 && span(earned > 0 ? "reward.gain" : "reward.loss", signed(earned, 3)),
      learns && h("span.temperature", { title: "Temperature" }, "T ", number(goal.temperature, 3)),
    );
    row.style.paddingLeft = `${0.4 + 0.6 * Math.min(goal.level - 1, 5)}em`;
    return row;
  });
  redraw($("goals"), rows);
  $("goals").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  showCandidates(step, shown);
}

/** A constant that itself lists pairs, such as a key of look-ahead, would swamp the others. */
function withoutRecords(label) {
  return label.split(/ (?=[\w*-]+=)/).filter((it, place) => place === 0 || !/=.*=/s.test(it)).join(" ");
}

/** The name stands out from the constants that follow it. */
function operatorLabel(text) {
  const [, name, constants] = text.match(/^(\S*)(.*)$/s);
  return h("span", {}, name, span("hint.constants", constants));
}

/** A value with more than one part, as its sum. A part that has no rule keeps its place. */
function partsOf({ parts }) {
  if (parts.filter((it) => it !== null).length < 2) return null;
  const terms = parts.slice(0, Math.max(2, parts.findLastIndex((it) => it !== null) + 1)).map((it) => (it === null ? "·" : number(it, 3)));
  const title = ["value", "completion", "external", "team"].slice(0, terms.length).join(" | ");
  return h("span.hint.constants.parts", { title }, terms.join(" | "));
}

function stateOnShow(step) {
  if (step.goals.some((it) => it.state === chosenState)) return chosenState;
  if (step.decision?.candidates.length) return step.decision.state;
  return (step.goals.findLast((it) => step.candidates[it.state]) ?? step.goals.at(-1)).state;
}

function showCandidates(step, state) {
  const decision = step.decision?.state === state ? step.decision : null;
  // In a no-change impasse nothing was weighed, so the preferences are shown as they stand.
  const weighed = decision?.impasse?.endsWith("no-change") ? null : decision;
  const candidates = (weighed?.candidates ?? step.candidates[state] ?? [])
    .toSorted((a, b) => b.eligible - a.eligible || COLLATOR.compare(a.operator, b.operator));
  // What all candidates have in common, such as the world's step, does not tell them apart.
  const isShared = (word) => word.includes("=") && candidates.every((it) => it.operator.split(" ").includes(word));
  const labelOf = (it) => it.operator.split(" ").filter((word) => candidates.length < 2 || !isShared(word)).join(" ");
  const policy = decision?.policy + (hasTemperature(decision) ? ` T ${number(decision.temperature, 3)}` : "");
  const isDrawn = candidates.filter((it) => it.eligible).length > 1;
  const isJoint = decision && step.team?.edges.some((it) => it.includes(step.thread));
  const how = decision && (decision.impasse ?? (isJoint ? "joint choice" : isDrawn ? policy : "no draw needed"));
  fill($("candidates-note"), step.decision && isLive && [asking("link", "why", "why?"), " "], state, how && ` · ${how}`);
  const rows = candidates.map((it) => {
    const bar = span("bar");
    bar.style.width = `${100 * (isJoint ? it.selected : it.probability)}%`;
    const chance = it.probability > 0 && it.probability < 0.005 ? "<1" : Math.round(100 * it.probability);
    return asking(
      `candidate.${it.selected ? "selected" : it.eligible ? "eligible" : "excluded"}`,
      `${it.selected ? "why" : "why-not"} ${quoted(String(it.id))}`,
      bar,
      span("what", it.selected && "✓ ", operatorLabel(labelOf(it))),
      span("hint.constants", it.id),
      partsOf(it),
      h("span.value", { title: "Value" }, (it.rl_rules.length > 0 || it.value !== 0) && number(it.value)),
      span("chance", !it.eligible ? "out" : !isJoint && candidates.some((each) => each.probability) ? `${chance}%` : "in"),
    );
  });
  redraw($("candidates"), rows.length ? rows : nothing(`No operator is proposed in ${state}.`));
}
