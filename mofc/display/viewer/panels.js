// The side panel's parts. Each has `draw(state, step)`, called when the whole step or a setting changes.

/** One objective over time, with a line for each plan. It only draws the values that it is given. */
class Chart {
  constructor(objective, index, viewer) {
    this.curves = viewer.plans.map((plan) => plan.curves[index]);
    this.viewer = viewer;
    this.range = element("span", "faint");
    this.lines = svgElement("svg", { viewBox: "0 0 1000 100", preserveAspectRatio: "none" });
    this.now = element("i", "now");
    this.values = viewer.plans.map(() => element("b"));
    const plot = element("div", "plot", this.lines, this.now);
    const readings = viewer.plans.map((plan, index) =>
      element("div", "reading", planKey(plan), element("span", "name", plan.label), this.values[index]));
    const title = element("figcaption", "row", element("h3", "", objective), this.range);
    this.node = element("figure", "", title, plot, ...readings);
    plot.onpointerdown = (event) => {
      plot.setPointerCapture(event.pointerId);
      plot.onpointermove(event);
    };
    plot.onpointermove = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      if (plot.hasPointerCapture(event.pointerId)) viewer.seek(((event.clientX - left) / width) * viewer.steps);
    };
  }

  draw({ curve }, step) {
    if (curve !== this.curve) this.plot(curve);
    this.now.style.left = `${100 * this.viewer.share(step)}%`;
    this.viewer.plans.forEach((plan, index) => {
      const series = this.series[index];
      // After its end, a finished plan costs no more. Of any other, nothing is known.
      const ended = step > plan.steps && plan.verdict === "solved";
      const value = ended ? (curve === "totals" ? series.at(-1) : 0) : series[step];
      this.values[index].textContent = Number.isFinite(value) ? figure(value) : "not scored";
    });
  }

  plot(curve) {
    const { plans } = this.viewer;
    this.curve = curve;
    this.series = this.curves.map((curves) => curves[curve]);
    const values = this.series.flat();
    const low = values.reduce((a, b) => Math.min(a, b), 0), high = values.reduce((a, b) => Math.max(a, b), 0);
    const x = (step) => 1000 * this.viewer.share(step), y = (value) => 100 - (100 * (value - low)) / (high - low || 1);
    this.range.textContent = `${figure(low)} to ${figure(high)}`;
    this.lines.replaceChildren(...plans.flatMap((plan, index) => {
      const series = this.series[index];
      const line = series.map((value, step) => `${x(step)},${y(value)}`).join(" ");
      const area = `0,${y(0)} ${line} ${x(series.length - 1)},${y(0)}`;
      return [
        ...(plans.length > 1 ? [] : [tinted(svgElement("polygon", { class: "area", points: area }), plan)]),
        tinted(svgElement("polyline", { class: "line", points: line }), plan),
      ];
    }));
  }
}

/** Every plan's faults in order of time, in the list and on the timeline. */
class FaultList {
  constructor(viewer) {
    const { plans } = viewer;
    this.viewer = viewer;
    this.faults = plans.flatMap((plan) => plan.faults.map((fault) => ({ ...fault, plan })));
    this.faults.sort((a, b) => a.step - b.step);
    this.buttons = this.faults.map((fault, index) => {
      const button = element("button", "", ...(plans.length > 1 ? [planKey(fault.plan)] : []), fault.message);
      return Object.assign(button, { onclick: () => this.visit(index) });
    });
    const section = byId("faults");
    section.hidden = !this.faults.length;
    section.querySelector("ol").append(...this.buttons.map((button) => element("li", "", button)));
    if (plans.some((plan) => plan.unlisted)) section.append(element("p", "faint", "Later faults are not listed or marked."));
    for (const step of new Set(this.faults.map((fault) => fault.step))) viewer.mark(step, element("i", "fault"));
  }

  draw(_, step) {
    this.buttons.forEach((button, index) => button.classList.toggle("now", this.faults[index].step === step));
  }

  /** Goes to the next fault (1) or the previous one (-1). */
  advance(direction) {
    const { faults, visited, viewer: { step } } = this;
    if (faults[visited]?.step === step) this.visit(visited + direction);
    else if (direction > 0) this.visit(faults.findIndex((fault) => fault.step >= step));
    else this.visit(faults.findLastIndex((fault) => fault.step <= step));
  }

  visit(index) {
    if (!this.faults[index]) return;
    const { step, agents: [agent], plan } = this.faults[index];
    const board = this.viewer.boards[plan.index];
    this.visited = index;
    this.viewer.seek(step);
    this.viewer.set({ agent, follow: null });
    if (board.cell < 14 || this.viewer.state.zoom > 1) {
      board.approach(24);
      this.viewer.set({ centre: board.centreOn(plan.position(agent, step)) });
    }
    this.buttons[index].scrollIntoView({ block: "nearest" });
  }
}

/** Where the chosen agent is in each plan, and when it arrives. */
class AgentFacts {
  constructor({ plans }) {
    this.plans = plans;
  }

  draw({ agent }, step) {
    if (agent === null) return byId("agent-facts").replaceChildren("Click an agent to see its path.");
    const lines = this.plans.filter((plan) => agent < plan.agents).map((plan) => {
      const arrival = plan.arrivals[agent];
      const fate = arrival > plan.steps ? "ends off its goal" : `arrives at step ${arrival}`;
      return element("div", "", planKey(plan), `${plan.spell(plan.position(agent, step))} · ${fate}`);
    });
    byId("agent-facts").replaceChildren(...lines);
  }
}
