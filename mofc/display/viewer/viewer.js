// The page's one state, and the clock that draws it.

const SPEEDS = [1, 2, 4, 8, 16, 32, 64, 128, 256]; // steps a second
const WHOLE_MAP = { zoom: 1, centre: [0.5, 0.5], follow: null };

class Viewer {
  constructor({ title, summary, objectives }, plans) {
    const most = (value) => Math.max(...plans.map(value));
    this.plans = plans;
    this.steps = most((plan) => plan.steps);
    this.agents = most((plan) => plan.agents);
    this.state = {
      ...WHOLE_MAP,
      time: 0,
      playing: false,
      speed: SPEEDS.find((speed) => speed >= clamp(this.steps / 30, 4, 32)),
      agent: null,
      curve: "costs",
      layers: { goals: this.agents <= MOST_TAILS, trails: true, slots: plans.some((plan) => plan.slots) },
    };
    this.boards = plans.map((plan) => new Board(plan, this));
    this.faults = new FaultList(this);
    const charts = objectives.map((objective, index) => new Chart(objective, index, this));
    this.panels = [this.faults, new AgentFacts(this), ...charts];

    document.title = `${title} · mofc`;
    byId("title").textContent = title;
    byId("summary").textContent = summary;
    byId("boards").append(...this.boards.map((board) => board.node));
    // Maps that are much wider than high are compared one above the other.
    const aspect = most((plan) => plan.height / plan.width);
    const columns = plans.length === 4 ? 2 : plans.length < 4 && aspect < 0.55 ? 1 : Math.min(plans.length, 3);
    byId("boards").style.cssText = `--columns: ${columns}; --aspect: ${aspect}`;
    byId("charts").append(...charts.map((chart) => chart.node));
    byId("speed").append(...SPEEDS.map((speed) => new Option(`${count(speed, "step")}/s`, speed)));
    byId("scrub").max = this.steps;
    byId("agent").max = this.agents - 1;
    byId("clock").style.minWidth = `${2 * String(this.steps).length + 6}ch`;
    if (plans.length > 1) for (const plan of plans) this.mark(plan.steps, tinted(element("i", "end"), plan));
  }

  get step() {
    return Math.round(this.state.time);
  }

  /** How far along the timeline a step lies. */
  share(step) {
    return step / Math.max(this.steps, 1);
  }

  mark(step, node) {
    node.style.left = `${100 * this.share(step)}%`;
    byId("marks").append(node);
  }

  /** Changes the state; the page follows in the next frame. */
  set(changes) {
    Object.assign(this.state, changes);
    this.request ??= requestAnimationFrame((now) => this.frame(now));
  }

  seek(step) {
    this.set({ time: clamp(Math.round(step), 0, this.steps), playing: false });
  }

  play() {
    if (this.state.playing) return this.seek(this.state.time);
    this.set({ playing: true, time: this.state.time < this.steps ? this.state.time : 0 });
  }

  choose(agent) {
    if (agent === null && this.state.follow === "agent") this.follow(null);
    this.set({ agent });
  }

  /** Keeps "agent" or "team" in the middle; null leaves the camera where it is. */
  follow(what) {
    const [board] = this.boards;
    this.set({ centre: board.centre, follow: what });
    if (what === "agent") {
      this.set({ agent: this.state.agent ?? 0 });
      board.approach(22);
    } else if (what === "team") {
      const spread = (axis) => {
        const cells = board.plan.goals.filter((_, index) => index % 2 === axis).sort();
        return cells.at(-1) - cells[0];
      };
      board.approach(Math.min(board.size.width / (spread(0) + 12), board.size.height / (spread(1) + 12)));
    }
  }

  setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    for (const board of this.boards) board.painter.restyle();
    this.set({ dark });
  }

  frame(now) {
    const { state } = this;
    this.request = null;
    if (state.playing) {
      // A tab that was hidden carries on where it stopped.
      const seconds = Math.min((now - (this.before ?? now)) / 1000, 0.25);
      const time = Math.min(state.time + seconds * state.speed, this.steps);
      this.set({ time, playing: time < this.steps });
    }
    this.before = state.playing ? now : null;
    for (const board of this.boards) board.draw();
    byId("scrub").value = state.time;
    const shown = JSON.stringify({ ...state, time: this.step, zoom: null, centre: null });
    if (shown !== this.shown) this.drawControls();
    this.shown = shown;
  }

  drawControls() {
    const { state, step } = this;
    for (const panel of this.panels) panel.draw(state, step);
    byId("clock").textContent = byId("scrub").ariaValueText = `step ${step} / ${this.steps}`;
    byId("play").ariaLabel = state.playing ? "Pause" : "Play";
    byId("follow-agent").ariaPressed = state.follow === "agent";
    byId("follow-team").ariaPressed = state.follow === "team";
    if (Number(byId("speed").value) !== state.speed) byId("speed").value = state.speed;
    if (document.activeElement !== byId("agent")) byId("agent").value = state.agent ?? "";
    for (const button of document.querySelectorAll("[data-layer]")) button.ariaPressed = state.layers[button.dataset.layer];
    for (const button of document.querySelectorAll("[data-curve]")) button.ariaPressed = state.curve === button.dataset.curve;
  }
}
