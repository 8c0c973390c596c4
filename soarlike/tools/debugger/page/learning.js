// Where this step's rewards went, and what was learned.

function showLearning(step) {
  const names = new Map(step.goals.map((it) => [it.state, it.name]));
  const rewards = step.rewards.map((it) => {
    const shares = it.shares.map(([state, name, share]) => share === null || share === 0
      ? h("span.share.covered", { title: "It comes in through the subgoal's value" }, name ?? state)
      : span("share", name ?? state, " ", h("b", {}, signed(share, 3))));
    for (const [state, share] of it.external) {
      shares.push(h("span.share", { title: "Its :external rules take it" }, `outside ${names.get(state) ?? state} `, h("b", {}, signed(share, 3))));
    }
    return h("div.route", {},
      span(it.amount > 0 ? "reward.gain" : "reward.loss", signed(it.amount), it.kind && ` ${it.kind}`),
      span("hint", `on ${names.get(it.origin) ?? it.origin} →`),
      shares.length ? shares : span("hint", step.learning ? (it.is_chained ? "its thread or the team" : "no goal takes it") : "learning is off"));
  });
  const updates = step.updates.map((it) => asking("update", `why-value ${quoted(it.rule)}`,
    span("what", breakable(it.rule)),
    span("numbers", number(it.before), " → ", h("b", {}, number(it.after))),
    span("hint.formula", it.part !== "completion" && `${it.part} part, `, `error ${signed(it.error)}: reward ${number(it.reward)}`,
      it.next_value !== null && `, next ${number(it.discount, 3)} × ${number(it.next_value)}`)));
  const isEmpty = !rewards.length && !updates.length;
  if (!isEmpty || step.world) $("learning-panel").classList.add("used");
  redraw($("learning"), isEmpty ? nothing(step.learning ? "No reward or update in this step." : "Learning is off.") : [rewards, updates]);
}
